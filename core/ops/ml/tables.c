/* Lists this folder's rule tables for the registry. */
#include "ops/ml/tables.h"
#include "ops/registry.h"

const DsOperatorTable *const ds_ml_tables[] = {
  &ds_feature_rules,
  &ds_map_rules,
  &ds_predictor_rules,
  NULL,
};
