/* Live and old sizes, the sizes that tensors have had, and the factors of an axis. */
#include "rewrite/dynamic/sizes.h"

gboolean
ds_freed_is_in (const DsFreed *freed, DsExpr e)
{
  if (freed == NULL || ds_is_int (e) || ds_is_unknown (e))
    return FALSE;

  guint count;
  const guint *symbols = ds_symbols_in (ds_simplify (e), &count);

  for (guint i = 0; i < count; i++)
    if ((int) symbols[i] == ds_as_symbol (freed->symbol))
      return TRUE;
  return FALSE;
}

gboolean
ds_freed_is_samples (const DsFreed *freed)
{
  return (freed->is_leading || freed->old == 1) && !freed->is_formula && freed->mixer == NULL;
}

DsFreed *
ds_find_freed (DsExpr e)
{
  const DsLiveSizes *sizes = ds_expr_get_data (e);

  for (guint i = 0; sizes != NULL && i < sizes->freed->len; i++)
    if (ds_freed_is_in (&g_array_index (sizes->freed, DsFreed, i), e))
      return &g_array_index (sizes->freed, DsFreed, i);
  return NULL;
}

gboolean
ds_is_live (DsExpr e)
{
  return ds_find_freed (e) != NULL;
}

gboolean
ds_has_live_item (const DsExpr *items, int count)
{
  for (int i = 0; i < count; i++)
    if (ds_is_live (items[i]))
      return TRUE;
  return FALSE;
}

gboolean
ds_is_batch (DsExpr e)
{
  const DsLiveSizes *sizes = ds_expr_get_data (e);

  if (sizes != NULL)
    DS_FOR_EACH_FREED (sizes, freed)
      if (!(freed->is_leading && freed->mixer == NULL) && ds_freed_is_in (freed, e))
        return FALSE;
  return TRUE;
}

DsExpr
ds_old (DsExpr e)
{
  const DsLiveSizes *sizes = ds_expr_get_data (e);

  e = ds_simplify (e);
  if (sizes != NULL)
    DS_FOR_EACH_FREED (sizes, freed)
      if (ds_freed_is_in (freed, e))
        e = ds_substitute (e, freed->symbol, ds_int (freed->old));
  return e;
}

DsExpr
ds_exact_quotient (DsExpr a, DsExpr b)
{
  if (ds_same (a, b) && !ds_is (a, 0))
    return ds_int (1);

  DsExpr quotient = ds_floordiv (a, b);

  return ds_proves_equal (ds_mul (quotient, b), a) ? quotient : DS_UNKNOWN;
}

DsKnownSize *
ds_note_size (DsLiveSizes *sizes, DsExpr size)
{
  if (ds_is_int (size) || ds_is_unknown (size) || ds_symbol_kinds (size) != DS_SYMBOL_INPUT)
    return NULL;

  DsKnownSize *known = g_hash_table_lookup (sizes->by_size, &size);

  if (known == NULL)
    {
      known = ds_arena_copy (sizes->arena, &(DsKnownSize){ size, ds_old (size) }, sizeof *known);
      g_hash_table_insert (sizes->by_size, &known->size, known);
      g_ptr_array_add (sizes->known, known);
    }
  return known;
}

const DsKnownSize *
ds_find_known (DsExpr size)
{
  const DsLiveSizes *sizes = ds_expr_get_data (size);

  return sizes != NULL ? g_hash_table_lookup (sizes->by_size, &size) : NULL;
}

static gboolean
has_only_symbols_of (const DsLiveSizes *sizes, DsExpr e, DsExpr like)
{
  DS_FOR_EACH_FREED (sizes, freed)
    if (ds_freed_is_in (freed, e) && !ds_is_unknown (like) && !ds_freed_is_in (freed, like))
      return FALSE;
  return TRUE;
}

DsExpr
ds_recall_size (const DsLiveSizes *sizes, gint64 old, DsExpr like)
{
  DsExpr area = DS_UNKNOWN;

  for (guint i = sizes->known->len; i-- > 0;)
    {
      const DsKnownSize *known = sizes->known->pdata[i];

      if (!ds_is (known->old, old) || !ds_is_live (known->size)
          || !has_only_symbols_of (sizes, known->size, like))
        continue;
      if (known->factors.length <= 1 && known->tensor != NULL)
        return ds_simplify (known->size);
      if (ds_is_unknown (area))
        area = ds_simplify (known->size);
    }
  return area;
}

DsRuns
ds_recall_runs (DsExpr size)
{
  const DsLiveSizes *sizes = ds_expr_get_data (size);

  for (guint i = sizes != NULL ? sizes->known->len : 0; i-- > 0;)
    {
      const DsKnownSize *known = sizes->known->pdata[i];

      if (known->runs.count > 0 && ds_same (ds_simplify (known->size), size))
        return known->runs;
    }
  return (DsRuns){ 0 };
}

DsFactors
ds_factors_of (const DsLiveSizes *sizes, DsExpr size)
{
  return (DsFactors){ 1, ds_arena_copy (sizes->arena, &size, sizeof size) };
}

DsFactors
ds_factors_join (const DsLiveSizes *sizes, DsFactors outer, DsFactors inner)
{
  DsExpr *items = ds_arena_array (sizes->arena, DsExpr, outer.length + inner.length);

  for (int i = 0; i < outer.length + inner.length; i++)
    items[i] = i < outer.length ? outer.items[i] : inner.items[i - outer.length];
  return (DsFactors){ outer.length + inner.length, items };
}

DsExpr
ds_factors_product (DsFactors factors, int start, int end)
{
  return ds_simplify (ds_shape_product ((DsShape){ factors.length, (DsExpr *) factors.items }, start, end));
}

DsExpr
ds_runs_sum (DsRuns runs, int start, int end)
{
  DsExpr sum = ds_int (0);

  for (int i = start; i < end; i++)
    sum = ds_add (sum, ds_factors_size (runs.runs[i]));
  return sum;
}

DsFactors
ds_factors_tidy (const DsLiveSizes *sizes, DsFactors factors)
{
  DsExpr *tidy = ds_arena_array (sizes->arena, DsExpr, factors.length);
  int count = 0;

  for (int i = 0; i < factors.length; i++)
    {
      DsExpr factor = ds_simplify (factors.items[i]);

      if (count > 0 && ds_is_int (factor) && ds_is_int (tidy[count - 1]))
        tidy[count - 1] = ds_mul (tidy[count - 1], factor);
      else if (!ds_is (factor, 1))
        tidy[count++] = factor;
    }
  return (DsFactors){ count, tidy };
}

DsFactors
ds_factors_block (DsFactors factors)
{
  while (factors.length > 0 && !ds_is_live (factors.items[0]))
    factors = (DsFactors){ factors.length - 1, factors.items + 1 };
  return factors;
}

gboolean
ds_factors_share (const DsLiveSizes *sizes, DsFactors factors, DsShape shape, DsFactors *shares)
{
  DsFactors tidy = ds_factors_tidy (sizes, factors);
  DsExpr *rest = (DsExpr *) tidy.items;
  int next = 0;

  for (int axis = 0; axis < shape.rank; axis++)
    {
      DsExpr room = ds_old (shape.dims[axis]);

      shares[axis] = (DsFactors){ 0 };
      while (next < tidy.length && (!ds_is (room, 1) || axis == shape.rank - 1))
        {
          DsExpr left = ds_exact_quotient (room, ds_old (rest[next]));
          gboolean fits = !ds_is_unknown (left);

          if (!fits && (ds_is_live (rest[next]) || ds_is (room, 1)))
            return FALSE;
          shares[axis] =
              ds_factors_join (sizes, shares[axis], ds_factors_of (sizes, fits ? rest[next] : room));
          if (fits)
            next++;
          else
            rest[next] = ds_exact_quotient (rest[next], room);
          room = fits ? left : ds_int (1);
        }
    }
  return next == tidy.length;
}
