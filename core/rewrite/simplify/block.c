/* A tensor in memory, and the one loop that moves its elements about. */
#include "rewrite/simplify/block.h"

#include "model/build.h"
#include "model/numbers.h"

static gint64
get_width (const DsBlock *block)
{
  return ds_elem_bits (block->elem) / 8;
}

gboolean
ds_block_init (DsBlock *block, DsElem elem, int rank, const gint64 *dims)
{
  gint64 room = DS_MAX_BLOCK_BYTES;

  if (!ds_elem_is_plain (elem) || rank < 0 || rank > DS_MAX_RANK)
    return FALSE;
  block->elem = elem;
  block->rank = rank;

  /* The other dims of an empty tensor are bounded too, so that no product of dims overflows. */
  for (int i = 0; i < rank; i++)
    {
      block->dims[i] = dims[i];
      room = dims[i] < 0 ? 0 : room / MAX (dims[i], 1);
    }
  if (room < get_width (block))
    return FALSE;
  block->count = ds_block_count (block, 0, rank);
  block->raw = g_malloc0 (ds_block_get_size (block) + 1);
  return TRUE;
}

gboolean
ds_block_init_like (DsBlock *block, DsElem elem, DsShape shape)
{
  gint64 dims[DS_MAX_RANK];

  for (int i = 0; i < shape.rank; i++)
    dims[i] = ds_is_int (shape.dims[i]) ? shape.dims[i].constant : -1;
  return ds_block_init (block, elem, shape.rank, dims);
}

gboolean
ds_block_init_from_attribute (DsBlock *block, const DsNode *node)
{
  const Onnx__AttributeProto *value = node->n_attributes == 1 ? node->attributes[0] : NULL;

  if (value == NULL || value->name == NULL || value->base.n_unknown_fields > 0)
    return FALSE;

  gboolean is_real = g_str_has_prefix (value->name, "value_float");
  gboolean is_list = g_str_has_suffix (value->name, "s");

  if ((!is_real && !g_str_has_prefix (value->name, "value_int"))
      || !ds_block_init (block, is_real ? DS_ELEM_FLOAT : DS_ELEM_INT64, is_list,
                         &(gint64){ (gint64) (is_real ? value->n_floats : value->n_ints) }))
    return FALSE;
  for (gint64 i = 0; i < block->count; i++)
    ds_block_set (block, i,
                  is_real ? (DsNumber){ .real = is_list ? value->floats[i] : value->f }
                          : (DsNumber){ .integer = is_list ? value->ints[i] : value->i });
  return TRUE;
}

void
ds_block_clear (DsBlock *block)
{
  g_clear_pointer (&block->raw, g_free);
}

gint64
ds_block_get_size (const DsBlock *block)
{
  return block->count * get_width (block);
}

gint64
ds_block_count (const DsBlock *block, int start, int end)
{
  gint64 count = 1;

  for (int i = start; i < end; i++)
    count *= block->dims[i];
  return count;
}

/* Weights are mostly float32, and many. */
static gboolean
is_native_float (const DsBlock *block)
{
  return block->elem == DS_ELEM_FLOAT && G_BYTE_ORDER == G_LITTLE_ENDIAN;
}

DsNumber
ds_block_get (const DsBlock *block, gint64 index)
{
  if (is_native_float (block))
    return (DsNumber){ .real = ((const float *) block->raw)[index] };
  return ds_number_from_bits (ds_bits_at (block->elem, block->raw, index), block->elem);
}

double
ds_block_get_real (const DsBlock *block, gint64 index)
{
  DsNumber number = ds_block_get (block, index);

  if (ds_elem_is_float (block->elem))
    return number.real;
  return block->elem == DS_ELEM_UINT64 ? (double) (guint64) number.integer : (double) number.integer;
}

void
ds_block_set (DsBlock *block, gint64 index, DsNumber number)
{
  if (is_native_float (block))
    ((float *) block->raw)[index] = (float) number.real;
  else
    ds_number_store (number, block->elem, block->raw, index);
}

void
ds_block_copy (DsBlock *to, gint64 to_index, const DsBlock *from, gint64 from_index, gint64 count)
{
  gint64 width = get_width (to);

  memcpy (to->raw + to_index * width, from->raw + from_index * width, count * width);
}

Onnx__TensorProto *
ds_block_to_proto (const DsBlock *block, DsArena *arena, gboolean with_elements)
{
  Onnx__TensorProto *proto = ds_build_message (arena, &onnx__tensor_proto__descriptor);
  gsize size = ds_block_get_size (block);

  proto->has_data_type = TRUE;
  proto->data_type = (gint32) block->elem;
  proto->n_dims = block->rank;
  proto->dims = ds_arena_copy (arena, block->dims, block->rank * sizeof (gint64));
  proto->has_raw_data = with_elements;
  if (with_elements)
    proto->raw_data = (ProtobufCBinaryData){ size, ds_arena_copy (arena, block->raw, size) };
  return proto;
}

typedef struct
{
  const DsBlock *to, *from;
  gint64 width;
  gint32 *offsets[DS_MAX_RANK]; /* by axis and place of the result: into the source, in bytes, or -1 */
} Mapping;

static void
map_axis (const Mapping *mapping, int axis, guint8 *to, const guint8 *from)
{
  const gint32 *offsets = mapping->offsets[axis];
  gint64 stride = ds_block_count (mapping->to, axis + 1, mapping->to->rank) * mapping->width;
  gboolean is_last = axis + 1 == mapping->to->rank;

  for (gint64 i = 0; i < mapping->to->dims[axis]; i++, to += stride)
    if (offsets[i] < 0)
      continue;
    else if (!is_last)
      map_axis (mapping, axis + 1, to, from + offsets[i]);
    else if (stride == sizeof (float))
      memcpy (to, from + offsets[i], sizeof (float));
    else
      memcpy (to, from + offsets[i], stride);
}

static gboolean
list_offsets (Mapping *mapping, int axis, int source_axis, DsPlaceMap map, gconstpointer data)
{
  const DsBlock *from = mapping->from;
  gint64 stride = ds_block_count (from, source_axis + 1, from->rank) * mapping->width;

  for (gint64 i = 0; source_axis >= 0 && i < mapping->to->dims[axis]; i++)
    {
      gint64 place = map != NULL ? map (axis, i, data) : i;

      if (place < -1 || source_axis >= from->rank || place >= from->dims[source_axis])
        return FALSE;
      mapping->offsets[axis][i] = (gint32) (place < 0 ? -1 : place * stride);
    }
  return TRUE;
}

gboolean
ds_block_map (DsBlock *to, const DsBlock *from, const int *axes, DsPlaceMap map, gconstpointer data)
{
  if (to->elem != from->elem || to->count == 0 || from->count == 0)
    return to->elem == from->elem && to->count == 0;
  if (to->rank <= 0)
    {
      ds_block_copy (to, 0, from, 0, 1);
      return TRUE;
    }

  g_autoptr (DsArena) arena = ds_arena_new ();
  Mapping mapping = { to, from, get_width (to) };

  for (int axis = 0; axis < to->rank; axis++)
    {
      mapping.offsets[axis] = ds_arena_array (arena, gint32, to->dims[axis]);
      if (!list_offsets (&mapping, axis, axes != NULL ? axes[axis] : axis, map, data))
        return FALSE;
    }
  map_axis (&mapping, 0, to->raw, from->raw);
  return TRUE;
}

gboolean
ds_block_broadcast (DsBlock *to, const DsBlock *from)
{
  int axes[DS_MAX_RANK] = { 0 };

  for (int axis = 0; axis < to->rank; axis++)
    {
      int source = axis + from->rank - to->rank;

      axes[axis] = source < 0 || from->dims[source] == 1 ? -1 : source;
      if (axes[axis] >= 0 && from->dims[source] != to->dims[axis])
        return FALSE;
    }
  return from->rank <= to->rank && ds_block_map (to, from, axes, NULL, NULL);
}
