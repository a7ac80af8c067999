/* The colours of the graph, and the line styles that tell statuses apart without them. */
#pragma once

#include <cairo.h>
#include <dimscope/dimscope.h>

#define DS_N_STATUSES (DS_STATUS_CONFLICT + 1)
#define DS_N_FAMILIES (DS_FAMILY_CONTROL + 1)

typedef guint32 DsColor; /* 0xRRGGBB */

typedef struct
{
  DsColor background, card, border, text, dim_text, terminal;
  DsColor statuses[DS_N_STATUSES];
  double tint; /* how much of a hue a filled area takes */
} DsPalette;

const DsPalette *ds_palette_get (gboolean dark, gboolean high_contrast);
DsColor ds_palette_shade (const DsPalette *palette, double share); /* in a hue that no status has */
DsColor ds_palette_tint_family (const DsPalette *palette, DsFamily family);

/* `share` is that of `other`. */
DsColor ds_color_mix (DsColor color, DsColor other, double share);
void ds_color_use (cairo_t *cr, DsColor color);

/* Strokes and clears the path. Paths that meet give their distance from a common start as `phase`. */
void ds_status_stroke (cairo_t *cr, DsStatus status, double phase, double weight);
