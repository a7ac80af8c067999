/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsRuleTable ds_binary_table;
extern const DsRuleTable ds_concat_table;
extern const DsRuleTable ds_generate_table;
extern const DsRuleTable ds_grow_table;
extern const DsRuleTable ds_index_table;
extern const DsRuleTable ds_permute_table;
extern const DsRuleTable ds_reduce_table;
extern const DsRuleTable ds_reshape_table;
extern const DsRuleTable ds_select_table;
extern const DsRuleTable ds_sequence_table;
extern const DsRuleTable ds_slice_table;
extern const DsRuleTable ds_unary_table;
