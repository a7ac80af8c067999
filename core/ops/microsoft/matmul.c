/* Matrix products that are fused, transposed or quantised, and the recurrent layers built on them. */
#include "ops/costs.h"
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/routes.h"

/* An operand as the product sees it. With `batch_flag`, its rows come before its batch axes. */
static DsShape
transposed_operand (DsRule *rule, int index, const char *flag, const char *batch_flag)
{
  DsShape stored = ds_rule_input_shape (rule, index);
  DsShape shape = ds_rule_copy_shape (rule, stored);

  if (shape.rank < 2)
    return shape;

  if (ds_rule_int (rule, batch_flag, 0) != 0)
    for (int i = 0; i < shape.rank - 1; i++)
      shape.dims[i] = stored.dims[(i + 1) % (shape.rank - 1)];

  if (ds_rule_int (rule, flag, 0) != 0)
    {
      shape.dims[shape.rank - 1] = shape.dims[shape.rank - 2];
      shape.dims[shape.rank - 2] = stored.dims[shape.rank - 1];
    }
  return shape;
}

static void
output_transposed_product (DsRule *rule, DsElem elem)
{
  DsShape a = transposed_operand (rule, 0, "transA", "transBatchA");
  DsShape b = transposed_operand (rule, 1, "transB", "transBatchB");

  /* With these flags the runtime always broadcasts, as if there were rows. */
  gboolean broadcasts = ds_rule_int (rule, "transA", 0) != 0 || ds_rule_int (rule, "transBatchA", 0) != 0
                        || ds_rule_int (rule, "transBatchB", 0) != 0;
  DsExpr stored_rows = broadcasts ? ds_int (1) : ds_shape_dim (ds_rule_input_shape (rule, 1), -2);

  ds_rule_output (rule, 0, elem, ds_transposed_matmul_shape (rule, a, b, stored_rows));
}

static void
infer_fused_matmul (DsRule *rule)
{
  output_transposed_product (rule, ds_common_type (rule, 1, 0));
}

static void
infer_gemm_float8 (DsRule *rule)
{
  output_transposed_product (rule, ds_rule_type_attribute (rule, "dtype", DS_ELEM_FLOAT));
}

static void
output_product (DsRule *rule, DsElem elem, int a, int b)
{
  ds_rule_output (rule, 0, elem,
                  ds_matmul_shape (rule, ds_rule_input_shape (rule, a), ds_rule_input_shape (rule, b)));
}

/* The third input is a scale, in the type of the result. */
static void
infer_scaled_matmul (DsRule *rule)
{
  output_product (rule, ds_rule_input_type (rule, 2), 0, 1);
}

static void
infer_matmul_integer16 (DsRule *rule)
{
  DsElem a = ds_rule_input_type (rule, 0);
  DsElem b = ds_rule_input_type (rule, 1);
  DsElem elem = DS_ELEM_UNKNOWN;

  if (a == DS_ELEM_INT16 || b == DS_ELEM_INT16)
    elem = DS_ELEM_INT32;
  else if (a == DS_ELEM_UINT16 && b == DS_ELEM_UINT16)
    elem = DS_ELEM_UINT32;
  output_product (rule, elem, 0, 1);
}

static void
infer_ordered_matmul (DsRule *rule)
{
  output_product (rule, DS_ELEM_INT8, 0, 2);
}

/* Weights packed into a few bits each have their shape apart. */
static void
output_packed_product (DsRule *rule, DsShape weights)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  ds_matmul_shape (rule, ds_rule_input_shape (rule, 0), weights));
}

static void
infer_matmul_n_bits (DsRule *rule)
{
  DsExpr k = ds_count_attribute (rule, "K", 0);
  DsExpr n = ds_count_attribute (rule, "N", 0);

  output_packed_product (rule, ds_rule_int (rule, "transB", 1) != 0 ? DS_SHAPE (k, n) : DS_SHAPE (n, k));
}

static void
infer_matmul_fp_q4 (DsRule *rule)
{
  output_packed_product (rule, ds_shape_from_input (rule, 2));
}

/* QGemm gives floats unless it has a zero point for its output. */
static void
infer_quantized_gemm (DsRule *rule)
{
  DsElem elem = ds_rule_has_input (rule, 8) ? ds_rule_input_type (rule, 8) : DS_ELEM_FLOAT;

  ds_rule_output (rule, 0, elem, ds_gemm_shape (rule, 0, 3, 6));
}

/* CDist: the distance from each row of one matrix to each row of the other. */
static void
infer_cdist (DsRule *rule)
{
  DsShape a = ds_rule_input_ranked (rule, 0, 2);
  DsShape b = ds_rule_input_ranked (rule, 1, 2);

  ds_rule_equal (rule, a.dims[1], b.dims[1], N_ ("the lengths of the rows"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), DS_SHAPE (a.dims[0], b.dims[0]));
}

static void
infer_lstm_variant (DsRule *rule)
{
  ds_output_recurrent (rule, ds_count_attribute (rule, "hidden_size", 0));
}

static DsRoute
route_cdist (DsStart start)
{
  return start.axis == 0 ? ds_kept (start.operand) : DS_COMBINED;
}

static const DsOperator rows[] = {
  { "AttnLSTM", 1, "FFF|FiFFFFFFFiF",
    "X W R B sequence_lens initial_h initial_c P QW MW V M memory_seq_lens AW -> Y Y_h Y_c",
    infer_lstm_variant, DS_FAMILY_LAYER, .twin = "LSTM",
    .summary = N_ ("Runs an LSTM that attends to a memory at each step."),
    .defaults = "direction=forward input_forget=0", .cost = ds_cost_unknown },
  { "CDist", 1, "FF", "A B -> C", infer_cdist, DS_FAMILY_ARITHMETIC, route_cdist, 0,
    N_ ("Gives the distance from each row of A to each row of B."), "metric=sqeuclidean" },
  { "DynamicQuantizeLSTM", 1, "FTT|FiFFFFTFT",
    "X W R B sequence_lens initial_h initial_c P W_scale W_zero_point R_scale R_zero_point -> Y Y_h Y_c",
    infer_lstm_variant, DS_FAMILY_LAYER, .twin = "LSTM(X W R B sequence_lens initial_h initial_c P)",
    .defaults = "direction=forward input_forget=0" },
  { "DynamicQuantizeMatMul", 1, "FTF|TF", "A B b_scale b_zero_point bias -> Y", infer_scaled_matmul,
    DS_FAMILY_LAYER, .twin = "MatMul(A B)",
    .summary = N_ ("Quantises its input, and multiplies it by quantised weights.") },
  { "FusedGemm", 1, "TT|T", "A B C -> Y", ds_infer_gemm, DS_FAMILY_LAYER, .twin = "Gemm",
    .summary = N_ ("Multiplies two matrices, adds a third, and applies an activation."),
    .defaults = "alpha=1 beta=1 transA=0 transB=0" },
  { "FusedMatMul", 1, "FF", "A B -> Y", infer_fused_matmul, DS_FAMILY_LAYER, .twin = "MatMul",
    .summary = N_ ("Multiplies matrices, which it may transpose and scale."),
    .defaults = "alpha=1 transA=0 transB=0 transBatchA=0 transBatchB=0" },
  { "FusedMatMulActivation", 1, "FF", "A B -> Y", infer_fused_matmul, DS_FAMILY_LAYER, .twin = "MatMul",
    .summary = N_ ("Multiplies matrices, and applies an activation."),
    .defaults = "alpha=1 transA=0 transB=0 transBatchA=0 transBatchB=0" },
  { "GemmFastGelu", 1, "FF|F", "X W bias -> Y", infer_fused_matmul, DS_FAMILY_LAYER, .twin = "MatMul(X W)",
    .summary = N_ ("Multiplies matrices, and applies an activation.") },
  { "GemmFloat8", 1, "TU|VFFF", "A B C scaleA scaleB scaleY -> Y", infer_gemm_float8, DS_FAMILY_LAYER,
    .twin = "Gemm(A B C)", .defaults = "alpha=1 beta=0 dtype=1 transA=0 transB=0" },
  { "Inverse", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_matrices, 0,
    N_ ("Inverts each square matrix.") },
  { "MatMulBnb4", 1, "FTF", "A B absmax -> Y", infer_matmul_n_bits, DS_FAMILY_LAYER, ds_route_last_axis,
    DS_TRAIT_PACKS, N_ ("Multiplies by a matrix of weights that are packed into a few bits each."),
    "training_mode=0 transB=1", .cost = ds_cost_last_axis },
  { "MatMulFpQ4", 1, "FTl", "A B B_shape -> Y", infer_matmul_fp_q4, DS_FAMILY_LAYER, ds_route_last_axis, 0,
    N_ ("Multiplies by a matrix of weights that are packed into a few bits each."), "blk_quant_type=1",
    .cost = ds_cost_last_axis },
  { "MatMulInteger16", 1, "TU", "A B -> Y", infer_matmul_integer16, DS_FAMILY_LAYER, .twin = "MatMul" },
  { "MatMulIntegerToFloat", 1, "TUFF|TUF", "A B a_scale b_scale a_zero_point b_zero_point bias -> Y",
    infer_scaled_matmul, DS_FAMILY_LAYER, .twin = "MatMul(A B)" },
  { "MatMulNBits", 1, "FTF|UiF", "A B scales zero_points g_idx bias -> Y", infer_matmul_n_bits,
    DS_FAMILY_LAYER, ds_route_last_axis, DS_TRAIT_PACKS,
    N_ ("Multiplies by a matrix of weights that are packed into a few bits each."), "accuracy_level=0 bits=4",
    .cost = ds_cost_last_axis },
  { "QGemm", 1, "TFTUFU|iFV", "A a_scale a_zero_point B b_scale b_zero_point C y_scale y_zero_point -> Y",
    infer_quantized_gemm, DS_FAMILY_LAYER, .twin = "Gemm(A B C)", .defaults = "alpha=1 transA=0 transB=0" },
  { "QOrderedMatMul", 1, "TFTFF|FTF", "A scale_A B scale_B scale_Y bias C scale_C -> Y", infer_ordered_matmul,
    DS_FAMILY_LAYER, .twin = "MatMul(A B C)" },
  { "SparseToDenseMatMul", 1, ".T", "A B -> Y", infer_fused_matmul, DS_FAMILY_LAYER, .twin = "MatMul",
    .summary = N_ ("Multiplies a sparse matrix by a dense one."), .defaults = "alpha=1 transA=0 transB=0" },
  { "TransposeMatMul", 1, "FF", "A B -> Y", infer_fused_matmul, DS_FAMILY_LAYER, .twin = "MatMul",
    .summary = N_ ("Multiplies matrices, which it may transpose and scale."),
    .defaults = "alpha=1 transA=0 transB=0" },
  { NULL },
};

const DsOperatorTable ds_microsoft_matmul_rules = { "com.microsoft", rows };
