/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsRuleTable ds_attention_rules;
extern const DsRuleTable ds_conv_rules;
extern const DsRuleTable ds_einsum_rules;
extern const DsRuleTable ds_loss_rules;
extern const DsRuleTable ds_matmul_rules;
extern const DsRuleTable ds_nonstandard_rules;
extern const DsRuleTable ds_normalization_rules;
extern const DsRuleTable ds_pool_rules;
extern const DsRuleTable ds_quantization_rules;
extern const DsRuleTable ds_recurrent_rules;
extern const DsRuleTable ds_resize_rules;
extern const DsRuleTable ds_signal_rules;
extern const DsRuleTable ds_text_rules;
extern const DsRuleTable ds_training_rules;
extern const DsRuleTable ds_vision_rules;
