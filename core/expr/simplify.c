/* Rebuilding an expression from changed parts: under new facts, or with a symbol replaced. */
#include "expr/terms.h"

DsExpr
ds_rebuild (const DsAtom *atom, const DsExpr *args)
{
  DsExpr product = args[0];

  switch (atom->kind)
    {
    case DS_ATOM_SYMBOL:
      return ds_of_atom (atom);
    case DS_ATOM_PRODUCT:
      for (guint i = 1; i < atom->n_args; i++)
        product = ds_mul (product, args[i]);
      return product;
    case DS_ATOM_QUOTIENT:
    case DS_ATOM_FLOORDIV:
      return ds_floordiv (args[0], args[1]);
    case DS_ATOM_MOD:
      return ds_mod (args[0], args[1]);
    case DS_ATOM_MIN:
      return ds_min (args[0], args[1]);
    case DS_ATOM_MAX:
      return ds_max (args[0], args[1]);
    case DS_ATOM_SELECT:
      return ds_select (args[0], args[1], args[2]);
    case DS_ATOM_BROADCAST:
      return ds_broadcast (args[0], args[1]);
    case DS_ATOM_NONNEGATIVE:
      return ds_nonnegative (args[0]);
    case DS_ATOM_ZERO:
      return ds_zero (args[0]);
    case DS_ATOM_AND:
      return ds_and (args[0], args[1]);
    case DS_ATOM_FLOOR:
    case DS_ATOM_CEIL:
    case DS_ATOM_TRUNC:
    case DS_ATOM_ROUND:
      return ds_real_to_whole (atom->kind, args[0]);
    case DS_ATOM_NARROW:
      return ds_real_narrow (args[0]);
    default:
      return ds_real_operate (atom->kind, args[0], args[1]);
    }
}

typedef DsExpr (*AtomMap) (DsAtom *atom, gpointer data);

static DsExpr
map_terms (DsExpr e, AtomMap map, gpointer data)
{
  DsExpr result = e;

  if (!ds_is_symbolic (e))
    return e;
  if (ds_as_atom (e) != NULL)
    return map (ds_as_atom (e), data);
  for (guint i = 0; i < e.terms->count; i++)
    {
      DsTerm term = e.terms->items[i];
      DsExpr mapped = map (term.atom, data);

      if (!ds_same (mapped, ds_of_atom (term.atom)))
        result = ds_add_scaled (result, term.coefficient, ds_sub (mapped, ds_of_atom (term.atom)));
    }
  return result;
}

static gboolean
recall (const DsAlgebra *algebra, const DsSimple *slots, DsExpr *form)
{
  const DsSimple *slot = &slots[slots[0].epoch != algebra->epoch];

  *form = slot->form;
  return slot->epoch == algebra->epoch;
}

static DsExpr
note (const DsAlgebra *algebra, DsSimple *slots, DsExpr form)
{
  slots[algebra->suppositions > 0] = (DsSimple){ algebra->epoch, form };
  return form;
}

static DsExpr
rebuild_simplified (const DsAtom *atom)
{
  DsAlgebra *algebra = atom->alone->algebra;
  DsExpr *args = g_newa0 (DsExpr, atom->n_args + 1);
  gboolean changed = atom->kind == DS_ATOM_QUOTIENT;
  DsExpr result;

  if (atom->kind == DS_ATOM_SYMBOL || (atom->kind == DS_ATOM_QUOTIENT && atom->is_exact.flag)
      || (ds_is_spent (algebra) && atom->traits.size > DS_MAX_REASONED_SIZE))
    return ds_of_atom (atom);
  algebra->work += atom->n_args;
  for (guint i = 0; i < atom->n_args; i++)
    {
      args[i] = ds_simplify (atom->args[i]);
      changed |= !ds_same (args[i], atom->args[i]);
    }
  if (changed)
    return ds_rebuild (atom, args);
  if (atom->kind == DS_ATOM_PRODUCT || ds_is_spent (algebra))
    return ds_of_atom (atom);

  /* New ranges may decide it. What suppositions can show, they showed when it was made. */
  algebra->rebuilds++;
  result = ds_rebuild (atom, args);
  algebra->rebuilds--;
  if (atom->kind >= DS_ATOM_MIN && atom->kind <= DS_ATOM_BROADCAST && ds_is_symbolic (result)
      && result.terms->traits.size >= atom->traits.size)
    return ds_of_atom (atom);
  return result;
}

static DsExpr
simplify_atom (DsAtom *atom, gpointer data)
{
  const DsAlgebra *algebra = data;
  DsExpr itself = ds_of_atom (atom), result;

  if (recall (algebra, atom->simple, &result))
    return result;

  /* Replacements can lead back to an atom; it is then as simple as it gets. */
  if (atom->is_being_simplified)
    return itself;
  atom->is_being_simplified = TRUE;
  result = rebuild_simplified (atom);
  if (ds_same (result, itself) && !ds_is_unknown (atom->replacement.expr))
    result = atom->replacement.expr;
  if (!ds_same (result, itself))
    result = ds_simplify (result);
  atom->is_being_simplified = FALSE;

  return note (algebra, atom->simple, ds_is_unknown (result) ? itself : result);
}

/* c * (p // c) is p where the division is known to leave nothing. */
static DsExpr
undo_exact_divisions (DsExpr e)
{
  for (guint i = 0; i < ds_count_terms (e); i++)
    for (guint j = 0; j < ds_count_factors (e.terms->items[i].atom); j++)
      {
        const DsAtom *factor = ds_get_factor (e.terms->items[i].atom, j);
        DsExpr cofactor, rest, result;

        if (factor->kind != DS_ATOM_FLOORDIV || !factor->is_exact.flag)
          continue;
        ds_split (e, factor, &cofactor, &rest);
        result = ds_add (ds_mul (ds_divide_exactly (cofactor, factor->args[1]), factor->args[0]), rest);
        if (!ds_is_unknown (result))
          return undo_exact_divisions (result);
      }
  return e;
}

static DsExpr
simplify_terms (DsTerms *terms)
{
  DsAlgebra *algebra = terms->algebra;
  DsExpr itself = { 0, terms }, result = map_terms (itself, simplify_atom, algebra);

  result = ds_join_divisions (undo_exact_divisions (result));

  if (ds_is_unknown (result))
    result = itself;
  if (ds_is_symbolic (result) && ds_is_whole (result))
    {
      DsRange range = ds_range (result);

      if (range.least == range.most)
        result = ds_int (range.least);
    }
  return note (algebra, terms->simple, result);
}

DsExpr
ds_simplify (DsExpr e)
{
  DsExpr result;

  if (!ds_is_symbolic (e))
    return e;
  if (!recall (e.terms->algebra, e.terms->simple, &result))
    result = simplify_terms ((DsTerms *) e.terms);
  return __builtin_add_overflow (result.constant, e.constant, &result.constant) ? e : result;
}

typedef struct
{
  const DsAtom *symbol;
  GHashTable *done; /* DsAtom to DsExpr */
} Substitution;

static DsExpr
substitute_in_atom (DsAtom *atom, gpointer data)
{
  Substitution *substitution = data;
  const DsExpr *known = g_hash_table_lookup (substitution->done, atom);
  DsExpr *args = g_newa0 (DsExpr, atom->n_args + 1), result = ds_of_atom (atom);
  gboolean changed = FALSE;

  if (known != NULL)
    return *known;
  if ((atom->traits.symbols & substitution->symbol->traits.symbols) == 0)
    return result;
  for (guint i = 0; i < atom->n_args; i++)
    {
      args[i] = map_terms (atom->args[i], substitute_in_atom, data);
      changed |= !ds_same (args[i], atom->args[i]);
    }
  if (changed)
    result = ds_rebuild (atom, args);
  g_hash_table_insert (substitution->done, atom, g_memdup2 (&result, sizeof result));
  return result;
}

DsExpr
ds_substitute (DsExpr e, DsExpr symbol, DsExpr replacement)
{
  g_autoptr (GHashTable) done = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  DsAtom *atom = ds_as_atom (symbol);
  Substitution substitution = { atom, done };

  if (atom == NULL)
    return DS_UNKNOWN;
  g_hash_table_insert (done, atom, g_memdup2 (&replacement, sizeof replacement));
  return map_terms (e, substitute_in_atom, &substitution);
}
