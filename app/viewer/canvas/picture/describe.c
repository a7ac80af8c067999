/* The text of tooltips. */
#include "config.h"

#include "hit.h"

#include <glib/gi18n-lib.h>

enum
{
  MOST_DESCRIBED = 8,
  LONGEST_NAME = 200,
};

/* With every formula in full, and then the numbers at the example sizes if they are other text. */
static void
append_shape (GString *text, DsPicture *picture, const DsTensor *tensor, const char *separator)
{
  DsWording wording = ds_picture_get_wording (picture, TRUE);
  int rank = ds_analysis_get_rank (picture->analysis, tensor);
  g_autoptr (GPtrArray) key = g_ptr_array_new ();
  gboolean has_example = FALSE;

  g_string_append (text, rank < 0 ? "?" : "[");
  for (int axis = 0; axis < rank; axis++)
    {
      gint64 size;
      g_autofree char *dim =
          ds_formula_typeset (ds_analysis_get_dim (picture->analysis, tensor, axis, &size));

      g_string_append_printf (text, "%s%s", axis > 0 ? ", " : "", dim);
      has_example |= size < 0 && picture->example != NULL
                     && ds_analysis_evaluate_dim (picture->analysis, tensor, axis, picture->example) >= 0;
    }
  g_string_append (text, rank < 0 ? "" : "]");
  if (has_example)
    {
      g_autofree char *numbers = ds_label_write_shape (&wording, tensor, key);

      g_string_append (text, separator);
      /* Translators: a shape such as "[2, 391, 32]". */
      g_string_append_printf (text, _ ("%s at the example sizes"), numbers);
    }
}

static char *
describe_tensors (DsPicture *picture, const DsTensor *const *tensors, guint count)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (count, MOST_DESCRIBED); i++)
    {
      const char *type = ds_analysis_get_type_name (picture->analysis, tensors[i]);
      g_autofree char *name = ds_text_shorten (ds_tensor_get_name (tensors[i]), LONGEST_NAME);

      g_string_append_printf (text, "%s%s%s%s ", i > 0 ? "\n" : "", name, count > 1 ? "  " : "\n",
                              type != NULL ? type : "");
      append_shape (text, picture, tensors[i], count > 1 ? "  " : "\n");
    }
  if (count > MOST_DESCRIBED)
    g_string_append (text, "\n…");
  return g_string_free (text, FALSE);
}

static char *
describe_folded (DsPicture *picture, const DsLine *line)
{
  DsWording plain = ds_picture_get_wording (picture, FALSE),
            at_example = ds_picture_get_wording (picture, TRUE);
  g_autoptr (DsLineValue) formulas = ds_line_value_new (line, &plain);
  g_autoptr (DsLineValue) numbers = ds_line_value_new (line, &at_example);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s %s\n", line->name, formulas->text);
  for (guint i = 0; i < formulas->key->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) formulas->key->pdata[i]);
  if (!g_str_equal (formulas->text, numbers->text))
    {
      g_string_append_printf (text, _ ("%s at the example sizes"), numbers->text);
      g_string_append_c (text, '\n');
    }
  return g_string_free (g_string_append (text, _ ("Click to show how this is computed")), FALSE);
}

static char *
describe_line (DsPicture *picture, guint index)
{
  const DsLine *line = ds_scene_line (picture->scene, index);

  if (line->kind == DS_LINE_SUBGRAPH)
    return g_strdup (_ ("Click to enter this subgraph"));
  return line->kind == DS_LINE_FOLDED ? describe_folded (picture, line)
                                      : describe_tensors (picture, &line->tensor, 1);
}

static char *
describe_plainly (DsHit hit, DsPicture *picture)
{
  if (hit.kind == DS_HIT_LINE)
    return describe_line (picture, hit.index);

  const DsBox *box = ds_scene_box (picture->scene, hit.box);
  if (hit.kind == DS_HIT_OPENER)
    return g_strdup (_ ("Expand"));
  if (hit.kind == DS_HIT_BOX && box->group != NULL)
    return g_strdup_printf (_ ("%s\nDouble-click to expand"), box->title);
  if (hit.kind == DS_HIT_BOX && box->node != NULL)
    return ds_text_shorten (ds_node_get_name (box->node), LONGEST_NAME);

  DsSpan span = hit.kind == DS_HIT_BOX ? box->tensors : ds_scene_outlet (picture->scene, hit.index)->tensors;
  g_autofree char *tensors =
      describe_tensors (picture, ds_scene_get_tensors (picture->scene, span), span.count);
  if (hit.kind == DS_HIT_BOX && ds_box_is_link (box))
    return g_strdup_printf (_ ("%s\nClick to go to the other end"), tensors);
  return g_steal_pointer (&tensors);
}

char *
ds_hit_describe (DsHit hit, DsPicture *picture)
{
  if (hit.kind == DS_HIT_NOTHING)
    return NULL;

  g_autofree char *plain = describe_plainly (hit, picture);
  g_autofree char *tally = hit.kind == DS_HIT_BOX && picture->tallies != NULL
                               ? ds_picture_describe_tally (picture, hit.box)
                               : NULL;
  const DsOverlayEntry *entry =
      hit.kind == DS_HIT_EDGE || hit.kind == DS_HIT_DIM ? ds_picture_find_note (picture, hit.index) : NULL;

  return g_strjoin ("\n", plain, entry != NULL ? entry->note : tally, NULL);
}
