/* The patterns that a constant may follow along an axis. */
#include "rewrite/dynamic/patterns.h"

#include "model/array.h"

#include <math.h>

enum
{
  MOST_ELEMENTS = 8 << 20,
};

/* Of a sum of float32 steps, against its largest term. */
#define TOLERANCE 1e-5

typedef struct
{
  double *numbers;
  gint64 outer, length, inner; /* elements before the axis, along it and after it */
  int rank;
  gboolean can_count; /* its type does not overflow at modest sizes */
} Contents;

/* The numbers are NULL if they cannot be read. */
static Contents
read_contents (DsModel *model, const DsTensor *constant, int axis)
{
  g_autoptr (DsArray) array = ds_array_open (model, constant, NULL);

  if (array == NULL || array->count < 1 || array->count > MOST_ELEMENTS)
    return (Contents){ 0 };

  Contents contents = { g_new (double, array->count),
                        1,
                        1,
                        1,
                        (int) array->rank,
                        ds_elem_is_float (array->elem) || ds_elem_bits (array->elem) >= 32 };

  axis += axis < 0 ? contents.rank : 0;
  for (int i = 0; i < contents.rank; i++)
    *(i < axis ? &contents.outer : i == axis ? &contents.length : &contents.inner) *= array->dims[i];
  if (axis < 0 || !ds_array_read (array, 0, array->count, contents.numbers, NULL))
    g_clear_pointer (&contents.numbers, g_free);
  return contents;
}

static gboolean
is_near (double a, double b, double scale)
{
  return a == b || fabs (a - b) <= TOLERANCE * scale;
}

/* Two places always lie on a line, so only a step of 1 tells anything there. */
static DsPatternKind
classify_row (const double *row, gint64 length, gint64 stride, double *greatest_step)
{
  double step = row[stride] == row[0] ? 0 : row[stride] - row[0], cells = fabs (step) * (double) length;
  gboolean is_whole = step == floor (step);

  for (gint64 i = 1; i < length; i++)
    if (!isfinite (step)
        || !is_near (row[i * stride], row[0] + step * (double) i, is_whole ? 0 : cells + fabs (row[0])))
      return DS_PATTERN_NONE;
  *greatest_step = MAX (*greatest_step, step);
  if (step == 0)
    return DS_PATTERN_REPEATS;
  if (is_whole && step > 0 && (length > 2 || step == 1) && !(row[0] == -1 && cells - step == 2))
    return DS_PATTERN_COUNTS;
  if (length == 2)
    return is_whole && step > 0 ? DS_PATTERN_PAIR : DS_PATTERN_NONE;
  for (int range = 1; range <= 2; range++)
    if (is_near (cells - fabs (step), range, 10))
      return DS_PATTERN_ENDS;
    else if (is_near (cells, range, 10))
      return is_near (row[0], 1 - range + step / 2, 10) ? DS_PATTERN_CENTRES : DS_PATTERN_CORNERS;
  return DS_PATTERN_STEPS;
}

DsPattern
ds_find_pattern (const DsLiveSizes *sizes, DsModel *model, const DsTensor *constant, int axis, DsRuns runs,
                 int run, int factor)
{
  DsFactors factors = runs.runs[run];
  DsExpr old[] = {
    ds_old (ds_runs_sum (runs, 0, run)),
    ds_old (ds_factors_product (factors, 0, factor)),
    ds_old (factors.items[factor]),
    ds_old (ds_factors_product (factors, factor + 1, factors.length)),
  };
  gint64 start = old[0].constant, n_rows = old[1].constant, length = old[2].constant;

  if (ds_is (old[2], 1))
    return (DsPattern){ DS_PATTERN_REPEATS };

  Contents all = read_contents (model, constant, axis);
  g_autofree double *numbers = all.numbers;

  if (numbers == NULL || !ds_list_is_ints ((DsList){ G_N_ELEMENTS (old), old }) || length < 2 || start < 0
      || !ds_is (ds_le (ds_old (ds_runs_sum (runs, 0, run + 1)), ds_int (all.length)), 1))
    return (DsPattern){ DS_PATTERN_NONE };

  gint64 stride = old[3].constant * all.inner;
  DsPattern pattern = { DS_PATTERN_REPEATS, numbers[start * all.inner] };

  for (gint64 row = 0; row < all.outer * n_rows; row++)
    for (gint64 i = 0; i < stride; i++)
      {
        const double *at =
            numbers + (row / n_rows * all.length + start) * all.inner + row % n_rows * length * stride;
        DsPatternKind kind = classify_row (at + i, length, stride, &pattern.step);

        if (kind == DS_PATTERN_NONE || (kind != DS_PATTERN_REPEATS && !all.can_count))
          return (DsPattern){ DS_PATTERN_NONE };
        pattern.kind = MAX (pattern.kind, kind);
        pattern.may_rescale |= kind != DS_PATTERN_REPEATS && (at[i] < 0 || at[i + stride] - at[i] != 1);
      }
  return pattern;
}

gboolean
ds_is_causal_mask (DsModel *model, const DsTensor *constant, int axis)
{
  Contents all = read_contents (model, constant, -2);
  g_autofree double *numbers = all.numbers;
  gint64 n_rows = all.length, n_columns = all.inner;

  if (numbers == NULL || axis < all.rank - 2 || n_rows < 2 || n_columns < n_rows
      || numbers[0] == numbers[n_columns - 1])
    return FALSE;
  for (gint64 i = 0; i < all.outer * n_rows * n_columns; i++)
    if (numbers[i]
        != numbers[i % n_columns > i / n_columns % n_rows + n_columns - n_rows ? n_columns - 1 : 0])
      return FALSE;
  return TRUE;
}
