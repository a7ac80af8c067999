/* Scan: a body runs on each slice of some inputs. Its states keep their shapes, so one pass tells all. */
#include "ops/control/control.h"
#include "ops/routes.h"

typedef struct
{
  DsRule *rule;
  const DsGraph *body;
  int first_input; /* opset 8 has the sequence lengths before the states */
  int n_states, n_inputs, n_outputs;
  DsExpr length;
  DsExpr batch; /* in opset 8, which has it before the axes of every input and output */
} Scan;

static gboolean
is_batched (const Scan *scan)
{
  return scan->first_input == 1;
}

static gboolean
read_scan (Scan *scan)
{
  DsRule *rule = scan->rule;
  gint64 n_sliced = ds_rule_int (rule, "num_scan_inputs", 0);

  scan->n_inputs = ds_rule_n_inputs (rule) - scan->first_input;
  if (!ds_rule_need_attribute (rule, "num_scan_inputs"))
    return FALSE;
  if (n_sliced < 1 || n_sliced > scan->n_inputs)
    {
      ds_rule_invalid (rule, _ ("num_scan_inputs must be from 1 to the number of its inputs"));
      return FALSE;
    }
  scan->n_states = scan->n_inputs - (int) n_sliced;
  scan->n_outputs = MAX (ds_rule_n_outputs (rule), scan->n_states);
  scan->body = ds_rule_subgraph (rule, "body", scan->n_inputs, scan->n_outputs);
  return scan->body != NULL;
}

static gint64
read_axis (DsRule *rule, const char *attribute, int index)
{
  DsExpr axis = ds_list_item (ds_rule_numbers (rule, attribute), index);

  return ds_is_int (axis) ? axis.constant : 0;
}

/* Takes an axis out of `shape`. It must have the size `common`, which this updates. */
static DsShape
remove_axis (DsRule *rule, DsShape shape, gint64 axis, DsExpr *common, const char *what)
{
  int place = ds_rule_check_axis (rule, axis, shape.rank);

  if (place < 0)
    return DS_UNRANKED;
  *common = ds_rule_equal (rule, *common, shape.dims[place], what);
  return ds_rule_concat_shapes (rule, ds_shape_slice (shape, 0, place),
                                ds_shape_slice (shape, place + 1, shape.rank));
}

static DsValue
slice_input (Scan *scan, int index)
{
  DsRule *rule = scan->rule;
  int input = scan->first_input + index;
  DsShape shape = ds_rule_input_shape (rule, input);

  if (is_batched (scan))
    shape = remove_axis (rule, shape, 0, &scan->batch, N_ ("the batch sizes"));
  if (index >= scan->n_states)
    shape = remove_axis (rule, shape, read_axis (rule, "scan_input_axes", index - scan->n_states),
                         &scan->length, N_ ("the lengths of the scanned inputs"));
  return (DsValue){ DS_KIND_TENSOR, ds_rule_input_type (rule, input), shape };
}

static void
output_scanned (const Scan *scan, int index, const DsValue *each)
{
  DsRule *rule = scan->rule;
  DsValue *trips;

  if (!is_batched (scan))
    {
      ds_output_stacked (rule, index, each, scan->length,
                         read_axis (rule, "scan_output_axes", index - scan->n_states),
                         scan->body->outputs[index]);
      return;
    }
  trips = ds_arena_copy (ds_rule_arena (rule), each, sizeof *each);
  trips->shape = ds_rule_concat_shapes (rule, DS_SHAPE (scan->length), each->shape);
  ds_output_stacked (rule, index, trips, scan->batch, 0, scan->body->outputs[index]);
}

static void
infer_scan (DsRule *rule, int first_input)
{
  Scan scan = { rule, .first_input = first_input, .length = DS_UNKNOWN, .batch = DS_UNKNOWN };
  const DsTensor *const *inputs = ds_rule_node (rule)->inputs;
  const DsValue **results;
  DsValue *slices;
  DsScope scope;

  if (!read_scan (&scan))
    return;
  slices = ds_arena_array (ds_rule_arena (rule), DsValue, scan.n_inputs);
  results = ds_arena_array (ds_rule_arena (rule), const DsValue *, scan.n_outputs);
  for (int i = 0; i < scan.n_inputs; i++)
    slices[i] = slice_input (&scan, i);

  scope = ds_scope_enter (rule);
  for (int i = 0; i < scan.n_inputs; i++)
    ds_rule_bind (rule, scan.body->inputs[i], &slices[i], inputs[first_input + i]);
  ds_run_body (rule, scan.body, scan.length);
  for (int i = scan.n_states; i < scan.n_outputs; i++)
    results[i] = ds_scope_keep_invariant (rule, &scope, ds_rule_result (rule, scan.body, i));
  ds_leave_body (rule, &scope, scan.body, scan.length);
  ds_rule_note_runs (rule, scan.body, is_batched (&scan) ? ds_mul (scan.batch, scan.length) : scan.length);

  for (int i = 0; i < scan.n_states; i++)
    ds_rule_output (rule, i, slices[i].elem, ds_rule_input_shape (rule, first_input + i));
  if (scan.n_outputs > scan.n_states)
    ds_rule_require (rule, ds_le (ds_int (1), scan.length), N_ ("it needs at least one slice to scan"));
  for (int i = scan.n_states; i < scan.n_outputs; i++)
    output_scanned (&scan, i, results[i]);
}

void
ds_infer_scan_8 (DsRule *rule)
{
  infer_scan (rule, 1);
}

void
ds_infer_scan (DsRule *rule)
{
  infer_scan (rule, 0);
}

/* The body gets the states as they are, and the scanned inputs without one axis. In opset 8, that is the one
 * after the batch. */
DsRoute
ds_route_scan (DsStart start)
{
  const DsNode *node = start.operation->node;
  gint64 n_scanned = CLAMP (ds_start_int (start, "num_scan_inputs"), 0, node->n_inputs);
  int scanned = (int) (start.operand + n_scanned - node->n_inputs);
  DsExpr listed = ds_operation_item (start.operation, "scan_input_axes", -1, scanned);
  gint64 axis = ds_is_int (listed) ? listed.constant : start.operation->row->since < 9;

  return scanned >= 0 && start.axis == ds_axis_from_zero (axis, start.rank) ? DS_COMBINED : DS_IGNORED;
}
