/* Writes what an analysis knows into a copy of its model's messages: types, and the order of nodes. */
#include "export/annotate.h"

#include "export/types.h"
#include "model/build.h"
#include "rewrite/rebuild.h"

typedef struct
{
  const DsAnalysis *analysis;
  DsArena *arena;
  DsTypeWriter *types;
  gboolean clear;
  gboolean is_edited;
  DsAnnotationCounts *counts;
} Annotator;

static Onnx__GraphProto *annotate_graph (Annotator *annotator, const DsGraph *graph);

static Onnx__ValueInfoProto *
with_type (DsArena *arena, Onnx__ValueInfoProto *info, Onnx__TypeProto *type)
{
  if (type == info->type)
    return info;
  info = ds_build_copy (arena, info);
  info->type = type;
  return info;
}

/* Even with no trip, ONNX Runtime reads the shapes of a Loop body's counter, condition and scan outputs. */
static gboolean
is_read_without_trips (const DsGraph *graph, const DsTensor *tensor)
{
  if (graph->owner == NULL || !ds_node_has_trait (graph->owner, DS_TRAIT_LOOPS) || graph->n_inputs < 2)
    return FALSE;
  for (guint i = graph->n_inputs - 1; i < graph->n_outputs; i++)
    if (graph->outputs[i] == tensor)
      return TRUE;
  return tensor == graph->inputs[0] || tensor == graph->inputs[1];
}

/* `info` is an input, an output or a value_info of `graph`. */
static Onnx__ValueInfoProto *
refresh (Annotator *annotator, const DsGraph *graph, const DsTensor *tensor, Onnx__ValueInfoProto *info)
{
  Onnx__TypeProto *type = info->type;

  /* Nothing is inferred in a dead branch, and after an edit its old shapes might keep the model from loading.
   */
  if (ds_analysis_can_finish (annotator->analysis, graph))
    type = ds_type_writer_inferred (annotator->types, tensor, type);
  else if (annotator->is_edited && !is_read_without_trips (graph, tensor))
    type = ds_type_writer_unshaped (annotator->types, type);
  annotator->counts->changed += type != info->type;
  return with_type (annotator->arena, info, type);
}

static Onnx__ValueInfoProto *
refresh_model_input (Annotator *annotator, const DsTensor *input, Onnx__ValueInfoProto *info)
{
  Onnx__TypeProto *type = ds_type_writer_stated (annotator->types, input, info->type);

  if (type != info->type && annotator->counts->inputs != NULL)
    g_ptr_array_add (annotator->counts->inputs, (gpointer) input);
  return with_type (annotator->arena, info, type);
}

static gboolean
is_model_input (const DsTensor *tensor)
{
  return tensor->graph->owner == NULL && (tensor->role == DS_ROLE_INPUT || tensor->role == DS_ROLE_DEFAULT);
}

static void
annotate_interface (Annotator *annotator, const DsGraph *graph, Onnx__GraphProto *proto)
{
  proto->input = ds_arena_copy (annotator->arena, proto->input, proto->n_input * sizeof (gpointer));
  for (guint i = 0; i < graph->n_inputs; i++)
    proto->input[i] = graph->owner == NULL
                          ? refresh_model_input (annotator, graph->inputs[i], proto->input[i])
                          : refresh (annotator, graph, graph->inputs[i], proto->input[i]);

  proto->output = ds_arena_copy (annotator->arena, proto->output, proto->n_output * sizeof (gpointer));
  for (guint i = 0; i < graph->n_outputs; i++)
    proto->output[i] = refresh (annotator, graph, graph->outputs[i], proto->output[i]);
}

/* NULL if the tensor needs no entry. */
static Onnx__ValueInfoProto *
make_value_info (Annotator *annotator, const DsTensor *tensor, GHashTable *old_infos, GHashTable *outputs)
{
  Onnx__ValueInfoProto *info = NULL;

  if (g_hash_table_size (old_infos) > 0
      && g_hash_table_steal_extended (old_infos, tensor->name, NULL, (gpointer *) &info))
    return is_model_input (tensor) ? with_type (annotator->arena, info,
                                                ds_type_writer_stated (annotator->types, tensor, info->type))
                                   : refresh (annotator, tensor->graph, tensor, info);
  if (tensor->producer == NULL || (tensor->is_output && g_hash_table_contains (outputs, tensor))
      || !ds_analysis_can_finish (annotator->analysis, tensor->graph))
    return NULL;

  Onnx__TypeProto *type = ds_type_writer_inferred (annotator->types, tensor, NULL);
  if (type == NULL)
    return NULL;
  info = ds_build_message (annotator->arena, &onnx__value_info_proto__descriptor);
  info->name = (char *) tensor->name;
  info->type = type;
  annotator->counts->added++;
  return info;
}

static void
add_value_info (Onnx__GraphProto *proto, Onnx__ValueInfoProto *info)
{
  if (info != NULL)
    proto->value_info[proto->n_value_info++] = info;
}

/* Entries follow the order of the nodes. Those for tensors that the graph does not define are dropped. */
static void
annotate_tensors (Annotator *annotator, const DsGraph *graph, Onnx__GraphProto *proto)
{
  g_autoptr (GHashTable) old_infos = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) outputs = g_hash_table_new (NULL, NULL);

  for (gsize i = proto->n_value_info; i-- > 0;)
    if (proto->value_info[i]->name != NULL)
      g_hash_table_insert (old_infos, proto->value_info[i]->name, proto->value_info[i]);
  for (guint i = 0; i < graph->n_outputs; i++)
    g_hash_table_add (outputs, (gpointer) graph->outputs[i]);

  proto->n_value_info = 0;
  proto->value_info = ds_arena_array (annotator->arena, Onnx__ValueInfoProto *, graph->n_tensors);
  for (guint i = 0; i < graph->n_tensors; i++)
    if (graph->tensors[i]->producer == NULL)
      add_value_info (proto, make_value_info (annotator, graph->tensors[i], old_infos, outputs));
  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint j = 0; j < graph->nodes[i]->n_outputs; j++)
      if (graph->nodes[i]->outputs[j] != NULL)
        add_value_info (proto, make_value_info (annotator, graph->nodes[i]->outputs[j], old_infos, outputs));
  annotator->counts->removed += g_hash_table_size (old_infos);
}

static Onnx__NodeProto *
annotate_node (Annotator *annotator, const DsNode *node)
{
  if (node->n_subgraphs == 0 || node->subgraphs[0]->in_function)
    return (Onnx__NodeProto *) node->proto;

  Onnx__NodeProto *proto = ds_build_copy (annotator->arena, node->proto);
  for (guint i = 0; i < node->n_subgraphs; i++)
    ds_build_replace_graph (annotator->arena, proto, node->subgraphs[i]->proto,
                            annotate_graph (annotator, node->subgraphs[i]));
  return proto;
}

static Onnx__NodeProto **
annotate_nodes (Annotator *annotator, const DsGraph *graph, Onnx__NodeProto *const *stored)
{
  Onnx__NodeProto **nodes = ds_arena_array (annotator->arena, Onnx__NodeProto *, graph->n_nodes);
  gboolean was_sorted = TRUE;

  for (guint i = 0; i < graph->n_nodes; i++)
    {
      nodes[i] = annotate_node (annotator, graph->nodes[i]);
      was_sorted &= graph->nodes[i]->proto == stored[i];
    }
  annotator->counts->sorted += !was_sorted;
  return nodes;
}

static Onnx__GraphProto *
annotate_graph (Annotator *annotator, const DsGraph *graph)
{
  Onnx__GraphProto *proto = ds_build_copy (annotator->arena, graph->proto);

  annotate_interface (annotator, graph, proto);
  if (annotator->clear)
    {
      annotator->counts->removed += proto->n_value_info;
      proto->n_value_info = 0;
    }
  else
    annotate_tensors (annotator, graph, proto);

  proto->node = annotate_nodes (annotator, graph, proto->node);
  return proto;
}

/* Calls differ in their shapes, so a function gets no types, only the order that any call found. */
static void
annotate_functions (Annotator *annotator, const DsModel *model, Onnx__ModelProto *proto)
{
  g_autoptr (GHashTable) calls = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < model->n_graphs; i++)
    if (model->graphs[i]->function != NULL)
      g_hash_table_insert (calls, (gpointer) model->graphs[i]->function, (gpointer) model->graphs[i]);

  proto->functions =
      ds_arena_copy (annotator->arena, proto->functions, proto->n_functions * sizeof (gpointer));
  for (gsize i = 0; i < proto->n_functions; i++)
    {
      const DsGraph *call = g_hash_table_lookup (calls, proto->functions[i]);
      Onnx__FunctionProto *function = ds_build_copy (annotator->arena, proto->functions[i]);

      if (call != NULL)
        function->node = annotate_nodes (annotator, call, function->node);
      if (annotator->clear)
        {
          annotator->counts->removed += function->n_value_info;
          function->n_value_info = 0;
        }
      proto->functions[i] = function;
    }
}

const Onnx__ModelProto *
ds_annotate (const DsAnalysis *analysis, DsArena *arena, gboolean clear, DsAnnotationCounts *counts)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  g_autoptr (DsTypeWriter) types = ds_type_writer_new (analysis, arena);
  Annotator annotator = { analysis, arena, types, clear, ds_analysis_is_edited (analysis), counts };
  Onnx__ModelProto *proto = ds_build_copy (arena, model->proto);

  proto->graph = annotate_graph (&annotator, model->graphs[0]);
  annotate_functions (&annotator, model, proto);
  ds_type_writer_define (types, proto);
  return proto;
}
