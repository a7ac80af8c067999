/* Matrix products that are fused, transposed or quantised, and the recurrent layers built on them. */
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"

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

static const DsOperator rows[] = {
  { "AttnLSTM", 1, "FFF|FiFFFFFFFiF", NULL, infer_lstm_variant, DS_FAMILY_LAYER },
  { "CDist", 1, "FF", NULL, infer_cdist, DS_FAMILY_ARITHMETIC },
  { "DynamicQuantizeLSTM", 1, "FTT|FiFFFFTFT", NULL, infer_lstm_variant, DS_FAMILY_LAYER },
  { "DynamicQuantizeMatMul", 1, "FTF|TF", NULL, infer_scaled_matmul, DS_FAMILY_LAYER },
  { "FusedGemm", 1, "TT|T", NULL, ds_infer_gemm, DS_FAMILY_LAYER },
  { "FusedMatMul", 1, "FF", NULL, infer_fused_matmul, DS_FAMILY_LAYER },
  { "FusedMatMulActivation", 1, "FF", NULL, infer_fused_matmul, DS_FAMILY_LAYER },
  { "GemmFastGelu", 1, "FF|F", NULL, infer_fused_matmul, DS_FAMILY_LAYER },
  { "GemmFloat8", 1, "TU|VFFF", NULL, infer_gemm_float8, DS_FAMILY_LAYER },
  { "Inverse", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "MatMulBnb4", 1, "FTF", NULL, infer_matmul_n_bits, DS_FAMILY_LAYER },
  { "MatMulFpQ4", 1, "FTl", NULL, infer_matmul_fp_q4, DS_FAMILY_LAYER },
  { "MatMulInteger16", 1, "TU", NULL, infer_matmul_integer16, DS_FAMILY_LAYER },
  { "MatMulIntegerToFloat", 1, "TUFF|TUF", NULL, infer_scaled_matmul, DS_FAMILY_LAYER },
  { "MatMulNBits", 1, "FTF|UiF", NULL, infer_matmul_n_bits, DS_FAMILY_LAYER },
  { "QGemm", 1, "TFTUFU|iFV", NULL, infer_quantized_gemm, DS_FAMILY_LAYER },
  { "QOrderedMatMul", 1, "TFTFF|FTF", NULL, infer_ordered_matmul, DS_FAMILY_LAYER },
  { "SparseToDenseMatMul", 1, ".T", NULL, infer_fused_matmul, DS_FAMILY_LAYER },
  { "TransposeMatMul", 1, "FF", NULL, infer_fused_matmul, DS_FAMILY_LAYER },
  { NULL },
};

const DsOperatorTable ds_microsoft_matmul_rules = { "com.microsoft", rows };
