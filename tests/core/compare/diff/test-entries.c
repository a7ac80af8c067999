/* What a diff says of each kind of change. */
#include "differences.h"
#include "folder.h"

#define X "input x: float[N,4]; "

TEST (names_and_storage_are_no_change)
{
  g_autoptr (DsDiff) diff = diff_sketches (X "a = Relu(x); y = Add(a, 0.5);",
                                           X "k = Constant<value_float=0.5>(); b = Relu(x); y = Add(b, k);");
  g_autofree char *text = format_diff (diff);

  g_assert_cmpstr (text, ==, "");
  g_assert_cmpstr (ds_diff_get_notes (diff)[0], ==, "1 node has another name.");
  g_assert_null (ds_diff_get_warnings (diff)[0]);
}

TEST (attributes)
{
  expect_diff (X "y = LeakyRelu<alpha=0.1>(x);", X "y = LeakyRelu<alpha=0.2>(x);",
               "~LeakyRelu /y: alpha: 0.1 → 0.2");
  expect_diff (X "y = Softmax(x);", X "y = Softmax<axis=0>(x);", "~Softmax /y: axis: -1 → 0");
  expect_diff (X "y = Softmax(x);", X "y = Softmax<axis=-1>(x);", "");
  expect_diff (X "y = LeakyRelu<alpha=0.01>(x);", X "y = LeakyRelu(x);", "");
  expect_diff (X "y = a::B<mode=\"p\">(x);", X "y = a::B(x);", "~B /y: mode: p → not set");
  expect_diff (X "y = a::B<t=float[1]{1}>(x);", X "y = a::B<t=float[1]{2}>(x);",
               "~B /y: t: float[1] = [1] → float[1] = [2]");
}

/* Longer than Details shows, and long enough to stay in the file. */
TEST (long_attributes)
{
  g_autofree char *text = g_strnfill (1200000, 'a');
  g_autofree char *model = g_strdup_printf (X "y = a::B<engine=\"%s1\">(x);", text);
  g_autofree char *other = g_strdup_printf (X "y = a::B<engine=\"%s2\">(x);", text);

  expect_diff (model, model, "");
  expect_diff (model, other, "~B /y: engine: other contents");
}

TEST (constants)
{
  expect_diff (X "y = Add(x, 0.5);", X "y = Add(x, 0.25);", "~Add /y: B: 0.5 → 0.25");
  expect_diff (X "const w: float[4,3] = {1,2,3,4,5,6,7,8,9,10,11,12}; y = MatMul(x, w);",
               X "const v: float[4,3] = {1,2,3,4,5,6,7,8,9,10,13,12.5}; y = MatMul(x, v);",
               "~MatMul /y: B: “w” differs in 2 of 12 elements, by up to 2");
  expect_diff ("input x: int64[1]; y = Add(x, {9007199254740993});",
               "input x: int64[1]; y = Add(x, {9007199254740992});",
               "~Add /y: B: [9007199254740993] → [9007199254740992]");
  expect_diff (X "const k = 2.0; a = Mul(x, k); y = Div(a, k);",
               X "const k = 3.0; a = Mul(x, k); y = Div(a, k);", "~Mul /a: B: 2 → 3; 1 more node reads it");
  expect_diff (X "const p: sparse(float[4]) = {5} at {2}; y = Add(x, p);", X "y = Add(x, {0.0,0.0,6.0,0.0});",
               "~Add /y: B: [0, 0, 5, 0] → [0, 0, 6, 0]");
}

TEST (weights_are_read_to_their_end)
{
  enum
  {
    SIZE = 4 * 300000
  };
  g_autoptr (Folder) folder = folder_enter ();
  g_autofree guint8 *data = g_malloc0 (SIZE);
  const char *sketch = "input x: float[300000]; const w: float[300000] = external; y = Add(x, w);";

  write_sketch ("a/m.onnx", sketch);
  write_bytes ("a/model.data", g_bytes_new (data, SIZE));
  data[SIZE - 1] = 0x40;
  write_sketch ("b/m.onnx", sketch);
  write_bytes ("b/model.data", g_bytes_new (data, SIZE));

  g_autoptr (DsModel) model = open_model ("a/m.onnx");
  g_autoptr (DsModel) other = open_model ("b/m.onnx");
  g_autoptr (DsAnalysis) first = ds_analysis_new (model, NULL, NULL, NULL);
  g_autoptr (DsAnalysis) second = ds_analysis_new (other, NULL, NULL, NULL);
  g_autoptr (DsDiff) diff = ds_diff_new (first, second, NULL, NULL);
  g_autofree char *text = format_diff (diff);

  g_assert_cmpstr (text, ==, "~Add /y: B: “w” differs in 1 of 300000 elements, by up to 2");

  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_cancellable_cancel (cancellable);
  g_assert_null (ds_diff_new (first, second, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

TEST (absent_weights_are_warned_of)
{
  const char *model = X "const w: float[4,900] = external; y = MatMul(x, w);";
  g_autoptr (DsDiff) diff = diff_sketches (model, model);

  expect_text (ds_diff_get_warnings (diff)[0], "1 constant were not compared");
}

TEST (shapes_are_told_where_they_start)
{
  expect_diff (X "const w: float[4,3]; a = MatMul(x, w); b = Relu(a); y = Relu(b);",
               X "const w: float[4,5]; a = MatMul(x, w); b = Relu(a); y = Relu(b);",
               "~MatMul /a: B: float[4, 3] → float[4, 5]; output: float[N, 3] → float[N, 5]; "
               "2 later tensors change their type or shape\n"
               "~Output y: float[N, 3] → float[N, 5]");
  expect_diff (X "a = a::B(x); declare a: float[N,2]; y = Size(a);",
               X "a = a::B(x); declare a: int32[N,2]; y = Size(a);",
               "~B /a: output: float[N, 2] → int32[N, 2]");
  expect_diff (X "a = NonZero(x); y = Neg(a);", X "b = NonZero(x); y = Neg(b);", "");
}

TEST (nodes_that_come_and_go)
{
  expect_diff (X "a = Exp(x); y = Neg(a);", X "a = Exp(x); b = Relu(a); y = Neg(b);", "+Relu /b: after /a");
  expect_diff (X "a = Exp(x); y = Neg(a);", X "y = Exp(x);", "-Neg /y: after /a");
  expect_diff (X "y = Relu(x);", X "y = Tanh(x);", "~Relu /y: Relu → Tanh");
  expect_diff (X "a = Exp(x); b = Mul(a, Sigmoid(a)); y = Neg(b);",
               X "a = Exp(x); b = Mul(Mul(a, Add(Erf(Div(a, 1.4)), 1.0)), 0.5); y = Neg(b);",
               "~Sigmoid /out0: Sigmoid → 4 nodes (Div, Erf, Add, Mul)");
}

TEST (wiring)
{
  expect_diff (X "a = Exp(x); b = Neg(a); y = Add(b, a);", X "a = Exp(x); b = Neg(a); y = Add(b, x);",
               "~Add /y: B: reads “x” in place of “a”");
  expect_diff (X "y = Clip(x, 0.0);", X "const top = 6.0; y = Clip(x, 0.0, top);",
               "~Clip /y: max: reads the constant “top” in place of nothing");
  expect_diff (X "a = Exp(x); b = Neg(a); y = Sub(a, b);", X "a = Exp(x); b = Neg(a); y = Sub(b, a);",
               "~Sub /y: A: reads “b” in place of “a”; B: reads “a” in place of “b”");
}

TEST (inputs_outputs_and_opsets)
{
  expect_diff (X "y = Size(x);", "input image: float[1,4]; y = Size(image);",
               "~Input x: renamed to image; float[N, 4] → float[1, 4]");
  expect_diff (X "a = Exp(x); y = Neg(a);", X "a = Exp(x); y = Neg(a); output y; output a;",
               "+Output a: float[N, 4]");
  expect_diff (X "a = Exp(x); b = Neg(x); output a; output b;",
               X "a = Exp(x); b = Neg(x); output b; output a;", "~Outputs: are in another order");
  expect_diff (X "a = Exp(x); b = Neg(x); output a; output b;",
               X "b = Exp(x); a = Neg(x); output a; output b;",
               "~Output a: comes from /a in place of /a\n~Output b: comes from /b in place of /b");
  expect_diff ("opset 13; " X "y = Relu(x);", "opset 14; " X "y = Relu(x);", "~Opset ai.onnx: 13 → 14");
}

TEST (an_input_that_an_edit_gave_a_value)
{
  const char *model = X "input s: int64[2]; y = Size(Reshape(x, s));";
  g_autoptr (DsAnalysis) plain = analyze (model, NULL);
  g_autoptr (DsAnalysis) edited = analyze (model, "--value s=[-1,2]");
  g_autoptr (DsDiff) diff = ds_diff_new (plain, edited, NULL, NULL);
  g_autofree char *text = format_diff (diff);

  expect_text (text, "Input s: ");
}

TEST (subgraphs_and_functions)
{
#define BRANCHES(op)                                                                                         \
  X "input c: bool[]; y = If<then_branch=graph { t = " op                                                    \
    "(x); output t; }, else_branch=graph { e = Neg(x); output e; }>(c);"
#define CALL(alpha)                                                                                          \
  X "function local::F<k>(p) { r = Elu<alpha=@k>(p); output r; } y = local::F<k=" alpha ">(x);"

  expect_diff (BRANCHES ("Exp"), BRANCHES ("Exp"), "");
  expect_diff (BRANCHES ("Exp"), BRANCHES ("Abs"), "~Exp /t: Exp → Abs");
  expect_diff (CALL ("0.5"), CALL ("0.5"), "");

  g_autoptr (DsDiff) diff = diff_sketches (CALL ("0.5"), CALL ("2.0"));
  g_autofree char *text = format_diff (diff);
  expect_text (text, "alpha: 0.5 → 2");
}
