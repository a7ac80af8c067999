/* If: each branch runs under its condition, and the outputs are chosen between them. */
#include "ops/control/control.h"

typedef struct
{
  const DsGraph *graph;
  DsExpr condition;
  const DsValue **results;
  DsExpr required;
  gboolean is_possible;
  gboolean failed;
} Branch;

/* A branch that is not taken still has to load, so export needs to know whether it could run. */
static void
try_dead_branch (DsRule *rule, const DsGraph *graph)
{
  DsScope scope = ds_scope_enter (rule);

  if (!ds_rule_is_over_budget (rule))
    ds_rule_run_graph (rule, graph, DS_REACH_NEVER);
  ds_rule_set_reach (rule, graph, ds_scope_failed (rule, &scope) ? DS_REACH_INVALID : DS_REACH_NEVER);
  ds_scope_discard (rule, &scope);
}

static void
take_branch (DsRule *rule, const DsGraph *graph)
{
  ds_rule_run_graph (rule, graph, DS_REACH_ALWAYS);
  for (guint i = 0; i < graph->n_outputs; i++)
    ds_rule_pass_out (rule, graph->outputs[i], (int) i);
}

static void
explore (DsRule *rule, Branch *branch)
{
  DsScope scope = ds_scope_enter (rule);
  guint count = branch->graph->n_outputs;

  branch->is_possible = ds_rule_given (rule, branch->condition);
  ds_rule_run_graph (rule, branch->graph, DS_REACH_MAYBE);
  branch->results = ds_arena_array (ds_rule_arena (rule), const DsValue *, count);
  for (guint i = 0; i < count; i++)
    branch->results[i] =
        ds_scope_keep_invariant (rule, &scope, ds_rule_result (rule, branch->graph, (int) i));
  branch->failed = ds_scope_failed (rule, &scope);
  branch->required = ds_scope_leave (rule, &scope);
}

/* Only `open` can run to its end. Where the dims decide the branch, that is a requirement on them. */
static void
take_only (DsRule *rule, const Branch *open, const Branch *closed)
{
  gboolean dims_decide =
      !ds_is_unknown (open->condition) && ds_symbol_kinds (open->condition) <= DS_SYMBOL_INPUT;

  if (dims_decide || !closed->is_possible)
    ds_rule_set_reach (rule, closed->graph, DS_REACH_NEVER);
  ds_rule_require (rule, ds_and (open->condition, open->required), N_ ("neither of its branches can run"));
  for (guint i = 0; i < open->graph->n_outputs; i++)
    ds_rule_output_from (rule, (int) i, open->results[i], open->graph->outputs[i], NULL);
}

static void
take_either (DsRule *rule, const Branch *then, const Branch *otherwise)
{
  const DsExpr *condition = ds_arena_copy (ds_rule_arena (rule), &then->condition, sizeof (DsExpr));

  if (then->failed)
    {
      ds_rule_set_reach (rule, then->graph, DS_REACH_ALWAYS);
      ds_rule_set_reach (rule, otherwise->graph, DS_REACH_ALWAYS);
      ds_rule_pass_on_failure (rule);
    }
  else if (ds_is_unknown (*condition))
    ds_rule_require (rule, ds_or (then->required, otherwise->required),
                     N_ ("neither of its branches can run"));
  else
    ds_rule_require (
        rule, ds_and (ds_or (otherwise->condition, then->required), ds_or (*condition, otherwise->required)),
        N_ ("neither of its branches can run"));
  for (guint i = 0; i < then->graph->n_outputs; i++)
    {
      const DsValue *chosen = ds_rule_choose (rule, condition, then->results[i], otherwise->results[i]);

      if (chosen->choice && chosen->shape.rank < 0)
        ds_rule_blame_condition (rule, *condition);
      ds_rule_output_from (rule, (int) i, chosen, then->graph->outputs[i], otherwise->graph->outputs[i]);
    }
}

static DsExpr
decide (DsExpr condition)
{
  if (ds_proves (condition))
    return ds_int (1);
  return ds_proves (ds_not (condition)) ? ds_int (0) : condition;
}

static gboolean
is_closed (const Branch *branch)
{
  return branch->failed || !branch->is_possible;
}

void
ds_infer_if (DsRule *rule)
{
  DsExpr condition = decide (ds_ne (ds_rule_input_scalar (rule, 0, DS_UNKNOWN), ds_int (0)));
  Branch then = { ds_rule_subgraph (rule, "then_branch", 0, ds_rule_n_outputs (rule)), condition };
  Branch otherwise = { ds_rule_subgraph (rule, "else_branch", 0, ds_rule_n_outputs (rule)),
                       ds_not (condition) };
  DsShape shape = ds_rule_input_shape (rule, 0);

  if (!then.graph || !otherwise.graph)
    return;
  ds_rule_require (rule, ds_eq (ds_shape_product (shape, 0, shape.rank), ds_int (1)),
                   N_ ("its condition must have exactly one element"));
  ds_rule_note_runs (rule, then.graph, then.condition);
  ds_rule_note_runs (rule, otherwise.graph, otherwise.condition);
  if (ds_is_int (condition))
    {
      try_dead_branch (rule, condition.constant ? otherwise.graph : then.graph);
      take_branch (rule, condition.constant ? then.graph : otherwise.graph);
      return;
    }

  explore (rule, &then);
  explore (rule, &otherwise);
  if (is_closed (&then) == is_closed (&otherwise))
    take_either (rule, &then, &otherwise);
  else if (is_closed (&then))
    take_only (rule, &otherwise, &then);
  else
    take_only (rule, &then, &otherwise);
}
