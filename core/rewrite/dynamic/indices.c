/* Indices that list the places of an axis, or pick from each sample. An assignment to a slice is exported as
 * a ScatterND that lists every place, and indexing by two axes as a Gather from the flattened pair. */
#include "rewrite/dynamic/grow.h"
#include "rewrite/dynamic/rules.h"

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
    if (ds_same (indices.dims[axis], size)
        || (ds_is (indices.dims[axis], 1)
            && ds_same (ds_shape_dim (ds_visit_shape (visit, UPDATES), axis), size)))
      return axis;
    else if (ds_is (indices.dims[axis], 1) && (best < 0 || axis == coordinate))
      best = axis;
  return best;
}

/* Whether that axis of the indices has `size`, or will in the next attempt. */
static gboolean
grow_indices (DsVisit *visit, int axis, DsExpr size, gint64 stride)
{
  DsExpr length = ds_visit_shape (visit, INDICES).dims[axis];
  DsFactors factors = ds_factors_of (visit->sizes, size);

  if (ds_is_int (length) && ds_same (length, ds_old (size))
      && ds_grow (visit, INDICES, axis, factors, stride) == NULL && visit->attempt->is_outdated)
    ds_change_axis (visit, INDICES, NULL, axis, factors);
  return ds_same (ds_visit_shape (visit, INDICES).dims[axis], size);
}

static gboolean
grow_any_axis (DsVisit *visit, DsExpr size, gint64 stride)
{
  for (int axis = 0; axis < ds_visit_shape (visit, INDICES).rank; axis++)
    if (grow_indices (visit, axis, size, stride))
      return TRUE;
  return FALSE;
}

/* The indices become `first`, plus `step` for each sample along `axis`. */
static void
count_samples (DsVisit *visit, int axis, DsExpr size, const DsTensor *first, const DsTensor *step)
{
  const DsValue *indices = visit->inputs[INDICES];
  const DsTensor *places = ds_emit_places (visit, indices->elem, indices->shape.rank, axis, size);

  ds_decide (visit, "indices", ds_is_batch (size) ? DS_ODDS_PROVED : DS_ODDS_SOMEHOW,
             _ ("its indices are for each place along %s"), ds_text (visit, size));
  ds_change_axis (visit, INDICES, DS_EMIT (visit, "Add", first, DS_EMIT (visit, "Mul", places, step)), axis,
                  ds_factors_of (visit->sizes, size));
}

static void
keep_indices (DsVisit *visit, DsExpr size)
{
  ds_decide (visit, "indices", DS_ODDS_NO_FORM, _ ("its indices may have been made for %s = %s"),
             ds_text (visit, size), ds_text (visit, ds_old (size)));
}

/* With one place, every valid coordinate is that place's, so it can be replaced unread. With more, the
 * indices must grow where they are made. */
static void
list_places (DsVisit *visit, int coordinate, int depth, DsExpr size)
{
  int n_lists = ds_visit_shape (visit, INDICES).rank - 1,
      axis = find_sample_axis (visit, n_lists, coordinate, size);
  gboolean is_listed = FALSE;

  if (ds_is (ds_old (size), 1) && axis >= 0)
    {
      DsShape own = ds_shape_along (visit, depth, coordinate, ds_int (0)),
              others = ds_shape_along (visit, depth, 0, ds_int (0));

      for (int i = 0; i < depth; i++)
        others.dims[i] = ds_int (i == coordinate);
      count_samples (visit, axis, size,
                     DS_EMIT (visit, "Mul", ds_get_input (visit, INDICES), ds_emit_shape (visit, own)),
                     ds_emit_shape (visit, others));
      is_listed = TRUE;
    }
  else if (coordinate < n_lists)
    is_listed = grow_indices (visit, coordinate, size, 1);
  if (!is_listed && !ds_trace_of (visit, visit->node->inputs[INDICES]).is_fed)
    keep_indices (visit, size);
  visit->listed_axes |= (guint64) is_listed << coordinate;
}

void
ds_free_coordinates (DsVisit *visit)
{
  DsExpr depth = ds_shape_dim (ds_visit_shape (visit, INDICES), -1);
  int n_lists = ds_visit_shape (visit, INDICES).rank - 1;

  if (!ds_is_int (depth) || depth.constant > ds_visit_shape (visit, DATA).rank
      || ds_operation_int (&visit->operation, "batch_dims") != 0)
    return;
  for (int axis = 0; axis < depth.constant; axis++)
    {
      DsExpr size = ds_visit_shape (visit, DATA).dims[axis];
      DsExpr written = axis < n_lists ? ds_shape_dim (ds_visit_shape (visit, UPDATES), axis) : DS_UNKNOWN;

      /* What is written into, such as a tensor of zeros, may itself have to grow. */
      if (ds_is_live (written) && ds_same (ds_old (written), size))
        {
          size = written;
          ds_make_match (visit, DATA, axis, ds_visit_factors (visit, UPDATES, axis), 0);
        }
      if (ds_is_live (size))
        list_places (visit, axis, (int) depth.constant, size);
    }
}

/* Such indices may be shorter than the data, so that they were made as long is a guess. */
void
ds_free_elements (DsLiveAxis live)
{
  const DsSearch *search = live.visit->search;
  gboolean has_grown = g_hash_table_size (search->growth) > 0 || search->axes->len > search->n_asked;

  if (has_grown && !ds_is_batch (live.size)
      && ds_same (ds_shape_dim (ds_visit_shape (live.visit, INDICES), live.axis), live.size))
    ds_decide (live.visit, "indices", DS_ODDS_SOMEHOW, _ ("its indices are for each place along %s"),
               ds_text (live.visit, live.size));
}

/* FALSE unless the indices can be read as row * stride + column, for every row. */
static gboolean
pick_from_each_row (DsLiveAxis live)
{
  DsVisit *visit = live.visit;
  DsFactors factors = ds_factors_tidy (visit->sizes, ds_visit_factors (visit, DATA, live.axis));
  DsExpr rows = factors.items[0], stride = ds_factors_product (factors, 1, factors.length);
  int rank = ds_visit_shape (visit, INDICES).rank, axis = find_sample_axis (visit, rank, 0, rows);

  if (!ds_is_live (rows) || rank < 1)
    return FALSE;
  if (!ds_is (ds_old (rows), 1))
    return ds_is_int (stride) && grow_any_axis (visit, rows, stride.constant);
  if (axis < 0 || !ds_freed_is_samples (ds_find_freed (rows))
      || (ds_is_live (stride) && !ds_trace_of (visit, visit->node->inputs[INDICES]).is_tainted
          && !grow_any_axis (visit, stride, 1)))
    return FALSE;

  /* An index may count from the end, or hold its sample's offset already. */
  const DsTensor *step = ds_emit_scalar (visit, visit->inputs[INDICES]->elem, stride);
  const DsTensor *first = ds_get_input (visit, INDICES);

  count_samples (visit, axis, rows, DS_EMIT (visit, "Mod", first, step), step);
  return TRUE;
}

/* An index in the second half may count from the end. */
void
ds_free_gather (DsLiveAxis live)
{
  DsVisit *visit = live.visit;
  DsList indices = ds_visit_items (visit, INDICES);
  const DsTensor *tensor = ds_visit_tensor (visit, INDICES);

  if (ds_node_input_of (visit->node, DATA) != DATA || tensor == NULL
      || ds_visit_route (visit, DATA, live.axis).kind != DS_ROUTE_PICKED)
    return;
  if (pick_from_each_row (live))
    visit->listed_axes |= G_GUINT64_CONSTANT (1) << live.axis;
  else if (ds_factors_tidy (visit->sizes, ds_visit_factors (visit, DATA, live.axis)).length > 1
           && !ds_is_batch (live.size) && indices.length != 1)
    keep_indices (visit, live.size);
  else if (indices.length == 1 && ds_is_int (indices.items[0]))
    {
      gint64 place = indices.items[0].constant;
      gboolean is_middle = place == live.old / 2 && place < live.old - 1;

      if (place > 0 && place >= live.old / 2 && place < live.old)
        ds_decide_item (visit, INDICES, 0,
                        is_middle ? ds_floordiv (live.size, ds_int (2))
                                  : ds_sub (live.size, ds_int (live.old - place)),
                        place == live.old - 1 && place > 1 ? DS_ODDS_LIKELY : DS_ODDS_UNLIKELY);
      else if (place == -live.old && live.old > 1)
        ds_decide_item (visit, INDICES, 0, ds_neg (live.size), DS_ODDS_UNLIKELY);
    }
  else if (!ds_trace_of (visit, tensor).is_fed && !ds_has_live_item (indices.items, indices.length))
    for (int i = 0; i < indices.length || (indices.length < 0 && i == 0); i++)
      if (indices.length < 0 || !ds_is_int (indices.items[i])
          || indices.items[i].constant >= (live.old + 1) / 2)
        keep_indices (visit, live.size);
}
