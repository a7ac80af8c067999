/* Needs that many layers share, built on those of the rule context. */
#pragma once

#include "ops/tensor/needs.h"

/* The shape of an input; unranked, and a conflict, if its rank lies outside `least` to `most`. */
DsShape ds_input_of_rank (DsRule *rule, int index, int least, int most);

/* An input, unless it is omitted, must have the shape `expected`, in which DS_UNKNOWN is any size. */
void ds_need_shape (DsRule *rule, int index, DsShape expected, const char *what);

/* No dim of `shape` from `first` on may be 0, unless `unless` holds. `what` is a clause. */
void ds_need_elements (DsRule *rule, DsShape shape, int first, DsExpr unless, const char *what);

/* `whole` must be a multiple of `part`. Gives the quotient. */
DsExpr ds_need_quotient (DsRule *rule, DsExpr whole, DsExpr part, const char *what);

/* An attribute that counts something; DS_UNKNOWN, which is reported, if it is below 1.
 * A `fallback` of 0 makes the attribute required. */
DsExpr ds_count_attribute (DsRule *rule, const char *name, gint64 fallback);

/* A copy of `shape` with one dim replaced. A negative axis counts from the end. */
DsShape ds_shape_with (DsRule *rule, DsShape shape, int axis, DsExpr dim);

/* The items of an input as a shape; unranked if their number is unknown. */
DsShape ds_shape_from_input (DsRule *rule, int index);

/* Of two inputs that must have one element type, that which is known. */
DsElem ds_common_type (DsRule *rule, int first, int second);

/* `first`, unless it is unknown. For two sizes that are equal whenever the node runs. */
static inline DsExpr
ds_either (DsExpr first, DsExpr second)
{
  return ds_is_unknown (first) ? second : first;
}
