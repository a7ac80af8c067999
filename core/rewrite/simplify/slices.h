/* What a Slice, a Pad or a Transpose does to each axis, in whichever form its opset states that. */
#pragma once

#include "rewrite/simplify/round.h"

/* As Slice takes them: the bounds may count from the end, or lie beyond it. */
typedef struct
{
  gint64 start, end, step;
} DsCut;

/* Each fills an item for every axis, and is FALSE unless the node's lists are known. */
gboolean ds_read_cuts (DsRound *round, const DsNode *node, int rank, DsCut *cuts);
gboolean ds_read_permutation (DsRound *round, const DsNode *node, int rank, int *axes);

/* The heads of all axes, and then their tails. They may be formulas. */
gboolean ds_read_pads (DsRound *round, const DsNode *node, int rank, DsExpr *pads);

/* The first place that it takes, if it takes any. */
gint64 ds_cut_get_first (DsCut cut, gint64 size);
