/* Convolutions and poolings that are fused, quantised or laid out otherwise. */
#include "check.h"

TEST (fused)
{
  check ("com.microsoft::FusedConv<activation=\"Relu\">(float[N,3,H,W], float[8,3,3,3])",
         "float[N, 8, H - 2, W - 2]");
  check ("com.microsoft::ConvTransposeWithDynamicPads(float[N,4,H,W], float[4,2,3,3], {1,0,1,0})",
         "float[N, 2, H, W + 2]");
  check ("com.microsoft::CropAndResize(float[N,C,H,W], float[R,4], int32[R], int32[2]{7,5})",
         "float[R,C,7,5]");
}

TEST (channels_last)
{
  check ("const z = uint8[]{0}; "
         "com.microsoft::QLinearConv<channels_last=1>(uint8[N,H,W,3], 1.0, z, uint8[8,3,3,1], "
         "1.0, z, 1.0, z)",
         "uint8[N, H - 2, W, 8]");
  check ("const z = uint8[]{0}; "
         "com.microsoft::QLinearGlobalAveragePool<channels_last=1>(uint8[N,H,W,3], 1.0, z, 1.0, z)",
         "uint8[N,1,1,3]");
  check ("com.microsoft::NhwcMaxPool<kernel_shape=[2,2], strides=[2,2]>(uint8[N,H,W,3])",
         "uint8[N, H//2, W//2, 3]");
  check ("com.microsoft::NhwcConv(float[N,H,W,3], float[8,3,1,3])", "float[N, H - 2, W, 8]");
}

TEST (blocks_of_channels_depend_on_the_processor)
{
  check ("com.microsoft.nchwc::ReorderInput(float[N,32,H,W])", "float[N,32,H,W]");
  check ("com.microsoft.nchwc::ReorderInput(float[N,24,H,W])", "float[N,?,H,W]");
  check ("com.microsoft.nchwc::ReorderOutput<channels=20>(float[N,32,H,W])", "float[N,20,H,W]");
  check ("com.microsoft.nchwc::Upsample<scales=[1,1,2,2]>(float[N,32,H,W])", "float[N, 32, 2*H, 2*W]");
}
