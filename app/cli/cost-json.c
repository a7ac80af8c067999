/* The costs of a model, for scripts. */
#include "cost-report.h"
#include "json-text.h"

/* A number, a formula, or null if it is too large. */
static void
append_amount (GString *out, const char *before, const DsAmount *amount)
{
  g_autofree char *text = ds_amount_format (amount);

  if (ds_amount_is_number (amount))
    g_string_append_printf (out, "%s%s", before, text);
  else
    append_string (out, before, text);
}

static void
append_totals (GString *out, DsCosts *costs)
{
  static const char *const keys[] = { "parameters", "weight_bytes", "macs", "peak_bytes" };
  DsAmount *totals[] = {
    ds_costs_sum (costs, DS_MEASURE_PARAMETERS),
    ds_costs_sum (costs, DS_MEASURE_WEIGHT_BYTES),
    ds_costs_sum (costs, DS_MEASURE_MACS),
    ds_costs_find_peak (costs),
  };
  g_autoptr (GString) partial = g_string_new ("[");
  g_autoptr (GString) too_large = g_string_new ("[");

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *before = g_strdup_printf (",\n \"%s\": ", keys[i]);

      append_amount (out, before, totals[i]);
      if (ds_amount_is_partial (totals[i]))
        append_string (partial, partial->len > 1 ? ", " : "", keys[i]);
      if (g_str_has_suffix (out->str, "null"))
        append_string (too_large, too_large->len > 1 ? ", " : "", keys[i]);
      ds_amount_unref (totals[i]);
    }
  g_string_append_printf (out, ",\n \"at_least\": %s],\n \"too_large\": %s]", partial->str, too_large->str);
}

static void
append_operators (GString *out, DsCosts *costs)
{
  g_string_append (out, ",\n \"operators\": [");
  for (const char *const *op = ds_costs_get_operators (costs); *op != NULL; op++)
    {
      guint count;
      g_autoptr (DsAmount) macs = ds_costs_sum_operator (costs, DS_MEASURE_MACS, *op, &count);
      g_autoptr (DsAmount) parameters = ds_costs_sum_operator (costs, DS_MEASURE_PARAMETERS, *op, NULL);
      g_autoptr (DsAmount) weights = ds_costs_sum_operator (costs, DS_MEASURE_WEIGHT_BYTES, *op, NULL);
      g_autoptr (DsAmount) outputs = ds_costs_sum_operator (costs, DS_MEASURE_OUTPUT_BYTES, *op, NULL);

      start_entry (out);
      append_string (out, "{\"op\": ", *op);
      g_string_append_printf (out, ", \"count\": %u", count);
      append_amount (out, ", \"macs\": ", macs);
      append_amount (out, ", \"parameters\": ", parameters);
      append_amount (out, ", \"weight_bytes\": ", weights);
      append_amount (out, ", \"output_bytes\": ", outputs);
      g_string_append_c (out, '}');
    }
  g_string_append_c (out, ']');
}

/* Where the peak lies is known only if it does not move with any size. */
static void
append_peak (GString *out, DsCosts *costs)
{
  g_autoptr (DsAmount) peak = ds_costs_find_peak (costs);
  const DsNode *node = NULL;
  g_autoptr (GPtrArray) tensors =
      ds_amount_is_number (peak) ? ds_costs_list_peak_tensors (costs, NULL, &node) : NULL;

  append_string (out, ",\n \"peak_node\": ", node != NULL ? ds_node_get_name (node) : NULL);
  g_string_append (out, ",\n \"peak_tensors\": [");
  for (guint i = 0; tensors != NULL && i < tensors->len; i++)
    {
      start_entry (out);
      append_string (out, "", ds_tensor_get_name (tensors->pdata[i]));
    }
  g_string_append_c (out, ']');
}

void
append_cost_json (GString *out, DsCosts *costs)
{
  g_auto (GStrv) pairs = ds_costs_list_definitions (costs);
  guint count;
  const DsNode *const *uncounted = ds_costs_get_uncounted (costs, &count);

  g_string_append (out, "{\"version\": 1");
  append_totals (out, costs);
  append_operators (out, costs);
  append_peak (out, costs);
  g_string_append (out, ",\n \"uncounted\": [");
  for (guint i = 0; i < count; i++)
    {
      start_entry (out);
      append_string (out, "", ds_node_get_name (uncounted[i]));
    }
  g_string_append (out, "],\n \"definitions\": {");
  for (char **pair = pairs; *pair != NULL; pair += 2)
    {
      start_entry (out);
      append_string (out, "", pair[0]);
      append_string (out, ": ", pair[1]);
    }
  g_string_append (out, "}}\n");
}
