/* Equations of products that come down to equations of their factors. */
#include "expr/terms.h"

/* A product is zero where a factor is. */
static DsExpr
split_zero_factor (DsExpr e)
{
  DsAtom *first = e.terms->items[0].atom;

  for (guint i = 0; e.constant == 0 && i < ds_count_factors (first); i++)
    {
      DsAtom *factor = ds_get_factor (first, i);
      DsExpr cofactor, rest;

      ds_split (e, factor, &cofactor, &rest);
      if (ds_is (rest, 0) && ds_is_symbolic (cofactor))
        return ds_or (ds_zero (ds_of_atom (factor)), ds_zero (cofactor));
    }
  return DS_UNKNOWN;
}

/* How much a periodic form grows over `span`, which is a multiple of its period. */
static DsExpr
growth (const DsAtom *atom, gint64 span)
{
  gint64 start, end;

  if (!ds_evaluate_periodic (ds_of_atom (atom), 0, &start)
      || !ds_evaluate_periodic (ds_of_atom (atom), span, &end))
    return DS_UNKNOWN;
  return ds_sub (ds_int (end), ds_int (start));
}

static const DsAtom *
find_factor_of (DsAtom *product, const DsAtom *variable)
{
  const DsAtom *found = NULL;

  for (guint i = 0; i < product->n_args; i++)
    {
      const DsAtom *factor = ds_get_factor (product, i);

      if (factor->traits.period == 0 || (factor->traits.variable == variable && found != NULL))
        return NULL;
      if (factor->traits.variable == variable)
        found = factor;
    }
  return found;
}

/* A padded area equals the plain one only where no side is padded: if each factor of one product is at least
 * its like in the other, they are equal in pairs. */
static DsExpr
pair_factors (DsExpr e, int larger)
{
  DsTerm big = e.terms->items[larger], small = e.terms->items[1 - larger];
  DsExpr all = ds_int (1), big_scale = ds_int (big.coefficient), small_scale = ds_int (-small.coefficient);

  if (big.atom->kind != DS_ATOM_PRODUCT || small.atom->kind != DS_ATOM_PRODUCT
      || big.atom->n_args != small.atom->n_args)
    return DS_UNKNOWN;
  for (guint i = 0; i < big.atom->n_args; i++)
    {
      const DsAtom *variable = ds_get_factor (big.atom, i)->traits.variable;
      const DsAtom *a = find_factor_of (big.atom, variable), *b = find_factor_of (small.atom, variable);
      DsExpr of_a, of_b, excess;

      if (a == NULL || b == NULL)
        return DS_UNKNOWN;
      of_a = growth (a, (gint64) a->traits.period * b->traits.period);
      of_b = growth (b, (gint64) a->traits.period * b->traits.period);
      excess = ds_sub (ds_mul (of_b, ds_of_atom (a)), ds_mul (of_a, ds_of_atom (b)));
      if (!ds_is_positive (of_a) || !ds_is_positive (ds_of_atom (b)) || !ds_is_positive (of_b)
          || !ds_is_nonnegative (excess))
        return DS_UNKNOWN;
      all = ds_and (all, ds_zero (excess));
      big_scale = ds_mul (big_scale, of_a);
      small_scale = ds_mul (small_scale, of_b);
    }
  return ds_same (big_scale, small_scale) ? all : DS_UNKNOWN;
}

DsExpr
ds_equate_factors (DsExpr e)
{
  DsExpr result = split_zero_factor (e);

  for (int larger = 0; larger < 2 && e.terms->count == 2 && e.constant == 0 && ds_is_unknown (result);
       larger++)
    result = pair_factors (e, larger);
  return result;
}

gboolean
ds_split_off_factor (DsExpr e, DsExpr *part, DsExpr *rest)
{
  DsAtom *first = e.terms->items[0].atom;

  *part = ds_int (ds_gcd (e.terms->content, e.constant));
  *rest = ds_divide_exactly (e, *part);
  if (part->constant > 1)
    return TRUE;
  for (guint i = 0; i < ds_count_factors (first) && e.constant == 0; i++)
    {
      *part = ds_of_atom (ds_get_factor (first, i));
      *rest = ds_divide_exactly (e, *part);
      if (!ds_is_unknown (*rest) && !ds_is (*rest, 1) && ds_is_nonnegative (*part))
        return TRUE;
    }
  return FALSE;
}
