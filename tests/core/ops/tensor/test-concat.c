/* Concat and Split. */
#include "check.h"

TEST (adds_up_the_axis)
{
  check ("Concat<axis=-2>(float[N,P,8], float[N,S,8])", "float[N, P + S, 8]");
  check ("Concat<axis=0>(Shape(float[N,3]), {-1})", "int64[3] = [N, 3, -1]");
  check ("Concat<axis=1>(float[N,3], float)", "float[N,?]");
}

TEST (the_other_dims_must_agree)
{
  check_conflict ("Concat<axis=0>(float[2,3], float[2,4])", "3 and 4");
  check_conflict ("Concat<axis=0>(float[2,3], float[2])", "ranks must be equal");
  check ("Concat<axis=0>(float[2,N], float[2,4])", "float[4,4]");
}

TEST (an_empty_part_is_not_compared)
{
  check ("Concat<axis=0>(float[0,7], float[2,3])", "float[2,3]");
  check_requires ("Concat<axis=1>(float[N,P], float[4,2])", "N == 4");
  check_assumes ("Concat<axis=1>(float[N,P], float[4,2])", "N == 4 or N >= 1 and P >= 1");
  check_assumes ("Concat<axis=1>(float[M,0], float[N,P])", "M == N");
  check_assumes ("Concat<axis=1>(Reshape(float[A,B], {-1,2}), float[1,2])", "A*B >= 2");
  check ("Concat<axis=0>(float[0], float)", "float");
  check (
      "ConcatFromSequence<axis=0>(SplitToSequence<axis=1>(float[1,4], Concat<axis=0>(int64[1], int64[1], {0})))",
      "float[3,?]");
}

TEST (splits_by_sizes)
{
  check ("a, b = Split<axis=1>(float[N,5], {2,3})", "float[N,2]; float[N,3]");
  check ("opset 11; a, b = Split<axis=-1, split=[1,4]>(float[N,5])", "float[N,1]; float[N,4]");
  check ("a, b = Split(Shape(float[N,3,H]), {1,2})", "int64[1] = [N]; int64[2] = [3, H]");
  check_conflict ("a, b = Split(float[5], {2,2})", "4 and 5");
}

TEST (splits_evenly)
{
  check ("opset 2; a, b = Split<axis=1>(float[N,C])", "float[N, C//2]; float[N, C//2]");
  check ("a, b = Split<num_outputs=2>(float[N])", "float[(N + 1)//2]; float[N//2]");
  check ("a, b, c = Split<num_outputs=3>(float[7])", "float[3]; float[3]; float[1]");
  check_conflict ("opset 13; a, b = Split(float[7])", "must divide");
}
