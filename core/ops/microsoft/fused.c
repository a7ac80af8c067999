/* Normalisations, activations and dropouts that are fused with a bias or a skip connection. */
#include "ops/microsoft/tables.h"
#include "ops/nn/needs.h"

static void
need_last_axis_vector (DsRule *rule, int index, DsShape x)
{
  ds_need_shape (rule, index, DS_SHAPE (ds_shape_dim (x, -1)),
                 N_ ("the length of a parameter and the input's last dim"));
}

/* The result, two statistics, and the sum before normalisation. The skip may lack the batch. */
static void
infer_skip_layer_normalization (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, 3);
  DsShape skip = ds_input_of_rank (rule, 1, 2, 3);
  DsElem elem = ds_common_type (rule, 0, 1);

  for (int axis = -2; axis < 0; axis++)
    ds_rule_equal (rule, ds_shape_dim (x, axis), ds_shape_dim (skip, axis),
                   N_ ("the dims of the input and the skip"));
  for (int i = 2; i < ds_rule_n_inputs (rule); i++)
    need_last_axis_vector (rule, i, x);

  ds_rule_output (rule, 0, elem, x);
  for (int i = 1; i <= 2; i++)
    if (ds_rule_has_output (rule, i))
      ds_rule_output (rule, i, DS_ELEM_FLOAT, ds_shape_with (rule, x, -1, ds_int (1)));
  ds_rule_output (rule, 3, elem, x);
}

static void
infer_skip_group_norm (DsRule *rule)
{
  for (int i = 0; i < 2; i++)
    ds_rule_output (rule, i, ds_common_type (rule, 0, 3), ds_rule_input_shape (rule, 0));
}

static void
infer_bias_gelu (DsRule *rule)
{
  need_last_axis_vector (rule, 1, ds_rule_input_shape (rule, 0));
  ds_infer_like_input (rule);
}

/* BiasSplitGelu: one half of the last axis gates the other. */
static void
infer_bias_split_gelu (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 3);
  DsExpr width = ds_rule_equal (rule, x.dims[2], ds_rule_input_ranked (rule, 1, 1).dims[0],
                                N_ ("the length of a parameter and the input's last dim"));

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  ds_shape_with (rule, x, 2, ds_floordiv (width, ds_int (2))));
}

static void
infer_bias_dropout (DsRule *rule)
{
  ds_infer_like_input (rule);
  ds_rule_output (rule, 1, DS_ELEM_BOOL, ds_rule_input_shape (rule, 0));
}

/* The mask has one bit for each element. */
static void
infer_bitmask_dropout (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);

  ds_infer_like_input (rule);
  ds_rule_output (rule, 1, DS_ELEM_UINT32,
                  DS_SHAPE (ds_ceildiv (ds_shape_product (x, 0, x.rank), ds_int (32))));
}

static const DsOperator rows[] = {
  { "BiasAdd", 1, "FFF", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "BiasDropout", 1, "FF|FGb", NULL, infer_bias_dropout, DS_FAMILY_ACTIVATION },
  { "BiasGelu", 1, "FF", NULL, infer_bias_gelu, DS_FAMILY_ACTIVATION },
  { "BiasSoftmax", 1, "FF", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "BiasSplitGelu", 1, "FF", NULL, infer_bias_split_gelu, DS_FAMILY_ACTIVATION },
  { "BitmaskBiasDropout", 1, "FF|FGb", NULL, infer_bitmask_dropout, DS_FAMILY_ACTIVATION },
  { "BitmaskDropout", 1, "F|Gb", NULL, infer_bitmask_dropout, DS_FAMILY_ACTIVATION },
  { "FastGelu", 1, "F|F", NULL, infer_bias_gelu, DS_FAMILY_ACTIVATION },
  { "Gelu", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "GroupNorm", 1, "FGG", NULL, ds_infer_like_input, DS_FAMILY_NORMALIZATION },
  { "QuickGelu", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "SkipGroupNorm", 1, "FGGF|F", NULL, infer_skip_group_norm, DS_FAMILY_NORMALIZATION },
  { "SkipLayerNormalization", 1, "FFF|FF", NULL, infer_skip_layer_normalization, DS_FAMILY_NORMALIZATION },
  { "SkipSimplifiedLayerNormalization", 1, "FFF|F", NULL, infer_skip_layer_normalization,
    DS_FAMILY_NORMALIZATION },
  { NULL },
};

const DsOperatorTable ds_microsoft_fused_rules = { "com.microsoft", rows };
