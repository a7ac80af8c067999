/* SequenceMap: a body runs on each element of some sequences, and gives the elements of new ones. */
#include "ops/control/control.h"

#define MAX_UNROLLED_ELEMENTS 64

static const DsContainer *
find_sequence (DsRule *rule, int index)
{
  const DsValue *value = ds_rule_input (rule, index);

  return value->kind == DS_KIND_SEQUENCE ? value->container : NULL;
}

/* `position` is -1 for any element. Tensors among the inputs go to every trip whole. */
static void
bind_elements (DsRule *rule, const DsGraph *body, int position)
{
  for (int i = 0; i < ds_rule_n_inputs (rule); i++)
    {
      const DsContainer *sequence = find_sequence (rule, i);
      const DsValue *value = sequence ? sequence->element : ds_rule_input (rule, i);

      if (sequence && sequence->members && position >= 0 && position < sequence->length.constant)
        value = sequence->members[position];
      ds_rule_bind (rule, body->inputs[i], value ? value : &ds_value_unknown, ds_rule_node (rule)->inputs[i]);
    }
}

static void
map_each (DsRule *rule, const DsGraph *body, int count, DsContainer *outputs)
{
  g_autoptr (DsTrips) record = ds_trips_new (rule, body);
  DsArena *arena = ds_rule_arena (rule);
  const DsValue **members = ds_arena_array (arena, const DsValue *, (gsize) count * body->n_outputs);
  DsScope scope = ds_scope_enter (rule);

  for (int position = 0; position < count; position++)
    {
      bind_elements (rule, body, position);
      ds_rule_run_graph (rule, body, DS_REACH_ALWAYS);
      if (ds_scope_failed (rule, &scope))
        return;
      ds_trips_record (record);
      for (guint i = 0; i < body->n_outputs; i++)
        {
          const DsValue *result = ds_rule_result (rule, body, (int) i);

          members[(gsize) i * count + position] = result;
          outputs[i].element = position ? ds_value_join (arena, outputs[i].element, result) : result;
        }
    }
  ds_trips_apply (record);
  for (guint i = 0; i < body->n_outputs; i++)
    outputs[i].members = members + (gsize) i * count;
}

static void
map_all (DsRule *rule, const DsGraph *body, DsExpr length, DsContainer *outputs)
{
  DsScope scope = ds_scope_enter (rule);

  bind_elements (rule, body, -1);
  ds_run_body (rule, body, length);
  for (guint i = 0; i < body->n_outputs; i++)
    outputs[i].element = ds_scope_keep_invariant (rule, &scope, ds_rule_result (rule, body, (int) i));
  ds_leave_body (rule, &scope, body, length);
}

void
ds_infer_sequence_map (DsRule *rule)
{
  const DsGraph *body = ds_rule_subgraph (rule, "body", ds_rule_n_inputs (rule), ds_rule_n_outputs (rule));
  const DsContainer *first = find_sequence (rule, 0);
  DsExpr length = first ? first->length : DS_UNKNOWN;
  DsContainer *outputs;

  if (!body)
    return;
  outputs = ds_arena_array (ds_rule_arena (rule), DsContainer, body->n_outputs);
  if (first && first->members && length.constant >= 1 && length.constant <= MAX_UNROLLED_ELEMENTS
      && !ds_rule_is_over_budget (rule))
    map_each (rule, body, (int) length.constant, outputs);
  else
    map_all (rule, body, length, outputs);
  ds_rule_note_runs (rule, body, length);

  for (guint i = 0; i < body->n_outputs; i++)
    {
      DsValue sequence = { DS_KIND_SEQUENCE, .shape = DS_UNRANKED, .container = &outputs[i] };

      outputs[i].length = length;
      ds_rule_output_from (rule, (int) i, ds_arena_copy (ds_rule_arena (rule), &sequence, sizeof sequence),
                           body->outputs[i], NULL);
    }
}
