/* Reads a constant to see whether it follows a pattern along one axis, which then gives it any length. */
#include "edit/dynamic/trial.h"

#include <string.h>

enum
{
  MOST_BYTES = 64 << 20,
};

typedef struct
{
  const guint8 *bytes;
  DsElem elem;
  gsize width;              /* of an element, in bytes */
  gsize outer, size, inner; /* elements before the axis, along it and after it */
} Contents;

static const guint8 *
find_slice (const Contents *contents, gsize outer, gsize place)
{
  return contents->bytes + (outer * contents->size + place) * contents->inner * contents->width;
}

static gboolean
repeats (const Contents *contents, gsize period)
{
  gsize length = (contents->size - period) * contents->inner * contents->width;

  for (gsize outer = 0; outer < contents->outer; outer++)
    if (memcmp (find_slice (contents, outer, 0), find_slice (contents, outer, period), length) != 0)
      return FALSE;
  return TRUE;
}

static double
read_number (const Contents *contents, const guint8 *at)
{
  guint64 bits = 0;
  float real;

  for (gsize i = 0; i < contents->width; i++)
    bits |= (guint64) at[i] << 8 * i;
  if (contents->elem == DS_ELEM_INT64)
    return (double) (gint64) bits;
  if (contents->elem == DS_ELEM_INT32)
    return (gint32) bits;
  memcpy (&real, &(guint32){ (guint32) bits }, sizeof real);
  return real;
}

static gboolean
counts_up (const Contents *contents)
{
  if (contents->elem != DS_ELEM_INT64 && contents->elem != DS_ELEM_INT32 && contents->elem != DS_ELEM_FLOAT)
    return FALSE;
  for (gsize outer = 0; outer < contents->outer; outer++)
    for (gsize place = 1; place < contents->size; place++)
      for (gsize at = 0; at < contents->inner * contents->width; at += contents->width)
        if (read_number (contents, find_slice (contents, outer, place) + at)
            != read_number (contents, find_slice (contents, outer, 0) + at) + (double) place)
          return FALSE;
  return TRUE;
}

const Onnx__TensorProto *
ds_tensor_find_constant (const DsTensor *tensor)
{
  if (tensor->producer == NULL || !ds_node_is (tensor->producer, "Constant"))
    return tensor->role == DS_ROLE_CONSTANT ? tensor->initializer : NULL;

  const Onnx__AttributeProto *value = ds_node_find_attribute (tensor->producer, "value");

  return value != NULL ? value->t : NULL;
}

DsPattern
ds_constant_find_pattern (const DsModel *model, const DsTensor *tensor, int axis, gint64 period)
{
  const Onnx__TensorProto *proto = ds_tensor_find_constant (tensor);
  g_autoptr (GBytes) payload = proto != NULL ? ds_model_read_payload (model, proto, MOST_BYTES) : NULL;

  if (payload == NULL || g_bytes_get_size (payload) == 0 || (gsize) axis >= proto->n_dims)
    return DS_PATTERN_NONE;

  DsElem elem = ds_elem_from_number (proto->data_type);
  Contents contents = {
    g_bytes_get_data (payload, NULL), elem, ds_elem_bits (elem) / 8, 1, proto->dims[axis], 1
  };

  if (contents.width == 0 || period < 1 || period >= proto->dims[axis])
    return DS_PATTERN_NONE;
  for (int other = 0; other < (int) proto->n_dims; other++)
    if (other != axis)
      *(other < axis ? &contents.outer : &contents.inner) *= proto->dims[other];
  if (repeats (&contents, period))
    return DS_PATTERN_REPEATS;
  return period == 1 && counts_up (&contents) ? DS_PATTERN_COUNTS : DS_PATTERN_NONE;
}
