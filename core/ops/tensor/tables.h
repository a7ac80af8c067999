/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsOperatorTable ds_binary_table;
extern const DsOperatorTable ds_concat_table;
extern const DsOperatorTable ds_generate_table;
extern const DsOperatorTable ds_grow_table;
extern const DsOperatorTable ds_index_table;
extern const DsOperatorTable ds_permute_table;
extern const DsOperatorTable ds_reduce_table;
extern const DsOperatorTable ds_reshape_table;
extern const DsOperatorTable ds_select_table;
extern const DsOperatorTable ds_sequence_table;
extern const DsOperatorTable ds_slice_table;
extern const DsOperatorTable ds_unary_table;
