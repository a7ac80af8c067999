/* Broadcasting, and arithmetic on the elements of small tensors. */
#include "check.h"

TEST (broadcasts_from_the_right)
{
  check ("Add(float[N,1,H], float[3,1])", "float[N,3,H]");
  check ("Sum(float[N,1,1], float[H,1], float[W])", "float[N,H,W]");
  check ("Where(bool[N,1], int32[H], int32[])", "int32[N,H]");
  check ("Less(float[N], float[1])", "bool[N]");
  check ("Pow(float[N], int64[])", "float[N]");
  check ("PRelu(float[N,3,H], float[3,1])", "float[N,3,H]");
}

TEST (two_symbols_are_not_merged)
{
  check ("Mul(float[N], float[M])", "float[broadcast(N, M)]");
  check ("Mul(float[N], float[4])", "float[4]");
  check ("Mul(float[0], float[1])", "float[0]");
}

TEST (an_unranked_operand_leaves_the_type) { check ("Add(float, float[N])", "float"); }

TEST (old_opsets_line_up_at_an_axis)
{
  check ("opset 6; Add<broadcast=1, axis=1>(float[N,3,H,W], float[3])", "float[N,3,H,W]");
  check_conflict ("opset 6; Add(float[2,3], float[3])", "ranks must be equal");
}

TEST (refuses_what_does_not_fit)
{
  check_conflict ("Add(float[2,3], float[4])", "3 and 4 do not broadcast");
  check_conflict ("Add(float[2], int64[2])", "int64");
  check_conflict ("BitShift<direction=\"UP\">(uint8[2], uint8[2])", "LEFT or RIGHT");
}

TEST (follows_integer_arithmetic)
{
  check ("Mul(Add(Shape(float[N,3]), {1}), {2,4})", "int64[2] = [2*N + 2, 16]");
  check ("Div(Shape(float[N]), {4})", "int64[1] = [N//4]");
  check ("Min(Shape(float[N]), {512})", "int64[1] = [min(N, 512)]");
  check ("Pow(Shape(float[N]), {2})", "int64[1] = [N*N]");
  check ("BitwiseAnd(Shape(float[N]), {-4})", "int64[1] = [N//4*4]");
}

TEST (division_truncates)
{
  check ("Div({-7,7}, {2,-2})", "int64[2] = [-3, -3]");
  check ("Div(Neg(Shape(float[N])), {2})", "int64[1] = [-(N//2)]");
}

TEST (remainders_take_either_sign)
{
  check ("Mod({-7,7}, {3,-3})", "int64[2] = [2, -2]");
  check ("Mod<fmod=1>({-7,7}, {3,-3})", "int64[2] = [-1, 1]");
}

TEST (follows_choices)
{
  check ("s = Shape(float[N]); Where(Greater(s, {4}), s, {0})", "int64[1] = [N if N > 4 else 0]");
  check ("s = Concat<axis=0>(Shape(float[N]), {-1}); Where(Equal(s, {-1}), {1}, s)", "int64[2] = [N, 1]");
}
