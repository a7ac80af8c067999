/* Functions of one element, and casts. */
#include "check.h"

TEST (keep_the_shape)
{
  check ("Sigmoid(float16[N,3])", "float16[N,3]");
  check ("IsNaN(float[N])", "bool[N]");
  check ("Softmax<axis=-1>(float[N,3])", "float[N,3]");
  check ("a, b = Dropout(float[N,3])", "float[N,3]; bool[N,3]");
  check ("Relu(float)", "float");
  check_conflict ("Softmax<axis=2>(float[N,3])", "axis");
}

TEST (casts_set_the_type)
{
  check ("Cast<to=10>(float[N])", "float16[N]");
  check ("Cast<to=22>(float[N])", "int4[N]");
  check ("CastLike(float[N], int8[3])", "int8[N]");
  check ("opset 5; Cast<to=\"INT32\">(float[N])", "int32[N]");
  check ("BitCast<to=6>(float[N])", "int32[N]");
  check_conflict ("BitCast<to=7>(float[N])", "differ in width");
}

TEST (narrow_integers_wrap_around)
{
  check ("Cast<to=2>({300,-1})", "uint8[2] = [44, 255]");
  check ("Cast<to=7>(Cast<to=2>(Shape(float[N])))", "int64[1] = [N % 256]");
}

TEST (follows_sizes_through_floats)
{
  check ("Cast<to=7>(Ceil(Div(Cast<to=1>(Shape(float[N])), 4.0)))", "int64[1] = [(N + 3)//4]");
  check ("Cast<to=7>(Floor(Mul(Cast<to=1>({10}), 0.7)))", "int64[1] = [7]");
  check ("Cast<to=7>(Round({0.5,1.5,2.5}))", "int64[3] = [0, 2, 2]");
  check ("Cast<to=7>(Sqrt({196.0}))", "int64[1] = [14]");
}

TEST (follows_signs_and_limits)
{
  check ("Abs(Sub(Shape(float[N]), {3}))", "int64[1] = [abs(N - 3)]");
  check ("Clip(Shape(float[N]), 2, 5)", "int64[1] = [min(max(N, 2), 5)]");
  check ("Sign({-4,0,9})", "int64[3] = [-1, 0, 1]");
}
