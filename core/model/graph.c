/* The accessors of graphs, nodes and tensors. */
#include "model/graph.h"

const DsGraph *
ds_model_get_graph (const DsModel *model)
{
  g_return_val_if_fail (model != NULL, NULL);
  return model->graphs[0];
}

const DsNode *const *
ds_model_get_nodes (const DsModel *model, guint *count)
{
  g_return_val_if_fail (model != NULL && count != NULL, NULL);

  *count = model->n_nodes;
  return model->nodes;
}

const DsTensor *const *
ds_model_get_tensors (const DsModel *model, guint *count)
{
  g_return_val_if_fail (model != NULL && count != NULL, NULL);

  *count = model->n_tensors;
  return model->tensors;
}

const char *
ds_graph_get_name (const DsGraph *graph)
{
  g_return_val_if_fail (graph != NULL, NULL);
  return graph->name;
}

const DsNode *
ds_graph_get_owner (const DsGraph *graph)
{
  g_return_val_if_fail (graph != NULL, NULL);
  return graph->owner;
}

const DsNode *const *
ds_graph_get_nodes (const DsGraph *graph, guint *count)
{
  g_return_val_if_fail (graph != NULL && count != NULL, NULL);

  *count = graph->n_nodes;
  return graph->nodes;
}

const DsTensor *const *
ds_graph_get_inputs (const DsGraph *graph, guint *count)
{
  g_return_val_if_fail (graph != NULL && count != NULL, NULL);

  *count = graph->n_inputs;
  return graph->inputs;
}

const DsTensor *const *
ds_graph_get_outputs (const DsGraph *graph, guint *count)
{
  g_return_val_if_fail (graph != NULL && count != NULL, NULL);

  *count = graph->n_outputs;
  return graph->outputs;
}

guint
ds_node_get_id (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, 0);
  return node->id;
}

const char *
ds_node_get_name (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);
  return node->name;
}

const char *
ds_node_get_op (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);
  return node->op;
}

const char *
ds_node_get_domain (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);
  return node->domain;
}

const DsGraph *
ds_node_get_graph (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);
  return node->graph;
}

const DsTensor *const *
ds_node_get_inputs (const DsNode *node, guint *count)
{
  g_return_val_if_fail (node != NULL && count != NULL, NULL);

  *count = node->n_inputs;
  return node->inputs;
}

const DsTensor *const *
ds_node_get_outputs (const DsNode *node, guint *count)
{
  g_return_val_if_fail (node != NULL && count != NULL, NULL);

  *count = node->n_outputs;
  return node->outputs;
}

const DsTensor *const *
ds_node_get_captures (const DsNode *node, guint *count)
{
  g_return_val_if_fail (node != NULL && count != NULL, NULL);

  *count = node->n_captures;
  return node->captures;
}

const DsGraph *const *
ds_node_get_subgraphs (const DsNode *node, guint *count)
{
  g_return_val_if_fail (node != NULL && count != NULL, NULL);

  *count = node->n_subgraphs;
  return node->subgraphs;
}

guint
ds_tensor_get_id (const DsTensor *tensor)
{
  g_return_val_if_fail (tensor != NULL, 0);
  return tensor->id;
}

const char *
ds_tensor_get_name (const DsTensor *tensor)
{
  g_return_val_if_fail (tensor != NULL, NULL);
  return tensor->name;
}

DsRole
ds_tensor_get_role (const DsTensor *tensor)
{
  g_return_val_if_fail (tensor != NULL, DS_ROLE_UNDEFINED);
  return tensor->role;
}

const DsGraph *
ds_tensor_get_graph (const DsTensor *tensor)
{
  g_return_val_if_fail (tensor != NULL, NULL);
  return tensor->graph;
}

const DsNode *
ds_tensor_get_producer (const DsTensor *tensor)
{
  g_return_val_if_fail (tensor != NULL, NULL);
  return tensor->producer;
}

const DsNode *const *
ds_tensor_get_consumers (const DsTensor *tensor, guint *count)
{
  g_return_val_if_fail (tensor != NULL && count != NULL, NULL);

  *count = tensor->n_consumers;
  return tensor->consumers;
}
