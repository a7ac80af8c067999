/* Shades the graph by multiply-adds, by memory or by weights, at the example sizes. */
#include "window/window-private.h"

#include "cost/cost.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name;
  const char *label;
  const char *tooltip;
  DsMeasure measure;
  DsTotal total;
} Shading;

static const Shading shadings[] = {
  { "macs", N_ ("Multiply-adds"), N_ ("The multiply-adds of each box"), DS_MEASURE_MACS, DS_TOTAL_SUM },
  { "memory", N_ ("Memory"), N_ ("The largest output in each box"), DS_MEASURE_OUTPUT_BYTES,
    DS_TOTAL_LARGEST },
  { "weights", N_ ("Weights"), N_ ("The bytes of the weights that each box is the first to use"),
    DS_MEASURE_WEIGHT_BYTES, DS_TOTAL_SUM },
};

struct DsShader
{
  DsWindow *window;
  GSimpleAction *is_on;
  const Shading *shading;
  GtkWidget *chooser;
  DsOverlay *overlay; /* the last one that it gave the canvas */
  GCancellable *working;
};

typedef struct
{
  DsModel *model;
  DsCosts *costs;
  DsSizes *example;
  const Shading *shading;
  char *title;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  ds_costs_unref (job->costs);
  g_clear_pointer (&job->example, ds_sizes_free);
  g_free (job->title);
  g_free (job);
}

static char *
format_count (double amount)
{
  return ds_measure_describe (DS_MEASURE_MACS, amount < (double) G_MAXINT64 ? (gint64) amount : -1);
}

static char *
format_bytes (double amount)
{
  return ds_measure_describe (DS_MEASURE_OUTPUT_BYTES, amount < (double) G_MAXINT64 ? (gint64) amount : -1);
}

static gboolean
is_first_user (const DsNode *node)
{
  guint count, n_users;
  const DsTensor *const *inputs = ds_node_get_inputs (node, &count);

  for (guint i = 0; i < count; i++)
    if (inputs[i] != NULL && ds_tensor_get_role (inputs[i]) != DS_ROLE_COMPUTED
        && ds_tensor_get_role (inputs[i]) != DS_ROLE_INPUT
        && ds_tensor_get_consumers (inputs[i], &n_users)[0] == node)
      return TRUE;
  return FALSE;
}

static double
measure_node (const Job *job, const DsNode *node)
{
  g_autoptr (DsAmount) amount = ds_costs_sum_nodes (job->costs, job->shading->measure, &node, 1);
  gint64 value = ds_amount_evaluate (amount, job->example, NULL);

  return (double) (value < 0 ? G_MAXINT64 : value);
}

/* The overlay adds the nodes of its subgraphs to a node, and the costs have done so too. */
static void
shade_nodes (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  DsMeasure measure = job->shading->measure;
  DsOverlay *overlay = ds_overlay_new (job->model, job->title);
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (job->model, &count);
  g_autofree double *amounts = g_new0 (double, count + 1);

  ds_overlay_set_shading (overlay, job->shading->total,
                          measure == DS_MEASURE_MACS ? format_count : format_bytes);
  for (guint i = 0; i < count && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const DsNode *owner = ds_graph_get_owner (ds_node_get_graph (nodes[i]));
      double amount = measure_node (job, nodes[i]);

      if (measure != DS_MEASURE_WEIGHT_BYTES || is_first_user (nodes[i]))
        amounts[i] += amount;
      if (owner != NULL && measure != DS_MEASURE_OUTPUT_BYTES)
        amounts[ds_node_get_id (owner)] -= amount;
    }
  for (guint i = 0; i < count; i++)
    if (amounts[i] > 0 || (amounts[i] < 0 && measure == DS_MEASURE_MACS))
      ds_overlay_shade_node (overlay, nodes[i], amounts[i]);
  g_task_return_pointer (task, overlay, (GDestroyNotify) ds_overlay_unref);
}

/* A task that was not cancelled has a window that still waits for it. */
static void
on_shaded (GObject *source, GAsyncResult *result, gpointer data)
{
  DsOverlay *overlay = g_task_propagate_pointer (G_TASK (result), NULL);
  DsShader *self = data;

  if (overlay == NULL)
    return;
  g_clear_pointer (&self->overlay, ds_overlay_unref);
  self->overlay = overlay;
  ds_canvas_set_overlay (self->window->canvas, overlay, self->chooser);
}

static gboolean
is_on (DsShader *self)
{
  g_autoptr (GVariant) state = g_action_get_state (G_ACTION (self->is_on));

  return g_variant_get_boolean (state);
}

static void
stop (DsShader *self)
{
  g_cancellable_cancel (self->working);
  g_clear_object (&self->working);
}

static void
update (DsWindow *window)
{
  DsShader *self = window->shader;
  DsCosts *costs = self != NULL && is_on (self) ? ds_document_get_costs (window->document) : NULL;

  if (self != NULL)
    stop (self);
  if (costs == NULL)
    return;

  const DsSizes *example = ds_document_get_example (window->document);
  g_autofree char *sizes = ds_describe_example (window->document, NULL);
  g_autoptr (GTask) task = g_task_new (NULL, self->working = g_cancellable_new (), on_shaded, self);
  Job job = { ds_analysis_get_model (ds_document_get_analysis (window->document)), ds_costs_ref (costs),
              example ? ds_sizes_copy (example) : NULL, self->shading };

  /* Translators: %s is sizes, such as "batch = 2, seq = 9". */
  job.title = sizes != NULL ? g_strdup_printf (_ ("Cost with %s"), sizes) : g_strdup (_ ("Cost"));
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, shade_nodes);
}

static void
switch_shading (GSimpleAction *action, GVariant *state, gpointer data)
{
  DsWindow *window = data;
  DsOverlay *shown = ds_canvas_get_overlay (window->canvas);

  g_simple_action_set_state (action, state);
  update (window);
  if (!g_variant_get_boolean (state) && shown != NULL && shown == window->shader->overlay)
    ds_canvas_set_overlay (window->canvas, NULL, NULL);
}

static void
choose_shading (GSimpleAction *action, GVariant *state, gpointer data)
{
  DsWindow *window = data;

  for (gsize i = 0; i < G_N_ELEMENTS (shadings); i++)
    if (g_str_equal (g_variant_get_string (state, NULL), shadings[i].name))
      window->shader->shading = &shadings[i];
  g_simple_action_set_state (action, state);
  update (window);
}

/* The user closed it, another took its place, or the model was rewritten. */
static void
on_overlay_changed (DsWindow *window)
{
  DsShader *self = window->shader;

  if (self == NULL || self->overlay == NULL || ds_canvas_get_overlay (window->canvas) == self->overlay)
    return;
  g_clear_pointer (&self->overlay, ds_overlay_unref);
  stop (self);
  g_simple_action_set_state (self->is_on, g_variant_new_boolean (FALSE));
}

static GtkWidget *
chooser_new (void)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (box), "linked");
  for (gsize i = 0; i < G_N_ELEMENTS (shadings); i++)
    gtk_box_append (box, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (shadings[i].label), "tooltip-text",
                                       _ (shadings[i].tooltip), "action-target",
                                       g_variant_new_string (shadings[i].name), "action-name", "win.shade-by",
                                       NULL));
  return g_object_ref_sink (GTK_WIDGET (box));
}

static void
on_destroy (DsWindow *window)
{
  DsShader *self = g_steal_pointer (&window->shader);

  if (self == NULL)
    return;
  stop (self);
  g_clear_pointer (&self->overlay, ds_overlay_unref);
  g_object_unref (self->chooser);
  g_free (self);
}

void
ds_window_set_up_shading (DsWindow *window)
{
  static const GActionEntry actions[] = {
    { "shade", NULL, NULL, "false", switch_shading },
    { "shade-by", NULL, "s", "'macs'", choose_shading },
  };
  static const char *const signals[] = { "changed", "costs-changed", "sizes-changed" };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  window->shader = g_new (DsShader, 1);
  *window->shader =
      (DsShader){ window, G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), "shade")),
                  shadings, chooser_new () };
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_object (window->document, signals[i], G_CALLBACK (update), window, G_CONNECT_SWAPPED);
  g_signal_connect (window, "destroy", G_CALLBACK (on_destroy), NULL);
  g_signal_connect_object (window->canvas, "overlay-changed", G_CALLBACK (on_overlay_changed), window,
                           G_CONNECT_SWAPPED);
}
