/* Reads a constant to see whether it follows a pattern along an axis, which then gives it any length. */
#pragma once

#include "rewrite/dynamic/sizes.h"
#include "rewrite/simplify/calculator.h"

typedef enum
{
  DS_PATTERN_NONE,
  DS_PATTERN_REPEATS,
  DS_PATTERN_COUNTS,  /* goes up in whole steps, as positions and the cells of a grid do */
  DS_PATTERN_PAIR,    /* two whole numbers, which go on only if their step is expected */
  DS_PATTERN_STEPS,   /* in other equal steps */
  DS_PATTERN_ENDS,    /* from 0 or -1 to 1 */
  DS_PATTERN_CORNERS, /* those of cells that share out that range */
  DS_PATTERN_CENTRES, /* likewise */
  DS_PATTERN_BORDERS, /* whole numbers that repeat except near the ends, as in the mask of shifted windows */
} DsPatternKind;

typedef struct
{
  DsPatternKind kind;
  double first, step;   /* of the first element, and the greatest of all */
  gboolean may_rescale; /* it starts below 0 or skips numbers, so its start or its step may hold the size */
  gint64 border;        /* the places before those that repeat, if it has borders */
} DsPattern;

/* The pattern along one factor of one of the runs that make up `axis`. */
DsPattern ds_find_pattern (DsCalculator *calculator, const DsTensor *constant, int axis, DsRuns runs, int run,
                           int factor);

/* An attention mask: one value in a band around the diagonal that ends in the last corner, and another
 * outside. A causal mask reaches 0 columns ahead, and a sliding window only so many back. */
typedef struct
{
  gint64 back, ahead;     /* -1 for no end */
  gint64 inside, outside; /* an element that has each value */
} DsBand;

/* Whether `axis` is one of the last two, and these hold such a mask. */
gboolean ds_find_band (DsCalculator *calculator, const DsTensor *constant, int axis, DsBand *band);
