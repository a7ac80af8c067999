/* Paints a picture with cairo, on screen or into a file. */
#pragma once

#include "hit.h"

typedef struct
{
  cairo_t *cr;
  DsPicture *picture;
  const DsPalette *palette;
  DsRect region; /* the part of the scene to paint */
  double zoom;
  DsHit selected, hovered;
} DsPainter;

/* The region's corner goes to cairo's origin. Less is drawn at a small zoom. */
void ds_paint (const DsPainter *painter);

/* Boxes and edges as plain shapes in the colours of their statuses, at a cost that the pixels bound. */
void ds_paint_outline (const DsPainter *painter, double scale_x, double scale_y);

/* The parts of ds_paint(), in the scene's coordinates. */
void ds_paint_links (const DsPainter *painter, DsSpan links);
void ds_paint_outlet (const DsPainter *painter, guint index);
void ds_paint_box (const DsPainter *painter, guint index);

typedef enum
{
  DS_NOTE_QUIET,
  DS_NOTE_PLAIN,
  DS_NOTE_ALARMING,
} DsNoteTone;

/* The overlay's part: the tally of a box, and the note under an outlet's label. */
void ds_paint_tally (const DsPainter *painter, guint index, double radius, DsMark mark);
void ds_paint_note (const DsPainter *painter, guint index, const char *note, DsNoteTone tone, DsMark mark);
DsColor ds_picture_shade_box (const DsPicture *picture, const DsPalette *palette, guint box);
void ds_change_stroke (cairo_t *cr, const DsPalette *palette, DsChangeMark change); /* and clears the path */

/* Sets cairo's colour, faded if the overlay fades the thing with this mark, or other things are lit. */
void ds_painter_use (const DsPainter *painter, DsColor color, DsMark mark);

/* A sign centred on a point, if the mark has an error or a warning. */
void ds_paint_badge (const DsPainter *painter, DsMark mark, double x, double y);

void ds_trace_rounded (cairo_t *cr, DsRect rect, double radius);
