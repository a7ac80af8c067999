/* Writes the messages of a rebuilt graph. It goes from the outputs back, so that it meets each tensor's
 * users before its producer, and knows what is needed. */
#include "rewrite/rebuild-private.h"

enum
{
  FIRST_IR_WITH_PLAIN_INITIALIZERS = 4, /* before it, each initializer must be a graph input too */
};

typedef struct
{
  DsRebuild *rebuild;
  DsArena *arena;
  const DsGraph *graph;
  gboolean is_old_ir;
  GHashTable *output_names;
  GPtrArray *nodes; /* from the last back */
  GPtrArray *initializers, *sparse_initializers, *added_inputs, *value_info;
} Writer;

static char *
get_name (Writer *writer, const DsTensor *tensor)
{
  return (char *) ds_rebuild_get_name (writer->rebuild, tensor);
}

static char *
use (Writer *writer, const DsTensor *tensor)
{
  if (tensor != NULL)
    ds_tensor_change (writer->rebuild, tensor)->is_used = TRUE;
  return get_name (writer, tensor);
}

static gboolean
is_used (Writer *writer, const DsTensor *tensor)
{
  return tensor != NULL && ds_tensor_change (writer->rebuild, tensor)->is_used;
}

static gboolean
was_unused (const DsTensor *tensor)
{
  return tensor == NULL || (tensor->n_consumers == 0 && !tensor->is_output);
}

static gboolean
is_node_needed (Writer *writer, const DsNode *node)
{
  gboolean keep_unused = !writer->rebuild->prune;

  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsTensor *output = node->outputs[i];

      if (is_used (writer, output) && ds_tensor_change (writer->rebuild, output)->constant == NULL)
        return TRUE;
      keep_unused &= was_unused (output);
    }
  return keep_unused;
}

/* Declarations. */

static Onnx__TensorShapeProto *
forget_dims (DsArena *arena, const Onnx__TensorShapeProto *old, guint64 axes)
{
  Onnx__TensorShapeProto *shape = ds_build_copy (arena, old);

  shape->dim = ds_arena_copy (arena, old->dim, old->n_dim * sizeof (gpointer));
  for (gsize axis = 0; axis < MIN (old->n_dim, 64); axis++)
    if (axes >> axis & 1)
      shape->dim[axis] = ds_build_message (arena, &onnx__tensor_shape_proto__dimension__descriptor);
  return shape;
}

static Onnx__TypeProto *
forget_type_dims (DsArena *arena, Onnx__TypeProto *old, guint64 axes)
{
  if (old == NULL || axes == 0)
    return old;

  Onnx__TypeProto *type = ds_build_copy (arena, old);

  if (old->value_case == ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE && old->tensor_type->shape != NULL)
    {
      type->tensor_type = ds_build_copy (arena, old->tensor_type);
      type->tensor_type->shape = forget_dims (arena, old->tensor_type->shape, axes);
    }
  else if (old->value_case == ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE)
    {
      type->sequence_type = ds_build_copy (arena, old->sequence_type);
      type->sequence_type->elem_type = forget_type_dims (arena, old->sequence_type->elem_type, axes);
    }
  else if (old->value_case == ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE)
    {
      type->optional_type = ds_build_copy (arena, old->optional_type);
      type->optional_type->elem_type = forget_type_dims (arena, old->optional_type->elem_type, axes);
    }
  return type;
}

static Onnx__ValueInfoProto *
redeclare (Writer *writer, const Onnx__ValueInfoProto *old, const DsTensor *tensor)
{
  Onnx__ValueInfoProto *info = ds_build_copy (writer->arena, old);

  info->name = get_name (writer, tensor);
  info->type =
      forget_type_dims (writer->arena, old->type, ds_tensor_change (writer->rebuild, tensor)->stale_axes);
  return info;
}

static void
write_value_info (Writer *writer, const DsGraph *graph)
{
  g_autoptr (GHashTable) survivors = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < graph->n_tensors && graph->proto->n_value_info > 0; i++)
    {
      const DsTensor *tensor = graph->tensors[i];
      gboolean became_owners_output = graph != writer->graph && tensor->is_output;

      if ((is_used (writer, tensor) || (was_unused (tensor) && !writer->rebuild->prune))
          && ds_tensor_change (writer->rebuild, tensor)->constant == NULL && !became_owners_output)
        g_hash_table_insert (survivors, (gpointer) tensor->name, (gpointer) tensor);
    }
  for (gsize i = 0; i < graph->proto->n_value_info; i++)
    {
      const Onnx__ValueInfoProto *info = graph->proto->value_info[i];
      const DsTensor *tensor = info->name != NULL ? g_hash_table_lookup (survivors, info->name) : NULL;

      if (tensor != NULL)
        g_ptr_array_add (writer->value_info, redeclare (writer, info, tensor));
    }
}

/* Constants. */

static Onnx__ValueInfoProto *
declare_constant (DsArena *arena, const Onnx__TensorProto *value)
{
  DsStatedDim *dims = ds_arena_array (arena, DsStatedDim, value->n_dims);
  DsStatedType type = { DS_KIND_TENSOR, ds_elem_from_number (value->data_type), (int) value->n_dims, dims };

  for (gsize axis = 0; axis < value->n_dims; axis++)
    dims[axis].size = value->dims[axis];
  return ds_build_value_info (arena, value->name, &type);
}

static gboolean
is_input (Writer *writer, const DsTensor *tensor)
{
  for (guint i = 0; i < writer->graph->n_inputs; i++)
    if (writer->graph->inputs[i] == tensor)
      return TRUE;
  return FALSE;
}

/* A graph's output needs a node, and so does a constant in a subgraph of an old model. */
static void
write_constant (Writer *writer, const DsTensor *tensor, const Onnx__TensorProto *old)
{
  Onnx__TensorProto *value = ds_build_copy (writer->arena, old);
  const char *name = get_name (writer, tensor);
  gboolean is_new = tensor->initializer == NULL || tensor->graph != writer->graph;
  gboolean needs_input = is_new && writer->is_old_ir && !is_input (writer, tensor);

  value->name = (char *) name;
  if ((tensor->producer != NULL && g_hash_table_contains (writer->output_names, name))
      || (needs_input && writer->graph->owner != NULL))
    {
      Onnx__NodeProto *node = ds_build_node (writer->arena, "Constant", "", 0, NULL, 1, &name);

      ds_build_set_tensor (writer->arena, node, "value", value);
      g_ptr_array_add (writer->nodes, node);
      return;
    }
  g_ptr_array_add (writer->initializers, value);
  if (needs_input)
    g_ptr_array_add (writer->added_inputs, declare_constant (writer->arena, value));
}

static void
write_sparse_constant (Writer *writer, const DsTensor *tensor)
{
  Onnx__SparseTensorProto *sparse = ds_build_copy (writer->arena, tensor->sparse_initializer);

  sparse->values = ds_build_copy (writer->arena, sparse->values);
  sparse->values->name = get_name (writer, tensor);
  g_ptr_array_add (writer->sparse_initializers, sparse);
}

static gboolean
is_constant_needed (Writer *writer, const DsTensor *tensor)
{
  gboolean is_overridable =
      tensor->role == DS_ROLE_DEFAULT && ds_tensor_change (writer->rebuild, tensor)->constant == NULL;

  return is_used (writer, tensor) || is_overridable || (was_unused (tensor) && !writer->rebuild->prune);
}

static void
write_constants (Writer *writer, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_tensors; i++)
    {
      const DsTensor *tensor = graph->tensors[i];
      const Onnx__TensorProto *value = ds_tensor_change (writer->rebuild, tensor)->constant;

      if (!is_constant_needed (writer, tensor))
        writer->rebuild->removed.initializers +=
            tensor->initializer != NULL || tensor->sparse_initializer != NULL;
      else if (value != NULL || tensor->initializer != NULL)
        write_constant (writer, tensor, value != NULL ? value : tensor->initializer);
      else if (tensor->sparse_initializer != NULL)
        write_sparse_constant (writer, tensor);
    }
}

/* Nodes. */

static void write_contents (Writer *writer, const DsGraph *graph);

static void
write_node (Writer *writer, const DsNode *node)
{
  const DsNodeChange *change = ds_node_change (writer->rebuild, node);
  const DsTensor **inputs = change->inputs != NULL ? change->inputs : node->inputs;
  Onnx__NodeProto *proto = ds_build_copy (writer->arena, change->proto != NULL ? change->proto : node->proto);

  proto->n_input = node->n_inputs;
  proto->input = ds_arena_array (writer->arena, char *, node->n_inputs);
  for (guint i = 0; i < node->n_inputs; i++)
    proto->input[i] = use (writer, inputs[i]);
  proto->n_output = node->n_outputs;
  proto->output = ds_arena_array (writer->arena, char *, node->n_outputs);
  for (guint i = 0; i < node->n_outputs; i++)
    proto->output[i] = get_name (writer, node->outputs[i]);
  for (guint i = 0; i < node->n_subgraphs; i++)
    if (node->subgraphs[i]->proto != NULL)
      ds_build_replace_graph (writer->arena, proto, node->subgraphs[i]->proto,
                              ds_rebuild_write_graph (writer->rebuild, node->subgraphs[i]));
  g_ptr_array_add (writer->nodes, proto);
}

static void
write_inlined (Writer *writer, const DsNode *node, const DsGraph *graph)
{
  for (guint i = 0; i < MIN (node->n_outputs, graph->n_outputs); i++)
    {
      if (!is_used (writer, node->outputs[i]))
        continue;

      const char *from = use (writer, graph->outputs[i]);
      const char *to = get_name (writer, node->outputs[i]);

      if (!g_str_equal (from, to))
        g_ptr_array_add (writer->nodes, ds_build_node (writer->arena, "Identity", "", 1, &from, 1, &to));
    }
  write_contents (writer, graph);
  for (guint i = 0; i < MIN (node->n_inputs, graph->n_inputs); i++)
    if (is_used (writer, graph->inputs[i]))
      use (writer, node->inputs[i]);
}

static void
write_additions (Writer *writer, const DsAddition *addition)
{
  for (; addition != NULL; addition = addition->earlier)
    {
      const DsTensor *tensor = addition->tensor;

      if (is_used (writer, tensor) && tensor->producer != NULL)
        write_node (writer, tensor->producer);
      else if (is_used (writer, tensor))
        write_constant (writer, tensor, ds_tensor_change (writer->rebuild, tensor)->constant);
    }
}

static void
write_contents (Writer *writer, const DsGraph *graph)
{
  for (guint i = graph->n_nodes; i-- > 0;)
    {
      const DsNode *node = graph->nodes[i];
      const DsNodeChange *change = ds_node_change (writer->rebuild, node);
      gboolean is_needed = is_node_needed (writer, node);

      if (is_needed && change->inlined != NULL)
        write_inlined (writer, node, change->inlined);
      else if (is_needed)
        write_node (writer, node);
      writer->rebuild->removed.nodes += !is_needed || change->inlined != NULL;
      write_additions (writer, change->additions);
    }
  write_constants (writer, graph);
  if (graph->proto != NULL)
    write_value_info (writer, graph);
}

/* The graph. */

static void
write_outputs (Writer *writer, Onnx__GraphProto *proto)
{
  const DsGraph *graph = writer->graph;

  proto->output = ds_arena_copy (writer->arena, proto->output, proto->n_output * sizeof (gpointer));
  for (guint i = 0; i < graph->n_outputs; i++)
    if (graph->outputs[i] != NULL)
      {
        g_hash_table_add (writer->output_names, use (writer, graph->outputs[i]));
        proto->output[i] = redeclare (writer, proto->output[i], graph->outputs[i]);
      }
}

static void
write_inputs (Writer *writer, Onnx__GraphProto *proto)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();

  for (guint i = 0; i < writer->graph->n_inputs; i++)
    {
      const DsTensor *tensor = writer->graph->inputs[i];
      const Onnx__TensorProto *value = ds_tensor_change (writer->rebuild, tensor)->constant;

      if ((value == NULL && tensor->role != DS_ROLE_CONSTANT)
          || (writer->is_old_ir && is_constant_needed (writer, tensor)))
        g_ptr_array_add (inputs, redeclare (writer, proto->input[i], tensor));
    }
  g_ptr_array_extend (inputs, writer->added_inputs, NULL, NULL);
  ds_build_fill (writer->arena, proto, input, inputs);
}

Onnx__GraphProto *
ds_rebuild_write_graph (DsRebuild *rebuild, const DsGraph *graph)
{
  g_autoptr (GHashTable) output_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_autoptr (GPtrArray) initializers = g_ptr_array_new ();
  g_autoptr (GPtrArray) sparse_initializers = g_ptr_array_new ();
  g_autoptr (GPtrArray) added_inputs = g_ptr_array_new ();
  g_autoptr (GPtrArray) value_info = g_ptr_array_new ();
  gboolean is_old_ir = rebuild->model->proto->ir_version < FIRST_IR_WITH_PLAIN_INITIALIZERS;
  Writer writer = { rebuild,      rebuild->arena,      graph,        is_old_ir, output_names, nodes,
                    initializers, sparse_initializers, added_inputs, value_info };
  Onnx__GraphProto *proto = ds_build_copy (rebuild->arena, graph->proto);

  write_outputs (&writer, proto);
  for (guint i = 0; i < graph->n_tensors; i++)
    if (graph->tensors[i]->is_mentioned)
      use (&writer, graph->tensors[i]);
  write_contents (&writer, graph);
  write_inputs (&writer, proto);
  ds_build_fill (writer.arena, proto, node, nodes);
  for (guint i = 0; i < nodes->len; i++)
    proto->node[i] = nodes->pdata[nodes->len - 1 - i];
  ds_build_fill (writer.arena, proto, initializer, initializers);
  ds_build_fill (writer.arena, proto, sparse_initializer, sparse_initializers);
  ds_build_fill (writer.arena, proto, value_info, value_info);
  return proto;
}
