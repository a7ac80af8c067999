/* How far two tensors are apart, and whether that is more than rounding. */
#include "compare/run/job.h"

#include "base/i18n.h"

#include <float.h>
#include <math.h>

enum
{
  OPTIMIZED_SLACK = 10, /* fused kernels sum in another order */
  ODDS = 1000,          /* against numbers being near 0 by luck */
  LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG,
  N_EXPONENTS = DBL_MAX_EXP - LEAST_EXPONENT + 1,
};

typedef struct
{
  DsArena *arena;
  const DsRunner *runner;
  double usual; /* the relative tolerance for the element types */
  double absolute, relative, excess;
  double product, squares[2];
  gint64 n_apart, count;
  gboolean is_interleaved;
  const char *mismatch; /* of type or shape */
} Tally;

static double
get_usual_tolerance (DsElem elem)
{
  switch (elem)
    {
    case DS_ELEM_DOUBLE:
    case DS_ELEM_COMPLEX128:
      return 1e-7;
    case DS_ELEM_FLOAT:
    case DS_ELEM_COMPLEX64:
      return 1e-4;
    case DS_ELEM_FLOAT16:
      return 1e-2;
    default:
      return ds_elem_is_float (elem) ? 5e-2 : 0;
    }
}

/* How many finite numbers other than 0 lie below each power of two, and not below the one before. */
typedef struct
{
  gint64 counts[N_EXPONENTS];
  gint64 total;
} Histogram;

/* Of the magnitudes below `limit`. */
static Histogram *
count_magnitudes (const DsSample *sample, double limit)
{
  Histogram *histogram = g_new0 (Histogram, 1);
  double numbers[DS_SAMPLE_BLOCK];
  gsize count;

  for (gint64 first = 0; (count = ds_sample_read (sample, first, numbers)) > 0; first += DS_SAMPLE_BLOCK)
    for (gsize i = 0; i < count; i++)
      if (fabs (numbers[i]) < limit && numbers[i] != 0)
        {
          histogram->counts[ilogb (numbers[i]) - LEAST_EXPONENT]++;
          histogram->total++;
        }
  return histogram;
}

static double
find_median (const Histogram *histogram)
{
  gint64 below = 0;

  for (int i = 0; i < N_EXPONENTS && histogram->total > 0; i++)
    if (2 * (below += histogram->counts[i]) >= histogram->total)
      return ldexp (1, i + LEAST_EXPONENT + 1);
  return 0;
}

/* Of numbers that spread over a scale s, a share of about m / s lies below m. More than luck would put there
 * are of a kind of their own, such as scores beside boxes. */
static double
find_least_scale (const Histogram *histogram)
{
  double scale = INFINITY, below = 0;

  for (int i = 0; i < N_EXPONENTS; i++)
    if (histogram->counts[i] > 0)
      {
        below += (double) histogram->counts[i];

        double luck = pow (ODDS, 1 / below), share = below / (double) histogram->total;
        scale = MIN (scale, ldexp (luck / share, i + LEAST_EXPONENT + 1));
      }
  return scale;
}

/* A sum that comes out near 0 has the rounding of its terms. The median stands for those, unless it is that
 * of a mask or of larger numbers beside them. Going below 1 would take what is left of a cancellation for a
 * scale. */
static double
find_typical_magnitude (const DsSample *sample)
{
  g_autofree Histogram *all = count_magnitudes (sample, INFINITY);
  double median = find_median (all);

  if (median <= 1)
    return median;

  /* A mask's number is the largest, and repeats but for what was added to it. */
  DsSpread spread = ds_sample_measure (sample);
  g_autofree Histogram *unmasked = count_magnitudes (sample, 0.99 * MAX (-spread.minimum, spread.maximum));
  const Histogram *telling = unmasked->total > 0 && all->total - unmasked->total > 1 ? unmasked : all;
  double scale = MIN (find_median (telling), find_least_scale (telling));

  return MAX (scale, 1);
}

static void
add_pair (Tally *tally, double expected, double actual, double absolute, double relative)
{
  gboolean is_finite = isfinite (expected) && isfinite (actual);

  if (is_finite)
    {
      tally->product += expected * actual;
      tally->squares[0] += expected * expected;
      tally->squares[1] += actual * actual;
    }
  if (expected == actual || (isnan (expected) && isnan (actual)))
    return;

  double error = is_finite ? fabs (actual - expected) : INFINITY;
  double excess = is_finite ? error / (absolute + relative * fabs (expected)) : INFINITY;

  tally->absolute = MAX (tally->absolute, error);
  if (expected != 0)
    tally->relative = MAX (tally->relative, is_finite ? error / fabs (expected) : INFINITY);
  tally->excess = MAX (tally->excess, excess);
  tally->n_apart += excess > 1;
}

static void
add_numbers (Tally *tally, const DsSample *expected, const DsSample *actual)
{
  double relative = tally->runner->relative >= 0 ? tally->runner->relative : tally->usual;
  double absolute =
      tally->runner->absolute >= 0 ? tally->runner->absolute : relative * find_typical_magnitude (expected);
  double first[DS_SAMPLE_BLOCK], other[DS_SAMPLE_BLOCK];
  gsize count;

  for (gint64 at = 0;
       (count = MIN (ds_sample_read (expected, at, first), ds_sample_read (actual, at, other))) > 0;
       at += DS_SAMPLE_BLOCK)
    for (gsize i = 0; i < count; i++)
      add_pair (tally, first[i], other[i], absolute, relative);
}

static gboolean
has_own_tolerance (const DsRunner *runner)
{
  return runner->absolute >= 0 || runner->relative >= 0;
}

static gboolean
have_same_keys (const DsSample *first, const DsSample *other)
{
  if (first->keys == NULL || other->keys == NULL)
    return first->keys == other->keys;
  return g_str_equal (first->keys, other->keys);
}

static void
add_samples (Tally *tally, const DsSample *expected, const DsSample *actual)
{
  guint length = expected->members != NULL ? expected->members->len : 0;

  if (!ds_sample_has_dims (actual, expected->rank, expected->dims)
      || length != (actual->members != NULL ? actual->members->len : 0))
    {
      g_autofree char *first = ds_sample_format_shape (expected), *other = ds_sample_format_shape (actual);

      tally->mismatch = ds_arena_printf (tally->arena, _ ("Its shape is %s, instead of %s."), other, first);
      tally->absolute = tally->relative = tally->product = INFINITY;
      return;
    }
  for (guint i = 0; i < length; i++)
    add_samples (tally, expected->members->pdata[i], actual->members->pdata[i]);
  tally->count += expected->count;
  if (!have_same_keys (expected, actual))
    tally->mismatch = _ ("Its keys differ.");

  /* A tolerance of the user's own says that only the values matter, as after a conversion to float16. */
  if (expected->elem != actual->elem && !has_own_tolerance (tally->runner))
    tally->mismatch = ds_arena_printf (tally->arena, _ ("Its type is %s, instead of %s."),
                                       ds_elem_name (actual->elem), ds_elem_name (expected->elem));
  if (expected->elem == actual->elem && expected->size == actual->size
      && (expected->raw == NULL || actual->raw == NULL
          || memcmp (expected->raw, actual->raw, expected->size) == 0))
    return;

  double before = tally->absolute;
  add_numbers (tally, expected, actual);

  /* Strings, and integers too long for a double. */
  if (tally->absolute == before && before == 0
      && (expected->elem == DS_ELEM_STRING || actual->elem == DS_ELEM_STRING
          || (expected->elem == actual->elem && ds_elem_is_integer (expected->elem))))
    tally->mismatch = _ ("Its elements differ.");
}

static double
get_excess (const Tally *tally)
{
  return tally->mismatch != NULL ? INFINITY : tally->excess;
}

/* The axis along which `actual` has room for all the samples, or -1. */
static int
find_batch_axis (const DsSample *single, const DsSample *actual, guint n_samples)
{
  for (int axis = 0; axis < single->rank && single->rank == actual->rank; axis++)
    if (actual->dims[axis] != single->dims[axis])
      return actual->dims[axis] == single->dims[axis] * n_samples ? axis : -1;
  return -1;
}

/* A batch that was merged with another axis may be its outer factor, or lie anywhere inside it. */
static Tally
tally_batch (Tally empty, DsSample *const *expected, guint n_samples, const DsSample *actual, int axis)
{
  gint64 size = expected[0]->dims[axis];
  Tally best = empty;

  for (gint64 run = size; run > 0 && (run == size || get_excess (&best) > 1); run--)
    {
      g_autoptr (DsSample) joined = size % run == 0 ? ds_sample_join (expected, n_samples, axis, run) : NULL;
      Tally tally = empty;

      if (joined == NULL && run < size)
        continue;
      add_samples (&tally, joined != NULL ? joined : expected[0], actual);
      if (run == size || get_excess (&tally) <= 1)
        best = tally;
      best.is_interleaved = run < size && get_excess (&best) <= 1;
    }
  return best;
}

void
ds_job_measure_error (DsJob *job, DsReading *reading, DsSample *const *expected, guint n_expected,
                      const DsSample *actual, gboolean is_optimized)
{
  Tally tally = { job->verdict->arena, job->runner };
  int axis = n_expected > 1 ? find_batch_axis (expected[0], actual, n_expected) : -1;
  g_autofree char *shape = ds_sample_format_shape (actual);

  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    if (reading->tensors[side] != NULL)
      {
        DsElem elem =
            ds_value_innermost (ds_analysis_get_value (job->subjects[side].analysis, reading->tensors[side]))
                ->elem;

        tally.usual = MAX (tally.usual, get_usual_tolerance (elem != DS_ELEM_UNKNOWN ? elem : actual->elem));
      }
  if (is_optimized)
    tally.usual = MIN (tally.usual * OPTIMIZED_SLACK, get_usual_tolerance (DS_ELEM_BFLOAT16));
  if (axis >= 0)
    tally = tally_batch (tally, expected, n_expected, actual, axis);
  for (guint i = 0; i < n_expected && axis < 0; i++)
    add_samples (&tally, expected[i], actual);

  reading->excess = get_excess (&tally);
  reading->is_interleaved = tally.is_interleaved;
  reading->shape = ds_arena_strdup (tally.arena, shape);
  reading->figures[DS_FIGURE_ABSOLUTE_ERROR] = tally.absolute;
  reading->figures[DS_FIGURE_RELATIVE_ERROR] = tally.relative;
  reading->figures[DS_FIGURE_COSINE] =
      tally.absolute == 0 ? 1 : tally.product / sqrt (tally.squares[0]) / sqrt (tally.squares[1]);
  if (isinf (reading->figures[DS_FIGURE_COSINE]))
    reading->figures[DS_FIGURE_COSINE] = NAN;
  reading->difference = tally.mismatch;
  if (tally.mismatch == NULL && isinf (tally.absolute))
    reading->difference = _ ("It has a NaN or an infinity in one model where it has none in the other.");
  else if (tally.mismatch == NULL && tally.excess > 1)
    reading->difference =
        ds_arena_printf (tally.arena, _ ("Its elements differ in %lld of %lld places, by up to %.3g."),
                         (long long) tally.n_apart, (long long) tally.count, tally.absolute);
}

/* A Squeeze without axes drops a batch of 1, which a freed model must keep. Gives the axis that `single`
 * lacks for that reason, or -1. */
static int
find_squeezed_batch (const DsJob *job, const DsTensor *other, const DsSample *single, const DsSample *actual)
{
  const DsAnalysis *analysis = job->subjects[DS_SIDE_OTHER].analysis;

  for (guint i = 0; i < job->opened->len && single->raw != NULL && actual->rank == single->rank + 1; i++)
    for (int axis = 0; axis < actual->rank; axis++)
      {
        const DsOpenedAxis *opened = &g_array_index (job->opened, DsOpenedAxis, i);
        const char *batch =
            ds_analysis_get_dim (analysis, opened->input->tensors[DS_SIDE_OTHER], opened->axis, NULL);

        if (opened->size == 1 && g_str_equal (ds_analysis_get_dim (analysis, other, axis, NULL), batch))
          return axis;
      }
  return -1;
}

DsReading *
ds_job_read_couple (DsJob *job, DsCouple couple, const GPtrArray *expected, GHashTable *actual,
                    gboolean is_optimized)
{
  const DsTensor *first = couple.tensors[DS_SIDE_MODEL], *other = couple.tensors[DS_SIDE_OTHER];
  DsReading *reading = ds_reading_new (job->verdict, first, other);
  g_autoptr (GPtrArray) singles = g_ptr_array_new_with_free_func (ds_sample_unref);

  if (other == NULL)
    {
      reading->difference = _ ("The other model has no such output.");
      return reading;
    }
  for (guint i = 0; i < expected->len; i++)
    {
      DsSample *single = g_hash_table_lookup (expected->pdata[i], first);
      int axis = find_squeezed_batch (job, other, single, g_hash_table_lookup (actual, other));

      g_ptr_array_add (singles, axis >= 0 ? ds_sample_unsqueeze (single, axis) : ds_sample_ref (single));
      if (axis >= 0 && other->is_output)
        ds_verdict_note (job->verdict, _ ("The output %s keeps the freed axis, which the original drops."),
                         other->name);
    }
  ds_job_measure_error (job, reading, (DsSample **) singles->pdata, singles->len,
                        g_hash_table_lookup (actual, other), is_optimized);
  return reading;
}

/* Sizes count the samples, and so does what depends on the data, such as a list of boxes. */
gboolean
ds_job_can_stack (const DsJob *job, const DsTensor *const *tensors)
{
  const DsSubject *other = &job->subjects[DS_SIDE_OTHER];
  const DsValue *value = ds_analysis_get_value (other->analysis, tensors[DS_SIDE_OTHER]);

  return value->container == NULL
         && ds_analysis_get_status (other->analysis, tensors[DS_SIDE_OTHER]) != DS_STATUS_DATA_DEPENDENT
         && (other->follows_data[tensors[DS_SIDE_OTHER]->id]
             || (ds_elem_is_float (value->elem) && value->items == NULL));
}
