/* Writes the messages of a rebuilt graph, once it is known what is used and how it is called. */
#include "model/functions.h"
#include "rewrite/rebuild-private.h"

enum
{
  FIRST_IR_WITH_PLAIN_INITIALIZERS = 4, /* before it, each initializer must be a graph input too */
  FIRST_OPSET_WITH_ANY_CONSTANT = 9,    /* before it, a Constant node holds only floating-point numbers */
};

typedef struct DsGraphWriter
{
  DsRebuild *rebuild;
  DsArena *arena;
  const DsGraph *graph;
  gboolean is_old_ir;
  GHashTable *output_names;
  GPtrArray *nodes, *initializers, *sparse_initializers, *added_inputs, *value_info;
} Writer;

static char *
get_name (Writer *writer, const DsTensor *tensor)
{
  return (char *) ds_rebuild_get_name (writer->rebuild, tensor);
}

/* Whether something else than its producer now gives the tensor's contents. */
static gboolean
is_superseded (Writer *writer, const DsTensor *tensor)
{
  const DsTensorChange *change = ds_tensor_change (writer->rebuild, tensor);

  return change->replacement != NULL || change->constant != NULL || change->input_type != NULL;
}

/* Whether a node defines a tensor of this one's name, which so keeps its declaration. */
static gboolean
is_still_computed (Writer *writer, const DsTensor *tensor)
{
  const DsTensor *heir = ds_rebuild_resolve (writer->rebuild, tensor);
  const DsTensorChange *change = ds_tensor_change (writer->rebuild, heir);

  return (change->is_used || ds_rebuild_is_spared (writer->rebuild, tensor)) && change->constant == NULL
         && change->input_type == NULL && (change->namesake != NULL ? change->namesake : heir) == tensor;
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
      type->tensor_type->shape =
          axes == G_MAXUINT64 ? NULL : forget_dims (arena, old->tensor_type->shape, axes);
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
  g_autoptr (GHashTable) survivors = g_hash_table_new (ds_name_hash, g_str_equal);

  for (guint i = 0; i < graph->n_tensors && graph->proto->n_value_info > 0; i++)
    if (is_still_computed (writer, graph->tensors[i]))
      g_hash_table_insert (survivors, (gpointer) graph->tensors[i]->name, (gpointer) graph->tensors[i]);
  for (gsize i = 0; i < graph->proto->n_value_info; i++)
    {
      const Onnx__ValueInfoProto *info = graph->proto->value_info[i];
      const DsTensor *tensor = info->name != NULL ? g_hash_table_lookup (survivors, info->name) : NULL;

      if (tensor != NULL)
        g_ptr_array_add (writer->value_info, redeclare (writer, info, tensor));
    }
}

/* Constants. */

gboolean
ds_rebuild_takes_initializers (DsRebuild *rebuild, const DsGraph *graph)
{
  return graph->owner == NULL || rebuild->model->proto->ir_version >= FIRST_IR_WITH_PLAIN_INITIALIZERS;
}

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

static void
add_initializer (Writer *writer, Onnx__TensorProto *value, gboolean needs_input)
{
  g_ptr_array_add (writer->initializers, value);
  if (needs_input)
    g_ptr_array_add (writer->added_inputs, declare_constant (writer->arena, value));
}

static gboolean
fits_constant_node (const Onnx__ModelProto *model, const Onnx__TensorProto *value)
{
  for (gsize i = 0; i < model->n_opset_import; i++)
    if (*ds_domain_normalize (model->opset_import[i]->domain) == '\0'
        && model->opset_import[i]->version < FIRST_OPSET_WITH_ANY_CONSTANT)
      return ds_elem_is_float (ds_elem_from_number (value->data_type));
  return TRUE;
}

/* What a Constant node cannot hold is an initializer of the main graph, which an Identity passes on. */
static void
write_constant_node (Writer *writer, Onnx__TensorProto *value)
{
  DsRebuild *rebuild = writer->rebuild;
  const char *name = value->name;
  Onnx__NodeProto *node;

  if (fits_constant_node (rebuild->proto, value))
    {
      node = ds_build_node (writer->arena, "Constant", "", 0, NULL, 1, &name);
      ds_build_set_tensor (writer->arena, node, "value", value);
    }
  else
    {
      ds_rebuild_count_names (rebuild);
      value->name = ds_rebuild_make_name (rebuild, rebuild->tensor_names, name);
      node = ds_build_node (writer->arena, "Identity", "", 1, (const char **) &value->name, 1, &name);
      add_initializer (rebuild->main_writer, value, writer->is_old_ir);
    }
  node->output[0] = (char *) name;
  g_ptr_array_add (writer->nodes, node);
}

/* A graph's output needs a node, and so does a constant in a subgraph of an old model. */
static void
write_constant (Writer *writer, const DsTensor *tensor, const Onnx__TensorProto *old)
{
  Onnx__TensorProto *value = ds_build_copy (writer->arena, old);
  const char *name = get_name (writer, tensor);
  gboolean is_new = tensor->initializer == NULL || tensor->graph != writer->graph;
  gboolean needs_input = is_new && writer->is_old_ir && !is_input (writer, tensor);
  gboolean is_output = g_hash_table_contains (writer->output_names, name);

  value->name = (char *) name;
  if ((is_output && (tensor->producer != NULL || tensor->id >= writer->rebuild->model->n_tensors))
      || (needs_input && writer->graph->owner != NULL))
    write_constant_node (writer, value);
  else
    add_initializer (writer, value, needs_input);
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
  gboolean is_overridable = tensor->role == DS_ROLE_DEFAULT && !writer->rebuild->keeps_only_needed
                            && ds_tensor_change (writer->rebuild, tensor)->constant == NULL;

  if (ds_tensor_change (writer->rebuild, tensor)->is_dropped)
    return FALSE;
  return ds_tensor_change (writer->rebuild, tensor)->is_used || is_overridable
         || ds_rebuild_is_spared (writer->rebuild, tensor);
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

/* A tensor that must keep its name, and could not hand it to what replaces it, gets an Identity. */
static void
write_identity (Writer *writer, const DsTensor *tensor)
{
  const DsTensor *heir = ds_rebuild_resolve (writer->rebuild, tensor);

  if (heir == tensor || !ds_tensor_change (writer->rebuild, tensor)->keeps_name
      || ds_tensor_change (writer->rebuild, heir)->namesake == tensor)
    return;

  const char *from = get_name (writer, heir), *to = get_name (writer, tensor);
  Onnx__NodeProto *node = ds_build_node (writer->arena, "Identity", "", 1, &from, 1, &to);

  node->output[0] = (char *) to;
  g_ptr_array_add (writer->nodes, node);
}

/* Nodes. */

static char *
name_output (Writer *writer, const DsTensor *output)
{
  if (output == NULL || !is_superseded (writer, output))
    return get_name (writer, output);
  ds_rebuild_count_names (writer->rebuild);
  return ds_rebuild_make_name (writer->rebuild, writer->rebuild->tensor_names, output->name);
}

/* The old node that `node` stands for, or NULL. A new node takes the name of one that is gone. */
static const DsNode *
claim_original (Writer *writer, const DsNode *node, Onnx__NodeProto *proto)
{
  guint n_old = writer->rebuild->model->n_nodes;
  const DsNode *original = node;

  if (node->id < n_old)
    return node;
  while (original != NULL && original->id >= n_old)
    original = ds_node_change (writer->rebuild, original)->original;

  DsNodeChange *change = original != NULL ? ds_node_change (writer->rebuild, original) : NULL;

  if (change == NULL || change->is_needed || change->is_succeeded)
    return NULL;
  change->is_succeeded = TRUE;
  proto->name = (change->proto != NULL ? change->proto : original->proto)->name;
  return original;
}

/* Identity nodes bind the body's inputs. The other branch never runs, and has only to give as many outputs.
 */
static void
write_pass (Writer *writer, Onnx__NodeProto *proto, const DsGraph *body)
{
  DsArena *arena = writer->arena;
  Onnx__GraphProto *taken = ds_rebuild_write_graph (writer->rebuild, body);
  Onnx__GraphProto *other = ds_build_message (arena, &onnx__graph_proto__descriptor);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

  for (guint i = 0; i < body->n_inputs; i++)
    {
      const char *name = get_name (writer, body->inputs[i]);

      g_ptr_array_add (
          nodes, ds_build_node (arena, "Identity", "", 1, (const char **) &proto->input[i + 1], 1, &name));
    }
  for (gsize i = 0; i < taken->n_node; i++)
    g_ptr_array_add (nodes, taken->node[i]);
  ds_build_fill (arena, taken, node, nodes);
  taken->n_input = 0;
  for (guint i = 0; i < body->n_outputs; i++)
    ds_build_append (arena, other, output, ds_build_value_info (arena, proto->input[0], NULL));
  proto->n_input = 1;
  ds_build_set_graph (arena, proto, "then_branch", taken);
  ds_build_set_graph (arena, proto, "else_branch", other);
}

static void
write_node (Writer *writer, const DsNode *node)
{
  DsRebuild *rebuild = writer->rebuild;
  const DsNodeChange *change = ds_node_change (rebuild, node);
  Onnx__NodeProto *proto = ds_build_copy (writer->arena, change->proto != NULL ? change->proto : node->proto);

  proto->n_input = ds_rebuild_count_inputs (rebuild, node);
  proto->input = ds_arena_array (writer->arena, char *, proto->n_input);
  for (guint i = 0; i < proto->n_input; i++)
    proto->input[i] = get_name (writer, ds_rebuild_get_input (rebuild, node, i));
  proto->n_output = node->n_outputs;
  proto->output = ds_arena_array (writer->arena, char *, node->n_outputs);
  for (guint i = 0; i < node->n_outputs; i++)
    proto->output[i] = name_output (writer, node->outputs[i]);
  for (guint i = 0; i < node->n_subgraphs; i++)
    if (node->subgraphs[i]->proto != NULL)
      ds_build_replace_graph (writer->arena, proto, node->subgraphs[i]->proto,
                              ds_rebuild_write_graph (rebuild, node->subgraphs[i]));
  if (change->body != NULL)
    write_pass (writer, proto, change->body);
  g_hash_table_insert (rebuild->written, proto, (gpointer) claim_original (writer, node, proto));
  g_ptr_array_add (writer->nodes, proto);
}

static void write_contents (Writer *writer, const DsGraph *graph);

/* The node, if it is needed, after what was added before it. */
static void
write_place (Writer *writer, const DsNode *node)
{
  const DsNodeChange *change = ds_node_change (writer->rebuild, node);

  for (const DsAddition *addition = change->additions; addition != NULL; addition = addition->next)
    if (addition->node != NULL)
      write_place (writer, addition->node);
    else if (ds_tensor_change (writer->rebuild, addition->constant)->is_used)
      write_constant (writer, addition->constant,
                      ds_tensor_change (writer->rebuild, addition->constant)->constant);
  if (change->inlined != NULL)
    write_contents (writer, change->inlined);
  else if (change->is_needed)
    write_node (writer, node);
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] != NULL)
      write_identity (writer, node->outputs[i]);
}

static void
write_contents (Writer *writer, const DsGraph *graph)
{
  write_constants (writer, graph);
  for (guint i = 0; i < graph->n_tensors; i++)
    if (graph->tensors[i]->producer == NULL)
      write_identity (writer, graph->tensors[i]);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNodeChange *change = ds_node_change (writer->rebuild, graph->nodes[i]);

      write_place (writer, graph->nodes[i]);
      writer->rebuild->removed.nodes += !change->is_needed && !change->is_succeeded;
    }
  if (graph->proto != NULL)
    write_value_info (writer, graph);
}

/* The graph. */

static Onnx__ValueInfoProto *
declare (Writer *writer, const DsTensor *tensor, const DsStatedType *type)
{
  Onnx__ValueInfoProto *info = ds_build_value_info (writer->arena, "", type);

  info->name = get_name (writer, tensor);
  return info;
}

static void
write_outputs (Writer *writer, Onnx__GraphProto *proto)
{
  g_autoptr (GHashTable) old = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) infos = g_ptr_array_new ();
  guint count;
  const DsTensor *const *outputs = ds_rebuild_get_outputs (writer->rebuild, writer->graph, &count);

  for (guint i = 0; i < writer->graph->n_outputs; i++)
    g_hash_table_insert (old, (gpointer) writer->graph->outputs[i], proto->output[i]);
  for (guint i = 0; i < count; i++)
    {
      Onnx__ValueInfoProto *info = g_hash_table_lookup (old, outputs[i]);

      if (outputs[i] != NULL)
        {
          g_hash_table_add (writer->output_names, get_name (writer, outputs[i]));
          info = info != NULL ? redeclare (writer, info, outputs[i])
                              : declare (writer, outputs[i], outputs[i]->declared);
        }
      g_ptr_array_add (infos, info);
    }
  ds_build_fill (writer->arena, proto, output, infos);
}

/* Whether a cut leaves nothing that reads it. */
static gboolean
is_cut_off (Writer *writer, const DsTensor *input)
{
  return writer->rebuild->keeps_only_needed && writer->graph->owner == NULL
         && !ds_tensor_change (writer->rebuild, input)->is_used;
}

static void
write_inputs (Writer *writer, Onnx__GraphProto *proto)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();

  for (guint i = 0; i < writer->graph->n_inputs; i++)
    {
      const DsTensor *tensor = writer->graph->inputs[i];
      const Onnx__TensorProto *value = ds_tensor_change (writer->rebuild, tensor)->constant;

      if (ds_tensor_change (writer->rebuild, tensor)->is_dropped || is_cut_off (writer, tensor))
        continue;
      if ((value == NULL && tensor->role != DS_ROLE_CONSTANT)
          || (writer->is_old_ir && is_constant_needed (writer, tensor)))
        g_ptr_array_add (inputs, redeclare (writer, proto->input[i], tensor));
    }
  for (guint i = 0; i < writer->rebuild->new_inputs->len && writer->graph->owner == NULL; i++)
    {
      const DsTensor *tensor = writer->rebuild->new_inputs->pdata[i];

      if (!is_cut_off (writer, tensor))
        g_ptr_array_add (inputs,
                         declare (writer, tensor, ds_tensor_change (writer->rebuild, tensor)->input_type));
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

  if (graph->owner == NULL)
    rebuild->main_writer = &writer;
  write_outputs (&writer, proto);
  write_contents (&writer, graph);
  write_inputs (&writer, proto);
  ds_rebuild_write_annotations (rebuild, graph, proto);
  ds_build_fill (writer.arena, proto, node, nodes);
  ds_build_fill (writer.arena, proto, initializer, initializers);
  ds_build_fill (writer.arena, proto, sparse_initializer, sparse_initializers);
  ds_build_fill (writer.arena, proto, value_info, value_info);
  return proto;
}
