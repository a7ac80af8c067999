/* bench-edits: how the time of an analysis grows with the number of edits, and what a rerun costs after a
 * pass. */
#include "check.h"
#include "measure.h"

#include <time.h>

enum
{
  FEW_EDITS = 200,
  N_RUNS = 5,
};

/* Each # is the number of the edit, and each + the next. */
static const struct
{
  DsEditKind kind;
  const char *pattern;
} series[] = {
  { DS_EDIT_SET, "n#=3" },         { DS_EDIT_SET, "n#=n+" },        { DS_EDIT_SHAPE, "x#:3x4" },
  { DS_EDIT_VALUE, "v#=3" },       { DS_EDIT_NAME, "y#:1=count#" }, { DS_EDIT_DECLARE, "y#=int64[2,count#]" },
  { DS_EDIT_ASSUME, "n# <= 100" }, { DS_EDIT_DYNAMIC, "x#:1=w" },
};

static void
append_numbered (GString *text, const char *pattern, guint number)
{
  for (const char *c = pattern; *c != '\0'; c++)
    if (*c == '#' || *c == '+')
      g_string_append_printf (text, "%u", number + (*c == '+'));
    else
      g_string_append_c (text, *c);
}

static DsModel *
make_model (guint n_edits)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i <= n_edits; i++)
    append_numbered (text, "input x#: float[n#,4]; input v#: int64[]; y# = NonZero(x#); output y#;", i);
  return sketch_model (text->str);
}

static double
time_analysis (DsModel *model, const DsEdits *edits)
{
  g_autoptr (GError) error = NULL;
  clock_t start = clock ();
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, edits, NULL, &error);

  g_assert_no_error (error);
  return (double) (clock () - start) / CLOCKS_PER_SEC;
}

/* A new list each time, so that no pass is remembered. */
static double
time_series (gsize row, guint n_edits)
{
  g_autoptr (DsModel) model = make_model (n_edits);
  g_autoptr (GString) text = g_string_new (NULL);
  double samples[N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      g_autoptr (DsEdits) edits = ds_edits_new ();

      for (guint i = 0; i < n_edits; i++)
        {
          append_numbered (g_string_truncate (text, 0), series[row].pattern, i);
          ds_edits_add (edits, series[row].kind, text->str, NULL);
        }
      samples[run] = time_analysis (model, edits);
    }
  return median (samples, N_RUNS);
}

static void
bench_rerun (void)
{
  g_autoptr (DsModel) model = corpus_model ("models/vit-static");
  g_autoptr (DsEdits) edits = parse_edits ("--dynamic image:0=batch");
  double first = time_analysis (model, edits), samples[N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      g_autofree char *pin = g_strdup_printf ("batch=%d", run + 2);

      ds_edits_add (edits, DS_EDIT_SET, pin, NULL);
      samples[run] = time_analysis (model, edits);
    }
  g_print ("vit-static: --dynamic takes %.2f ms, and each --set after it %.2f ms\n", first * 1e3,
           median (samples, N_RUNS) * 1e3);
}

int
main (void)
{
  g_print ("Ten times the edits and the inputs, from %d (at most 15 times the processor time)\n", FEW_EDITS);
  for (gsize row = 0; row < G_N_ELEMENTS (series); row++)
    {
      double few = time_series (row, FEW_EDITS), many = time_series (row, 10 * FEW_EDITS);

      g_print ("  --%-8s %-20s %6.1f to %6.1f ms, %4.1f times: %s\n",
               ds_edit_kind_get_flag (series[row].kind), series[row].pattern, few * 1e3, many * 1e3,
               many / few, many <= 15 * few ? "met" : "MISSED");
    }
  bench_rerun ();
  return EXIT_SUCCESS;
}
