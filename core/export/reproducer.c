/* Builds a model of its own from a slice. */
#include "export/reproducer.h"

#include "export/types.h"
#include "model/build.h"

enum
{
  FIRST_IR_WITHOUT_LISTED_CONSTANTS = 4,
};

typedef struct
{
  const DsSlice *slice;
  DsArena *arena;
  DsScrubber *scrubber;
  DsTypeWriter *types;
  Onnx__ModelProto *proto;
  GPtrArray *inputs; /* of the main graph, which also gets the weights of subgraphs */
  const Onnx__NodeProto *target;
} Builder;

/* The lists of a graph that is being built. */
typedef struct
{
  GPtrArray *nodes, *initializers, *sparse_initializers, *value_infos;
} Lists;

static Onnx__GraphProto *build_subgraph (Builder *builder, const DsGraph *graph);

static char *
name_of (Builder *builder, const DsTensor *tensor)
{
  return ds_scrub_tensor_name (builder->scrubber, ds_slice_see_through (tensor));
}

static char **
names_of (Builder *builder, const DsTensor **tensors, guint count)
{
  char **names = ds_arena_array (builder->arena, char *, count);

  for (guint i = 0; i < count; i++)
    names[i] = name_of (builder, tensors[i]);
  return names;
}

static Onnx__ValueInfoProto *
build_info (Builder *builder, const DsTensor *tensor, const Onnx__TypeProto *type)
{
  Onnx__ValueInfoProto *info = ds_build_message (builder->arena, &onnx__value_info_proto__descriptor);

  info->name = name_of (builder, tensor);
  info->type = ds_scrub_type (builder->scrubber, type);
  return info;
}

static Onnx__TypeProto *
get_stated_type (Builder *builder, const DsTensor *tensor)
{
  return ds_type_writer_stated (builder->types, tensor, NULL);
}

/* onnx.checker wants a rank on each output. Inferred dims stay out, as they would settle what is in question.
 */
static Onnx__ValueInfoProto *
build_output (Builder *builder, const DsTensor *tensor)
{
  Onnx__TypeProto *type = get_stated_type (builder, tensor);

  return build_info (builder, tensor, ds_type_writer_ranked (builder->types, tensor, type));
}

/* For an input that an edit gave a value. */
static Onnx__TensorProto *
build_edited_constant (Builder *builder, const DsValue *value)
{
  DsNumber numbers[DS_MAX_ITEMS] = { 0 };
  gint64 dims[DS_MAX_RANK];

  for (int axis = 0; axis < value->shape.rank; axis++)
    dims[axis] = value->shape.dims[axis].constant;
  for (int i = 0; i < ds_shape_count_items (value->shape); i++)
    if (ds_elem_is_float (value->elem))
      ds_to_double (value->items[i], &numbers[i].real);
    else
      numbers[i].integer = value->items[i].constant;
  return ds_scrub_numbers (builder->scrubber, value->elem, value->shape.rank, dims, numbers);
}

static Onnx__TensorProto *
build_constant (Builder *builder, const DsTensor *tensor, DsFate fate)
{
  const DsTensorPremise *premise = ds_slice_get_premise (builder->slice, tensor);

  if (premise != NULL && premise->constant != NULL && premise->constant->items != NULL)
    return build_edited_constant (builder, premise->constant);
  if (tensor->initializer != NULL && (tensor->role == DS_ROLE_CONSTANT || fate == DS_FATE_VALUE))
    return ds_scrub_constant (builder->scrubber, tensor->initializer, fate == DS_FATE_VALUE);
  return NULL;
}

static void
add_input (Builder *builder, const DsTensor *tensor)
{
  gboolean was_input = tensor->role == DS_ROLE_INPUT || tensor->role == DS_ROLE_DEFAULT;
  Onnx__TypeProto *type = was_input ? get_stated_type (builder, tensor) : NULL;

  if (type == NULL)
    type = ds_type_writer_inferred (builder->types, tensor, NULL);
  g_ptr_array_add (builder->inputs, build_info (builder, tensor, type));
}

static void
add_tensor (Builder *builder, const DsTensor *tensor, Lists *lists)
{
  DsFate fate = builder->slice->fates[tensor->id];
  Onnx__TensorProto *constant = fate >= DS_FATE_KEPT ? build_constant (builder, tensor, fate) : NULL;

  if (fate == DS_FATE_DROPPED)
    return;
  if (constant != NULL)
    {
      constant->name = name_of (builder, tensor);
      g_ptr_array_add (lists->initializers, constant);
    }
  else if (fate >= DS_FATE_KEPT && tensor->sparse_initializer != NULL)
    {
      Onnx__SparseTensorProto *sparse = ds_scrub_sparse (builder->scrubber, tensor->sparse_initializer);

      sparse->values->name = name_of (builder, tensor);
      g_ptr_array_add (lists->sparse_initializers, sparse);
    }
  else if (fate == DS_FATE_INPUT || (tensor->graph->owner == NULL && tensor->role == DS_ROLE_INPUT))
    add_input (builder, tensor);
  else if (tensor->role == DS_ROLE_COMPUTED && tensor->producer != builder->slice->last)
    {
      Onnx__TypeProto *type = get_stated_type (builder, tensor);

      if (type != NULL)
        g_ptr_array_add (lists->value_infos, build_info (builder, tensor, type));
    }
}

static void
import_opset (Builder *builder, const char *domain, int version)
{
  for (gsize i = 0; i < builder->proto->n_opset_import; i++)
    if (g_str_equal (builder->proto->opset_import[i]->domain, domain))
      return;

  Onnx__OperatorSetIdProto *import =
      ds_build_message (builder->arena, &onnx__operator_set_id_proto__descriptor);
  import->domain = (char *) domain;
  import->has_version = TRUE;
  import->version = version;
  ds_build_append (builder->arena, builder->proto, opset_import, import);
}

static Onnx__NodeProto *
build_node (Builder *builder, const DsNode *node)
{
  Onnx__NodeProto *proto =
      ds_scrub_node (builder->scrubber, node, builder->slice->is_kept[node->id] == DS_FATE_VALUE);

  proto->n_input = node->n_inputs;
  proto->input = names_of (builder, node->inputs, node->n_inputs);
  proto->n_output = node->n_outputs;
  proto->output = names_of (builder, node->outputs, node->n_outputs);
  for (guint i = 0; i < node->n_subgraphs; i++)
    ds_build_replace_graph (builder->arena, proto, node->subgraphs[i]->proto,
                            build_subgraph (builder, node->subgraphs[i]));
  if (node->opset > 0)
    import_opset (builder, proto->domain != NULL ? proto->domain : "", node->opset);
  if (node == builder->slice->target)
    builder->target = proto;
  return proto;
}

/* The bodies of calls go into the same lists. */
static void
add_contents (Builder *builder, const DsGraph *graph, Lists *lists)
{
  for (guint i = 0; i < graph->n_tensors; i++)
    add_tensor (builder, graph->tensors[i], lists);
  for (guint i = 0; i < graph->n_nodes; i++)
    if (ds_slice_get_callee (graph->nodes[i]) != NULL)
      add_contents (builder, ds_slice_get_callee (graph->nodes[i]), lists);
    else if (builder->slice->is_kept[graph->nodes[i]->id])
      g_ptr_array_add (lists->nodes, build_node (builder, graph->nodes[i]));
}

static Onnx__GraphProto *
build_graph (Builder *builder, const DsGraph *graph, const DsTensor **outputs, guint n_outputs)
{
  Onnx__GraphProto *proto = ds_build_message (builder->arena, &onnx__graph_proto__descriptor);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_autoptr (GPtrArray) initializers = g_ptr_array_new ();
  g_autoptr (GPtrArray) sparse_initializers = g_ptr_array_new ();
  g_autoptr (GPtrArray) value_infos = g_ptr_array_new ();

  add_contents (builder, graph, &(Lists){ nodes, initializers, sparse_initializers, value_infos });
  proto->name = ds_arena_strdup (builder->arena, graph->owner == NULL ? "reproducer" : "body");
  ds_build_fill (builder->arena, proto, node, nodes);
  ds_build_fill (builder->arena, proto, initializer, initializers);
  ds_build_fill (builder->arena, proto, sparse_initializer, sparse_initializers);
  ds_build_fill (builder->arena, proto, value_info, value_infos);

  proto->output = ds_arena_array (builder->arena, Onnx__ValueInfoProto *, n_outputs);
  for (guint i = 0; i < n_outputs; i++)
    if (ds_slice_see_through (outputs[i]) != NULL)
      proto->output[proto->n_output++] = build_output (builder, outputs[i]);
  return proto;
}

static Onnx__GraphProto *
build_subgraph (Builder *builder, const DsGraph *graph)
{
  Onnx__GraphProto *proto = build_graph (builder, graph, graph->outputs, graph->n_outputs);

  proto->input = ds_arena_array (builder->arena, Onnx__ValueInfoProto *, graph->n_inputs);
  for (guint i = 0; i < graph->n_inputs; i++)
    if (graph->inputs[i]->role != DS_ROLE_CONSTANT)
      proto->input[proto->n_input++] =
          build_info (builder, graph->inputs[i], get_stated_type (builder, graph->inputs[i]));
  return proto;
}

DsReproducer
ds_reproducer_build (const DsSlice *slice, DsArena *arena, gboolean anonymize)
{
  g_autoptr (DsScrubber) scrubber = ds_scrubber_new (slice->model, arena, anonymize);
  g_autoptr (DsTypeWriter) types = ds_type_writer_new (slice->analysis, arena);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  Onnx__ModelProto *proto = ds_build_message (arena, &onnx__model_proto__descriptor);
  Builder builder = { slice, arena, scrubber, types, proto, inputs };

  proto->has_ir_version = TRUE;
  proto->ir_version = MAX (slice->model->proto->ir_version, FIRST_IR_WITHOUT_LISTED_CONSTANTS);
  proto->graph =
      build_graph (&builder, slice->model->graphs[0], slice->last->outputs, slice->last->n_outputs);
  ds_build_fill (arena, proto->graph, input, inputs);

  /* A model must import something, even if the fault is that its operator's domain is not imported. */
  if (proto->n_opset_import == 0)
    import_opset (&builder, slice->target->domain[0] != '\0' ? "" : "ai.onnx.ml", 1);
  return (DsReproducer){ proto, builder.target, ds_scrubber_get_counts (scrubber) };
}
