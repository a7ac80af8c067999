/* Paints the graph from afar, in pixels. Once ranks are too thin to tell apart, those that share a row of
 * pixels become one strip. */
#include "paint.h"

#include <math.h>

#define THINNEST_RANK 2.5 /* pixels */
#define MOST_SHAPES 3000

typedef struct
{
  const DsPainter *painter;
  double scale_x, scale_y;
} Lens;

static double
to_x (const Lens *lens, double x)
{
  return (x - lens->painter->region.x) * lens->scale_x;
}

static double
to_y (const Lens *lens, double y)
{
  return (y - lens->painter->region.y) * lens->scale_y;
}

/* Rectangles of whole pixels are cairo's fastest shapes. */
static void
fill_pixels (cairo_t *cr, double left, double top, double right, double bottom)
{
  cairo_rectangle (cr, floor (left), floor (top), fmax (floor (right) - floor (left), 1),
                   fmax (floor (bottom) - floor (top), 1));
  cairo_fill (cr);
}

static void
use_status (const DsPainter *painter, DsMark mark, double strength)
{
  const DsPalette *palette = painter->palette;

  if (mark.status > DS_STATUS_SYMBOLIC)
    strength = 1;
  ds_painter_use (painter, ds_color_mix (palette->background, palette->statuses[mark.status], strength),
                  mark);
}

static void
paint_links (const Lens *lens, DsSpan links)
{
  const DsScene *scene = lens->painter->picture->scene;
  cairo_t *cr = lens->painter->cr;

  for (guint i = links.first; i < ds_span_end (links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);
      const DsRank *rank = ds_scene_rank (scene, ds_scene_slot (scene, link->from)->rank);
      double from_x = floor (to_x (lens, link->from_x));
      double end_x = floor (to_x (lens, link->to_x));
      double bend = to_y (lens, rank->y + rank->height);
      double bottom = to_y (lens, rank[1].y);

      use_status (lens->painter, lens->painter->picture->outlets[link->outlet], 0.6);
      fill_pixels (cr, from_x, to_y (lens, rank->y), from_x, from_x == end_x ? bottom : bend);
      if (from_x != end_x)
        {
          cairo_move_to (cr, from_x + 0.5, floor (bend));
          cairo_line_to (cr, end_x + 0.5, floor (bottom));
          cairo_stroke (cr);
        }
    }
}

static void
paint_boxes (const Lens *lens, DsSpan slots)
{
  const DsPainter *painter = lens->painter;

  for (guint i = slots.first; i < ds_span_end (slots); i++)
    {
      guint index = ds_scene_slot (painter->picture->scene, i)->box;

      if (index == DS_NONE)
        continue;

      const DsBox *box = ds_scene_box (painter->picture->scene, index);
      DsMark mark = painter->picture->boxes[index];
      gboolean heavy = box->node == NULL || ds_node_get_family (box->node) == DS_FAMILY_LAYER;

      if (box->kind == DS_BOX_INPUT || box->kind == DS_BOX_OUTPUT)
        ds_painter_use (painter, painter->palette->terminal, mark);
      else if (ds_picture_is_shaded (painter->picture))
        ds_painter_use (painter, ds_picture_shade_box (painter->picture, painter->palette, index), mark);
      else
        use_status (painter, mark, heavy && !ds_box_is_link (box) ? 0.85 : 0.45);
      fill_pixels (painter->cr, to_x (lens, box->area.x), to_y (lens, box->area.y),
                   to_x (lens, box->area.x + box->area.width), to_y (lens, box->area.y + box->area.height));
    }
}

static void
paint_strips (const Lens *lens, DsSpan ranks)
{
  const DsPicture *picture = lens->painter->picture;

  for (guint r = ranks.first; r < ds_span_end (ranks);)
    {
      double top = floor (to_y (lens, ds_scene_rank (picture->scene, r)->y));
      double left = G_MAXDOUBLE, right = -G_MAXDOUBLE, bottom = top;
      DsMark mark = { 0 };

      for (; r < ds_span_end (ranks) && bottom < top + 1; r++)
        {
          const DsRank *rank = ds_scene_rank (picture->scene, r);

          ds_mark_merge (&mark, picture->ranks[r]);
          left = fmin (left, rank->left);
          right = fmax (right, rank->right);
          bottom = to_y (lens, r + 1 < picture->scene->ranks->len ? rank[1].y : rank->y + rank->height);
        }
      use_status (lens->painter, mark, 0.6);
      fill_pixels (lens->painter->cr, to_x (lens, left), top, to_x (lens, right), bottom);
    }
}

/* Problems and the selection keep their size, however small their boxes become. */
static void
paint_signs (const Lens *lens, DsSpan ranks)
{
  const DsPainter *painter = lens->painter;
  const DsScene *scene = painter->picture->scene;
  double last_y = -G_MAXDOUBLE;
  guint8 last_flags = 0;

  for (guint r = ranks.first; r < ds_span_end (ranks); r++)
    {
      DsMark mark = painter->picture->ranks[r];
      guint8 flags = mark.flags & (DS_MARK_ERROR | DS_MARK_WARNING);
      double y = to_y (lens, ds_scene_rank (scene, r)->y);

      if (mark.flags & DS_MARK_FLAGGED)
        {
          double right = to_x (lens, ds_scene_rank (scene, r)->right) + 2;

          ds_color_use (painter->cr, painter->palette->text);
          fill_pixels (painter->cr, right - 8, y, right + 2, y + 3);
        }
      if (flags != 0 && (y - last_y > 12 || flags > last_flags))
        {
          ds_paint_badge (painter, mark, fmax (to_x (lens, ds_scene_rank (scene, r)->left) - 6, 10), y + 2);
          last_y = y;
          last_flags = flags;
        }
    }

  if (painter->selected.kind != DS_HIT_NOTHING)
    {
      DsRect area = ds_scene_box (scene, painter->selected.box)->area;

      area = (DsRect){ to_x (lens, area.x), to_y (lens, area.y), area.width * lens->scale_x,
                       area.height * lens->scale_y };
      ds_trace_rounded (painter->cr, ds_rect_grow (area, 3), 3);
      ds_color_use (painter->cr, painter->palette->text);
      cairo_set_line_width (painter->cr, 2);
      cairo_stroke (painter->cr);
    }
}

void
ds_paint_outline (const DsPainter *painter, double scale_x, double scale_y)
{
  const DsScene *scene = painter->picture->scene;
  DsSpan ranks = ds_scene_find_ranks (scene, painter->region.y, painter->region.y + painter->region.height);
  Lens lens = { painter, scale_x, scale_y };

  if (ranks.count == 0)
    return;

  guint n_slots = ds_span_end (ds_scene_rank (scene, ds_span_end (ranks) - 1)->slots)
                  - ds_scene_rank (scene, ranks.first)->slots.first;
  if (scene->bounds.height * scale_y < THINNEST_RANK * scene->ranks->len || n_slots > MOST_SHAPES)
    paint_strips (&lens, ranks);
  else
    {
      cairo_save (painter->cr);
      cairo_set_antialias (painter->cr, CAIRO_ANTIALIAS_FAST);
      cairo_set_line_width (painter->cr, 1);
      for (guint r = ranks.first; r < ds_span_end (ranks); r++)
        {
          if (ds_scene_is_linked (scene, r))
            paint_links (&lens, ds_scene_rank (scene, r)->links);
          if (ds_scene_rank (scene, r)->placed)
            paint_boxes (&lens, ds_scene_rank (scene, r)->slots);
        }
      cairo_restore (painter->cr);
    }
  paint_signs (&lens, ranks);
}
