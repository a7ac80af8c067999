/* Arithmetic on the factors and the parts of an axis. */
#include "rewrite/dynamic/trial.h"

DsFactors
ds_factors_of (DsTrial *trial, DsExpr size)
{
  return (DsFactors){ 1, ds_arena_copy (trial->arena, &size, sizeof size) };
}

DsExpr
ds_factors_product (DsFactors factors, int start, int end)
{
  return ds_shape_product ((DsShape){ factors.count, (DsExpr *) factors.factors }, start, end);
}

DsExpr
ds_parts_sum (DsParts parts, int start, int end)
{
  DsExpr sum = ds_int (0);

  for (int i = start; i < end; i++)
    sum = ds_add (sum, ds_factors_product (parts.parts[i], 0, parts.parts[i].count));
  return ds_simplify (sum);
}

DsFactors
ds_factors_tidy (DsTrial *trial, DsFactors factors)
{
  DsExpr *tidy = ds_arena_array (trial->arena, DsExpr, factors.count);
  int count = 0;

  for (int i = 0; i < factors.count; i++)
    {
      DsExpr factor = ds_simplify (factors.factors[i]);

      if (count > 0 && ds_is_int (factor) && ds_is_int (tidy[count - 1]))
        tidy[count - 1] = ds_mul (tidy[count - 1], factor);
      else if (!ds_is (factor, 1))
        tidy[count++] = factor;
    }
  return (DsFactors){ count, tidy };
}

gboolean
ds_factors_share (DsTrial *trial, DsFactors factors, DsShape shape, DsFactors *shares)
{
  DsFactors tidy = ds_factors_tidy (trial, factors);
  DsExpr *rest = (DsExpr *) tidy.factors;
  int next = 0;

  for (int axis = 0; axis < shape.rank; axis++)
    {
      DsExpr *share = ds_arena_array (trial->arena, DsExpr, tidy.count);
      DsExpr room = ds_trial_old (trial, shape.dims[axis]);
      int count = 0;

      while (next < tidy.count && (!ds_is (room, 1) || axis == shape.rank - 1))
        {
          DsExpr left = ds_exact_quotient (room, ds_trial_old (trial, rest[next]));

          if (!ds_is_unknown (left))
            {
              share[count++] = rest[next++];
              room = left;
              continue;
            }
          if (ds_trial_is_live (trial, rest[next]) || ds_is (room, 1))
            return FALSE;
          rest[next] = ds_exact_quotient (rest[next], room);
          share[count++] = room;
          room = ds_int (1);
        }
      shares[axis] = (DsFactors){ count, share };
    }
  return next == tidy.count;
}
