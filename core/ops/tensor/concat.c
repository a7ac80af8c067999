/* Concat and Split. */
#include "ops/tensor/concat.h"

#include "expr/algebra.h"
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/tables.h"

/* The condition that both parts hold elements. Where it is enough to assume that the dims they share, such as
 * the batch, are not 0, it does so. The joined axis is never assumed, since an empty cache is ordinary. */
static DsExpr
both_hold_elements (DsRule *rule, DsShape a, DsShape b, int axis)
{
  DsExpr shared = ds_int (1), others = ds_int (1);

  for (int i = 0; i < a.rank; i++)
    if (i != axis && ds_same (a.dims[i], b.dims[i]) && ds_symbol_kinds (a.dims[i]) == DS_SYMBOL_INPUT)
      shared = ds_and (shared, ds_le (ds_int (1), a.dims[i]));
    else
      others = ds_and (others, ds_and (ds_le (ds_int (1), a.dims[i]), ds_le (ds_int (1), b.dims[i])));
  return ds_proves (others) && ds_rule_assume_on (rule, DS_GROUND_SHORTCUT, shared) ? ds_int (1)
                                                                                    : ds_and (shared, others);
}

/* ONNX Runtime does not compare the dims of an empty part, although the specification asks them to agree. */
static void
match_other_dims (DsRule *rule, DsShape first, DsShape part, int axis, DsShape out)
{
  for (int i = 0; i < out.rank; i++)
    {
      DsExpr a = out.dims[i], b = part.dims[i];

      if (i == axis || ds_same (a, b) || ds_proves_equal (a, b)
          || (ds_is_unknown (a) && ds_shape_is_empty (part)))
        continue;

      if (ds_shape_is_empty (part) && !ds_rule_assume (rule, ds_eq (a, b)))
        {
          ds_rule_portability (rule, N_ ("an empty input differs from the others outside the joined axis"));
          ds_assume_not_empty (rule, first);
          continue;
        }
      out.dims[i] = ds_rule_equal_where (rule, both_hold_elements (rule, first, part, axis), a, b,
                                         N_ ("the dims outside the joined axis"));
    }
}

/* The part whose dims the result takes: the first that is ranked and not empty. An empty one will do only
 * if all are empty. */
static DsShape
find_leading_shape (const DsValue *const *parts, int count)
{
  gboolean all_empty = count > 0;

  for (int i = 0; i < count; i++)
    if (parts[i]->shape.rank < 0)
      all_empty = FALSE;
    else if (!ds_shape_is_empty (parts[i]->shape))
      return parts[i]->shape;
  return all_empty ? parts[0]->shape : DS_UNRANKED;
}

static DsShape
concat_shapes (DsRule *rule, const DsValue *const *parts, int count, DsShape leading, int axis)
{
  DsShape out = ds_rule_copy_shape (rule, leading);

  out.dims[axis] = ds_int (0);
  for (int i = 0; i < count; i++)
    {
      DsShape part = parts[i]->shape;

      if (part.rank == out.rank)
        match_other_dims (rule, leading, part, axis, out);
      else if (part.rank >= 0)
        ds_rule_conflict (rule, _ ("the ranks must be equal, and are %d and %d"), out.rank, part.rank);
      out.dims[axis] = ds_add (out.dims[axis], ds_shape_dim (part, axis));
    }
  return out;
}

/* Where a piece of `size` from `start` along `axis` lies in `whole`. */
static void
map_piece (DsIndexMap *map, DsShape whole, int axis, int start, int size)
{
  int stride = ds_static_stride (whole, axis);

  ds_index_map_init (map);
  ds_index_map_add_axes (map, whole, 0, axis);
  ds_index_map_add_steps (map, size, start * stride, stride);
  ds_index_map_add_axes (map, whole, axis + 1, whole.rank);
}

static void
concat_items (const DsValue *const *parts, int count, int axis, DsShape out, DsExpr *items)
{
  DsIndexMap map;

  for (int i = 0, start = 0; i < count; i++)
    {
      int size = ds_static_dim (parts[i]->shape, axis);

      if (ds_has_items (parts[i]))
        {
          map_piece (&map, out, axis, start, size);
          for (int k = 0; k < map.length; k++)
            items[map.offsets[k]] = parts[i]->items[k];
        }
      start += size;
    }
}

/* The extremes of a part that may be empty count only if they add nothing. */
static DsExtremes
concat_extremes (const DsValue *const *parts, int count, int axis)
{
  DsExtremes none = { DS_UNKNOWN, DS_UNKNOWN }, all = none, part;
  gboolean alike = TRUE, present = TRUE;

  for (int i = 0; i < count; i++)
    {
      if (!ds_find_extremes (parts[i], &part))
        return none;
      if (i == 0)
        all = (DsExtremes){ part.least, part.most };

      alike = alike && ds_same (part.least, all.least) && ds_same (part.most, all.most);
      present = present && ds_proves_at_least (ds_shape_dim (parts[i]->shape, axis), 1);
      if (!alike && (!present || !ds_elem_is_integer (parts[i]->elem)))
        return none;
      all = (DsExtremes){ ds_min (all.least, part.least), ds_max (all.most, part.most) };
    }
  return all;
}

void
ds_output_concatenation (DsRule *rule, const DsValue *const *parts, int count, gint64 wanted_axis)
{
  DsShape leading = find_leading_shape (parts, count);
  int axis = ds_rule_check_axis (rule, wanted_axis, leading.rank);
  DsElem elem = DS_ELEM_UNKNOWN;
  gboolean some_items = FALSE, all_contents = TRUE;

  for (int i = 0; i < count; i++)
    {
      elem = elem != DS_ELEM_UNKNOWN ? elem : parts[i]->elem;
      some_items = some_items || parts[i]->items != NULL;
      all_contents = all_contents && ds_has_contents (parts[i]);
    }

  DsShape out = axis < 0 ? DS_UNRANKED : concat_shapes (rule, parts, count, leading, axis);

  if (all_contents && axis >= 0 && ds_shape_count_items (out) < 0)
    {
      ds_output_extremes (rule, elem, out, concat_extremes (parts, count, axis));
      return;
    }

  for (int i = 0; i < count && some_items; i++)
    some_items = ds_shape_count_items (parts[i]->shape) >= 0;

  DsExpr *items = ds_output_with_room (rule, 0, elem, out, some_items);

  if (items != NULL)
    concat_items (parts, count, axis, out, items);
}

static void
infer_concat (DsRule *rule)
{
  int count = ds_rule_n_inputs (rule);
  const DsValue **parts = ds_arena_array (ds_rule_arena (rule), const DsValue *, count);

  if (ds_rule_opset (rule) >= 4 && !ds_rule_need_attribute (rule, "axis"))
    return;

  for (int i = 0; i < count; i++)
    parts[i] = ds_rule_input (rule, i);
  ds_output_concatenation (rule, parts, count, ds_rule_int (rule, "axis", 1));
}

static const DsValue *
cut_piece (DsRule *rule, const DsValue *whole, int axis, DsExpr start, DsExpr size)
{
  DsValue *piece = ds_arena_array (ds_rule_arena (rule), DsValue, 1);
  DsIndexMap map;

  *piece = (DsValue){ DS_KIND_TENSOR, whole->elem, DS_UNRANKED };
  if (axis < 0)
    return piece;

  piece->shape = ds_rule_copy_shape (rule, whole->shape);
  ds_shape_set (piece->shape, axis, size);
  if (ds_has_items (whole) && ds_shape_count_items (piece->shape) > 0 && ds_is_int (start)
      && start.constant <= ds_static_dim (whole->shape, axis) - size.constant)
    {
      DsExpr *items = ds_arena_array (ds_rule_arena (rule), DsExpr, ds_shape_count_items (piece->shape));

      map_piece (&map, whole->shape, axis, (int) start.constant, (int) size.constant);
      ds_index_map_read (&map, whole->items, DS_UNKNOWN, items);
      piece->items = items;
    }
  return piece;
}

const DsValue **
ds_cut_pieces (DsRule *rule, const DsValue *whole, int axis, DsList sizes)
{
  const DsValue **pieces = ds_arena_array (ds_rule_arena (rule), const DsValue *, sizes.length);
  DsExpr dim = axis < 0 ? DS_UNKNOWN : whole->shape.dims[axis];
  DsExpr known_sum = ds_int (0), start = ds_int (0);
  int n_unknown = 0;

  for (int i = 0; i < sizes.length; i++)
    if (ds_is_unknown (sizes.items[i]))
      n_unknown++;
    else
      known_sum = ds_add (known_sum, sizes.items[i]);
  if (n_unknown == 0)
    ds_rule_equal (rule, known_sum, dim, N_ ("the sum of the pieces and the dim that is split"));

  for (int i = 0; i < sizes.length; i++)
    {
      gboolean is_the_rest = n_unknown == 1 && ds_is_unknown (sizes.items[i]);
      DsExpr size = ds_need_size (rule, is_the_rest ? ds_sub (dim, known_sum) : sizes.items[i]);

      pieces[i] = cut_piece (rule, whole, axis, start, size);
      start = ds_add (start, size);
    }
  return pieces;
}

/* With `num_outputs` the last piece may be smaller, though ONNX Runtime does not let it be empty. */
static DsList
equal_sizes (DsRule *rule, DsExpr dim, int count)
{
  DsExpr *sizes = ds_arena_array (ds_rule_arena (rule), DsExpr, count);
  gboolean uneven = ds_rule_has_attribute (rule, "num_outputs");

  if (!uneven
      && !ds_rule_require (rule, ds_eq (ds_mod (dim, ds_int (count)), ds_int (0)),
                           N_ ("the dim must divide by the number of outputs")))
    dim = DS_UNKNOWN;

  DsExpr chunk = uneven ? ds_ceildiv (dim, ds_int (count)) : ds_floordiv (dim, ds_int (count));

  for (int i = 0; i < count; i++)
    sizes[i] = chunk;
  if (uneven)
    {
      sizes[count - 1] = ds_sub (dim, ds_mul (chunk, ds_int (count - 1)));
      ds_rule_require (rule, ds_le (ds_int (1), sizes[count - 1]), N_ ("the last piece cannot be empty"));
    }
  return (DsList){ count, sizes };
}

static DsList
unknown_sizes (DsRule *rule, int count)
{
  DsExpr *sizes = ds_arena_array (ds_rule_arena (rule), DsExpr, count);

  for (int i = 0; i < count; i++)
    sizes[i] = DS_UNKNOWN;
  return (DsList){ count, sizes };
}

static void
infer_split (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  int axis = ds_rule_axis (rule, "axis", 0, in.rank);
  int count = ds_rule_n_outputs (rule);
  DsList sizes = { 0 };

  if (count == 0)
    return;

  if (!ds_rule_list (rule, "split", 1, &sizes) || sizes.length == 0)
    sizes = equal_sizes (rule, axis < 0 ? DS_UNKNOWN : in.dims[axis], count);
  else if (sizes.length >= 0 && sizes.length != count)
    ds_rule_conflict (rule, _ ("the number of sizes is %d, and the number of outputs is %d"), sizes.length,
                      count);
  if (sizes.length != count)
    sizes = unknown_sizes (rule, count);

  const DsValue **pieces = ds_cut_pieces (rule, ds_rule_input (rule, 0), axis, sizes);

  for (int i = 0; i < count; i++)
    ds_rule_output_value (rule, i, pieces[i]);
}

/* Before opset 4, the axis may be left out. */
static DsRoute
route_concat (DsStart start)
{
  gint64 joined = ds_start_has_attribute (start, "axis") ? ds_start_int (start, "axis") : 1;

  return (DsRoute){ start.axis == ds_axis_from_zero (joined, start.rank) ? DS_ROUTE_CUT : DS_ROUTE_KEPT,
                    start.axis };
}

static DsRoute
route_split (DsStart start)
{
  return ds_along (start, start.axis == ds_start_axis (start), DS_ROUTE_CUT);
}

static const DsOperator rows[] = {
  { "Concat", 1, "T*", "inputs* -> concat_result", infer_concat, DS_FAMILY_SHAPE, route_concat,
    DS_TRAIT_ALIGNS | DS_TRAIT_JOINS, N_ ("Joins tensors end to end along one axis.") },
  { "Split", 1, "T|T", "input split -> outputs*", infer_split, DS_FAMILY_SHAPE, route_split, 0,
    N_ ("Cuts a tensor into pieces along one axis.") },
  { "Split", 2, "T", "input -> outputs*", .defaults = "axis=0" },
  { "Split", 13, "T|l", "input split -> outputs*" },
  { NULL },
};

const DsOperatorTable ds_concat_table = { "", rows };
