/* Asks what to run a model on, and then runs it. */
#pragma once

#include "run/progress.h"

#include <adwaita.h>

#define DS_TYPE_RUN_DIALOG (ds_run_dialog_get_type ())
G_DECLARE_FINAL_TYPE (DsRunDialog, ds_run_dialog, DS, RUN_DIALOG, AdwWindow)

/* With `other`, it compares the two. `parent` remembers the answers for the next time. */
void ds_run_dialog_present (GtkWindow *parent, DsAnalysis *analysis, DsAnalysis *other, DsRunDone done);
void ds_run_dialog_forget (GtkWindow *parent);
