/* Runs models on a thread, behind a dialog that shows progress and can cancel. */
#include "run/progress.h"

#include "dialogs/message.h"
#include "run/runtime-row.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* Counted, since the thread and a dialog may each outlive the other. */
typedef struct
{
  DsRunWork work;
  DsRunDone done;
  GVariant *context;
  GWeakRef dialog, bar, label;
} Errand;

typedef struct
{
  Errand *errand;
  char *activity;
  double fraction;
} Report;

typedef struct
{
  Errand *errand;
  DsRunner *runner;
} Attempt;

static void
errand_clear (gpointer data)
{
  Errand *errand = data;

  ds_analysis_unref (errand->work.analysis);
  g_clear_pointer (&errand->work.other, ds_analysis_unref);
  g_clear_pointer (&errand->work.sizes, ds_sizes_free);
  g_strfreev (errand->work.feeds);
  g_clear_pointer (&errand->context, g_variant_unref);
  g_weak_ref_clear (&errand->dialog);
  g_weak_ref_clear (&errand->bar);
  g_weak_ref_clear (&errand->label);
}

static void
errand_release (gpointer errand)
{
  g_atomic_rc_box_release_full (errand, errand_clear);
}

static void
attempt_free (gpointer data)
{
  Attempt *attempt = data;

  ds_runner_unref (attempt->runner);
  errand_release (attempt->errand);
  g_free (attempt);
}

static void
show_report (gpointer data)
{
  g_autofree Report *report = data;
  g_autoptr (GtkProgressBar) bar = g_weak_ref_get (&report->errand->bar);
  g_autoptr (GtkLabel) label = g_weak_ref_get (&report->errand->label);

  if (bar != NULL && label != NULL)
    {
      gtk_progress_bar_set_fraction (bar, MAX (report->fraction, gtk_progress_bar_get_fraction (bar)));
      ds_label_set_text (GTK_WIDGET (label), report->activity);
    }
  g_free (report->activity);
  errand_release (report->errand);
}

static void
on_progress (const char *activity, double fraction, gpointer errand)
{
  Report report = { g_atomic_rc_box_acquire (errand), g_strdup (activity), fraction };

  g_idle_add_once (show_report, g_memdup2 (&report, sizeof report));
}

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Attempt *attempt = data;
  const DsRunWork *work = &attempt->errand->work;
  GError *error = NULL;
  DsVerdict *verdict =
      work->is_export
          ? ds_runner_check_export (attempt->runner, work->analysis, work->export_flags, cancellable, &error)
      : work->other != NULL
          ? ds_runner_compare (attempt->runner, work->analysis, work->other, cancellable, &error)
          : ds_runner_check (attempt->runner, work->analysis, cancellable, &error);

  if (verdict != NULL)
    g_task_return_pointer (task, verdict, (GDestroyNotify) ds_verdict_unref);
  else
    g_task_return_error (task, error);
}

static void
on_error_response (GtkWindow *dialog, const char *response, Errand *errand)
{
  GtkWindow *parent = g_object_get_data (G_OBJECT (dialog), "parent");
  DsRunWork work = errand->work;

  work.flags |= DS_RUNNER_RANDOM_WEIGHTS;
  if (g_str_equal (response, "random"))
    ds_run_with_progress (parent, &work, errand->done, errand->context);
  else if (g_str_equal (response, "anyway"))
    errand->done (parent, NULL, errand->context);
  else if (g_str_equal (response, "python"))
    ds_choose_python (parent);
}

static void
show_error (GtkWindow *parent, Errand *errand, const GError *error)
{
  gboolean lacks_weights = g_error_matches (error, DS_ERROR, DS_ERROR_NO_WEIGHTS);
  AdwMessageDialog *dialog = ds_message_show (parent,
                                              lacks_weights            ? _ ("The Weights Are Absent")
                                              : errand->work.is_export ? _ ("Could Not Verify the Export")
                                                                       : _ ("Could Not Run the Model"),
                                              error->message);

  if (errand->work.is_export)
    adw_message_dialog_add_response (dialog, "anyway", _ ("Export _Unverified"));
  if (g_error_matches (error, DS_ERROR, DS_ERROR_NO_RUNTIME))
    adw_message_dialog_add_response (dialog, "python", _ ("Choose _Python…"));
  if (lacks_weights)
    {
      adw_message_dialog_add_response (dialog, "random", _ ("Use _Random Weights"));
      adw_message_dialog_set_response_appearance (dialog, "random", ADW_RESPONSE_SUGGESTED);
      adw_message_dialog_set_default_response (dialog, "random");
    }

  /* A dialog has let go of its parent by the time that it responds. */
  g_object_set_data (G_OBJECT (dialog), "parent", parent);
  g_object_set_data_full (G_OBJECT (dialog), "errand", g_atomic_rc_box_acquire (errand), errand_release);
  g_signal_connect (dialog, "response", G_CALLBACK (on_error_response), errand);
}

static void
on_ran (GObject *source, GAsyncResult *result, gpointer data)
{
  Errand *errand = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (DsVerdict) verdict = g_task_propagate_pointer (G_TASK (result), &error);
  g_autoptr (GtkWindow) dialog = g_weak_ref_get (&errand->dialog);
  GtkWindow *parent = dialog != NULL ? gtk_window_get_transient_for (dialog) : NULL;

  if (parent == NULL || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  gtk_window_destroy (dialog);
  if (verdict != NULL)
    errand->done (parent, verdict, errand->context);
  else
    show_error (parent, errand, error);
}

static void
show_progress (GtkWindow *parent, Errand *errand, GCancellable *cancellable)
{
  const char *heading = errand->work.is_export       ? _ ("Verifying the Export")
                        : errand->work.other != NULL ? _ ("Running Both Models")
                                                     : _ ("Running the Model");
  GtkWidget *dialog = adw_message_dialog_new (parent, heading, NULL);
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 9,
                                 "width-request", 300, NULL);
  GtkWidget *bar = gtk_progress_bar_new ();
  GtkWidget *label = ds_line_new (_ ("Preparing"), "dim-label");

  gtk_label_set_xalign (GTK_LABEL (label), 0.5F);
  ds_set_accessible_name (bar, heading);
  gtk_box_append (GTK_BOX (box), bar);
  gtk_box_append (GTK_BOX (box), label);
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (dialog), box);
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Cancel"));
  g_signal_connect_object (dialog, "unmap", G_CALLBACK (g_cancellable_cancel), cancellable,
                           G_CONNECT_SWAPPED);
  g_weak_ref_init (&errand->dialog, dialog);
  g_weak_ref_init (&errand->bar, bar);
  g_weak_ref_init (&errand->label, label);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
ds_run_with_progress (GtkWindow *parent, const DsRunWork *work, DsRunDone done, GVariant *context)
{
  Errand *errand = g_atomic_rc_box_new0 (Errand);
  Attempt attempt = { errand, ds_make_runner (work->flags) };
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, on_ran, errand);

  *errand = (Errand){ *work, done, context != NULL ? g_variant_ref_sink (context) : NULL };
  errand->work.analysis = ds_analysis_ref (work->analysis);
  errand->work.other = work->other != NULL ? ds_analysis_ref (work->other) : NULL;
  errand->work.sizes = work->sizes != NULL ? ds_sizes_copy (work->sizes) : NULL;
  errand->work.feeds = g_strdupv (work->feeds);

  ds_runner_set_progress (attempt.runner, on_progress, errand, NULL);
  if (work->sizes != NULL)
    ds_runner_add_sizes (attempt.runner, work->sizes);
  for (char **path = work->feeds; path != NULL && *path != NULL; path++)
    ds_runner_add_feed (attempt.runner, NULL, *path);

  show_progress (parent, errand, cancellable);
  g_task_set_task_data (task, g_memdup2 (&attempt, sizeof attempt), attempt_free);
  g_task_run_in_thread (task, run);
}
