/* What is known of one tensor, sequence, optional or map. Immutable once a rule has output it. */
#pragma once

#include "expr/expr.h"
#include "model/graph.h"

/* A rank of -1 is unknown, so a loop over its dims does nothing. */
typedef struct
{
  int rank;
  DsExpr *dims;
} DsShape;

#define DS_UNRANKED ((DsShape){ -1, NULL })
#define DS_SCALAR ((DsShape){ 0, NULL })

/* Lives until the end of the enclosing block, which is enough for ds_rule_output(). */
#define DS_SHAPE(...)                                                                                        \
  ((DsShape){ (int) (sizeof ((DsExpr[]){ __VA_ARGS__ }) / sizeof (DsExpr)), (DsExpr[]){ __VA_ARGS__ } })

/* Elements in row-major order, any of which may be DS_UNKNOWN. A length of -1 is unknown. */
typedef struct
{
  int length;
  const DsExpr *items;
} DsList;

typedef struct DsValue DsValue;

/* The least and the greatest element, both of which occur unless the tensor is empty. */
typedef struct
{
  DsExpr least, most;
  gint64 step; /* unless 0, what each element adds to the one before it, in row-major order */
} DsExtremes;

/* A sequence that adds up to one tensor: every piece has `chunk` along `axis`, but the last may have less. */
typedef struct
{
  DsShape whole;
  int axis;
  DsExpr chunk;
} DsPieces;

typedef struct
{
  /* What all elements share; NULL if nothing is known. A dim in which they differ is DS_UNKNOWN. */
  const DsValue *element;
  DsExpr length;                 /* of an optional, 0 or 1; may be DS_UNKNOWN */
  const DsValue *const *members; /* each element, if the length is a number up to DS_MAX_ITEMS; or NULL */
  const DsPieces *pieces;        /* may be NULL */
} DsContainer;

/* One of two values that have too little in common to be joined, such as two ranks. Rules never see it. */
typedef struct
{
  const DsExpr *condition; /* may point to DS_UNKNOWN; choices that share the pointer are made together */
  const DsValue *then, *otherwise;
} DsChoice;

struct DsValue
{
  DsKind kind;
  DsElem elem;                  /* of a map, the key's */
  DsShape shape;                /* unranked for containers */
  const DsExpr *items;          /* NULL, or the elements of a static shape of at most DS_MAX_ITEMS */
  const DsExtremes *extremes;   /* may be NULL; for tensors without items */
  const DsContainer *container; /* never NULL for a sequence, an optional or a map */
  const DsChoice *choice;       /* may be NULL; the other fields hold either way */
};

/* Nothing is known. */
extern const DsValue ds_value_unknown;

/* A negative axis counts from the end. DS_UNKNOWN if there is no such axis. */
static inline DsExpr
ds_shape_dim (DsShape shape, int axis)
{
  if (axis < 0)
    axis += shape.rank;
  return axis >= 0 && axis < shape.rank ? shape.dims[axis] : DS_UNKNOWN;
}

/* Only for shapes that the rule made itself. Does nothing if there is no such axis. */
static inline void
ds_shape_set (DsShape shape, int axis, DsExpr dim)
{
  if (axis < 0)
    axis += shape.rank;
  if (axis >= 0 && axis < shape.rank)
    shape.dims[axis] = dim;
}

static inline DsExpr
ds_list_item (DsList list, int index)
{
  return index >= 0 && index < list.length ? list.items[index] : DS_UNKNOWN;
}

/* The dims from `start` up to `end`, both clamped. Shares them with `shape`; unranked if `shape` is. */
DsShape ds_shape_slice (DsShape shape, int start, int end);
DsExpr ds_shape_product (DsShape shape, int start, int end);

/* The number of elements if the shape is static and has at most DS_MAX_ITEMS, or else -1. */
int ds_shape_count_items (DsShape shape);

/* Whether the length and every item are known integers. */
gboolean ds_list_is_ints (DsList list);

/* What holds of both. Dims and items that are not proved equal are DS_UNKNOWN. */
const DsValue *ds_value_join (DsArena *arena, const DsValue *a, const DsValue *b);

/* Whether both say the same, DS_UNKNOWN included. */
gboolean ds_value_same (const DsValue *a, const DsValue *b);

/* The tensor inside any containers, or ds_value_unknown. */
const DsValue *ds_value_innermost (const DsValue *value);

/* Whether it has items, none of which is DS_UNKNOWN. */
gboolean ds_value_has_all_items (const DsValue *value);

/* A value's cells are the expressions in it. These two rebuild it cell by cell, and drop its choice. */

typedef enum
{
  DS_CELL_SIZE,
  DS_CELL_ITEM,
  DS_CELL_SHARED, /* of what all the elements of a container share */
} DsCell;

typedef DsExpr (*DsCellMap) (DsExpr e, gpointer data);
typedef DsExpr (*DsCellMerge) (DsExpr a, DsExpr b, DsCell cell, gpointer data);

/* Numbers are passed over. Gives `value` itself if nothing changes. */
const DsValue *ds_value_map (DsArena *arena, const DsValue *value, DsCellMap map, gpointer data);

/* What differs in structure (kind, type, rank, number of items) is lost. */
const DsValue *ds_value_merge (DsArena *arena, const DsValue *a, const DsValue *b, DsCellMerge merge,
                               gpointer data);

const DsValue *ds_value_simplify (DsArena *arena, const DsValue *value);
const DsValue *ds_value_without_contents (DsArena *arena, const DsValue *value);
