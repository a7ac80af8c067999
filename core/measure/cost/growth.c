/* Says how the multiply-adds grow with each input dim, and where the fastest part overtakes the rest. */
#include "infer/state.h"
#include "measure/cost/costs.h"

#include <math.h>

enum
{
  PROBED_SIZE = 1 << 12,
  PROBED_OCTAVES = 4,
  LARGEST_SIZE = 1 << 30,
  SOFTMAX_DISTANCE = 8, /* in nodes from the scores: scaling, biases, masks and casts lie between */
  MAX_SHOWN_FORMULA = 100,
};

/* The terms of the highest degree in one symbol, and the others. */
typedef struct
{
  const DsCosts *costs;
  const char *name;
  DsSizes *sizes;
  int degree;
  DsTally fastest, rest;
} Growth;

/* Measured, since a factor may divide, round or cap its symbol. */
static int
find_degree (const Growth *growth, DsShare share)
{
  const DsLedger *ledger = growth->costs->ledger;
  const DsProduct *product = ds_ledger_product (ledger, share.product);
  double octaves = 0;

  for (guint i = 0; i < product->count; i++)
    {
      gint64 values[2];

      for (int far = 0; far < 2; far++)
        {
          ds_sizes_set (growth->sizes, growth->name, PROBED_SIZE << (far * PROBED_OCTAVES));
          values[far] = ds_factor_evaluate (ledger, product->factors[i], growth->sizes);
        }
      if (values[0] > 0 && values[1] > 0)
        octaves += log2 ((double) values[1] / (double) values[0]);
    }
  return (int) lround (octaves / PROBED_OCTAVES);
}

static void
sort_terms (Growth *growth)
{
  const DsTally *total = &growth->costs->total_macs;
  g_autofree int *degrees = g_new0 (int, total->count + 1);

  for (guint i = 0; i < total->count; i++)
    {
      degrees[i] = find_degree (growth, total->shares[i]);
      growth->degree = MAX (growth->degree, degrees[i]);
    }
  for (guint i = 0; i < total->count; i++)
    ds_tally_add_share (degrees[i] == growth->degree ? &growth->fastest : &growth->rest, total->shares[i]);
}

static gboolean
leads_at (const Growth *growth, gint64 size)
{
  gboolean is_whole;

  ds_sizes_set (growth->sizes, growth->name, size);

  gint64 fastest = ds_tally_evaluate (growth->costs->ledger, &growth->fastest, growth->sizes, &is_whole);
  gint64 rest = ds_tally_evaluate (growth->costs->ledger, &growth->rest, growth->sizes, &is_whole);

  return rest >= 0 && (fastest < 0 || fastest > rest);
}

/* The size from which the fastest terms outweigh the rest, or -1. */
static gint64
find_crossing (const Growth *growth)
{
  gint64 behind = 0, ahead = 1;

  for (; !leads_at (growth, ahead); ahead *= 2)
    {
      if (ahead >= LARGEST_SIZE)
        return -1;
      behind = ahead;
    }
  while (ahead - behind > 1)
    {
      gint64 middle = (behind + ahead) / 2;

      *(leads_at (growth, middle) ? &ahead : &behind) = middle;
    }
  return ahead;
}

static gboolean
leads_to_softmax (const DsNode *node)
{
  for (int step = 0; node && step < SOFTMAX_DISTANCE; step++)
    {
      const DsTensor *output = node->n_outputs > 0 ? node->outputs[0] : NULL;

      if (ds_node_has_trait (node, DS_TRAIT_SOFTMAX))
        return TRUE;
      node = NULL;
      for (guint i = 0; output && i < output->n_consumers; i++)
        if (!ds_node_has_trait (output->consumers[i], DS_TRAIT_READS_SHAPE))
          node = output->consumers[i];
    }
  return FALSE;
}

static gboolean
shares_product (const DsTally *a, const DsTally *b)
{
  for (guint i = 0; i < a->count; i++)
    for (guint k = 0; k < b->count; k++)
      if (a->shares[i].product == b->shares[k].product)
        return TRUE;
  return FALSE;
}

/* Products that grow faster than the rest and feed a softmax are attention. Others go by their operator. */
static const char *
name_fastest (const Growth *growth)
{
  const DsModel *model = growth->costs->model;
  const DsNode *first = NULL;

  for (guint i = 0; i < model->n_nodes; i++)
    if (shares_product (&growth->costs->macs[i], &growth->fastest))
      {
        if (leads_to_softmax (model->nodes[i]))
          return _ ("attention");
        first = first ? first : model->nodes[i];
      }
  return first ? first->op : _ ("a loop");
}

/* A rounded fraction of one symbol grows as that symbol does. */
static const char *
name_factor (const DsLedger *ledger, guint number)
{
  const DsFactor *factor = ds_ledger_factor (ledger, number);
  const DsSymbol *symbol = NULL;
  guint count = 0;

  if (ds_is_unknown (factor->size) || !strstr (factor->text, "//") || strpbrk (factor->text, ",*%"))
    return factor->text;
  ds_analysis_lock (ledger->analysis);

  const guint *numbers = ds_symbols_in (factor->size, &count);

  symbol = count == 1 ? ds_find_symbol (ledger->analysis, numbers[0]) : NULL;
  ds_analysis_unlock (ledger->analysis);
  return symbol && symbol->name && ds_is_identifier (symbol->name) ? symbol->name : factor->text;
}

/* Names come before brackets. */
static int
compare_factors (gconstpointer first, gconstpointer second)
{
  const char *a = *(char *const *) first, *b = *(char *const *) second;

  return (*a == '(') != (*b == '(') ? (*a == '(') - (*b == '(') : strcmp (a, b);
}

/* Without coefficients, and without terms that then repeat. */
static char *
format_fastest (const Growth *growth)
{
  const DsLedger *ledger = growth->costs->ledger;
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < growth->fastest.count; i++)
    {
      const DsProduct *product = ds_ledger_product (ledger, growth->fastest.shares[i].product);
      g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

      for (guint k = 0; k < product->count; k++)
        g_ptr_array_add (names, (gpointer) name_factor (ledger, product->factors[k]));
      g_ptr_array_sort (names, compare_factors);

      g_autofree char *term = g_strjoinv ("*", (char **) names->pdata);

      if (g_hash_table_add (seen, g_strdup (term)))
        g_string_append_printf (text, "%s%s", text->len > 0 ? " + " : "", term);
    }
  if (text->len > MAX_SHOWN_FORMULA)
    g_string_printf (text, "%s^%d", growth->name, growth->degree);
  return g_string_free (text, FALSE);
}

/* Whether the crossing moves with the other symbols. A common factor such as the batch does not move it. */
static char *
list_held (const Growth *growth, gint64 crossing)
{
  g_auto (GStrv) names = g_strdupv ((char **) ds_sizes_get_names (growth->sizes));
  g_autoptr (DsSizes) held = ds_sizes_new ();

  for (char **name = names; *name; name++)
    {
      gint64 size = ds_sizes_get (growth->sizes, *name);

      if (g_str_equal (*name, growth->name))
        continue;
      for (int is_larger = 0; is_larger < 2; is_larger++)
        {
          ds_sizes_set (growth->sizes, *name, is_larger ? MIN (size, LARGEST_SIZE) * 2 + 64 : 1);
          if (find_crossing (growth) != crossing)
            ds_sizes_set (held, *name, size);
        }
      ds_sizes_set (growth->sizes, *name, size);
    }
  return ds_sizes_to_string (held);
}

static char *
describe_fastest (const Growth *growth)
{
  const char *what = name_fastest (growth);
  g_autofree char *formula = format_fastest (growth);
  gint64 crossing = find_crossing (growth);

  if (crossing < 0)
    /* Translators: a part of the model such as "attention", and its formula. */
    return g_strdup_printf (_ ("%s: %s, stays below the rest."), what, formula);

  g_autofree char *held = list_held (growth, crossing);
  g_autofree char *place = g_strdup_printf ("%s = %'d", growth->name, (int) crossing);

  if (crossing == 1 && !*held)
    /* Translators: a part of the model such as "attention", its formula, and a symbol. */
    return g_strdup_printf (_ ("%s: %s, outweighs the rest at any %s."), what, formula, growth->name);
  if (!*held)
    /* Translators: a part of the model such as "attention", its formula, and a size such as "seq = 1,900". */
    return g_strdup_printf (_ ("%s: %s, overtakes the rest at %s."), what, formula, place);
  /* Translators: the same, and then other sizes, such as "past=3". */
  return g_strdup_printf (_ ("%s: %s, overtakes the rest at %s, with %s."), what, formula, place, held);
}

char **
ds_costs_describe_growth (const DsCosts *costs, const DsSizes *sizes, const char *only)
{
  g_return_val_if_fail (costs != NULL && sizes != NULL, NULL);

  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  g_autoptr (GString) linear = g_string_new (NULL);

  for (const char *const *name = ds_sizes_get_names (sizes); *name && !costs->total_macs.is_too_large; name++)
    {
      if (only && !g_str_equal (*name, only))
        continue;

      g_autoptr (DsSizes) varied = ds_sizes_copy (sizes);
      Growth growth = { costs, *name, varied };

      sort_terms (&growth);
      if (growth.degree == 1)
        g_string_append_printf (linear, "%s%s", linear->len > 0 ? ", " : "", *name);
      if (growth.degree > 1)
        {
          g_autofree char *sentence = describe_fastest (&growth);

          g_strv_builder_add (sentences, sentence);
        }
      ds_tally_clear (&growth.fastest);
      ds_tally_clear (&growth.rest);
    }
  if (linear->len > 0)
    {
      /* Translators: %s lists symbols, such as "batch, height, width". */
      g_autofree char *sentence =
          g_strdup_printf (_ ("The multiply-adds grow linearly with %s."), linear->str);

      g_strv_builder_add (sentences, sentence);
    }
  return g_strv_builder_end (sentences);
}
