/* Writes a constant's values as a NumPy file, a block at a time. */
#include "base/i18n.h"
#include "base/limits.h"
#include "export/content.h"
#include "export/save.h"
#include "model/array.h"
#include "model/npy.h"
#include "model/numbers.h"

enum
{
  STRINGS_PER_BLOCK = 4096,
};

typedef struct
{
  const DsArray *array;
  DsElem elem;  /* as written */
  gint64 width; /* of a written element, in bytes */
} Writing;

static gboolean
make_same (gconstpointer data, gint64 offset, gsize size, guint8 *block, GError **error)
{
  const Writing *writing = data;
  g_autofree guint8 *raw =
      ds_array_read_raw (writing->array, offset / writing->width, size / writing->width, error);

  if (raw != NULL)
    memcpy (block, raw, size);
  return raw != NULL;
}

static gboolean
make_wider (gconstpointer data, gint64 offset, gsize size, guint8 *block, GError **error)
{
  const Writing *writing = data;
  gsize count = size / writing->width;
  g_autofree double *numbers = g_new (double, count);

  if (!ds_array_read (writing->array, offset / writing->width, count, numbers, error))
    return FALSE;
  for (gsize i = 0; i < count; i++)
    ds_number_store (writing->elem == DS_ELEM_FLOAT ? (DsNumber){ .real = numbers[i] }
                                                    : (DsNumber){ .integer = (gint64) numbers[i] },
                     writing->elem, block, i);
  return TRUE;
}

/* Each string is UTF-32, padded with zeros. One may reach across blocks. */
static gboolean
make_strings (gconstpointer data, gint64 offset, gsize size, guint8 *block, GError **error)
{
  const Writing *writing = data;
  gint64 first = offset / writing->width, last = (offset + (gint64) size - 1) / writing->width;
  g_auto (GStrv) texts = ds_array_format (writing->array, first, last - first + 1, error);

  memset (block, 0, size);
  for (gint64 i = first; texts != NULL && i <= last; i++)
    {
      gint64 place = i * writing->width - offset;

      for (const char *c = texts[i - first]; *c != '\0' && place < (gint64) size; c = g_utf8_next_char (c))
        {
          if (place >= 0)
            ds_number_store ((DsNumber){ .integer = g_utf8_get_char (c) }, DS_ELEM_UINT32, block + place, 0);
          place += sizeof (gunichar);
        }
    }
  return texts != NULL;
}

/* In characters, and at least 1. -1 with `error` set on failure. */
static gint64
find_longest_string (const DsArray *array, GCancellable *cancellable, GError **error)
{
  gint64 longest = 1;

  for (gint64 first = 0; first < array->count; first += STRINGS_PER_BLOCK)
    {
      g_auto (GStrv) texts =
          ds_array_format (array, first, MIN (array->count - first, STRINGS_PER_BLOCK), error);

      if (texts == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
        return -1;
      for (char **text = texts; *text != NULL; text++)
        longest = MAX (longest, g_utf8_strlen (*text, -1));
    }
  return longest;
}

gboolean
ds_array_save (const DsArray *array, const char *path, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (array != NULL && path != NULL, FALSE);

  Writing writing = { array, array->elem };
  DsPiece values = { .data = &writing, .make = make_same };
  g_autofree char *type = NULL;

  if (!ds_save_check_apart (array->model, path, error))
    return FALSE;
  if (array->elem == DS_ELEM_STRING)
    {
      gint64 longest = find_longest_string (array, cancellable, error);

      if (longest < 0)
        return FALSE;
      values.make = make_strings;
      writing.width = longest * (gint64) sizeof (gunichar);
      type = g_strdup_printf ("<U%" G_GINT64_FORMAT, longest);
    }
  else
    {
      if (ds_npy_type (array->elem) == NULL)
        {
          values.make = make_wider;
          writing.elem = ds_elem_is_float (array->elem)    ? DS_ELEM_FLOAT
                         : ds_elem_is_signed (array->elem) ? DS_ELEM_INT8
                                                           : DS_ELEM_UINT8;
        }
      writing.width = ds_elem_bits (writing.elem) / 8;
      type = g_strdup (ds_npy_type (writing.elem));
    }
  if (array->rank > DS_MAX_RANK || array->count > G_MAXINT64 / 2 / writing.width)
    {
      g_set_error (error, DS_ERROR, DS_ERROR_LIMIT,
                   _ ("The tensor has more axes or elements than NumPy can read."));
      return FALSE;
    }

  g_autoptr (GBytes) header = ds_npy_header (type, array->rank, array->dims);
  g_autoptr (DsContent) content = ds_content_new (array->model);

  values.size = array->count * writing.width;
  ds_content_append (content, (DsPiece){ .data = g_bytes_get_data (header, NULL),
                                         .size = (gint64) g_bytes_get_size (header) });
  ds_content_append (content, values);
  return ds_content_write (content, path, cancellable, error);
}
