/* The last step of indexing: sorts nodes, hands out ids and names, and lists each tensor's consumers. */
#include "model/index.h"

typedef enum
{
  UNSEEN,
  OPEN, /* waiting for its producers */
  PLACED,
} State;

typedef struct
{
  const DsNode *node;
  guint next_use;
} Visit;

/* A node uses its inputs, then its captures. */
static guint
count_uses (const DsNode *node)
{
  return node->n_inputs + node->n_captures;
}

static DsTensor *
get_use (const DsNode *node, guint index)
{
  return (DsTensor *) (index < node->n_inputs ? node->inputs[index] : node->captures[index - node->n_inputs]);
}

static void
add_cycle (GArray *flaws, const DsNode *node, const DsTensor *tensor)
{
  DsFlaw flaw = { DS_FLAW_CYCLE, node, tensor };
  const DsFlaw *last = flaws->len > 0 ? &g_array_index (flaws, DsFlaw, flaws->len - 1) : NULL;

  if (last == NULL || last->kind != DS_FLAW_CYCLE || last->node != node || last->tensor != tensor)
    g_array_append_val (flaws, flaw);
}

/* Depth first from each node in the file's order, with a stack of its own. */
static void
sort_nodes (const DsGraph *graph, const DsNode **sorted, GArray *flaws)
{
  g_autofree guint8 *states = g_new0 (guint8, graph->n_nodes);
  g_autofree Visit *stack = g_new (Visit, graph->n_nodes);

  for (guint root = 0; root < graph->n_nodes; root++)
    {
      if (states[root] != UNSEEN)
        continue;
      states[root] = OPEN;
      stack[0] = (Visit){ graph->nodes[root] };
      for (guint depth = 1; depth > 0;)
        {
          Visit *visit = &stack[depth - 1];

          if (visit->next_use == count_uses (visit->node))
            {
              states[visit->node->id] = PLACED;
              *sorted++ = visit->node;
              depth--;
              continue;
            }

          const DsTensor *used = get_use (visit->node, visit->next_use++);
          if (used == NULL || used->graph != graph || used->producer == NULL)
            continue;
          if (states[used->producer->id] == OPEN)
            add_cycle (flaws, visit->node, used);
          else if (states[used->producer->id] == UNSEEN)
            {
              states[used->producer->id] = OPEN;
              stack[depth++] = (Visit){ used->producer };
            }
        }
    }
}

/* Calls share the names in their function, so the name of the call goes in front. */
static const char *
name_node (DsArena *arena, const DsNode *node)
{
  const char *name = node->name;
  const DsGraph *graph = node->graph;

  if (name == NULL)
    return ds_arena_printf (arena, "%s#%u", node->op, node->id);
  if (!graph->in_function)
    return name;
  while (graph->function == NULL)
    graph = graph->owner->graph;
  return ds_arena_printf (arena, "%s%s%s", graph->owner->name, name[0] == '/' ? "" : "/", name);
}

static const char *
name_graph (DsArena *arena, const DsGraph *graph)
{
  if (graph->owner == NULL)
    return "";
  return ds_arena_printf (arena, "%s/%s", graph->owner->name,
                          graph->function != NULL ? graph->owner->op : graph->attribute);
}

/* Appends the graph's nodes, tensors and subgraphs to the model's lists. */
static gboolean
enter_graph (DsModel *model, DsGraph *graph, GArray *flaws, GError **error)
{
  const DsNode **sorted = model->nodes + model->n_nodes;

  graph->name = name_graph (model->arena, graph);
  sort_nodes (graph, sorted, flaws);
  graph->nodes = sorted;
  for (guint i = 0; i < graph->n_nodes && ds_model_check_size (model, NULL); i++)
    {
      DsNode *node = (DsNode *) sorted[i];

      node->id = model->n_nodes++;
      node->name = name_node (model->arena, node);
      for (guint j = 0; j < node->n_subgraphs; j++)
        model->graphs[model->n_graphs++] = node->subgraphs[j];
    }
  for (guint i = 0; i < graph->n_tensors; i++)
    {
      ((DsTensor *) graph->tensors[i])->id = model->n_tensors;
      model->tensors[model->n_tensors++] = graph->tensors[i];
    }
  return ds_model_check_size (model, error);
}

static void
list_consumers (DsModel *model)
{
  for (guint i = 0; i < model->n_nodes; i++)
    for (guint j = 0; j < count_uses (model->nodes[i]); j++)
      if (get_use (model->nodes[i], j) != NULL)
        get_use (model->nodes[i], j)->n_consumers++;

  for (guint i = 0; i < model->n_tensors; i++)
    {
      DsTensor *tensor = (DsTensor *) model->tensors[i];

      tensor->consumers = ds_arena_array (model->arena, const DsNode *, tensor->n_consumers);
      tensor->n_consumers = 0;
    }

  for (guint i = 0; i < model->n_nodes; i++)
    for (guint j = 0; j < count_uses (model->nodes[i]); j++)
      {
        DsTensor *used = get_use (model->nodes[i], j);

        if (used != NULL
            && (used->n_consumers == 0 || used->consumers[used->n_consumers - 1] != model->nodes[i]))
          used->consumers[used->n_consumers++] = model->nodes[i];
      }
}

gboolean
ds_model_order (DsModel *model, DsGraph *main_graph, GArray *flaws, GError **error)
{
  model->graphs = ds_arena_array (model->arena, const DsGraph *, model->n_graphs);
  model->nodes = ds_arena_array (model->arena, const DsNode *, model->n_nodes);
  model->tensors = ds_arena_array (model->arena, const DsTensor *, model->n_tensors);
  model->graphs[0] = main_graph;
  model->n_graphs = 1;
  model->n_nodes = model->n_tensors = 0;

  for (guint i = 0; i < model->n_graphs; i++)
    {
      ((DsGraph *) model->graphs[i])->id = i;
      if (!enter_graph (model, (DsGraph *) model->graphs[i], flaws, error))
        return FALSE;
    }
  list_consumers (model);
  return TRUE;
}
