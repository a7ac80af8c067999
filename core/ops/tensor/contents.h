/* Following the elements of tensors: one by one where they are few, and by their extremes otherwise. */
#pragma once

#include "infer/rule.h"

/* For each element of a result, in row-major order, the offset of its source. A map starts as that of a
 * scalar, and gains one axis at a time. The sizes of its axes must multiply to at most DS_MAX_ITEMS. */
typedef struct
{
  int length;
  int offsets[DS_MAX_ITEMS]; /* DS_NO_SOURCE where there is none */
} DsIndexMap;

#define DS_NO_SOURCE (-1)

void ds_index_map_init (DsIndexMap *map);

/* An axis whose positions move the offset by `first`, `first + step` and so on. */
void ds_index_map_add_steps (DsIndexMap *map, int size, int first, int step);

/* An axis whose positions move the offset by `stride` times their pick, which may be DS_NO_SOURCE. */
void ds_index_map_add_picks (DsIndexMap *map, int size, const int *picks, int stride);

/* The axes of `source` from `start` up to `end`, as they are. */
void ds_index_map_add_axes (DsIndexMap *map, DsShape source, int start, int end);

/* The whole map of a broadcast. FALSE if `from` does not broadcast to `to`. */
gboolean ds_index_map_init_broadcast (DsIndexMap *map, DsShape from, DsShape to);

void ds_index_map_read (const DsIndexMap *map, const DsExpr *source, DsExpr fill, DsExpr *result);

/* These two are for shapes of 1 to DS_MAX_ITEMS elements. */

static inline int
ds_static_dim (DsShape shape, int axis)
{
  return (int) shape.dims[axis].constant;
}

/* The distance between neighbours along `axis`. */
int ds_static_stride (DsShape shape, int axis);

/* The position that `index` names along an axis of `size`, where a negative one counts from the end.
 * DS_NO_SOURCE if it is no number, or lies outside. */
int ds_static_position (DsExpr index, int size);

/* Whether the value has items, and at least one. */
static inline gboolean
ds_has_items (const DsValue *value)
{
  return value->items != NULL && ds_shape_count_items (value->shape) > 0;
}

static inline gboolean
ds_has_contents (const DsValue *value)
{
  return value->items != NULL || value->extremes != NULL;
}

/* Outputs a tensor. If its elements are `wanted`, few, and at least one, gives room for them. */
DsExpr *ds_output_with_room (DsRule *rule, int index, DsElem elem, DsShape shape, gboolean wanted);

/* From the value's items or its extremes. FALSE if they are not known. */
gboolean ds_find_extremes (const DsValue *value, DsExtremes *extremes);

/* The number that every element is, or DS_UNKNOWN. */
DsExpr ds_find_uniform (const DsValue *value);

/* The element at `position` of a progression: extremes with a step. */
DsExpr ds_progression_item (DsExtremes progression, DsExpr position);
DsExtremes ds_progression_new (DsExpr first, DsExpr count, gint64 step);

/* The only axis whose dim is not 1, or -1. */
int ds_find_line_axis (DsShape shape);

/* These set the first output, with items where they follow. Unknown elements are left out. */
void ds_output_extremes (DsRule *rule, DsElem elem, DsShape shape, DsExtremes extremes);
void ds_output_uniform (DsRule *rule, DsElem elem, DsShape shape, DsExpr element);

/* The elements of `source` in their order, under another shape. */
void ds_output_reshaped (DsRule *rule, const DsValue *source, DsShape shape);

/* Each element of `source` at least once, in any order. Gives room if the rule can place them. */
DsExpr *ds_output_rearranged (DsRule *rule, const DsValue *source, DsShape shape);

/* Some elements of `source`. Gives room if the rule can place them. */
DsExpr *ds_output_selected (DsRule *rule, const DsValue *source, DsShape shape);
