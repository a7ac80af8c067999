/* What a freed model keeps or guesses although the file does not show that it is right. */
#include "editing.h"

#define BATCH "--dynamic x:0=N"
#define LENGTH "--dynamic x:-1=L"

TEST (a_number_that_equals_the_old_size_is_named)
{
  check_warned (
      "input x: float[2,8]; const k = 8.0; y = Div(ReduceSum(x, {1}), k);", LENGTH,
      "/y (Div) may be wrong at other sizes: “k” stays as it is, but may have been computed from L = 8");
  check_warned ("input x: float[2,8]; y = Mul(ReduceSum(x, {1}), 0.125);", LENGTH, "/y (Mul)");
  check_warned ("input x: float[2,8]; input box: float[2]; y = Mul(box, {6.0,8.0});", LENGTH, "/y (Mul)");
  check_warned ("input x: float[2,8]; const t: float[20]; y = Gather(t, {8,9,10,11,12});", LENGTH,
                "/y (Gather)");
  check_unwarned ("input x: float[2,8]; y = Div(x, 7.0);", LENGTH);
  check_unwarned ("input x: float[2,2]; y = Div(x, 2.0);", LENGTH);
}

TEST (a_batch_gives_its_size_to_no_number)
{
  check_unwarned ("input x: float[8,2]; y = Div(x, 8.0);", BATCH);
  check_unwarned ("input x: float[1,1,4]; const bias: float[1,1,4]; y = Add(x, bias);", BATCH);
  check_unwarned ("input x: float[2,7]; y = Pad(x, {0,1,0,0});", BATCH);
  check_unwarned ("input x: float[2,3,8]; y = Resize(x, , , {2,3,16});", BATCH);
  check_unwarned ("input x: float[1,8]; y = Reshape(x, {1,-1});", BATCH);
}

TEST (a_table_for_one_place_looks_like_a_bias)
{
  check_warned ("input x: float[2,1,4]; const table: float[1,1,4]; y = Add(x, table);", "--dynamic x:1=T",
                "“table” stays");
  check_unwarned ("input x: float[2,1,4]; const bias: float[4]; y = Add(x, bias);", "--dynamic x:1=T");
}

TEST (padding_that_is_uneven_or_none_may_be_computed)
{
  check_warned ("input x: float[2,8]; y = Pad(x, {0,0,0,0});", LENGTH, "/y (Pad)");
  check_warned ("input x: float[2,7]; y = Pad(x, {0,1,0,0});", LENGTH, "/y (Pad)");
  check_warned ("opset 10; input x: float[2,7]; y = Pad<pads=[0,1,0,0]>(x);", LENGTH, "“pads” stays");
  check_unwarned ("input x: float[2,7]; y = Pad(x, {0,1,0,1});", LENGTH);
}

TEST (the_size_of_a_resize_is_a_guess_unless_a_tensor_had_it)
{
  check_warned ("input x: float[1,3,8]; y = Resize(x, , , {1,3,16});", LENGTH, "is taken to mean 2*L");
  check_warned ("input x: float[8,3]; y = Resize(x, , , {16,3});", BATCH, "is taken to mean 2*N");
  check_warned ("input x: float[1,3,8]; const w: float[16,2]; y = MatMul(Resize(x, , , {1,3,16}), w);",
                LENGTH, "stays as it is");
  check_unwarned (
      "input x: float[1,3,8]; y = Resize(MaxPool<kernel_shape=[2], strides=[2]>(x), , , {1,3,8});", LENGTH);
}

TEST (a_reshape_may_not_show_where_the_axis_goes)
{
  check_unwarned ("input x: float[2,1,4]; y = Reshape(x, {2,1,-1,2});", "--dynamic x:1=T");
  check_warned ("input x: float[1,1,4]; y = Reshape(Squeeze(x, {0}), {1,-1,2});", "--dynamic x:1=T",
                "/y (Reshape)");
  check_warned ("input x: float[2,3,1,4]; y = Reshape(x, {6,1,-1});", "--dynamic x:2=T",
                "is taken to mean T");
  check_warned ("input x: float[3,4]; y = Reshape<allowzero=1>(Slice(x, {0}, {0}, {1}), {0,5,3});", BATCH,
                "/y (Reshape)");
}

TEST (indices_that_cannot_grow_are_named)
{
  check_warned ("input x: float[2,3]; const i: int64[2,3,2] = {0,2,0,0,0,1,1,2,1,0,1,1}; y = GatherND(x, i);",
                LENGTH, "“i” stays");
}

TEST (an_axis_may_turn_out_to_be_no_batch)
{
  check_warned ("input x: float[2,3,1]; y = GlobalMaxPool(x);", LENGTH, "a 1 in any node may stand for it");
  check_warned ("input x: float[2,1]; y = Add(ReduceSum(x, {1}), ReduceMax(x, {1}));", LENGTH, "(ReduceSum)");
  check_warned ("input x: float[9,4]; y = Gather(x, 0);", BATCH, "N, which therefore cannot be a batch");
  check_refused ("input x: float[9,4]; y = Gather(x, 8);", BATCH, "/y (Gather)");
  check_refused ("input x: float[2,1]; y = Softmax(x);", LENGTH, "combine different samples");
}

TEST (a_warning_in_a_loop_outlasts_its_passes)
{
  check_warned (
      "input x: float[2,1]; input trips: int64[]; const first: float[2,1];"
      "y = Loop<body=graph { input i: int64[]; input c: bool[]; input all: float[2,?]; more = Identity(c);"
      "top = ReduceMax(x, {1}); next = Concat<axis=1>(all, top); output more; output next; }>(trips, , first);",
      LENGTH, "/top (ReduceMax)");
}
