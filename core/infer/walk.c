/* The walk: runs each node's rule, in order, and settles its outputs. */
#include "infer/state.h"

enum
{
  FEW = 8, /* inputs or outputs that need no allocation */
  STEPS_BETWEEN_CANCEL_CHECKS = 256,
};

/* What the rule went on to require rests on its assumption too. */
static void
keep_only_types (DsRule *rule, guint facts)
{
  ds_facts_undo (rule->analysis->algebra, facts);
  for (guint i = 0; i < rule->node->n_outputs; i++)
    if (rule->outputs[i].value->kind == DS_KIND_TENSOR)
      ds_rule_output (rule, (int) i, rule->outputs[i].value->elem, DS_UNRANKED);
    else
      rule->outputs[i].value = &ds_value_unknown;
}

void
ds_run_rule (DsRule *rule)
{
  for (guint i = 0; i < rule->node->n_outputs; i++)
    rule->outputs[i] = (DsOutput){ &ds_value_unknown, NULL };
  if (!rule->entry)
    return;

  guint facts = ds_facts_mark (rule->analysis->algebra);

  ds_check_signature (rule);
  rule->entry->infer (rule);
  if (rule->has_assumed)
    keep_only_types (rule, facts);
  for (guint i = 0;
       rule->is_unportable && rule->analysis->premises->portable_only && i < rule->node->n_outputs; i++)
    ds_rule_output (rule, (int) i, rule->outputs[i].value->elem, DS_UNRANKED);
}

/* Gives the condition of the first input that is still a choice, or NULL. */
static const DsExpr *
fetch_inputs (DsRule *rule)
{
  const DsExpr *undecided = NULL;

  for (guint i = 0; i < rule->node->n_inputs; i++)
    {
      const DsTensor *tensor = rule->node->inputs[i];
      const DsValue *value = tensor ? ds_slot (rule->analysis, tensor)->value : NULL;

      if (value && value->choice)
        value = ds_resolve_choice (value);
      if (value && value->choice && !undecided)
        undecided = value->choice->condition;
      if (value && tensor->role != DS_ROLE_CONSTANT)
        value = ds_value_simplify (rule->analysis->arena, value);
      rule->inputs[i] = value ? value : &ds_value_unknown;
    }
  return undecided;
}

/* A subgraph that no rule runs, such as that of a custom operator, starts from what it declares. */
static void
run_leftover_graphs (DsRule *rule)
{
  for (guint i = 0; i < rule->node->n_subgraphs; i++)
    {
      const DsGraph *graph = rule->node->subgraphs[i];
      DsScope scope;

      if (rule->analysis->reaches[graph->id] != DS_REACH_UNVISITED)
        continue;
      scope = ds_scope_enter (rule);
      for (guint k = 0; k < graph->n_inputs; k++)
        if (graph->inputs[k]->role != DS_ROLE_CONSTANT)
          {
            DsProblem *cause = rule->failure;

            if (!cause)
              cause = ds_problem_at (rule->analysis, DS_REASON_NO_RULE, rule->node, NULL);
            ds_settle (rule, graph->inputs[k], (DsOutput){ &ds_value_unknown, cause });
          }
      ds_rule_run_graph (rule, graph, DS_REACH_MAYBE);
      ds_scope_leave (rule, &scope);
    }
}

static void
settle_outputs (DsRule *rule)
{
  const DsNode *node = rule->node;

  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i])
      ds_settle (rule, node->outputs[i], rule->outputs[i]);
  rule->analysis->failures[node->id] = rule->failure;
  if (rule->failure && rule->failure->reason == DS_REASON_CONFLICT)
    rule->analysis->n_conflicts++;
}

static gboolean
is_decoded_constant (const DsAnalysis *analysis, const DsNode *node)
{
  return node->n_outputs == 1 && node->outputs[0] && analysis->plan->constants[node->outputs[0]->id].value;
}

void
ds_rule_proceed (DsRule *rule)
{
  if (is_decoded_constant (rule->analysis, rule->node))
    return;
  if (rule->undecided && rule->entry && !rule->node->n_subgraphs)
    ds_run_choice (rule, rule->undecided);
  else
    ds_run_rule (rule);
  run_leftover_graphs (rule);
  settle_outputs (rule);
}

static void
run_node (DsAnalysis *analysis, const DsNode *node)
{
  const DsValue *few_inputs[FEW];
  DsOutput few_outputs[FEW];
  g_autofree const DsValue **inputs = node->n_inputs > FEW ? g_new (const DsValue *, node->n_inputs) : NULL;
  g_autofree DsOutput *outputs = node->n_outputs > FEW ? g_new (DsOutput, node->n_outputs) : NULL;
  DsRule rule = { analysis, node, analysis->plan->rules[node->id], inputs ? inputs : few_inputs,
                  outputs ? outputs : few_outputs };

  rule.undecided = fetch_inputs (&rule);
  for (guint i = 0; i < node->n_subgraphs; i++)
    analysis->reaches[node->subgraphs[i]->id] = DS_REACH_UNVISITED;
  if (analysis->premises->intercept)
    analysis->premises->intercept (&rule, node, analysis->premises->intercept_data);
  else
    ds_rule_proceed (&rule);
}

void
ds_walk (DsAnalysis *analysis, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_nodes && !analysis->error; i++)
    {
      if (analysis->premises->intercept || !is_decoded_constant (analysis, graph->nodes[i]))
        run_node (analysis, graph->nodes[i]);
      if (++analysis->n_steps % STEPS_BETWEEN_CANCEL_CHECKS == 0 && !analysis->error)
        g_cancellable_set_error_if_cancelled (analysis->cancellable, &analysis->error);
      if (ds_arena_get_size (analysis->arena) > (gsize) DS_MAX_ANALYSIS_MIB << 20 && !analysis->error)
        g_set_error (&analysis->error, DS_ERROR, DS_ERROR_LIMIT,
                     _ ("The model's shapes need more than %d MiB of memory, which is the limit."),
                     DS_MAX_ANALYSIS_MIB);
    }
}
