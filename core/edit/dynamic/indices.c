/* An assignment to a slice is exported as a ScatterND whose indices list every place, and picking from each
 * sample as such a GatherND. Here the indices are made to list as many places as there are. */
#include "edit/dynamic/trial.h"

enum
{
  DATA,
  INDICES,
  UPDATES,
};

/* The axis of the indices that is to count the one sample of old; or -1. Best is one that holds the samples
 * already, and next the one with the data's own number. */
static int
find_sample_axis (const DsVisit *visit, int coordinate, DsExpr size)
{
  DsShape indices = ds_visit_shape (visit, INDICES);
  int best = -1;

  for (int axis = 0; axis < indices.rank - 1; axis++)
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

/* With one place, every valid coordinate is that place's, so it can be replaced unread. With more, the
 * indices must grow where they are made. */
static void
list_places (DsTrial *trial, DsVisit *visit, int coordinate, DsExpr size)
{
  DsShape indices = ds_visit_shape (visit, INDICES);
  DsExpr old_size = ds_trial_old (trial, size);
  int axis = find_sample_axis (visit, coordinate, size);

  if (ds_is (old_size, 1) && axis >= 0)
    ds_visit_stretch (trial, visit, DS_CHANGE_INDEX, INDICES, axis, size)->coordinate = coordinate;
  else if (coordinate < indices.rank - 1 && ds_same (indices.dims[coordinate], old_size)
           && ds_trial_trace_back (trial, visit->node, INDICES, coordinate, (DsFactors){ 1, &size }) == NULL
           && trial->is_outdated)
    ds_visit_stretch (trial, visit, DS_CHANGE_REPEAT, INDICES, coordinate, size);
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
