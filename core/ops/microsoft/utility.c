/* ONNX Runtime's small operators on tensors, signals and strings, and those of its training graphs. */
#include "ops/costs.h"
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/routes.h"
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

static DsRoute
route_unfold_tensor (DsStart start)
{
  return ds_along (start, start.axis == ds_axis_from_zero (ds_start_int (start, "dim"), start.rank),
                   DS_ROUTE_WINDOW);
}

/* The last axis holds the two parts of a number. */
static DsRoute
route_complex_mul (DsStart start)
{
  return start.axis == start.rank - 1 ? DS_COMBINED : ds_route_broadcast (start);
}

static DsRoute
route_rfft (DsStart start)
{
  return ds_along (start, start.rank - start.axis <= ds_start_int (start, "signal_ndim"), DS_ROUTE_COMBINED);
}

static DsRoute
route_irfft (DsStart start)
{
  return start.rank - 1 - start.axis <= MAX (ds_start_int (start, "signal_ndim"), 1) ? DS_COMBINED
                                                                                     : ds_kept (start.axis);
}

static const DsOperator rows[] = {
  { "AllReduce", 1, "T|T*", "input* -> output*", infer_all_reduce, DS_FAMILY_ARITHMETIC,
    .traits = DS_TRAIT_UNLISTED, .summary = N_ ("Adds up each tensor over all devices."),
    .unrouted = "it sums several tensors, each into an output of its own" },
  { "ComplexMul", 1, "FF", "A B -> C", infer_complex_mul, DS_FAMILY_ARITHMETIC, route_complex_mul, 0,
    N_ ("Multiplies complex numbers, element by element.") },
  { "ComplexMulConj", 1, "FF", "A B -> C", infer_complex_mul, DS_FAMILY_ARITHMETIC, route_complex_mul, 0,
    N_ ("Multiplies complex numbers by the conjugates of others.") },
  { "ExpandDims", 1, "Ti", "X axis -> Y", ds_infer_unsqueeze, DS_FAMILY_SHAPE, .twin = "Unsqueeze" },
  { "GatherND", 1, "Ti", "data indices -> output", ds_infer_gather_nd, DS_FAMILY_SHAPE, .twin = "GatherND" },
  { "Irfft", 1, "F", "X -> Y", infer_irfft, DS_FAMILY_ARITHMETIC, route_irfft, 0,
    N_ ("Turns one side of a spectrum back into a real signal."), "normalized=0 onesided=1" },
  { "IsAllFinite", 1, "F|F*", "input* -> output", infer_is_all_finite, DS_FAMILY_ARITHMETIC,
    ds_route_combined, 0, N_ ("Tells whether every element of every input is finite."),
    "isinf_only=0 isnan_only=0" },
  { "MurmurHash3", 1, "T", "X -> Y", infer_murmur_hash, DS_FAMILY_OTHER, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Hashes each element to 32 bits."), "positive=1 seed=0" },
  { "NegativeLogLikelihoodLossInternal", 1, "Fi|Fl", "input target weight ignore_index -> loss",
    ds_infer_loss, DS_FAMILY_POOLING, .twin = "NegativeLogLikelihoodLoss", .traits = DS_TRAIT_UNLISTED },
  { "Pad", 1, "Tl|T", "data pads value -> output", ds_infer_pad, DS_FAMILY_SHAPE, .twin = "Pad",
    .defaults = "mode=constant" },
  { "PythonOp", 1, "|.*", "inputs* -> context outputs*", infer_python_op, DS_FAMILY_OTHER,
    .traits = DS_TRAIT_UNLISTED | DS_TRAIT_RANDOM,
    .summary = N_ ("Calls a function that is written in Python."), .unrouted = "it runs any code",
    .cost = ds_cost_unknown },
  { "Range", 1, "TT|T", "start limit delta -> Y", ds_infer_range, DS_FAMILY_SHAPE, .twin = "Range" },
  { "Rfft", 1, "F", "X -> Y", infer_rfft, DS_FAMILY_ARITHMETIC, route_rfft, 0,
    N_ ("Gives one side of the Fourier transform of a real signal."),
    "normalized=0 onesided=1 signal_ndim=1" },
  { "SampleOp", 1, "T", "X -> Y", ds_infer_like_input, DS_FAMILY_OTHER, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Passes its input on.") },
  { "SoftmaxCrossEntropyLossInternal", 1, "Fi|Fl", "scores labels weights ignore_index -> output log_prob",
    ds_infer_loss, DS_FAMILY_POOLING, .twin = "SoftmaxCrossEntropyLoss", .traits = DS_TRAIT_UNLISTED },
  { "Tokenizer", 1, "s", "X -> Y", infer_tokenizer, DS_FAMILY_OTHER, ds_route_first, 0,
    N_ ("Cuts each string into tokens.") },
  { "Trilu", 1, "T|l", "X k -> Y", ds_infer_trilu, DS_FAMILY_SHAPE, .twin = "Trilu", .defaults = "upper=1" },
  { "UnfoldTensor", 1, "T", "input -> output", infer_unfold_tensor, DS_FAMILY_SHAPE, route_unfold_tensor, 0,
    N_ ("Lays the windows along one axis out along a new last axis."), "dim=-1 step=1" },
  { "Unique", 1, "T", "x -> y idx counts", infer_unique, DS_FAMILY_SHAPE, ds_route_combined, 0,
    N_ ("Lists the distinct elements or slices, with their places and counts.") },
  { NULL },
};

const DsOperatorTable ds_microsoft_utility_rules = { "com.microsoft", rows };
