/* Chooses between a tensor's contents and its shape, and writes them. */
#include "config.h"

#include "lines.h"

#include "label.h"

#include <glib/gi18n-lib.h>

enum
{
  LONGEST_CONTENTS = 38,
  MOST_FLOATS = 4,
};

static const char *
write_item (const DsWording *wording, const char *item, GPtrArray *key)
{
  ds_notation_explain (wording->notation, item, key);
  return ds_notation_write (wording->notation, item);
}

/* The shape of a weight tells more than its first numbers do. */
static char *
write_contents (const DsLine *line, const DsWording *wording, GPtrArray *key)
{
  gboolean is_float =
      ds_analysis_get_element_kind (wording->analysis, line->tensor, NULL) == DS_ELEMENTS_FLOAT;
  int rank = ds_analysis_get_rank (wording->analysis, line->tensor);
  g_auto (GStrv) items = NULL;
  g_autoptr (GString) text = g_string_new ("= ");
  gint64 length = 0;

  if (rank == 1)
    ds_analysis_get_dim (wording->analysis, line->tensor, 0, &length);
  if (!is_float || (rank <= 1 && length <= MOST_FLOATS))
    items = ds_analysis_list_contents (wording->analysis, line->tensor, wording->sizes);
  if (items == NULL)
    return NULL;

  for (char **item = items; *item != NULL; item++)
    g_string_append_printf (text, "%s%s", item != items ? ", " : "", write_item (wording, *item, key));
  if (*items == NULL)
    g_string_append (text, C_ ("contents of a tensor", "empty"));
  if (g_utf8_strlen (text->str, -1) > LONGEST_CONTENTS && (line->kind != DS_LINE_FOLDED || is_float))
    return NULL;
  return g_strdup (text->str);
}

DsLineValue *
ds_line_value_new (const DsLine *line, const DsWording *wording)
{
  DsLineValue *value = g_new0 (DsLineValue, 1);

  value->key = g_ptr_array_new ();
  value->text = line->value != NULL ? g_strdup (line->value) : write_contents (line, wording, value->key);
  value->is_shape = value->text == NULL;
  if (value->is_shape)
    {
      g_ptr_array_set_size (value->key, 0);
      value->text = ds_label_write_shape (wording, line->tensor, value->key);
    }
  return value;
}

void
ds_line_value_free (DsLineValue *value)
{
  g_ptr_array_unref (value->key);
  g_free (value->text);
  g_free (value);
}
