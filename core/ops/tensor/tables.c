/* The list of the rule tables in this folder. */
#include "ops/tensor/tables.h"

#include "ops/registry.h"

const DsOperatorTable *const ds_tensor_tables[] = {
  &ds_binary_table,
  &ds_concat_table,
  &ds_generate_table,
  &ds_grow_table,
  &ds_index_table,
  &ds_permute_table,
  &ds_reduce_table,
  &ds_reshape_table,
  &ds_select_table,
  &ds_sequence_table,
  &ds_slice_table,
  &ds_unary_table,
  NULL,
};
