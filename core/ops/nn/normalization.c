/* Normalisations: the output has the input's shape, and some also give their statistics. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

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

  if (axis >= 0)
    ds_need_elements (rule, x, axis, ds_int (0), N_ ("the normalised axes cannot be empty"));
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

/* In training, which old opsets tell by the outputs, the statistics come from the batch. */
static DsRoute
route_batch_normalization (DsStart start)
{
  const DsNode *node = start.operation->node;
  gboolean trains = ds_start_int (start, "training_mode") || (node->n_outputs > 1 && node->outputs[1]);

  if (start.operand > 0)
    return ds_start_rank (start, 0) > 1 ? ds_kept (start.axis + 1) : DS_COMBINED;
  return ds_along (start, trains && start.axis != 1, DS_ROUTE_COMBINED);
}

static DsRoute
route_instance_normalization (DsStart start)
{
  return start.operand > 0 ? ds_kept (1) : ds_along (start, start.axis > 1, DS_ROUTE_COMBINED);
}

static DsRoute
route_layer_normalization (DsStart start)
{
  return start.operand > 0 ? ds_route_onto_first (start)
                           : ds_along (start, start.axis >= ds_start_axis (start), DS_ROUTE_COMBINED);
}

static DsRoute
route_lrn (DsStart start)
{
  return ds_along (start, start.axis == 1, DS_ROUTE_WINDOW);
}

/* By default all but the channels. */
static DsRoute
route_mean_variance (DsStart start)
{
  guint64 axes;

  if (!ds_operation_axes (start.operation, -1, start.rank, &axes))
    axes = ds_start_int (start, "across_channels") ? G_MAXUINT64 : ~ds_axis_bit (1);
  return ds_along (start, ds_has_bit (axes, start.axis), DS_ROUTE_COMBINED);
}

/* ONNX Runtime has had LayerNormalization and MeanVarianceNormalization since before they were standard. */
static const DsOperator rows[] = {
  { "BatchNormalization", 1, "FFFFF", "X scale B mean var -> Y mean var saved_mean saved_var",
    infer_batch_normalization, DS_FAMILY_NORMALIZATION, route_batch_normalization, 0,
    N_ ("Normalises each channel by a mean and a variance from training."),
    "epsilon=1e-05 momentum=0.9 spatial=1" },
  { "BatchNormalization", 9, .defaults = "epsilon=1e-05 momentum=0.9" },
  { "BatchNormalization", 14, "FFFGG", "X scale B input_mean input_var -> Y running_mean running_var",
    .defaults = "epsilon=1e-05 momentum=0.9 training_mode=0" },
  { "BatchNormalization", 15, "FTTGG" },
  { "GroupNormalization", 18, "FFF", "X scale bias -> Y", infer_group_normalization, DS_FAMILY_NORMALIZATION,
    ds_route_samples, 0, N_ ("Normalises each group of channels, within each sample."), "epsilon=1e-05" },
  { "GroupNormalization", 21, .defaults = "epsilon=1e-05 stash_type=1" },
  { "InstanceNormalization", 1, "FFF", "input scale B -> output", infer_instance_normalization,
    DS_FAMILY_NORMALIZATION, route_instance_normalization, 0,
    N_ ("Normalises each channel, within each sample."), "epsilon=1e-05" },
  { "LRN", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_NORMALIZATION, route_lrn, 0,
    N_ ("Damps each element by the squares of those in neighbouring channels."),
    "alpha=0.0001 beta=0.75 bias=1" },
  { "LayerNormalization", 1, "FG|G", "X Scale B -> Y Mean InvStdDev", infer_layer_normalization,
    DS_FAMILY_NORMALIZATION, route_layer_normalization, 0,
    N_ ("Normalises the last axes to mean 0 and variance 1, then scales and shifts them."),
    "axis=-1 epsilon=1e-05 stash_type=1" },
  { "LayerNormalization", 17, "FF|F" },
  { "LpNormalization", 1, "F", "input -> output", infer_lp_normalization, DS_FAMILY_NORMALIZATION,
    ds_route_one_axis, 0, N_ ("Divides by the L1 or L2 norm along one axis."), "axis=-1 p=2" },
  { "MeanVarianceNormalization", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_NORMALIZATION,
    route_mean_variance, 0, N_ ("Normalises some axes to mean 0 and variance 1."),
    "across_channels=0 normalize_variance=1" },
  { "MeanVarianceNormalization", 9, .ports = "X -> Y", .defaults = "axes=[0,2,3]" },
  { "RMSNormalization", 23, "FG", "X scale -> Y", infer_layer_normalization, DS_FAMILY_NORMALIZATION,
    route_layer_normalization, 0, N_ ("Divides the last axes by their root mean square, then scales them."),
    "axis=-1 epsilon=1e-05 stash_type=1" },
  { "SimplifiedLayerNormalization", 1, "FG", "X scale -> Y inv_std_var", infer_layer_normalization,
    DS_FAMILY_NORMALIZATION, .twin = "RMSNormalization", .traits = DS_TRAIT_UNLISTED,
    .defaults = "axis=-1 epsilon=1e-05 stash_type=1" },
  { NULL },
};

const DsOperatorTable ds_normalization_rules = { "", rows };
