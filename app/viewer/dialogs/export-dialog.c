/* Shows what an export would change and how well its shapes are known. */
#include "dialogs/export-dialog.h"

#include "canvas/canvas.h"
#include "panels/panel.h"
#include "run/feeds-row.h"
#include "run/runtime-row.h"
#include "settings.h"
#include "widgets/section.h"

#include <glib/gi18n.h>

struct _DsExportDialog
{
  AdwWindow parent_instance;

  GtkWidget *export_button;
  AdwActionRow *verdict;
  DsSwatch *swatch;
  GtkWidget *options;
  GtkSwitch *fold;
  AdwActionRow *simplify_row;
  GtkSwitch *simplify;
  GtkSwitch *clear;
  GtkWidget *verify_row;
  GtkSwitch *verify;
  GtkWidget *runtime;
  DsSection *changes;

  DsAnalysis *analysis;
  GCancellable *listing;
  GCancellable *counting;
};

G_DEFINE_FINAL_TYPE (DsExportDialog, ds_export_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  DsAnalysis *analysis;
  DsExportFlags flags;
} Listing;

static DsExportFlags
get_flags (DsExportDialog *self)
{
  return (gtk_switch_get_active (self->fold) ? DS_EXPORT_FOLD : 0)
         | (gtk_switch_get_active (self->simplify) ? DS_EXPORT_SIMPLIFY : 0)
         | (gtk_switch_get_active (self->clear) ? DS_EXPORT_CLEAR : 0);
}

static void
listing_free (gpointer data)
{
  ds_analysis_unref (((Listing *) data)->analysis);
  g_free (data);
}

static void
run_listing (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Listing *listing = data;

  g_task_return_pointer (task, ds_analysis_list_export_changes (listing->analysis, listing->flags),
                         (GDestroyNotify) g_strfreev);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer self)
{
  char **changes = g_task_propagate_pointer (G_TASK (result), NULL);

  /* The listing is cancelled when the dialog closes. */
  if (changes != NULL)
    ds_section_fill_sentences (DS_EXPORT_DIALOG (self)->changes, changes);
}

static void
stop_listing (DsExportDialog *self)
{
  g_cancellable_cancel (self->listing);
  g_clear_object (&self->listing);
}

static void
list_changes (DsExportDialog *self)
{
  g_autoptr (GTask) task = NULL;
  Listing listing = { ds_analysis_ref (self->analysis), get_flags (self) };

  stop_listing (self);
  self->listing = g_cancellable_new ();
  task = g_task_new (NULL, self->listing, on_listed, self);
  g_task_set_task_data (task, g_memdup2 (&listing, sizeof listing), listing_free);
  g_task_run_in_thread (task, run_listing);
}

static void
run_counting (GTask *task, gpointer source, gpointer analysis, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (DsAnalysis) simplified = ds_analysis_simplify (analysis, cancellable, &error);

  if (simplified == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_int (task, ds_model_count_nodes (ds_analysis_get_model (simplified), NULL));
}

/* The counting is cancelled when the dialog closes. Any other failure shows among the changes. */
static void
on_counted (GObject *source, GAsyncResult *result, gpointer data)
{
  gssize after = g_task_propagate_int (G_TASK (result), NULL);

  if (after < 0)
    return;

  DsExportDialog *self = data;
  guint before = ds_model_count_nodes (ds_analysis_get_model (self->analysis), NULL);
  g_autofree char *counts = g_strdup_printf (
      ngettext ("From %u node to %u, besides constants", "From %u nodes to %u, besides constants", before),
      before, (guint) after);

  adw_action_row_set_subtitle (self->simplify_row, counts);
}

static void
count_simplified (DsExportDialog *self)
{
  self->counting = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (NULL, self->counting, on_counted, self);

  g_task_set_task_data (task, ds_analysis_ref (self->analysis), (GDestroyNotify) ds_analysis_unref);
  g_task_run_in_thread (task, run_counting);
}

static guint
count_below (const DsAnalysis *analysis, DsLevel level)
{
  g_autoptr (GPtrArray) tensors = ds_analysis_list_below (analysis, level);

  return tensors->len;
}

static void
set_verdict (DsExportDialog *self, DsStatus status, const char *title, const char *explanation)
{
  ds_swatch_set_status (self->swatch, status);
  g_object_set (self->verdict, "title", title, "subtitle", explanation, NULL);
}

static void
show_verdict (DsExportDialog *self)
{
  guint unranked = count_below (self->analysis, DS_LEVEL_RANKED);
  g_autofree char *lack = g_strdup_printf (ngettext ("%u tensor lacks a type, a rank or a dim",
                                                     "%u tensors lack a type, a rank or a dim", unranked),
                                           unranked);

  if (unranked > 0)
    set_verdict (self, DS_STATUS_UNKNOWN, _ ("Some Shapes Are Unknown"), lack);
  else if (count_below (self->analysis, DS_LEVEL_SYMBOLIC) > 0)
    set_verdict (self, DS_STATUS_DATA_DEPENDENT, _ ("Ranked"),
                 _ ("Every tensor has a type, a rank, and a size or a name on each dim"));
  else if (count_below (self->analysis, DS_LEVEL_STATIC) > 0)
    set_verdict (self, DS_STATUS_SYMBOLIC, _ ("Symbolic"), _ ("Every dim is a formula of the input dims"));
  else
    set_verdict (self, DS_STATUS_STATIC, _ ("Static"), _ ("Every dim is a number"));
}

/* The first line of each. */
static char **
list_errors (const DsAnalysis *analysis)
{
  g_autoptr (GStrvBuilder) errors = g_strv_builder_new ();
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count && ds_problem_get_severity (problems[i]) == DS_SEVERITY_ERROR; i++)
    {
      g_auto (GStrv) lines = g_strsplit (ds_problem_get_message (problems[i]), "\n", 2);

      g_strv_builder_add (errors, lines[0]);
    }
  return g_strv_builder_end (errors);
}

/* Takes over `errors`. */
static void
refuse (DsExportDialog *self, char **errors)
{
  set_verdict (self, DS_STATUS_CONFLICT, _ ("The Model Cannot Run"),
               _ ("Settle its errors before exporting it"));
  gtk_widget_set_sensitive (self->export_button, FALSE);
  gtk_widget_hide (self->options);
  g_object_set (self->changes, "title", _ ("Problems"), NULL);
  ds_section_fill_sentences (self->changes, errors);
}

/* The runtime's own row is in the way unless it has something to say. */
static void
show_runtime (DsExportDialog *self)
{
  gboolean is_found;

  g_object_get (self->runtime, "found", &is_found, NULL);
  gtk_widget_set_sensitive (self->verify_row, is_found);
  gtk_switch_set_active (self->verify,
                         is_found && g_settings_get_boolean (ds_settings_get (), "verify-exports"));
  if (!is_found)
    gtk_widget_set_visible (self->runtime, TRUE);
}

static void
remember_verify (DsExportDialog *self)
{
  if (gtk_widget_get_sensitive (self->verify_row))
    g_settings_set_boolean (ds_settings_get (), "verify-exports", gtk_switch_get_active (self->verify));
}

static void
go_on (DsExportDialog *self)
{
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  DsExportFlags flags = get_flags (self);
  gboolean verifies = gtk_switch_get_active (self->verify);

  gtk_window_destroy (GTK_WINDOW (self));
  gtk_widget_activate_action (GTK_WIDGET (parent), "win.export-with", "(ub)", flags, verifies);
}

void
ds_export_dialog_present (GtkWindow *parent, DsAnalysis *analysis)
{
  DsExportDialog *self = g_object_new (DS_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
  g_auto (GStrv) errors = list_errors (analysis);

  self->analysis = ds_analysis_ref (analysis);
  if (errors[0] != NULL)
    refuse (self, g_steal_pointer (&errors));
  else
    {
      show_verdict (self);
      list_changes (self);
      count_simplified (self);
    }
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (self->export_button);
}

static void
ds_export_dialog_dispose (GObject *object)
{
  stop_listing (DS_EXPORT_DIALOG (object));
  g_cancellable_cancel (DS_EXPORT_DIALOG (object)->counting);
  g_clear_object (&DS_EXPORT_DIALOG (object)->counting);
  g_clear_pointer (&DS_EXPORT_DIALOG (object)->analysis, ds_analysis_unref);
  G_OBJECT_CLASS (ds_export_dialog_parent_class)->dispose (object);
}

static void
ds_export_dialog_class_init (DsExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_export_dialog_dispose;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  g_type_ensure (DS_TYPE_FEEDS_ROW);
  g_type_ensure (DS_TYPE_RUNTIME_ROW);
  g_type_ensure (DS_TYPE_SECTION);
  g_type_ensure (DS_TYPE_SWATCH);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("dialogs/export-dialog"));
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, export_button);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, verdict);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, swatch);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, options);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, fold);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, simplify_row);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, simplify);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, clear);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, verify_row);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, verify);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, runtime);
  gtk_widget_class_bind_template_child (widget_class, DsExportDialog, changes);
  gtk_widget_class_bind_template_callback (widget_class, remember_verify);
  gtk_widget_class_bind_template_callback (widget_class, show_runtime);
  gtk_widget_class_bind_template_callback (widget_class, go_on);
  gtk_widget_class_bind_template_callback (widget_class, list_changes);
}

static void
ds_export_dialog_init (DsExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  show_runtime (self);
}
