/* Finds what a rebuilt model still uses, from its outputs back. */
#include "rewrite/rebuild-private.h"

gboolean
ds_rebuild_is_spared (DsRebuild *rebuild, const DsTensor *tensor)
{
  return !rebuild->prune && tensor->n_consumers == 0 && !tensor->is_output
         && ds_tensor_change (rebuild, tensor)->replacement == NULL;
}

static void
need (DsRebuild *rebuild, const DsNode *node, GPtrArray *waiting)
{
  DsNodeChange *change = ds_node_change (rebuild, node);

  if (change->is_needed || change->inlined != NULL)
    return;
  change->is_needed = TRUE;
  g_ptr_array_add (waiting, (gpointer) node);
}

static void
use (DsRebuild *rebuild, const DsTensor *tensor, GPtrArray *waiting)
{
  if (tensor == NULL)
    return;
  tensor = ds_rebuild_resolve (rebuild, tensor);
  ds_tensor_change (rebuild, tensor)->is_used = TRUE;
  if (tensor->producer != NULL && ds_tensor_change (rebuild, tensor)->constant == NULL
      && ds_tensor_change (rebuild, tensor)->input_type == NULL)
    need (rebuild, tensor->producer, waiting);
}

static void
keep (DsRebuild *rebuild, const DsTensor *tensor, GPtrArray *waiting)
{
  ds_tensor_change (rebuild, tensor)->keeps_name = TRUE;
  use (rebuild, tensor, waiting);
}

static gboolean
is_node_spared (DsRebuild *rebuild, const DsNode *node)
{
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] != NULL && !ds_rebuild_is_spared (rebuild, node->outputs[i]))
      return FALSE;
  return !rebuild->prune;
}

static void
enter_graph (DsRebuild *rebuild, const DsGraph *graph, GPtrArray *waiting)
{
  guint n_outputs;
  const DsTensor *const *outputs = ds_rebuild_get_outputs (rebuild, graph, &n_outputs);

  for (guint i = 0; i < n_outputs && !ds_rebuild_is_inlined (rebuild, graph); i++)
    keep (rebuild, outputs[i], waiting);
  for (guint i = 0; i < graph->n_tensors && (graph->owner != NULL || !rebuild->keeps_only_needed); i++)
    if (graph->tensors[i]->is_mentioned)
      keep (rebuild, graph->tensors[i], waiting);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsGraph *inlined = ds_node_change (rebuild, graph->nodes[i])->inlined;

      if (inlined != NULL)
        enter_graph (rebuild, inlined, waiting);
      else if (is_node_spared (rebuild, graph->nodes[i]))
        need (rebuild, graph->nodes[i], waiting);
    }
}

static void
follow_inputs (DsRebuild *rebuild, GPtrArray *waiting)
{
  while (waiting->len > 0)
    {
      const DsNode *node = g_ptr_array_steal_index (waiting, waiting->len - 1);

      for (guint i = 0; i < ds_rebuild_count_inputs (rebuild, node); i++)
        use (rebuild, ds_rebuild_get_input (rebuild, node, i), waiting);
      if (ds_node_change (rebuild, node)->body != NULL)
        enter_graph (rebuild, ds_node_change (rebuild, node)->body, waiting);
      for (guint i = 0; i < node->n_subgraphs; i++)
        if (node->subgraphs[i]->function == NULL)
          enter_graph (rebuild, node->subgraphs[i], waiting);

      /* A graph that is handed to a function may read the caller's tensors. */
      for (guint i = 0; i < node->n_captures && ds_node_is_call (node); i++)
        keep (rebuild, node->captures[i], waiting);
    }
}

void
ds_rebuild_mark_used (DsRebuild *rebuild)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();

  enter_graph (rebuild, rebuild->model->graphs[0], waiting);
  follow_inputs (rebuild, waiting);
  if (!rebuild->keeps_only_needed)
    return;

  g_autoptr (GPtrArray) annotated = ds_rebuild_list_annotated (rebuild);

  for (guint i = 0; i < annotated->len; i++)
    use (rebuild, annotated->pdata[i], waiting);
  follow_inputs (rebuild, waiting);
}
