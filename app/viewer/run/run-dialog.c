/* Asks for the sizes and the inputs of a run. */
#include "run/run-dialog.h"

#include "panels/panel.h"
#include "run/feeds-row.h"
#include "run/runtime-row.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define SIZES_KEY "run-sizes"

struct _DsRunDialog
{
  AdwWindow parent_instance;

  GtkWidget *run_button;
  AdwActionRow *sizes_row;
  GtkEditable *sizes;
  GtkWidget *complaint;

  DsAnalysis *analysis, *other;
  DsRunDone done;
};

G_DEFINE_FINAL_TYPE (DsRunDialog, ds_run_dialog, ADW_TYPE_WINDOW)

static void
withdraw_complaint (DsRunDialog *self)
{
  ds_label_set_text (self->complaint, NULL);
}

static void
go_on (DsRunDialog *self)
{
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->sizes)));
  g_autoptr (DsSizeSpace) space = ds_size_space_new (self->analysis);
  g_autoptr (GError) error = NULL;
  g_autoptr (DsSizes) sizes = *text != '\0' ? ds_sizes_parse (self->analysis, text, &error) : NULL;
  g_autoptr (DsRunDialog) kept = g_object_ref (self);

  if (error != NULL || (sizes != NULL && !ds_size_space_check (space, sizes, NULL, NULL, &error)))
    {
      ds_label_set_text (self->complaint, error->message);
      gtk_widget_grab_focus (GTK_WIDGET (self->sizes));
      return;
    }

  DsRunWork work = { self->analysis, self->other, .flags = DS_RUNNER_EVERY_TENSOR, .sizes = sizes,
                     .feeds = ds_get_feeds (parent) };
  g_object_set_data_full (G_OBJECT (parent), SIZES_KEY, g_steal_pointer (&text), g_free);
  gtk_window_destroy (GTK_WINDOW (self));
  ds_run_with_progress (parent, &work, self->done, NULL);
}

/* Gives the symbols as they are typed, or "" if every size is fixed. */
static char *
format_example (DsAnalysis *analysis)
{
  g_autoptr (DsSizeSpace) space = ds_size_space_new (analysis);
  g_autoptr (DsSizes) example = ds_size_space_choose_example (space, NULL);
  guint count;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);

  for (guint i = 0; i < count && example != NULL; i++)
    if (ds_symbol_get_status (symbols[i]) == DS_STATUS_STATIC)
      ds_sizes_set (example, ds_symbol_get_name (symbols[i]), -1);
  return example != NULL ? ds_sizes_to_string (example) : g_strdup ("");
}

void
ds_run_dialog_present (GtkWindow *parent, DsAnalysis *analysis, DsAnalysis *other, DsRunDone done)
{
  DsRunDialog *self = g_object_new (DS_TYPE_RUN_DIALOG, "transient-for", parent, NULL);
  const char *last_sizes = g_object_get_data (G_OBJECT (parent), SIZES_KEY);
  g_autofree char *example = format_example (analysis);
  g_autofree char *hint = g_strdup_printf (_ ("Such as %s"), example);

  self->analysis = ds_analysis_ref (analysis);
  self->other = other != NULL ? ds_analysis_ref (other) : NULL;
  self->done = done;
  if (other != NULL)
    gtk_window_set_title (GTK_WINDOW (self), _ ("Run Both Models"));
  gtk_editable_set_text (self->sizes, last_sizes != NULL && *example != '\0' ? last_sizes : "");
  adw_action_row_set_subtitle (self->sizes_row, hint);
  gtk_widget_set_visible (GTK_WIDGET (self->sizes_row), *example != '\0');
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (*example != '\0' ? GTK_WIDGET (self->sizes) : self->run_button);
}

void
ds_run_dialog_forget (GtkWindow *parent)
{
  g_object_set_data (G_OBJECT (parent), SIZES_KEY, NULL);
  ds_forget_feeds (parent);
}

static void
ds_run_dialog_finalize (GObject *object)
{
  DsRunDialog *self = DS_RUN_DIALOG (object);

  ds_analysis_unref (self->analysis);
  g_clear_pointer (&self->other, ds_analysis_unref);
  G_OBJECT_CLASS (ds_run_dialog_parent_class)->finalize (object);
}

static void
ds_run_dialog_class_init (DsRunDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_run_dialog_finalize;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  g_type_ensure (DS_TYPE_FEEDS_ROW);
  g_type_ensure (DS_TYPE_RUNTIME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("run/run-dialog"));
  gtk_widget_class_bind_template_child (widget_class, DsRunDialog, run_button);
  gtk_widget_class_bind_template_child (widget_class, DsRunDialog, sizes_row);
  gtk_widget_class_bind_template_child (widget_class, DsRunDialog, sizes);
  gtk_widget_class_bind_template_child (widget_class, DsRunDialog, complaint);
  gtk_widget_class_bind_template_callback (widget_class, go_on);
  gtk_widget_class_bind_template_callback (widget_class, withdraw_complaint);
}

static void
ds_run_dialog_init (DsRunDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
}
