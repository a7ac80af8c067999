/* Comparisons and logic. Each condition is a number, one of three atoms, or 1 minus such an atom. */
#include "expr/terms.h"

#include <math.h>

enum
{
  MAX_UNFOLDED_SIZE = 24, /* larger choices stay inside their comparison */
  MAX_UNFOLDED_BROADCAST = 7,
};

/* Sizes never come near the numbers that models use for "to the end". */
#define BEYOND_SIZES (G_GINT64_CONSTANT (1) << 62)

typedef DsExpr (*Comparison) (DsExpr e);

DsExpr
ds_truth (DsExpr e)
{
  if (ds_is_int (e))
    return ds_int (e.constant != 0);
  if (ds_count_terms (e) == 1 && ds_atom_is_condition (e.terms->items[0].atom)
      && e.terms->content == (e.constant == 0 ? 1 : -1) && (e.constant == 0 || e.constant == 1))
    return e;
  return ds_is_unknown (e) ? e : ds_ne (e, ds_int (0));
}

DsExpr
ds_not (DsExpr a)
{
  return ds_sub (ds_int (1), ds_truth (a));
}

/* The atom, or what the facts say of it. */
static DsExpr
make_condition (DsAtomKind kind, const DsExpr *args, guint n_args)
{
  DsExpr condition = ds_make (kind, args, n_args);
  const DsAtom *atom = ds_as_atom (condition);

  return atom != NULL && ds_is_int (atom->replacement.expr) ? atom->replacement.expr : condition;
}

static DsExpr
conjoin (DsExpr a, DsExpr b)
{
  if (ds_same (a, ds_not (b)))
    return ds_int (0);
  if (ds_may_suppose (a, b) && (a.terms->traits.symbols & b.terms->traits.symbols) != 0)
    for (int turn = 0; turn < 2; turn++)
      {
        DsExpr given = turn == 0 ? a : b, other = ds_simplify_given (turn == 0 ? b : a, given);

        if (ds_is_int (other))
          return other.constant != 0 ? given : other;
        if (ds_is_symbolic (other) && other.terms->traits.size < (turn == 0 ? b : a).terms->traits.size)
          return ds_and (given, other);
      }
  return make_condition (DS_ATOM_AND, (DsExpr[]){ a, b }, 2);
}

DsExpr
ds_and (DsExpr a, DsExpr b)
{
  a = ds_truth (a);
  b = ds_truth (b);
  if (ds_is (a, 0) || ds_is (b, 1) || ds_same (a, b))
    return a;
  if (ds_is (b, 0) || ds_is (a, 1))
    return b;
  if (ds_is_unknown (a) || ds_is_unknown (b))
    return DS_UNKNOWN;
  if (b.terms->items[0].atom->age < a.terms->items[0].atom->age)
    return ds_remember (DS_MEMO_AND, conjoin, b, a);
  return ds_remember (DS_MEMO_AND, conjoin, a, b);
}

DsExpr
ds_or (DsExpr a, DsExpr b)
{
  return ds_not (ds_and (ds_not (a), ds_not (b)));
}

static DsExpr
either (DsExpr condition, DsExpr then, DsExpr otherwise)
{
  if (ds_is (then, 1))
    return ds_or (condition, otherwise);
  if (ds_is (otherwise, 1))
    return ds_or (ds_not (condition), then);
  return ds_or (ds_and (condition, then), ds_and (ds_not (condition), otherwise));
}

static DsExpr
with_term_as (DsExpr e, DsTerm term, DsExpr value)
{
  return ds_add_scaled (e, term.coefficient, ds_sub (value, ds_of_atom (term.atom)));
}

/* Compares each value that a term can take. DS_UNKNOWN where that would only make the condition longer. */
static DsExpr
unfold_term (Comparison compare, DsExpr e, DsTerm term)
{
  const DsExpr *args = term.atom->args;
  DsAtomKind kind = term.atom->kind;
  gboolean is_extreme = kind == DS_ATOM_MIN || kind == DS_ATOM_MAX;
  DsExpr first, second;

  if (ds_atom_is_condition (term.atom) && e.terms->count == 1)
    return either (ds_of_atom (term.atom), compare (with_term_as (e, term, ds_int (1))),
                   compare (with_term_as (e, term, ds_int (0))));
  if (!is_extreme && kind != DS_ATOM_SELECT)
    return DS_UNKNOWN;

  first = compare (with_term_as (e, term, args[is_extreme ? 0 : 1]));
  second = compare (with_term_as (e, term, args[is_extreme ? 1 : 2]));
  if (is_extreme && compare == ds_nonnegative
      && (e.terms->count == 1 || ds_is_int (first) || ds_is_int (second)))
    return (kind == DS_ATOM_MIN) == (term.coefficient > 0) ? ds_and (first, second) : ds_or (first, second);
  if (!ds_is_int (first) && !ds_is_int (second))
    return DS_UNKNOWN;
  if (!is_extreme)
    return either (args[0], first, second);
  return ds_or (ds_and (first, kind == DS_ATOM_MIN ? ds_le (args[0], args[1]) : ds_le (args[1], args[0])),
                ds_and (second, kind == DS_ATOM_MIN ? ds_le (args[1], args[0]) : ds_le (args[0], args[1])));
}

static DsExpr
unfold (Comparison compare, DsExpr e)
{
  guint n_choices = 0;
  DsTerm last = { 0 };

  for (guint i = 0; i < e.terms->count; i++)
    {
      DsAtomKind kind = e.terms->items[i].atom->kind;

      if (kind >= DS_ATOM_MIN && kind <= DS_ATOM_AND)
        {
          last = e.terms->items[i];
          n_choices++;
        }
    }
  if (last.atom == NULL || n_choices > 2 || e.terms->traits.size > MAX_UNFOLDED_SIZE)
    return DS_UNKNOWN;
  return unfold_term (compare, e, last);
}

/* A product or a broadcast of sizes is 1, or at least 1, where they all are. */
static gboolean
is_one_by_its_arguments (const DsAtom *atom)
{
  if (atom->kind == DS_ATOM_BROADCAST)
    return atom->traits.size <= MAX_UNFOLDED_BROADCAST;
  for (guint i = 0; i < atom->n_args; i++)
    if (ds_range (atom->args[i]).least < 0)
      return FALSE;
  return atom->kind == DS_ATOM_PRODUCT;
}

/* Whether `compare` holds for each argument, less one. */
static DsExpr
all_exceed_one (Comparison compare, const DsAtom *atom)
{
  DsExpr all = ds_int (1);

  for (guint i = 0; i < atom->n_args; i++)
    all = ds_and (all, compare (ds_sub (atom->args[i], ds_int (1))));
  return all;
}

/* r + p // c >= 0 is c * r + p >= 0. */
static DsExpr
clear_division (DsExpr e)
{
  DsTerm found = e.terms->items[0];
  guint n_divisions = 0;
  DsExpr rest;

  for (guint i = 0; i < e.terms->count; i++)
    if (e.terms->items[i].atom->kind == DS_ATOM_FLOORDIV)
      {
        found = e.terms->items[i];
        n_divisions++;
      }
  if (n_divisions != 1 || ABS (found.coefficient) != 1 || !ds_is_positive (found.atom->args[1]))
    return DS_UNKNOWN;
  rest = with_term_as (e, found, ds_int (0));
  if (found.coefficient > 0)
    return ds_nonnegative (ds_add (ds_mul (rest, found.atom->args[1]), found.atom->args[0]));
  return ds_lt (found.atom->args[0], ds_mul (ds_add (rest, ds_int (1)), found.atom->args[1]));
}

/* `e` is primitive. */
static DsExpr
compare_with_zero (DsExpr e, DsExpr unused G_GNUC_UNUSED)
{
  const DsAtom *first = e.terms->items[0].atom;
  DsExpr result;

  if (ds_is_nonnegative (e))
    return ds_int (1);
  if (ds_is_positive (ds_neg (e)))
    return ds_int (0);
  if (e.terms->count == 1 && e.constant == -1 && is_one_by_its_arguments (first))
    return all_exceed_one (ds_nonnegative, first);
  result = clear_division (e);
  if (ds_is_unknown (result))
    result = unfold (ds_nonnegative, e);
  return ds_is_unknown (result) ? make_condition (DS_ATOM_NONNEGATIVE, &e, 1) : result;
}

DsExpr
ds_nonnegative (DsExpr e)
{
  e = ds_simplify (e);
  if (ds_is_int (e))
    return ds_int (e.constant >= 0);
  if (!ds_is_whole (e))
    return DS_UNKNOWN;
  if (e.terms->content < 0)
    {
      /* -k * p + c >= 0 is not (p - c // k - 1 >= 0). */
      DsExpr opposite = { ~ds_floor_quotient (e.constant, -e.terms->content), e.terms->primitive };

      return ds_not (ds_remember (DS_MEMO_NONNEGATIVE, compare_with_zero, opposite, ds_int (0)));
    }
  e = (DsExpr){ ds_floor_quotient (e.constant, e.terms->content), e.terms->primitive };
  return ds_remember (DS_MEMO_NONNEGATIVE, compare_with_zero, e, ds_int (0));
}

/* `e` is primitive. */
static DsExpr
equate_with_zero (DsExpr e, DsExpr unused G_GNUC_UNUSED)
{
  const DsAtom *first = e.terms->items[0].atom;
  DsExpr result;
  DsZeros zeros;

  if (ds_is_positive (e) || ds_is_positive (ds_neg (e)))
    return ds_int (0);
  if (ds_is_nonnegative (e) && ds_is_nonnegative (ds_neg (e)))
    return ds_int (1);
  if (ds_find_zeros (e, &zeros) && zeros.count == 0)
    return ds_int (0);
  if (e.terms->count == 1 && e.constant == -1 && is_one_by_its_arguments (first))
    return all_exceed_one (ds_zero, first);
  if (e.terms->count == 1 && first->kind == DS_ATOM_FLOORDIV && ds_is_int (first->args[1]))
    return ds_and (ds_nonnegative (e), ds_nonnegative (ds_neg (e)));
  result = ds_equate_factors (e);
  if (ds_is_unknown (result))
    result = unfold (ds_zero, e);
  return ds_is_unknown (result) ? make_condition (DS_ATOM_ZERO, &e, 1) : result;
}

DsExpr
ds_zero (DsExpr e)
{
  e = ds_simplify (e);
  if (ds_is_int (e))
    return ds_int (e.constant == 0);
  if (!ds_is_whole (e))
    return DS_UNKNOWN;
  if (ds_floor_remainder (e.constant, e.terms->content) != 0)
    return ds_int (0);
  e = ds_divide_exactly (e, ds_int (e.terms->content));
  return ds_is_unknown (e) ? e : ds_remember (DS_MEMO_ZERO, equate_with_zero, e, ds_int (0));
}

/* 1 above every size, -1 below, else 0. */
static int
side_of_sizes (DsExpr e)
{
  double number;

  if (!ds_to_double (e, &number) || !(fabs (number) >= (double) BEYOND_SIZES))
    return 0;
  return number > 0 ? 1 : -1;
}

DsExpr
ds_le (DsExpr a, DsExpr b)
{
  double x, y;

  if (ds_is_int (a) && ds_is_int (b))
    return ds_int (a.constant <= b.constant);
  if (ds_is_unknown (a) || ds_is_unknown (b))
    return DS_UNKNOWN;
  if (ds_to_double (a, &x) && ds_to_double (b, &y))
    return ds_int (x <= y);
  if (ds_same (a, b))
    return ds_int (1);
  if (side_of_sizes (a) != side_of_sizes (b))
    return ds_int (side_of_sizes (a) < side_of_sizes (b));
  if (ds_is_whole (b))
    return ds_nonnegative (ds_sub (b, ds_ceil (a)));
  if (ds_is_whole (a))
    return ds_nonnegative (ds_sub (ds_floor (b), a));
  return ds_nonnegative (ds_floor (ds_real_operate (DS_ATOM_REAL_ADD, b, ds_neg (a))));
}

DsExpr
ds_lt (DsExpr a, DsExpr b)
{
  double x, y;

  if (!(ds_is_int (a) && ds_is_int (b)) && ds_to_double (a, &x) && ds_to_double (b, &y))
    return ds_int (x < y);
  return ds_not (ds_le (b, a));
}

DsExpr
ds_eq (DsExpr a, DsExpr b)
{
  if (ds_is_int (a) && ds_is_int (b))
    return ds_int (a.constant == b.constant);
  if (!ds_is_whole (a) || !ds_is_whole (b) || side_of_sizes (a) != side_of_sizes (b))
    return ds_and (ds_le (a, b), ds_le (b, a));
  return ds_zero (ds_sub (a, b));
}

DsExpr
ds_ne (DsExpr a, DsExpr b)
{
  return ds_not (ds_eq (a, b));
}
