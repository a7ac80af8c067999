/* Finds the root cause of what a rule left unknown. */
#include "infer/state.h"

DsProblem *
ds_find_loss (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsSlot *slot = ds_slot (analysis, tensor);
  DsShape shape = ds_analysis_get_value (analysis, tensor)->shape;

  for (int axis = 0; !slot->cause && axis < shape.rank; axis++)
    {
      guint count = 0;
      const guint *numbers = ds_symbols_in (shape.dims[axis], &count);

      for (guint i = 0; i < count; i++)
        {
          const DsSymbol *symbol = ds_find_symbol (analysis, numbers[i]);

          if (symbol && symbol->status == DS_STATUS_UNKNOWN)
            return symbol->cause;
        }
    }
  return slot->cause;
}

static void
raise_obstacle (const DsAnalysis *analysis, DsSlot *slot, const DsTensor *from)
{
  const DsSlot *other = from ? ds_slot (analysis, from) : NULL;

  if (other && other->obstacle > slot->obstacle)
    {
      slot->obstacle = other->obstacle;
      slot->source = other->source;
    }
}

/* Whether the contents can differ between runs with the same inputs, for all that we know. */
static gboolean
is_unpredictable (DsRule *rule)
{
  return !rule->entry || rule->node->n_subgraphs || ds_node_has_trait (rule->node, DS_TRAIT_RANDOM);
}

void
ds_inherit_obstacle (DsRule *rule, const DsTensor *tensor)
{
  const DsNode *node = rule->node;
  DsSlot *slot = ds_slot (rule->analysis, tensor);

  slot->obstacle = DS_OBSTACLE_NONE;
  slot->source = tensor;
  if (slot->cause && !ds_problem_is_data (slot->cause))
    slot->obstacle = DS_OBSTACLE_LOST;
  if (slot->obstacle || ds_value_has_all_items (slot->value))
    return;
  for (guint i = 0; i < node->n_inputs; i++)
    raise_obstacle (rule->analysis, slot, node->inputs[i]);
  if (slot->obstacle < DS_OBSTACLE_DATA && is_unpredictable (rule))
    slot->obstacle = DS_OBSTACLE_DATA;
  slot->obstacle = MAX (slot->obstacle, DS_OBSTACLE_UNFOLLOWED);
}

/* One problem serves every node that needs the same contents, and names the first. All defaults count as
 * the same, since one edit settles them. */
static DsProblem *
blame_source (DsRule *rule, DsReason reason, const DsTensor *source)
{
  DsProblem *problem =
      ds_problem_at (rule->analysis, reason, NULL, reason == DS_REASON_DEFAULT_CONTENTS ? NULL : source);

  if (!problem->node)
    {
      problem->node = rule->node;
      problem->tensor = source;
    }
  return problem;
}

static DsProblem *
blame_contents (DsRule *rule, const DsTensor *tensor)
{
  DsAnalysis *analysis = rule->analysis;
  const DsSlot *slot = ds_slot (analysis, tensor);

  switch ((DsObstacle) slot->obstacle)
    {
    case DS_OBSTACLE_LOST:
      if (ds_slot (analysis, slot->source)->cause)
        return ds_slot (analysis, slot->source)->cause;
      break;
    case DS_OBSTACLE_SMALL_INPUT:
      return blame_source (rule, DS_REASON_INPUT_CONTENTS, slot->source);
    case DS_OBSTACLE_DEFAULT:
      return blame_source (rule, DS_REASON_DEFAULT_CONTENTS, slot->source);
    case DS_OBSTACLE_MALFORMED:
      return analysis->short_payloads;
    case DS_OBSTACLE_MISSING_DATA:
      return blame_source (rule, DS_REASON_MISSING_DATA, slot->source);
    case DS_OBSTACLE_UNFOLLOWED:
      return ds_problem_at (analysis, DS_REASON_UNFOLLOWED, rule->node, tensor);
    case DS_OBSTACLE_DATA:
    case DS_OBSTACLE_NONE:
      break;
    }

  DsProblem *problem = ds_problem_at (analysis, DS_REASON_DATA, rule->node, NULL);

  problem->unread = tensor;
  return problem;
}

/* For a rule that looked at an input's items itself: the likeliest one to steer a shape. */
static const DsTensor *
find_steering_input (DsRule *rule)
{
  for (guint i = rule->node->n_inputs; i-- > 0;)
    {
      const DsValue *value = rule->inputs[i];

      if (value->container
          || (value->shape.rank <= 1 && value->elem == DS_ELEM_INT64 && !ds_value_has_all_items (value)))
        return rule->node->inputs[i];
    }
  return NULL;
}

DsProblem *
ds_blame (DsRule *rule)
{
  DsAnalysis *analysis = rule->analysis;
  const DsNode *node = rule->node;
  const DsTensor *steering;

  if (rule->failure)
    return rule->failure;
  if (!rule->entry)
    return ds_problem_at (analysis, DS_REASON_NO_RULE, node, NULL);
  for (guint i = 0; i < node->n_inputs; i++)
    if (node->inputs[i] && ds_slot (analysis, node->inputs[i])->cause)
      return ds_slot (analysis, node->inputs[i])->cause;
  if (rule->open_rank)
    return rule->open_rank;
  if (rule->unread && !rule->blames_data)
    return blame_contents (rule, rule->unread);
  if (rule->blames_data)
    return ds_problem_at (analysis, DS_REASON_DATA, node, NULL);
  for (guint i = 0; i < node->n_inputs; i++)
    if (node->inputs[i] && ds_find_loss (analysis, node->inputs[i]))
      return ds_find_loss (analysis, node->inputs[i]);
  steering = find_steering_input (rule);
  return steering ? blame_contents (rule, steering)
                  : ds_problem_at (analysis, DS_REASON_UNWORKABLE, node, NULL);
}
