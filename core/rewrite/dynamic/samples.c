/* Sees that each node keeps samples apart: a model that runs but mixes them up is worse than none. */
#include "rewrite/dynamic/rules.h"

/* Where the samples lie in a node's first output. */
typedef struct
{
  int axis;
  DsExpr stride; /* how many places along the axis each sample takes */
} Position;

/* The first axis of `input` that holds `freed`, or -1. */
static int
find_axis (const DsVisit *visit, int input, const DsFreed *freed)
{
  for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
    if (ds_freed_is_in (freed, visit->inputs[input]->shape.dims[axis]))
      return axis;
  return -1;
}

/* Moves the outermost factor of axis `from` over axes of size 1 to axis `to`. If that is negative, the input
 * gets as many more axes. */
static void
move_samples (DsVisit *visit, int input, const DsFreed *freed, int from, int to)
{
  DsShape old = ds_visit_shape (visit, input);
  DsFactors source = ds_factors_tidy (visit->sizes, ds_visit_factors (visit, input, from)),
            factors[DS_MAX_RANK] = { 0 };
  int added = MAX (-to, 0);

  if (old.rank + added > DS_MAX_RANK || !ds_same (ds_list_item (source, 0), ds_simplify (freed->symbol))
      || !ds_is (ds_shape_product (old, MAX (to, 0), from), 1))
    return;

  DsShape shape = ds_shape_along (visit, old.rank + added, 0, ds_int (1));

  for (int axis = 0; axis < old.rank; axis++)
    factors[added + axis] = ds_visit_factors (visit, input, axis);
  factors[added + to] = (DsFactors){ 1, source.items };
  factors[added + from] = source.length > 1 ? (DsFactors){ source.length - 1, source.items + 1 }
                                            : ds_factors_of (visit->sizes, ds_int (1));
  for (int axis = 0; axis < shape.rank; axis++)
    shape.dims[axis] = ds_factors_size (factors[axis]);
  ds_decide (visit, ds_input_topic (visit, input), DS_ODDS_PROVED, _ ("“%s” holds one sample"),
             visit->node->inputs[input]->name);
  ds_change_input (visit, input, ds_emit_reshape (visit, ds_get_input (visit, input), shape), shape, factors);
  ds_say_change (visit, _ ("“%s” is reshaped from %s to %s"), visit->node->inputs[input]->name,
                 ds_list_text (visit, (DsList){ old.rank, old.dims }),
                 ds_list_text (visit, (DsList){ shape.rank, shape.dims }));
}

/* The route of the samples in `input`, if it has them. */
static DsRoute
find_route (const DsVisit *visit, int input, const DsFreed *freed)
{
  int axis = find_axis (visit, input, freed);

  return axis >= 0 ? ds_visit_route (visit, input, axis) : (DsRoute){ DS_ROUTE_IGNORED, -1 };
}

/* With one sample, [1, 8, 6] and [8, 6] broadcast alike, and [1, 8] is one row however it was made. So
 * optimisers drop the Reshapes between them, which are put back here. */
static void
regroup (DsVisit *visit, const DsFreed *freed)
{
  int n_inputs = (int) visit->node->n_inputs, first = DS_MAX_RANK;

  for (int input = 0; input < n_inputs; input++)
    if (ds_route_is_tie (find_route (visit, input, freed)))
      first = MIN (first, find_route (visit, input, freed).to);
  for (int input = 0; input < n_inputs; input++)
    {
      DsRoute route = find_route (visit, input, freed);
      int axis = find_axis (visit, input, freed), to = axis - 1;

      /* An axis that holds the samples alone broadcasts as it is, and may be meant to pair each with each. */
      if (ds_route_is_tie (route) && route.to > first && ds_node_has_trait (visit->node, DS_TRAIT_ALIGNS)
          && !ds_same (visit->inputs[input]->shape.dims[axis], ds_simplify (freed->symbol)))
        move_samples (visit, input, freed, axis, axis - (route.to - first));
      while (to >= 0 && !ds_route_is_tie (ds_visit_route (visit, input, to)))
        to--;
      if (route.kind > DS_ROUTE_MERGED && to >= 0)
        move_samples (visit, input, freed, axis, to);
    }
}

void
ds_regroup_samples (DsVisit *visit)
{
  DS_FOR_EACH_FREED (visit->sizes, freed)
    if (visit->search->regroups && freed->is_leading && freed->old == 1
        && !g_hash_table_contains (visit->search->mixable, freed->name))
      regroup (visit, freed);
}

static gboolean
is_whole_blocks (DsExpr size, DsExpr block)
{
  return ds_is_int (ds_exact_quotient (size, block));
}

/* Joining runs that all hold the samples mixes none, though it interleaves them. */
static gboolean
is_cut_between_samples (const DsVisit *visit, const DsFreed *freed, int input, int axis)
{
  DsExpr block = ds_factors_size (ds_factors_block (ds_visit_factors (visit, input, axis)));
  gboolean joins = ds_node_acts_as (visit->node, "Concat");

  for (guint i = 0; i < visit->node->n_outputs; i++)
    if (visit->node->outputs[i] != NULL
        && !is_whole_blocks (ds_shape_dim (ds_visit_output_shape (visit, i), axis),
                             joins ? ds_simplify (freed->symbol) : block))
      return joins
             && !ds_is_unknown (
                 ds_exact_quotient (ds_shape_dim (ds_visit_output_shape (visit, i), axis), freed->symbol));
  return !ds_node_acts_as (visit->node, "Slice") || ds_visit_tensor (visit, 1) == NULL
         || is_whole_blocks (
             ds_list_item (ds_visit_items (visit, 1), ds_operation_find_item (&visit->operation, axis)),
             block);
}

static gboolean
keeps_apart (const DsVisit *visit, const DsFreed *freed, int input, int axis, DsRoute route)
{
  DsExpr output = ds_shape_dim (ds_visit_output_shape (visit, 0), route.to);

  if (route.kind == DS_ROUTE_IGNORED || visit->output_factors != NULL)
    return TRUE;

  /* Past a tensor of unknown rank, nothing can be checked. */
  if (visit->node->n_outputs > 0 && ds_value_of (visit, visit->node->outputs[0])->kind == DS_KIND_TENSOR
      && ds_visit_output_shape (visit, 0).rank < 0)
    return FALSE;
  if (route.kind == DS_ROUTE_PICKED)
    return input == 0 ? (visit->listed_axes >> axis & 1) != 0 : visit->listed_axes != 0;
  if (route.kind == DS_ROUTE_CUT)
    return is_cut_between_samples (visit, freed, input, axis);
  if (route.kind == DS_ROUTE_RESIZED)
    return ds_proves_equal (visit->inputs[input]->shape.dims[axis], output);
  if (route.kind == DS_ROUTE_UNKNOWN)
    return visit->operation.row == NULL;
  return route.kind == DS_ROUTE_MERGED || (ds_route_is_tie (route) && !ds_is (output, 1));
}

static DsExpr
find_stride (const DsFreed *freed, DsFactors factors)
{
  int inner = factors.length;

  while (inner > 0 && !ds_freed_is_in (freed, factors.items[inner - 1]))
    inner--;
  return ds_factors_product (factors, inner, factors.length);
}

/* All the inputs that hold samples must also bring them to one place. */
static gboolean
mixes (const DsVisit *visit, const DsFreed *freed)
{
  Position met = { -1 };

  for (int input = 0; input < (int) visit->node->n_inputs; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        if (!ds_freed_is_in (freed, visit->inputs[input]->shape.dims[axis]))
          continue;

        DsRoute route = ds_visit_route (visit, input, axis);

        if (!keeps_apart (visit, freed, input, axis, route))
          return TRUE;
        if (!ds_route_is_tie (route))
          continue;

        Position position = { route.to, find_stride (freed, ds_visit_factors (visit, input, axis)) };

        if (met.axis >= 0 && (met.axis != position.axis || !ds_proves_equal (met.stride, position.stride)))
          return TRUE;
        met = position;
      }
  return FALSE;
}

/* The search first looks for a reading in which no node mixes. One warning is enough, but each pass over a
 * loop's body must give it anew. */
void
ds_check_samples (DsVisit *visit)
{
  DsSearch *search = visit->search;

  DS_FOR_EACH_FREED (visit->sizes, freed)
    {
      if (freed->mixer != visit->node && !(ds_freed_is_samples (freed) && mixes (visit, freed)))
        continue;

      /* Only a batch of 1 is taken for granted, so only that proves anything. */
      if (g_hash_table_contains (search->mixable, freed->name)
          || (search->tried_id != NULL
              && (!(freed->is_leading && freed->old == 1)
                  || ds_find_stated (visit, "shape") == DS_STATED_KEEP)))
        {
          freed->mixer = visit->node;
          ds_decide (visit, "axis", DS_ODDS_NO_FORM,
                     _ ("it works across %s, whose places may be separate samples"), freed->name);
        }
      else
        ds_fail_by_mixing (visit, freed);
    }
}
