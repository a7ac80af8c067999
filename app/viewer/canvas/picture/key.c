/* Gathers the key from the labels and lines in a region, and sets it like footnotes. */
#include "key.h"

#include <math.h>

#define PADDING 4.0
#define MARGIN 12.0
#define SPACING 24.0
#define LINE_HEIGHT 18.0
#define ROOM_FOR_REST 60.0
#define LONG_ENTRY 48 /* characters */
#define MOST_ENTRIES 400

static void
add_entries (GPtrArray *key, const GPtrArray *entries)
{
  for (guint i = 0; i < entries->len && key->len < MOST_ENTRIES; i++)
    if (!g_ptr_array_find (key, entries->pdata[i], NULL))
      g_ptr_array_add (key, entries->pdata[i]);
}

static gboolean
is_inside (DsRect region, double middle, double width, double y)
{
  return ds_rect_contains ((DsRect){ region.x - width / 2, region.y - DS_LABEL_HEIGHT, region.width + width,
                                     region.height + DS_LABEL_HEIGHT },
                           middle, y);
}

static void
add_box (DsPicture *picture, const DsBox *box, DsRect region, GPtrArray *key)
{
  for (guint i = 0; i < box->lines.count; i++)
    if (is_inside (region, box->area.x + box->area.width / 2, box->area.width,
                   ds_box_get_line_area (box, i).y))
      add_entries (key, ds_picture_get_value (picture, box->lines.first + i)->key);
  for (guint i = box->outlets.first; i < ds_span_end (box->outlets); i++)
    {
      const DsOutlet *outlet = ds_scene_outlet (picture->scene, i);

      if (is_inside (region, outlet->x, outlet->width, outlet->y))
        add_entries (key, ds_picture_get_label (picture, i)->key);
    }
}

/* An entry that needs a line to itself must not push the short ones out. */
static int
compare_long_last (gconstpointer a, gconstpointer b)
{
  return (g_utf8_strlen (*(char *const *) a, -1) > LONG_ENTRY)
         - (g_utf8_strlen (*(char *const *) b, -1) > LONG_ENTRY);
}

GPtrArray *
ds_picture_list_key (DsPicture *picture, DsRect region)
{
  const DsScene *scene = picture->scene;
  DsSpan ranks = ds_scene_find_ranks (scene, region.y, region.y + region.height);
  GPtrArray *key = g_ptr_array_new ();

  for (guint r = ranks.first; r < ds_span_end (ranks); r++)
    {
      const DsRank *rank = ds_scene_rank (scene, r);

      for (guint i = rank->slots.first; i < ds_span_end (rank->slots) && rank->placed; i++)
        if (ds_scene_slot (scene, i)->box != DS_NONE)
          add_box (picture, ds_scene_box (scene, ds_scene_slot (scene, i)->box), region, key);
    }
  g_ptr_array_sort (key, compare_long_last);
  if (picture->example_text != NULL && picture->style != DS_SHAPES_FORMULAS)
    g_ptr_array_insert (key, 0, picture->example_text);
  return key;
}

static void
paint_rest (cairo_t *cr, DsPicture *picture, guint count, double right, double middle)
{
  g_autofree char *words = g_strdup_printf ("+%u", count);
  DsText text = ds_typesetter_set (picture->typesetter, DS_FONT_TEXT, words, ROOM_FOR_REST);

  ds_text_show (cr, text, right - text.width, middle);
}

/* Returns the number of lines. */
static guint
flow (cairo_t *cr, DsPicture *picture, GPtrArray *key, double width, guint most_lines)
{
  double left = MARGIN, right = width - MARGIN;
  guint line = 0;

  for (guint i = 0; i < key->len; i++)
    {
      DsText text = ds_typesetter_set (picture->typesetter, DS_FONT_TEXT, key->pdata[i],
                                       right - MARGIN - ROOM_FOR_REST);
      gboolean is_last_line = line + 1 == most_lines;

      if (left > MARGIN && left + text.width > right - (is_last_line ? ROOM_FOR_REST : 0))
        {
          if (is_last_line && cr != NULL)
            paint_rest (cr, picture, key->len - i, right, PADDING + (line + 0.5) * LINE_HEIGHT);
          if (is_last_line)
            break;
          line++;
          left = MARGIN;
        }
      if (cr != NULL)
        ds_text_show (cr, text, left, PADDING + (line + 0.5) * LINE_HEIGHT);
      left += ceil (text.width) + SPACING;
    }
  return line + 1;
}

double
ds_paint_key (cairo_t *cr, DsPicture *picture, const DsPalette *palette, GPtrArray *key, double width,
              guint most_lines)
{
  double height = key->len > 0 ? 2 * PADDING + LINE_HEIGHT * flow (NULL, picture, key, width, most_lines) : 0;

  if (cr == NULL || key->len == 0)
    return height;
  ds_color_use (cr, ds_color_mix (palette->border, palette->background, 0.5));
  cairo_rectangle (cr, 0, 0, width, 1);
  cairo_fill (cr);
  ds_color_use (cr, palette->background);
  cairo_rectangle (cr, 0, 1, width, height);
  cairo_fill (cr);
  ds_color_use (cr, palette->dim_text);
  flow (cr, picture, key, width, most_lines);
  return height;
}
