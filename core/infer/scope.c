/* Runs subgraphs, and keeps what they teach from leaking out of them. */
#include "infer/state.h"

/* Passes over loop bodies multiply when loops nest, so the whole walk has a budget of node runs. */
#define SPARE_STEPS 1000000
#define STEPS_PER_NODE 4

const DsNode *
ds_rule_node (DsRule *rule)
{
  return rule->node;
}

const DsGraph *
ds_rule_subgraph (DsRule *rule, const char *attribute, int n_inputs, int n_outputs)
{
  const DsGraph *graph = ds_node_find_subgraph (rule->node, attribute);
  int n_fed;

  if (!graph)
    {
      ds_rule_invalid (rule, _ ("it lacks the graph %s"), attribute);
      return NULL;
    }

  /* Old files list a subgraph's initializers after its inputs. */
  n_fed = (int) graph->n_inputs;
  while (n_fed > MAX (n_inputs, 0) && graph->inputs[n_fed - 1]->initializer)
    n_fed--;
  if (n_fed == n_inputs && (int) graph->n_outputs == n_outputs)
    return graph;
  ds_rule_invalid (
      rule, _ ("the numbers of inputs and outputs of its graph %s must be %d and %d, but are %d and %u"),
      attribute, n_inputs, n_outputs, n_fed, graph->n_outputs);
  return NULL;
}

static DsProblem *
blame_variation (DsRule *rule, const DsTensor *a, const DsTensor *b)
{
  DsAnalysis *analysis = rule->analysis;
  DsProblem *cause = a ? ds_find_loss (analysis, a) : NULL;

  if (!cause && b)
    cause = ds_find_loss (analysis, b);
  if (cause)
    return cause;
  return ds_problem_at (analysis, ds_rule_is_over_budget (rule) ? DS_REASON_UNWORKABLE : DS_REASON_VARYING,
                        rule->node, NULL);
}

gboolean
ds_rule_has_loss (DsRule *rule, const DsTensor *tensor)
{
  return tensor && ds_find_loss (rule->analysis, tensor);
}

void
ds_rule_bind (DsRule *rule, const DsTensor *input, const DsValue *value, const DsTensor *from)
{
  ds_settle (rule, input, (DsOutput){ value, blame_variation (rule, from, NULL) });
}

void
ds_rule_output_from (DsRule *rule, int index, const DsValue *value, const DsTensor *a, const DsTensor *b)
{
  if (ds_rule_has_output (rule, index))
    rule->outputs[index] = (DsOutput){ value, blame_variation (rule, a, b) };
}

void
ds_rule_pass_in (DsRule *rule, int index, const DsTensor *parameter)
{
  if (ds_rule_has_input (rule, index))
    *ds_slot (rule->analysis, parameter) = *ds_slot (rule->analysis, rule->node->inputs[index]);
}

void
ds_rule_pass_out (DsRule *rule, const DsTensor *result, int index)
{
  if (result && ds_rule_has_output (rule, index))
    rule->outputs[index] =
        (DsOutput){ ds_analysis_get_value (rule->analysis, result), ds_slot (rule->analysis, result)->cause };
}

void
ds_rule_set_reach (DsRule *rule, const DsGraph *graph, DsReach reach)
{
  rule->analysis->reaches[graph->id] = reach;
}

void
ds_rule_run_graph (DsRule *rule, const DsGraph *graph, DsReach reach)
{
  ds_rule_set_reach (rule, graph, reach);
  rule->analysis->n_steps += graph->n_inputs + graph->n_outputs;
  ds_walk_with_hindsight (rule->analysis, graph);
}

const DsValue *
ds_rule_result (DsRule *rule, const DsGraph *graph, int index)
{
  const DsValue *value = ds_resolve_choice (ds_analysis_get_value (rule->analysis, graph->outputs[index]));

  return ds_value_simplify (rule->analysis->arena, value);
}

DsExpr
ds_rule_varying_dim (DsRule *rule, const char *stem)
{
  return ds_mint (rule->analysis, ds_problem_at (rule->analysis, DS_REASON_VARYING, rule->node, NULL), stem);
}

gboolean
ds_rule_is_over_budget (DsRule *rule)
{
  const DsAnalysis *analysis = rule->analysis;

  return analysis->error
         || analysis->n_steps > SPARE_STEPS + (guint64) STEPS_PER_NODE * analysis->model->n_nodes;
}

gboolean
ds_rule_is_intercepted (DsRule *rule)
{
  return rule->analysis->premises->intercept != NULL;
}

DsScope
ds_scope_enter (DsRule *rule)
{
  DsAnalysis *analysis = rule->analysis;

  return (DsScope){ ds_facts_mark (analysis->algebra), ds_algebra_count_symbols (analysis->algebra),
                    analysis->assumed->len, analysis->bound->len, analysis->n_conflicts };
}

gboolean
ds_scope_failed (DsRule *rule, const DsScope *scope)
{
  return rule->analysis->n_conflicts > scope->n_conflicts;
}

void
ds_rule_pass_on_failure (DsRule *rule)
{
  rule->analysis->n_conflicts++;
}

static DsProblem *
find_failure (const DsAnalysis *analysis, const DsGraph *graph)
{
  DsProblem *failure = NULL;

  for (guint i = 0; i < graph->n_nodes && !failure; i++)
    {
      const DsNode *node = graph->nodes[i];

      failure = analysis->failures[node->id];
      for (guint k = 0; k < node->n_subgraphs && !failure; k++)
        if (analysis->reaches[node->subgraphs[k]->id] == DS_REACH_ALWAYS)
          failure = find_failure (analysis, node->subgraphs[k]);
    }
  return failure;
}

void
ds_rule_blame_failure (DsRule *rule, const DsGraph *graph)
{
  DsProblem *failure = find_failure (rule->analysis, graph);

  for (guint i = 0; i < rule->node->n_outputs; i++)
    rule->outputs[i] = (DsOutput){ &ds_value_unknown, failure };
}

static void
restore (DsAnalysis *analysis, const DsScope *scope)
{
  ds_facts_undo (analysis->algebra, scope->facts);
  ds_names_undo (analysis, scope->n_bound);
  analysis->n_conflicts = scope->n_conflicts;
}

DsExpr
ds_scope_leave (DsRule *rule, const DsScope *scope)
{
  DsAnalysis *analysis = rule->analysis;
  DsExpr required = ds_facts_take_back (analysis->algebra, scope->facts, scope->n_symbols);

  restore (analysis, scope);
  for (guint i = scope->n_assumed; i < analysis->assumed->len; i++)
    g_array_index (analysis->assumed, DsCondition, i).is_among_facts = FALSE;
  return required;
}

void
ds_scope_discard (DsRule *rule, const DsScope *scope)
{
  restore (rule->analysis, scope);
  g_array_set_size (rule->analysis->assumed, scope->n_assumed);
}

gboolean
ds_scope_is_invariant (const DsScope *scope, DsExpr e)
{
  guint count = 0;
  const guint *numbers;

  if (ds_is_int (e) || ds_is_unknown (e))
    return ds_is_int (e);
  numbers = ds_symbols_in (e, &count);
  return count == 0 || numbers[count - 1] < scope->n_symbols;
}

static DsExpr
keep_invariant (DsExpr e, gpointer scope)
{
  return ds_scope_is_invariant (scope, e) ? e : DS_UNKNOWN;
}

const DsValue *
ds_scope_keep_invariant (DsRule *rule, const DsScope *scope, const DsValue *value)
{
  return ds_value_map (rule->analysis->arena, value, keep_invariant, (gpointer) scope);
}
