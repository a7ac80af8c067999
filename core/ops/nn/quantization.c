/* Conversions to and from quantised tensors. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"

/* There is one scale for the tensor, or one for each index or each block along `axis`. */
static void
check_scales (DsRule *rule, DsShape x)
{
  DsShape scales = ds_rule_input_shape (rule, 1);
  gint64 block = ds_rule_int (rule, "block_size", 0);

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

static const DsOperator rows[] = {
  { "DequantizeLinear", 10, "TF|T", NULL, ds_infer_dequantize_linear, DS_FAMILY_QUANTIZATION },
  { "DynamicQuantizeLinear", 11, "F", NULL, infer_dynamic_quantize_linear, DS_FAMILY_QUANTIZATION },
  { "QuantizeLinear", 10, "TU|V", NULL, ds_infer_quantize_linear, DS_FAMILY_QUANTIZATION },
  { NULL },
};

const DsOperatorTable ds_quantization_rules = { "", rows };
