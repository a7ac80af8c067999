/* Takes an expression apart, for those who must compute it some other way. */
#include "expr/terms.h"

static DsOperands
split_atom (const DsAtom *atom)
{
  switch (atom->kind)
    {
    case DS_ATOM_PRODUCT:
      return (DsOperands){ DS_TOP_PRODUCT, atom->args[0],
                           atom->n_args == 2 ? atom->args[1]
                                             : ds_make (DS_ATOM_PRODUCT, atom->args + 1, atom->n_args - 1) };
    case DS_ATOM_QUOTIENT:
    case DS_ATOM_FLOORDIV:
      return (DsOperands){ DS_TOP_FLOORDIV, atom->args[0], atom->args[1] };
    case DS_ATOM_MIN:
    case DS_ATOM_MAX:
      return (DsOperands){ atom->kind == DS_ATOM_MIN ? DS_TOP_MIN : DS_TOP_MAX, atom->args[0],
                           atom->n_args == 2 ? atom->args[1]
                                             : ds_make (atom->kind, atom->args + 1, atom->n_args - 1) };
    default:
      return (DsOperands){ DS_TOP_OTHER };
    }
}

DsOperands
ds_take_apart (DsExpr e)
{
  if (!ds_is_symbolic (e) || !ds_is_whole (e))
    return (DsOperands){ DS_TOP_OTHER };
  if (e.constant != 0)
    return (DsOperands){ DS_TOP_SUM, { 0, e.terms }, ds_int (e.constant) };

  const DsTerm *last = &e.terms->items[e.terms->count - 1];

  if (e.terms->count > 1)
    return (DsOperands){ DS_TOP_SUM, ds_make_sum (e.terms->algebra, e.terms->items, e.terms->count - 1, 0),
                         ds_make_sum (e.terms->algebra, last, 1, 0) };
  if (last->coefficient != 1)
    return (DsOperands){ DS_TOP_PRODUCT, ds_of_atom (last->atom), ds_int (last->coefficient) };
  return split_atom (last->atom);
}
