/* Conversions to and from quantised tensors. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* There is one scale for the tensor, or one for each index or each block along `axis`. */
static void
check_scales (DsRule *rule, DsShape x)
{
  DsShape scales = ds_rule_input_shape (rule, 1);
  gint64 block = ds_rule_int (rule, "block_size", 0);

  if (scales.rank > 0 && ds_rule_input_shape (rule, 2).rank == scales.rank)
    ds_need_shape (rule, 2, scales, N_ ("the dims of the zero points and of the scales"));
  else if (scales.rank == 0 && ds_rule_input_shape (rule, 2).rank == 1)
    ds_need_shape (rule, 2, DS_SHAPE (ds_int (1)), N_ ("the dims of the zero points and of the scales"));
  if (scales.rank == 1 && x.rank >= 0 && block <= 0)
    {
      gint64 wanted = ds_rule_int (rule, "axis", 1);
      DsExpr fits = wanted >= -x.rank && wanted < x.rank
                        ? ds_eq (scales.dims[0], ds_shape_dim (x, (int) wanted))
                        : ds_int (0);

      if (!ds_is_int (scales.dims[0]))
        ds_rule_require (rule, ds_or (fits, ds_eq (scales.dims[0], ds_int (1))),
                         N_ ("there must be one scale, or one for each place along the axis"));
    }
  if (scales.rank <= 0 || x.rank < 0 || (scales.rank == 1 && !ds_proves (ds_ne (scales.dims[0], ds_int (1)))))
    return;

  int axis = ds_rule_axis (rule, "axis", 1, x.rank);
  if (axis < 0)
    return;

  if (block > 0)
    ds_need_shape (rule, 1, ds_shape_with (rule, x, axis, ds_ceildiv (x.dims[axis], ds_int (block))),
                   N_ ("the numbers of scales and of blocks"));
  else
    ds_need_shape (rule, 1, DS_SHAPE (x.dims[axis]), N_ ("the number of scales and the quantised axis"));
}

void
ds_infer_quantize_linear (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  DsElem fallback = ds_rule_has_input (rule, 2) ? ds_rule_input_type (rule, 2) : DS_ELEM_UINT8;

  check_scales (rule, x);
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "output_dtype", fallback), x);
}

void
ds_infer_dequantize_linear (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);

  check_scales (rule, x);
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "output_dtype", ds_rule_input_type (rule, 1)), x);
}

/* DynamicQuantizeLinear also gives the scale and the zero point that it chose. */
static void
infer_dynamic_quantize_linear (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_UINT8, ds_rule_input_shape (rule, 0));
  ds_rule_output (rule, 1, DS_ELEM_FLOAT, DS_SCALAR);
  ds_rule_output (rule, 2, DS_ELEM_UINT8, DS_SCALAR);
}

static DsRoute
route_quantization (DsStart start)
{
  gint64 wanted = ds_start_has_attribute (start, "axis") ? ds_start_int (start, "axis") : 1;
  int axis = ds_axis_from_zero (wanted, ds_start_rank (start, 0));

  if (ds_start_int (start, "block_size") > 0)
    return (DsRoute){ start.axis == axis ? DS_ROUTE_COMBINED : DS_ROUTE_KEPT, start.axis };
  if (start.operand == 0)
    return ds_kept (start.axis);
  return axis < ds_start_rank (start, 0) ? ds_stretched (axis) : DS_COMBINED;
}

static const DsOperator rows[] = {
  { "DequantizeLinear", 10, "TF|T", "x x_scale x_zero_point -> y", ds_infer_dequantize_linear,
    DS_FAMILY_QUANTIZATION, route_quantization, 0,
    N_ ("Turns quantised numbers back into real ones, by a scale and a zero point.") },
  { "DequantizeLinear", 13, .defaults = "axis=1" },
  { "DequantizeLinear", 21, .defaults = "axis=1 block_size=0" },
  { "DequantizeLinear", 23, .defaults = "axis=1 block_size=0 output_dtype=0" },
  { "DynamicQuantizeLinear", 11, "F", "x -> y y_scale y_zero_point", infer_dynamic_quantize_linear,
    DS_FAMILY_QUANTIZATION, ds_route_first, 0,
    N_ ("Quantises to 8 bits, with a scale that it chooses from the data.") },
  { "QuantizeLinear", 10, "TU|V", "x y_scale y_zero_point -> y", ds_infer_quantize_linear,
    DS_FAMILY_QUANTIZATION, route_quantization, 0,
    N_ ("Rounds real numbers to few bits, by a scale and a zero point.") },
  { "QuantizeLinear", 13, .defaults = "axis=1" },
  { "QuantizeLinear", 19, .defaults = "axis=1 saturate=1" },
  { "QuantizeLinear", 21, .defaults = "axis=1 block_size=0 output_dtype=0 saturate=1" },
  { "QuantizeLinear", 23, .defaults = "axis=1 block_size=0 output_dtype=0 precision=0 saturate=1" },
  { NULL },
};

const DsOperatorTable ds_quantization_rules = { "", rows };

/* TensorRT's own forms, which also take the types that the model's opset lacks. */
static const DsOperator tensorrt_rows[] = {
  { "DequantizeLinear", 1, "TF|T", "x x_scale x_zero_point -> y", .traits = DS_TRAIT_UNLISTED,
    .twin = "DequantizeLinear" },
  { "QuantizeLinear", 1, "TU|V", "x y_scale y_zero_point -> y", .traits = DS_TRAIT_UNLISTED,
    .twin = "QuantizeLinear" },
  { NULL },
};

const DsOperatorTable ds_tensorrt_rules = { "trt", tensorrt_rows };
