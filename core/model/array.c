/* The values of a constant, dense or sparse, whether an initializer or an attribute holds them. */
#include "model/array.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "model/build.h"
#include "model/numbers.h"
#include "model/text.h"

enum
{
  /* Whole bytes start at the multiples of this many elements, in every type. */
  ALIGNMENT = 4,
};

G_DEFINE_BOXED_TYPE (DsArray, ds_array, ds_array_ref, ds_array_unref)

/* A Constant's value_int, value_floats and the like, as a tensor. NULL for any other attribute. */
static const Onnx__TensorProto *
wrap_attribute (DsArena *arena, const Onnx__AttributeProto *attribute)
{
  Onnx__AttributeProto *value = ds_build_copy (arena, attribute);
  Onnx__TensorProto *tensor = ds_build_message (arena, &onnx__tensor_proto__descriptor);
  gboolean is_list = g_str_has_suffix (value->name, "s");
  gsize count;

  if (g_str_has_prefix (value->name, "value_int"))
    {
      tensor->data_type = DS_ELEM_INT64;
      tensor->int64_data = is_list ? value->ints : &value->i;
      tensor->n_int64_data = count = is_list ? value->n_ints : 1;
    }
  else if (g_str_has_prefix (value->name, "value_float"))
    {
      tensor->data_type = DS_ELEM_FLOAT;
      tensor->float_data = is_list ? value->floats : &value->f;
      tensor->n_float_data = count = is_list ? value->n_floats : 1;
    }
  else if (g_str_has_prefix (value->name, "value_string") && value->base.n_unknown_fields == 0)
    {
      tensor->data_type = DS_ELEM_STRING;
      tensor->string_data = is_list ? value->strings : &value->s;
      tensor->n_string_data = count = is_list ? value->n_strings : 1;
    }
  else
    return NULL;
  tensor->n_dims = is_list;
  tensor->dims = ds_arena_copy (arena, &(gint64){ (gint64) count }, sizeof (gint64));
  return tensor;
}

static gboolean
open_dense (DsArray *array, const Onnx__TensorProto *tensor, const char *name, GError **error)
{
  array->elem = ds_elem_from_number (tensor->data_type);
  array->rank = tensor->n_dims;
  array->dims = tensor->dims;
  array->count = ds_tensor_proto_count (tensor);
  array->elements = ds_elements_open (array->model, tensor, name, error);
  return array->elements != NULL;
}

/* The indices are one number for each value, or one for each value and axis. */
static gboolean
read_places (DsArray *array, const Onnx__TensorProto *indices, gint64 n_values, const char *name,
             GError **error)
{
  g_autoptr (DsElements) elements = ds_elements_open (array->model, indices, name, error);
  DsElem elem = ds_elem_from_number (indices->data_type);
  gint64 n_axes = indices->n_dims == 2 ? indices->dims[1] : 1;
  gint64 last = -1;

  if (elements == NULL)
    return FALSE;
  if (!ds_elem_is_signed (elem) || indices->n_dims < 1 || indices->n_dims > 2 || indices->dims[0] != n_values
      || (indices->n_dims == 2 && (n_axes != array->rank || n_axes == 0)))
    return ds_fail_damaged_constant (name, error);

  gint64 size = ds_tensor_proto_byte_size (indices);
  if (size > (gint64) DS_MAX_MODEL_MIB << 20)
    {
      g_set_error (error, DS_ERROR, DS_ERROR_LIMIT,
                   _ ("The indices of “%s” take more than %d MiB, which is the limit."), name,
                   DS_MAX_MODEL_MIB);
      return FALSE;
    }

  g_autofree guint8 *raw = g_malloc (size);
  if (!ds_elements_read (elements, 0, size, raw, error))
    return FALSE;
  for (gint64 i = 0; i < n_values; i++)
    {
      gint64 place = 0;

      for (gint64 axis = 0; axis < n_axes; axis++)
        {
          gint64 index = ds_number_from_bits (ds_bits_at (elem, raw, i * n_axes + axis), elem).integer;
          gint64 length = indices->n_dims == 2 && array->count > 0 ? array->dims[axis] : array->count;

          if (index < 0 || index >= length)
            return ds_fail_damaged_constant (name, error);
          place = place * length + index;
        }
      if (place <= last)
        return ds_fail_damaged_constant (name, error);
      g_array_append_val (array->places, place);
      last = place;
    }
  return TRUE;
}

static gboolean
open_sparse (DsArray *array, const Onnx__SparseTensorProto *sparse, const char *name, GError **error)
{
  if (sparse->values == NULL)
    return ds_fail_damaged_constant (name, error);
  if (!open_dense (array, sparse->values, name, error))
    return FALSE;

  Onnx__TensorProto whole = { .n_dims = sparse->n_dims,
                              .dims = sparse->dims,
                              .data_type = sparse->values->data_type };
  gint64 n_values = array->count;

  array->rank = sparse->n_dims;
  array->dims = sparse->dims;
  array->count = ds_tensor_proto_count (&whole);
  array->places = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (ds_tensor_proto_byte_size (&whole) < 0 || (n_values > 0 && sparse->indices == NULL))
    return ds_fail_damaged_constant (name, error);
  return n_values == 0 || read_places (array, sparse->indices, n_values, name, error);
}

static gboolean
open_tensor (DsArray *array, const DsTensor *tensor, GError **error)
{
  const DsNode *node = tensor->role == DS_ROLE_CONSTANT ? tensor->producer : NULL;

  if (tensor->initializer != NULL)
    return open_dense (array, tensor->initializer, tensor->name, error);
  if (tensor->sparse_initializer != NULL)
    return open_sparse (array, tensor->sparse_initializer, tensor->name, error);
  for (guint i = 0; node != NULL && i < node->n_attributes; i++)
    {
      const Onnx__AttributeProto *attribute = node->attributes[i];
      const Onnx__TensorProto *value =
          attribute->t != NULL ? attribute->t : wrap_attribute (array->arena, attribute);

      if (attribute->sparse_tensor != NULL)
        return open_sparse (array, attribute->sparse_tensor, tensor->name, error);
      if (value != NULL)
        return open_dense (array, value, tensor->name, error);
    }
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("The model stores no values for “%s”."),
               tensor->name);
  return FALSE;
}

static DsArray *
array_new (DsModel *model)
{
  DsArray *array = g_atomic_rc_box_new0 (DsArray);

  array->model = ds_model_ref (model);
  array->arena = ds_arena_new ();
  return array;
}

DsArray *
ds_array_open_proto (DsModel *model, const Onnx__TensorProto *tensor, const char *name, GError **error)
{
  g_autoptr (DsArray) array = array_new (model);

  return open_dense (array, tensor, name, error) ? g_steal_pointer (&array) : NULL;
}

DsArray *
ds_array_open (DsModel *model, const DsTensor *tensor, GError **error)
{
  g_return_val_if_fail (model != NULL && tensor != NULL, NULL);
  g_return_val_if_fail (tensor->id < model->n_tensors && model->tensors[tensor->id] == tensor, NULL);

  g_autoptr (DsArray) array = array_new (model);

  return ds_source_check (model->source, error) && open_tensor (array, tensor, error)
             ? g_steal_pointer (&array)
             : NULL;
}

DsArray *
ds_array_ref (DsArray *array)
{
  g_return_val_if_fail (array != NULL, NULL);

  return g_atomic_rc_box_acquire (array);
}

static void
array_clear (gpointer data)
{
  DsArray *array = data;

  g_clear_pointer (&array->places, g_array_unref);
  g_clear_pointer (&array->elements, ds_elements_free);
  ds_arena_free (array->arena);
  ds_model_unref (array->model);
}

void
ds_array_unref (DsArray *array)
{
  g_return_if_fail (array != NULL);

  g_atomic_rc_box_release_full (array, array_clear);
}

const gint64 *
ds_array_get_dims (const DsArray *array, guint *rank)
{
  g_return_val_if_fail (array != NULL && rank != NULL, NULL);

  *rank = array->rank;
  return array->dims;
}

gint64
ds_array_get_count (const DsArray *array)
{
  g_return_val_if_fail (array != NULL, 0);

  return array->count;
}

/* How many of a sparse array's values come before `place`. */
static gint64
count_before (const DsArray *array, gint64 place)
{
  gint64 low = 0, high = array->places->len;

  while (low < high)
    {
      gint64 middle = (low + high) / 2;

      if (g_array_index (array->places, gint64, middle) < place)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static guint8 *
read_stored (const DsArray *array, gint64 first, gsize count, GError **error)
{
  int bits = ds_elem_bits (array->elem);
  gsize size = (count * bits + 7) / 8;
  g_autofree guint8 *raw = g_malloc (size + 1);

  return ds_elements_read (array->elements, first * bits / 8, size, raw, error) ? g_steal_pointer (&raw)
                                                                                : NULL;
}

guint8 *
ds_array_read_raw (const DsArray *array, gint64 first, gsize count, GError **error)
{
  if (array->places == NULL)
    return read_stored (array, first, count, error);

  gsize bits = ds_elem_bits (array->elem);
  gint64 start = count_before (array, first), end = count_before (array, first + (gint64) count);
  gint64 aligned = start - start % ALIGNMENT;
  g_autofree guint8 *stored = read_stored (array, aligned, end - aligned, error);
  guint8 *raw = stored != NULL ? g_malloc0 (count * bits / 8 + 1) : NULL;

  for (gint64 i = start; stored != NULL && i < end; i++)
    {
      gsize bit = (g_array_index (array->places, gint64, i) - first) * bits;

      if (bits >= 8)
        memcpy (raw + bit / 8, stored + (i - aligned) * bits / 8, bits / 8);
      else
        raw[bit / 8] |= ds_bits_at (array->elem, stored, i - aligned) << (bit % 8);
    }
  return raw;
}

GPtrArray *
ds_array_read_strings (const DsArray *array, gint64 first, gsize count, GError **error)
{
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  if (array->places == NULL)
    return ds_elements_read_strings (array->elements, first, count, strings, error)
               ? g_steal_pointer (&strings)
               : NULL;

  gint64 next = count_before (array, first);
  for (gint64 place = first; place < first + (gint64) count; place++)
    if (next == array->places->len || g_array_index (array->places, gint64, next) != place)
      g_ptr_array_add (strings, g_bytes_new (NULL, 0));
    else if (!ds_elements_read_strings (array->elements, next++, 1, strings, error))
      return NULL;
  return g_steal_pointer (&strings);
}

static gboolean
has_range (const DsArray *array, gint64 first, gsize count)
{
  return array != NULL && first >= 0 && first <= array->count && count <= (gsize) (array->count - first);
}

gboolean
ds_array_read (const DsArray *array, gint64 first, gsize count, double *numbers, GError **error)
{
  g_return_val_if_fail (has_range (array, first, count), FALSE);

  if (array->elem == DS_ELEM_STRING)
    {
      g_autoptr (GPtrArray) strings = ds_array_read_strings (array, first, count, error);

      for (gsize i = 0; strings != NULL && i < count; i++)
        numbers[i] = (double) g_bytes_get_size (strings->pdata[i]);
      return strings != NULL;
    }

  gint64 skipped = first % ALIGNMENT;
  g_autofree guint8 *raw = ds_array_read_raw (array, first - skipped, count + skipped, error);
  if (raw != NULL)
    ds_numbers_decode (array->elem, raw, skipped, count, numbers);
  return raw != NULL;
}

char **
ds_array_format (const DsArray *array, gint64 first, gsize count, GError **error)
{
  g_return_val_if_fail (has_range (array, first, count), NULL);

  gboolean holds_strings = array->elem == DS_ELEM_STRING;
  gint64 skipped = first % ALIGNMENT;
  g_autoptr (GPtrArray) strings = holds_strings ? ds_array_read_strings (array, first, count, error) : NULL;
  g_autofree guint8 *raw =
      holds_strings ? NULL : ds_array_read_raw (array, first - skipped, count + skipped, error);

  if (strings == NULL && raw == NULL)
    return NULL;

  char **texts = g_new0 (char *, count + 1);
  for (gsize i = 0; i < count; i++)
    {
      gsize length = 0;
      const guint8 *bytes = holds_strings ? g_bytes_get_data (strings->pdata[i], &length) : NULL;
      GString *text = length > 0 ? ds_text_escape (bytes, length) : g_string_new (NULL);

      if (!holds_strings)
        ds_number_append (text, array->elem, raw, skipped + i);
      texts[i] = g_string_free (text, FALSE);
    }
  return texts;
}
