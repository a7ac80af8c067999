/* Computes the operators that constant subgraphs are made of. */
#pragma once

#include "rewrite/simplify/block.h"
#include "rewrite/simplify/round.h"

typedef struct DsKernel DsKernel;

/* One output of one node. Inference has checked the node, and gave the output's type and shape. */
typedef struct
{
  const DsKernel *kernel;
  const DsNode *node;
  const DsBlock *inputs; /* `raw` is NULL where one is omitted */
  guint index;
  DsBlock *output; /* of zeros */
  DsRound *round;
} DsKernelCall;

struct DsKernel
{
  const char *op;

  /* FALSE where runtimes would fail or might differ, as for an index out of range or a division by zero. */
  gboolean (*run) (const DsKernelCall *call);
  int variant;
  double (*function) (double);
};

/* Each table ends with an empty row. */
extern const DsKernel ds_moving_kernels[], ds_elementwise_kernels[], ds_reducing_kernels[],
    ds_resizing_kernels[];

/* NULL if it is omitted. */
static inline const DsBlock *
ds_kernel_input (const DsKernelCall *call, guint index)
{
  return index < call->node->n_inputs && call->inputs[index].raw != NULL ? &call->inputs[index] : NULL;
}

/* The attribute `name` or else the input at `index`, which is then no longer than a list of pads. */
DsList ds_kernel_list (const DsKernelCall *call, const char *name, guint index);
