/* What folding leaves of a model. */
#include "editing.h"
#include "rewrite/fold.h"

#define FLATTEN "input x: float[N,3,H]; y = Reshape(x, Concat<axis=0>(Gather(Shape(x), {0}), {-1}));"
#define CHOICE(other)                                                                                        \
  "input x: float[N,T]; one = Equal(Gather(Shape(x), 1), 1);"                                                \
  "y = If<then_branch=graph { a = " other                                                                    \
  "; output a; }, else_branch=graph { b = Neg(x); output b; }>(one);"

static DsAnalysis *
fold (const char *model, const char *edits, gboolean fold_all)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  g_autoptr (GError) error = NULL;
  DsAnalysis *folded = ds_fold (analysis, fold_all, NULL, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (
      ds_analysis_count (folded, DS_STATUS_UNKNOWN) + ds_analysis_count (folded, DS_STATUS_CONFLICT), ==, 0);
  return folded;
}

static void
check_left (const char *model, const char *edits, gboolean fold_all, const char *operators)
{
  g_autoptr (DsAnalysis) folded = fold (model, edits, fold_all);

  g_assert_cmpstr (list_operators (ds_analysis_get_model (folded)), ==, operators);
}

static guint
count_inputs (const char *model, const char *edits, gboolean fold_all)
{
  g_autoptr (DsAnalysis) folded = fold (model, edits, fold_all);
  guint count;

  ds_graph_get_inputs (ds_model_get_graph (ds_analysis_get_model (folded)), &count);
  return count;
}

TEST (only_constant_arithmetic_goes)
{
  check_left (FLATTEN, "--set N=2", TRUE, "Reshape");
  check_left (FLATTEN, "--set H=2", TRUE, "Shape Gather Concat Reshape");
  check_left (FLATTEN, "--set N=2", FALSE, "Shape Gather Concat Reshape");
}

TEST (unused_nodes_go_only_when_folding)
{
  const char *model = "input x: float[2]; idle = Abs(x); y = Neg(x);";

  check_left (model, NULL, TRUE, "Neg");
  check_left (model, NULL, FALSE, "Abs Neg");
}

TEST (random_numbers_are_not_constants)
{
  check_left ("y = Add(RandomUniform<shape=[2]>(), {1.0,2.0});", NULL, TRUE, "RandomUniform Add");
}

TEST (a_constant_output_keeps_a_node)
{
  g_autoptr (DsAnalysis) folded = fold ("input x: float[2,3]; y = Shape(x);", NULL, TRUE);
  const DsTensor *y = ds_model_find_tensor (ds_analysis_get_model (folded), "y", NULL);
  g_autofree char *contents = ds_analysis_format_contents (folded, y);

  g_assert_cmpstr (ds_node_get_op (ds_tensor_get_producer (y)), ==, "Constant");
  g_assert_cmpstr (contents, ==, "[2, 3]");
}

TEST (a_decided_if_is_inlined)
{
  check_left (CHOICE ("Abs(x)"), "--set T=1", TRUE, "Abs");
  check_left (CHOICE ("Abs(x)"), "--set T=7", TRUE, "Neg");
  check_left (CHOICE ("Abs(x)"), NULL, TRUE, "Shape Gather Equal If");
  check_left (CHOICE ("Abs(x)"), "--set T=7", FALSE, "Shape Gather Equal If");
}

TEST (a_branch_that_cannot_load_always_goes)
{
  check_left (CHOICE ("Squeeze(x, {1})"), "--set T=7", FALSE, "Neg");
}

TEST (so_does_a_dead_branch_around_it)
{
  check_left (
      CHOICE (
          "If<then_branch=graph { c = Squeeze(x, {1}); output c; }, else_branch=graph { d = Abs(x); output d; }>(one)"),
      "--set T=7", FALSE, "Neg");
}

TEST (an_edit_resolves_a_decided_if_inside_another)
{
  const char *model =
      "input x: float[N,T]; input c: bool[]; one = Equal(Gather(Shape(x), 1), 1);"
      "y = If<then_branch=graph { a = If<then_branch=graph { p = Abs(x); output p; }, else_branch=graph { q = Relu(x); output q; }>(one);"
      "output a; }, else_branch=graph { b = Neg(x); output b; }>(c);";
  g_autoptr (DsAnalysis) folded = fold (model, "--set T=7", FALSE);

  g_assert_null (ds_model_find_tensor (ds_analysis_get_model (folded), "p", NULL));
  g_assert_nonnull (ds_model_find_tensor (ds_analysis_get_model (folded), "b", NULL));
}

TEST (a_branch_that_the_data_chooses_goes_if_an_edit_dooms_it)
{
  const char *model =
      "input x: float[N,T]; input c: bool[];"
      "y = If<then_branch=graph { a = Squeeze(x, {1}); output a; }, else_branch=graph { b = Neg(x); output b; }>(c);";
  g_autoptr (DsAnalysis) analysis = analyze (model, "--set T=7");
  guint count;

  check_left (model, "--set T=7", FALSE, "Neg");
  g_assert_nonnull (strstr (ds_problem_get_message (ds_analysis_get_problems (analysis, &count)[0]),
                            "by its other branch"));
}

TEST (one_report_names_every_if_that_its_cause_dooms)
{
  const char *model =
      "input x: float[N]; input w: float[4]; input c: bool[];"
      "y = If<then_branch=graph { a = Add(x, w); output a; }, else_branch=graph { b = Neg(x); output b; }>(c);"
      "z = If<then_branch=graph { p = Mul(x, w); output p; }, else_branch=graph { q = Abs(y); output q; }>(c);";
  g_autoptr (DsAnalysis) analysis = analyze (model, "--set N=3");
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  check_left (model, "--set N=3", FALSE, "Neg Abs");
  g_assert_cmpuint (count, ==, 1);
  g_assert_nonnull (strstr (ds_problem_get_message (problems[0]), "whatever their conditions: /y, /z."));
}

TEST (a_call_that_folds_is_inlined)
{
  check_left ("function local::F(p) { r = Reshape(p, Shape(p)); output r; }"
              "input x: float[2,3]; input z: float[N]; a = local::F(x); b = local::F(z); output a; output b;",
              NULL, TRUE, "Reshape F");
}

TEST (inputs_with_values_become_initializers)
{
  const char *model = "input x: float[N,12]; input t: int64[2] = {-1,6}; y = Reshape(x, t);";

  g_assert_cmpuint (count_inputs (model, NULL, TRUE), ==, 2);
  g_assert_cmpuint (count_inputs (model, "--freeze-defaults", FALSE), ==, 1);
  g_assert_cmpuint (count_inputs (model, "--value t=[-1,4]", FALSE), ==, 1);
}

TEST (before_ir_4_initializers_are_inputs_too)
{
  g_assert_cmpuint (
      count_inputs ("ir 3; opset 9; input x: float[2,3]; y = Reshape(x, Shape(x));", NULL, TRUE), ==, 2);
}
