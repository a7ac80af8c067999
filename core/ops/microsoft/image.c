/* Convolutions and poolings that are fused, quantised or laid out otherwise, the blocked NCHWc layout too. */
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"

static gboolean
has_channels_last (DsRule *rule)
{
  return g_str_has_prefix (ds_rule_op (rule), "Nhwc") || ds_rule_int (rule, "channels_last", 0) != 0;
}

/* An input with its channels first, wherever the node has them. */
static DsShape
input_image (DsRule *rule, int index)
{
  DsShape shape = ds_input_image (rule, index);

  return has_channels_last (rule) ? ds_to_channels_first (rule, shape) : shape;
}

static void
output_image (DsRule *rule, DsElem elem, DsShape shape)
{
  ds_rule_output (rule, 0, elem, has_channels_last (rule) ? ds_to_channels_last (rule, shape) : shape);
}

/* NhwcConv alone has the channels last in its weights too. */
static void
infer_nhwc_conv (DsRule *rule)
{
  output_image (rule, ds_common_type (rule, 0, 1),
                ds_conv_shape (rule, input_image (rule, 0), input_image (rule, 1)));
}

static void
infer_nhwc_fused_conv (DsRule *rule)
{
  output_image (rule, ds_common_type (rule, 0, 1),
                ds_conv_shape (rule, input_image (rule, 0), ds_input_image (rule, 1)));
}

static void
infer_qlinear_conv (DsRule *rule)
{
  output_image (rule, ds_rule_input_type (rule, 7),
                ds_conv_shape (rule, input_image (rule, 0), ds_input_image (rule, 3)));
}

static void
infer_conv_transpose_with_dynamic_pads (DsRule *rule)
{
  DsList pads = ds_rule_input_items (rule, 2);

  if (pads.length < 0 && ds_rule_has_input (rule, 2))
    pads = (DsList){ 1, &DS_UNKNOWN };
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  ds_conv_transpose_shape (rule, ds_input_image (rule, 0), ds_input_image (rule, 1), &pads));
}

static void
infer_pool (DsRule *rule)
{
  output_image (rule, ds_rule_input_type (rule, 0), ds_pool_shape (rule, input_image (rule, 0)));
}

static void
infer_global_pool (DsRule *rule)
{
  output_image (rule, ds_rule_input_type (rule, 0), ds_global_pool_shape (rule, input_image (rule, 0)));
}

static void
infer_crop_and_resize (DsRule *rule)
{
  DsExpr channels = ds_rule_input_ranked (rule, 0, 4).dims[1];
  DsExpr count = ds_rule_input_ranked (rule, 2, 1).dims[0];
  DsShape size = ds_shape_from_input (rule, 3);

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (count, channels, ds_shape_dim (size, 0), ds_shape_dim (size, 1)));
}

static DsExpr
round_up (DsExpr size, int multiple)
{
  return ds_mul (ds_ceildiv (size, ds_int (multiple)), ds_int (multiple));
}

/* ReorderInput pads the channels to whole blocks, of 8 or 16 as the processor has it. */
static void
infer_reorder_input (DsRule *rule)
{
  DsShape x = input_image (rule, 0);
  DsExpr padded = round_up (ds_shape_dim (x, 1), 16);

  if (!ds_proves_equal (padded, round_up (ds_shape_dim (x, 1), 8)))
    padded = ds_rule_data_dim (rule, padded);
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), ds_shape_with (rule, x, 1, padded));
}

static void
infer_reorder_output (DsRule *rule)
{
  output_image (rule, ds_rule_input_type (rule, 0),
                ds_shape_with (rule, ds_input_image (rule, 0), 1, ds_count_attribute (rule, "channels", 0)));
}

static void
infer_blocked_upsample (DsRule *rule)
{
  DsShape out = ds_rule_copy_shape (rule, ds_rule_input_ranked (rule, 0, 4));
  DsList scales = ds_rule_numbers (rule, "scales");

  for (int i = 0; i < out.rank; i++)
    out.dims[i] = ds_need_size (rule, ds_mul (out.dims[i], ds_list_item (scales, i)));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static const DsOperator rows[] = {
  { "ConvTransposeWithDynamicPads", 1, "FF|lF", NULL, infer_conv_transpose_with_dynamic_pads,
    DS_FAMILY_LAYER },
  { "CropAndResize", 1, "FFii", NULL, infer_crop_and_resize, DS_FAMILY_POOLING },
  { "FusedConv", 1, "FF|FF", NULL, ds_infer_conv, DS_FAMILY_LAYER },
  { "GridSample", 1, "TT", NULL, ds_infer_grid_sample, DS_FAMILY_POOLING },
  { "MaxpoolWithMask", 1, "Fi", NULL, infer_pool, DS_FAMILY_POOLING },
  { "NhwcConv", 1, "FF|F", NULL, infer_nhwc_conv, DS_FAMILY_LAYER },
  { "NhwcFusedConv", 1, "FF|FF", NULL, infer_nhwc_fused_conv, DS_FAMILY_LAYER },
  { "NhwcMaxPool", 1, "T", NULL, infer_pool, DS_FAMILY_POOLING },
  { "QLinearAveragePool", 1, "TF|TFT", NULL, infer_pool, DS_FAMILY_POOLING },
  { "QLinearConv", 1, "TFTUFUFV|i", NULL, infer_qlinear_conv, DS_FAMILY_LAYER },
  { "QLinearGlobalAveragePool", 1, "TFTFT", NULL, infer_global_pool, DS_FAMILY_POOLING },
  { NULL },
};

static const DsOperator blocked_rows[] = {
  { "AveragePool", 1, "F", NULL, infer_pool, DS_FAMILY_POOLING },
  { "Conv", 1, "FF|FF", NULL, ds_infer_conv, DS_FAMILY_LAYER },
  { "GlobalAveragePool", 1, "F", NULL, infer_global_pool, DS_FAMILY_POOLING },
  { "GlobalMaxPool", 1, "F", NULL, infer_global_pool, DS_FAMILY_POOLING },
  { "MaxPool", 1, "F", NULL, infer_pool, DS_FAMILY_POOLING },
  { "ReorderInput", 1, "F", NULL, infer_reorder_input, DS_FAMILY_SHAPE },
  { "ReorderOutput", 1, "F", NULL, infer_reorder_output, DS_FAMILY_SHAPE },
  { "Upsample", 1, "F", NULL, infer_blocked_upsample, DS_FAMILY_POOLING },
  { NULL },
};

const DsOperatorTable ds_microsoft_image_rules = { "com.microsoft", rows };
const DsOperatorTable ds_microsoft_nchwc_rules = { "com.microsoft.nchwc", blocked_rows };
