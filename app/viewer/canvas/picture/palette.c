/* Statuses take the hues of Okabe and Ito's palette, which colour-blind people can tell apart. */
#include "palette.h"

#include <math.h>

#define SHADE_HUE 0x7848f0
#define DARKEST_SHADE 0.7 /* on which text can still be read */

/* Background, card, border, text, dim text, terminal. */
static const DsPalette palettes[2][2] = {
  {
      { 0xfafafb,
        0xffffff,
        0xc3c5cc,
        0x1f2128,
        0x666a75,
        0x464b58,
        { 0x00875f, 0x1a6fc9, 0xb03f94, 0xc47500, 0xd0202a },
        0.17 },
      { 0xffffff,
        0xffffff,
        0x303030,
        0x000000,
        0x303030,
        0x000000,
        { 0x006647, 0x004fa3, 0x8f1d73, 0x8f5400, 0xb00010 },
        0.17 },
  },
  {
      { 0x1d1e22,
        0x2b2d33,
        0x4e515b,
        0xeceef2,
        0xa4a8b3,
        0xc5c9d4,
        { 0x3cc79a, 0x62aef5, 0xe58ccb, 0xf2b033, 0xff6b66 },
        0.24 },
      { 0x000000,
        0x161616,
        0xd8d8d8,
        0xffffff,
        0xe0e0e0,
        0xffffff,
        { 0x5cebbb, 0x8cc8ff, 0xffa8e6, 0xffc95c, 0xff8a85 },
        0.24 },
  },
};

static const DsColor family_hues[DS_N_FAMILIES] = {
  [DS_FAMILY_OTHER] = 0xa89880,      [DS_FAMILY_LAYER] = 0x5470e8,
  [DS_FAMILY_ACTIVATION] = 0xf07850, [DS_FAMILY_NORMALIZATION] = 0x48b060,
  [DS_FAMILY_POOLING] = 0x20b0c0,    [DS_FAMILY_ARITHMETIC] = 0x9aa0ac,
  [DS_FAMILY_SHAPE] = 0xd0a848,      [DS_FAMILY_QUANTIZATION] = 0xe06098,
  [DS_FAMILY_CONTROL] = 0xa058e0,
};

static const struct
{
  double width;
  int n_dashes;
  double dashes[4];
} line_styles[DS_N_STATUSES] = {
  [DS_STATUS_STATIC] = { 1.5 },
  [DS_STATUS_SYMBOLIC] = { 1.7, 2, { 12, 2.2 } },
  [DS_STATUS_DATA_DEPENDENT] = { 2, 4, { 6, 2.5, 2, 2.5 } },
  [DS_STATUS_UNKNOWN] = { 2.2, 2, { 2.2, 2.8 } },
  [DS_STATUS_CONFLICT] = { 3.6 },
};

const DsPalette *
ds_palette_get (gboolean dark, gboolean high_contrast)
{
  return &palettes[dark != FALSE][high_contrast != FALSE];
}

DsColor
ds_palette_tint_family (const DsPalette *palette, DsFamily family)
{
  return ds_color_mix (palette->card, family_hues[family], palette->tint);
}

DsColor
ds_palette_shade (const DsPalette *palette, double share)
{
  return ds_color_mix (palette->card, SHADE_HUE, DARKEST_SHADE * share);
}

DsColor
ds_color_mix (DsColor color, DsColor other, double share)
{
  DsColor mixed = 0;

  for (int shift = 0; shift < 24; shift += 8)
    mixed |= (DsColor) lround ((color >> shift & 0xff) * (1 - share) + (other >> shift & 0xff) * share)
             << shift;
  return mixed;
}

void
ds_color_use (cairo_t *cr, DsColor color)
{
  cairo_set_source_rgb (cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0);
}

void
ds_status_stroke (cairo_t *cr, DsStatus status, double phase, double weight)
{
  double period = 0;

  for (int i = 0; i < line_styles[status].n_dashes; i++)
    period += line_styles[status].dashes[i];
  cairo_set_line_width (cr, line_styles[status].width * weight);
  cairo_set_dash (cr, line_styles[status].dashes, line_styles[status].n_dashes,
                  period > 0 ? fmod (phase, period) : 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
}
