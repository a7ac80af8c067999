/* What ONNX Runtime adds to the default domain: ONNX's old experiments, copies between devices, and
 * TensorRT's plugins. */
#include "ops/costs.h"
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* Crop: `border` is (left, top, right, bottom), and `scale`, if given, is the height and width to keep. */
static void
infer_crop (DsRule *rule)
{
  DsShape out = ds_rule_copy_shape (rule, ds_rule_input_ranked (rule, 0, 4));
  DsList border = ds_rule_numbers (rule, "border");
  DsList kept = ds_rule_numbers (rule, "scale");

  if (border.length != 4)
    ds_rule_invalid (rule, _ ("attribute %s must have length %d"), "border", 4);

  for (int i = 0; i < 2; i++)
    {
      DsExpr cut = ds_add (ds_list_item (border, 1 - i), ds_list_item (border, 3 - i));
      out.dims[2 + i] =
          ds_need_size (rule, kept.length > 0 ? ds_list_item (kept, i) : ds_sub (out.dims[2 + i], cut));
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static void
infer_memcpy (DsRule *rule)
{
  ds_rule_output_value (rule, 0, ds_rule_input (rule, 0));
}

/* EfficientNMS_TRT: each image's count of detections, then their boxes, scores and classes, padded. */
static void
infer_efficient_nms (DsRule *rule)
{
  DsExpr batch = ds_shape_dim (ds_rule_input_shape (rule, 0), 0);
  DsExpr count = ds_count_attribute (rule, "max_output_boxes", 0);
  DsElem elem = ds_common_type (rule, 0, 1);

  ds_rule_output (rule, 0, DS_ELEM_INT32, DS_SHAPE (batch, ds_int (1)));
  ds_rule_output (rule, 1, elem, DS_SHAPE (batch, count, ds_int (4)));
  ds_rule_output (rule, 2, elem, DS_SHAPE (batch, count));
  ds_rule_output (rule, 3, DS_ELEM_INT32, DS_SHAPE (batch, count));
}

/* Boxes [batch, count, 4] each cut a square patch from a pyramid of feature maps. */
static void
infer_pyramid_patches (DsRule *rule)
{
  DsShape boxes = ds_rule_input_shape (rule, 0);
  DsExpr channels = ds_shape_dim (ds_rule_input_shape (rule, 1), 1);
  DsExpr side = ds_count_attribute (rule, "pooled_size", 0);

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (ds_shape_dim (boxes, 0), ds_shape_dim (boxes, 1), channels, side, side));
}

static DsRoute
route_crop (DsStart start)
{
  return ds_along (start, start.axis > 1, DS_ROUTE_CUT);
}

/* An attribute has a bias for each channel. */
static DsRoute
route_image_scaler (DsStart start)
{
  return ds_along (start, start.axis == 1, DS_ROUTE_COMBINED);
}

/* All images may share the anchors. */
static DsRoute
route_efficient_nms (DsStart start)
{
  return start.axis == 0 && ds_start_is (start, "anchors") ? ds_stretched (0) : ds_route_all_samples (start);
}

/* The state and the gates are [1, batch, features]. */
static DsRoute
route_gru_unit (DsStart start)
{
  gboolean is_batch = ds_start_is (start, "seq_lengths") || (start.operand < 2 && start.axis == 1);

  return is_batch ? ds_kept (1) : DS_COMBINED;
}

static const DsOperator rows[] = {
  { "Affine", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_UNLISTED, N_ ("Gives alpha·x + beta."), "alpha=1 beta=0" },
  { "Crop", 1, "F", "input -> output", infer_crop, DS_FAMILY_SHAPE, route_crop, DS_TRAIT_UNLISTED,
    N_ ("Cuts a border off each image.") },
  { "DisentangledAttention_TRT", 1, "FFF",
    "c2c_attention c2p_attention p2c_attention -> disentangled_attention", ds_infer_like_input,
    DS_FAMILY_LAYER, ds_route_all_samples, DS_TRAIT_UNLISTED,
    N_ ("Adds up DeBERTa's attention scores of contents and of positions."), .cost = ds_cost_none },
  { "EfficientNMS_TRT", 1, "FF|F",
    "boxes scores anchors -> num_detections detection_boxes detection_scores detection_classes",
    infer_efficient_nms, DS_FAMILY_POOLING, route_efficient_nms, DS_TRAIT_UNLISTED,
    N_ ("Keeps each image's best boxes that do not overlap, padded to a fixed count.") },
  { "GRUUnit", 1, "FF..", "hidden_prev gates seq_lengths t -> hidden", ds_infer_like_input, DS_FAMILY_LAYER,
    route_gru_unit, DS_TRAIT_UNLISTED, N_ ("Makes one step of a GRU from gates that are already computed."),
    .cost = ds_cost_none },
  { "ImageScaler", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, route_image_scaler,
    DS_TRAIT_UNLISTED, N_ ("Scales an image, and adds a bias to each channel."), "scale=1" },
  { "MemcpyFromHost", 1, ".", "X -> Y", infer_memcpy, DS_FAMILY_SHAPE, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_COPIES | DS_TRAIT_UNLISTED,
    N_ ("Copies a tensor from the host to a device.") },
  { "MemcpyToHost", 1, ".", "X -> Y", infer_memcpy, DS_FAMILY_SHAPE, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_COPIES | DS_TRAIT_UNLISTED,
    N_ ("Copies a tensor from a device to the host.") },
  { "MultilevelCropAndResize_TRT", 1, "FFFFF",
    "boxes feature_map_0 feature_map_1 feature_map_2 feature_map_3 -> patches", infer_pyramid_patches,
    DS_FAMILY_POOLING, ds_route_all_samples, DS_TRAIT_UNLISTED,
    N_ ("Cuts a patch for each box from a pyramid of feature maps.") },
  { "ParametricSoftplus", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_UNLISTED, N_ ("Gives alpha·log(1 + exp(beta·x)).") },
  { "PyramidROIAlign_TRT", 1, "FFFFF",
    "boxes feature_map_0 feature_map_1 feature_map_2 feature_map_3 -> patches", infer_pyramid_patches,
    DS_FAMILY_POOLING, ds_route_all_samples, DS_TRAIT_UNLISTED,
    N_ ("Cuts a patch for each box from a pyramid of feature maps.") },
  { "Scale", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_UNLISTED, N_ ("Multiplies each element by one number."), "scale=1" },
  { "ScaledTanh", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_UNLISTED, N_ ("Gives alpha·tanh(beta·x).") },
  { NULL },
};

const DsOperatorTable ds_nonstandard_rules = { "", rows };
