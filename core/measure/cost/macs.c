/* Counts the multiply-adds of each node by its row, and of subgraphs by how often they run. */
#include "infer/state.h"
#include "measure/cost/costs.h"

typedef struct
{
  DsCounter counter;
  DsLedger *ledger;
  DsTally *sum;
} Counter;

static void
count_product (DsCounter *counter, DsShape a, DsShape b)
{
  const Counter *self = (Counter *) counter;
  DsShare first = ds_share_of_shape (self->ledger, a);

  ds_tally_add_share (self->sum,
                      ds_share_multiply (self->ledger, first, ds_share_of_shape (self->ledger, b)));
}

static const DsValue **
list_values (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count)
{
  const DsValue **values = g_new (const DsValue *, count + 1);

  for (guint i = 0; i < count; i++)
    values[i] = tensors[i] ? ds_analysis_get_value (analysis, tensors[i]) : &ds_value_unknown;
  return values;
}

static void
count_operation (DsCosts *costs, const DsNode *node, const DsOperator *row, DsTally *sum)
{
  const DsAnalysis *analysis = costs->analysis;
  g_autofree const DsValue **inputs = list_values (analysis, node->inputs, node->n_inputs);
  g_autofree const DsValue **outputs = list_values (analysis, node->outputs, node->n_outputs);
  Counter counter = { { count_product }, costs->ledger, sum };

  ds_analysis_lock (analysis);
  row->cost (&(DsOperation){ node, row, inputs, outputs }, &counter.counter);
  ds_analysis_unlock (analysis);
}

static gboolean
can_run (const DsCosts *costs, const DsGraph *graph)
{
  return costs->analysis->reaches[graph->id] >= DS_REACH_MAYBE;
}

static void count_graph (DsCosts *costs, const DsGraph *graph, DsTally *sums, DsShare *runs);

/* Whether the data chooses between two branches, so that the larger one must count. */
static gboolean
is_undecided (const DsCosts *costs, const DsNode *node)
{
  if (!ds_node_has_trait (node, DS_TRAIT_BRANCHES) || node->n_subgraphs != 2)
    return FALSE;

  DsExpr taken = ds_analysis_get_runs (costs->analysis, node->subgraphs[0]);

  return ds_is_unknown (taken) || ds_symbol_kinds (taken) > DS_SYMBOL_INPUT;
}

/* If neither branch is larger at all sizes, the larger is a cost of the node's own. */
static void
choose_branch (DsCosts *costs, const DsNode *node, const DsTally *sums, DsShare *runs, DsTally *own)
{
  guint a = node->subgraphs[0]->id, b = node->subgraphs[1]->id;

  own->is_partial = sums[a].is_partial || sums[b].is_partial;
  if (ds_tally_is_within (costs->ledger, &sums[b], &sums[a]))
    runs[a].coefficient = 1;
  else if (ds_tally_is_within (costs->ledger, &sums[a], &sums[b]))
    runs[b].coefficient = 1;
  else
    ds_tally_add_share (own, ds_share_of_larger (costs->ledger, &sums[a], &sums[b]));
}

/* Leaves only the node's own multiply-adds in its tally. */
static void
count_node (DsCosts *costs, const DsNode *node, DsTally *sums, DsShare *runs)
{
  const DsOperator *row = costs->analysis->plan->rules[node->id];
  DsTally *own = &costs->macs[node->id];
  gboolean chooses = node->n_subgraphs > 0 && is_undecided (costs, node);

  if (!row || ((row->cost || node->n_subgraphs > 0) && costs->analysis->failures[node->id]))
    own->is_partial = TRUE;
  else if (row->cost)
    count_operation (costs, node, row, own);

  for (guint i = 0; i < node->n_subgraphs; i++)
    {
      const DsGraph *graph = node->subgraphs[i];

      if (!can_run (costs, graph))
        continue;
      count_graph (costs, graph, sums, runs);
      if (!chooses
          && (sums[graph->id].count > 0 || sums[graph->id].is_partial || sums[graph->id].is_too_large))
        runs[graph->id] = ds_share_of_size (costs->ledger, ds_analysis_get_runs (costs->analysis, graph));
      own->is_partial |= runs[graph->id].coefficient == DS_SHARE_UNKNOWN;
    }
  if (own->is_partial)
    g_ptr_array_add (costs->uncounted, (gpointer) node);
  if (chooses)
    choose_branch (costs, node, sums, runs, own);
}

static void
add_subgraphs (DsCosts *costs, const DsNode *node, const DsTally *sums, const DsShare *runs, DsTally *sum)
{
  for (guint i = 0; i < node->n_subgraphs; i++)
    ds_tally_add_multiple (costs->ledger, sum, &sums[node->subgraphs[i]->id], runs[node->subgraphs[i]->id]);
}

/* Fills in, by graph, the sum for one run, and the runs that count for each run of its owner. */
static void
count_graph (DsCosts *costs, const DsGraph *graph, DsTally *sums, DsShare *runs)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      count_node (costs, graph->nodes[i], sums, runs);
      ds_tally_add (&sums[graph->id], &costs->macs[graph->nodes[i]->id]);
      add_subgraphs (costs, graph->nodes[i], sums, runs, &sums[graph->id]);
    }
}

static DsOperatorCost *
find_operator (DsCosts *costs, const char *name)
{
  DsOperatorCost *cost = g_hash_table_lookup (costs->operators, name);

  if (!cost)
    {
      cost = g_new0 (DsOperatorCost, 1);
      cost->nodes = g_ptr_array_new ();
      g_hash_table_insert (costs->operators, (gpointer) name, cost);
      g_ptr_array_add (costs->operator_names, (gpointer) name);
    }
  return cost;
}

/* Books each node's own multiply-adds to its operator, and only then adds those of its subgraphs to it. */
static void
book_graph (DsCosts *costs, const DsGraph *graph, DsShare times, const DsTally *sums, const DsShare *runs)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];
      DsOperatorCost *cost = find_operator (costs, node->op);

      g_ptr_array_add (cost->nodes, (gpointer) node);
      ds_tally_add_multiple (costs->ledger, &cost->macs, &costs->macs[node->id], times);
      add_subgraphs (costs, node, sums, runs, &costs->macs[node->id]);
      for (guint k = 0; k < node->n_subgraphs; k++)
        if (can_run (costs, node->subgraphs[k]))
          book_graph (costs, node->subgraphs[k],
                      ds_share_multiply (costs->ledger, times, runs[node->subgraphs[k]->id]), sums, runs);
    }
}

/* The multiply-adds with every factor at 1. */
static double
estimate (const DsOperatorCost *cost)
{
  double sum = cost->macs.is_too_large ? G_MAXDOUBLE : 0;

  for (guint i = 0; i < cost->macs.count; i++)
    sum += (double) cost->macs.shares[i].coefficient;
  return sum;
}

static int
compare_operators (gconstpointer first, gconstpointer second, gpointer operators)
{
  const DsOperatorCost *a = g_hash_table_lookup (operators, *(char *const *) first);
  const DsOperatorCost *b = g_hash_table_lookup (operators, *(char *const *) second);

  if (estimate (a) != estimate (b))
    return estimate (a) > estimate (b) ? -1 : 1;
  return (int) b->nodes->len - (int) a->nodes->len;
}

void
ds_count_macs (DsCosts *costs)
{
  const DsGraph *top = costs->model->graphs[0];
  g_autofree DsTally *sums = g_new0 (DsTally, costs->model->n_graphs);
  g_autofree DsShare *runs = g_new0 (DsShare, costs->model->n_graphs);

  count_graph (costs, top, sums, runs);
  book_graph (costs, top, (DsShare){ 1 }, sums, runs);
  g_ptr_array_sort_with_data (costs->operator_names, compare_operators, costs->operators);
  costs->total_macs = ds_tally_copy (&sums[top->id]);
  for (guint i = 0; i < costs->model->n_graphs; i++)
    ds_tally_clear (&sums[i]);
}
