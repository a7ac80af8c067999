/* Writes the nodes that continue a constant: a repeat, a count, a grid or a mask. */
#include "rewrite/dynamic/extend.h"

#include <math.h>

enum
{
  OPSET_WITH_EXPAND = 8,
};

/* One axis of a constant, while it is being continued. */
typedef struct
{
  DsVisit *visit;
  const DsTensor *constant;
  const DsValue *value;
  int axis;
  DsRuns runs;
  gboolean is_guess;
} Extension;

static gboolean
has_patterns (const DsAttempt *attempt, const DsTensor *constant, int axis, DsRuns runs, DsSteps *steps,
              gboolean takes_borders)
{
  for (int i = 0; i < runs.count; i++)
    for (int k = 0; k < runs.runs[i].length; k++)
      if (ds_is_live (runs.runs[i].items[k]))
        {
          DsPattern pattern = ds_find_pattern (attempt->search->calculator, constant, axis, runs, i, k);

          if (pattern.kind == DS_PATTERN_NONE || (pattern.kind == DS_PATTERN_BORDERS && !takes_borders)
              || (pattern.kind == DS_PATTERN_PAIR && (steps == NULL || pattern.step != steps->expected)))
            return FALSE;
          if (steps != NULL)
            steps->greatest = MAX (steps->greatest, pattern.step);
        }
  return runs.count > 0;
}

/* A pattern may run along the whole axis, along each of its factors, or along those of each run. Borders
 * fit the most constants, and so come last. */
DsRuns
ds_find_extension (const DsAttempt *attempt, const DsTensor *constant, int axis, DsFactors factors,
                   DsSteps *steps)
{
  const DsLiveSizes *sizes = &attempt->sizes;
  DsFactors *options =
      ds_arena_copy (sizes->arena, (DsFactors[]){ ds_factors_of (sizes, ds_factors_size (factors)), factors },
                     2 * sizeof (DsFactors));
  DsRuns whole = { 1, options }, each = { 1, options + 1 }, joined = ds_recall_runs (options[0].items[0]);
  gboolean is_one_row = TRUE;

  /* Each of the samples that were one starts the pattern anew. */
  for (int i = 0; i < factors.length; i++)
    is_one_row &= !ds_is (ds_old (factors.items[i]), 1);
  if (is_one_row && has_patterns (attempt, constant, axis, whole, steps, FALSE))
    return whole;
  if (has_patterns (attempt, constant, axis, each, steps, FALSE))
    return each;
  if (factors.length == 1 && ds_find_band (attempt->search->calculator, constant, axis, &(DsBand){ 0 }))
    return whole;
  if (has_patterns (attempt, constant, axis, joined, steps, FALSE))
    return joined;
  return has_patterns (attempt, constant, axis, each, steps, TRUE) ? each : (DsRuns){ 0 };
}

/* Where each new place lies among the old ones. */
static const DsTensor *
emit_positions (DsVisit *visit, DsPatternKind kind, DsElem elem, int rank, int axis, DsExpr size)
{
  const DsTensor *places = ds_emit_places (visit, elem, rank, axis, size);

  if (kind < DS_PATTERN_ENDS)
    return places;

  DsExpr steps = kind == DS_PATTERN_ENDS ? ds_max (ds_sub (size, ds_int (1)), ds_int (1)) : size;
  const DsTensor *shift = ds_emit_scalar (visit, elem, ds_real (kind == DS_PATTERN_CENTRES ? 0.5 : 0));
  const DsTensor *scale = DS_EMIT (visit, "Div", ds_emit_scalar (visit, elem, ds_old (steps)),
                                   ds_emit_scalar (visit, elem, steps));

  return DS_EMIT (visit, "Sub", DS_EMIT (visit, "Mul", DS_EMIT (visit, "Add", places, shift), scale), shift);
}

/* Each new place is the old one at the same distance from its end, or else the first of those that repeat. */
static const DsTensor *
emit_borders (DsVisit *visit, const DsTensor *tensor, int axis, DsExpr size, gint64 border)
{
  const DsTensor *places = ds_emit_places (visit, DS_ELEM_INT64, 1, 0, size);
  const DsTensor *inside = ds_emit_scalar (visit, DS_ELEM_INT64, ds_int (border));
  const DsTensor *from_end =
      DS_EMIT (visit, "Add", places, ds_emit_scalar (visit, DS_ELEM_INT64, ds_sub (ds_old (size), size)));
  const DsTensor *old = DS_EMIT (visit, "Where", DS_EMIT (visit, "Less", from_end, inside), inside, from_end);

  if (border > 0)
    old = DS_EMIT (visit, "Where", DS_EMIT (visit, "Less", places, inside), places, old);
  return ds_emit_with (visit, DS_EMIT (visit, "Gather", tensor, old), "axis", axis);
}

static gboolean
is_old_size (const DsVisit *visit, double number)
{
  DsExpr size = number > 1 && number < G_MAXINT32 && fabs (remainder (number, 1)) < 1e-4 * number
                    ? ds_recall_size (visit->sizes, llround (number), DS_UNKNOWN)
                    : DS_UNKNOWN;

  return !ds_is_unknown (size) && !ds_is_batch (size);
}

/* `tensor` holds one run, with an axis for each of its factors. */
static const DsTensor *
emit_factor (Extension *extension, int run, int factor, const DsTensor *tensor)
{
  DsVisit *visit = extension->visit;
  DsFactors factors = extension->runs.runs[run];
  DsExpr size = factors.items[factor];
  gint64 old = ds_old (size).constant;
  int rank = extension->value->shape.rank + factors.length - 1, axis = extension->axis + factor;
  DsPattern pattern = ds_find_pattern (visit->search->calculator, extension->constant, extension->axis,
                                       extension->runs, run, factor);
  const DsTensor *first = old == 1 ? tensor : ds_emit_place (visit, tensor, axis, 0);

  /* Its value may hold the size too, as the weights of a mean do. */
  extension->is_guess |= pattern.kind > DS_PATTERN_PAIR
                         || ((old <= 2 || pattern.may_rescale) && !ds_is_batch (size))
                         || is_old_size (visit, pattern.first) || is_old_size (visit, 1 / pattern.first);
  if (pattern.kind == DS_PATTERN_BORDERS)
    return emit_borders (visit, tensor, axis, size, pattern.border);
  if (pattern.kind <= DS_PATTERN_REPEATS)
    return DS_EMIT (visit, ds_visit_opset (visit) >= OPSET_WITH_EXPAND ? "Expand" : "Tile", first,
                    ds_emit_shape (visit, ds_shape_along (visit, rank, axis, size)));
  if (pattern.kind <= DS_PATTERN_STEPS)
    visit->counted = size;
  return DS_EMIT (visit, "Add", first,
                  DS_EMIT (visit, "Mul",
                           emit_positions (visit, pattern.kind, extension->value->elem, rank, axis, size),
                           DS_EMIT (visit, "Sub", ds_emit_place (visit, tensor, axis, 1), first)));
}

/* Gives `tensor` the constant's shape, with `sizes` in place of the axis. */
static const DsTensor *
emit_with_sizes (const Extension *extension, const DsTensor *tensor, DsList sizes)
{
  const DsLiveSizes *all = extension->visit->sizes;
  DsShape shape = extension->value->shape;
  DsList dims =
      ds_factors_join (all, ds_factors_join (all, (DsList){ extension->axis, shape.dims }, sizes),
                       (DsList){ shape.rank - extension->axis - 1, shape.dims + extension->axis + 1 });

  return ds_emit_reshape (extension->visit, tensor, (DsShape){ dims.length, (DsExpr *) dims.items });
}

static const DsTensor *
emit_run (Extension *extension, int run, const DsTensor *tensor)
{
  const DsLiveSizes *sizes = extension->visit->sizes;
  DsFactors factors = extension->runs.runs[run];
  DsExpr *old = ds_arena_array (sizes->arena, DsExpr, factors.length);

  if (extension->runs.count > 1)
    tensor = ds_emit_slice (extension->visit, tensor, extension->axis,
                            ds_old (ds_runs_sum (extension->runs, 0, run)),
                            ds_old (ds_runs_sum (extension->runs, 0, run + 1)));
  for (int i = 0; i < factors.length; i++)
    old[i] = ds_old (factors.items[i]);
  if (factors.length > 1)
    tensor = emit_with_sizes (extension, tensor, (DsList){ factors.length, old });
  for (int i = 0; i < factors.length; i++)
    if (ds_is_live (factors.items[i]))
      tensor = emit_factor (extension, run, i, tensor);
  return factors.length > 1 ? emit_with_sizes (extension, tensor, ds_factors_of (sizes, ds_int (-1)))
                            : tensor;
}

static const DsTensor *
emit_shifted (DsVisit *visit, const DsTensor *places, DsExpr shift)
{
  return DS_EMIT (visit, "Add", places, ds_emit_scalar (visit, DS_ELEM_INT64, shift));
}

static const DsTensor *
emit_band (const Extension *extension, DsBand band)
{
  DsVisit *visit = extension->visit;
  DsShape shape = extension->value->shape;

  shape.dims = ds_arena_copy (visit->arena, shape.dims, shape.rank * sizeof (DsExpr));
  shape.dims[extension->axis] = ds_runs_sum (extension->runs, 0, 1);

  DsExpr rows = ds_shape_dim (shape, -2), columns = ds_shape_dim (shape, -1);
  const DsTensor *values =
      DS_EMIT (visit, "Gather", ds_emit_reshape (visit, extension->constant, DS_SHAPE (ds_int (-1))),
               ds_emit_shape (visit, DS_SHAPE (ds_int (band.inside), ds_int (band.outside))));
  const DsTensor *row = ds_emit_places (visit, DS_ELEM_INT64, 2, 0, rows);
  const DsTensor *column = ds_emit_places (visit, DS_ELEM_INT64, 1, 0, columns);
  const DsTensor *first = emit_shifted (visit, row, ds_sub (ds_sub (columns, rows), ds_int (band.back)));
  const DsTensor *last = emit_shifted (visit, row, ds_add (ds_sub (columns, rows), ds_int (band.ahead)));
  const DsTensor *is_before = DS_EMIT (visit, "Less", column, first);
  const DsTensor *is_beyond = DS_EMIT (visit, "Less", last, column);
  const DsTensor *is_outside = band.back < 0    ? is_beyond
                               : band.ahead < 0 ? is_before
                                                : DS_EMIT (visit, "Or", is_before, is_beyond);

  return DS_EMIT (visit, "Expand",
                  DS_EMIT (visit, "Gather", values, ds_emit_cast (visit, is_outside, DS_ELEM_INT32)),
                  ds_emit_shape (visit, shape));
}

const DsTensor *
ds_emit_extension (DsVisit *visit, const DsTensor *constant, const DsTensor *tensor, const DsValue *value,
                   int axis, DsRuns runs, gboolean *is_guess)
{
  Extension extension = { visit, constant, value, axis, runs };
  const DsTensor **pieces = ds_arena_array (visit->arena, const DsTensor *, runs.count);
  DsBand band;

  if (runs.count == 1 && runs.runs[0].length == 1
      && ds_find_band (visit->search->calculator, constant, axis, &band))
    {
      /* Unless the mask is just causal, the width of its band may have come from the size. */
      *is_guess = band.back >= 0 || band.ahead != 0 || ds_is (ds_old (ds_shape_dim (value->shape, -2)), 2);
      return emit_band (&extension, band);
    }
  for (int i = 0; i < runs.count; i++)
    pieces[i] = emit_run (&extension, i, tensor);
  *is_guess = extension.is_guess;
  return runs.count == 1 ? pieces[0]
                         : ds_emit_with (visit, ds_emit (visit, "Concat", runs.count, pieces), "axis", axis);
}

void
ds_extend_input (DsVisit *visit, int input, int axis, DsRuns runs)
{
  const DsTensor *constant = visit->node->inputs[input];
  DsExpr size = ds_runs_sum (runs, 0, runs.count);
  gboolean is_guess;
  const DsTensor *tensor = ds_emit_extension (visit, constant, ds_get_input (visit, input),
                                              visit->inputs[input], axis, runs, &is_guess);

  ds_decide (visit, ds_input_topic (visit, input), is_guess ? DS_ODDS_SOMEHOW : DS_ODDS_PROVED,
             is_guess ? _ ("“%s” may go on as it began, up to %s") : _ ("“%s” goes on as it began, up to %s"),
             constant->name, ds_text (visit, size));
  ds_change_axis (visit, input, tensor, axis,
                  runs.count == 1 ? runs.runs[0] : ds_factors_of (visit->sizes, size));
}
