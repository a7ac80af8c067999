/* How often each operator occurs among some nodes. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

/* Appends a section to `box`. A row activates win.list-operator with the id of one of its nodes. */
void ds_add_operator_counts (GtkBox *box, const DsNode *const *nodes, guint count);

gboolean ds_nodes_share_operator (gconstpointer node, gconstpointer other);
