/* Values that depend on a condition: joining two branches, and running a rule on each side of a choice. */
#include "infer/state.h"

typedef struct
{
  DsRule *rule;
  DsExpr condition;
} Fork;

const DsValue *
ds_resolve_choice (const DsValue *value)
{
  DsExpr condition = value->choice ? ds_simplify (*value->choice->condition) : DS_UNKNOWN;

  if (!ds_is_int (condition))
    return value;
  return condition.constant ? value->choice->then : value->choice->otherwise;
}

static gboolean
are_equal_where (DsRule *rule, DsExpr condition, DsExpr a, DsExpr b)
{
  DsScope scope = ds_scope_enter (rule);
  gboolean equal = !ds_rule_given (rule, condition) || ds_proves_equal (ds_simplify (a), ds_simplify (b));

  ds_scope_discard (rule, &scope);
  return equal;
}

static DsExpr
choose_cell (DsExpr then, DsExpr otherwise, DsCell cell, gpointer data)
{
  const Fork *fork = data;
  DsExpr size;

  if (ds_is_unknown (then) || ds_is_unknown (otherwise))
    return DS_UNKNOWN;
  if (ds_same (then, otherwise) || ds_proves_equal (then, otherwise))
    return then;
  if (!ds_is_unknown (fork->condition))
    {
      if (are_equal_where (fork->rule, fork->condition, then, otherwise))
        return otherwise;
      if (are_equal_where (fork->rule, ds_not (fork->condition), then, otherwise))
        return then;
      return ds_select (fork->condition, then, otherwise);
    }
  if (cell != DS_CELL_SIZE || ((ds_symbol_kinds (then) | ds_symbol_kinds (otherwise)) & DS_SYMBOL_LOST))
    return DS_UNKNOWN;
  size = ds_rule_varying_dim (fork->rule, "size");
  ds_rule_given (fork->rule,
                 ds_and (ds_le (ds_min (then, otherwise), size), ds_le (size, ds_max (then, otherwise))));
  return size;
}

/* Both sides have the same type in a valid model, so the one that is known will do. */
static const DsValue *
share_type (DsArena *arena, const DsValue *value, const DsValue *other)
{
  DsValue *typed;

  if (value->elem || value->container || other->kind != DS_KIND_TENSOR)
    return value;
  typed = ds_arena_copy (arena, value, sizeof *value);
  typed->kind = other->kind;
  typed->elem = other->elem;
  return typed;
}

const DsValue *
ds_rule_choose (DsRule *rule, const DsExpr *condition, const DsValue *then, const DsValue *otherwise)
{
  DsArena *arena = rule->analysis->arena;
  Fork fork = { rule, ds_simplify (*condition) };
  DsChoice choice = { NULL, share_type (arena, then, otherwise), share_type (arena, otherwise, then) };
  const DsValue *merged;
  DsValue *chosen;

  if (ds_is_int (fork.condition))
    return fork.condition.constant ? then : otherwise;
  merged = ds_value_merge (arena, choice.then, choice.otherwise, choose_cell, &fork);
  if (then->shape.rank < 0 || otherwise->shape.rank < 0 || !merged->elem)
    return merged;
  if (merged->shape.rank >= 0 && (ds_value_has_all_items (merged) || !then->items || !otherwise->items))
    return merged;

  choice.condition = condition;
  chosen = ds_arena_copy (arena, merged, sizeof *merged);
  chosen->choice = ds_arena_copy (arena, &choice, sizeof choice);
  return chosen;
}

/* Runs the rule on one side of the choice. Gives its failure, or NULL. */
static DsProblem *
run_side (DsRule *rule, const DsExpr *condition, gboolean holds, DsOutput *outputs)
{
  const DsNode *node = rule->node;
  g_autofree const DsValue **inputs = g_memdup2 (rule->inputs, node->n_inputs * sizeof (gpointer));
  DsRule side = { rule->analysis, node, rule->entry, inputs, outputs };
  DsScope scope = ds_scope_enter (rule);

  ds_rule_given (rule, holds ? *condition : ds_not (*condition));
  for (guint i = 0; i < node->n_inputs; i++)
    {
      const DsValue *value =
          node->inputs[i] ? ds_rule_tensor_value (rule, node->inputs[i]) : &ds_value_unknown;

      if (value->choice && value->choice->condition == condition)
        inputs[i] = holds ? value->choice->then : value->choice->otherwise;
      else if (value->choice)
        inputs[i] = ds_resolve_choice (value);
      inputs[i] = ds_value_simplify (rule->analysis->arena, inputs[i]);
    }
  ds_run_rule (&side);
  for (guint i = 0; i < node->n_outputs; i++)
    outputs[i].value = ds_scope_keep_invariant (rule, &scope, outputs[i].value);
  if (side.failure)
    ds_scope_discard (rule, &scope);
  else
    ds_scope_leave (rule, &scope);
  return side.failure;
}

void
ds_run_choice (DsRule *rule, const DsExpr *condition)
{
  guint n_outputs = rule->node->n_outputs;
  g_autofree DsOutput *others = g_new (DsOutput, n_outputs);
  DsProblem *then_failure = run_side (rule, condition, TRUE, rule->outputs);
  DsProblem *other_failure = run_side (rule, condition, FALSE, others);

  if (then_failure && other_failure)
    rule->failure = other_failure;
  else if (then_failure || other_failure)
    ds_rule_require (rule, then_failure ? ds_not (*condition) : *condition,
                     N_ ("it cannot run on what the earlier branch gives"));
  for (guint i = 0; i < n_outputs; i++)
    if (then_failure)
      rule->outputs[i] = others[i];
    else if (!other_failure)
      rule->outputs[i].value = ds_rule_choose (rule, condition, rule->outputs[i].value, others[i].value);
}
