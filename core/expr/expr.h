/* Dim expressions: small values that are passed around by copy.
 *
 * An expression is a constant plus interned terms. Numbers have no terms, so they need no algebra and
 * allocate nothing; other terms know their algebra. Every operation simplifies under the facts known at the
 * time. DS_UNKNOWN spreads as NaN does, and is also the result of overflow and of division by zero.
 * A condition is an expression that is 0 or 1. */
#pragma once

#include <glib.h>

typedef struct DsAlgebra DsAlgebra;
typedef struct DsTerms DsTerms;

typedef struct
{
  gint64 constant;
  const DsTerms *terms;
} DsExpr;

extern const DsTerms ds_terms_unknown;

#define DS_UNKNOWN ((DsExpr){ 0, &ds_terms_unknown })

static inline DsExpr
ds_int (gint64 number)
{
  return (DsExpr){ number, NULL };
}

static inline gboolean
ds_is_unknown (DsExpr e)
{
  return e.terms == &ds_terms_unknown;
}

/* If so, the number is e.constant. */
static inline gboolean
ds_is_int (DsExpr e)
{
  return e.terms == NULL;
}

static inline gboolean
ds_is (DsExpr e, gint64 number)
{
  return e.terms == NULL && e.constant == number;
}

/* The same form, hence equal. Different forms may still be equal. */
static inline gboolean
ds_same (DsExpr a, DsExpr b)
{
  return a.terms == b.terms && a.constant == b.constant && !ds_is_unknown (a);
}

/* For hash tables whose keys point to a DsExpr. */
guint ds_size_hash (gconstpointer size);
gboolean ds_size_equal (gconstpointer a, gconstpointer b);

/* Integers. */
DsExpr ds_add (DsExpr a, DsExpr b);
DsExpr ds_sub (DsExpr a, DsExpr b);
DsExpr ds_mul (DsExpr a, DsExpr b);
DsExpr ds_floordiv (DsExpr a, DsExpr b);
DsExpr ds_ceildiv (DsExpr a, DsExpr b);
DsExpr ds_truncdiv (DsExpr a, DsExpr b);  /* as C divides */
DsExpr ds_mod (DsExpr a, DsExpr b);       /* with the sign of b */
DsExpr ds_broadcast (DsExpr a, DsExpr b); /* b if a is 1, else a; for dims known to be compatible */

/* Integers and reals. */
DsExpr ds_neg (DsExpr a);
DsExpr ds_abs (DsExpr a);
DsExpr ds_min (DsExpr a, DsExpr b);
DsExpr ds_max (DsExpr a, DsExpr b);
DsExpr ds_select (DsExpr condition, DsExpr then, DsExpr otherwise);

/* Conditions. A decided one comes out as the number 0 or 1. */
DsExpr ds_eq (DsExpr a, DsExpr b);
DsExpr ds_ne (DsExpr a, DsExpr b);
DsExpr ds_le (DsExpr a, DsExpr b);
DsExpr ds_lt (DsExpr a, DsExpr b);
DsExpr ds_and (DsExpr a, DsExpr b);
DsExpr ds_or (DsExpr a, DsExpr b);
DsExpr ds_not (DsExpr a);

/* Reals, as a runtime computes them: each operation rounds to its precision. An integer expression is also
 * a real one, and is taken to be exact. */
typedef enum
{
  DS_FLOAT32,
  DS_FLOAT64,
} DsPrecision;

DsExpr ds_real (double number); /* needs no algebra; a whole number below 2^53 comes out as an integer */
gboolean ds_to_double (DsExpr e, double *number);
gboolean ds_is_whole (DsExpr e);  /* an integer expression, known or symbolic */
DsExpr ds_real_narrow (DsExpr a); /* rounds to float32 */
DsExpr ds_real_add (DsExpr a, DsExpr b, DsPrecision precision);
DsExpr ds_real_mul (DsExpr a, DsExpr b, DsPrecision precision);
DsExpr ds_real_div (DsExpr a, DsExpr b, DsPrecision precision);

/* For a result that float32 rounds only at huge sizes, such as 1.5 * size: the condition under which it does
 * not. Otherwise DS_UNKNOWN. */
DsExpr ds_real_is_exact (DsExpr e);

/* From reals to integers. */
DsExpr ds_floor (DsExpr a);
DsExpr ds_ceil (DsExpr a);
DsExpr ds_trunc (DsExpr a);
DsExpr ds_round (DsExpr a); /* ties to even */

/* Questions. They try harder than the operations above, and FALSE means "not proved". */
gboolean ds_proves (DsExpr condition);
gboolean ds_proves_equal (DsExpr a, DsExpr b);

/* G_MININT64 and G_MAXINT64 stand for no bound. */
void ds_bounds (DsExpr e, gint64 *least, gint64 *most);

/* Rebuilds `e` under the facts learned since it was made. Memoised. */
DsExpr ds_simplify (DsExpr e);
