/* Where to look for the sizes at which a condition holds, as one symbol grows and the others stay. */
#pragma once

#include "expr/expr.h"

/* Appends to `points` (gint64) the sizes up to `limit` at which a comparison inside `condition` turns.
 * Between them, its truth repeats with about the period that is returned. This guides a search, and proves
 * nothing. `values` is as for ds_evaluate(), and the entry of `symbol` is overwritten. */
gint64 ds_find_turning_points (DsExpr condition, gint64 *values, guint symbol, gint64 limit, GArray *points);

/* About how often the rounding of `symbol` in `e` repeats; 1 if it is not rounded. */
gint64 ds_find_period (DsExpr e, guint symbol);

/* The period of two things together, or the longest that is worth searching. */
gint64 ds_join_periods (gint64 a, gint64 b);

/* Appends to `parts` (DsExpr) the conditions that `condition` joins with "and". */
void ds_split_conjunction (DsExpr condition, GArray *parts);
