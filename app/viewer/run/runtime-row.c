/* Finds the runtime off the main thread, and says which it is or how to get one. */
#include "run/runtime-row.h"

#include "dialogs/file-chooser.h"
#include "settings.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

struct _DsRuntimeRow
{
  AdwActionRow parent_instance;

  GtkWidget *reset_button;
  GCancellable *looking;
};

G_DEFINE_FINAL_TYPE (DsRuntimeRow, ds_runtime_row, ADW_TYPE_ACTION_ROW)

enum
{
  PROP_FOUND = 1,
};

static gboolean was_found = TRUE;

/* Empty unless the user chose one. */
static char *
get_chosen_python (void)
{
  g_autoptr (GVariant) path = g_settings_get_value (ds_settings_get (), "python");

  return g_variant_dup_bytestring (path, NULL);
}

DsRunner *
ds_make_runner (DsRunnerFlags flags)
{
  g_autofree char *python = get_chosen_python ();

  return ds_runner_new (*python != '\0' ? python : NULL, flags);
}

static void
on_python_chosen (GtkWindow *parent, const char *path, gboolean option, GVariant *context)
{
  g_settings_set_value (ds_settings_get (), "python", g_variant_new_bytestring (path));
}

void
ds_choose_python (GtkWindow *parent)
{
  ds_choose_file (parent, &(DsFileQuestion){ _ ("Choose a Python That Has ONNX Runtime") }, on_python_chosen,
                  NULL);
}

static void
find_runtime (GTask *task, gpointer source, gpointer runner, GCancellable *cancellable)
{
  g_task_return_pointer (task, ds_runner_find_runtime (runner, cancellable, NULL), g_free);
}

static void
on_looked (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autofree char *version = g_task_propagate_pointer (G_TASK (result), NULL);

  /* The row may be gone. */
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  g_autofree char *python = get_chosen_python ();
  g_autofree char *name = g_filename_display_name (python);
  g_autofree char *title =
      version != NULL ? g_strdup_printf (_ ("ONNX Runtime %s"), version) : g_strdup (_ ("No ONNX Runtime"));
  g_autofree char *subtitle =
      version != NULL ? g_strdup (name)
      : *python != '\0'
          ? g_strdup_printf (_ ("%s does not have it"), name)
          : g_strdup (
              _ ("Install it with “python3 -m pip install onnxruntime”, or choose a Python that has it"));

  g_object_set (self, "title", title, "subtitle", subtitle, NULL);
  was_found = version != NULL;
  g_object_notify (self, "found");
}

static void
stop_looking (DsRuntimeRow *self)
{
  g_cancellable_cancel (self->looking);
  g_clear_object (&self->looking);
}

static void
look (DsRuntimeRow *self)
{
  g_autofree char *python = get_chosen_python ();

  stop_looking (self);
  self->looking = g_cancellable_new ();
  g_object_set (self, "title", _ ("Looking for ONNX Runtime…"), NULL);
  gtk_widget_set_visible (self->reset_button, *python != '\0');

  g_autoptr (GTask) task = g_task_new (NULL, self->looking, on_looked, self);
  g_task_set_task_data (task, ds_make_runner (DS_RUNNER_DEFAULT), (GDestroyNotify) ds_runner_unref);
  g_task_run_in_thread (task, find_runtime);
}

static void
choose (GtkWidget *button)
{
  ds_choose_python (GTK_WINDOW (gtk_widget_get_root (button)));
}

static void
reset (GtkWidget *button)
{
  g_settings_reset (ds_settings_get (), "python");
}

static void
ds_runtime_row_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, was_found);
}

static void
ds_runtime_row_dispose (GObject *object)
{
  stop_looking (DS_RUNTIME_ROW (object));
  G_OBJECT_CLASS (ds_runtime_row_parent_class)->dispose (object);
}

static void
ds_runtime_row_class_init (DsRuntimeRowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = ds_runtime_row_get_property;
  object_class->dispose = ds_runtime_row_dispose;
  g_object_class_install_property (
      object_class, PROP_FOUND,
      g_param_spec_boolean ("found", NULL, NULL, TRUE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
ds_runtime_row_init (DsRuntimeRow *self)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Choose Python…"), "valign", GTK_ALIGN_CENTER, NULL);

  self->reset_button = ds_icon_button_new ("edit-clear-symbolic", _ ("Use the Usual Python"));
  gtk_widget_set_valign (self->reset_button, GTK_ALIGN_CENTER);
  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (self), FALSE);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), self->reset_button);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), button);
  g_signal_connect (button, "clicked", G_CALLBACK (choose), NULL);
  g_signal_connect (self->reset_button, "clicked", G_CALLBACK (reset), NULL);
  g_signal_connect_object (ds_settings_get (), "changed::python", G_CALLBACK (look), self, G_CONNECT_SWAPPED);
  look (self);
}
