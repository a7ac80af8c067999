/* Pairs the nodes and tensors of two models, by where they stand and what they hold.
 *
 * Names count for little, since exporters number them: after one more layer, each name is another node's.
 * Constants are operands here, so an initializer may be paired with the output of a Constant node, and
 * Constant nodes are never paired. */
#pragma once

#include "model/graph.h"

#include <dimscope/diff.h>

typedef struct DsPairing DsPairing;

/* The models must outlive it. They may be one. */
DsPairing *ds_pairing_new (DsModel *model, DsModel *other);
void ds_pairing_free (DsPairing *pairing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsPairing, ds_pairing_free)

/* Each gives the partner of a part of the model on `side`, or NULL. Paired nodes have the same operator.
 * Tensors are paired if their nodes are, or else if they end the nodes that take each other's place. */
const DsGraph *ds_pairing_get_graph (const DsPairing *pairing, DsSide side, const DsGraph *graph);
const DsNode *ds_pairing_get_node (const DsPairing *pairing, DsSide side, const DsNode *node);
const DsTensor *ds_pairing_get_tensor (const DsPairing *pairing, DsSide side, const DsTensor *tensor);

/* For each of `ends`, the inputs or outputs of a main graph, the index of its partner in `others`, or -1: the
 * one of its name or, failing that, the next without a namesake. */
int *ds_pair_ends (const DsTensor *const *ends, guint count, const DsTensor *const *others, guint n_others);

static inline gboolean
ds_tensor_is_stored (const DsTensor *tensor)
{
  return tensor != NULL && (tensor->role == DS_ROLE_CONSTANT || tensor->role == DS_ROLE_DEFAULT);
}

static inline gboolean
ds_node_is_constant (const DsNode *node)
{
  return node->n_outputs == 1 && ds_tensor_is_stored (node->outputs[0]);
}

/* NULL past the last one. */
static inline const DsTensor *
ds_node_input_at (const DsNode *node, guint index)
{
  return index < node->n_inputs ? node->inputs[index] : NULL;
}
