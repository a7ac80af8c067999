/* The fused attention layers and their caches. */
#include "check.h"

TEST (projects_its_own_operands)
{
  check ("com.microsoft::Attention<num_heads=2>(float[N,S,8], float[8,24], float[24])", "float[N,S,8]");
  check ("com.microsoft::Attention<num_heads=2, qkv_hidden_sizes=[8,8,4]>(float[N,S,8], "
         "float[8,20], float[20])",
         "float[N,S,4]");
  check ("a, b = com.microsoft::Attention<num_heads=2>(float[N,S,8], float[8,24], float[24], , "
         "float[2,N,2,P,4])",
         "float[N,S,8]; float[2, N, 2, P + S, 4]");
  check ("com.microsoft::QAttention<num_heads=2>(uint8[N,S,8], uint8[8,24], float[24], 1.0, 1.0)",
         "float[N,S,8]");
  check_conflict ("com.microsoft::Attention<num_heads=2>(float[N,S,7], float[8,24], float[24])", "7 and 8");
}

TEST (multi_head)
{
  check ("com.microsoft::MultiHeadAttention<num_heads=2>(float[N,S,8], float[N,T,8], float[N,T,6])",
         "float[N,S,6]");
  check ("com.microsoft::MultiHeadAttention<num_heads=2>(float[N,S,2,3,4])", "float[N,S,8]");
  check ("input x: float[N,S,8]; input past: float[N,2,P,4]; "
         "a, b, c = com.microsoft::MultiHeadAttention<num_heads=2>(x, x, x, , , , past, past)",
         "float[N,S,8]; float[N, 2, P + S, 4]; float[N, 2, P + S, 4]");
}

TEST (a_grouped_cache_grows_unless_it_is_a_longer_buffer)
{
  check ("input past: float[1,1,P,8]; total = Cast<to=6>(Size(float[T])); "
         "a, b, c = com.microsoft::GroupQueryAttention<num_heads=2, "
         "kv_num_heads=1>(float[1,S,32], , , past, past, int32[1], total)",
         "float[1,S,16]; float[1, 1, max(P, T), 8]; float[1, 1, max(P, T), 8]");
}

TEST (padding_comes_and_goes)
{
  check ("a, b, c, d = com.microsoft::RemovePadding(float[N,S,8], int32[N])",
         "float[?,8]; int32[N,S]; int32[N + 1]; int32[1]");
  check ("com.microsoft::RestorePadding(float[T,8], int32[N,S])", "float[N,S,8]");
  check ("com.microsoft::PackedAttention<num_heads=2>(float[T,8], float[8,24], float[24], "
         "int32[N,S], int32[M])",
         "float[T,8]");
}
