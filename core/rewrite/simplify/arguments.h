/* What a Slice, a Pad or a Transpose does to each axis, in whichever form its opset states that. */
#pragma once

#include "rewrite/simplify/round.h"

/* As Slice takes them: the bounds may count from the end, or lie beyond it. */
typedef struct
{
  gint64 start, end, step;
} DsCut;

#define DS_WHOLE_CUT ((DsCut){ 0, G_MAXINT64, 1 })

/* Where item `i` of a list applies, if `axes` may be empty. -1 if that is not known. */
int ds_find_listed_axis (DsList axes, int i, int rank);

/* Whether any input but the first is no constant. */
gboolean ds_has_computed_arguments (DsRound *round, const DsNode *node);

/* Each fills an item for every axis, and is FALSE unless the node's lists are known. */
gboolean ds_read_cuts (DsRound *round, const DsNode *node, int rank, DsCut *cuts);
gboolean ds_read_permutation (DsRound *round, const DsNode *node, int rank, int *axes);

/* The heads of all axes, and then their tails. They may be formulas. */
gboolean ds_read_pads (DsRound *round, const DsNode *node, int rank, DsExpr *pads);

/* The first place that it takes, if it takes any. */
gint64 ds_cut_get_first (DsCut cut, gint64 size);
