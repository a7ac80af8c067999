/* Infers the model with the freed axes as symbols, and applies the rules around each node's own. */
#include "rewrite/dynamic/walk.h"

#include "rewrite/dynamic/grow.h"
#include "rewrite/dynamic/rules.h"
#include "rewrite/premises.h"

enum
{
  FORMS_PER_WORK = 32, /* that the algebra handles in the time of one visit */
};

/* The rewrites that are about one operator: for the whole node, or for each live axis of its first input. */
static const struct
{
  const char *op;
  void (*free_node) (DsVisit *visit);
  void (*free_axis) (DsLiveAxis live);
} rewrites[] = {
  { "Expand", NULL, ds_free_expand },
  { "Gather", NULL, ds_free_gather },
  { "GatherElements", NULL, ds_free_elements },
  { "ScatterElements", NULL, ds_free_elements },
  { "GatherND", ds_free_coordinates },
  { "Pad", NULL, ds_free_pad },
  { "Reshape", ds_free_reshape },
  { "Resize", NULL, ds_free_resize },
  { "ScatterND", ds_free_coordinates },
  { "Slice", ds_free_slice },
  { "Split", NULL, ds_free_split },
  { "Squeeze", ds_free_squeeze },
  { "Upsample", NULL, ds_free_resize },
};

/* FALSE if no rewrite looks at the numbers of the operator. */
static gboolean
rewrite_operator (DsVisit *visit)
{
  DsShape shape = ds_visit_shape (visit, 0);
  gsize i = 0;

  if (!ds_trace_of (visit, ds_visit_tensor (visit, 0)).is_tainted
      && !ds_trace_of (visit, ds_visit_tensor (visit, 2)).is_tainted
      && !ds_has_live_item (shape.dims, shape.rank))
    return TRUE;
  while (i < G_N_ELEMENTS (rewrites) && !ds_node_acts_as (visit->node, rewrites[i].op))
    i++;
  if (i == G_N_ELEMENTS (rewrites) || ds_visit_tensor (visit, 0) == NULL)
    return FALSE;
  if (rewrites[i].free_node != NULL)
    rewrites[i].free_node (visit);
  for (int axis = 0; rewrites[i].free_axis != NULL && axis < ds_visit_shape (visit, 0).rank; axis++)
    {
      DsExpr size = ds_simplify (visit->inputs[0]->shape.dims[axis]), old = ds_old (size);

      if (ds_is_live (size) && ds_is_int (old))
        rewrites[i].free_axis ((DsLiveAxis){ visit, axis, size, old.constant });
    }
  return rewrites[i].free_axis != ds_free_elements;
}

static void
start (DsAttempt *attempt)
{
  const DsGraph *graph = attempt->search->model->graphs[0];
  DsLiveSizes *sizes = &attempt->sizes;

  ds_algebra_set_data (sizes->algebra, sizes);
  for (guint i = 0; i < attempt->search->axes->len; i++)
    {
      const DsFreedAxis *axis = &g_array_index (attempt->search->axes, DsFreedAxis, i);
      DsFreed added = { axis->name, axis->size,
                        ds_shape_dim (ds_attempt_value (attempt, axis->input)->shape, axis->axis),
                        axis->is_formula };
      guint k = 0;

      while (k < sizes->freed->len
             && !g_str_equal (g_array_index (sizes->freed, DsFreed, k).name, axis->name))
        k++;
      if (k == sizes->freed->len)
        g_array_append_val (sizes->freed, added);
      g_array_index (sizes->freed, DsFreed, k).is_leading |= axis->is_leading;
      attempt->traces[axis->input->id].is_tainted = TRUE;
    }
  for (guint i = 0; i < graph->n_inputs; i++)
    {
      attempt->traces[graph->inputs[i]->id].is_fed = !ds_attempt_is_constant (attempt, graph->inputs[i]);
      ds_note_tensor (attempt, graph->inputs[i], 0);
    }
}

/* A loop's body is visited again for each pass, and the last one counts: that holds on every trip, since
 * no loop is unrolled. */
static DsVisit *
begin_visit (DsAttempt *attempt, const DsNode *node)
{
  DsArena *arena = attempt->sizes.arena;
  DsVisit *visit = &attempt->visits[node->id];

  if (visit->sentences != NULL)
    ds_rebuild_set_inputs (attempt->rebuild, node, node->n_inputs, node->inputs);
  *visit = ds_visit_make (attempt);
  visit->node = node;
  visit->order = ++attempt->n_visits;
  visit->inputs = ds_arena_array (arena, const DsValue *, 2 * node->n_inputs);
  visit->written = visit->inputs + node->n_inputs;
  visit->input_factors = ds_arena_array (arena, const DsFactors *, node->n_inputs);
  visit->operation = ds_operation (node, visit->inputs);
  for (guint i = 0; i < node->n_inputs; i++)
    visit->inputs[i] = visit->written[i] =
        ds_value_simplify (arena, ds_attempt_value (attempt, node->inputs[i]));
  return visit;
}

static void
spread_traces (const DsVisit *visit, const DsTensor *const *tensors, guint count, DsExpr counted)
{
  const DsNode *node = visit->node;
  DsTrace all = { NULL, counted, .is_tainted = visit->sentences != NULL };

  for (guint i = 0; i < node->n_inputs + node->n_captures; i++)
    {
      DsTrace trace =
          ds_trace_of (visit, i < node->n_inputs ? node->inputs[i] : node->captures[i - node->n_inputs]);

      all.is_fed |= trace.is_fed;
      all.is_tainted |= trace.is_tainted;
    }
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL)
      visit->attempt->traces[tensors[i]->id] = all;
}

static DsExpr
get_old (DsExpr e, gpointer unused)
{
  return ds_old (e);
}

/* Runs the node's own rule on the inputs as changed. */
static void
infer_node (DsVisit *visit, DsRule *rule)
{
  const DsNode *node = visit->node;
  DsArena *arena = visit->arena;

  for (guint i = 0; i < node->n_inputs; i++)
    if (i == 0 && visit->outputs != NULL)
      ds_rule_replace_input (rule, 0, ds_value_map (arena, visit->inputs[0], get_old, NULL));
    else if (visit->sentences != NULL)
      ds_rule_replace_input (rule, (int) i, visit->inputs[i]);
  for (guint i = 0; i < node->n_subgraphs; i++)
    spread_traces (visit, node->subgraphs[i]->inputs, node->subgraphs[i]->n_inputs, ds_int (0));
  ds_rule_proceed (rule);
  visit->attempt->rule = rule;
  for (guint i = 0; visit->outputs != NULL && i < node->n_outputs; i++)
    {
      const DsValue *old = ds_value_of (visit, node->outputs[i]);
      DsValue value = { old->kind, old->elem, visit->outputs[i] };

      for (int axis = 0; axis < value.shape.rank; axis++)
        if (ds_is_unknown (value.shape.dims[axis]))
          value.shape.dims[axis] = ds_shape_dim (old->shape, axis);
      if (node->outputs[i] != NULL && value.shape.dims != NULL && old->shape.rank >= 0)
        ds_rule_replace_value (rule, node->outputs[i], ds_arena_copy (arena, &value, sizeof value));
    }
}

/* A rule's needs may have fixed a size again, as a dense layer's width does, or merged a symbol with another.
 */
static void
check_needs (const DsVisit *visit)
{
  const DsNode *node = visit->node;

  DS_FOR_EACH_FREED (visit->sizes, freed)
    {
      DsExpr now = ds_simplify (freed->symbol);

      if (ds_is_int (now))
        ds_fail (visit, DS_FAILURE_FIXED, _ ("it only runs with %s = %lld"), freed->name,
                 (long long) now.constant);
      else if (ds_as_symbol (now) >= 0)
        freed->symbol = ds_algebra_get_symbol (visit->sizes->algebra, ds_as_symbol (now));
    }
  for (guint input = 0; input < node->n_inputs; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, (int) input).rank; axis++)
      {
        DsExpr size = visit->inputs[input]->shape.dims[axis], old = ds_old (size);

        if (ds_symbol_kinds (size) == DS_SYMBOL_INPUT
            && visit->attempt->traces[node->inputs[input]->id].is_tainted && ds_is_int (old)
            && ds_proves_equal (size, old))
          ds_fail (visit, DS_FAILURE_FIXED, _ ("it needs a size of %lld on axis %d of “%s”"),
                   (long long) old.constant, axis, node->inputs[input]->name);
      }
}

static void
check_branches (DsVisit *visit)
{
  const DsGraph *a = visit->node->subgraphs[0], *b = visit->node->subgraphs[1];

  for (guint i = 0; i < MIN (a->n_outputs, b->n_outputs) && ds_visit_items (visit, 0).length < 0; i++)
    {
      DsShape one = ds_value_of (visit, a->outputs[i])->shape;
      DsShape other = ds_value_of (visit, b->outputs[i])->shape;

      for (int axis = 0; axis < one.rank && one.rank == other.rank; axis++)
        if (ds_is_live (one.dims[axis]) != ds_is_live (other.dims[axis])
            && ds_same (ds_old (one.dims[axis]), ds_old (other.dims[axis])))
          ds_decide (visit, "branches", DS_ODDS_NO_FORM,
                     _ ("one of its branches may have the old size on axis %d"), axis);
    }
}

/* What the file declares of an unknown operator's outputs has the old size in it. */
static void
check_unknown_operator (const DsVisit *visit)
{
  for (guint i = 0; i < visit->node->n_outputs; i++)
    {
      const DsTensor *output = visit->node->outputs[i];
      const DsTensorPremise *premise = g_hash_table_lookup (visit->search->premises->tensors, output);

      if (ds_trace_of (visit, output).is_tainted && (premise == NULL || premise->type == NULL))
        ds_fail (visit, DS_FAILURE_UNABLE,
                 _ ("it has no shape rule, so state the new type of “%s” with --declare"), output->name);
    }
}

static void
visit_node (DsAttempt *attempt, DsRule *rule, const DsNode *node)
{
  DsVisit *visit = begin_visit (attempt, node);
  guint epoch = ds_facts_epoch (attempt->sizes.algebra);

  ds_apply_growth (visit);
  ds_write_lists (visit);
  ds_regroup_samples (visit);

  gboolean has_rewrite = rewrite_operator (visit);

  ds_free_window (visit);
  ds_write_lists (visit);
  ds_match_inputs (visit);
  ds_free_numbers (visit);
  if (!has_rewrite)
    ds_free_places (visit);
  ds_write_lists (visit);
  ds_check_tried_choice (visit);
  infer_node (visit, rule);

  /* Inside a subgraph, a need may be only what a branch's condition says. */
  if (node->graph->owner == NULL && epoch != ds_facts_epoch (attempt->sizes.algebra))
    check_needs (visit);
  spread_traces (visit, node->outputs, node->n_outputs, ds_find_counted (visit));
  ds_lay_out (visit);
  ds_check_samples (visit);
  ds_match_carried (visit);
  if (node->n_subgraphs == 0 && visit->operation.row == NULL)
    check_unknown_operator (visit);
  if (node->n_subgraphs == 2 && ds_node_acts_as (node, "If"))
    check_branches (visit);
}

static void
intercept (DsRule *rule, const DsNode *node, gpointer data)
{
  DsAttempt *attempt = data;

  attempt->rule = rule;
  attempt->sizes.algebra = ds_rule_algebra (rule);
  attempt->search->work +=
      1 + ds_algebra_get_work (attempt->sizes.algebra) / FORMS_PER_WORK - attempt->algebra_work;
  attempt->algebra_work = ds_algebra_get_work (attempt->sizes.algebra) / FORMS_PER_WORK;
  if (g_cancellable_is_cancelled (attempt->search->cancellable))
    g_cancellable_cancel (attempt->stop);
  if (attempt->n_visits == 0)
    start (attempt);
  if (attempt->failure.kind == DS_FAILURE_NONE)
    visit_node (attempt, rule, node);
  else
    ds_rule_proceed (rule);
}

static DsPremises *
make_premises (DsAttempt *attempt)
{
  const DsSearch *search = attempt->search;
  DsPremises *premises = ds_premises_carry (search->premises, search->model);

  for (guint i = 0; i < search->axes->len; i++)
    {
      const DsFreedAxis *freed = &g_array_index (search->axes, DsFreedAxis, i);
      const DsTensorPremise *premise = g_hash_table_lookup (premises->tensors, freed->input);

      ((DsStatedDim *) premise->type->dims)[freed->axis] =
          (DsStatedDim){ -1, ds_arena_strdup (premises->arena, freed->name) };
    }
  premises->freeze_defaults = search->freezes_defaults;
  premises->ignore_declarations = TRUE;
  premises->intercept = intercept;
  premises->intercept_data = attempt;
  return premises;
}

static void
finish (DsAttempt *attempt)
{
  const DsModel *model = attempt->search->model;

  /* No other thread has the analysis, so its algebra needs no lock. */
  attempt->sizes.algebra = ds_analysis_lock (attempt->analysis);
  ds_analysis_unlock (attempt->analysis);
  if (attempt->n_visits == 0)
    start (attempt);
  for (guint i = 0; i < model->n_tensors; i++)
    if (model->tensors[i]->producer != NULL && attempt->traces[i].is_tainted
        && ds_analysis_get_status (attempt->analysis, model->tensors[i]) == DS_STATUS_CONFLICT)
      ds_fail (&attempt->visits[model->tensors[i]->producer->id], DS_FAILURE_FIXED,
               _ ("it cannot run on its inputs"));
  ds_check_ends (attempt);
}

DsAttempt *
ds_run_attempt (DsSearch *search, GError **error)
{
  g_autoptr (DsAttempt) attempt = ds_attempt_new (search);
  g_autoptr (GError) failure = NULL;

  attempt->analysis = ds_infer (search->model, make_premises (attempt), attempt->stop, &failure);
  attempt->rule = NULL;
  if (g_cancellable_set_error_if_cancelled (search->cancellable, error))
    return NULL;
  if (attempt->analysis == NULL && attempt->failure.kind == DS_FAILURE_NONE)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  if (attempt->failure.kind == DS_FAILURE_NONE && !attempt->is_outdated)
    finish (attempt);
  return g_steal_pointer (&attempt);
}
