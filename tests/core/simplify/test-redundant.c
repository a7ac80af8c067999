/* Nodes that do nothing, runs that are one node, and twins. */
#include "simplifying.h"

#define X "input x: float[N,3,H]; "

TEST (what_changes_nothing_goes)
{
  check_left (X "Relu(Cast<to=1>(Identity(Dropout(x))))", "Relu");
  check_left (X "Relu(Reshape(x, Shape(x)))", "Relu");
  check_left (X "Relu(Expand(Tile(x, {1,1,1}), {1,3,1}))", "Relu");
  check_left (X "Relu(Slice(x, {0,0}, {INT64_MAX,3}, {0,1}))", "Relu");
  check_left (X "Relu(Pad(Transpose<perm=[0,1,2]>(x), {0,0,0,0,0,0}))", "Relu");
  check_left (X "Relu(Add(0.0, Div(Mul(x, 1.0), 1.0)))", "Relu");
  check_left (X "Relu(Concat<axis=1>(x, float[N,0,H]))", "Relu");
}

TEST (what_keeps_only_the_shape_stays)
{
  check_left (X "Slice(x, {-1}, {INT64_MIN}, {1}, {-1})", "Slice");
  check_left (X "Slice(x, {0}, {1000}, {0})", "Slice");
  check_left (X "Pad(x, {0,1,0,0,-1,0})", "Pad");
  check_left (X "Gather<axis=1>(x, {0,2,1})", "Gather");
  check_left (X "Mul(x, float[1,1,1,1]{1})", "Mul");
  check_left (X "Dropout(x, 0.5, true)", "Dropout");
  check_left ("Transpose(float[3,3])", "Transpose");
}

TEST (an_output_keeps_its_name)
{
  check_left (X "y = Identity(x);", "Identity");
  check_left (X "y = Identity(Relu(x));", "Relu");
  check_left (X "a = Relu(x); b = Relu(x); output a; output b;", "Relu Identity");
}

TEST (casts_merge_unless_one_loses_something)
{
  check_left ("Relu(Cast<to=1>(Cast<to=11>(float[N])))", "Relu");
  check_left ("Cast<to=1>(Cast<to=7>(bool[N]))", "Cast");
  check_left ("Cast<to=1>(Cast<to=10>(float[N]))", "Cast Cast");
  check_left ("Cast<to=7>(Cast<to=6>(int64[N]))", "Cast Cast");
  check_left ("Cast<to=7>(Cast<to=12>(int8[N]))", "Cast Cast");
}

TEST (a_truncation_is_not_newly_left_just_before_a_cast_to_bool)
{
  check_left ("Cast<to=9>(Cast<to=6>(Cast<to=2>(float[N])))", "Cast Cast Cast");
  check_left ("Cast<to=9>(Cast<to=1>(Cast<to=10>(float[N])))", "Cast Cast Cast");
  check_left ("Cast<to=9>(Identity(Cast<to=2>(int64[N])))", "Cast Abs Cast");
  check_left ("Cast<to=9>(Cast<to=7>(float[N]))", "Cast Cast");
}

TEST (views_merge)
{
  check_left (X "Relu(Squeeze(Unsqueeze(x, {1}), {1}))", "Relu");
  check_argument (X "Unsqueeze(Unsqueeze(x, {0}), {2})", 1, "0 2");
  check_left ("Reshape(Transpose<perm=[1,0,2]>(Unsqueeze(float[4,6], {0})), {2,12})", "Reshape");
  check_argument ("Reshape(Reshape(float[N,12], {0,3,4}), {0,0,2,2})", 1, "0 3 2 2");
}

TEST (a_mask_keeps_the_form_that_runtimes_fuse)
{
  check_left ("Unsqueeze(Unsqueeze(int64[B,S], {1}), {2})", "Unsqueeze Unsqueeze");
}

TEST (transposes_merge)
{
  check_left (X "Relu(Transpose(Transpose(x)))", "Relu");
  check_left (X "Transpose<perm=[1,0,2]>(Transpose<perm=[0,2,1]>(x))", "Transpose");
}

TEST (slices_merge)
{
  check_left (X "s = Shape(float[A,B]); Slice(Slice(x, {0}, Gather(s, {0}), {0}), {1}, Gather(s, {1}), {2})",
              "Shape Slice");
  check_argument (X "Slice(Slice(x, {1}, {9}, {2}, {2}), {1}, {3}, {2})", 1, "3");
  check_argument (X "Slice(Slice(x, {1}, {9}, {2}, {2}), {1}, {3}, {2})", 2, "7");
  check_left (X "Slice(Slice(x, {-2}, {-1}, {0}), {1}, {3}, {2})", "Slice");
  check_left (X "Slice(Slice(x, {-5}, {9}, {2}), {1}, {3}, {2})", "Slice Slice");
  check_left (X "Concat<axis=1>(Slice(x, {1}, {3}, {1}), Slice(x, {0}, {1}, {1}))", "Split Concat");
  check_left (X "Concat<axis=1>(Slice(x, {1}, {3}, {1}), Slice(x, {0}, {2}, {1}))", "Slice Slice Concat");
}

TEST (twins_merge)
{
  check_left (X "Add(Softmax<axis=1>(Mul(x, 2.0)), Softmax<axis=1>(Mul(x, 2.0)))", "Mul Softmax Add");
  check_left (X "Add(Softmax<axis=1>(x), Softmax<axis=2>(x))", "Softmax Softmax Add");
  check_left (X "Add(Mul(x, 0.0), Mul(x, Neg(0.0)))", "Mul Mul Add");
}

TEST (what_may_be_random_never_merges)
{
  check_left (X "Sub(RandomNormalLike(x), RandomNormalLike(x))", "RandomNormalLike RandomNormalLike Sub");
  check_left (X "Sub(com.acme::Noise(x), com.acme::Noise(x))", "Noise Noise Sub");
  check_left ("function local::F(p) { r = Bernoulli(p); output r; }" X "Sub(local::F(x), local::F(x))",
              "F F Sub Bernoulli Bernoulli");
}

/* ONNX Runtime writes the running statistics over them. */
TEST (the_statistics_of_a_training_layer_stay_its_own)
{
  g_autoptr (DsAnalysis) analysis = simplify (
      "input x: float[N,1,3]; const one: float[1] = {1.0}; const mean: float[1] = {1.0};"
      "const var: float[1] = {1.0}; y, m, v = BatchNormalization<training_mode=1>(x, one, one, mean, var);"
      "output y; output m; output v;",
      NULL);

  g_assert_nonnull (ds_model_find_tensor (ds_analysis_get_model (analysis), "mean", NULL));
  g_assert_nonnull (ds_model_find_tensor (ds_analysis_get_model (analysis), "var", NULL));
  check_left ("input x: float[N,1,3]; input a: float[1];"
              "y, m, v = BatchNormalization<training_mode=1>(x, a, a, Identity(a), Identity(a)); output y;",
              "Identity Identity BatchNormalization");
}

TEST (surviving_nodes_keep_their_names)
{
  g_autoptr (DsAnalysis) analysis = simplify (
      X "\"mine\": y = Reshape(Identity(x), Concat<axis=0>(Shape(x), {1})); \"last\": z = Identity(Relu(y));",
      NULL);

  g_assert_cmpstr (ds_node_get_op (ds_model_find_node (ds_analysis_get_model (analysis), "mine", NULL)), ==,
                   "Reshape");
}

TEST (open_decisions_stay_open)
{
  g_autoptr (DsAnalysis) simplified =
      simplify ("input x: float[4,3]; y = Div(Identity(ReduceSum(x, {0})), 4.0);", "--dynamic x:0=n");
  g_autoptr (GBytes) bytes = ds_analysis_export_to_bytes (simplified, DS_EXPORT_DEFAULT, NULL, NULL);
  g_autoptr (DsModel) model = ds_model_new_from_bytes (bytes, NULL);
  g_autoptr (DsAnalysis) reopened = ds_analysis_new (model, NULL, NULL, NULL);
  guint count;

  ds_analysis_get_decisions (reopened, &count);
  g_assert_cmpuint (count, >, 0);
}

TEST (a_model_that_cannot_run_is_refused)
{
  g_autoptr (DsAnalysis) analysis = analyze ("Add(float[2], float[3])", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (ds_analysis_simplify (analysis, NULL, &error));
  expect_error (&error, DS_ERROR_REFUSED, "cannot run");
}
