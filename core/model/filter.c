/* The pre-filter: one walk over a file's fields, steered by the schema, that skips the weights. */
#include "model/filter.h"

#include "base/arena.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "model/stash.h"
#include "model/text.h"
#include "onnx.pb-c.h"

#include <dimscope/types.h>

enum
{
  WINDOW_SIZE = 32 * 1024,
  MIB = 1024 * 1024,

  /* A tensor whose elements are followed is smaller than this, however it is encoded. */
  LARGE_PAYLOAD = 16 * DS_MAX_ITEMS,

  /* For other fields that no rule reads, such as a compiled engine in an attribute. */
  LARGE_BYTES = MIB,

  /* A level of graphs is three messages. The rest is for the types inside the deepest graph. */
  MAX_DEPTH = 3 * DS_MAX_NESTING + 32,

  /* A message's length is only known at its end, so it is padded to a fixed size. */
  LENGTH_SIZE = 5,
};

typedef struct
{
  const DsSource *source;
  GCancellable *cancellable;
  GError **error;
  guint8 *window;
  gint64 window_start, window_end;
  DsArena *arena; /* holds `out` alone */
  guint8 *out;
  gsize size, used; /* of `out` */
  gboolean has_parts;
  DsNodeSpan nodes;
  gboolean has_scattered_nodes;
  guint n_data_entries; /* messages inside tensors, as those that name a data file are */
} Filter;

static gboolean
fail_too_large (Filter *filter)
{
  g_set_error (filter->error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("%s has more than %d MiB of nodes, names and attributes, which is the limit."),
               ds_source_get_name (filter->source), DS_MAX_STRUCTURE_MIB);
  return FALSE;
}

static gboolean
fail_framing (Filter *filter, gint64 offset, gboolean is_truncated)
{
  g_autofree char *size = g_format_size_full (ds_source_get_size (filter->source), G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *place = g_strdup_printf ("%" G_GINT64_FORMAT, offset);

  if (is_truncated)
    g_set_error (
        filter->error, DS_ERROR, DS_ERROR_NOT_A_MODEL,
        _ ("%s is truncated: it ends after %s, in the middle of the model. Download or copy it again."),
        ds_source_get_name (filter->source), size);
  else
    g_set_error (filter->error, DS_ERROR, DS_ERROR_NOT_A_MODEL,
                 _ ("%s is damaged, or is not an ONNX model: byte %s starts no valid field."),
                 ds_source_get_name (filter->source), place);
  return FALSE;
}

static void
resize (Filter *filter, gsize size)
{
  DsArena *arena = ds_arena_new ();
  guint8 *out = ds_arena_alloc (arena, size);

  if (filter->used > 0)
    memcpy (out, filter->out, filter->used);
  g_clear_pointer (&filter->arena, ds_arena_free);
  filter->arena = arena;
  filter->out = out;
  filter->size = size;
}

/* Returns a place for `size` more bytes of output. */
static inline guint8 *
reserve (Filter *filter, guint64 size)
{
  if (G_UNLIKELY (size > filter->size - filter->used))
    {
      if (size > (gsize) DS_MAX_STRUCTURE_MIB * MIB - filter->used)
        {
          fail_too_large (filter);
          return NULL;
        }
      resize (filter, MIN (MAX (filter->used + size, 2 * filter->used), (gsize) DS_MAX_STRUCTURE_MIB * MIB));
    }
  filter->used += size;
  return filter->out + filter->used - size;
}

static gboolean
move_window (Filter *filter, gint64 offset)
{
  filter->window_start = offset;
  filter->window_end = MIN (offset + WINDOW_SIZE, ds_source_get_size (filter->source));
  return !g_cancellable_set_error_if_cancelled (filter->cancellable, filter->error)
         && ds_source_read (filter->source, offset, filter->window, filter->window_end - offset,
                            filter->error);
}

/* Returns up to WINDOW_SIZE bytes of the source, which are valid until the next call. */
static inline const guint8 *
fetch (Filter *filter, gint64 offset, gint64 size)
{
  if (G_UNLIKELY (offset < filter->window_start || offset + size > filter->window_end)
      && !move_window (filter, offset))
    return NULL;
  return filter->window + (offset - filter->window_start);
}

static inline gboolean
read_field (Filter *filter, gint64 offset, gint64 end, int depth, DsWireField *field)
{
  const guint8 *bytes = fetch (filter, offset, MIN (end - offset, DS_WIRE_MAX_HEADER));

  if (bytes == NULL)
    return FALSE;

  DsWireResult result = ds_wire_read_field (bytes, end - offset, field);
  return result == DS_WIRE_OK || fail_framing (filter, offset, result == DS_WIRE_SHORT && depth == 0);
}

static inline gint64
field_size (const DsWireField *field)
{
  return (gint64) (field->header_size + field->payload_size);
}

/* Returns the copy. */
static inline guint8 *
copy_field (Filter *filter, gint64 offset, const DsWireField *field)
{
  gint64 size = field_size (field);
  guint8 *copy = reserve (filter, size);

  if (copy == NULL)
    return NULL;
  if (size > WINDOW_SIZE)
    return ds_source_read (filter->source, offset, copy, size, filter->error) ? copy : NULL;

  const guint8 *bytes = fetch (filter, offset, size);
  return bytes != NULL ? memcpy (copy, bytes, size) : NULL;
}

static gboolean
put_bytes (Filter *filter, gconstpointer bytes, gsize size)
{
  guint8 *place = reserve (filter, size);

  if (place != NULL)
    memcpy (place, bytes, size);
  return place != NULL;
}

static gboolean
put_field (Filter *filter, guint32 number, gconstpointer payload, gsize size)
{
  guint8 header[DS_WIRE_MAX_HEADER];
  guint length = ds_wire_write_varint (header, ds_wire_tag (number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED));

  length += ds_wire_write_varint (header + length, size);
  return put_bytes (filter, header, length) && put_bytes (filter, payload, size);
}

static gboolean
filter_string (Filter *filter, gint64 offset, const DsWireField *field)
{
  const guint8 *copy = copy_field (filter, offset, field);

  if (copy == NULL || ds_text_is_clean (copy + field->header_size, field->payload_size))
    return copy != NULL;
  if (field->payload_size > (guint64) DS_MAX_STRUCTURE_MIB * MIB / 8)
    return fail_too_large (filter);

  g_autoptr (GString) text = ds_text_escape (copy + field->header_size, field->payload_size);
  filter->used -= field_size (field);
  return put_field (filter, field->number, text->str, text->len);
}

/* Extends the run in `stash` if it ends at `offset`, and otherwise starts a new one. */
static gboolean
stash_field (Filter *filter, gint64 offset, const DsWireField *field, DsStash *stash)
{
  gboolean extends =
      stash->end == offset && stash->number == field->number && field->number != DS_PAYLOAD_RAW;

  if (!extends)
    *stash = (DsStash){ .number = field->number, .start = offset };
  stash->n_fields++;
  stash->end = offset + field_size (field);
  stash->payload_size += (gint64) field->payload_size;
  if (!extends)
    return put_field (filter, DS_STASH_NUMBER, stash, sizeof *stash);
  memcpy (filter->out + filter->used - sizeof *stash, stash, sizeof *stash);
  return TRUE;
}

static gboolean
is_payload (guint32 number)
{
  return (number >= DS_PAYLOAD_FLOATS && number <= DS_PAYLOAD_INT64S)
         || (number >= DS_PAYLOAD_RAW && number <= DS_PAYLOAD_UINT64S);
}

static gboolean
weigh_tensor (Filter *filter, gint64 offset, gint64 end, gboolean *is_large)
{
  gint64 size = 0;

  for (DsWireField field = { 0 }; offset < end && size <= LARGE_PAYLOAD; offset += field_size (&field))
    {
      if (!read_field (filter, offset, end, 1, &field))
        return FALSE;
      if (is_payload (field.number))
        size += field_size (&field);
    }
  *is_large = size > LARGE_PAYLOAD;
  return TRUE;
}

static gboolean
stays_in_source (const DsWireField *field, const ProtobufCFieldDescriptor *known, gboolean in_large_tensor)
{
  if (in_large_tensor && is_payload (field->number))
    return TRUE;
  if (known == NULL)
    return field->number == DS_STASH_NUMBER || field->payload_size > LARGE_BYTES;
  return field->payload_size > LARGE_BYTES && known->type == PROTOBUF_C_TYPE_BYTES
         && known->label != PROTOBUF_C_LABEL_REPEATED;
}

/* Most fields are numbered without gaps. */
static inline const ProtobufCFieldDescriptor *
find_field (const ProtobufCMessageDescriptor *descriptor, guint32 number)
{
  if (number <= descriptor->n_fields && descriptor->fields[number - 1].id == number)
    return &descriptor->fields[number - 1];
  return protobuf_c_message_descriptor_get_field (descriptor, number);
}

static gboolean filter_fields (Filter *filter, const ProtobufCMessageDescriptor *descriptor, gint64 offset,
                               gint64 end, int depth);

static gboolean
filter_message (Filter *filter, const ProtobufCMessageDescriptor *descriptor, gint64 offset,
                const DsWireField *field, int depth)
{
  guint8 header[DS_WIRE_MAX_HEADER] = { 0 };
  guint tag_size = ds_wire_write_varint (header, ds_wire_tag (field->number, field->type));

  if (depth > MAX_DEPTH)
    {
      g_set_error (filter->error, DS_ERROR, DS_ERROR_LIMIT,
                   _ ("%s has graphs or types nested more than %d deep, which is the limit."),
                   ds_source_get_name (filter->source), DS_MAX_NESTING);
      return FALSE;
    }
  if (!put_bytes (filter, header, tag_size + LENGTH_SIZE))
    return FALSE;

  gsize start = filter->used;
  if (!filter_fields (filter, descriptor, offset + field->header_size, offset + field_size (field), depth))
    return FALSE;

  guint8 *length = filter->out + start - LENGTH_SIZE;
  for (int i = 0; i < LENGTH_SIZE; i++)
    length[i] = (((filter->used - start) >> (7 * i)) & 0x7f) | (i < LENGTH_SIZE - 1 ? 0x80 : 0);
  return TRUE;
}

static gboolean
filter_main_node (Filter *filter, gint64 offset, const DsWireField *field)
{
  guint n_data_entries = filter->n_data_entries;

  if (filter->nodes.end == 0)
    filter->nodes.start = offset;
  else if (filter->nodes.end != offset)
    filter->has_scattered_nodes = TRUE;
  filter->nodes.end = offset + field_size (field);

  gboolean ok = filter_message (filter, &onnx__node_proto__descriptor, offset, field, 2);

  filter->nodes.names_data_file |= filter->n_data_entries != n_data_entries;
  return ok;
}

static gboolean
filter_fields (Filter *filter, const ProtobufCMessageDescriptor *descriptor, gint64 offset, gint64 end,
               int depth)
{
  gboolean in_large_tensor = FALSE;
  guint64 seen = 0; /* a bit for each singular message */
  DsStash stash = { 0 };

  if (descriptor == &onnx__tensor_proto__descriptor && end - offset > LARGE_PAYLOAD
      && !weigh_tensor (filter, offset, end, &in_large_tensor))
    return FALSE;

  for (DsWireField field = { 0 }; offset < end; offset += field_size (&field))
    {
      if (!read_field (filter, offset, end, depth, &field))
        return FALSE;

      const ProtobufCFieldDescriptor *known = find_field (descriptor, field.number);
      gboolean has_length = known != NULL && field.type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
      gboolean ok;

      if (has_length && known->type == PROTOBUF_C_TYPE_STRING)
        ok = filter_string (filter, offset, &field);
      else if (has_length && known->type == PROTOBUF_C_TYPE_MESSAGE)
        {
          guint64 bit = (guint64) (known->label != PROTOBUF_C_LABEL_REPEATED) << field.number;

          filter->has_parts |= (seen & bit) != 0;
          seen |= bit;
          filter->n_data_entries += descriptor == &onnx__tensor_proto__descriptor;
          ok = depth == 1 && descriptor == &onnx__graph_proto__descriptor
                       && known->descriptor == &onnx__node_proto__descriptor
                   ? filter_main_node (filter, offset, &field)
                   : filter_message (filter, known->descriptor, offset, &field, depth + 1);
        }
      else if (stays_in_source (&field, known, in_large_tensor))
        ok = stash_field (filter, offset, &field, &stash);
      else
        ok = copy_field (filter, offset, &field) != NULL;
      if (!ok)
        return FALSE;
    }
  return TRUE;
}

GBytes *
ds_filter_model (const DsSource *source, DsNodeSpan *nodes, GCancellable *cancellable, GError **error)
{
  gint64 size = ds_source_get_size (source);
  g_autofree guint8 *window = g_malloc (WINDOW_SIZE);
  Filter filter = { source, cancellable, error, window };

  resize (&filter, MIN (size, 4 * MIB) * 3 / 2);

  gboolean ok = filter_fields (&filter, &onnx__model_proto__descriptor, 0, size, 0);
  g_autoptr (DsArena) arena = filter.arena;

  if (!ok)
    return NULL;
  if (!filter.has_parts && !filter.has_scattered_nodes)
    *nodes = filter.nodes;
  if (filter.has_parts)
    return g_byte_array_free_to_bytes (ds_merge_model (&(GByteArray){ filter.out, (guint) filter.used }));
  return g_bytes_new_with_free_func (filter.out, filter.used, (GDestroyNotify) ds_arena_free,
                                     g_steal_pointer (&arena));
}
