/* The rule table of each file in this folder. */
#pragma once

#include "infer/rule.h"

extern const DsOperatorTable ds_feature_rules;
extern const DsOperatorTable ds_map_rules;
extern const DsOperatorTable ds_predictor_rules;
