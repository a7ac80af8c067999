/* The whole graph in a strip at the right, with its problems and the part in sight. It is the scroll bar too.
 */
#include "canvas-private.h"

#include <math.h>

#define WIDTH 72.0
#define MARGIN 10.0
#define PADDING 8.0
#define SMALLEST_FRAME 12.0 /* around the part in sight */
#define LARGEST_SCALE 0.1
#define NARROWEST_CANVAS 420

gboolean
ds_canvas_get_minimap_area (DsCanvas *self, DsRect *area)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  double room = gtk_widget_get_height (GTK_WIDGET (self)) - self->key_height - 2 * MARGIN;

  if (!self->show_minimap || self->picture == NULL || width < NARROWEST_CANVAS || room < WIDTH)
    return FALSE;

  DsRect bounds = self->picture->scene->bounds;
  DsRect region = ds_canvas_get_region (self);
  *area = (DsRect){ width - WIDTH - MARGIN, MARGIN, WIDTH,
                    fmin (room, ceil (bounds.height * LARGEST_SCALE) + 2 * PADDING) };
  return bounds.width > 0 && (bounds.height > region.height || bounds.width > region.width);
}

/* The part of the scene that the area shows, padding included. It is squeezed more one way than the other. */
static DsRect
get_mapped_region (DsCanvas *self, DsRect area)
{
  DsRect bounds = self->picture->scene->bounds;
  double width = area.width / fmin ((area.width - 2 * PADDING) / bounds.width, LARGEST_SCALE);
  double height = area.height * bounds.height / (area.height - 2 * PADDING);

  return (DsRect){ bounds.x + (bounds.width - width) / 2, (bounds.height - height) / 2, width, height };
}

static GdkTexture *
render (DsCanvas *self, DsRect area, int scale)
{
  const DsPalette *palette = ds_palette_get_current ();
  DsRect region = get_mapped_region (self, area);
  int width = (int) area.width * scale;
  int height = (int) area.height * scale;
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  cairo_t *cr = cairo_create (surface);

  cairo_scale (cr, scale, scale);
  ds_trace_rounded (cr, (DsRect){ 0.5, 0.5, area.width - 1, area.height - 1 }, PADDING);
  ds_color_use (cr, palette->background);
  cairo_fill_preserve (cr);
  ds_color_use (cr, ds_color_mix (palette->border, palette->background, 0.4));
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
  ds_paint_outline (&(DsPainter){ cr, self->picture, palette, region }, area.width / region.width,
                    area.height / region.height);
  cairo_destroy (cr);
  cairo_surface_flush (surface);

  gsize stride = cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (surface), stride * height,
                                  (GDestroyNotify) cairo_surface_destroy, surface);
  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, pixels, stride);
}

static void
snapshot_viewport (DsCanvas *self, GtkSnapshot *snapshot, DsRect area)
{
  DsRect mapped = get_mapped_region (self, area);
  DsRect region = ds_canvas_get_region (self);
  double scale_x = area.width / mapped.width;
  double scale_y = area.height / mapped.height;
  double left = CLAMP ((region.x - mapped.x) * scale_x, 2, area.width - 2 - SMALLEST_FRAME);
  double top = CLAMP ((region.y - mapped.y) * scale_y, 2, area.height - 2 - SMALLEST_FRAME);
  double right =
      CLAMP ((region.x + region.width - mapped.x) * scale_x, left + SMALLEST_FRAME, area.width - 2);
  double bottom =
      CLAMP ((region.y + region.height - mapped.y) * scale_y, top + SMALLEST_FRAME, area.height - 2);
  DsColor ink = ds_palette_get_current ()->text;
  GdkRGBA color = { (float) (ink >> 16) / 255, (float) (ink >> 8 & 0xff) / 255, (float) (ink & 0xff) / 255,
                    0.8F };
  GskRoundedRect frame;

  gsk_rounded_rect_init_from_rect (&frame,
                                   &GRAPHENE_RECT_INIT (area.x + round (left), area.y + round (top),
                                                        round (right - left), round (bottom - top)),
                                   3);
  gtk_snapshot_append_border (snapshot, &frame, (float[]){ 1, 1, 1, 1 },
                              (GdkRGBA[]){ color, color, color, color });
  color.alpha = 0.1F;
  gtk_snapshot_append_color (snapshot, &color, &frame.bounds);
}

void
ds_canvas_snapshot_minimap (DsCanvas *self, GtkSnapshot *snapshot)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  DsRect area;

  if (!ds_canvas_get_minimap_area (self, &area))
    return;
  if (self->minimap == NULL || gdk_texture_get_height (self->minimap) != (int) area.height * scale)
    {
      g_clear_object (&self->minimap);
      self->minimap = render (self, area, scale);
    }
  gtk_snapshot_append_texture (snapshot, self->minimap,
                               &GRAPHENE_RECT_INIT (area.x, area.y, area.width, area.height));
  snapshot_viewport (self, snapshot, area);
}

void
ds_canvas_follow_minimap (DsCanvas *self, double x, double y)
{
  DsRect area;

  if (!ds_canvas_get_minimap_area (self, &area))
    return;

  DsRect mapped = get_mapped_region (self, area);
  DsRect region = ds_canvas_get_region (self);
  DsCamera camera = self->camera;

  if (self->picture->scene->bounds.width > region.width)
    camera.x = mapped.x + (x - area.x) / area.width * mapped.width;
  camera.y = mapped.y + (y - area.y) / area.height * mapped.height - region.height / 2;
  ds_canvas_move_camera (self, camera);
}
