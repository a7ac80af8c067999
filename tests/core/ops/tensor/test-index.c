/* The Gather and Scatter families. */
#include "check.h"

TEST (gathers)
{
  check ("Gather(float[100,8], int64[N,S])", "float[N,S,8]");
  check ("Gather<axis=-2>(float[N,S,8], 0)", "float[N,8]");
  check ("Gather(Shape(float[N,3,H]), {-1,0})", "int64[2] = [H, N]");
  check ("Gather(float, int64[N])", "float");
}

TEST (indices_must_lie_within_the_axis)
{
  check_conflict ("Gather(float[3], {3})", "outside an axis");
  check_requires ("Gather(float[512,8], Range(0, Size(float[S]), 1))", "S <= 512");
}

TEST (gathers_elements)
{
  check ("GatherElements<axis=1>(float[N,C], int64[N,2])", "float[N,2]");
  check ("GatherElements(Shape(float[N,H]), {1,1,0})", "int64[3] = [H, H, N]");
  check_conflict ("GatherElements(float[2,2], int64[2])", "rank");
}

TEST (gathers_tuples)
{
  check ("GatherND(float[A,B,C], int64[N,2])", "float[N,C]");
  check ("GatherND<batch_dims=1>(float[N,B,C], int64[N,K,1])", "float[N,K,C]");
  check ("GatherND(float[A,B], int64[N,K])", "float");
  check_conflict ("GatherND(float[2,2], int64[1,3])", "last dim");
}

TEST (scatters)
{
  check ("ScatterElements<axis=1>(float[N,C], int64[N,2], float[N,2])", "float[N,C]");
  check ("opset 9; Scatter(float[N], int64[2], float[2])", "float[N]");
  check ("ScatterND(Shape(float[N,H]), int64[1,1]{1}, {7})", "int64[2] = [N, 7]");
  check ("ScatterElements<reduction=\"add\">(Shape(float[N,H]), {0,0}, {1,2})", "int64[2] = [N + 3, H]");
  check_conflict ("ScatterND(float[4,3], int64[2,1], float[2,4])", "3 and 4");
  check ("TensorScatter(float[N,2,64,8], float[N,2,S,8])", "float[N,2,64,8]");
}
