/* Extraction: tries ever larger slices of a model, until inference on one finds the same at the node. */
#include "export/encode.h"
#include "export/reproducer.h"
#include "export/save.h"
#include "export/sentences.h"

/* What inference says of a node. */
typedef struct
{
  guint errors, warnings; /* a bit for each DsCause */
  gboolean model_fails;
} Verdict;

typedef struct
{
  DsModel *model; /* owns the reproducer's messages */
  DsReproducer reproducer;
  gboolean is_faithful;
} Attempt;

static gboolean
is_within (const DsNode *node, const DsNode *outer)
{
  while (node != NULL && node != outer)
    node = node->graph->owner;
  return node != NULL;
}

/* Counts the problems in `node` and its subgraphs or, if it is NULL, at any node. */
static Verdict
judge (const DsAnalysis *analysis, const DsNode *node)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);
  Verdict verdict = { 0 };

  for (guint i = 0; i < count; i++)
    {
      const DsNode *place = ds_problem_get_node (problems[i]);
      gboolean is_error = ds_problem_get_severity (problems[i]) == DS_SEVERITY_ERROR;

      verdict.model_fails |= is_error;
      if (node != NULL ? is_within (place, node) : place != NULL)
        *(is_error ? &verdict.errors : &verdict.warnings) |= 1U << ds_problem_get_cause (problems[i]);
    }
  return verdict;
}

static gboolean
is_known_alike (const DsAnalysis *original, const DsTensor *tensor, const DsAnalysis *analysis,
                const DsTensor *copy)
{
  return ds_analysis_get_status (original, tensor) == ds_analysis_get_status (analysis, copy)
         && ds_analysis_get_rank (original, tensor) == ds_analysis_get_rank (analysis, copy);
}

static gboolean
is_faithful (const DsAnalysis *original, const DsNode *node, const Attempt *attempt)
{
  g_autoptr (DsAnalysis) analysis = ds_infer (attempt->model, NULL, NULL, NULL);
  const DsNode *copy = NULL;

  if (analysis == NULL)
    return FALSE;
  for (guint i = 0; i < attempt->model->n_nodes; i++)
    if (attempt->model->nodes[i]->proto == attempt->reproducer.target)
      copy = attempt->model->nodes[i];

  Verdict wanted = judge (original, node);
  /* A cycle is reported at whichever of its nodes is stored last. */
  Verdict got = judge (analysis, wanted.errors == 1U << DS_CAUSE_BROKEN_GRAPH ? NULL : copy);
  if (got.errors != wanted.errors || (got.model_fails && !wanted.model_fails))
    return FALSE;
  if (wanted.errors != 0)
    return TRUE;
  for (guint i = 0; copy != NULL && i < node->n_outputs; i++)
    if (node->outputs[i] != NULL && !is_known_alike (original, node->outputs[i], analysis, copy->outputs[i]))
      return FALSE;
  return got.warnings == wanted.warnings;
}

static Attempt
try_reach (const DsAnalysis *analysis, const DsNode *node, DsReach reach, gboolean anonymize, GError **error)
{
  g_autoptr (DsSlice) slice = ds_slice_new (analysis, node, reach);
  DsArena *arena = ds_arena_new ();
  Attempt attempt = { .reproducer = ds_reproducer_build (slice, arena, anonymize) };

  attempt.model = ds_model_derive (ds_analysis_get_model (analysis), attempt.reproducer.proto, arena, error);
  attempt.is_faithful = attempt.model != NULL && is_faithful (analysis, node, &attempt);
  return attempt;
}

static void
describe_operators (GStrvBuilder *sentences, const DsModel *model)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) ops = g_string_new (NULL);

  for (guint i = 0; i < model->n_nodes; i++)
    if (g_hash_table_add (seen, (gpointer) model->nodes[i]->op))
      g_string_append_printf (ops, "%s%s", ops->len > 0 ? ", " : "", model->nodes[i]->op);
  ds_sentences_add (
      sentences,
      ds_ngettext ("%u node with its attributes: %s.", "%u nodes with their attributes: %s.", model->n_nodes),
      model->n_nodes, ops->str);
}

static char **
describe (const Attempt *attempt, const DsNode *node, gboolean anonymize)
{
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  DsScrubCounts counts = attempt->reproducer.counts;
  guint n_inputs = attempt->model->graphs[0]->n_inputs;

  describe_operators (sentences, attempt->model);
  if (n_inputs > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("The type and shape of %u input, without values.",
                                   "The types and shapes of %u inputs, without values.", n_inputs),
                      n_inputs);
  if (counts.constants > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("The values of %u small constant that steers shapes (%u in all).",
                                   "The values of %u small constants that steer shapes (%u numbers in all).",
                                   counts.constants),
                      counts.constants, counts.numbers);
  if (counts.blanked > 0)
    ds_sentences_add (sentences,
                      ds_ngettext ("The size of %u more constant or attribute, without its values.",
                                   "The sizes of %u more constants or attributes, without their values.",
                                   counts.blanked),
                      counts.blanked);

  if (!anonymize)
    ds_sentences_add (sentences, _ ("The names of its nodes, tensors and dims."));
  else if (attempt->reproducer.target != NULL)
    ds_sentences_add (sentences, _ ("Made-up names only: %s is now %s."), node->name,
                      attempt->reproducer.target->name);
  else
    ds_sentences_add (sentences, _ ("Made-up names only."));
  if (!attempt->is_faithful)
    ds_sentences_add (sentences,
                      _ ("Not quite the same problem: on its own, this file gets another result at %s."),
                      node->name);
  return g_strv_builder_end (sentences);
}

/* If no slice is faithful, the one that reaches the inputs is still of most use. */
static Attempt
find_smallest (const DsAnalysis *analysis, const DsNode *node, gboolean anonymize, GError **error)
{
  for (DsReach reach = DS_REACH_RANKED; reach < DS_N_REACHES; reach++)
    {
      Attempt attempt = try_reach (analysis, node, reach, anonymize, error);

      if (attempt.model == NULL || attempt.is_faithful)
        return attempt;
      ds_model_unref (attempt.model);
    }
  return try_reach (analysis, node, DS_REACH_INPUTS, anonymize, error);
}

char **
ds_analysis_extract (const DsAnalysis *analysis, const DsNode *node, const char *path, DsExtractFlags flags,
                     GError **error)
{
  g_return_val_if_fail (analysis != NULL && node != NULL && path != NULL, NULL);

  gboolean anonymize = (flags & DS_EXTRACT_ANONYMIZE) != 0;
  const char *name = node->name;

  node = ds_model_map_node (ds_analysis_get_model (analysis), node);
  if (node == NULL)
    {
      g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("The edited model does not have the node “%s”."),
                   name);
      return NULL;
    }
  if (!ds_save_check_apart (ds_analysis_get_model (analysis), path, error))
    return NULL;

  Attempt attempt = find_smallest (analysis, node, anonymize, error);
  g_autoptr (DsModel) model = attempt.model;
  if (model == NULL)
    return NULL;

  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (DsContent) content = ds_encode_model (arena, model, model->proto);
  return ds_content_write (content, path, NULL, error) ? describe (&attempt, node, anonymize) : NULL;
}
