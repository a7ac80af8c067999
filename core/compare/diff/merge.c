/* One graph for two models, and the way to it from each. */
#include "compare/diff/merge-write.h"
#include "model/build.h"
#include "model/lineage.h"
#include "rewrite/premises.h"

struct DsMerge
{
  DsDiff *diff;
  DsModel *model; /* derived from the other model, whose parts its lineage maps */
  DsAnalysis *analysis;
  const DsNode **ghosts;          /* by node of the first model */
  const DsTensor **ghost_tensors; /* likewise */
  DsDiffKind *kinds;              /* by node */
};

G_DEFINE_BOXED_TYPE (DsMerge, ds_merge, ds_merge_ref, ds_merge_unref)

static void
link_tensors (DsMerge *merge, const DsTensor *const *old, guint n_old, const DsTensor *const *tensors,
              guint count)
{
  for (guint i = 0; i < MIN (n_old, count); i++)
    if (old[i] != NULL && tensors[i] != NULL)
      ds_lineage_link (merge->model, DS_PART_TENSOR, old[i]->id, tensors[i]->id);
}

static void
link_ghost (DsMerge *merge, const DsNode *old, const DsNode *ghost)
{
  merge->ghosts[old->id] = ghost;
  merge->kinds[ghost->id] = DS_DIFF_REMOVED;
  for (guint i = 0; i < old->n_outputs; i++)
    if (old->outputs[i] != NULL)
      merge->ghost_tensors[old->outputs[i]->id] = ghost->outputs[i];
}

/* A function's body has no ghosts, so its nodes come in the same order. */
static void
link_graph (DsMerge *merge, const DsMergedProto *written, const DsGraph *old, const DsGraph *graph)
{
  ds_lineage_link (merge->model, DS_PART_GRAPH, old->id, graph->id);
  link_tensors (merge, old->inputs, old->n_inputs, graph->inputs, graph->n_inputs);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];
      const DsNode *source =
          graph->in_function ? old->nodes[i] : g_hash_table_lookup (written->sources[1], node->proto);

      if (source == NULL)
        {
          link_ghost (merge, g_hash_table_lookup (written->sources[0], node->proto), node);
          continue;
        }
      ds_lineage_link (merge->model, DS_PART_NODE, source->id, node->id);
      link_tensors (merge, source->outputs, source->n_outputs, node->outputs, node->n_outputs);
      for (guint j = 0; j < MIN (source->n_subgraphs, node->n_subgraphs); j++)
        link_graph (merge, written, source->subgraphs[j], node->subgraphs[j]);
    }
}

static void
link_ghost_inputs (DsMerge *merge, const DsMergedProto *written)
{
  const DsGraph *graph = merge->model->graphs[0];

  /* They come last. */
  for (guint back = 1; back <= MIN (graph->n_inputs, graph->proto->n_input); back++)
    {
      const DsTensor *old =
          g_hash_table_lookup (written->sources[0], graph->proto->input[graph->proto->n_input - back]);

      if (old != NULL)
        merge->ghost_tensors[old->id] = graph->inputs[graph->n_inputs - back];
    }
}

static void
mark_nodes (DsMerge *merge, const DsDiffEntry *entry)
{
  for (DsSide side = 0; side < 2; side++)
    for (guint i = 0; i < entry->nodes[side]->len; i++)
      {
        const DsNode *own = entry->nodes[side]->pdata[i], *node = ds_merge_find_node (merge, own, side);

        if (node != NULL && merge->kinds[node->id] == DS_DIFF_SAME)
          merge->kinds[node->id] = side == DS_SIDE_OTHER && ds_diff_is_unpaired (merge->diff, side, own)
                                       ? DS_DIFF_ADDED
                                       : DS_DIFF_CHANGED;
      }
}

static gboolean
has_tensor (const DsTensor *const *tensors, guint count, const DsTensor *tensor)
{
  while (count > 0 && tensors[count - 1] != tensor)
    count--;
  return count > 0;
}

/* An input too many would break the reader's rule, so the edge from a ghost is a capture, made afterwards. */
static void
draw_old_edges (DsMerge *merge, const DsNode *old, DsNode *node)
{
  DsArena *arena = merge->model->arena;

  for (guint i = 0; i < old->n_inputs; i++)
    {
      DsTensor *tensor =
          old->inputs[i] != NULL ? (DsTensor *) merge->ghost_tensors[old->inputs[i]->id] : NULL;

      if (tensor == NULL || tensor->graph != node->graph
          || (tensor->producer != NULL && tensor->producer->id > node->id)
          || has_tensor (node->captures, node->n_captures, tensor))
        continue;
      node->captures = ds_build_extend (arena, node->captures, node->n_captures++, tensor);
      tensor->consumers = ds_build_extend (arena, tensor->consumers, tensor->n_consumers++, node);
    }
}

static gboolean
is_of_ghost (const DsNode *node, gpointer merge)
{
  return ds_merge_get_kind (merge, node) == DS_DIFF_REMOVED;
}

static void
dress_ghosts (DsMerge *merge)
{
  const DsDiff *diff = merge->diff;
  const DsModel *first = diff->models[0];

  ds_analysis_drop_problems (merge->analysis, is_of_ghost, merge);
  for (guint i = 0; i < first->n_tensors; i++)
    if (merge->ghost_tensors[i] != NULL)
      ds_analysis_set_status (merge->analysis, merge->ghost_tensors[i],
                              ds_analysis_get_status (diff->analyses[0], first->tensors[i]));
  for (guint i = 0; i < first->n_nodes; i++)
    if (ds_pairing_get_node (diff->pairing, 0, first->nodes[i]) != NULL)
      draw_old_edges (merge, first->nodes[i], (DsNode *) ds_merge_find_node (merge, first->nodes[i], 0));
}

DsMerge *
ds_merge_new (DsDiff *diff, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (diff != NULL, NULL);

  g_autoptr (DsMerge) merge = g_atomic_rc_box_new0 (DsMerge);
  DsArena *arena = ds_arena_new ();
  g_auto (DsMergedProto) written = ds_write_merged (diff, arena);

  merge->diff = ds_diff_ref (diff);
  merge->model = ds_model_derive (diff->models[1], written.proto, arena, error);
  if (merge->model == NULL)
    return NULL;
  merge->ghosts = g_new0 (const DsNode *, diff->models[0]->n_nodes);
  merge->ghost_tensors = g_new0 (const DsTensor *, diff->models[0]->n_tensors);
  merge->kinds = g_new0 (DsDiffKind, merge->model->n_nodes);
  ds_lineage_start (merge->model);
  link_graph (merge, &written, diff->models[1]->graphs[0], merge->model->graphs[0]);
  link_ghost_inputs (merge, &written);
  for (guint i = 0; i < diff->entries->len; i++)
    mark_nodes (merge, diff->entries->pdata[i]);

  merge->analysis =
      ds_infer (merge->model, ds_premises_carry (ds_analysis_get_premises (diff->analyses[1]), merge->model),
                cancellable, error);
  if (merge->analysis == NULL)
    return NULL;
  dress_ghosts (merge);
  return g_steal_pointer (&merge);
}

DsMerge *
ds_merge_ref (DsMerge *merge)
{
  g_return_val_if_fail (merge != NULL, NULL);

  return g_atomic_rc_box_acquire (merge);
}

static void
merge_clear (gpointer data)
{
  DsMerge *merge = data;

  g_free (merge->ghosts);
  g_free (merge->ghost_tensors);
  g_free (merge->kinds);
  g_clear_pointer (&merge->analysis, ds_analysis_unref);
  g_clear_pointer (&merge->model, ds_model_unref);
  ds_diff_unref (merge->diff);
}

void
ds_merge_unref (DsMerge *merge)
{
  g_return_if_fail (merge != NULL);

  g_atomic_rc_box_release_full (merge, merge_clear);
}

DsAnalysis *
ds_merge_get_analysis (const DsMerge *merge)
{
  g_return_val_if_fail (merge != NULL, NULL);

  return merge->analysis;
}

const DsNode *
ds_merge_find_node (const DsMerge *merge, const DsNode *node, DsSide side)
{
  g_return_val_if_fail (merge != NULL && node != NULL && side <= DS_SIDE_OTHER, NULL);

  for (node = ds_model_map_node (merge->diff->models[side], node); node != NULL; node = node->graph->owner)
    {
      const DsNode *other =
          side == DS_SIDE_OTHER ? node : ds_pairing_get_node (merge->diff->pairing, side, node);

      if (other != NULL)
        return ds_model_map_node (merge->model, other);
      if (merge->ghosts[node->id] != NULL)
        return merge->ghosts[node->id];
    }
  return NULL;
}

const DsTensor *
ds_merge_find_tensor (const DsMerge *merge, const DsTensor *tensor, DsSide side)
{
  g_return_val_if_fail (merge != NULL && tensor != NULL && side <= DS_SIDE_OTHER, NULL);

  tensor = ds_model_map_tensor (merge->diff->models[side], tensor);
  if (tensor != NULL && side == DS_SIDE_MODEL)
    {
      if (merge->ghost_tensors[tensor->id] != NULL)
        return merge->ghost_tensors[tensor->id];
      tensor = ds_pairing_get_tensor (merge->diff->pairing, side, tensor);
    }
  return tensor != NULL ? ds_model_map_tensor (merge->model, tensor) : NULL;
}

DsDiffKind
ds_merge_get_kind (const DsMerge *merge, const DsNode *node)
{
  g_return_val_if_fail (merge != NULL && node != NULL && node->graph->model == merge->model, DS_DIFF_SAME);

  return merge->kinds[node->id];
}
