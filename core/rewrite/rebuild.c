/* Records the changes of a rebuild, and runs the stages that make a model of them. */
#include "model/functions.h"
#include "rewrite/rebuild-private.h"

static GArray *
new_zeroed_array (guint size, guint count)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, size), count);
}

DsRebuild *
ds_rebuild_new (DsModel *model)
{
  DsRebuild *rebuild = g_new0 (DsRebuild, 1);

  rebuild->model = model;
  rebuild->arena = ds_arena_new ();
  rebuild->proto = ds_build_copy (rebuild->arena, model->proto);
  rebuild->tensors = new_zeroed_array (sizeof (DsTensorChange), model->n_tensors);
  rebuild->nodes = new_zeroed_array (sizeof (DsNodeChange), model->n_nodes);
  rebuild->new_inputs = g_ptr_array_new ();
  rebuild->written = g_hash_table_new (NULL, NULL);
  return rebuild;
}

void
ds_rebuild_free (DsRebuild *rebuild)
{
  g_clear_pointer (&rebuild->arena, ds_arena_free);
  g_array_unref (rebuild->tensors);
  g_array_unref (rebuild->nodes);
  g_clear_pointer (&rebuild->tensor_names, g_hash_table_unref);
  g_clear_pointer (&rebuild->node_names, g_hash_table_unref);
  g_ptr_array_unref (rebuild->new_inputs);
  g_clear_pointer (&rebuild->outputs, g_ptr_array_unref);
  g_hash_table_unref (rebuild->written);
  g_free (rebuild);
}

DsArena *
ds_rebuild_arena (DsRebuild *rebuild)
{
  return rebuild->arena;
}

void
ds_rebuild_set_metadata (DsRebuild *rebuild, const char *key, const char *value)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  for (gsize i = 0; i < rebuild->proto->n_metadata_props; i++)
    if (g_strcmp0 (rebuild->proto->metadata_props[i]->key, key) != 0)
      g_ptr_array_add (entries, rebuild->proto->metadata_props[i]);
  if (*value != '\0')
    g_ptr_array_add (entries, ds_build_entry (rebuild->arena, key, value));
  ds_build_fill (rebuild->arena, rebuild->proto, metadata_props, entries);
}

/* The graphs for training are not indexed, and may call any. */
gboolean
ds_rebuild_drop_functions (DsRebuild *rebuild)
{
  Onnx__ModelProto *proto = rebuild->proto;
  g_autoptr (GHashTable) called = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();

  for (guint i = 0; i < rebuild->model->n_graphs; i++)
    g_hash_table_add (called, (gpointer) rebuild->model->graphs[i]->function);
  for (gsize i = 0; i < proto->n_functions; i++)
    if (proto->n_training_info > 0 || g_hash_table_contains (called, proto->functions[i]))
      g_ptr_array_add (kept, proto->functions[i]);
  if (kept->len == proto->n_functions)
    return FALSE;
  ds_build_fill (rebuild->arena, proto, functions, kept);
  return TRUE;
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

/* Tensors. */

void
ds_rebuild_make_constant (DsRebuild *rebuild, const DsTensor *tensor, const Onnx__TensorProto *value)
{
  ds_tensor_change (rebuild, tensor)->constant = value;
  inline_calls_around (rebuild, tensor->graph);
}

const DsTensor *
ds_rebuild_resolve (DsRebuild *rebuild, const DsTensor *tensor)
{
  while (tensor != NULL && ds_tensor_change (rebuild, tensor)->replacement != NULL)
    tensor = ds_tensor_change (rebuild, tensor)->replacement;
  return tensor;
}

static void
redirect (DsRebuild *rebuild, const DsTensor *old, const DsTensor *tensor)
{
  tensor = ds_rebuild_resolve (rebuild, tensor);
  if (old != NULL && tensor != old)
    ds_tensor_change (rebuild, old)->replacement = tensor;
}

void
ds_rebuild_replace (DsRebuild *rebuild, const DsTensor *old, const DsTensor *tensor)
{
  redirect (rebuild, old, tensor);
  rebuild->is_rewired = TRUE;
  inline_calls_around (rebuild, old->graph);
}

void
ds_rebuild_forget_dims (DsRebuild *rebuild, const DsTensor *tensor, guint64 axes)
{
  ds_tensor_change (rebuild, tensor)->stale_axes = axes;
  inline_calls_around (rebuild, tensor->graph);
}

/* Nodes. */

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
ds_rebuild_set_op (DsRebuild *rebuild, const DsNode *node, const char *op)
{
  Onnx__NodeProto *proto = ds_rebuild_edit_node (rebuild, node);

  proto->op_type = ds_arena_strdup (rebuild->arena, op);
  proto->domain = NULL;
}

void
ds_rebuild_remove_attribute (DsRebuild *rebuild, const DsNode *node, const char *name)
{
  Onnx__NodeProto *proto = ds_rebuild_edit_node (rebuild, node);
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (gsize i = 0; i < proto->n_attribute; i++)
    if (g_strcmp0 (proto->attribute[i]->name, name) != 0)
      g_ptr_array_add (others, proto->attribute[i]);
  ds_build_fill (rebuild->arena, proto, attribute, others);
}

const DsTensor *
ds_rebuild_get_input (DsRebuild *rebuild, const DsNode *node, guint index)
{
  const DsTensor **changed = ds_node_change (rebuild, node)->inputs;

  if (index >= ds_rebuild_count_inputs (rebuild, node))
    return NULL;
  return ds_rebuild_resolve (rebuild, (changed != NULL ? changed : node->inputs)[index]);
}

/* The node's own list of `count` inputs, which starts out with those that it had. */
static const DsTensor **
edit_inputs (DsRebuild *rebuild, const DsNode *node, guint count)
{
  DsNodeChange *change = ds_node_change (rebuild, node);

  if (change->inputs == NULL || count > change->n_inputs)
    {
      const DsTensor **inputs = ds_arena_array (rebuild->arena, const DsTensor *, count + 1);

      for (guint i = 0; i < count; i++)
        inputs[i] = ds_rebuild_get_input (rebuild, node, i);
      change->inputs = inputs;
    }
  change->n_inputs = count;
  rebuild->is_rewired = TRUE;
  inline_calls_around (rebuild, node->graph);
  return change->inputs;
}

void
ds_rebuild_set_input (DsRebuild *rebuild, const DsNode *node, guint index, const DsTensor *tensor)
{
  edit_inputs (rebuild, node, MAX (index + 1, ds_rebuild_count_inputs (rebuild, node)))[index] = tensor;
}

void
ds_rebuild_set_inputs (DsRebuild *rebuild, const DsNode *node, guint count, const DsTensor *const *inputs)
{
  const DsTensor **edited = edit_inputs (rebuild, node, count);

  for (guint i = 0; i < count; i++)
    edited[i] = inputs[i];
}

/* The opset from which the operator takes its lists as inputs. */
static int
get_first_opset_with_list_inputs (const char *op)
{
  static const struct
  {
    const char *op;
    int opset;
  } firsts[] = {
    { "Reshape", 5 }, { "Slice", 10 },   { "Pad", 11 },       { "ReduceSum", 13 },
    { "Split", 13 },  { "Squeeze", 13 }, { "Unsqueeze", 13 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (firsts); i++)
    if (g_str_equal (op, firsts[i].op))
      return firsts[i].opset;
  return g_str_has_prefix (op, "Reduce") ? 18 : G_MAXINT;
}

static int
get_standard_opset (DsRebuild *rebuild, const DsNode *node)
{
  const Onnx__ModelProto *model = rebuild->model->proto;

  for (gsize i = 0; i < model->n_opset_import && *node->domain != '\0'; i++)
    if (*ds_domain_normalize (model->opset_import[i]->domain) == '\0')
      return (int) CLAMP (model->opset_import[i]->version, 0, G_MAXINT);
  return *node->domain == '\0' ? node->opset : 0;
}

void
ds_rebuild_set_list (DsRebuild *rebuild, const DsNode *node, const char *name, guint index, guint count,
                     const gint64 *values)
{
  Onnx__NodeProto *proto = ds_rebuild_edit_node (rebuild, node);

  if (get_standard_opset (rebuild, node) < get_first_opset_with_list_inputs (proto->op_type))
    ds_build_set_ints (rebuild->arena, proto, name, count, values);
  else
    ds_rebuild_set_input (rebuild, node, index, ds_rebuild_add_ints (rebuild, node, 1, count, values));
}

/* Additions. */

static void
add_before (DsRebuild *rebuild, const DsNode *user, DsAddition addition)
{
  DsNodeChange *change = ds_node_change (rebuild, user);
  DsAddition *last = ds_arena_copy (rebuild->arena, &addition, sizeof addition);

  *(change->additions == NULL ? &change->additions : &change->last_addition->next) = last;
  change->last_addition = last;
  inline_calls_around (rebuild, user->graph);
}

static DsTensor *
add_tensor (DsRebuild *rebuild, const DsNode *user, const char *purpose)
{
  g_autofree char *stem = g_strconcat (user->name, "/", purpose, NULL);
  DsTensor *tensor = ds_arena_array (rebuild->arena, DsTensor, 1);

  ds_rebuild_count_names (rebuild);
  tensor->id = rebuild->tensors->len;
  tensor->name = ds_rebuild_make_name (rebuild, rebuild->tensor_names, stem);
  tensor->graph = user->graph;
  g_array_set_size (rebuild->tensors, tensor->id + 1);
  return tensor;
}

const DsTensor *
ds_rebuild_add_constant (DsRebuild *rebuild, const DsNode *user, const Onnx__TensorProto *value)
{
  DsTensor *tensor = add_tensor (rebuild, user, "constant");

  ds_tensor_change (rebuild, tensor)->constant = value;
  add_before (rebuild, user, (DsAddition){ .constant = tensor });
  return tensor;
}

const DsTensor *
ds_rebuild_add_ints (DsRebuild *rebuild, const DsNode *user, int rank, guint count, const gint64 *values)
{
  g_autofree DsNumber *numbers = g_new (DsNumber, count);

  for (guint i = 0; i < count; i++)
    numbers[i].integer = values[i];
  return ds_rebuild_add_constant (
      rebuild, user,
      ds_build_tensor (rebuild->arena, NULL, DS_ELEM_INT64, rank, &(gint64){ count }, numbers));
}

/* A node without inputs, whose outputs are yet to be filled in. */
static DsNode *
add_node (DsRebuild *rebuild, const DsNode *user, Onnx__NodeProto *proto, guint n_outputs)
{
  g_autofree char *stem = g_strconcat (user->name, "/", proto->op_type, NULL);
  DsNode *node = ds_arena_array (rebuild->arena, DsNode, 1);

  ds_rebuild_count_names (rebuild);
  proto->name = ds_rebuild_make_name (rebuild, rebuild->node_names, stem);
  *node = (DsNode){
    .id = rebuild->nodes->len,
    .opset = get_standard_opset (rebuild, user),
    .name = proto->name,
    .op = proto->op_type,
    .domain = ds_domain_normalize (proto->domain),
    .graph = user->graph,
    .proto = proto,
    .n_outputs = n_outputs,
    .outputs = ds_arena_array (rebuild->arena, const DsTensor *, n_outputs),
  };
  g_array_set_size (rebuild->nodes, node->id + 1);
  ds_node_change (rebuild, node)->proto = proto;
  add_before (rebuild, user, (DsAddition){ .node = node });
  return node;
}

static const DsTensor *
add_output (DsRebuild *rebuild, const DsNode *user, DsNode *node, guint index)
{
  DsTensor *output = add_tensor (rebuild, user, node->op);

  output->producer = node;
  node->outputs[index] = output;
  return output;
}

const DsNode *
ds_rebuild_add_wide_node (DsRebuild *rebuild, const DsNode *user, const char *op, guint n_inputs,
                          const DsTensor *const *inputs, guint n_outputs)
{
  DsNode *node =
      add_node (rebuild, user, ds_build_node (rebuild->arena, op, "", 0, NULL, 0, NULL), n_outputs);

  node->n_inputs = n_inputs;
  node->inputs = ds_arena_copy (rebuild->arena, inputs, n_inputs * sizeof (gpointer));
  rebuild->is_rewired = TRUE;
  for (guint i = 0; i < n_outputs; i++)
    add_output (rebuild, user, node, i);
  return node;
}

const DsTensor *
ds_rebuild_add_node (DsRebuild *rebuild, const DsNode *user, const char *op, guint n_inputs,
                     const DsTensor *const *inputs)
{
  return ds_rebuild_add_wide_node (rebuild, user, op, n_inputs, inputs, 1)->outputs[0];
}

const DsNode *
ds_rebuild_copy_node (DsRebuild *rebuild, const DsNode *node)
{
  return ds_rebuild_copy_node_to (rebuild, node, node);
}

const DsNode *
ds_rebuild_copy_node_to (DsRebuild *rebuild, const DsNode *node, const DsNode *user)
{
  Onnx__NodeProto *proto = ds_build_copy (rebuild->arena, ds_rebuild_edit_node (rebuild, node));
  DsNode *copy = add_node (rebuild, user, proto, node->n_outputs);

  ds_node_change (rebuild, copy)->original = node;
  for (guint i = ds_rebuild_count_inputs (rebuild, node); i-- > 0;)
    ds_rebuild_set_input (rebuild, copy, i, ds_rebuild_get_input (rebuild, node, i));
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] != NULL)
      add_output (rebuild, node, copy, i);
  return copy;
}

void
ds_rebuild_succeed (DsRebuild *rebuild, const DsNode *node, const DsNode *heir)
{
  ds_node_change (rebuild, heir)->original = node;
}

const DsNode *
ds_rebuild_add_pass (DsRebuild *rebuild, const DsGraph *body, const DsTensor *truth,
                     const DsTensor *const *arguments)
{
  const DsNode *node = ds_rebuild_add_wide_node (rebuild, body->owner, "If", 1, &truth, body->n_outputs);

  ds_node_change (rebuild, node)->body = body;
  for (guint i = body->n_inputs; i-- > 0;)
    ds_rebuild_set_input (rebuild, node, i + 1, arguments[i]);
  return node;
}

/* Finishing. */

static void
import_opsets (DsRebuild *rebuild, const Onnx__FunctionProto *function)
{
  Onnx__ModelProto *proto = rebuild->proto;

  for (gsize i = 0; i < function->n_opset_import; i++)
    {
      const char *domain = ds_domain_normalize (function->opset_import[i]->domain);
      gboolean is_imported = FALSE;

      for (gsize k = 0; k < proto->n_opset_import; k++)
        is_imported |= g_str_equal (ds_domain_normalize (proto->opset_import[k]->domain), domain);
      if (!is_imported)
        ds_build_append (rebuild->arena, proto, opset_import, function->opset_import[i]);
    }
}

/* A call's inputs are the caller's tensors, and an inlined graph computes its owner's outputs. */
static void
join_inlined (DsRebuild *rebuild, const DsGraph *graph)
{
  const DsNode *owner = graph->owner;

  for (guint i = 0; graph->function != NULL && i < graph->n_inputs; i++)
    redirect (rebuild, graph->inputs[i], ds_rebuild_get_input (rebuild, owner, i));
  for (guint i = 0; i < MIN (graph->n_outputs, owner->n_outputs); i++)
    if (ds_rebuild_resolve (rebuild, owner->outputs[i]) == owner->outputs[i])
      redirect (rebuild, owner->outputs[i], graph->outputs[i]);
  if (graph->function != NULL)
    import_opsets (rebuild, graph->function);
}

DsModel *
ds_rebuild_finish (DsRebuild *rebuild, gboolean prune, DsRemoved *removed, GError **error)
{
  DsModel *old = rebuild->model;

  rebuild->prune = prune;
  for (guint i = 0; i < old->n_graphs; i++)
    if (ds_rebuild_is_inlined (rebuild, old->graphs[i]))
      join_inlined (rebuild, old->graphs[i]);
  ds_rebuild_mark_used (rebuild);
  ds_rebuild_settle_names (rebuild);
  if (rebuild->keeps_only_needed)
    ds_rebuild_drop_uncalled (rebuild);
  rebuild->proto->graph = ds_rebuild_write_graph (rebuild, old->graphs[0]);
  if (removed != NULL)
    *removed = rebuild->removed;

  DsModel *model = ds_model_derive (old, rebuild->proto, g_steal_pointer (&rebuild->arena), error);

  if (model != NULL)
    ds_rebuild_map (rebuild, model);
  return model;
}
