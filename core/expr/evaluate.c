/* The value of an expression at given sizes. */
#include "expr/terms.h"

#include <math.h>

typedef struct
{
  const gint64 *values; /* or NULL, to give every variable `common` */
  gint64 common;
  gboolean follows_facts; /* `common` is then how far, about, a free variable lies above its least value */
  guint64 varied;         /* the symbols that do; the others are 1, which broadcasts with anything */
  guint64 visit;
  guint n_visited;
  gboolean failed;
} Point;

static void visit_atom (Point *point, DsAtom *atom);

static gint64
whole_at (Point *point, DsExpr e)
{
  gint64 sum = e.constant;

  point->n_visited += ds_count_terms (e);

  for (guint i = 0; i < ds_count_terms (e); i++)
    {
      DsTerm term = e.terms->items[i];
      gint64 part;

      visit_atom (point, term.atom);
      point->failed |= __builtin_mul_overflow (term.coefficient, term.atom->visited.whole, &part)
                       || __builtin_add_overflow (sum, part, &sum);
    }
  return sum;
}

static double
real_at (Point *point, DsExpr e)
{
  double number;

  if (ds_to_double (e, &number))
    return number;
  if (ds_is_whole (e))
    return (double) whole_at (point, e);
  visit_atom (point, ds_as_atom (e));
  return ds_as_atom (e)->visited.real;
}

static double
compute_real (Point *point, const DsAtom *atom)
{
  double first, result;

  if (atom->kind == DS_ATOM_SELECT)
    return real_at (point, atom->args[whole_at (point, atom->args[0]) != 0 ? 1 : 2]);
  first = real_at (point, atom->args[0]);
  result = ds_real_apply (atom->kind, first, atom->n_args > 1 ? real_at (point, atom->args[1]) : 0);
  point->failed |= !isfinite (result);
  return result;
}

static gint64
combine (Point *point, DsAtomKind kind, gint64 a, gint64 b)
{
  if (kind == DS_ATOM_MIN)
    return MIN (a, b);
  if (kind == DS_ATOM_MAX)
    return MAX (a, b);
  if (kind == DS_ATOM_BROADCAST)
    return a == 1 ? b : a;
  if (kind == DS_ATOM_PRODUCT)
    {
      point->failed |= __builtin_mul_overflow (a, b, &a);
      return a;
    }
  if (b == 0 || (a == G_MININT64 && b == -1))
    {
      point->failed = TRUE;
      return 0;
    }
  return kind == DS_ATOM_MOD ? ds_floor_remainder (a, b) : ds_floor_quotient (a, b);
}

static gint64
sample_variable (Point *point, DsAtom *variable)
{
  DsRange range = variable->alone->known.range;
  gint64 least = CLAMP (range.least, 0, G_MAXINT32);

  variable->visit = point->visit;
  if (!ds_is_unknown (variable->replacement.expr))
    return whole_at (point, variable->replacement.expr);
  if ((variable->traits.symbols & point->varied) == 0)
    return MIN (MAX (least, 1), range.most);
  return MIN (least + point->common * (1 + (variable->age + point->common) % 5), range.most);
}

static gint64
compute_whole (Point *point, DsAtom *atom)
{
  gint64 first;

  if (point->follows_facts
      && (atom->kind == DS_ATOM_SYMBOL || (atom->kind == DS_ATOM_QUOTIENT && atom->is_exact.flag)))
    return sample_variable (point, atom);
  if (ds_atom_is_variable (atom) && point->values == NULL && !point->follows_facts)
    return point->common;
  if (atom->kind == DS_ATOM_SYMBOL && point->values != NULL)
    return point->values[atom->number];
  if (atom->kind >= DS_ATOM_FLOOR)
    {
      double result = compute_real (point, atom);

      point->failed |= !(fabs (result) < (double) G_MAXINT64);
      return point->failed ? 0 : (gint64) result;
    }

  first = whole_at (point, atom->args[0]);
  switch (atom->kind)
    {
    case DS_ATOM_QUOTIENT:
      return ds_floor_quotient (first, atom->args[1].constant);
    case DS_ATOM_SELECT:
      return whole_at (point, atom->args[first != 0 ? 1 : 2]);
    case DS_ATOM_NONNEGATIVE:
      return first >= 0;
    case DS_ATOM_ZERO:
      return first == 0;
    case DS_ATOM_AND:
      return first != 0 && whole_at (point, atom->args[1]) != 0;
    default:
      for (guint i = 1; i < atom->n_args; i++)
        first = combine (point, atom->kind, first, whole_at (point, atom->args[i]));
      return first;
    }
}

static void
visit_atom (Point *point, DsAtom *atom)
{
  if (atom->visit == point->visit)
    return;
  if (atom->traits.is_real)
    atom->visited.real = compute_real (point, atom);
  else
    atom->visited.whole = compute_whole (point, atom);
  atom->visit = point->visit;
}

static gboolean
evaluate (Point *point, DsExpr e, gint64 *result)
{
  if (!ds_is_whole (e))
    return FALSE;
  if (e.terms != NULL)
    point->visit = ++e.terms->algebra->visit;
  *result = whole_at (point, e);
  return !point->failed;
}

gboolean
ds_evaluate (DsExpr e, const gint64 *values, gint64 *result)
{
  return evaluate (&(Point){ .values = values }, e, result);
}

gboolean
ds_evaluate_periodic (DsExpr e, gint64 value, gint64 *result)
{
  return evaluate (&(Point){ .common = value }, e, result);
}

static gboolean
fits_relations (Point *point, const DsTerms *terms)
{
  DsRelations relations = ds_relations_about (terms->algebra, terms->traits.symbols, terms);

  for (const DsFact *fact; (fact = ds_relations_next (&relations)) != NULL;)
    if (whole_at (point, fact->condition) == 0 || point->failed)
      return FALSE;
  return TRUE;
}

static gboolean
is_below_at (DsExpr e, gint64 least, gint64 distance, guint64 varied)
{
  Point point = { .common = distance, .follows_facts = TRUE, .varied = varied };
  gint64 value;
  gboolean is_below = evaluate (&point, e, &value) && value < least && fits_relations (&point, e.terms);

  e.terms->algebra->work += point.n_visited / 4;
  return is_below;
}

gboolean
ds_falls_below (DsExpr e, gint64 least)
{
  static const gint64 distances[] = { 0, 1, 7, 211 };
  guint64 symbols = e.terms->traits.symbols;

  for (guint i = 0; i < G_N_ELEMENTS (distances); i++)
    if (is_below_at (e, least, distances[i], G_MAXUINT64))
      return TRUE;
  return is_below_at (e, least, 7, symbols & -symbols)
         || is_below_at (e, least, 7, G_GUINT64_CONSTANT (1) << (63 - __builtin_clzll (symbols)));
}

gboolean
ds_find_zeros (DsExpr e, DsZeros *zeros)
{
  gint64 period = e.terms->traits.period, start, value;

  if (period == 0 || !ds_evaluate_periodic (e, 0, &start) || !ds_evaluate_periodic (e, period, &value)
      || value != start)
    return FALSE;
  *zeros = (DsZeros){ 0, 0, period };
  for (gint64 residue = 0; residue < period; residue++)
    {
      if (!ds_evaluate_periodic (e, residue, &value))
        return FALSE;
      if (value != 0)
        continue;
      if (zeros->count++ == 0)
        zeros->first = residue;
      zeros->modulus = ds_gcd (zeros->modulus, residue - zeros->first);
    }
  return TRUE;
}
