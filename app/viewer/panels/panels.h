/* The panels of a window. Each reads the document and acts through the window's actions. */
#pragma once

#include "canvas/canvas.h"
#include "panels/panel.h"

/* The counts of tensors by status. */
#define DS_TYPE_LEGEND (ds_legend_get_type ())
G_DECLARE_FINAL_TYPE (DsLegend, ds_legend, DS, LEGEND, DsPanel)

/* The details of what is selected on a canvas, or else of the model. */
#define DS_TYPE_INSPECTOR (ds_inspector_get_type ())
G_DECLARE_FINAL_TYPE (DsInspector, ds_inspector, DS, INSPECTOR, DsPanel)

void ds_inspector_follow (DsInspector *self, DsCanvas *canvas, GMenuModel *node_menu);

#define DS_TYPE_PROBLEMS_PANEL (ds_problems_panel_get_type ())
G_DECLARE_FINAL_TYPE (DsProblemsPanel, ds_problems_panel, DS, PROBLEMS_PANEL, DsPanel)

/* Marks the problem that the graph shows, or none if `index` is -1. */
void ds_problems_panel_mark (DsProblemsPanel *self, int index);

/* The symbols, with the requirements and assumptions on them. */
#define DS_TYPE_SIZES_PANEL (ds_sizes_panel_get_type ())
G_DECLARE_FINAL_TYPE (DsSizesPanel, ds_sizes_panel, DS, SIZES_PANEL, DsPanel)

#define DS_TYPE_EDITS_PANEL (ds_edits_panel_get_type ())
G_DECLARE_FINAL_TYPE (DsEditsPanel, ds_edits_panel, DS, EDITS_PANEL, DsPanel)

#define DS_TYPE_TENSOR_TABLE (ds_tensor_table_get_type ())
G_DECLARE_FINAL_TYPE (DsTensorTable, ds_tensor_table, DS, TENSOR_TABLE, DsPanel)

/* Hides itself when the user is done with it. */
#define DS_TYPE_SEARCH_PANEL (ds_search_panel_get_type ())
G_DECLARE_FINAL_TYPE (DsSearchPanel, ds_search_panel, DS, SEARCH_PANEL, DsPanel)

/* Takes the focus, and searches for `text` unless it is NULL. */
void ds_search_panel_start (DsSearchPanel *self, const char *text);

/* Shows an array of DsMatch, of the current analysis, until the user types. */
void ds_search_panel_list (DsSearchPanel *self, const char *title, GArray *matches);
