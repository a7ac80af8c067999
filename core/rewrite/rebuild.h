/* Derives a model from a list of changes to another. What the changes leave unused is dropped. A change
 * inside a function's body inlines that call, since other calls share the body. */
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

/* Puts the nodes of a branch or a call in the place of its owner. */
void ds_rebuild_inline (DsRebuild *rebuild, const DsGraph *graph);

/* Makes an input or a computed tensor an initializer. A node's outputs must all be replaced, or none. */
void ds_rebuild_make_constant (DsRebuild *rebuild, const DsTensor *tensor, const Onnx__TensorProto *value);

/* Clears the declared dims whose bits are set in `axes`. */
void ds_rebuild_forget_dims (DsRebuild *rebuild, const DsTensor *tensor, guint64 axes);

/* A copy of the node's message, whose attributes may be changed. */
Onnx__NodeProto *ds_rebuild_edit_node (DsRebuild *rebuild, const DsNode *node);
void ds_rebuild_set_input (DsRebuild *rebuild, const DsNode *node, guint index, const DsTensor *tensor);

/* New tensors, defined just before `user` and named after it. They serve only as inputs in this rebuild. */
const DsTensor *ds_rebuild_add_constant (DsRebuild *rebuild, const DsNode *user,
                                         const Onnx__TensorProto *value);

/* Its producer may be given to ds_rebuild_edit_node(). */
const DsTensor *ds_rebuild_add_node (DsRebuild *rebuild, const DsNode *user, const char *op, guint n_inputs,
                                     const DsTensor *const *inputs);

typedef struct
{
  guint nodes, initializers;
} DsRemoved;

/* With `prune`, what was unused before goes too. `removed` may be NULL. Call it once. */
DsModel *ds_rebuild_finish (DsRebuild *rebuild, gboolean prune, DsRemoved *removed, GError **error);
