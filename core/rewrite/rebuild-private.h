/* The changes of a rebuild, shared by the half that records them and the half that writes messages. */
#pragma once

#include "rewrite/rebuild.h"

typedef struct
{
  const char *name; /* NULL if it keeps its own */
  const Onnx__TensorProto *constant;
  guint64 stale_axes;
  gboolean is_used;
} DsTensorChange;

typedef struct DsAddition DsAddition;
struct DsAddition
{
  const DsTensor *tensor; /* a constant, or the output of a new node */
  const DsAddition *earlier;
};

typedef struct
{
  Onnx__NodeProto *proto;  /* NULL if it keeps its own */
  const DsTensor **inputs; /* likewise */
  const DsGraph *inlined;
  const DsAddition *additions; /* that come just before it, from the last back */
} DsNodeChange;

struct DsRebuild
{
  DsModel *model;
  DsArena *arena;
  GArray *tensors;          /* DsTensorChange by id, new tensors included */
  GArray *nodes;            /* DsNodeChange likewise */
  GHashTable *tensor_names; /* name -> how many tensors have it */
  GHashTable *node_names;
  guint serial;
  gboolean prune;
  DsRemoved removed;
};

static inline DsTensorChange *
ds_tensor_change (DsRebuild *rebuild, const DsTensor *tensor)
{
  return &g_array_index (rebuild->tensors, DsTensorChange, tensor->id);
}

static inline DsNodeChange *
ds_node_change (DsRebuild *rebuild, const DsNode *node)
{
  return &g_array_index (rebuild->nodes, DsNodeChange, node->id);
}

/* "" for an omitted tensor. */
const char *ds_rebuild_get_name (DsRebuild *rebuild, const DsTensor *tensor);
gboolean ds_rebuild_is_inlined (DsRebuild *rebuild, const DsGraph *graph);

Onnx__GraphProto *ds_rebuild_write_graph (DsRebuild *rebuild, const DsGraph *graph);
