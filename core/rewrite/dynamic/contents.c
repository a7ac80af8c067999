/* Reads a constant to see whether it follows a pattern along one axis, which then gives it any length. */
#include "rewrite/dynamic/trial.h"

#include <math.h>
#include <string.h>

enum
{
  MOST_BYTES = 64 << 20,
  SMALLEST_TELLING_TRIANGLE = 3,
  SHORTEST_TELLING_GRID = 3,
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

static double
read_number (const Contents *contents, gsize place, gsize inner)
{
  const guint8 *at = find_slice (contents, 0, place) + inner * contents->width;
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

static const Onnx__TensorProto *
find_constant (const DsTensor *tensor)
{
  if (tensor->role != DS_ROLE_CONSTANT)
    return NULL;
  if (tensor->producer == NULL)
    return tensor->initializer;

  const Onnx__AttributeProto *value = ds_node_find_attribute (tensor->producer, "value");

  return value != NULL ? value->t : NULL;
}

/* The bytes that `contents` points into. NULL if they cannot be read, or the axis is too short to tell. */
static GBytes *
read_contents (const DsModel *model, const DsTensor *tensor, int axis, Contents *contents)
{
  const Onnx__TensorProto *proto = find_constant (tensor);
  g_autoptr (GBytes) payload = proto != NULL ? ds_model_read_payload (model, proto, MOST_BYTES) : NULL;

  if (payload == NULL || g_bytes_get_size (payload) == 0 || (gsize) axis >= proto->n_dims
      || proto->dims[axis] < 2)
    return NULL;

  DsElem elem = ds_elem_from_number (proto->data_type);

  *contents =
      (Contents){ g_bytes_get_data (payload, NULL), elem, ds_elem_bits (elem) / 8, 1, proto->dims[axis], 1 };
  for (int other = 0; other < (int) proto->n_dims; other++)
    if (other != axis)
      *(other < axis ? &contents->outer : &contents->inner) *= proto->dims[other];
  return contents->width > 0 ? g_steal_pointer (&payload) : NULL;
}

DsSpan
ds_span_of_factor (DsTrial *trial, int axis, DsParts parts, int part, int factor)
{
  DsFactors factors = parts.parts[part];

  return (DsSpan){ axis, ds_trial_old (trial, ds_parts_sum (parts, 0, part)).constant,
                   ds_trial_old (trial, ds_factors_product (factors, 0, factor)).constant,
                   ds_trial_old (trial, factors.factors[factor]).constant,
                   ds_trial_old (trial, ds_factors_product (factors, factor + 1, factors.count)).constant };
}

/* Whether one row of slices follows a pattern. */
typedef gboolean (*RowTest) (const Contents *row, gint64 stride);

static gboolean
row_repeats (const Contents *row, gint64 stride)
{
  return memcmp (row->bytes, find_slice (row, 0, 1), (row->size - 1) * row->inner * row->width) == 0;
}

static gboolean
row_counts (const Contents *row, gint64 stride)
{
  gboolean is_grid = row->elem == DS_ELEM_FLOAT && row->size >= SHORTEST_TELLING_GRID;

  if (row->elem != DS_ELEM_INT64 && row->elem != DS_ELEM_INT32 && row->elem != DS_ELEM_FLOAT)
    return FALSE;
  for (gsize i = 0; i < row->inner; i++)
    {
      double first = read_number (row, 0, i), step = read_number (row, 1, i) - first;

      if (step != 0 && step != (double) stride && !(is_grid && step > 0 && step == floor (step)))
        return FALSE;
      for (gsize place = 2; place < row->size; place++)
        if (read_number (row, place, i) != first + step * (double) place)
          return FALSE;
    }
  return TRUE;
}

static gboolean
test_rows (const DsModel *model, const DsTensor *tensor, DsSpan span, RowTest test, gint64 stride)
{
  Contents contents;
  g_autoptr (GBytes) payload = read_contents (model, tensor, span.axis, &contents);

  if (payload == NULL || span.size < 2 || span.start < 0 || span.outer < 1 || span.inner < 1
      || span.start + span.outer * span.size * span.inner > (gint64) contents.size)
    return FALSE;
  for (gsize outer = 0; outer < contents.outer; outer++)
    for (gint64 i = 0; i < span.outer; i++)
      {
        Contents row = { find_slice (&contents, outer, span.start + i * span.size * span.inner),
                         contents.elem,
                         contents.width,
                         1,
                         span.size,
                         span.inner * contents.inner };

        if (!test (&row, stride))
          return FALSE;
      }
  return TRUE;
}

gboolean
ds_constant_repeats (const DsModel *model, const DsTensor *tensor, DsSpan span)
{
  return test_rows (model, tensor, span, row_repeats, 0);
}

gboolean
ds_constant_counts (const DsModel *model, const DsTensor *tensor, DsSpan span, gint64 stride)
{
  return test_rows (model, tensor, span, row_counts, stride);
}

gboolean
ds_constant_is_triangle (const DsModel *model, const DsTensor *tensor, int axis)
{
  const Onnx__TensorProto *proto = find_constant (tensor);
  int rows = proto != NULL ? (int) proto->n_dims - 2 : -1;
  Contents contents;
  g_autoptr (GBytes) payload =
      rows >= 0 && axis >= rows ? read_contents (model, tensor, rows, &contents) : NULL;

  if (payload == NULL || contents.size != contents.inner || contents.size < SMALLEST_TELLING_TRIANGLE)
    return FALSE;
  for (gsize outer = 0; outer < contents.outer; outer++)
    for (gsize row = 0; row < contents.size; row++)
      for (gsize column = 0; column < contents.inner; column++)
        if (memcmp (find_slice (&contents, outer, row) + column * contents.width,
                    contents.bytes + (column > row ? contents.width : 0), contents.width)
            != 0)
          return FALSE;
  return TRUE;
}
