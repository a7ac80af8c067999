/* The real ONNX Runtime, for tests that need it. */
#include "runtime.h"

const char *
need_runtime (void)
{
  const char *python = g_getenv ("DIMSCOPE_PYTHON");

  if (python != NULL && *python != '\0')
    return python;
  g_test_skip ("DIMSCOPE_PYTHON names no Python with ONNX Runtime");
  return NULL;
}
