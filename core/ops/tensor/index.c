/* Operators that read or write elements at given indices: the Gather and Scatter families. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/scalar.h"
#include "ops/tensor/shared.h"
#include "ops/tensor/tables.h"

#include <string.h>

static void
gather_items (const DsValue *data, const DsValue *indices, int axis, DsExpr *items)
{
  int count = ds_shape_count_items (indices->shape);
  int picks[DS_MAX_ITEMS];
  DsIndexMap map;

  for (int i = 0; i < count; i++)
    picks[i] = ds_static_position (indices->items[i], ds_static_dim (data->shape, axis));

  ds_index_map_init (&map);
  ds_index_map_add_axes (&map, data->shape, 0, axis);
  ds_index_map_add_picks (&map, count, picks, ds_static_stride (data->shape, axis));
  ds_index_map_add_axes (&map, data->shape, axis + 1, data->shape.rank);
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

static void
gather_from_progression (DsRule *rule, const DsValue *data, const DsValue *indices, int axis, DsShape out)
{
  DsExpr *items = ds_output_with_room (rule, 0, data->elem, out, TRUE);

  for (int i = 0; items != NULL && i < ds_shape_count_items (indices->shape); i++)
    {
      DsExpr index = indices->items[i];
      DsExpr position = ds_select (ds_lt (index, ds_int (0)), ds_add (index, data->shape.dims[axis]), index);

      items[i] = ds_progression_item (*data->extremes, position);
    }
}

static void
infer_gather (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0), *indices = ds_rule_input (rule, 1);
  DsShape in = ds_rule_input_shape (rule, 0), picked = ds_rule_input_shape (rule, 1);
  int axis = ds_rule_axis (rule, "axis", 0, in.rank);
  DsShape out = ds_rule_new_shape (rule, axis < 0 || picked.rank < 0 ? -1 : in.rank - 1 + picked.rank);

  for (int i = 0; i < out.rank; i++)
    out.dims[i] = i < axis                 ? in.dims[i]
                  : i < axis + picked.rank ? picked.dims[i - axis]
                                           : in.dims[i - picked.rank + 1];
  if (axis >= 0)
    ds_need_indices (rule, indices, in.dims[axis]);

  if (!ds_has_items (indices) || axis < 0)
    ds_output_uniform (rule, data->elem, out, data->extremes != NULL ? ds_find_uniform (data) : DS_UNKNOWN);
  else if (data->extremes != NULL && data->extremes->step != 0 && ds_find_line_axis (in) == axis)
    gather_from_progression (rule, data, indices, axis, out);
  else
    {
      DsExpr *items = ds_output_selected (rule, data, out);

      if (items != NULL)
        gather_items (data, indices, axis, items);
    }
}

/* The checks of GatherElements and ScatterElements. Gives the axis, or -1. */
static int
need_element_indices (DsRule *rule, DsShape data, DsShape indices)
{
  if (data.rank >= 0 && indices.rank >= 0 && data.rank != indices.rank)
    {
      ds_rule_conflict (rule, _ ("the data has rank %d, and the indices have rank %d"), data.rank,
                        indices.rank);
      return -1;
    }

  int axis = ds_rule_axis (rule, "axis", 0, MAX (data.rank, indices.rank));

  if (axis < 0 || data.rank != indices.rank)
    return -1;

  for (int i = 0; i < data.rank; i++)
    if (i != axis)
      ds_rule_at_most (rule, indices.dims[i], data.dims[i], N_ ("a dim of the indices and that of the data"));
  ds_need_indices (rule, ds_rule_input (rule, 1), data.dims[axis]);
  return axis;
}

/* The element of `data` that each element of `indices` names. */
static void
map_element_indices (DsIndexMap *map, DsShape data, const DsValue *indices, int axis)
{
  ds_index_map_init (map);
  for (int i = 0; i < data.rank; i++)
    ds_index_map_add_steps (map, ds_static_dim (indices->shape, i), 0,
                            i == axis ? 0 : ds_static_stride (data, i));

  for (int i = 0; i < map->length; i++)
    {
      int position = ds_static_position (indices->items[i], ds_static_dim (data, axis));

      map->offsets[i] =
          position == DS_NO_SOURCE ? position : map->offsets[i] + position * ds_static_stride (data, axis);
    }
}

static void
infer_gather_elements (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0), *indices = ds_rule_input (rule, 1);
  DsShape in = ds_rule_input_shape (rule, 0), picked = ds_rule_input_shape (rule, 1);
  int axis = need_element_indices (rule, in, picked);
  DsShape out = picked.rank >= 0 ? picked : ds_rule_new_shape (rule, in.rank);
  DsExpr *items =
      ds_output_with_room (rule, 0, data->elem, out, ds_has_items (data) && ds_has_items (indices));
  DsIndexMap map;

  if (items == NULL)
    return;

  map_element_indices (&map, in, indices, axis);
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

/* How many axes of the data each tuple of indices spans, or -1. */
static int
need_tuple_length (DsRule *rule, DsShape data, DsShape indices, gint64 batch_dims)
{
  if (batch_dims < 0 || batch_dims > DS_MAX_RANK)
    {
      ds_rule_invalid (rule, _ ("the attribute 'batch_dims' is out of range"));
      return -1;
    }
  if (!ds_need_min_rank (rule, indices, (int) batch_dims + 1) || data.rank < 0)
    return -1;

  DsExpr length = ds_shape_dim (indices, -1);

  if (!ds_rule_at_most (rule, length, ds_int (data.rank - batch_dims),
                        N_ ("the last dim of the indices and the number of axes that they can name")))
    return -1;
  length = ds_simplify (length);
  return ds_is_int (length) ? (int) length.constant : -1;
}

/* The elements of `data` that the tuples of `indices` name, which span `length` axes after the batch's. */
static void
map_tuple_indices (DsIndexMap *map, DsShape data, const DsValue *indices, int batch_dims, int length)
{
  int n_tuples = ds_shape_count_items (indices->shape) / length;
  int batch_size = ds_static_stride (data, batch_dims - 1);
  int tuples_per_batch = n_tuples / (ds_shape_count_items (data) / batch_size);
  int picks[DS_MAX_ITEMS];

  for (int i = 0; i < n_tuples; i++)
    {
      picks[i] = i / tuples_per_batch * batch_size;
      for (int k = 0; k < length && picks[i] != DS_NO_SOURCE; k++)
        {
          int axis = batch_dims + k;
          int position = ds_static_position (indices->items[i * length + k], ds_static_dim (data, axis));

          picks[i] =
              position == DS_NO_SOURCE ? position : picks[i] + position * ds_static_stride (data, axis);
        }
    }

  ds_index_map_init (map);
  ds_index_map_add_picks (map, n_tuples, picks, 1);
  ds_index_map_add_axes (map, data, batch_dims + length, data.rank);
}

/* The shape of what the tuples of `indices` name, if each spans the axes of `data` before `end`. */
static DsShape
tuples_shape (DsRule *rule, DsShape data, DsShape indices, int end)
{
  return ds_rule_concat_shapes (rule, ds_shape_slice (indices, 0, indices.rank - 1),
                                ds_shape_slice (data, end, data.rank));
}

static void
need_tuple_indices (DsRule *rule, DsShape data, const DsValue *indices, int batch_dims, int length)
{
  /* ONNX Runtime skips the check when there is nothing to move. */
  if (!ds_has_items (indices) || !ds_proves_not_empty (data))
    return;

  for (int i = ds_shape_count_items (indices->shape) - 1; i >= 0; i--)
    if (!ds_is_unknown (indices->items[i]))
      ds_need_index (rule, indices->items[i], data.dims[batch_dims + i % length]);
}

void
ds_infer_gather_nd (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0), *indices = ds_rule_input (rule, 1);
  DsShape in = ds_rule_input_shape (rule, 0), tuples = ds_rule_input_shape (rule, 1);
  gint64 batch_dims = ds_rule_int (rule, "batch_dims", 0);
  int length = need_tuple_length (rule, in, tuples, batch_dims);

  if (length < 0)
    {
      ds_rule_output (rule, 0, data->elem, DS_UNRANKED);
      return;
    }

  gboolean known = ds_has_items (data) && ds_has_items (indices);

  /* ONNX Runtime does not compare the batch dims. */
  for (int i = 0; i < batch_dims; i++)
    known = known && ds_same (in.dims[i], tuples.dims[i]);
  need_tuple_indices (rule, in, indices, (int) batch_dims, length);

  DsShape out = tuples_shape (rule, in, tuples, (int) batch_dims + length);
  DsExpr *items = ds_output_with_room (rule, 0, data->elem, out, known);
  DsIndexMap map;

  if (items == NULL)
    return;

  map_tuple_indices (&map, in, indices, (int) batch_dims, length);
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

/* Whether the updates are combined with the data, and if so by which operation. */
static gboolean
find_reduction (DsRule *rule, DsScalarOp *operation)
{
  static const struct
  {
    const char *name;
    DsScalarOp operation;
  } reductions[] = { { "add", DS_OP_ADD }, { "mul", DS_OP_MUL }, { "max", DS_OP_MAX }, { "min", DS_OP_MIN } };
  const char *name = ds_rule_string (rule, "reduction", "none");

  for (gsize i = 0; i < G_N_ELEMENTS (reductions); i++)
    if (strcmp (name, reductions[i].name) == 0)
      {
        *operation = reductions[i].operation;
        return TRUE;
      }
  return FALSE;
}

/* Writes the updates where `map` says, over the elements of the data. */
static void
scatter_items (DsRule *rule, const DsIndexMap *map, DsExpr *items)
{
  const DsValue *data = ds_rule_input (rule, 0), *updates = ds_rule_input (rule, 2);
  gboolean written[DS_MAX_ITEMS] = { FALSE };
  DsScalarOp operation = DS_OP_ADD;
  gboolean reduces = find_reduction (rule, &operation);

  for (int i = 0; i < map->length; i++)
    if (map->offsets[i] == DS_NO_SOURCE)
      return;

  memcpy (items, data->items, sizeof *items * (gsize) ds_shape_count_items (data->shape));
  for (int i = 0; i < map->length; i++)
    {
      int place = map->offsets[i];
      DsExpr update = updates->items != NULL ? updates->items[i] : DS_UNKNOWN;

      /* The order of two writes to one place is not defined. */
      if (reduces)
        items[place] = ds_scalar_apply (rule, operation, data->elem, items[place], update);
      else
        items[place] = !written[place] || ds_same (items[place], update) ? update : DS_UNKNOWN;
      written[place] = TRUE;
    }
}

static gboolean
can_follow_scatter (DsRule *rule)
{
  return ds_has_items (ds_rule_input (rule, 0)) && ds_has_items (ds_rule_input (rule, 1))
         && ds_shape_count_items (ds_rule_input (rule, 2)->shape) > 0;
}

static void
infer_scatter_elements (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsShape picked = ds_need_same_shape (rule, ds_rule_input_shape (rule, 1), ds_rule_input_shape (rule, 2));
  int axis = need_element_indices (rule, in, picked);
  DsShape out = in.rank >= 0 ? in : ds_rule_new_shape (rule, picked.rank);
  DsExpr *items = ds_output_with_room (rule, 0, ds_rule_input_type (rule, 0), out, can_follow_scatter (rule));
  DsIndexMap map;

  if (items == NULL)
    return;

  map_element_indices (&map, in, ds_rule_input (rule, 1), axis);
  scatter_items (rule, &map, items);
}

static void
infer_scatter_nd (DsRule *rule)
{
  const DsValue *indices = ds_rule_input (rule, 1);
  DsShape in = ds_rule_input_shape (rule, 0);
  int length = need_tuple_length (rule, in, indices->shape, 0);

  if (length >= 0)
    {
      ds_need_same_shape (rule, tuples_shape (rule, in, indices->shape, length),
                          ds_rule_input_shape (rule, 2));
      need_tuple_indices (rule, in, indices, 0, length);
    }

  DsExpr *items = ds_output_with_room (rule, 0, ds_rule_input_type (rule, 0), in, can_follow_scatter (rule));
  DsIndexMap map;

  if (items == NULL)
    return;

  map_tuple_indices (&map, in, indices, 0, length);
  scatter_items (rule, &map, items);
}

static void
infer_tensor_scatter (DsRule *rule)
{
  DsShape cache = ds_rule_input_shape (rule, 0), update = ds_rule_input_shape (rule, 1);
  int rank = cache.rank >= 0 ? cache.rank : update.rank;
  int axis = ds_rule_axis (rule, "axis", -2, rank);
  DsShape out = ds_rule_new_shape (rule, rank);

  if (axis >= 0)
    update = ds_rule_input_ranked (rule, 1, rank);
  for (int i = 0; i < rank && axis >= 0; i++)
    {
      out.dims[i] = ds_shape_dim (cache, i);
      if (i == axis)
        ds_rule_at_most (rule, update.dims[i], out.dims[i], N_ ("the lengths of the update and the cache"));
      else
        out.dims[i] =
            ds_rule_equal (rule, out.dims[i], update.dims[i], N_ ("the dims of the cache and the update"));
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static DsRoute
route_gather (DsStart start)
{
  gint64 wanted =
      ds_start_int (start, ds_start_has_attribute (start, "gather_axis") ? "gather_axis" : "axis");
  int axis = ds_axis_from_zero (wanted, ds_start_rank (start, 0));

  if (ds_start_rank (start, 0) < 0 || ds_start_rank (start, 1) < 0)
    return DS_PICKED;
  if (start.operand == 1)
    return ds_kept (axis + start.axis);
  if (start.axis == axis)
    return DS_PICKED;
  return ds_kept (start.axis < axis ? start.axis : start.axis + ds_start_rank (start, 1) - 1);
}

/* The indices set the size of the result, and the data may be larger. */
static DsRoute
route_gather_elements (DsStart start)
{
  return start.operand == 0 && start.axis == ds_start_axis (start) ? DS_PICKED : ds_kept (start.axis);
}

static DsRoute
route_scatter_elements (DsStart start)
{
  if (start.axis != ds_axis_from_zero (ds_start_int (start, "axis"), start.rank))
    return ds_kept (start.axis);
  return (DsRoute){ DS_ROUTE_PICKED, start.operand == 0 ? start.axis : -1 };
}

/* How many axes of the data a tuple of indices spans, or -1. */
static int
count_coordinates (DsStart start)
{
  DsExpr length = ds_shape_dim (ds_operation_shape (start.operation, 1), -1);

  return ds_is_int (length) && length.constant <= DS_MAX_RANK ? (int) length.constant : -1;
}

static DsRoute
route_gather_nd (DsStart start)
{
  int n_shared = (int) CLAMP (ds_start_int (start, "batch_dims"), 0, DS_MAX_RANK);
  int n_lists = ds_start_rank (start, 1) - 1;
  int n_indexed = n_shared + count_coordinates (start);

  if (start.axis < (start.operand == 0 ? n_shared : n_lists))
    return ds_kept (start.axis);
  if (start.operand > 0 || n_indexed < n_shared || start.axis < n_indexed)
    return DS_PICKED;
  return ds_kept (start.axis - n_indexed + n_lists);
}

static DsRoute
route_scatter_nd (DsStart start)
{
  int n_lists = ds_start_rank (start, 1) - 1;
  int n_indexed = count_coordinates (start);

  if (start.operand == 0)
    return ds_along (start, n_indexed < 0 || start.axis < n_indexed, DS_ROUTE_PICKED);
  if (start.operand == 1 || n_indexed < 0 || start.axis < n_lists)
    return DS_PICKED;
  return ds_kept (start.axis - n_lists + n_indexed);
}

/* The third operand says where each sample is written. */
static DsRoute
route_tensor_scatter (DsStart start)
{
  return start.operand == 2 ? ds_kept (0) : route_scatter_elements (start);
}

static const DsOperator rows[] = {
  { "Gather", 1, "Ti", "data indices -> output", infer_gather, DS_FAMILY_SHAPE, route_gather,
    DS_TRAIT_LOOKS_UP, N_ ("Picks slices along one axis, by their indices."), "axis=0" },
  { "GatherElements", 11, "Ti", "data indices -> output", infer_gather_elements, DS_FAMILY_SHAPE,
    route_gather_elements, 0, N_ ("Picks one element for each index, along one axis."), "axis=0" },
  { "GatherND", 11, "Ti", "data indices -> output", ds_infer_gather_nd, DS_FAMILY_SHAPE, route_gather_nd,
    DS_TRAIT_INDEX_TUPLES, N_ ("Picks elements or slices by tuples of coordinates.") },
  { "GatherND", 12, .defaults = "batch_dims=0" },
  { "Scatter", 9, "TiT", "data indices updates -> output", infer_scatter_elements, DS_FAMILY_SHAPE,
    .twin = "ScatterElements", .defaults = "axis=0" },
  { "ScatterElements", 11, "TiT", "data indices updates -> output", infer_scatter_elements, DS_FAMILY_SHAPE,
    route_scatter_elements, 0, N_ ("Writes one element for each index into a copy of the data."), "axis=0" },
  { "ScatterElements", 16, .defaults = "axis=0 reduction=none" },
  { "ScatterND", 11, "TlT", "data indices updates -> output", infer_scatter_nd, DS_FAMILY_SHAPE,
    route_scatter_nd, DS_TRAIT_INDEX_TUPLES,
    N_ ("Writes elements or slices into a copy of the data, at tuples of coordinates.") },
  { "ScatterND", 16, .defaults = "reduction=none" },
  { "TensorScatter", 24, "TT|l", "past_cache update write_indices -> present_cache", infer_tensor_scatter,
    DS_FAMILY_SHAPE, route_tensor_scatter, 0, N_ ("Writes new entries into a cache of fixed length."),
    "axis=-2 mode=linear" },
  { NULL },
};

const DsOperatorTable ds_index_table = { "", rows };
