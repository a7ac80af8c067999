/* Peak memory: plays the nodes in order, and watches the sum of the tensors that live. */
#include "infer/state.h"
#include "measure/cost/costs.h"

enum
{
  MAX_RIVALS = 32,        /* of the latest peaks, that a new one is compared with */
  MAX_PEAK_TERMS = 20000, /* in the formula */
  MAX_PEAK_WORK = 100000000,
};

typedef struct
{
  DsCosts *costs;
  guint *uses; /* by tensor: how many are still to come */
  guint8 *lives;
} Run;

static void
note (Run *run, DsEvent event)
{
  g_array_append_val (run->costs->events, event);
}

static void
give_life (Run *run, const DsTensor *tensor)
{
  if (tensor && tensor->role != DS_ROLE_CONSTANT && !run->lives[tensor->id])
    {
      run->lives[tensor->id] = TRUE;
      note (run, (DsEvent){ DS_EVENT_BIRTH, tensor->id });
    }
}

static void
count_uses (Run *run, const DsGraph *graph, const DsTensor *const *tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    if (tensors[i] && tensors[i]->graph == graph)
      run->uses[tensors[i]->id]++;
}

/* With `is_use`, each has one use less to come. Those of outer graphs live as long as the owner runs. */
static void
release (Run *run, const DsGraph *graph, const DsTensor *const *tensors, guint count, gboolean is_use)
{
  for (guint i = 0; i < count; i++)
    {
      const DsTensor *tensor = tensors[i];

      if (!tensor || tensor->graph != graph)
        continue;
      run->uses[tensor->id] -= is_use;
      if (run->uses[tensor->id] == 0 && run->lives[tensor->id])
        {
          run->lives[tensor->id] = FALSE;
          note (run, (DsEvent){ DS_EVENT_DEATH, tensor->id });
        }
    }
}

static void play_graph (Run *run, const DsGraph *graph);

/* The results of a branch or a function are the node's outputs. A loop fills its outputs while it runs. */
static void
play_node (Run *run, const DsNode *node)
{
  gboolean runs_once =
      ds_node_is_call (node) || (node->n_subgraphs > 0 && ds_node_has_trait (node, DS_TRAIT_BRANCHES));

  for (guint i = 0; i < node->n_outputs && !runs_once; i++)
    give_life (run, node->outputs[i]);
  for (guint i = 0; i < node->n_subgraphs; i++)
    if (run->costs->analysis->reaches[node->subgraphs[i]->id] >= DS_REACH_MAYBE)
      play_graph (run, node->subgraphs[i]);
  for (guint i = 0; i < node->n_outputs; i++)
    give_life (run, node->outputs[i]);

  note (run, (DsEvent){ DS_EVENT_RUN, node->id });
  release (run, node->graph, node->inputs, node->n_inputs, TRUE);
  release (run, node->graph, node->captures, node->n_captures, TRUE);
  release (run, node->graph, node->outputs, node->n_outputs, FALSE);
}

static void
play_graph (Run *run, const DsGraph *graph)
{
  count_uses (run, graph, graph->outputs, graph->n_outputs);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      count_uses (run, graph, graph->nodes[i]->inputs, graph->nodes[i]->n_inputs);
      count_uses (run, graph, graph->nodes[i]->captures, graph->nodes[i]->n_captures);
    }

  /* A function's inputs are the caller's tensors, and an input with a default is a weight. */
  for (guint i = 0; i < graph->n_inputs && !graph->function; i++)
    if (graph->inputs[i]->role == DS_ROLE_INPUT && run->uses[graph->inputs[i]->id] > 0)
      give_life (run, graph->inputs[i]);
  for (guint i = 0; i < graph->n_nodes; i++)
    play_node (run, graph->nodes[i]);
  release (run, graph, graph->outputs, graph->n_outputs, TRUE);
}

static void
clear_peak (gpointer peak)
{
  ds_tally_clear (peak);
}

/* Keeps `live` unless another peak is as large at all sizes, and drops those that it is as large as. The
 * latest to have won stands last. Gives the work done. */
static gsize
offer_peak (DsLedger *ledger, GArray *peaks, const DsTally *live)
{
  guint first = peaks->len - MIN (peaks->len, MAX_RIVALS);

  for (guint i = peaks->len; i-- > first;)
    {
      DsTally *rival = &g_array_index (peaks, DsTally, i), winner = *rival;

      if (ds_tally_is_within (ledger, live, rival))
        {
          memmove (rival, rival + 1, (peaks->len - i - 1) * sizeof winner);
          g_array_index (peaks, DsTally, peaks->len - 1) = winner;
          return (gsize) (peaks->len - i) * live->count * live->count;
        }
    }
  for (guint i = peaks->len; i-- > first;)
    if (ds_tally_is_within (ledger, &g_array_index (peaks, DsTally, i), live))
      g_array_remove_index (peaks, i);

  DsTally copy = ds_tally_copy (live);

  g_array_append_val (peaks, copy);
  return (gsize) (peaks->len - first) * live->count * live->count;
}

static guint
count_terms (const GArray *peaks)
{
  guint count = 0;

  for (guint i = 0; i < peaks->len; i++)
    count += g_array_index (peaks, DsTally, i).count;
  return count;
}

/* The sum can peak only where it is about to fall. */
static void
collect_peaks (DsCosts *costs, GCancellable *cancellable)
{
  g_autoptr (GArray) peaks = g_array_new (FALSE, FALSE, sizeof (DsTally));
  g_auto (DsTally) live = { 0 };
  gboolean has_risen = FALSE;
  gsize work = 0;

  g_array_set_clear_func (peaks, clear_peak);
  for (guint i = 0; i < costs->events->len; i++)
    {
      DsEvent event = g_array_index (costs->events, DsEvent, i);

      if (event.kind == DS_EVENT_RUN)
        continue;

      DsShare bytes = costs->bytes[event.id];

      costs->peak_is_partial |= bytes.coefficient == DS_SHARE_UNKNOWN;
      if (work > MAX_PEAK_WORK || g_cancellable_is_cancelled (cancellable))
        continue;
      if (event.kind == DS_EVENT_DEATH && has_risen)
        work += offer_peak (costs->ledger, peaks, &live);
      has_risen = event.kind == DS_EVENT_BIRTH;
      (has_risen ? ds_tally_add_share : ds_tally_remove_share) (&live, bytes);
      work += live.count;
    }
  if (work <= MAX_PEAK_WORK && !live.is_too_large && count_terms (peaks) <= MAX_PEAK_TERMS)
    costs->peaks = g_steal_pointer (&peaks);
}

void
ds_find_peaks (DsCosts *costs, GCancellable *cancellable)
{
  g_autofree guint *uses = g_new0 (guint, costs->model->n_tensors + 1);
  g_autofree guint8 *lives = g_new0 (guint8, costs->model->n_tensors + 1);

  play_graph (&(Run){ costs, uses, lives }, costs->model->graphs[0]);
  collect_peaks (costs, cancellable);
}

/* The bytes of each tensor at given sizes. */
typedef struct
{
  const DsCosts *costs;
  gint64 *products;
} Scales;

static Scales
new_scales (const DsCosts *costs, const DsSizes *sizes)
{
  Scales scales = { costs, g_new (gint64, costs->ledger->products->len) };

  for (guint i = 0; i < costs->ledger->products->len; i++)
    scales.products[i] = ds_share_evaluate (costs->ledger, (DsShare){ 1, i }, sizes);
  return scales;
}

static gint64
weigh (const Scales *scales, guint tensor)
{
  DsShare bytes = scales->costs->bytes[tensor];

  return ds_multiply_counts (bytes.coefficient, scales->products[bytes.product]);
}

/* `end` is the number of events up to the run of the first node at the peak. */
static gint64
replay (const Scales *scales, gboolean *is_whole, guint *end)
{
  const GArray *events = scales->costs->events;
  gint64 live = 0, peak = 0;

  *end = 0;
  for (guint i = 0; i < events->len; i++)
    {
      DsEvent event = g_array_index (events, DsEvent, i);
      gint64 bytes = event.kind == DS_EVENT_RUN ? 0 : weigh (scales, event.id);

      if (bytes == DS_SHARE_UNKNOWN)
        *is_whole = FALSE;
      else if (bytes < 0
               || __builtin_add_overflow (live, event.kind == DS_EVENT_BIRTH ? bytes : -bytes, &live))
        {
          *end = 0;
          return DS_SHARE_TOO_LARGE;
        }
      if (event.kind == DS_EVENT_RUN && live >= peak && (*end == 0 || live > peak))
        *end = i + 1;
      if (event.kind != DS_EVENT_BIRTH)
        peak = MAX (peak, live + (event.kind == DS_EVENT_DEATH ? MAX (bytes, 0) : 0));
    }
  return peak;
}

gint64
ds_evaluate_peak (const DsCosts *costs, const DsSizes *sizes, gboolean *is_whole)
{
  Scales scales = new_scales (costs, sizes);
  guint end;
  gint64 peak = replay (&scales, is_whole, &end);

  g_free (scales.products);
  return peak;
}

static int
compare_tensors (gconstpointer first, gconstpointer second, gpointer scales)
{
  gint64 a = weigh (scales, (*(const DsTensor *const *) first)->id);
  gint64 b = weigh (scales, (*(const DsTensor *const *) second)->id);

  return (a < b) - (a > b);
}

GPtrArray *
ds_costs_list_peak_tensors (const DsCosts *costs, const DsSizes *sizes, const DsNode **node)
{
  g_return_val_if_fail (costs != NULL, NULL);

  g_autofree guint8 *lives = g_new0 (guint8, costs->model->n_tensors + 1);
  GPtrArray *tensors = g_ptr_array_new ();
  Scales scales = new_scales (costs, sizes);
  gboolean is_whole;
  guint end;

  replay (&scales, &is_whole, &end);
  for (guint i = 0; i < end; i++)
    {
      DsEvent event = g_array_index (costs->events, DsEvent, i);

      if (event.kind != DS_EVENT_RUN)
        lives[event.id] = event.kind == DS_EVENT_BIRTH;
    }
  for (guint i = 0; i < costs->model->n_tensors; i++)
    if (lives[i])
      g_ptr_array_add (tensors, (gpointer) costs->model->tensors[i]);
  g_ptr_array_sort_with_data (tensors, compare_tensors, &scales);
  if (node)
    *node = end > 0 ? costs->model->nodes[g_array_index (costs->events, DsEvent, end - 1).id] : NULL;
  g_free (scales.products);
  return tensors;
}
