/* Axes that cannot be freed. A model that runs and gives wrong results is worse than a refusal. */
#include "editing.h"

#define BATCH "--dynamic x:0=N"
#define LENGTH "--dynamic x:-1=L"
#define SAME_PADDED                                                                                          \
  "input x: float[1,1,8]; const w: float[1,1,3]; a = Conv<strides=[2], pads=[0,1]>(x, w);"                   \
  "y = Conv<strides=[2], kernel_shape=[3]>(Pad(a, {0,0,0,0,0,1}), w);"

TEST (weights_of_a_fixed_size_are_named)
{
  check_refused ("input x: float[1,4]; const w: float[4,2]; y = MatMul(x, w);", LENGTH, "/y (MatMul)");
  check_refused ("input x: float[1,4]; const table: float[4] = {3,1,4,1}; y = Add(x, table);", LENGTH,
                 "“table” is made for 4");
  check_refused ("input x: float[1,4]; const table: float[4] = external; y = Add(x, table);", LENGTH,
                 "“table” is made for 4");
}

TEST (a_narrow_range_is_not_freedom)
{
  check_refused (
      "input x: float[1,1,8]; const w: float[4,2]; y = MatMul(MaxPool<kernel_shape=[2], strides=[2]>(x), w);",
      LENGTH, "/y (MatMul)");
}

TEST (samples_are_never_mixed)
{
  check_refused ("input x: float[1,4]; y = ReduceSum(x);", BATCH, "combine different samples");
  check_refused ("input x: float[1,4]; y = Softmax<axis=0>(x);", BATCH, "combine different samples");
  check_refused ("input x: float[1,4]; y = Softmax(Reshape(x, {4}));", BATCH, "combine different samples");
  check_refused ("input x: float[1,1]; y = Add(x, Transpose(x));", BATCH, "in different places");
  check_refused ("input x: float[1,4]; y = Sub(Unsqueeze(x, {1}), x);", BATCH, "in different places");
  check_refused ("input x: float[1,3,4,4]; y = MeanVarianceNormalization(x);", BATCH,
                 "combine different samples");
  check_refused ("input x: float[1,4]; y = NonZero(x);", BATCH, "not known to keep the samples");
}

TEST (samples_are_never_dropped)
{
  check_refused ("input x: float[1,4]; y = Gather(x, 0);", BATCH, "fixed places");
  check_refused ("input x: float[1,4]; y = Squeeze(x, {0});", BATCH, "/y (Squeeze)");
  check_refused ("input x: float[1,4,1]; y = Softmax<axis=0>(Squeeze(x));", BATCH, "rank of its output");
}

TEST (one_token_shows_no_mask)
{
  check_refused ("input x: float[2,1,4]; y = Softmax(MatMul(x, Transpose<perm=[0,2,1]>(x)));",
                 "--dynamic x:1=seq", "stands in the way");
}

TEST (numbers_that_may_be_the_old_size_are_doubted)
{
  check_refused ("input x: float[2,40]; y = Div(ReduceSum(x, {1}), 40.0);", LENGTH, "its 40 should change");
  check_refused ("input x: float[2,40]; y = Gather<axis=1>(x, 39);", LENGTH, "its 39 should change");
  check_refused ("input x: float[2,40]; y = Slice(x, {0}, {38}, {1});", LENGTH, "its 38 should change");
  check_refused ("input x: float[1,2,7]; y = AveragePool<kernel_shape=[7]>(x);", LENGTH,
                 "its 7 should change");
  check_refused ("input x: float[1,2,40]; y = Resize(x, , , {1,2,33});", LENGTH, "its 33 should change");
  check_edited ("input x: float[2,40]; y = Slice(x, {1}, {4}, {1});", LENGTH " --set L=9", "float[2,3]");
}

TEST (offsets_into_rows_are_doubted_when_the_rows_grow)
{
  check_refused ("input x: float[2,6]; input i: int64[2]; y = Gather(Reshape(x, {12}), Add(i, {0,6}));",
                 LENGTH, "its 6 should change");
  check_refused ("input x: float[2,6]; y = Gather(Reshape(x, {12}), {0,7});", LENGTH, "its 6 should change");
}

TEST (other_offsets_than_those_of_rows_do_not_grow)
{
  check_refused ("input x: int64[2]; const table: float[12]; y = Gather(table, Add(x, {0,6}));", BATCH,
                 "is made for 2");
}

TEST (indices_that_are_not_all_places_do_not_grow)
{
  check_refused ("input x: float[2,3]; y = Gather(Reshape(x, {6}), {0,1});", BATCH, "fixed places");
  check_refused ("input x: float[2,6]; y = Gather(x, {1,0});", BATCH, "fixed places");
  check_refused ("input x: float[2,6]; y = Gather(x, {0,0});", BATCH, "fixed places");
}

TEST (computed_padding_needs_sizes_that_it_fits)
{
  check_refused (SAME_PADDED, LENGTH, "--assume 'L % 4 == 0'");
  check_refused (SAME_PADDED, LENGTH " --set L=10", "--assume 'L % 4 == 0'");
  check_edited (SAME_PADDED, LENGTH " --assume 'L % 4 == 0'", "float[1,1,L//4]");
  check_edited (SAME_PADDED, LENGTH " --set L=20", "float[1,1,5]");
  check_refused ("input x: float[2,7]; y = Pad(x, {0,0,0,1});", LENGTH, "--assume 'L % 8 == 7'");
  check_edited ("input x: float[2,7]; y = Pad(x, {0,1,0,1});", LENGTH, "float[2,L+2]");
}

TEST (an_unknown_operator_needs_its_new_type)
{
  const char *model =
      "input x: float[1,4]; a = com.acme::Mine(x); declare a: float[1,2,3]; y = Reshape(a, {1,6});";

  check_refused (model, BATCH, "--declare");
  check_edited (model, BATCH " --declare a=float[N,2,3] --set N=5", "float[5,6]");
}

TEST (the_axis_must_exist_and_have_one_size)
{
  check_bad_edit ("input x: float[1,4]; y = Relu(x);", "--dynamic x:2=N", "no axis 2");
  check_bad_edit ("input x: float; y = Relu(x);", BATCH, "rank of “x” is unknown");
  check_bad_edit ("input x: float[1,4]; y = Relu(x);", "--dynamic x:0=N,x:1=N", "cannot stand for both");
}
