/* Shows what an export would change and how well its shapes are known. When the user goes on, it closes and
 * activates win.export-with on its parent. */
#pragma once

#include <adwaita.h>
#include <dimscope/dimscope.h>

#define DS_TYPE_EXPORT_DIALOG (ds_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (DsExportDialog, ds_export_dialog, DS, EXPORT_DIALOG, AdwWindow)

void ds_export_dialog_present (GtkWindow *parent, DsAnalysis *analysis);
