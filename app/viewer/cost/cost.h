/* The panels that show what a model costs. Formulas are evaluated at the document's example sizes. */
#pragma once

#include "panels/panel.h"

/* A folded section for Details: of `nodes` or, if that is NULL, of the model. */
#define DS_TYPE_COST_DETAILS (ds_cost_details_get_type ())
G_DECLARE_FINAL_TYPE (DsCostDetails, ds_cost_details, DS, COST_DETAILS, DsPanel)

void ds_add_cost_details (GtkBox *box, const DsAnalysis *analysis, const DsNode *const *nodes, guint count);

/* A plot of a cost against one input dim. */
#define DS_TYPE_COST_PLOT (ds_cost_plot_get_type ())
G_DECLARE_FINAL_TYPE (DsCostPlot, ds_cost_plot, DS, COST_PLOT, DsPanel)

/* Takes three sizes for each input dim, and gives TensorRT's flags. */
#define DS_TYPE_PROFILE_PANEL (ds_profile_panel_get_type ())
G_DECLARE_FINAL_TYPE (DsProfilePanel, ds_profile_panel, DS, PROFILE_PANEL, DsPanel)

/* Has `panel` refresh when the costs or the example are new. Calling it again does nothing. */
void ds_panel_follow_costs (gpointer panel);

/* Such as "batch = 2, seq = 9", for the open input dims but `skipped`. NULL if there are none. */
char *ds_describe_example (DsDocument *document, const char *skipped);
