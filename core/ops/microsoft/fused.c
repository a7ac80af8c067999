/* Normalisations, activations and dropouts that are fused with a bias or a skip connection. */
#include "ops/microsoft/tables.h"
#include "ops/nn/needs.h"
#include "ops/routes.h"

static void
need_last_axis_vector (DsRule *rule, int index, DsShape x)
{
  ds_need_shape (rule, index, DS_SHAPE (ds_shape_dim (x, -1)),
                 N_ ("the length of a parameter and the input's last dim"));
}

/* The result, two statistics, and the sum before normalisation. The skip may lack the batch. */
static void
infer_skip_layer_normalization (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, 3);
  DsShape skip = ds_input_of_rank (rule, 1, 2, 3);
  DsElem elem = ds_common_type (rule, 0, 1);

  for (int axis = -2; axis < 0; axis++)
    ds_rule_equal (rule, ds_shape_dim (x, axis), ds_shape_dim (skip, axis),
                   N_ ("the dims of the input and the skip"));
  for (int i = 2; i < ds_rule_n_inputs (rule); i++)
    need_last_axis_vector (rule, i, x);

  ds_rule_output (rule, 0, elem, x);
  for (int i = 1; i <= 2; i++)
    if (ds_rule_has_output (rule, i))
      ds_rule_output (rule, i, DS_ELEM_FLOAT, ds_shape_with (rule, x, -1, ds_int (1)));
  ds_rule_output (rule, 3, elem, x);
}

static void
infer_skip_group_norm (DsRule *rule)
{
  for (int i = 0; i < 2; i++)
    ds_rule_output (rule, i, ds_common_type (rule, 0, 3), ds_rule_input_shape (rule, 0));
}

static void
infer_bias_gelu (DsRule *rule)
{
  need_last_axis_vector (rule, 1, ds_rule_input_shape (rule, 0));
  ds_infer_like_input (rule);
}

/* BiasSplitGelu: one half of the last axis gates the other. */
static void
infer_bias_split_gelu (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 3);
  DsExpr width = ds_rule_equal (rule, x.dims[2], ds_rule_input_ranked (rule, 1, 1).dims[0],
                                N_ ("the length of a parameter and the input's last dim"));

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  ds_shape_with (rule, x, 2, ds_floordiv (width, ds_int (2))));
}

static void
infer_bias_dropout (DsRule *rule)
{
  ds_infer_like_input (rule);
  ds_rule_output (rule, 1, DS_ELEM_BOOL, ds_rule_input_shape (rule, 0));
}

/* The mask has one bit for each element. */
static void
infer_bitmask_dropout (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);

  ds_infer_like_input (rule);
  ds_rule_output (rule, 1, DS_ELEM_UINT32,
                  DS_SHAPE (ds_ceildiv (ds_shape_product (x, 0, x.rank), ds_int (32))));
}

static DsRoute
route_skip_layer_normalization (DsStart start)
{
  DsRoute route = ds_route_onto_first (start);

  return start.axis == start.rank - 1 ? (DsRoute){ DS_ROUTE_COMBINED, route.to } : route;
}

static DsRoute
route_skip_group_norm (DsStart start)
{
  return ds_start_is (start, "X skip") ? ds_route_all_samples (start) : DS_COMBINED;
}

static DsRoute
route_bias_softmax (DsStart start)
{
  DsRoute route = ds_route_onto_first (start);

  return route.to >= ds_start_axis (start) ? (DsRoute){ DS_ROUTE_COMBINED, route.to } : route;
}

static const DsOperator rows[] = {
  { "BiasAdd", 1, "FFF", "X bias skip -> Y", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_onto_first,
    DS_TRAITS_BROADCAST, N_ ("Adds a bias and a skip connection.") },
  { "BiasDropout", 1, "FF|FGb", "data bias residual ratio training_mode -> output mask", infer_bias_dropout,
    DS_FAMILY_ACTIVATION, ds_route_onto_first, DS_TRAITS_BROADCAST | DS_TRAIT_RANDOM | DS_TRAIT_INTEGER_SEED,
    N_ ("Adds a bias, applies dropout, and adds a residual.") },
  { "BiasGelu", 1, "FF", "A B -> C", infer_bias_gelu, DS_FAMILY_ACTIVATION, ds_route_onto_first,
    DS_TRAITS_BROADCAST, N_ ("Adds a bias, and applies Gelu.") },
  { "BiasSoftmax", 1, "FF", "data bias -> output", ds_infer_like_input, DS_FAMILY_ACTIVATION,
    route_bias_softmax, DS_TRAIT_SOFTMAX, N_ ("Adds a bias, and applies Softmax."), "axis=1" },
  { "BiasSplitGelu", 1, "FF", "X bias -> Y", infer_bias_split_gelu, DS_FAMILY_ACTIVATION, ds_route_last_axis,
    0, N_ ("Adds a bias, and multiplies one half of the features by the Gelu of the other.") },
  { "BitmaskBiasDropout", 1, "FF|FGb", "data bias residual ratio training_mode -> output mask",
    infer_bitmask_dropout, DS_FAMILY_ACTIVATION, ds_route_onto_first, DS_TRAIT_RANDOM | DS_TRAIT_INTEGER_SEED,
    N_ ("Adds a bias, applies dropout, and adds a residual.") },
  { "BitmaskDropout", 1, "F|Gb", "data ratio training_mode -> output mask", infer_bitmask_dropout,
    DS_FAMILY_ACTIVATION, ds_route_first, DS_TRAIT_RANDOM | DS_TRAIT_INTEGER_SEED,
    N_ ("Clears random elements in training, and otherwise passes its input on.") },
  { "FastGelu", 1, "F|F", "X bias -> Y", infer_bias_gelu, DS_FAMILY_ACTIVATION, ds_route_onto_first,
    DS_TRAITS_BROADCAST, N_ ("Adds a bias, and applies an approximation of Gelu.") },
  { "Gelu", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, .twin = "Gelu" },
  { "GroupNorm", 1, "FGG", "X gamma beta -> Y", ds_infer_like_input, DS_FAMILY_NORMALIZATION,
    ds_route_samples, 0, N_ ("Normalises each group of channels, and may apply Swish."),
    "channels_last=1 epsilon=1e-05" },
  { "QuickGelu", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives x·sigmoid(alpha·x): a smooth Relu."), "alpha=1.702" },
  { "SkipGroupNorm", 1, "FGGF|F", "X gamma beta skip bias -> Y S", infer_skip_group_norm,
    DS_FAMILY_NORMALIZATION, route_skip_group_norm, 0,
    N_ ("Adds a skip connection and a bias, and normalises each group of channels."),
    "channels_last=1 epsilon=1e-05" },
  { "SkipLayerNormalization", 1, "FFF|FF",
    "input skip gamma beta bias -> output mean inv_std_var input_skip_bias_sum",
    infer_skip_layer_normalization, DS_FAMILY_NORMALIZATION, route_skip_layer_normalization, DS_TRAIT_ALIGNS,
    N_ ("Adds a skip connection and a bias, and normalises the last axis."), "epsilon=1e-12" },
  { "SkipSimplifiedLayerNormalization", 1, "FFF|F",
    "input skip gamma bias -> output mean inv_std_var input_skip_bias_sum", infer_skip_layer_normalization,
    DS_FAMILY_NORMALIZATION, route_skip_layer_normalization, DS_TRAIT_ALIGNS,
    N_ ("Adds a skip connection, and divides the last axis by its root mean square."), "epsilon=1e-12" },
  { NULL },
};

const DsOperatorTable ds_microsoft_fused_rules = { "com.microsoft", rows };
