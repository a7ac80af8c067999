/* The words in which the rows' costs are written, and the costs that several families share. */
#pragma once

#include "infer/operator.h"

/* Adds one multiply-add for each combination of an element of `a` with one of `b`. */
static inline void
ds_count (DsCounter *counter, DsShape a, DsShape b)
{
  counter->add (counter, a, b);
}

/* Unranked if it is omitted or not known. */
static inline DsShape
ds_operation_result (const DsOperation *operation, guint output)
{
  return output < operation->node->n_outputs ? operation->outputs[output]->shape : DS_UNRANKED;
}

/* The dims after the first. */
static inline DsShape
ds_shape_rest (DsShape shape)
{
  return ds_shape_slice (shape, 1, shape.rank);
}

/* For a layer that multiplies nothing, and for one whose products the shapes do not tell. */
void ds_cost_none (const DsOperation *operation, DsCounter *counter);
void ds_cost_unknown (const DsOperation *operation, DsCounter *counter);

/* Each element of the result sums along the last axis of the first operand. */
void ds_cost_last_axis (const DsOperation *operation, DsCounter *counter);
