/* Convolutions. */
#include "check.h"

TEST (slides_the_kernel)
{
  check ("Conv<strides=[2,2], pads=[3,3,3,3]>(float[N,3,H,W], float[8,3,7,7])",
         "float[N, 8, (H + 1)//2, (W + 1)//2]");
  check ("Conv<dilations=[2]>(float[N,3,T], float[8,3,3])", "float[N, 8, T - 4]");
  check ("Conv<group=3, pads=[0,1]>(float[N,3,T], float[6,1,2])", "float[N,6,T]");
  check ("Conv(float, float[8,3,3,3])", "float[?,8,?,?]");
}

TEST (pads_by_itself)
{
  check ("Conv<auto_pad=\"SAME_UPPER\", strides=[3]>(float[N,3,T], float[8,3,5])", "float[N, 8, (T + 2)//3]");
  check ("Conv<auto_pad=\"VALID\", strides=[2]>(float[N,3,T], float[8,3,3])", "float[N, 8, (T - 1)//2]");
}

TEST (the_size_from_an_empty_kernel_stays_open)
{
  check ("ConvInteger<auto_pad=\"SAME_UPPER\">(uint8[1,1,8], uint8[2,1,0])", "int32[1,2,?]");
}

TEST (the_kernel_must_fit)
{
  check_requires ("Conv(float[N,3,T], float[8,3,10])", "T >= 10");
  check_conflict ("Conv(float[1,3,2], float[8,3,3])", "3 is more than 2");
  check_conflict ("Conv(float[1,4,9], float[8,3,3])", "4 and 3");
  check_conflict ("Conv<strides=[0]>(float[1,3,9], float[8,3,3])", "at least 1");
  check_conflict ("Conv<auto_pad=\"SAME\">(float[1,3,9], float[8,3,3])", "auto_pad");
}

TEST (variants)
{
  check ("ConvInteger(uint8[N,3,H,W], uint8[8,3,3,3])", "int32[N, 8, H - 2, W - 2]");
  check ("const z = uint8[]{0}; QLinearConv(uint8[N,3,T], 1.0, z, uint8[8,3,3], 1.0, z, 1.0, z)",
         "uint8[N, 8, T - 2]");
  check ("DeformConv(float[N,1,3,3], float[4,1,2,2], float[N,8,2,2])", "float[N,4,2,2]");
}

TEST (transposed)
{
  check ("ConvTranspose<strides=[2], pads=[1,1]>(float[N,4,T], float[4,3,4])", "float[N, 3, 2*T]");
  check ("ConvTranspose<strides=[2], output_padding=[1], group=2>(float[N,4,T], float[4,3,3])",
         "float[N, 6, 2*T + 2]");
  check ("ConvTranspose<strides=[2], output_shape=[6]>(float[N,4,3], float[4,3,3])", "float[N,3,6]");
  check ("ConvTranspose<strides=[2], auto_pad=\"SAME_UPPER\">(float[N,4,T], float[4,3,3])",
         "float[N, 3, 2*T]");
  check ("ConvTranspose<strides=[3], auto_pad=\"SAME_UPPER\">(float[N,4,T], float[4,3,1])",
         "float[N, 3, 3*T - 2]");
}

TEST (columns_to_images) { check ("Col2Im(float[N,12,9], {4,4}, {2,2})", "float[N,3,4,4]"); }
