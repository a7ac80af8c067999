/* Decides the names in a rebuilt model: fresh ones, inherited ones, and those that must give way. */
#include "rewrite/rebuild-private.h"

static guint
get_count (GHashTable *names, const char *name)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (names, name));
}

static void
count_name (GHashTable *names, const char *name)
{
  if (!g_hash_table_insert (names, (gpointer) name, GUINT_TO_POINTER (1)))
    g_hash_table_insert (names, (gpointer) name, GUINT_TO_POINTER (2));
}

void
ds_rebuild_count_names (DsRebuild *rebuild)
{
  const DsModel *model = rebuild->model;

  if (rebuild->tensor_names != NULL)
    return;
  rebuild->tensor_names = g_hash_table_new (ds_name_hash, g_str_equal);
  rebuild->node_names = g_hash_table_new (ds_name_hash, g_str_equal);
  for (guint i = 0; i < model->n_tensors; i++)
    count_name (rebuild->tensor_names, model->tensors[i]->name);
  for (guint i = 0; i < model->n_nodes; i++)
    if (model->nodes[i]->proto->name != NULL)
      count_name (rebuild->node_names, model->nodes[i]->proto->name);
}

char *
ds_rebuild_make_name (DsRebuild *rebuild, GHashTable *taken, const char *stem)
{
  char *name = ds_arena_strdup (rebuild->arena, stem);

  while (g_hash_table_contains (taken, name))
    name = ds_arena_printf (rebuild->arena, "%s_%u", stem, ++rebuild->serial);
  count_name (taken, name);
  return name;
}

const char *
ds_rebuild_get_name (DsRebuild *rebuild, const DsTensor *tensor)
{
  if (tensor == NULL)
    return "";

  const DsTensorChange *change = ds_tensor_change (rebuild, tensor);

  if (change->namesake != NULL)
    return ds_rebuild_get_name (rebuild, change->namesake);
  return change->name != NULL ? change->name : tensor->name;
}

static gboolean
is_name_shared (DsRebuild *rebuild, const DsTensor *tensor)
{
  return get_count (rebuild->tensor_names, tensor->name) > 1;
}

static void
rename_tensor (DsRebuild *rebuild, const DsTensor *tensor)
{
  ds_tensor_change (rebuild, tensor)->name =
      ds_rebuild_make_name (rebuild, rebuild->tensor_names, tensor->name);
}

/* Whether `graph` is inlined, or lies in a function whose calls around it are. */
static gboolean
is_moved (DsRebuild *rebuild, const DsGraph *graph)
{
  if (ds_rebuild_is_inlined (rebuild, graph))
    return TRUE;
  return graph->in_function && graph->function == NULL && is_moved (rebuild, graph->owner->graph);
}

/* What moves into another scope keeps its name only if nothing else in the model has it. */
static void
name_moved_graph (DsRebuild *rebuild, const DsGraph *graph)
{
  ds_rebuild_count_names (rebuild);
  for (guint i = 0; i < graph->n_tensors; i++)
    if (is_name_shared (rebuild, graph->tensors[i]))
      rename_tensor (rebuild, graph->tensors[i]);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      Onnx__NodeProto *proto = ds_rebuild_edit_node (rebuild, graph->nodes[i]);

      if (proto->name != NULL && *proto->name != '\0' && get_count (rebuild->node_names, proto->name) > 1)
        proto->name = ds_rebuild_make_name (rebuild, rebuild->node_names, proto->name);
    }
}

/* A tensor that has the name of one in a graph around it would hide that from its new readers. `outer` holds
 * the names around `graph` that occur twice in the model. */
static void
rename_hiders (DsRebuild *rebuild, const DsGraph *graph, GHashTable *outer)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new ();

  for (guint i = 0; i < graph->n_tensors; i++)
    {
      const DsTensor *tensor = graph->tensors[i];

      if (ds_tensor_change (rebuild, tensor)->name != NULL || !is_name_shared (rebuild, tensor))
        continue;
      if (g_hash_table_contains (outer, tensor->name))
        rename_tensor (rebuild, tensor);
      else
        g_ptr_array_add (own, (gpointer) tensor->name);
    }
  for (guint i = 0; i < own->len; i++)
    g_hash_table_add (outer, own->pdata[i]);
  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_subgraphs; k++)
      if (!graph->nodes[i]->subgraphs[k]->in_function)
        rename_hiders (rebuild, graph->nodes[i]->subgraphs[k], outer);
  for (guint i = 0; i < own->len; i++)
    g_hash_table_remove (outer, own->pdata[i]);
}

/* An old tensor gives up its own name only to spare an Identity, or to be an inlined graph's result. */
static void
hand_down_name (DsRebuild *rebuild, const DsTensor *old)
{
  const DsTensor *heir = ds_rebuild_resolve (rebuild, old);
  DsTensorChange *change = ds_tensor_change (rebuild, heir);
  gboolean is_new = heir->id >= rebuild->model->n_tensors;

  if (heir == old || change->namesake != NULL || change->keeps_name || old->producer == NULL
      || ds_rebuild_get_home (rebuild, heir->graph) != ds_rebuild_get_home (rebuild, old->graph))
    return;
  if (is_new
      || (heir->producer != NULL
          && (ds_tensor_change (rebuild, old)->keeps_name || heir->graph->id > old->graph->id)))
    change->namesake = old;
  if (change->namesake != NULL && is_new && heir->producer != NULL
      && ds_node_change (rebuild, heir->producer)->original == NULL
      && g_str_equal (heir->producer->op, old->producer->op))
    ds_node_change (rebuild, heir->producer)->original = old->producer;
}

void
ds_rebuild_settle_names (DsRebuild *rebuild)
{
  const DsModel *model = rebuild->model;

  for (guint i = 0; i < model->n_graphs; i++)
    if (is_moved (rebuild, model->graphs[i]))
      name_moved_graph (rebuild, model->graphs[i]);
  if (rebuild->is_rewired && model->n_graphs > 1)
    {
      g_autoptr (GHashTable) outer = g_hash_table_new (g_str_hash, g_str_equal);

      ds_rebuild_count_names (rebuild);
      rename_hiders (rebuild, model->graphs[0], outer);
    }
  for (guint i = 0; i < model->n_tensors; i++)
    if (ds_tensor_change (rebuild, model->tensors[i])->keeps_name)
      hand_down_name (rebuild, model->tensors[i]);
  for (guint i = 0; i < model->n_tensors; i++)
    hand_down_name (rebuild, model->tensors[i]);
}
