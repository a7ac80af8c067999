/* Matrix products, Einsum and determinants. */
#include "check.h"

TEST (multiplies_batches_of_matrices)
{
  check ("MatMul(float[N,S,8], float[8,4])", "float[N,S,4]");
  check ("MatMul(float[N,1,S,8], float[H,8,T])", "float[N,H,S,T]");
  check ("MatMul(float, float[8,4])", "float");
}

TEST (a_vector_loses_its_axis)
{
  check ("MatMul(float[8], float[N,8,4])", "float[N,4]");
  check ("MatMul(float[N,8], float[8])", "float[N]");
  check ("MatMul(float[8], float[8])", "float[]");
}

TEST (the_inner_dims_must_agree)
{
  check_requires ("MatMul(float[N,K], float[8,4])", "K == 8");
  check_conflict ("MatMul(float[N,7], float[8,4])", "7 and 8");
  check_conflict ("MatMul(float[], float[8])", "scalar");
}

TEST (an_empty_inner_dim_hides_the_second_batch)
{
  check ("MatMul(float[3,2,0], float[5,0,4])", "float[3,2,4]");
  check_assumes ("MatMul(float[N,2,K], float[N,K,4])", "");
}

TEST (quantised_products)
{
  check ("MatMulInteger(uint8[N,8], int8[8,4])", "int32[N,4]");
  check ("const z = uint8[]{0}; QLinearMatMul(uint8[N,8], 1.0, z, uint8[8,4], 1.0, z, 1.0, z)", "uint8[N,4]");
}

TEST (gemm)
{
  check ("Gemm<transB=1>(float[N,8], float[4,8], float[4])", "float[N,4]");
  check ("Gemm<transA=1>(float[8,N], float[8,4])", "float[N,4]");
  check ("Gemm(float, float[8,4])", "float[?,4]");
  check_conflict ("Gemm(float[2,8], float[8,4], float[3])", "broadcast");
}

TEST (einsum)
{
  check ("Einsum<equation=\"bhqd,bhkd->bhqk\">(float[N,2,S,8], float[N,2,T,8])", "float[N,2,S,T]");
  check ("Einsum<equation=\"...ij, ...jk\">(float[N,3,4], float[N,4,5])", "float[N,3,5]");
  check ("Einsum<equation=\"ba\">(float[N,3])", "float[3,N]");
  check ("Einsum<equation=\"ii->i\">(float[N,N])", "float[N]");
  check_conflict ("Einsum<equation=\"ij->k\">(float[2,3])", "no input has");
  check_conflict ("Einsum<equation=\"i,j\">(float[2])", "malformed");
}

TEST (determinants)
{
  check ("Det(float[N,3,3])", "float[N]");
  check_conflict ("Det(float[2,3])", "2 and 3");
}
