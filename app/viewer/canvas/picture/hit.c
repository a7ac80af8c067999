/* Looks only at the ranks around the point. */
#include "hit.h"

#include <math.h>

enum
{
  REACH = 5, /* pixels from an edge */
  CURVE_STEPS = 12,
};

static DsHit
hit_box (const DsScene *scene, guint index, double x, double y, gboolean detailed)
{
  const DsBox *box = ds_scene_box (scene, index);
  DsRect opener;

  if (detailed && ds_box_get_opener_area (box, &opener) && ds_rect_contains (opener, x, y))
    return (DsHit){ DS_HIT_OPENER, index };
  for (guint i = 0; i < box->lines.count && detailed; i++)
    if (ds_scene_line (scene, box->lines.first + i)->kind != DS_LINE_NOTE
        && ds_rect_contains (ds_box_get_line_area (box, i), x, y))
      return (DsHit){ DS_HIT_LINE, index, box->lines.first + i };
  return (DsHit){ DS_HIT_BOX, index };
}

static DsHit
hit_labels (DsPicture *picture, guint box, double x, double y)
{
  DsSpan outlets = ds_scene_box (picture->scene, box)->outlets;

  for (guint i = outlets.first; i < ds_span_end (outlets); i++)
    {
      const DsOutlet *outlet = ds_scene_outlet (picture->scene, i);

      if (fabs (x - outlet->x) > outlet->room / 2)
        continue;

      DsSetLabel label = ds_picture_set_label (picture, i);
      if (!ds_rect_contains (label.area, x, y))
        continue;
      for (guint dim = 0; dim < label.label->n_dims; dim++)
        if (ds_rect_contains (ds_set_label_get_dim_area (&label, &label.label->dims[dim]), x, y))
          return (DsHit){ DS_HIT_DIM, box, i, dim };
      return (DsHit){ DS_HIT_EDGE, box, i };
    }
  return (DsHit){ DS_HIT_NOTHING };
}

static double
distance_to_segment (double x, double y, double dx, double dy)
{
  double along = CLAMP ((x * dx + y * dy) / fmax (dx * dx + dy * dy, 1e-9), 0, 1);

  return hypot (x - along * dx, y - along * dy);
}

static double
distance_to_course (DsCourse course, double x, double y)
{
  double nearest = distance_to_segment (x - course.from_x, y - course.top, 0, course.bend - course.top);
  double last_x = course.from_x;
  double last_y = course.bend;

  for (int step = 1; step <= CURVE_STEPS; step++)
    {
      double next_x, next_y;

      ds_course_get_point (course, (double) step / CURVE_STEPS, &next_x, &next_y);
      nearest =
          fmin (nearest, distance_to_segment (x - last_x, y - last_y, next_x - last_x, next_y - last_y));
      last_x = next_x;
      last_y = next_y;
    }
  return nearest;
}

static DsHit
hit_links (const DsScene *scene, DsSpan links, double x, double y, double reach)
{
  DsHit hit = { DS_HIT_NOTHING };

  for (guint i = links.first; i < ds_span_end (links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);
      double distance = distance_to_course (ds_link_get_course (scene, link), x, y);

      if (distance < reach)
        {
          reach = distance;
          hit = (DsHit){ DS_HIT_EDGE, ds_scene_outlet (scene, link->outlet)->box, link->outlet };
        }
    }
  return hit;
}

DsHit
ds_picture_hit (DsPicture *picture, double x, double y, double zoom)
{
  const DsScene *scene = picture->scene;
  DsSpan ranks = ds_scene_find_ranks (scene, y, y);
  gboolean detailed = zoom >= DS_ZOOM_FOR_TEXT;
  DsHit hit = { DS_HIT_NOTHING };

  if (ranks.count == 0 || !ds_scene_rank (scene, ranks.first)->placed)
    return hit;

  const DsRank *rank = ds_scene_rank (scene, ranks.first);
  for (guint i = rank->slots.first; i < ds_span_end (rank->slots) && hit.kind == DS_HIT_NOTHING; i++)
    {
      guint box = ds_scene_slot (scene, i)->box;

      if (box != DS_NONE && ds_rect_contains (ds_scene_box (scene, box)->area, x, y))
        hit = hit_box (scene, box, x, y, detailed);
      else if (box != DS_NONE && detailed)
        hit = hit_labels (picture, box, x, y);
    }
  if (hit.kind == DS_HIT_NOTHING && ds_scene_is_linked (scene, ranks.first))
    hit = hit_links (scene, rank->links, x, y, REACH / zoom);
  return hit;
}
