/* Writes shapes such as "[batch, seq, 768]" to fit a given width. */
#include "config.h"

#include "label.h"

#include <glib/gi18n-lib.h>

enum
{
  LONGEST_DIM = 48,
  SHORTEST_DIM = 3,
};

static gboolean
share_a_shape (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count)
{
  int rank = ds_analysis_get_rank (analysis, tensors[0]);

  for (guint i = 1; i < count; i++)
    {
      if (ds_analysis_get_rank (analysis, tensors[i]) != rank)
        return FALSE;
      for (int axis = 0; axis < rank; axis++)
        if (!g_str_equal (ds_analysis_get_dim (analysis, tensors[0], axis, NULL),
                          ds_analysis_get_dim (analysis, tensors[i], axis, NULL)))
          return FALSE;
    }
  return TRUE;
}

static void
append_dim (DsLabel *label, GString *text, int axis, const char *dim, gboolean is_example)
{
  int start = (int) text->len;

  g_string_append (text, dim);
  label->dims[label->n_dims++] = (DsLabelDim){ axis, start, (int) text->len, is_example };
}

static void
append_axis (DsLabel *label, GString *text, const DsWording *wording, const DsTensor *tensor, int axis,
             glong longest)
{
  gint64 size;
  const char *dim = ds_analysis_get_dim (wording->analysis, tensor, axis, &size);
  gint64 example = size < 0 && wording->sizes != NULL
                       ? ds_analysis_evaluate_dim (wording->analysis, tensor, axis, wording->sizes)
                       : -1;
  g_autofree char *number = example >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, example) : NULL;
  gboolean is_number = MAX (size, example) >= 0;
  g_autofree char *shown =
      ds_text_shorten (number != NULL ? number : ds_notation_write (wording->notation, dim),
                       is_number ? MAX (longest, 7) : longest);

  if (!is_number)
    ds_notation_explain (wording->notation, dim, label->key);
  append_dim (label, text, axis, shown, example >= 0);
}

static void
append_shape (DsLabel *label, GString *text, const DsWording *wording, const DsTensor *tensor, glong longest)
{
  int rank = ds_analysis_get_rank (wording->analysis, tensor);

  if (rank < 0)
    {
      append_dim (label, text, -1, "?", FALSE);
      return;
    }

  g_string_append_c (text, '[');
  for (int axis = 0; axis < MIN (rank, DS_LABEL_MOST_DIMS); axis++)
    {
      g_string_append (text, axis > 0 ? ", " : "");
      append_axis (label, text, wording, tensor, axis, longest);
    }
  g_string_append (text, rank > DS_LABEL_MOST_DIMS ? ", …]" : "]");
}

char *
ds_label_write_shape (const DsWording *wording, const DsTensor *tensor, GPtrArray *key)
{
  GString *text = g_string_new (NULL);

  append_shape (&(DsLabel){ .key = key }, text, wording, tensor, LONGEST_DIM);
  return g_string_free (text, FALSE);
}

/* Plain floats go without saying. Containers are named, since the shape is that of their elements. */
static void
append_type (GString *text, const DsAnalysis *analysis, const DsTensor *tensor)
{
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  guint bits;

  if (type != NULL
      && (ds_analysis_get_element_kind (analysis, tensor, &bits) != DS_ELEMENTS_FLOAT
          || (bits != 32 && bits != 16)))
    g_string_append_printf (text, "%.*s ", (int) strcspn (type, "("), type);
}

DsLabel *
ds_label_new (const DsWording *wording, const DsTensor *const *tensors, guint count, const DsMetrics *metrics,
              double room)
{
  DsLabel *label = g_new0 (DsLabel, 1);

  label->key = g_ptr_array_new ();
  if (!share_a_shape (wording->analysis, tensors, count))
    {
      label->text = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u tensor", "%u tensors", count), count);
      return label;
    }

  GString *text = g_string_new (NULL);
  if (count > 1)
    g_string_append_printf (text, "%u × ", count);
  else
    append_type (text, wording->analysis, tensors[0]);

  label->shape_start = text->len;
  for (glong longest = LONGEST_DIM; longest >= SHORTEST_DIM; longest -= 1 + longest / 8)
    {
      g_string_truncate (text, label->shape_start);
      label->n_dims = 0;
      append_shape (label, text, wording, tensors[0], longest);
      if (ds_metrics_measure (metrics, DS_FONT_TEXT, text->str) <= room)
        break;
    }
  label->text = g_string_free (text, FALSE);
  return label;
}

void
ds_label_free (DsLabel *label)
{
  g_ptr_array_unref (label->key);
  g_free (label->text);
  g_free (label);
}
