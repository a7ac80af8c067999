/* Kernels that add up or compare many elements. They work in doubles, so integers must stay exact there. */
#include "rewrite/simplify/kernels.h"

#include <math.h>

#define LARGEST_EXACT 0x1p53

enum
{
  MOST_PRODUCTS = 1 << 26, /* of one matrix product */
};

typedef enum
{
  SUM,
  MEAN,
  PRODUCT,
  LEAST,
  MOST,
  SUM_OF_SQUARES,
  LENGTH,
  SUM_OF_MAGNITUDES,
  FIRST_LEAST,
  FIRST_MOST,
} Reduction;

static gboolean
store (DsBlock *block, gint64 index, double real)
{
  double limit = MIN (LARGEST_EXACT, ldexp (1, ds_elem_bits (block->elem) - 1));

  if (ds_elem_is_float (block->elem))
    ds_block_set (block, index, (DsNumber){ .real = real });
  else if (fabs (real) < limit && real == trunc (real))
    ds_block_set (block, index, (DsNumber){ .integer = (gint64) real });
  else
    return FALSE;
  return !isnan (real);
}

/* NAN for an integer that is not exact. */
static double
fetch (const DsBlock *block, gint64 index)
{
  double real = ds_block_get_real (block, index);

  return ds_elem_is_float (block->elem) || fabs (real) < LARGEST_EXACT / DS_MAX_BLOCK_BYTES ? real : NAN;
}

static double
reduce_run (Reduction reduction, const DsBlock *block, gint64 start, gint64 length)
{
  double total = reduction == PRODUCT ? 1 : 0, best = fetch (block, start);
  gint64 best_place = 0;

  for (gint64 i = 0; i < length; i++)
    {
      double x = fetch (block, start + i);

      if (isnan (x))
        return x;
      if (reduction == LEAST || reduction == FIRST_LEAST ? x < best : x > best)
        {
          best = x;
          best_place = i;
        }
      if (reduction == PRODUCT)
        total *= x;
      else
        total += reduction == SUM_OF_SQUARES || reduction == LENGTH ? x * x
                 : reduction == SUM_OF_MAGNITUDES                   ? fabs (x)
                                                                    : x;
    }
  if (reduction == LEAST || reduction == MOST)
    return best;
  if (reduction == FIRST_LEAST || reduction == FIRST_MOST)
    return (double) best_place;
  return reduction == MEAN ? total / (double) length : reduction == LENGTH ? sqrt (total) : total;
}

/* Moves the reduced axes to the end, so that each result comes from one run. */
static gboolean
reduce (const DsCall *call, DsList list)
{
  const DsBlock *data = &call->inputs[0];
  gboolean is_reduced[DS_MAX_RANK] = { 0 };
  int axes[DS_MAX_RANK], n_placed = 0;
  gint64 dims[DS_MAX_RANK];
  g_auto (DsBlock) sorted = { 0 };

  for (int i = 0; i < list.length; i++)
    {
      int axis = ds_axis_normalize (list.items[i].constant, data->rank);

      if (axis < 0)
        return FALSE;
      is_reduced[axis] = TRUE;
    }
  for (gboolean wanted = FALSE; wanted <= TRUE; wanted++)
    for (int axis = 0; axis < data->rank; axis++)
      if (is_reduced[axis] == wanted)
        {
          dims[n_placed] = data->dims[axis];
          axes[n_placed++] = axis;
        }
  if (data->count == 0 || !ds_block_init (&sorted, data->elem, data->rank, dims)
      || !ds_block_map (&sorted, data, axes, NULL, NULL))
    return FALSE;

  gint64 length = data->count / call->output->count;

  for (gint64 i = 0; i < call->output->count; i++)
    if (!store (call->output, i, reduce_run (call->kernel->variant, &sorted, i * length, length)))
      return FALSE;
  return TRUE;
}

static gboolean
run_reduction (const DsCall *call)
{
  DsList axes = ds_call_list (call, "axes", 1);

  return (axes.length > 0 || ds_attribute_int (call->node, "noop_with_empty_axes", 0) == 0)
         && reduce (call, axes);
}

static gboolean
run_search (const DsCall *call)
{
  DsExpr axis = ds_int (ds_attribute_int (call->node, "axis", 0));

  return ds_attribute_int (call->node, "select_last_index", 0) == 0 && reduce (call, (DsList){ 1, &axis });
}

/* Each partial sum is rounded to the type, as a runtime has it. */
static gboolean
run_cumulative_sum (const DsCall *call)
{
  const DsBlock *data = &call->inputs[0];
  DsList list = ds_call_list (call, "axis", 1);
  int axis = list.length == 1 ? ds_axis_normalize (list.items[0].constant, data->rank) : -1;
  gboolean is_exclusive = ds_attribute_int (call->node, "exclusive", 0) != 0;
  gboolean is_reversed = ds_attribute_int (call->node, "reverse", 0) != 0;
  gint64 stride = ds_block_count (data, axis + 1, data->rank);

  for (gint64 k = 0; k < data->count && axis >= 0; k++)
    {
      gint64 i = is_reversed ? data->count - 1 - k : k, previous = is_reversed ? i + stride : i - stride;
      double sum = is_exclusive ? 0 : fetch (data, i);

      if (k / stride % data->dims[axis] > 0)
        sum += fetch (call->output, previous) + (is_exclusive ? fetch (data, previous) : 0);
      if (!store (call->output, i, sum))
        return FALSE;
    }
  return axis >= 0;
}

/* The two stacks of matrices must be equally high, or one of them a single matrix. */
static gboolean
run_matrix_product (const DsCall *call)
{
  const DsBlock *a = &call->inputs[0], *b = &call->inputs[1];
  DsBlock *output = call->output;

  if (a->rank < 2 || b->rank < 2 || a->count == 0 || b->count == 0)
    return FALSE;

  gint64 n_rows = a->dims[a->rank - 2], inner = a->dims[a->rank - 1], n_columns = b->dims[b->rank - 1];
  gint64 height = output->count / (n_rows * n_columns);
  gint64 a_height = a->count / (n_rows * inner), b_height = b->count / (inner * n_columns);

  if ((a_height != 1 && a_height != height) || (b_height != 1 && b_height != height)
      || output->count * inner > MOST_PRODUCTS)
    return FALSE;
  for (gint64 i = 0; i < output->count; i++)
    {
      gint64 row = i / n_columns % (a_height * n_rows);
      gint64 column = i / (n_rows * n_columns) % b_height * inner * n_columns + i % n_columns;
      double sum = 0;

      for (gint64 k = 0; k < inner; k++)
        sum += fetch (a, row * inner + k) * fetch (b, column + k * n_columns);
      if (!store (output, i, sum))
        return FALSE;
    }
  return TRUE;
}

const DsKernel ds_reducing_kernels[] = {
  { "ArgMax", run_search, FIRST_MOST },
  { "ArgMin", run_search, FIRST_LEAST },
  { "CumSum", run_cumulative_sum },
  { "MatMul", run_matrix_product },
  { "ReduceL1", run_reduction, SUM_OF_MAGNITUDES },
  { "ReduceL2", run_reduction, LENGTH },
  { "ReduceMax", run_reduction, MOST },
  { "ReduceMean", run_reduction, MEAN },
  { "ReduceMin", run_reduction, LEAST },
  { "ReduceProd", run_reduction, PRODUCT },
  { "ReduceSum", run_reduction, SUM },
  { "ReduceSumSquare", run_reduction, SUM_OF_SQUARES },
  { NULL },
};
