/* Saves the view state by name, and finds it again in whichever model is open. */
#include "canvas-private.h"

struct DsPlace
{
  char *graph;
  DsView *view;
  DsTargetName centre, selection, anchor;
  DsAim aim; /* without its target, which is the anchor */
  double zoom;
};

G_DEFINE_BOXED_TYPE (DsPlace, ds_place, ds_place_ref, ds_place_unref)

DsPlace *
ds_place_ref (DsPlace *place)
{
  return g_rc_box_acquire (place);
}

static void
clear_place (gpointer data)
{
  DsPlace *place = data;

  ds_view_free (place->view);
  g_free (place->graph);
}

void
ds_place_unref (DsPlace *place)
{
  g_rc_box_release_full (place, clear_place);
}

/* What has no counterpart, as after a reload, is looked for by its own name. */
static DsTargetName
name_in (const DsModel *model, DsTarget target)
{
  const DsNode *node = model != NULL && target.node != NULL ? ds_model_map_node (model, target.node) : NULL;
  const DsTensor *tensor =
      model != NULL && target.tensor != NULL ? ds_model_map_tensor (model, target.tensor) : NULL;

  return ds_target_get_name (node != NULL || tensor != NULL ? (DsTarget){ node, tensor } : target);
}

DsPlace *
ds_canvas_save_place (DsCanvas *self)
{
  return ds_canvas_save_place_for (self, NULL);
}

DsPlace *
ds_canvas_save_place_for (DsCanvas *self, const DsModel *model)
{
  DsPlace *place = g_rc_box_new0 (DsPlace);
  DsAim aim = ds_canvas_aim_here (self);
  const DsGraph *graph =
      model != NULL && self->graph != NULL ? ds_model_map_graph (model, self->graph) : NULL;

  graph = graph != NULL ? graph : self->graph;
  place->graph = g_strdup (graph != NULL ? ds_graph_get_name (graph) : "");
  place->view = ds_view_copy (self->view);
  place->centre = name_in (model, (DsTarget){ .node = self->centre });
  place->selection = name_in (model, self->selection);
  place->anchor = name_in (model, aim.target);
  place->aim = (DsAim){ .kind = aim.kind, .x = aim.x, .y = aim.y };
  place->zoom = self->camera.zoom;
  return place;
}

static const DsGraph *
find_graph (const DsModel *model, const char *name)
{
  guint n_nodes;
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);

  for (guint i = 0; i < n_nodes && *name != '\0'; i++)
    {
      guint count;
      const DsGraph *const *graphs = ds_node_get_subgraphs (nodes[i], &count);

      for (guint k = 0; k < count; k++)
        if (g_str_equal (ds_graph_get_name (graphs[k]), name))
          return graphs[k];
    }
  return ds_model_get_graph (model);
}

void
ds_canvas_restore_place (DsCanvas *self, DsPlace *place)
{
  if (self->analysis == NULL)
    return;

  const DsModel *model = ds_analysis_get_model (self->analysis);
  const DsGraph *graph = find_graph (model, place->graph);
  gboolean other_graph = graph != self->graph;
  gboolean fold_shapes = self->view->fold_shapes;
  DsTarget selection = ds_target_from_name (place->selection, model, graph);
  gboolean other_selection = !ds_target_equal (selection, self->selection);
  DsAim aim = place->aim;

  /* No signal goes out until nothing points into an earlier model. */
  g_object_freeze_notify (G_OBJECT (self));
  ds_view_free (self->view);
  self->view = ds_view_copy (place->view);
  self->view->fold_shapes = fold_shapes;
  self->graph = graph;
  self->selection = selection;
  self->selected = self->hovered = (DsHit){ DS_HIT_NOTHING };
  self->camera.zoom = place->zoom;
  aim.target = ds_target_from_name (place->anchor, model, graph);
  ds_canvas_set_part (self, place->view->part, ds_target_from_name (place->centre, model, graph).node);
  ds_canvas_rebuild (self, aim, aim.kind == DS_AIM_CENTRE);
  g_object_notify (G_OBJECT (self), "zoom");
  g_object_thaw_notify (G_OBJECT (self));

  if (other_graph)
    g_signal_emit_by_name (self, "graph-changed");
  if (other_selection)
    g_signal_emit_by_name (self, "selection-changed");
}
