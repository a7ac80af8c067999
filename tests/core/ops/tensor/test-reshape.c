/* Shape, Size, Reshape, Flatten, Squeeze, Unsqueeze and the permutations. */
#include "check.h"

TEST (measures)
{
  check ("Shape(float[N,3,H])", "int64[3] = [N, 3, H]");
  check ("Shape<start=-2, end=9>(float[N,3,H])", "int64[2] = [3, H]");
  check ("Shape<start=2, end=1>(float[N,3,H])", "int64[0]");
  check ("Shape(float)", "int64[?]");
  check ("Size(float[N,3])", "int64[] = [3*N]");
}

TEST (flattens)
{
  check ("Flatten<axis=2>(float[N,3,H,W])", "float[3*N, H*W]");
  check ("Flatten<axis=0>(float[N,3])", "float[1, 3*N]");
  check ("Flatten<axis=2>(float[N,3])", "float[3*N, 1]");
  check ("Flatten<axis=-1>(float[N,3,H])", "float[3*N, H]");
  check ("Flatten(float)", "float[?,?]");
}

TEST (solves_the_minus_one)
{
  check ("Reshape(float[N,S,768], {0,-1,12,64})", "float[N,S,12,64]");
  check ("Reshape(float[N,6], {-1,4})", "float[3*N//2, 4]");
  check_requires ("Reshape(float[N], {-1,4})", "N % 4 == 0");
  check ("Reshape(float[1,1], int64[0]{})", "float[]");
  check ("opset 4; Reshape<shape=[0,-1]>(float[N,2,3])", "float[N,6]");
}

TEST (takes_a_computed_target)
{
  check ("input x: float[N,S,8]; Reshape(x, Concat<axis=0>(Shape<end=2>(x), {2,4}))", "float[N,S,2,4]");
  check ("Reshape(float, {2,3})", "float[2,3]");
  check ("Reshape(float[N], int64[3])", "float[?,?,?]");
}

TEST (zero_copies_unless_allowed)
{
  check ("Reshape(float[2,0,3], {0,0,3})", "float[2,0,3]");
  check ("Reshape<allowzero=1>(float[2,0,3], {0,6})", "float[0,6]");
}

TEST (refuses_a_target_that_cannot_fit)
{
  check_conflict ("Reshape(float[2,3], {4,2})", "6 and 8");
  check_conflict ("Reshape(float[2,3], {-1,4})", "do not divide");
  check_conflict ("Reshape(float[2,3], {-1,-1})", "more than once");
}

TEST (squeezes)
{
  check ("Squeeze(float[N,1,3,1], {1,-1})", "float[N,3]");
  check ("Squeeze(float[1,3,1])", "float[3]");
  check ("opset 11; Squeeze<axes=[0]>(float[1,N])", "float[N]");
  check ("Squeeze(float[N,3])", "float");
  check_requires ("Squeeze(float[N,3], {0})", "N == 1");
  check_conflict ("Squeeze(float[2,3], {0})", "only size 1");
}

TEST (a_later_node_sees_both_ranks_of_an_open_squeeze)
{
  check ("Reshape(Squeeze(float[N,1,3]), {-1})", "float[3*N]");
  check ("Add(Squeeze(float[N,1]), float[N,N])", "float[N,N]");
}

TEST (unsqueezes)
{
  check ("Unsqueeze(float[N,3], {-1,0})", "float[1,N,3,1]");
  check ("opset 11; Unsqueeze<axes=[1]>(float[N])", "float[N,1]");
  check_conflict ("Unsqueeze(float[N], {1,1})", "twice");
}

TEST (transposes)
{
  check ("Transpose<perm=[0,2,1]>(float[N,3,H])", "float[N,H,3]");
  check ("Transpose(float[N,3,H])", "float[H,3,N]");
  check ("Transpose<perm=[1,0]>(float)", "float[?,?]");
  check ("Transpose(Reshape(Shape(float[A,B,C,D]), {2,2}))", "int64[2,2] = [A, C, B, D]");
  check_conflict ("Transpose<perm=[1,0]>(float[1,2,3])", "rank 3");
}

TEST (moves_blocks)
{
  check ("SpaceToDepth<blocksize=2>(float[N,3,H,W])", "float[N, 12, H//2, W//2]");
  check ("DepthToSpace<blocksize=2>(float[N,12,H,W])", "float[N, 3, 2*H, 2*W]");
  check_conflict ("DepthToSpace<blocksize=2>(float[N,6,H,W])", "must divide");
  check ("ReverseSequence(float[S,N,3], int64[N])", "float[S,N,3]");
}
