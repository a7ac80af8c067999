/* Normalisations: the output has the input's shape, and some also give their statistics. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"

/* One statistic for each channel or, where old opsets turn `spatial` off, for each element of a sample. */
static DsShape
batch_statistics_shape (DsRule *rule, DsShape x)
{
  if (ds_rule_opset (rule) < 9 && ds_rule_int (rule, "spatial", 1) == 0)
    return ds_rule_opset (rule) < 7 ? DS_UNRANKED : ds_shape_slice (x, 1, x.rank);
  return ds_rule_copy_shape (rule, DS_SHAPE (x.rank == 1 ? ds_int (1) : ds_shape_dim (x, 1)));
}

static void
infer_batch_normalization (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 1, DS_MAX_RANK);
  DsShape statistics = batch_statistics_shape (rule, x);

  for (int i = 1; i <= 4; i++)
    ds_need_shape (rule, i, statistics, N_ ("the length of a parameter and the input's channels"));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), x);
  for (int i = 1; i < ds_rule_n_outputs (rule); i++)
    ds_rule_output (rule, i, ds_rule_input_type (rule, 3), ds_rule_input_shape (rule, 3));
}

static void
infer_instance_normalization (DsRule *rule)
{
  DsShape x = ds_input_image (rule, 0);

  for (int i = 1; i <= 2; i++)
    ds_need_shape (rule, i, DS_SHAPE (ds_shape_dim (x, 1)),
                   N_ ("the length of a parameter and the input's channels"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), x);
}

/* Layer and RMS normalisation, over the dims from `axis` on. The statistics keep those dims as 1. */
static void
infer_layer_normalization (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  int axis = ds_rule_axis (rule, "axis", -1, x.rank);

  for (int i = 1; i <= 2; i++)
    if (ds_rule_has_input (rule, i))
      ds_rule_broadcast_to (rule, ds_rule_input_shape (rule, i), x);
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 1), x);

  for (int i = 1; i < ds_rule_n_outputs (rule); i++)
    {
      DsShape statistics = ds_rule_copy_shape (rule, axis >= 0 ? x : DS_UNRANKED);

      for (int k = axis; k < statistics.rank; k++)
        statistics.dims[k] = ds_int (1);
      ds_rule_output (rule, i, ds_rule_type_attribute (rule, "stash_type", DS_ELEM_FLOAT), statistics);
    }
}

static void
infer_group_normalization (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, DS_MAX_RANK);

  ds_count_attribute (rule, "num_groups", 0);
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), x);
}

static void
infer_lp_normalization (DsRule *rule)
{
  ds_rule_axis (rule, "axis", -1, ds_rule_input_shape (rule, 0).rank);
  ds_infer_like_input (rule);
}

/* ONNX Runtime has had LayerNormalization and MeanVarianceNormalization since before they were standard. */
static const DsOperator rows[] = {
  { "BatchNormalization", 1, "FFFFF", NULL, infer_batch_normalization, DS_FAMILY_NORMALIZATION },
  { "BatchNormalization", 14, "FFFGG", NULL, infer_batch_normalization, DS_FAMILY_NORMALIZATION },
  { "BatchNormalization", 15, "FTTGG", NULL, infer_batch_normalization, DS_FAMILY_NORMALIZATION },
  { "GroupNormalization", 18, "FFF", NULL, infer_group_normalization, DS_FAMILY_NORMALIZATION },
  { "InstanceNormalization", 1, "FFF", NULL, infer_instance_normalization, DS_FAMILY_NORMALIZATION },
  { "LRN", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_NORMALIZATION },
  { "LayerNormalization", 1, "FG|G", NULL, infer_layer_normalization, DS_FAMILY_NORMALIZATION },
  { "LayerNormalization", 17, "FF|F", NULL, infer_layer_normalization, DS_FAMILY_NORMALIZATION },
  { "LpNormalization", 1, "F", NULL, infer_lp_normalization, DS_FAMILY_NORMALIZATION },
  { "MeanVarianceNormalization", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_NORMALIZATION },
  { "RMSNormalization", 23, "FG", NULL, infer_layer_normalization, DS_FAMILY_NORMALIZATION },
  { "SimplifiedLayerNormalization", 1, "FG", NULL, infer_layer_normalization, DS_FAMILY_NORMALIZATION },
  { NULL },
};

const DsOperatorTable ds_normalization_rules = { "", rows };
