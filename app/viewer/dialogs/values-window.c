/* The values of a constant in a grid, with the choice of a slice, and a way to save them. */
#include "dialogs/values-window.h"

#include "dialogs/file-chooser.h"
#include "dialogs/message.h"
#include "panels/panel.h"
#include "widgets/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* What an axis does. The first two are as in GtkOrientation. */
enum
{
  ROLE_COLUMNS,
  ROLE_ROWS,
  ROLE_FIXED,
};

/* One that has more than one index. */
typedef struct
{
  gint64 length, stride;
  GtkDropDown *chooser;
  GtkSpinButton *index;
  guint role;
} Axis;

struct _DsValuesWindow
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *save_button;
  GtkWidget *chooser;
  GtkBox *axes;
  DsValueGrid *grid;
  GtkLabel *status;

  DsArray *array;
  GArray *long_axes;
  char *beside;
  GCancellable *saving;
};

G_DEFINE_FINAL_TYPE (DsValuesWindow, ds_values_window, ADW_TYPE_WINDOW)

/* Slices */

static void
show_slice (DsValuesWindow *self)
{
  DsPlane plane = { 0, { 1, 1 }, { 1, 1 } };

  for (guint i = 0; i < self->long_axes->len; i++)
    {
      const Axis *axis = &g_array_index (self->long_axes, Axis, i);

      gtk_widget_set_visible (GTK_WIDGET (axis->index), axis->role == ROLE_FIXED);
      if (axis->role == ROLE_FIXED)
        plane.origin +=
            MIN ((gint64) gtk_spin_button_get_value (axis->index), axis->length - 1) * axis->stride;
      else
        {
          plane.lengths[axis->role] = axis->length;
          plane.strides[axis->role] = axis->stride;
        }
    }
  ds_value_grid_show (self->grid, self->array, plane);
}

/* An axis that takes the rows or the columns gives its old role to the one that had them. */
static void
on_role_chosen (DsValuesWindow *self, GParamSpec *pspec, GtkDropDown *chooser)
{
  Axis *axes = (Axis *) self->long_axes->data, *chosen = axes;
  guint role = gtk_drop_down_get_selected (chooser), old_role;

  while (chosen->chooser != chooser)
    chosen++;
  old_role = chosen->role;
  chosen->role = role;
  for (guint i = 0; role != ROLE_FIXED && i < self->long_axes->len; i++)
    if (&axes[i] != chosen && axes[i].role == role)
      {
        axes[i].role = old_role;
        gtk_drop_down_set_selected (axes[i].chooser, old_role);
      }
  show_slice (self);
}

static void
add_axis (DsValuesWindow *self, guint number, Axis axis)
{
  const char *roles[] = {
    [ROLE_COLUMNS] = _ ("Columns"), [ROLE_ROWS] = _ ("Rows"), [ROLE_FIXED] = _ ("Index"), NULL
  };
  g_autofree char *name = g_strdup_printf (_ ("Axis %u"), number);
  g_autofree char *index_name = g_strdup_printf (_ ("Index on axis %u"), number);
  GtkWidget *controls = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  axis.chooser = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (roles));
  axis.index = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (0, (double) axis.length - 1, 1));
  g_array_append_val (self->long_axes, axis);
  gtk_drop_down_set_selected (axis.chooser, axis.role);
  ds_set_accessible_name (axis.chooser, name);
  ds_set_accessible_name (axis.index, index_name);
  g_signal_connect_object (axis.chooser, "notify::selected", G_CALLBACK (on_role_chosen), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (axis.index, "value-changed", G_CALLBACK (show_slice), self, G_CONNECT_SWAPPED);

  gtk_widget_add_css_class (controls, "linked");
  gtk_box_append (GTK_BOX (controls), GTK_WIDGET (axis.chooser));
  gtk_box_append (GTK_BOX (controls), GTK_WIDGET (axis.index));
  gtk_box_prepend (self->axes, controls);
  gtk_box_prepend (self->axes, gtk_label_new (name));
}

/* The last two long axes are in view at first, so that a 1×1 convolution shows as the matrix that it is. */
static void
add_axes (DsValuesWindow *self)
{
  guint rank, n_long = 0;
  const gint64 *dims = ds_array_get_dims (self->array, &rank);
  gint64 stride = 1;

  for (guint i = 0; i < rank; i++)
    n_long += dims[i] > 1;
  for (guint i = rank; i-- > 0; stride *= dims[i])
    if (dims[i] > 1)
      add_axis (self, i,
                (Axis){ dims[i], stride,
                        .role = n_long == 1 ? ROLE_ROWS : MIN (self->long_axes->len, ROLE_FIXED) });
  gtk_widget_set_visible (self->chooser, n_long > 1);
}

static void
show_cursor (DsValuesWindow *self)
{
  const GError *error = ds_value_grid_get_error (self->grid);
  gint64 index;
  const char *value = ds_value_grid_get_cursor (self->grid, &index);
  guint rank;
  const gint64 *dims = ds_array_get_dims (self->array, &rank);
  gint64 stride = ds_array_get_count (self->array);
  g_autoptr (GString) text = g_string_new ("[");

  for (guint i = 0; i < rank; i++)
    {
      stride /= dims[i];
      g_string_append_printf (text, "%s%" G_GINT64_FORMAT, i > 0 ? ", " : "", index / stride % dims[i]);
    }
  g_string_append_printf (text, "] = %s", value);
  if (error != NULL || value != NULL)
    ds_label_set_text (GTK_WIDGET (self->status), error ? error->message : text->str);
}

/* Saving */

typedef struct
{
  DsArray *array;
  char *path;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  ds_array_unref (saving->array);
  g_free (saving->path);
  g_free (saving);
}

static void
save (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Saving *saving = data;
  GError *error = NULL;

  if (ds_array_save (saving->array, saving->path, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  DsValuesWindow *self = data;
  const Saving *saving = g_task_get_task_data (G_TASK (result));
  g_autofree char *name = g_filename_display_basename (saving->path);
  g_autofree char *saved = g_strdup_printf (_ ("Saved “%s”"), name);
  g_autoptr (GError) error = NULL;

  /* Closing the window cancels. */
  if (!g_task_propagate_boolean (G_TASK (result), &error)
      && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  gtk_widget_set_sensitive (self->save_button, TRUE);
  gtk_label_set_text (self->status, error ? "" : saved);
  if (error != NULL)
    ds_message_show (GTK_WINDOW (self), _ ("Could Not Save the Values"), error->message);
}

static void
on_file_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *context)
{
  DsValuesWindow *self = DS_VALUES_WINDOW (window);
  g_autoptr (GTask) task = g_task_new (NULL, self->saving, on_saved, self);
  Saving saving = { ds_array_ref (self->array), g_strdup (path) };

  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  gtk_widget_set_sensitive (self->save_button, FALSE);
  gtk_label_set_text (self->status, _ ("Saving the values…"));
  g_task_set_task_data (task, g_memdup2 (&saving, sizeof saving), saving_free);
  g_task_run_in_thread (task, save);
}

static void
choose_file (DsValuesWindow *self)
{
  g_autofree char *name = g_strconcat (gtk_window_get_title (GTK_WINDOW (self)), ".npy", NULL);
  DsFileQuestion question = {
    _ ("Save Values"), g_strdelimit (name, "/\\:\n", '_'), self->beside, _ ("NumPy Arrays"), { "npy" }
  };

  ds_choose_file (GTK_WINDOW (self), &question, on_file_chosen, NULL);
}

DsValuesWindow *
ds_values_window_present (GtkWindow *parent, DsArray *array, const char *name, const char *type,
                          const char *beside)
{
  g_autofree char *title = ds_shorten (name);
  DsValuesWindow *self = g_object_new (DS_TYPE_VALUES_WINDOW, "transient-for", parent, "title", title, NULL);

  self->array = ds_array_ref (array);
  self->beside = g_strdup (beside);
  g_object_set (self->title, "title", title, "subtitle", type, NULL);
  add_axes (self);
  show_slice (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  return self;
}

void
ds_values_window_set_statistics (DsValuesWindow *self, const DsStatistics *statistics)
{
  ds_value_grid_set_magnitude (self->grid, MAX (fabs (ds_statistics_get (statistics, DS_STATISTIC_MINIMUM)),
                                                fabs (ds_statistics_get (statistics, DS_STATISTIC_MAXIMUM))));
}

static void
ds_values_window_unrealize (GtkWidget *widget)
{
  g_cancellable_cancel (DS_VALUES_WINDOW (widget)->saving);
  GTK_WIDGET_CLASS (ds_values_window_parent_class)->unrealize (widget);
}

static void
ds_values_window_finalize (GObject *object)
{
  DsValuesWindow *self = DS_VALUES_WINDOW (object);

  g_clear_pointer (&self->array, ds_array_unref);
  g_array_unref (self->long_axes);
  g_object_unref (self->saving);
  g_free (self->beside);
  G_OBJECT_CLASS (ds_values_window_parent_class)->finalize (object);
}

static void
ds_values_window_class_init (DsValuesWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_values_window_finalize;
  widget_class->unrealize = ds_values_window_unrealize;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  g_type_ensure (DS_TYPE_VALUE_GRID);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("dialogs/values-window"));
  gtk_widget_class_bind_template_child (widget_class, DsValuesWindow, title);
  gtk_widget_class_bind_template_child (widget_class, DsValuesWindow, save_button);
  gtk_widget_class_bind_template_child (widget_class, DsValuesWindow, chooser);
  gtk_widget_class_bind_template_child (widget_class, DsValuesWindow, axes);
  gtk_widget_class_bind_template_child (widget_class, DsValuesWindow, grid);
  gtk_widget_class_bind_template_child (widget_class, DsValuesWindow, status);
  gtk_widget_class_bind_template_callback (widget_class, choose_file);
  gtk_widget_class_bind_template_callback (widget_class, show_cursor);
}

static void
ds_values_window_init (DsValuesWindow *self)
{
  self->long_axes = g_array_new (FALSE, FALSE, sizeof (Axis));
  self->saving = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
