/* Interval arithmetic, narrowed by the facts. The range of a real is the integers around it. */
#include "expr/terms.h"

#include <math.h>

static gboolean
is_infinite (gint64 bound)
{
  return bound == G_MININT64 || bound == G_MAXINT64;
}

/* A bound that overflowed outwards is none; one that overflowed inwards is merely large. */
static DsRange
make_range (gint64 least, gint64 most)
{
  return (DsRange){ MIN (least, G_MAXINT64 - 1), MAX (most, G_MININT64 + 1) };
}

static gint64
add_bounds (gint64 a, gint64 b, gint64 none)
{
  gint64 sum;

  if (a == none || b == none)
    return none;
  if (__builtin_add_overflow (a, b, &sum))
    return a > 0 ? G_MAXINT64 : G_MININT64;
  return sum;
}

static gint64
multiply_bounds (gint64 a, gint64 b)
{
  gint64 product;

  if (a == 0 || b == 0)
    return 0;
  if (is_infinite (a) || is_infinite (b) || __builtin_mul_overflow (a, b, &product))
    return (a < 0) == (b < 0) ? G_MAXINT64 : G_MININT64;
  return product;
}

static DsRange
add_ranges (DsRange a, DsRange b)
{
  return make_range (add_bounds (a.least, b.least, G_MININT64), add_bounds (a.most, b.most, G_MAXINT64));
}

static DsRange
multiply_ranges (DsRange a, DsRange b)
{
  gint64 w = multiply_bounds (a.least, b.least), x = multiply_bounds (a.least, b.most);
  gint64 y = multiply_bounds (a.most, b.least), z = multiply_bounds (a.most, b.most);

  return make_range (MIN (MIN (w, x), MIN (y, z)), MAX (MAX (w, x), MAX (y, z)));
}

static DsRange
exactly (gint64 number)
{
  return make_range (number, number);
}

static DsRange
hull (DsRange a, DsRange b)
{
  return (DsRange){ MIN (a.least, b.least), MAX (a.most, b.most) };
}

static DsRange
intersect (DsRange a, DsRange b)
{
  return (DsRange){ MAX (a.least, b.least), MIN (a.most, b.most) };
}

static gint64
divide_bound (gint64 a, gint64 b)
{
  return is_infinite (a) ? a : ds_floor_quotient (a, b);
}

static DsRange
divide_ranges (DsRange a, DsRange b)
{
  if (b.least < 0)
    return hull (a, multiply_ranges (a, exactly (-1)));
  b = (DsRange){ MAX (b.least, 1), MAX (b.most, 1) };
  return (DsRange){ divide_bound (a.least, a.least < 0 ? b.least : b.most),
                    divide_bound (a.most, a.most < 0 ? b.most : b.least) };
}

static double
bound_to_double (gint64 bound)
{
  return is_infinite (bound) ? copysign (HUGE_VAL, (double) bound) : (double) bound;
}

static gint64
bound_from_double (double bound)
{
  return fabs (bound) < (double) G_MAXINT64 ? (gint64) bound : bound > 0 ? G_MAXINT64 : G_MININT64;
}

/* Small whole numbers are never rounded past; larger ones get room for it. */
static DsRange
around (double least, double most)
{
  const double exact = 1 << 24, room = 1e-6;

  return make_range (
      bound_from_double (floor (fabs (least) <= exact ? least : least * (1 - copysign (room, least)))),
      bound_from_double (ceil (fabs (most) <= exact ? most : most * (1 + copysign (room, most)))));
}

static void
real_ends (DsExpr e, double *ends)
{
  DsRange range;

  if (ds_to_double (e, &ends[0]))
    {
      ends[1] = ends[0];
      return;
    }
  range = ds_range (e);
  ends[0] = bound_to_double (range.least);
  ends[1] = bound_to_double (range.most);
}

static DsRange
range_of_real (const DsAtom *atom)
{
  double a[2], b[2] = { 0, 0 }, least = HUGE_VAL, most = -HUGE_VAL;

  real_ends (atom->args[0], a);
  if (atom->kind == DS_ATOM_NARROW)
    return around (a[0], a[1]);
  real_ends (atom->args[1], b);
  if (atom->kind == DS_ATOM_REAL_DIV && b[0] <= 0 && b[1] >= 0)
    return (DsRange){ a[0] >= 0 && b[0] >= 0 ? 0 : G_MININT64, G_MAXINT64 };
  for (int corner = 0; corner < 4; corner++)
    {
      double value = ds_real_apply (atom->kind, a[corner / 2], b[corner % 2]);

      /* 0 * infinity and infinity / infinity lie between 0 and the other corners. */
      if (isnan (value) && atom->kind != DS_ATOM_REAL_ADD)
        value = 0;
      least = fmin (least, value);
      most = fmax (most, value);
    }
  return around (least, most);
}

static DsRange
range_of_pair (DsAtomKind kind, DsRange a, DsRange b)
{
  if (kind == DS_ATOM_FLOORDIV)
    return divide_ranges (a, b);
  if (kind == DS_ATOM_MIN)
    return (DsRange){ MIN (a.least, b.least), MIN (a.most, b.most) };
  if (kind == DS_ATOM_MAX || (a.least >= 1 && b.least >= 1))
    return (DsRange){ MAX (a.least, b.least), MAX (a.most, b.most) };
  return hull (a, b);
}

static DsRange
compute_atom_range (const DsAtom *atom)
{
  DsRange range = exactly (1);

  switch (atom->kind)
    {
    case DS_ATOM_SYMBOL:
    case DS_ATOM_QUOTIENT:
      return (DsRange){ 0, G_MAXINT64 };
    case DS_ATOM_PRODUCT:
      for (guint i = 0; i < atom->n_args; i++)
        range = multiply_ranges (range, ds_range (atom->args[i]));
      return range;
    case DS_ATOM_FLOORDIV:
    case DS_ATOM_MIN:
    case DS_ATOM_MAX:
    case DS_ATOM_BROADCAST:
      return range_of_pair (atom->kind, ds_range (atom->args[0]), ds_range (atom->args[1]));
    case DS_ATOM_SELECT:
      return hull (ds_range (atom->args[1]), ds_range (atom->args[2]));
    case DS_ATOM_MOD:
      return DS_ANY_RANGE;
    case DS_ATOM_NONNEGATIVE:
    case DS_ATOM_ZERO:
    case DS_ATOM_AND:
      return (DsRange){ 0, 1 };
    case DS_ATOM_FLOOR:
    case DS_ATOM_CEIL:
    case DS_ATOM_TRUNC:
    case DS_ATOM_ROUND:
      return ds_range (atom->args[0]);
    default:
      return range_of_real (atom);
    }
}

static DsRange
range_of_atom (DsAtom *atom)
{
  guint epoch = atom->alone->algebra->epoch;

  if (atom->range_epoch != epoch)
    {
      atom->range = intersect (compute_atom_range (atom), atom->alone->known.range);
      atom->range_epoch = epoch;
    }
  return atom->range;
}

static DsRange
sweep (DsExpr e, gint64 first, gint64 last)
{
  DsRange seen = { G_MAXINT64, G_MININT64 };

  e.terms->algebra->work += (guint64) (last - first + 1);

  for (gint64 step = 0; step <= last - first; step++)
    {
      gint64 value;

      if (!ds_evaluate_periodic (e, first + step, &value))
        return DS_ANY_RANGE;
      seen = hull (seen, exactly (value));
    }
  return seen;
}

/* Exact: the extremes lie within one period of the ends of the variable's range. */
static DsRange
range_of_periodic (DsExpr e)
{
  DsRange domain = range_of_atom (e.terms->traits.variable), range;
  gint64 period = e.terms->traits.period, start, next;

  if (domain.least > domain.most || domain.least > G_MAXINT32 || !ds_evaluate_periodic (e, 0, &start)
      || !ds_evaluate_periodic (e, period, &next))
    return DS_ANY_RANGE;
  range = sweep (e, domain.least, MIN (domain.least + period - 1, domain.most));
  if (next == start)
    return range;
  if (domain.most != G_MAXINT64)
    return hull (range, sweep (e, MAX (domain.most - period + 1, domain.least), domain.most));
  return next > start ? (DsRange){ range.least, G_MAXINT64 } : (DsRange){ G_MININT64, range.most };
}

static DsRange
range_of_primitive (DsTerms *terms)
{
  DsRange range = exactly (0);

  if (terms->count == 1)
    return range_of_atom (terms->items[0].atom);
  if (terms->range_epoch == terms->algebra->epoch)
    return terms->range;
  for (guint i = 0; i < terms->count; i++)
    range = add_ranges (
        range, multiply_ranges (exactly (terms->items[i].coefficient), range_of_atom (terms->items[i].atom)));
  if (terms->traits.period != 0 && !ds_is_spent (terms->algebra))
    range = intersect (range, range_of_periodic ((DsExpr){ 0, terms }));
  terms->range = intersect (range, terms->known.range);
  terms->range_epoch = terms->algebra->epoch;
  return terms->range;
}

DsRange
ds_range (DsExpr e)
{
  DsRange range;
  double number;

  if (ds_is_int (e))
    return exactly (e.constant);
  if (!ds_is_symbolic (e))
    return ds_to_double (e, &number) && !isnan (number) ? around (number, number) : DS_ANY_RANGE;
  range = range_of_primitive (e.terms->primitive);
  if (e.terms->content != 1)
    range = multiply_ranges (range, exactly (e.terms->content));
  return add_ranges (range, exactly (e.constant));
}

void
ds_bounds (DsExpr e, gint64 *least, gint64 *most)
{
  DsRange range;

  e = ds_simplify (e);
  range = ds_is_int (e) ? (DsRange){ e.constant, e.constant } : ds_range (e);
  if (range.least < 1 && ds_is_nonnegative (e))
    range.least = ds_is_positive (e);
  *least = range.least;
  *most = range.most;
}
