/* Axes that cannot be freed, since no choice gives a model that runs at other sizes. */
#include "editing.h"

#define BATCH "--dynamic x:0=N"
#define LENGTH "--dynamic x:-1=L"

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

TEST (other_offsets_than_those_of_rows_do_not_grow)
{
  check_refused ("input x: int64[2]; const table: float[12]; y = Gather(table, Add(x, {0,6}));", BATCH,
                 "is made for 2");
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
