/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsRuleTable ds_feature_rules;
extern const DsRuleTable ds_map_rules;
extern const DsRuleTable ds_predictor_rules;
