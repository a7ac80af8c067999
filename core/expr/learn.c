/* Turns a condition that holds into ranges, replacements and congruences.
 *
 * What does not fit a symbol is kept as a relation, and learned again when one of its symbols changes. */
#include "expr/terms.h"

enum
{
  MAX_ROUNDS = 6,
  MAX_LEARNING_STEPS = 400,
};

typedef struct
{
  DsAlgebra *algebra;
  guint64 changed; /* bits of the symbols learned about */
  int steps_left;
  guint64 changed_alone; /* those of them that were learned about by themselves */
} Lesson;

static gboolean learn (Lesson *lesson, DsExpr condition);

static void
set (Lesson *lesson, const DsTerms *subject, DsCell *cell, DsCell value)
{
  guint64 symbols = subject->traits.symbols;

  lesson->changed |= symbols;
  if ((symbols & (symbols - 1)) == 0)
    lesson->changed_alone |= symbols;
  ds_cell_set (lesson->algebra, cell, value);
}

static void
keep_relation (Lesson *lesson, DsExpr condition)
{
  ds_cell_push (lesson->algebra, &lesson->algebra->relations, (DsFact){ condition, NULL }, DS_FACT_GIVEN);
}

/* What was known of the atom's range now holds for its replacement. */
static gboolean
replace (Lesson *lesson, DsAtom *atom, DsExpr replacement)
{
  DsRange range = ds_range (ds_of_atom (atom));

  if (ds_is_unknown (replacement))
    return TRUE;
  set (lesson, atom->alone, &atom->replacement, (DsCell){ .expr = replacement });
  return (range.least == G_MININT64 || learn (lesson, ds_le (ds_int (range.least), replacement)))
         && (range.most == G_MAXINT64 || learn (lesson, ds_le (replacement, ds_int (range.most))));
}

/* The variable becomes modulus * quotient + residue. */
static gboolean
learn_residue (Lesson *lesson, DsAtom *variable, gint64 modulus, gint64 residue)
{
  gboolean is_symbol = variable->kind == DS_ATOM_SYMBOL;
  DsExpr unit = is_symbol ? ds_int (1) : variable->args[1];
  DsExpr args[] = { is_symbol ? ds_of_atom (variable) : variable->args[0], ds_scale (unit, modulus),
                    ds_add_scaled (is_symbol ? ds_int (0) : variable->args[2], residue, unit) };
  DsAtom *quotient = ds_as_atom (ds_make (DS_ATOM_QUOTIENT, args, G_N_ELEMENTS (args)));

  if (quotient == NULL)
    return TRUE;
  set (lesson, quotient->alone, &quotient->is_exact, (DsCell){ .flag = TRUE });
  return replace (lesson, variable, ds_add_scaled (ds_int (residue), modulus, ds_of_atom (quotient)));
}

static int
latest_kind (DsExpr e)
{
  return g_bit_nth_msf (ds_symbol_kinds (e), -1);
}

static gboolean
stands_alone_on_its_side (DsExpr e, DsTerm term)
{
  for (guint i = 0; i < e.terms->count; i++)
    if (e.terms->items[i].atom != term.atom && (e.terms->items[i].coefficient > 0) == (term.coefficient > 0))
      return FALSE;
  return TRUE;
}

static DsExpr
without_term (DsExpr e, DsTerm term)
{
  return ds_add_scaled (e, -term.coefficient, ds_of_atom (term.atom));
}

/* How good a term is to solve `e` == 0 for; 0 if it cannot be. A sum reads better than a difference. */
static int
rate_unknown (DsExpr e, DsTerm term)
{
  gboolean is_unit = ABS (term.coefficient) == 1, is_variable = ds_atom_is_variable (term.atom);
  DsExpr rest = without_term (e, term);

  if (latest_kind (ds_of_atom (term.atom)) < latest_kind (rest) || ds_contains (rest, term.atom)
      || (term.atom->kind == DS_ATOM_QUOTIENT && ds_contains (rest, ds_as_atom (term.atom->args[0]))))
    return 0;
  if (is_variable)
    return is_unit ? 5 + stands_alone_on_its_side (e, term) : 4;
  return is_unit ? 1 + (term.atom->traits.size >= (ds_is_symbolic (rest) ? rest.terms->traits.size : 0)) : 0;
}

static gboolean
note_exact_division (Lesson *lesson, DsExpr e)
{
  for (guint i = 0; i < e.terms->count; i++)
    for (guint j = 0; j < ds_count_factors (e.terms->items[i].atom); j++)
      {
        DsAtom *factor = ds_get_factor (e.terms->items[i].atom, j);
        DsExpr remainder;

        if (factor->kind != DS_ATOM_FLOORDIV || factor->is_exact.flag)
          continue;
        remainder = ds_sub (factor->args[0], ds_mul (factor->args[1], ds_of_atom (factor)));
        if (ds_same (remainder, e) || ds_same (ds_neg (remainder), e))
          {
            set (lesson, factor->alone, &factor->is_exact, (DsCell){ .flag = TRUE });
            return TRUE;
          }
      }
  return FALSE;
}

/* `e` is primitive, and its range holds 0. */
static gboolean
learn_zero (Lesson *lesson, DsExpr e)
{
  DsTerms *terms = (DsTerms *) e.terms;
  DsTerm best = { 0 };
  int best_rating = 1;
  DsZeros zeros;

  if (ds_find_zeros (e, &zeros) && zeros.count > 0 && zeros.modulus > 1)
    return learn_residue (lesson, terms->traits.variable, zeros.modulus, zeros.first % zeros.modulus);
  if (note_exact_division (lesson, e))
    return TRUE;
  for (guint i = terms->count > DS_MAX_FACTORS ? terms->count - DS_MAX_FACTORS : 0; i < terms->count; i++)
    {
      int rating = rate_unknown (e, terms->items[i]);

      if (rating >= best_rating)
        {
          best = terms->items[i];
          best_rating = rating;
        }
    }
  if (best.atom != NULL && ds_is_unknown (best.atom->replacement.expr))
    return replace (lesson, best.atom, ds_floordiv (without_term (e, best), ds_int (-best.coefficient)));
  if (e.constant != G_MININT64)
    set (lesson, terms, &terms->known, (DsCell){ .range = { -e.constant, -e.constant } });
  return TRUE;
}

/* `e` is primitive. */
static gboolean
learn_sign (Lesson *lesson, DsExpr e, gboolean is_nonnegative)
{
  DsTerms *terms = (DsTerms *) e.terms;
  DsRange known = terms->known.range;
  DsExpr tight = DS_UNKNOWN;

  if (e.constant <= G_MININT64 + 1 || e.constant == G_MAXINT64)
    return TRUE;
  if (is_nonnegative)
    known.least = MAX (known.least, -e.constant);
  else
    known.most = MIN (known.most, -e.constant - 1);

  /* Bounded from both sides, it is an equation. */
  if (is_nonnegative ? ds_is_nonnegative (ds_neg (e)) : ds_is_nonnegative (ds_add (e, ds_int (1))))
    tight = is_nonnegative ? e : ds_add (e, ds_int (1));
  if (!ds_is_unknown (tight) && !learn_zero (lesson, tight))
    return FALSE;
  if (terms->known.range.least != terms->known.range.most)
    set (lesson, terms, &terms->known, (DsCell){ .range = known });
  return TRUE;
}

static gboolean
learn_false (Lesson *lesson, DsAtom *atom)
{
  DsCell zero = { .expr = ds_int (0) };

  /* "One of these fails" says nothing of any symbol yet. */
  if (atom->kind == DS_ATOM_AND)
    ds_cell_set (lesson->algebra, &atom->replacement, zero);
  else
    set (lesson, atom->alone, &atom->replacement, zero);
  return TRUE;
}

/* A value that is ruled out at the end of a range shortens it. */
static gboolean
trim_range (Lesson *lesson, DsExpr nonzero)
{
  if (ds_is_nonnegative (nonzero))
    return learn (lesson, ds_lt (ds_int (0), nonzero));
  return !ds_is_nonnegative (ds_neg (nonzero)) || learn (lesson, ds_lt (nonzero, ds_int (0)));
}

static gboolean
learn (Lesson *lesson, DsExpr condition)
{
  gboolean holds, is_about_variable;
  DsAtom *atom;
  DsExpr side;

  condition = ds_truth (ds_simplify (condition));
  if (!ds_is_symbolic (condition) || lesson->steps_left-- <= 0)
    return !ds_is (condition, 0);
  atom = ds_condition_atom (condition, &holds);
  side = atom->args[0];
  if (atom->kind == DS_ATOM_AND && holds)
    return learn (lesson, side) && learn (lesson, atom->args[1]);

  is_about_variable = side.terms->count == 1 && ds_atom_is_variable (side.terms->items[0].atom);
  if (atom->kind == DS_ATOM_NONNEGATIVE)
    {
      if (!learn_sign (lesson, side, holds))
        return FALSE;
    }
  else if (!(holds ? learn_zero (lesson, side) : learn_false (lesson, atom)))
    return FALSE;
  if (!is_about_variable || (atom->kind == DS_ATOM_ZERO && !holds))
    keep_relation (lesson, condition);
  return holds || atom->kind != DS_ATOM_ZERO || trim_range (lesson, side);
}

/* Whether an inequality holds by its own record only, while its terms can no longer reach it. */
static gboolean
is_impossible (DsExpr condition)
{
  gboolean holds;
  const DsAtom *atom = ds_condition_atom (condition, &holds);
  DsRange range = ds_range (atom->args[0]);

  return range.least > range.most;
}

static gboolean
revisit (Lesson *lesson, DsExpr condition)
{
  gboolean holds;
  const DsAtom *atom = ds_condition_atom (condition, &holds);

  return !is_impossible (condition) && learn (lesson, condition)
         && (holds || atom->kind != DS_ATOM_ZERO || trim_range (lesson, ds_simplify (atom->args[0])));
}

/* News of a form in several symbols matters where that form may stand, or a part of it. */
static gboolean
may_bear_on (const Lesson *lesson, DsExpr relation)
{
  guint64 symbols = relation.terms->traits.symbols, shared = symbols & lesson->changed;

  return (symbols & lesson->changed_alone) != 0 || shared == symbols || shared == lesson->changed;
}

static gboolean
propagate (Lesson *lesson)
{
  for (guint round = 0; round < MAX_ROUNDS && lesson->changed != 0 && !ds_is_spent (lesson->algebra); round++)
    {
      Lesson learned = *lesson;
      DsRelations relations = ds_relations_about (lesson->algebra, learned.changed, NULL);

      lesson->changed = lesson->changed_alone = 0;
      for (const DsFact *fact; (fact = ds_relations_next (&relations)) != NULL;)
        if (may_bear_on (&learned, fact->condition) && !revisit (lesson, fact->condition))
          return FALSE;
    }
  return TRUE;
}

gboolean
ds_learn (DsAlgebra *algebra, DsExpr condition)
{
  Lesson lesson = { algebra, 0, MAX_LEARNING_STEPS };

  return learn (&lesson, condition) && propagate (&lesson);
}

gboolean
ds_learn_residue (DsAlgebra *algebra, DsAtom *variable, gint64 modulus, gint64 residue)
{
  Lesson lesson = { algebra, 0, MAX_LEARNING_STEPS };

  return learn_residue (&lesson, variable, modulus, residue) && propagate (&lesson);
}
