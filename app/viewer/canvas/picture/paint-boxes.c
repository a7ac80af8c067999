/* Paints the boxes of nodes, groups, inputs, outputs and stubs. */
#include "paint.h"

#include <math.h>

#define RADIUS 7.0
#define ICON_WIDTH 16.0

typedef struct
{
  DsColor head, border, ink;
  double radius;
} Look;

static Look
choose_look (const DsPalette *palette, const DsBox *box, DsMark mark)
{
  DsColor status = palette->statuses[mark.status];

  if (box->kind == DS_BOX_NODE)
    {
      DsColor tint = ds_palette_tint_family (palette, ds_node_get_family (box->node));

      return (Look){ tint, ds_color_mix (palette->border, tint, 0.15), palette->text, RADIUS };
    }
  if (box->kind == DS_BOX_GROUP)
    return (Look){ ds_color_mix (palette->card, status, palette->tint * 0.6),
                   ds_color_mix (palette->border, status, 0.7), palette->text, RADIUS };
  if (ds_box_is_link (box))
    return (Look){ palette->background, palette->border, palette->dim_text, box->area.height / 2 };
  return (Look){ palette->terminal, palette->terminal, palette->background, DS_TITLE_HEIGHT / 2 };
}

static gboolean
is_on_box (DsHit hit, guint box)
{
  return hit.box == box && (hit.kind == DS_HIT_BOX || hit.kind == DS_HIT_OPENER || hit.kind == DS_HIT_LINE);
}

/* A border is a larger shape under a smaller one, which cairo fills much faster than it strokes. */
static void
fill_card (const DsPainter *painter, DsRect area, const Look *look, DsColor fill, DsMark mark)
{
  ds_trace_rounded (painter->cr, area, look->radius);
  ds_painter_use (painter, look->border, mark);
  cairo_fill (painter->cr);
  ds_trace_rounded (painter->cr, ds_rect_grow (area, -1), look->radius - 1);
  ds_painter_use (painter, fill, mark);
  cairo_fill (painter->cr);
}

/* The edges of more cards under that of a repeat. */
static void
paint_stack (const DsPainter *painter, const DsBox *box, const Look *look, DsMark mark)
{
  for (int depth = 2; depth > 0 && ds_box_get_stack_height (box) > 0; depth--)
    {
      DsRect area = ds_rect_grow (box->area, -4.0 * depth);

      area.y += depth * (4 + ds_box_get_stack_height (box) / 2);
      fill_card (painter, area, look, look->head, mark);
    }
}

static void
paint_body (const DsPainter *painter, const DsBox *box, const Look *look, DsMark mark)
{
  DsRect inner = ds_rect_grow (box->area, -1);
  double radius = look->radius - 1;
  double bottom = inner.y + inner.height - radius;
  cairo_t *cr = painter->cr;

  cairo_move_to (cr, inner.x + inner.width, box->area.y + DS_TITLE_HEIGHT);
  cairo_arc (cr, inner.x + inner.width - radius, bottom, radius, 0, G_PI_2);
  cairo_arc (cr, inner.x + radius, bottom, radius, G_PI_2, G_PI);
  cairo_line_to (cr, inner.x, box->area.y + DS_TITLE_HEIGHT);
  ds_painter_use (painter, painter->palette->card, mark);
  cairo_fill (cr);
}

static void
stroke_plus (cairo_t *cr, double x, double y, double arm)
{
  cairo_move_to (cr, x - arm, y);
  cairo_rel_line_to (cr, 2 * arm, 0);
  cairo_move_to (cr, x, y - arm);
  cairo_rel_line_to (cr, 0, 2 * arm);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
}

/* It points along (dx, dy), which is a unit vector. */
static void
stroke_chevron (cairo_t *cr, double x, double y, double dx, double dy)
{
  cairo_move_to (cr, x - 2 * dx - 4 * dy, y - 2 * dy - 4 * dx);
  cairo_line_to (cr, x + 2 * dx, y + 2 * dy);
  cairo_line_to (cr, x - 2 * dx + 4 * dy, y - 2 * dy + 4 * dx);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
}

/* Returns its width. */
static double
paint_count (const DsPainter *painter, const DsBox *box, double right, double middle, DsMark mark)
{
  g_autofree char *count = ds_box_format_count (box);
  DsText text = ds_typesetter_set (painter->picture->typesetter, DS_FONT_TEXT, count, box->area.width);

  ds_painter_use (painter, painter->palette->text, mark);
  ds_text_show (painter->cr, text, right - text.width - 2, middle);
  return text.width;
}

static void
paint_title (const DsPainter *painter, guint index, const Look *look, DsMark mark)
{
  const DsBox *box = ds_scene_box (painter->picture->scene, index);
  gboolean is_link = ds_box_is_link (box);
  double left = box->area.x + DS_BOX_PADDING;
  double room = box->area.width - 2 * DS_BOX_PADDING;
  double middle = box->area.y + fmin (box->area.height, DS_TITLE_HEIGHT) / 2;
  cairo_t *cr = painter->cr;
  DsRect opener;

  if (painter->hovered.kind == DS_HIT_OPENER && painter->hovered.box == index
      && ds_box_get_opener_area (box, &opener))
    {
      ds_trace_rounded (cr, ds_rect_grow (opener, -4), 10);
      ds_color_use (cr, ds_color_mix (look->head, look->ink, 0.18));
      cairo_fill (cr);
    }

  ds_painter_use (painter, look->ink, mark);
  if (ds_box_get_opener_area (box, &opener))
    {
      stroke_plus (cr, opener.x + opener.width / 2, middle, 4.5);
      room -= ICON_WIDTH;
    }
  else if (is_link)
    {
      stroke_chevron (cr, left + 4, middle, 0, box->kind == DS_BOX_STUB_TO ? 1 : -1);
      left += ICON_WIDTH;
      room -= ICON_WIDTH;
    }

  if (ds_box_get_stack_height (box) > 0)
    room -= paint_count (painter, box, left + room, middle, mark) + DS_LINE_SPACING;
  ds_painter_use (painter, look->ink, mark);

  DsText title = ds_typesetter_set (painter->picture->typesetter, is_link ? DS_FONT_TEXT : DS_FONT_TITLE,
                                    box->title, room);
  ds_text_show (cr, title, box->lines.count > 0 ? left : round (left + (room - title.width) / 2), middle);
}

static DsColor
choose_value_color (const DsPainter *painter, const DsLine *line)
{
  const DsAnalysis *analysis = painter->picture->analysis;
  const DsPalette *palette = painter->palette;
  DsStatus status = line->tensor != NULL ? ds_analysis_get_status (analysis, line->tensor) : DS_STATUS_STATIC;

  if (line->graph != NULL && !ds_analysis_is_live (analysis, line->graph))
    return palette->border;
  return status > DS_STATUS_SYMBOLIC ? palette->statuses[status] : palette->text;
}

static void
paint_line (const DsPainter *painter, const DsBox *box, guint index, DsMark mark)
{
  const DsLine *line = ds_scene_line (painter->picture->scene, index);
  const DsPalette *palette = painter->palette;
  DsTypesetter *typesetter = painter->picture->typesetter;
  DsRect area = ds_box_get_line_area (box, index - box->lines.first);
  double left = area.x + DS_BOX_PADDING;
  double right = area.x + area.width - DS_BOX_PADDING;
  double middle = area.y + area.height / 2;
  gboolean selected = painter->selected.kind == DS_HIT_LINE && painter->selected.index == index;
  cairo_t *cr = painter->cr;

  if (selected || (painter->hovered.kind == DS_HIT_LINE && painter->hovered.index == index))
    {
      ds_trace_rounded (cr, (DsRect){ area.x + 4, area.y, area.width - 8, area.height }, 4);
      ds_color_use (cr, ds_color_mix (palette->card, palette->text, selected ? 0.16 : 0.09));
      cairo_fill (cr);
    }

  ds_painter_use (painter, palette->dim_text, mark);
  if (line->kind == DS_LINE_FOLDED)
    stroke_plus (cr, right - 3, middle, 3.5);
  else if (line->kind == DS_LINE_SUBGRAPH)
    stroke_chevron (cr, right - 3, middle, 1, 0);
  if (line->kind == DS_LINE_FOLDED || line->kind == DS_LINE_SUBGRAPH)
    right -= ICON_WIDTH;

  DsText name = ds_typesetter_set (typesetter, DS_FONT_TEXT, line->name, right - left);
  ds_text_show (cr, name, left, middle);
  left += ceil (name.width) + DS_LINE_SPACING;
  if (right - left < ICON_WIDTH / 2)
    return;

  const DsLineValue *value = ds_picture_get_value (painter->picture, index);
  DsText text = ds_typesetter_set (typesetter, DS_FONT_TEXT, value->text, right - left + 1);

  /* A shape stands on a pill, as it does on an edge. */
  if (value->is_shape)
    {
      ds_trace_rounded (cr, (DsRect){ left - 3, area.y + 1, ceil (text.width) + 6, area.height - 2 }, 4);
      ds_painter_use (painter, ds_color_mix (palette->card, palette->text, 0.09), mark);
      cairo_fill (cr);
    }
  else if (*value->text == '=')
    left -= DS_LINE_SPACING / 2;
  ds_painter_use (painter, choose_value_color (painter, line), mark);
  ds_text_show (cr, text, left, middle);
}

static void
paint_contents (const DsPainter *painter, guint index, const Look *look, DsMark mark)
{
  const DsBox *box = ds_scene_box (painter->picture->scene, index);

  if (box->lines.count > 0)
    paint_body (painter, box, look, mark);
  paint_title (painter, index, look, mark);
  for (guint i = box->lines.first; i < ds_span_end (box->lines); i++)
    paint_line (painter, box, i, mark);

  /* The worst status inside a group shows in its line style too. */
  if (box->kind == DS_BOX_GROUP)
    {
      cairo_move_to (painter->cr, box->area.x + 1, box->area.y + DS_TITLE_HEIGHT);
      cairo_rel_line_to (painter->cr, box->area.width - 2, 0);
      ds_painter_use (painter, painter->palette->statuses[mark.status], mark);
      ds_status_stroke (painter->cr, mark.status, 0, 1);
    }
}

/* From farther away there is only the title, as large as fits. Few sizes keep the glyph cache small. */
static void
paint_headline (const DsPainter *painter, const DsBox *box, const Look *look, DsMark mark)
{
  DsText title =
      ds_typesetter_set (painter->picture->typesetter, DS_FONT_TITLE, box->title, box->area.width - 8);
  double fit = fmin ((box->area.width - 6) / fmax (title.width, 1), box->area.height / 18);
  double scale = fit >= 2 ? 2 : fit >= 1.5 ? 1.5 : fit >= 1.2 ? 1.2 : 1;

  cairo_save (painter->cr);
  cairo_translate (painter->cr, box->area.x + box->area.width / 2, box->area.y + box->area.height / 2);
  cairo_scale (painter->cr, scale, scale);
  ds_painter_use (painter, look->ink, mark);
  ds_text_show (painter->cr, title, -title.width / 2, 0);
  cairo_restore (painter->cr);
}

static void
paint_ring (const DsPainter *painter, const DsBox *box, const Look *look, DsColor color)
{
  ds_trace_rounded (painter->cr, ds_rect_grow (box->area, 2.5), look->radius + 2.5);
  ds_color_use (painter->cr, color);
  cairo_set_line_width (painter->cr, 2);
  cairo_stroke (painter->cr);
}

void
ds_paint_box (const DsPainter *painter, guint index)
{
  const DsBox *box = ds_scene_box (painter->picture->scene, index);
  const DsPalette *palette = painter->palette;
  DsMark mark = painter->picture->boxes[index];
  Look look = choose_look (palette, box, mark);
  gboolean selected = is_on_box (painter->selected, index);

  if (ds_picture_is_shaded (painter->picture) && box->tensors.count == 0)
    {
      look.head = ds_picture_shade_box (painter->picture, palette, index);
      look.border = ds_color_mix (palette->border, look.head, 0.15);
    }
  if (selected || is_on_box (painter->hovered, index))
    mark.flags |= DS_MARK_LIT;
  if (mark.flags & DS_MARK_ERROR)
    look.border = palette->statuses[DS_STATUS_CONFLICT];
  else if (is_on_box (painter->hovered, index))
    look.border = ds_color_mix (look.border, palette->text, 0.45);

  paint_stack (painter, box, &look, mark);
  fill_card (painter, box->area, &look, look.head, mark);
  if (painter->zoom >= DS_ZOOM_FOR_TEXT)
    paint_contents (painter, index, &look, mark);
  else if (!ds_box_is_link (box))
    paint_headline (painter, box, &look, mark);
  if (painter->picture->tallies != NULL)
    ds_paint_tally (painter, index, look.radius, mark);
  if (selected)
    paint_ring (painter, box, &look, palette->text);
  ds_paint_badge (painter, mark, box->area.x + 1, box->area.y + 1);
}
