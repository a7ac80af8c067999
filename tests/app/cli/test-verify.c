/* verify and infer --verify, in the real runtime. */
#include "runtime.h"
#include "shell.h"

#define OPSET "opset 21; ir 10; "
#define WEIGHT "const w: float[2,2] = {1,2,3,-4};"
#define LAYERS(first) OPSET "input x: float[N,2];" WEIGHT "a = " first "(x); b = MatMul(a, w); y = Tanh(b);"
#define ABSENT OPSET "input x: float[N,8]; const w: float[8,8] = external; y = MatMul(x, w);"

/* The axes come from the data, so inference loses the rank of y, which is [N, 4]. */
#define SQUEEZED                                                                                             \
  OPSET "input x: float[N,1,4]; flags = Cast<to=9>(Mul(ReduceMax<keepdims=0>(Exp(x)), {0.0,1.0}));"          \
        "y = Squeeze(x, Reshape(NonZero(flags), {-1})); z = Relu(y);"

#define SHELL(name, sketch)                                                                                  \
  if (need_runtime () == NULL)                                                                               \
    return;                                                                                                  \
  g_autoptr (Shell) name = shell_new (sketch)

#define expect_out(shell, ...) expect_fragments ((shell)->out, (const char *[]){ __VA_ARGS__, NULL })
#define expect_err(shell, ...) expect_fragments ((shell)->err, (const char *[]){ __VA_ARGS__, NULL })

static void
expect_fragments (const char *text, const char *const *fragments)
{
  for (; *fragments != NULL; fragments++)
    if (strstr (text, *fragments) == NULL)
      g_error ("“%s” is not in:\n%s", *fragments, text);
}

static void
run_numpy (Shell *shell, const char *code)
{
  g_autofree char *command = g_strdup_printf ("\"$DIMSCOPE_PYTHON\" -c 'import numpy as np; %s'", code);

  run (shell, 0, command);
}

/* The runtime */

TEST (without_a_runtime_it_says_how_to_get_one)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, "DIMSCOPE_PYTHON=/absent dimscope-cli verify m.onnx", "pip install onnxruntime");
  run_refused (shell, 2, "DIMSCOPE_PYTHON=false dimscope-cli verify m.onnx", "pip install onnxruntime");
  run (shell, 2, "DIMSCOPE_PYTHON=/absent dimscope-cli infer m.onnx --verify -o out.onnx");
  run (shell, 0, "test ! -e out.onnx");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --at N=2", "need --verify");
  run_refused (shell, 2, "dimscope-cli verify m.onnx --rtol 1,5", "--rtol takes a number");
  run_refused (shell, 2, "dimscope-cli verify m.onnx --at M=2", "“M”");
}

TEST (a_hang_and_a_crash_are_reported_and_leave_nothing)
{
  SHELL (shell, ENDLESS_MODEL);

  run (shell, 0, "mkdir tmp");
  run_refused (shell, 2, "TMPDIR=tmp dimscope-cli verify m.onnx --timeout 1", "no answer in 1 second");

  /* The system ends the runtime when its time is up. */
  run (
      shell, 0,
      "printf '#!/bin/sh\\nulimit -St 2\\nexec \"%s\" \"$@\"\\n' \"$DIMSCOPE_PYTHON\" >brief && chmod +x brief");
  run_refused (shell, 2, "TMPDIR=tmp DIMSCOPE_PYTHON=./brief dimscope-cli verify m.onnx",
               "ONNX Runtime crashed");
  run (shell, 0, "rmdir tmp");
}

TEST (a_crash_at_a_chosen_size_leaves_only_that_run_out)
{
  /* The Concat makes N look like a cache, and at 0 the runtime divides by zero. */
  SHELL (
      shell, OPSET
      "input x: float[N,2]; twice = Concat<axis=0>(x, x); y = Div(ReduceSum(Cast<to=7>(Exp(x))), Size(x)); output twice; output y;");

  run (shell, 0, "dimscope-cli verify m.onnx");
  expect_out (shell, "N=0 ", "N=1  all shapes hold");
  expect_err (shell, "1 run is left out");
}

TEST (running_out_of_memory_is_reported)
{
  SHELL (shell, OPSET "input x: float[1]; y = Expand(x, {1000000,1000000,1000});");

  run_refused (shell, 2, "dimscope-cli verify m.onnx", "out of memory");
  shell_write_model (shell, "m.onnx", OPSET "input x: float[1000000,1000000,1000]; y = Relu(x);");
  run_refused (shell, 2, "dimscope-cli verify m.onnx", "not enough memory");
}

TEST (nothing_is_imported_from_the_models_folder)
{
  SHELL (shell, LAYERS ("Relu"));

  run (shell, 0,
       "echo 'raise SystemExit' | tee numpy.py onnxruntime.py socket.py && dimscope-cli verify m.onnx");
}

/* One model */

TEST (sizes_take_in_1_an_empty_cache_and_both_sides_of_a_rounding)
{
  SHELL (shell, OPSET "input x: float[N,1,T]; input past: float[N,1,P]; all = Concat<axis=2>(past, x);"
                      "y = MaxPool<kernel_shape=[8], strides=[8]>(x); output all; output y;");

  run (shell, 0, "dimscope-cli verify m.onnx");
  expect_out (shell, "N=5,T=17,P=3 ", "P=0 ", "N=1,", "T=15,", "T=16,");
}

TEST (given_sizes_are_one_run_each_and_must_be_accepted)
{
  SHELL (shell, OPSET "input x: float[N,K]; y = Reshape(x, {0,-1,4});");

  run (shell, 0, "dimscope-cli verify m.onnx --at N=2,K=8 --at 'K = 12' --json | grep -c sizes");
  g_assert_cmpstr (shell->out, ==, "2\n");
  run_refused (shell, 1, "dimscope-cli verify m.onnx --at N=1,K=7", "K % 4 == 0");
}

TEST (a_false_claim_is_caught_at_its_node)
{
  SHELL (shell, SQUEEZED "declare y: float[N,N];");

  run (shell, 1, "dimscope-cli verify m.onnx --json");
  expect_out (shell, "\"equal\": false", "\"first_difference\": {\"tensor\": \"y\", \"node\": \"/y\"",
              "float[3, 4]");
}

TEST (a_false_claim_is_caught_inside_a_loop)
{
  SHELL (
      shell, OPSET
      "input x: float[N,1,4]; axes = Reshape(NonZero(Cast<to=9>(Mul(ReduceMax<keepdims=0>(Exp(x)), {0.0,1.0}))), {-1});"
      "y = Loop<body=graph { input i: int64[]; input c: bool[]; input v: float[]; d = Identity(c);"
      "inner = Squeeze(x, axes); declare inner: float[N,N]; u = Add(v, ReduceSum<keepdims=0>(inner));"
      "output d; output u; }>(2, true, 0.0);");

  run (shell, 1, "dimscope-cli verify m.onnx");
  expect_out (shell, "differs is inner, at /inner");
}

TEST (a_false_claim_is_caught_inside_a_function)
{
  SHELL (
      shell, OPSET
      "function local::F(p, axes) { inner = Squeeze(p, axes); r = Neg(inner); output r; }"
      "input x: float[N,1,4]; axes = Reshape(NonZero(Cast<to=9>(Mul(ReduceMax<keepdims=0>(Exp(x)), {0.0,1.0}))), {-1});"
      "y = ReduceSum<keepdims=0>(local::F(x, axes));");

  run (shell, 1, "dimscope-cli infer m.onnx --declare 'inner=float[N,5]' --verify -o out.onnx");
  expect_out (shell, "differs is inner");
}

/* The calls differ in rank. */
TEST (each_call_of_a_function_is_checked)
{
  SHELL (
      shell, OPSET
      "function local::F(p) { n = Neg(p); r = Relu(n); output r; }"
      "function local::G(p, c) { r = If<then_branch=graph { a = local::F(p); output a; },"
      "else_branch=graph { b = Abs(p); output b; }>(c); output r; }"
      "input x: float[N,4]; input z: float[M]; y = local::G(x, true); w = local::F(z); output y; output w;");

  run (shell, 0, "dimscope-cli verify m.onnx");
  expect_out (shell, "8 tensors");
}

TEST (a_difference_far_along_a_sequence_is_caught)
{
#define POSITIONS(most)                                                                                      \
  OPSET "input x: float[N,T]; y = Add(x, Cast<to=1>(Min(Range(0, Gather(Shape(x), 1), 1), " most ")));"
  SHELL (shell, POSITIONS ("128"));

  shell_write_model (shell, "other.onnx", POSITIONS ("512"));
  run (shell, 1, "dimscope-cli verify m.onnx other.onnx");
  expect_out (shell, "differ at N=3,T=131");
}

/* With the Shape gone, the runtime would skip the first Cast, and take 0.5 for true. */
TEST (a_truncation_survives_the_loss_of_its_other_reader)
{
  SHELL (shell,
         OPSET "input x: float[N,32]; whole = Cast<to=7>(Mul(x, 3.0)); y = Cast<to=1>(Cast<to=9>(whole));"
               "s = Shape(whole); output y; output s;");

  run (shell, 0, "dimscope-cli infer m.onnx --simplify --verify -o out.onnx");
  run (shell, 0, "dimscope-cli infer m.onnx --to y --verify -o out.onnx");
  run (shell, 0, "dimscope-cli infer m.onnx --set N=2 --verify -o out.onnx");
}

TEST (an_unknown_shape_is_offered_as_observed)
{
  SHELL (shell, SQUEEZED);

  run (shell, 0, "dimscope-cli verify m.onnx");
  expect_out (shell, "not proved\n  --declare 'y=float[N,4]'\n");
}

TEST (inputs_mean_something)
{
  /* Each Gather fails on an index that is out of range: an id, a length - 1, a mask that is not 0 or 1. */
  SHELL (shell, OPSET
         "input ids: int64[N,T]; input mask: int64[N,T]; input lengths: int32[N]; input rate: int64[];"
         "input words: string[N]; input pieces: sequence(float[N]); input narrow: bfloat16[N];"
         "const table: float[2,1] = {1,2}; const w: float[1,1,1] = {1};"
         "e = Gather(table, Unsqueeze(ids, {0})); on = Gather({0.0,1.0}, Mul(mask, 1));"
         "y = RNN<hidden_size=1>(Transpose<perm=[1,0,2]>(Squeeze(e, {0})), w, w, , lengths);"
         "known = Gather({1.0}, Sub(Cast<to=7>(Equal(rate, 16000)), 1)); same = Identity(words);"
         "all = ConcatFromSequence<axis=0>(pieces); wide = Cast<to=1>(narrow); back = Cast<to=16>(wide);"
         "output y; output on; output known; output same; output all; output back;");

  run (shell, 0, "dimscope-cli verify m.onnx");
  g_assert_cmpstr (shell->err, ==, "");
  run (shell, 0, "dimscope-cli verify m.onnx m.onnx");
}

TEST (real_inputs_are_fed_as_people_save_them)
{
  SHELL (shell, OPSET "input x: float[N,2]; input k: int64[M]; y = Gather(x, k);");

  run_numpy (
      shell,
      "x = np.asfortranarray(np.arange(18.).reshape(9, 2).astype(\">f8\")); np.save(\"x.npy\", x);"
      "np.savez_compressed(\"all.npz\", x=x, k=np.array([8, 0], \"i4\")); np.save(\"half.npy\", [.5])");
  run (shell, 0, "dimscope-cli verify m.onnx --feed all.npz");
  expect_out (shell, "N=9,M=2 ");
  run (shell, 0, "dimscope-cli verify m.onnx --feed x.npy");
  expect_out (shell, "N=9,M=1 ");
  run_refused (shell, 2, "dimscope-cli verify m.onnx --feed k=half.npy",
               "holds double[1], which does not fit the input k");
  run_refused (shell, 2, "dimscope-cli verify m.onnx --feed z=x.npy", "“z”, which is no input");
  run_refused (shell, 2, "dimscope-cli verify m.onnx --feed x=m.onnx", "no .npy or .npz file");
  run_refused (shell, 1, "dimscope-cli verify m.onnx --feed x=x.npy --at N=2", "do not fit the inputs");
}

TEST (absent_weights_need_stand_ins)
{
  SHELL (shell, ABSENT);

  run_refused (shell, 2, "dimscope-cli verify m.onnx", "--random-weights");
  shell_write_model (shell, "o.onnx",
                     OPSET
                     "input x: float[N,8]; const v: float[8,8] = external \"o.data\"; y = MatMul(x, v);");
  run (shell, 0, "head -c 256 /dev/zero >o.data && dimscope-cli verify m.onnx o.onnx --random-weights");
  expect_err (shell, "the same in both models");
}

/* Two models */

TEST (the_first_difference_is_named_whatever_the_names)
{
  SHELL (shell, LAYERS ("Relu"));

  shell_write_model (shell, "same.onnx",
                     OPSET "input i: float[B,2];" WEIGHT "p = Relu(i); q = MatMul(p, w); o = Tanh(q);");
  shell_write_model (shell, "other.onnx",
                     OPSET "input i: float[B,2];" WEIGHT "p = Abs(i); q = MatMul(p, w); o = Tanh(q);");
  run (shell, 0, "dimscope-cli verify m.onnx same.onnx --json");
  expect_out (shell, "\"equal\": true", "\"first_difference\": null", "\"absolute_error\": 0,",
              "\"cosine\": 1,");
  run (shell, 1, "dimscope-cli verify m.onnx other.onnx --json");
  expect_out (shell, "\"first_difference\": {\"tensor\": \"a\", \"node\": \"/a\", \"other_tensor\": \"p\"");
}

TEST (errors_are_measured_and_tolerances_can_be_set)
{
  SHELL (shell, OPSET "input x: float[2]; y = Mul(x, {1.0,1.0});");

  shell_write_model (shell, "o.onnx", OPSET "input x: float[2]; y = Mul(x, {1.0,1.25});");
  run_numpy (shell, "np.save(\"x.npy\", [3., 4.])");

  /* [3, 4] and [3, 5] have the cosine 29 / (5 * sqrt 34). */
  run (shell, 1, "dimscope-cli verify m.onnx o.onnx --feed x.npy");
  expect_out (shell, "absolute 1 ", "relative 0.25 ", "cosine 0.994692", "in 1 of 2 places");
  run (shell, 0, "dimscope-cli verify m.onnx o.onnx --feed x.npy --atol 0 --rtol 0.26");
  run (shell, 1, "dimscope-cli verify m.onnx o.onnx --feed x.npy --atol 0.9 --rtol 0");
}

static void
verify_pair (Shell *shell, int status, const char *common, const char *first, const char *other)
{
  g_autofree char *model = g_strconcat (OPSET, common, first, NULL);
  g_autofree char *changed = g_strconcat (OPSET, common, other, NULL);

  shell_write_model (shell, "m.onnx", model);
  shell_write_model (shell, "o.onnx", changed);
  run (shell, status, "dimscope-cli verify m.onnx o.onnx");
}

TEST (large_elements_do_not_hide_the_errors_of_small_ones)
{
  SHELL (shell, NULL);

  verify_pair (shell, 1, "input x: float[1,4]; const m: float[4] = {0,-10000,-10000,-10000};",
               "y = Add(x, m);", "y = Add(Mul(x, 1.01), m);");
  verify_pair (shell, 1, "input x: float[1,1]; m = Expand(-1000000000.0, {1,5000});",
               "y = Concat<axis=1>(x, m);", "y = Concat<axis=1>(Neg(x), m);");
  verify_pair (shell, 1, "input b: float[4,20]; input x: float[1,20]; boxes = Mul(b, 6400.0);",
               "y = Concat<axis=0>(boxes, Sigmoid(x));", "y = Concat<axis=0>(boxes, HardSigmoid(x));");
}

TEST (rounding_near_0_is_no_difference)
{
  SHELL (shell, NULL);

  verify_pair (shell, 0, "input a: float[N,4000]; input b: float[N,4000];", "y = Mul(Sub(a, b), 6400.0);",
               "y = Sub(Mul(a, 6400.0), Mul(b, 6400.0));");
}

TEST (a_short_mask_has_a_place_that_is_off)
{
  SHELL (shell, NULL);

  verify_pair (shell, 1, "input x: float[1,2]; input mask: int64[1,2];", "y = Mul(x, Cast<to=1>(mask));",
               "y = Identity(x);");
  verify_pair (shell, 1, "input x: float[1,T,4]; input mask: float[1,T,1];", "y = Mul(x, mask);",
               "y = Identity(x);");
}

#define ZIP_MAP(labels) "y = ai.onnx.ml::ZipMap<classlabels_" labels ">(x);"

TEST (the_keys_of_maps_are_compared)
{
  SHELL (shell, NULL);
  const char *common = "opset ai.onnx.ml 3; input x: float[N,2];";

  verify_pair (shell, 0, common, ZIP_MAP ("strings=[\"a\",\"b\"]"), ZIP_MAP ("strings=[\"a\",\"b\"]"));
  verify_pair (shell, 1, common, ZIP_MAP ("strings=[\"a\",\"b\"]"), ZIP_MAP ("strings=[\"a\",\"c\"]"));
  expect_out (shell, "Its keys differ.");
  verify_pair (shell, 1, common, ZIP_MAP ("int64s=[0,1]"), ZIP_MAP ("int64s=[1,2]"));
  expect_out (shell, "Its keys differ.");
}

TEST (a_node_that_cannot_run_leads_to_the_shape_at_fault)
{
  SHELL (shell, OPSET "input x: float[1,1,8]; a = MaxPool<kernel_shape=[1]>(x); b = Relu(a); y = Add(b, x);");

  shell_write_model (shell, "o.onnx",
                     OPSET
                     "input x: float[1,1,8]; a = MaxPool<kernel_shape=[2]>(x); b = Relu(a); y = Add(b, x);");
  run (shell, 1, "dimscope-cli verify m.onnx o.onnx");
  expect_out (shell, "does not run", "differs is a, at /a", "[1, 1, 7], instead of [1, 1, 8]");
}

TEST (outputs_that_prove_nothing_are_not_a_pass)
{
  SHELL (shell, OPSET "input x: float[N,2]; y = Mul(x, 0.0);");

  run (shell, 2, "dimscope-cli verify m.onnx m.onnx");
  expect_out (shell, "do not depend on the inputs");
  shell_write_model (shell, "m.onnx", OPSET "input x: float[N,2]; y = Sqrt(Neg(Exp(x)));");
  run (shell, 2, "dimscope-cli verify m.onnx m.onnx");
  expect_out (shell, "all NaN");
  shell_write_model (
      shell, "m.onnx",
      OPSET "input x: float[N,2]; y = Mul(x, 0.0); z = Add(x, RandomNormalLike(x)); output y; output z;");
  run (shell, 0, "dimscope-cli verify m.onnx m.onnx");
  expect_err (shell, "prove nothing: y.");
}

/* An export */

TEST (a_batch_that_is_only_named_fails_and_writes_nothing)
{
  SHELL (shell, NULL);

  run (
      shell, 1,
      "dimscope-cli infer \"$CORPUS\"/models/shufflenet-static.onnx --shape image:batch,3,224,224 --verify -o out.onnx");
  expect_out (shell, "/stage2/stage2.0/Reshape (Reshape) needs batch == 1");
  shell_write_model (shell, "m.onnx",
                     OPSET
                     "input x: float[1,4]; a = Reshape(x, {1,-1}); b = Softmax(a); y = Reshape(b, {-1,4});");
  run (shell, 1, "dimscope-cli infer m.onnx --shape x:batch,4 --verify -o out.onnx");
  expect_out (shell, "single samples", "differs is b, at /b");
  run (shell, 0, "test ! -e out.onnx");
}

TEST (a_freed_batch_gives_the_outputs_of_single_runs)
{
  SHELL (
      shell, OPSET
      "input x: float[1,2,2]; a = Reshape(x, {1,4}); y = Softmax(a); t = Transpose<perm=[1,0]>(y); output y; output t;");

  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:0=batch --verify -o out.onnx && test -s out.onnx");
  expect_out (shell, "batch=3 (optimized)  equal to 3 single runs");
  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:0=batch --set batch=4 --fold --verify");
  expect_out (shell, "equal to 4 single runs");
}

TEST (interleaved_samples_fail_until_the_user_keeps_them)
{
  SHELL (shell, OPSET "input x: float[1,2,3]; a = Transpose<perm=[2,0,1]>(x); y = Reshape(a, {3,2});");

  run (shell, 1, "dimscope-cli infer m.onnx --dynamic x:0=batch --verify");
  expect_out (shell, "differs is y", "interleaved");
  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:0=batch --decide y:order=keep --verify");
  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:0=batch --decide y:order=follow --verify");

  shell_write_model (shell, "m.onnx", OPSET "input x: float[1,2,1]; y = Squeeze(x);");
  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:0=batch --verify");
  expect_err (shell, "y keeps the freed axis");
}

TEST (surgery_keeps_the_values_of_the_original)
{
  SHELL (
      shell, OPSET
      "input x: float[N,1,T]; a = MaxPool<kernel_shape=[2], strides=[2]>(x); b = Exp(a); c = Softmax(b); y = Neg(c);");

  run (shell, 0,
       "dimscope-cli infer m.onnx --from a --to c --add-output b --rename c=scores --verify --json");
  expect_out (shell, "{\"tensor\": \"c\", \"node\": \"/c\", \"other_tensor\": \"scores\"",
              "{\"tensor\": \"b\"");
  run (shell, 0, "dimscope-cli infer m.onnx --from a --shape a:2,1,5 --verify");
  run (shell, 0, "dimscope-cli infer m.onnx --rename x=audio --rename y=x --verify");
  run (shell, 1, "dimscope-cli infer m.onnx --bypass /b --verify");
}

TEST (another_axis_is_equal_at_the_old_size_and_runs_at_others)
{
  SHELL (shell, OPSET "input x: float[1,2,50]; y = Div(ReduceSum(x, {2}), 50.0);");

  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:2=T --verify --json");
  expect_out (shell, "{\"T\": 50}, \"optimized\": false, \"outcome\": \"passed\", \"message\": \"equal\"",
              "the original has no such size");
  expect_err (shell, "Not checked: the open decision");
}

TEST (the_original_is_fed_the_constants_of_the_edits)
{
  SHELL (
      shell, OPSET
      "input x: float[N,6]; input size: int64[2]; input bias: float[1] = {5}; y = Add(Reshape(x, size), bias);");

  run (shell, 0,
       "dimscope-cli infer m.onnx --value size=[-1,3] --freeze-defaults --set N=2 --simplify --verify");
  expect_out (shell, "N=2 ");
}
