/* The real ONNX Runtime, for tests that need it. */
#pragma once

#include <glib.h>

/* The Python that has onnx and ONNX Runtime, from $DIMSCOPE_PYTHON, which build-aux/test sets. Without one
 * it marks the test as skipped and gives NULL, and the test should return. */
const char *need_runtime (void);

/* A sketch of a model whose run never ends. */
#define ENDLESS_MODEL                                                                                        \
  "opset 18; input x: float[N]; y = Loop<body=graph { input i: int64[]; input c: bool[];"                    \
  "input v: float[N]; d = Identity(c); u = Neg(v); output d; output u; }>(INT64_MAX, true, x);"
