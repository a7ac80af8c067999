/* The accessors of graphs, nodes and tensors. */
#include "model/graph.h"

const DsGraph *
ds_model_get_graph (const DsModel *model)
{
  return model->graphs[0];
}

const DsNode *const *
ds_model_get_nodes (const DsModel *model, guint *count)
{
  *count = model->n_nodes;
  return model->nodes;
}

const DsTensor *const *
ds_model_get_tensors (const DsModel *model, guint *count)
{
  *count = model->n_tensors;
  return model->tensors;
}

const char *
ds_graph_get_name (const DsGraph *graph)
{
  return graph->name;
}

const DsNode *
ds_graph_get_owner (const DsGraph *graph)
{
  return graph->owner;
}

const DsNode *const *
ds_graph_get_nodes (const DsGraph *graph, guint *count)
{
  *count = graph->n_nodes;
  return graph->nodes;
}

const DsTensor *const *
ds_graph_get_inputs (const DsGraph *graph, guint *count)
{
  *count = graph->n_inputs;
  return graph->inputs;
}

const DsTensor *const *
ds_graph_get_outputs (const DsGraph *graph, guint *count)
{
  *count = graph->n_outputs;
  return graph->outputs;
}

guint
ds_node_get_id (const DsNode *node)
{
  return node->id;
}

const char *
ds_node_get_name (const DsNode *node)
{
  return node->name;
}

const char *
ds_node_get_op (const DsNode *node)
{
  return node->op;
}

const char *
ds_node_get_domain (const DsNode *node)
{
  return node->domain;
}

const DsGraph *
ds_node_get_graph (const DsNode *node)
{
  return node->graph;
}

const DsTensor *const *
ds_node_get_inputs (const DsNode *node, guint *count)
{
  *count = node->n_inputs;
  return node->inputs;
}

const DsTensor *const *
ds_node_get_outputs (const DsNode *node, guint *count)
{
  *count = node->n_outputs;
  return node->outputs;
}

const DsTensor *const *
ds_node_get_captures (const DsNode *node, guint *count)
{
  *count = node->n_captures;
  return node->captures;
}

const DsGraph *const *
ds_node_get_subgraphs (const DsNode *node, guint *count)
{
  *count = node->n_subgraphs;
  return node->subgraphs;
}

guint
ds_tensor_get_id (const DsTensor *tensor)
{
  return tensor->id;
}

const char *
ds_tensor_get_name (const DsTensor *tensor)
{
  return tensor->name;
}

DsRole
ds_tensor_get_role (const DsTensor *tensor)
{
  return tensor->role;
}

const DsGraph *
ds_tensor_get_graph (const DsTensor *tensor)
{
  return tensor->graph;
}

const DsNode *
ds_tensor_get_producer (const DsTensor *tensor)
{
  return tensor->producer;
}

const DsNode *const *
ds_tensor_get_consumers (const DsTensor *tensor, guint *count)
{
  *count = tensor->n_consumers;
  return tensor->consumers;
}
