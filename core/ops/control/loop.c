/* Loop: its inputs and outputs, and unrolling it when the trips are few and known. */
#include "ops/control/loop.h"

#define MAX_UNROLLED_TRIPS 256
#define MAX_UNROLLED_NODES 20000

/* A body may declare its first two inputs as [1], and runtimes then feed them so. */
static const DsValue *
new_scalar (DsRule *rule, const DsTensor *input, DsElem elem, DsExpr item)
{
  DsValue *value = ds_arena_array (ds_rule_arena (rule), DsValue, 1);

  *value =
      (DsValue){ DS_KIND_TENSOR, elem, DS_SCALAR, ds_arena_copy (ds_rule_arena (rule), &item, sizeof item) };
  if (input->declared && input->declared->rank == 1)
    value->shape = ds_rule_copy_shape (rule, DS_SHAPE (ds_int (1)));
  return value;
}

void
ds_loop_bind (const DsLoop *loop, DsExpr trip, const DsValue *const *carried, const DsTensor *const *blamed)
{
  DsRule *rule = loop->rule;
  const DsTensor *const *inputs = loop->body->inputs;

  ds_rule_bind (rule, inputs[0], new_scalar (rule, inputs[0], DS_ELEM_INT64, trip), NULL);
  ds_rule_bind (rule, inputs[1], new_scalar (rule, inputs[1], DS_ELEM_BOOL, ds_int (1)), NULL);
  for (int i = 0; i < loop->n_carried; i++)
    ds_rule_bind (rule, inputs[DS_LOOP_FIRST_CARRIED + i], carried[i], blamed[i]);
}

DsExpr
ds_loop_get_condition (const DsLoop *loop)
{
  const DsValue *value = ds_rule_result (loop->rule, loop->body, 0);

  if (!value->items || ds_shape_count_items (value->shape) != 1)
    return DS_UNKNOWN;
  return ds_ne (value->items[0], ds_int (0));
}

/* With no trip, ONNX Runtime shapes a scan output by what the body declares, with 0 for each open dim. */
static const DsValue *
shape_without_trips (DsRule *rule, const DsValue *each, const DsStatedType *declared)
{
  DsValue *value = ds_arena_array (ds_rule_arena (rule), DsValue, 1);

  *value = (DsValue){ DS_KIND_TENSOR, each->elem, ds_rule_new_shape (rule, declared ? declared->rank : -1) };
  for (int axis = 0; declared && axis < value->shape.rank; axis++)
    if (declared->dims[axis].size >= 0)
      value->shape.dims[axis] = ds_int (declared->dims[axis].size);
  return value;
}

void
ds_loop_output_scanned (const DsLoop *loop, const DsValue *const *each, DsExpr trips)
{
  DsRule *rule = loop->rule;

  ds_rule_note_runs (rule, loop->body, trips);
  for (int i = 0; i < loop->n_scanned; i++)
    {
      const DsTensor *result = loop->body->outputs[1 + loop->n_carried + i];
      const DsValue *value = each[i];

      if (!ds_rule_has_output (rule, loop->n_carried + i))
        continue;
      if (value->shape.rank != 0 && !ds_rule_assume (rule, ds_le (ds_int (1), trips)))
        value = shape_without_trips (rule, value, result->declared);
      ds_output_stacked (rule, loop->n_carried + i, value, trips, 0, result);
    }
}

static int
count_affordable_trips (const DsLoop *loop)
{
  return (int) MIN (MAX_UNROLLED_TRIPS, MAX_UNROLLED_NODES / (loop->body->n_nodes + 1));
}

static gboolean
is_worth_unrolling (const DsLoop *loop)
{
  if (ds_rule_is_intercepted (loop->rule))
    return FALSE;
  if (!ds_is (loop->starts, 1) || ds_is (loop->limit, 0) || (loop->has_limit && !ds_is_int (loop->limit)))
    return FALSE;

  /* A while loop comes with no limit, or with a huge one. */
  return !loop->has_limit || loop->limit.constant <= count_affordable_trips (loop)
         || loop->limit.constant >= G_MAXINT32;
}

/* Takes the carried values from the body's outputs, and joins the scan outputs behind them. */
static void
take_results (const DsLoop *loop, const DsValue **values, const DsTensor **blamed)
{
  for (int i = 0; i < loop->n_carried + loop->n_scanned; i++)
    {
      const DsValue *result = ds_rule_result (loop->rule, loop->body, 1 + i);

      if (i >= loop->n_carried && values[i])
        result = ds_value_join (ds_rule_arena (loop->rule), values[i], result);
      values[i] = result;
      blamed[i] = loop->body->outputs[1 + i];
    }
}

/* Gives the number of trips, or -1. A trip that cannot run is the last. */
static int
run_trips (const DsLoop *loop, const DsScope *scope, const DsValue **values, const DsTensor **blamed)
{
  g_autoptr (DsTrips) record = ds_trips_new (loop->rule, loop->body);

  for (int trips = 1; trips <= count_affordable_trips (loop) && !ds_rule_is_over_budget (loop->rule); trips++)
    {
      DsExpr goes_on;

      ds_loop_bind (loop, ds_int (trips - 1), values, blamed);
      ds_rule_run_graph (loop->rule, loop->body, DS_REACH_ALWAYS);
      take_results (loop, values, blamed);
      if (ds_scope_failed (loop->rule, scope))
        return trips;
      ds_trips_record (record);
      goes_on = ds_is (loop->limit, trips) ? ds_int (0) : ds_loop_get_condition (loop);
      if (ds_is (goes_on, 0))
        {
          ds_trips_apply (record);
          return trips;
        }
      if (!ds_proves (goes_on))
        break;
    }
  return -1;
}

/* Runs the body once for each trip. FALSE, with nothing learned, if the trips are many or not known. */
static gboolean
unroll (const DsLoop *loop)
{
  DsRule *rule = loop->rule;
  g_autofree const DsValue **values = g_new0 (const DsValue *, loop->n_carried + loop->n_scanned + 1);
  g_autofree const DsTensor **blamed = g_new0 (const DsTensor *, loop->n_carried + loop->n_scanned + 1);
  DsScope scope = ds_scope_enter (rule);
  int trips;

  for (int i = 0; i < loop->n_carried; i++)
    {
      values[i] = ds_rule_input (rule, DS_LOOP_FIRST_CARRIED + i);
      blamed[i] = ds_rule_node (rule)->inputs[DS_LOOP_FIRST_CARRIED + i];
    }
  trips = run_trips (loop, &scope, values, blamed);
  if (trips < 0)
    {
      ds_scope_discard (rule, &scope);
      return FALSE;
    }
  if (ds_scope_failed (rule, &scope))
    {
      ds_rule_blame_failure (rule, loop->body);
      return TRUE;
    }
  for (int i = 0; i < loop->n_carried; i++)
    ds_rule_output_from (rule, i, values[i], blamed[i], NULL);
  ds_loop_output_scanned (loop, values + loop->n_carried, ds_int (trips));
  return TRUE;
}

void
ds_infer_loop (DsRule *rule)
{
  DsLoop loop = { rule, .n_carried = MAX (ds_rule_n_inputs (rule) - DS_LOOP_FIRST_CARRIED, 0) };
  const DsGraph *body = ds_node_find_subgraph (ds_rule_node (rule), "body");

  /* The node may leave out the last outputs. */
  loop.n_scanned =
      MAX (MAX (ds_rule_n_outputs (rule), body ? (int) body->n_outputs - 1 : 0) - loop.n_carried, 0);
  loop.body = ds_rule_subgraph (rule, "body", DS_LOOP_FIRST_CARRIED + loop.n_carried,
                                1 + loop.n_carried + loop.n_scanned);
  if (!loop.body)
    return;
  loop.has_limit = ds_rule_has_input (rule, 0);
  loop.limit = ds_max (ds_rule_input_scalar (rule, 0, DS_UNKNOWN), ds_int (0));
  loop.starts = ds_ne (ds_rule_input_scalar (rule, 1, ds_int (1)), ds_int (0));
  if (!is_worth_unrolling (&loop) || !unroll (&loop))
    ds_loop_generalize (&loop);
}
