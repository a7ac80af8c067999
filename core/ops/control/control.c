/* The table of control flow, function calls, and what the operators that repeat a body share. */
#include "ops/control/control.h"

#include "ops/registry.h"
#include "ops/routes.h"

void
ds_infer_call (DsRule *rule)
{
  const DsGraph *function = ds_rule_node (rule)->subgraphs[0];

  if ((gsize) ds_rule_n_inputs (rule) > function->function->n_input
      || (gsize) ds_rule_n_outputs (rule) > function->function->n_output)
    ds_rule_invalid (rule, _ ("it has more inputs or outputs than its function"));
  for (guint i = 0; i < function->n_inputs; i++)
    if (function->inputs[i])
      ds_rule_pass_in (rule, (int) i, function->inputs[i]);
  ds_rule_note_runs (rule, function, ds_int (1));
  ds_rule_run_graph (rule, function, DS_REACH_ALWAYS);
  for (guint i = 0; i < function->n_outputs; i++)
    ds_rule_pass_out (rule, function->outputs[i], (int) i);
}

static DsExpr
makes_trip (DsExpr trips)
{
  return ds_le (ds_int (1), trips);
}

void
ds_run_body (DsRule *rule, const DsGraph *body, DsExpr trips)
{
  ds_rule_given (rule, makes_trip (trips));
  ds_rule_run_graph (rule, body, DS_REACH_MAYBE);
}

void
ds_leave_body (DsRule *rule, const DsScope *scope, const DsGraph *body, DsExpr trips)
{
  gboolean failed = ds_scope_failed (rule, scope);
  DsExpr required = ds_scope_leave (rule, scope);

  if (ds_is (ds_simplify (trips), 0))
    ds_rule_set_reach (rule, body, DS_REACH_NEVER);
  else if (ds_proves (makes_trip (trips)))
    {
      ds_rule_set_reach (rule, body, DS_REACH_ALWAYS);
      if (failed)
        ds_rule_pass_on_failure (rule);
    }
  if (!failed)
    ds_rule_require (rule, ds_or (ds_not (makes_trip (trips)), required), N_ ("its body cannot run"));
}

void
ds_output_stacked (DsRule *rule, int index, const DsValue *each, DsExpr trips, gint64 axis,
                   const DsTensor *from)
{
  DsValue *stacked = ds_arena_array (ds_rule_arena (rule), DsValue, 1);
  int rank = each->shape.rank;
  int place = ds_rule_check_axis (rule, axis, rank < 0 ? -1 : rank + 1);

  *stacked = (DsValue){ DS_KIND_TENSOR, each->elem, DS_UNRANKED };
  if (place >= 0)
    stacked->shape = ds_rule_concat_shapes (
        rule, ds_rule_concat_shapes (rule, ds_shape_slice (each->shape, 0, place), DS_SHAPE (trips)),
        ds_shape_slice (each->shape, place, rank));
  ds_rule_output_from (rule, index, stacked, from, NULL);
}

static const DsOperator rows[] = {
  { "If", 1, "b", "cond -> outputs*", ds_infer_if, DS_FAMILY_CONTROL, ds_route_ignored, DS_TRAIT_BRANCHES,
    N_ ("Runs one of two branches, by a condition.") },
  { "Loop", 1, "|lb.*", "M cond v_initial* -> v_final_and_scan_outputs*", ds_infer_loop, DS_FAMILY_CONTROL,
    ds_route_ignored, DS_TRAIT_LOOPS,
    N_ ("Repeats a body, for a number of trips or while a condition holds.") },
  { "Scan", 8, "|l.*", "sequence_lens initial_state_and_scan_inputs* -> final_state_and_scan_outputs*",
    ds_infer_scan_8, DS_FAMILY_CONTROL, ds_route_scan, 0,
    N_ ("Runs a body on each slice of its inputs in turn, and carries a state along.") },
  { "Scan", 9, ".*", "initial_state_and_scan_inputs* -> final_state_and_scan_outputs*", ds_infer_scan },
  { "SequenceMap", 17, ".*", "input_sequence additional_inputs* -> out_sequence*", ds_infer_sequence_map,
    DS_FAMILY_CONTROL, ds_route_ignored, 0, N_ ("Runs a body on each tensor of a sequence.") },
  { NULL },
};

static const DsOperatorTable table = { "", rows };

const DsOperatorTable *const ds_control_tables[] = { &table, NULL };
