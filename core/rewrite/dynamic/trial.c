/* Runs one trial: the inference, and the hook that it calls before each node. */
#include "rewrite/dynamic/trial.h"

#include "rewrite/premises.h"

DsPremises *
ds_dynamic_plan_premises (const DsDynamicPlan *plan, const DsModel *model)
{
  DsPremises *premises = ds_premises_carry (plan->premises, model);

  for (guint i = 0; i < plan->axes->len; i++)
    {
      const DsFreedAxis *freed = &g_array_index (plan->axes, DsFreedAxis, i);
      const DsTensorPremise *premise =
          g_hash_table_lookup (premises->tensors, ds_model_map_tensor (model, freed->input));
      DsStatedDim *own_dims = (DsStatedDim *) premise->type->dims;

      own_dims[freed->axis] = (DsStatedDim){ -1, ds_arena_strdup (premises->arena, freed->name) };
    }
  return premises;
}

const DsValue *
ds_trial_value (DsTrial *trial, const DsTensor *tensor)
{
  if (tensor == NULL)
    return &ds_value_unknown;
  return trial->analysis != NULL ? ds_analysis_get_value (trial->analysis, tensor)
                                 : ds_rule_tensor_value (trial->rule, tensor);
}

/* A failure that follows a demand may go away once the demand is met, so it only ends the trial. */
gboolean
ds_trial_fail (DsTrial *trial, const DsNode *node, const char *format, ...)
{
  va_list arguments;

  if (trial->failure != NULL)
    return FALSE;
  va_start (arguments, format);
  const char *clause = ds_arena_vprintf (trial->arena, format, arguments);
  va_end (arguments);

  /* Translators: a node's name, its operator, and a clause such as "it would combine different samples". */
  trial->failure =
      ds_arena_printf (trial->arena, _ ("%s (%s) stands in the way: %s."), node->name, node->op, clause);
  trial->failed_step = trial->visits[node->id].step;
  g_cancellable_cancel (trial->stop);
  return FALSE;
}

void
ds_trial_fail_to_compute (DsTrial *trial, const DsNode *node, const char *size)
{
  ds_trial_fail (trial, node, _ ("it needs a size of %s, which cannot be computed there"), size);
}

static void
append_sizes (DsTrial *trial, GString *text, const DsExpr *sizes, int count)
{
  for (int i = 0; i < count; i++)
    g_string_append_printf (text, "%s,", ds_print (trial->algebra, sizes[i]));
  g_string_append_c (text, ';');
}

guint
ds_trial_ask (DsTrial *trial, const DsVisit *visit, DsExpr subject, DsExpr first, guint n_options)
{
  if (n_options < 2)
    return 0;

  g_autoptr (GString) text = g_string_new (visit->node->op);
  DsList sizes = ds_visit_items (visit, visit->node->n_inputs - 1);
  DsShape shape = ds_visit_shape (visit, 0);

  append_sizes (trial, text, (DsExpr[]){ subject, first }, 2);
  append_sizes (trial, text, shape.dims, shape.rank);
  append_sizes (trial, text, sizes.items, sizes.length);

  DsQuestion question = { g_string_chunk_insert_const (trial->plan->strings, text->str), n_options,
                          visit->step };
  gboolean is_new = TRUE;

  for (guint i = 0; i < trial->questions->len; i++)
    is_new &= g_array_index (trial->questions, DsQuestion, i).text != question.text;
  if (is_new)
    g_array_append_val (trial->questions, question);
  return MIN (GPOINTER_TO_UINT (g_hash_table_lookup (trial->plan->answers, question.text)), n_options - 1);
}

static DsFreed *
ensure_freed (DsTrial *trial, const DsFreedAxis *axis)
{
  DsFreed freed = { axis->name, axis->size,
                    ds_shape_dim (ds_trial_value (trial, axis->input)->shape, axis->axis), .period = 1 };

  for (guint i = 0; i < trial->freed->len; i++)
    if (g_str_equal (g_array_index (trial->freed, DsFreed, i).name, axis->name))
      return &g_array_index (trial->freed, DsFreed, i);
  g_array_append_val (trial->freed, freed);
  return &g_array_index (trial->freed, DsFreed, trial->freed->len - 1);
}

static void
start (DsTrial *trial)
{
  const DsGraph *graph = trial->plan->model->graphs[0];

  for (guint i = 0; i < trial->plan->axes->len; i++)
    {
      const DsFreedAxis *axis = &g_array_index (trial->plan->axes, DsFreedAxis, i);

      ensure_freed (trial, axis)->is_leading |= axis->axis == 0;
    }
  for (guint i = 0; i < graph->n_inputs; i++)
    {
      DsShape shape = ds_trial_value (trial, graph->inputs[i])->shape;

      trial->tainted[graph->inputs[i]->id] = ds_trial_has_live_dim (trial, shape);
      for (int axis = 0; axis < shape.rank; axis++)
        ds_trial_sight (trial, graph->inputs[i], axis, shape.dims[axis], (DsFactors){ 0 }, (DsParts){ 0 });
    }
}

/* A rule's needs may have fixed a size again, as a dense layer's width does, or merged a symbol with another.
 * Inside a subgraph, that may be only what a branch's condition says. */
static void
check_sizes (DsTrial *trial, const DsVisit *visit)
{
  const DsNode *node = visit->node;

  if (node->graph->owner != NULL || visit->epoch == ds_facts_epoch (trial->algebra))
    return;
  for (guint i = 0; i < trial->freed->len; i++)
    {
      DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);
      DsExpr now = ds_simplify (freed->symbol);

      if (ds_is_int (now))
        ds_trial_fail (trial, node, _ ("it only runs with %s = %lld"), freed->name, (long long) now.constant);
      else if (ds_as_symbol (now) >= 0)
        freed->symbol = ds_algebra_get_symbol (trial->algebra, ds_as_symbol (now));
    }
  for (guint input = 0; input < node->n_inputs; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        DsExpr size = ds_visit_shape (visit, input).dims[axis];
        DsExpr old_size = ds_trial_old (trial, size);

        if (ds_symbol_kinds (size) == DS_SYMBOL_INPUT && trial->tainted[node->inputs[input]->id]
            && ds_is_int (old_size) && ds_proves_equal (size, old_size))
          ds_trial_fail (trial, node, _ ("it needs a size of %lld on axis %d of “%s”"),
                         (long long) old_size.constant, axis, node->inputs[input]->name);
      }
}

static gboolean
is_any_tainted (DsTrial *trial, const DsTensor *const *tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL && trial->tainted[tensors[i]->id])
      return TRUE;
  return FALSE;
}

static void
taint (DsTrial *trial, const DsTensor *const *tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL)
      trial->tainted[tensors[i]->id] = TRUE;
}

static void
spread_taint (DsTrial *trial, const DsVisit *visit)
{
  const DsNode *node = visit->node;

  if (visit->patches == NULL && !is_any_tainted (trial, node->inputs, node->n_inputs)
      && !is_any_tainted (trial, node->captures, node->n_captures))
    return;
  taint (trial, node->outputs, node->n_outputs);
  for (guint i = 0; i < node->n_subgraphs; i++)
    taint (trial, node->subgraphs[i]->inputs, node->subgraphs[i]->n_inputs);
}

/* Looks at the outputs of the nodes that are done, now that the walk has come to a node of `graph`. */
static void
settle (DsTrial *trial, const DsGraph *graph)
{
  while (trial->pending->len > 0 && trial->failure == NULL)
    {
      const DsVisit *visit = trial->pending->pdata[trial->pending->len - 1];

      for (const DsGraph *inner = graph; inner != NULL && inner->owner != NULL; inner = inner->owner->graph)
        if (inner->owner == visit->node)
          return;
      g_ptr_array_remove_index (trial->pending, trial->pending->len - 1);
      check_sizes (trial, visit);
      ds_trial_lay_out (trial, visit);
      ds_trial_guard (trial, visit);
      for (guint i = 0; i < visit->node->n_outputs; i++)
        ds_trial_tie_carried (trial, visit->node->outputs[i]);
    }
}

static DsVisit *
begin_visit (DsTrial *trial, const DsNode *node)
{
  DsVisit *visit = &trial->visits[node->id];

  g_slist_free (visit->patches);
  *visit = (DsVisit){ node, ++trial->step, ds_arena_array (trial->arena, const DsValue *, node->n_inputs) };
  for (guint i = 0; i < node->n_inputs; i++)
    visit->inputs[i] =
        ds_value_simplify (ds_rule_arena (trial->rule), ds_trial_value (trial, node->inputs[i]));
  visit->epoch = ds_facts_epoch (trial->algebra);
  g_ptr_array_add (trial->pending, visit);
  return visit;
}

static void
intercept (DsRule *rule, const DsNode *node, gpointer data)
{
  DsTrial *trial = data;

  trial->rule = rule;
  trial->algebra = ds_rule_algebra (rule);
  if (g_cancellable_is_cancelled (trial->plan->cancellable))
    g_cancellable_cancel (trial->stop);
  if (trial->step == 0)
    start (trial);
  settle (trial, node->graph);
  if (trial->failure != NULL)
    return;

  DsVisit *visit = begin_visit (trial, node);

  ds_trial_apply_demands (trial, visit);
  ds_trial_regroup (trial, visit);
  ds_trial_steer (trial, visit);
  ds_trial_tie_inputs (trial, visit);
  ds_warn_of_constants (trial, visit);
  spread_taint (trial, visit);
}

static void
check_conflicts (DsTrial *trial)
{
  const DsModel *model = trial->plan->model;

  for (guint i = 0; i < model->n_tensors; i++)
    if (model->tensors[i]->producer != NULL && trial->tainted[i]
        && ds_analysis_get_status (trial->analysis, model->tensors[i]) == DS_STATUS_CONFLICT)
      ds_trial_fail (trial, model->tensors[i]->producer, _ ("it cannot run on its inputs"));
}

static DsTrial *
trial_new (DsDynamicPlan *plan)
{
  DsTrial *trial = g_new0 (DsTrial, 1);

  trial->plan = plan;
  trial->arena = ds_arena_new ();
  trial->stop = g_cancellable_new ();
  trial->freed = g_array_new (FALSE, FALSE, sizeof (DsFreed));
  trial->sightings = g_array_new (FALSE, FALSE, sizeof (DsSighting));
  trial->questions = g_array_new (FALSE, FALSE, sizeof (DsQuestion));
  trial->pending = g_ptr_array_new ();
  trial->visits = ds_arena_array (trial->arena, DsVisit, plan->model->n_nodes);
  trial->layouts = ds_arena_array (trial->arena, DsFactors *, plan->model->n_tensors);
  trial->tainted = ds_arena_array (trial->arena, gboolean, plan->model->n_tensors);
  return trial;
}

void
ds_trial_free (DsTrial *trial)
{
  for (guint i = 0; i < trial->plan->model->n_nodes; i++)
    g_slist_free (trial->visits[i].patches);
  g_clear_pointer (&trial->analysis, ds_analysis_unref);
  g_object_unref (trial->stop);
  g_array_unref (trial->freed);
  g_array_unref (trial->sightings);
  g_array_unref (trial->questions);
  g_ptr_array_unref (trial->pending);
  ds_arena_free (trial->arena);
  g_free (trial);
}

DsTrial *
ds_trial_run (DsDynamicPlan *plan, GError **error)
{
  g_autoptr (DsTrial) trial = trial_new (plan);
  g_autoptr (GError) failure = NULL;
  DsPremises *premises = ds_dynamic_plan_premises (plan, plan->model);

  premises->ignore_declarations = TRUE;
  premises->intercept = intercept;
  premises->intercept_data = trial;
  trial->analysis = ds_infer (plan->model, premises, trial->stop, &failure);
  trial->rule = NULL;
  if (g_cancellable_set_error_if_cancelled (plan->cancellable, error))
    return NULL;
  if (trial->analysis == NULL && trial->failure == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  /* No other thread has the analysis, so its algebra needs no lock. */
  if (trial->failure == NULL)
    {
      trial->algebra = ds_analysis_lock (trial->analysis);
      ds_analysis_unlock (trial->analysis);
      if (trial->step == 0)
        start (trial);
      settle (trial, NULL);
      check_conflicts (trial);
    }
  return g_steal_pointer (&trial);
}
