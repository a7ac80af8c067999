/* Turns messages back into a file's bytes. protobuf-c cannot, as stashed fields must be spliced in.
 *
 * It writes from the end of the file to its start, so that a message's length is known when it is due. */
#include "export/encode.h"

#include "model/stash.h"
#include "model/text.h"
#include "model/visit.h"

enum
{
  CHUNK_SIZE = 128 * 1024,
  LONGEST_COPIED = CHUNK_SIZE / 8,
  N_RECENT_TYPES = 251,
};

/* Most tensors share their type's message with others, so its bytes are copied from where they are. */
typedef struct
{
  const ProtobufCMessage *message;
  const guint8 *bytes;
  gsize size;
} EncodedType;

typedef struct
{
  DsArena *arena;
  DsContent *content; /* its pieces are in reverse order until the end */
  guint8 *chunk;
  gsize start, end; /* of the bytes in `chunk` that are not a piece yet */
  EncodedType recent_types[N_RECENT_TYPES];
  gconstpointer file_nodes; /* a list whose bytes are those of the file at `node_span`, or NULL */
  const DsNodeSpan *node_span;
} Encoder;

static gint64
get_size (const Encoder *encoder)
{
  return encoder->content->size + (gint64) (encoder->end - encoder->start);
}

static void
flush (Encoder *encoder)
{
  if (encoder->start < encoder->end)
    ds_content_append (encoder->content, (DsPiece){ encoder->chunk + encoder->start,
                                                    .size = (gint64) (encoder->end - encoder->start) });
  encoder->end = encoder->start;
}

static void
put_piece (Encoder *encoder, DsPiece piece)
{
  flush (encoder);
  ds_content_append (encoder->content, piece);
}

static inline guint8 *
reserve (Encoder *encoder, gsize size)
{
  if (G_UNLIKELY (size > encoder->start))
    {
      flush (encoder);
      encoder->chunk = ds_arena_alloc (encoder->arena, CHUNK_SIZE);
      encoder->start = encoder->end = CHUNK_SIZE;
    }
  encoder->start -= size;
  return encoder->chunk + encoder->start;
}

/* Long runs are not copied, so `bytes` must last as long as the arena. */
static inline void
put_bytes (Encoder *encoder, gconstpointer bytes, gsize size)
{
  if (size > LONGEST_COPIED)
    put_piece (encoder, (DsPiece){ bytes, .size = (gint64) size });
  else if (size > 0)
    memcpy (reserve (encoder, size), bytes, size);
}

static inline void
put_varint (Encoder *encoder, guint64 value)
{
  ds_wire_write_varint (reserve (encoder, value < 0x80 ? 1 : (g_bit_storage (value) + 6) / 7), value);
}

static void
put_string (Encoder *encoder, const char *text)
{
  gsize length = strlen (text);
  g_autoptr (GString) bytes = ds_text_unescape (text, length);

  if (bytes != NULL)
    put_bytes (encoder, ds_arena_copy (encoder->arena, bytes->str, bytes->len), bytes->len);
  else
    put_bytes (encoder, text, length);
}

static void put_fields (Encoder *encoder, const ProtobufCMessage *message);

static inline void
put_message (Encoder *encoder, const ProtobufCMessage *message)
{
  if (message->descriptor != &onnx__type_proto__descriptor)
    {
      put_fields (encoder, message);
      return;
    }

  EncodedType *recent = &encoder->recent_types[GPOINTER_TO_SIZE (message) % N_RECENT_TYPES];
  guint n_pieces = encoder->content->pieces->len;
  gint64 size_before = get_size (encoder);

  if (recent->message == message)
    put_bytes (encoder, recent->bytes, recent->size);
  else
    {
      put_fields (encoder, message);
      if (encoder->content->pieces->len == n_pieces && encoder->chunk != NULL)
        *recent = (EncodedType){ message, encoder->chunk + encoder->start, get_size (encoder) - size_before };
    }
}

/* Writes a value without its tag or length. Only the types in our schema are known. */
static inline ProtobufCWireType
put_value (Encoder *encoder, ProtobufCType type, gconstpointer values, gsize index)
{
  switch (type)
    {
    case PROTOBUF_C_TYPE_MESSAGE:
      put_message (encoder, ((const ProtobufCMessage *const *) values)[index]);
      return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    case PROTOBUF_C_TYPE_STRING:
      put_string (encoder, ((const char *const *) values)[index]);
      return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    case PROTOBUF_C_TYPE_BYTES:
      put_bytes (encoder, ((const ProtobufCBinaryData *) values)[index].data,
                 ((const ProtobufCBinaryData *) values)[index].len);
      return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    case PROTOBUF_C_TYPE_FLOAT:
      put_bytes (encoder, &(guint32){ GUINT32_TO_LE (((const guint32 *) values)[index]) }, sizeof (guint32));
      return PROTOBUF_C_WIRE_TYPE_32BIT;
    case PROTOBUF_C_TYPE_DOUBLE:
      put_bytes (encoder, &(guint64){ GUINT64_TO_LE (((const guint64 *) values)[index]) }, sizeof (guint64));
      return PROTOBUF_C_WIRE_TYPE_64BIT;
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_ENUM:
      put_varint (encoder, (guint64) (gint64) ((const gint32 *) values)[index]);
      return PROTOBUF_C_WIRE_TYPE_VARINT;
    default:
      put_varint (encoder, ((const guint64 *) values)[index]);
      return PROTOBUF_C_WIRE_TYPE_VARINT;
    }
}

/* `size_before` is the size of the output before the field's payload was written. */
static inline void
put_header (Encoder *encoder, guint32 number, ProtobufCWireType type, gint64 size_before)
{
  if (type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
    put_varint (encoder, get_size (encoder) - size_before);
  put_varint (encoder, ds_wire_tag (number, type));
}

static void
put_values (Encoder *encoder, const ProtobufCFieldDescriptor *field, gconstpointer values, gsize count)
{
  if (encoder->node_span != NULL && values == encoder->file_nodes)
    {
      const DsNodeSpan *span = encoder->node_span;

      put_piece (encoder, (DsPiece){ .offset = span->start, .size = span->end - span->start });
      return;
    }

  gboolean is_packed = field->flags & PROTOBUF_C_FIELD_FLAG_PACKED;
  gint64 size_before = get_size (encoder);

  for (gsize i = count; i-- > 0;)
    {
      if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        ds_messages_prefetch (values, count, i - DS_PREFETCH_DISTANCE);

      ProtobufCWireType type = put_value (encoder, field->type, values, i);

      if (is_packed)
        continue;
      put_header (encoder, field->id, type, size_before);
      size_before = get_size (encoder);
    }
  if (is_packed)
    put_header (encoder, field->id, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED, size_before);
}

/* Writes what is stashed of the field `known` or, if that is NULL, all fields that the schema lacks. */
static void
put_unknown_fields (Encoder *encoder, const ProtobufCMessage *message, const ProtobufCFieldDescriptor *known)
{
  for (guint i = message->n_unknown_fields; i-- > 0;)
    {
      const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
      DsStash stash;

      if (ds_stash_read (field, &stash))
        {
          if (protobuf_c_message_descriptor_get_field (message->descriptor, (guint) stash.number) == known)
            put_piece (encoder, (DsPiece){ .offset = stash.start, .size = stash.end - stash.start });
        }
      else if (known == NULL)
        {
          put_bytes (encoder, field->data, field->len);
          put_varint (encoder, ds_wire_tag (field->tag, field->wire_type));
        }
    }
}

static void
put_fields (Encoder *encoder, const ProtobufCMessage *message)
{
  const ProtobufCMessageDescriptor *descriptor = message->descriptor;
  gboolean has_unknown = message->n_unknown_fields > 0;

  if (has_unknown)
    put_unknown_fields (encoder, message, NULL);
  for (guint i = descriptor->n_fields; i-- > 0;)
    {
      gsize count;
      gconstpointer values = ds_message_get_values (message, &descriptor->fields[i], &count);

      if (has_unknown)
        put_unknown_fields (encoder, message, &descriptor->fields[i]);
      if (count > 0)
        put_values (encoder, &descriptor->fields[i], values, count);
    }
}

DsContent *
ds_encode_model (DsArena *arena, const DsModel *model, const Onnx__ModelProto *proto)
{
  g_autoptr (DsContent) reversed = ds_content_new (model);
  Encoder encoder = { arena, reversed };
  DsContent *content = ds_content_new (model);

  encoder.node_span = ds_model_find_node_span (model, proto);
  encoder.file_nodes = encoder.node_span != NULL ? proto->graph->node : NULL;
  put_fields (&encoder, &proto->base);
  flush (&encoder);
  for (guint i = reversed->pieces->len; i-- > 0;)
    ds_content_append (content, g_array_index (reversed->pieces, DsPiece, i));
  return content;
}
