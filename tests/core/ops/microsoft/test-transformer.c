/* The fused layers around attention, and text generation. */
#include "check.h"

TEST (embeds)
{
  check ("input p: float[8]; "
         "a, b = com.microsoft::EmbedLayerNormalization(int32[N,S], , float[99,8], float[512,8], , p, p)",
         "float[N,S,8]; int32[N]");
  check_conflict ("input p: float[8]; "
                  "a, b = com.microsoft::EmbedLayerNormalization(int32[1,513], , float[99,8], "
                  "float[512,8], , p, p)",
                  "position embeddings");
  check ("com.microsoft::RotaryEmbedding(float[N,S,8], int64[N,S], float[64,4], float[64,4])",
         "float[N,S,8]");
  check ("com.microsoft::RelativePositionBias(float[32,4], Size(float[S]), 7)", "float[1,4,S,7]");
}

TEST (normalises_with_a_skip)
{
  check ("input x: float[N,S,8]; "
         "a, , , b = com.microsoft::SkipSimplifiedLayerNormalization(x, x, float[8])",
         "float[N,S,8]; float[N,S,8]");
  check ("com.microsoft::SkipLayerNormalization(float[N,S,8], float[1,S,8], float[8])", "float[N,S,8]");
  check_conflict ("com.microsoft::SkipLayerNormalization(float[N,4,8], float[N,5,8], float[8])", "4 and 5");
}

TEST (activations)
{
  check ("com.microsoft::FastGelu(float[N,8], float[8])", "float[N,8]");
  check ("com.microsoft::BiasSplitGelu(float[N,S,8], float[8])", "float[N,S,4]");
  check_conflict ("com.microsoft::BiasGelu(float[N,8], float[7])", "7 and 8");
}

TEST (experts)
{
  check ("com.microsoft::MoE(float[N,8], float[N,2], float[2,4,8], , float[2,8,4])", "float[N,8]");
}

TEST (searches)
{
  check ("com.microsoft::GreedySearch(int32[N,S], int32[1]{20})", "int32[N,20]");
  check ("a, b = com.microsoft::BeamSearch(int32[N,S], int32[1]{20}, , int32[1]{4}, int32[1]{2}, {1.0})",
         "int32[N,2,20]; float[N,2]");
}
