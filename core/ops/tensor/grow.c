/* Operators that repeat a tensor, or put a border around it. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/shared.h"
#include "ops/tensor/tables.h"

#include <string.h>

static void
infer_expand (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsShape in = ds_rule_input_shape (rule, 0);
  DsShape out = ds_rule_broadcast (rule, in, ds_need_sizes (rule, ds_rule_input_items (rule, 1)));
  DsExpr *items = ds_output_rearranged (rule, data, out);
  DsIndexMap map;

  if (items != NULL && ds_index_map_init_broadcast (&map, in, out))
    ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

static void
tile (DsRule *rule, DsShape in, DsList repeats)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsShape out = ds_rule_new_shape (rule, in.rank >= 0 ? in.rank : repeats.length);

  for (int i = 0; i < out.rank; i++)
    {
      DsExpr dim = ds_shape_dim (in, i), times = ds_list_item (repeats, i);

      out.dims[i] =
          ds_is (dim, 0) || ds_is (times, 0) ? ds_int (0) : ds_need_size (rule, ds_mul (dim, times));
    }

  DsExpr *items = ds_output_rearranged (rule, data, out);
  DsIndexMap map;

  if (items == NULL)
    return;

  ds_index_map_init (&map);
  for (int i = 0; i < out.rank; i++)
    {
      ds_index_map_add_steps (&map, ds_static_dim (out, i) / ds_static_dim (in, i), 0, 0);
      ds_index_map_add_axes (&map, in, i, i + 1);
    }
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

static void
infer_tile (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsList repeats = ds_rule_input_items (rule, 1);

  ds_rule_input_ranked (rule, 1, 1);
  if (in.rank >= 0 && repeats.length >= 0 && repeats.length != in.rank)
    ds_rule_conflict (rule, _ ("the repeats are for rank %d, and the input has rank %d"), repeats.length,
                      in.rank);
  tile (rule, in, repeats);
}

/* In opset 1, Tile repeats along one axis. */
static void
infer_tile_one_axis (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsExpr wanted = ds_rule_input_scalar (rule, 2, DS_UNKNOWN);
  int axis = ds_is_int (wanted) ? ds_rule_check_axis (rule, wanted.constant, in.rank) : -1;
  DsShape repeats = ds_rule_new_shape (rule, in.rank);

  for (int i = 0; i < repeats.rank && axis >= 0; i++)
    repeats.dims[i] = i == axis ? ds_trunc (ds_rule_input_scalar (rule, 1, DS_UNKNOWN)) : ds_int (1);
  tile (rule, in, (DsList){ repeats.rank, repeats.dims });
}

/* The elements of `data`, moved by `before` along each axis, and `fill` around them. */
static void
pad_items (const DsValue *data, const DsExpr *before, DsExpr fill, DsShape out, DsExpr *items)
{
  DsIndexMap map;
  int picks[DS_MAX_ITEMS];

  ds_index_map_init (&map);
  for (int i = 0; i < out.rank; i++)
    {
      for (int k = 0; k < ds_static_dim (out, i); k++)
        {
          DsExpr position = ds_sub (ds_int (k), before[i]);

          if (!ds_is_int (position))
            return;
          picks[k] = position.constant < 0 ? DS_NO_SOURCE
                                           : ds_static_position (position, ds_static_dim (data->shape, i));
        }
      ds_index_map_add_picks (&map, ds_static_dim (out, i), picks, ds_static_stride (data->shape, i));
    }
  ds_index_map_read (&map, data->items, fill, items);
}

/* DS_UNKNOWN for the modes that copy elements of the input. */
static DsExpr
pad_value (DsRule *rule)
{
  if (strcmp (ds_rule_string (rule, "mode", "constant"), "constant") != 0)
    return DS_UNKNOWN;
  return ds_rule_input_scalar (rule, 2, ds_real (ds_rule_float (rule, "value", 0)));
}

/* ONNX Runtime takes the last axis that is padded together with all after it. */
static DsExpr
count_reflected (DsShape in, DsShape out, int axis)
{
  for (int later = axis + 1; later < in.rank; later++)
    if (ds_proves (ds_lt (in.dims[later], out.dims[later])))
      return in.dims[axis];
  return ds_shape_product (in, axis, in.rank);
}

/* A reflection leaves out the element at the edge, so it needs another. An empty output needs nothing. */
static void
need_room_to_reflect (DsRule *rule, DsShape out, DsExpr size, DsExpr head, DsExpr tail)
{
  if (ds_is_int (head) && ds_is_int (tail) && MAX (head.constant, tail.constant) > 0
      && !ds_proves_at_least (size, 2))
    ds_rule_require (
        rule, ds_or (ds_le (ds_int (2), size), ds_le (ds_shape_product (out, 0, out.rank), ds_int (0))),
        N_ ("an axis that is reflected needs at least two elements"));
}

void
ds_infer_pad (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  const char *name = ds_rule_opset (rule) < 2 ? "paddings" : "pads";
  DsShape in = ds_rule_input_shape (rule, 0);
  DsList pads = { -1 }, axes = { -1 };
  DsExpr before[DS_MAX_RANK] = { 0 };
  DsAxisSet padded;

  if (!ds_rule_list (rule, name, 1, &pads))
    ds_rule_need_attribute (rule, name);
  if (ds_rule_has_input (rule, 3))
    axes = ds_rule_input_items (rule, 3);
  else
    {
      if (in.rank < 0 && pads.length >= 0)
        in = ds_rule_new_shape (rule, pads.length / 2);
      axes = ds_first_axes (rule, in.rank);
    }

  if (pads.length >= 0 && axes.length >= 0 && pads.length != 2 * axes.length)
    ds_rule_conflict (rule, _ ("the length of the pads must be %d, two for each axis, and is %d"),
                      2 * axes.length, pads.length);
  if (ds_rule_failed (rule) || !ds_need_axes (rule, axes, in.rank, DS_AXES_MAY_REPEAT, &padded))
    {
      ds_rule_output (rule, 0, data->elem, ds_rule_new_shape (rule, in.rank));
      return;
    }

  DsShape out = ds_rule_copy_shape (rule, in);

  for (int i = 0; i < axes.length; i++)
    {
      int axis = ds_axis_at (axes, i, in.rank);

      before[axis] = ds_list_item (pads, i);
      out.dims[axis] = ds_add (in.dims[axis], ds_add (before[axis], ds_list_item (pads, axes.length + i)));
    }
  for (int i = 0; i < out.rank; i++)
    out.dims[i] = ds_need_size (rule, out.dims[i]);
  for (int i = 0; i < axes.length && g_str_equal (ds_rule_string (rule, "mode", ""), "reflect"); i++)
    need_room_to_reflect (rule, out, count_reflected (in, out, ds_axis_at (axes, i, in.rank)),
                          ds_list_item (pads, i), ds_list_item (pads, axes.length + i));

  DsExpr *items = ds_output_with_room (rule, 0, data->elem, out, ds_has_items (data));

  if (items != NULL)
    pad_items (data, before, pad_value (rule), out, items);
}

static void
infer_center_crop_pad (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsList sizes = ds_rule_input_items (rule, 1);
  DsList axes = ds_rule_numbers (rule, "axes");
  DsAxisSet chosen;

  if (axes.length < 0)
    {
      if (in.rank < 0)
        in = ds_rule_new_shape (rule, sizes.length);
      axes = ds_first_axes (rule, in.rank);
    }

  DsShape out = ds_rule_copy_shape (rule, in);

  if (sizes.length >= 0 && axes.length >= 0 && sizes.length != axes.length)
    ds_rule_conflict (rule, _ ("the number of sizes is %d, and the number of axes is %d"), sizes.length,
                      axes.length);
  if (ds_need_axes (rule, axes, in.rank, DS_AXES_DISTINCT, &chosen))
    for (int i = 0; i < axes.length; i++)
      out.dims[ds_axis_at (axes, i, in.rank)] = ds_need_size (rule, ds_list_item (sizes, i));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static DsRoute
route_expand (DsStart start)
{
  DsExpr length = ds_shape_dim (ds_operation_shape (start.operation, 1), 0);

  if (start.operand > 0 || !ds_is_int (length))
    return DS_COMBINED;
  return ds_stretched (start.axis + (int) CLAMP (length.constant - start.rank, 0, DS_MAX_RANK));
}

static DsRoute
route_tile (DsStart start)
{
  DsExpr repeats = ds_list_item (ds_operation_items (start.operation, 1), start.axis);

  return ds_along (start, start.operation->row->since < 6 || !ds_is (repeats, 1), DS_ROUTE_CUT);
}

static DsRoute
route_pad (DsStart start)
{
  const DsOperation *operation = start.operation;
  int item = ds_operation_find_item (operation, start.axis);
  guint64 listed;

  if (ds_operation_axes (operation, 3, start.rank, &listed) && !ds_has_bit (listed, start.axis))
    return ds_route_first (start);

  const char *name = ds_start_has_attribute (start, "paddings") ? "paddings" : "pads";
  int n_axes = listed ? ds_operation_items (operation, 3).length : start.rank;
  DsExpr head = ds_operation_item (operation, name, 1, item);
  DsExpr tail = ds_operation_item (operation, name, 1, item < 0 ? -1 : n_axes + item);

  /* To add at one end what is cut off the other keeps the size, and moves every place. */
  if (ds_is_int (head) && ds_is_int (tail) && ds_is (ds_add (head, tail), 0))
    return ds_along (start, head.constant != 0, DS_ROUTE_COMBINED);
  return ds_along (start, TRUE, DS_ROUTE_RESIZED);
}

static DsRoute
route_center_crop_pad (DsStart start)
{
  return ds_along (start, ds_operation_find_item (start.operation, start.axis) >= 0, DS_ROUTE_RESIZED);
}

static const DsOperator rows[] = {
  { "CenterCropPad", 18, "Ti", "input_data shape -> output_data", infer_center_crop_pad, DS_FAMILY_SHAPE,
    route_center_crop_pad, 0, N_ ("Crops or pads a tensor about its centre, to reach the given sizes.") },
  { "Expand", 8, "Tl", "input shape -> output", infer_expand, DS_FAMILY_SHAPE, route_expand, 0,
    N_ ("Repeats axes of size 1, to reach the given shape.") },
  { "Pad", 1, "T", "data -> output", ds_infer_pad, DS_FAMILY_SHAPE, route_pad, 0,
    N_ ("Adds a border along each axis, or cuts one off."), "mode=constant value=0" },
  { "Pad", 11, "Tl|T", "data pads constant_value -> output", .defaults = "mode=constant" },
  { "Pad", 18, "Tl|Ti", "data pads constant_value axes -> output" },
  { "Tile", 1, "TUV", "input tiles axis -> output", infer_tile_one_axis, DS_FAMILY_SHAPE, route_tile, 0,
    N_ ("Repeats the whole tensor along each axis.") },
  { "Tile", 6, "Tl", "input repeats -> output", infer_tile },
  { NULL },
};

const DsOperatorTable ds_grow_table = { "", rows };
