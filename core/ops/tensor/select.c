/* Operators that keep some elements of a tensor, chosen by their values or their place. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/scalar.h"
#include "ops/tensor/shared.h"
#include "ops/tensor/tables.h"

/* Which elements of a mask are not zero. */
typedef struct
{
  DsExpr count;           /* DS_UNKNOWN if it depends on data */
  gboolean has_positions; /* whether `positions` lists them */
  int positions[DS_MAX_ITEMS];
} Hits;

/* Looks at the first `length` elements of `mask`. */
static void
find_hits (DsRule *rule, const DsValue *mask, DsExpr length, Hits *hits)
{
  hits->has_positions = mask->items != NULL && ds_is_int (length);
  if (!hits->has_positions)
    {
      DsExpr is_set = ds_scalar_cast (rule, ds_find_uniform (mask), DS_ELEM_BOOL);

      hits->count = ds_is (length, 0) ? length : ds_mul (is_set, length);
      return;
    }

  hits->count = ds_int (0);
  for (int i = 0; i < length.constant; i++)
    {
      DsExpr is_set = ds_scalar_cast (rule, mask->items[i], DS_ELEM_BOOL);

      hits->has_positions = hits->has_positions && ds_is_int (is_set);
      if (hits->has_positions && is_set.constant)
        hits->positions[hits->count.constant] = i;
      hits->count = ds_add (hits->count, is_set);
    }
}

static DsExpr
count_elements (DsShape shape)
{
  return shape.rank < 0 ? DS_UNKNOWN : ds_shape_product (shape, 0, shape.rank);
}

static void
infer_non_zero (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsExpr total = count_elements (in);
  Hits hits;

  if (in.rank == 0)
    {
      ds_rule_portability (rule, N_ ("a scalar counts as a tensor of rank 1"));
      in = ds_rule_copy_shape (rule, DS_SHAPE (ds_int (1)));
    }
  find_hits (rule, ds_rule_input (rule, 0), total, &hits);

  DsExpr count = ds_is_unknown (hits.count) ? ds_rule_data_dim (rule, total) : hits.count;
  DsShape out = DS_SHAPE (in.rank < 0 ? DS_UNKNOWN : ds_int (in.rank), count);

  /* Before Range existed, exporters counted with NonZero on a row of ones. */
  if (in.rank == 1 && ds_same (count, total))
    {
      ds_output_extremes (rule, DS_ELEM_INT64, out, ds_progression_new (ds_int (0), count, 1));
      return;
    }

  DsExpr *items = ds_output_with_room (rule, 0, DS_ELEM_INT64, out, hits.has_positions);

  for (int axis = 0; items != NULL && axis < in.rank; axis++)
    for (int i = 0; i < count.constant; i++)
      *items++ = ds_int (hits.positions[i] / ds_static_stride (in, axis) % ds_static_dim (in, axis));
}

/* The input and the axis to work along; without the attribute `axis`, the input is flattened. */
static DsShape
shape_along_axis (DsRule *rule, int *axis)
{
  DsShape in = ds_rule_input_shape (rule, 0);

  if (!ds_rule_has_attribute (rule, "axis"))
    {
      *axis = 0;
      return ds_rule_copy_shape (rule, DS_SHAPE (count_elements (in)));
    }

  *axis = ds_rule_axis (rule, "axis", 0, in.rank);
  return *axis < 0 ? DS_UNRANKED : in;
}

static void
infer_compress (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  int axis;
  DsShape in = shape_along_axis (rule, &axis);
  DsShape out = ds_rule_copy_shape (rule, in);
  DsExpr dim = ds_shape_dim (in, axis);
  DsExpr n_conditions = count_elements (ds_rule_input_shape (rule, 1));
  DsExpr length = ds_min (dim, n_conditions);
  DsExpr most = !ds_is_unknown (length) ? length : !ds_is_unknown (dim) ? dim : n_conditions;
  DsIndexMap map;
  Hits hits;

  find_hits (rule, ds_rule_input (rule, 1), length, &hits);
  if (axis >= 0)
    out.dims[axis] = ds_is_unknown (hits.count) ? ds_rule_data_dim (rule, most) : hits.count;

  DsExpr *items = ds_output_with_room (rule, 0, data->elem, out, ds_has_items (data) && hits.has_positions);

  if (items == NULL)
    return;

  ds_index_map_init (&map);
  ds_index_map_add_axes (&map, in, 0, axis);
  ds_index_map_add_picks (&map, ds_static_dim (out, axis), hits.positions, ds_static_stride (in, axis));
  ds_index_map_add_axes (&map, in, axis + 1, in.rank);
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

/* Whether the slices at `a` and `b` along `axis` hold the same numbers. */
static gboolean
are_equal_slices (const DsExpr *items, DsShape shape, int axis, int a, int b)
{
  int stride = ds_static_stride (shape, axis);
  int period = stride * ds_static_dim (shape, axis);
  int count = ds_shape_count_items (shape);

  for (int base = 0; base < count; base += period)
    for (int i = 0; i < stride; i++)
      if (!ds_same (items[base + a * stride + i], items[base + b * stride + i]))
        return FALSE;
  return TRUE;
}

static DsExpr
count_distinct (DsRule *rule, const DsValue *data, DsShape shape, int axis)
{
  DsExpr dim = ds_shape_dim (shape, axis);

  if (ds_proves (ds_le (dim, ds_int (1)))
      || (data->extremes != NULL && data->extremes->step != 0 && shape.rank == 1))
    return dim;
  if (!ds_has_items (data) || !ds_list_is_ints ((DsList){ ds_shape_count_items (shape), data->items }))
    return ds_rule_data_dim (rule, dim);

  int count = 0;

  for (int i = 0; i < dim.constant; i++)
    {
      int first = 0;

      while (!are_equal_slices (data->items, shape, axis, first, i))
        first++;
      count += first == i;
    }
  return ds_int (count);
}

static void
infer_unique (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  int axis;
  DsShape in = shape_along_axis (rule, &axis);
  DsShape out = ds_rule_copy_shape (rule, in);
  DsExpr count = count_distinct (rule, data, in, axis);

  ds_shape_set (out, axis, count);
  ds_rule_output (rule, 0, data->elem, out);
  ds_rule_output (rule, 1, DS_ELEM_INT64, DS_SHAPE (count));
  ds_rule_output (rule, 2, DS_ELEM_INT64, DS_SHAPE (ds_shape_dim (in, axis)));
  ds_rule_output (rule, 3, DS_ELEM_INT64, DS_SHAPE (count));
}

static DsExpr
need_k (DsRule *rule)
{
  if (ds_rule_has_input (rule, 1))
    return ds_need_one_element (rule, 1, DS_UNKNOWN);
  return ds_rule_need_attribute (rule, "k") ? ds_int (ds_rule_int (rule, "k", 0)) : DS_UNKNOWN;
}

/* Of equal elements, the first comes first. */
static void
pick_top_items (DsRule *rule, DsList line, DsShape out)
{
  gboolean largest = ds_rule_int (rule, "largest", 1) != 0;
  DsExpr *values = ds_rule_output_items (rule, 0, ds_rule_input_type (rule, 0), out);
  DsExpr *positions = ds_rule_output_items (rule, 1, DS_ELEM_INT64, out);

  for (int i = 0; i < line.length && values != NULL && positions != NULL; i++)
    {
      gint64 item = line.items[i].constant;
      int place = 0;

      for (int other = 0; other < line.length; other++)
        place +=
            line.items[other].constant == item ? other < i : (line.items[other].constant > item) == largest;
      if (place < ds_static_dim (out, 0))
        {
          values[place] = line.items[i];
          positions[place] = ds_int (i);
        }
    }
}

static void
infer_top_k (DsRule *rule)
{
  DsShape out = ds_rule_copy_shape (rule, ds_rule_input_shape (rule, 0));
  int axis = ds_rule_axis (rule, "axis", -1, out.rank);
  DsExpr k = ds_need_size (rule, need_k (rule));

  if (axis >= 0)
    {
      ds_rule_at_most (rule, k, out.dims[axis], N_ ("k and the size of the axis"));
      out.dims[axis] = ds_is_unknown (k) ? ds_rule_unknown_dim (rule, out.dims[axis]) : k;
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
  ds_rule_output (rule, 1, DS_ELEM_INT64, out);

  const DsValue *data = ds_rule_input (rule, 0);
  DsList line = { ds_has_items (data) ? ds_shape_count_items (data->shape) : -1, data->items };

  if (out.rank == 1 && ds_list_is_ints (line) && ds_rule_int (rule, "sorted", 1) && !ds_rule_failed (rule))
    pick_top_items (rule, line, out);
}

void
ds_infer_trilu (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsShape shape = ds_rule_input_shape (rule, 0);
  DsExpr *items = ds_output_with_room (rule, 0, data->elem, shape,
                                       ds_need_min_rank (rule, shape, 2) && ds_has_items (data));

  if (items == NULL)
    return;

  DsExpr k = ds_rule_input_scalar (rule, 1, ds_int (0));
  gboolean upper = ds_rule_int (rule, "upper", 1) != 0;
  int rows = ds_static_dim (shape, shape.rank - 2), columns = ds_static_dim (shape, shape.rank - 1);

  for (int i = ds_shape_count_items (shape) - 1; i >= 0 && ds_is_int (k); i--)
    {
      int diagonal = i % columns - i / columns % rows;

      items[i] = (upper ? diagonal >= k.constant : diagonal <= k.constant) ? data->items[i] : ds_int (0);
    }
}

static DsRoute
route_compress (DsStart start)
{
  if (start.operand > 0 || !ds_start_has_attribute (start, "axis"))
    return DS_PICKED;
  return ds_along (start, start.axis == ds_start_axis (start), DS_ROUTE_PICKED);
}

static const DsOperator rows[] = {
  { "Compress", 9, "Tb", "input condition -> output", infer_compress, DS_FAMILY_SHAPE, route_compress, 0,
    N_ ("Keeps the slices for which a condition is true.") },
  { "NonZero", 9, "T", "X -> Y", infer_non_zero, DS_FAMILY_SHAPE, ds_route_combined, 0,
    N_ ("Lists the coordinates of the elements that are not zero.") },
  { "TopK", 1, "T", "X -> Values Indices", infer_top_k, DS_FAMILY_SHAPE, ds_route_one_axis, 0,
    N_ ("Takes the K largest or smallest elements along one axis, with their indices."), "axis=-1" },
  { "TopK", 10, "Tl", "X K -> Values Indices" },
  { "TopK", 11, .defaults = "axis=-1 largest=1 sorted=1" },
  { "Trilu", 14, "T|l", "input k -> output", ds_infer_trilu, DS_FAMILY_SHAPE, ds_route_matrices, 0,
    N_ ("Keeps the upper or lower triangle of each matrix, and clears the rest."), "upper=1" },
  { "Unique", 11, "T", "X -> Y indices inverse_indices counts", infer_unique, DS_FAMILY_SHAPE,
    ds_route_combined, 0, N_ ("Lists the distinct elements or slices, with their places and counts."),
    "sorted=1" },
  { NULL },
};

const DsOperatorTable ds_select_table = { "", rows };
