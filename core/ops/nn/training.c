/* Losses, optimisers and gradients. */
#include "ops/costs.h"
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* Scores [N, C, D...] and labels [N, D...] give a loss for each label, or their sum or mean.
 * SoftmaxCrossEntropyLoss also gives the logarithms of the probabilities. */
void
ds_infer_loss (DsRule *rule)
{
  DsShape scores = ds_input_of_rank (rule, 0, 2, DS_MAX_RANK);
  DsShape labels =
      scores.rank >= 0 ? ds_rule_input_ranked (rule, 1, scores.rank - 1) : ds_rule_input_shape (rule, 1);
  DsElem elem = ds_rule_type_attribute (rule, "output_type", ds_rule_input_type (rule, 0));
  gboolean reduces = !g_str_equal (ds_rule_string (rule, "reduction", "mean"), "none");

  ds_rule_output (rule, 0, elem, reduces ? DS_SCALAR : labels);
  ds_rule_output (rule, 1, elem, scores);
}

static void
output_like (DsRule *rule, int output, int input)
{
  ds_rule_output (rule, output, ds_rule_input_type (rule, input), ds_rule_input_shape (rule, input));
}

/* After the rate and the step count come n tensors, their n gradients, and n of each kind of state.
 * The outputs renew all but the gradients. */
static void
infer_optimizer (DsRule *rule, int n_states)
{
  int n = (ds_rule_n_inputs (rule) - 2) / (2 + n_states);

  if (ds_rule_n_inputs (rule) != 2 + n * (2 + n_states))
    {
      ds_rule_invalid (rule, _ ("its inputs do not give each tensor a gradient and a state"));
      return;
    }
  for (int i = 0; i < n * (1 + n_states); i++)
    output_like (rule, i, 2 + (i < n ? i : n + i));
}

static void
infer_one_state_optimizer (DsRule *rule)
{
  infer_optimizer (rule, 1);
}

static void
infer_adam (DsRule *rule)
{
  infer_optimizer (rule, 2);
}

static void
infer_gradient (DsRule *rule)
{
  for (int i = 0; i < ds_rule_n_outputs (rule); i++)
    output_like (rule, i, i);
}

/* Unless it is "none", the reduction gives one number for all. */
static DsRoute
route_loss (DsStart start)
{
  const Onnx__AttributeProto *reduction = ds_node_find_attribute (start.operation->node, "reduction");

  if (!reduction || reduction->s.len != 4 || memcmp (reduction->s.data, "none", 4) != 0)
    return DS_COMBINED;
  return start.operand == 1 ? ds_kept (start.axis) : ds_without_axes (start, ds_axis_bit (1), FALSE);
}

static const DsOperator loss_rows[] = {
  { "NegativeLogLikelihoodLoss", 12, "Fi|F", "input target weight -> loss", ds_infer_loss, DS_FAMILY_POOLING,
    route_loss, 0, N_ ("Gives the loss of log-probabilities against the true classes."), "reduction=mean" },
  { "SoftmaxCrossEntropyLoss", 12, "Fi|F", "scores labels weights -> output log_prob", ds_infer_loss,
    DS_FAMILY_POOLING, route_loss, 0, N_ ("Gives the cross-entropy of scores against the true classes."),
    "reduction=mean" },
  { NULL },
};

static const DsOperator training_rows[] = {
  { "Adagrad", 1, "Fl.*", "R T inputs* -> outputs*", infer_one_state_optimizer, DS_FAMILY_ARITHMETIC,
    .summary = N_ ("Makes one training step with the Adagrad optimiser."),
    .defaults = "decay_factor=0 epsilon=1e-06 norm_coefficient=0",
    .unrouted = "it renews several tensors, each into an output of its own" },
  { "Adam", 1, "Fl.*", "R T inputs* -> outputs*", infer_adam, DS_FAMILY_ARITHMETIC,
    .summary = N_ ("Makes one training step with the Adam optimiser."),
    .defaults = "alpha=0.9 beta=0.999 epsilon=1e-06 norm_coefficient=0 norm_coefficient_post=0",
    .unrouted = "it renews several tensors, each into an output of its own" },
  { "Gradient", 1, ".*", "Inputs* -> Outputs*", infer_gradient, DS_FAMILY_ARITHMETIC,
    .summary = N_ ("Gives the derivatives of one tensor with respect to others."),
    .unrouted = "it stands for any part of the graph", .cost = ds_cost_unknown },
  { "Momentum", 1, "Fl.*", "R T inputs* -> outputs*", infer_one_state_optimizer, DS_FAMILY_ARITHMETIC,
    .summary = N_ ("Makes one training step by gradient descent with momentum."),
    .unrouted = "it renews several tensors, each into an output of its own" },
  { NULL },
};

const DsOperatorTable ds_loss_rules = { "", loss_rows };
const DsOperatorTable ds_training_rules = { "ai.onnx.preview.training", training_rows };
