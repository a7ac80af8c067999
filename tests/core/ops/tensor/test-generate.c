/* Operators that make a tensor from attributes, sizes or chance. */
#include "check.h"

TEST (constants)
{
  check ("Constant<value_ints=[2,3]>()", "int64[2] = [2, 3]");
  check ("Constant<value_float=0.5>()", "float[]");
  check ("Constant<value_strings=[\"a\",\"b\"]>()", "string[2]");
  check_conflict ("Constant()", "value");
}

TEST (fills_a_shape)
{
  check ("ConstantOfShape(Shape(float[N,3]))", "float[N,3]");
  check ("ConstantOfShape<value=int64[1]{1}>({2})", "int64[2] = [1, 1]");
  check ("ConstantOfShape(int64[2])", "float[?,?]");
  check ("ConstantOfShape({1000000,1000000})", "float[1000000,1000000]");
  check_conflict ("ConstantOfShape({-1})", "negative");
}

TEST (ranges)
{
  check ("Range(0, Size(float[N]), 1)", "int64[N]");
  check ("Range(2, Size(float[N]), 3)", "int64[N//3]");
  check ("Range(Size(float[N]), 0, -2)", "int64[(N + 1)//2]");
  check ("Range(5, 0, -2)", "int64[3] = [5, 3, 1]");
  check ("Range(0.0, 1.0, 0.25)", "float[4]");
  check ("Range(3, 1, 1)", "int64[0]");
  check_conflict ("Range(0, 4, 0)", "step cannot be 0");
}

TEST (one_hot)
{
  check ("OneHot(int64[N,S], 10, {0.0,1.0})", "float[N,S,10]");
  check ("OneHot<axis=0>({1,-1}, 3, {0,5})", "int64[3,2] = [0, 0, 5, 0, 0, 5]");
}

TEST (takes_a_type_from_an_attribute)
{
  check ("EyeLike<k=1, dtype=7>(float[2,2])", "int64[2,2] = [0, 1, 0, 0]");
  check ("RandomNormal<shape=[2,3], dtype=11>()", "double[2,3]");
  check ("RandomUniformLike(float[N])", "float[N]");
  check ("Bernoulli<dtype=9>(float[N])", "bool[N]");
  check ("Multinomial<sample_size=4>(float[N,C])", "int32[N,4]");
  check ("Multinomial<sample_size=4>(float[N,C,3])", "int32[N,4]");
}
