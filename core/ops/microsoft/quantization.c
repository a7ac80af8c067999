/* Elementwise and indexing operators on quantised tensors. A QLinear operand is followed by its scale and
 * its zero point. */
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/routes.h"
#include "ops/tensor/concat.h"
#include "ops/tensor/needs.h"

static DsShape
broadcast_inputs (DsRule *rule, int a, int b)
{
  return ds_rule_broadcast (rule, ds_rule_input_shape (rule, a), ds_rule_input_shape (rule, b));
}

static void
infer_qlinear_binary (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 3), broadcast_inputs (rule, 0, 3));
}

static void
infer_mul_integer (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_INT32, broadcast_inputs (rule, 0, 2));
}

static void
infer_qlinear_where (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_common_type (rule, 1, 4),
                  ds_rule_broadcast (rule, ds_rule_input_shape (rule, 0), broadcast_inputs (rule, 1, 4)));
}

/* The output's scale and zero point come first. */
static void
infer_qlinear_concat (DsRule *rule)
{
  int count = ds_rule_n_inputs (rule) / 3;
  const DsValue **parts = ds_arena_array (ds_rule_arena (rule), const DsValue *, count);

  for (int i = 0; i < count; i++)
    parts[i] = ds_value_without_contents (ds_rule_arena (rule), ds_rule_input (rule, 2 + 3 * i));
  if (ds_rule_need_attribute (rule, "axis"))
    ds_output_concatenation (rule, parts, count, ds_rule_int (rule, "axis", 0));
}

static DsShape
reduced_shape (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  DsList axes = ds_rule_numbers (rule, "axes");
  gboolean keeps = ds_rule_int (rule, "keepdims", 1) != 0;
  gboolean is_reduced[DS_MAX_RANK] = { FALSE };

  for (int i = 0; i < axes.length; i++)
    {
      int axis = ds_rule_check_axis (rule, axes.items[i].constant, x.rank);
      if (axis < 0)
        return DS_UNRANKED;
      is_reduced[axis] = TRUE;
    }

  DsShape out = ds_rule_new_shape (rule, x.rank);
  int rank = 0;
  for (int i = 0; i < x.rank; i++)
    if (axes.length > 0 && !is_reduced[i])
      out.dims[rank++] = x.dims[i];
    else if (keeps)
      out.dims[rank++] = ds_int (1);
  return ds_shape_slice (out, 0, rank);
}

static void
infer_qlinear_reduce_mean (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), reduced_shape (rule));
}

static void
infer_reduce_sum_integer (DsRule *rule)
{
  DsElem from = ds_rule_input_type (rule, 0);
  DsElem to = from == DS_ELEM_UINT8 ? DS_ELEM_UINT32 : DS_ELEM_INT32;

  ds_rule_output (rule, 0, from == DS_ELEM_UNKNOWN ? from : to, reduced_shape (rule));
}

/* There is a scale for each block along one axis of the unpacked data. */
static void
need_block_scales (DsRule *rule, DsShape data, DsExpr per_element)
{
  int axis = ds_rule_axis (rule, "quantize_axis", 1, data.rank);
  DsExpr length = ds_mul (ds_shape_dim (data, axis), per_element);

  if (axis >= 0)
    ds_need_shape (
        rule, 2,
        ds_shape_with (rule, data, axis, ds_ceildiv (length, ds_count_attribute (rule, "block_size", 128))),
        N_ ("the numbers of scales and of blocks"));
}

/* GatherBlockQuantized is Gather with dequantisation. Data of uint8 packs several values into a byte. */
static void
infer_gather_block_quantized (DsRule *rule)
{
  DsShape data = ds_rule_input_shape (rule, 0);
  DsElem stored = ds_rule_input_type (rule, 0);
  int axis = ds_rule_axis (rule, "gather_axis", 0, data.rank);
  DsShape out = DS_UNRANKED;

  DsExpr per_byte = ds_int (1);

  if (axis >= 0)
    {
      ds_need_indices (rule, ds_rule_input (rule, 1), data.dims[axis]);
      out = ds_rule_concat_shapes (rule, ds_shape_slice (data, 0, axis), ds_rule_input_shape (rule, 1));
      out = ds_rule_concat_shapes (rule, out, ds_shape_slice (data, axis + 1, data.rank));
    }
  if (stored == DS_ELEM_UINT8 || stored == DS_ELEM_UNKNOWN)
    {
      per_byte = stored == DS_ELEM_UINT8 ? ds_floordiv (ds_int (8), ds_count_attribute (rule, "bits", 4))
                                         : DS_UNKNOWN;
      out = ds_shape_with (rule, out, -1, ds_mul (ds_shape_dim (out, -1), per_byte));
    }
  need_block_scales (rule, data, per_byte);
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 2), out);
}

static void
infer_quantize_with_order (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_INT8, ds_rule_input_shape (rule, 0));
}

static void
infer_dequantize_with_order (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "to", DS_ELEM_UNKNOWN),
                  ds_rule_input_shape (rule, 0));
}

/* Block floating point is a run of bytes, with the shape and the strides beside it. */
static void
infer_quantize_bfp (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  DsExpr rank = x.rank >= 0 ? ds_int (x.rank) : DS_UNKNOWN;
  DsExpr *dims = ds_rule_output_items (rule, 1, DS_ELEM_INT64, DS_SHAPE (rank));

  for (int i = 0; dims != NULL && i < x.rank; i++)
    dims[i] = x.dims[i];
  ds_rule_output (rule, 0, DS_ELEM_UINT8, DS_SHAPE (ds_rule_data_dim (rule, DS_UNKNOWN)));
  ds_rule_output (rule, 2, DS_ELEM_INT64, DS_SHAPE (rank));
}

static void
infer_dequantize_bfp (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "dtype", DS_ELEM_FLOAT),
                  ds_shape_from_input (rule, 1));
}

static const DsOperator rows[] = {
  { "DequantizeBFP", 1, "Tll", "x shape strides -> y", infer_dequantize_bfp, DS_FAMILY_QUANTIZATION,
    ds_route_combined, 0, N_ ("Unpacks numbers that share an exponent in each block."),
    "block_dim=-1 dtype=1" },
  { "DequantizeLinear", 1, "TF|T", "x x_scale x_zero_point -> y", ds_infer_dequantize_linear,
    DS_FAMILY_QUANTIZATION, .twin = "DequantizeLinear" },
  { "DequantizeWithOrder", 1, "TF", "input scale_input -> output", infer_dequantize_with_order,
    DS_FAMILY_QUANTIZATION, .summary = N_ ("Turns 8-bit numbers in a GPU's layout back into real ones."),
    .unrouted = "its attributes may put the elements in a GPU's own order" },
  { "GatherBlockQuantized", 1, "TiF|T", "data indices scales zero_points -> output",
    infer_gather_block_quantized, DS_FAMILY_QUANTIZATION, .twin = "Gather(data indices)",
    .summary = N_ ("Picks slices of a quantised table, and turns them into real numbers."),
    .defaults = "bits=4 block_size=128 gather_axis=0 quantize_axis=1", .traits = DS_TRAIT_PACKS },
  { "MulInteger", 1, "T|TTT", "A A_zero_point B B_zero_point -> C", infer_mul_integer, DS_FAMILY_ARITHMETIC,
    .twin = "Mul(A B)" },
  { "QLinearAdd", 1, "TF|TTFTFT", "A A_scale A_zero_point B B_scale B_zero_point C_scale C_zero_point -> C",
    infer_qlinear_binary, DS_FAMILY_ARITHMETIC, .twin = "Add(A B)" },
  { "QLinearConcat", 1, "FT.*", "Y_scale Y_zero_point inputs* scales* zero_points* -> Y",
    infer_qlinear_concat, DS_FAMILY_SHAPE, .twin = "Concat(inputs)" },
  { "QLinearLeakyRelu", 1, "TF|TFT", "X X_scale X_zero_point Y_scale Y_zero_point -> Y", ds_infer_like_input,
    DS_FAMILY_ACTIVATION, .twin = "LeakyRelu(X)", .defaults = "alpha=0.01" },
  { "QLinearMul", 1, "TF|TTFTFT", "A A_scale A_zero_point B B_scale B_zero_point C_scale C_zero_point -> C",
    infer_qlinear_binary, DS_FAMILY_ARITHMETIC, .twin = "Mul(A B)" },
  { "QLinearReduceMean", 1, "TF|TFT",
    "data data_scale data_zero_point reduced_scale reduced_zero_point -> reduced", infer_qlinear_reduce_mean,
    DS_FAMILY_POOLING, .twin = "ReduceMean(data)" },
  { "QLinearSigmoid", 1, "TF|TFT", "X X_scale X_zero_point Y_scale Y_zero_point -> Y", ds_infer_like_input,
    DS_FAMILY_ACTIVATION, .twin = "Sigmoid(X)" },
  { "QLinearSoftmax", 1, "TF|TFT", "X X_scale x_zero_point y_scale y_zero_point -> Y", ds_infer_like_input,
    DS_FAMILY_ACTIVATION, .twin = "Softmax(X)", .defaults = "axis=-1" },
  { "QLinearWhere", 1, "bTFTTFTFT",
    "condition X x_scale x_zero_point Y y_scale y_zero_point z_scale z_zero_point -> Z", infer_qlinear_where,
    DS_FAMILY_ARITHMETIC, .twin = "Where(condition X Y)" },
  { "QOrderedGelu", 1, "TFF", "X scale_X scale_Y -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION,
    .twin = "Gelu(X)" },
  { "QOrderedLayerNormalization", 1, "TFG|GF", "X scale_X scale B scale_Y -> Y", ds_infer_like_input,
    DS_FAMILY_NORMALIZATION, .twin = "LayerNormalization(X scale B)",
    .defaults = "axis=-1 epsilon=1e-05 order_X=1 order_Y=1" },
  { "QuantizeBFP", 1, "F", "x -> y shape strides", infer_quantize_bfp, DS_FAMILY_QUANTIZATION,
    ds_route_combined, 0, N_ ("Packs numbers so that each block shares an exponent."), "block_dim=-1" },
  { "QuantizeLinear", 1, "FF|T", "x y_scale y_zero_point -> y", ds_infer_quantize_linear,
    DS_FAMILY_QUANTIZATION, .twin = "QuantizeLinear" },
  { "QuantizeWithOrder", 1, "FG", "input scale_input -> output", infer_quantize_with_order,
    DS_FAMILY_QUANTIZATION, .summary = N_ ("Quantises to 8 bits, in a GPU's layout."),
    .unrouted = "its attributes may put the elements in a GPU's own order" },
  { "ReduceSumInteger", 1, "T", "data -> reduced", infer_reduce_sum_integer, DS_FAMILY_POOLING,
    .twin = "ReduceSum" },
  { NULL },
};

const DsOperatorTable ds_microsoft_quantization_rules = { "com.microsoft", rows };
