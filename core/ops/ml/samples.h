/* The input of a classical model: one row of features for each sample. */
#pragma once

#include "ops/nn/needs.h"

/* The number of samples in the first input. A vector is a single sample. */
static inline DsExpr
ds_count_samples (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);

  return x.rank == 0 || x.rank == 1 ? ds_int (1) : ds_shape_dim (x, 0);
}

/* The length of a list in an attribute, which is 0 if it is absent. */
static inline gint64
ds_count_listed (DsRule *rule, const char *name)
{
  gint64 length = ds_rule_attribute_length (rule, name);

  return MAX (length, 0);
}

/* A list of labels or categories that is given either as strings or as integers. */
typedef struct
{
  DsElem elem;
  gint64 count;
} DsLabels;

static inline DsLabels
ds_read_labels (DsRule *rule, const char *strings, const char *integers)
{
  if (ds_count_listed (rule, strings) > 0)
    return (DsLabels){ DS_ELEM_STRING, ds_count_listed (rule, strings) };
  return (DsLabels){ DS_ELEM_INT64, ds_count_listed (rule, integers) };
}
