/* Where nodes, tensors and dims are in the widget. */
#include "canvas-private.h"

#include <math.h>

static DsRect
get_area (DsPicture *picture, DsHit hit)
{
  const DsBox *box = ds_scene_box (picture->scene, hit.box);

  if (hit.kind == DS_HIT_LINE)
    return ds_box_get_line_area (box, hit.index - box->lines.first);
  if (hit.kind != DS_HIT_EDGE && hit.kind != DS_HIT_DIM)
    return (DsRect){ box->area.x, box->area.y, box->area.width, fmin (box->area.height, DS_TITLE_HEIGHT) };

  DsSetLabel label = ds_picture_set_label (picture, hit.index);
  if (hit.kind == DS_HIT_DIM)
    return ds_set_label_get_dim_area (&label, &label.label->dims[hit.dim]);

  /* The start of a label is the part that holds no dim. */
  label.area.width = DS_LABEL_PADDING;
  return label.area;
}

gboolean
ds_canvas_locate_hit (DsCanvas *self, DsHit hit, GdkRectangle *area)
{
  return hit.kind != DS_HIT_NOTHING
         && ds_scene_rank (self->picture->scene, ds_scene_box (self->picture->scene, hit.box)->rank)->placed
         && ds_canvas_to_widget (self, get_area (self->picture, hit), area);
}

static DsHit
locate (DsCanvas *self, DsTarget target)
{
  return ds_canvas_is_current (self) ? ds_target_locate (target, self->picture->scene)
                                     : (DsHit){ DS_HIT_NOTHING };
}

gboolean
ds_canvas_locate_node (DsCanvas *self, const DsNode *node, GdkRectangle *area)
{
  return ds_canvas_locate_hit (self, locate (self, (DsTarget){ .node = node }), area);
}

gboolean
ds_canvas_locate_tensor (DsCanvas *self, const DsTensor *tensor, GdkRectangle *area)
{
  DsHit hit = locate (self, (DsTarget){ .tensor = tensor });

  return hit.kind != DS_HIT_BOX && self->camera.zoom >= DS_ZOOM_FOR_TEXT
         && ds_canvas_locate_hit (self, hit, area);
}

gboolean
ds_canvas_locate_dim (DsCanvas *self, const DsTensor *tensor, int axis, GdkRectangle *area)
{
  DsHit hit = locate (self, (DsTarget){ .tensor = tensor });

  if (hit.kind != DS_HIT_EDGE || !ds_canvas_locate_tensor (self, tensor, &(GdkRectangle){ 0 }))
    return FALSE;

  const DsLabel *label = ds_picture_set_label (self->picture, hit.index).label;
  for (guint i = 0; i < label->n_dims; i++)
    if (label->dims[i].axis == axis)
      return ds_canvas_locate_hit (self, (DsHit){ DS_HIT_DIM, hit.box, hit.index, i }, area);
  return FALSE;
}
