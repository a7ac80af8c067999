/* Integer division, brought to one form where it can be. */
#include "expr/terms.h"

enum
{
  MAX_JOINED_TERMS = 12,
  MAX_NORMALIZED_TERMS = 24,
};

static DsExpr divide_by_positive (DsExpr p, gint64 c);

static gboolean
is_division_by_number (const DsAtom *atom)
{
  return atom->kind == DS_ATOM_FLOORDIV && ds_is_int (atom->args[1]);
}

/* (q // d + r) // c is (q + d * r) // (c * d), and -(q // d) is (d - 1 - q) // d. */
static DsExpr
flatten (DsExpr p, gint64 c)
{
  for (guint i = p.terms->count; i-- > 0;)
    {
      DsTerm term = p.terms->items[i];
      gboolean is_negative = term.coefficient == -1 || ds_floor_remainder (term.coefficient, c) != 1;
      gint64 unit = is_negative ? -1 : 1, d, divisor;
      DsExpr inner, rest, outside;

      if (!is_division_by_number (term.atom)
          || ds_floor_remainder (term.coefficient, c) != (is_negative ? c - 1 : 1))
        continue;
      d = term.atom->args[1].constant;
      if (__builtin_mul_overflow (c, d, &divisor))
        continue;
      inner = is_negative ? ds_sub (ds_int (d - 1), term.atom->args[0]) : term.atom->args[0];
      rest = ds_add_scaled (p, -term.coefficient, ds_of_atom (term.atom));
      outside = ds_mul (ds_floordiv (ds_sub (ds_int (term.coefficient), ds_int (unit)), ds_int (c)),
                        ds_of_atom (term.atom));
      return ds_add (outside, divide_by_positive (ds_add_scaled (inner, d, rest), divisor));
    }
  return DS_UNKNOWN;
}

/* p // c and -((c - 1 - p) // c) are equal; the one with the smaller first coefficient is kept. */
static gboolean
should_reflect (DsExpr p, gint64 c)
{
  for (guint i = 0; i < p.terms->count; i++)
    {
      gint64 coefficient = p.terms->items[i].coefficient;

      if (coefficient != c - coefficient)
        return coefficient > c - coefficient;
    }
  return FALSE;
}

static DsExpr
quotient_by_range (DsExpr p, gint64 c)
{
  DsRange range = ds_range (p);

  if (range.least == G_MININT64 || range.most == G_MAXINT64
      || ds_floor_quotient (range.least, c) != ds_floor_quotient (range.most, c))
    return DS_UNKNOWN;
  return ds_int (ds_floor_quotient (range.least, c));
}

static DsExpr
multiples_within (DsExpr p, gint64 c)
{
  DsExpr multiples = ds_int (ds_floor_quotient (p.constant, c));

  for (guint i = 0; i < p.terms->count; i++)
    multiples = ds_add_scaled (multiples, ds_floor_quotient (p.terms->items[i].coefficient, c),
                               ds_of_atom (p.terms->items[i].atom));
  return multiples;
}

static DsExpr
divide_by_positive (DsExpr p, gint64 c)
{
  DsExpr result;
  gint64 common;

  if (c == 1 || ds_is_unknown (p))
    return p;
  if (ds_is_int (p))
    return ds_int (ds_floor_quotient (p.constant, c));

  common = ds_gcd (p.terms->content, c);
  if (common > 1)
    return divide_by_positive (ds_add_scaled (ds_int (ds_floor_quotient (p.constant, common)),
                                              p.terms->content / common, (DsExpr){ 0, p.terms->primitive }),
                               c / common);
  if (p.terms->count > MAX_NORMALIZED_TERMS)
    return ds_make2 (DS_ATOM_FLOORDIV, p, ds_int (c));
  result = quotient_by_range (p, c);
  if (ds_is_unknown (result))
    result = flatten (p, c);
  if (!ds_is_unknown (result))
    return result;

  result = multiples_within (p, c);
  if (!ds_is (result, 0))
    return ds_add (result, divide_by_positive (ds_add_scaled (p, -c, result), c));
  if (should_reflect (p, c))
    return ds_neg (divide_by_positive (ds_sub (ds_int (c - 1), p), c));
  return ds_make2 (DS_ATOM_FLOORDIV, p, ds_int (c));
}

/* `e` is periodic and primitive. If it rises or falls by one every c steps, where it does says the rest. */
static DsExpr
as_one_division (DsExpr e)
{
  gint64 period = e.terms->traits.period, start, end, rise, c, offset = 0;

  if (!ds_evaluate_periodic (e, 0, &start) || !ds_evaluate_periodic (e, period, &end)
      || __builtin_sub_overflow (end, start, &rise) || rise == 0 || period % rise != 0)
    return e;
  c = ABS (period / rise);
  for (gint64 x = 1; x <= period; x++)
    {
      gint64 value;

      if (!ds_evaluate_periodic (e, x, &value) || __builtin_sub_overflow (value, start, &value))
        return e;
      if (x < c && offset == 0 && value != 0)
        offset = c - x;
      if (value != (rise > 0 ? 1 : -1) * ((x + offset) / c))
        return e;
    }
  return ds_add_scaled (
      ds_int (start), rise > 0 ? 1 : -1,
      divide_by_positive (ds_add (ds_of_atom (e.terms->traits.variable), ds_int (offset)), c));
}

DsExpr
ds_join_divisions (DsExpr e)
{
  for (guint i = 0; ds_count_terms (e) > 1 && ds_count_terms (e) <= MAX_JOINED_TERMS && i < e.terms->count;
       i++)
    {
      const DsTraits *traits = &e.terms->items[i].atom->traits;
      DsExpr group = ds_int (0), joined;

      for (guint j = 0; traits->period > 1 && j < e.terms->count; j++)
        {
          DsTerm term = e.terms->items[j];

          if (term.atom->traits.period != 0 && term.atom->traits.variable == traits->variable)
            group = ds_add_scaled (group, term.coefficient, ds_of_atom (term.atom));
        }
      if (ds_count_terms (group) < 2 || group.terms->traits.period == 0)
        continue;
      joined = ds_scale (as_one_division ((DsExpr){ 0, group.terms->primitive }), group.terms->content);
      if (ds_count_terms (joined) < group.terms->count)
        return ds_join_divisions (ds_add (ds_sub (e, group), joined));
    }
  return e;
}

static gint64
content_of (DsExpr e)
{
  return ds_gcd (e.constant, e.terms == NULL ? 0 : e.terms->content);
}

/* A factor of both, or 1. It is not 0 where the division has a value. */
static DsExpr
find_common_factor (DsExpr a, DsExpr b)
{
  DsAtom *first = b.terms->items[0].atom;
  DsExpr primitive = ds_divide_exactly (b, ds_int (content_of (b)));

  if (!ds_is_unknown (ds_divide_exactly (a, primitive)))
    return primitive;
  for (guint i = 0; i < ds_count_factors (first); i++)
    {
      DsExpr factor = ds_of_atom (ds_get_factor (first, i));

      if (!ds_is_unknown (ds_divide_exactly (a, factor)) && !ds_is_unknown (ds_divide_exactly (b, factor)))
        return factor;
    }
  return ds_int (ds_gcd (content_of (a), content_of (b)));
}

/* The multiple of `b` that takes b's first term out of `a`. */
static DsExpr
estimate_quotient (DsExpr a, DsExpr b)
{
  DsExpr cofactor, rest, estimate;

  ds_split (a, b.terms->items[0].atom, &cofactor, &rest);
  estimate = ds_divide_exactly (cofactor, ds_int (b.terms->items[0].coefficient));
  return ds_is_unknown (estimate) ? ds_int (0) : estimate;
}

static DsExpr
divide_by_formula (DsExpr a, DsExpr b)
{
  DsExpr common = find_common_factor (a, b), estimate, remainder;

  if (!ds_is (common, 1))
    return ds_floordiv (ds_divide_exactly (a, common), ds_divide_exactly (b, common));

  estimate = estimate_quotient (a, b);
  remainder = ds_sub (a, ds_mul (estimate, b));
  if (ds_is_nonnegative (remainder) && ds_is_positive (ds_sub (b, remainder)))
    return estimate;
  if (ds_is_positive (ds_neg (remainder)) && ds_is_nonnegative (ds_add (b, remainder)))
    return ds_sub (estimate, ds_int (1));
  return ds_make2 (DS_ATOM_FLOORDIV, a, b);
}

static DsExpr
divide (DsExpr a, DsExpr b)
{
  if (!ds_is_int (b))
    return divide_by_formula (a, b);
  if (b.constant == G_MININT64)
    return DS_UNKNOWN;
  return b.constant > 0 ? divide_by_positive (a, b.constant) : divide_by_positive (ds_neg (a), -b.constant);
}

DsExpr
ds_floordiv (DsExpr a, DsExpr b)
{
  a = ds_simplify (a);
  b = ds_simplify (b);
  if (!ds_is_whole (a) || !ds_is_whole (b) || ds_is (b, 0))
    return DS_UNKNOWN;
  if (ds_is (b, -1))
    return ds_neg (a);
  if (ds_is_int (a) && ds_is_int (b))
    return ds_int (ds_floor_quotient (a.constant, b.constant));
  return ds_remember (DS_MEMO_DIVIDE, divide, a, b);
}

DsExpr
ds_ceildiv (DsExpr a, DsExpr b)
{
  if (ds_is_int (a) && ds_is_int (b) && b.constant > 1)
    return ds_int (ds_floor_quotient (a.constant, b.constant) + (a.constant % b.constant != 0));
  if (ds_is_nonnegative (b))
    {
      DsExpr exact = ds_divide_exactly (a, b);

      return ds_is_unknown (exact) ? ds_floordiv (ds_add (a, ds_sub (b, ds_int (1))), b) : exact;
    }
  if (ds_is_positive (ds_neg (b)))
    return ds_ceildiv (ds_neg (a), ds_neg (b));
  return ds_neg (ds_floordiv (ds_neg (a), b));
}

DsExpr
ds_truncdiv (DsExpr a, DsExpr b)
{
  DsExpr down = ds_floordiv (a, b), up, same_sign;

  if (ds_is_unknown (down))
    return down;
  if (ds_is_int (a) && ds_is_int (b))
    return ds_int (a.constant / b.constant);

  /* Between -1 and 0 the two differ, so a quotient that is not negative settles it. */
  if (ds_is_nonnegative (down))
    return down;
  up = ds_ceildiv (a, b);
  if (ds_is_nonnegative (b) && ds_is_positive (ds_add (a, b)))
    return ds_max (down, ds_int (0));
  same_sign = ds_is_nonnegative (b) ? ds_nonnegative (a) : ds_nonnegative (down);
  return ds_select (same_sign, down, up);
}

DsExpr
ds_mod (DsExpr a, DsExpr b)
{
  if (ds_is_int (a) && ds_is_int (b) && b.constant != 0)
    return ds_int (ds_floor_remainder (a.constant, b.constant));
  return ds_simplify (ds_sub (a, ds_mul (b, ds_floordiv (a, b))));
}
