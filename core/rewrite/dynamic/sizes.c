/* Sizes in a trial: which hold a freed symbol, what they were before, and where they occur. */
#include "rewrite/dynamic/trial.h"

gboolean
ds_freed_is_in (const DsFreed *freed, DsExpr e)
{
  if (ds_is_int (e) || ds_is_unknown (e))
    return FALSE;

  guint count;
  const guint *symbols = ds_symbols_in (ds_simplify (e), &count);

  for (guint i = 0; i < count; i++)
    if ((int) symbols[i] == ds_as_symbol (freed->symbol))
      return TRUE;
  return FALSE;
}

DsFreed *
ds_trial_find_freed (DsTrial *trial, DsExpr e)
{
  for (guint i = 0; i < trial->freed->len; i++)
    if (ds_freed_is_in (&g_array_index (trial->freed, DsFreed, i), e))
      return &g_array_index (trial->freed, DsFreed, i);
  return NULL;
}

gboolean
ds_trial_is_live (DsTrial *trial, DsExpr e)
{
  return ds_trial_find_freed (trial, e) != NULL;
}

gboolean
ds_trial_has_live_dim (DsTrial *trial, DsShape shape)
{
  for (int axis = 0; axis < shape.rank; axis++)
    if (ds_trial_is_live (trial, shape.dims[axis]))
      return TRUE;
  return FALSE;
}

DsExpr
ds_trial_old (DsTrial *trial, DsExpr e)
{
  e = ds_simplify (e);
  for (guint i = 0; i < trial->freed->len; i++)
    {
      const DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);

      if (ds_freed_is_in (freed, e))
        e = ds_substitute (e, freed->symbol, ds_int (freed->size));
    }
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

gboolean
ds_graph_encloses (const DsGraph *outer, const DsGraph *inner)
{
  while (inner != outer && inner->owner != NULL)
    inner = inner->owner->graph;
  return inner == outer;
}

void
ds_trial_sight (DsTrial *trial, const DsTensor *tensor, int axis, DsExpr size, DsFactors factors,
                DsParts parts)
{
  DsSighting first = { ds_simplify (size), factors, tensor, axis, .step = trial->step, .parts = parts };
  gboolean is_new = TRUE;

  if (ds_is_int (first.size) || ds_is_unknown (first.size))
    return;
  for (guint i = 0; i < trial->sightings->len; i++)
    {
      DsSighting *sighting = &g_array_index (trial->sightings, DsSighting, i);

      if (sighting->witness == NULL || !ds_same (sighting->size, first.size))
        continue;
      if (factors.count > 0)
        sighting->factors = factors;
      if (parts.count > 0)
        sighting->parts = parts;
      is_new &= !ds_graph_encloses (sighting->witness->graph, tensor->graph);
    }
  if (is_new)
    g_array_append_val (trial->sightings, first);
}

void
ds_trial_sight_part (DsTrial *trial, DsExpr whole, gint64 divisor)
{
  DsSighting part = { ds_floordiv (whole, ds_int (divisor)), .whole = whole, .divisor = divisor };

  for (guint i = 0; i < trial->sightings->len; i++)
    if (ds_same (g_array_index (trial->sightings, DsSighting, i).size, part.size))
      return;
  g_array_append_val (trial->sightings, part);
}

gboolean
ds_trial_has_seen (DsTrial *trial, DsExpr size, DsExpr innermost)
{
  for (guint i = 0; i < trial->sightings->len; i++)
    {
      const DsSighting *sighting = &g_array_index (trial->sightings, DsSighting, i);
      DsFactors factors = sighting->factors;

      if (ds_same (sighting->size, size) && factors.count > 0
          && ds_same (factors.factors[factors.count - 1], innermost))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_only_symbols_of (DsTrial *trial, DsExpr e, DsExpr like)
{
  for (guint i = 0; i < trial->freed->len; i++)
    {
      const DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);

      if (ds_freed_is_in (freed, e) && !ds_freed_is_in (freed, like))
        return FALSE;
    }
  return TRUE;
}

static DsExpr
recall (DsTrial *trial, gint64 old_size, DsExpr like, int most_factors)
{
  for (guint i = trial->sightings->len; i-- > 0;)
    {
      const DsSighting *sighting = &g_array_index (trial->sightings, DsSighting, i);

      if (sighting->factors.count <= most_factors && has_only_symbols_of (trial, sighting->size, like)
          && ds_is (ds_trial_old (trial, sighting->size), old_size))
        return sighting->size;
    }
  return DS_UNKNOWN;
}

DsExpr
ds_trial_recall (DsTrial *trial, gint64 old_size, DsExpr like)
{
  return recall (trial, old_size, like, G_MAXINT);
}

DsExpr
ds_trial_recall_side (DsTrial *trial, gint64 old_size, DsExpr like)
{
  DsExpr side = recall (trial, old_size, like, 1);

  return ds_is_unknown (side) ? ds_trial_recall (trial, old_size, like) : side;
}
