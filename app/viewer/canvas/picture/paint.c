/* Chooses the level of detail, and visits what is inside the region. */
#include "paint.h"

#include <math.h>

#define FADE 0.75
#define OVERHANG 16.0 /* of badges and halos */

void
ds_painter_use (const DsPainter *painter, DsColor color, DsMark mark)
{
  const DsOverlay *overlay = painter->picture->options.overlay;
  gboolean faded = overlay != NULL && overlay->fades ? !(mark.flags & DS_MARK_KEPT)
                                                     : painter->picture->fades && !(mark.flags & DS_MARK_LIT);

  ds_color_use (painter->cr, faded ? ds_color_mix (color, painter->palette->background, FADE) : color);
}

void
ds_trace_rounded (cairo_t *cr, DsRect rect, double radius)
{
  double left = rect.x + radius;
  double right = rect.x + rect.width - radius;
  double top = rect.y + radius;
  double bottom = rect.y + rect.height - radius;

  cairo_new_sub_path (cr);
  cairo_arc (cr, right, top, radius, -G_PI_2, 0);
  cairo_arc (cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc (cr, left, bottom, radius, G_PI_2, G_PI);
  cairo_arc (cr, left, top, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

void
ds_paint_badge (const DsPainter *painter, DsMark mark, double x, double y)
{
  cairo_t *cr = painter->cr;
  gboolean error = (mark.flags & DS_MARK_ERROR) != 0;

  if (!error && !(mark.flags & DS_MARK_WARNING))
    return;
  if (error)
    cairo_arc (cr, x, y, 8, 0, 2 * G_PI);
  else
    {
      cairo_move_to (cr, x, y - 10);
      cairo_line_to (cr, x + 9, y + 6.5);
      cairo_line_to (cr, x - 9, y + 6.5);
      cairo_close_path (cr);
    }
  ds_color_use (cr, painter->palette->background);
  cairo_set_line_width (cr, 3);
  cairo_stroke_preserve (cr);
  ds_color_use (cr, painter->palette->statuses[error ? DS_STATUS_CONFLICT : DS_STATUS_UNKNOWN]);
  cairo_fill (cr);

  ds_color_use (cr, painter->palette->background);
  cairo_rectangle (cr, x - 1, y - 4.5, 2, 5.5);
  cairo_rectangle (cr, x - 1, y + 2.5, 2, 2);
  cairo_fill (cr);
}

static gboolean
reaches_region (const DsPainter *painter, double middle, double width)
{
  const DsRect *region = &painter->region;

  return fabs (middle - region->x - region->width / 2) <= (width + region->width) / 2 + OVERHANG;
}

static void
paint_slots (const DsPainter *painter, DsSpan slots)
{
  const DsScene *scene = painter->picture->scene;

  for (guint i = slots.first; i < ds_span_end (slots); i++)
    {
      const DsSlot *slot = ds_scene_slot (scene, i);

      if (slot->box == DS_NONE)
        continue;

      const DsBox *box = ds_scene_box (scene, slot->box);
      if (reaches_region (painter, slot->x, box->area.width))
        ds_paint_box (painter, slot->box);
      for (guint k = box->outlets.first; k < ds_span_end (box->outlets); k++)
        if (reaches_region (painter, ds_scene_outlet (scene, k)->x, ds_scene_outlet (scene, k)->room)
            || reaches_region (painter, slot->x, slot->width))
          ds_paint_outlet (painter, k);
    }
}

void
ds_paint (const DsPainter *painter)
{
  double zoom = painter->zoom;
  const DsScene *scene = painter->picture->scene;
  DsRect region = ds_rect_grow (painter->region, OVERHANG);
  DsSpan ranks = ds_scene_find_ranks (scene, region.y, region.y + region.height);
  cairo_t *cr = painter->cr;

  if (zoom < DS_ZOOM_FOR_TITLES)
    {
      ds_paint_outline (painter, zoom, zoom);
      return;
    }

  /* Whole pixels keep lines sharp and text still while panning. */
  cairo_save (cr);
  cairo_translate (cr, -round (painter->region.x * zoom), -round (painter->region.y * zoom));
  cairo_scale (cr, zoom, zoom);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_tolerance (cr, 0.25);
  for (guint r = ranks.first; r < ds_span_end (ranks); r++)
    if (ds_scene_is_linked (scene, r))
      ds_paint_links (painter, ds_scene_rank (scene, r)->links);
  for (guint r = ranks.first; r < ds_span_end (ranks); r++)
    if (ds_scene_rank (scene, r)->placed)
      paint_slots (painter, ds_scene_rank (scene, r)->slots);
  cairo_restore (cr);
}
