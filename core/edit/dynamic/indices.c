/* An assignment to a slice is exported as a ScatterND whose indices list every sample. Here they are made to
 * list as many as there are. */
#include "edit/dynamic/trial.h"

/* With one sample, every valid coordinate is that sample's. With more, the indices must show it. */
static gboolean
can_count (DsLiveAxis live, int axis)
{
  DsExpr size = ds_visit_shape (live.visit, 1).dims[axis];
  const DsTensor *indices = live.visit->node->inputs[1];

  if (live.old_size == 1)
    return ds_is (size, 1) || ds_same (size, live.size);
  return ds_is (size, live.old_size)
         && ds_constant_counts (live.trial->plan->model, indices, axis, live.axis);
}

/* The lower, the likelier. */
static int
rate (DsLiveAxis live, int axis)
{
  for (guint input = 1; input <= 2; input++)
    if (ds_same (ds_shape_dim (ds_visit_shape (live.visit, input), axis), live.size))
      return 0;
  return axis == live.axis ? 1 : 2;
}

void
ds_steer_indices (DsLiveAxis live)
{
  DsShape indices = ds_visit_shape (live.visit, 1);
  DsExpr depth = ds_shape_dim (indices, -1);
  int best = -1;

  if (!ds_is_int (depth) || live.axis >= depth.constant || depth.constant > DS_MAX_RANK
      || ds_node_int (live.visit->node, "batch_dims", 0) != 0)
    return;
  for (int axis = 0; axis < indices.rank - 1; axis++)
    if ((best < 0 || rate (live, axis) < rate (live, best)) && can_count (live, axis))
      best = axis;
  if (best >= 0)
    ds_visit_stretch (live.trial, live.visit, DS_CHANGE_INDEX, 1, best, live.size)->coordinate = live.axis;
}
