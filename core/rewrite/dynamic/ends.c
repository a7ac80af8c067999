/* The model's own ends: other inputs that were left at 1, constant outputs, and outputs whose samples are
 * interleaved. */
#include "rewrite/dynamic/extend.h"
#include "rewrite/dynamic/rules.h"

/* Inputs. */

/* Whether it was 1, and no axis that was asked for before it has its name and its place. */
static gboolean
is_first_one (const DsSearch *search, guint index)
{
  const DsFreedAxis *axes = (const DsFreedAxis *) search->axes->data;

  if (index >= search->n_asked || axes[index].size != 1)
    return FALSE;
  for (guint i = 0; i < index; i++)
    if (axes[i].axis == axes[index].axis && g_str_equal (axes[i].name, axes[index].name))
      return FALSE;
  return TRUE;
}

/* The axis of `input` that may belong with the freed one although it is 1, and so broadcasts; or -1. A
 * recurrent state has the batch on its second axis. */
static int
find_left_axis (const DsSearch *search, const DsTensor *input, const DsFreedAxis *freed)
{
  const DsTensorPremise *premise = g_hash_table_lookup (search->premises->tensors, input);

  if (input->role != DS_ROLE_INPUT || input->n_consumers == 0 || premise == NULL || premise->type == NULL
      || premise->constant != NULL)
    return -1;

  guint64 taken = 0;

  /* The model itself shares out such an input. */
  if (input->n_consumers == 1 && ds_node_acts_as (input->consumers[0], "Expand") && premise->type->rank == 1)
    return -1;

  for (guint i = 0; i < search->axes->len; i++)
    {
      const DsFreedAxis *other = &g_array_index (search->axes, DsFreedAxis, i);

      if (other->input == input && (other->is_formula || g_str_equal (other->name, freed->name)))
        return -1;
      taken |= (guint64) (other->input == input) << other->axis;
    }
  for (int axis = freed->axis; axis < MIN (premise->type->rank, MAX (freed->axis, 1) + 1); axis++)
    if (premise->type->dims[axis].size == 1 && (taken >> axis & 1) == 0)
      return axis;
  return -1;
}

void
ds_free_stated_inputs (DsSearch *search)
{
  const DsGraph *graph = search->model->graphs[0];

  for (guint i = 0; i < search->n_asked; i++)
    if (is_first_one (search, i))
      for (guint k = 0; k < graph->n_inputs; k++)
        {
          DsFreedAxis freed = g_array_index (search->axes, DsFreedAxis, i);

          freed.axis = find_left_axis (search, graph->inputs[k], &freed);
          freed.input = graph->inputs[k];
          if (freed.axis >= 0
              && ds_find_stated_for_tensor (search, freed.input, freed.name) == DS_STATED_FOLLOW)
            g_array_append_val (search->axes, freed);
        }
  search->n_stated = search->axes->len;
}

static void
decide_input (DsVisit *visit, const DsTensor *input, int axis, const char *name, DsOdds odds)
{
  ds_decide_tensor (visit, input, name, odds,
                    odds == DS_ODDS_PROVED ? _ ("Axis %d of the input “%s” must match, and becomes %s too.")
                                           : _ ("Axis %d of the input “%s” is 1, and may stand for %s too."),
                    axis, input->name, name);

  DsDecision *latest = &((DsDecisionRecord *) visit->decisions->data)->decision;

  if (latest->axis == NULL)
    latest->axis = ds_arena_printf (visit->arena, "%s:%d=%s", input->name, axis, name);
}

static void
check_inputs (DsVisit *visit)
{
  const DsSearch *search = visit->search;
  const DsGraph *graph = search->model->graphs[0];

  for (guint i = 0; i < search->axes->len; i++)
    {
      const DsFreedAxis *freed = &g_array_index (search->axes, DsFreedAxis, i);

      if (i >= search->n_asked)
        decide_input (visit, freed->input, freed->axis, freed->name,
                      i < search->n_stated ? DS_ODDS_UNLIKELY : DS_ODDS_PROVED);
      if (!is_first_one (search, i))
        continue;
      for (guint k = 0; k < graph->n_inputs; k++)
        if (find_left_axis (search, graph->inputs[k], freed) >= 0)
          decide_input (visit, graph->inputs[k], find_left_axis (search, graph->inputs[k], freed),
                        freed->name, DS_ODDS_UNLIKELY);
    }
}

/* Outputs. */

/* Nodes can be put after an output that nothing else reads, by way of a twin of its producer. */
static gboolean
can_append (const DsTensor *output)
{
  return output->producer != NULL && output->producer->n_subgraphs == 0 && output->producer->n_outputs == 1
         && output->n_consumers == 0;
}

static const DsTensor *
emit_twin (const DsVisit *visit)
{
  const DsTensor *output = visit->node->outputs[0], *replaced = ds_rebuild_resolve (visit->rebuild, output);

  return replaced != output ? NULL : ds_rebuild_copy_node (visit->rebuild, visit->node)->outputs[0];
}

/* Where the samples are among the factors of a run, or -1. */
static int
find_samples (const DsFreed *freed, DsFactors factors)
{
  for (int i = 0; i < factors.length; i++)
    if (ds_same (factors.items[i], ds_simplify (freed->symbol)))
      return i;
  return -1;
}

/* Brings the samples of each run to the front, and joins the runs behind them. */
static const DsTensor *
emit_by_sample (DsVisit *visit, const DsFreed *freed, int axis, DsRuns runs)
{
  DsShape shape = ds_visit_output_shape (visit, 0);
  DsExpr before = ds_shape_product (shape, 0, axis);
  const DsTensor *whole = emit_twin (visit),
                 **pieces = ds_arena_array (visit->arena, const DsTensor *, runs.count);

  for (int i = 0; i < runs.count; i++)
    {
      DsExpr outer = ds_factors_product (runs.runs[i], 0, find_samples (freed, runs.runs[i]));
      const DsTensor *run = runs.count == 1 ? whole
                                            : ds_emit_slice (visit, whole, axis, ds_runs_sum (runs, 0, i),
                                                             ds_runs_sum (runs, 0, i + 1));

      run = ds_emit_reshape (visit, run, DS_SHAPE (before, outer, freed->symbol, ds_int (-1)));
      run = ds_emit_transpose (visit, run, 4, (gint64[]){ 0, 2, 1, 3 });
      pieces[i] = ds_emit_reshape (visit, run, DS_SHAPE (ds_int (0), ds_int (0), ds_int (-1)));
    }
  return ds_emit_reshape (
      visit,
      runs.count == 1 ? pieces[0]
                      : ds_emit_with (visit, ds_emit (visit, "Concat", runs.count, pieces), "axis", 2),
      shape);
}

/* Samples behind a first axis of 1 may be there only because the search has dodged a node that works across
 * them. A recurrent state has them there in the input too. */
static gboolean
is_displaced (const DsVisit *visit, const DsTensor *output, int axis)
{
  const GArray *axes = visit->search->axes, *forks = visit->attempt->forks;
  gboolean has_dodged = visit->search->regroups
                        || ds_as_symbol (ds_simplify (ds_value_of (visit, output)->shape.dims[axis])) < 0;

  for (guint i = 0; i < axes->len; i++)
    {
      const DsFreedAxis *freed = &g_array_index (axes, DsFreedAxis, i);

      if (freed->axis == axis && freed->is_leading && !freed->is_formula)
        return FALSE;
    }
  for (guint i = 0; i < forks->len; i++)
    has_dodged |= g_hash_table_lookup (visit->search->picks, g_array_index (forks, DsFork, i).key) != NULL;
  return has_dodged && axis > 0 && ds_is (ds_value_of (visit, output)->shape.dims[0], 1);
}

static void
check_order (DsVisit *visit, const DsTensor *output, const DsFreed *freed, int axis)
{
  DsFactors factors = ds_factors_tidy (visit->sizes, ds_tensor_factors (visit->attempt, output, axis));
  DsRuns runs = find_samples (freed, factors) >= 0 ? (DsRuns){ 1, &factors }
                                                   : ds_recall_runs (ds_factors_size (factors));
  gboolean has_form =
      runs.count > 0 && can_append (output) && ds_rebuild_resolve (visit->rebuild, output) == output;

  if (find_samples (freed, factors) == 0)
    {
      if (!is_displaced (visit, output, axis))
        return;
      if (factors.length > 1 && visit->node != NULL
          && !g_hash_table_contains (visit->search->mixable, freed->name))
        ds_fail_by_mixing (visit, freed);
      else
        ds_decide_tensor (
            visit, output, "order", DS_ODDS_NO_FORM,
            _ ("The samples lie along axis %d of the output “%s”, and may be meant for the first."), axis,
            output->name);
      return;
    }
  for (int i = 0; i < runs.count; i++)
    has_form &= find_samples (freed, runs.runs[i]) >= 0;
  if (!ds_decide_tensor (
          visit, output, "order", has_form ? DS_ODDS_UNLIKELY : DS_ODDS_NO_FORM,
          _ ("The samples are interleaved along axis %d of the output “%s”, and may be meant to come one after another."),
          axis, output->name))
    return;
  ds_replace_output (visit, 0, emit_by_sample (visit, freed, axis, runs));
  ds_say_change (visit, _ ("its output is sorted by sample"));
}

/* The size that an axis of a constant output may stand for, or DS_UNKNOWN. */
static DsExpr
find_meant_size (const DsLiveSizes *sizes, DsExpr dim, int axis)
{
  DS_FOR_EACH_FREED (sizes, freed)
    if (axis == 0 && freed->is_leading && ds_is (dim, freed->old))
      return ds_simplify (freed->symbol);

  DsExpr size =
      ds_is_int (dim) && dim.constant > 1 ? ds_recall_size (sizes, dim.constant, DS_UNKNOWN) : DS_UNKNOWN;

  /* Each cell of an image may have several rows. */
  for (guint i = 0; i < sizes->known->len && ds_is_unknown (size) && ds_is_int (dim); i++)
    {
      const DsKnownSize *area = sizes->known->pdata[i];

      if (area->tensor == NULL && ds_is_int (area->old) && area->old.constant > 1 && dim.constant > 0)
        size = ds_mul (area->size, ds_exact_quotient (dim, area->old));
    }
  return ds_is_unknown (size) || ds_is_batch (size) ? DS_UNKNOWN : size;
}

/* The first input of its producer, or NULL. It is an earlier tensor, even in a graph with a cycle. */
static const DsTensor *
find_source (const DsTensor *tensor)
{
  const DsNode *node = tensor->role != DS_ROLE_CONSTANT ? tensor->producer : NULL;
  const DsTensor *source = node != NULL && node->n_inputs > 0 ? node->inputs[0] : NULL;

  return source != NULL && source->id < tensor->id ? source : NULL;
}

/* Such as the anchors beside the boxes of a detector. */
static void
check_constant_output (DsVisit *visit, const DsTensor *output)
{
  const DsTensor *constant = output, *tensor = NULL;
  DsValue value = *ds_value_of (visit, output);
  gboolean is_guess;

  while (find_source (constant) != NULL && ds_node_has_trait (constant->producer, DS_TRAIT_COPIES))
    constant = find_source (constant);
  value.shape.dims =
      ds_arena_copy (visit->arena, value.shape.dims, MAX (value.shape.rank, 0) * sizeof (DsExpr));
  for (int axis = 0; axis < value.shape.rank; axis++)
    {
      DsExpr size = find_meant_size (visit->sizes, value.shape.dims[axis], axis);
      const DsKnownSize *known = ds_find_known (size);

      if (ds_is_unknown (size))
        continue;

      DsFactors factors =
          known != NULL && known->factors.length > 0 ? known->factors : ds_factors_of (visit->sizes, size);
      DsRuns runs = can_append (output) && ds_attempt_is_constant (visit->attempt, constant)
                        ? ds_find_extension (visit->attempt, constant, axis, factors, NULL)
                        : (DsRuns){ 0 };

      if (!ds_decide_tensor (visit, output, "rows",
                             runs.count == 0                     ? DS_ODDS_NO_FORM
                             : ds_is (value.shape.dims[axis], 1) ? DS_ODDS_UNLIKELY
                                                                 : DS_ODDS_LIKELY,
                             _ ("The constant output “%s” may have a row for each place along %s."),
                             output->name, ds_text (visit, size)))
        continue;
      tensor = ds_emit_extension (visit, constant, tensor != NULL ? tensor : emit_twin (visit), &value, axis,
                                  runs, &is_guess);
      value.shape.dims[axis] = size;
    }
  if (tensor == NULL)
    return;
  ds_replace_output (visit, 0, tensor);
  ds_rebuild_forget_dims (visit->rebuild, output, G_MAXUINT64);
  ds_say_change (visit, _ ("its output grows to %s"),
                 ds_list_text (visit, (DsList){ value.shape.rank, value.shape.dims }));
}

/* Such as the length of the input, given beside the result. Where inference has lost the numbers, those that
 * they were made from speak for them. */
static void
check_constant_items (DsVisit *visit, const DsTensor *output)
{
  const DsTensor *source = output;

  while (ds_value_of (visit, source)->items == NULL && find_source (source) != NULL)
    source = find_source (source);

  const DsValue *value = ds_value_of (visit, source);
  double number;

  for (int i = 0; value->items != NULL && value->shape.rank <= 1
                  && i < MIN (ds_shape_count_items (value->shape), DS_MAX_RANK);
       i++)
    {
      DsExpr size = ds_to_double (value->items[i], &number) && ds_is_int (value->items[i]) && number > 1
                        ? ds_recall_size (visit->sizes, value->items[i].constant, DS_UNKNOWN)
                        : DS_UNKNOWN;

      if (!ds_is_unknown (size))
        ds_decide_tensor (visit, output, "value", DS_ODDS_NO_FORM,
                          _ ("The %g in the constant output “%s” may stand for %s."), number, output->name,
                          ds_text (visit, size));
    }
}

void
ds_check_ends (DsAttempt *attempt)
{
  const DsModel *model = attempt->search->model;
  DsVisit *nowhere = &attempt->visits[model->n_nodes];

  *nowhere = ds_visit_make (attempt);
  check_inputs (nowhere);
  for (guint i = 0; i < model->graphs[0]->n_outputs; i++)
    {
      const DsTensor *output = model->graphs[0]->outputs[i];

      if (output == NULL)
        continue;

      DsVisit *visit = output->producer != NULL ? &attempt->visits[output->producer->id] : nowhere;
      DsShape shape = ds_attempt_value (attempt, output)->shape;
      DsTrace trace = ds_trace_of (nowhere, output);

      if (!trace.is_fed && !trace.is_tainted)
        {
          check_constant_items (visit, output);
          check_constant_output (visit, output);
        }
      for (int axis = 0; axis < shape.rank; axis++)
        DS_FOR_EACH_FREED (&attempt->sizes, freed)
          if (ds_freed_is_samples (freed) && freed->is_leading && ds_freed_is_in (freed, shape.dims[axis]))
            check_order (visit, output, freed, axis);
    }
}
