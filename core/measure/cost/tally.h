/* Sums of products of dims.
 *
 * The algebra would multiply such a sum out, which hides `seq*(past + seq)`, and soon passes its limits. So a
 * ledger keeps each dim as one factor and numbers the products, and a tally lists a coefficient for each.
 * No factor is negative where the model runs. */
#pragma once

#include "measure/sizes.h"

typedef struct DsLedger DsLedger;

enum
{
  DS_SHARE_UNKNOWN = -1,
  DS_SHARE_TOO_LARGE = -2,
};

/* One term. The coefficient may be one of the two above. Product 0 has no factors. */
typedef struct
{
  gint64 coefficient;
  guint product;
} DsShare;

/* All zeros is 0. */
typedef struct
{
  DsShare *shares; /* by product, each with a positive coefficient */
  guint count;
  gboolean is_partial, is_too_large;
} DsTally;

/* ledger.c */

typedef struct
{
  DsExpr size; /* DS_UNKNOWN if it is the larger of two tallies */
  DsTally choices[2];
  char *text; /* binds as tightly as a name */
  gboolean is_positive;
} DsFactor;

typedef struct
{
  guint count;
  guint factors[]; /* ascending */
} DsProduct;

struct DsLedger
{
  const DsAnalysis *analysis;
  GArray *factors;     /* DsFactor */
  GPtrArray *products; /* DsProduct */

  /* These remember answers, and serve only while the costs are worked out. */
  GHashTable *sizes, *product_numbers, *multiples, *factor_order, *product_order;
  guint64 proof_work;
};

DsLedger *ds_ledger_new (const DsAnalysis *analysis);
void ds_ledger_free (DsLedger *ledger);

static inline const DsFactor *
ds_ledger_factor (const DsLedger *ledger, guint number)
{
  return &g_array_index (ledger->factors, DsFactor, number);
}

static inline const DsProduct *
ds_ledger_product (const DsLedger *ledger, guint number)
{
  return ledger->products->pdata[number];
}

/* A size that inference lost is unknown. */
DsShare ds_share_of_size (DsLedger *ledger, DsExpr size);
DsShare ds_share_of_shape (DsLedger *ledger, DsShape shape);
DsShare ds_share_of_larger (DsLedger *ledger, const DsTally *a, const DsTally *b);
DsShare ds_share_multiply (DsLedger *ledger, DsShare a, DsShare b);

/* Whether `small` is proved to be at most `large`, at all sizes. */
gboolean ds_tally_is_within (DsLedger *ledger, const DsTally *small, const DsTally *large);

/* tally.c */

void ds_tally_clear (DsTally *tally);
DsTally ds_tally_copy (const DsTally *tally);
void ds_tally_add_share (DsTally *tally, DsShare share);
void ds_tally_remove_share (DsTally *tally, DsShare share); /* that was added */
void ds_tally_add (DsTally *tally, const DsTally *other);
void ds_tally_add_multiple (DsLedger *ledger, DsTally *tally, const DsTally *other, DsShare times);

static inline gboolean
ds_tally_is_number (const DsTally *tally)
{
  return !tally->is_too_large && (tally->count == 0 || tally->shares[tally->count - 1].product == 0);
}

/* These give DS_SHARE_TOO_LARGE, or DS_SHARE_UNKNOWN if a symbol has no size. `sizes` may be NULL. */
gint64 ds_factor_evaluate (const DsLedger *ledger, guint number, const DsSizes *sizes);
gint64 ds_share_evaluate (const DsLedger *ledger, DsShare share, const DsSizes *sizes);

/* Leaves out the terms that are unknown, and then clears `is_whole`. */
gint64 ds_tally_evaluate (const DsLedger *ledger, const DsTally *tally, const DsSizes *sizes,
                          gboolean *is_whole);

void ds_tally_write (const DsLedger *ledger, const DsTally *tally, GString *out);

/* Of coefficients or values, either of which may be unknown or too large. */
gint64 ds_multiply_counts (gint64 a, gint64 b);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsTally, ds_tally_clear)
