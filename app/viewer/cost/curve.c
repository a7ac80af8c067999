/* Samples a cost along one input dim, and draws it. */
#include "cost/curve.h"

#include <math.h>

enum
{
  N_POINTS = 64,
  N_STEPS = 512,
  SHORTEST_AXIS = 512,
  LONGEST_BOUND = 1 << 16, /* that is worth showing */
  STRIP_HEIGHT = 6,
  MARGIN = 5,
};

/* A bound is shown with some of what lies beyond it. */
static gint64
choose_end (const DsSizeSpace *space, const char *name, gint64 example)
{
  gint64 most = G_MAXINT64, end = SHORTEST_AXIS;

  if (ds_size_space_get_range (space, NULL, name, NULL, &most, NULL, NULL) && most <= LONGEST_BOUND)
    return most + MAX (most / 4, 1);
  while (end / 4 < example && end < G_MAXINT32)
    end *= 2;
  return end;
}

static void
add_point (DsCurve *curve, const DsSizeSpace *space, const DsAmount *amount, DsSizes *sizes, const char *name,
           gint64 size)
{
  ds_sizes_set (sizes, name, size);

  g_autoptr (DsSizes) accepted = ds_size_space_find_nearest (space, sizes, name);
  gboolean is_whole = TRUE;
  DsCurvePoint point = { size, accepted != NULL ? ds_amount_evaluate (amount, accepted, &is_whole) : -1 };

  if (point.cost < 0 || (curve->points->len > 0 && ds_curve_find_point (curve, (double) size)->size == size))
    return;
  curve->is_partial |= !is_whole;
  curve->highest = MAX (curve->highest, point.cost);
  g_array_append_val (curve->points, point);
}

/* 1 if all the sizes from `first` to `last` are refused, and 0.5 if its first or its last is. */
static double
find_refused_share (const DsSizeSpace *space, const char *name, gint64 first, gint64 last)
{
  gint64 next = ds_size_space_find_next (space, NULL, name, first - 1, 1);

  if (next < 0 || next > last)
    return 1;
  return next == first && ds_size_space_find_next (space, NULL, name, last - 1, 1) == last ? 0 : 0.5;
}

static int
compare_points (gconstpointer a, gconstpointer b)
{
  return ((const DsCurvePoint *) a)->size < ((const DsCurvePoint *) b)->size ? -1 : 1;
}

DsCurve *
ds_curve_new (DsAnalysis *analysis, DsCosts *costs, DsMeasure measure, const DsSizes *example,
              const char *name, GCancellable *cancellable)
{
  g_autoptr (DsSizeSpace) space = ds_size_space_new (analysis);
  g_autoptr (DsAmount) amount =
      measure == DS_MEASURE_MACS ? ds_costs_sum (costs, measure) : ds_costs_find_peak (costs);
  g_autoptr (DsSizes) sizes = ds_sizes_copy (example);
  DsCurve *curve = g_new (DsCurve, 1);

  *curve = (DsCurve){
    .measure = measure,
    .example = ds_sizes_get (example, name),
    .end = choose_end (space, name, ds_sizes_get (example, name)),
    .points = g_array_new (FALSE, FALSE, sizeof (DsCurvePoint)),
    .refused = g_array_new (FALSE, FALSE, sizeof (double)),
    .growth = measure == DS_MEASURE_MACS ? ds_costs_describe_growth (costs, example, name) : NULL,
  };

  gint64 n_steps = MIN (curve->end, N_STEPS);

  for (gint64 i = 0; i < n_steps && !g_cancellable_is_cancelled (cancellable); i++)
    {
      double refused =
          find_refused_share (space, name, 1 + i * curve->end / n_steps, (i + 1) * curve->end / n_steps);

      curve->has_refusals |= refused > 0;
      g_array_append_val (curve->refused, refused);
    }
  for (gint64 i = 0; i <= N_POINTS && !g_cancellable_is_cancelled (cancellable); i++)
    {
      gint64 size = i == 0 ? ds_size_space_find_next (space, NULL, name, 0, 1)
                           : ds_size_space_find_next (space, NULL, name, i * curve->end / N_POINTS + 1, -1);

      if (size >= 0 && size <= curve->end)
        add_point (curve, space, amount, sizes, name, size);
    }
  if (curve->example >= 0 && curve->example <= curve->end)
    add_point (curve, space, amount, sizes, name, curve->example);
  g_array_sort (curve->points, compare_points);
  return curve;
}

void
ds_curve_free (DsCurve *curve)
{
  g_array_unref (curve->points);
  g_array_unref (curve->refused);
  g_strfreev (curve->growth);
  g_free (curve);
}

const DsCurvePoint *
ds_curve_find_point (const DsCurve *curve, double size)
{
  const DsCurvePoint *nearest = NULL;

  for (guint i = 0; i < curve->points->len; i++)
    {
      const DsCurvePoint *point = &g_array_index (curve->points, DsCurvePoint, i);

      if (nearest == NULL || fabs ((double) point->size - size) < fabs ((double) nearest->size - size))
        nearest = point;
    }
  return nearest;
}

static void
use_color (GtkWidget *widget, cairo_t *cr, const char *name, double alpha)
{
  GdkRGBA color = { 0, 0, 0, 1 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &color);
  cairo_set_source_rgba (cr, color.red, color.green, color.blue, color.alpha * alpha);
}

/* Gives the height of the labels at the bottom. */
static int
write_text (GtkWidget *widget, cairo_t *cr, const char *text, double xalign, double yalign)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  cairo_move_to (cr, round (xalign * (gtk_widget_get_width (widget) - width)),
                 round (yalign * (gtk_widget_get_height (widget) - height)));
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
  return height;
}

static int
draw_labels (const DsCurve *curve, GtkWidget *widget, cairo_t *cr)
{
  g_autofree char *top = ds_measure_describe (curve->measure, curve->highest);
  g_autofree char *middle = g_strdup_printf ("%'" G_GINT64_FORMAT, curve->end / 2);
  g_autofree char *end = g_strdup_printf ("%'" G_GINT64_FORMAT, curve->end);

  use_color (widget, cr, "window_fg_color", 0.7);
  write_text (widget, cr, top, 0, 0);
  write_text (widget, cr, "0", 0, 1);
  write_text (widget, cr, middle, 0.5, 1);
  return write_text (widget, cr, end, 1, 1);
}

static void
draw_strip (const DsCurve *curve, GtkWidget *widget, cairo_t *cr, double floor)
{
  double width = gtk_widget_get_width (widget), step = width / MAX (curve->refused->len, 1);

  use_color (widget, cr, "window_fg_color", 0.3);
  cairo_rectangle (cr, 0, floor, width, 1);
  cairo_fill (cr);
  for (int is_whole = 0; is_whole < 2; is_whole++)
    {
      use_color (widget, cr, "error_color", is_whole ? 1 : 0.3);
      for (guint i = 0; i < curve->refused->len; i++)
        if (g_array_index (curve->refused, double, i) > 0.5 * is_whole)
          cairo_rectangle (cr, i * step, floor + 1, step, STRIP_HEIGHT - 2);
      cairo_fill (cr);
    }
}

void
ds_curve_draw (const DsCurve *curve, const DsCurvePoint *marked, GtkWidget *widget, cairo_t *cr)
{
  double floor = gtk_widget_get_height (widget) - draw_labels (curve, widget, cr) - STRIP_HEIGHT;
  double across = gtk_widget_get_width (widget) / (double) curve->end;
  double up = (floor - MARGIN) / (double) MAX (curve->highest, 1);
  const DsCurvePoint *points = (const DsCurvePoint *) curve->points->data;

  draw_strip (curve, widget, cr, floor);
  if (marked == NULL)
    return;

  for (int is_line = 0; is_line < 2; is_line++)
    {
      for (guint i = 0; i < curve->points->len; i++)
        cairo_line_to (cr, (double) points[i].size * across, floor - (double) points[i].cost * up);
      use_color (widget, cr, "accent_color", is_line ? 1 : 0.12);
      if (is_line)
        break;
      cairo_line_to (cr, (double) points[curve->points->len - 1].size * across, floor);
      cairo_line_to (cr, (double) points[0].size * across, floor);
      cairo_fill (cr);
    }
  cairo_set_line_width (cr, 2);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);
  cairo_arc (cr, CLAMP ((double) marked->size * across, 4, gtk_widget_get_width (widget) - 4),
             floor - (double) marked->cost * up, 4, 0, 2 * G_PI);
  cairo_fill (cr);
}
