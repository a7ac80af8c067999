/* Checks that several operator families make of their inputs. */
#pragma once

#include "infer/rule.h"

/* A bit for each axis. */
typedef guint64 DsAxisSet;

G_STATIC_ASSERT (DS_MAX_RANK <= 64);

static inline DsAxisSet
ds_axis_bit (int axis)
{
  return G_GUINT64_CONSTANT (1) << axis;
}

typedef enum
{
  DS_AXES_DISTINCT,
  DS_AXES_MAY_REPEAT,
} DsAxesKind;

/* The axes that `list` names. FALSE if they or `rank` are unknown or, a conflict, they do not fit. */
gboolean ds_need_axes (DsRule *rule, DsList list, int rank, DsAxesKind kind, DsAxisSet *axes);

/* Item `index` of a list that ds_need_axes() accepted, counted from 0. */
static inline int
ds_axis_at (DsList list, int index, int rank)
{
  gint64 axis = list.items[index].constant;

  return (int) (axis < 0 ? axis + rank : axis);
}

/* The list 0, 1, ... that stands in for omitted axes. Its length is unknown unless `count` is a rank. */
DsList ds_first_axes (DsRule *rule, int count);

/* `size`, which must not be negative; DS_UNKNOWN on a conflict. */
DsExpr ds_need_size (DsRule *rule, DsExpr size);

/* The shape whose dims are `sizes`. */
DsShape ds_need_sizes (DsRule *rule, DsList sizes);

/* The better-known form of two shapes that must be the same. */
DsShape ds_need_same_shape (DsRule *rule, DsShape a, DsShape b);

/* FALSE if the rank is unknown or, a conflict, too low. */
gboolean ds_need_min_rank (DsRule *rule, DsShape shape, int least);

/* The only element of an input that must have just one. */
DsExpr ds_need_one_element (DsRule *rule, int index, DsExpr fallback);

/* `index` must lie in an axis of `size`, where a negative one counts from the end. */
gboolean ds_need_index (DsRule *rule, DsExpr index, DsExpr size);

/* Likewise for every element of `indices`, as far as they are known. */
void ds_need_indices (DsRule *rule, const DsValue *indices, DsExpr size);

static inline gboolean
ds_proves_at_least (DsExpr e, gint64 least)
{
  return ds_is_int (e) ? e.constant >= least : ds_proves (ds_le (ds_int (least), e));
}

gboolean ds_shape_is_empty (DsShape shape);
gboolean ds_proves_not_empty (DsShape shape);

/* Takes for granted that no dim is 0. FALSE if one is. */
gboolean ds_assume_not_empty (DsRule *rule, DsShape shape);
