/* Recurrent layers, Attention and RotaryEmbedding. */
#include "check.h"

TEST (recurrent_layers)
{
  check ("a, b, c = LSTM<hidden_size=4>(float[S,N,8], float[1,16,8], float[1,16,4])",
         "float[S,1,N,4]; float[1,N,4]; float[1,N,4]");
  check ("a, b = GRU<hidden_size=4, direction=\"bidirectional\">(float[S,N,8], float[2,12,8], "
         "float[2,12,4])",
         "float[S,2,N,4]; float[2,N,4]");
  check ("a, b = RNN<hidden_size=4, layout=1>(float[N,S,8], float[1,4,8], float[1,4,4])",
         "float[N,S,1,4]; float[N,1,4]");
  check_conflict ("RNN<hidden_size=4>(float[S,N,7], float[1,4,8], float[1,4,4])", "8 and 7");
}

TEST (attends_with_heads_on_an_axis)
{
  check ("Attention(float[N,4,S,8], float[N,2,T,8], float[N,2,T,6])", "float[N,4,S,6]");
}

TEST (attends_with_heads_in_attributes)
{
  check ("Attention<q_num_heads=4, kv_num_heads=2>(float[N,S,32], float[N,T,16], float[N,T,12])",
         "float[N,S,24]");
}

TEST (the_cache_grows)
{
  check ("input x: float[N,2,S,8]; input past: float[N,2,P,8]; "
         "a, b, c, d = Attention(x, x, x, , past, past)",
         "float[N,2,S,8]; float[N, 2, P + S, 8]; float[N, 2, P + S, 8]; float[N, 2, S, P + S]");
}

TEST (the_length_of_the_value_is_not_enforced)
{
  check_requires ("Attention<q_num_heads=1, kv_num_heads=1>(float[1,1,2], float[1,2,2], float[1,T,2])", "");
}

TEST (rotates)
{
  check ("RotaryEmbedding(float[N,2,S,8], float[64,4], float[64,4], int64[N,S])", "float[N,2,S,8]");
}
