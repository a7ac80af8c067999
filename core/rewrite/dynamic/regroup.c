/* With one sample, [1, 8, 6] and [8, 6] broadcast alike, and any of several neighbouring 1s may be squeezed,
 * so optimisers drop the Reshapes between them. Here such a Reshape is put back. */
#include "rewrite/dynamic/routes.h"

/* The first axis of `input` that holds `freed`, or -1. */
static int
find_axis (const DsVisit *visit, guint input, const DsFreed *freed)
{
  DsShape shape = ds_visit_shape (visit, input);

  for (int axis = 0; axis < shape.rank; axis++)
    if (ds_freed_is_in (freed, shape.dims[axis]))
      return axis;
  return -1;
}

/* Moves the outermost factor of axis `from` over axes of size 1 to axis `to`. If that is negative, the input
 * gets as many more axes. */
static void
move_samples (DsTrial *trial, DsVisit *visit, guint input, const DsFreed *freed, int from, int to)
{
  /* The axes of an earlier patch would no longer be the input's. */
  for (const GSList *link = visit->patches; link != NULL; link = link->next)
    if (((const DsPatch *) link->data)->input == input)
      return;

  DsShape shape = ds_visit_shape (visit, input);
  DsFactors source = ds_factors_tidy (trial, ds_visit_factors (trial, visit, input, from));
  DsFactors layout[DS_MAX_RANK];
  int added = MAX (-to, 0);

  if (shape.rank + added > DS_MAX_RANK || source.count == 0
      || !ds_same (source.factors[0], ds_simplify (freed->symbol))
      || !ds_is (ds_shape_product (shape, MAX (to, 0), from), 1))
    return;
  for (int axis = -added; axis < shape.rank; axis++)
    layout[added + axis] =
        axis < 0 ? ds_factors_of (trial, ds_int (1)) : ds_visit_factors (trial, visit, input, axis);
  layout[added + to] = (DsFactors){ 1, source.factors };
  layout[added + from] = source.count > 1 ? (DsFactors){ source.count - 1, source.factors + 1 }
                                          : ds_factors_of (trial, ds_int (1));
  ds_visit_regroup (trial, visit, input, shape.rank + added, layout);
}

/* The axis of the output to which `input` brings the samples, or -1. */
static int
find_destination (const DsVisit *visit, guint input, const DsFreed *freed)
{
  int axis = find_axis (visit, input, freed);
  DsRoute route = axis >= 0 ? ds_route (visit, input, axis) : (DsRoute){ DS_ROUTE_IGNORED, -1 };

  return ds_route_is_tie (route) ? route.to : -1;
}

static void
align_inputs (DsTrial *trial, DsVisit *visit, const DsFreed *freed)
{
  int first = DS_MAX_RANK;

  for (guint input = 0; input < visit->node->n_inputs; input++)
    {
      int to = find_destination (visit, input, freed);

      if (to >= 0)
        first = MIN (first, to);
    }
  for (guint input = 0; input < visit->node->n_inputs; input++)
    {
      int distance = find_destination (visit, input, freed) - first, axis = find_axis (visit, input, freed);

      /* An axis that holds the samples alone broadcasts as it is, and may be meant to pair each with each. */
      if (distance > 0 && !ds_same (ds_visit_shape (visit, input).dims[axis], ds_simplify (freed->symbol)))
        move_samples (trial, visit, input, freed, axis, axis - distance);
    }
}

static void
dodge_squeeze (DsTrial *trial, DsVisit *visit, const DsFreed *freed)
{
  int axis = find_axis (visit, 0, freed);

  if (axis > 0 && ds_route (visit, 0, axis).kind == DS_ROUTE_COMBINED
      && ds_route (visit, 0, axis - 1).kind == DS_ROUTE_KEPT)
    move_samples (trial, visit, 0, freed, axis, axis - 1);
}

void
ds_trial_regroup (DsTrial *trial, DsVisit *visit)
{
  /* Other operators give each axis a meaning of its own. */
  gboolean aligns_axes = visit->node->n_inputs > 1 && ds_node_aligns_inputs (visit->node);

  for (guint i = 0; i < trial->freed->len && trial->plan->is_lenient; i++)
    {
      const DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);

      if (!freed->is_leading || !ds_freed_is_samples (freed))
        continue;
      if (aligns_axes)
        align_inputs (trial, visit, freed);
      else if (ds_node_is (visit->node, "Squeeze"))
        dodge_squeeze (trial, visit, freed);
    }
}
