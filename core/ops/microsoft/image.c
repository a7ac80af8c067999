/* Convolutions and poolings that are fused, quantised or laid out otherwise, the blocked NCHWc layout too. */
#include "infer/scope.h"
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/routes.h"

static gboolean
has_channels_last (DsRule *rule)
{
  return ds_rule_int (rule, "channels_last", 0) != 0
         || ds_node_has_trait (ds_rule_node (rule), DS_TRAIT_CHANNELS_LAST);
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
  DsShape x = input_image (rule, 0);

  ds_need_elements (rule, x, 2, ds_eq (ds_shape_product (x, 0, 2), ds_int (0)),
                    N_ ("the image cannot be empty"));
  output_image (rule, ds_rule_input_type (rule, 0), ds_global_pool_shape (rule, input_image (rule, 0)));
}

static void
infer_crop_and_resize (DsRule *rule)
{
  DsExpr channels = ds_rule_input_ranked (rule, 0, 4).dims[1];
  DsExpr count = ds_rule_input_ranked (rule, 2, 1).dims[0];
  DsShape size = ds_shape_from_input (rule, 3);

  ds_need_shape (rule, 1, DS_SHAPE (count, ds_int (4)), N_ ("the dims of the boxes and four for each index"));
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

/* The blocked layout counts as [N, C, D1, D2...], with more channels. */
static DsRoute
route_reorder_input (DsStart start)
{
  int channels = ds_find_channel_axis (start);

  if (start.axis == channels)
    return (DsRoute){ DS_ROUTE_COMBINED, 1 };
  return ds_kept (start.axis + (start.axis > 0 && start.axis < channels));
}

static DsRoute
route_reorder_output (DsStart start)
{
  int channels = ds_find_channel_axis (start);

  if (start.axis == 1)
    return (DsRoute){ DS_ROUTE_COMBINED, channels };
  return ds_kept (start.axis - (start.axis > 1 && channels > 1));
}

static const DsOperator rows[] = {
  { "ConvTransposeWithDynamicPads", 1, "FF|lF", "X W Pads B -> Y", infer_conv_transpose_with_dynamic_pads,
    DS_FAMILY_LAYER, .twin = "ConvTranspose(X W B)", .defaults = "auto_pad=NOTSET group=1" },
  { "CropAndResize", 1, "FFii", "X rois batch_indices crop_size -> Y", infer_crop_and_resize,
    DS_FAMILY_POOLING, ds_route_regions, 0, N_ ("Resamples each region of an image to a fixed size."),
    "extrapolation_value=0 mode=bilinear" },
  { "FusedConv", 1, "FF|FF", "X W B Z -> Y", ds_infer_conv, DS_FAMILY_LAYER, .twin = "Conv",
    .summary = N_ ("Convolves, may add a tensor, and applies an activation."),
    .defaults = "auto_pad=NOTSET group=1" },
  { "GridSample", 1, "TT", "X Grid -> Y", ds_infer_grid_sample, DS_FAMILY_POOLING, .twin = "GridSample",
    .defaults = "align_corners=0 mode=bilinear padding_mode=zeros" },
  { "MaxpoolWithMask", 1, "Fi", "X M -> Y", infer_pool, DS_FAMILY_POOLING, .twin = "MaxPool",
    .defaults = "auto_pad=NOTSET storage_order=0" },
  { "NhwcConv", 1, "FF|F", "X W B -> Y", infer_nhwc_conv, DS_FAMILY_LAYER, .twin = "Conv",
    .traits = DS_TRAIT_CHANNELS_LAST | DS_TRAIT_FILTER_CHANNELS_LAST, .defaults = "auto_pad=NOTSET group=1" },
  { "NhwcFusedConv", 1, "FF|FF", "X W B Z -> Y", infer_nhwc_fused_conv, DS_FAMILY_LAYER, .twin = "Conv",
    .traits = DS_TRAIT_CHANNELS_LAST,
    .summary = N_ ("Convolves, may add a tensor, and applies an activation."),
    .defaults = "auto_pad=NOTSET group=1" },
  { "NhwcMaxPool", 1, "T", "x -> y", infer_pool, DS_FAMILY_POOLING, .twin = "MaxPool",
    .traits = DS_TRAIT_CHANNELS_LAST, .defaults = "auto_pad=NOTSET ceil_mode=0" },
  { "QLinearAveragePool", 1, "TF|TFT", "X x_scale x_zero_point y_scale y_zero_point -> Y", infer_pool,
    DS_FAMILY_POOLING, .twin = "AveragePool(X)",
    .defaults = "auto_pad=NOTSET ceil_mode=0 channels_last=0 count_include_pad=0",
    .global = "QLinearGlobalAveragePool" },
  { "QLinearConv", 1, "TFTUFUFV|i",
    "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B -> y", infer_qlinear_conv,
    DS_FAMILY_LAYER, .twin = "Conv(x w B)", .defaults = "auto_pad=NOTSET channels_last=0 group=1" },
  { "QLinearGlobalAveragePool", 1, "TFTFT", "X x_scale x_zero_point y_scale y_zero_point -> Y",
    infer_global_pool, DS_FAMILY_POOLING, .twin = "GlobalAveragePool(X)", .defaults = "channels_last=0" },
  { NULL },
};

static const DsOperator blocked_rows[] = {
  { "AveragePool", 1, "F", "X -> Y", infer_pool, DS_FAMILY_POOLING, .twin = "AveragePool",
    .defaults = "auto_pad=NOTSET ceil_mode=0 count_include_pad=0", .global = "GlobalAveragePool" },
  { "Conv", 1, "FF|FF", "X W B Sum -> Y", ds_infer_conv, DS_FAMILY_LAYER, .twin = "Conv",
    .defaults = "auto_pad=NOTSET group=1" },
  { "GlobalAveragePool", 1, "F", "X -> Y", infer_global_pool, DS_FAMILY_POOLING,
    .twin = "GlobalAveragePool" },
  { "GlobalMaxPool", 1, "F", "X -> Y", infer_global_pool, DS_FAMILY_POOLING, .twin = "GlobalMaxPool" },
  { "MaxPool", 1, "F", "X -> Y", infer_pool, DS_FAMILY_POOLING, .twin = "MaxPool",
    .defaults = "auto_pad=NOTSET ceil_mode=0 storage_order=0", .global = "GlobalMaxPool" },
  { "ReorderInput", 1, "F", "X -> Y", infer_reorder_input, DS_FAMILY_SHAPE, route_reorder_input, 0,
    N_ ("Lays an image out in blocks of channels, for the processor's vector units."), "channels_last=0" },
  { "ReorderOutput", 1, "F", "X -> Y", infer_reorder_output, DS_FAMILY_SHAPE, route_reorder_output, 0,
    N_ ("Lays an image out plainly again, after blocks of channels."), "channels=0 channels_last=0" },
  { "Upsample", 1, "F", "X -> Y", infer_blocked_upsample, DS_FAMILY_POOLING, .twin = "Upsample",
    .defaults = "coordinate_transformation_mode=asymmetric mode=nearest" },
  { NULL },
};

const DsOperatorTable ds_microsoft_image_rules = { "com.microsoft", rows };
const DsOperatorTable ds_microsoft_nchwc_rules = { "com.microsoft.nchwc", blocked_rows };
