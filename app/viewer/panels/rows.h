/* Rows for the parts of an analysis. Each leads to its part in the graph. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

/* `tensor` is NULL for an omitted input or output. */
GtkWidget *ds_tensor_row_new (const DsAnalysis *analysis, const DsTensor *tensor);
GtkWidget *ds_node_row_new (const DsNode *node);
GtkWidget *ds_problem_row_new (const DsAnalysis *analysis, guint index);

/* A DsRowFunc for an array of requirements or assumptions. */
GtkWidget *ds_condition_row_new (gpointer conditions, guint index);
