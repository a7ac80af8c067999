/* The text of a picture's labels and lines, written when it is first in sight. */
#include "config.h"

#include "picture.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MOST_EXAMPLES_TOLD 8

static char *
describe_example (const DsSizes *example)
{
  const char *const *names = ds_sizes_get_names (example);
  g_autoptr (GString) list = g_string_new (NULL);
  guint i = 0;

  for (; names[i] != NULL && i < MOST_EXAMPLES_TOLD; i++)
    {
      g_autofree char *name = ds_formula_typeset (names[i]);

      g_string_append_printf (list, "%s%s = %" G_GINT64_FORMAT, i > 0 ? ", " : "", name,
                              ds_sizes_get (example, names[i]));
    }
  if (i == 0)
    return NULL;
  g_string_append (list, names[i] != NULL ? ", …" : "");
  /* Translators: a list such as "batch = 2, seq = 9". */
  return g_strdup_printf (_ ("Example: %s"), list->str);
}

void
ds_picture_set_example (DsPicture *picture, const DsSizes *example, DsShapeStyle style)
{
  g_hash_table_remove_all (picture->labels);
  g_hash_table_remove_all (picture->numbers);
  g_hash_table_remove_all (picture->values);
  g_clear_pointer (&picture->example, ds_sizes_free);
  g_clear_pointer (&picture->example_text, g_free);
  picture->style = style;
  picture->example = example != NULL ? ds_sizes_copy (example) : NULL;
  if (example != NULL && ds_analysis_count (picture->analysis, DS_STATUS_SYMBOLIC) > 0)
    picture->example_text = describe_example (example);
}

DsWording
ds_picture_get_wording (const DsPicture *picture, gboolean as_numbers)
{
  return (DsWording){ picture->analysis, picture->options.notation, as_numbers ? picture->example : NULL };
}

const DsLineValue *
ds_picture_get_value (DsPicture *picture, guint line)
{
  DsLineValue *value = g_hash_table_lookup (picture->values, GUINT_TO_POINTER (line));
  DsWording wording = ds_picture_get_wording (picture, picture->style == DS_SHAPES_NUMBERS);

  if (value == NULL)
    {
      value = ds_line_value_new (ds_scene_line (picture->scene, line), &wording);
      g_hash_table_insert (picture->values, GUINT_TO_POINTER (line), value);
    }
  return value;
}

static const DsLabel *
find_label (DsPicture *picture, guint index, gboolean as_numbers)
{
  const DsOutlet *outlet = ds_scene_outlet (picture->scene, index);
  GHashTable *labels = as_numbers ? picture->numbers : picture->labels;
  DsLabel *label = g_hash_table_lookup (labels, GUINT_TO_POINTER (index));
  DsWording wording = ds_picture_get_wording (picture, as_numbers);

  if (label == NULL)
    {
      label = ds_label_new (&wording, ds_scene_get_tensors (picture->scene, outlet->tensors),
                            outlet->tensors.count, ds_typesetter_get_metrics (picture->typesetter),
                            outlet->room - 2 * DS_LABEL_PADDING);
      g_hash_table_insert (labels, GUINT_TO_POINTER (index), label);
    }
  return label;
}

const DsLabel *
ds_picture_get_label (DsPicture *picture, guint outlet)
{
  return find_label (picture, outlet, picture->style == DS_SHAPES_NUMBERS);
}

const char *
ds_picture_get_numbers (DsPicture *picture, guint outlet)
{
  const DsLabel *label = picture->style == DS_SHAPES_BOTH ? find_label (picture, outlet, TRUE) : NULL;

  for (guint i = 0; label != NULL && i < label->n_dims; i++)
    if (label->dims[i].is_example)
      return label->text + label->shape_start;
  return NULL;
}

DsSetLabel
ds_picture_set_label (DsPicture *picture, guint index)
{
  const DsOutlet *outlet = ds_scene_outlet (picture->scene, index);
  const DsLabel *label = ds_picture_get_label (picture, index);
  DsText text =
      ds_typesetter_set (picture->typesetter, DS_FONT_TEXT, label->text, outlet->room - 2 * DS_LABEL_PADDING);
  double half = ceil (text.width / 2) + DS_LABEL_PADDING;

  return (DsSetLabel){ label, text, { outlet->x - half, outlet->y, 2 * half, DS_LABEL_HEIGHT } };
}

DsRect
ds_set_label_get_dim_area (const DsSetLabel *label, const DsLabelDim *dim)
{
  PangoLayoutLine *line = pango_layout_get_line_readonly (label->text.layout, 0);
  int start, end;

  pango_layout_line_index_to_x (line, dim->start, FALSE, &start);
  pango_layout_line_index_to_x (line, dim->end, FALSE, &end);
  return (DsRect){ label->area.x + DS_LABEL_PADDING + pango_units_to_double (MIN (start, end)) - 2,
                   label->area.y, pango_units_to_double (ABS (end - start)) + 4, label->area.height };
}
