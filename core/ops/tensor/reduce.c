/* Operators that combine the elements along axes: reductions, ArgMax and ArgMin, and running totals. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/scalar.h"
#include "ops/tensor/tables.h"

typedef struct
{
  DsShape in, out;
  DsAxisSet axes;
  gboolean is_plain; /* the axes are known, and the input is reduced as the specification says */
} Reduction;

static DsShape
reduce_shape (DsRule *rule, DsShape in, DsAxisSet axes, gboolean keep_dims)
{
  DsShape out = ds_rule_new_shape (rule, in.rank);

  out.rank = 0;
  for (int i = 0; i < in.rank; i++)
    if (!(axes & ds_axis_bit (i)))
      out.dims[out.rank++] = in.dims[i];
    else if (keep_dims)
      out.dims[out.rank++] = ds_int (1);
  return out;
}

/* What is left to know if the axes or the rank are not. */
static DsShape
reduce_unknown_axes (DsRule *rule, DsShape in, DsList list, gboolean keep_dims)
{
  /* A longer list may name an axis twice, and an empty input may keep its axis. */
  if (!keep_dims)
    return ds_rule_new_shape (rule, list.length == 1 && ds_assume_not_empty (rule, in) ? in.rank - 1 : -1);

  DsShape out = ds_rule_new_shape (rule, in.rank);

  for (int i = 0; i < out.rank; i++)
    if (ds_is (in.dims[i], 1))
      out.dims[i] = in.dims[i];
  return out;
}

/* The axes that ONNX Runtime reduces in an empty input, where it overlooks negative ones and
 * `noop_with_empty_axes`. */
static DsAxisSet
axes_if_empty (DsList list)
{
  DsAxisSet axes = list.length == 0 ? G_MAXUINT64 : 0;

  for (int i = 0; i < list.length; i++)
    if (list.items[i].constant >= 0)
      axes |= ds_axis_bit ((int) list.items[i].constant);
  return axes;
}

static Reduction
plan_reduction (DsRule *rule, DsList list)
{
  Reduction plan = { ds_rule_input_shape (rule, 0) };
  gboolean keep_dims = ds_rule_int (rule, "keepdims", 1) != 0;
  gboolean reduces_all = list.length == 0 && !ds_rule_int (rule, "noop_with_empty_axes", 0);

  /* ONNX Runtime lets a scalar through, whatever the axes. */
  if (plan.in.rank == 0 || (plan.in.rank < 0 && reduces_all && !keep_dims))
    return (Reduction){ plan.in, DS_SCALAR, 0, plan.in.rank == 0 };

  if (!ds_need_axes (rule, list, plan.in.rank, DS_AXES_MAY_REPEAT, &plan.axes))
    return (Reduction){ plan.in, reduce_unknown_axes (rule, plan.in, list, keep_dims) };
  if (reduces_all)
    plan.axes = G_MAXUINT64;

  plan.is_plain = plan.axes == axes_if_empty (list) || ds_assume_not_empty (rule, plan.in);
  if (!plan.is_plain)
    {
      ds_rule_portability (rule,
                           N_ ("on an empty input, negative axes and 'noop_with_empty_axes' are ignored"));
      plan.axes = axes_if_empty (list);
    }
  plan.out = reduce_shape (rule, plan.in, plan.axes, keep_dims);
  return plan;
}

static Reduction
plan_from_axes (DsRule *rule)
{
  DsList list;

  return plan_reduction (rule, ds_rule_list (rule, "axes", 1, &list) ? list : (DsList){ 0 });
}

/* For each element of the input, the element of the result that it goes into. */
static void
map_reduction (DsRule *rule, DsIndexMap *map, Reduction plan)
{
  ds_index_map_init_broadcast (map, reduce_shape (rule, plan.in, plan.axes, TRUE), plan.in);
}

/* A float sum depends on the order in which a runtime adds, unless all its terms are whole. */
static gboolean
is_order_free (DsScalarOp operation, const DsValue *data)
{
  int count = ds_shape_count_items (data->shape);

  for (int i = 0; i < count && count > 2 && operation != DS_OP_MIN && operation != DS_OP_MAX; i++)
    if (!ds_is_whole (data->items[i])
        || (ds_elem_is_float (data->elem) && ABS ((double) data->items[i].constant) > 4096))
      return FALSE;
  return TRUE;
}

/* Outputs the result, and gives its items if it has any. `prepare`, unless NULL, maps each element first. */
static DsExpr *
reduce_items (DsRule *rule, Reduction plan, DsScalarOp operation, DsExpr (*prepare) (DsExpr))
{
  const DsValue *data = ds_rule_input (rule, 0);
  gboolean known = plan.is_plain && ds_has_items (data)
                   && (!ds_elem_is_float (data->elem) || is_order_free (operation, data));
  DsExpr *items = ds_output_with_room (rule, 0, data->elem, plan.out, known);
  gboolean started[DS_MAX_ITEMS];
  DsIndexMap map;

  if (items == NULL)
    return NULL;

  map_reduction (rule, &map, plan);
  for (int i = 0; i < map.length; i++)
    started[map.offsets[i]] = FALSE;
  for (int i = 0; i < map.length; i++)
    {
      int place = map.offsets[i];
      DsExpr item =
          prepare != NULL ? ds_scalar_cast (rule, prepare (data->items[i]), data->elem) : data->items[i];

      items[place] =
          started[place] ? ds_scalar_apply (rule, operation, data->elem, items[place], item) : item;
      started[place] = TRUE;
    }
  return items;
}

/* The number of elements that go into each element of the result. */
static DsExpr
count_reduced (Reduction plan)
{
  DsExpr count = ds_int (1);

  for (int i = 0; i < plan.in.rank; i++)
    if (plan.axes & ds_axis_bit (i))
      count = ds_mul (count, plan.in.dims[i]);
  return count;
}

static void
infer_reduce (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), plan_from_axes (rule).out);
}

static void
infer_reduce_sum (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  Reduction plan = plan_from_axes (rule);

  if (plan.is_plain && data->extremes != NULL && ds_elem_is_integer (data->elem))
    ds_output_uniform (
        rule, data->elem, plan.out,
        ds_scalar_apply (rule, DS_OP_MUL, data->elem, ds_find_uniform (data), count_reduced (plan)));
  else if (plan.is_plain && ds_is (count_reduced (plan), 0))
    ds_output_uniform (rule, data->elem, plan.out, ds_int (0));
  else
    reduce_items (rule, plan, DS_OP_ADD, NULL);
}

static void
infer_reduce_prod (DsRule *rule)
{
  Reduction plan = plan_from_axes (rule);

  if (plan.is_plain && ds_is (count_reduced (plan), 0))
    ds_output_uniform (rule, ds_rule_input_type (rule, 0), plan.out, ds_int (1));
  else
    reduce_items (rule, plan, DS_OP_MUL, NULL);
}

static void
infer_reduce_mean (DsRule *rule)
{
  Reduction plan = plan_from_axes (rule);
  DsExpr *items = reduce_items (rule, plan, DS_OP_ADD, NULL);

  for (int i = 0; items != NULL && i < ds_shape_count_items (plan.out); i++)
    items[i] =
        ds_scalar_apply (rule, DS_OP_DIV, ds_rule_input_type (rule, 0), items[i], count_reduced (plan));
}

static void
infer_reduce_l1 (DsRule *rule)
{
  reduce_items (rule, plan_from_axes (rule), DS_OP_ADD, ds_abs);
}

static DsExpr
square (DsExpr e)
{
  return ds_is_whole (e) ? ds_mul (e, e) : DS_UNKNOWN;
}

static void
infer_reduce_sum_square (DsRule *rule)
{
  reduce_items (rule, plan_from_axes (rule), DS_OP_ADD, square);
}

static void
reduce_to_extreme (DsRule *rule, DsScalarOp operation)
{
  const DsValue *data = ds_rule_input (rule, 0);
  Reduction plan = plan_from_axes (rule);

  if (plan.is_plain && data->extremes != NULL && ds_shape_count_items (plan.out) == 1
      && ds_assume_not_empty (rule, plan.in))
    ds_output_uniform (rule, data->elem, plan.out,
                       operation == DS_OP_MIN ? data->extremes->least : data->extremes->most);
  else
    reduce_items (rule, plan, operation, NULL);
}

static void
infer_reduce_max (DsRule *rule)
{
  reduce_to_extreme (rule, DS_OP_MAX);
}

static void
infer_reduce_min (DsRule *rule)
{
  reduce_to_extreme (rule, DS_OP_MIN);
}

/* `beats` says whether its first operand is the better one. */
static void
find_best_position (DsRule *rule, DsScalarOp beats)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsExpr wanted = ds_int (ds_rule_int (rule, "axis", 0));
  Reduction plan = plan_reduction (rule, (DsList){ 1, &wanted });
  int axis =
      plan.is_plain && plan.in.rank > 0 ? ds_rule_check_axis (rule, wanted.constant, plan.in.rank) : -1;

  if (axis >= 0 && ds_proves_not_empty (plan.out))
    ds_rule_require (rule, ds_le (ds_int (1), plan.in.dims[axis]), N_ ("the axis cannot be empty"));

  DsExpr *items = ds_output_with_room (rule, 0, DS_ELEM_INT64, plan.out, axis >= 0 && ds_has_items (data));

  if (items == NULL)
    return;

  gboolean prefers_last = ds_rule_int (rule, "select_last_index", 0) != 0;
  int size = ds_static_dim (plan.in, axis), stride = ds_static_stride (plan.in, axis);

  for (int i = 0; i < ds_shape_count_items (plan.out); i++)
    {
      const DsExpr *line = data->items + (i / stride * stride * size + i % stride);
      DsExpr best = DS_UNKNOWN;

      for (int n = 0; n < size; n++)
        {
          int k = prefers_last ? size - 1 - n : n;
          DsExpr item = line[(gsize) k * (gsize) stride];
          DsExpr wins = n == 0 ? ds_int (1) : ds_scalar_apply (rule, beats, data->elem, item, best);

          best = n == 0 ? item : ds_select (wins, item, best);
          items[i] = n == 0 ? ds_int (k) : ds_select (wins, ds_int (k), items[i]);
        }
    }
}

static void
infer_arg_max (DsRule *rule)
{
  find_best_position (rule, DS_OP_GREATER);
}

static void
infer_arg_min (DsRule *rule)
{
  find_best_position (rule, DS_OP_LESS);
}

static void
accumulate_items (DsRule *rule, DsScalarOp operation, int axis, DsExpr *items)
{
  const DsValue *data = ds_rule_input (rule, 0);
  gboolean exclusive = ds_rule_int (rule, "exclusive", 0) != 0;
  gboolean reverse = ds_rule_int (rule, "reverse", 0) != 0;
  int count = ds_shape_count_items (data->shape);
  int size = ds_static_dim (data->shape, axis), stride = ds_static_stride (data->shape, axis);

  for (int n = 0; n < count; n++)
    {
      int i = reverse ? count - 1 - n : n;
      int previous = reverse ? i + stride : i - stride;

      if (n / stride % size == 0)
        items[i] = exclusive ? ds_int (operation == DS_OP_MUL) : data->items[i];
      else
        items[i] = ds_scalar_apply (rule, operation, data->elem, items[previous],
                                    data->items[exclusive ? previous : i]);
    }
}

/* The running sum of a tensor of ones counts along the axis, which is how some models number positions. */
static DsExtremes
count_along (DsRule *rule, DsShape shape, int axis)
{
  DsExtremes counts = ds_progression_new (ds_int (!ds_rule_int (rule, "exclusive", 0)), shape.dims[axis], 1);

  counts.step = ds_find_line_axis (shape) != axis ? 0 : ds_rule_int (rule, "reverse", 0) ? -1 : 1;
  return counts;
}

static void
accumulate (DsRule *rule, DsScalarOp operation)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsShape shape = ds_rule_input_shape (rule, 0);
  DsExpr wanted = ds_need_one_element (rule, 1, DS_UNKNOWN);
  int axis = ds_is_int (wanted) && !ds_shape_is_empty (shape)
                 ? ds_rule_check_axis (rule, wanted.constant, shape.rank)
                 : -1;

  if (axis >= 0 && operation == DS_OP_ADD && data->extremes != NULL && data->elem == DS_ELEM_INT64
      && ds_is (ds_find_uniform (data), 1))
    {
      ds_output_extremes (rule, data->elem, shape, count_along (rule, shape, axis));
      return;
    }

  DsExpr *items = ds_output_with_room (rule, 0, data->elem, shape, axis >= 0 && ds_has_items (data));

  if (items != NULL)
    accumulate_items (rule, operation, axis, items);
}

static void
infer_cum_sum (DsRule *rule)
{
  accumulate (rule, DS_OP_ADD);
}

static void
infer_cum_prod (DsRule *rule)
{
  accumulate (rule, DS_OP_MUL);
}

static gboolean
keeps_dims (DsStart start)
{
  return !ds_start_has_attribute (start, "keepdims") || ds_start_int (start, "keepdims") != 0;
}

static DsRoute
route_reduce (DsStart start)
{
  guint64 axes;

  if (!ds_operation_axes (start.operation, 1, start.rank, &axes))
    axes = ds_start_int (start, "noop_with_empty_axes") ? 0 : G_MAXUINT64;
  return ds_without_axes (start, axes, keeps_dims (start));
}

static DsRoute
route_best_position (DsStart start)
{
  int axis = ds_start_axis (start);

  return ds_without_axes (start, axis >= 0 && axis < start.rank ? ds_axis_bit (axis) : G_MAXUINT64,
                          keeps_dims (start));
}

static DsRoute
route_accumulate (DsStart start)
{
  guint64 axes;

  ds_operation_axes (start.operation, 1, start.rank, &axes);
  return ds_along (start, ds_has_bit (axes, start.axis), DS_ROUTE_COMBINED);
}

static const DsOperator rows[] = {
  { "ArgMax", 1, "T", "data -> reduced", infer_arg_max, DS_FAMILY_POOLING, route_best_position,
    DS_TRAIT_REDUCES, N_ ("Finds where the largest element lies along one axis."), "axis=0 keepdims=1" },
  { "ArgMax", 12, .defaults = "axis=0 keepdims=1 select_last_index=0" },
  { "ArgMin", 1, "T", "data -> reduced", infer_arg_min, DS_FAMILY_POOLING, route_best_position,
    DS_TRAIT_REDUCES, N_ ("Finds where the smallest element lies along one axis."), "axis=0 keepdims=1" },
  { "ArgMin", 12, .defaults = "axis=0 keepdims=1 select_last_index=0" },
  { "CumProd", 26, "Ti", "x axis -> y", infer_cum_prod, DS_FAMILY_ARITHMETIC, route_accumulate, 0,
    N_ ("Gives the running product along one axis."), "exclusive=0 reverse=0" },
  { "CumSum", 11, "Ti", "x axis -> y", infer_cum_sum, DS_FAMILY_ARITHMETIC, route_accumulate, 0,
    N_ ("Gives the running sum along one axis."), "exclusive=0 reverse=0" },
  { "ReduceL1", 1, "T|l", "data -> reduced", infer_reduce_l1, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Adds up the absolute values along some axes."), "keepdims=1" },
  { "ReduceL1", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceL2", 1, "T|l", "data -> reduced", infer_reduce, DS_FAMILY_POOLING, route_reduce, DS_TRAIT_REDUCES,
    N_ ("Gives the Euclidean length along some axes."), "keepdims=1" },
  { "ReduceL2", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceLogSum", 1, "T|l", "data -> reduced", infer_reduce, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Gives the logarithm of the sum along some axes."), "keepdims=1" },
  { "ReduceLogSum", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceLogSumExp", 1, "T|l", "data -> reduced", infer_reduce, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Gives the logarithm of the sum of exponentials along some axes."), "keepdims=1" },
  { "ReduceLogSumExp", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceMax", 1, "T|l", "data -> reduced", infer_reduce_max, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Takes the largest element along some axes."), "keepdims=1" },
  { "ReduceMax", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceMean", 1, "T|l", "data -> reduced", infer_reduce_mean, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Averages the elements along some axes."), "keepdims=1" },
  { "ReduceMean", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceMin", 1, "T|l", "data -> reduced", infer_reduce_min, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Takes the smallest element along some axes."), "keepdims=1" },
  { "ReduceMin", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceProd", 1, "T|l", "data -> reduced", infer_reduce_prod, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Multiplies the elements along some axes."), "keepdims=1" },
  { "ReduceProd", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceSum", 1, "T|l", "data -> reduced", infer_reduce_sum, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Adds up the elements along some axes."), "keepdims=1" },
  { "ReduceSum", 13, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { "ReduceSumSquare", 1, "T|l", "data -> reduced", infer_reduce_sum_square, DS_FAMILY_POOLING, route_reduce,
    DS_TRAIT_REDUCES, N_ ("Adds up the squares along some axes."), "keepdims=1" },
  { "ReduceSumSquare", 18, .ports = "data axes -> reduced", .defaults = "keepdims=1 noop_with_empty_axes=0" },
  { NULL },
};

const DsOperatorTable ds_reduce_table = { "", rows };
