/* Needs that many layers share, built on those of the rule context. */
#include "ops/nn/needs.h"

DsShape
ds_input_of_rank (DsRule *rule, int index, int least, int most)
{
  DsShape shape = ds_rule_input_shape (rule, index);

  if (shape.rank < 0 || (shape.rank >= least && shape.rank <= most))
    return shape;

  if (shape.rank < least)
    ds_rule_conflict (rule, _ ("input %d has rank %d, and needs at least rank %d"), index, shape.rank, least);
  else
    ds_rule_conflict (rule, _ ("input %d has rank %d, and may have at most rank %d"), index, shape.rank,
                      most);
  return DS_UNRANKED;
}

void
ds_need_shape (DsRule *rule, int index, DsShape expected, const char *what)
{
  if (!ds_rule_has_input (rule, index) || expected.rank < 0)
    return;

  DsShape shape = ds_rule_input_ranked (rule, index, expected.rank);
  for (int i = 0; i < expected.rank; i++)
    ds_rule_equal (rule, shape.dims[i], expected.dims[i], what);
}

void
ds_need_elements (DsRule *rule, DsShape shape, int first, DsExpr unless, const char *what)
{
  for (int i = first; i < shape.rank; i++)
    ds_rule_require (rule, ds_or (ds_le (ds_int (1), shape.dims[i]), unless), what);
}

DsExpr
ds_need_quotient (DsRule *rule, DsExpr whole, DsExpr part, const char *what)
{
  if (!ds_rule_require (rule, ds_eq (ds_mod (whole, part), ds_int (0)), what))
    return DS_UNKNOWN;
  return ds_floordiv (whole, part);
}

DsExpr
ds_count_attribute (DsRule *rule, const char *name, gint64 fallback)
{
  if (fallback == 0 && !ds_rule_need_attribute (rule, name))
    return DS_UNKNOWN;

  gint64 count = ds_rule_int (rule, name, fallback);
  if (count >= 1)
    return ds_int (count);

  ds_rule_invalid (rule, _ ("attribute %s is %s, and must be at least 1"), name,
                   ds_rule_print (rule, ds_int (count)));
  return DS_UNKNOWN;
}

DsShape
ds_shape_with (DsRule *rule, DsShape shape, int axis, DsExpr dim)
{
  DsShape copy = ds_rule_copy_shape (rule, shape);

  ds_shape_set (copy, axis, dim);
  return copy;
}

DsShape
ds_shape_from_input (DsRule *rule, int index)
{
  return ds_need_sizes (rule, ds_rule_input_items (rule, index));
}

DsElem
ds_common_type (DsRule *rule, int first, int second)
{
  DsElem elem = ds_rule_input_type (rule, first);

  return elem != DS_ELEM_UNKNOWN ? elem : ds_rule_input_type (rule, second);
}
