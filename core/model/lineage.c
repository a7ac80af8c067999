/* Leads from the graphs, nodes and tensors of one model to those of another that has the same ancestor. */
#include "model/lineage.h"

#define NO_ID G_MAXUINT

struct DsLineage
{
  guint depth;                /* the number of the model's ancestors */
  guint first_number;         /* for made-up names, past those of all its ancestors */
  guint *later[DS_N_PARTS];   /* by the parent's ids */
  guint *earlier[DS_N_PARTS]; /* by the model's */
};

static guint *
new_ids (DsArena *arena, const DsModel *model, DsPart part)
{
  guint counts[] = { model->n_graphs, model->n_nodes, model->n_tensors };
  guint *ids = ds_arena_array (arena, guint, counts[part]);

  for (guint i = 0; i < counts[part]; i++)
    ids[i] = NO_ID;
  return ids;
}

static guint
get_depth (const DsModel *model)
{
  return model->lineage != NULL ? model->lineage->depth : 0;
}

void
ds_lineage_start (DsModel *model)
{
  const DsModel *parent = model->parent;
  DsLineage *lineage = model->lineage = ds_arena_array (model->arena, DsLineage, 1);

  lineage->depth = get_depth (parent) + 1;
  lineage->first_number = parent->n_nodes + (parent->lineage != NULL ? parent->lineage->first_number : 0);
  for (DsPart part = 0; part < DS_N_PARTS; part++)
    {
      lineage->later[part] = new_ids (model->arena, parent, part);
      lineage->earlier[part] = new_ids (model->arena, model, part);
    }
}

void
ds_lineage_link (DsModel *model, DsPart part, guint old_id, guint id)
{
  model->lineage->later[part][old_id] = id;
  if (model->lineage->earlier[part][id] == NO_ID)
    model->lineage->earlier[part][id] = old_id;
}

void
ds_lineage_keep_names (DsModel *model)
{
  for (guint i = 0; i < model->n_nodes; i++)
    {
      DsNode *node = (DsNode *) model->nodes[i];

      if (node->name == node->proto->name)
        continue;

      const DsNode *old = ds_model_map_node (model->parent, node);

      /* Of the copies of one node, only one is its heir. */
      if (old != NULL && ds_model_map_node (model, old) == node)
        node->name = old->name;
      else if (node->proto->name == NULL || *node->proto->name == '\0')
        node->name = ds_arena_printf (model->arena, "%s#%u", node->op, model->lineage->first_number + i);
    }
  for (guint i = 1; i < model->n_graphs; i++)
    {
      const DsGraph *old = ds_model_map_graph (model->parent, model->graphs[i]);

      if (old != NULL)
        ((DsGraph *) model->graphs[i])->name = old->name;
    }
}

/* Up from `from` to the nearest common ancestor, and down to `to`. */
static guint
map_id (const DsModel *from, const DsModel *to, DsPart part, guint id)
{
  g_autoptr (GPtrArray) way_down = NULL;

  while (from != to && id != NO_ID)
    {
      if (to->lineage != NULL && to->parent == from)
        {
          id = to->lineage->later[part][id];
          break;
        }
      if (get_depth (to) > get_depth (from))
        {
          way_down = way_down != NULL ? way_down : g_ptr_array_new ();
          g_ptr_array_add (way_down, to->lineage);
          to = to->parent;
          continue;
        }
      id = from->lineage != NULL ? from->lineage->earlier[part][id] : NO_ID;
      from = from->parent;
    }
  for (guint i = way_down != NULL ? way_down->len : 0; i-- > 0 && id != NO_ID;)
    id = ((const DsLineage *) way_down->pdata[i])->later[part][id];
  return id;
}

const DsGraph *
ds_model_map_graph (const DsModel *model, const DsGraph *graph)
{
  g_return_val_if_fail (model != NULL && graph != NULL, NULL);

  if (graph->model == model)
    return graph;

  guint id = map_id (graph->model, model, DS_PART_GRAPH, graph->id);

  return id != NO_ID ? model->graphs[id] : NULL;
}

const DsNode *
ds_model_map_node (const DsModel *model, const DsNode *node)
{
  g_return_val_if_fail (model != NULL && node != NULL, NULL);

  if (node->graph->model == model)
    return node;

  guint id = map_id (node->graph->model, model, DS_PART_NODE, node->id);

  return id != NO_ID ? model->nodes[id] : NULL;
}

const DsTensor *
ds_model_map_tensor (const DsModel *model, const DsTensor *tensor)
{
  g_return_val_if_fail (model != NULL && tensor != NULL, NULL);

  if (tensor->graph->model == model)
    return tensor;

  guint id = map_id (tensor->graph->model, model, DS_PART_TENSOR, tensor->id);

  return id != NO_ID ? model->tensors[id] : NULL;
}
