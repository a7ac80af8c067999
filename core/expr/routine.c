/* Tells the conditions that say nothing to people. */
#include "expr/terms.h"

gboolean
ds_is_routine (DsExpr condition, gint64 huge)
{
  const DsAtom *atom = ds_as_atom (condition), *opposite = ds_as_atom (ds_not (condition));

  if (atom == NULL && opposite == NULL)
    return FALSE;
  if (atom != NULL && atom->kind == DS_ATOM_AND)
    return ds_is_routine (atom->args[0], huge) && ds_is_routine (atom->args[1], huge);

  /* The condition is that `slack` is not negative or, for a size that must not be 0, that it is at least 1.
   */
  DsExpr slack = DS_UNKNOWN;
  if (atom != NULL && atom->kind == DS_ATOM_NONNEGATIVE)
    slack = atom->args[0];
  else if (opposite != NULL && opposite->kind == DS_ATOM_NONNEGATIVE)
    slack = ds_sub (ds_int (-1), opposite->args[0]);
  else if (opposite != NULL && opposite->kind == DS_ATOM_ZERO && opposite->args[0].constant == 0)
    slack = ds_sub (opposite->args[0], ds_int (1));

  gboolean is_lower = slack.constant == -1, is_upper = TRUE;
  for (guint i = 0; i < ds_count_terms (slack); i++)
    {
      DsTerm term = slack.terms->items[i];

      /* That x//32 is not 0 says that x is at least 32. */
      is_lower &= term.coefficient > 0 && term.atom->kind != DS_ATOM_FLOORDIV;
      is_upper &= term.coefficient < 0 && slack.constant / huge + term.coefficient >= 0;
    }
  return ds_is_symbolic (slack) && (is_lower || is_upper);
}
