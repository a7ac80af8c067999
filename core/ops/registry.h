/* The rule tables of each folder. Each list ends with NULL. */
#pragma once

#include "infer/rule.h"

extern const DsRuleTable *const ds_control_tables[];
extern const DsRuleTable *const ds_microsoft_tables[];
extern const DsRuleTable *const ds_ml_tables[];
extern const DsRuleTable *const ds_nn_tables[];
extern const DsRuleTable *const ds_tensor_tables[];

/* All of the lists above. Ends with NULL. */
extern const DsRuleTable *const *const ds_rule_table_lists[];
