/* Changes what is shown: the graph, its groups and folds, and the part in focus. */
#include "canvas-private.h"

const DsGraph *
ds_canvas_get_graph (DsCanvas *self)
{
  return self->graph;
}

void
ds_canvas_set_part (DsCanvas *self, DsViewPart part, const DsNode *centre)
{
  self->view->part = centre != NULL ? part : DS_VIEW_WHOLE;
  self->centre = part != DS_VIEW_WHOLE ? centre : NULL;
  g_object_notify (G_OBJECT (self), "focused");
}

void
ds_canvas_switch_graph (DsCanvas *self, const DsGraph *graph)
{
  if (self->graph == graph)
    return;
  self->graph = graph;
  self->selected = self->hovered = (DsHit){ DS_HIT_NOTHING };
  ds_canvas_set_part (self, DS_VIEW_WHOLE, NULL);
  g_signal_emit_by_name (self, "graph-changed");
}

void
ds_canvas_announce_jump (DsCanvas *self)
{
  g_autoptr (DsPlace) place = ds_canvas_save_place (self);

  g_signal_emit_by_name (self, "jumped", place);
}

static gboolean
is_in_plain_sight (DsCanvas *self, guint box)
{
  DsRect area = ds_scene_box (self->picture->scene, box)->area;
  DsRect region = ds_rect_grow (ds_canvas_get_region (self), -DS_TITLE_HEIGHT);

  return self->camera.zoom >= DS_ZOOM_FOR_TEXT && ds_rect_contains (region, area.x, area.y)
         && ds_rect_contains (region, area.x + area.width, area.y + area.height + DS_LABEL_HEIGHT);
}

static void
reveal (DsCanvas *self, const DsGraph *graph, DsTarget target)
{
  DsAim aim = { DS_AIM_CENTRE, target };

  ds_canvas_switch_graph (self, graph);
  ds_canvas_select (self, target);

  DsScene *scene = ds_canvas_is_current (self) && !self->building ? self->picture->scene : NULL;
  if (scene == NULL || !ds_target_is_shown (target, scene))
    {
      ds_canvas_set_part (self, DS_VIEW_WHOLE, NULL);
      ds_canvas_rebuild (self, aim, TRUE);
    }
  else if (!ds_scene_rank (scene, ds_scene_box (scene, self->selected.box)->rank)->placed)
    ds_canvas_rebuild (self, aim, FALSE);
  else if (!is_in_plain_sight (self, self->selected.box))
    {
      self->aim = aim;
      ds_canvas_take_aim (self);
    }
}

void
ds_canvas_reveal_node (DsCanvas *self, const DsNode *node)
{
  reveal (self, ds_node_get_graph (node), (DsTarget){ .node = node });
}

void
ds_canvas_reveal_tensor (DsCanvas *self, const DsTensor *tensor)
{
  reveal (self, ds_tensor_get_graph (tensor), (DsTarget){ .tensor = tensor });
}

void
ds_canvas_show_graph (DsCanvas *self, const DsGraph *graph)
{
  if (graph == self->graph)
    return;

  /* On the way out, the node that was entered is the place to be. */
  for (const DsNode *owner = ds_graph_get_owner (self->graph); owner != NULL;
       owner = ds_graph_get_owner (ds_node_get_graph (owner)))
    if (ds_node_get_graph (owner) == graph)
      {
        ds_canvas_reveal_node (self, owner);
        return;
      }
  ds_canvas_unselect (self);
  ds_canvas_switch_graph (self, graph);
  ds_canvas_rebuild (self, (DsAim){ DS_AIM_START }, FALSE);
}

void
ds_canvas_leave_graph (DsCanvas *self)
{
  const DsNode *owner = self->graph != NULL ? ds_graph_get_owner (self->graph) : NULL;

  if (owner == NULL)
    return;
  ds_canvas_announce_jump (self);
  ds_canvas_reveal_node (self, owner);
}

void
ds_canvas_set_grouping (DsCanvas *self, DsGrouping grouping)
{
  static const DsViewDepth depths[] = {
    [DS_GROUPING_AUTOMATIC] = DS_VIEW_AT_A_GLANCE,
    [DS_GROUPING_COLLAPSED] = DS_VIEW_ALL_CLOSED,
    [DS_GROUPING_EXPANDED] = DS_VIEW_ALL_OPEN,
  };
  DsAim aim = { DS_AIM_START };

  if (grouping == DS_GROUPING_EXPANDED && self->selected.kind != DS_HIT_NOTHING)
    aim = ds_canvas_aim_at_box (self, self->selected.box);
  ds_view_set_depth (self->view, depths[grouping]);
  ds_canvas_rebuild (self, aim, FALSE);
}

void
ds_canvas_set_focus (DsCanvas *self, DsFocus focus, const DsNode *node)
{
  static const DsViewPart parts[] = {
    [DS_FOCUS_NONE] = DS_VIEW_WHOLE,
    [DS_FOCUS_NEIGHBOURS] = DS_VIEW_NEIGHBOURS,
    [DS_FOCUS_ANCESTORS] = DS_VIEW_ANCESTORS,
    [DS_FOCUS_DESCENDANTS] = DS_VIEW_DESCENDANTS,
  };
  DsAim aim = { DS_AIM_CENTRE, { .node = node != NULL ? node : self->centre } };

  if (aim.target.node == NULL)
    return;
  ds_canvas_switch_graph (self, ds_node_get_graph (aim.target.node));
  ds_canvas_set_part (self, parts[focus], ds_target_get_host (aim.target));
  ds_canvas_rebuild (self, aim, TRUE);
}

/* The box that expanding and collapsing act on, or NULL. */
static const DsBox *
get_selected_box (DsCanvas *self)
{
  if (!ds_canvas_is_current (self) || self->selected.kind == DS_HIT_NOTHING)
    return NULL;
  return ds_scene_box (self->picture->scene, self->selected.box);
}

static const DsLine *
find_line (const DsScene *scene, const DsBox *box, DsLineKind kind)
{
  for (guint i = box->lines.first; i < ds_span_end (box->lines); i++)
    if (ds_scene_line (scene, i)->kind == kind)
      return ds_scene_line (scene, i);
  return NULL;
}

static void
enter (DsCanvas *self, const DsGraph *graph)
{
  ds_canvas_announce_jump (self);
  ds_canvas_show_graph (self, graph);
}

static void
unfold (DsCanvas *self, const DsLine *line)
{
  if (line->kind == DS_LINE_FOLDED)
    g_hash_table_add (self->view->unfolded, g_strdup (ds_tensor_get_name (line->tensor)));
}

/* A repeat opens on the block that it showed last, and the blocks beside that on the nearest of them. */
static void
open_block (DsCanvas *self, const DsGroup *group)
{
  const DsGroup *repeat = group->kind == DS_GROUP_REST ? group->parent : group;
  guint shown = ds_view_get_block (self->view, repeat), block = shown != DS_NONE ? shown : 0;
  DsAim aim = ds_canvas_aim_at_box (self, self->selected.box);

  if (group == repeat)
    self->stepped = aim;
  else
    block = group->members == repeat->members ? group->blocks - 1 : repeat->blocks - group->blocks;
  aim.target = (DsTarget){ .group = g_intern_string (repeat->members[block]->key) };
  aim.kind = DS_AIM_OPEN;
  ds_view_show_block (self->view, repeat, block);
  ds_canvas_rebuild (self, aim, FALSE);
  ds_canvas_select (self, aim.target);
}

gboolean
ds_canvas_can_expand (DsCanvas *self)
{
  const DsBox *box = get_selected_box (self);
  DsRect opener;

  return box != NULL
         && (ds_box_get_opener_area (box, &opener) || find_line (self->picture->scene, box, DS_LINE_SUBGRAPH)
             || find_line (self->picture->scene, box, DS_LINE_FOLDED));
}

void
ds_canvas_expand (DsCanvas *self)
{
  if (!ds_canvas_can_expand (self))
    return;

  const DsScene *scene = self->picture->scene;
  const DsBox *box = get_selected_box (self);
  const DsLine *way_in = find_line (scene, box, DS_LINE_SUBGRAPH);
  if (way_in != NULL)
    {
      enter (self, way_in->graph);
      return;
    }

  if (box->group != NULL && box->group->blocks > 0)
    {
      open_block (self, box->group);
      return;
    }
  if (box->group != NULL)
    ds_view_set_open (self->view, box->group, TRUE);
  self->view->unbundled |= box->tensors.count > 1;
  for (guint i = box->lines.first; i < ds_span_end (box->lines); i++)
    unfold (self, ds_scene_line (scene, i));
  ds_canvas_rebuild (self, ds_canvas_aim_at_box (self, self->selected.box), FALSE);
}

/* An input of the node whose arithmetic the user unfolded, or NULL. */
static const char *
find_unfolded_input (const DsView *view, const DsNode *node)
{
  guint count = 0;
  const DsTensor *const *inputs = node != NULL ? ds_node_get_inputs (node, &count) : NULL;

  for (guint i = 0; i < count; i++)
    if (inputs[i] != NULL && g_hash_table_contains (view->unfolded, ds_tensor_get_name (inputs[i])))
      return ds_tensor_get_name (inputs[i]);
  return NULL;
}

/* The node that the arithmetic at a box was unfolded for: the box's own, or the one that it helps. */
static const DsNode *
find_unfolder (DsCanvas *self, const DsBox *box)
{
  const DsOutline *outline = self->picture->scene->outline;
  guint position = ds_outline_find (outline, box->node);

  for (; position != DS_NONE; position++)
    {
      if (find_unfolded_input (self->view, outline->nodes[position]) != NULL)
        return outline->nodes[position];
      if (!outline->foldable[position])
        break;
    }
  return NULL;
}

static const DsGroup *
find_enclosing_group (DsCanvas *self, const DsBox *box)
{
  const DsOutline *outline = self->picture->scene->outline;
  const DsGroup *group = box->group != NULL ? box->group->parent : NULL;

  if (box->node != NULL)
    group = outline->innermost[ds_outline_find (outline, box->node)];

  /* A block that is shown alone is what its repeat was opened to. */
  while (group != NULL
         && (ds_view_follows_parent (self->view, group)
             || (group->parent != NULL && ds_view_get_block (self->view, group->parent) != DS_NONE)))
    group = group->parent;
  return self->view->part != DS_VIEW_NEIGHBOURS ? group : NULL;
}

static gboolean
can_bundle (DsCanvas *self, const DsBox *box)
{
  return self->view->unbundled && (box->kind == DS_BOX_INPUT || box->kind == DS_BOX_OUTPUT);
}

gboolean
ds_canvas_can_collapse (DsCanvas *self)
{
  const DsBox *box = get_selected_box (self);

  return box != NULL
         && (find_unfolder (self, box) || find_enclosing_group (self, box) || can_bundle (self, box));
}

void
ds_canvas_close_group (DsCanvas *self, const DsGroup *group)
{
  DsTarget target = { .group = g_intern_string (group->key) };
  DsAim aim = ds_canvas_aim_at_box (self, ds_target_locate (target, self->picture->scene).box);

  aim.target = target;
  if (self->stepped.target.group == target.group)
    aim = self->stepped;
  ds_view_set_open (self->view, group, FALSE);
  ds_canvas_rebuild (self, aim, FALSE);
  ds_canvas_select (self, target);
}

void
ds_canvas_collapse (DsCanvas *self)
{
  if (!ds_canvas_can_collapse (self))
    return;

  const DsBox *box = get_selected_box (self);
  const DsNode *unfolder = find_unfolder (self, box);
  if (unfolder != NULL)
    {
      for (const char *name; (name = find_unfolded_input (self->view, unfolder)) != NULL;)
        g_hash_table_remove (self->view->unfolded, name);
      ds_canvas_select (self, (DsTarget){ .node = unfolder });
    }
  else if (can_bundle (self, box))
    self->view->unbundled = FALSE;
  else
    {
      ds_canvas_close_group (self, find_enclosing_group (self, box));
      return;
    }
  ds_canvas_rebuild (self, ds_canvas_aim_at_box (self, self->selected.box), FALSE);
}

static void
follow_link (DsCanvas *self, const DsBox *box)
{
  const DsScene *scene = self->picture->scene;
  const DsTensor *tensor = ds_scene_get_tensors (scene, box->tensors)[0];

  ds_canvas_announce_jump (self);
  if (box->kind == DS_BOX_ELSEWHERE)
    {
      ds_canvas_reveal_tensor (self, tensor);
      return;
    }

  DsRect area = ds_scene_box (scene, box->other_end)->area;
  double half = ds_canvas_get_region (self).height / 2;
  ds_canvas_select (self, (DsTarget){ .tensor = tensor });
  ds_canvas_move_camera (self, (DsCamera){ area.x + area.width / 2, area.y - half, self->camera.zoom });
}

void
ds_canvas_activate (DsCanvas *self, DsHit hit)
{
  const DsScene *scene = self->picture->scene;
  const DsLine *line = hit.kind == DS_HIT_LINE ? ds_scene_line (scene, hit.index) : NULL;

  if (hit.kind == DS_HIT_BOX && ds_box_is_link (ds_scene_box (scene, hit.box)))
    follow_link (self, ds_scene_box (scene, hit.box));
  else if (line != NULL && line->kind == DS_LINE_SUBGRAPH)
    enter (self, line->graph);
  else if (line != NULL && line->kind == DS_LINE_FOLDED)
    {
      unfold (self, line);
      ds_canvas_rebuild (self, ds_canvas_aim_at_box (self, hit.box), FALSE);
    }
  else
    ds_canvas_expand (self);
}
