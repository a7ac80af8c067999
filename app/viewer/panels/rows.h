/* Rows for the parts of an analysis. Each leads to its part in the graph. */
#pragma once

#include "widgets/section.h"

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

/* `tensor` is NULL for an omitted input or output. `operand` is what its node calls it, or NULL. */
GtkWidget *ds_tensor_row_new (const DsAnalysis *analysis, const DsTensor *tensor, const char *operand);

/* For a GPtrArray of ds_list_series(). */
GtkWidget *ds_series_row_new (const DsAnalysis *analysis, const GPtrArray *series);
GtkWidget *ds_node_row_new (const DsNode *node);
GtkWidget *ds_problem_row_new (const DsAnalysis *analysis, guint index);

/* It leads nowhere yet, and has buttons unless the decision is proved. `icon` may be NULL. */
GtkWidget *ds_decision_row_new (const DsDecision *decision, const char *summary, GtkWidget *place,
                                GtkWidget *icon);
void ds_section_fill_decisions (DsSection *section, DsAnalysis *analysis, DsDecisionState state);
