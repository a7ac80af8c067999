/* Gives the values of tensors that a model computes from constants alone, and changes nothing in it. */
#pragma once

#include "infer/infer.h"
#include "model/array.h"

typedef struct DsCalculator DsCalculator;

/* It borrows `model`, and does no work until it is asked. */
DsCalculator *ds_calculator_new (DsModel *model);
void ds_calculator_free (DsCalculator *calculator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsCalculator, ds_calculator_free)

/* A stored constant or a computed one. NULL if it is neither, is too large, or needs absent data. */
DsArray *ds_calculator_open (DsCalculator *calculator, const DsTensor *tensor);
