/* Freeing a fixed axis. That the results are equal too is checked by tests/dynamic. */
#include "editing.h"

#define BATCH "--dynamic x:0=N"

/* Frees axis 0 of x, and tries the rewritten model with 5 there. */
static void
check_at_5 (const char *model, const char *expected)
{
  check_edited (model, BATCH " --set N=5", expected);
}

static void
check_operators (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);

  g_assert_cmpstr (list_operators (ds_analysis_get_model (analysis)), ==, expected);
}

/* What the node /y gets as its second input. */
static void
check_contents (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  const DsNode *node = ds_model_find_node (ds_analysis_get_model (analysis), "/y", NULL);
  guint count;
  g_autofree char *contents = ds_analysis_format_contents (analysis, ds_node_get_inputs (node, &count)[1]);

  g_assert_cmpstr (contents, ==, expected);
}

TEST (the_rewrites_are_listed)
{
  g_assert_cmpstr (list_rewrites ("input x: float[1,3,4]; y = Reshape(x, {1,12});", BATCH), ==,
                   "/y (Reshape): [1, 12] becomes [N, 12].");
  g_assert_cmpstr (list_rewrites ("input x: float[1,3,4]; y = Reshape(x, {-1,12});", BATCH), ==, "");
}

TEST (nodes_are_added_only_where_0_and_minus_1_cannot_serve)
{
  check_operators ("input x: float[1,3,4]; y = Reshape(x, {1,-1});", BATCH, "Reshape");
  check_operators ("input x: float[1,3,4]; y = Reshape(x, {3,4});", BATCH, "Reshape");
  check_operators ("input x: float[1,3,4]; y = Reshape<allowzero=1>(x, {1,12});", BATCH, "Reshape");
  check_operators ("input x: float[1,3,4]; y = Reshape<allowzero=1>(x, {1,-1});", BATCH,
                   "Shape Gather Concat Reshape");
  check_at_5 ("input x: float[1,3,4]; y = Reshape<allowzero=1>(x, {1,-1});", "float[5,12]");
}

TEST (the_batch_is_told_from_other_ones)
{
  check_at_5 ("input x: float[1,8]; y = Reshape(x, {1,8,1,1});", "float[5,8,1,1]");
  check_at_5 ("input x: float[1,8]; y = Reshape(Transpose(x), {2,4,1});", "float[2,4,5]");
  check_at_5 ("input x: float[1,1,8]; y = Reshape(x, {1,1,2,4});", "float[5,1,2,4]");
}

TEST (the_batch_is_followed_through_heads)
{
  check_at_5 (
      "input x: float[1,6,8]; t = Transpose<perm=[1,0,2]>(x); h = Transpose<perm=[1,0,2]>(Reshape(t, {6,2,4}));"
      "s = Softmax(MatMul(h, Transpose<perm=[0,2,1]>(h))); y = Reshape(s, {1,2,6,6}); output h; output y;",
      "float[10,6,4]; float[5,2,6,6]");
}

TEST (the_batch_is_followed_through_windows)
{
  check_at_5 (
      "input x: float[1,8,3]; const mask: float[1,4,2,3];"
      "w = Reshape(x, {4,2,3}); m = Add(Reshape(w, {1,4,2,3}), mask); y = Reshape(m, {1,8,3}); output w; output y;",
      "float[20,2,3]; float[5,8,3]");
}

TEST (a_merged_batch_comes_back_where_it_was)
{
  check_at_5 (
      "input x: float[1,6,4]; two = Concat<axis=0>(x, x); y = Reshape(Relu(Reshape(two, {12,4})), {2,6,4});",
      "float[10,6,4]");
}

TEST (a_shared_constant_is_copied)
{
  check_at_5 (
      "input x: float[1,2,3]; const w: float[6]; const k = {1,6}; a = Reshape(x, k); b = Reshape(w, k); output a; output b;",
      "float[5,6]; float[1,6]");
}

TEST (what_is_joined_to_the_batch_grows_with_it)
{
  check_at_5 ("input x: float[1,3,4]; const token: float[1,1,4]; y = Concat<axis=1>(token, x);",
              "float[5,4,4]");
  check_at_5 ("input x: float[2,3,4]; y = Concat<axis=1>(Expand(float[4]{1,2,3,4}, {2,1,4}), x);",
              "float[5,4,4]");
  check_at_5 ("input x: float[2,3]; y = Concat<axis=1>(ConstantOfShape({2,1}), x);", "float[5,4]");
  check_at_5 ("input x: float[2,3]; y = Add(x, Tile(float[1,3]{1,2,3}, {2,1}));", "float[5,3]");
  check_at_5 (
      "input x: float[2,4]; y = Add(Reshape(x, {4,2}), Reshape(Tile(float[1,4]{1,2,3,4}, {2,1}), {4,2}));",
      "float[10,2]");
}

TEST (a_first_state_grows_with_the_batch)
{
  check_at_5 ("input x: float[1,7,3]; const w: float[1,4,3]; const r: float[1,4,4]; const h: float[1,1,4];"
              "y = RNN<hidden_size=4>(Transpose<perm=[1,0,2]>(x), w, r, , , h);",
              "float[7,1,5,4]");
}

TEST (a_constant_with_a_pattern_is_continued)
{
  check_contents ("input x: int64[3]; y = Add(x, {4,5,6});", BATCH " --set N=5", "[4, 5, 6, 7, 8]");
  check_at_5 ("input x: int64[3]; y = Add(x, Range(0, 3, 1));", "int64[5]");
  check_at_5 ("input x: float[3,2]; y = Add(x, float[3,2]{1,2,1,2,1,2});", "float[5,2]");
  check_at_5 ("input x: float[3,2]; y = Add(x, float[3,2]{0,7,1,7,2,7});", "float[5,2]");
}

TEST (a_constant_is_continued_along_each_factor)
{
  check_contents ("input x: int64[1,2,1]; y = Add(Reshape(x, {2,1}), int64[2,1]{7,3});", BATCH " --set N=3",
                  "[7, 3, 7, 3, 7, 3]");
  check_contents ("input x: int64[2,2]; y = Add(Reshape(x, {4}), {7,3,7,3});", BATCH " --set N=3",
                  "[7, 3, 7, 3, 7, 3]");
  check_edited ("input x: float[1,2,3]; y = Add(Reshape(x, {1,6}), float[1,6]{0,8,16,0,8,16});",
                "--dynamic x:2=W --set W=4", "float[1,8]");
}

TEST (joined_runs_are_continued_and_cut_at_their_seams)
{
  check_contents ("input x: int64[1,3]; input z: int64[1,4]; y = Add(Concat<axis=1>(x, z), {0,1,2,5,5,5,5});",
                  "--dynamic x:1=A,z:1=B --set A=4,B=2", "[0, 1, 2, 3, 5, 5]");
  check_edited (
      "input x: float[1,3]; input z: float[1,4]; a, b = Split<axis=1>(Concat<axis=1>(x, z), {3,4});",
      "--dynamic x:1=A,z:1=B", "float[1,A]; float[1,B]");
}

TEST (offsets_into_flattened_rows_are_continued)
{
  const char *model = "input x: float[2,6]; input i: int64[2]; rows = Reshape(x, {12}); y = Add(i, {0,6});"
                      "z = Gather(rows, y);";

  check_edited (model, BATCH ",i:0=N --set N=3", "float[3]");
}

TEST (a_loop_along_the_axis_makes_a_trip_for_each_place)
{
  check_edited (
      "input x: float[2,6]; y = Loop<body=graph { input i: int64[]; input c: bool[]; more = Identity(c);"
      "place = Gather<axis=1>(x, i); output more; output place; }>(6, );",
      "--dynamic x:1=T --set T=9", "float[9,2]");
}

TEST (a_reshape_that_one_sample_did_not_need_is_put_back)
{
  const char *added = "input x: float[1,8,6]; rows = Relu(Reshape(x, {8,6})); y = Add(x, rows);";

  check_at_5 (added, "float[5,8,6]");
  expect_text (list_rewrites (added, BATCH), "“rows” is reshaped from [8*N, 6] to [N, 8, 6]");
  check_at_5 ("input x: float[1,8]; y = Squeeze(Unsqueeze(x, {0}), {1});", "float[5,8]");
}

TEST (samples_pass_through_rarer_operators)
{
  check_at_5 ("input x: float[1,3,4]; y = MeanVarianceNormalization<axes=[1,2]>(x);", "float[5,3,4]");
  check_at_5 ("input x: float[1,4]; y = Multinomial(x);", "int32[5,1]");
  check_at_5 (
      "input x: float[1,2,3]; const w: float[2,3,4]; y = com.microsoft::FusedMatMul<transBatchA=1>(x, w);",
      "float[2,5,4]");
  check_at_5 ("input x: float[1,3,4]; y = AffineGrid(Slice(x, {0,0}, {2,3}, {1,2}), {1,1,6,7});",
              "float[5,6,7,2]");
}

TEST (a_causal_mask_is_continued)
{
  check_contents ("input x: int64[2,3,3]; y = Add(x, int64[1,3,3]{0,9,9, 0,0,9, 0,0,0});",
                  "--dynamic x:1=T,x:2=T --set T=4", "[0, 9, 9, 9, 0, 0, 9, 9, 0, 0, 0, 9, 0, 0, 0, 0]");
}

TEST (an_assignment_reaches_every_sample)
{
  const char *model =
      "input x: float[1,1]; const zeros: float[1,4]; y = ScatterND(zeros, int64[1,1,2]{0,3}, x);";

  check_at_5 (model, "float[5,4]");
  check_contents (model, BATCH " --set N=3", "[0, 3, 1, 3, 2, 3]");
}

TEST (indices_into_a_flattened_batch_reach_every_sample)
{
  check_contents ("input x: float[1,3]; y = Gather(Reshape(x, {3}), int64[1,2]{0,-1});", BATCH " --set N=3",
                  "[0, 2, 3, 5, 6, 8]");
  check_contents ("input x: float[2,3]; y = Gather(Reshape(x, {6}), int64[2,2]{0,2,3,5});",
                  BATCH " --set N=3", "[0, 2, 3, 5, 6, 8]");
  check_contents ("input x: float[1,3]; y = Gather(Reshape(x, {3}), int64[1,3]{0,1,2});",
                  BATCH " --dynamic x:1=T --set N=2,T=2", "[0, 1, 2, 3]");
}

TEST (slices_and_splits_follow_the_axis)
{
  check_at_5 ("input x: float[2,3]; y = Slice(x, {0}, {2}, {0});", "float[5,3]");
  check_at_5 ("input x: float[1,3]; a, b = Split(Concat<axis=0>(x, x), {1,1});", "float[5,3]; float[5,3]");
}

TEST (any_axis_can_be_freed)
{
  const char *width = "--dynamic x:-1=W --set W=20";

  check_edited ("input x: float[1,3,8]; y = Reshape(x, {1,3,4,2});", width, "float[1,3,10,2]");
  check_edited ("input x: float[1,3,8]; y = Resize(x, , , {1,3,16});", width, "float[1,3,40]");
  check_edited ("input x: float[1,3,8]; y = Resize(x, , , {1,3,4});", width, "float[1,3,10]");
  check_edited ("input x: float[1,3,4,16]; p = MaxPool<kernel_shape=[1,4], strides=[1,4]>(x);"
                "pixels = Reshape(p, {1,3,16}); y = Resize(Reshape(pixels, {1,3,4,4}), , , {1,3,4,16});",
                "--dynamic x:-1=W --set W=22", "float[1,3,4,22]");
  check_edited ("input x: float[1,3,8]; y = Add(x, Resize(GlobalMaxPool(x), , , {1,3,8}));", width,
                "float[1,3,20]");
  check_edited ("input x: float[1,3,8]; y = Reshape(x, {1,24});", "--dynamic x:0=N,x:2=W --set N=2,W=5",
                "float[2,15]");
}

TEST (an_input_that_must_match_goes_along)
{
  const char *joined =
      "input x: float[1,3]; input z: float[1,2]; y = Concat<axis=1>(x, z); output y; output z;";
  const char *added = "input x: float[1,3]; input z: float[1,3]; y = Add(x, z); output y; output z;";

  check_at_5 (joined, "float[5,5]; float[5,2]");
  expect_text (list_rewrites (joined, BATCH), "“z” must match");
  check_at_5 (added, "float[5,3]; float[1,3]");
}

TEST (a_named_axis_may_hide_a_size)
{
  check_edited ("input x: float[N,3,4]; y = Reshape(x, {1,12});", BATCH " --set N=5", "float[5,12]");
  check_edited ("input x: float[M,3,4]; y = Flatten(x);", BATCH, "float[N,12]");
}

TEST (subgraphs_and_functions_are_rewritten)
{
  check_at_5 (
      "input x: float[1,2,3]; input c: bool[]; y = If<then_branch=graph { a = Reshape(x, {1,6}); output a: float[1,6]; },"
      "else_branch=graph { b = Reshape(Neg(x), {1,6}); output b; }>(c);",
      "float[5,6]");
  check_at_5 (
      "function local::F(p) { r = Reshape(p, {1,6}); output r; }"
      "input x: float[1,2,3]; const w: float[6]; a = local::F(x); b = local::F(w); output a; output b;",
      "float[5,6]; float[1,6]");
  check_at_5 ("input x: float[1,3]; input trips: int64[]; const first: float[1,3];"
              "y = Loop<body=graph { input i: int64[]; input c: bool[]; input sum: float[1,3];"
              "more = Identity(c); next = Add(sum, x); output more; output next; }>(trips, , first);",
              "float[5,3]");
}

TEST (a_loop_state_grows_once_and_keeps_its_samples)
{
  const char *rewrites = list_rewrites (
      "input x: float[1,3]; input trips: int64[]; const first: float[1,3];"
      "y = Loop<body=graph { input i: int64[]; input c: bool[]; input state: float[1,3]; more = Identity(c);"
      "next = Slice(Concat<axis=1>(state, x), {1}, {4}, {1}); output more; output next; }>(trips, , first);",
      BATCH);

  g_assert_cmpstr (rewrites, ==, "/y (Loop): “first” grows from [1, 3] to [N, 3].");
}

TEST (old_declarations_raise_no_warning)
{
  g_autoptr (DsAnalysis) analysis = analyze (
      "input x: float[1,3]; a = Relu(x); declare a: float[1,3]; y = Neg(a); output y: float[1,3];", BATCH);
  guint count;

  ds_analysis_get_problems (analysis, &count);
  g_assert_cmpuint (count, ==, 0);
}

TEST (the_static_corpus_models_take_any_batch)
{
  static const char *const names[] = { "models/shufflenet-static", "models/vit-static" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (DsModel) model = corpus_model (names[i]);
      g_autoptr (DsEdits) edits = parse_edits ("--dynamic image:0=batch --set batch=3");
      g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, edits, NULL, NULL);
      guint count;
      const DsTensor *output =
          ds_graph_get_outputs (ds_model_get_graph (ds_analysis_get_model (analysis)), &count)[0];

      ds_analysis_get_problems (analysis, &count);
      g_assert_cmpuint (count, ==, 0);
      g_assert_cmpstr (ds_analysis_get_dim (analysis, output, 0, NULL), ==, "3");
    }
}
