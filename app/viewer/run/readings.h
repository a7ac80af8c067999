/* What the last run of a document saw: in the graph, in Problems, and in the details of a tensor. */
#pragma once

#include "canvas/overlay.h"
#include "panels/panel.h"

/* Each tensor's range, and the real sizes of those that inference cannot know. */
DsOverlay *ds_run_overlay_new (const DsVerdict *verdict, DsAnalysis *analysis);

/* A panel inside another. It takes no room until there has been a run. */
#define DS_TYPE_RUN_PANEL (ds_run_panel_get_type ())
G_DECLARE_FINAL_TYPE (DsRunPanel, ds_run_panel, DS, RUN_PANEL, DsPanel)

/* For the box of the inspector. */
void ds_add_run_details (GtkBox *box, const DsAnalysis *analysis, const DsTensor *tensor);
