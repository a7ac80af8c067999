/* A constant's histogram and statistics, worked out on a thread, and the way to its values. */
#include "panels/values-card.h"

#include "dialogs/values-window.h"
#include "panels/panel.h"
#include "widgets/text.h"

#include <glib/gi18n.h>
#include <math.h>

struct _DsValuesCard
{
  GtkBox parent_instance;

  GtkWidget *message;
  GtkDrawingArea *histogram;
  GtkGrid *figures;
  GtkWidget *show_button;

  const DsTensor *tensor;
  char *type;
  GCancellable *cancellable;
  DsArray *array;
  DsStatistics *statistics;
  DsValuesWindow *window; /* weak */
};

G_DEFINE_FINAL_TYPE (DsValuesCard, ds_values_card, GTK_TYPE_BOX)

typedef struct
{
  DsModel *model;
  const DsTensor *tensor;
} Opening;

/* A bin with anything in it is never too low to see, since outliers are what people look for. */
static void
draw_histogram (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
  guint count;
  const gint64 *bins = ds_statistics_get_histogram (DS_VALUES_CARD (self)->statistics, &count);
  gint64 fullest = 1;
  GdkRGBA color;

  for (guint i = 0; i < count; i++)
    fullest = MAX (fullest, bins[i]);
  for (guint i = 0; i < count; i++)
    {
      double bar = ceil (height * (double) bins[i] / (double) fullest);
      double left = floor ((double) width * i / count), right = floor ((double) width * (i + 1) / count);

      cairo_rectangle (cr, left, height - bar, right - left - 1, bar);
    }
  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (area)), &color);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_fill (cr);
}

static void
show_statistics (DsValuesCard *self)
{
  g_auto (GStrv) pairs = ds_statistics_list (self->statistics);
  guint n_bins;

  for (int i = 0; pairs[i] != NULL; i += 2)
    {
      GtkWidget *value = ds_line_new (pairs[i + 1], "numeric");

      g_object_set (value, "hexpand", TRUE, "xalign", 1.0, NULL);
      gtk_grid_attach (self->figures, ds_line_new (pairs[i], "dim-label"), 0, i / 2, 1, 1);
      gtk_grid_attach (self->figures, value, 1, i / 2, 1, 1);
    }
  ds_statistics_get_histogram (self->statistics, &n_bins);
  gtk_drawing_area_set_draw_func (self->histogram, draw_histogram, self, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->histogram), n_bins > 1);
  gtk_widget_show (GTK_WIDGET (self->figures));
  gtk_widget_hide (self->message);
  if (self->window != NULL)
    ds_values_window_set_statistics (self->window, self->statistics);
}

static void
show_values (DsValuesCard *self)
{
  DsDocument *document = ds_panel_get_document (gtk_widget_get_ancestor (GTK_WIDGET (self), DS_TYPE_PANEL));
  GtkWindow *parent = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));

  if (self->window != NULL && gtk_widget_get_mapped (GTK_WIDGET (self->window)))
    gtk_window_present (GTK_WINDOW (self->window));
  else
    g_set_weak_pointer (
        &self->window,
        ds_values_window_present (parent, self->array, ds_tensor_get_name (self->tensor), self->type,
                                  ds_document_has_file (document) ? ds_document_get_path (document) : NULL));
  if (self->statistics != NULL)
    ds_values_window_set_statistics (self->window, self->statistics);
}

/* A task is cancelled when its card goes, so `self` is valid in every other case. */
static gpointer
take_result (GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  gpointer value = g_task_propagate_pointer (G_TASK (result), &error);

  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ds_label_set_text (((DsValuesCard *) self)->message, error->message);
  return value;
}

static void
return_result (GTask *task, gpointer value, GDestroyNotify destroy, GError *error)
{
  if (value != NULL)
    g_task_return_pointer (task, value, destroy);
  else
    g_task_return_error (task, error);
}

static void
measure (GTask *task, gpointer source, gpointer array, GCancellable *cancellable)
{
  GError *error = NULL;
  DsStatistics *statistics = ds_array_measure (array, cancellable, &error);

  return_result (task, statistics, (GDestroyNotify) ds_statistics_free, error);
}

static void
on_measured (GObject *source, GAsyncResult *result, gpointer data)
{
  DsValuesCard *self = data;
  DsStatistics *statistics = take_result (result, self);

  if (statistics == NULL)
    return;
  self->statistics = statistics;
  show_statistics (self);
}

static void
open_array (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Opening *opening = data;
  GError *error = NULL;
  DsArray *array = ds_array_open (opening->model, opening->tensor, &error);

  return_result (task, array, (GDestroyNotify) ds_array_unref, error);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer data)
{
  DsValuesCard *self = data;
  DsArray *array = take_result (result, self);
  g_autoptr (GTask) task = NULL;

  if (array == NULL)
    return;
  self->array = array;
  if (ds_array_get_count (array) == 0)
    {
      ds_label_set_text (self->message, _ ("It has no elements."));
      return;
    }
  gtk_widget_show (self->show_button);
  task = g_task_new (NULL, self->cancellable, on_measured, self);
  g_task_set_task_data (task, ds_array_ref (array), (GDestroyNotify) ds_array_unref);
  g_task_run_in_thread (task, measure);
}

static void
opening_free (gpointer opening)
{
  ds_model_unref (((Opening *) opening)->model);
  g_free (opening);
}

GtkWidget *
ds_values_card_new (const DsAnalysis *analysis, const DsTensor *tensor)
{
  DsValuesCard *self = g_object_new (DS_TYPE_VALUES_CARD, NULL);
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_opened, self);
  Opening opening = { ds_model_ref (ds_analysis_get_model (analysis)), tensor };

  self->tensor = tensor;
  self->type = ds_format_type (analysis, tensor);
  g_task_set_task_data (task, g_memdup2 (&opening, sizeof opening), opening_free);
  g_task_run_in_thread (task, open_array);
  return GTK_WIDGET (self);
}

static void
ds_values_card_dispose (GObject *object)
{
  DsValuesCard *self = DS_VALUES_CARD (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_weak_pointer (&self->window);
  g_clear_pointer (&self->statistics, ds_statistics_free);
  g_clear_pointer (&self->array, ds_array_unref);
  g_clear_pointer (&self->type, g_free);
  G_OBJECT_CLASS (ds_values_card_parent_class)->dispose (object);
}

static void
ds_values_card_class_init (DsValuesCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_values_card_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/values-card"));
  gtk_widget_class_bind_template_child (widget_class, DsValuesCard, message);
  gtk_widget_class_bind_template_child (widget_class, DsValuesCard, histogram);
  gtk_widget_class_bind_template_child (widget_class, DsValuesCard, figures);
  gtk_widget_class_bind_template_child (widget_class, DsValuesCard, show_button);
  gtk_widget_class_bind_template_callback (widget_class, show_values);
}

static void
ds_values_card_init (DsValuesCard *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
}
