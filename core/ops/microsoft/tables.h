/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsOperatorTable ds_microsoft_attention_rules;
extern const DsOperatorTable ds_microsoft_fused_rules;
extern const DsOperatorTable ds_microsoft_generation_rules;
extern const DsOperatorTable ds_microsoft_image_rules;
extern const DsOperatorTable ds_microsoft_matmul_rules;
extern const DsOperatorTable ds_microsoft_nchwc_rules;
extern const DsOperatorTable ds_microsoft_quantization_rules;
extern const DsOperatorTable ds_microsoft_transformer_rules;
extern const DsOperatorTable ds_microsoft_utility_rules;
