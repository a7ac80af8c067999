/* Finds the field or file that holds the elements of a constant, and reads those of small ones. */
#include "model/payload.h"

#include "base/limits.h"
#include "model/external.h"
#include "model/numbers.h"

DsTypedField
ds_tensor_proto_get_typed_field (const Onnx__TensorProto *tensor)
{
  DsElem elem = ds_elem_from_number (tensor->data_type);
  gint64 count = ds_tensor_proto_count (tensor);
  gint64 size = ds_tensor_proto_byte_size (tensor);
  int width = MAX (ds_elem_bits (elem) / 8, 1);

  switch (elem)
    {
    case DS_ELEM_FLOAT:
    case DS_ELEM_COMPLEX64:
      return (DsTypedField){ DS_PAYLOAD_FLOATS, (gint64) tensor->n_float_data, size / 4, 4, 4, 4 };
    case DS_ELEM_DOUBLE:
    case DS_ELEM_COMPLEX128:
      return (DsTypedField){ DS_PAYLOAD_DOUBLES, (gint64) tensor->n_double_data, size / 8, 8, 8, 8 };
    case DS_ELEM_INT64:
      return (DsTypedField){
        DS_PAYLOAD_INT64S, (gint64) tensor->n_int64_data, count, 1, DS_WIRE_MAX_VARINT, width
      };
    case DS_ELEM_UINT32:
    case DS_ELEM_UINT64:
      return (DsTypedField){
        DS_PAYLOAD_UINT64S, (gint64) tensor->n_uint64_data, count, 1, DS_WIRE_MAX_VARINT, width
      };
    case DS_ELEM_STRING:
      return (DsTypedField){ DS_PAYLOAD_STRINGS, (gint64) tensor->n_string_data, count };
    default: /* types below 8 bits share their values */
      return (DsTypedField){ DS_PAYLOAD_INT32S,  (gint64) tensor->n_int32_data,
                             MIN (count, size),  1,
                             DS_WIRE_MAX_VARINT, width };
    }
}

guint64
ds_typed_field_get_bits (const Onnx__TensorProto *tensor, DsPayloadField field, gint64 index)
{
  guint32 narrow;
  guint64 wide;

  switch (field)
    {
    case DS_PAYLOAD_FLOATS:
      memcpy (&narrow, &tensor->float_data[index], sizeof narrow);
      return narrow;
    case DS_PAYLOAD_DOUBLES:
      memcpy (&wide, &tensor->double_data[index], sizeof wide);
      return wide;
    case DS_PAYLOAD_INT64S:
      return (guint64) tensor->int64_data[index];
    case DS_PAYLOAD_UINT64S:
      return tensor->uint64_data[index];
    default:
      return (guint32) tensor->int32_data[index];
    }
}

gboolean
ds_tensor_proto_has_right_length (const Onnx__TensorProto *tensor)
{
  DsTypedField field = ds_tensor_proto_get_typed_field (tensor);
  gint64 raw_size = tensor->has_raw_data ? (gint64) tensor->raw_data.len : -1;
  gint64 least = field.count;
  gint64 most = field.count;
  DsStash stash;

  for (guint i = 0; i < tensor->base.n_unknown_fields; i++)
    {
      if (!ds_stash_read (&tensor->base.unknown_fields[i], &stash))
        continue;
      if (stash.number == DS_PAYLOAD_RAW)
        raw_size = stash.payload_size;
      else if (stash.number == field.number)
        {
          least += field.most_size > 0 ? stash.payload_size / field.most_size : stash.n_fields;
          most += field.most_size > 0 ? stash.payload_size / field.least_size : stash.n_fields;
        }
    }
  if (raw_size > 0)
    return raw_size == ds_tensor_proto_byte_size (tensor);
  return least <= field.expected && field.expected <= most;
}

static void
decode_raw (const guint8 *bytes, DsElem elem, guint count, DsNumber *numbers)
{
  gsize width = ds_elem_bits (elem) / 8;

  for (guint i = 0; i < count; i++)
    numbers[i] = ds_number_from_bits (ds_bits_load (bytes + i * width, width), elem);
}

static DsReadResult
read_inline (const Onnx__TensorProto *tensor, DsElem elem, gint64 count, gint64 size, DsNumber *numbers)
{
  DsTypedField field = ds_tensor_proto_get_typed_field (tensor);

  if (!ds_tensor_proto_has_right_length (tensor))
    return DS_READ_MALFORMED;
  if (numbers == NULL)
    return DS_READ_SKIPPED;

  if ((gint64) tensor->raw_data.len == size)
    decode_raw (tensor->raw_data.data, elem, count, numbers);
  else if (field.count == count)
    for (guint i = 0; i < count; i++)
      numbers[i] = ds_number_from_bits (ds_typed_field_get_bits (tensor, field.number, i), elem);
  else
    return DS_READ_SKIPPED;
  return DS_READ_OK;
}

static DsReadResult
read_external (DsDataFiles *files, const Onnx__TensorProto *tensor, DsElem elem, gint64 size,
               DsNumber *numbers)
{
  guint8 bytes[DS_MAX_ITEMS * sizeof (DsNumber)];
  gint64 offset, length;

  if (!ds_tensor_proto_get_range (tensor, &offset, &length) || (length > 0 && length != size))
    return DS_READ_MALFORMED;
  if (numbers == NULL || size == 0)
    return numbers == NULL ? DS_READ_SKIPPED : DS_READ_OK;

  const DsSource *file = ds_data_files_get (files, ds_tensor_proto_location (tensor), NULL);
  if (file == NULL || !ds_source_read (file, offset, bytes, size, NULL))
    return DS_READ_MISSING;
  decode_raw (bytes, elem, size * 8 / ds_elem_bits (elem), numbers);
  return DS_READ_OK;
}

DsReadResult
ds_model_read_numbers (DsDataFiles *files, const Onnx__TensorProto *tensor, DsNumber *numbers, guint *count)
{
  DsElem elem = ds_elem_from_number (tensor->data_type);
  gint64 length = ds_tensor_proto_count (tensor);
  gint64 size = ds_tensor_proto_byte_size (tensor);

  *count = 0;
  if (size < 0)
    return DS_READ_MALFORMED;
  if (elem == DS_ELEM_UNKNOWN || tensor->segment != NULL)
    return DS_READ_SKIPPED;

  DsNumber *wanted = length <= DS_MAX_ITEMS && ds_elem_is_plain (elem) ? numbers : NULL;
  DsReadResult result = ds_tensor_proto_location (tensor) != NULL
                            ? read_external (files, tensor, elem, size, wanted)
                            : read_inline (tensor, elem, length, size, wanted);
  if (result != DS_READ_OK)
    return result;

  /* A DsNumber cannot hold the upper half of uint64. */
  for (gint64 i = 0; i < length && elem == DS_ELEM_UINT64; i++)
    if (numbers[i].integer < 0)
      return DS_READ_SKIPPED;
  *count = length;
  return DS_READ_OK;
}

gboolean
ds_tensor_proto_find_stashed (const Onnx__TensorProto *tensor, gint64 *offset)
{
  gint64 size = ds_tensor_proto_byte_size (tensor);
  DsTypedField typed = ds_tensor_proto_get_typed_field (tensor);
  DsStash stash;

  for (guint i = tensor->base.n_unknown_fields; i-- > 0;)
    if (ds_stash_read (&tensor->base.unknown_fields[i], &stash) && stash.n_fields == 1
        && stash.payload_size == size
        && (stash.number == DS_PAYLOAD_RAW || (stash.number == typed.number && typed.least_size > 1)))
      {
        *offset = stash.end - size;
        return TRUE;
      }
  return FALSE;
}

gboolean
ds_tensor_proto_stash (Onnx__TensorProto *tensor, DsArena *arena, DsSource *source, const guint8 *raw,
                       GError **error)
{
  gint64 size = ds_tensor_proto_byte_size (tensor);
  guint8 header[DS_WIRE_MAX_HEADER];
  gsize header_size =
      ds_wire_write_varint (header, ds_wire_tag (DS_PAYLOAD_RAW, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED));

  header_size += ds_wire_write_varint (header + header_size, size);

  gint64 start = ds_source_extend (source, header, header_size, raw, size, error);
  DsStash stash = { DS_PAYLOAD_RAW, 1, start, start + (gint64) header_size + size, size };
  ProtobufCMessageUnknownField field = { DS_STASH_NUMBER, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED, sizeof stash,
                                         ds_arena_copy (arena, &stash, sizeof stash) };

  tensor->base.unknown_fields = ds_arena_copy (arena, &field, sizeof field);
  tensor->base.n_unknown_fields = 1;
  return start >= 0;
}
