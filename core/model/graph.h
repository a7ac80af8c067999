/* The index over a model's messages: names resolved, nodes sorted, function calls expanded. Immutable. */
#pragma once

#include "base/arena.h"
#include "model/elem.h"
#include "model/source.h"
#include "onnx.pb-c.h"

#include <dimscope/model.h>

typedef enum
{
  DS_KIND_UNKNOWN,
  DS_KIND_TENSOR,
  DS_KIND_SPARSE,
  DS_KIND_SEQUENCE,
  DS_KIND_OPTIONAL,
  DS_KIND_MAP,
} DsKind;

/* A number, a name, or neither: -1 and NULL, which also stands for negative numbers and placeholders. */
typedef struct
{
  gint64 size;
  const char *name;
  const char *placeholder; /* what a file has in place of a name, such as "None", "?" or "1"; or NULL */
} DsStatedDim;

/* A type as a file or a user states it. */
typedef struct DsStatedType DsStatedType;
struct DsStatedType
{
  DsKind kind;
  DsElem elem; /* of a map, the key's */
  int rank;    /* -1 if not stated */
  const DsStatedDim *dims;
  const DsStatedType *element; /* of a container; may be NULL */
};

/* NULL if `proto` is NULL or states nothing. */
const DsStatedType *ds_stated_type_new (DsArena *arena, const Onnx__TypeProto *proto);

struct DsTensor
{
  guint id;
  DsRole role;
  const char *name;
  const DsGraph *graph;
  const DsNode *producer;
  guint n_consumers;
  const DsNode **consumers;
  gboolean is_output;     /* of any graph */
  guint is_mentioned : 1; /* by quantization_annotation or training_info, so it must stay, under its name */
  guint is_trained : 1;   /* training_info replaces its initializer, whose elements are thus not known */
  const Onnx__TensorProto *initializer;
  const Onnx__SparseTensorProto *sparse_initializer;
  const DsStatedType *declared; /* from its graph's inputs, outputs or value_info; may be NULL */
};

struct DsNode
{
  guint id;
  int opset; /* of its domain, as its model or function imports it; 0 if not imported */
  const char *name;
  const char *op;
  const char *domain;
  const DsGraph *graph;
  const Onnx__NodeProto *proto;
  guint n_inputs, n_outputs, n_captures, n_subgraphs, n_attributes;
  const DsTensor **inputs; /* NULL where omitted, also where the call of this node's function omits it */
  const DsTensor **outputs;
  const DsTensor **captures;
  const DsGraph **subgraphs;
  const Onnx__AttributeProto **attributes; /* references to a function's attributes are resolved */
};

struct DsGraph
{
  guint id;
  const DsModel *model;
  const char *name;
  const DsNode *owner;
  const char *attribute;               /* that holds it in `owner`; NULL for the main graph or a call */
  const Onnx__GraphProto *proto;       /* NULL for a call */
  const Onnx__FunctionProto *function; /* for a call, which is its owner's only subgraph */
  gboolean in_function;                /* a call, or inside one: its messages are shared with other calls */
  guint n_nodes, n_inputs, n_outputs, n_tensors;
  const DsNode **nodes; /* sorted; the file's order is kept if it is valid */
  const DsTensor **inputs;
  const DsTensor **outputs;
  const DsTensor **tensors; /* all that it defines */
};

static inline gboolean
ds_node_is_call (const DsNode *node)
{
  return node->n_subgraphs > 0 && node->subgraphs[0]->function != NULL;
}

/* A flaw in the graph's wiring, found while indexing. */
typedef enum
{
  DS_FLAW_UNDEFINED,     /* `node`, or a graph's output if NULL, uses `tensor`, which nothing defines */
  DS_FLAW_TWO_PRODUCERS, /* `node` defines `tensor` again; its output is a separate tensor */
  DS_FLAW_CYCLE,         /* `node` runs before `tensor`, its input, is computed; once for each cycle */
  DS_FLAW_RECURSION,     /* `node` calls a function from within itself, and has no subgraph */
} DsFlawKind;

typedef struct
{
  DsFlawKind kind;
  const DsNode *node;
  const DsTensor *tensor;
} DsFlaw;

typedef struct DsLineage DsLineage;

/* What higher layers work out once for each model. */
typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} DsModelCache;

/* Where a file has the nodes of its main graph. */
typedef struct
{
  gint64 start, end;        /* equal unless the nodes are one run of bytes */
  gboolean names_data_file; /* some tensor in them does */
} DsNodeSpan;

struct DsModel
{
  gatomicrefcount refs;
  DsModel *parent;    /* that it was derived from, and shares messages with; or NULL */
  DsLineage *lineage; /* the map from `parent`; may be NULL */
  DsArena *arena;
  DsSource *source; /* where the bytes that stayed on disk are; a derived model has its parent's */
  const Onnx__ModelProto *proto;
  DsNodeSpan node_span; /* of a model that was loaded */
  guint n_graphs, n_nodes, n_tensors, n_flaws;
  const DsGraph **graphs; /* the main graph first, and owners' graphs before their subgraphs */
  const DsNode **nodes;
  const DsTensor **tensors;
  const DsFlaw *flaws;
  GMutex cache_lock;
  DsModelCache plan; /* for infer/ */
};

/* Indexes `proto`, which may share messages with `parent`. Takes `arena`, which holds the new ones. */
DsModel *ds_model_derive (DsModel *parent, const Onnx__ModelProto *proto, DsArena *arena, GError **error);

/* The model as it was read. */
DsModel *ds_model_get_root (const DsModel *model);

/* For hash tables. Names are long paths, on which g_str_hash() is slow. */
guint ds_name_hash (gconstpointer key);

/* NULL unless the main graph of `proto` has the very nodes that the model's file has. */
const DsNodeSpan *ds_model_find_node_span (const DsModel *model, const Onnx__ModelProto *proto);

/* NULL if absent. */
const Onnx__AttributeProto *ds_node_find_attribute (const DsNode *node, const char *name);
const DsGraph *ds_node_find_subgraph (const DsNode *node, const char *attribute);
const char *ds_model_find_metadata (const DsModel *model, const char *key);
const char *ds_entries_find (Onnx__StringStringEntryProto *const *entries, gsize count, const char *key);

/* Reading the elements of small constants. */

typedef enum
{
  DS_READ_OK,
  DS_READ_SKIPPED,   /* more than DS_MAX_ITEMS elements, or a type that holds no plain numbers */
  DS_READ_MISSING,   /* in an external data file that is absent, too short or out of reach */
  DS_READ_MALFORMED, /* the payload does not match the dims, or a dim is negative */
} DsReadResult;

/* `integer` for integer and bool types, `real` for floating-point ones. */
typedef union
{
  gint64 integer;
  double real;
} DsNumber;

/* A model's external data files. The last one stays open, since tensors mostly share one. */
typedef struct
{
  const DsModel *model;
  const char *location;
  DsSource *file;
} DsDataFiles;

/* NULL if it cannot be opened. `error` is set only the first time in a row. */
const DsSource *ds_data_files_get (DsDataFiles *files, const char *location, GError **error);
void ds_data_files_clear (DsDataFiles *files);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsDataFiles, ds_data_files_clear)

/* `numbers` has room for DS_MAX_ITEMS. The payload's length is checked even when it is skipped. Only external
 * data needs `files`. */
DsReadResult ds_model_read_numbers (DsDataFiles *files, const Onnx__TensorProto *tensor, DsNumber *numbers,
                                    guint *count);

/* The elements of a constant in their raw, little-endian form, wherever they are stored. NULL if they take
 * more than `most` bytes, are strings, or are missing or malformed. */
GBytes *ds_model_read_payload (const DsModel *model, const Onnx__TensorProto *tensor, gsize most);

/* The external data file that holds `tensor`, or NULL. */
const char *ds_tensor_proto_location (const Onnx__TensorProto *tensor);
