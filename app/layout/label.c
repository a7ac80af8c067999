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
append_dim (DsLabel *label, GString *text, int axis, const char *dim)
{
  int start = (int) text->len;

  g_string_append (text, dim);
  label->dims[label->n_dims++] = (DsLabelDim){ axis, start, (int) text->len };
}

static void
append_shape (DsLabel *label, GString *text, const DsAnalysis *analysis, const DsTensor *tensor,
              glong longest)
{
  int rank = ds_analysis_get_rank (analysis, tensor);

  if (rank < 0)
    {
      append_dim (label, text, -1, "?");
      return;
    }

  g_string_append_c (text, '[');
  for (int axis = 0; axis < MIN (rank, DS_LABEL_MOST_DIMS); axis++)
    {
      gint64 size;
      const char *whole = ds_analysis_get_dim (analysis, tensor, axis, &size);
      g_autofree char *dim = ds_text_shorten (whole, size >= 0 ? MAX (longest, 7) : longest);

      if (axis > 0)
        g_string_append (text, ", ");
      append_dim (label, text, axis, dim);
    }
  g_string_append (text, rank > DS_LABEL_MOST_DIMS ? ", …]" : "]");
}

/* Floats go without saying. Containers are named, since the shape is that of their elements. */
static void
append_type (GString *text, const char *type)
{
  if (type != NULL && !g_str_has_prefix (type, "float"))
    g_string_append_printf (text, "%.*s ", (int) strcspn (type, "("), type);
}

DsLabel *
ds_label_new (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count,
              const DsMetrics *metrics, double room)
{
  DsLabel *label = g_new0 (DsLabel, 1);

  if (!share_a_shape (analysis, tensors, count))
    {
      label->text = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u tensor", "%u tensors", count), count);
      return label;
    }

  GString *text = g_string_new (NULL);
  if (count > 1)
    g_string_append_printf (text, "%u × ", count);
  else
    append_type (text, ds_analysis_get_type_name (analysis, tensors[0]));

  gsize prefix = text->len;
  for (glong longest = LONGEST_DIM; longest >= SHORTEST_DIM; longest -= 1 + longest / 8)
    {
      g_string_truncate (text, prefix);
      label->n_dims = 0;
      append_shape (label, text, analysis, tensors[0], longest);
      if (ds_metrics_measure (metrics, DS_FONT_TEXT, text->str) <= room)
        break;
    }
  label->text = g_string_free (text, FALSE);
  return label;
}

void
ds_label_free (DsLabel *label)
{
  g_free (label->text);
  g_free (label);
}
