/* Operators that measure a tensor, or give its elements another shape in the same order. */
#include "expr/algebra.h"
#include "infer/scope.h"
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/shared.h"
#include "ops/tensor/tables.h"

static int
clamp_axis (gint64 axis, int rank)
{
  return (int) CLAMP (axis < 0 ? axis + rank : axis, 0, rank);
}

static void
infer_shape (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);

  if (in.rank < 0)
    {
      ds_rule_output (rule, 0, DS_ELEM_INT64, DS_SHAPE (DS_UNKNOWN));
      return;
    }

  int start = clamp_axis (ds_rule_int (rule, "start", 0), in.rank);
  int end = clamp_axis (ds_rule_int (rule, "end", in.rank), in.rank);
  DsExpr *items = ds_rule_output_items (rule, 0, DS_ELEM_INT64, DS_SHAPE (ds_int (MAX (end - start, 0))));

  for (int i = start; items != NULL && i < end; i++)
    items[i - start] = in.dims[i];
}

static void
infer_size (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);

  ds_output_uniform (rule, DS_ELEM_INT64, DS_SCALAR,
                     in.rank < 0 ? DS_UNKNOWN : ds_shape_product (in, 0, in.rank));
}

/* Flatten: the dims before `axis` become rows, the rest columns. */
static void
infer_flatten (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  gint64 wanted = ds_rule_int (rule, "axis", 1);
  int axis = in.rank >= 0 && wanted == in.rank ? in.rank : ds_rule_check_axis (rule, wanted, in.rank);
  DsExpr rows = axis >= 0 ? ds_shape_product (in, 0, axis) : wanted == 0 ? ds_int (1) : DS_UNKNOWN;
  DsExpr columns = axis >= 0 ? ds_shape_product (in, axis, in.rank) : DS_UNKNOWN;

  ds_output_reshaped (rule, ds_rule_input (rule, 0), DS_SHAPE (rows, columns));
}

/* The element counts of two shapes, without the symbolic dims that both have. */
typedef struct
{
  DsExpr in, out;
  DsShape shared;
} Counts;

/* Leaves out axis `skipped` of `out`. `room` holds DS_MAX_RANK dims. */
static Counts
count_unshared (DsShape in, DsShape out, int skipped, DsExpr *room)
{
  Counts counts = { ds_int (1), ds_int (1), { 0, room } };
  DsAxisSet matched = 0;

  for (int i = 0; i < out.rank; i++)
    {
      int match = ds_is_int (out.dims[i]) ? in.rank : 0;

      if (i == skipped)
        continue;
      while (match < in.rank && ((matched & ds_axis_bit (match)) || !ds_same (in.dims[match], out.dims[i])))
        match++;

      if (match < in.rank)
        {
          matched |= ds_axis_bit (match);
          counts.shared.dims[counts.shared.rank++] = out.dims[i];
        }
      else
        counts.out = ds_mul (counts.out, out.dims[i]);
    }

  for (int i = 0; i < in.rank; i++)
    if (!(matched & ds_axis_bit (i)))
      counts.in = ds_mul (counts.in, in.dims[i]);
  return counts;
}

static void
need_same_count (DsRule *rule, DsShape in, DsShape out)
{
  DsExpr room[DS_MAX_RANK];
  Counts counts = count_unshared (in, out, -1, room);

  if (ds_same (counts.in, counts.out) || ds_is_unknown (counts.in) || ds_is_unknown (counts.out)
      || ds_proves_equal (counts.in, counts.out))
    return;

  /* A shared dim of 0 makes any two counts equal, and data often gives one. */
  for (int i = 0; i < counts.shared.rank; i++)
    {
      DsExpr dim = counts.shared.dims[i];

      if (ds_symbol_kinds (dim) == DS_SYMBOL_INPUT
              ? !ds_rule_assume_on (rule, DS_GROUND_SHORTCUT, ds_le (ds_int (1), dim))
              : !ds_proves_at_least (dim, 1))
        {
          counts.in = ds_mul (counts.in, dim);
          counts.out = ds_mul (counts.out, dim);
        }
    }
  ds_rule_equal (rule, counts.in, counts.out, N_ ("the element counts of the input and the new shape"));
}

/* The dim at `axis` that keeps the number of elements, if none of the others is 0. */
static DsExpr
solve_dim (DsRule *rule, DsShape in, DsShape out, int axis)
{
  DsExpr room[DS_MAX_RANK];
  Counts counts = count_unshared (in, out, axis, room);
  DsExpr quotient = ds_floordiv (counts.in, counts.out);
  DsExpr product = ds_mul (quotient, counts.out);

  if (ds_same (product, counts.in))
    return quotient;

  if (ds_is_int (product) && ds_is_int (counts.in))
    {
      ds_rule_conflict (rule, _ ("%s elements do not divide by %s, so no size fits the -1"),
                        ds_rule_print (rule, counts.in), ds_rule_print (rule, counts.out));
      return DS_UNKNOWN;
    }
  return ds_rule_require (rule, ds_eq (ds_mod (counts.in, counts.out), ds_int (0)),
                          N_ ("the number of elements must divide by the other dims of the new shape"))
             ? ds_simplify (quotient)
             : DS_UNKNOWN;
}

/* What a size that is not negative means at `axis` of the target, where 0 copies the input's dim. */
static DsExpr
resolve_zero (DsRule *rule, DsShape in, int axis, DsExpr size)
{
  DsExpr copy = ds_shape_dim (in, axis);

  if (ds_is_unknown (size) || ds_same (size, copy) || ds_proves_at_least (size, 1))
    return size;

  DsExpr positive = ds_le (ds_int (1), size);

  if (in.rank >= 0 && axis >= in.rank)
    return ds_rule_require (rule, positive, N_ ("a 0 in the new shape must have a dim of the input to copy"))
               ? size
               : DS_UNKNOWN;
  if (ds_is (size, 0))
    return copy;
  if (ds_proves (ds_or (positive, ds_eq (copy, ds_int (0))))
      || ds_rule_assume_on (rule, DS_GROUND_SHORTCUT, positive))
    return size;
  return ds_rule_is_cautious (rule) ? ds_select (positive, size, copy) : copy;
}

/* The only axis of the target that may hold -1; or -1 if there are none or several. */
static int
find_open_axis (DsRule *rule, DsList target)
{
  int literal = -1, possible = -1, n_possible = 0;

  for (int i = 0; i < target.length; i++)
    if (ds_is (target.items[i], -1))
      {
        if (literal >= 0)
          ds_rule_conflict (rule, _ ("the new shape holds -1 more than once"));
        literal = i;
      }
    else if (!ds_is_int (target.items[i]) && !ds_proves_at_least (target.items[i], 0))
      {
        possible = i;
        n_possible++;
      }
  return literal >= 0 ? literal : n_possible == 1 ? possible : -1;
}

static gboolean
others_are_positive (DsShape shape, int axis)
{
  return ds_proves_not_empty (ds_shape_slice (shape, 0, axis))
         && ds_proves_not_empty (ds_shape_slice (shape, axis + 1, shape.rank));
}

/* A size of the target that is not a plain -1. Beside one, it cannot be negative. */
static DsExpr
resolve_size (DsRule *rule, DsShape in, int axis, DsExpr size, gboolean beside_minus_one)
{
  if (ds_is_int (size) || beside_minus_one)
    size = ds_need_size (rule, size);
  else if (!ds_rule_assume_on (rule, DS_GROUND_SHORTCUT, ds_le (ds_int (0), size)))
    return DS_UNKNOWN;

  if (ds_is_int (size) && size.constant > 0)
    return size;
  return ds_rule_int (rule, "allowzero", 0) ? size : resolve_zero (rule, in, axis, size);
}

static DsShape
resolve_target (DsRule *rule, DsShape in, DsList target)
{
  DsShape out = ds_rule_new_shape (rule, target.length);
  int open = out.rank >= 0 ? find_open_axis (rule, target) : -1;
  gboolean has_minus_one = ds_is (ds_list_item (target, open), -1);

  if (out.rank < 0 || ds_rule_failed (rule))
    return out;

  for (int i = 0; i < out.rank; i++)
    if (i != open)
      {
        out.dims[i] = resolve_size (rule, in, i, target.items[i], has_minus_one);
        if (has_minus_one)
          ds_rule_require (rule, ds_le (ds_int (1), out.dims[i]),
                           N_ ("beside a -1, no dim of the new shape can be 0"));
      }

  /* Whatever an open size holds, the other dims leave it no choice. */
  if (open >= 0 && in.rank >= 0 && !ds_rule_failed (rule)
      && (has_minus_one || others_are_positive (out, open)))
    {
      out.dims[open] = solve_dim (rule, in, out, open);
      if (has_minus_one || !ds_is_unknown (out.dims[open]))
        return out;
    }

  if (open >= 0 && !has_minus_one)
    out.dims[open] = resolve_size (rule, in, open, target.items[open], FALSE);
  if (in.rank >= 0)
    need_same_count (rule, in, out);
  return out;
}

static void
infer_reshape (DsRule *rule)
{
  DsList target = { -1 };

  if (ds_rule_has_input (rule, 1))
    ds_rule_input_ranked (rule, 1, 1);
  if (!ds_rule_list (rule, "shape", 1, &target))
    ds_rule_need_attribute (rule, "shape");
  ds_output_reshaped (rule, ds_rule_input (rule, 0),
                      resolve_target (rule, ds_rule_input_shape (rule, 0), target));
}

static DsShape
drop_axes (DsRule *rule, DsShape in, DsAxisSet axes)
{
  DsShape out = ds_rule_new_shape (rule, in.rank);

  out.rank = 0;
  for (int i = 0; i < in.rank; i++)
    if (!(axes & ds_axis_bit (i)))
      out.dims[out.rank++] = in.dims[i];
  return out;
}

static const DsValue *
without_axes (DsRule *rule, const DsValue *data, DsAxisSet axes)
{
  DsValue *value = ds_arena_copy (ds_rule_arena (rule), data, sizeof *data);

  value->shape = drop_axes (rule, data->shape, axes);
  return value;
}

/* If one dim may or may not be 1, the rank is open, and later nodes are inferred for both. */
static void
squeeze_all (DsRule *rule, const DsValue *data)
{
  DsAxisSet ones = 0;
  DsExpr any_is_one = ds_int (0);
  int open = -1, n_open = 0;

  for (int i = 0; i < data->shape.rank; i++)
    if (ds_proves_equal (data->shape.dims[i], ds_int (1)))
      ones |= ds_axis_bit (i);
    else if (!ds_proves (ds_ne (data->shape.dims[i], ds_int (1))))
      {
        open = i;
        n_open++;
        any_is_one = ds_or (any_is_one, ds_eq (data->shape.dims[i], ds_int (1)));
      }

  if (n_open > 0)
    ds_rule_blame_condition (rule, any_is_one);
  if (data->shape.rank < 0 || n_open > 1)
    ds_output_reshaped (rule, data, DS_UNRANKED);
  else if (n_open == 0)
    ds_output_reshaped (rule, data, drop_axes (rule, data->shape, ones));
  else
    {
      DsExpr is_one = ds_eq (data->shape.dims[open], ds_int (1));

      ds_rule_output_value (rule, 0,
                            ds_rule_choose (rule,
                                            ds_arena_copy (ds_rule_arena (rule), &is_one, sizeof is_one),
                                            without_axes (rule, data, ones | ds_axis_bit (open)),
                                            without_axes (rule, data, ones)));
    }
}

static DsShape
squeeze_axes (DsRule *rule, DsShape in, DsList list)
{
  DsAxisSet axes;

  /* A list that is not known may name an axis twice, so only a length of 1 tells the rank. */
  if (!ds_need_axes (rule, list, in.rank, DS_AXES_MAY_REPEAT, &axes))
    return ds_rule_new_shape (rule, list.length == 1 ? in.rank - 1 : -1);

  for (int i = 0; i < in.rank; i++)
    {
      if (!(axes & ds_axis_bit (i)))
        continue;
      if (ds_is_int (in.dims[i]) && !ds_is (in.dims[i], 1))
        ds_rule_conflict (rule, _ ("axis %d has size %s, and only size 1 can be squeezed"), i,
                          ds_rule_print (rule, in.dims[i]));
      else
        ds_rule_equal (rule, in.dims[i], ds_int (1), N_ ("the squeezed dim and 1"));
    }
  return drop_axes (rule, in, axes);
}

/* onnx passes over these. */
static void
note_early_negative_axes (DsRule *rule, DsList axes)
{
  for (int i = 0; i < axes.length && ds_rule_opset (rule) < 11; i++)
    if (axes.items[i].constant < 0)
      ds_rule_portability (rule, NULL);
}

static void
infer_squeeze (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsList list = { 0 };

  if (ds_rule_list (rule, "axes", 1, &list) && list.length == 0)
    ds_rule_portability (rule, N_ ("an empty list of axes removes every dim of size 1"));
  note_early_negative_axes (rule, list);
  if (list.length == 0)
    squeeze_all (rule, data);
  else
    ds_output_reshaped (rule, data, squeeze_axes (rule, data->shape, list));
}

void
ds_infer_unsqueeze (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsList list = { -1 };
  DsAxisSet axes;

  if (!ds_rule_list (rule, "axes", 1, &list))
    ds_rule_need_attribute (rule, "axes");
  note_early_negative_axes (rule, list);

  DsShape out =
      ds_rule_new_shape (rule, in.rank < 0 || list.length < 0 ? -1 : (gint64) in.rank + list.length);

  if (ds_need_axes (rule, list, out.rank, DS_AXES_DISTINCT, &axes))
    for (int i = 0, next = 0; i < out.rank; i++)
      out.dims[i] = axes & ds_axis_bit (i) ? ds_int (1) : in.dims[next++];
  else if (ds_shape_count_items (in) == 1)
    for (int i = 0; i < out.rank; i++)
      out.dims[i] = ds_int (1);
  ds_output_reshaped (rule, ds_rule_input (rule, 0), out);
}

static DsRoute
route_flatten (DsStart start)
{
  int first_column = ds_start_axis (start);
  int to = start.axis >= first_column;
  int n_merged = to == 0 ? first_column : start.rank - first_column;

  return (DsRoute){ n_merged == 1 ? DS_ROUTE_KEPT : DS_ROUTE_MERGED, to };
}

static DsRoute
route_squeeze (DsStart start)
{
  DsShape shape = ds_operation_shape (start.operation, 0);
  guint64 axes;

  if (!ds_operation_axes (start.operation, 1, start.rank, &axes))
    for (int axis = 0; axis < shape.rank; axis++)
      axes |= ds_is (shape.dims[axis], 1) ? ds_axis_bit (axis) : 0;
  return ds_without_axes (start, axes, FALSE);
}

static DsRoute
route_unsqueeze (DsStart start)
{
  const Onnx__AttributeProto *listed = ds_node_find_attribute (start.operation->node, "axes");
  gint64 added = listed ? (gint64) listed->n_ints : ds_operation_items (start.operation, 1).length;
  guint64 axes;

  if (start.operand > 0 || added < 0 || start.rank + added > DS_MAX_RANK)
    return DS_COMBINED;
  ds_operation_axes (start.operation, 1, start.rank + (int) added, &axes);
  for (int to = 0, axis = 0; to < start.rank + added; to++)
    if (!ds_has_bit (axes, to) && axis++ == start.axis)
      return ds_kept (to);
  return DS_COMBINED;
}

static const DsOperator rows[] = {
  { "Flatten", 1, "T", "input -> output", infer_flatten, DS_FAMILY_SHAPE, route_flatten, 0,
    N_ ("Makes a matrix: the axes before one axis become its rows, and the rest its columns."), "axis=1" },
  { "Reshape", 1, "T", "data -> reshaped", infer_reshape, DS_FAMILY_SHAPE, .traits = DS_TRAIT_REGROUPS,
    .summary = N_ ("Gives the same elements, in the same order, another shape."),
    .unrouted = "its target regroups the axes, so the shapes on both sides tell where each goes" },
  { "Reshape", 5, "Tl", "data shape -> reshaped" },
  { "Reshape", 14, .defaults = "allowzero=0" },
  { "Shape", 1, "T", "data -> shape", infer_shape, DS_FAMILY_SHAPE, ds_route_ignored, DS_TRAIT_READS_SHAPE,
    N_ ("Lists the dims of a tensor.") },
  { "Shape", 15, .defaults = "start=0" },
  { "Size", 1, "T", "data -> size", infer_size, DS_FAMILY_SHAPE, ds_route_ignored, DS_TRAIT_READS_SHAPE,
    N_ ("Counts the elements of a tensor.") },
  { "Squeeze", 1, "T", "data -> squeezed", infer_squeeze, DS_FAMILY_SHAPE, route_squeeze, 0,
    N_ ("Removes axes of size 1.") },
  { "Squeeze", 13, "T|l", "data axes -> squeezed" },
  { "Unsqueeze", 1, "T", "data -> expanded", ds_infer_unsqueeze, DS_FAMILY_SHAPE, route_unsqueeze, 0,
    N_ ("Inserts axes of size 1.") },
  { "Unsqueeze", 13, "Tl", "data axes -> expanded" },
  { NULL },
};

const DsOperatorTable ds_reshape_table = { "", rows };
