/* The mouse, the touchpad and the touch screen. */
#include "config.h"

#include "canvas-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define DRAG_THRESHOLD 4.0
#define PIXELS_PER_NOTCH 80.0
#define ZOOM_PER_NOTCH 1.2

static gboolean
is_on_minimap (DsCanvas *self, double x, double y)
{
  DsRect area;

  return ds_canvas_get_minimap_area (self, &area) && ds_rect_contains (area, x, y);
}

static gboolean
is_on_key (DsCanvas *self, double y)
{
  return self->picture != NULL && y >= gtk_widget_get_height (GTK_WIDGET (self)) - self->key_height;
}

/* In full, since the band may have no room for all of it. */
static char *
describe_key (DsCanvas *self)
{
  g_autoptr (GPtrArray) key = ds_canvas_list_key (self);

  g_ptr_array_add (key, NULL);
  return key->len > 1 ? g_strjoinv ("\n", (char **) key->pdata) : NULL;
}

static const DsGroup *
find_rail (DsCanvas *self, double x, double y)
{
  return ds_canvas_is_current (self) ? ds_canvas_find_rail (self, x, y) : NULL;
}

static DsHit
hit_at (DsCanvas *self, double x, double y)
{
  DsRect region = ds_canvas_get_region (self);
  double zoom = self->camera.zoom;

  if (!ds_canvas_is_current (self) || is_on_minimap (self, x, y) || is_on_key (self, y)
      || x < ds_canvas_measure_rails (self))
    return (DsHit){ DS_HIT_NOTHING };
  return ds_picture_hit (self->picture, region.x + x / zoom, region.y + y / zoom, zoom);
}

/* Whether one click does more than select. */
static gboolean
acts_on_click (DsCanvas *self, DsHit hit)
{
  if (hit.kind == DS_HIT_BOX)
    return ds_box_is_link (ds_scene_box (self->picture->scene, hit.box));
  if (hit.kind == DS_HIT_LINE)
    return ds_scene_line (self->picture->scene, hit.index)->kind != DS_LINE_STORED;
  return hit.kind == DS_HIT_OPENER || hit.kind == DS_HIT_DIM;
}

static void
hover (DsCanvas *self, DsHit hit, const DsGroup *rail)
{
  if (memcmp (&hit, &self->hovered, sizeof hit) != 0 || rail != self->hovered_rail)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = hit;
  self->hovered_rail = rail;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   rail != NULL || acts_on_click (self, hit) ? "pointer" : NULL);
}

static void
on_motion (DsCanvas *self, double x, double y)
{
  self->pointer_x = x;
  self->pointer_y = y;
  if (!self->dragged)
    hover (self, hit_at (self, x, y), find_rail (self, x, y));
}

static void
on_leave (DsCanvas *self)
{
  hover (self, (DsHit){ DS_HIT_NOTHING }, NULL);
}

static void
activate_dim (DsCanvas *self, DsHit hit)
{
  int axis = ds_picture_set_label (self->picture, hit.index).label->dims[hit.dim].axis;
  GdkRectangle area;

  if (ds_canvas_locate_hit (self, hit, &area))
    g_signal_emit_by_name (self, "dim-activated", self->selection.tensor, axis, &area);
}

static void
on_click (DsCanvas *self, int n_press, double x, double y)
{
  if (self->dragged || self->on_minimap || !ds_canvas_is_current (self))
    return;

  const DsGroup *rail = find_rail (self, x, y);
  DsHit hit = hit_at (self, x, y);

  /* The first click of two has changed what is under the pointer. */
  if (n_press > 1 && self->acted)
    return;

  self->acted = rail != NULL || (acts_on_click (self, hit) && hit.kind != DS_HIT_DIM);
  if (rail != NULL)
    {
      ds_canvas_close_group (self, rail);
      return;
    }
  ds_canvas_select_hit (self, hit);
  if (hit.kind == DS_HIT_DIM)
    activate_dim (self, hit);
  else if (self->acted || (n_press == 2 && hit.kind == DS_HIT_BOX))
    ds_canvas_activate (self, hit);
}

static void
on_menu_click (DsCanvas *self, int n_press, double x, double y)
{
  if (!ds_canvas_is_current (self))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ds_canvas_select_hit (self, hit_at (self, x, y));
  g_signal_emit_by_name (self, "context-menu", &(GdkRectangle){ (int) x, (int) y, 1, 1 });
}

static void
on_long_press (DsCanvas *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  on_menu_click (self, 1, x, y);
}

static void
on_drag_begin (DsCanvas *self, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->dragged = FALSE;
  self->gesture_start = self->camera;
  self->on_minimap = is_on_minimap (self, x, y);
  if (self->on_minimap)
    ds_canvas_follow_minimap (self, x, y);
}

static void
on_drag_update (DsCanvas *self, double dx, double dy, GtkGestureDrag *drag)
{
  DsCamera start = self->gesture_start;
  double x, y;

  if (!self->dragged && hypot (dx, dy) < DRAG_THRESHOLD)
    return;
  self->dragged = TRUE;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
  gtk_gesture_drag_get_start_point (drag, &x, &y);
  if (self->on_minimap)
    ds_canvas_follow_minimap (self, x + dx, y + dy);
  else
    ds_canvas_move_camera (self,
                           (DsCamera){ start.x - dx / start.zoom, start.y - dy / start.zoom, start.zoom });
}

static void
on_drag_end (DsCanvas *self)
{
  self->dragged = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static gboolean
on_scroll (DsCanvas *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll));
  double scale =
      gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_WHEEL ? PIXELS_PER_NOTCH : 2.5;

  if (modifiers & GDK_CONTROL_MASK)
    ds_canvas_zoom_around (self, self->camera.zoom * pow (ZOOM_PER_NOTCH, -dy * scale / PIXELS_PER_NOTCH),
                           self->pointer_x, self->pointer_y);
  else if (modifiers & GDK_SHIFT_MASK)
    ds_canvas_pan (self, (dx + dy) * scale, 0);
  else
    ds_canvas_pan (self, dx * scale, dy * scale);
  return TRUE;
}

static void
on_pinch_begin (DsCanvas *self, GdkEventSequence *sequence, GtkGesture *pinch)
{
  gtk_gesture_set_state (pinch, GTK_EVENT_SEQUENCE_CLAIMED);
  self->gesture_start = self->camera;
}

static void
on_pinch (DsCanvas *self, double scale, GtkGesture *pinch)
{
  double x, y;

  if (gtk_gesture_get_bounding_box_center (pinch, &x, &y))
    ds_canvas_zoom_around (self, self->gesture_start.zoom * scale, x, y);
}

static gboolean
on_query_tooltip (DsCanvas *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const DsGroup *rail = find_rail (self, x, y);
  g_autofree char *text = NULL;

  if (by_keyboard || self->dragged)
    return FALSE;
  if (rail != NULL)
    text = g_strdup_printf (_ ("Collapse %s"), rail->title);
  else if (is_on_key (self, y))
    text = describe_key (self);
  else
    text = ds_hit_describe (hit_at (self, x, y), self->picture);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 6, y - 6, 12, 12 });
  return text != NULL;
}

static gpointer
attach (DsCanvas *self, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped (controller, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
add_drag (DsCanvas *self, guint button)
{
  GtkGestureSingle *drag = attach (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (on_drag_begin));

  gtk_gesture_single_set_button (drag, button);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
}

void
ds_canvas_add_pointer (DsCanvas *self)
{
  /* The last controller added is the first to hear, so a click learns whether it ends a drag. */
  add_drag (self, GDK_BUTTON_PRIMARY);
  add_drag (self, GDK_BUTTON_MIDDLE);
  attach (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_click));
  gtk_gesture_single_set_button (
      attach (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_menu_click)), GDK_BUTTON_SECONDARY);
  gtk_gesture_single_set_touch_only (
      attach (self, gtk_gesture_long_press_new (), "pressed", G_CALLBACK (on_long_press)), TRUE);
  attach (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
          G_CALLBACK (on_scroll));

  gpointer pinch = attach (self, gtk_gesture_zoom_new (), "scale-changed", G_CALLBACK (on_pinch));
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);

  gpointer motion = attach (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);

  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}
