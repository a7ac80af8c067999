/* The limits that docs/limits.md states. Each is well above real models. */
#pragma once

enum
{
  DS_MAX_NESTING = 64,        /* graphs and function calls inside each other */
  DS_MAX_NODES = 1000000,     /* with every function call expanded */
  DS_MAX_TENSORS = 2000000,   /* likewise */
  DS_MAX_STRUCTURE_MIB = 256, /* of the file apart from its weights, and again of the functions it calls */
  DS_MAX_MODEL_MIB = 1024,    /* of memory, for the messages and their index */
  DS_MAX_ANALYSIS_MIB = 512,  /* of memory, for the shapes; past half, only short contents are followed */
  DS_MAX_SUBGRAPHS = 256,     /* in the attributes of one node */
  DS_MAX_RANK = 64,
  DS_MAX_ITEMS = 512, /* elements of a tensor whose contents are followed */
};
