/* Works out a model's costs, and keeps them. */
#include "measure/cost/costs.h"

G_DEFINE_BOXED_TYPE (DsCosts, ds_costs, ds_costs_ref, ds_costs_unref)

static void
free_operator_cost (gpointer data)
{
  DsOperatorCost *cost = data;

  g_ptr_array_unref (cost->nodes);
  ds_tally_clear (&cost->macs);
  g_free (cost);
}

/* The inputs come first, so that formulas list their dims in that order. */
static void
weigh_tensors (DsCosts *costs)
{
  const DsGraph *top = costs->model->graphs[0];

  for (guint i = 0; i < top->n_inputs; i++)
    ds_weigh_value (costs->ledger, ds_analysis_get_value (costs->analysis, top->inputs[i]));
  for (guint i = 0; i < costs->model->n_tensors; i++)
    costs->bytes[i] =
        ds_weigh_value (costs->ledger, ds_analysis_get_value (costs->analysis, costs->model->tensors[i]));
}

DsCosts *
ds_costs_new (DsAnalysis *analysis, GCancellable *cancellable)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  const DsModel *model = ds_analysis_get_model (analysis);
  g_autoptr (DsCosts) costs = g_new (DsCosts, 1);

  *costs = (DsCosts){
    .analysis = ds_analysis_ref (analysis),
    .model = model,
    .ledger = ds_ledger_new (analysis),
    .macs = g_new0 (DsTally, model->n_nodes),
    .bytes = g_new (DsShare, model->n_tensors),
    .uncounted = g_ptr_array_new (),
    .operators = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_operator_cost),
    .operator_names = g_ptr_array_new_null_terminated (1, NULL, TRUE),
    .events = g_array_new (FALSE, FALSE, sizeof (DsEvent)),
  };
  g_atomic_ref_count_init (&costs->refs);
  weigh_tensors (costs);
  ds_count_macs (costs);
  ds_find_peaks (costs, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&costs);
}

DsCosts *
ds_costs_ref (DsCosts *costs)
{
  g_return_val_if_fail (costs != NULL, NULL);

  g_atomic_ref_count_inc (&costs->refs);
  return costs;
}

void
ds_costs_unref (DsCosts *costs)
{
  g_return_if_fail (costs != NULL);

  if (!g_atomic_ref_count_dec (&costs->refs))
    return;
  for (guint i = 0; i < costs->model->n_nodes; i++)
    ds_tally_clear (&costs->macs[i]);
  g_free (costs->macs);
  g_free (costs->bytes);
  ds_tally_clear (&costs->total_macs);
  g_ptr_array_unref (costs->uncounted);
  g_hash_table_unref (costs->operators);
  g_ptr_array_unref (costs->operator_names);
  g_array_unref (costs->events);
  g_clear_pointer (&costs->peaks, g_array_unref);
  ds_ledger_free (costs->ledger);
  ds_analysis_unref (costs->analysis);
  g_free (costs);
}

const char *const *
ds_costs_get_operators (const DsCosts *costs)
{
  g_return_val_if_fail (costs != NULL, NULL);

  return (const char *const *) costs->operator_names->pdata;
}

const DsNode *const *
ds_costs_get_uncounted (const DsCosts *costs, guint *count)
{
  g_return_val_if_fail (costs != NULL && count != NULL, NULL);

  *count = costs->uncounted->len;
  return (const DsNode *const *) costs->uncounted->pdata;
}

char **
ds_costs_list_definitions (const DsCosts *costs)
{
  g_return_val_if_fail (costs != NULL, NULL);

  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (guint i = 0; i < costs->ledger->factors->len; i++)
    {
      g_auto (GStrv) pairs =
          ds_analysis_list_definitions_in (costs->analysis, ds_ledger_factor (costs->ledger, i)->text);

      for (char **pair = pairs; *pair; pair += 2)
        if (g_hash_table_add (seen, g_strdup (pair[0])))
          g_strv_builder_add_many (all, pair[0], pair[1], NULL);
    }
  return g_strv_builder_end (all);
}
