/* Paints what an overlay adds: frames and tags on boxes, and notes under labels. */
#include "paint.h"

#include <math.h>

#define TAG_HEIGHT 16.0
#define TAG_PADDING 5.0
#define WIDEST_TAG 240.0
#define LIGHTEST_SHADE 0.06

static const char *const signs[DS_N_CHANGES] = {
  [DS_CHANGE_ADDED] = "+",
  [DS_CHANGE_REMOVED] = "−",
  [DS_CHANGE_CHANGED] = "≠",
};

const char *
ds_change_get_sign (DsChangeMark change)
{
  return signs[change];
}

void
ds_change_stroke (cairo_t *cr, const DsPalette *palette, DsChangeMark change)
{
  ds_color_use (cr, palette->text);
  cairo_set_line_width (cr, change == DS_CHANGE_CHANGED ? 4 : change == DS_CHANGE_ADDED ? 3 : 2);
  cairo_set_dash (cr, (double[]){ 5, 3 }, change == DS_CHANGE_REMOVED ? 2 : 0, 0);
  cairo_stroke_preserve (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  if (change == DS_CHANGE_CHANGED)
    {
      ds_color_use (cr, palette->background);
      cairo_set_line_width (cr, 1.6);
      cairo_stroke_preserve (cr);
    }
  cairo_new_path (cr);
}

/* The root keeps small amounts apart from none. */
DsColor
ds_picture_shade_box (const DsPicture *picture, const DsPalette *palette, guint box)
{
  double amount = picture->tallies[box].amount;

  return ds_palette_shade (
      palette,
      amount > 0 ? LIGHTEST_SHADE + (1 - LIGHTEST_SHADE) * sqrt (amount / picture->largest_amount) : 0);
}

static void
append_word (GString *text, const char *word)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? "  " : "", word);
}

char *
ds_picture_describe_tally (const DsPicture *picture, guint index)
{
  const DsOverlay *overlay = picture->options.overlay;
  const DsBox *box = ds_scene_box (picture->scene, index);
  const DsTally *tally = &picture->tallies[index];
  GString *text = g_string_new (NULL);

  for (DsChangeMark change = 0; change < DS_N_CHANGES; change++)
    if (tally->n_changes[change] > 0)
      {
        append_word (text, signs[change]);
        if (box->group != NULL || tally->n_changes[change] > 1)
          g_string_append_printf (text, "%u", tally->n_changes[change]);
      }
  if (tally->n_alarms > 0)
    {
      append_word (text, "!");
      g_string_append_printf (text, " %u", tally->n_alarms);
    }
  if (tally->amount > 0 && overlay->format != NULL)
    {
      g_autofree char *amount = overlay->format (tally->amount);

      append_word (text, amount);
    }
  if (box->node != NULL && overlay->nodes[ds_node_get_id (box->node)].note != NULL)
    append_word (text, overlay->nodes[ds_node_get_id (box->node)].note);
  return g_string_free (text, text->len == 0);
}

static void
paint_tag (const DsPainter *painter, DsText text, DsRect area, DsNoteTone tone, DsMark mark)
{
  const DsPalette *palette = painter->palette;
  gboolean is_filled = tone == DS_NOTE_ALARMING;
  DsColor ink = tone == DS_NOTE_QUIET ? palette->dim_text : palette->text;

  ds_trace_rounded (painter->cr, area, 4);
  ds_painter_use (painter, is_filled ? palette->text : palette->background, mark);
  cairo_fill (painter->cr);
  ds_painter_use (painter, is_filled ? palette->background : ink, mark);
  ds_text_show (painter->cr, text, area.x + TAG_PADDING, area.y + area.height / 2);
}

void
ds_paint_tally (const DsPainter *painter, guint index, double radius, DsMark mark)
{
  const DsTally *tally = &painter->picture->tallies[index];
  DsRect area = ds_scene_box (painter->picture->scene, index)->area;
  g_autofree char *words = ds_picture_describe_tally (painter->picture, index);
  DsChangeMark frame = DS_N_CHANGES;

  /* A box with changes of several kinds has changed. */
  for (DsChangeMark change = 0; change < DS_N_CHANGES; change++)
    if (tally->n_changes[change] > 0)
      frame = frame == DS_N_CHANGES ? change : DS_CHANGE_CHANGED;
  if (frame != DS_N_CHANGES)
    {
      ds_trace_rounded (painter->cr, area, radius);
      ds_change_stroke (painter->cr, painter->palette, frame);
    }
  if (words == NULL || painter->zoom < DS_ZOOM_FOR_TEXT)
    return;

  /* It stands beside the middle, where the edges arrive. */
  DsText text = ds_typesetter_set (painter->picture->typesetter, DS_FONT_TAG, words, WIDEST_TAG);
  double width = ceil (text.width) + 2 * TAG_PADDING;
  double left = fmax (area.x + area.width + 6 - width, area.x + area.width / 2 + 10);
  paint_tag (painter, text, (DsRect){ left, area.y - TAG_HEIGHT + 7, width, TAG_HEIGHT }, DS_NOTE_ALARMING,
             mark);
}

void
ds_paint_note (const DsPainter *painter, guint index, const char *note, DsNoteTone tone, DsMark mark)
{
  const DsOutlet *outlet = ds_scene_outlet (painter->picture->scene, index);
  DsText text =
      ds_typesetter_set (painter->picture->typesetter, DS_FONT_TEXT, note, outlet->room - 2 * TAG_PADDING);
  double half = ceil (text.width / 2) + TAG_PADDING;

  paint_tag (painter, text,
             (DsRect){ outlet->x - half, outlet->y + DS_LABEL_HEIGHT, 2 * half, DS_NOTE_HEIGHT }, tone, mark);
}
