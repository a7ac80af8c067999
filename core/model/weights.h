/* The one walk over every stored tensor: initializers, attributes, the parts of sparse tensors, and those in
 * subgraphs, functions and training graphs. */
#pragma once

#include "model/graph.h"

/* Returns `tensor` to keep it, or another to take its place. */
typedef const Onnx__TensorProto *(*DsWeightVisit) (const Onnx__TensorProto *tensor, gpointer data);

/* `root` is any message, such as a model, a graph or a node. Returns it or, if a tensor was replaced, a copy
 * in `arena` that shares all else with it. `arena` may be NULL if none is. */
gconstpointer ds_visit_weights (DsArena *arena, gconstpointer root, DsWeightVisit visit, gpointer data);

/* An external data file, and how long it must be to hold its tensors. */
typedef struct
{
  const char *location;
  gint64 size;
  guint n_tensors;
  gboolean has_unsized; /* the bytes of some tensor cannot be told */
} DsDataNeed;

/* A table of location -> DsDataNeed, for the tensors below `root`, which may be NULL. */
GHashTable *ds_data_needs_new (gconstpointer root);

/* Likewise for the whole of `proto`, which is made from `model`, without walking what cannot hold any. */
GHashTable *ds_model_list_data_needs (const DsModel *model, const Onnx__ModelProto *proto);
void ds_data_needs_add (GHashTable *needs, const Onnx__TensorProto *tensor);
