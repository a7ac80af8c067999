/* Shape arithmetic, and what may not be taken for granted in it. */
#include "simplifying.h"

#define DIM(tensor, axis) "Unsqueeze(Gather(Shape(" tensor "), " #axis "), {0})"

TEST (a_target_becomes_a_constant)
{
  check_argument (
      "input x: float[B,S,32]; Reshape(x, Concat<axis=0>(" DIM ("x", 0) "," DIM ("x", 1) ", {4,8}))", 1,
      "0 0 4 8");
  check_argument (
      "input x: float[B,S,32]; Reshape(x, Concat<axis=0>(Mul(" DIM ("x", 0) "," DIM ("x", 1) "), {32}))", 1,
      "-1 32");
  check_argument ("input x: float[B,1,S]; Expand(x, Concat<axis=0>(" DIM ("x", 0) ", {4}," DIM ("x", 2) "))",
                  1, "1 4 1");
  check_argument ("input x: float[S]; Slice(x, {1}, Shape(x))", 2, "9.22337e+18");
}

/* Beside a -1, a dim that is 0 makes the node fail. */
TEST (no_minus_one_beside_a_dim_that_may_be_empty)
{
  const char *model = "input x: float[P,A,B]; Reshape<allowzero=1>(x, Concat<axis=0>(" DIM (
      "x", 0) ", Mul(" DIM ("x", 1) "," DIM ("x", 2) ")))";

  check_left (model, "Shape Gather Gather Gather Mul Concat Reshape");
  check_left_edited (model, "--assume 'P >= 1'", "Reshape");
}

/* With S == 0 the target copies the 4, so the result has the shape of neither input. */
TEST (a_target_of_zero_is_not_assumed_away)
{
  check_left ("input x: float[B,4]; input y: float[B,S]; Shape(Reshape(x, Shape(y)))", "Shape Reshape Shape");
}

TEST (the_sign_of_a_zero_is_kept)
{
  check_left ("Div(1.0, Mul(Cast<to=1>(Shape(float[N])), Neg(0.0)))", "Shape Cast Mul Div");
}

TEST (a_size_that_may_be_zero_does_not_cancel)
{
  const char *model = "n = Cast<to=1>(Shape(float[N])); Mul(float[M], Div(n, n))";

  check_left (model, "Shape Cast Div Mul");
  check_left_edited (model, "--assume 'N >= 1'", "Identity");
}

TEST (what_the_file_declares_is_no_proof)
{
  check_left ("y = com.acme::Mine(float[N]); declare y: float[5]; z = Shape(y);", "Mine Shape");
  check_left_edited ("y = com.acme::Mine(float[N]); z = Shape(y);", "--declare y=float[5]", "");
  check_left_edited ("y = NonZero(float[N]); declare y: int64[1,count]; z = Neg(y);", "--assume 'count <= 9'",
                     "NonZero Neg");
}

TEST (each_value_is_computed_once_from_the_inputs)
{
  g_autoptr (DsAnalysis) analysis =
      simplify ("input x: float[B,S]; a = Relu(x); b = Tanh(a);"
                "Add(Expand(1.5, Shape(a)), Expand(2.5, Concat<axis=0>(" DIM ("b", 0) "," DIM ("a", 1) ")))",
                NULL);
  const DsModel *model = ds_analysis_get_model (analysis);

  g_assert_cmpuint (ds_model_count_nodes (model, NULL), ==, 4);
  g_assert_cmpuint (ds_model_count_nodes (model, "Shape"), ==, 1);
}

TEST (a_value_does_not_leave_its_branch)
{
  check_left ("input x: float[B,S]; a = If<then_branch=graph { r = Shape(x); output r; },"
              "else_branch=graph { r = Neg(Shape(x)); output r; }>(bool[]); Add(a, Shape(x))",
              "If Shape Add Shape Shape Neg");
}

TEST (the_corpus_meets_its_targets)
{
  static const struct
  {
    const char *name;
    guint most; /* the best that onnxslim, onnxsim, onnxscript or ONNX Runtime leaves */
  } targets[] = { { "models/bert", 730 },      { "models/gpt2-past", 1399 },
                  { "models/swin", 1608 },     { "models/t5", 278 },
                  { "models/segformer", 611 }, { "models/efficientnet-same-pad", 444 },
                  { "models/wav2vec2", 181 },  { "models/llama-32", 2883 } };
  guint ours = 0, theirs = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      g_autoptr (DsModel) model = corpus_model (targets[i].name);
      g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
      g_autoptr (DsAnalysis) once = ds_analysis_simplify (analysis, NULL, NULL);
      g_autoptr (DsAnalysis) twice = ds_analysis_simplify (once, NULL, NULL);
      guint left = ds_model_count_nodes (ds_analysis_get_model (once), NULL);

      g_assert_cmpuint (left, <=, targets[i].most);
      g_assert_cmpuint (ds_analysis_count (once, DS_STATUS_UNKNOWN)
                            + ds_analysis_count (once, DS_STATUS_DATA_DEPENDENT),
                        ==, 0);
      g_assert_true (ds_analysis_get_model (twice) == ds_analysis_get_model (once));
      ours += left;
      theirs += targets[i].most;
    }
  g_assert_cmpuint (4 * ours, <=, 3 * theirs);
}
