/* Reads the elements of constants, from whichever field or file holds them. */
#include "model/payload.h"

#include "base/limits.h"
#include "model/external.h"
#include "model/numbers.h"
#include "model/stash.h"

/* The field that holds the elements of a type when they are not raw. */
typedef struct
{
  DsPayloadField number;
  gint64 count; /* of the values that are in memory */
  gint64 expected;
  int least_size, most_size; /* of one value in the file */
} TypedField;

static TypedField
get_typed_field (const Onnx__TensorProto *tensor, DsElem elem, gint64 count, gint64 size)
{
  switch (elem)
    {
    case DS_ELEM_FLOAT:
    case DS_ELEM_COMPLEX64:
      return (TypedField){ DS_PAYLOAD_FLOATS, (gint64) tensor->n_float_data, size / 4, 4, 4 };
    case DS_ELEM_DOUBLE:
    case DS_ELEM_COMPLEX128:
      return (TypedField){ DS_PAYLOAD_DOUBLES, (gint64) tensor->n_double_data, size / 8, 8, 8 };
    case DS_ELEM_INT64:
      return (TypedField){ DS_PAYLOAD_INT64S, (gint64) tensor->n_int64_data, count, 1, DS_WIRE_MAX_VARINT };
    case DS_ELEM_UINT32:
    case DS_ELEM_UINT64:
      return (TypedField){ DS_PAYLOAD_UINT64S, (gint64) tensor->n_uint64_data, count, 1, DS_WIRE_MAX_VARINT };
    case DS_ELEM_STRING:
      return (TypedField){ DS_PAYLOAD_STRINGS, (gint64) tensor->n_string_data, count };
    default: /* types below 8 bits share their values */
      return (TypedField){ DS_PAYLOAD_INT32S, (gint64) tensor->n_int32_data, MIN (count, size), 1,
                           DS_WIRE_MAX_VARINT };
    }
}

/* Stashed varints are not counted, which would mean reading them, so only their size is checked. */
static gboolean
has_right_length (const Onnx__TensorProto *tensor, TypedField field, gint64 size)
{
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
    return raw_size == size;
  return least <= field.expected && field.expected <= most;
}

static void
decode_raw (const guint8 *bytes, DsElem elem, guint count, DsNumber *numbers)
{
  gsize width = ds_elem_bits (elem) / 8;

  for (guint i = 0; i < count; i++)
    {
      guint64 bits = 0;

      memcpy (&bits, bytes + i * width, width);
      numbers[i] = ds_number_from_bits (GUINT64_FROM_LE (bits), elem);
    }
}

static DsNumber
decode_typed (const Onnx__TensorProto *tensor, DsPayloadField field, DsElem elem, guint index)
{
  switch (field)
    {
    case DS_PAYLOAD_FLOATS:
      return (DsNumber){ .real = tensor->float_data[index] };
    case DS_PAYLOAD_DOUBLES:
      return (DsNumber){ .real = tensor->double_data[index] };
    case DS_PAYLOAD_INT64S:
      return (DsNumber){ .integer = tensor->int64_data[index] };
    case DS_PAYLOAD_UINT64S:
      return ds_number_from_bits (tensor->uint64_data[index], elem);
    default:
      return ds_number_from_bits ((guint32) tensor->int32_data[index], elem);
    }
}

static DsReadResult
read_inline (const Onnx__TensorProto *tensor, DsElem elem, gint64 count, gint64 size, DsNumber *numbers)
{
  TypedField field = get_typed_field (tensor, elem, count, size);

  if (!has_right_length (tensor, field, size))
    return DS_READ_MALFORMED;
  if (numbers == NULL)
    return DS_READ_SKIPPED;

  if ((gint64) tensor->raw_data.len == size)
    decode_raw (tensor->raw_data.data, elem, count, numbers);
  else if (field.count == count)
    for (guint i = 0; i < count; i++)
      numbers[i] = decode_typed (tensor, field.number, elem, i);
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
  TypedField typed = get_typed_field (tensor, ds_elem_from_number (tensor->data_type), 0, 0);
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

static GBytes *
read_range (const DsSource *source, gint64 offset, gint64 size)
{
  g_autofree guint8 *bytes = g_malloc (size);

  if (source == NULL || !ds_source_read (source, offset, bytes, size, NULL))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&bytes), size);
}

static GBytes *
encode_typed (const Onnx__TensorProto *tensor, DsElem elem, gint64 count, gint64 size)
{
  TypedField field = get_typed_field (tensor, elem, count, size);

  if (field.count != count || !ds_elem_is_plain (elem))
    return NULL;

  guint8 *bytes = g_malloc (size);
  for (guint i = 0; i < count; i++)
    ds_number_store (decode_typed (tensor, field.number, elem, i), elem, bytes, i);
  return g_bytes_new_take (bytes, size);
}

/* For elements that stayed in the source, in any form but the raw one. */
static GBytes *
load_typed (const DsModel *model, const DsStash *stash, DsElem elem, gint64 count, gint64 size)
{
  g_autoptr (GBytes) fields = read_range (model->source, stash->start, stash->end - stash->start);
  Onnx__TensorProto *loaded = fields != NULL ? onnx__tensor_proto__unpack (NULL, g_bytes_get_size (fields),
                                                                           g_bytes_get_data (fields, NULL))
                                             : NULL;
  GBytes *bytes = loaded != NULL ? encode_typed (loaded, elem, count, size) : NULL;

  onnx__tensor_proto__free_unpacked (loaded, NULL);
  return bytes;
}

GBytes *
ds_model_read_payload (const DsModel *model, const Onnx__TensorProto *tensor, gsize most)
{
  DsElem elem = ds_elem_from_number (tensor->data_type);
  gint64 count = ds_tensor_proto_count (tensor);
  gint64 size = ds_tensor_proto_byte_size (tensor);
  gint64 offset, length;
  DsStash stash;

  if (size < 0 || (gsize) size > most || ds_elem_bits (elem) == 0)
    return NULL;
  if (ds_tensor_proto_location (tensor) != NULL)
    {
      g_autoptr (DsSource) file = ds_external_open (model, ds_tensor_proto_location (tensor), NULL);

      return ds_tensor_proto_get_range (tensor, &offset, &length) ? read_range (file, offset, size) : NULL;
    }
  if ((gint64) tensor->raw_data.len == size)
    return g_bytes_new (tensor->raw_data.data, size);
  if (ds_tensor_proto_find_stashed (tensor, &offset))
    return read_range (model->source, offset, size);

  TypedField field = get_typed_field (tensor, elem, count, size);
  if (!has_right_length (tensor, field, size))
    return NULL;
  for (guint i = 0; i < tensor->base.n_unknown_fields; i++)
    if (ds_stash_read (&tensor->base.unknown_fields[i], &stash) && stash.number == field.number)
      return load_typed (model, &stash, elem, count, size);
  return encode_typed (tensor, elem, count, size);
}
