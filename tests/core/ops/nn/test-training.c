/* Losses and optimisers. */
#include "check.h"

TEST (losses)
{
  check ("NegativeLogLikelihoodLoss(float[N,C], int64[N])", "float[]");
  check ("a, b = SoftmaxCrossEntropyLoss<reduction=\"none\">(float[N,C,H], int64[N,H])",
         "float[N,H]; float[N,C,H]");
}

TEST (optimisers_renew_tensors_and_states)
{
  check ("input x: float[N]; a, b, c = ai.onnx.preview.training::Adam(0.1, 1, x, x, x, x)",
         "float[N]; float[N]; float[N]");
  check ("input x: float[N]; input y: float[H]; "
         "a, b, c, d = ai.onnx.preview.training::Adagrad(0.1, 1, x, y, x, y, x, y)",
         "float[N]; float[H]; float[N]; float[H]");
}
