/* Where the widget looks: panning, zooming, and keeping a place while the scene changes. */
#include "canvas-private.h"

#include <math.h>

#define MARGIN 32.0      /* pixels */
#define SIDE_MARGIN 96.0 /* for the rails and the minimap */
#define PAGE 0.85        /* of the height */
#define ZOOM_STEP 1.25
#define LARGEST_ZOOM 4.0
#define SMALLEST_READABLE_ZOOM 0.75
#define COMFORTABLE_ZOOM 0.9
#define CLEARANCE 10.0 /* pixels between the graph and the rails or the minimap */

static double
width_of (DsCanvas *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self));
}

static double
height_of (DsCanvas *self)
{
  return gtk_widget_get_height (GTK_WIDGET (self));
}

static DsRect
get_region (DsCamera camera, double width, double height)
{
  return (DsRect){ camera.x - width / camera.zoom / 2, camera.y, width / camera.zoom, height / camera.zoom };
}

DsRect
ds_canvas_get_region (DsCanvas *self)
{
  return get_region (self->camera, width_of (self), height_of (self));
}

static double
get_side_margin (DsCanvas *self)
{
  return fmin (SIDE_MARGIN, width_of (self) / 8);
}

gboolean
ds_canvas_to_widget (DsCanvas *self, DsRect rect, GdkRectangle *area)
{
  DsRect region = ds_canvas_get_region (self);
  double zoom = self->camera.zoom;
  double left = fmax ((rect.x - region.x) * zoom, 0);
  double top = fmax ((rect.y - region.y) * zoom, 0);
  double right = fmin ((rect.x + rect.width - region.x) * zoom, width_of (self));
  double bottom = fmin ((rect.y + rect.height - region.y) * zoom, height_of (self));

  if (left >= right || top >= bottom)
    return FALSE;
  *area = (GdkRectangle){ (int) round (left), (int) round (top), (int) ceil (right - left),
                          (int) ceil (bottom - top) };
  return TRUE;
}

static double
zoom_to_span (double pixels, double margin, double points)
{
  return fmax (pixels - 2 * margin, MARGIN) / fmax (points, 1);
}

static double
fitting_zoom (DsCanvas *self)
{
  DsRect bounds = self->picture->scene->bounds;

  return fmin (1, fmin (zoom_to_span (width_of (self), get_side_margin (self), bounds.width),
                        zoom_to_span (height_of (self), MARGIN, bounds.height)));
}

static double
limit_zoom (DsCanvas *self, double zoom)
{
  return CLAMP (zoom, fmin (fmin (fitting_zoom (self), 0.2), self->camera.zoom), LARGEST_ZOOM);
}

static void
set_camera (DsCanvas *self, DsCamera camera)
{
  gboolean zoomed = camera.zoom != self->camera.zoom;

  self->camera = camera;
  self->at_start = FALSE;
  self->hovered = (DsHit){ DS_HIT_NOTHING };
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (zoomed)
    g_object_notify (G_OBJECT (self), "zoom");
}

/* Some of the graph always stays in sight. */
void
ds_canvas_move_camera (DsCanvas *self, DsCamera camera)
{
  if (self->picture == NULL)
    return;

  DsRect bounds = self->picture->scene->bounds;
  double slack_x = fmax (width_of (self) / 2 - 2 * MARGIN, 0) / camera.zoom;
  double height = height_of (self) / camera.zoom;
  double kept = fmin (bounds.height, height / 3);

  camera.x = CLAMP (camera.x, bounds.x - slack_x, bounds.x + bounds.width + slack_x);
  camera.y = CLAMP (camera.y, kept - height, bounds.height - kept);
  set_camera (self, camera);
  g_signal_emit_by_name (self, "view-changed");
}

void
ds_canvas_pan (DsCanvas *self, double dx, double dy)
{
  DsCamera camera = self->camera;

  ds_canvas_move_camera (self,
                         (DsCamera){ camera.x + dx / camera.zoom, camera.y + dy / camera.zoom, camera.zoom });
}

void
ds_canvas_zoom_around (DsCanvas *self, double zoom, double x, double y)
{
  if (self->picture == NULL)
    return;
  zoom = limit_zoom (self, zoom);

  double change = 1 / self->camera.zoom - 1 / zoom;
  ds_canvas_move_camera (self, (DsCamera){ self->camera.x + (x - width_of (self) / 2) * change,
                                           self->camera.y + y * change, zoom });
}

/* `region`, but as wide as the placed ranks at its height, if there are any. */
static DsRect
measure_ranks (const DsScene *scene, DsRect region)
{
  DsSpan ranks = ds_scene_find_ranks (scene, region.y, region.y + region.height);
  double left = G_MAXDOUBLE, right = -G_MAXDOUBLE;

  for (guint r = ranks.first; r < ds_span_end (ranks); r++)
    if (ds_scene_rank (scene, r)->placed)
      {
        left = fmin (left, ds_scene_rank (scene, r)->left);
        right = fmax (right, ds_scene_rank (scene, r)->right);
      }
  return left <= right ? (DsRect){ left, region.y, right - left, region.height } : region;
}

/* Moves the camera as little as it takes to leave no side empty while the graph goes on past the other. */
static void
use_the_room (DsCanvas *self)
{
  DsCamera camera = self->camera;
  double excess = self->picture->scene->bounds.height - height_of (self) / camera.zoom;

  camera.y = excess > 0 ? CLAMP (camera.y, -MARGIN / camera.zoom, excess + MARGIN / camera.zoom) : excess / 2;

  DsRect drawn = measure_ranks (self->picture->scene, get_region (camera, width_of (self), height_of (self)));
  double middle = drawn.x + drawn.width / 2;
  double play = fabs (drawn.width / 2 - (width_of (self) / 2 - get_side_margin (self)) / camera.zoom);

  camera.x = CLAMP (camera.x, middle - play, middle + play);
  set_camera (self, camera);
}

void
ds_canvas_turn_page (DsCanvas *self, int direction)
{
  ds_canvas_pan (self, 0, direction * PAGE * (height_of (self) - self->key_height));
  use_the_room (self);
}

void
ds_canvas_set_zoom (DsCanvas *self, double zoom)
{
  GdkRectangle area = { 0, 0, (int) width_of (self), (int) height_of (self) };

  if (self->selected.kind != DS_HIT_NOTHING)
    ds_canvas_to_widget (self, ds_scene_box (self->picture->scene, self->selected.box)->area, &area);
  ds_canvas_zoom_around (self, zoom, area.x + area.width / 2.0, area.y + area.height / 2.0);

  /* With no pointer to zoom around, there is no reason to leave half of the widget empty. */
  if (self->picture != NULL)
    use_the_room (self);
}

double
ds_canvas_get_zoom (DsCanvas *self)
{
  return self->camera.zoom;
}

void
ds_canvas_zoom_in (DsCanvas *self)
{
  ds_canvas_set_zoom (self, self->camera.zoom * ZOOM_STEP);
}

void
ds_canvas_zoom_out (DsCanvas *self)
{
  ds_canvas_set_zoom (self, self->camera.zoom / ZOOM_STEP);
}

static DsCamera
centre_on (DsCanvas *self, DsRect area, double zoom)
{
  return (DsCamera){ area.x + area.width / 2, area.y + (area.height - height_of (self) / zoom) / 2, zoom };
}

void
ds_canvas_zoom_to_fit (DsCanvas *self)
{
  if (self->picture != NULL)
    set_camera (self, centre_on (self, self->picture->scene->bounds, fitting_zoom (self)));
}

/* A box with its labels. */
static DsRect
get_footprint (const DsScene *scene, guint index)
{
  const DsBox *box = ds_scene_box (scene, index);
  const DsSlot *slot = ds_scene_slot (scene, box->slot);

  return (DsRect){ slot->x - slot->width / 2, box->area.y, slot->width,
                   ds_scene_rank (scene, box->rank)->height };
}

/* The least shift that brings a stretch inside a view, or its middle if it is too long. */
static double
shift_into (double start, double length, double view_start, double view_length)
{
  if (length > view_length)
    return start + length / 2 - view_start - view_length / 2;
  return fmin (start - view_start, 0) + fmax (start + length - view_start - view_length, 0);
}

static gboolean
is_placed (const DsScene *scene, guint box)
{
  return ds_scene_rank (scene, ds_scene_box (scene, box)->rank)->placed;
}

void
ds_canvas_scroll_to_box (DsCanvas *self, guint box)
{
  DsRect area = get_footprint (self->picture->scene, box);
  DsRect view = ds_rect_grow (ds_canvas_get_region (self), -MARGIN / self->camera.zoom);
  DsCamera camera = self->camera;

  if (is_placed (self->picture->scene, box))
    camera.x += shift_into (area.x, area.width, view.x, view.width);
  camera.y += shift_into (area.y, area.height, view.y, view.height);
  set_camera (self, camera);
}

/* A panel that opens takes room from the widget, and must not hide what it was opened to tell about. */
void
ds_canvas_keep_selection_in_sight (DsCanvas *self, int old_width, int old_height)
{
  if (self->selected.kind == DS_HIT_NOTHING
      || (width_of (self) >= old_width && height_of (self) >= old_height))
    return;

  DsRect area = ds_scene_box (self->picture->scene, self->selected.box)->area;
  if (ds_rect_contains (get_region (self->camera, old_width, old_height), area.x + area.width / 2, area.y))
    ds_canvas_scroll_to_box (self, self->selected.box);
}

DsAim
ds_canvas_aim_to_keep (DsCanvas *self, guint box)
{
  DsRect area = ds_scene_box (self->picture->scene, box)->area;

  return (DsAim){ DS_AIM_KEEP, ds_target_from_box (self->picture->scene, box),
                  (area.x + area.width / 2 - self->camera.x) * self->camera.zoom,
                  (area.y - self->camera.y) * self->camera.zoom };
}

DsAim
ds_canvas_aim_at_box (DsCanvas *self, guint box)
{
  DsAim aim = ds_canvas_aim_to_keep (self, box);

  if (fabs (aim.x) > width_of (self) / 2 - MARGIN)
    aim.x = 0;
  if (aim.y < 0 || aim.y > height_of (self) - MARGIN)
    aim.y = height_of (self) / 3;
  return aim;
}

/* Keeps the selection where it is, if that is in sight, or else the box that is nearest to the middle. */
DsAim
ds_canvas_aim_here (DsCanvas *self)
{
  if (self->aiming || !ds_canvas_is_current (self))
    return self->analysis != NULL ? self->aim : (DsAim){ DS_AIM_START };

  const DsScene *scene = self->picture->scene;
  DsRect region = ds_canvas_get_region (self);
  double nearest = G_MAXDOUBLE;
  guint best = DS_NONE;

  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);
      double distance = hypot (box->area.x + box->area.width / 2 - self->camera.x,
                               box->area.y - region.y - region.height / 2);

      if (self->selected.kind != DS_HIT_NOTHING && self->selected.box == i
          && ds_rect_contains (region, box->area.x, box->area.y))
        distance = -1;
      if (distance < nearest && (box->node != NULL || box->group != NULL || box->kind == DS_BOX_INPUT)
          && is_placed (scene, i))
        {
          nearest = distance;
          best = i;
        }
    }
  return best != DS_NONE ? ds_canvas_aim_to_keep (self, best) : (DsAim){ DS_AIM_START };
}

/* `region`, but as wide as the boxes and labels in it. */
static DsRect
measure_boxes (const DsScene *scene, DsRect region)
{
  DsSpan ranks = ds_scene_find_ranks (scene, region.y, region.y + region.height);
  double left = G_MAXDOUBLE, right = -G_MAXDOUBLE;

  for (guint i = ds_scene_rank (scene, ranks.first)->slots.first;
       ranks.count > 0 && i < ds_span_end (ds_scene_rank (scene, ds_span_end (ranks) - 1)->slots); i++)
    {
      const DsSlot *slot = ds_scene_slot (scene, i);

      if (slot->box != DS_NONE && is_placed (scene, slot->box))
        {
          left = fmin (left, slot->x - slot->width / 2);
          right = fmax (right, slot->x + slot->width / 2);
        }
    }
  return left <= right ? (DsRect){ left, region.y, right - left, region.height } : region;
}

/* Shows the top of the graph, in the middle of the room that the rails and the minimap leave. Tells whether
 * it fits there. If not, boxes come before edges, and the first box before the others. */
static gboolean
look_at_top (DsCanvas *self, double zoom)
{
  const DsScene *scene = self->picture->scene;
  DsRect minimap;

  self->camera = (DsCamera){ 0, -MARGIN / zoom, zoom };

  /* The edges at the bottom lead to the ranks just below. */
  DsRect top = measure_ranks (scene, ds_rect_grow (ds_canvas_get_region (self), 2 * MARGIN));
  DsRect wanted[] = { measure_boxes (scene, ds_canvas_get_region (self)),
                      get_footprint (scene, ds_scene_slot (scene, 0)->box) };
  double left = ds_canvas_measure_rails (self) + CLEARANCE;
  double right = (ds_canvas_get_minimap_area (self, &minimap) ? minimap.x : width_of (self)) - CLEARANCE;
  double room = (right - left) / zoom, x = top.x + top.width / 2;

  for (gsize i = 0; i < G_N_ELEMENTS (wanted); i++)
    x += shift_into (wanted[i].x, wanted[i].width, x - room / 2, room);
  self->camera.x = x + (width_of (self) - left - right) / 2 / zoom;
  return top.width <= room;
}

/* All of the graph if it can then be read with ease. Otherwise its top, at the largest zoom that cuts nothing
 * off the sides, or else at the smallest that can be read. */
static DsCamera
look_at_start (DsCanvas *self)
{
  DsCamera old = self->camera, camera;

  if (fitting_zoom (self) >= COMFORTABLE_ZOOM || self->picture->scene->ranks->len == 0)
    return centre_on (self, self->picture->scene->bounds, fitting_zoom (self));
  for (int percent = 100; !look_at_top (self, percent / 100.0) && percent > SMALLEST_READABLE_ZOOM * 100;)
    percent -= 5;
  camera = self->camera;
  self->camera = old;
  return camera;
}

/* Moves sideways, as little as it takes to show those of the group's boxes that are at the camera's height.
 */
static void
bring_in_sides (DsCanvas *self, const DsGroup *group)
{
  const DsScene *scene = self->picture->scene;
  DsRect region = ds_canvas_get_region (self);
  double margin = get_side_margin (self) / self->camera.zoom, left = G_MAXDOUBLE, right = -G_MAXDOUBLE;

  for (guint position = group->first; position < group->end; position++)
    {
      guint box = scene->box_of_position[position];

      if (box != DS_NONE && is_placed (scene, box)
          && ds_scene_box (scene, box)->area.y < region.y + region.height)
        {
          left = fmin (left, get_footprint (scene, box).x);
          right = fmax (right, get_footprint (scene, box).x + get_footprint (scene, box).width);
        }
    }
  if (left < right)
    self->camera.x += shift_into (left, right - left, region.x + margin, region.width - 2 * margin);
}

void
ds_canvas_take_aim (DsCanvas *self)
{
  DsHit hit = ds_target_locate (self->aim.target, self->picture->scene);
  double zoom = self->camera.zoom;

  self->aiming = height_of (self) == 0;
  if (self->aim.kind == DS_AIM_START || hit.kind == DS_HIT_NOTHING)
    {
      set_camera (self, look_at_start (self));
      self->aim = (DsAim){ DS_AIM_START };
      self->at_start = TRUE;
      return;
    }

  DsRect area = ds_scene_box (self->picture->scene, hit.box)->area;
  if (self->aim.kind == DS_AIM_OPEN)
    {
      set_camera (self, (DsCamera){ area.x + area.width / 2 - self->aim.x / zoom,
                                    area.y - fmin (self->aim.y, height_of (self) / 4) / zoom, zoom });
      bring_in_sides (self, ds_scene_find_group (self->picture->scene, self->aim.target.group));
    }
  else if (self->aim.kind == DS_AIM_KEEP)
    set_camera (
        self, (DsCamera){ area.x + area.width / 2 - self->aim.x / zoom, area.y - self->aim.y / zoom, zoom });
  else
    {
      set_camera (self, centre_on (self, area, zoom < SMALLEST_READABLE_ZOOM ? 1 : zoom));
      use_the_room (self);
    }
}
