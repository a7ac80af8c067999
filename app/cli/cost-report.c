/* The costs of a model, for people. */
#include "cost-report.h"

#include "output.h"
#include "report.h"

#include <glib/gi18n.h>

enum
{
  LONGEST_FORMULA = 400,
  MOST_LISTED = 6,
};

/* The spaces that fill `text` up to `width`. */
static int
pad (const char *text, int width)
{
  return (int) MAX (width - g_utf8_strlen (text, -1), 0);
}

/* A number is given roughly and exactly: "25.6 M (25557032)". */
static char *
describe_amount (const DsAmount *amount)
{
  g_autofree char *formula = ds_amount_format (amount);
  g_autofree char *rough = ds_amount_describe (amount, NULL);

  if (formula == NULL)
    return ds_amount_evaluate (amount, NULL, NULL) < 0
               ? g_steal_pointer (&rough)
               : g_strdup (_ ("past the limits of a formula; give sizes with --at"));
  if (ds_amount_is_number (amount))
    return ds_amount_evaluate (amount, NULL, NULL) < 1000 ? g_steal_pointer (&rough)
                                                          : g_strdup_printf ("%s (%s)", rough, formula);
  if (strlen (formula) > LONGEST_FORMULA)
    return g_strdup (_ ("a long formula, which --json gives; or give sizes with --at"));
  return ds_amount_is_partial (amount) ? g_strdup_printf (_ ("at least %s"), formula)
                                       : g_steal_pointer (&formula);
}

static void
append_total (GString *out, const char *label, const DsAmount *amount)
{
  g_autofree char *text = describe_amount (amount);

  append_line (out, "%s%*s %s", label, pad (label, 15), "", text);
}

static void
append_columns (GString *out, const char *op, const char *count, const char *parameters, const char *weights,
                const char *macs)
{
  const char *const figures[] = { count, parameters, weights };
  static const int widths[] = { 7, 12, 12 };
  g_autoptr (GString) line = g_string_new (NULL);

  g_string_printf (line, "%s%*s", op, pad (op, 22), "");
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    g_string_append_printf (line, " %*s%s", pad (figures[i], widths[i] - 1), "", figures[i]);
  append_line (out, "%s%s%s", line->str, *macs != '\0' ? "  " : "", macs);
}

/* Those that multiply or have weights. */
static void
append_operators (GString *out, DsCosts *costs)
{
  gsize start = out->len;

  for (const char *const *op = ds_costs_get_operators (costs); *op != NULL; op++)
    {
      guint count;
      g_autoptr (DsAmount) macs = ds_costs_sum_operator (costs, DS_MEASURE_MACS, *op, &count);
      g_autoptr (DsAmount) parameters = ds_costs_sum_operator (costs, DS_MEASURE_PARAMETERS, *op, NULL);
      g_autoptr (DsAmount) weights = ds_costs_sum_operator (costs, DS_MEASURE_WEIGHT_BYTES, *op, NULL);
      g_autofree char *n_nodes = g_strdup_printf ("%u", count);
      g_autofree char *n_parameters = ds_amount_describe (parameters, NULL);
      g_autofree char *n_bytes = ds_amount_describe (weights, NULL);
      g_autofree char *n_macs = ds_amount_is_zero (macs) ? g_strdup ("") : describe_amount (macs);

      if (ds_amount_is_zero (macs) && ds_amount_is_zero (weights))
        continue;
      if (out->len == start)
        append_columns (g_string_append_c (out, '\n'), _ ("Operator"), _ ("Nodes"), _ ("Parameters"),
                        _ ("Weights"), _ ("Multiply-adds"));
      append_columns (out, *op, n_nodes, n_parameters, n_bytes, n_macs);
    }
}

static void
append_rest (GString *out, guint count)
{
  if (count > MOST_LISTED)
    append_line (out, ngettext ("  and %u more", "  and %u more", count - MOST_LISTED), count - MOST_LISTED);
}

static void
append_uncounted (GString *out, const DsCosts *costs)
{
  guint count;
  const DsNode *const *nodes = ds_costs_get_uncounted (costs, &count);

  if (count > 0)
    append_line (g_string_append_c (out, '\n'), "%s",
                 _ ("Not counted, since their operators or shapes are not known well enough"));
  for (guint i = 0; i < MIN (count, MOST_LISTED); i++)
    append_line (out, "  %s (%s)", ds_node_get_name (nodes[i]), ds_node_get_op (nodes[i]));
  append_rest (out, count);
}

static void
append_peak (GString *out, const DsAnalysis *analysis, DsCosts *costs, const DsAmount *peak,
             const DsSizes *sizes)
{
  const DsNode *node;
  g_autoptr (GPtrArray) tensors = ds_costs_list_peak_tensors (costs, sizes, &node);
  g_autofree char *total = ds_amount_describe (peak, sizes);

  if (node == NULL || tensors->len == 0)
    return;

  g_autofree char *example =
      sizes != NULL && !ds_amount_is_number (peak) ? ds_sizes_to_string (sizes) : g_strdup ("");

  g_string_append_c (out, '\n');
  if (*example != '\0')
    /* Translators: sizes such as "batch=2,seq=9", an amount of memory, and a node. */
    append_line (out, _ ("With %s, for example, the peak is %s, at %s"), example, total,
                 ds_node_get_name (node));
  else
    /* Translators: an amount of memory, and a node. */
    append_line (out, _ ("The peak is %s, at %s"), total, ds_node_get_name (node));
  for (guint i = 0; i < MIN (tensors->len, MOST_LISTED); i++)
    {
      g_autoptr (DsAmount) bytes =
          ds_costs_weigh_tensors (costs, (const DsTensor *const *) tensors->pdata + i, 1);
      g_autofree char *size = ds_amount_describe (bytes, sizes);
      g_autofree char *type = describe_type (analysis, tensors->pdata[i]);

      append_line (out, "  %*s%s  %s: %s", pad (size, 10), "", size, ds_tensor_get_name (tensors->pdata[i]),
                   type);
    }
  append_rest (out, tensors->len);

  g_autoptr (DsAmount) sum =
      ds_costs_weigh_tensors (costs, (const DsTensor *const *) tensors->pdata, tensors->len);
  g_autofree char *formula = describe_amount (sum);

  if (!ds_amount_is_number (sum))
    /* Translators: %s is a formula. */
    append_line (out, _ ("  In bytes: %s"), formula);
  append_line (
      out, "%s",
      _ ("It is the sum of the live tensors in the written node order. A runtime’s own figure differs."));
}

static void
append_short_names (GString *out, const DsCosts *costs, gsize start)
{
  g_auto (GStrv) pairs = ds_costs_list_definitions (costs);
  gsize end = out->len;

  /* A definition may bring in further names. One that was given is blanked. */
  for (gsize before = 0; before != out->len;)
    {
      before = out->len;
      for (char **pair = pairs; *pair != NULL; pair += 2)
        {
          if (**pair == '\0' || strstr (out->str + start, pair[0]) == NULL)
            continue;
          if (out->len == end)
            append_line (g_string_append_c (out, '\n'), "%s", _ ("Short names"));
          append_line (out, "  %s = %s", pair[0], pair[1]);
          **pair = '\0';
        }
    }
}

void
append_cost_report (GString *out, DsAnalysis *analysis, DsCosts *costs)
{
  g_autoptr (DsAmount) parameters = ds_costs_sum (costs, DS_MEASURE_PARAMETERS);
  g_autoptr (DsAmount) weights = ds_costs_sum (costs, DS_MEASURE_WEIGHT_BYTES);
  g_autoptr (DsAmount) macs = ds_costs_sum (costs, DS_MEASURE_MACS);
  g_autoptr (DsAmount) peak = ds_costs_find_peak (costs);
  g_autoptr (DsSizeSpace) space = ds_size_space_new (analysis);
  g_autoptr (DsSizes) example = ds_size_space_choose_example (space, NULL);
  g_auto (GStrv) growth = example != NULL ? ds_costs_describe_growth (costs, example, NULL) : NULL;
  gsize start = out->len;

  append_total (out, _ ("Parameters"), parameters);
  append_total (out, _ ("Weights"), weights);
  append_total (out, _ ("Multiply-adds"), macs);
  append_total (out, _ ("Peak memory"), peak);
  append_operators (out, costs);
  append_uncounted (out, costs);
  if (growth != NULL)
    append_sentences (out, _ ("Growth"), (const char *const *) growth);
  append_peak (out, analysis, costs, peak, example);
  append_short_names (out, costs, start);
}
