/* The range, mean and histogram of a constant's values. */
#include "base/i18n.h"
#include "model/array.h"
#include "model/numbers.h"

#include <math.h>

enum
{
  BLOCK_LENGTH = 16 * 1024,
  MOST_BINS = 64,
  N_STATISTICS = DS_STATISTIC_INFINITIES + 1,
};

struct DsStatistics
{
  DsElem elem;
  gint64 count, n_finite;
  double values[N_STATISTICS];
  double squares; /* of the distances from the mean, in units of the largest magnitude */
  guint n_bins;
  gint64 bins[MOST_BINS];
};

/* Takes `count` numbers, each of which stands for `weight` elements. */
typedef void (*Pass) (DsStatistics *statistics, const double *numbers, gsize count, gint64 weight);

static DsStatistics *
statistics_copy (const DsStatistics *statistics)
{
  return g_memdup2 (statistics, sizeof *statistics);
}

G_DEFINE_BOXED_TYPE (DsStatistics, ds_statistics, statistics_copy, ds_statistics_free)

static gboolean
is_complex (DsElem elem)
{
  return elem == DS_ELEM_COMPLEX64 || elem == DS_ELEM_COMPLEX128;
}

static gboolean
is_whole (DsElem elem)
{
  return !ds_elem_is_float (elem) && !is_complex (elem);
}

static void
find_range (DsStatistics *statistics, const double *numbers, gsize count, gint64 weight)
{
  double *values = statistics->values;
  double least = values[DS_STATISTIC_MINIMUM], most = values[DS_STATISTIC_MAXIMUM], sum = 0;
  gint64 n_zeros = 0, n_nans = 0, n_finite = 0;

  for (gsize i = 0; i < count; i++)
    if (isfinite (numbers[i]))
      {
        least = MIN (least, numbers[i]);
        most = MAX (most, numbers[i]);
        sum += numbers[i] / BLOCK_LENGTH; /* which is exact, and keeps the sum finite */
        n_zeros += numbers[i] == 0;
        n_finite++;
      }
    else
      n_nans += isnan (numbers[i]) != 0;

  values[DS_STATISTIC_MINIMUM] = least;
  values[DS_STATISTIC_MAXIMUM] = most;
  values[DS_STATISTIC_ZEROS] += (double) (n_zeros * weight);
  values[DS_STATISTIC_NANS] += (double) (n_nans * weight);
  values[DS_STATISTIC_INFINITIES] += (double) (((gint64) count - n_finite - n_nans) * weight);
  statistics->n_finite += n_finite * weight;
  if (n_finite > 0)
    {
      double share = (double) (n_finite * weight) / (double) statistics->n_finite;

      values[DS_STATISTIC_MEAN] =
          values[DS_STATISTIC_MEAN] * (1 - share) + sum / (double) n_finite * BLOCK_LENGTH * share;
    }
}

static double
get_magnitude (const DsStatistics *statistics)
{
  return MAX (fabs (statistics->values[DS_STATISTIC_MINIMUM]),
              fabs (statistics->values[DS_STATISTIC_MAXIMUM]));
}

static void
find_spread (DsStatistics *statistics, const double *numbers, gsize count, gint64 weight)
{
  const double *values = statistics->values;
  double unit = get_magnitude (statistics);
  double least = values[DS_STATISTIC_MINIMUM] / unit, mean = values[DS_STATISTIC_MEAN] / unit;
  double bins_per_unit = statistics->n_bins / (values[DS_STATISTIC_MAXIMUM] / unit - least);
  double squares = 0;

  for (gsize i = 0; i < count; i++)
    if (isfinite (numbers[i]))
      {
        double number = numbers[i] / unit;
        double bin = (number - least) * bins_per_unit;

        squares += (number - mean) * (number - mean);
        statistics->bins[bin >= 0 && bin < statistics->n_bins ? (guint) bin : statistics->n_bins - 1] +=
            weight;
      }
  statistics->squares += squares * (double) weight;
}

/* The zeros of a sparse array are not read one by one, since a small file can have any number of them. */
static gboolean
run_pass (const DsArray *array, Pass pass, DsStatistics *statistics, GCancellable *cancellable,
          GError **error)
{
  g_autofree double *numbers = g_new0 (double, BLOCK_LENGTH);
  DsArray stored = *array;

  stored.count = array->places != NULL ? array->places->len : array->count;
  stored.places = NULL;
  if (stored.count < array->count)
    pass (statistics, numbers, 1, array->count - stored.count);
  for (gint64 first = 0; first < stored.count; first += BLOCK_LENGTH)
    {
      gsize count = MIN (stored.count - first, BLOCK_LENGTH);

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !ds_array_read (&stored, first, count, numbers, error))
        return FALSE;
      pass (statistics, numbers, count, 1);
    }
  return TRUE;
}

DsStatistics *
ds_array_measure (const DsArray *array, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (array != NULL, NULL);

  DsStatistics statistics = { .elem = array->elem, .count = array->count, .values = { INFINITY, -INFINITY } };
  double *values = statistics.values;

  if (!run_pass (array, find_range, &statistics, cancellable, error))
    return NULL;

  double range = values[DS_STATISTIC_MAXIMUM] - values[DS_STATISTIC_MINIMUM];
  if (statistics.n_finite == 0)
    for (DsStatistic which = DS_STATISTIC_MINIMUM; which <= DS_STATISTIC_DEVIATION; which++)
      values[which] = NAN;
  else if (range == 0)
    statistics.bins[statistics.n_bins++] = statistics.n_finite;
  else
    {
      statistics.n_bins = is_whole (array->elem) && range < MOST_BINS ? (guint) range + 1 : MOST_BINS;
      if (!run_pass (array, find_spread, &statistics, cancellable, error))
        return NULL;
      values[DS_STATISTIC_DEVIATION] =
          sqrt (statistics.squares / (double) statistics.n_finite) * get_magnitude (&statistics);
    }
  return statistics_copy (&statistics);
}

void
ds_statistics_free (DsStatistics *statistics)
{
  g_free (statistics);
}

double
ds_statistics_get (const DsStatistics *statistics, DsStatistic which)
{
  g_return_val_if_fail (statistics != NULL && (guint) which < N_STATISTICS, NAN);

  return statistics->values[which];
}

const gint64 *
ds_statistics_get_histogram (const DsStatistics *statistics, guint *count)
{
  g_return_val_if_fail (statistics != NULL && count != NULL, NULL);

  *count = statistics->n_bins;
  return statistics->bins;
}

static char *
format_statistic (const DsStatistics *statistics, DsStatistic which)
{
  double value = statistics->values[which];
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (which >= DS_STATISTIC_ZEROS && value > 0)
    return g_strdup_printf (
        "%.0f (%s%%)", value,
        g_ascii_formatd (text, sizeof text, "%.3g", 100 * value / (double) statistics->count));

  /* Past 2^53, a double no longer holds every integer. */
  gboolean is_exact = which <= DS_STATISTIC_MAXIMUM && is_whole (statistics->elem) && fabs (value) < 0x1p53;
  return g_strdup (g_ascii_formatd (text, sizeof text, is_exact ? "%.0f" : "%.6g", value));
}

char **
ds_statistics_list (const DsStatistics *statistics)
{
  static const char *const of_numbers[N_STATISTICS] = { N_ ("Minimum"), N_ ("Maximum"),
                                                        N_ ("Mean"),    N_ ("Standard deviation"),
                                                        N_ ("Zeros"),   N_ ("NaN"),
                                                        N_ ("Infinite") };
  static const char *const of_complex[N_STATISTICS] = { N_ ("Least magnitude"), N_ ("Greatest magnitude"),
                                                        N_ ("Mean magnitude"),  NULL,
                                                        N_ ("Zeros"),           N_ ("NaN"),
                                                        N_ ("Infinite") };
  static const char *const of_strings[N_STATISTICS] = { N_ ("Fewest bytes"), N_ ("Most bytes"),
                                                        N_ ("Mean bytes"), NULL, N_ ("Empty") };

  g_return_val_if_fail (statistics != NULL, NULL);

  DsElem elem = statistics->elem;
  const char *const *labels = elem == DS_ELEM_STRING ? of_strings
                              : is_complex (elem)    ? of_complex
                                                     : of_numbers;
  DsStatistic last = is_whole (elem) ? DS_STATISTIC_ZEROS : DS_STATISTIC_INFINITIES;
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  for (DsStatistic which = statistics->n_finite > 0 ? DS_STATISTIC_MINIMUM : DS_STATISTIC_ZEROS;
       which <= last; which++)
    if (labels[which] != NULL)
      {
        g_autofree char *value = format_statistic (statistics, which);

        g_strv_builder_add_many (list, _ (labels[which]), value, NULL);
      }
  return g_strv_builder_end (list);
}
