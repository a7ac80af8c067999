/* Gives a constant any length along an axis, by continuing its pattern. */
#pragma once

#include "rewrite/dynamic/change.h"
#include "rewrite/dynamic/patterns.h"

typedef struct
{
  double expected; /* by the node that reads the constant, or 0 */
  double greatest; /* that a constant has counted by */
} DsSteps;

/* The runs along which `axis` of the constant can be continued to `factors`, or none. `steps` may be NULL. */
DsRuns ds_find_extension (const DsAttempt *attempt, const DsTensor *constant, int axis, DsFactors factors,
                          DsSteps *steps);

/* Continues `tensor`, which has `value` and the contents of `constant`. `is_guess` is set if the pattern does
 * not speak for itself. */
const DsTensor *ds_emit_extension (DsVisit *visit, const DsTensor *constant, const DsTensor *tensor,
                                   const DsValue *value, int axis, DsRuns runs, gboolean *is_guess);

/* Continues an input that cannot stay as it is. One that is no constant is repeated for each sample. */
void ds_extend_input (DsVisit *visit, int input, int axis, DsRuns runs);
