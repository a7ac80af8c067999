/* Adds the costs up into the figures that callers ask for, and words them. */
#include "measure/cost/costs.h"

struct DsAmount
{
  DsCosts *costs;
  DsMeasure measure;
  DsTally tally;
  gboolean is_peak; /* then the costs hold its terms */
};

G_DEFINE_BOXED_TYPE (DsAmount, ds_amount, ds_amount_ref, ds_amount_unref)

static DsAmount *
new_amount (DsCosts *costs, DsMeasure measure)
{
  DsAmount *amount = g_atomic_rc_box_new0 (DsAmount);

  *amount = (DsAmount){ ds_costs_ref (costs), measure };
  return amount;
}

static void
clear_amount (gpointer data)
{
  DsAmount *amount = data;

  ds_tally_clear (&amount->tally);
  ds_costs_unref (amount->costs);
}

DsAmount *
ds_amount_ref (DsAmount *amount)
{
  g_return_val_if_fail (amount != NULL, NULL);

  return g_atomic_rc_box_acquire (amount);
}

void
ds_amount_unref (DsAmount *amount)
{
  g_return_if_fail (amount != NULL);

  g_atomic_rc_box_release_full (amount, clear_amount);
}

static gboolean
is_measure (DsMeasure measure)
{
  return (guint) measure <= DS_MEASURE_OUTPUT_BYTES;
}

static void
add_node (DsAmount *amount, const DsNode *node, GHashTable *seen)
{
  const DsCosts *costs = amount->costs;

  if (amount->measure == DS_MEASURE_MACS)
    ds_tally_add (&amount->tally, &costs->macs[node->id]);
  else if (amount->measure != DS_MEASURE_OUTPUT_BYTES)
    ds_add_node_weights (costs, amount->measure, node, seen, &amount->tally);
  else if (ds_analysis_is_live (costs->analysis, node->graph))
    for (guint i = 0; i < node->n_outputs; i++)
      if (node->outputs[i] && node->outputs[i]->role != DS_ROLE_CONSTANT)
        ds_tally_add_share (&amount->tally, costs->bytes[node->outputs[i]->id]);
}

static gboolean
has_owner_among (const DsNode *node, GHashTable *nodes)
{
  for (node = node->graph->owner; node; node = node->graph->owner)
    if (g_hash_table_contains (nodes, node))
      return TRUE;
  return FALSE;
}

DsAmount *
ds_costs_sum_nodes (DsCosts *costs, DsMeasure measure, const DsNode *const *nodes, guint count)
{
  g_return_val_if_fail (costs != NULL && is_measure (measure) && (nodes != NULL || count == 0), NULL);

  g_autoptr (GHashTable) owners = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  DsAmount *amount = new_amount (costs, measure);

  for (guint i = 0; i < count; i++)
    if (nodes[i]->n_subgraphs > 0)
      g_hash_table_add (owners, (gpointer) nodes[i]);
  for (guint i = 0; i < count; i++)
    {
      const DsNode *node = ds_model_map_node (costs->model, nodes[i]);

      amount->tally.is_partial |= !node;
      if (node && !has_owner_among (nodes[i], owners))
        add_node (amount, node, seen);
    }
  return amount;
}

DsAmount *
ds_costs_sum (DsCosts *costs, DsMeasure measure)
{
  g_return_val_if_fail (costs != NULL && is_measure (measure), NULL);

  const DsGraph *top = costs->model->graphs[0];

  if (measure == DS_MEASURE_OUTPUT_BYTES)
    return ds_costs_sum_nodes (costs, measure, top->nodes, top->n_nodes);

  DsAmount *amount = new_amount (costs, measure);

  if (measure == DS_MEASURE_MACS)
    amount->tally = ds_tally_copy (&costs->total_macs);
  else
    ds_add_model_weights (costs, measure, &amount->tally);
  return amount;
}

DsAmount *
ds_costs_sum_operator (DsCosts *costs, DsMeasure measure, const char *op, guint *count)
{
  g_return_val_if_fail (costs != NULL && is_measure (measure) && op != NULL, NULL);

  const DsOperatorCost *cost = g_hash_table_lookup (costs->operators, op);

  g_return_val_if_fail (cost != NULL, NULL);
  if (count)
    *count = cost->nodes->len;
  if (measure != DS_MEASURE_MACS)
    return ds_costs_sum_nodes (costs, measure, (const DsNode *const *) cost->nodes->pdata, cost->nodes->len);

  DsAmount *amount = new_amount (costs, measure);

  amount->tally = ds_tally_copy (&cost->macs);
  return amount;
}

DsAmount *
ds_costs_weigh_tensors (DsCosts *costs, const DsTensor *const *tensors, guint count)
{
  g_return_val_if_fail (costs != NULL && (tensors != NULL || count == 0), NULL);

  DsAmount *amount = new_amount (costs, DS_MEASURE_OUTPUT_BYTES);

  for (guint i = 0; i < count; i++)
    {
      const DsTensor *tensor = ds_model_map_tensor (costs->model, tensors[i]);

      ds_tally_add_share (&amount->tally, tensor ? costs->bytes[tensor->id] : (DsShare){ DS_SHARE_UNKNOWN });
    }
  return amount;
}

DsAmount *
ds_costs_find_peak (DsCosts *costs)
{
  g_return_val_if_fail (costs != NULL, NULL);

  DsAmount *amount = new_amount (costs, DS_MEASURE_OUTPUT_BYTES);

  if (costs->peaks && costs->peaks->len == 1)
    amount->tally = ds_tally_copy (&g_array_index (costs->peaks, DsTally, 0));
  else
    amount->is_peak = !costs->peaks || costs->peaks->len > 1;
  amount->tally.is_partial = costs->peak_is_partial;
  return amount;
}

gboolean
ds_amount_is_number (const DsAmount *amount)
{
  g_return_val_if_fail (amount != NULL, FALSE);

  return !amount->is_peak && ds_tally_is_number (&amount->tally);
}

gboolean
ds_amount_is_zero (const DsAmount *amount)
{
  g_return_val_if_fail (amount != NULL, FALSE);

  return ds_amount_is_number (amount) && !amount->tally.is_partial && amount->tally.count == 0;
}

gboolean
ds_amount_is_partial (const DsAmount *amount)
{
  g_return_val_if_fail (amount != NULL, FALSE);

  return amount->tally.is_partial;
}

char *
ds_amount_format (const DsAmount *amount)
{
  g_return_val_if_fail (amount != NULL, NULL);

  const DsCosts *costs = amount->costs;

  if (amount->tally.is_too_large || (amount->is_peak && !costs->peaks))
    return NULL;

  GString *text = g_string_new (NULL);

  if (!amount->is_peak)
    ds_tally_write (costs->ledger, &amount->tally, text);
  for (guint i = 0; amount->is_peak && i < costs->peaks->len; i++)
    ds_tally_write (costs->ledger, &g_array_index (costs->peaks, DsTally, i),
                    g_string_append (text, i == 0 ? "max(" : ", "));
  return g_string_free (g_string_append (text, amount->is_peak ? ")" : ""), FALSE);
}

gint64
ds_amount_evaluate (const DsAmount *amount, const DsSizes *sizes, gboolean *is_whole)
{
  g_return_val_if_fail (amount != NULL, -1);

  gboolean whole = !amount->tally.is_partial;
  gint64 value = amount->is_peak ? ds_evaluate_peak (amount->costs, sizes, &whole)
                                 : ds_tally_evaluate (amount->costs->ledger, &amount->tally, sizes, &whole);

  if (is_whole)
    *is_whole = whole;
  return MAX (value, -1);
}

static char *
describe_count (gint64 count)
{
  static const char prefixes[] = "kMGTPE";
  double scaled = (double) count / 1000;
  int prefix = 0;

  if (count < 10000)
    return g_strdup_printf ("%d", (int) count);
  for (; scaled >= 999.5; prefix++)
    scaled /= 1000;
  return g_strdup_printf ("%.*f\u00a0%c", scaled < 9.995 ? 2 : scaled < 99.95, scaled, prefixes[prefix]);
}

char *
ds_measure_describe (DsMeasure measure, gint64 value)
{
  g_return_val_if_fail (is_measure (measure), NULL);

  if (value < 0)
    return g_strdup (_ ("too large for int64"));
  if (measure == DS_MEASURE_MACS || measure == DS_MEASURE_PARAMETERS)
    return describe_count (value);
  return g_format_size_full ((guint64) value, G_FORMAT_SIZE_IEC_UNITS);
}

char *
ds_amount_describe (const DsAmount *amount, const DsSizes *sizes)
{
  g_return_val_if_fail (amount != NULL, NULL);

  gboolean is_whole;
  gint64 value = ds_amount_evaluate (amount, sizes, &is_whole);
  g_autofree char *text = ds_measure_describe (amount->measure, value);

  if (is_whole || value < 0)
    return g_steal_pointer (&text);
  if (value == 0)
    return g_strdup (amount->tally.is_partial ? _ ("unknown") : _ ("depends on the data"));
  /* Translators: %s is an amount, such as "12.5 MiB". */
  return g_strdup_printf (_ ("at least %s"), text);
}
