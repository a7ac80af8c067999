/* The real ONNX Runtime, for tests that need it. */
#pragma once

#include <glib.h>

/* The Python that has onnx and ONNX Runtime, from $DIMSCOPE_PYTHON, which build-aux/test sets. Without one
 * it marks the test as skipped and gives NULL, and the test should return. */
const char *need_runtime (void);
