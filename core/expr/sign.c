/* Shows that an expression is not negative, by putting bounds in place of its atoms until ranges can tell. */
#include "expr/terms.h"

enum
{
  MAX_STEPS = 120,
  MAX_RELATIONS_USED = 2,
  MAX_SEARCHED_TERMS = 32,
};

typedef struct
{
  DsAlgebra *algebra;
  int steps_left;
  guint relations_used;
} Search;

static gboolean shows (Search *search, DsExpr e);

/* An expression as factor * cofactor + rest, with a cofactor of known sign. */
typedef struct
{
  DsExpr cofactor, rest;
  gboolean rises;
} Around;

static gboolean
shows_at (Search *search, const Around *e, DsExpr value)
{
  return shows (search, ds_add (ds_mul (e->cofactor, value), e->rest));
}

/* c * (p // c) lies within c - 1 below p, and a whole number above -1 is not negative. */
static gboolean
shows_without_division (Search *search, const Around *e, DsExpr p, DsExpr c)
{
  DsExpr slack = ds_sub (c, ds_int (1));

  return shows (search, slack)
         && shows (search, ds_add (ds_mul (e->cofactor, e->rises ? ds_sub (p, slack) : p),
                                   ds_add (ds_mul (c, e->rest), slack)));
}

static gboolean
shows_by_arguments (Search *search, const Around *e, const DsAtom *factor)
{
  const DsExpr *args = factor->args;
  DsAtomKind kind = factor->kind;

  if (kind == DS_ATOM_BROADCAST && ds_range (args[0]).least >= 1 && ds_range (args[1]).least >= 1)
    kind = DS_ATOM_MAX;
  if (kind == DS_ATOM_FLOORDIV)
    return shows_without_division (search, e, args[0], args[1])
           || (!e->rises && !ds_is_int (args[1]) && ds_range (args[1]).least >= 0
               && ds_range (args[0]).least >= 0 && shows_at (search, e, args[0]));
  if (kind == (e->rises ? DS_ATOM_MAX : DS_ATOM_MIN))
    return shows_at (search, e, args[0]) || shows_at (search, e, args[1]);
  if (kind == DS_ATOM_MIN || kind == DS_ATOM_MAX || kind == DS_ATOM_BROADCAST)
    return shows_at (search, e, args[0]) && shows_at (search, e, args[1]);
  return kind == DS_ATOM_SELECT && shows_at (search, e, args[1]) && shows_at (search, e, args[2]);
}

static gboolean
shows_without (Search *search, DsExpr whole, const DsAtom *factor)
{
  DsRange range = ds_range (ds_of_atom (factor));
  Around e;
  gint64 bound;

  ds_split (whole, factor, &e.cofactor, &e.rest);
  e.rises = shows (search, e.cofactor);
  if (!e.rises && !shows (search, ds_neg (e.cofactor)))
    return FALSE;
  if (shows_by_arguments (search, &e, factor))
    return TRUE;
  bound = e.rises ? range.least : range.most;
  return bound != G_MININT64 && bound != G_MAXINT64 && shows_at (search, &e, ds_int (bound));
}

static gboolean
shows_by_structure (Search *search, DsExpr e)
{
  DsAtom *outermost = NULL, *product = NULL;

  for (guint i = 0; i < e.terms->count; i++)
    {
      DsAtom *atom = e.terms->items[i].atom;

      if (atom->kind == DS_ATOM_PRODUCT)
        product = atom;
      for (guint j = 0; j < ds_count_factors (atom); j++)
        {
          DsAtom *factor = ds_get_factor (atom, j);

          if (!ds_atom_is_variable (factor) && (outermost == NULL || factor->age > outermost->age))
            outermost = factor;
        }
    }
  if (outermost != NULL && shows_without (search, e, outermost))
    return TRUE;
  for (guint i = 0; product != NULL && i < product->n_args; i++)
    if (ds_get_factor (product, i) != outermost && shows_without (search, e, ds_get_factor (product, i)))
      return TRUE;
  return FALSE;
}

/* Cancels a term of `e` against the same one of `known`, which is not negative. */
static gboolean
shows_by_subtracting (Search *search, DsExpr e, DsExpr known)
{
  for (guint i = MIN (ds_count_terms (known), (guint) MAX_SEARCHED_TERMS); i-- > 0;)
    for (guint j = 0; j < e.terms->count; j++)
      {
        DsTerm theirs = known.terms->items[i], ours = e.terms->items[j];

        if (theirs.atom == ours.atom && (theirs.coefficient > 0) == (ours.coefficient > 0))
          return shows (
              search, ds_add_scaled (ds_scale (e, ABS (theirs.coefficient)), -ABS (ours.coefficient), known));
      }
  return FALSE;
}

static gboolean
shows_by_relations (Search *search, DsExpr e)
{
  DsRelations relations = ds_relations_about (search->algebra, e.terms->traits.symbols, e.terms);
  gboolean shown = FALSE;

  if (search->relations_used == MAX_RELATIONS_USED)
    return FALSE;
  search->relations_used++;
  for (const DsFact *fact; !shown && (fact = ds_relations_next (&relations)) != NULL;)
    {
      gboolean holds;
      const DsAtom *atom = ds_condition_atom (fact->condition, &holds);
      DsExpr side = atom->args[0];

      if (atom->kind == DS_ATOM_AND)
        continue;
      if (atom->kind == DS_ATOM_NONNEGATIVE)
        shown = shows_by_subtracting (search, e, holds ? side : ds_sub (ds_int (-1), side));
      else if (holds)
        shown = shows_by_subtracting (search, e, side) || shows_by_subtracting (search, e, ds_neg (side));
    }
  search->relations_used--;
  return shown;
}

static gboolean
shows (Search *search, DsExpr e)
{
  DsRange range = ds_range (e);

  if (range.least >= 0)
    return TRUE;
  if (range.most < 0 || !ds_is_whole (e) || e.terms->count > MAX_SEARCHED_TERMS || search->steps_left-- <= 0)
    return FALSE;

  /* The range of a periodic form is already exact. */
  return (e.terms->traits.period == 0 && shows_by_structure (search, e)) || shows_by_relations (search, e);
}

static DsExpr
search_sign (DsExpr e, DsExpr unused G_GNUC_UNUSED)
{
  Search search = { e.terms->algebra, MAX_STEPS, 0 };

  /* A sum of symbols is quicker searched than sampled. */
  return ds_int ((e.terms->traits.depth == 0 || !ds_falls_below (e, 0)) && shows (&search, e));
}

gboolean
ds_is_nonnegative (DsExpr e)
{
  DsRange range = ds_range (e);

  if (range.least >= 0 || range.most < 0 || !ds_is_symbolic (e) || ds_is_spent (e.terms->algebra))
    return range.least >= 0;
  return ds_is (ds_remember (DS_MEMO_SIGN, search_sign, e, ds_int (0)), 1);
}

gboolean
ds_is_positive (DsExpr e)
{
  return ds_is_nonnegative (ds_sub (e, ds_int (1)));
}
