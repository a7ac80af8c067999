/* RNN, GRU and LSTM, which differ in their number of gates. */
#include "ops/costs.h"
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

enum
{
  INPUT_X,
  INPUT_W,
  INPUT_R,
  INPUT_BIAS,
  INPUT_LENGTHS,
  INPUT_INITIAL_H,
  INPUT_INITIAL_C,
  INPUT_PEEPHOLES,
};

static DsExpr
count_directions (DsRule *rule)
{
  const char *direction = ds_rule_string (rule, "direction", "forward");

  if (g_str_equal (direction, "forward") || g_str_equal (direction, "reverse"))
    return ds_int (1);
  if (g_str_equal (direction, "bidirectional"))
    return ds_int (2);

  ds_rule_invalid (rule, _ ("direction is \"%s\", and must be forward, reverse or bidirectional"), direction);
  return DS_UNKNOWN;
}

/* X is [steps, batch, features], or has the batch first if `layout` is set. So have the outputs. */
void
ds_output_recurrent (DsRule *rule, DsExpr hidden)
{
  gboolean batch_first = ds_rule_int (rule, "layout", 0) != 0;
  DsShape x = ds_rule_input_ranked (rule, INPUT_X, 3);
  DsElem elem = ds_rule_input_type (rule, INPUT_X);
  DsExpr directions = count_directions (rule);
  DsExpr steps = x.dims[batch_first ? 1 : 0];
  DsExpr batch = x.dims[batch_first ? 0 : 1];

  if (ds_rule_has_input (rule, INPUT_INITIAL_H))
    batch = ds_either (batch, ds_rule_input_ranked (rule, INPUT_INITIAL_H, 3).dims[batch_first ? 0 : 1]);

  DsShape state = batch_first ? DS_SHAPE (batch, directions, hidden) : DS_SHAPE (directions, batch, hidden);
  ds_need_shape (rule, INPUT_LENGTHS, DS_SHAPE (batch), N_ ("the number of sequence lengths and the batch"));
  ds_need_shape (rule, INPUT_INITIAL_H, state, N_ ("the dims of the initial state and of the layer's state"));
  ds_need_shape (rule, INPUT_INITIAL_C, state, N_ ("the dims of the initial state and of the layer's state"));

  ds_rule_output (rule, 0, elem,
                  batch_first ? DS_SHAPE (batch, steps, directions, hidden)
                              : DS_SHAPE (steps, directions, batch, hidden));
  ds_rule_output (rule, 1, elem, state);
  ds_rule_output (rule, 2, elem, state);
}

static void
infer_recurrent (DsRule *rule, int n_gates)
{
  DsExpr features = ds_rule_input_ranked (rule, INPUT_X, 3).dims[2];
  DsExpr directions = count_directions (rule);
  DsExpr hidden = ds_rule_has_attribute (rule, "hidden_size")
                      ? ds_count_attribute (rule, "hidden_size", 0)
                      : ds_rule_input_ranked (rule, INPUT_R, 3).dims[2];
  DsExpr gates = ds_mul (ds_int (n_gates), hidden);
  const char *what = N_ ("the dims of the weights and those that the layer calls for");

  ds_need_shape (rule, INPUT_W, DS_SHAPE (directions, gates, features), what);
  ds_need_shape (rule, INPUT_R, DS_SHAPE (directions, gates, hidden), what);
  ds_need_shape (rule, INPUT_BIAS, DS_SHAPE (directions, ds_mul (ds_int (2), gates)), what);
  ds_need_shape (rule, INPUT_PEEPHOLES, DS_SHAPE (directions, ds_mul (ds_int (3), hidden)), what);
  ds_output_recurrent (rule, hidden);
}

static void
infer_rnn (DsRule *rule)
{
  infer_recurrent (rule, 1);
}

static void
infer_gru (DsRule *rule)
{
  infer_recurrent (rule, 3);
}

static void
infer_lstm (DsRule *rule)
{
  infer_recurrent (rule, 4);
}

/* AttnLSTM also has a memory for each sample. */
static DsRoute
route_recurrent (DsStart start)
{
  gboolean batch_first = ds_start_int (start, "layout") != 0;
  DsRoute samples = ds_kept (batch_first ? 0 : 2);

  if (ds_start_is (start, "sequence_lens M memory_seq_lens"))
    return start.axis == 0 ? samples : DS_COMBINED;
  if (ds_start_is (start, "X initial_h initial_c") && start.axis == !batch_first)
    return samples;
  return (DsRoute){ DS_ROUTE_COMBINED,
                    start.operand == INPUT_X && start.axis == batch_first ? start.axis : -1 };
}

/* Each step of each sample meets all of both weights. */
static void
cost_recurrent (const DsOperation *operation, DsCounter *counter)
{
  DsShape steps = ds_shape_slice (ds_operation_shape (operation, INPUT_X), 0, 2);

  ds_count (counter, steps, ds_operation_shape (operation, INPUT_W));
  ds_count (counter, steps, ds_operation_shape (operation, INPUT_R));
}

static const DsOperator rows[] = {
  { "GRU", 1, "FFF|FiF", "X W R B sequence_lens initial_h -> Y Y_h", infer_gru, DS_FAMILY_LAYER,
    route_recurrent, 0, N_ ("Runs a recurrent layer with two gates over a sequence."),
    .cost = cost_recurrent },
  { "GRU", 3, .defaults = "direction=forward linear_before_reset=0" },
  { "GRU", 14, .defaults = "direction=forward layout=0 linear_before_reset=0" },
  { "LSTM", 1, "FFF|FiFFF", "X W R B sequence_lens initial_h initial_c P -> Y Y_h Y_c", infer_lstm,
    DS_FAMILY_LAYER, route_recurrent, 0,
    N_ ("Runs a recurrent layer with three gates and a memory cell over a sequence."),
    "direction=forward input_forget=0", .cost = cost_recurrent },
  { "LSTM", 14, .defaults = "direction=forward input_forget=0 layout=0" },
  { "RNN", 1, "FFF|FiF", "X W R B sequence_lens initial_h -> Y Y_h", infer_rnn, DS_FAMILY_LAYER,
    route_recurrent, 0, N_ ("Runs a plain recurrent layer over a sequence."),
    "activations=[Tanh,Tanh] direction=forward", .cost = cost_recurrent },
  { "RNN", 14, .defaults = "activations=[Tanh,Tanh] direction=forward layout=0" },
  { NULL },
};

const DsOperatorTable ds_recurrent_rules = { "", rows };
