/* Normalisations, and conversions to and from quantised tensors. */
#include "check.h"

TEST (by_channel)
{
  check ("input p: float[3]; BatchNormalization(float[N,3,H], p, p, p, p)", "float[N,3,H]");
  check ("input p: float[3]; a, b, c = BatchNormalization<training_mode=1>(float[N,3], p, p, p, p)",
         "float[N,3]; float[3]; float[3]");
  check ("input p: float[4]; GroupNormalization<num_groups=2>(float[N,4,H], p, p)", "float[N,4,H]");
  check_conflict ("input p: float[4]; InstanceNormalization(float[N,3,H], p, p)", "4 and 3");
  check ("LRN<size=3>(float[N,3,H,W])", "float[N,3,H,W]");
}

TEST (by_layer)
{
  check ("a, b, c = LayerNormalization<axis=1>(float16[N,2,8], float16[2,8])",
         "float16[N,2,8]; float[N,1,1]; float[N,1,1]");
  check ("RMSNormalization(float[N,8], float[8])", "float[N,8]");
  check_conflict ("LayerNormalization(float[N,8], float[7])", "broadcast");
}

TEST (quantises)
{
  check ("QuantizeLinear(float[N,3], 0.5)", "uint8[N,3]");
  check ("QuantizeLinear(float[N,3], float[3], int8[3])", "int8[N,3]");
  check ("QuantizeLinear<output_dtype=5>(float[N], 0.5)", "int16[N]");
  check ("a, b, c = DynamicQuantizeLinear(float[N,3])", "uint8[N,3]; float[]; uint8[]");
}

TEST (dequantises)
{
  check ("DequantizeLinear(int8[N,3], float16[])", "float16[N,3]");
  check ("DequantizeLinear<axis=1, block_size=4>(int8[N,10], float[N,3])", "float[N,10]");
  check_conflict ("DequantizeLinear(int8[N,3], float[4])", "4 and 3");
}
