/* What Details says of a node in words. Each function appends to `box`. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

/* What the operator does, with a link to its specification. */
void ds_add_operator_summary (GtkBox *box, const DsNode *node);

/* Those that the node has, then the defaults of the others. */
void ds_add_attributes (GtkBox *box, const DsNode *node);

/* The line that made the node, its doc string and its metadata. */
void ds_add_annotations (GtkBox *box, const DsNode *node);
