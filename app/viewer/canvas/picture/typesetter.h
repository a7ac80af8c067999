/* Shapes single lines of plain text once, for drawing at any zoom. It stays in the thread that made it. */
#pragma once

#include "layout/metrics.h"

#include <pango/pangocairo.h>

typedef struct DsTypesetter DsTypesetter;

DsTypesetter *ds_typesetter_new (const char *family);
void ds_typesetter_free (DsTypesetter *typesetter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsTypesetter, ds_typesetter_free)

const char *ds_typesetter_get_family (const DsTypesetter *typesetter);
const DsMetrics *ds_typesetter_get_metrics (const DsTypesetter *typesetter);

typedef struct
{
  PangoLayout *layout; /* valid until the typesetter's next use */
  double width;
  double middle; /* from the layout's top to the middle of its capitals */
} DsText;

/* Text that is wider than `room` loses its middle. */
DsText ds_typesetter_set (DsTypesetter *typesetter, DsFont font, const char *text, double room);

void ds_text_show (cairo_t *cr, DsText text, double left, double middle);
