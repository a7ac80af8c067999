/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsOperatorTable ds_aten_rules;
extern const DsOperatorTable ds_attention_rules;
extern const DsOperatorTable ds_conv_rules;
extern const DsOperatorTable ds_einsum_rules;
extern const DsOperatorTable ds_loss_rules;
extern const DsOperatorTable ds_matmul_rules;
extern const DsOperatorTable ds_nonstandard_rules;
extern const DsOperatorTable ds_normalization_rules;
extern const DsOperatorTable ds_pool_rules;
extern const DsOperatorTable ds_quantization_rules;
extern const DsOperatorTable ds_recurrent_rules;
extern const DsOperatorTable ds_resize_rules;
extern const DsOperatorTable ds_signal_rules;
extern const DsOperatorTable ds_tensorrt_rules;
extern const DsOperatorTable ds_text_rules;
extern const DsOperatorTable ds_training_rules;
extern const DsOperatorTable ds_vision_rules;
