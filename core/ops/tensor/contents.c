/* Following the elements of tensors: one by one where they are few, and by their extremes otherwise. */
#include "ops/tensor/contents.h"

#include <string.h>

/* The least of more formulas than this is too long to be of use. */
#define MAX_SYMBOLIC_EXTREMES 4

void
ds_index_map_init (DsIndexMap *map)
{
  map->length = 1;
  map->offsets[0] = 0;
}

void
ds_index_map_add_picks (DsIndexMap *map, int size, const int *picks, int stride)
{
  /* Backwards, so that each offset is read before it is overwritten. */
  for (int i = map->length - 1; i >= 0; i--)
    {
      int base = map->offsets[i];

      for (int k = 0; k < size; k++)
        map->offsets[i * size + k] =
            base == DS_NO_SOURCE || picks[k] == DS_NO_SOURCE ? DS_NO_SOURCE : base + picks[k] * stride;
    }
  map->length *= size;
}

void
ds_index_map_add_steps (DsIndexMap *map, int size, int first, int step)
{
  int picks[DS_MAX_ITEMS];

  for (int k = 0; k < size; k++)
    picks[k] = first + k * step;
  ds_index_map_add_picks (map, size, picks, 1);
}

void
ds_index_map_add_axes (DsIndexMap *map, DsShape source, int start, int end)
{
  for (int axis = start; axis < end; axis++)
    ds_index_map_add_steps (map, ds_static_dim (source, axis), 0, ds_static_stride (source, axis));
}

gboolean
ds_index_map_init_broadcast (DsIndexMap *map, DsShape from, DsShape to)
{
  if (from.rank > to.rank)
    return FALSE;

  ds_index_map_init (map);
  for (int i = 0; i < to.rank; i++)
    {
      int axis = i - (to.rank - from.rank);
      gboolean repeats = axis < 0 || ds_is (from.dims[axis], 1);

      if (!repeats && !ds_same (from.dims[axis], to.dims[i]))
        return FALSE;
      ds_index_map_add_steps (map, ds_static_dim (to, i), 0, repeats ? 0 : ds_static_stride (from, axis));
    }
  return TRUE;
}

void
ds_index_map_read (const DsIndexMap *map, const DsExpr *source, DsExpr fill, DsExpr *result)
{
  for (int i = 0; i < map->length; i++)
    result[i] = map->offsets[i] == DS_NO_SOURCE ? fill : source[map->offsets[i]];
}

int
ds_static_stride (DsShape shape, int axis)
{
  int stride = 1;

  for (int i = axis + 1; i < shape.rank; i++)
    stride *= ds_static_dim (shape, i);
  return stride;
}

int
ds_static_position (DsExpr index, int size)
{
  if (!ds_is_int (index) || index.constant < -size || index.constant >= size)
    return DS_NO_SOURCE;
  return (int) (index.constant < 0 ? index.constant + size : index.constant);
}

DsExpr *
ds_output_with_room (DsRule *rule, int index, DsElem elem, DsShape shape, gboolean wanted)
{
  if (wanted && ds_shape_count_items (shape) > 0 && !ds_rule_failed (rule))
    return ds_rule_output_items (rule, index, elem, shape);

  ds_rule_output (rule, index, elem, shape);
  return NULL;
}

static gint64
find_step (const DsExpr *items, int count)
{
  DsExpr step = count > 1 && ds_is_whole (items[0]) ? ds_sub (items[1], items[0]) : DS_UNKNOWN;

  for (int i = 2; i < count && ds_is_int (step); i++)
    if (!ds_same (ds_sub (items[i], items[i - 1]), step))
      return 0;
  return ds_is_int (step) ? step.constant : 0;
}

gboolean
ds_find_extremes (const DsValue *value, DsExtremes *extremes)
{
  if (value->extremes != NULL)
    {
      *extremes = *value->extremes;
      return TRUE;
    }

  DsExpr uniform = ds_find_uniform (value);

  *extremes = (DsExtremes){ uniform, uniform };
  if (!ds_is_unknown (uniform))
    return TRUE;
  if (!ds_has_items (value) || ds_elem_is_float (value->elem))
    return FALSE;

  int count = ds_shape_count_items (value->shape);

  *extremes = (DsExtremes){ value->items[0], value->items[0], find_step (value->items, count) };
  for (int i = 1; i < count; i++)
    {
      extremes->least = ds_min (extremes->least, value->items[i]);
      extremes->most = ds_max (extremes->most, value->items[i]);
      if (count > MAX_SYMBOLIC_EXTREMES && extremes->step == 0 && !ds_is_int (value->items[i]))
        return FALSE;
    }
  return !ds_is_unknown (extremes->least) && !ds_is_unknown (extremes->most);
}

DsExpr
ds_find_uniform (const DsValue *value)
{
  if (value->extremes != NULL)
    return ds_same (value->extremes->least, value->extremes->most) ? value->extremes->least : DS_UNKNOWN;
  if (!ds_has_items (value))
    return DS_UNKNOWN;

  for (int i = ds_shape_count_items (value->shape) - 1; i > 0; i--)
    if (!ds_same (value->items[i], value->items[0]))
      return DS_UNKNOWN;
  return value->items[0];
}

DsExpr
ds_progression_item (DsExtremes progression, DsExpr position)
{
  DsExpr first = progression.step > 0 ? progression.least : progression.most;

  return ds_add (first, ds_mul (position, ds_int (progression.step)));
}

DsExtremes
ds_progression_new (DsExpr first, DsExpr count, gint64 step)
{
  DsExpr last = ds_add (first, ds_mul (ds_sub (count, ds_int (1)), ds_int (step)));

  return step > 0 ? (DsExtremes){ first, last, step } : (DsExtremes){ last, first, step };
}

void
ds_output_extremes (DsRule *rule, DsElem elem, DsShape shape, DsExtremes extremes)
{
  int count = ds_shape_count_items (shape);

  if (ds_is_unknown (extremes.least) || ds_is_unknown (extremes.most) || count == 0 || ds_rule_failed (rule))
    {
      ds_rule_output (rule, 0, elem, shape);
    }
  else if (count > 0 && (extremes.step != 0 || ds_same (extremes.least, extremes.most)))
    {
      DsExpr *items = ds_rule_output_items (rule, 0, elem, shape);

      for (int i = 0; items != NULL && i < count; i++)
        items[i] = extremes.step == 0 ? extremes.least : ds_progression_item (extremes, ds_int (i));
    }
  else
    {
      DsArena *arena = ds_rule_arena (rule);
      DsValue value = { .kind = DS_KIND_TENSOR,
                        .elem = elem,
                        .shape = ds_rule_copy_shape (rule, shape),
                        .extremes = ds_arena_copy (arena, &extremes, sizeof extremes) };

      ds_rule_output_value (rule, 0, ds_arena_copy (arena, &value, sizeof value));
    }
}

void
ds_output_uniform (DsRule *rule, DsElem elem, DsShape shape, DsExpr element)
{
  ds_output_extremes (rule, elem, shape, (DsExtremes){ element, element });
}

void
ds_output_reshaped (DsRule *rule, const DsValue *source, DsShape shape)
{
  int count = source->items != NULL ? ds_shape_count_items (shape) : -1;
  DsExtremes extremes;

  if (count > 0 && count == ds_shape_count_items (source->shape))
    {
      DsExpr *items = ds_rule_output_items (rule, 0, source->elem, shape);

      if (items != NULL)
        memcpy (items, source->items, sizeof *items * (gsize) count);
    }
  else if (ds_has_contents (source) && ds_find_extremes (source, &extremes))
    ds_output_extremes (rule, source->elem, shape, extremes);
  else
    ds_rule_output (rule, 0, source->elem, shape);
}

int
ds_find_line_axis (DsShape shape)
{
  int axis = -1;

  for (int i = 0; i < shape.rank; i++)
    if (!ds_is (shape.dims[i], 1))
      {
        if (axis >= 0)
          return -1;
        axis = i;
      }
  return axis;
}

/* Whether no move from one shape to the other can change the order of the elements. */
static gboolean
are_equal_lines (DsShape a, DsShape b)
{
  int axis_a = ds_find_line_axis (a), axis_b = ds_find_line_axis (b);

  return axis_a >= 0 && axis_b >= 0 && ds_same (a.dims[axis_a], b.dims[axis_b]);
}

DsExpr *
ds_output_rearranged (DsRule *rule, const DsValue *source, DsShape shape)
{
  DsExtremes extremes;

  if (!ds_has_contents (source) || (source->items != NULL && ds_shape_count_items (shape) >= 0)
      || !ds_find_extremes (source, &extremes))
    return ds_output_with_room (rule, 0, source->elem, shape, ds_has_items (source));

  if (!are_equal_lines (source->shape, shape))
    extremes.step = 0;
  ds_output_extremes (rule, source->elem, shape, extremes);
  return NULL;
}

DsExpr *
ds_output_selected (DsRule *rule, const DsValue *source, DsShape shape)
{
  DsExpr uniform = ds_has_contents (source) ? ds_find_uniform (source) : DS_UNKNOWN;

  if (ds_is_unknown (uniform))
    return ds_output_with_room (rule, 0, source->elem, shape, ds_has_items (source));

  ds_output_uniform (rule, source->elem, shape, uniform);
  return NULL;
}
