/* One row says all that is known of an operator, and whoever needs to know asks the row, never the name.
 * The rows and the functions declared here are in ops/. */
#pragma once

#include "infer/value.h"

typedef struct DsRule DsRule;
typedef struct DsOperator DsOperator;

typedef enum
{
  DS_TRAIT_ELEMENTWISE = 1 << 0,   /* each element comes from those at its own place, after broadcasting */
  DS_TRAIT_ALIGNS = 1 << 1,        /* matches its operands' axes by their distance from the last */
  DS_TRAIT_REDUCES = 1 << 2,       /* sums up whole axes, as ReduceSum, ArgMax and global pools do */
  DS_TRAIT_SLIDES = 1 << 3,        /* slides a window, with `strides`, `pads` and their like */
  DS_TRAIT_POOLS = 1 << 4,         /* over a window or, if it does not slide one, the whole image */
  DS_TRAIT_TRANSPOSED = 1 << 5,    /* its window slides over the output */
  DS_TRAIT_CHANNELS_LAST = 1 << 6, /* its images are [N, D1, D2..., C] */
  DS_TRAIT_RANDOM = 1 << 7,        /* equal inputs may give different results */
  DS_TRAIT_READS_SHAPE = 1 << 8,   /* the contents of its inputs do not matter */
  DS_TRAIT_REAL_SIZES = 1 << 9,    /* floating-point inputs may decide its shape */
  DS_TRAIT_FILTER_CHANNELS_LAST = 1 << 10, /* its weights are [M, k1, k2..., C] */
  DS_TRAIT_COPIES = 1 << 11,               /* its output is its input */
  DS_TRAIT_UNLISTED = 1 << 12,             /* no published specification describes it */
  DS_TRAIT_BRANCHES = 1 << 13,             /* runs just one of its subgraphs */
  DS_TRAIT_SOFTMAX = 1 << 14,              /* turns scores into weights, alone or as a part of attention */
  DS_TRAIT_PACKS = 1 << 15,                /* its weights lie several to a byte, in tensors of uint8 */
  DS_TRAIT_LOOPS = 1 << 16,          /* runs its body with a counter and a condition, its first two inputs */
  DS_TRAIT_JOINS = 1 << 17,          /* lays its operands end to end */
  DS_TRAIT_REGROUPS = 1 << 18,       /* gives the same elements any other shape */
  DS_TRAIT_CONVERTS = 1 << 19,       /* gives the same values in another type */
  DS_TRAIT_LOOKS_UP = 1 << 20,       /* takes whole slices of a table */
  DS_TRAIT_INDEX_TUPLES = 1 << 21,   /* the last axis of `indices` has an index for each of several axes */
  DS_TRAIT_MATRIX_PRODUCT = 1 << 22, /* of its first two operands; `transB` turns the second */
  DS_TRAIT_ADDS = 1 << 23,
  DS_TRAIT_SCALES = 1 << 24,         /* multiplies or divides */
  DS_TRAIT_DIVIDES = 1 << 25,        /* by its second operand */
  DS_TRAIT_FIRST_POSITIVE = 1 << 26, /* may give no number unless its first operand is above 0 */
  DS_TRAIT_EQUATES = 1 << 27,        /* tells whether its operands are equal */
  DS_TRAIT_ORDERS = 1 << 28,         /* tells which operand is the larger */
  DS_TRAIT_INTEGER_SEED = 1 << 29,   /* other random operators take a float */
} DsTraits;

/* A node with what is known of its tensors. */
typedef struct
{
  const DsNode *node;
  const DsOperator *row;         /* may be NULL */
  const DsValue *const *inputs;  /* one for each input, and never NULL: ds_value_unknown if omitted */
  const DsValue *const *outputs; /* likewise; only costs need them */
} DsOperation;

/* What becomes of the elements along one axis of an input. */
typedef enum
{
  DS_ROUTE_UNKNOWN,   /* the row has no route */
  DS_ROUTE_IGNORED,   /* only the shape is read, or a subgraph or a container gets the tensor as it is */
  DS_ROUTE_KEPT,      /* each place is worked on alone; inputs that meet here have equal sizes */
  DS_ROUTE_BROADCAST, /* likewise, but a size of 1 stretches */
  DS_ROUTE_MERGED,    /* it becomes a factor of a larger axis */
  DS_ROUTE_RESIZED,   /* kept if its size stays whatever it is, and otherwise combined */
  DS_ROUTE_CUT,       /* runs of it are taken, joined or repeated */
  DS_ROUTE_PICKED,    /* single places are taken */
  DS_ROUTE_WINDOW,    /* neighbouring places interact, in the same way all along it; it may not slide */
  DS_ROUTE_COMBINED,  /* any places may interact */
} DsRouteKind;

typedef struct
{
  DsRouteKind kind;
  int to; /* the axis of the first output that it becomes, or -1 */
} DsRoute;

/* One axis of one operand, where a route starts. */
typedef struct
{
  const DsOperation *operation;
  int operand;
  int axis, rank;
} DsStart;

/* Takes the multiply-adds of a node: see ds_count(). */
typedef struct DsCounter DsCounter;
struct DsCounter
{
  void (*add) (DsCounter *counter, DsShape a, DsShape b);
};

/* A row serves from the opset `since` up to the operator's next row. What it leaves out, it takes from the
 * row before it, and then from its twin. */
struct DsOperator
{
  const char *name;
  int since;

  /* A letter for each input, which the context checks before the rule runs:
   *   T U V  any element type, the same wherever the letter recurs
   *   F G    likewise, but floating point
   *   i      int32 or int64      l  int64      b  bool      s  string      .  anything, containers too
   * Inputs after '|' may be omitted. A '*' repeats the letter before it, any number of times. */
  const char *signature;

  /* The names of the inputs and outputs: "X W B -> Y". Those with a '*' come last, and repeat in turn. */
  const char *ports;

  void (*infer) (DsRule *rule);
  DsFamily family;
  DsRoute (*route) (DsStart start);
  DsTraits traits;
  const char *summary;  /* one sentence for people, marked with N_() */
  const char *defaults; /* of attributes: "auto_pad=NOTSET group=1" */

  /* The standard operator of which this one is a fused or quantised form, and the inputs that stand for that
   * one's, its operands: "Conv(x w B)". Without the brackets, the operands are the inputs. */
  const char *twin;

  /* Counts its multiply-adds. Every layer has one; other operators that leave it out have none. */
  void (*cost) (const DsOperation *operation, DsCounter *counter);

  const char *global;   /* of a pool: the operator of its domain that pools the whole image */
  const char *unrouted; /* why it has no route */

  /* Filled in from `twin`. */
  const DsOperator *plain;
  const gint8 *operands; /* the input of each; ends with -1 */
};

/* The rows of one file. `rows` ends with an empty one. */
typedef struct
{
  const char *domain;
  const DsOperator *rows;
} DsOperatorTable;

/* Nodes. */

/* NULL if the operator is not known. The row for calls of functions has no name. */
const DsOperator *ds_find_operator (const DsNode *node);

/* The newest version of a domain that the rows were written for. */
int ds_find_newest_opset (const char *domain);

/* Whether it has any of `traits`, as far as its attributes and inputs leave them: `channels_last` gives one,
 * and a Dropout without `training_mode` is not random. */
gboolean ds_node_has_trait (const DsNode *node, DsTraits traits);

/* Whether it is the standard operator `name`, or a twin of it. */
gboolean ds_node_acts_as (const DsNode *node, const char *name);

/* The position of the input of that name, or -1. The node may omit it, or have fewer inputs. */
int ds_node_find_input (const DsNode *node, const char *name);

/* Between the positions of a twin's inputs and of its operands: QLinearConv's input 3 is operand 1. Each
 * gives -1 if there is none. */
int ds_node_input_of (const DsNode *node, int operand);
int ds_node_operand_of (const DsNode *node, guint input);

/* How many weights each element holds of `tensor`, an input of type `elem`. */
gint64 ds_node_count_packed (const DsNode *node, const DsTensor *tensor, DsElem elem);

/* Operations. */

static inline DsOperation
ds_operation (const DsNode *node, const DsValue *const *inputs)
{
  return (DsOperation){ node, ds_find_operator (node), inputs, NULL };
}

/* An integer attribute, or its default on the row, or 0. */
gint64 ds_operation_int (const DsOperation *operation, const char *name);

/* Whether the node is given that operand. */
gboolean ds_operation_has (const DsOperation *operation, int operand);

/* Unranked, and of length -1, if the operand is omitted or not known. */
DsShape ds_operation_shape (const DsOperation *operation, int operand);
DsList ds_operation_items (const DsOperation *operation, int operand);

/* One of the numbers in the attribute `name` or else in that operand, or DS_UNKNOWN. */
DsExpr ds_operation_item (const DsOperation *operation, const char *name, int operand, int index);

/* The attribute `axes` or else that operand, as bits. FALSE if it lists none; all bits if it is not known. */
gboolean ds_operation_axes (const DsOperation *operation, int operand, int rank, guint64 *axes);

/* Where `axis` of the first operand stands in the lists of a Slice or a Resize, or -1. */
int ds_operation_find_item (const DsOperation *operation, int axis);

DsRoute ds_operation_route (const DsOperation *operation, guint input, int axis);

/* Whether inputs that take this route to one axis must agree in size. */
static inline gboolean
ds_route_is_tie (DsRoute route)
{
  return route.kind == DS_ROUTE_KEPT || route.kind == DS_ROUTE_BROADCAST;
}

typedef enum
{
  DS_PADDING_EXPLICIT,
  DS_PADDING_VALID,
  DS_PADDING_SAME,
} DsPadding;

/* How a window slides along one axis. */
typedef struct
{
  int index, n_axes; /* among the spatial axes, as the attributes list them */
  DsExpr kernel;
  gint64 stride, dilation;
  gint64 head, tail; /* 0 unless the padding is explicit */
  DsPadding padding;
} DsSlide;

/* FALSE unless the node slides a window along `axis` of its first input. */
gboolean ds_operation_slide (const DsOperation *operation, int axis, DsSlide *slide);
