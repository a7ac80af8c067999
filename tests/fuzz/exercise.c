/* Does with a model all that the programs can. */
#include "fuzz.h"

#include <string.h>

enum
{
  MOST_TRACED = 8,
};

static void
read_tensor (const DsAnalysis *analysis, const DsTensor *tensor)
{
  gint64 size;

  assert_text (ds_analysis_get_type_name (analysis, tensor));
  assert_taken_text (ds_analysis_format_shape (analysis, tensor));
  assert_taken_text (ds_analysis_format_contents (analysis, tensor));
  g_assert_cmpint (ds_analysis_get_byte_size (analysis, tensor), >=, -1);
  for (int axis = 0; axis < ds_analysis_get_rank (analysis, tensor); axis++)
    g_assert_cmpstr (ds_analysis_get_dim (analysis, tensor, axis, &size), !=, "");
}

static void
trace (const DsAnalysis *analysis, const DsTensor *tensor, GRand *random)
{
  int rank = ds_analysis_get_rank (analysis, tensor);
  int axis = rank > 0 ? (int) pick (random, rank) : -1;
  g_autoptr (GPtrArray) steps = ds_analysis_trace (analysis, tensor, axis);

  for (guint i = 0, length; i < steps->len; i++)
    {
      assert_text (ds_step_get_text (steps->pdata[i]));
      ds_step_get_path (steps->pdata[i], &length);
      g_assert_cmpuint (length, >, 0);
    }
  if (axis >= 0)
    g_ptr_array_unref (ds_analysis_list_dim_symbols (analysis, tensor, axis));
}

static void
read_findings (const DsAnalysis *analysis)
{
  guint count;
  gint64 least, most;

  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);
  for (guint i = 0; i < count; i++)
    {
      assert_text (ds_problem_get_message (problems[i]));
      assert_text (ds_problem_get_advice (problems[i]));
      assert_text (ds_problem_get_fix (problems[i], NULL, NULL));
    }

  const DsCondition *const *conditions = ds_analysis_get_requirements (analysis, &count);
  for (guint i = 0; i < count; i++)
    assert_text (ds_condition_get_expression (conditions[i]));
  conditions = ds_analysis_get_assumptions (analysis, &count);
  for (guint i = 0; i < count; i++)
    assert_text (ds_condition_get_expression (conditions[i]));

  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);
  for (guint i = 0; i < count; i++)
    {
      assert_text (ds_symbol_get_name (symbols[i]));
      ds_symbol_get_bounds (symbols[i], &least, &most);
    }
  assert_texts (ds_analysis_list_definitions (analysis));
  g_ptr_array_unref (ds_analysis_list_below (analysis, DS_LEVEL_RANKED));
}

/* Whatever we write, we must be able to read. */
static void
assert_readable (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DsModel) model = ds_model_open (path, NULL, &error);

  g_assert_no_error (error);

  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, &error);
  g_assert_no_error (error);
}

static void
write_model (const DsAnalysis *analysis, GRand *random)
{
  DsExportFlags flags = pick (random, (DS_EXPORT_FOLD | DS_EXPORT_CLEAR | DS_EXPORT_SIMPLIFY) + 1);
  const char *path = scratch_path ("exported.onnx");
  GStrv warnings = NULL;
  GError *error = NULL;

  scratch_path ("exported.data");
  assert_texts (ds_analysis_list_export_changes (analysis, flags));
  if (pick (random, 8) == 0
          ? ds_analysis_export_external (analysis, path, flags, "exported.data", 0, &warnings, NULL, &error)
          : ds_analysis_export (analysis, path, flags, &warnings, NULL, &error))
    assert_readable (path);
  else
    assert_error (&error);
  assert_texts (warnings);
}

static void
write_reproducer (const DsAnalysis *analysis, const DsNode *node, GRand *random)
{
  const char *path = scratch_path ("reproducer.onnx");
  GError *error = NULL;
  GStrv contents =
      ds_analysis_extract (analysis, node, path, pick (random, DS_EXTRACT_ANONYMIZE + 1), &error);

  if (contents != NULL)
    assert_readable (path);
  else
    assert_error (&error);
  assert_texts (contents);
}

DsAnalysis *
exercise (DsModel *model, const DsEdits *edits, GRand *random)
{
  GError *error = NULL;
  DsAnalysis *analysis = ds_analysis_new (model, edits, NULL, &error);
  guint n_tensors, n_nodes;

  if (analysis == NULL)
    {
      assert_error (&error);
      return NULL;
    }

  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (analysis), &n_tensors);
  const DsNode *const *nodes = ds_model_get_nodes (ds_analysis_get_model (analysis), &n_nodes);

  for (guint i = 0; i < n_tensors; i++)
    read_tensor (analysis, tensors[i]);
  for (guint i = 0; i < MIN (n_tensors, MOST_TRACED); i++)
    trace (analysis, tensors[pick (random, n_tensors)], random);
  for (guint i = 0; i < n_nodes; i++)
    ds_analysis_is_shape_arithmetic (analysis, nodes[i]);
  read_findings (analysis);
  inspect (analysis, random);

  if (n_nodes > 0 && pick (random, 3) == 0)
    write_reproducer (analysis, nodes[pick (random, n_nodes)], random);
  else
    write_model (analysis, random);
  return analysis;
}
