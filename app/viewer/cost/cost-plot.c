/* A plot of the multiply-adds or the peak memory against one input dim. */
#include "cost/cost.h"

#include "cost/curve.h"
#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

struct _DsCostPlot
{
  DsPanel parent_instance;

  DsSection *section;
  GtkWidget *content;
  GtkDropDown *measure;
  GtkDropDown *symbol;
  GtkStringList *names;
  GtkWidget *area;
  GtkWidget *reading;
  GtkWidget *refusals;
  GtkWidget *notes;

  DsCurve *curve;
  const DsCurvePoint *marked;
  GCancellable *sampling;
};

G_DEFINE_FINAL_TYPE (DsCostPlot, ds_cost_plot, DS_TYPE_PANEL)

typedef struct
{
  DsAnalysis *analysis;
  DsCosts *costs;
  DsMeasure measure;
  DsSizes *example;
  char *name;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  ds_analysis_unref (job->analysis);
  ds_costs_unref (job->costs);
  ds_sizes_free (job->example);
  g_free (job->name);
  g_free (job);
}

static const char *
get_name (DsCostPlot *self)
{
  return gtk_string_list_get_string (self->names, gtk_drop_down_get_selected (self->symbol));
}

static void
mark (DsCostPlot *self, double size)
{
  self->marked = ds_curve_find_point (self->curve, size);
  gtk_widget_queue_draw (self->area);
  if (self->marked == NULL || get_name (self) == NULL)
    return;

  g_autofree char *cost = ds_measure_describe (self->curve->measure, self->marked->cost);
  g_autofree char *place = g_strdup_printf ("%s = %'" G_GINT64_FORMAT, get_name (self), self->marked->size);
  /* Translators: a cost such as "4.09 G", and a size such as "seq = 128". */
  g_autofree char *text =
      g_strdup_printf (self->curve->is_partial ? _ ("At least %s at %s") : _ ("%s at %s"), cost, place);

  ds_label_set_text (self->reading, text);
}

static void
on_motion (DsCostPlot *self, double x)
{
  if (self->curve != NULL)
    mark (self, x / gtk_widget_get_width (self->area) * (double) self->curve->end);
}

static void
on_leave (DsCostPlot *self)
{
  if (self->curve != NULL)
    mark (self, (double) self->curve->example);
}

static void
on_click (DsCostPlot *self, int presses, double x)
{
  on_motion (self, x);
  if (self->marked != NULL && get_name (self) != NULL)
    ds_document_set_example (ds_panel_get_document (self), get_name (self), self->marked->size);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  DsCostPlot *self = data;

  if (self->curve != NULL)
    ds_curve_draw (self->curve, self->marked, self->area, cr);
}

static void
sample (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  g_task_return_pointer (
      task, ds_curve_new (job->analysis, job->costs, job->measure, job->example, job->name, cancellable),
      (GDestroyNotify) ds_curve_free);
}

/* A task that was not cancelled has a plot that still waits for it. */
static void
on_sampled (GObject *source, GAsyncResult *result, gpointer data)
{
  DsCurve *curve = g_task_propagate_pointer (G_TASK (result), NULL);
  DsCostPlot *self = data;

  if (curve == NULL)
    return;
  g_clear_pointer (&self->curve, ds_curve_free);
  self->curve = curve;
  on_leave (self);
  gtk_widget_set_visible (self->refusals, curve->has_refusals);

  g_autofree char *others = ds_describe_example (ds_panel_get_document (self), get_name (self));
  g_autoptr (GString) notes = g_string_new (NULL);

  if (others != NULL)
    g_string_printf (notes, _ ("With %s."), others);
  for (char **sentence = curve->growth; sentence != NULL && *sentence != NULL; sentence++)
    g_string_append_printf (notes, "%s%s", notes->len > 0 ? "\n" : "", *sentence);
  ds_label_set_text (self->notes, notes->str);
}

static void
stop_sampling (DsCostPlot *self)
{
  g_cancellable_cancel (self->sampling);
  g_clear_object (&self->sampling);
}

/* The list stays as it is unless the names differ, since its popup may be open. */
static void
list_names (DsCostPlot *self, const DsAnalysis *analysis)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  guint count, n_listed = g_list_model_get_n_items (G_LIST_MODEL (self->names));
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);
  gboolean is_same = TRUE;

  for (guint i = 0; i < count; i++)
    if (ds_symbol_get_status (symbols[i]) == DS_STATUS_SYMBOLIC)
      {
        is_same &=
            g_strcmp0 (gtk_string_list_get_string (self->names, names->len), ds_symbol_get_name (symbols[i]))
            == 0;
        g_ptr_array_add (names, (gpointer) ds_symbol_get_name (symbols[i]));
      }
  if (is_same && names->len == n_listed)
    return;

  /* The first is mostly the batch, along which all is a straight line. */
  gtk_string_list_splice (self->names, 0, n_listed, (const char *const *) names->pdata);
  gtk_drop_down_set_selected (self->symbol, names->len > 1);
}

static void
ds_cost_plot_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsCostPlot *self = DS_COST_PLOT (panel);
  DsDocument *document = ds_panel_get_document (self);
  const DsSizes *example = ds_document_get_example (document);

  ds_panel_follow_costs (self);
  stop_sampling (self);
  list_names (self, analysis);
  gtk_widget_set_visible (GTK_WIDGET (self->section), get_name (self) != NULL && example != NULL);
  if (!gtk_widget_get_mapped (self->content) || ds_document_get_costs (document) == NULL)
    return;

  g_autoptr (GTask) task = g_task_new (NULL, self->sampling = g_cancellable_new (), on_sampled, self);
  Job job = { ds_analysis_ref (analysis), ds_costs_ref (ds_document_get_costs (document)),
              gtk_drop_down_get_selected (self->measure) == 0 ? DS_MEASURE_MACS : DS_MEASURE_OUTPUT_BYTES,
              ds_sizes_copy (example), g_strdup (get_name (self)) };

  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, sample);
}

static void
ds_cost_plot_dispose (GObject *object)
{
  DsCostPlot *self = DS_COST_PLOT (object);

  stop_sampling (self);
  self->marked = NULL;
  g_clear_pointer (&self->curve, ds_curve_free);
  G_OBJECT_CLASS (ds_cost_plot_parent_class)->dispose (object);
}

static void
ds_cost_plot_class_init (DsCostPlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_cost_plot_dispose;
  DS_PANEL_CLASS (klass)->refresh = ds_cost_plot_refresh;
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("cost/cost-plot"));
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, section);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, content);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, measure);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, symbol);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, names);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, area);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, reading);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, refusals);
  gtk_widget_class_bind_template_child (widget_class, DsCostPlot, notes);
  gtk_widget_class_bind_template_callback (widget_class, ds_panel_queue_refresh);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_leave);
  gtk_widget_class_bind_template_callback (widget_class, on_click);
}

static void
ds_cost_plot_init (DsCostPlot *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (self->content);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw, self, NULL);
  ds_section_append (self->section, self->content);
}
