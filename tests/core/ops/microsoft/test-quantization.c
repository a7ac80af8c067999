/* Elementwise and indexing operators on quantised tensors. */
#include "check.h"

TEST (broadcasts)
{
  check ("const z = uint8[]{0}; "
         "com.microsoft::QLinearAdd(uint8[N,1], 1.0, z, uint8[H], 1.0, z, 1.0, z)",
         "uint8[N,H]");
  check ("const z = uint8[]{0}; "
         "com.microsoft::QLinearWhere(bool[N,1], uint8[H], 1.0, z, z, 1.0, z, 1.0, z)",
         "uint8[N,H]");
}

TEST (joins)
{
  check ("const z = uint8[]{0}; "
         "com.microsoft::QLinearConcat<axis=1>(1.0, z, uint8[N,2], 1.0, z, uint8[N,C], 1.0, z)",
         "uint8[N, C + 2]");
}

TEST (an_empty_part_is_not_compared)
{
  check ("const z = uint8[]{0}; "
         "com.microsoft::QLinearConcat<axis=1>(1.0, z, uint8[2,3], 1.0, z, uint8[5,0], 1.0, z)",
         "uint8[2,3]");
}

TEST (unpacks_gathered_rows)
{
  check ("com.microsoft::GatherBlockQuantized<bits=4, block_size=16>(uint8[9,16], int64[N,S], "
         "float[9,2])",
         "float[N,S,32]");
}

TEST (reduces) { check ("com.microsoft::ReduceSumInteger<axes=[1], keepdims=0>(uint8[N,3])", "uint32[N]"); }
