/* Losses, optimisers and gradients. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"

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

static const DsOperator loss_rows[] = {
  { "NegativeLogLikelihoodLoss", 12, "Fi|F", NULL, ds_infer_loss, DS_FAMILY_POOLING },
  { "SoftmaxCrossEntropyLoss", 12, "Fi|F", NULL, ds_infer_loss, DS_FAMILY_POOLING },
  { NULL },
};

static const DsOperator training_rows[] = {
  { "Adagrad", 1, "Fl.*", NULL, infer_one_state_optimizer, DS_FAMILY_ARITHMETIC },
  { "Adam", 1, "Fl.*", NULL, infer_adam, DS_FAMILY_ARITHMETIC },
  { "Gradient", 1, ".*", NULL, infer_gradient, DS_FAMILY_ARITHMETIC },
  { "Momentum", 1, "Fl.*", NULL, infer_one_state_optimizer, DS_FAMILY_ARITHMETIC },
  { NULL },
};

const DsOperatorTable ds_loss_rules = { "", loss_rows };
const DsOperatorTable ds_training_rules = { "ai.onnx.preview.training", training_rows };
