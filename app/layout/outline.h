/* The structure of one graph: its nodes in reading order, and the groups that can collapse into one box.
 *
 * Every group is a stretch of a topological order, so collapsing any of them cannot make a cycle. An outline
 * is immutable, and is kept across edits so that the same groups stay on screen. */
#pragma once

#include <dimscope/dimscope.h>

#define DS_NONE G_MAXUINT

typedef enum
{
  DS_GROUP_REPEAT, /* blocks that are alike, one after another */
  DS_GROUP_SCOPE,  /* a name scope, or one block of a repeat */
  DS_GROUP_RUN,    /* loose nodes between other groups */
  DS_GROUP_REST,   /* the blocks on one side of the one that a scene shows; no outline has one */
} DsGroupKind;

typedef struct DsGroup DsGroup;
struct DsGroup
{
  DsGroupKind kind;
  guint index; /* in the outline's groups, where parents come first */
  const DsGroup *parent;
  guint first, end;        /* positions in the outline's nodes */
  guint size;              /* how many of them are neither shape arithmetic nor work on weights */
  guint blocks;            /* of a repeat */
  const DsGroup **members; /* those blocks */
  gboolean open_at_first;
  char *title;
  char *key; /* unique in the model, and the same after an edit rewrites it */
};

typedef struct
{
  DsModel *model;
  const DsGraph *graph;
  guint n_nodes;
  const DsNode **nodes;      /* all but the Constant nodes */
  gboolean *foldable;        /* by position: shape arithmetic that another node uses */
  const DsGroup **innermost; /* by position, or NULL */
  guint *positions;          /* by node id, or DS_NONE */
  GPtrArray *groups;
  guint size; /* as a group's */
} DsOutline;

DsOutline *ds_outline_new (const DsAnalysis *analysis, const DsGraph *graph);
DsOutline *ds_outline_ref (DsOutline *outline);
void ds_outline_unref (DsOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsOutline, ds_outline_unref)

/* DS_NONE for NULL, a Constant node, or a node of another graph. */
guint ds_outline_find (const DsOutline *outline, const DsNode *node);
const DsGroup *ds_outline_find_group (const DsOutline *outline, const char *key);

/* The inputs that the node has, then the outer tensors that its subgraphs use. */
void ds_node_collect_operands (const DsNode *node, GPtrArray *operands);

/* Whether the tensor has its contents in the file, and so is drawn inside its consumers. */
gboolean ds_tensor_is_stored (const DsTensor *tensor);
