/* Finds where the comparisons inside a condition turn, by doubling and then halving. */
#include "expr/turning.h"

#include "expr/terms.h"

#define LONGEST_PERIOD 4096
#define NO_VALUE 2

typedef struct
{
  gint64 *values;
  guint symbol;
  gint64 limit;
  GArray *points;
  GHashTable *periods; /* of the atoms seen */
} Search;

gint64
ds_join_periods (gint64 a, gint64 b)
{
  return MIN (a / ds_gcd (a, b) * b, LONGEST_PERIOD);
}

static int
sign_at (const Search *search, DsExpr e, gint64 size)
{
  gint64 value;

  search->values[search->symbol] = size;
  return ds_evaluate (e, search->values, &value) ? (value > 0) - (value < 0) : NO_VALUE;
}

static void
add_turns (const Search *search, DsExpr e)
{
  for (gint64 start = 0; start < search->limit; start = 2 * start + 1)
    {
      gint64 low = start, high = 2 * start + 1;
      int sign = sign_at (search, e, low);

      if (sign_at (search, e, high) == sign)
        continue;
      while (high - low > 1)
        {
          gint64 middle = low + (high - low) / 2;

          *(sign_at (search, e, middle) == sign ? &low : &high) = middle;
        }
      g_array_append_val (search->points, high);
    }
}

static gint64 visit (const Search *search, DsExpr e);

static gint64
visit_atom (const Search *search, const DsAtom *atom)
{
  gint64 period = 1;

  for (guint i = 0; i < atom->n_args; i++)
    period = ds_join_periods (period, visit (search, atom->args[i]));
  if (atom->kind == DS_ATOM_NONNEGATIVE || atom->kind == DS_ATOM_ZERO)
    add_turns (search, atom->args[0]);
  if (atom->kind == DS_ATOM_FLOORDIV || atom->kind == DS_ATOM_QUOTIENT || atom->kind == DS_ATOM_MOD)
    return ds_is_int (atom->args[1])
               ? MIN (period * CLAMP (atom->args[1].constant, 1, LONGEST_PERIOD), LONGEST_PERIOD)
               : LONGEST_PERIOD;
  return atom->kind >= DS_ATOM_FLOOR ? LONGEST_PERIOD : period;
}

static gint64
visit (const Search *search, DsExpr e)
{
  gint64 period = 1;

  for (guint i = 0; i < ds_count_terms (e); i++)
    {
      DsAtom *atom = e.terms->items[i].atom;

      if ((atom->traits.symbols >> search->symbol % 64 & 1) == 0)
        continue;
      if (!g_hash_table_contains (search->periods, atom))
        g_hash_table_insert (search->periods, atom, GINT_TO_POINTER (visit_atom (search, atom)));
      period = ds_join_periods (period, GPOINTER_TO_INT (g_hash_table_lookup (search->periods, atom)));
    }
  return period;
}

gint64
ds_find_turning_points (DsExpr condition, gint64 *values, guint symbol, gint64 limit, GArray *points)
{
  g_autoptr (GHashTable) periods = g_hash_table_new (NULL, NULL);

  return visit (&(Search){ values, symbol, limit, points, periods }, condition);
}

gint64
ds_find_period (DsExpr e, guint symbol)
{
  return ds_find_turning_points (e, NULL, symbol, 0, NULL);
}

void
ds_split_conjunction (DsExpr condition, GArray *parts)
{
  const DsAtom *atom = ds_as_atom (condition);

  if (atom == NULL || atom->kind != DS_ATOM_AND)
    g_array_append_val (parts, condition);
  else
    for (guint i = 0; i < atom->n_args; i++)
      ds_split_conjunction (atom->args[i], parts);
}
