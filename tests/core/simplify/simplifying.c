/* One-line checks of --simplify. */
#include "simplifying.h"

DsAnalysis *
simplify (const char *model, const char *edits)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  g_autoptr (GError) error = NULL;
  DsAnalysis *simplified = ds_analysis_simplify (analysis, NULL, &error);

  if (simplified == NULL)
    g_error ("%s: %s", model, error->message);
  return simplified;
}

static char *
list_operators (const DsAnalysis *analysis)
{
  GString *text = g_string_new (NULL);
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (ds_analysis_get_model (analysis), &count);

  for (guint i = 0; i < count; i++)
    if (!g_str_equal (ds_node_get_op (nodes[i]), "Constant"))
      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", ds_node_get_op (nodes[i]));
  return g_string_free (text, FALSE);
}

static const DsTensor *const *
get_outputs (const DsAnalysis *analysis, guint *count)
{
  return ds_graph_get_outputs (ds_model_get_graph (ds_analysis_get_model (analysis)), count);
}

static void
expect_same_outputs (const DsAnalysis *original, const DsAnalysis *simplified)
{
  guint count, n_after;
  const DsTensor *const *before = get_outputs (original, &count);
  const DsTensor *const *after = get_outputs (simplified, &n_after);

  g_assert_cmpuint (n_after, ==, count);
  for (guint i = 0; i < count; i++)
    {
      g_assert_cmpstr (ds_tensor_get_name (after[i]), ==, ds_tensor_get_name (before[i]));
      g_assert_cmpint (ds_analysis_get_rank (simplified, after[i]), ==,
                       ds_analysis_get_rank (original, before[i]));
    }
}

void
check_left_edited (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) original = analyze (model, edits);
  g_autoptr (DsAnalysis) once = simplify (model, edits);
  g_autoptr (GError) error = NULL;
  g_autoptr (DsAnalysis) twice = ds_analysis_simplify (once, NULL, &error);
  g_autofree char *left = list_operators (once);

  g_assert_no_error (error);
  expect_same_outputs (original, once);
  if (!g_str_equal (left, expected))
    g_test_fail_printf ("%s\n  leaves \"%s\", not \"%s\"", model, left, expected);
  if (ds_analysis_get_model (twice) != ds_analysis_get_model (once))
    g_test_fail_printf ("%s\n  changes again in a second run", model);
}

void
check_left (const char *model, const char *expected)
{
  check_left_edited (model, NULL, expected);
}

static void
expect_elements (const char *model, const DsAnalysis *analysis, const DsTensor *tensor, const char *expected)
{
  g_autoptr (DsArray) array = ds_array_open (ds_analysis_get_model (analysis), tensor, NULL);
  g_autoptr (GString) text = g_string_new (array != NULL ? "" : "no constant");

  for (gint64 i = 0; array != NULL && i < ds_array_get_count (array); i++)
    {
      double number;

      g_assert_true (ds_array_read (array, i, 1, &number, NULL));
      g_string_append_printf (text, "%s%g", i > 0 ? " " : "", number);
    }
  if (!g_str_equal (text->str, expected))
    g_test_fail_printf ("%s\n  gives \"%s\", not \"%s\"", model, text->str, expected);
}

void
check_argument (const char *model, guint index, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = simplify (model, NULL);
  guint count;
  const DsNode *node = ds_tensor_get_producer (get_outputs (analysis, &count)[0]);
  const DsTensor *const *inputs = ds_node_get_inputs (node, &count);

  g_assert_cmpuint (index, <, count);
  expect_elements (model, analysis, inputs[index], expected);
}

void
check_folded (const char *model, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = simplify (model, NULL);
  guint count;

  expect_elements (model, analysis, get_outputs (analysis, &count)[0], expected);
}
