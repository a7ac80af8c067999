/* Sampling grids, regions of interest, box selection and image decoding. */
#include "check.h"

TEST (samples_on_a_grid)
{
  check ("GridSample(float[N,C,H,W], float[N,A,B,2])", "float[N,C,A,B]");
  check ("AffineGrid(float[N,2,3], Shape(float[N,C,H,W]))", "float[N,H,W,2]");
  check_conflict ("GridSample(float[1,1,4,4], float[1,2,2,3])", "3 and 2");
}

TEST (pools_regions)
{
  check ("RoiAlign<output_height=7, output_width=5>(float[N,C,H,W], float[R,4], int64[R])", "float[R,C,7,5]");
  check ("MaxRoiPool<pooled_shape=[2,3]>(float[N,C,H,W], float[R,5])", "float[R,C,2,3]");
}

TEST (selects_boxes)
{
  check ("NonMaxSuppression(float[N,B,4], float[N,C,B], {10})", "int64[?,3]");
  check ("NonMaxSuppression(float[N,B,4], float[N,C,B])", "int64[0,3]");
}

TEST (decodes_images) { check ("ImageDecoder<pixel_format=\"Grayscale\">(uint8[L])", "uint8[?,?,1]"); }

TEST (crops) { check ("opset 9; Crop<border=[1,2,3,4]>(float[N,C,H,W])", "float[N, C, H - 6, W - 4]"); }
