/* An assignment to a slice is exported as a ScatterND whose indices list every place, and picking from each
 * sample as such a GatherND. Here the indices are made to list as many places as there are. */
#include "rewrite/dynamic/trial.h"

enum
{
  DATA,
  INDICES,
  UPDATES,
};

/* The axis of the indices that is to count the one sample of old; or -1. Best is one that holds the samples
 * already, and next the one with the data's own number. */
static int
find_sample_axis (const DsVisit *visit, int n_axes, int coordinate, DsExpr size)
{
  DsShape indices = ds_visit_shape (visit, INDICES);
  int best = -1;

  for (int axis = 0; axis < n_axes; axis++)
    {
      if (ds_same (indices.dims[axis], size))
        return axis;
      if (!ds_is (indices.dims[axis], 1))
        continue;
      if (ds_same (ds_shape_dim (ds_visit_shape (visit, UPDATES), axis), size))
        return axis;
      if (best < 0 || axis == coordinate)
        best = axis;
    }
  return best;
}

/* Whether that axis of the indices has `size`, or will in the next trial. */
static gboolean
grow_indices (DsTrial *trial, DsVisit *visit, int axis, DsExpr size, gint64 stride)
{
  DsExpr length = ds_visit_shape (visit, INDICES).dims[axis];

  if (ds_is_int (length) && ds_same (length, ds_trial_old (trial, size))
      && ds_trial_trace_back (trial, visit->node, INDICES, axis, (DsFactors){ 1, &size }, stride) == NULL
      && trial->is_outdated)
    ds_visit_stretch (trial, visit, DS_CHANGE_CONTINUE, INDICES, axis, size);
  return ds_same (ds_visit_shape (visit, INDICES).dims[axis], size);
}

/* With one place, every valid coordinate is that place's, so it can be replaced unread. With more, the
 * indices must grow where they are made. */
static void
list_places (DsTrial *trial, DsVisit *visit, int coordinate, DsExpr size)
{
  int n_lists = ds_visit_shape (visit, INDICES).rank - 1;
  DsExpr old_size = ds_trial_old (trial, size);
  int axis = find_sample_axis (visit, n_lists, coordinate, size);

  if (ds_is (old_size, 1) && axis >= 0)
    ds_visit_stretch (trial, visit, DS_CHANGE_INDEX, INDICES, axis, size)->coordinate = coordinate;
  else if (coordinate < n_lists && !grow_indices (trial, visit, coordinate, size, 1)
           && ds_same (ds_visit_shape (visit, INDICES).dims[coordinate], old_size))
    ds_warn_of_kept (trial, visit, INDICES, size);
}

void
ds_steer_indices (DsTrial *trial, DsVisit *visit)
{
  DsShape data = ds_visit_shape (visit, DATA);
  DsExpr depth = ds_shape_dim (ds_visit_shape (visit, INDICES), -1);
  int n_lists = ds_visit_shape (visit, INDICES).rank - 1;

  if (!ds_is_int (depth) || depth.constant > data.rank || ds_node_int (visit->node, "batch_dims", 0) != 0)
    return;
  for (int axis = 0; axis < depth.constant; axis++)
    {
      DsExpr size = data.dims[axis];
      DsExpr written = axis < n_lists ? ds_shape_dim (ds_visit_shape (visit, UPDATES), axis) : DS_UNKNOWN;

      /* What is written into, such as a tensor of zeros, may itself have to grow. */
      if (ds_trial_is_live (trial, written) && ds_same (ds_trial_old (trial, written), size))
        {
          size = written;
          ds_trial_tie (trial, visit, DATA, axis, UPDATES, axis);
        }
      if (ds_trial_is_live (trial, size))
        list_places (trial, visit, axis, size);
    }
}

static gboolean
grow_any_axis (DsLiveAxis live, DsExpr size, gint64 stride)
{
  for (int axis = 0; axis < ds_visit_shape (live.visit, INDICES).rank; axis++)
    if (grow_indices (live.trial, live.visit, axis, size, stride))
      return TRUE;
  return FALSE;
}

/* Indexing by two axes is exported as a Gather from the flattened pair, at row * stride + column. */
gboolean
ds_steer_flat_indices (DsLiveAxis live)
{
  DsFactors factors = ds_visit_factors (live.trial, live.visit, DATA, live.axis);
  int rank = ds_visit_shape (live.visit, INDICES).rank;

  while (factors.count > 1 && ds_is (factors.factors[0], 1))
    factors = (DsFactors){ factors.count - 1, factors.factors + 1 };

  DsExpr rows = ds_simplify (factors.factors[0]);
  DsExpr stride = ds_exact_quotient (live.size, rows);
  gboolean has_one_row = ds_is (ds_trial_old (live.trial, rows), 1);
  int axis = find_sample_axis (live.visit, rank, 0, rows);

  if (ds_is_unknown (stride) || rank < 1)
    return FALSE;

  gint64 old_stride = ds_trial_old (live.trial, stride).constant;

  if (!has_one_row && !ds_is_int (stride))
    return ds_trial_doubt (live.trial, live.visit->node, old_stride, stride);
  if (!has_one_row)
    return ds_trial_is_live (live.trial, rows) && grow_any_axis (live, rows, old_stride);
  if (axis < 0
      || (ds_trial_is_live (live.trial, stride) && !live.trial->tainted[live.visit->node->inputs[INDICES]->id]
          && !grow_any_axis (live, stride, 1)))
    return FALSE;
  ds_visit_stretch (live.trial, live.visit, DS_CHANGE_OFFSET, INDICES, axis, rows)->stride = stride;
  return TRUE;
}
