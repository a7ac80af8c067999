/* Sizes while axes are freed. A size is live if it holds a freed symbol, and old with the old numbers in. */
#pragma once

#include "expr/algebra.h"
#include "infer/value.h"

/* The symbol of the freed axes that have one name. */
typedef struct
{
  const char *name;
  gint64 old;
  DsExpr symbol;
  gboolean is_formula; /* as in DsFreedAxis */
  gboolean is_leading; /* likewise, on any of the inputs */
  const DsNode *mixer; /* the first node that works across its places, which are thus no samples */
} DsFreed;

/* An axis as a product, from the outermost factor in: [batch][heads] is not [heads][batch]. */
typedef DsList DsFactors;

/* An axis as the runs that a Concat joined, such as the grids of several scales. */
typedef struct
{
  int count;
  const DsFactors *runs;
} DsRuns;

/* A formula of the input dims that some tensor has. */
typedef struct
{
  DsExpr size, old;
  DsFactors factors;      /* as last seen; may have none */
  DsRuns runs;            /* as last joined; may have none */
  DsExpr unfilled;        /* what a Pad last filled up to it, or 0 */
  const DsTensor *tensor; /* the first of the main graph that has it, on `axis`; may be NULL */
  int axis;
  guint order; /* of the visit to that tensor's producer */
} DsKnownSize;

/* It is the data of its algebra. */
typedef struct
{
  DsArena *arena;
  DsAlgebra *algebra;
  GArray *freed;       /* DsFreed */
  GPtrArray *known;    /* DsKnownSize, in the order met */
  GHashTable *by_size; /* the same */
} DsLiveSizes;

#define DS_FOR_EACH_FREED(sizes, name)                                                                       \
  for (DsFreed *name = (DsFreed *) (sizes)->freed->data, *name##_end = name + (sizes)->freed->len;           \
       name < name##_end; name++)

/* `freed` may be NULL. */
gboolean ds_freed_is_in (const DsFreed *freed, DsExpr e);

/* Whether its places are taken for samples, which no node should combine. That holds of a first axis, and of
 * any axis of size 1, which shows nothing of how its places would interact. */
gboolean ds_freed_is_samples (const DsFreed *freed);

/* The first freed symbol in `e`, or NULL. */
DsFreed *ds_find_freed (DsExpr e);
gboolean ds_is_live (DsExpr e);
gboolean ds_has_live_item (const DsExpr *items, int count);

/* Whether all its freed symbols are first axes that hold samples. */
gboolean ds_is_batch (DsExpr e);
DsExpr ds_old (DsExpr e);

/* DS_UNKNOWN unless `b` is proved to divide `a`. */
DsExpr ds_exact_quotient (DsExpr a, DsExpr b);

/* Adds `size` if it is new. NULL unless it is a formula of the input dims. */
DsKnownSize *ds_note_size (DsLiveSizes *sizes, DsExpr size);
const DsKnownSize *ds_find_known (DsExpr size);

/* The latest live size that was `old`, and rather a side than an area. Unless `like` is DS_UNKNOWN, it has no
 * other freed symbols than that. DS_UNKNOWN if there is none. */
DsExpr ds_recall_size (const DsLiveSizes *sizes, gint64 old, DsExpr like);
DsRuns ds_recall_runs (DsExpr size);

DsFactors ds_factors_of (const DsLiveSizes *sizes, DsExpr size);
DsFactors ds_factors_join (const DsLiveSizes *sizes, DsFactors outer, DsFactors inner);
DsExpr ds_factors_product (DsFactors factors, int start, int end);
DsExpr ds_runs_sum (DsRuns runs, int start, int end);

/* Without 1s, and with neighbouring numbers multiplied. */
DsFactors ds_factors_tidy (const DsLiveSizes *sizes, DsFactors factors);

/* The factors from the first live one in. */
DsFactors ds_factors_block (DsFactors factors);

/* Shares out `factors` among axes that held the same elements at the old sizes. FALSE if a live factor would
 * span two of them. */
gboolean ds_factors_share (const DsLiveSizes *sizes, DsFactors factors, DsShape shape, DsFactors *shares);

static inline DsExpr
ds_factors_size (DsFactors factors)
{
  return ds_factors_product (factors, 0, factors.length);
}
