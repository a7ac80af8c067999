/* Resize and Upsample. */
#include "check.h"

TEST (scales)
{
  check ("Resize(float[N,3,H,W], , {1.0,1.0,2.0,0.5})", "float[N, 3, 2*H, W//2]");
  check ("Resize<axes=[-1]>(float[N,W], , {1.5})", "float[N, 3*W//2]");
  check ("opset 10; Resize(float[N,W], {1.0,3.0})", "float[N, 3*W]");
  check ("opset 7; Upsample<scales=[1.0,2.0]>(float[N,W])", "float[N, 2*W]");
  check ("Resize(float[N,W], , float[2])", "float[?,?]");
}

TEST (multiplies_in_float32)
{
  check ("Resize(float[10], , {0.7})", "float[7]");
  check ("Resize(float[W], , {0.7})", "float[floor(f32(W*f32(0.7)))]");
}

TEST (sizes)
{
  check ("Resize(float[N,3,H], , , Shape(float[N,3,T]))", "float[N,3,T]");
  check ("opset 11; Resize(float[N,H], float[0]{}, float[0]{}, {2,8})", "float[2,8]");
  check ("Resize(float, , , {2,8})", "float[2,8]");
}

TEST (keeps_the_aspect_ratio)
{
  check ("Resize<keep_aspect_ratio_policy=\"not_larger\">(float[20,10], , , {8,8})", "float[8,4]");
  check ("Resize<keep_aspect_ratio_policy=\"not_smaller\">(float[20,10], , , {8,8})", "float[16,8]");
}

TEST (refuses_bad_lists)
{
  check_conflict ("Resize(float[4], , {2.0}, {8})", "both scales and sizes");
  check_conflict ("Resize(float[4])", "neither");
  check_conflict ("Resize(float[4,4], , {2.0})", "length");
  check_conflict ("Resize(float[4], , {0.0})", "above 0");
}
