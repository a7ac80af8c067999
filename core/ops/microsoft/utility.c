/* ONNX Runtime's small operators on tensors, signals and strings, and those of its training graphs. */
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/tensor/shared.h"

/* UnfoldTensor: windows along one axis, each laid out along a new last axis. */
static void
infer_unfold_tensor (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  int axis = ds_rule_axis (rule, "dim", -1, x.rank);
  DsExpr size = ds_count_attribute (rule, "size", 0);
  DsShape out = ds_rule_concat_shapes (rule, axis >= 0 ? x : DS_UNRANKED, DS_SHAPE (size));

  if (out.rank >= 0 && ds_rule_at_most (rule, size, x.dims[axis], N_ ("the window and the unfolded axis")))
    {
      DsExpr steps = ds_floordiv (ds_sub (x.dims[axis], size), ds_count_attribute (rule, "step", 1));
      out = ds_shape_with (rule, out, axis, ds_add (steps, ds_int (1)));
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

/* Unique: the distinct values, the place of each element among them, and their counts. */
static void
infer_unique (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 1);
  DsExpr distinct = ds_rule_data_dim (rule, x.dims[0]);

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), DS_SHAPE (distinct));
  ds_rule_output (rule, 1, DS_ELEM_INT64, x);
  ds_rule_output (rule, 2, DS_ELEM_INT64, DS_SHAPE (distinct));
}

static void
infer_murmur_hash (DsRule *rule)
{
  DsElem elem = ds_rule_int (rule, "positive", 1) == 1 ? DS_ELEM_UINT32 : DS_ELEM_INT32;

  ds_rule_output (rule, 0, elem, ds_rule_input_shape (rule, 0));
}

/* Tokenizer adds an axis of tokens, but not to an input with no strings. */
static void
infer_tokenizer (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 1, 2);
  DsExpr count = ds_shape_product (x, 0, x.rank);
  DsShape out = DS_UNRANKED;

  if (ds_is (count, 0))
    out = ds_shape_with (rule, x, -1, count);
  else if (!ds_is_unknown (count) && ds_rule_assume (rule, ds_le (ds_int (1), count)))
    out = ds_rule_concat_shapes (rule, x, DS_SHAPE (ds_rule_data_dim (rule, DS_UNKNOWN)));
  ds_rule_output (rule, 0, DS_ELEM_STRING, out);
}

static void
infer_complex_mul (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  ds_rule_broadcast (rule, ds_rule_input_shape (rule, 0), ds_rule_input_shape (rule, 1)));
}

/* Rfft: reals [..., n] give complex numbers [..., n/2 + 1, 2]. */
static void
infer_rfft (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 1, DS_MAX_RANK);
  DsExpr bins = ds_add (ds_floordiv (ds_shape_dim (x, -1), ds_int (2)), ds_int (1));

  ds_rule_output (
      rule, 0, ds_rule_input_type (rule, 0),
      ds_rule_concat_shapes (rule, ds_shape_slice (x, 0, x.rank - 1), DS_SHAPE (bins, ds_int (2))));
}

static void
infer_irfft (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, DS_MAX_RANK);
  DsExpr length = ds_need_size (rule, ds_mul (ds_sub (ds_shape_dim (x, -2), ds_int (1)), ds_int (2)));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  ds_shape_with (rule, ds_shape_slice (x, 0, x.rank - 1), -1, length));
}

static void
infer_is_all_finite (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_BOOL, DS_SCALAR);
}

static void
infer_all_reduce (DsRule *rule)
{
  for (int i = 0; i < ds_rule_n_outputs (rule); i++)
    ds_rule_output (rule, i, ds_rule_input_type (rule, i), ds_rule_input_shape (rule, i));
}

/* PythonOp: a handle, then tensors of which the attributes tell only the types and the ranks. */
static void
infer_python_op (DsRule *rule)
{
  DsList types = ds_rule_numbers (rule, "output_tensor_types");
  DsList ranks = ds_rule_numbers (rule, "output_tensor_ranks");

  ds_rule_blame_data (rule);
  ds_rule_output (rule, 0, DS_ELEM_INT64, DS_SCALAR);
  for (int i = 0; i < MIN (types.length, ranks.length); i++)
    ds_rule_output (rule, i + 1, ds_elem_from_number (types.items[i].constant),
                    ds_rule_new_shape (rule, ranks.items[i].constant));
}

static const DsOperator rows[] = {
  { "AllReduce", 1, "T|T*", NULL, infer_all_reduce, DS_FAMILY_ARITHMETIC },
  { "ComplexMul", 1, "FF", NULL, infer_complex_mul, DS_FAMILY_ARITHMETIC },
  { "ComplexMulConj", 1, "FF", NULL, infer_complex_mul, DS_FAMILY_ARITHMETIC },
  { "ExpandDims", 1, "Ti", NULL, ds_infer_unsqueeze, DS_FAMILY_SHAPE },
  { "GatherND", 1, "Ti", NULL, ds_infer_gather_nd, DS_FAMILY_SHAPE },
  { "Irfft", 1, "F", NULL, infer_irfft, DS_FAMILY_ARITHMETIC },
  { "IsAllFinite", 1, "F|F*", NULL, infer_is_all_finite, DS_FAMILY_ARITHMETIC },
  { "MurmurHash3", 1, "T", NULL, infer_murmur_hash, DS_FAMILY_OTHER },
  { "NegativeLogLikelihoodLossInternal", 1, "Fi|Fl", NULL, ds_infer_loss, DS_FAMILY_POOLING },
  { "Pad", 1, "Tl|T", NULL, ds_infer_pad, DS_FAMILY_SHAPE },
  { "PythonOp", 1, "|.*", NULL, infer_python_op, DS_FAMILY_OTHER },
  { "Range", 1, "TT|T", NULL, ds_infer_range, DS_FAMILY_SHAPE },
  { "Rfft", 1, "F", NULL, infer_rfft, DS_FAMILY_ARITHMETIC },
  { "SampleOp", 1, "T", NULL, ds_infer_like_input, DS_FAMILY_OTHER },
  { "SoftmaxCrossEntropyLossInternal", 1, "Fi|Fl", NULL, ds_infer_loss, DS_FAMILY_POOLING },
  { "Tokenizer", 1, "s", NULL, infer_tokenizer, DS_FAMILY_OTHER },
  { "Trilu", 1, "T|l", NULL, ds_infer_trilu, DS_FAMILY_SHAPE },
  { "UnfoldTensor", 1, "T", NULL, infer_unfold_tensor, DS_FAMILY_SHAPE },
  { "Unique", 1, "T", NULL, infer_unique, DS_FAMILY_SHAPE },
  { NULL },
};

const DsOperatorTable ds_microsoft_utility_rules = { "com.microsoft", rows };
