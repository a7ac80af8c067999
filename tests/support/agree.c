/* Compares two formulas along a random walk over the sizes that a model accepts. */
#include "agree.h"

#include "formula.h"

#include <math.h>

enum
{
  WANTED_SAMPLES = 400,
  MAX_STEPS = 40000,
};

typedef struct
{
  Sizes *sizes;
  GPtrArray *conditions;
  GArray *landmarks; /* the numbers in the formulas, near which their behaviour changes */
  GRand *random;
} Walk;

/* Also makes the formula's names known, as missing ones. */
static void
study_formula (Walk *walk, const char *formula)
{
  sizes_evaluate (walk->sizes, formula);
  for (char *at = strpbrk (formula, "123456789"); at != NULL; at = strpbrk (at, "123456789"))
    {
      gint64 number = g_ascii_strtoll (at, &at, 10);

      if (number <= G_MAXINT32)
        g_array_append_val (walk->landmarks, number);
    }
}

static void
add_conditions (Walk *walk, const DsAnalysis *analysis,
                const DsCondition *const *(*get) (const DsAnalysis *, guint *) )
{
  guint count;
  const DsCondition *const *conditions = get (analysis, &count);

  for (guint i = 0; i < count; i++)
    {
      const char *expression = ds_condition_get_expression (conditions[i]);

      g_ptr_array_add (walk->conditions, (gpointer) expression);
      study_formula (walk, expression);
    }
}

static guint
count_broken (Walk *walk)
{
  guint count = 0;

  for (guint i = 0; i < walk->conditions->len; i++)
    count += !(fabsl (sizes_evaluate (walk->sizes, walk->conditions->pdata[i])) > 0);
  return count;
}

static gint64
pick (Walk *walk, guint end)
{
  return g_rand_int_range (walk->random, 0, (gint32) end);
}

static gint64
pick_size (Walk *walk, const gint64 *others, guint count)
{
  gint64 landmark = g_array_index (walk->landmarks, gint64, pick (walk, walk->landmarks->len));

  switch (pick (walk, 7))
    {
    case 0:
      return pick (walk, 3);
    case 1:
      return pick (walk, 13);
    case 2:
      return pick (walk, 300);
    case 3:
      return landmark - 1 + pick (walk, 3);
    case 4:
      return landmark * pick (walk, 9);
    case 5:
      return pick (walk, 40);
    default:
      return others[pick (walk, count)];
    }
}

static void
bind_names (Walk *walk, const GPtrArray *names, const gint64 *values)
{
  for (guint i = 0; i < names->len; i++)
    sizes_set (walk->sizes, names->pdata[i], values[i]);
}

static gboolean
are_close (long double a, long double b)
{
  if (isnan (a) || isnan (b))
    return isnan (a) && isnan (b);
  return a == floorl (a) && b == floorl (b) ? a == b : fabsl (a - b) <= 1e-6L * fabsl (b);
}

static char *
describe_sample (const GPtrArray *names, const gint64 *values, long double ours, long double expected)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < names->len; i++)
    g_string_append_printf (text, "%s%s=%" G_GINT64_FORMAT " ", i == 0 ? "for " : "",
                            (const char *) names->pdata[i], values[i]);
  g_string_append_printf (text, "it is %.19Lg, not %.19Lg", ours, expected);
  return g_string_free (text, FALSE);
}

/* Changes a few sizes at each step, and keeps the change unless it breaks more conditions. */
static char *
search (Walk *walk, const char *ours, const char *expected)
{
  const GPtrArray *names = sizes_get_missing (walk->sizes);
  g_autofree gint64 *kept = g_new0 (gint64, names->len + 1);
  g_autofree gint64 *tried = g_new0 (gint64, names->len + 1);
  guint least_broken = G_MAXUINT, n_samples = 0, n_wanted = names->len > 0 ? WANTED_SAMPLES : 1;

  for (guint step = 0; step < MAX_STEPS && n_samples < n_wanted; step++)
    {
      for (guint i = 0; i < names->len; i++)
        tried[i] = g_rand_boolean (walk->random) ? kept[i] : pick_size (walk, tried, names->len);
      bind_names (walk, names, tried);

      guint broken = count_broken (walk);
      if (broken > least_broken)
        continue;
      least_broken = broken;
      memcpy (kept, tried, names->len * sizeof *kept);
      if (broken > 0)
        continue;

      long double our_value = sizes_evaluate (walk->sizes, ours);
      long double expected_value = sizes_evaluate (walk->sizes, expected);
      if (isnan (expected_value))
        continue;
      if (!are_close (our_value, expected_value))
        return describe_sample (names, tried, our_value, expected_value);
      n_samples++;
    }
  return n_samples > 0 ? NULL : g_strdup ("no sizes were found that meet the requirements and assumptions");
}

char *
find_disagreement (const DsAnalysis *analysis, const char *ours, const char *expected)
{
  if (g_str_equal (ours, expected))
    return NULL;

  g_autoptr (Sizes) sizes = sizes_new (analysis);
  g_autoptr (GPtrArray) conditions = g_ptr_array_new ();
  g_autoptr (GArray) landmarks = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Walk walk = { sizes, conditions, landmarks, random };

  study_formula (&walk, "1");
  study_formula (&walk, ours);
  study_formula (&walk, expected);
  add_conditions (&walk, analysis, ds_analysis_get_requirements);
  add_conditions (&walk, analysis, ds_analysis_get_assumptions);
  return search (&walk, ours, expected);
}
