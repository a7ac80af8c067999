/* The one graph that shows two models. */
#include "differences.h"
#include "folder.h"

#define X "input x: float[N,4]; "

/* Each node, with its sign, the shape of its output, and what it reads after "<". */
static void
expect_merged (const char *model, const char *other, const char *expected)
{
  static const char *const signs[] = {
    "", [DS_DIFF_ADDED] = "+", [DS_DIFF_REMOVED] = "-", [DS_DIFF_CHANGED] = "~"
  };
  g_autoptr (DsDiff) diff = diff_sketches (model, other);
  g_autoptr (DsMerge) merge = ds_merge_new (diff, NULL, NULL);
  const DsAnalysis *analysis = ds_merge_get_analysis (merge);
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_nodes, count;
  const DsNode *const *nodes = ds_model_get_nodes (ds_analysis_get_model (analysis), &n_nodes);

  for (guint i = 0; i < n_nodes; i++)
    {
      const DsTensor *output = ds_node_get_outputs (nodes[i], &count)[0];
      g_autofree char *shape = ds_analysis_format_shape (analysis, output);
      const DsTensor *const *captures = ds_node_get_captures (nodes[i], &count);

      g_string_append_printf (text, "%s%s%s%s", i > 0 ? " " : "", signs[ds_merge_get_kind (merge, nodes[i])],
                              ds_node_get_op (nodes[i]), shape);
      for (guint j = 0; j < count; j++)
        g_string_append_printf (text, "<%s", ds_tensor_get_name (captures[j]));
      g_assert_cmpint (ds_analysis_get_status (analysis, output), <=, DS_STATUS_SYMBOLIC);
    }
  g_assert_cmpstr (text->str, ==, expected);
  ds_analysis_get_problems (analysis, &count);
  g_assert_cmpuint (count, ==, 0);
}

TEST (removed_nodes_stand_where_they_stood)
{
  expect_merged (X "a = Exp(x); b = Relu(a); y = Add(b, 1.0);", X "a = Exp(x); b = Tanh(a); y = Add(b, 2.0);",
                 "Exp[N, 4] -Relu[N, 4] +Tanh[N, 4] ~Add[N, 4]<b (2)");
  expect_merged (X "input m: float[N,1]; a = Mul(x, m); y = Exp(a);", X "y = Exp(x);",
                 "-Mul[N, 4] Exp[N, 4]<a");
}

TEST (removed_nodes_require_nothing)
{
  expect_merged (X "a = Reshape(x, {1,4}); y = Exp(a);", X "y = Exp(x);", "-Reshape[1, 4] Exp[N, 4]<a");
}

TEST (removed_from_a_branch_or_a_function)
{
#define BRANCHES(then)                                                                                       \
  X "input c: bool[]; y = If<then_branch=graph { t = " then                                                  \
    "; output t; }, else_branch=graph { e = Neg(x); output e; }>(c);"
#define CALL(body) X "function local::F(p) { r = " body "; output r; } y = local::F(x);"

  expect_merged (BRANCHES ("Exp(Abs(x))"), BRANCHES ("Exp(x)"),
                 "If[N, 4]<x -Abs[N, 4] Exp[N, 4]<out0 Neg[N, 4]");
  expect_merged (CALL ("Exp(Abs(p))"), CALL ("Exp(p)"), "~F[N, 4] Exp[N, 4]");
}

TEST (the_edits_of_the_other_model_hold)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) first = analyze (X "y = Exp(Abs(x));", NULL);
  g_autoptr (DsAnalysis) second = analyze (X "y = Exp(x);", "--shape x:7x4");
  g_autoptr (DsDiff) diff = ds_diff_new (first, second, NULL, NULL);
  g_autoptr (DsMerge) merge = ds_merge_new (diff, NULL, NULL);
  const DsTensor *output = ds_model_find_tensor (ds_analysis_get_model (first), "y", NULL);
  g_autofree char *shape = ds_analysis_format_shape (ds_merge_get_analysis (merge),
                                                     ds_merge_find_tensor (merge, output, DS_SIDE_MODEL));

  g_assert_cmpstr (shape, ==, "[7, 4]");

  /* Nobody should, but it must do no harm. */
  g_assert_true (
      ds_analysis_export (ds_merge_get_analysis (merge), "m.onnx", DS_EXPORT_SIMPLIFY, NULL, NULL, NULL));
}

/* Unrelated models pair at random, which is the hardest case for the order of nodes. */
TEST (unrelated_models)
{
  const char *const names[] = { "models/t5", "models/greedy-lstm", "models/maskrcnn", "models/bert-dynamo" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (DsModel) model = corpus_model (names[i]);
      g_autoptr (DsModel) other = corpus_model (names[(i + 1) % G_N_ELEMENTS (names)]);
      g_autoptr (DsAnalysis) first = ds_analysis_new (model, NULL, NULL, NULL);
      g_autoptr (DsAnalysis) second = ds_analysis_new (other, NULL, NULL, NULL);
      g_autoptr (DsDiff) diff = ds_diff_new (first, second, NULL, NULL);
      g_autoptr (DsMerge) merge = ds_merge_new (diff, NULL, NULL);
      guint count;
      const DsNode *const *nodes = ds_graph_get_nodes (ds_model_get_graph (model), &count);

      for (guint j = 0; j < count; j++)
        if (!g_str_equal (ds_node_get_op (nodes[j]), "Constant"))
          g_assert_cmpstr (ds_node_get_op (ds_merge_find_node (merge, nodes[j], DS_SIDE_MODEL)), ==,
                           ds_node_get_op (nodes[j]));
      g_assert_cmpuint (ds_analysis_count (ds_merge_get_analysis (merge), DS_STATUS_CONFLICT), ==, 0);
    }
}
