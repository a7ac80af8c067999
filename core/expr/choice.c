/* Expressions that are one of their arguments: min, max, select and broadcast. */
#include "expr/terms.h"

#include <math.h>

enum
{
  MAX_CHOICES = 12,
};

typedef struct
{
  guint count;
  DsExpr items[MAX_CHOICES];
} Choices;

/* Takes nested atoms of `kind` apart, as far as there is room, and keeps the parts in order. */
static void
collect (Choices *choices, DsAtomKind kind, DsExpr e, guint room)
{
  const DsAtom *atom = ds_as_atom (e);
  guint place = choices->count;

  if (atom != NULL && atom->kind == kind && room > 1)
    {
      guint before = choices->count;

      collect (choices, kind, atom->args[1], 1);
      collect (choices, kind, atom->args[0], room - MAX (choices->count - before, 1U));
      return;
    }
  for (guint i = 0; i < choices->count; i++)
    if (ds_same (choices->items[i], e))
      return;
  for (; place > 0 && ds_precedes (e, choices->items[place - 1]); place--)
    choices->items[place] = choices->items[place - 1];
  choices->items[place] = e;
  choices->count++;
}

/* Whether `other` adds nothing to `kept`. */
static gboolean
covers (DsAtomKind kind, DsExpr kept, DsExpr other)
{
  if (kind == DS_ATOM_MIN)
    return ds_is (ds_le (kept, other), 1);
  if (kind == DS_ATOM_MAX)
    return ds_is (ds_le (other, kept), 1);
  if (ds_as_atom (kept) != NULL && ds_as_atom (kept)->kind == DS_ATOM_BROADCAST)
    return ds_is (other, 1) || ds_range (kept).least > 1;
  if (ds_is (other, 1) || ds_is (ds_eq (kept, ds_int (1)), 0))
    return TRUE;
  if (!ds_is_symbolic (kept) || !ds_is_symbolic (other)
      || (kept.terms->traits.symbols & other.terms->traits.symbols) == 0)
    return FALSE;
  return ds_is (ds_eq (kept, other), 1)
         || (ds_may_suppose (kept, other) && ds_is (ds_simplify_given (other, ds_eq (kept, ds_int (1))), 1));
}

static DsExpr
choose (DsAtomKind kind, DsExpr a, DsExpr b)
{
  Choices choices = { 0 };
  DsExpr result = DS_UNKNOWN;
  gboolean is_first = TRUE;

  /* A number says more than a formula that equals it. */
  if (!ds_is_symbolic (b) && covers (kind, b, a))
    return b;
  if (covers (kind, a, b))
    return a;
  if (covers (kind, b, a))
    return b;

  collect (&choices, kind, a, MAX_CHOICES / 2);
  collect (&choices, kind, b, MAX_CHOICES / 2);
  for (guint i = choices.count; choices.count > 2 && ds_algebra_of (a, b)->rebuilds == 0 && i-- > 0;)
    for (guint j = 0; j < choices.count && !ds_is_unknown (choices.items[i]); j++)
      if (j != i && !ds_is_unknown (choices.items[j]) && covers (kind, choices.items[j], choices.items[i]))
        choices.items[i] = DS_UNKNOWN;
  for (guint i = 0; i < choices.count; i++)
    if (!ds_is_unknown (choices.items[i]))
      {
        result = is_first ? choices.items[i] : ds_make2 (kind, result, choices.items[i]);
        is_first = FALSE;
      }
  return result;
}

static gboolean
is_nan (DsExpr e)
{
  double number;

  return ds_to_double (e, &number) && isnan (number);
}

static DsExpr
extreme (DsAtomKind kind, DsExpr a, DsExpr b)
{
  if (ds_is_int (a) && ds_is_int (b))
    return (a.constant < b.constant) == (kind == DS_ATOM_MIN) ? a : b;
  a = ds_simplify (a);
  b = ds_simplify (b);
  if (ds_is_unknown (a) || ds_is_unknown (b) || is_nan (a) || is_nan (b))
    return DS_UNKNOWN;
  return choose (kind, a, b);
}

DsExpr
ds_min (DsExpr a, DsExpr b)
{
  return extreme (DS_ATOM_MIN, a, b);
}

DsExpr
ds_max (DsExpr a, DsExpr b)
{
  return extreme (DS_ATOM_MAX, a, b);
}

DsExpr
ds_neg (DsExpr a)
{
  return ds_is_whole (a) ? ds_scale (a, -1) : ds_real_operate (DS_ATOM_REAL_MUL, a, ds_int (-1));
}

DsExpr
ds_abs (DsExpr a)
{
  return ds_max (a, ds_neg (a));
}

static DsExpr
broadcast (DsExpr a, DsExpr b)
{
  return choose (DS_ATOM_BROADCAST, a, b);
}

DsExpr
ds_broadcast (DsExpr a, DsExpr b)
{
  a = ds_simplify (a);
  b = ds_simplify (b);
  if (!ds_is_whole (a) || !ds_is_whole (b))
    return DS_UNKNOWN;
  if (ds_is (a, 1) || ds_same (a, b))
    return b;
  if (ds_is_int (a) || ds_is (b, 1))
    return a;
  return ds_remember (DS_MEMO_BROADCAST, broadcast, a, b);
}

/* A choice by comparing the two sides is their minimum or maximum. */
static DsExpr
as_extreme (DsExpr condition, DsExpr then, DsExpr otherwise)
{
  if (ds_same (condition, ds_le (then, otherwise)) || ds_same (condition, ds_lt (then, otherwise)))
    return ds_min (then, otherwise);
  if (ds_same (condition, ds_le (otherwise, then)) || ds_same (condition, ds_lt (otherwise, then)))
    return ds_max (then, otherwise);
  return DS_UNKNOWN;
}

static gboolean
agree_where (DsExpr condition, DsExpr a, DsExpr b)
{
  return ds_is (ds_simplify_given (ds_sub (a, b), condition), 0);
}

/* Takes the simpler form only: a side need not have every fact of its branch worked into it. */
static DsExpr
narrow_side (DsExpr side, DsExpr condition)
{
  DsExpr narrowed = ds_is_symbolic (side) ? ds_simplify_given (side, condition) : side;

  if (ds_is_symbolic (narrowed) ? narrowed.terms->traits.size < side.terms->traits.size
                                : !ds_is_unknown (narrowed))
    return narrowed;
  return side;
}

static DsExpr
select_between_wholes (DsExpr condition, DsExpr then, DsExpr otherwise)
{
  DsExpr result;

  if (ds_is (then, 1) && ds_is (otherwise, 0))
    return condition;
  if (ds_is (then, 0) && ds_is (otherwise, 1))
    return ds_not (condition);
  result = as_extreme (condition, then, otherwise);
  if (!ds_is_unknown (result))
    return result;
  if (ds_may_suppose (condition, then) && ds_may_suppose (condition, otherwise))
    {
      if (agree_where (condition, then, otherwise))
        return otherwise;
      if (agree_where (ds_not (condition), then, otherwise))
        return then;
      then = narrow_side (then, condition);
      otherwise = narrow_side (otherwise, ds_not (condition));
    }
  return ds_same (then, otherwise) ? then
                                   : ds_make (DS_ATOM_SELECT, (DsExpr[]){ condition, then, otherwise }, 3);
}

static gboolean
is_finite (DsExpr e)
{
  double number;

  return !ds_is_unknown (e) && (!ds_to_double (e, &number) || isfinite (number));
}

DsExpr
ds_select (DsExpr condition, DsExpr then, DsExpr otherwise)
{
  condition = ds_truth (ds_simplify (condition));
  if (ds_is_int (condition))
    return condition.constant != 0 ? then : otherwise;
  then = ds_simplify (then);
  otherwise = ds_simplify (otherwise);
  if (ds_same (then, otherwise))
    return then;
  if (ds_is_unknown (condition) || !is_finite (then) || !is_finite (otherwise))
    return DS_UNKNOWN;
  if (condition.constant != 0)
    {
      DsExpr first = then;

      condition = ds_not (condition);
      then = otherwise;
      otherwise = first;
    }
  if (ds_is_whole (then) && ds_is_whole (otherwise))
    return select_between_wholes (condition, then, otherwise);
  return ds_make (DS_ATOM_SELECT, (DsExpr[]){ condition, then, otherwise }, 3);
}
