/* Slice. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/tables.h"

/* Exporters write "to the end" as a huge number. No dim reaches the first of these, and none is taken to
 * reach the second. */
#define BEYOND_ANY_DIM (G_GINT64_CONSTANT (1) << 62)
#define BEYOND_USUAL_DIMS 999999999

/* The positions that a slice takes along one axis. */
typedef struct
{
  DsExpr first, count, step;
} Run;

static gboolean
is_beyond (DsRule *rule, DsExpr bound, DsExpr dim)
{
  if (!ds_is_int (bound) || (bound.constant > -BEYOND_USUAL_DIMS && bound.constant < BEYOND_USUAL_DIMS))
    return FALSE;
  if (bound.constant <= -BEYOND_ANY_DIM || bound.constant >= BEYOND_ANY_DIM)
    return TRUE;
  return ds_rule_assume_on (rule, DS_GROUND_NOT_HUGE,
                            ds_lt (dim, ds_int (MIN (ABS (bound.constant), G_MAXINT32))));
}

/* A start or an end, counted from the front and kept from `lowest` to `highest`. Of the two limits, only
 * the one that the sign of the bound lets it pass is applied, which keeps the formula short. */
static DsExpr
place_bound (DsRule *rule, DsExpr bound, DsExpr dim, DsExpr lowest, DsExpr highest)
{
  if (is_beyond (rule, bound, dim))
    return bound.constant < 0 ? lowest : highest;
  if (ds_proves_at_least (bound, 0))
    return ds_min (bound, highest);

  DsExpr from_end = ds_max (ds_add (bound, dim), lowest);
  DsExpr negative = ds_lt (bound, ds_int (0));

  return ds_proves (negative) ? from_end : ds_select (negative, from_end, ds_min (bound, highest));
}

/* ONNX Runtime reads these two as "all the way", also backwards. */
static gboolean
is_open_end (DsExpr end)
{
  return ds_is (end, G_MAXINT64) || ds_is (end, G_MAXINT32);
}

static DsExpr
count_steps (DsExpr span, DsExpr stride)
{
  if (ds_is_int (stride) && stride.constant >= BEYOND_ANY_DIM)
    return ds_min (ds_max (span, ds_int (0)), ds_int (1));

  DsExpr count = ds_ceildiv (span, stride);

  return ds_proves_at_least (span, 0) ? count : ds_max (count, ds_int (0));
}

static Run
run_forwards (DsRule *rule, DsExpr dim, DsExpr start, DsExpr end, DsExpr step)
{
  /* A start past the dim needs no limit: the span is then negative, and the count 0. */
  gboolean plain = !is_beyond (rule, start, dim) && ds_proves_at_least (start, 0);
  DsExpr first = plain ? start : place_bound (rule, start, dim, ds_int (0), dim);
  DsExpr stop = is_open_end (end) ? dim : place_bound (rule, end, dim, ds_int (0), dim);

  /* Nor does an end before the front. */
  if (ds_is_int (end) && end.constant < 0 && end.constant > -BEYOND_USUAL_DIMS)
    stop = ds_add (dim, end);
  return (Run){ first, count_steps (ds_sub (stop, first), step), step };
}

static Run
run_backwards (DsRule *rule, DsExpr dim, DsExpr start, DsExpr end, DsExpr step)
{
  DsExpr last = ds_sub (dim, ds_int (1));
  DsExpr first = ds_is (start, -1) ? last : ds_min (place_bound (rule, start, dim, ds_int (0), last), last);
  DsExpr stop = ds_int (-1);
  DsExpr stride = ds_is (step, G_MININT64) ? ds_int (G_MAXINT64) : ds_neg (step);

  if (is_open_end (end))
    stop = ds_rule_unportable_size (
        rule, stop, N_ ("a backward slice that ends at the largest integer runs to the front"));
  else if (!is_beyond (rule, end, dim) && ds_proves_at_least (end, 0))
    stop = end;
  else
    stop = place_bound (rule, end, dim, ds_int (-1), dim);
  return (Run){ first, count_steps (ds_sub (first, stop), stride), step };
}

static Run
find_run (DsRule *rule, DsExpr dim, DsExpr start, DsExpr end, DsExpr step)
{
  if (ds_is (step, 0))
    ds_rule_conflict (rule, _ ("the step cannot be 0"));
  else if (ds_is (dim, 0))
    return (Run){ ds_int (0), dim, step };
  else if (ds_proves_at_least (step, 0))
    {
      ds_rule_require (rule, ds_le (ds_int (1), step), N_ ("the step cannot be 0"));
      return run_forwards (rule, dim, start, end, step);
    }
  else if (ds_proves (ds_le (step, ds_int (0))))
    {
      ds_rule_require (rule, ds_le (step, ds_int (-1)), N_ ("the step cannot be 0"));
      return run_backwards (rule, dim, start, end, step);
    }
  return (Run){ DS_UNKNOWN, DS_UNKNOWN, step };
}

/* Fills `runs` for every axis. FALSE if it is not known which are sliced. */
static gboolean
find_runs (DsRule *rule, DsShape in, Run *runs)
{
  DsList starts = { -1 }, ends = { -1 }, axes = { -1 }, steps = { -1 };
  DsAxisSet sliced;

  if (!ds_rule_list (rule, "starts", 1, &starts))
    ds_rule_need_attribute (rule, "starts");
  if (!ds_rule_list (rule, "ends", 2, &ends))
    ds_rule_need_attribute (rule, "ends");
  if (!ds_rule_list (rule, "axes", 3, &axes))
    axes = ds_first_axes (rule, MAX (starts.length, ends.length));

  gboolean has_steps = ds_rule_list (rule, "steps", 4, &steps);

  if (axes.length >= 0
      && ((starts.length >= 0 && starts.length != axes.length)
          || (ends.length >= 0 && ends.length != axes.length)
          || (steps.length >= 0 && steps.length != axes.length)))
    {
      ds_rule_conflict (rule, _ ("the starts, ends, axes and steps differ in length"));
      return FALSE;
    }
  if (!ds_need_axes (rule, axes, in.rank, DS_AXES_DISTINCT, &sliced))
    return FALSE;

  for (int i = 0; i < in.rank; i++)
    runs[i] = (Run){ ds_int (0), in.dims[i], ds_int (1) };
  for (int i = 0; i < axes.length; i++)
    {
      int axis = ds_axis_at (axes, i, in.rank);

      runs[axis] = find_run (rule, in.dims[axis], ds_list_item (starts, i), ds_list_item (ends, i),
                             has_steps ? ds_list_item (steps, i) : ds_int (1));
    }
  return TRUE;
}

static void
slice_items (const DsValue *data, const Run *runs, DsExpr *items)
{
  DsIndexMap map;

  ds_index_map_init (&map);
  for (int i = 0; i < data->shape.rank; i++)
    {
      gboolean moves = !ds_is (runs[i].count, 1);
      int stride = ds_static_stride (data->shape, i);

      if (!ds_is_int (runs[i].first) || (moves && !ds_is_int (runs[i].step)))
        return;
      ds_index_map_add_steps (&map, (int) runs[i].count.constant, (int) runs[i].first.constant * stride,
                              moves ? (int) runs[i].step.constant * stride : 0);
    }
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

/* A slice of a progression that lies along one axis is another progression. */
static gboolean
slice_progression (DsRule *rule, const DsValue *data, const Run *runs, DsShape out)
{
  int axis = ds_find_line_axis (data->shape);
  DsExtremes whole;

  if (axis < 0 || !ds_find_extremes (data, &whole) || whole.step == 0)
    return FALSE;

  DsExpr step = ds_mul (runs[axis].step, ds_int (whole.step));

  if (!ds_is_int (step) || step.constant == 0)
    return FALSE;
  ds_output_extremes (
      rule, data->elem, out,
      ds_progression_new (ds_progression_item (whole, runs[axis].first), runs[axis].count, step.constant));
  return TRUE;
}

static void
infer_slice (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsShape in = ds_rule_input_shape (rule, 0);
  DsShape out = ds_rule_new_shape (rule, in.rank);
  Run runs[DS_MAX_RANK] = { 0 };
  gboolean known = ds_need_min_rank (rule, in, 1) && find_runs (rule, in, runs);
  gboolean placed = data->items != NULL;

  for (int i = 0; i < out.rank; i++)
    {
      out.dims[i] = known ? runs[i].count : DS_UNKNOWN;
      if (ds_is_unknown (out.dims[i]))
        out.dims[i] = ds_rule_unknown_dim (rule, in.dims[i]);
      placed = placed && known && ds_is_int (runs[i].first) && ds_is_int (runs[i].count);
    }

  if (!known)
    ds_rule_output (rule, 0, data->elem, out);
  else if (placed || !ds_has_contents (data) || !slice_progression (rule, data, runs, out))
    {
      DsExpr *items = ds_output_selected (rule, data, out);

      if (items != NULL && placed)
        slice_items (data, runs, items);
    }
}

static DsRoute
route_slice (DsStart start)
{
  int item = ds_operation_find_item (start.operation, start.axis);
  guint64 listed;

  /* Axes that are not known count as listed. */
  ds_operation_axes (start.operation, 3, start.rank, &listed);

  gboolean skips = ds_operation_has (start.operation, 4)
                   && !ds_is (ds_list_item (ds_operation_items (start.operation, 4), item), 1);

  return ds_along (start, item >= 0 || ds_has_bit (listed, start.axis),
                   skips ? DS_ROUTE_PICKED : DS_ROUTE_CUT);
}

static const DsOperator rows[] = {
  { "DynamicSlice", 1, "Tii|i", "data starts ends axes -> output", infer_slice, DS_FAMILY_SHAPE,
    .twin = "Slice", .traits = DS_TRAIT_UNLISTED },
  { "Slice", 1, "T", "data -> output", infer_slice, DS_FAMILY_SHAPE, route_slice, 0,
    N_ ("Takes a range of places along some axes.") },
  { "Slice", 10, "Tii|ii", "data starts ends axes steps -> output" },
  { NULL },
};

const DsOperatorTable ds_slice_table = { "", rows };
