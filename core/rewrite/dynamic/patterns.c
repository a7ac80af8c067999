/* The patterns that a constant may follow along an axis. */
#include "rewrite/dynamic/patterns.h"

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
read_contents (DsCalculator *calculator, const DsTensor *constant, int axis)
{
  g_autoptr (DsArray) array = ds_calculator_open (calculator, constant);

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

/* The rows along one factor of an axis. They come in blocks, in each of which `stride` of them interleave. */
typedef struct
{
  const Contents *all;
  gint64 start, n_blocks; /* of the run on the axis, and within it */
  gint64 length, stride;
} Rows;

static gint64
count_rows (Rows rows)
{
  return rows.all->outer * rows.n_blocks * rows.stride;
}

static const double *
get_row (Rows rows, gint64 index)
{
  gint64 block = index / rows.stride;

  return rows.all->numbers + (block / rows.n_blocks * rows.all->length + rows.start) * rows.all->inner
         + block % rows.n_blocks * rows.length * rows.stride + index % rows.stride;
}

/* At least half of the places must be alike. No learned table is of whole numbers, unless it is quantised. */
static DsPattern
find_borders (Rows rows)
{
  g_autofree gboolean *differs = g_new0 (gboolean, rows.length); /* from the place before */

  for (gint64 i = 0; i < count_rows (rows); i++)
    for (gint64 place = 0; place < rows.length; place++)
      {
        const double *at = get_row (rows, i) + place * rows.stride;

        if (*at != floor (*at))
          return (DsPattern){ DS_PATTERN_NONE };
        differs[place] |= place > 0 && *at != at[-rows.stride];
      }
  for (gint64 start = 0, place = 0; place < rows.length; place++)
    {
      start = differs[place] ? place : start;
      if (2 * (place - start + 1) >= rows.length && (place > start || rows.all->can_count))
        return (DsPattern){ DS_PATTERN_BORDERS, .border = start };
    }
  return (DsPattern){ DS_PATTERN_NONE };
}

DsPattern
ds_find_pattern (DsCalculator *calculator, const DsTensor *constant, int axis, DsRuns runs, int run,
                 int factor)
{
  DsFactors factors = runs.runs[run];
  DsExpr old[] = {
    ds_old (ds_runs_sum (runs, 0, run)),
    ds_old (ds_factors_product (factors, 0, factor)),
    ds_old (factors.items[factor]),
    ds_old (ds_factors_product (factors, factor + 1, factors.length)),
  };
  gint64 start = old[0].constant, length = old[2].constant;

  if (ds_is (old[2], 1))
    return (DsPattern){ DS_PATTERN_REPEATS };

  Contents all = read_contents (calculator, constant, axis);
  g_autofree double *numbers = all.numbers;

  if (numbers == NULL || !ds_list_is_ints ((DsList){ G_N_ELEMENTS (old), old }) || length < 2 || start < 0
      || !ds_is (ds_le (ds_old (ds_runs_sum (runs, 0, run + 1)), ds_int (all.length)), 1))
    return (DsPattern){ DS_PATTERN_NONE };

  Rows rows = { &all, start, old[1].constant, length, old[3].constant * all.inner };
  DsPattern pattern = { DS_PATTERN_REPEATS, numbers[start * all.inner] };
  gboolean is_batch = ds_is_batch (factors.items[factor]), has_many_steps = FALSE;

  for (gint64 i = 0; i < count_rows (rows); i++)
    {
      const double *row = get_row (rows, i);
      double greatest = pattern.step;
      DsPatternKind kind = classify_row (row, length, rows.stride, &pattern.step);

      if (kind == DS_PATTERN_NONE || (kind != DS_PATTERN_REPEATS && !all.can_count))
        return is_batch ? (DsPattern){ DS_PATTERN_NONE } : find_borders (rows);
      pattern.kind = MAX (pattern.kind, kind);
      pattern.may_rescale |= kind != DS_PATTERN_REPEATS && (row[0] < 0 || row[rows.stride] - row[0] != 1);
      has_many_steps |= greatest != 0 && greatest != pattern.step;
    }
  return pattern.kind == DS_PATTERN_PAIR && has_many_steps && !is_batch ? find_borders (rows) : pattern;
}

/* How many elements before `corner`, at steps of `stride`, are equal to it; -1 if all `count` are. */
static gint64
measure_reach (const double *corner, gint64 stride, gint64 count)
{
  for (gint64 i = 0; i < count; i++)
    if (corner[-(i + 1) * stride] != *corner)
      return i;
  return -1;
}

gboolean
ds_find_band (DsCalculator *calculator, const DsTensor *constant, int axis, DsBand *band)
{
  Contents all = read_contents (calculator, constant, -2);
  g_autofree double *numbers = all.numbers;
  gint64 n_rows = all.length, n_columns = all.inner;

  if (numbers == NULL || axis < all.rank - 2 || n_rows < 2 || n_columns < n_rows)
    return FALSE;
  band->inside = n_rows * n_columns - 1;
  band->back = measure_reach (numbers + band->inside, 1, n_columns - 1);
  band->ahead = measure_reach (numbers + band->inside, n_columns, n_rows - 1);
  band->outside = band->ahead >= 0 ? n_columns - 1 : (n_rows - 1) * n_columns;
  for (gint64 i = 0; i < all.outer * n_rows * n_columns; i++)
    {
      gint64 ahead = i % n_columns - (i / n_columns % n_rows + n_columns - n_rows);
      gboolean is_outside =
          (band->ahead >= 0 && ahead > band->ahead) || (band->back >= 0 && -ahead > band->back);

      if (numbers[i] != numbers[is_outside ? band->outside : band->inside])
        return FALSE;
    }
  return band->back >= 0 || band->ahead >= 0;
}
