/* Paints edges and their labels. */
#include "paint.h"

#include <math.h>

#define LABEL_RADIUS 5.0
#define NARROWEST_WIDE_LINK 2000.0
#define MOST_WIDE_LINKS 24
#define CURVE_STEPS 24
#define FULL_WEIGHT_ZOOM 0.6 /* below which lines get no thinner */

/* The two halves of an edge that is cut into stubs have the same tensors, and so count as one. */
static gboolean
is_on_edge (const DsScene *scene, DsHit hit, guint outlet)
{
  return (hit.kind == DS_HIT_EDGE || hit.kind == DS_HIT_DIM)
         && ds_scene_outlet (scene, hit.index)->tensors.first
                == ds_scene_outlet (scene, outlet)->tensors.first;
}

/* Strokes a wide band under the path, if there is a reason to, and keeps the path. */
static void
stroke_halo (const DsPainter *painter, guint outlet)
{
  const DsPalette *palette = painter->palette;
  DsMark mark = painter->picture->outlets[outlet];
  DsColor color = palette->statuses[mark.status];

  if (is_on_edge (painter->picture->scene, painter->selected, outlet))
    ds_color_use (painter->cr, ds_color_mix (palette->background, color, 0.4));
  else if (is_on_edge (painter->picture->scene, painter->hovered, outlet))
    ds_color_use (painter->cr, ds_color_mix (palette->background, color, 0.22));
  else if (mark.flags & DS_MARK_CHANGED)
    ds_painter_use (painter, ds_color_mix (palette->background, color, 0.25), mark);
  else
    return;
  cairo_set_line_width (painter->cr, 7);
  cairo_stroke_preserve (painter->cr);
}

static void
stroke_edge (const DsPainter *painter, guint outlet, double top)
{
  DsMark mark = painter->picture->outlets[outlet];

  stroke_halo (painter, outlet);
  ds_painter_use (painter, painter->palette->statuses[mark.status], mark);
  ds_status_stroke (painter->cr, mark.status, top, fmax (1, FULL_WEIGHT_ZOOM / painter->zoom));
}

static void
trace_bend (cairo_t *cr, double from_x, double top, double to_x, double bottom)
{
  double middle = (top + bottom) / 2;

  if (from_x == to_x)
    cairo_line_to (cr, to_x, bottom);
  else
    cairo_curve_to (cr, from_x, middle, to_x, middle, to_x, bottom);
}

/* The `t` at which the S passes `x`, or that of its nearer end. */
static double
find_crossing (DsCourse course, double x)
{
  double share = CLAMP ((x - course.from_x) / (course.to_x - course.from_x), 0, 1);

  return 0.5 - sin (asin (1 - 2 * share) / 3);
}

/* Cairo would work out every dash of a curve, also where it is far out of sight. */
static void
trace_bend_inside (cairo_t *cr, DsCourse course, DsRect region)
{
  double at_left = find_crossing (course, region.x);
  double at_right = find_crossing (course, region.x + region.width);

  cairo_new_sub_path (cr);
  for (int step = 0; step <= CURVE_STEPS; step++)
    {
      double x, y;

      ds_course_get_point (course, at_left + (at_right - at_left) * step / CURVE_STEPS, &x, &y);
      cairo_line_to (cr, x, y);
    }
}

/* Whether an end of the link is in the region, and is not one of a crowd. */
static gboolean
ends_alone (const DsScene *scene, const DsLink *link, DsRect region)
{
  return (ds_rect_contains (region, link->from_x, region.y)
          && ds_scene_slot (scene, link->from)->n_leaving <= MOST_WIDE_LINKS)
         || (ds_rect_contains (region, link->to_x, region.y)
             && ds_scene_slot (scene, link->to)->n_arriving <= MOST_WIDE_LINKS);
}

void
ds_paint_links (const DsPainter *painter, DsSpan links)
{
  const DsScene *scene = painter->picture->scene;
  DsRect region = ds_rect_grow (painter->region, DS_ARROW_LENGTH);
  cairo_t *cr = painter->cr;
  guint n_wide = 0;

  for (guint i = links.first; i < ds_span_end (links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);

      if (fmax (link->from_x, link->to_x) < region.x
          || fmin (link->from_x, link->to_x) > region.x + region.width)
        continue;

      /* Links that are much wider than the region lie almost flat in it, and so on top of each other. */
      gboolean wide = fabs (link->to_x - link->from_x) > fmax (region.width, NARROWEST_WIDE_LINK);
      if (wide && !ends_alone (scene, link, region) && n_wide++ >= MOST_WIDE_LINKS)
        continue;

      DsCourse course = ds_link_get_course (scene, link);
      cairo_move_to (cr, course.from_x, course.top);
      cairo_line_to (cr, course.from_x, course.bend);
      if (wide)
        trace_bend_inside (cr, course, region);
      else
        trace_bend (cr, course.from_x, course.bend, course.to_x, course.bottom);
      stroke_edge (painter, link->outlet, course.top);
      if (course.arrives)
        {
          cairo_move_to (cr, course.to_x, course.bottom + DS_ARROW_LENGTH);
          cairo_rel_line_to (cr, -4, -DS_ARROW_LENGTH - 1);
          cairo_rel_line_to (cr, 8, 0);
          cairo_fill (cr);
        }
    }
}

/* A lit dim has a frame, and a number that is only an example has a dotted line. */
static void
paint_dims (const DsPainter *painter, guint outlet, const DsSetLabel *label, DsColor fill, DsColor ink,
            DsMark mark)
{
  cairo_t *cr = painter->cr;

  for (guint i = 0; i < label->label->n_dims; i++)
    {
      const DsLabelDim *dim = &label->label->dims[i];
      gboolean is_lit = dim->axis >= 0 && (mark.flags >> (DS_FIRST_AXIS_FLAG + dim->axis) & 1);
      gboolean is_hovered = painter->hovered.kind == DS_HIT_DIM && painter->hovered.index == outlet
                            && painter->hovered.dim == i;

      if (!is_lit && !is_hovered && !dim->is_example)
        continue;

      DsRect area = ds_set_label_get_dim_area (label, dim);
      if (is_lit || is_hovered)
        {
          ds_trace_rounded (cr, area, 3);
          ds_color_use (cr, ds_color_mix (fill, ink, is_hovered ? 0.22 : 0.12));
          cairo_fill_preserve (cr);
          ds_color_use (cr, ink);
          cairo_set_line_width (cr, is_lit ? 1.2 : 0);
          cairo_stroke (cr);
        }
      for (int dot = 0; dim->is_example && 3 * dot + 5 < area.width; dot++)
        cairo_rectangle (cr, round (area.x) + 2 + 3 * dot, area.y + area.height - 3, 1.5, 1);
      ds_painter_use (painter, ink, mark);
      cairo_fill (cr);
    }
}

static void
paint_label (const DsPainter *painter, guint outlet)
{
  const DsPalette *palette = painter->palette;
  DsMark mark = painter->picture->outlets[outlet];
  DsSetLabel label = ds_picture_set_label (painter->picture, outlet);
  DsColor color = palette->statuses[mark.status];
  DsColor fill = ds_color_mix (palette->background, color, palette->tint * 0.55);
  DsColor ink = ds_color_mix (color, palette->text, 0.35);
  cairo_t *cr = painter->cr;

  if (is_on_edge (painter->picture->scene, painter->hovered, outlet))
    mark.flags |= DS_MARK_LIT;
  if (mark.status == DS_STATUS_CONFLICT)
    {
      fill = color;
      ink = palette->background;
    }
  else if (mark.flags & DS_MARK_CHANGED)
    {
      fill = ds_color_mix (palette->background, color, 0.4);
      ink = palette->text;
    }

  ds_trace_rounded (cr, label.area, LABEL_RADIUS);
  if (is_on_edge (painter->picture->scene, painter->selected, outlet))
    {
      ds_color_use (cr, color);
      cairo_set_line_width (cr, 3.5);
      cairo_stroke_preserve (cr);
    }
  ds_painter_use (painter, fill, mark);
  cairo_fill (cr);

  paint_dims (painter, outlet, &label, fill, ink, mark);
  ds_painter_use (painter, ink, mark);
  ds_text_show (cr, label.text, label.area.x + DS_LABEL_PADDING, label.area.y + DS_LABEL_HEIGHT / 2);

  const DsOverlayEntry *entry = ds_picture_find_note (painter->picture, outlet);
  if (entry != NULL)
    ds_paint_note (painter, outlet, entry->note, entry->is_alarming ? DS_NOTE_ALARMING : DS_NOTE_PLAIN, mark);
  else if (ds_picture_get_numbers (painter->picture, outlet) != NULL)
    ds_paint_note (painter, outlet, ds_picture_get_numbers (painter->picture, outlet), DS_NOTE_QUIET, mark);
  ds_paint_badge (painter, mark, label.area.x + label.area.width + 4, label.area.y);
}

void
ds_paint_outlet (const DsPainter *painter, guint index)
{
  const DsOutlet *outlet = ds_scene_outlet (painter->picture->scene, index);
  const DsBox *box = ds_scene_box (painter->picture->scene, outlet->box);
  gboolean detailed = painter->zoom >= DS_ZOOM_FOR_TEXT;
  double top = box->area.y + box->area.height + ds_box_get_stack_height (box);

  cairo_move_to (painter->cr, outlet->root_x, top);
  trace_bend (painter->cr, outlet->root_x, top, outlet->x, outlet->y);
  if (!detailed)
    cairo_rel_line_to (painter->cr, 0, DS_LABEL_HEIGHT);
  stroke_edge (painter, index, detailed ? 0 : top);
  if (detailed
      && fabs (outlet->x - painter->region.x - painter->region.width / 2)
             < painter->region.width + outlet->room)
    paint_label (painter, index);
}
