/* Compares the elements of two constants, a piece at a time, wherever each is stored. */
#include "compare/diff/entries.h"

#include "base/i18n.h"
#include "model/array.h"
#include "model/numbers.h"

#include <math.h>

enum
{
  PIECE = 1 << 16, /* elements */
  MOST_SHOWN = 8,
};

typedef struct
{
  gint64 n_different;
  double largest; /* NaN where a difference has no size */
} Gap;

static void
widen (Gap *gap, double size)
{
  gap->n_different++;
  gap->largest = isnan (size) || isnan (gap->largest) ? NAN : MAX (gap->largest, size);
}

static gboolean
compare_strings (DsArray *const *arrays, gint64 first, gsize count, Gap *gap, GError **error)
{
  g_autoptr (GPtrArray) strings = ds_array_read_strings (arrays[0], first, count, error);
  g_autoptr (GPtrArray) others =
      strings != NULL ? ds_array_read_strings (arrays[1], first, count, error) : NULL;

  for (gsize i = 0; others != NULL && i < count; i++)
    if (!g_bytes_equal (strings->pdata[i], others->pdata[i]))
      widen (gap, NAN);
  return others != NULL;
}

/* Within one type the bits decide, since a double holds neither every int64 nor a complex number. */
static gboolean
have_same_bits (DsElem elem, const guint8 *raw, const guint8 *other, gsize index)
{
  gsize width = ds_elem_bits (elem) / 8;

  if (width == 0)
    return ds_bits_at (elem, raw, index) == ds_bits_at (elem, other, index);
  return memcmp (raw + index * width, other + index * width, width) == 0;
}

static gboolean
compare_numbers (DsArray *const *arrays, gint64 first, gsize count, Gap *gap, GError **error)
{
  DsElem elem = arrays[0]->elem;
  gboolean is_one_type = elem == arrays[1]->elem;
  g_autofree guint8 *raw = ds_array_read_raw (arrays[0], first, count, error);
  g_autofree guint8 *other = raw != NULL ? ds_array_read_raw (arrays[1], first, count, error) : NULL;

  if (other == NULL || (is_one_type && memcmp (raw, other, (count * ds_elem_bits (elem) + 7) / 8) == 0))
    return other != NULL;

  g_autofree double *numbers = g_new (double, 2 * count);
  ds_numbers_decode (elem, raw, 0, count, numbers);
  ds_numbers_decode (arrays[1]->elem, other, 0, count, numbers + count);
  for (gsize i = 0; i < count; i++)
    {
      double a = numbers[i], b = numbers[count + i];

      if (is_one_type ? !have_same_bits (elem, raw, other, i) : a != b && !(isnan (a) && isnan (b)))
        widen (gap, fabs (a - b));
    }
  return TRUE;
}

/* The arrays have as many elements, and hold strings both or neither. */
static gboolean
measure_gap (DsComparison *comparison, DsArray *const *arrays, Gap *gap, GError **error)
{
  for (gint64 first = 0; first < arrays[0]->count; first += PIECE)
    if (g_cancellable_set_error_if_cancelled (comparison->cancellable, error)
        || !(arrays[0]->elem == DS_ELEM_STRING ? compare_strings : compare_numbers) (
            arrays, first, MIN (arrays[0]->count - first, PIECE), gap, error))
      return FALSE;
  return TRUE;
}

void
ds_comparison_note_unread (DsComparison *comparison, GError *error)
{
  if (comparison->n_unread++ == 0)
    comparison->unread_reason = g_strdup (error->message);
  g_error_free (error);
}

static char *
format_elements (const DsArray *array)
{
  g_auto (GStrv) texts = array->count <= MOST_SHOWN ? ds_array_format (array, 0, array->count, NULL) : NULL;
  g_autofree char *list = texts != NULL ? g_strjoinv (", ", texts) : NULL;

  return list != NULL && array->rank > 0 ? g_strdup_printf ("[%s]", list) : g_steal_pointer (&list);
}

static gboolean
show_short_lists (DsDiffEntry *entry, const char *label, DsArray *const *arrays)
{
  g_autofree char *before = format_elements (arrays[0]);
  g_autofree char *after = format_elements (arrays[1]);

  return before != NULL && after != NULL && ds_entry_add_change (entry, label, before, after);
}

static void
tell_gap (DsDiffEntry *entry, const char *label, const char *name, gint64 count, Gap gap)
{
  g_autofree char *some = g_strdup_printf ("%" G_GINT64_FORMAT, gap.n_different);
  g_autofree char *all = g_strdup_printf ("%" G_GINT64_FORMAT, count);
  char largest[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (largest, sizeof largest, "%.3g", gap.largest);
  ds_entry_add (entry, label,
                gap.largest > 0
                    ? g_strdup_printf (_ ("%s: “%s” differs in %s of %s elements, by up to %s"), label, name,
                                       some, all, largest)
                    : g_strdup_printf (_ ("%s: “%s” differs in %s of %s elements"), label, name, some, all));
}

static gboolean
is_shared (const DsTensor *tensor, const DsTensor *other)
{
  if (tensor->initializer != NULL)
    return tensor->initializer == other->initializer;
  return tensor->producer != NULL && other->producer != NULL && !tensor->graph->in_function
         && tensor->producer->proto == other->producer->proto;
}

gboolean
ds_compare_constants (DsComparison *comparison, DsDiffEntry *entry, const char *label, const DsTensor *tensor,
                      const DsTensor *other)
{
  const DsDiff *diff = comparison->diff;
  guint n_details = entry->details->len;
  GError *error = NULL;
  Gap gap = { 0 };

  if (is_shared (tensor, other))
    return FALSE;

  g_autoptr (DsArray) array = ds_array_open (diff->models[0], tensor, &error);
  g_autoptr (DsArray) other_array = array != NULL ? ds_array_open (diff->models[1], other, &error) : NULL;
  DsArray *arrays[] = { array, other_array };
  gboolean is_alike = ds_diff_have_same_type (diff, tensor, other);
  gboolean is_comparable = other_array != NULL && array->count == other_array->count
                           && (array->elem == DS_ELEM_STRING) == (other_array->elem == DS_ELEM_STRING);

  if (is_comparable && !measure_gap (comparison, arrays, &gap, &error))
    gap.n_different = 0;

  gboolean is_shown = other_array != NULL && array->elem == other_array->elem
                      && (!is_alike || gap.n_different > 0) && show_short_lists (entry, label, arrays);
  if (!is_alike && !is_shown)
    {
      g_autofree char *before = ds_diff_format_type (diff, 0, tensor);
      g_autofree char *after = ds_diff_format_type (diff, 1, other);

      ds_entry_add_change (entry, label, before, after);
    }
  if (gap.n_different > 0 && !is_shown)
    tell_gap (entry, label, tensor->name, array->count, gap);
  if (error != NULL && is_alike)
    ds_comparison_note_unread (comparison, g_steal_pointer (&error));
  g_clear_error (&error);
  if (entry->details->len == n_details)
    return FALSE;
  g_ptr_array_add (entry->tensors[0], (gpointer) tensor);
  g_ptr_array_add (entry->tensors[1], (gpointer) other);
  return TRUE;
}

gboolean
ds_tensor_protos_are_equal (DsComparison *comparison, const Onnx__TensorProto *tensor,
                            const Onnx__TensorProto *other, const char *name)
{
  GError *error = NULL;
  Gap gap = { 0 };

  if (tensor->data_type != other->data_type || tensor->n_dims != other->n_dims
      || (tensor->n_dims > 0
          && memcmp (tensor->dims, other->dims, tensor->n_dims * sizeof *tensor->dims) != 0))
    return FALSE;

  g_autoptr (DsArray) array = ds_array_open_proto (comparison->diff->models[0], tensor, name, &error);
  g_autoptr (DsArray) other_array =
      array != NULL ? ds_array_open_proto (comparison->diff->models[1], other, name, &error) : NULL;

  if (other_array == NULL || !measure_gap (comparison, (DsArray *[]){ array, other_array }, &gap, &error))
    ds_comparison_note_unread (comparison, error);
  return gap.n_different == 0;
}
