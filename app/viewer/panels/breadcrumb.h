/* The way from the main graph to the subgraph that a canvas shows, as buttons that lead back. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

/* Replaces the children of `box`, and hides it in the main graph. The buttons activate win.leave-subgraph. */
void ds_breadcrumb_fill (GtkBox *box, const DsGraph *graph);

/* The node that holds `graph`, so many levels up as that action was given, or NULL. */
const DsNode *ds_breadcrumb_find_owner (const DsGraph *graph, guint levels);
