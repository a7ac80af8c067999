/* Matrix products that are fused, transposed or quantised. */
#include "check.h"

TEST (transposes_its_operands)
{
  check ("com.microsoft::FusedMatMul<transB=1>(float[N,S,8], float[N,T,8])", "float[N,S,T]");
  check ("com.microsoft::FusedMatMul<transB=1>(float[1,3,2], float[6,0,2])", "float[1,3,0]");
  check ("com.microsoft::FusedMatMul<transB=1>(float[1,3,0], float[6,2,0])", "float[6,3,2]");
  check ("com.microsoft::FusedMatMul<transA=1>(float[1,0,3], float[6,0,2])", "float[6,3,2]");
  check ("com.microsoft::FusedMatMul<transBatchA=1>(float[S,N,8], float[N,8,T])", "float[N,S,T]");
  check ("com.microsoft::FusedGemm<activation=\"Relu\", transB=1>(float[N,8], float[4,8])", "float[N,4]");
}

TEST (packed_weights_have_their_shape_in_attributes)
{
  check ("com.microsoft::MatMulNBits<K=16, N=4, bits=4, block_size=16>(float[N,S,16], "
         "uint8[4,1,8], float[4])",
         "float[N,S,4]");
  check_conflict ("com.microsoft::MatMulNBits<K=16, N=4, bits=4, block_size=16>(float[N,15], "
                  "uint8[4,1,8], float[4])",
                  "15 and 16");
}

TEST (quantised_products)
{
  check ("com.microsoft::DynamicQuantizeMatMul(float[N,8], uint8[8,4], 1.0)", "float[N,4]");
  check ("com.microsoft::MatMulIntegerToFloat(uint8[N,8], uint8[8,4], 1.0, 1.0)", "float[N,4]");
  check ("const z = uint8[]{0}; com.microsoft::QGemm(uint8[N,8], 1.0, z, uint8[8,4], 1.0, z)", "float[N,4]");
  check ("const z = uint8[]{0}; com.microsoft::QGemm(uint8[N,8], 1.0, z, uint8[8,4], 1.0, z, , 1.0, z)",
         "uint8[N,4]");
}

TEST (distances)
{
  check ("com.microsoft::CDist<metric=\"euclidean\">(float[N,8], float[M,8])", "float[N,M]");
}
