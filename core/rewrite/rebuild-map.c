/* Records which graphs, nodes and tensors of a rebuilt model stand for which of the old one. */
#include "model/lineage.h"
#include "rewrite/rebuild-private.h"

/* Both calls expand the same messages, so their parts come in the same order. */
static void
map_function_body (DsModel *model, const DsGraph *old, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_nodes && old->n_nodes == graph->n_nodes; i++)
    ds_lineage_link (model, DS_PART_NODE, old->nodes[i]->id, graph->nodes[i]->id);
  for (guint i = 0; i < graph->n_tensors && old->n_tensors == graph->n_tensors; i++)
    ds_lineage_link (model, DS_PART_TENSOR, old->tensors[i]->id, graph->tensors[i]->id);
}

static void
map_subgraphs (DsModel *model, const DsNode *node)
{
  const DsNode *old = ds_model_map_node (model->parent, node);

  for (guint i = 0; old != NULL && old->n_subgraphs == node->n_subgraphs && i < node->n_subgraphs; i++)
    {
      ds_lineage_link (model, DS_PART_GRAPH, old->subgraphs[i]->id, node->subgraphs[i]->id);
      if (node->subgraphs[i]->in_function)
        map_function_body (model, old->subgraphs[i], node->subgraphs[i]);
    }
}

/* Owners come before the nodes of their subgraphs. */
static void
map_nodes (DsRebuild *rebuild, DsModel *model)
{
  ds_lineage_link (model, DS_PART_GRAPH, 0, 0);
  for (guint i = 0; i < model->n_nodes; i++)
    {
      const DsNode *node = model->nodes[i];
      const DsNode *old =
          node->graph->in_function ? NULL : g_hash_table_lookup (rebuild->written, node->proto);

      if (old != NULL)
        ds_lineage_link (model, DS_PART_NODE, old->id, node->id);
      if (node->n_subgraphs > 0)
        map_subgraphs (model, node);
    }
  for (guint i = 1; i < rebuild->model->n_graphs; i++)
    {
      const DsGraph *home =
          ds_model_map_graph (model, ds_rebuild_get_home (rebuild, rebuild->model->graphs[i]));

      if (home != NULL)
        ds_lineage_link (model, DS_PART_GRAPH, i, home->id);
    }
}

/* The writer hands each name on as a pointer, which so tells apart even tensors that are called the same. */
static void
map_tensors (DsRebuild *rebuild, DsModel *model)
{
  const DsModel *old = rebuild->model;
  g_autoptr (GHashTable) by_pointer = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < model->n_tensors; i++)
    if (!model->tensors[i]->graph->in_function)
      g_hash_table_insert (by_pointer, (gpointer) model->tensors[i]->name, (gpointer) model->tensors[i]);
  for (int round = 0; round < 2; round++)
    for (guint i = 0; i < old->n_tensors; i++)
      {
        const DsTensor *tensor = old->tensors[i];
        gboolean is_by_own_name = round == 0;

        if (ds_model_map_tensor (model, tensor) != NULL
            || (is_by_own_name && ds_tensor_change (rebuild, tensor)->namesake != NULL))
          continue;
        tensor = is_by_own_name ? tensor : ds_rebuild_resolve (rebuild, tensor);
        tensor = g_hash_table_lookup (by_pointer, ds_rebuild_get_name (rebuild, tensor));
        if (tensor != NULL)
          ds_lineage_link (model, DS_PART_TENSOR, i, tensor->id);
      }
}

void
ds_rebuild_map (DsRebuild *rebuild, DsModel *model)
{
  ds_lineage_start (model);
  map_nodes (rebuild, model);
  map_tensors (rebuild, model);
  ds_lineage_keep_names (model);
}
