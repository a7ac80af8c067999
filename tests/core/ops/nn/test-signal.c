/* Fourier transforms and their windows. */
#include "check.h"

TEST (transforms)
{
  check ("DFT(float[N,T,1])", "float[N,T,2]");
  check ("DFT<onesided=1>(float[N,T,1])", "float[N, T//2 + 1, 2]");
  check ("DFT(float[N,H,W,2], 16, 1)", "float[N,16,W,2]");
  check ("opset 17; DFT<onesided=1>(float[N,8,W,1])", "float[N,5,W,2]");
}

TEST (cuts_frames)
{
  check ("STFT(float[N,T,1], 2, float[4])", "float[N, T//2 - 1, 3, 2]");
  check ("STFT<onesided=0>(float[N,16,1], 4, , 8)", "float[N,3,8,2]");
  check_conflict ("STFT(float[N,4,1], 2, , 8)", "8 is more than 4");
}

TEST (windows)
{
  check ("HannWindow(Size(float[N]))", "float[N]");
  check ("MelWeightMatrix<output_datatype=11>(8, 16, 8000, 0.0, 2000.0)", "double[9,8]");
}
