/* The sizes that one input dim can have. Each size that is given out has been checked by evaluation; the
 * search only spares the long stretches in which nothing changes. */
#include "expr/turning.h"
#include "measure/space.h"

static gboolean
proves_within (DsExpr symbol, gint64 bound, int direction)
{
  return ds_proves (direction > 0 ? ds_le (ds_int (bound), symbol) : ds_le (symbol, ds_int (bound)));
}

/* Moves a bound towards `limit` as far as can be proved: seq + past <= 1024 and seq >= 1 bound past. */
static gint64
tighten (DsExpr symbol, gint64 bound, gint64 limit, int direction)
{
  if ((limit - bound) * direction <= 0 || !proves_within (symbol, bound + direction, direction))
    return bound;
  for (bound += direction; bound != limit;)
    {
      gint64 middle = limit - (limit - bound) / 2;

      if (proves_within (symbol, middle, direction))
        bound = middle;
      else
        limit = middle - direction;
    }
  return bound;
}

static void
prove_bounds (DsSizeLine *line, const DsSymbol *symbol)
{
  DsExpr size = ds_simplify (symbol->size);
  gint64 farthest = MIN (line->most, DS_FARTHEST_SIZE);
  gint64 most = tighten (size, farthest, line->least, -1);

  line->least = tighten (size, line->least, most, 1);
  if (most < farthest)
    line->most = most;
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

void
ds_size_line_init (DsSizeLine *line, const DsInputDim *dim, gint64 *point, const DsConstraint *only)
{
  gint64 old = point[dim->number];
  gboolean has_open_constraint = FALSE;

  *line = (DsSizeLine){ point,
                        (guint) dim->number,
                        g_ptr_array_new (),
                        dim->symbol->least,
                        dim->symbol->most,
                        g_array_new (FALSE, FALSE, sizeof (gint64)),
                        1 };
  point[dim->number] = 0;
  for (guint i = 0; i < dim->constraints->len; i++)
    {
      DsConstraint *constraint = dim->constraints->pdata[i];
      DsExpr condition = constraint->part;

      if (!ds_point_covers (point, condition))
        has_open_constraint = TRUE;
      else if (!only || only == constraint)
        {
          g_ptr_array_add (line->constraints, constraint);
          line->period =
              ds_join_periods (line->period, ds_find_turning_points (condition, point, line->number,
                                                                     DS_FARTHEST_SIZE, line->turns));
        }
    }
  point[dim->number] = old;
  g_array_sort (line->turns, compare_sizes);
  if (has_open_constraint)
    prove_bounds (line, dim->symbol);
}

void
ds_size_line_clear (DsSizeLine *line)
{
  g_clear_pointer (&line->constraints, g_ptr_array_unref);
  g_clear_pointer (&line->turns, g_array_unref);
}

static gboolean
accepts (const DsSizeLine *line, gint64 size)
{
  gint64 old = line->point[line->number];
  gboolean is_broken = FALSE;

  line->point[line->number] = size;
  for (guint i = 0; i < line->constraints->len && !is_broken; i++)
    is_broken = ds_point_breaks (line->point, line->constraints->pdata[i]);
  line->point[line->number] = old;
  return !is_broken;
}

gint64
ds_size_line_search (const DsSizeLine *line, gint64 start, int direction)
{
  gint64 reach = line->period + 1;
  gint64 most = MIN (line->most, G_MAXINT64 / 2);
  gint64 size = direction > 0 ? MAX (start, line->least) : MIN (start, most);
  guint count = line->turns->len;

  /* Looks around the start, and then around each turn that lies ahead. */
  for (guint i = 0; i <= count && size >= line->least && size <= most; i++)
    {
      gint64 centre = i == 0 ? size : g_array_index (line->turns, gint64, direction > 0 ? i - 1 : count - i);

      if ((centre - size) * direction > reach)
        size = centre - direction * reach;
      for (; (size - centre) * direction <= reach && size >= line->least && size <= most; size += direction)
        if (accepts (line, size))
          return size;
    }
  return -1;
}

gint64
ds_size_space_find_next (const DsSizeSpace *space, const DsSizes *others, const char *name, gint64 from,
                         int direction)
{
  g_auto (DsSizeLine) line = { 0 };
  g_autofree gint64 *point = NULL;
  const DsInputDim *dim;
  gint64 next;

  g_return_val_if_fail (space != NULL && name != NULL && from >= -1 && ABS (direction) == 1, -1);
  dim = g_hash_table_lookup (space->dims_by_name, name);
  if (!dim || (from == G_MAXINT64 && direction > 0))
    return -1;
  if (dim->number < 0)
    return (direction > 0 ? dim->symbol->least > from : dim->symbol->least < from) ? dim->symbol->least : -1;

  point = ds_point_new (space, others);
  ds_analysis_lock (space->analysis);
  ds_size_line_init (&line, dim, point, NULL);
  next = ds_size_line_search (&line, from + direction, direction);
  ds_analysis_unlock (space->analysis);
  return next;
}

typedef struct
{
  gint64 least, most, step;
  gboolean has_gaps;
} Range;

static gint64
find_common_divisor (gint64 a, gint64 b)
{
  return b == 0 ? a : find_common_divisor (b, a % b);
}

/* Whatever can happen between two turns happens within a period of the first. */
static void
measure_steps (const DsSizeLine *line, Range *range)
{
  gint64 end = MIN (range->most, DS_FARTHEST_SIZE), widest = 0, size = range->least;

  range->step = 0;
  for (guint i = 0; i <= line->turns->len; i++)
    {
      gint64 centre = i == 0 ? range->least : g_array_index (line->turns, gint64, i - 1);

      if (centre - line->period - 1 > size)
        size = ds_size_line_search (line, MIN (centre - line->period - 1, end), -1);
      for (gint64 next; size >= 0 && size < MIN (end, centre + 2 * line->period); size = next)
        {
          next = ds_size_line_search (line, size + 1, 1);
          if (next < 0)
            break;
          widest = MAX (widest, next - size);
          range->step = find_common_divisor (next - size, range->step);
        }
    }
  range->has_gaps = widest > range->step;
  range->step = MAX (range->step, 1);
}

static Range
find_ends (const DsSizeLine *line)
{
  Range range = { ds_size_line_search (line, 0, 1), ds_size_line_search (line, DS_FARTHEST_SIZE, -1), 1 };

  if (range.most >= DS_FARTHEST_SIZE - line->period)
    range.most = line->most;
  range.most = MAX (range.most, range.least);
  return range;
}

gboolean
ds_size_space_get_range (const DsSizeSpace *space, const DsSizes *others, const char *name, gint64 *least,
                         gint64 *most, gint64 *step, gboolean *has_gaps)
{
  const DsInputDim *dim;
  Range range;

  g_return_val_if_fail (space != NULL && name != NULL, FALSE);
  dim = g_hash_table_lookup (space->dims_by_name, name);
  if (!dim)
    return FALSE;
  range = (Range){ dim->symbol->least, dim->symbol->most, 1 };
  if (dim->number >= 0)
    {
      g_autofree gint64 *point = ds_point_new (space, others);
      g_auto (DsSizeLine) line = { 0 };

      ds_analysis_lock (space->analysis);
      ds_size_line_init (&line, dim, point, NULL);
      range = find_ends (&line);
      if (range.least >= 0 && (step || has_gaps))
        measure_steps (&line, &range);
      ds_analysis_unlock (space->analysis);
    }
  if (least)
    *least = range.least;
  if (most)
    *most = range.most;
  if (step)
    *step = range.step;
  if (has_gaps)
    *has_gaps = range.has_gaps;
  return range.least >= 0;
}

static gboolean
derive_dim (const DsInputDim *dim, gint64 *point)
{
  g_auto (DsSizeLine) line = { 0 };
  Range range;

  if (dim->number < 0 || point[dim->number] >= 0)
    return FALSE;
  ds_size_line_init (&line, dim, point, NULL);
  range = find_ends (&line);
  if (range.least == range.most)
    point[dim->number] = range.least;
  return point[dim->number] >= 0;
}

void
ds_size_space_derive (const DsSizeSpace *space, DsSizes *sizes)
{
  g_autofree gint64 *point = NULL;

  g_return_if_fail (space != NULL && sizes != NULL);
  point = ds_point_new (space, sizes);
  ds_analysis_lock (space->analysis);
  for (gboolean goes_on = TRUE; goes_on;)
    {
      goes_on = FALSE;
      for (guint i = 0; i < space->dims->len; i++)
        goes_on |= derive_dim (&g_array_index (space->dims, DsInputDim, i), point);
    }
  ds_analysis_unlock (space->analysis);
  for (guint i = 0; i < space->dims->len; i++)
    {
      const DsInputDim *dim = &g_array_index (space->dims, DsInputDim, i);

      if (ds_sizes_get (sizes, dim->symbol->name) < 0)
        ds_sizes_set (sizes, dim->symbol->name, dim->number < 0 ? dim->symbol->least : point[dim->number]);
    }
}
