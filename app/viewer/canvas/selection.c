/* What is selected, lit and marked as changed. */
#include "canvas-private.h"

static void
set_selection (DsCanvas *self, DsTarget target, DsHit hit)
{
  gboolean changed = !ds_target_equal (self->selection, target);

  self->selection = target;
  self->selected = hit;
  gtk_widget_queue_draw (GTK_WIDGET (self));

  /* A panel can light things while nothing is selected, and there must be a way out of that too. */
  if (ds_target_equal (target, (DsTarget){ 0 }))
    ds_canvas_set_highlight (self, NULL, 0);
  if (changed)
    g_signal_emit_by_name (self, "selection-changed");
}

void
ds_canvas_select (DsCanvas *self, DsTarget target)
{
  set_selection (self, target,
                 ds_canvas_is_current (self) ? ds_target_locate (target, self->picture->scene)
                                             : (DsHit){ DS_HIT_NOTHING });
}

void
ds_canvas_select_hit (DsCanvas *self, DsHit hit)
{
  set_selection (self, ds_target_from_hit (self->picture->scene, hit), hit);
}

void
ds_canvas_unselect (DsCanvas *self)
{
  ds_canvas_select (self, (DsTarget){ 0 });
}

const DsNode *
ds_canvas_get_selected_node (DsCanvas *self)
{
  return self->selection.node;
}

const DsTensor *
ds_canvas_get_selected_tensor (DsCanvas *self)
{
  return self->selection.tensor;
}

GPtrArray *
ds_canvas_list_selected_group (DsCanvas *self, const char **title)
{
  if (self->selection.group == NULL || !ds_canvas_is_current (self))
    return NULL;

  const DsOutline *outline = self->picture->scene->outline;
  const DsGroup *group = ds_scene_find_group (self->picture->scene, self->selection.group);
  if (group == NULL)
    return NULL;

  GPtrArray *nodes = g_ptr_array_new ();
  for (guint i = group->first; i < group->end; i++)
    g_ptr_array_add (nodes, (gpointer) outline->nodes[i]);
  *title = group->title;
  return nodes;
}

GPtrArray *
ds_canvas_list_selected_bundle (DsCanvas *self)
{
  GPtrArray *others = g_ptr_array_new ();
  DsHit hit = self->selected;

  if (self->selection.tensor == NULL || self->building || hit.kind == DS_HIT_NOTHING
      || hit.kind == DS_HIT_LINE)
    return others;

  const DsScene *scene = self->picture->scene;
  DsSpan span = hit.kind == DS_HIT_EDGE || hit.kind == DS_HIT_DIM
                    ? ds_scene_outlet (scene, hit.index)->tensors
                    : ds_scene_box (scene, hit.box)->tensors;
  for (guint i = 0; i < span.count; i++)
    if (ds_scene_get_tensors (scene, span)[i] != self->selection.tensor)
      g_ptr_array_add (others, (gpointer) ds_scene_get_tensors (scene, span)[i]);
  return others;
}

static void
set_flag (DsCanvas *self, DsMarkFlags flag, guint32 ended, const DsTensor *const *tensors, guint count)
{
  guint n_tensors = 0, n_before = 0;

  if (self->analysis != NULL)
    ds_model_get_tensors (ds_analysis_get_model (self->analysis), &n_tensors);
  for (guint i = 0; i < n_tensors; i++)
    {
      n_before += (self->flags[i] & flag) != 0;
      self->flags[i] &= ~(flag | ended);
    }
  for (guint i = 0; i < count; i++)
    self->flags[ds_tensor_get_id (tensors[i])] |= flag;
  if (n_before + count > 0)
    ds_canvas_repaint (self);
}

void
ds_canvas_set_highlight (DsCanvas *self, const DsTensor *const *tensors, guint count)
{
  set_flag (self, DS_MARK_LIT, G_MAXUINT32 << DS_FIRST_AXIS_FLAG, tensors, count);
}

void
ds_canvas_light_dims (DsCanvas *self, const DsTensor *const *tensors, const int *axes, guint count)
{
  for (guint i = 0; i < count; i++)
    if (axes[i] < DS_LABEL_MOST_DIMS)
      self->flags[ds_tensor_get_id (tensors[i])] |= 1U << (DS_FIRST_AXIS_FLAG + axes[i]);
  ds_canvas_repaint (self);
}

void
ds_canvas_set_changed (DsCanvas *self, const DsTensor *const *tensors, guint count)
{
  set_flag (self, DS_MARK_CHANGED, 0, tensors, count);
}
