/* Slice. */
#include "check.h"

TEST (clamps_its_bounds)
{
  check ("Slice(float[N], {1}, {INT64_MAX})", "float[max(N - 1, 0)]");
  check ("Slice(float[N], {0}, {512})", "float[min(N, 512)]");
  check ("Slice(float[N], {-3}, {INT64_MAX})", "float[min(N, 3)]");
  check ("Slice(float[N], {0}, {-1})", "float[max(N - 1, 0)]");
  check ("Slice(float[5], {4}, {2})", "float[0]");
}

TEST (steps)
{
  check ("Slice(float[N,H], {0}, {INT64_MAX}, {-1}, {2})", "float[N, (H + 1)//2]");
  check ("Slice(float[N], {1}, {INT64_MAX}, {0}, {2})", "float[N//2]");
  check ("Slice(float[N], {0}, {INT64_MAX}, {0}, {INT64_MAX})", "float[min(N, 1)]");
}

TEST (runs_backwards)
{
  check ("Slice(float[N], {-1}, {INT64_MIN}, {0}, {-1})", "float[N]");
  check ("Slice(float[N], {-1}, {INT64_MAX}, {0}, {-1})", "float[N]");
  check ("Slice(float[10], {8}, {2}, {0}, {-4})", "float[2]");
  check ("Slice(Shape(float[N,3,H]), {-1}, {INT64_MIN}, {0}, {-1})", "int64[3] = [H, 3, N]");
}

TEST (takes_attributes_in_old_opsets)
{
  check ("opset 9; Slice<starts=[1], ends=[3], axes=[1]>(float[N,8])", "float[N,2]");
}

TEST (takes_computed_bounds)
{
  check ("Slice(float[512,8], {0}, Shape(float[S]))", "float[min(S, 512), 8]");
  check ("Slice(float[N,8], int64[1], int64[1], {1})", "float[N,?]");
  check ("Slice(Range(0, Size(float[N,0]), 1), {0}, {2})", "int64[0]");
}

TEST (refuses_bad_lists)
{
  check_conflict ("Slice(float[4], {0}, {4}, {0}, {0})", "step cannot be 0");
  check_conflict ("Slice(float[4,4], {0,0}, {4})", "differ in length");
}
