/* Sizes that a model computes in floating point. Rounding is dropped only where it changes nothing. */
#include "expr/terms.h"

#include <math.h>
#include <string.h>

enum
{
  FLOAT32_BITS = 24,
  MAX_FRACTION_BITS = 40,
  SHORT_FRACTION = 256, /* 1.5 and 0.375 are meant exactly; 0.7 is a rounded number */
  MAX_RATIO_SIZE = 64,
};

#define LARGEST_EXACT_DOUBLE 9007199254740992.0

typedef struct
{
  DsExpr numerator, denominator;
} Ratio;

DsExpr
ds_real (double number)
{
  DsExpr e = { 0, &ds_terms_real };

  if (fabs (number) < LARGEST_EXACT_DOUBLE && number == floor (number))
    return ds_int ((gint64) number);
  memcpy (&e.constant, &number, sizeof number);
  return e;
}

gboolean
ds_to_double (DsExpr e, double *number)
{
  if (e.terms == &ds_terms_real)
    memcpy (number, &e.constant, sizeof *number);
  else if (e.terms == NULL)
    *number = (double) e.constant;
  else
    return FALSE;
  return TRUE;
}

gboolean
ds_is_whole (DsExpr e)
{
  return e.terms == NULL || (e.terms->algebra != NULL && !e.terms->traits.is_real);
}

double
ds_real_apply (DsAtomKind kind, double a, double b)
{
  switch (kind)
    {
    case DS_ATOM_REAL_ADD:
      return a + b;
    case DS_ATOM_REAL_MUL:
      return a * b;
    case DS_ATOM_REAL_DIV:
      return a / b;
    case DS_ATOM_NARROW:
      return (double) (float) a;
    case DS_ATOM_FLOOR:
      return floor (a);
    case DS_ATOM_CEIL:
      return ceil (a);
    case DS_ATOM_TRUNC:
      return trunc (a);
    case DS_ATOM_ROUND:
      return nearbyint (a);
    case DS_ATOM_MIN:
      return MIN (a, b);
    default:
      return MAX (a, b);
    }
}

static Ratio
ratio_of_number (double number)
{
  for (int bits = 1; bits <= MAX_FRACTION_BITS; bits++)
    {
      DsExpr numerator = ds_real (ldexp (number, bits));

      if (ds_is_int (numerator))
        return (Ratio){ numerator, ds_int (G_GINT64_CONSTANT (1) << bits) };
    }
  return (Ratio){ DS_UNKNOWN, DS_UNKNOWN };
}

/* Unknown for anything that holds a rounding or a choice. */
static Ratio
ratio_of (DsExpr e)
{
  const DsAtom *atom = ds_as_atom (e);
  double number;
  Ratio a, b;

  if (ds_is_whole (e))
    return (Ratio){ e, ds_int (1) };
  if (ds_to_double (e, &number))
    return ratio_of_number (number);
  if (atom == NULL || atom->kind < DS_ATOM_REAL_ADD || atom->kind == DS_ATOM_NARROW
      || atom->traits.size > MAX_RATIO_SIZE)
    return (Ratio){ DS_UNKNOWN, DS_UNKNOWN };

  a = ratio_of (atom->args[0]);
  b = ratio_of (atom->args[1]);
  if (atom->kind == DS_ATOM_REAL_DIV)
    return (Ratio){ ds_mul (a.numerator, b.denominator), ds_mul (a.denominator, b.numerator) };
  return (Ratio){ atom->kind == DS_ATOM_REAL_MUL
                      ? ds_mul (a.numerator, b.numerator)
                      : ds_add (ds_mul (a.numerator, b.denominator), ds_mul (b.numerator, a.denominator)),
                  ds_mul (a.denominator, b.denominator) };
}

static gboolean
is_power_of_two (DsExpr e)
{
  double number;
  int exponent;

  return ds_to_double (e, &number) && fabs (frexp (number, &exponent)) == 0.5 && ABS (exponent) < 64;
}

/* Factors of two take no bits of a float. */
static DsExpr
odd_part (DsExpr e)
{
  gint64 content = ds_is_symbolic (e) ? ds_gcd (e.constant, e.terms->content) : ds_gcd (e.constant, 0);

  return content == 0 ? e : ds_divide_exactly (e, ds_int (content & -content));
}

static DsExpr
fits_float32 (DsExpr whole)
{
  DsExpr limit = ds_int (1 << FLOAT32_BITS);

  whole = odd_part (whole);
  return ds_and (ds_le (whole, limit), ds_le (ds_neg (limit), whole));
}

DsExpr
ds_real_operate (DsAtomKind kind, DsExpr a, DsExpr b)
{
  double x = 0, y = 0;
  gboolean has_x = ds_to_double (a, &x), has_y = ds_to_double (b, &y);
  DsExpr result, whole;
  Ratio ratio;

  if (has_x && has_y)
    return ds_real (ds_real_apply (kind, x, y));
  if (!isfinite (x) || !isfinite (y) || (kind == DS_ATOM_REAL_DIV && ds_is (b, 0)))
    return DS_UNKNOWN;
  if (kind != DS_ATOM_REAL_DIV && ds_precedes (b, a))
    {
      result = a;
      a = b;
      b = result;
    }
  if (ds_is (b, kind == DS_ATOM_REAL_ADD ? 0 : 1))
    return a;

  result = ds_make2 (kind, a, b);
  ratio = ratio_of (result);
  whole = ds_divide_exactly (ratio.numerator, ratio.denominator);
  return ds_is_unknown (whole) ? result : whole;
}

static gboolean
is_float32 (DsExpr e)
{
  const DsAtom *atom = ds_as_atom (e);
  Ratio ratio = ratio_of (e);

  if (is_power_of_two (ratio.denominator) && ds_is (fits_float32 (ratio.numerator), 1))
    return TRUE;
  if (atom == NULL)
    return FALSE;
  if ((atom->kind == DS_ATOM_REAL_MUL || atom->kind == DS_ATOM_REAL_DIV) && is_power_of_two (atom->args[1]))
    return is_float32 (atom->args[0]);
  if (atom->kind >= DS_ATOM_FLOOR && atom->kind <= DS_ATOM_ROUND)
    return is_float32 (atom->args[0]);
  return atom->kind == DS_ATOM_NARROW;
}

DsExpr
ds_real_narrow (DsExpr a)
{
  const DsAtom *atom;
  double number;

  a = ds_simplify (a);
  if (ds_is_int (a))
    return ds_real ((double) (float) a.constant);
  if (ds_to_double (a, &number))
    return ds_real ((double) (float) number);
  if (ds_is_unknown (a) || is_float32 (a))
    return a;
  atom = ds_as_atom (a);
  if (atom != NULL && atom->traits.is_real && atom->traits.size <= MAX_RATIO_SIZE
      && (atom->kind == DS_ATOM_MIN || atom->kind == DS_ATOM_MAX))
    return ds_rebuild (atom, (DsExpr[]){ ds_real_narrow (atom->args[0]), ds_real_narrow (atom->args[1]) });
  return ds_make1 (DS_ATOM_NARROW, a);
}

DsExpr
ds_real_is_exact (DsExpr e)
{
  const DsAtom *atom = ds_as_atom (e);
  Ratio ratio;

  if (atom == NULL || atom->kind != DS_ATOM_NARROW)
    return DS_UNKNOWN;
  ratio = ratio_of (atom->args[0]);
  if (!is_power_of_two (ratio.denominator) || ABS (ratio.denominator.constant) > SHORT_FRACTION
      || !ds_is_symbolic (ratio.numerator)
      || ABS (odd_part (ratio.numerator).terms->content) > SHORT_FRACTION)
    return DS_UNKNOWN;
  return fits_float32 (ratio.numerator);
}

/* Whether two of these can be added or multiplied in a double without rounding, at the sizes that exist. */
static gboolean
is_half_a_double (DsExpr e)
{
  const DsAtom *atom = ds_as_atom (e);
  double number;

  if (ds_is_whole (e))
    return TRUE;
  if (ds_to_double (e, &number))
    return number == (double) (float) number && fabs (number) >= 1.0 / SHORT_FRACTION;
  if (atom != NULL && atom->kind == DS_ATOM_NARROW)
    return TRUE;
  e = ratio_of (e).denominator;
  return is_power_of_two (e) && ABS (e.constant) <= SHORT_FRACTION;
}

/* Formulas cannot say "round to a double", so only what a double holds exactly is followed, and the ratio
 * of two integers, which rounding never carries across an integer. */
static gboolean
is_safe_in_double (DsAtomKind kind, DsExpr a, DsExpr b)
{
  if (!ds_is_symbolic (a) && !ds_is_symbolic (b))
    return TRUE;
  if (kind != DS_ATOM_REAL_ADD && is_power_of_two (b))
    return is_half_a_double (a);
  return is_half_a_double (a) && is_half_a_double (b);
}

static DsExpr
operate (DsAtomKind kind, DsExpr a, DsExpr b, DsPrecision precision)
{
  a = ds_simplify (a);
  b = ds_simplify (b);
  if (precision == DS_FLOAT32)
    return ds_real_narrow (ds_real_operate (kind, a, b));
  return is_safe_in_double (kind, a, b) ? ds_real_operate (kind, a, b) : DS_UNKNOWN;
}

DsExpr
ds_real_add (DsExpr a, DsExpr b, DsPrecision precision)
{
  return operate (DS_ATOM_REAL_ADD, a, b, precision);
}

DsExpr
ds_real_mul (DsExpr a, DsExpr b, DsPrecision precision)
{
  return operate (DS_ATOM_REAL_MUL, a, b, precision);
}

DsExpr
ds_real_div (DsExpr a, DsExpr b, DsPrecision precision)
{
  return operate (DS_ATOM_REAL_DIV, a, b, precision);
}

/* n / d is at least 1 / d from any other integer, and rounding moves it by less than n / d / 2^24. */
static Ratio
ratio_under_rounding (DsExpr e)
{
  const DsAtom *atom = ds_as_atom (e);
  DsExpr limit = ds_int (1 << FLOAT32_BITS);
  Ratio ratio;

  if (atom->kind != DS_ATOM_NARROW)
    return ratio_of (e);
  ratio = ratio_of (atom->args[0]);
  if (ds_is_nonnegative (ds_sub (limit, ratio.numerator))
      && ds_is_nonnegative (ds_add (limit, ratio.numerator)))
    return ratio;
  return (Ratio){ DS_UNKNOWN, DS_UNKNOWN };
}

static DsExpr
number_to_whole (DsAtomKind kind, double number)
{
  number = ds_real_apply (kind, number, 0);
  return fabs (number) < (double) G_MAXINT64 ? ds_int ((gint64) number) : DS_UNKNOWN;
}

DsExpr
ds_real_to_whole (DsAtomKind kind, DsExpr a)
{
  const DsAtom *atom;
  DsExpr whole = DS_UNKNOWN;
  double number;
  Ratio ratio;

  a = ds_simplify (a);
  if (ds_is_whole (a) || ds_is_unknown (a))
    return a;
  if (ds_to_double (a, &number))
    return number_to_whole (kind, number);

  atom = ds_as_atom (a);
  if (atom->kind < DS_ATOM_REAL_ADD && atom->traits.size <= MAX_RATIO_SIZE)
    {
      DsExpr args[3];

      for (guint i = 0; i < atom->n_args; i++)
        args[i] = ds_real_to_whole (kind, atom->args[i]);
      return ds_rebuild (atom, args);
    }
  if (kind == DS_ATOM_TRUNC && ds_range (a).least >= 0)
    kind = DS_ATOM_FLOOR;
  ratio = ratio_under_rounding (a);
  if (kind != DS_ATOM_ROUND)
    whole = (kind == DS_ATOM_FLOOR  ? ds_floordiv
             : kind == DS_ATOM_CEIL ? ds_ceildiv
                                    : ds_truncdiv) (ratio.numerator, ratio.denominator);
  return ds_is_unknown (whole) ? ds_make1 (kind, a) : whole;
}

DsExpr
ds_floor (DsExpr a)
{
  return ds_real_to_whole (DS_ATOM_FLOOR, a);
}

DsExpr
ds_ceil (DsExpr a)
{
  return ds_real_to_whole (DS_ATOM_CEIL, a);
}

DsExpr
ds_trunc (DsExpr a)
{
  return ds_real_to_whole (DS_ATOM_TRUNC, a);
}

DsExpr
ds_round (DsExpr a)
{
  return ds_real_to_whole (DS_ATOM_ROUND, a);
}
