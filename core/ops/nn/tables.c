/* Lists this folder's rule tables for the registry. */
#include "ops/nn/tables.h"
#include "ops/registry.h"

const DsOperatorTable *const ds_nn_tables[] = {
  &ds_attention_rules,     &ds_conv_rules,     &ds_einsum_rules,
  &ds_loss_rules,          &ds_matmul_rules,   &ds_nonstandard_rules,
  &ds_normalization_rules, &ds_pool_rules,     &ds_quantization_rules,
  &ds_recurrent_rules,     &ds_resize_rules,   &ds_signal_rules,
  &ds_text_rules,          &ds_training_rules, &ds_vision_rules,
  &ds_aten_rules,          &ds_tensorrt_rules, NULL,
};
