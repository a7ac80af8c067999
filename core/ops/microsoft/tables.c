/* Lists this folder's rule tables for the registry. */
#include "ops/microsoft/tables.h"
#include "ops/registry.h"

const DsOperatorTable *const ds_microsoft_tables[] = {
  &ds_microsoft_attention_rules,    &ds_microsoft_fused_rules,
  &ds_microsoft_generation_rules,   &ds_microsoft_image_rules,
  &ds_microsoft_matmul_rules,       &ds_microsoft_nchwc_rules,
  &ds_microsoft_quantization_rules, &ds_microsoft_transformer_rules,
  &ds_microsoft_utility_rules,      NULL,
};
