/* Makes and frees an analysis: the stages of inference, in order. */
#include "infer/state.h"

G_DEFINE_BOXED_TYPE (DsAnalysis, ds_analysis, ds_analysis_ref, ds_analysis_unref)

DsPremises *
ds_premises_new (void)
{
  DsPremises *premises = g_new0 (DsPremises, 1);

  premises->arena = ds_arena_new ();
  premises->tensors = g_hash_table_new (NULL, NULL);
  premises->symbols = g_hash_table_new (g_str_hash, g_str_equal);
  premises->choices = g_hash_table_new (g_str_hash, g_str_equal);
  premises->assumptions = g_ptr_array_new_with_free_func (g_free);
  premises->rewrites = g_ptr_array_new_with_free_func (g_free);
  return premises;
}

void
ds_premises_free (DsPremises *premises)
{
  g_hash_table_unref (premises->tensors);
  g_hash_table_unref (premises->symbols);
  g_hash_table_unref (premises->choices);
  g_ptr_array_unref (premises->assumptions);
  g_ptr_array_unref (premises->rewrites);
  ds_arena_free (premises->arena);
  g_free (premises);
}

static DsAnalysis *
analysis_new (DsModel *model, DsPremises *premises, GCancellable *cancellable)
{
  DsAnalysis *analysis = g_new0 (DsAnalysis, 1);

  g_atomic_ref_count_init (&analysis->refs);
  g_rec_mutex_init (&analysis->lock);
  analysis->model = ds_model_ref (model);
  analysis->premises = premises ? premises : ds_premises_new ();
  analysis->plan = ds_plan_get (model);
  analysis->arena = ds_arena_new ();
  analysis->algebra = ds_algebra_new ();
  analysis->slots = g_new0 (DsSlot, model->n_tensors);
  analysis->failures = g_new0 (DsProblem *, model->n_nodes);
  analysis->reaches = g_new0 (DsReach, model->n_graphs);
  analysis->runs = g_hash_table_new (NULL, NULL);
  analysis->cancellable = cancellable;
  analysis->names = g_hash_table_new (g_str_hash, g_str_equal);
  analysis->bound = g_ptr_array_new ();
  analysis->waiting_assumptions = g_ptr_array_new ();
  analysis->assumed = g_array_new (FALSE, FALSE, sizeof (DsCondition));
  analysis->undecided = g_array_new (FALSE, FALSE, sizeof (DsExpr));
  analysis->overruled = g_hash_table_new (g_int64_hash, g_int64_equal);
  analysis->input_symbols = g_hash_table_new (NULL, NULL);
  analysis->problems = g_ptr_array_new ();
  analysis->requirements = g_ptr_array_new ();
  analysis->assumptions = g_ptr_array_new ();
  analysis->symbols = g_ptr_array_new ();
  analysis->decisions = g_ptr_array_new ();
  analysis->moot_decisions = g_hash_table_new (g_str_hash, g_str_equal);
  g_ptr_array_extend (analysis->waiting_assumptions, analysis->premises->assumptions, NULL, NULL);
  return analysis;
}

DsAnalysis *
ds_analysis_ref (DsAnalysis *analysis)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  g_atomic_ref_count_inc (&analysis->refs);
  return analysis;
}

void
ds_analysis_unref (DsAnalysis *analysis)
{
  g_return_if_fail (analysis != NULL);

  if (!g_atomic_ref_count_dec (&analysis->refs))
    return;
  for (guint i = 0; i < analysis->problems->len; i++)
    g_ptr_array_unref (((DsProblem *) analysis->problems->pdata[i])->affected);
  for (int reason = 0; reason < DS_N_REASONS; reason++)
    g_clear_pointer (&analysis->causes[reason], g_hash_table_unref);
  g_hash_table_unref (analysis->moot_decisions);
  g_ptr_array_unref (analysis->decisions);
  g_ptr_array_unref (analysis->symbols);
  g_ptr_array_unref (analysis->assumptions);
  g_ptr_array_unref (analysis->requirements);
  g_ptr_array_unref (analysis->problems);
  g_hash_table_unref (analysis->input_symbols);
  g_hash_table_unref (analysis->overruled);
  g_array_unref (analysis->undecided);
  g_array_unref (analysis->assumed);
  g_ptr_array_unref (analysis->waiting_assumptions);
  g_ptr_array_unref (analysis->bound);
  g_hash_table_unref (analysis->names);
  g_clear_error (&analysis->error);
  g_hash_table_unref (analysis->runs);
  g_free (analysis->reaches);
  g_free (analysis->failures);
  g_free (analysis->slots);
  ds_algebra_free (analysis->algebra);
  ds_arena_free (analysis->arena);
  ds_premises_free (analysis->premises);
  ds_model_unref (analysis->model);
  g_rec_mutex_clear (&analysis->lock);
  g_free (analysis);
}

static gboolean
walk_model (DsAnalysis *analysis)
{
  if (g_cancellable_set_error_if_cancelled (analysis->cancellable, &analysis->error))
    return FALSE;
  ds_bind_constants (analysis);
  ds_bind_inputs (analysis);
  ds_report_flaws (analysis);
  ds_apply_assumptions (analysis, FALSE);
  analysis->reaches[0] = DS_REACH_ALWAYS;
  ds_walk_with_hindsight (analysis, analysis->model->graphs[0]);
  ds_apply_assumptions (analysis, TRUE);
  return !analysis->error;
}

static void
list_tensor (DsAnalysis *analysis, const DsTensor *tensor, GPtrArray *tensors)
{
  DsSlot *slot = ds_slot (analysis, tensor);

  if (!slot->value)
    return;
  if (slot->value->choice && ds_resolve_choice (slot->value) != slot->value)
    *slot = (DsSlot){ ds_resolve_choice (slot->value), .source = slot->source, .obstacle = slot->obstacle };
  g_ptr_array_add (tensors, (gpointer) tensor);
}

/* Lists the live tensors as the walk met them, so that names are handed out in that order. */
static void
list_live_tensors (DsAnalysis *analysis, const DsGraph *graph, GPtrArray *tensors)
{
  for (guint i = 0; i < graph->n_tensors; i++)
    if (!graph->tensors[i]->producer)
      list_tensor (analysis, graph->tensors[i], tensors);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];

      for (guint k = 0; k < node->n_subgraphs; k++)
        if (ds_analysis_is_live (analysis, node->subgraphs[k]))
          list_live_tensors (analysis, node->subgraphs[k], tensors);
      for (guint k = 0; k < node->n_outputs; k++)
        if (node->outputs[k])
          list_tensor (analysis, node->outputs[k], tensors);
    }
}

/* Nothing is claimed of a graph that never runs, beyond its constants. */
static void
clear_dead_graphs (DsAnalysis *analysis, GPtrArray *tensors)
{
  for (guint i = 0; i < analysis->model->n_graphs; i++)
    {
      const DsGraph *graph = analysis->model->graphs[i];

      for (guint k = 0; !ds_analysis_is_live (analysis, graph) && k < graph->n_tensors; k++)
        if (graph->tensors[k]->role == DS_ROLE_CONSTANT
            && analysis->plan->constants[graph->tensors[k]->id].value)
          list_tensor (analysis, graph->tensors[k], tensors);
        else
          *ds_slot (analysis, graph->tensors[k]) = (DsSlot){ .status = DS_STATUS_UNKNOWN };
    }
}

static void
finish (DsAnalysis *analysis)
{
  g_autoptr (GPtrArray) tensors = g_ptr_array_sized_new (analysis->model->n_tensors);
  g_autoptr (GArray) local_names = g_array_new (FALSE, FALSE, sizeof (DsLocalName));

  list_live_tensors (analysis, analysis->model->graphs[0], tensors);
  clear_dead_graphs (analysis, tensors);
  ds_name_dims (analysis, tensors, local_names);
  ds_collect_failures (analysis);
  ds_finish_tensors (analysis, tensors, local_names);
  ds_check_declarations (analysis, tensors);
  ds_finish_conditions (analysis);
  ds_finish_symbols (analysis);
  ds_report_misleading_axes (analysis);
  ds_finish_problems (analysis);

  analysis->rewrites = ds_arena_array (analysis->arena, const char *, analysis->premises->rewrites->len + 1);
  for (guint i = 0; i < analysis->premises->rewrites->len; i++)
    analysis->rewrites[i] = analysis->premises->rewrites->pdata[i];
  analysis->n_definitions = ds_algebra_get_definitions (analysis->algebra)->len;
  analysis->cancellable = NULL;
}

DsAnalysis *
ds_infer (DsModel *model, DsPremises *premises, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsAnalysis) analysis = analysis_new (model, premises, cancellable);

  if (!walk_model (analysis))
    {
      g_propagate_error (error, g_steal_pointer (&analysis->error));
      return NULL;
    }
  finish (analysis);
  return g_steal_pointer (&analysis);
}

DsAnalysis *
ds_infer_conditions (DsModel *model, DsPremises *premises, GCancellable *cancellable)
{
  g_autoptr (DsAnalysis) analysis = analysis_new (model, premises, cancellable);

  if (!walk_model (analysis))
    return NULL;
  ds_finish_conditions (analysis);
  ds_finish_symbols (analysis);
  return g_steal_pointer (&analysis);
}
