/* Reductions, ArgMax, ArgMin and running totals. */
#include "check.h"

TEST (takes_axes_from_an_input_or_an_attribute)
{
  check ("ReduceMean(float[N,3,H], {-1})", "float[N,3,1]");
  check ("ReduceL2<keepdims=0>(float[N,3,H], {0,2})", "float[3]");
  check ("opset 13; ReduceMax<axes=[1], keepdims=0>(float[N,3,H])", "float[N,H]");
  check_conflict ("ReduceSum(float[2,3], {2})", "axis");
}

TEST (no_axes_means_all_or_none)
{
  check ("ReduceSum(float[N,3])", "float[1,1]");
  check ("ReduceSum<keepdims=0>(float)", "float[]");
  check ("ReduceSum<noop_with_empty_axes=1>(float[N,3])", "float[N,3]");
}

TEST (unknown_axes_leave_the_rank)
{
  check ("ReduceMean(float[N,1,H], int64[1])", "float[?,1,?]");
  check ("ReduceMean<keepdims=0>(float[N,3,H], int64[1])", "float[?,?]");
  check ("ReduceMean(float, {1})", "float");
  check ("ReduceMean<keepdims=0>(float[0,3], int64[1])", "float");
}

TEST (follows_sizes)
{
  check ("ReduceProd(Shape(float[N,3,H]))", "int64[1] = [3*N*H]");
  check ("ReduceMax<keepdims=0>(Shape(float[N,H]))", "int64[] = [max(N, H)]");
  check ("ReduceSum(ConstantOfShape<value=int64[1]{1}>(Shape(float[N])))", "int64[1] = [N]");
  check ("CumSum<exclusive=1>(Shape(float[N,3,H]), 0)", "int64[3] = [0, N, N + 3]");
  check ("CumProd(Shape(float[N,3]), 0)", "int64[2] = [N, 3*N]");
}

TEST (finds_positions)
{
  check ("ArgMax<axis=1, keepdims=0>(float[N,C])", "int64[N]");
  check ("ArgMin<select_last_index=1>({1,5,1})", "int64[1] = [2]");
  check_conflict ("ArgMax<axis=1>(float[2,0])", "cannot be empty");
}

TEST (an_empty_result_needs_no_elements) { check_requires ("ArgMin<axis=2, keepdims=0>(float[N,3,N])", ""); }
