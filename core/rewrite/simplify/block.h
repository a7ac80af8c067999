/* A tensor in memory, and the one loop that moves its elements about. */
#pragma once

#include "base/limits.h"
#include "infer/value.h"

enum
{
  DS_MAX_BLOCK_BYTES = 96 << 20,
};

typedef struct
{
  DsElem elem; /* a plain one */
  int rank;
  gint64 dims[DS_MAX_RANK];
  gint64 count;
  guint8 *raw;
} DsBlock;

/* Of zeros. FALSE if the type is not plain, or if it would be too large. The block must be clear. */
gboolean ds_block_init (DsBlock *block, DsElem elem, int rank, const gint64 *dims);

/* Also FALSE unless the shape is static. */
gboolean ds_block_init_like (DsBlock *block, DsElem elem, DsShape shape);

/* From the value_int, value_floats or the like of a Constant node. */
gboolean ds_block_init_from_attribute (DsBlock *block, const DsNode *node);
void ds_block_clear (DsBlock *block);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsBlock, ds_block_clear)

/* In bytes. */
gint64 ds_block_get_size (const DsBlock *block);

/* The product of the dims from `start` up to `end`. */
gint64 ds_block_count (const DsBlock *block, int start, int end);

DsNumber ds_block_get (const DsBlock *block, gint64 index);
double ds_block_get_real (const DsBlock *block, gint64 index);
void ds_block_set (DsBlock *block, gint64 index, DsNumber number);

/* Copies `count` elements between blocks of one type. */
void ds_block_copy (DsBlock *to, gint64 to_index, const DsBlock *from, gint64 from_index, gint64 count);

Onnx__TensorProto *ds_block_to_proto (const DsBlock *block, DsArena *arena, gboolean with_elements);

/* The place along an axis of the source that place `i` of the result takes, or -1 to leave it as it is. */
typedef gint64 (*DsPlaceMap) (int axis, gint64 i, gconstpointer data);

/* Fills `to`, whose axis `a` runs along axis `axes[a]` of `from`, or repeats it if that is -1. `axes` may be
 * NULL for the same axes, and `map` for the same places. FALSE if a place lies outside `from`. */
gboolean ds_block_map (DsBlock *to, const DsBlock *from, const int *axes, DsPlaceMap map, gconstpointer data);

/* Fills `to` as broadcasting does. FALSE if the shapes do not fit. */
gboolean ds_block_broadcast (DsBlock *to, const DsBlock *from);
