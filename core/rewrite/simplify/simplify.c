/* Simplifies a model: infers, rewrites each node that it can, and starts again until nothing changes. */
#include "base/i18n.h"
#include "infer/decision.h"
#include "rewrite/fold.h"
#include "rewrite/premises.h"
#include "rewrite/simplify/constants.h"
#include "rewrite/truncations.h"

enum
{
  MOST_ROUNDS = 64,
};

typedef struct
{
  GHashTable *rewrites; /* operator -> GArray of DsSimplification */
  gint64 bytes_in_memory;
  GCancellable *cancellable;
} Job;

/* For one operator, the rewrites are tried in this order. */
static GHashTable *
index_rewrites (void)
{
  const DsSimplificationRow *const tables[] = { ds_idle_rewrites,    ds_layer_rewrites,  ds_padding_rewrites,
                                                ds_product_rewrites, ds_view_rewrites,   ds_slice_rewrites,
                                                ds_move_rewrites,    ds_control_rewrites };
  GHashTable *index = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_array_unref);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const DsSimplificationRow *row = tables[i]; row->op != NULL; row++)
      {
        if (!g_hash_table_contains (index, row->op))
          g_hash_table_insert (index, (gpointer) row->op, g_array_new (FALSE, FALSE, sizeof row->rewrite));
        g_array_append_vals (g_hash_table_lookup (index, row->op), &row->rewrite, 1);
      }
  return index;
}

static gboolean
rewrite_node (const Job *job, DsRound *round, const DsNode *node)
{
  const GArray *rewrites = *node->domain == '\0' ? g_hash_table_lookup (job->rewrites, node->op) : NULL;

  if (ds_node_is_call (node))
    return ds_merge_twins (round, node);
  if (round->is_touched[node->id] || !ds_round_understands (round, node))
    return FALSE;
  if (ds_fold_constants (round, node) || ds_share_sizes (round, node))
    return TRUE;
  for (guint i = 0; rewrites != NULL && i < rewrites->len; i++)
    if (g_array_index (rewrites, DsSimplification, i) (round, node))
      return TRUE;
  return ds_merge_twins (round, node);
}

static void walk_graph (const Job *job, DsRound *round, const DsGraph *graph);

/* It may never be entered. With more of it constant, the runtime would see the fault and not load the model.
 */
static gboolean
holds_failure (const DsAnalysis *analysis, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    if (ds_analysis_has_failed (analysis, graph->nodes[i]))
      return TRUE;
  return FALSE;
}

static void
walk_subgraphs (const Job *job, DsRound *round, const DsNode *node)
{
  for (guint i = 0; i < node->n_subgraphs; i++)
    if (ds_analysis_can_finish (round->analysis, node->subgraphs[i])
        && !holds_failure (round->analysis, node->subgraphs[i]))
      walk_graph (job, round, node->subgraphs[i]);
}

static void
walk_node (const Job *job, DsRound *round, const DsNode *node)
{
  if (ds_node_is (node, "Constant") && !ds_node_is_call (node))
    ds_note_constant_node (round, node);
  else if (rewrite_node (job, round, node))
    {
      round->is_touched[node->id] = TRUE;
      round->n_changes++;
      for (guint i = 0; i < node->n_outputs; i++)
        if (node->outputs[i] != NULL)
          ds_round_notes (round, node->outputs[i])->is_computable = FALSE;
    }
  else
    walk_subgraphs (job, round, node);
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] != NULL)
      ds_note_sizes (round, ds_round_resolve (round, node->outputs[i]));
}

static void
walk_graph (const Job *job, DsRound *round, const DsGraph *graph)
{
  guint outer = round->undo->len;

  for (guint i = 0; i < graph->n_inputs; i++)
    if (graph->function != NULL)
      {
        const DsTensor *argument = ds_round_input (round, graph->owner, i);

        ds_round_notes (round, graph->inputs[i])->alias = argument;
      }
    else if (graph->inputs[i]->role == DS_ROLE_INPUT)
      ds_note_sizes (round, graph->inputs[i]);
  ds_note_initializers (round, graph);
  for (guint i = 0; i < graph->n_nodes && round->error == NULL; i++)
    if (!g_cancellable_set_error_if_cancelled (job->cancellable, &round->error))
      walk_node (job, round, graph->nodes[i]);
  ds_round_forget (round, outer);
}

/* The next model, or the same if no rewrite applies. */
static DsModel *
run_round (Job *job, const DsAnalysis *analysis, GError **error)
{
  g_autoptr (DsRound) round = ds_round_new (analysis, &job->bytes_in_memory);

  walk_graph (job, round, round->model->graphs[0]);
  if (round->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&round->error));
      return NULL;
    }
  return round->n_changes > 0 ? ds_rebuild_finish (round->rebuild, TRUE, NULL, error)
                              : ds_model_ref (round->model);
}

static gboolean
has_unused_parts (const DsModel *model)
{
  for (guint i = 0; i < model->n_nodes; i++)
    {
      const DsNode *node = model->nodes[i];
      gboolean is_read = node->graph->in_function;

      for (guint k = 0; k < node->n_outputs; k++)
        is_read |= ds_tensor_is_read (node->outputs[k]);
      if (!is_read)
        return TRUE;
    }
  for (guint i = 0; i < model->n_tensors; i++)
    if (model->tensors[i]->role == DS_ROLE_CONSTANT && model->tensors[i]->producer == NULL
        && !model->tensors[i]->graph->in_function && !ds_tensor_is_read (model->tensors[i]))
      return TRUE;
  return FALSE;
}

/* What an unused node requires of the sizes is no ground for a proof, since a runtime need not run it. */
static DsModel *
drop_unused_parts (DsModel *model, GError **error)
{
  g_autoptr (DsRebuild) rebuild = ds_rebuild_new (model);

  return ds_rebuild_drop_functions (rebuild) || has_unused_parts (model)
             ? ds_rebuild_finish (rebuild, TRUE, NULL, error)
             : ds_model_ref (model);
}

/* Takes `model`. */
static DsModel *
run_rounds (DsModel *model, const DsPremises *stated, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) rewrites = index_rewrites ();
  Job job = { rewrites, 0, cancellable };

  for (int i = 0; i < MOST_ROUNDS && model != NULL; i++)
    {
      g_autoptr (DsModel) previous = model;
      DsPremises *premises = ds_premises_carry (stated, previous);

      premises->is_cautious = premises->ignore_declarations = TRUE;

      g_autoptr (DsAnalysis) analysis = ds_infer (previous, premises, cancellable, error);

      model = analysis != NULL ? run_round (&job, analysis, error) : NULL;
      if (model == previous)
        break;
    }
  return model;
}

static gboolean
check_runs (const DsAnalysis *analysis, GError **error)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  if (count == 0 || ds_problem_get_severity (problems[0]) != DS_SEVERITY_ERROR)
    return TRUE;
  g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("A model that cannot run cannot be simplified. %s"),
               ds_problem_get_message (problems[0]));
  return FALSE;
}

DsAnalysis *
ds_analysis_simplify (const DsAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  if (!check_runs (analysis, error) || !ds_source_check (ds_analysis_get_model (analysis)->source, error))
    return NULL;

  g_autoptr (DsAnalysis) edited = ds_fold (analysis, FALSE, NULL, cancellable, error);

  if (edited == NULL)
    return NULL;

  const DsPremises *premises = ds_analysis_get_premises (edited);
  g_autoptr (DsModel) rewritten =
      run_rounds (drop_unused_parts (ds_analysis_get_model (edited), error), premises, cancellable, error);
  g_autoptr (DsModel) model = rewritten != NULL ? drop_unused_parts (rewritten, error) : NULL;
  DsAnalysis *simplified =
      model != NULL ? ds_infer (model, ds_premises_carry (premises, model), cancellable, error) : NULL;

  simplified = ds_shield_truncations (simplified, cancellable, error);
  if (simplified != NULL)
    ds_analysis_carry_decisions (simplified, analysis);
  return simplified;
}
