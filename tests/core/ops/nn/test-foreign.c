/* Operators of TensorRT and PyTorch. The shapes are those that their manuals give. */
#include "check.h"

#define ATEN(function, arguments) "org.pytorch.aten::ATen<operator=\"" function "\">(" arguments ")"

TEST (plugins_are_found_in_any_domain)
{
  check ("a, b, c, d = TRT::EfficientNMS_TRT<max_output_boxes=20>(float[N,50,4], float[N,50,3])",
         "int32[N,1]; float[N,20,4]; float[N,20]; int32[N,20]");
  check ("com.acme::Relu(float[N])", "?");
}

TEST (tensorrt_quantisation)
{
  check ("trt::QuantizeLinear(float[N,3], 0.5, int8[]{0})", "int8[N,3]");
  check ("trt::DequantizeLinear(int8[N,3], float16[3])", "float16[N,3]");
}

TEST (aten_indexing)
{
  check (ATEN ("embedding", "float[9,4], int64[N,S], -1, false, false"), "float[N,S,4]");
  check (ATEN ("diagonal", "float[2,5,4,2], -1, 1, 2"), "float[2,2,4]");
  check (ATEN ("diagonal", "float[3,3], 5, 0, 1"), "float[0]");
  check (ATEN ("unfold", "float[N,7], -1, 2, 2"), "float[N,3,2]");
  check (ATEN ("numpy_T", "float[N,2,3]"), "float[3,2,N]");
  check (ATEN ("bitwise_or", "int32[N,1], int32[3]"), "int32[N,3]");
  check (ATEN ("multinomial", "float[N,9], 4, true"), "int64[N,4]");
}

TEST (aten_reductions)
{
  check (ATEN ("max", "float[N,3]"), "float[]");
  check (ATEN ("min", "float[N,1], float[3]"), "float[N,3]");
  check ("a, b = " ATEN ("max", "float[N,3,H], 1, true"), "float[N,1,H]; int64[N,1,H]");
  check (ATEN ("argmax", "float[N,3,H], -1, false"), "int64[N,3]");
  check (ATEN ("argmax", "float[N,3], , false"), "int64[]");
}

TEST (aten_images)
{
  check ("a, b = " ATEN ("max_pool2d_with_indices", "float[N,3,H,8], {3,3}, {2,2}, {1,1}, {1,1}, false"),
         "float[N,3,(H + 1)//2,4]; int64[N,3,(H + 1)//2,4]");
  check (ATEN ("avg_pool2d", "float[3,5,6], {2}, {2}, {1}, true"), "float[3,3,4]");
  check (ATEN ("_adaptive_avg_pool2d", "float[N,3,H,W], {7,5}"), "float[N,3,7,5]");
  check (ATEN ("upsample_nearest1d", "float[N,3,W], {9}"), "float[N,3,9]");
  check (ATEN ("upsample_bicubic2d", "float[N,3,H,5], , false, {2.0,1.5}"), "float[N,3,2*H,7]");
  check ("a, b, c = " ATEN ("native_group_norm", "float[N,6,H], , , 1, 6, 1, 2, 0.5"),
         "float[N,6,H]; float[N,2]; float[N,2]");
}

TEST (other_aten_functions_have_no_rule) { check (ATEN ("triu", "float[N,N], 0"), "?"); }
