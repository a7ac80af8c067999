/* The sections that the inspector shows for each kind of subject. Each function appends them to `box`, and
 * `analysis` must outlive them. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

void ds_add_model_details (GtkBox *box, const DsAnalysis *analysis);
void ds_add_graph_details (GtkBox *box, const DsAnalysis *analysis, const DsGraph *graph);
void ds_add_node_details (GtkBox *box, const DsAnalysis *analysis, const DsNode *node);

/* `bundle` has the other tensors that are drawn as one with it. */
void ds_add_tensor_details (GtkBox *box, const DsAnalysis *analysis, const DsTensor *tensor,
                            GPtrArray *bundle);

/* For the nodes of a collapsed box. */
void ds_add_group_details (GtkBox *box, const DsAnalysis *analysis, GPtrArray *nodes);
