/* The base of the widgets that show a document. A panel refreshes only while it is on screen, so the hidden
 * ones cost nothing at start-up or after an edit. Its property is "document", which a panel inside another
 * takes from that one. */
#pragma once

#include "document/document.h"

#include <adwaita.h>

#define DS_UI(path) "/org/dimscope/Dimscope/" path ".ui"

#define DS_TYPE_PANEL (ds_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (DsPanel, ds_panel, DS, PANEL, AdwBin)

struct _DsPanelClass
{
  AdwBinClass parent_class;

  void (*refresh) (DsPanel *self, DsAnalysis *analysis);
};

DsDocument *ds_panel_get_document (gpointer self);

/* The analysis of the last refresh, which the panel keeps alive. */
DsAnalysis *ds_panel_get_analysis (gpointer self);

void ds_panel_queue_refresh (gpointer self);

/* Whether a refresh is due. */
gboolean ds_panel_is_stale (gpointer self);
