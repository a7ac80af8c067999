/* Carries premises over to a model that was derived from theirs. */
#pragma once

#include "infer/infer.h"

/* A copy that shares nothing with `premises`, which may be NULL. Tensors that `model` lacks are left out. */
DsPremises *ds_premises_carry (const DsPremises *premises, const DsModel *model);

/* The premise about `tensor`, which is added if there is none. */
DsTensorPremise *ds_premises_ensure (DsPremises *premises, const DsTensor *tensor);
