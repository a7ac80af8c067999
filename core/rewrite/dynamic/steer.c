/* Corrects the sizes that a node states for an axis of its input, once that axis is live. */
#include "rewrite/dynamic/routes.h"

enum
{
  RESIZE_SIZES = 3,
};

static int
find_axis (DsList axes, int axis, int rank)
{
  for (int i = 0; i < axes.length; i++)
    if (ds_is (axes.items[i], axis) || ds_is (axes.items[i], axis - rank))
      return i;
  return -1;
}

int
ds_visit_find_item (const DsVisit *visit, int axis)
{
  const DsNode *node = visit->node;
  const Onnx__AttributeProto *axes = ds_node_find_attribute (node, "axes");
  const Onnx__AttributeProto *starts = ds_node_find_attribute (node, "starts");
  int rank = ds_visit_shape (visit, 0).rank;

  for (gsize i = 0; axes != NULL && i < axes->n_ints; i++)
    if (axes->ints[i] == axis || axes->ints[i] == axis - rank)
      return (int) i;
  if (axes != NULL)
    return -1;
  if (!ds_node_is (node, "Slice"))
    return axis;
  if (node->n_inputs > 3 && node->inputs[3] != NULL)
    return find_axis (ds_visit_items (visit, 3), axis, rank);

  DsExpr count =
      starts != NULL ? ds_int ((gint64) starts->n_ints) : ds_shape_dim (ds_visit_shape (visit, 1), 0);

  return !ds_is_int (count) || axis < count.constant ? axis : -1;
}

/* `number` as a count of the blocks that the axis is made of, or DS_UNKNOWN. */
static DsExpr
count_in_blocks (DsLiveAxis live, gint64 number)
{
  DsExpr block = ds_factors_block (live.trial, ds_visit_factors (live.trial, live.visit, 0, live.axis));

  return ds_mul (ds_exact_quotient (ds_int (number), ds_trial_old (live.trial, block)), block);
}

/* The size of the first runs of a joined axis, if that was `number`; or DS_UNKNOWN. */
static DsExpr
find_seam (DsLiveAxis live, gint64 number)
{
  DsParts parts = ds_trial_recall_parts (live.trial, live.size);

  for (int i = 1; i <= parts.count; i++)
    if (ds_is (ds_trial_old (live.trial, ds_parts_sum (parts, 0, i)), number))
      return ds_parts_sum (parts, 0, i);
  return DS_UNKNOWN;
}

/* These operators are told their output's shape, which has the batch and channels of their input. */
static void
steer_output_shape (DsLiveAxis live)
{
  guint input = ds_node_is (live.visit->node, "MaxUnpool") ? 2 : 1;

  if (live.axis < (int) input
      && ds_is (ds_list_item (ds_visit_items (live.visit, input), live.axis), live.old_size))
    ds_visit_set_item (live.trial, live.visit, input, live.axis, live.size);
}

/* An Expand leaves an axis as it is where its target says 1. */
static void
steer_expand (DsLiveAxis live)
{
  DsList target = ds_visit_items (live.visit, 1);
  int index = live.axis + target.length - ds_visit_shape (live.visit, 0).rank;
  DsExpr item = ds_list_item (target, index);

  if (ds_is (item, live.old_size))
    ds_visit_set_item (live.trial, live.visit, 1, index, ds_int (1));
  else if (ds_is_int (item) && item.constant != 1)
    ds_trial_fail (live.trial, live.visit->node, _ ("it stretches %s to a fixed size of %lld"),
                   ds_print (live.trial->algebra, live.size), (long long) item.constant);
}

/* Most bounds count from the start, and stay. One that was the end, the edge of a block, a seam or the size
 * of another tensor goes with that. */
static void
steer_bound (DsLiveAxis live, guint input, int index)
{
  DsExpr bound = ds_list_item (ds_visit_items (live.visit, input), index);
  gint64 number = bound.constant;
  gint64 end = live.visit->inputs[input]->elem == DS_ELEM_INT32 ? G_MAXINT32 : G_MAXINT64;

  if (!ds_is_int (bound) || number == 0 || number > live.old_size || number < -live.old_size)
    return;

  DsExpr moved = number == live.old_size ? ds_int (end) : count_in_blocks (live, number);

  if (number == -live.old_size && live.old_size == 1)
    return;
  if (ds_is_unknown (moved))
    moved = find_seam (live, number > 0 ? number : live.old_size + number);
  if (number < 0 && ds_is_int (ds_sub (live.size, moved)))
    return;
  if (ds_is_unknown (moved) && number > live.old_size / 2)
    moved = ds_trial_recall (live.trial, number, live.size);
  if (!ds_is_unknown (moved))
    ds_visit_set_item (live.trial, live.visit, input, index, moved);
  else if (live.old_size >= DS_SHORTEST_TELLING_AXIS && number >= live.old_size - live.old_size / 2)
    ds_trial_doubt (live.trial, live.visit->node, number, live.size);
}

static void
steer_slice (DsLiveAxis live)
{
  const DsNode *node = live.visit->node;
  const Onnx__AttributeProto *ends = ds_node_find_attribute (node, "ends");
  int index = ds_visit_find_item (live.visit, live.axis);
  DsExpr step = ds_list_item (ds_visit_items (live.visit, 4), index);

  if (index >= 0 && ends != NULL && (gsize) index < ends->n_ints && ends->ints[index] == live.old_size)
    ds_trial_fail (live.trial, node, _ ("before opset 10, its bounds cannot be computed"));
  if (index < 0 || node->n_inputs < 3)
    return;
  steer_bound (live, 1, index);
  if (!ds_is_int (step) || step.constant > 0)
    steer_bound (live, 2, index);
}

static void
steer_split (DsLiveAxis live)
{
  DsList sizes = ds_visit_items (live.visit, 1);

  if (ds_route (live.visit, 0, live.axis).kind != DS_ROUTE_CUT || !ds_list_is_ints (sizes))
    return;

  gint64 start = 0;

  for (int i = 0; i < sizes.length; i++)
    {
      gint64 end = start + CLAMP (sizes.items[i].constant, 0, live.old_size - start);
      DsExpr size = count_in_blocks (live, sizes.items[i].constant);

      if (ds_is_unknown (size))
        size = ds_sub (find_seam (live, end), start > 0 ? find_seam (live, start) : ds_int (0));
      start = end;
      if (ds_is_unknown (size))
        size = ds_trial_recall (live.trial, sizes.items[i].constant, live.size);
      if (!ds_is_unknown (size))
        ds_visit_set_item (live.trial, live.visit, 1, i, size);
    }
}

/* The new size is that of another tensor, a multiple or a fraction of the input's or, if later nodes rule
 * those out, truly fixed. */
static void
steer_resize (DsLiveAxis live)
{
  int index = ds_visit_find_item (live.visit, live.axis);
  DsExpr item = ds_list_item (ds_visit_items (live.visit, RESIZE_SIZES), index);

  if (!ds_is_int (item))
    return;

  DsExpr fraction = ds_exact_quotient (ds_int (live.old_size), item);
  DsExpr recalled = ds_trial_recall_side (live.trial, item.constant, live.size);
  DsExpr readings[] = {
    recalled,
    ds_mul (ds_exact_quotient (item, ds_int (live.old_size)), live.size),
    ds_floordiv (live.size, fraction),
    item,
  };
  guint count = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (readings); i++)
    if (!ds_is_unknown (readings[i]))
      readings[count++] = readings[i];

  DsExpr size = item.constant == live.old_size
                    ? live.size
                    : readings[ds_trial_ask (live.trial, live.visit, live.size, readings[0], count)];

  if (ds_is_int (size) && count == 1)
    ds_trial_doubt (live.trial, live.visit->node, item.constant, live.size);
  else if (ds_same (size, ds_floordiv (live.size, fraction)))
    ds_trial_sight_part (live.trial, live.size, fraction.constant);
  if (ds_is_int (size))
    ds_warn_of_kept (live.trial, live.visit, RESIZE_SIZES, live.size);
  else if (item.constant == live.old_size ? !ds_trial_find_freed (live.trial, live.size)->is_leading
                                          : !ds_same (size, recalled))
    ds_warn_of_guess (live.trial, live.visit, RESIZE_SIZES, item.constant, size);
  ds_visit_set_item (live.trial, live.visit, RESIZE_SIZES, index, size);
}

/* An index of the last place may mean the last, or that very place. */
static void
steer_gather (DsLiveAxis live)
{
  DsList indices = ds_visit_items (live.visit, 1);
  const DsTensor *tensor = live.visit->node->n_inputs > 1 ? live.visit->node->inputs[1] : NULL;
  const DsFreed *freed = ds_trial_find_freed (live.trial, live.size);

  if (ds_route (live.visit, 0, live.axis).kind != DS_ROUTE_PICKED || tensor == NULL)
    return;
  live.visit->gathers_by_sample = ds_steer_flat_indices (live);
  if (live.visit->gathers_by_sample || (freed->is_leading && !live.trial->plan->is_lenient)
      || live.old_size < DS_SHORTEST_TELLING_AXIS)
    return;
  for (int i = 0; i < indices.length; i++)
    if (ds_is (indices.items[i], live.old_size - 1))
      ds_trial_doubt (live.trial, live.visit->node, live.old_size - 1, live.size);
  if (indices.length < 0 && !live.trial->tainted[tensor->id])
    ds_trial_fail (live.trial, live.visit->node, _ ("it takes or adds fixed places along %s"), freed->name);
}

static const struct
{
  const char *op;
  void (*steer) (DsLiveAxis live);
} steerers[] = {
  { "Expand", steer_expand },
  { "Gather", steer_gather },
  { "Resize", steer_resize },
  { "Slice", steer_slice },
  { "Split", steer_split },
  { "GridSample", ds_doubt_grid },
  { "Pad", ds_doubt_pad },
  { "Conv", ds_doubt_window },
  { "AveragePool", ds_doubt_window },
  { "LpPool", ds_doubt_window },
  { "MaxPool", ds_doubt_window },
  { "AffineGrid", steer_output_shape },
  { "MaxUnpool", steer_output_shape },
};

void
ds_trial_steer (DsTrial *trial, DsVisit *visit)
{
  DsShape shape = ds_visit_shape (visit, 0);

  if (ds_node_is (visit->node, "Reshape"))
    ds_steer_reshape (trial, visit);
  if (ds_node_is (visit->node, "GatherND") || ds_node_is (visit->node, "ScatterND"))
    ds_steer_indices (trial, visit);
  ds_doubt_numbers (trial, visit);
  for (int axis = 0; axis < shape.rank; axis++)
    {
      if (!ds_trial_is_live (trial, shape.dims[axis]))
        continue;

      DsExpr old = ds_trial_old (trial, shape.dims[axis]);

      for (gsize i = 0; i < G_N_ELEMENTS (steerers) && ds_is_int (old); i++)
        if (ds_node_is (visit->node, steerers[i].op))
          steerers[i].steer (
              (DsLiveAxis){ trial, visit, axis, ds_simplify (shape.dims[axis]), old.constant });
    }
}
