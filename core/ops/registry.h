/* The tables of each folder, and all their rows. */
#pragma once

#include "infer/rule.h"

/* Each list ends with NULL. */
extern const DsOperatorTable *const ds_control_tables[];
extern const DsOperatorTable *const ds_microsoft_tables[];
extern const DsOperatorTable *const ds_ml_tables[];
extern const DsOperatorTable *const ds_nn_tables[];
extern const DsOperatorTable *const ds_tensor_tables[];

/* A row with all that it inherits. */
typedef struct DsListing DsListing;
struct DsListing
{
  const char *domain;
  DsOperator row;
  const DsListing *earlier; /* of the same name, in any domain */
};

/* Every DsListing, in the order of the tables. */
const GPtrArray *ds_list_operators (void);
