/* Records the changes of a rebuild, and gives new and inlined tensors names of their own. */
#include "rewrite/rebuild-private.h"

static GArray *
new_zeroed_array (guint size, guint count)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, size), count);
}

static void
count_name (GHashTable *names, const char *name)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (names, name));

  g_hash_table_insert (names, (gpointer) name, GUINT_TO_POINTER (count + 1));
}

DsRebuild *
ds_rebuild_new (DsModel *model)
{
  DsRebuild *rebuild = g_new0 (DsRebuild, 1);

  rebuild->model = model;
  rebuild->arena = ds_arena_new ();
  rebuild->tensors = new_zeroed_array (sizeof (DsTensorChange), model->n_tensors);
  rebuild->nodes = new_zeroed_array (sizeof (DsNodeChange), model->n_nodes);
  rebuild->tensor_names = g_hash_table_new (g_str_hash, g_str_equal);
  rebuild->node_names = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < model->n_tensors; i++)
    count_name (rebuild->tensor_names, model->tensors[i]->name);
  for (guint i = 0; i < model->n_nodes; i++)
    if (model->nodes[i]->proto->name != NULL)
      count_name (rebuild->node_names, model->nodes[i]->proto->name);
  return rebuild;
}

void
ds_rebuild_free (DsRebuild *rebuild)
{
  g_clear_pointer (&rebuild->arena, ds_arena_free);
  g_array_unref (rebuild->tensors);
  g_array_unref (rebuild->nodes);
  g_hash_table_unref (rebuild->tensor_names);
  g_hash_table_unref (rebuild->node_names);
  g_free (rebuild);
}

DsArena *
ds_rebuild_arena (DsRebuild *rebuild)
{
  return rebuild->arena;
}

static char *
make_name (DsRebuild *rebuild, GHashTable *taken, const char *stem)
{
  char *name = ds_arena_strdup (rebuild->arena, stem);

  while (g_hash_table_contains (taken, name))
    name = ds_arena_printf (rebuild->arena, "%s_%u", stem, ++rebuild->serial);
  count_name (taken, name);
  return name;
}

gboolean
ds_rebuild_is_inlined (DsRebuild *rebuild, const DsGraph *graph)
{
  return graph->owner != NULL && ds_node_change (rebuild, graph->owner)->inlined == graph;
}

static void
inline_calls_around (DsRebuild *rebuild, const DsGraph *graph)
{
  for (; graph->in_function; graph = graph->owner->graph)
    if (graph->function != NULL)
      ds_node_change (rebuild, graph->owner)->inlined = graph;
}

void
ds_rebuild_inline (DsRebuild *rebuild, const DsGraph *graph)
{
  ds_node_change (rebuild, graph->owner)->inlined = graph;
  inline_calls_around (rebuild, graph);
}

void
ds_rebuild_make_constant (DsRebuild *rebuild, const DsTensor *tensor, const Onnx__TensorProto *value)
{
  ds_tensor_change (rebuild, tensor)->constant = value;
  inline_calls_around (rebuild, tensor->graph);
}

void
ds_rebuild_forget_dims (DsRebuild *rebuild, const DsTensor *tensor, guint64 axes)
{
  ds_tensor_change (rebuild, tensor)->stale_axes = axes;
  inline_calls_around (rebuild, tensor->graph);
}

Onnx__NodeProto *
ds_rebuild_edit_node (DsRebuild *rebuild, const DsNode *node)
{
  DsNodeChange *change = ds_node_change (rebuild, node);

  if (change->proto == NULL)
    {
      change->proto = ds_build_copy (rebuild->arena, node->proto);
      change->proto->n_attribute = node->n_attributes;
      change->proto->attribute =
          ds_arena_copy (rebuild->arena, node->attributes, node->n_attributes * sizeof (gpointer));
    }
  inline_calls_around (rebuild, node->graph);
  return change->proto;
}

void
ds_rebuild_set_input (DsRebuild *rebuild, const DsNode *node, guint index, const DsTensor *tensor)
{
  DsNodeChange *change = ds_node_change (rebuild, node);

  if (change->inputs == NULL)
    change->inputs = ds_arena_copy (rebuild->arena, node->inputs, node->n_inputs * sizeof (gpointer));
  change->inputs[index] = tensor;
  inline_calls_around (rebuild, node->graph);
}

static DsTensor *
add_tensor (DsRebuild *rebuild, const DsNode *user, const char *purpose)
{
  g_autofree char *stem = g_strdup_printf ("%s/%s", user->name, purpose);
  DsTensor *tensor = ds_arena_array (rebuild->arena, DsTensor, 1);
  DsAddition addition = { tensor, ds_node_change (rebuild, user)->additions };

  tensor->id = rebuild->tensors->len;
  tensor->name = make_name (rebuild, rebuild->tensor_names, stem);
  tensor->graph = user->graph;
  g_array_set_size (rebuild->tensors, tensor->id + 1);
  ds_node_change (rebuild, user)->additions = ds_arena_copy (rebuild->arena, &addition, sizeof addition);
  return tensor;
}

const DsTensor *
ds_rebuild_add_constant (DsRebuild *rebuild, const DsNode *user, const Onnx__TensorProto *value)
{
  DsTensor *tensor = add_tensor (rebuild, user, "constant");

  ds_rebuild_make_constant (rebuild, tensor, value);
  return tensor;
}

const DsTensor *
ds_rebuild_add_node (DsRebuild *rebuild, const DsNode *user, const char *op, guint n_inputs,
                     const DsTensor *const *inputs)
{
  DsTensor *output = add_tensor (rebuild, user, op);
  DsNode *node = ds_arena_array (rebuild->arena, DsNode, 1);
  const char *name = make_name (rebuild, rebuild->node_names, output->name);

  *node = (DsNode){
    .id = rebuild->nodes->len,
    .graph = user->graph,
    .proto = ds_build_node (rebuild->arena, op, name, 0, NULL, 0, NULL),
    .n_inputs = n_inputs,
    .inputs = ds_arena_copy (rebuild->arena, inputs, n_inputs * sizeof (gpointer)),
    .n_outputs = 1,
    .outputs = ds_build_extend (rebuild->arena, NULL, 0, output),
  };
  output->producer = node;
  g_array_set_size (rebuild->nodes, node->id + 1);
  return output;
}

const char *
ds_rebuild_get_name (DsRebuild *rebuild, const DsTensor *tensor)
{
  if (tensor == NULL)
    return "";
  return ds_tensor_change (rebuild, tensor)->name != NULL ? ds_tensor_change (rebuild, tensor)->name
                                                          : tensor->name;
}

/* A call's inputs are the caller's tensors, and an inlined graph computes its owner's outputs directly. */
static void
name_boundary (DsRebuild *rebuild, const DsGraph *graph)
{
  const DsNode *owner = graph->owner;

  for (guint i = 0; graph->function != NULL && i < MIN (graph->n_inputs, owner->n_inputs); i++)
    if (graph->inputs[i] != NULL)
      ds_tensor_change (rebuild, graph->inputs[i])->name = ds_rebuild_get_name (rebuild, owner->inputs[i]);
  for (guint i = 0; i < MIN (graph->n_outputs, owner->n_outputs); i++)
    {
      const DsTensor *output = graph->outputs[i];

      if (output != NULL && owner->outputs[i] != NULL && output->graph == graph && output->producer != NULL)
        ds_tensor_change (rebuild, output)->name = ds_rebuild_get_name (rebuild, owner->outputs[i]);
    }
}

/* What moves into another scope keeps its name only if nothing else in the model has it. */
static void
name_moved_graph (DsRebuild *rebuild, const DsGraph *graph)
{
  if (ds_rebuild_is_inlined (rebuild, graph))
    name_boundary (rebuild, graph);
  for (guint i = 0; i < graph->n_tensors; i++)
    {
      const DsTensor *tensor = graph->tensors[i];

      if (ds_tensor_change (rebuild, tensor)->name == NULL
          && GPOINTER_TO_UINT (g_hash_table_lookup (rebuild->tensor_names, tensor->name)) > 1)
        ds_tensor_change (rebuild, tensor)->name = make_name (rebuild, rebuild->tensor_names, tensor->name);
    }
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      Onnx__NodeProto *proto = ds_rebuild_edit_node (rebuild, graph->nodes[i]);

      if (proto->name != NULL && *proto->name != '\0'
          && GPOINTER_TO_UINT (g_hash_table_lookup (rebuild->node_names, proto->name)) > 1)
        proto->name = make_name (rebuild, rebuild->node_names, proto->name);
    }
}

/* Whether `graph` is inlined, or lies in a function whose calls around it are. */
static gboolean
is_moved (DsRebuild *rebuild, const DsGraph *graph)
{
  if (ds_rebuild_is_inlined (rebuild, graph))
    return TRUE;
  return graph->in_function && graph->function == NULL && is_moved (rebuild, graph->owner->graph);
}

static void
import_opsets (DsArena *arena, Onnx__ModelProto *proto, const Onnx__FunctionProto *function)
{
  for (gsize i = 0; i < function->n_opset_import; i++)
    {
      const char *domain = function->opset_import[i]->domain;
      gboolean is_imported = FALSE;

      for (gsize k = 0; k < proto->n_opset_import; k++)
        {
          const char *other = proto->opset_import[k]->domain;

          is_imported |= g_str_equal (other != NULL ? other : "", domain != NULL ? domain : "");
        }
      if (!is_imported)
        ds_build_append (arena, proto, opset_import, function->opset_import[i]);
    }
}

DsModel *
ds_rebuild_finish (DsRebuild *rebuild, gboolean prune, DsRemoved *removed, GError **error)
{
  DsModel *model = rebuild->model;
  Onnx__ModelProto *proto = ds_build_copy (rebuild->arena, model->proto);

  for (guint i = 0; i < model->n_graphs; i++)
    {
      if (!is_moved (rebuild, model->graphs[i]))
        continue;
      name_moved_graph (rebuild, model->graphs[i]);
      if (model->graphs[i]->function != NULL)
        import_opsets (rebuild->arena, proto, model->graphs[i]->function);
    }
  rebuild->prune = prune;
  proto->graph = ds_rebuild_write_graph (rebuild, model->graphs[0]);
  if (removed != NULL)
    *removed = rebuild->removed;
  return ds_model_derive (model, proto, g_steal_pointer (&rebuild->arena), error);
}
