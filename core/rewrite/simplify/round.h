/* One round of simplifying: a walk over the nodes, in which each may be rewritten once.
 *
 * A rewrite looks at one node, asks the analysis for a proof, and names the replacement. The analysis takes
 * nothing for granted, so what it says holds on every run that succeeds. */
#pragma once

#include "base/limits.h"
#include "infer/infer.h"
#include "rewrite/rebuild.h"

enum
{
  DS_FIRST_OPSET_WITH_BROADCASTING = 7,
};

typedef struct DsConstants DsConstants;
typedef struct DsShapeValues DsShapeValues;

/* What the round knows of a tensor, old or new. */
typedef struct
{
  const DsValue *value;
  const Onnx__TensorProto *constant; /* its elements, if they are stored and can never change */
  const DsTensor *alias;             /* of a function's parameter: the caller's tensor */
  gboolean is_computable;            /* from constants alone, but too large to store */
  gboolean is_holder;                /* the first tensor to have some size, as a dim or as an element */
  gboolean is_name_given;            /* it takes over the name of an output */
  gboolean is_overwritten;           /* a node that reads it also writes to it */
  gint64 freed_bytes;                /* of a computable one: the stored constants that only it needs */
} DsNotes;

typedef struct
{
  const DsAnalysis *analysis;
  DsModel *model;
  DsRebuild *rebuild;
  DsArena *arena;     /* for this round alone */
  GArray *notes;      /* DsNotes, by tensor */
  guint8 *is_touched; /* by old node: it was changed or replaced in this round */
  guint n_changes;
  GError *error;

  GPtrArray *undo;   /* tables and their keys, in turn, to forget at the end of a graph */
  GHashTable *twins; /* the nodes in scope, by what they compute */
  DsConstants *constants;
  DsShapeValues *shape_values;
} DsRound;

/* A rewrite. TRUE if it has changed or replaced the node. */
typedef gboolean (*DsSimplification) (DsRound *round, const DsNode *node);

/* round.c */

/* It borrows both. `bytes_in_memory` counts the new constants of all rounds. */
DsRound *ds_round_new (const DsAnalysis *analysis, gint64 *bytes_in_memory);
void ds_round_free (DsRound *round);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRound, ds_round_free)

/* The pointer lasts until the next tensor is added. */
DsNotes *ds_round_notes (DsRound *round, const DsTensor *tensor);

/* What stands for it now. NULL for NULL. */
const DsTensor *ds_round_resolve (DsRound *round, const DsTensor *tensor);
const DsTensor *ds_round_input (DsRound *round, const DsNode *node, guint index);

/* Under all the facts. ds_value_unknown for NULL. */
const DsValue *ds_round_value (DsRound *round, const DsTensor *tensor);
DsShape ds_round_shape (DsRound *round, const DsTensor *tensor);

/* The attribute `name` or else the input at `index`. The length is 0 if there is neither. */
DsList ds_round_list (DsRound *round, const DsNode *node, const char *name, guint index);

/* If so, it has the inputs and attributes that its operator needs, and a first output. */
gboolean ds_round_understands (DsRound *round, const DsNode *node);

/* The node that computes `tensor`, if it is that operator and stands as the analysis saw it. Else NULL. */
const DsNode *ds_round_producer (DsRound *round, const DsTensor *tensor, const char *op);

/* Likewise for an input of `node`, if nothing else reads it. */
const DsNode *ds_round_sole_producer (DsRound *round, const DsNode *node, guint index, const char *op);

/* FALSE if either is overwritten, or if nothing would be gained, since an output must keep its name. */
gboolean ds_round_replace (DsRound *round, const DsTensor *old, const DsTensor *tensor);

/* Replaces the first output by a new node, which is returned for its attributes. */
const DsNode *ds_round_replace_by_node (DsRound *round, const DsNode *node, const char *op, guint n_inputs,
                                        const DsTensor *const *inputs);

/* Adds to a table until the graph ends, or until ds_round_forget() of an earlier length of `undo`. */
void ds_round_remember (DsRound *round, GHashTable *table, gconstpointer key, gconstpointer value);
void ds_round_forget (DsRound *round, guint length);

gint64 ds_attribute_int (const DsNode *node, const char *name, gint64 fallback);
double ds_attribute_real (const DsNode *node, const char *name, double fallback);
gboolean ds_attribute_is (const DsNode *node, const char *name, const char *text, gboolean fallback);

/* Counts from the front. -1 if there is no such axis. */
int ds_axis_normalize (gint64 axis, int rank);

gboolean ds_dims_are_equal (DsExpr a, DsExpr b);
gboolean ds_shapes_are_equal (DsShape a, DsShape b);

/* Whether a formula gives each element. Formulas have no -0, so no 0 or infinity among reals is trusted. */
gboolean ds_value_is_spelled_out (const DsValue *value);

static inline gboolean
ds_tensor_is_read (const DsTensor *tensor)
{
  return tensor != NULL && (tensor->n_consumers > 0 || tensor->is_output || tensor->is_mentioned);
}

#define DS_TENSORS(...)                                                                                      \
  sizeof ((const DsTensor *[]){ __VA_ARGS__ }) / sizeof (gpointer), (const DsTensor *[]) { __VA_ARGS__ }

/* twins.c */
GHashTable *ds_twins_new (void);
gboolean ds_node_is_deterministic (const DsNode *node);
gboolean ds_merge_twins (DsRound *round, const DsNode *node);

/* shape-values.c */
DsShapeValues *ds_shape_values_new (void);
void ds_shape_values_free (DsShapeValues *sizes);
void ds_note_sizes (DsRound *round, const DsTensor *tensor);
gboolean ds_share_sizes (DsRound *round, const DsNode *node);

/* An int64 scalar, or a list of 1 to DS_MAX_RANK. NULL if no tensor in scope has one of the sizes. */
const DsTensor *ds_compute_size (DsRound *round, const DsNode *user, DsExpr size);
const DsTensor *ds_compute_sizes (DsRound *round, const DsNode *user, DsList sizes);

/* folding.c */
gboolean ds_fold_constants (DsRound *round, const DsNode *node);

/* For a node whose outputs are computable: stores them, however large. */
gboolean ds_store_outputs (DsRound *round, const DsNode *node);

/* The other rewrites, by the operator that they start from. Each table ends with an empty row. */
typedef struct
{
  const char *op;
  DsSimplification rewrite;
} DsSimplificationRow;

extern const DsSimplificationRow ds_idle_rewrites[], ds_view_rewrites[], ds_slice_rewrites[],
    ds_layer_rewrites[], ds_move_rewrites[], ds_padding_rewrites[], ds_product_rewrites[],
    ds_control_rewrites[];
