/* One-line checks of edits. */
#include "editing.h"

static void
check_error (const char *model, const char *edits, DsError code, const char *fragment)
{
  g_autoptr (DsModel) loaded = sketch_model (model);
  g_autoptr (DsEdits) list = parse_edits (edits);
  g_autoptr (GError) error = NULL;
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (loaded, list, NULL, &error);

  if (analysis != NULL)
    g_test_fail_printf ("%s is accepted by %s", edits, model);
  else
    expect_error (&error, code, fragment);
}

void
check_bad_edit (const char *model, const char *edits, const char *fragment)
{
  check_error (model, edits, DS_ERROR_BAD_EDIT, fragment);
}

void
check_refused (const char *model, const char *edits, const char *fragment)
{
  check_error (model, edits, DS_ERROR_REFUSED, fragment);
}

void
check_open (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  g_autoptr (GString) text = g_string_new (NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count; i++)
    {
      const DsDecision *decision = ds_problem_get_decision (problems[i]);

      if (decision == NULL)
        continue;
      g_assert_cmpint (ds_problem_get_severity (problems[i]), ==, DS_SEVERITY_WARNING);
      g_string_append_printf (text, "%s%s=%s", text->len > 0 ? " " : "", ds_decision_get_id (decision),
                              ds_decision_choice_get_name (ds_decision_get_choice (decision)));
    }
  if (!g_str_equal (text->str, expected))
    g_test_fail_printf ("%s leaves “%s” open, not “%s”, in %s", edits, text->str, expected, model);
}

const char *
list_operators (const DsModel *model)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint count;
  const DsNode *const *nodes = ds_graph_get_nodes (ds_model_get_graph (model), &count);

  for (guint i = 0; i < count; i++)
    if (!g_str_equal (ds_node_get_op (nodes[i]), "Constant"))
      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", ds_node_get_op (nodes[i]));
  return g_intern_string (text->str);
}

const char *
list_rewrites (const char *model, const char *edits)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  g_autofree char *text = g_strjoinv (" ", (char **) ds_analysis_get_rewrites (analysis));

  return g_intern_string (text);
}
