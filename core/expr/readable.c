/* From the form that is easy to compare to the one that people write. Only the outermost sum is changed. */
#include "expr/terms.h"

enum
{
  MAX_RESTORED_TERMS = 32,
};

/* While x % m == r, g * (x // m) is x // (m / g) - r // (m / g) for each divisor g of m. */
static DsExpr
restore_symbols (DsTerm term)
{
  DsExpr product = ds_int (1);

  for (guint i = 0; i < ds_count_factors (term.atom); i++)
    {
      const DsAtom *atom = ds_get_factor (term.atom, i);
      DsExpr factor = ds_of_atom (atom);

      if (atom->kind == DS_ATOM_QUOTIENT)
        {
          gint64 common = ds_gcd (term.coefficient, atom->args[1].constant);
          gint64 divisor = atom->args[1].constant / common;

          factor =
              divisor == 1 ? atom->args[0] : ds_make2 (DS_ATOM_FLOORDIV, atom->args[0], ds_int (divisor));
          factor = ds_sub (factor, ds_int (atom->args[2].constant / divisor));
          term.coefficient /= common;
        }
      product = ds_mul (product, factor);
    }
  return ds_scale (product, term.coefficient);
}

/* c * (p // c) is p - p % c. */
static DsExpr
restore_remainder (DsExpr e)
{
  for (guint i = 0; i < ds_count_terms (e); i++)
    for (guint j = 0; j < ds_count_factors (e.terms->items[i].atom); j++)
      {
        const DsAtom *factor = ds_get_factor (e.terms->items[i].atom, j);
        DsExpr cofactor, rest, times, shorter;

        if (factor->kind != DS_ATOM_FLOORDIV)
          continue;
        ds_split (e, factor, &cofactor, &rest);
        times = ds_divide_exactly (cofactor, factor->args[1]);
        shorter = ds_add (rest, ds_mul (times, factor->args[0]));
        if (!ds_is_unknown (shorter)
            && (ds_count_terms (shorter) < ds_count_terms (rest)
                || (ds_is_int (factor->args[0]) && ds_is (shorter, 0))))
          return restore_remainder (ds_sub (shorter, ds_mul (times, ds_make (DS_ATOM_MOD, factor->args, 2))));
      }
  return e;
}

/* (x + 240) // 320 - 1 is (x - 80) // 320. */
static DsExpr
fold_constant (DsExpr e)
{
  const DsAtom *atom = ds_as_atom ((DsExpr){ 0, e.terms });

  if (atom == NULL || atom->kind != DS_ATOM_FLOORDIV || !ds_is_int (atom->args[1])
      || atom->args[0].constant == 0)
    return e;
  return ds_make2 (DS_ATOM_FLOORDIV, ds_add_scaled (atom->args[0], e.constant, atom->args[1]), atom->args[1]);
}

DsExpr
ds_readable (DsExpr e)
{
  DsExpr result = e;

  if (!ds_is_symbolic (e) || !ds_is_whole (e))
    return e;
  for (guint i = 0; i < e.terms->count; i++)
    result =
        ds_add (result, ds_add_scaled (restore_symbols (e.terms->items[i]), -e.terms->items[i].coefficient,
                                       ds_of_atom (e.terms->items[i].atom)));
  if (e.terms->count <= MAX_RESTORED_TERMS)
    result = fold_constant (restore_remainder (result));
  return ds_is_unknown (result) ? e : result;
}
