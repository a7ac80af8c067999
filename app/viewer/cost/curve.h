/* A cost at many sizes of one input dim, and its picture. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

typedef struct
{
  gint64 size, cost;
} DsCurvePoint;

typedef struct
{
  DsMeasure measure;
  gint64 end;      /* of the sizes, which start at 0 */
  gint64 example;  /* the size that the window shows */
  gint64 highest;  /* of the costs */
  GArray *points;  /* DsCurvePoint, at sizes that the model accepts */
  GArray *refused; /* double: the share that is refused, of each of some equal steps from 1 to the end */
  gboolean has_refusals;
  gboolean is_partial; /* the costs leave out what is unknown or depends on the data */
  char **growth;
} DsCurve;

/* For any thread. A measure of bytes stands for the peak. The other dims stay as in `example` where they can.
 */
DsCurve *ds_curve_new (DsAnalysis *analysis, DsCosts *costs, DsMeasure measure, const DsSizes *example,
                       const char *name, GCancellable *cancellable);
void ds_curve_free (DsCurve *curve);

/* The point nearest to a size, or NULL if there is none. */
const DsCurvePoint *ds_curve_find_point (const DsCurve *curve, double size);

void ds_curve_draw (const DsCurve *curve, const DsCurvePoint *marked, GtkWidget *widget, cairo_t *cr);
