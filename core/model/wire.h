/* The framing of protobuf fields, for the passes that run around protobuf-c. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>

enum
{
  DS_WIRE_MAX_VARINT = 10,
  DS_WIRE_MAX_HEADER = 2 * DS_WIRE_MAX_VARINT,
  DS_WIRE_MAX_NUMBER = (1 << 29) - 1,
};

/* The value of a varint counts as payload. */
typedef struct
{
  guint32 number;
  ProtobufCWireType type;
  guint header_size;
  guint64 payload_size;
} DsWireField;

typedef enum
{
  DS_WIRE_OK,
  DS_WIRE_SHORT, /* the bytes end too soon */
  DS_WIRE_INVALID,
} DsWireResult;

/* Returns the varint's size, or 0 if it does not end within `length` bytes. */
static inline guint
ds_wire_read_varint (const guint8 *bytes, gsize length, guint64 *value)
{
  *value = 0;
  for (guint i = 0; i < MIN (length, DS_WIRE_MAX_VARINT); i++)
    {
      *value |= (guint64) (bytes[i] & 0x7f) << (7 * i);
      if (bytes[i] < 0x80)
        return i + 1;
    }
  return 0;
}

/* Returns the number of bytes written. */
static inline guint
ds_wire_write_varint (guint8 *bytes, guint64 value)
{
  guint size = 0;

  for (; value >= 0x80; value >>= 7)
    bytes[size++] = (guint8) (value | 0x80);
  bytes[size++] = (guint8) value;
  return size;
}

static inline guint64
ds_wire_tag (guint32 number, ProtobufCWireType type)
{
  return (guint64) number << 3 | type;
}

/* Reads the start of a field that must end within `room` bytes, of which it looks at DS_WIRE_MAX_HEADER. */
static inline DsWireResult
ds_wire_read_field (const guint8 *bytes, guint64 room, DsWireField *field)
{
  /* Nearly every field of a model has a tag and a length, or a value, of one byte each. */
  if (G_LIKELY (room >= 2 && (bytes[0] | bytes[1]) < 0x80 && bytes[0] >= 1 << 3))
    {
      *field = (DsWireField){ bytes[0] >> 3, (ProtobufCWireType) (bytes[0] & 7), 1, 1 };
      if (field->type == PROTOBUF_C_WIRE_TYPE_VARINT)
        return DS_WIRE_OK;
      if (field->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        {
          field->header_size = 2;
          field->payload_size = bytes[1];
          return field->payload_size <= room - 2 ? DS_WIRE_OK : DS_WIRE_SHORT;
        }
    }

  guint64 tag, value;
  guint tag_size = ds_wire_read_varint (bytes, room, &tag);
  guint value_size = 1;

  if (tag_size == 0)
    return room < DS_WIRE_MAX_VARINT ? DS_WIRE_SHORT : DS_WIRE_INVALID;
  if (tag >> 3 == 0 || tag >> 3 > DS_WIRE_MAX_NUMBER)
    return DS_WIRE_INVALID;

  *field = (DsWireField){ (guint32) (tag >> 3), (ProtobufCWireType) (tag & 7), tag_size };
  switch (field->type)
    {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
      field->payload_size = value_size = ds_wire_read_varint (bytes + tag_size, room - tag_size, &value);
      break;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
      value_size = ds_wire_read_varint (bytes + tag_size, room - tag_size, &field->payload_size);
      field->header_size += value_size;
      break;
    case PROTOBUF_C_WIRE_TYPE_32BIT:
      field->payload_size = sizeof (guint32);
      break;
    case PROTOBUF_C_WIRE_TYPE_64BIT:
      field->payload_size = sizeof (guint64);
      break;
    default:
      return DS_WIRE_INVALID;
    }
  if (value_size == 0)
    return room - tag_size < DS_WIRE_MAX_VARINT ? DS_WIRE_SHORT : DS_WIRE_INVALID;
  return field->payload_size <= room - field->header_size ? DS_WIRE_OK : DS_WIRE_SHORT;
}
