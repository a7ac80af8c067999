/* Looking at a repeat one block at a time. A step keeps the place, what is open and the selection, each in
 * the next block, so that only what differs seems to change. */
#include "canvas-private.h"

#include <math.h>

static double
measure_distance (DsCanvas *self, const DsStepping *stepping)
{
  const DsScene *scene = self->picture->scene;
  const DsGroup *block = stepping->repeat->members[stepping->block];
  DsRect region = ds_canvas_get_region (self);
  double nearest = G_MAXDOUBLE;

  for (guint position = block->first; position < block->end; position++)
    if (scene->box_of_position[position] != DS_NONE)
      {
        double y = ds_scene_box (scene, scene->box_of_position[position])->area.y;

        nearest = fmin (nearest, fmax (fabs (y - region.y - region.height / 2), region.height / 2));
      }
  return nearest;
}

/* Of those in sight, the one opened or stepped last; or else the nearest. */
const DsStepping *
ds_canvas_get_stepping (DsCanvas *self)
{
  GPtrArray *steppings = ds_canvas_is_current (self) ? self->picture->scene->steppings : NULL;
  const DsStepping *best = NULL;
  double least = G_MAXDOUBLE;

  for (guint i = 0; steppings != NULL && i < steppings->len; i++)
    {
      const DsStepping *stepping = steppings->pdata[i];
      double distance = measure_distance (self, stepping);

      if (distance < least
          || (distance == least && g_strcmp0 (stepping->repeat->key, self->stepped.target.group) == 0))
        {
          least = distance;
          best = stepping;
        }
    }
  return best;
}

static const DsNode *
find_counterpart (const DsOutline *outline, const DsGroup *from, const DsGroup *to, const DsNode *node)
{
  guint position = ds_outline_find (outline, node), earlier = 0;

  if (position < from->first || position >= from->end)
    return NULL;

  /* Counted from the end, since a first block often starts with work for the others. */
  for (guint i = position + 1; i < from->end; i++)
    earlier += g_str_equal (ds_node_get_op (outline->nodes[i]), ds_node_get_op (node));
  for (guint i = to->end; i-- > to->first;)
    if (g_str_equal (ds_node_get_op (outline->nodes[i]), ds_node_get_op (node)) && earlier-- == 0)
      return outline->nodes[i];
  return NULL;
}

static DsTarget
carry_target (const DsOutline *outline, const DsGroup *from, const DsGroup *to, DsTarget target)
{
  const DsNode *node = find_counterpart (
      outline, from, to, target.tensor ? ds_tensor_get_producer (target.tensor) : target.node);
  guint count = 0;
  const DsTensor *const *outputs = node != NULL ? ds_node_get_outputs (node, &count) : NULL;

  if (target.group != NULL && g_str_has_prefix (target.group, from->key))
    {
      g_autofree char *key = g_strconcat (to->key, target.group + strlen (from->key), NULL);

      return (DsTarget){ .group = ds_outline_find_group (outline, key) ? g_intern_string (key) : NULL };
    }
  if (target.tensor != NULL)
    return (DsTarget){ .tensor = count > 0 ? outputs[0] : NULL };
  return (DsTarget){ .node = node };
}

/* The block's first box stays where it is, or comes into sight if none of the block is. */
static DsAim
aim_at_block (DsCanvas *self, const DsStepping *stepping)
{
  DsTarget shown = { .group = g_intern_string (stepping->repeat->members[stepping->block]->key) };
  DsHit hit = ds_target_locate (shown, self->picture->scene);

  if (hit.kind == DS_HIT_NOTHING)
    return (DsAim){ DS_AIM_CENTRE };
  if (measure_distance (self, stepping) > ds_canvas_get_region (self).height / 2)
    return ds_canvas_aim_at_box (self, hit.box);
  return ds_canvas_aim_to_keep (self, hit.box);
}

void
ds_canvas_step_to (DsCanvas *self, const DsStepping *stepping, guint block)
{
  const DsOutline *outline = self->picture->scene->outline;
  const DsGroup *repeat = stepping->repeat;
  guint old = ds_view_get_block (self->view, repeat);
  DsAim aim = aim_at_block (self, stepping);

  if (old == DS_NONE || block == old || block >= repeat->blocks)
    return;

  DsTarget selection = carry_target (outline, repeat->members[old], repeat->members[block], self->selection);
  aim.target = (DsTarget){ .group = g_intern_string (repeat->members[block]->key) };
  if (self->stepped.target.group != g_intern_string (repeat->key))
    self->stepped = (DsAim){ DS_AIM_CENTRE, { .group = g_intern_string (repeat->key) } };
  ds_view_show_block (self->view, repeat, block);
  ds_canvas_rebuild (self, aim, FALSE);
  ds_canvas_select (self, selection);
}

void
ds_canvas_step (DsCanvas *self, int offset)
{
  const DsStepping *stepping = ds_canvas_get_stepping (self);

  /* The view is ahead of the scene while a key is held. */
  if (stepping != NULL)
    ds_canvas_step_to (self, stepping, ds_view_get_block (self->view, stepping->repeat) + offset);
}

void
ds_canvas_show_all_blocks (DsCanvas *self)
{
  const DsStepping *stepping = ds_canvas_get_stepping (self);

  if (stepping == NULL)
    return;

  DsAim aim = aim_at_block (self, stepping);
  ds_view_show_block (self->view, stepping->repeat, DS_NONE);
  ds_canvas_rebuild (self, aim, FALSE);
}
