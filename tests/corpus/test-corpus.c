/* Checks what the engine says of each corpus model against the model's recorded runs. */
#include "check.h"
#include "model/elem.h"
#include "truth.h"

#include <math.h>

enum
{
  LONGEST_FORMULA = 80,
  MAX_COMPLAINTS = 10,
};

/* Some of their dims depend on data, on an input dim with no name, or on the branch taken. */
static const char *const partly_knowable[] = {
  "models/maskrcnn",
  "cases/dim-value-minus-one",
  "cases/if-squeeze-rank",
  "cases/loop-empty-trip-count",
  "cases/nonzero-named-output",
  "cases/overridable-initializer",
  NULL,
};

/* One analysis, held against one run. */
typedef struct
{
  const DsAnalysis *analysis;
  guint run;
  gboolean must_be_exact;
  Sizes *from_inputs;
  Sizes *with_new_symbols; /* each takes the size that it first stands for */
  guint n_complaints;
} Grading;

G_GNUC_PRINTF (2, 3)
static void
complain (Grading *grading, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (grading->n_complaints++ < MAX_COMPLAINTS)
    g_printerr ("%s, run %u: %s\n", g_test_get_path (), grading->run, message);
  g_test_fail ();
}

static void
grade_dim (Grading *grading, const DsTensor *tensor, int axis, gint64 size)
{
  const char *name = ds_tensor_get_name (tensor);
  const char *dim = ds_analysis_get_dim (grading->analysis, tensor, axis, NULL);
  long double claim = sizes_evaluate (grading->from_inputs, dim);

  if (g_utf8_strlen (dim, -1) > LONGEST_FORMULA)
    complain (grading, "axis %d of %s is too long to read: %s", axis, name, dim);
  if (isnan (claim) && grading->must_be_exact)
    complain (grading, "axis %d of %s is %s, which does not follow from the inputs", axis, name, dim);
  if (isnan (claim))
    claim = sizes_evaluate (grading->with_new_symbols, dim);
  if (isnan (claim))
    sizes_set (grading->with_new_symbols, dim, size);
  else if (claim != (long double) size)
    complain (grading, "WRONG: axis %d of %s is %s = %.0Lf, but was %" G_GINT64_FORMAT, axis, name, dim,
              claim, size);
}

static int
get_recorded_rank (JsonArray *record, guint run)
{
  return (int) json_array_get_length (json_array_get_array_element (record, run + 1));
}

static gboolean
has_fixed_rank (JsonArray *record)
{
  for (guint run = 1; run + 1 < json_array_get_length (record); run++)
    if (get_recorded_rank (record, run) != get_recorded_rank (record, 0))
      return FALSE;
  return TRUE;
}

static void
grade_tensor (JsonObject *tensors, const char *name, JsonNode *node, gpointer data)
{
  Grading *grading = data;
  JsonArray *record = json_node_get_array (node);
  JsonArray *shape = json_array_get_array_element (record, grading->run + 1);
  const DsTensor *tensor = ds_model_find_tensor (ds_analysis_get_model (grading->analysis), name, NULL);
  const char *type = ds_elem_name (ds_elem_from_number (json_array_get_int_element (record, 0)));

  g_assert_nonnull (tensor);
  int rank = ds_analysis_get_rank (grading->analysis, tensor);

  if (g_strcmp0 (ds_analysis_get_type_name (grading->analysis, tensor), type) != 0)
    complain (grading, "%s should be of type %s", name, type);
  if (rank == get_recorded_rank (record, grading->run))
    for (int axis = 0; axis < rank; axis++)
      grade_dim (grading, tensor, axis, json_array_get_int_element (shape, axis));
  else if (rank >= 0 || has_fixed_rank (record))
    complain (grading, "%s has rank %d, but had %u", name, rank, json_array_get_length (shape));
}

static void
grade_findings (Grading *grading)
{
  guint n_problems, n_requirements;
  const DsProblem *const *problems = ds_analysis_get_problems (grading->analysis, &n_problems);
  const DsCondition *const *requirements = ds_analysis_get_requirements (grading->analysis, &n_requirements);

  for (guint i = 0; i < n_problems; i++)
    if (ds_problem_get_severity (problems[i]) == DS_SEVERITY_ERROR)
      complain (grading, "false error: %s", ds_problem_get_message (problems[i]));
  for (guint i = 0; i < n_requirements; i++)
    {
      const char *expression = ds_condition_get_expression (requirements[i]);
      long double holds = sizes_evaluate (grading->with_new_symbols, expression);

      if (holds == 0 || (isnan (holds) && grading->must_be_exact))
        complain (grading, "the run does not meet the requirement %s", expression);
    }
}

static void
grade_run (const char *name, JsonObject *truth, guint run, const DsAnalysis *analysis)
{
  g_autoptr (Sizes) from_inputs = truth_get_sizes (truth, run, analysis);
  g_autoptr (Sizes) with_new_symbols = truth_get_sizes (truth, run, analysis);
  Grading grading = { analysis, run, !g_strv_contains (partly_knowable, name), from_inputs,
                      with_new_symbols };

  json_object_foreach_member (json_object_get_object_member (truth, "tensors"), grade_tensor, &grading);
  grade_findings (&grading);
}

static DsAnalysis *
analyze_model (DsModel *model, const DsEdits *edits)
{
  g_autoptr (GError) error = NULL;
  DsAnalysis *analysis = ds_analysis_new (model, edits, NULL, &error);

  g_assert_no_error (error);
  return analysis;
}

static void
test_symbolic (gconstpointer name)
{
  g_autoptr (JsonObject) truth = truth_load (name);
  g_autoptr (DsModel) model = truth_open_model (truth, name);
  g_autoptr (DsAnalysis) analysis = analyze_model (model, NULL);

  g_assert_cmpuint (truth_count_runs (truth), >, 0);
  for (guint run = 0; run < truth_count_runs (truth); run++)
    grade_run (name, truth, run, analysis);
}

/* The file as users have it, with the input dims of each run pinned. */
static void
test_pinned (gconstpointer name)
{
  g_autoptr (JsonObject) truth = truth_load (name);
  g_autoptr (DsModel) model = corpus_model (name);

  for (guint run = 0; run < truth_count_runs (truth); run++)
    {
      g_autoptr (DsEdits) pins = truth_get_pins (truth, run);
      g_autoptr (DsAnalysis) analysis = analyze_model (model, pins);

      grade_run (name, truth, run, analysis);
      if (!g_strv_contains (partly_knowable, name) && ds_analysis_count (analysis, DS_STATUS_SYMBOLIC) > 0)
        g_test_fail_printf ("Some tensors stay symbolic in run %u", run);
    }
}

static void
add_tests (const char *folder)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "corpus", folder, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) listing = g_dir_open (path, 0, &error);

  g_assert_no_error (error);
  for (const char *file = g_dir_read_name (listing); file != NULL; file = g_dir_read_name (listing))
    if (g_str_has_suffix (file, ".onnx"))
      {
        g_autofree char *name = g_strdup_printf ("%s/%.*s", folder, (int) strcspn (file, "."), file);
        g_autofree char *symbolic = g_strconcat ("/symbolic/", name, NULL);
        g_autofree char *pinned = g_strconcat ("/pinned/", name, NULL);

        g_test_add_data_func (symbolic, g_intern_string (name), test_symbolic);
        g_test_add_data_func (pinned, g_intern_string (name), test_pinned);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_tests ("cases");
  add_tests ("models");
  return g_test_run ();
}
