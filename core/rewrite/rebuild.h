/* The graph builder that all passes share: it derives a model from a list of changes to another.
 *
 * What the changes leave unused is dropped. A change inside a function's body inlines that call, since other
 * calls share the body. The outputs of every graph keep their names, and so do the nodes that stay.
 * ds_model_map_tensor() and its kin lead from the old model to the new one, and back. */
#pragma once

#include "model/build.h"

/* Whether `node` is that operator of ai.onnx. */
static inline gboolean
ds_node_is (const DsNode *node, const char *op)
{
  return *node->domain == '\0' && g_str_equal (node->op, op);
}

typedef struct DsRebuild DsRebuild;

DsRebuild *ds_rebuild_new (DsModel *model);
void ds_rebuild_free (DsRebuild *rebuild);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRebuild, ds_rebuild_free)

/* For the messages that are handed in. */
DsArena *ds_rebuild_arena (DsRebuild *rebuild);

/* An empty `value` removes the key. */
void ds_rebuild_set_metadata (DsRebuild *rebuild, const char *key, const char *value);

/* Drops the functions that the old model does not call. FALSE if it has none. */
gboolean ds_rebuild_drop_functions (DsRebuild *rebuild);

/* Puts the nodes of a branch or a call in the place of its owner. */
void ds_rebuild_inline (DsRebuild *rebuild, const DsGraph *graph);

/* Tensors. */

/* Makes an input or a computed tensor an initializer. */
void ds_rebuild_make_constant (DsRebuild *rebuild, const DsTensor *tensor, const Onnx__TensorProto *value);

/* Whatever reads `old`, new nodes too, reads `tensor` instead. A new tensor takes over the old one's name. */
void ds_rebuild_replace (DsRebuild *rebuild, const DsTensor *old, const DsTensor *tensor);

/* What stands for `tensor` after the replacements so far. NULL for NULL. */
const DsTensor *ds_rebuild_resolve (DsRebuild *rebuild, const DsTensor *tensor);

/* Clears the declared dims whose bits are set in `axes`; with all bits, the rank too. */
void ds_rebuild_forget_dims (DsRebuild *rebuild, const DsTensor *tensor, guint64 axes);

/* Also wherever an annotation names it. The name must be free. */
void ds_rebuild_rename (DsRebuild *rebuild, const DsTensor *tensor, const char *name);

/* The inputs and outputs of the main graph. */

/* Makes a constant or a computed tensor an input, after the others. `type` must last until the finish. */
void ds_rebuild_make_input (DsRebuild *rebuild, const DsTensor *tensor, const DsStatedType *type);

/* An input that was replaced by a new tensor, or that nothing reads, ceases to be one. */
void ds_rebuild_drop_input (DsRebuild *rebuild, const DsTensor *input);

/* Takes `outputs`, an array of DsTensor. */
void ds_rebuild_set_outputs (DsRebuild *rebuild, GPtrArray *outputs);

/* All that no output needs goes: inputs, functions and annotations too, and `training_info`. */
void ds_rebuild_keep_only_needed (DsRebuild *rebuild);

/* Nodes, old or new. */

/* A copy of the node's message, whose attributes may be changed. */
Onnx__NodeProto *ds_rebuild_edit_node (DsRebuild *rebuild, const DsNode *node);

/* Makes it an operator of ai.onnx. */
void ds_rebuild_set_op (DsRebuild *rebuild, const DsNode *node, const char *op);
void ds_rebuild_remove_attribute (DsRebuild *rebuild, const DsNode *node, const char *name);

/* As changed and resolved. NULL if it is omitted. */
const DsTensor *ds_rebuild_get_input (DsRebuild *rebuild, const DsNode *node, guint index);

/* `index` may lie past the last input, and `tensor` may be NULL. */
void ds_rebuild_set_input (DsRebuild *rebuild, const DsNode *node, guint index, const DsTensor *tensor);
void ds_rebuild_set_inputs (DsRebuild *rebuild, const DsNode *node, guint count,
                            const DsTensor *const *inputs);

/* Sets a list such as "axes" as the node's opset wants it: an attribute, or else the input at `index`. */
void ds_rebuild_set_list (DsRebuild *rebuild, const DsNode *node, const char *name, guint index, guint count,
                          const gint64 *values);

/* New tensors, defined just before `user` and named after it. They serve only in this rebuild, and their
 * ids follow the model's. */

const DsTensor *ds_rebuild_add_constant (DsRebuild *rebuild, const DsNode *user,
                                         const Onnx__TensorProto *value);

/* A constant of int64, and of `rank` 0 or 1. */
const DsTensor *ds_rebuild_add_ints (DsRebuild *rebuild, const DsNode *user, int rank, guint count,
                                     const gint64 *values);

/* The one output of a new node of ai.onnx. Its producer has the opset that holds at `user`. */
const DsTensor *ds_rebuild_add_node (DsRebuild *rebuild, const DsNode *user, const char *op, guint n_inputs,
                                     const DsTensor *const *inputs);

/* Likewise, with any number of outputs. */
const DsNode *ds_rebuild_add_wide_node (DsRebuild *rebuild, const DsNode *user, const char *op,
                                        guint n_inputs, const DsTensor *const *inputs, guint n_outputs);

/* A twin of a node without subgraphs, as changed so far, with new outputs. It gets the node's name if the
 * node goes. To put nodes after an output, put them after the twin's, and replace the output by the last. */
const DsNode *ds_rebuild_copy_node (DsRebuild *rebuild, const DsNode *node);

/* Likewise, just before a later node of its graph. */
const DsNode *ds_rebuild_copy_node_to (DsRebuild *rebuild, const DsNode *node, const DsNode *user);

/* The new node `heir` gets the name of `node`, if that goes. */
void ds_rebuild_succeed (DsRebuild *rebuild, const DsNode *node, const DsNode *heir);

/* A new If, just before the owner of `body`, that runs a copy of `body` on `arguments` and has its outputs.
 * `truth` must be a constant true. */
const DsNode *ds_rebuild_add_pass (DsRebuild *rebuild, const DsGraph *body, const DsTensor *truth,
                                   const DsTensor *const *arguments);

/* FALSE where a new constant becomes a Constant node. */
gboolean ds_rebuild_takes_initializers (DsRebuild *rebuild, const DsGraph *graph);

typedef struct
{
  guint nodes, initializers;
} DsRemoved;

/* With `prune`, what was unused before goes too. `removed` may be NULL. Call it once at most. */
DsModel *ds_rebuild_finish (DsRebuild *rebuild, gboolean prune, DsRemoved *removed, GError **error);
