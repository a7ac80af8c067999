/* Finds the tensors that a model names outside its nodes: in quantization_annotation and training_info. */
#include "model/mentions.h"

#include "model/visit.h"

static DsTensor *
find (GHashTable *tensors, const char *name)
{
  return name != NULL ? g_hash_table_lookup (tensors, name) : NULL;
}

static DsTensor *
mention (GHashTable *tensors, const char *name)
{
  DsTensor *tensor = find (tensors, name);

  if (tensor != NULL)
    tensor->is_mentioned = TRUE;
  return tensor;
}

/* An annotation is no reason to compute its subject. */
static void
mark_annotation (GHashTable *tensors, const Onnx__TensorAnnotation *annotation)
{
  DsTensor *subject = find (tensors, annotation->tensor_name);

  if (subject != NULL && subject->role != DS_ROLE_COMPUTED)
    subject->is_mentioned = TRUE;
  for (gsize i = 0; i < annotation->n_quant_parameter_tensor_names; i++)
    mention (tensors, annotation->quant_parameter_tensor_names[i]->value);
}

/* A training graph runs as if appended to the main one, and may read any of its tensors. */
static gconstpointer
mark_training_graph (gconstpointer message, gpointer tensors)
{
  const Onnx__GraphProto *graph = message;

  for (gsize i = 0; i < graph->n_node; i++)
    {
      for (gsize k = 0; k < graph->node[i]->n_input; k++)
        mention (tensors, graph->node[i]->input[k]);
      ds_visit_messages (NULL, graph->node[i], &onnx__graph_proto__descriptor, mark_training_graph, tensors);
    }
  for (gsize i = 0; i < graph->n_output; i++)
    mention (tensors, graph->output[i]->name);
  return graph;
}

static void
mark_bindings (GHashTable *tensors, Onnx__StringStringEntryProto *const *bindings, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      DsTensor *assigned = mention (tensors, bindings[i]->key);

      if (assigned != NULL)
        assigned->is_trained = TRUE;
      mention (tensors, bindings[i]->value);
    }
}

void
ds_mark_mentions (const Onnx__ModelProto *model, const Onnx__GraphProto *graph, GHashTable *tensors)
{
  for (gsize i = 0; i < graph->n_quantization_annotation; i++)
    mark_annotation (tensors, graph->quantization_annotation[i]);
  for (gsize i = 0; graph == model->graph && i < model->n_training_info; i++)
    {
      const Onnx__TrainingInfoProto *training = model->training_info[i];

      ds_visit_messages (NULL, training, &onnx__graph_proto__descriptor, mark_training_graph, tensors);
      mark_bindings (tensors, training->initialization_binding, training->n_initialization_binding);
      mark_bindings (tensors, training->update_binding, training->n_update_binding);
    }
}
