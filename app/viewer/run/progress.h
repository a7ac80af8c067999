/* Runs models behind a dialog that shows progress and can cancel. It reports errors itself, and offers the
 * way past those that have one, such as random weights. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

typedef struct
{
  DsAnalysis *analysis;
  DsAnalysis *other; /* to compare it with, or NULL */
  gboolean is_export;
  DsExportFlags export_flags;
  DsRunnerFlags flags;
  DsSizes *sizes; /* may be NULL */
  char **feeds;   /* paths; may be NULL */
} DsRunWork;

/* `verdict` is NULL if an export could not be verified, and the user wants it anyway. */
typedef void (*DsRunDone) (GtkWindow *parent, DsVerdict *verdict, GVariant *context);

/* Copies `work`. Calls `done` with `context`, which may be NULL, unless the run fails or is cancelled. */
void ds_run_with_progress (GtkWindow *parent, const DsRunWork *work, DsRunDone done, GVariant *context);
