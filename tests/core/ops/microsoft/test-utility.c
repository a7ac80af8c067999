/* ONNX Runtime's small operators on tensors, signals and strings. */
#include "check.h"

TEST (versions_of_standard_operators)
{
  check ("com.microsoft::ExpandDims(float[N,3], int32[]{-1})", "float[N,3,1]");
  check ("com.microsoft::GatherND(float[A,B], int32[N,1])", "float[N,B]");
  check ("com.microsoft::Pad(float[N,3], {0,1,0,2})", "float[N,6]");
  check ("com.microsoft::Range(0, Size(float[N]))", "int64[N]");
  check ("com.microsoft::Trilu(float[N,3])", "float[N,3]");
  check ("a, b, c = com.microsoft::Unique(float[N])", "float[?]; int64[N]; int64[?]");
}

TEST (unfolds)
{
  check ("com.microsoft::UnfoldTensor<dim=1, size=3, step=2>(float[N,T])", "float[N, (T - 1)//2, 3]");
}

TEST (signals)
{
  check ("com.microsoft::Rfft(float[N,T])", "float[N, T//2 + 1, 2]");
  check ("com.microsoft::Irfft(float[N,5,2])", "float[N,8]");
}

TEST (strings)
{
  check ("com.microsoft::MurmurHash3<positive=0>(string[N])", "int32[N]");
  check ("com.microsoft::Tokenizer<mark=0, mincharnum=1, pad_value=\"\", separators=[\" \"]>(string[N])",
         "string[N,?]");
}
