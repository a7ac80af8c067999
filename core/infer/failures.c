/* Reports the nodes that cannot run: where their sizes came from, and only once for each cause. */
#include "infer/state.h"

#define MAX_SHOWN_INPUTS 4
#define MAX_SHOWN_IFS 8

/* Tracing a size takes a walk back through the graph, so only the first conflicts get one. */
#define MAX_TRACED 32

typedef struct
{
  DsProblem *problem;
  const char *origins[2];
} Traced;

static gboolean
always_runs (const DsAnalysis *analysis, const DsGraph *graph)
{
  for (; graph->owner; graph = graph->owner->graph)
    if (analysis->reaches[graph->id] != DS_REACH_ALWAYS)
      return FALSE;
  return TRUE;
}

static void
list_inputs (DsAnalysis *analysis, DsProblem *problem)
{
  const DsNode *node = problem->node;
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (node->n_inputs, MAX_SHOWN_INPUTS); i++)
    if (node->inputs[i])
      {
        const DsValue *value = ds_analysis_get_value (analysis, node->inputs[i]);
        g_autofree char *contents = NULL;

        if (value->elem == DS_ELEM_INT64 && ds_shape_count_items (value->shape) <= DS_MAX_RANK)
          contents = ds_analysis_format_contents (analysis, node->inputs[i]);
        g_string_append_printf (list, "%s%s", list->len ? ", " : "",
                                contents ? contents : ds_describe_value (analysis, value));
      }
  if (list->len)
    /* Translators: the first is an operator, such as Conv. */
    ds_problem_add_detail (analysis, problem, _ ("The inputs of this %s are %s%s."), node->op, list->str,
                           node->n_inputs > MAX_SHOWN_INPUTS ? ", …" : "");
}

static gboolean
have_one_cause (const Traced *a, const Traced *b)
{
  for (int swap = 0; swap < 2; swap++)
    if (ds_same (a->problem->sizes[0], b->problem->sizes[swap])
        && ds_same (a->problem->sizes[1], b->problem->sizes[!swap]))
      return (a->origins[0] && g_strcmp0 (a->origins[0], b->origins[swap]) == 0)
             || (a->origins[1] && g_strcmp0 (a->origins[1], b->origins[!swap]) == 0)
             || (!b->origins[0] && !b->origins[1]);
  return FALSE;
}

/* The branch that the node's failure dooms, or NULL. */
static const DsGraph *
find_doomed (const DsAnalysis *analysis, const DsNode *node)
{
  const DsGraph *doomed = NULL;

  for (const DsGraph *graph = node->graph; graph->owner; graph = graph->owner->graph)
    if (graph->in_function || !ds_node_has_trait (graph->owner, DS_TRAIT_BRANCHES))
      return NULL;
    else if (!doomed && analysis->reaches[graph->id] == DS_REACH_MAYBE)
      doomed = graph;
  return doomed;
}

static void
word_failure (DsAnalysis *analysis, const Traced *traced)
{
  DsProblem *problem = traced->problem;
  const char *place = ds_describe_place (analysis, problem->node);

  if (problem->message)
    ds_problem_add_detail (analysis, problem, _ ("With these sizes, %s."), problem->clause);
  else if (problem->reason == DS_REASON_INVALID)
    problem->message = ds_arena_printf (analysis->arena, _ ("%s is no valid %s node: %s."), place,
                                        problem->node->op, problem->clause);
  else if (problem->severity == DS_SEVERITY_ERROR)
    problem->message = ds_arena_printf (analysis->arena, _ ("%s cannot run: %s."), place, problem->clause);
  else
    problem->message =
        ds_arena_printf (analysis->arena, _ ("%s fails whenever it is reached: %s."), place, problem->clause);
  for (int i = 0; i < 2; i++)
    if (traced->origins[i])
      ds_problem_add_detail (analysis, problem, "%s", traced->origins[i]);
  list_inputs (analysis, problem);
}

static void
word_replaced (gpointer problem, gpointer owners, gpointer data)
{
  DsAnalysis *analysis = data;
  const GPtrArray *replaced = owners;
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (replaced->len, MAX_SHOWN_IFS); i++)
    g_string_append_printf (list, "%s%s", i ? ", " : "", ((const DsNode *) replaced->pdata[i])->name);
  if (replaced->len == 1)
    ds_problem_add_detail (analysis, problem,
                           _ ("Exporting replaces %s by its other branch, whatever its condition."),
                           list->str);
  else
    ds_problem_add_detail (
        analysis, problem,
        ds_ngettext ("Exporting replaces %u If by its other branch, whatever its condition: %s%s.",
                     "Exporting replaces %u Ifs by their other branches, whatever their conditions: %s%s.",
                     replaced->len),
        replaced->len, list->str, replaced->len > MAX_SHOWN_IFS ? ", …" : "");
}

/* Failures with one cause are reported once, and that report must tell of all their Ifs. */
static void
announce_replaced (DsAnalysis *analysis, const GPtrArray *failures)
{
  g_autoptr (GHashTable) by_report =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) told = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < failures->len; i++)
    {
      DsProblem *problem = failures->pdata[i];
      const DsGraph *doomed = find_doomed (analysis, problem->node);
      const DsNode *owner = doomed ? doomed->owner : NULL;

      if (!owner || owner->n_subgraphs != 2
          || !ds_analysis_can_finish (analysis, owner->subgraphs[owner->subgraphs[0] == doomed])
          || !g_hash_table_add (told, (gpointer) owner))
        continue;
      while (problem->same_as)
        problem = problem->same_as;
      if (!g_hash_table_contains (by_report, problem))
        g_hash_table_insert (by_report, problem, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_report, problem), (gpointer) owner);
    }
  g_hash_table_foreach (by_report, word_replaced, analysis);
}

/* `earlier` has the first conflicts that were reported. */
static void
report_failure (DsAnalysis *analysis, DsProblem *problem, GArray *earlier, guint n_before)
{
  Traced traced = { problem };

  if (problem->reason == DS_REASON_CONFLICT && !always_runs (analysis, problem->node->graph))
    problem->severity = DS_SEVERITY_WARNING;
  for (int i = 0; i < 2 && n_before < MAX_TRACED; i++)
    traced.origins[i] = ds_describe_origin (analysis, problem->node, ds_simplify (problem->sizes[i]), i == 1);
  for (guint i = 0; i < earlier->len && !problem->message; i++)
    {
      const Traced *other = &g_array_index (earlier, Traced, i);

      if (other->problem->severity <= problem->severity && have_one_cause (other, &traced))
        {
          problem->same_as = other->problem;
          return;
        }
    }
  word_failure (analysis, &traced);
  ds_problem_report (analysis, problem);
  if (earlier->len < MAX_TRACED)
    g_array_append_val (earlier, traced);
}

static void
collect (DsAnalysis *analysis, const DsGraph *graph, GPtrArray *failures)
{
  GHashTable *notes = analysis->causes[DS_REASON_PORTABILITY];

  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];
      DsProblem *note = notes ? g_hash_table_lookup (notes, node) : NULL;

      for (guint k = 0; k < node->n_subgraphs; k++)
        if (ds_analysis_is_live (analysis, node->subgraphs[k]))
          collect (analysis, node->subgraphs[k], failures);
      if (analysis->failures[node->id])
        g_ptr_array_add (failures, analysis->failures[node->id]);
      else if (note)
        ds_report_portability (analysis, note);
    }
}

void
ds_collect_failures (DsAnalysis *analysis)
{
  g_autoptr (GPtrArray) failures = g_ptr_array_new ();
  g_autoptr (GArray) earlier = g_array_new (FALSE, FALSE, sizeof (Traced));

  analysis->doomed = ds_arena_array (analysis->arena, gboolean, analysis->model->n_graphs);
  collect (analysis, analysis->model->graphs[0], failures);
  for (guint i = 0; i < failures->len; i++)
    {
      const DsGraph *doomed = find_doomed (analysis, ((const DsProblem *) failures->pdata[i])->node);

      if (doomed)
        analysis->doomed[doomed->id] = TRUE;
    }
  if (analysis->n_conflicts)
    ds_explain_broken_requirements (analysis, failures);
  for (guint i = 0; i < failures->len; i++)
    if (!((DsProblem *) failures->pdata[i])->same_as)
      report_failure (analysis, failures->pdata[i], earlier, i);
  if (ds_analysis_is_edited (analysis))
    announce_replaced (analysis, failures);
}
