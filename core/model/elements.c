/* Any range of a dense constant's elements, from whichever field or file holds them. */
#include "model/elements.h"

#include "base/i18n.h"
#include "model/external.h"
#include "model/numbers.h"
#include "model/payload.h"

#include <dimscope/types.h>

enum
{
  WINDOW_SIZE = 16 * 1024,
  VALUES_PER_MARK = 4096,
};

/* A place among the typed fields that stayed in the source. */
typedef struct
{
  guint run;
  gint64 offset;
  gint64 packed_end; /* of the field that `offset` is inside, if that is further on */
} Place;

struct DsElements
{
  char *name;
  const Onnx__TensorProto *tensor;
  DsTypedField field;

  /* The raw form is in memory, or at `offset` in `source`. */
  GBytes *bytes;
  const DsSource *source;
  gint64 offset;
  DsSource *data_file;

  /* Or else the values vary in length, so a read walks on from the last mark before them. */
  GArray *runs;  /* DsStash */
  GArray *marks; /* Place, of every VALUES_PER_MARK-th value that a walk has passed */
  GMutex marks_lock;
};

typedef struct
{
  DsElements *elements;
  Place place;
  gint64 index;  /* of the next value */
  guint64 value; /* the last one: its bits, or the length of the string that ends at `place` */
  gint64 window_start, window_end;
  guint8 window[WINDOW_SIZE];
} Walk;

gboolean
ds_fail_damaged_constant (const char *name, GError **error)
{
  g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL, _ ("The data of “%s” does not fit its type and shape."),
               name);
  return FALSE;
}

static gboolean
open_external (DsElements *elements, const DsModel *model, gint64 size, GError **error)
{
  const char *location = ds_tensor_proto_location (elements->tensor);
  g_autoptr (GError) failure = NULL;
  gint64 length;

  if (elements->field.number == DS_PAYLOAD_STRINGS
      || !ds_tensor_proto_get_range (elements->tensor, &elements->offset, &length)
      || (length > 0 && length != size))
    return ds_fail_damaged_constant (elements->name, error);

  elements->source = elements->data_file = ds_external_open (model, location, &failure);
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("The values are in the data file %s, which is absent. Put it beside the model."),
                 location);
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (size > ds_source_get_size (elements->source) - elements->offset)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                 _ ("The data file %s ends before the values do. Download or copy it again."), location);
  else
    return TRUE;
  return FALSE;
}

static void
store_bits (guint64 bits, gsize width, guint8 *raw)
{
  bits = GUINT64_TO_LE (bits);
  memcpy (raw, &bits, width);
}

static GBytes *
encode_loaded (const Onnx__TensorProto *tensor, DsTypedField field)
{
  gsize size = (gsize) field.count * field.width;
  guint8 *raw = g_malloc (size);

  for (gint64 i = 0; i < field.count; i++)
    store_bits (ds_typed_field_get_bits (tensor, field.number, i), field.width, raw + i * field.width);
  return g_bytes_new_take (raw, size);
}

static gboolean
open_inline (DsElements *elements, const DsModel *model, gint64 size, GError **error)
{
  const Onnx__TensorProto *tensor = elements->tensor;
  gboolean holds_strings = elements->field.number == DS_PAYLOAD_STRINGS;
  DsStash stash;

  if (!ds_tensor_proto_has_right_length (tensor))
    return ds_fail_damaged_constant (elements->name, error);
  if (!holds_strings && (gint64) tensor->raw_data.len == size)
    elements->bytes = g_bytes_new_static (tensor->raw_data.data, size);
  else if (!holds_strings && ds_tensor_proto_find_stashed (tensor, &elements->offset))
    elements->source = model->source;
  else if (elements->field.count == elements->field.expected)
    elements->bytes = holds_strings ? NULL : encode_loaded (tensor, elements->field);
  else
    {
      elements->source = model->source;
      elements->runs = g_array_new (FALSE, FALSE, sizeof (DsStash));
      elements->marks = g_array_new (FALSE, TRUE, sizeof (Place));
      g_array_set_size (elements->marks, 1);
      for (guint i = 0; i < tensor->base.n_unknown_fields; i++)
        if (ds_stash_read (&tensor->base.unknown_fields[i], &stash) && stash.number == elements->field.number)
          g_array_append_val (elements->runs, stash);
    }
  return TRUE;
}

DsElements *
ds_elements_open (const DsModel *model, const Onnx__TensorProto *tensor, const char *name, GError **error)
{
  g_autoptr (DsElements) elements = g_new0 (DsElements, 1);
  gint64 size = ds_tensor_proto_byte_size (tensor);
  gboolean ok = FALSE;

  g_mutex_init (&elements->marks_lock);
  elements->name = g_strdup (name);
  elements->tensor = tensor;
  elements->field = ds_tensor_proto_get_typed_field (tensor);
  if (ds_elem_from_number (tensor->data_type) == DS_ELEM_UNKNOWN)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("“%s” has the element type %d, which this version does not know."), name,
                 tensor->data_type);
  else if (size < 0)
    ds_fail_damaged_constant (name, error);
  else if (ds_tensor_proto_location (tensor) != NULL)
    ok = open_external (elements, model, size, error);
  else
    ok = open_inline (elements, model, size, error);
  return ok ? g_steal_pointer (&elements) : NULL;
}

void
ds_elements_free (DsElements *elements)
{
  g_clear_pointer (&elements->bytes, g_bytes_unref);
  g_clear_pointer (&elements->data_file, ds_source_free);
  g_clear_pointer (&elements->runs, g_array_unref);
  g_clear_pointer (&elements->marks, g_array_unref);
  g_mutex_clear (&elements->marks_lock);
  g_free (elements->name);
  g_free (elements);
}

/* The bytes at the walk's place: enough for a field's header and a number, or all up to `end`. */
static const guint8 *
peek (Walk *walk, gint64 end, GError **error)
{
  gint64 offset = walk->place.offset;

  if (offset < walk->window_start || MIN (offset + DS_WIRE_MAX_HEADER, end) > walk->window_end)
    {
      walk->window_start = offset;
      walk->window_end = MIN (offset + WINDOW_SIZE, end);
      if (!ds_source_read (walk->elements->source, offset, walk->window, walk->window_end - offset, error))
        return NULL;
    }
  return walk->window + (offset - walk->window_start);
}

/* Steps into the next field that holds a value. A lone number counts as a packed field of one. */
static gboolean
enter_field (Walk *walk, GError **error)
{
  const DsElements *elements = walk->elements;
  Place *place = &walk->place;

  while (place->run < elements->runs->len)
    {
      const DsStash *run = &g_array_index (elements->runs, DsStash, place->run);
      DsWireField field;

      place->offset = MAX (place->offset, run->start);
      if (place->offset >= run->end)
        {
          *place = (Place){ .run = place->run + 1 };
          continue;
        }

      const guint8 *bytes = peek (walk, run->end, error);
      if (bytes == NULL)
        return FALSE;
      if (ds_wire_read_field (bytes, run->end - place->offset, &field) != DS_WIRE_OK)
        break;
      place->offset += field.header_size;
      place->packed_end = place->offset + (gint64) field.payload_size;
      if (field.payload_size > 0 || elements->field.number == DS_PAYLOAD_STRINGS)
        return TRUE;
    }
  return ds_fail_damaged_constant (elements->name, error);
}

static void
leave_mark (const Walk *walk)
{
  DsElements *elements = walk->elements;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&elements->marks_lock);

  if (walk->index / VALUES_PER_MARK == elements->marks->len)
    g_array_append_val (elements->marks, walk->place);
}

static gboolean
step (Walk *walk, GError **error)
{
  const DsElements *elements = walk->elements;
  Place *place = &walk->place;

  if (place->offset >= place->packed_end && !enter_field (walk, error))
    return FALSE;

  gint64 room = place->packed_end - place->offset;
  gint64 size = room;
  if (elements->field.number == DS_PAYLOAD_STRINGS)
    walk->value = room;
  else
    {
      const guint8 *bytes = peek (walk, g_array_index (elements->runs, DsStash, place->run).end, error);
      gboolean is_varint = elements->field.least_size == 1;

      if (bytes == NULL)
        return FALSE;
      size = is_varint ? (int) ds_wire_read_varint (bytes, room, &walk->value) : elements->field.width;
      if (size == 0 || size > room)
        return ds_fail_damaged_constant (elements->name, error);
      if (!is_varint)
        walk->value = ds_bits_load (bytes, size);
    }
  place->offset += size;
  if (++walk->index % VALUES_PER_MARK == 0)
    leave_mark (walk);
  return TRUE;
}

/* The next step of the new walk gives the value at `index`. */
static Walk *
walk_new (DsElements *elements, gint64 index, GError **error)
{
  g_autofree Walk *walk = g_new0 (Walk, 1);

  g_mutex_lock (&elements->marks_lock);
  gint64 mark = MIN (index / VALUES_PER_MARK, elements->marks->len - 1);
  walk->place = g_array_index (elements->marks, Place, mark);
  g_mutex_unlock (&elements->marks_lock);

  walk->elements = elements;
  walk->index = mark * VALUES_PER_MARK;
  while (walk->index < index)
    if (!step (walk, error))
      return NULL;
  return g_steal_pointer (&walk);
}

gboolean
ds_elements_read (DsElements *elements, gint64 offset, gsize size, guint8 *raw, GError **error)
{
  if (size == 0)
    return TRUE;
  if (elements->bytes != NULL)
    {
      memcpy (raw, (const guint8 *) g_bytes_get_data (elements->bytes, NULL) + offset, size);
      return TRUE;
    }
  if (elements->runs == NULL)
    return ds_source_read (elements->source, elements->offset + offset, raw, size, error);

  int width = elements->field.width;
  g_autofree Walk *walk = walk_new (elements, offset / width, error);
  for (gsize done = 0; walk != NULL && done < size; done += width)
    {
      if (!step (walk, error))
        return FALSE;
      store_bits (walk->value, width, raw + done);
    }
  return walk != NULL;
}

gboolean
ds_elements_read_strings (DsElements *elements, gint64 first, gsize count, GPtrArray *strings, GError **error)
{
  if (elements->runs == NULL)
    {
      for (gsize i = 0; i < count; i++)
        {
          const ProtobufCBinaryData *string = &elements->tensor->string_data[first + i];

          g_ptr_array_add (strings, g_bytes_new_static (string->data, string->len));
        }
      return TRUE;
    }

  g_autofree Walk *walk = walk_new (elements, first, error);
  for (gsize i = 0; walk != NULL && i < count; i++)
    {
      if (!step (walk, error))
        return FALSE;

      gsize length = walk->value;
      guint8 *text = g_malloc (length);
      g_ptr_array_add (strings, g_bytes_new_take (text, length));
      if (!ds_source_read (elements->source, walk->place.offset - (gint64) length, text, length, error))
        return FALSE;
    }
  return walk != NULL;
}

GBytes *
ds_model_read_payload (const DsModel *model, const Onnx__TensorProto *tensor, gsize most)
{
  gint64 size = ds_tensor_proto_byte_size (tensor);

  if (size < 0 || (gsize) size > most || tensor->data_type == DS_ELEM_STRING)
    return NULL;

  g_autoptr (DsElements) elements = ds_elements_open (model, tensor, "", NULL);
  g_autofree guint8 *raw = elements != NULL ? g_malloc (size) : NULL;
  if (elements == NULL || !ds_elements_read (elements, 0, size, raw, NULL))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&raw), size);
}
