/* Which decisions --dynamic leaves open, and their defaults. tests/dynamic runs the results. */
#include "editing.h"

#define BATCH "--dynamic x:0=N"
#define LENGTH "--dynamic x:-1=L"
#define SAME_PADDED                                                                                          \
  "input x: float[1,1,8]; const w: float[1,1,3]; a = Conv<strides=[2], pads=[0,1]>(x, w);"                   \
  "p = Pad(a, {0,0,0,0,0,1}); y = Conv<strides=[2], kernel_shape=[3]>(p, w);"

TEST (a_mean_is_found_at_every_old_size)
{
  static const int sizes[] = { 2, 3, 4, 5, 31, 32, 64, 1000 };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autofree char *last =
          g_strdup_printf ("input x: float[7,%d]; y = Div(ReduceSum(x, {1}), %d.0);", sizes[i], sizes[i]);
      g_autofree char *first = g_strdup_printf (
          "input x: float[%d,7]; s = ReduceSum(x, {0}); y = Div(s, %d.0);", sizes[i], sizes[i]);

      check_open (last, LENGTH, "/y:B=follow");
      check_open (first, BATCH, "/s:axis=keep /y:B=follow");
    }
  check_open ("input x: float[2,8]; y = Mul(ReduceSum(x, {1}), 0.125);", LENGTH, "/y:B=follow");
  check_open ("input x: float[2,8]; y = Div(ReduceSum(x, {1}), 7.0);", LENGTH, "/y:B=follow");
  check_open ("input x: float[1,3,4,5]; y = Div(ReduceSum(x, {1,2,3}), 60.0);", "--dynamic x:2=H,x:3=W",
              "/y:B=follow");
}

TEST (a_mean_is_found_in_any_form)
{
  const char *seq = "--dynamic x:1=seq";

  check_open ("input x: float[1,3,64]; y = Div(MatMul(x, Transpose<perm=[0,2,1]>(x)), 192.0);", LENGTH,
              "/y:B=follow");
  check_open ("input x: float[2,6,5]; y = Div(ReduceSum(ReduceSum(x, {2}), {1}), 30.0);", seq, "/y:B=follow");
  check_open ("input x: float[2,6,5]; a = Div(x, 30.0); y = ReduceSum(a, {1,2});", seq, "/a:B=keep");
  check_open ("input x: float[2,6,5]; y = Div(ReduceSum(x, {1}), 42.0);", seq, "/y:B=keep");
  check_open ("input x: float[2,6,5]; y = Div(ReduceSum(x, {1}), -6.0);", seq, "/y:B=follow");
  check_open ("input x: float[2,8,5]; y = Mul(ReduceSum(x, {1}), -0.125);", seq, "/y:B=follow");
}

TEST (a_table_of_the_old_length_need_not_have_to_match)
{
  const char *sides = "--dynamic x:2=H,x:3=W";

  check_open ("input x: float[1,2,4,5]; const g: float[1,4,5,2]; y = GridSample(x, g);", sides,
              "/y:grid=keep");
  check_open ("input x: float[2,6]; const z: float[2,6]; y = Concat<axis=1>(x, z);", LENGTH,
              "/y:input1=keep");
  check_open ("input x: float[1,6]; c = ConstantOfShape({6,6}); y = Mul(x, ReduceSum(Trilu(c), {0}));",
              LENGTH, "/c:input=keep");
  check_open ("input x: float[2,6]; y = Div(ReduceSum(x, {1}), 2.4494897);", LENGTH, "/y:B=keep");
  check_open ("input x: float[1,4]; y = Flatten<axis=0>(x);", BATCH, "y:order=keep");
  check_edited ("input x: float[1,2,4,4]; p, i = MaxPool<kernel_shape=[2,2], strides=[2,2]>(x);"
                "y = MaxUnpool<kernel_shape=[2,2], strides=[2,2]>(p, i, {1,2,4,4});",
                sides, "float[1,2,H,W]");
}

TEST (what_may_also_stay_is_not_proved)
{
  check_open ("input x: float[1,6]; const w: float[7,2]; p = Pad(x, {0,0,0,1}); y = MatMul(p, w);", LENGTH,
              "/p:pads=follow");
  check_open ("input x: float[2,1,3]; y = Tile(x, {1,3,1});", LENGTH, "/y:repeats=keep");
  check_open ("input x: float[2,1,3]; y = Expand(x, {2,3,3});", LENGTH, "/y:shape=keep");
  check_open ("input x: float[2,3]; input i: int64[2,3]; const u: float[2,3]; y = ScatterElements(x, i, u);",
              LENGTH, "/y:indices=follow");
  check_open ("input x: float[1,6,3]; y = Reshape(x, {1,-1,6,3});", BATCH ",x:2=L", "/y:shape=follow");
  check_open (
      "input x: float[1,2,6]; const w: float[2,2,2]; p = Pad(x, {0,0,0,0,0,0}); y = Conv<pads=[1,0]>(p, w);",
      LENGTH, "/p:pads=keep");
}

TEST (only_a_plain_count_proves_how_it_goes_on)
{
  check_open ("input x: float[2,4]; y = Add(x, {0.0,1.0,2.0,3.0});", LENGTH, "");
  check_open ("input x: float[2,4]; y = Add(x, {-2.0,-1.0,0.0,1.0});", LENGTH, "/y:B=follow");
  check_open ("input x: float[2,4]; y = Add(x, {0.0,2.0,4.0,6.0});", LENGTH, "/y:B=follow");
}

TEST (any_operator_may_hold_a_place_at_the_end)
{
  check_open ("input x: float[2,6]; y = ReverseSequence<batch_axis=0, time_axis=1>(x, {6,6});", LENGTH,
              "/y:sequence_lens=keep");
  check_open ("input x: float[2,6]; y = GatherElements<axis=1>(x, int64[2,1]{5,5});", LENGTH,
              "/y:indices=keep");
  check_open ("input x: float[2,6]; y = SequenceAt(SplitToSequence<axis=1>(x), 5);", LENGTH,
              "/y:position=keep");
  check_open ("input x: float[2,6]; y, i = TopK(x, {5});", LENGTH, "/y:K=keep");
  check_open ("input x: float[2,6]; y, i = TopK(x, {2});", LENGTH, "");
  check_open ("input x: float[2,6]; y = Slice(x, {-1}, {-7}, {1}, {-1});", LENGTH, "/y:ends=follow");
}

TEST (any_other_number_that_equals_a_size_is_kept)
{
  check_open ("input x: float[2,8]; y = Div(x, 8.0);", LENGTH, "/y:B=keep");
  check_open ("input x: float[64,3]; y = Div(x, 64.0);", BATCH, "/y:B=keep");
  check_open ("input x: float[2,8]; input box: float[2]; y = Mul(box, {6.0,8.0});", LENGTH, "/y:B=keep");
  check_open ("input x: float[1,1,4,5]; y = Mul(x, 0.05);", "--dynamic x:2=H,x:3=W", "/y:B=keep");
  check_open ("input x: float[1,1,4,5]; y = Mul(x, 1.25);", "--dynamic x:2=H,x:3=W", "/y:B=keep");
  check_open ("opset 9; input x: float[2,8]; y = Clip<max=8.0>(x);", LENGTH, "/y:max=keep");
  check_open ("input x: float[2,8]; y = ConstantOfShape({8});", LENGTH, "/y:input=keep y:rows=keep");
}

TEST (what_does_not_meet_the_axis_raises_nothing)
{
  check_open ("input x: float[2,8]; y = Div(x, 7.0);", LENGTH, "");
  check_open ("input x: float[2,8]; y = Mul(x, 0.5);", BATCH, "");
  check_open ("input x: float[1,6,8]; y = Pad(x, {0,0,0,0,2,0});", LENGTH, "");
  check_open ("input x: float[1,16,8]; y = Slice(x, {0}, {8}, {1});", LENGTH, "");
  check_open ("input x: float[2,7]; y = Pad(x, {0,1,0,0});", BATCH, "");
  check_open ("input x: float[2,3,8]; y = Resize(x, , , {2,3,16});", BATCH, "");
}

TEST (a_batch_of_one_is_taken_for_granted)
{
  check_open ("input x: float[1,1,4]; const bias: float[1,1,4]; y = Add(x, bias);", BATCH, "");
  check_open ("input x: float[1,8]; y = Reshape(x, {1,-1});", BATCH, "");
  check_open ("input x: float[1,4]; y = Squeeze(x, {0});", BATCH, "");
  check_open ("input x: float[4,8]; y = Reshape(x, {4,-1});", BATCH, "/y:shape=follow");
}

TEST (working_across_samples_is_open_at_every_old_size)
{
  check_open ("input x: float[1,4]; y = Softmax<axis=0>(x);", BATCH, "/y:axis=keep");
  check_open ("input x: float[2,4]; y = Softmax<axis=0>(x);", BATCH, "/y:axis=keep");
  check_open ("input x: float[5,2,4]; y = Softmax<axis=1>(x);", "--dynamic x:1=batch", "/y:axis=keep");
  check_open ("input x: float[9,4]; y = Gather(x, 0);", BATCH, "/y:axis=keep");
  check_open ("input x: float[1,4]; y = ReduceSum(x);", BATCH, "/y:axis=keep");
  check_open ("input x: float[1,4]; y = Softmax(Reshape(x, {4}));", BATCH, "/y:axis=keep");
  check_open ("input x: float[1,1]; y = Add(x, Transpose(x));", BATCH, "/y:axis=keep");
  check_open ("input x: float[1,4]; y = Sub(Unsqueeze(x, {1}), x);", BATCH, "/y:axis=keep");
  check_open ("input x: float[1,3,4,4]; y = MeanVarianceNormalization(x);", BATCH, "/y:axis=keep");
  check_open ("input x: float[1,4]; y = NonZero(x);", BATCH, "/y:axis=keep");
  check_open ("input x: float[2,6]; y = Gather(x, {1,0});", BATCH, "/y:indices=keep /y:axis=keep");
}

TEST (samples_are_not_moved_aside_to_dodge_a_warning)
{
  const char *model = "input x: float[1,4,2]; y = Softmax<axis=0>(Reshape(x, {1,2,4}));";

  check_open (model, BATCH, "/y:axis=keep");
  check_edited (model, BATCH, "float[N,2,4]");
  check_open ("input x: float[1,5]; y = Softmax<axis=0>(Reshape(x, {1,1,5}));", BATCH, "y:order=keep");
}

TEST (one_place_shows_nothing_of_how_places_interact)
{
  check_open ("input x: float[2,1,4]; s = MatMul(x, Transpose<perm=[0,2,1]>(x)); y = Softmax(s);",
              "--dynamic x:1=T", "/s:axis=keep");
  check_open ("input x: float[2,3,1]; y = GlobalMaxPool(x);", LENGTH, "/y:axis=keep");
  check_open ("input x: float[2,1,4]; const table: float[1,1,4]; y = Add(x, table);", "--dynamic x:1=T",
              "/y:B=keep");
  check_open ("input x: float[2,1,4]; const bias: float[4]; y = Add(x, bias);", "--dynamic x:1=T", "");
}

TEST (places_near_the_end_follow_it)
{
  check_open ("input x: float[2,40]; y = Gather<axis=1>(x, 39);", LENGTH, "/y:indices=follow");
  check_open ("input x: float[2,40]; y = Slice(x, {0}, {38}, {1});", LENGTH, "/y:ends=follow");
  check_edited ("input x: float[2,40]; y = Slice(x, {0}, {38}, {1});", LENGTH, "float[2,max(L-2,0)]");
  check_edited ("opset 9; input x: float[2,40]; y = Slice<starts=[0], ends=[40], axes=[1]>(x);", LENGTH,
                "float[2,L]");
  check_open ("input x: float[2,40]; y = Slice(x, {1}, {4}, {1});", LENGTH, "");
  check_open ("input x: float[2,8]; const t: float[20]; y = Gather(t, {8,9,10,11,12});", LENGTH,
              "/y:start=follow");
}

TEST (indices_that_cannot_grow_are_kept)
{
  check_open ("input x: float[2,3]; const i: int64[2,3,2] = {0,2,0,0,0,1,1,2,1,0,1,1}; y = GatherND(x, i);",
              LENGTH, "/y:indices=keep");
  check_open ("input x: float[2,6]; y = Gather(Reshape(x, {12}), {0,7});", LENGTH, "/y:indices=keep");
  check_open ("input x: float[2,6]; input i: int64[2]; y = Gather(Reshape(x, {12}), Add(i, {0,6}));",
              LENGTH " --decide '*:B=keep'", "/y:indices=keep");
}

TEST (a_pool_may_be_global_or_adaptive)
{
  check_open ("input x: float[1,2,7]; y = AveragePool<kernel_shape=[7]>(x);", LENGTH, "/y:window=follow");
  check_open ("input x: float[1,2,30]; y = MaxPool<kernel_shape=[10], strides=[10]>(x);", LENGTH,
              "/y:window=follow");
  check_open ("input x: float[1,2,30]; y = MaxPool<kernel_shape=[3], strides=[3]>(x);", LENGTH,
              "/y:window=keep");
  check_open ("input x: float[1,2,30]; y = MaxPool<kernel_shape=[2], strides=[2]>(x);", LENGTH, "");
  check_edited ("input x: float[1,2,30]; y = MaxPool<kernel_shape=[10], strides=[10]>(x);", LENGTH,
                "float[1,2,3]");
}

TEST (a_later_node_may_prove_a_decision)
{
  check_open (
      "input x: float[1,2,7]; const w: float[2,5]; y = MatMul(Flatten(AveragePool<kernel_shape=[7]>(x)), w);",
      LENGTH, "");
  check_open ("input x: float[1,3,8]; const w: float[16,2]; y = MatMul(Resize(x, , , {1,3,16}), w);", LENGTH,
              "");
  check_open (
      "input x: float[1,3,8]; y = Add(x, Resize(MaxPool<kernel_shape=[2], strides=[2]>(x), , , {1,3,8}));",
      LENGTH, "");
  check_open ("input x: float[1,3,8]; y = Resize(MaxPool<kernel_shape=[2], strides=[2]>(x), , , {1,3,8});",
              LENGTH, "/y:sizes=follow");
}

TEST (two_decisions_do_not_prove_each_other)
{
  check_open (
      "input x: float[1,3,8]; a = Resize(x, , , {1,3,16}); b = Resize<mode=\"linear\">(Relu(x), , , {1,3,16}); y = Concat<axis=1>(a, b);",
      LENGTH, "/a:sizes=follow /b:sizes=follow");
}

TEST (padding_may_have_been_computed)
{
  check_open (SAME_PADDED, LENGTH, "/a:pads=follow /p:pads=follow");
  check_edited (SAME_PADDED, LENGTH, "float[1,1,(L+3)//4]");
  check_open ("input x: float[2,7]; y = Pad(x, {0,0,0,1});", LENGTH, "/y:pads=keep");
  check_open ("input x: float[2,8]; y = Pad(x, {0,0,0,0});", LENGTH, "/y:pads=keep");
  check_open ("opset 10; input x: float[2,7]; y = Pad<pads=[0,1,0,0]>(x);", LENGTH, "/y:pads=keep");
  check_open ("input x: float[2,7]; y = Pad(x, {0,1,0,1});", LENGTH, "");
}

TEST (padding_does_not_matter_at_the_sizes_that_it_fits)
{
  check_open (SAME_PADDED, LENGTH " --assume 'L % 4 == 0'", "");
  check_open (SAME_PADDED, LENGTH " --set L=20", "");
  check_open (SAME_PADDED, LENGTH " --set L=10", "/p:pads=follow");
}

TEST (a_reshape_may_not_show_where_the_axis_goes)
{
  check_open ("input x: float[1,3,8]; y = Reshape(x, {1,3,4,2});", LENGTH, "/y:windows=follow");
  check_edited ("input x: float[1,3,8]; y = Reshape(x, {1,3,4,2});",
                LENGTH " --decide /y:windows=keep --set L=20", "float[1,3,4,5]");
  check_open ("input x: float[2,3,1,4]; y = Reshape(x, {6,1,-1});", "--dynamic x:2=T", "/y:shape=follow");
  check_open ("input x: float[1,4,1,1]; y = Reshape(x, {1,1,1,4});", "--dynamic x:2=T",
              "/y:transpose=follow");
  check_open ("input x: float[1,1,4,5]; y = Reshape(x, {1,4,5,1});", "--dynamic x:2=H,x:3=W", "");
}

TEST (the_ends_of_the_model_are_looked_at)
{
  check_open ("input x: float[1,3]; input z: float[1,3]; y = Add(x, z);", BATCH, "z:N=keep");
  check_open ("input x: float[1,3]; y = Reshape(Transpose(x), {3});", BATCH, "y:order=keep");
  check_open ("input x: float[2,5]; const t: float[5] = {3,1,4,1,6}; y = Identity(t); output x; output y;",
              LENGTH, "y:rows=keep");
  check_open (
      "input x: float[1,1,2,3]; const t: float[18,4] = external; y = Identity(t); output x; output y;",
      "--dynamic x:2=H,x:3=W", "y:rows=keep");
  check_open ("input x: float[2,5]; y = Identity(5); output x; output y;", LENGTH, "y:value=keep");
  check_open ("input x: float[2,5]; y = Resize({5.0}, , , {3}); output x; output y;", LENGTH, "y:value=keep");
}

TEST (a_decision_in_a_loop_outlasts_its_passes)
{
  check_open (
      "input x: float[2,1]; input trips: int64[]; const first: float[2,3];"
      "y = Loop<body=graph { input i: int64[]; input c: bool[]; input all: float[2,?]; more = Identity(c);"
      "top = ReduceMax(x, {1}); next = Concat<axis=1>(all, top); output more; output next; }>(trips, , first);",
      LENGTH, "/top:axis=keep");
}
