/* Finds and sorts the nodes and tensors of an analysis. */
#include "document/query.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

/* How well a thing matches, best first. */
enum
{
  RANK_WHOLE_NAME,
  RANK_OPERATOR,
  RANK_PART_OF_NAME,
  RANK_OTHER,
  RANK_CONSTANT, /* added to the others: a model's hundreds of weights would bury the rest */
};

typedef struct
{
  DsMatch match;
  gint64 number; /* the sort key, with `text` breaking ties */
  char *text;
} Candidate;

typedef struct
{
  const DsQuery *query;
  const DsAnalysis *analysis;
  char *whole; /* the text, folded and stripped */
  char **words;
  GArray *candidates;
} Search;

static gboolean
is_live (const DsAnalysis *analysis, const DsTensor *tensor)
{
  return ds_analysis_is_live (analysis, ds_tensor_get_graph (tensor));
}

/* Constants and dead branches are set apart, as they are in the legend's counts. */
static const char *
get_status_label (const DsAnalysis *analysis, const DsTensor *tensor)
{
  if (!is_live (analysis, tensor))
    return _ ("Never runs");
  if (ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT)
    return _ ("Constant");
  return ds_status_get_label (ds_analysis_get_status (analysis, tensor));
}

DsQuery
ds_query_copy (const DsQuery *query)
{
  DsQuery copy = *query;

  copy.text = g_strdup (query->text);
  copy.costs = query->costs ? ds_costs_ref (query->costs) : NULL;
  copy.example = query->example ? ds_sizes_copy (query->example) : NULL;
  return copy;
}

void
ds_query_clear (DsQuery *query)
{
  g_clear_pointer (&query->text, g_free);
  g_clear_pointer (&query->costs, ds_costs_unref);
  g_clear_pointer (&query->example, ds_sizes_free);
}

DsAmount *
ds_measure_cell (const DsQuery *query, const DsTensor *tensor, DsColumn column)
{
  const DsNode *producer = ds_tensor_get_producer (tensor);
  guint count;

  if (query->costs == NULL)
    return NULL;
  if (column == DS_COLUMN_SIZE)
    return ds_costs_weigh_tensors (query->costs, &tensor, 1);
  if (producer == NULL || ds_node_get_outputs (producer, &count)[0] != tensor)
    return NULL;
  return ds_costs_sum_nodes (
      query->costs, column == DS_COLUMN_MACS ? DS_MEASURE_MACS : DS_MEASURE_WEIGHT_BYTES, &producer, 1);
}

/* 0 if the cell is empty. */
static gint64
evaluate_cell (const DsQuery *query, const DsTensor *tensor, DsColumn column)
{
  g_autoptr (DsAmount) amount = ds_measure_cell (query, tensor, column);
  gint64 value = amount != NULL ? ds_amount_evaluate (amount, query->example, NULL) : 0;

  return value < 0 ? G_MAXINT64 : value;
}

static char *
describe_cell (const DsQuery *query, const DsTensor *tensor, DsColumn column)
{
  g_autoptr (DsAmount) amount =
      evaluate_cell (query, tensor, column) > 0 ? ds_measure_cell (query, tensor, column) : NULL;

  return amount != NULL ? ds_amount_describe (amount, query->example) : g_strdup ("");
}

char *
ds_format_cell (const DsAnalysis *analysis, const DsQuery *query, const DsTensor *tensor, DsColumn column)
{
  const DsNode *producer = ds_tensor_get_producer (tensor);
  const char *type;

  switch (column)
    {
    case DS_COLUMN_NAME:
      return g_strdup (ds_tensor_get_name (tensor));
    case DS_COLUMN_OPERATOR:
      return g_strdup (producer ? ds_node_get_op (producer) : "");
    case DS_COLUMN_TYPE:
      type = ds_analysis_get_type_name (analysis, tensor);
      return g_strdup (type ? type : "?");
    case DS_COLUMN_SHAPE:
      return ds_analysis_format_shape (analysis, tensor);
    case DS_COLUMN_STATUS:
      return g_strdup (get_status_label (analysis, tensor));
    default:
      return describe_cell (query, tensor, column);
    }
}

static char *
fold (const char *text)
{
  return g_str_is_ascii (text) ? g_ascii_strdown (text, -1) : g_utf8_casefold (text, -1);
}

static gboolean
is_whole_query (const Search *search, const char *text)
{
  g_autofree char *folded = fold (text);

  return g_str_equal (folded, search->whole);
}

static gboolean
has_every_word (const Search *search, const char *text)
{
  g_autofree char *folded = fold (text);

  for (char **word = search->words; *word != NULL; word++)
    if (strstr (folded, *word) == NULL)
      return FALSE;
  return TRUE;
}

static int
rank_name (const Search *search, const char *name)
{
  if (is_whole_query (search, name))
    return RANK_WHOLE_NAME;
  return has_every_word (search, name) ? RANK_PART_OF_NAME : RANK_OTHER;
}

static int
rank_tensor (const Search *search, const DsTensor *tensor)
{
  int rank = rank_name (search, ds_tensor_get_name (tensor));

  return rank != RANK_WHOLE_NAME && ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT ? rank + RANK_CONSTANT
                                                                                    : rank;
}

static void
consider_node (Search *search, const DsNode *node)
{
  const char *name = ds_node_get_name (node);
  g_autofree char *text = g_strjoin ("\n", name, ds_node_get_op (node), ds_node_get_domain (node), NULL);
  Candidate candidate = { .match.node = node };

  if (!has_every_word (search, text))
    return;
  candidate.number = rank_name (search, name);
  if (is_whole_query (search, ds_node_get_op (node)))
    candidate.number = MIN (candidate.number, RANK_OPERATOR);
  g_array_append_val (search->candidates, candidate);
}

static void
add_tensor (Search *search, const DsTensor *tensor)
{
  DsColumn order = search->query->order;
  Candidate candidate = { .match.tensor = tensor };

  if (order == DS_N_COLUMNS)
    candidate.number = rank_tensor (search, tensor);
  else if (order >= DS_COLUMN_SIZE)
    candidate.number = evaluate_cell (search->query, tensor, order);
  else
    {
      g_autofree char *cell = ds_format_cell (search->analysis, search->query, tensor, order);

      candidate.number = order == DS_COLUMN_STATUS ? ds_analysis_get_status (search->analysis, tensor) : 0;
      candidate.text = g_utf8_collate_key_for_filename (cell, -1);
    }
  g_array_append_val (search->candidates, candidate);
}

static void
consider_tensor (Search *search, const DsTensor *tensor)
{
  const DsNode *producer = search->query->include_nodes ? NULL : ds_tensor_get_producer (tensor);
  g_autofree char *type = ds_format_type (search->analysis, tensor);
  g_autofree char *text =
      g_strjoin ("\n", ds_tensor_get_name (tensor), type, get_status_label (search->analysis, tensor),
                 producer ? ds_node_get_op (producer) : NULL, NULL);

  if (has_every_word (search, text))
    add_tensor (search, tensor);
}

static int
compare_candidates (gconstpointer first, gconstpointer second, gpointer descending)
{
  const Candidate *a = descending ? second : first;
  const Candidate *b = descending ? first : second;

  if (a->number != b->number)
    return a->number < b->number ? -1 : 1;
  return g_strcmp0 (a->text, b->text);
}

GArray *
ds_query_run (const DsQuery *query, const DsAnalysis *analysis, GCancellable *cancellable)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  g_autofree char *whole = g_strstrip (fold (query->text));
  g_auto (GStrv) words = g_strsplit (whole, " ", -1);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Search search = { query, analysis, whole, words, candidates };
  GArray *matches = g_array_new (FALSE, FALSE, sizeof (DsMatch));
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (model, &count);
  const DsTensor *const *tensors;

  for (guint i = 0; query->include_nodes && i < count && !g_cancellable_is_cancelled (cancellable); i++)
    consider_node (&search, nodes[i]);
  tensors = ds_model_get_tensors (model, &count);
  for (guint i = 0; i < count && !g_cancellable_is_cancelled (cancellable); i++)
    consider_tensor (&search, tensors[i]);

  g_array_sort_with_data (candidates, compare_candidates, GINT_TO_POINTER (query->descending));
  for (guint i = 0; i < candidates->len; i++)
    {
      g_array_append_val (matches, g_array_index (candidates, Candidate, i).match);
      g_free (g_array_index (candidates, Candidate, i).text);
    }
  return matches;
}
