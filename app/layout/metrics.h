/* The widths of text, known well enough to size boxes in any thread without shaping it. */
#pragma once

#include <glib.h>

typedef enum
{
  DS_FONT_TITLE,
  DS_FONT_TEXT,
  DS_N_MEASURED_FONTS,
  DS_FONT_TAG = DS_N_MEASURED_FONTS,
  DS_N_FONTS,
} DsFont;

typedef struct
{
  float advances[DS_N_MEASURED_FONTS][128]; /* of the ASCII characters */
} DsMetrics;

/* In points of the scene. */
double ds_font_get_size (DsFont font);

double ds_metrics_measure (const DsMetrics *metrics, DsFont font, const char *text);

/* Valid UTF-8 of at most `most` characters, with an ellipsis in the middle for what is left out. */
char *ds_text_shorten (const char *text, glong most);
