/* The changes of a rebuild, and the stages that make a model of them. */
#pragma once

#include "rewrite/rebuild.h"

typedef struct
{
  const char *name;         /* NULL if it keeps its own */
  const DsTensor *namesake; /* a tensor that it replaces, and whose name it takes */
  const DsTensor *replacement;
  const Onnx__TensorProto *constant;
  const DsStatedType *input_type; /* if it becomes an input */
  guint64 stale_axes;
  gboolean is_dropped; /* from the inputs */
  gboolean keeps_name; /* it is mentioned, or an output of a graph that is written */
  gboolean is_used;
} DsTensorChange;

typedef struct DsAddition DsAddition;
struct DsAddition
{
  const DsNode *node; /* or else */
  const DsTensor *constant;
  DsAddition *next;
};

typedef struct
{
  Onnx__NodeProto *proto;  /* NULL if it keeps its own */
  const DsTensor **inputs; /* likewise */
  guint n_inputs;
  const DsGraph *inlined;
  const DsGraph *body;                   /* of a new If: what it runs, on the inputs after its first */
  DsAddition *additions, *last_addition; /* that come just before it */
  const DsNode *original;                /* of a new node: the one that it stands for, if that goes */
  gboolean is_needed;
  gboolean is_succeeded; /* by a new node */
} DsNodeChange;

struct DsRebuild
{
  DsModel *model;
  DsArena *arena;
  Onnx__ModelProto *proto;
  GArray *tensors;          /* DsTensorChange by id, new tensors included */
  GArray *nodes;            /* DsNodeChange likewise */
  GHashTable *tensor_names; /* name -> how many tensors have it */
  GHashTable *node_names;
  guint serial;
  gboolean is_rewired; /* a node may read a tensor that it did not */
  gboolean prune;
  gboolean keeps_only_needed;
  GPtrArray *new_inputs, *outputs; /* DsTensor, of the main graph */
  DsRemoved removed;
  struct DsGraphWriter *main_writer; /* while the graphs are being written */
  GHashTable *written;               /* the message of a written node -> the old node that it stands for */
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

static inline guint
ds_rebuild_count_inputs (DsRebuild *rebuild, const DsNode *node)
{
  const DsNodeChange *change = ds_node_change (rebuild, node);

  return change->inputs != NULL ? change->n_inputs : node->n_inputs;
}

static inline gboolean
ds_rebuild_is_inlined (DsRebuild *rebuild, const DsGraph *graph)
{
  return graph->owner != NULL && ds_node_change (rebuild, graph->owner)->inlined == graph;
}

/* The graph in which the nodes of `graph` end up. */
static inline const DsGraph *
ds_rebuild_get_home (DsRebuild *rebuild, const DsGraph *graph)
{
  while (ds_rebuild_is_inlined (rebuild, graph))
    graph = graph->owner->graph;
  return graph;
}

/* rebuild-names.c */
void ds_rebuild_count_names (DsRebuild *rebuild);
char *ds_rebuild_make_name (DsRebuild *rebuild, GHashTable *taken, const char *stem);
void ds_rebuild_settle_names (DsRebuild *rebuild);

/* The name under which `tensor` itself is defined. "" for NULL. */
const char *ds_rebuild_get_name (DsRebuild *rebuild, const DsTensor *tensor);

/* rebuild-use.c */
void ds_rebuild_mark_used (DsRebuild *rebuild);

/* Whether nothing read it in the old model, and it stays all the same. */
gboolean ds_rebuild_is_spared (DsRebuild *rebuild, const DsTensor *tensor);

/* rebuild-interface.c */
const DsTensor *const *ds_rebuild_get_outputs (DsRebuild *rebuild, const DsGraph *graph, guint *count);

/* The tensors that the annotations of the main graph name, for subjects that are used. */
GPtrArray *ds_rebuild_list_annotated (DsRebuild *rebuild);
void ds_rebuild_write_annotations (DsRebuild *rebuild, const DsGraph *graph, Onnx__GraphProto *proto);
void ds_rebuild_drop_uncalled (DsRebuild *rebuild);

/* rebuild-write.c */
Onnx__GraphProto *ds_rebuild_write_graph (DsRebuild *rebuild, const DsGraph *graph);

/* rebuild-map.c: gives the new model its lineage, and its nodes the names that they had. */
void ds_rebuild_map (DsRebuild *rebuild, DsModel *model);
