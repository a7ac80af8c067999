/* The contents of one tensor or sequence in one run. */
#include "compare/run/sample.h"

#include "base/i18n.h"
#include "model/npy.h"
#include "model/numbers.h"

#include <math.h>
#include <unistd.h>

DsSample *
ds_sample_new (DsElem elem, int rank, const gint64 *dims)
{
  DsSample *sample = g_atomic_rc_box_new0 (DsSample);

  *sample = (DsSample){ elem, rank, g_new0 (gint64, MAX (rank, 1)), rank >= 0 };
  for (int axis = 0; axis < rank; axis++)
    {
      sample->dims[axis] = dims[axis];
      if (__builtin_mul_overflow (sample->count, dims[axis], &sample->count))
        sample->count = G_MAXINT64;
    }
  return sample;
}

DsSample *
ds_sample_new_sequence (void)
{
  DsSample *sample = ds_sample_new (DS_ELEM_UNKNOWN, -1, NULL);

  sample->members = g_ptr_array_new_with_free_func (ds_sample_unref);
  return sample;
}

DsSample *
ds_sample_ref (DsSample *sample)
{
  return g_atomic_rc_box_acquire (sample);
}

static void
sample_clear (gpointer data)
{
  DsSample *sample = data;

  g_free (sample->dims);
  g_free (sample->raw);
  g_free (sample->keys);
  g_clear_pointer (&sample->members, g_ptr_array_unref);
}

void
ds_sample_unref (gpointer sample)
{
  if (sample != NULL)
    g_atomic_rc_box_release_full (sample, sample_clear);
}

gint64
ds_get_memory_size (void)
{
  return (gint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);
}

/* The system would promise more than it has, and then end this process. The runtime holds a copy, too. */
gboolean
ds_sample_allocate (DsSample *sample, gsize size, GError **error)
{
  sample->raw = size <= (gsize) ds_get_memory_size () / 4 ? g_try_malloc0 (MAX (size, 1)) : NULL;
  sample->size = size;
  if (sample->raw != NULL)
    return TRUE;

  g_autofree char *shape = ds_sample_format_shape (sample);
  g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("There is not enough memory for a tensor of shape %s."),
               shape);
  return FALSE;
}

DsElem
ds_sample_carrier (DsElem elem)
{
  return elem == DS_ELEM_UNKNOWN || elem == DS_ELEM_STRING || ds_npy_type (elem) != NULL ? elem
                                                                                         : DS_ELEM_FLOAT;
}

gboolean
ds_sample_has_dims (const DsSample *sample, int rank, const gint64 *dims)
{
  return sample->rank == rank && (rank <= 0 || memcmp (sample->dims, dims, rank * sizeof *dims) == 0);
}

char *
ds_format_dims (int rank, const gint64 *dims)
{
  GString *text = g_string_new ("[");

  for (int axis = 0; axis < rank; axis++)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT, axis > 0 ? ", " : "", dims[axis]);
  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

char *
ds_sample_format_shape (const DsSample *sample)
{
  if (sample->members == NULL)
    return sample->rank >= 0 ? ds_format_dims (sample->rank, sample->dims) : g_strdup ("?");

  guint length = sample->members->len;
  return g_strdup_printf (ds_ngettext ("%u tensor", "%u tensors", length), length);
}

static gsize
get_width (DsElem elem)
{
  return ds_elem_bits (elem) / 8;
}

DsSample *
ds_sample_convert (DsSample *sample, DsElem elem)
{
  if (sample->elem == elem || sample->members != NULL)
    return ds_sample_ref (sample);
  if (!ds_elem_is_plain (elem) || !ds_elem_is_plain (sample->elem))
    return NULL;

  g_autoptr (DsSample) result = ds_sample_new (elem, sample->rank, sample->dims);
  if (!ds_sample_allocate (result, sample->count * get_width (elem), NULL))
    return NULL;
  for (gint64 i = 0; i < sample->count; i++)
    {
      double number, stored;

      ds_numbers_decode (sample->elem, sample->raw, i, 1, &number);
      if (ds_elem_is_float (elem))
        {
          ds_number_store ((DsNumber){ .real = number }, elem, result->raw, i);
          continue;
        }
      if (!(fabs (number) < (double) G_MAXINT64))
        return NULL;
      ds_number_store ((DsNumber){ .integer = (gint64) number }, elem, result->raw, i);
      ds_numbers_decode (elem, result->raw, i, 1, &stored);
      if (stored != number)
        return NULL;
    }
  return g_steal_pointer (&result);
}

DsSample *
ds_sample_unsqueeze (const DsSample *sample, int axis)
{
  g_autofree gint64 *dims = g_new (gint64, sample->rank + 1);

  for (int i = 0; i <= sample->rank; i++)
    dims[i] = i == axis ? 1 : sample->dims[i - (i > axis)];

  DsSample *result = ds_sample_new (sample->elem, sample->rank + 1, dims);
  result->raw = g_memdup2 (sample->raw, MAX (sample->size, 1));
  result->size = sample->size;
  return result;
}

/* Where each element starts, and the last one ends, since strings differ in length. */
static gsize
find_offset (const DsSample *sample, gint64 index)
{
  gsize offset = 0;

  if (sample->elem != DS_ELEM_STRING)
    return index * get_width (sample->elem);
  for (; index > 0 && offset < sample->size; index--)
    offset += strlen ((const char *) sample->raw + offset) + 1;
  return offset;
}

static void
append_elements (GString *raw, const DsSample *sample, gint64 first, gint64 count)
{
  gsize start = find_offset (sample, first);

  g_string_append_len (raw, (const char *) sample->raw + start,
                       (gssize) (find_offset (sample, first + count) - start));
}

/* Takes `raw`. */
static DsSample *
resize (const DsSample *like, int axis, gint64 size, GString *raw)
{
  g_autofree gint64 *dims = g_memdup2 (like->dims, like->rank * sizeof (gint64));

  dims[axis] = size;

  DsSample *sample = ds_sample_new (like->elem, like->rank, dims);
  sample->size = raw->len;
  sample->raw = (guint8 *) g_string_free (raw, FALSE);
  return sample;
}

static gint64
count_from (const DsSample *sample, int first_axis)
{
  gint64 count = sample->count > 0;

  for (int axis = first_axis; axis < sample->rank; axis++)
    count *= sample->dims[axis];
  return count;
}

DsSample *
ds_sample_split (const DsSample *sample, int axis, guint n_parts, guint index)
{
  GString *raw = g_string_new (NULL);
  gint64 whole = count_from (sample, axis), part = whole / n_parts;

  for (gint64 first = 0; first < sample->count; first += whole)
    append_elements (raw, sample, first + index * part, part);
  return resize (sample, axis, sample->dims[axis] / n_parts, raw);
}

DsSample *
ds_sample_join (DsSample *const *parts, guint n_parts, int axis, gint64 run)
{
  const DsSample *like = parts[0];

  for (guint i = 1; i < n_parts; i++)
    if (parts[i]->elem != like->elem || !ds_sample_has_dims (parts[i], like->rank, like->dims))
      return NULL;

  GString *raw = g_string_new (NULL);
  gint64 step = run * count_from (like, axis + 1);

  for (gint64 first = 0; first < like->count; first += step)
    for (guint i = 0; i < n_parts; i++)
      append_elements (raw, parts[i], first, step);
  return resize (like, axis, like->dims[axis] * n_parts, raw);
}

gsize
ds_sample_read (const DsSample *sample, gint64 first, double *numbers)
{
  if (sample->raw == NULL || sample->elem == DS_ELEM_STRING || first >= sample->count)
    return 0;

  gsize count = MIN (sample->count - first, DS_SAMPLE_BLOCK);
  ds_numbers_decode (sample->elem, sample->raw, first, count, numbers);
  return count;
}

static void
widen (DsSpread *spread, const DsSample *sample)
{
  double numbers[DS_SAMPLE_BLOCK];
  gsize count;

  for (guint i = 0; sample->members != NULL && i < sample->members->len; i++)
    widen (spread, sample->members->pdata[i]);
  for (gint64 first = 0; (count = ds_sample_read (sample, first, numbers)) > 0; first += DS_SAMPLE_BLOCK)
    for (gsize i = 0; i < count; i++)
      if (isnan (numbers[i]))
        spread->n_nans++;
      else if (isinf (numbers[i]))
        spread->n_infinities++;
      else if (spread->n_finite++ == 0)
        spread->minimum = spread->maximum = numbers[i];
      else
        {
          spread->minimum = MIN (spread->minimum, numbers[i]);
          spread->maximum = MAX (spread->maximum, numbers[i]);
        }
}

DsSpread
ds_sample_measure (const DsSample *sample)
{
  DsSpread spread = { NAN, NAN };

  widen (&spread, sample);
  return spread;
}

gboolean
ds_sample_is_void (const DsSample *sample)
{
  DsSpread spread = ds_sample_measure (sample);

  return spread.n_finite == 0 && spread.n_nans + spread.n_infinities > 0;
}
