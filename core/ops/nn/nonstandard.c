/* What ONNX Runtime adds to the default domain: ONNX's old experiments, copies between devices, and
 * TensorRT's plugins. */
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"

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

static const DsOperator rows[] = {
  { "Affine", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Crop", 1, "F", NULL, infer_crop, DS_FAMILY_SHAPE },
  { "DisentangledAttention_TRT", 1, "FFF", NULL, ds_infer_like_input, DS_FAMILY_LAYER },
  { "EfficientNMS_TRT", 1, "FF|F", NULL, infer_efficient_nms, DS_FAMILY_POOLING },
  { "GRUUnit", 1, "FF..", NULL, ds_infer_like_input, DS_FAMILY_LAYER },
  { "ImageScaler", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "MemcpyFromHost", 1, ".", NULL, infer_memcpy, DS_FAMILY_SHAPE },
  { "MemcpyToHost", 1, ".", NULL, infer_memcpy, DS_FAMILY_SHAPE },
  { "MultilevelCropAndResize_TRT", 1, "FFFFF", NULL, infer_pyramid_patches, DS_FAMILY_POOLING },
  { "ParametricSoftplus", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "PyramidROIAlign_TRT", 1, "FFFFF", NULL, infer_pyramid_patches, DS_FAMILY_POOLING },
  { "Scale", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "ScaledTanh", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { NULL },
};

const DsOperatorTable ds_nonstandard_rules = { "", rows };
