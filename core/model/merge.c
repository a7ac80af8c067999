/* Joins singular messages that come in parts, such as a graph to which a tool appended initializers. */
#include "model/filter.h"

#include "model/wire.h"
#include "onnx.pb-c.h"

typedef struct
{
  const guint8 *start;
  gsize size;
} Part;

static void merge_parts (GByteArray *out, const ProtobufCMessageDescriptor *descriptor, const Part *parts,
                         guint n_parts);

static void
put_message (GByteArray *out, const ProtobufCFieldDescriptor *known, const Part *parts, guint n_parts)
{
  g_autoptr (GByteArray) payload = g_byte_array_new ();
  guint8 header[DS_WIRE_MAX_HEADER];
  guint size = ds_wire_write_varint (header, ds_wire_tag (known->id, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED));

  merge_parts (payload, known->descriptor, parts, n_parts);
  size += ds_wire_write_varint (header + size, payload->len);
  g_byte_array_append (out, header, size);
  g_byte_array_append (out, payload->data, payload->len);
}

/* Setting one member of a oneof clears the others. */
static void
clear_rivals (const ProtobufCMessageDescriptor *descriptor, const ProtobufCFieldDescriptor *known,
              GArray **singular)
{
  for (guint i = 0; i < descriptor->n_fields; i++)
    if (known->flags & descriptor->fields[i].flags & PROTOBUF_C_FIELD_FLAG_ONEOF
        && &descriptor->fields[i] != known)
      g_clear_pointer (&singular[i], g_array_unref);
}

/* Writes the fields of `part`, except that singular messages are gathered by field in `singular`. */
static void
split_part (GByteArray *out, const ProtobufCMessageDescriptor *descriptor, Part part, GArray **singular)
{
  DsWireField field;

  while (ds_wire_read_field (part.start, part.size, &field) == DS_WIRE_OK)
    {
      const ProtobufCFieldDescriptor *known =
          protobuf_c_message_descriptor_get_field (descriptor, field.number);
      Part payload = { part.start + field.header_size, field.payload_size };
      gsize size = field.header_size + field.payload_size;

      if (known == NULL || known->type != PROTOBUF_C_TYPE_MESSAGE
          || field.type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        g_byte_array_append (out, part.start, size);
      else if (known->label == PROTOBUF_C_LABEL_REPEATED)
        put_message (out, known, &payload, 1);
      else
        {
          GArray **parts = &singular[known - descriptor->fields];

          clear_rivals (descriptor, known, singular);
          if (*parts == NULL)
            *parts = g_array_new (FALSE, FALSE, sizeof (Part));
          g_array_append_val (*parts, payload);
        }
      part = (Part){ part.start + size, part.size - size };
    }
}

static void
merge_parts (GByteArray *out, const ProtobufCMessageDescriptor *descriptor, const Part *parts, guint n_parts)
{
  g_autofree GArray **singular = g_new0 (GArray *, descriptor->n_fields);

  for (guint i = 0; i < n_parts; i++)
    split_part (out, descriptor, parts[i], singular);
  for (guint i = 0; i < descriptor->n_fields; i++)
    if (singular[i] != NULL)
      {
        put_message (out, &descriptor->fields[i], &g_array_index (singular[i], Part, 0), singular[i]->len);
        g_array_unref (singular[i]);
      }
}

GByteArray *
ds_merge_model (const GByteArray *bytes)
{
  GByteArray *out = g_byte_array_sized_new (bytes->len);

  merge_parts (out, &onnx__model_proto__descriptor, &(Part){ bytes->data, bytes->len }, 1);
  return out;
}
