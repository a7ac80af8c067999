/* Follows the order of the factors in each axis, so that a freed axis is found again after it was multiplied
 * into another. */
#pragma once

#include "rewrite/dynamic/attempt.h"

DsFactors ds_tensor_factors (const DsAttempt *attempt, const DsTensor *tensor, int axis);
DsFactors ds_visit_factors (const DsVisit *visit, int input, int axis);

/* After the node's rule: notes the sizes of its outputs, and their factors. */
void ds_lay_out (const DsVisit *visit);

/* Notes the sizes of a tensor whose factors are known, or are its dims. */
void ds_note_tensor (DsAttempt *attempt, const DsTensor *tensor, guint order);
