/* The limits that docs/limits.md states. Each is well above real models. */
#pragma once

enum
{
  DS_MAX_NESTING = 64,    /* graphs and function calls inside each other */
  DS_MAX_NODES = 2000000, /* with every function call expanded */
  DS_MAX_RANK = 64,
  DS_MAX_ITEMS = 512, /* elements of a tensor whose contents are followed */
};
