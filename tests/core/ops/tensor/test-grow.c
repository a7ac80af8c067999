/* Expand, Tile, Pad and CenterCropPad. */
#include "check.h"

TEST (expands_both_ways)
{
  check ("Expand(float[N,1], {2,1,4})", "float[2,N,4]");
  check ("Expand(float[3,4], {1})", "float[3,4]");
  check ("Expand(float[1,1], Shape(float[N,S]))", "float[N,S]");
  check_conflict ("Expand(float[3], {4})", "do not broadcast");
}

TEST (tiles)
{
  check ("Tile(float[N,3], {2,0})", "float[2*N, 0]");
  check ("Tile(float[1,3], Shape(float[N,H]))", "float[N, 3*H]");
  check ("Tile(Shape(float[N,3]), {2})", "int64[4] = [N, 3, N, 3]");
  check_conflict ("Tile(float[2,3], {2})", "rank");
}

TEST (pads)
{
  check ("Pad(float[N,H], {0,1,0,2})", "float[N, H + 3]");
  check ("Pad(float[N,H], {1,2}, , {-1})", "float[N, H + 3]");
  check ("Pad(float[N,8], {0,-1,0,-2})", "float[N,5]");
  check ("opset 2; Pad<pads=[1,0,1,0]>(float[N,H])", "float[N + 2, H]");
  check ("Pad(Shape(float[N]), {1,1}, 7)", "int64[3] = [7, N, 7]");
  check_conflict ("Pad(float[2], {-2,-1})", "negative");
  check_conflict ("Pad(float[2,2], {1,1})", "two for each axis");
}

TEST (completes_a_window)
{
  check ("input x: float[H]; Pad(x, Concat<axis=0>({0}, Mod(Sub({7}, Mod(Shape(x), {7})), {7})))",
         "float[(H + 6)//7*7]");
}

TEST (crops_or_pads_to_a_size) { check ("CenterCropPad<axes=[1,2]>(float[N,H,W], {8,9})", "float[N,8,9]"); }

TEST (a_reflection_needs_two_elements_where_the_runtime_looks)
{
  check_conflict ("Pad<mode=\"reflect\">(float[2,1], {0,1,0,0})", "at least two");
  check_conflict ("Pad<mode=\"reflect\">(float[1,16], {1,1,0,0})", "at least two");
  check ("Pad<mode=\"reflect\">(float[2,1,16], {0,2,0,0,1,0})", "float[2,4,16]");
}
