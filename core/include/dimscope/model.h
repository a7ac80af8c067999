/* A loaded model: its graphs, nodes and tensors, which all live as long as the model does. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef enum
{
  DS_ROLE_COMPUTED,  /* the output of a node */
  DS_ROLE_INPUT,     /* an input of its graph */
  DS_ROLE_DEFAULT,   /* an input whose initializer the caller may override */
  DS_ROLE_CONSTANT,  /* an initializer, or the output of a Constant node */
  DS_ROLE_UNDEFINED, /* used, but defined nowhere */
} DsRole;

typedef enum
{
  DS_FAMILY_OTHER,
  DS_FAMILY_LAYER, /* convolutions, matrix products, recurrent and attention layers */
  DS_FAMILY_ACTIVATION,
  DS_FAMILY_NORMALIZATION,
  DS_FAMILY_POOLING, /* also reductions and resampling */
  DS_FAMILY_ARITHMETIC,
  DS_FAMILY_SHAPE, /* moves, selects or measures elements */
  DS_FAMILY_QUANTIZATION,
  DS_FAMILY_CONTROL,
} DsFamily;

#define DS_TYPE_MODEL (ds_model_get_type ())
DS_PUBLIC GType ds_model_get_type (void);

/**
 * ds_model_open:
 * @path: a file or a pipe, or "-" for standard input
 *
 * Reads a model without loading its weights. External data files need not exist.
 *
 * Returns: (transfer full): the model, or %NULL with @error set
 */
DS_PUBLIC DsModel *ds_model_open (const char *path, GCancellable *cancellable, GError **error);

/**
 * ds_model_new_from_bytes:
 *
 * Reads a model from memory, and keeps a reference to @bytes.
 *
 * Returns: (transfer full): the model, or %NULL with @error set
 */
DS_PUBLIC DsModel *ds_model_new_from_bytes (GBytes *bytes, GError **error);

/**
 * ds_model_ref:
 *
 * Returns: (transfer full): @model
 */
DS_PUBLIC DsModel *ds_model_ref (DsModel *model);

/**
 * ds_model_unref:
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_model_unref (DsModel *model);

/**
 * ds_model_list_properties:
 *
 * Describes the model for people: producer, IR version, opsets, size of the weights and metadata.
 *
 * Returns: (transfer full): labels and their values, in turn
 */
DS_PUBLIC char **ds_model_list_properties (const DsModel *model);

/**
 * ds_model_get_graph:
 *
 * Returns: (transfer none): the main graph
 */
DS_PUBLIC const DsGraph *ds_model_get_graph (const DsModel *model);

/**
 * ds_model_get_nodes:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the nodes of all graphs, indexed by ds_node_get_id()
 */
DS_PUBLIC const DsNode *const *ds_model_get_nodes (const DsModel *model, guint *count);

/**
 * ds_model_count_nodes:
 * @op: (nullable): an operator such as "Conv", or %NULL for all but Constant
 *
 * Counts in all graphs. A call of a function counts as the nodes in it.
 *
 * Returns: how many nodes have that operator
 */
DS_PUBLIC guint ds_model_count_nodes (const DsModel *model, const char *op);

/**
 * ds_model_get_tensors:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the tensors of all graphs, indexed by ds_tensor_get_id()
 */
DS_PUBLIC const DsTensor *const *ds_model_get_tensors (const DsModel *model, guint *count);

/**
 * ds_model_find_node:
 * @name: as ds_node_get_name() gives it
 *
 * Returns: (transfer none): the node, or %NULL with @error naming the nearest match
 */
DS_PUBLIC const DsNode *ds_model_find_node (const DsModel *model, const char *name, GError **error);

/**
 * ds_model_find_tensor:
 *
 * Looks in the main graph first, then in the others.
 *
 * Returns: (transfer none): the tensor, or %NULL with @error naming the nearest match
 */
DS_PUBLIC const DsTensor *ds_model_find_tensor (const DsModel *model, const char *name, GError **error);

/**
 * ds_model_map_tensor:
 * @tensor: a tensor of any model
 *
 * An edit that rewrites nodes makes a new model. This leads between any two models that come from one that
 * was opened, in either direction, whatever their tensors are called.
 *
 * Returns: (transfer none) (nullable): the tensor of @model that stands for @tensor, or %NULL if it has none
 */
DS_PUBLIC const DsTensor *ds_model_map_tensor (const DsModel *model, const DsTensor *tensor);

/**
 * ds_model_map_node:
 *
 * Like ds_model_map_tensor().
 *
 * Returns: (transfer none) (nullable): the node of @model that stands for @node, or %NULL if it has none
 */
DS_PUBLIC const DsNode *ds_model_map_node (const DsModel *model, const DsNode *node);

/**
 * ds_model_map_graph:
 *
 * Like ds_model_map_tensor(). A graph that was inlined leads to the one that now holds its nodes.
 *
 * Returns: (transfer none) (nullable): the graph of @model that stands for @graph, or %NULL if it has none
 */
DS_PUBLIC const DsGraph *ds_model_map_graph (const DsModel *model, const DsGraph *graph);

/**
 * ds_graph_get_name:
 *
 * Returns: (transfer none): "" for the main graph, or else a path such as "/decode/Loop/body"
 */
DS_PUBLIC const char *ds_graph_get_name (const DsGraph *graph);

/**
 * ds_graph_get_owner:
 *
 * Each call of a model-local function owns a graph of its own.
 *
 * Returns: (transfer none) (nullable): the node that runs @graph, or %NULL for the main graph
 */
DS_PUBLIC const DsNode *ds_graph_get_owner (const DsGraph *graph);

/**
 * ds_graph_get_nodes:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the nodes, producers before consumers except in a cycle
 */
DS_PUBLIC const DsNode *const *ds_graph_get_nodes (const DsGraph *graph, guint *count);

/**
 * ds_graph_get_inputs:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the inputs, in the file's order
 */
DS_PUBLIC const DsTensor *const *ds_graph_get_inputs (const DsGraph *graph, guint *count);

/**
 * ds_graph_get_outputs:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the outputs, in the file's order
 */
DS_PUBLIC const DsTensor *const *ds_graph_get_outputs (const DsGraph *graph, guint *count);

/**
 * ds_node_get_id:
 *
 * Returns: the node's index in its model
 */
DS_PUBLIC guint ds_node_get_id (const DsNode *node);

/**
 * ds_node_get_name:
 *
 * Returns: (transfer none): the node's name or, if it has none, one made up such as "Conv#12"
 */
DS_PUBLIC const char *ds_node_get_name (const DsNode *node);

/**
 * ds_node_get_op:
 *
 * Returns: (transfer none): the operator, such as "Conv"
 */
DS_PUBLIC const char *ds_node_get_op (const DsNode *node);

/**
 * ds_node_get_domain:
 *
 * Returns: (transfer none): the operator's domain, "" for ai.onnx
 */
DS_PUBLIC const char *ds_node_get_domain (const DsNode *node);

/**
 * ds_node_get_family:
 *
 * Returns: the kind of work that the operator does
 */
DS_PUBLIC DsFamily ds_node_get_family (const DsNode *node);

/**
 * ds_node_get_graph:
 *
 * Returns: (transfer none): the graph that holds @node
 */
DS_PUBLIC const DsGraph *ds_node_get_graph (const DsNode *node);

/**
 * ds_node_get_inputs:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the inputs, with %NULL for each omitted one
 */
DS_PUBLIC const DsTensor *const *ds_node_get_inputs (const DsNode *node, guint *count);

/**
 * ds_node_get_outputs:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the outputs, with %NULL for each omitted one
 */
DS_PUBLIC const DsTensor *const *ds_node_get_outputs (const DsNode *node, guint *count);

/**
 * ds_node_get_captures:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the outer tensors that the node's subgraphs use, at any
 *   depth
 */
DS_PUBLIC const DsTensor *const *ds_node_get_captures (const DsNode *node, guint *count);

/**
 * ds_node_get_subgraphs:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): the node's branches, its body, or the function that it calls
 */
DS_PUBLIC const DsGraph *const *ds_node_get_subgraphs (const DsNode *node, guint *count);

/**
 * ds_node_list_attributes:
 *
 * Returns: (transfer full): names and their values for people, in turn, with long values cut short
 */
DS_PUBLIC char **ds_node_list_attributes (const DsNode *node);

/**
 * ds_tensor_get_id:
 *
 * Returns: the tensor's index in its model
 */
DS_PUBLIC guint ds_tensor_get_id (const DsTensor *tensor);

/**
 * ds_tensor_get_name:
 *
 * Returns: (transfer none): the tensor's name
 */
DS_PUBLIC const char *ds_tensor_get_name (const DsTensor *tensor);

/**
 * ds_tensor_get_role:
 *
 * Returns: where the tensor's contents come from
 */
DS_PUBLIC DsRole ds_tensor_get_role (const DsTensor *tensor);

/**
 * ds_tensor_get_graph:
 *
 * Returns: (transfer none): the graph that defines @tensor
 */
DS_PUBLIC const DsGraph *ds_tensor_get_graph (const DsTensor *tensor);

/**
 * ds_tensor_get_producer:
 *
 * Returns: (transfer none) (nullable): the node that computes @tensor
 */
DS_PUBLIC const DsNode *ds_tensor_get_producer (const DsTensor *tensor);

/**
 * ds_tensor_get_consumers:
 * @count: (out): how many there are
 *
 * Returns: (transfer none) (array length=count): each node, in any graph, that has @tensor as an input or a
 *   capture, once
 */
DS_PUBLIC const DsNode *const *ds_tensor_get_consumers (const DsTensor *tensor, guint *count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsModel, ds_model_unref)

G_END_DECLS
