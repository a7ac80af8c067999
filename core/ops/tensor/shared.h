/* The rules that also serve ONNX Runtime's own versions of these operators. */
#pragma once

#include "infer/rule.h"

void ds_infer_gather_nd (DsRule *rule);
void ds_infer_pad (DsRule *rule);
void ds_infer_range (DsRule *rule);
void ds_infer_trilu (DsRule *rule);
void ds_infer_unsqueeze (DsRule *rule);
