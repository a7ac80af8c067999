/* Checks that several operator families make of their inputs. */
#include "ops/tensor/needs.h"

#include "expr/algebra.h"
#include "ops/tensor/contents.h"

gboolean
ds_need_axes (DsRule *rule, DsList list, int rank, DsAxesKind kind, DsAxisSet *axes)
{
  *axes = 0;
  if (rank < 0 || !ds_list_is_ints (list))
    return FALSE;

  for (int i = 0; i < list.length; i++)
    {
      int axis = ds_rule_check_axis (rule, list.items[i].constant, rank);

      if (axis < 0)
        return FALSE;
      if (kind == DS_AXES_DISTINCT && (*axes & ds_axis_bit (axis)))
        {
          ds_rule_conflict (rule, _ ("axis %d is named twice"), axis);
          return FALSE;
        }
      *axes |= ds_axis_bit (axis);
    }
  return TRUE;
}

DsList
ds_first_axes (DsRule *rule, int count)
{
  DsShape axes = ds_rule_new_shape (rule, count);

  for (int i = 0; i < axes.rank; i++)
    axes.dims[i] = ds_int (i);
  return (DsList){ axes.rank, axes.dims };
}

DsExpr
ds_need_size (DsRule *rule, DsExpr size)
{
  if (!ds_is_int (size))
    return ds_rule_require (rule, ds_le (ds_int (0), size), N_ ("a size cannot be negative")) ? size
                                                                                              : DS_UNKNOWN;
  if (size.constant >= 0)
    return size;

  ds_rule_conflict (rule, _ ("a size cannot be negative, and one is %s"), ds_rule_print (rule, size));
  return DS_UNKNOWN;
}

DsShape
ds_need_sizes (DsRule *rule, DsList sizes)
{
  DsShape shape = ds_rule_new_shape (rule, sizes.length);

  for (int i = 0; i < shape.rank; i++)
    shape.dims[i] = ds_need_size (rule, sizes.items[i]);
  return shape;
}

DsShape
ds_need_same_shape (DsRule *rule, DsShape a, DsShape b)
{
  if (a.rank < 0 || b.rank < 0)
    return a.rank < 0 ? b : a;
  if (a.rank != b.rank)
    {
      ds_rule_conflict (rule, _ ("the ranks must be equal, and are %d and %d"), a.rank, b.rank);
      return DS_UNRANKED;
    }

  DsShape common = ds_rule_new_shape (rule, a.rank);

  for (int i = 0; i < common.rank; i++)
    common.dims[i] = ds_rule_equal (rule, a.dims[i], b.dims[i], N_ ("the dims of the inputs"));
  return common;
}

gboolean
ds_need_min_rank (DsRule *rule, DsShape shape, int least)
{
  if (shape.rank >= 0 && shape.rank < least)
    ds_rule_conflict (rule, _ ("it needs an input of rank %d or more, and has rank %d"), least, shape.rank);
  return shape.rank >= least;
}

DsExpr
ds_need_one_element (DsRule *rule, int index, DsExpr fallback)
{
  if (!ds_rule_has_input (rule, index))
    return fallback;

  int count = ds_shape_count_items (ds_rule_input (rule, index)->shape);

  if (count == 1 || count < 0)
    return ds_rule_input_scalar (rule, index, fallback);

  ds_rule_conflict (rule, _ ("input %d must have one element, and has %d"), index, count);
  return DS_UNKNOWN;
}

static DsExpr
fits_from_below (DsExpr index, DsExpr size)
{
  return ds_le (ds_neg (size), index);
}

static gboolean
need_index_range (DsRule *rule, DsExpr least, DsExpr most, DsExpr size)
{
  if (ds_is_int (least) && ds_is_int (most) && ds_is_int (size))
    {
      gboolean too_low = least.constant < -size.constant;

      if (!too_low && most.constant < size.constant)
        return TRUE;
      ds_rule_conflict (rule, _ ("index %s is outside an axis of size %s"),
                        ds_rule_print (rule, too_low ? least : most), ds_rule_print (rule, size));
      return FALSE;
    }

  return ds_rule_at_most (rule, ds_add (most, ds_int (1)), size,
                          N_ ("the positions that the indices reach and the size of the axis"))
         && ds_rule_require (rule, fits_from_below (least, size), N_ ("each index must lie within the axis"));
}

gboolean
ds_need_index (DsRule *rule, DsExpr index, DsExpr size)
{
  return need_index_range (rule, index, index, size);
}

/* Whatever the indices are, an empty axis has no place for them. Only a need of the inputs' dims is listed.
 */
static void
need_any_position (DsRule *rule, DsShape indices, DsExpr size)
{
  if (ds_symbol_kinds (size) > DS_SYMBOL_INPUT || ds_proves_at_least (size, 1))
    return;

  DsExpr count = ds_shape_product (indices, 0, indices.rank);

  if (ds_symbol_kinds (count) <= DS_SYMBOL_INPUT)
    ds_rule_require (rule, ds_or (ds_le (ds_int (1), size), ds_le (count, ds_int (0))),
                     N_ ("no index lies within an empty axis"));
}

void
ds_need_indices (DsRule *rule, const DsValue *indices, DsExpr size)
{
  DsExtremes extremes;

  if (indices->shape.rank < 0)
    return;
  if (!ds_has_contents (indices) || !ds_find_extremes (indices, &extremes))
    {
      need_any_position (rule, indices->shape, size);
      return;
    }

  /* With no indices there is nothing to check, so a dim that may be 0 has to be ruled out, unless the
   * extremes fit anyway when it is. */
  for (int i = 0; i < indices->shape.rank; i++)
    {
      DsExpr dim = indices->shape.dims[i];

      if (ds_proves_at_least (dim, 1))
        continue;

      DsExpr present = ds_le (ds_int (1), dim);
      DsExpr fits = ds_and (ds_lt (extremes.most, size), fits_from_below (extremes.least, size));

      if (ds_proves (ds_or (present, fits)))
        continue;
      if (ds_symbol_kinds (dim) != DS_SYMBOL_INPUT || !ds_rule_assume_on (rule, DS_GROUND_SHORTCUT, present))
        return;
    }
  need_index_range (rule, extremes.least, extremes.most, size);
}

gboolean
ds_shape_is_empty (DsShape shape)
{
  for (int i = 0; i < shape.rank; i++)
    if (ds_is (shape.dims[i], 0))
      return TRUE;
  return FALSE;
}

gboolean
ds_proves_not_empty (DsShape shape)
{
  for (int i = 0; i < shape.rank; i++)
    if (!ds_proves_at_least (shape.dims[i], 1))
      return FALSE;
  return shape.rank >= 0;
}

gboolean
ds_assume_not_empty (DsRule *rule, DsShape shape)
{
  if (ds_shape_is_empty (shape))
    return FALSE;

  for (int i = 0; i < shape.rank; i++)
    if (!ds_is_int (shape.dims[i])
        && !ds_rule_assume_on (rule, DS_GROUND_SPECIFIED, ds_le (ds_int (1), shape.dims[i])))
      return FALSE;
  return TRUE;
}
