/* Goes between targets, their names, and their places in a scene. */
#include "target.h"

gboolean
ds_target_equal (DsTarget one, DsTarget other)
{
  return one.node == other.node && one.tensor == other.tensor && one.group == other.group;
}

DsTargetName
ds_target_get_name (DsTarget target)
{
  return (DsTargetName){ target.node != NULL ? g_intern_string (ds_node_get_name (target.node)) : NULL,
                         target.tensor != NULL ? g_intern_string (ds_tensor_get_name (target.tensor)) : NULL,
                         target.group };
}

DsTarget
ds_target_from_name (DsTargetName name, const DsModel *model, const DsGraph *graph)
{
  DsTarget target = { .group = name.group };
  guint n_nodes, n_tensors;
  const DsNode *const *nodes = ds_graph_get_nodes (graph, &n_nodes);
  const DsTensor *const *tensors = ds_model_get_tensors (model, &n_tensors);

  for (guint i = 0; i < n_nodes && name.node != NULL && target.node == NULL; i++)
    if (g_str_equal (ds_node_get_name (nodes[i]), name.node))
      target.node = nodes[i];
  for (guint i = 0; i < n_tensors && name.tensor != NULL; i++)
    if (g_str_equal (ds_tensor_get_name (tensors[i]), name.tensor)
        && (target.tensor == NULL || ds_tensor_get_graph (tensors[i]) == graph))
      target.tensor = tensors[i];
  return target;
}

DsTarget
ds_target_from_box (const DsScene *scene, guint index)
{
  const DsBox *box = ds_scene_box (scene, index);

  if (box->group != NULL)
    return (DsTarget){ .group = g_intern_string (box->group->key) };
  if (box->node != NULL)
    return (DsTarget){ .node = box->node };
  return (DsTarget){ .tensor = ds_scene_get_tensors (scene, box->tensors)[0] };
}

DsTarget
ds_target_from_hit (const DsScene *scene, DsHit hit)
{
  if (hit.kind == DS_HIT_NOTHING)
    return (DsTarget){ 0 };
  if (hit.kind == DS_HIT_EDGE || hit.kind == DS_HIT_DIM)
    return (DsTarget){ .tensor =
                           ds_scene_get_tensors (scene, ds_scene_outlet (scene, hit.index)->tensors)[0] };
  if (hit.kind == DS_HIT_LINE && ds_scene_line (scene, hit.index)->kind == DS_LINE_STORED)
    return (DsTarget){ .tensor = ds_scene_line (scene, hit.index)->tensor };
  return ds_target_from_box (scene, hit.box);
}

static DsHit
hit_of_box (guint box)
{
  return box != DS_NONE ? (DsHit){ DS_HIT_BOX, box } : (DsHit){ DS_HIT_NOTHING };
}

static DsHit
locate_tensor (const DsScene *scene, const DsTensor *tensor)
{
  guint outlet = scene->outlet_of_tensor[ds_tensor_get_id (tensor)];
  guint box = ds_scene_find_tensor (scene, tensor);

  if (outlet != DS_NONE)
    return (DsHit){ DS_HIT_EDGE, box, outlet };

  DsSpan lines = box != DS_NONE ? ds_scene_box (scene, box)->lines : (DsSpan){ 0 };
  for (guint i = lines.first; i < ds_span_end (lines); i++)
    if (ds_scene_line (scene, i)->tensor == tensor)
      return (DsHit){ DS_HIT_LINE, box, i };
  return hit_of_box (box);
}

static DsHit
locate_group (const DsScene *scene, const DsGroup *group)
{
  guint first = DS_NONE;

  for (guint position = group->first; position < group->end; position++)
    {
      guint box = scene->box_of_position[position];

      if (box != DS_NONE
          && (first == DS_NONE || ds_scene_box (scene, box)->rank < ds_scene_box (scene, first)->rank))
        first = box;
    }
  return hit_of_box (first);
}

/* A Constant node is drawn as its value, inside its consumers. */
static const DsTensor *
get_stored_output (const DsNode *node)
{
  guint count;
  const DsTensor *const *outputs = ds_node_get_outputs (node, &count);

  return count == 1 && outputs[0] != NULL && ds_tensor_is_stored (outputs[0]) ? outputs[0] : NULL;
}

DsHit
ds_target_locate (DsTarget target, const DsScene *scene)
{
  const DsGroup *group = target.group != NULL ? ds_scene_find_group (scene, target.group) : NULL;

  if (group != NULL)
    return locate_group (scene, group);
  if (target.node != NULL && ds_outline_find (scene->outline, target.node) == DS_NONE)
    target = (DsTarget){ .tensor = get_stored_output (target.node) };
  if (target.tensor != NULL)
    return locate_tensor (scene, target.tensor);
  return hit_of_box (ds_scene_find_node (scene, target.node));
}

gboolean
ds_target_is_shown (DsTarget target, const DsScene *scene)
{
  DsHit hit = ds_target_locate (target, scene);

  if (hit.kind == DS_HIT_EDGE)
    return ds_scene_outlet (scene, hit.index)->tensors.count == 1
           && ds_scene_box (scene, hit.box)->kind != DS_BOX_ELSEWHERE;
  if (hit.kind == DS_HIT_BOX)
    return ds_target_equal (target, ds_target_from_box (scene, hit.box));
  return hit.kind == DS_HIT_LINE && ds_scene_line (scene, hit.index)->kind == DS_LINE_STORED;
}

const DsNode *
ds_target_get_host (DsTarget target)
{
  const DsTensor *tensor = target.node != NULL ? get_stored_output (target.node) : target.tensor;
  guint count;

  if (tensor == NULL)
    return target.node;

  const DsNode *const *consumers = ds_tensor_get_consumers (tensor, &count);
  for (guint i = 0; i < count && ds_tensor_is_stored (tensor); i++)
    if (ds_node_get_graph (consumers[i]) == ds_tensor_get_graph (tensor))
      return consumers[i];
  return ds_tensor_get_producer (tensor);
}
