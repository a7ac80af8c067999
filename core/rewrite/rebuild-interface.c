/* Changes to what a model shows to the outside: its inputs, its outputs, and the names in its annotations. */
#include "rewrite/rebuild-private.h"

void
ds_rebuild_rename (DsRebuild *rebuild, const DsTensor *tensor, const char *name)
{
  ds_tensor_change (rebuild, tensor)->name = ds_arena_strdup (rebuild->arena, name);
}

void
ds_rebuild_make_input (DsRebuild *rebuild, const DsTensor *tensor, const DsStatedType *type)
{
  DsTensorChange *change = ds_tensor_change (rebuild, tensor);

  if (change->input_type == NULL)
    g_ptr_array_add (rebuild->new_inputs, (gpointer) tensor);
  change->input_type = type;
  change->is_dropped = TRUE;
}

void
ds_rebuild_drop_input (DsRebuild *rebuild, const DsTensor *input)
{
  const DsTensor *heir = ds_rebuild_resolve (rebuild, input);

  ds_tensor_change (rebuild, input)->is_dropped = TRUE;
  if (heir != input)
    ds_tensor_change (rebuild, heir)->namesake = input;
}

void
ds_rebuild_set_outputs (DsRebuild *rebuild, GPtrArray *outputs)
{
  g_clear_pointer (&rebuild->outputs, g_ptr_array_unref);
  rebuild->outputs = outputs;
}

const DsTensor *const *
ds_rebuild_get_outputs (DsRebuild *rebuild, const DsGraph *graph, guint *count)
{
  gboolean is_changed = graph->owner == NULL && rebuild->outputs != NULL;

  *count = is_changed ? rebuild->outputs->len : graph->n_outputs;
  return is_changed ? (const DsTensor *const *) rebuild->outputs->pdata : graph->outputs;
}

void
ds_rebuild_keep_only_needed (DsRebuild *rebuild)
{
  rebuild->keeps_only_needed = TRUE;
  rebuild->proto->n_training_info = 0;
}

/* Annotations. */

static GHashTable *
index_tensors (const DsGraph *graph)
{
  GHashTable *tensors = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < graph->n_tensors && graph->proto->n_quantization_annotation > 0; i++)
    g_hash_table_insert (tensors, (gpointer) graph->tensors[i]->name, (gpointer) graph->tensors[i]);
  return tensors;
}

static const DsTensor *
find (GHashTable *tensors, const char *name)
{
  return name != NULL ? g_hash_table_lookup (tensors, name) : NULL;
}

static gboolean
is_kept (DsRebuild *rebuild, const DsTensor *subject)
{
  return !rebuild->keeps_only_needed || (subject != NULL && ds_tensor_change (rebuild, subject)->is_used);
}

GPtrArray *
ds_rebuild_list_annotated (DsRebuild *rebuild)
{
  const DsGraph *graph = rebuild->model->graphs[0];
  g_autoptr (GHashTable) tensors = index_tensors (graph);
  GPtrArray *named = g_ptr_array_new ();

  for (gsize i = 0; i < graph->proto->n_quantization_annotation; i++)
    {
      const Onnx__TensorAnnotation *annotation = graph->proto->quantization_annotation[i];

      for (gsize k = 0; k < annotation->n_quant_parameter_tensor_names; k++)
        if (is_kept (rebuild, find (tensors, annotation->tensor_name)))
          g_ptr_array_add (named,
                           (gpointer) find (tensors, annotation->quant_parameter_tensor_names[k]->value));
    }
  return named;
}

static char *
follow_name (DsRebuild *rebuild, GHashTable *tensors, char *name)
{
  const DsTensor *tensor = find (tensors, name);

  return tensor != NULL ? (char *) ds_rebuild_get_name (rebuild, tensor) : name;
}

static Onnx__TensorAnnotation *
follow_names (DsRebuild *rebuild, GHashTable *tensors, const Onnx__TensorAnnotation *old)
{
  Onnx__TensorAnnotation *annotation = ds_build_copy (rebuild->arena, old);
  gsize count = old->n_quant_parameter_tensor_names;
  Onnx__StringStringEntryProto **entries =
      ds_arena_array (rebuild->arena, Onnx__StringStringEntryProto *, count);

  for (gsize i = 0; i < count; i++)
    {
      entries[i] = ds_build_copy (rebuild->arena, old->quant_parameter_tensor_names[i]);
      entries[i]->value = follow_name (rebuild, tensors, entries[i]->value);
    }
  annotation->tensor_name = follow_name (rebuild, tensors, old->tensor_name);
  annotation->quant_parameter_tensor_names = entries;
  return annotation;
}

void
ds_rebuild_write_annotations (DsRebuild *rebuild, const DsGraph *graph, Onnx__GraphProto *proto)
{
  g_autoptr (GHashTable) tensors = index_tensors (graph);
  g_autoptr (GPtrArray) annotations = g_ptr_array_new ();

  for (gsize i = 0; i < proto->n_quantization_annotation; i++)
    if (graph->owner != NULL
        || is_kept (rebuild, find (tensors, proto->quantization_annotation[i]->tensor_name)))
      g_ptr_array_add (annotations, follow_names (rebuild, tensors, proto->quantization_annotation[i]));
  ds_build_fill (rebuild->arena, proto, quantization_annotation, annotations);
}

/* Functions. */

/* A call inside a function is made whenever the outermost call is. */
static gboolean
is_called (DsRebuild *rebuild, const DsGraph *call)
{
  while (call->owner->graph->in_function)
    call = call->owner->graph;
  return ds_node_change (rebuild, call->owner)->is_needed;
}

void
ds_rebuild_drop_uncalled (DsRebuild *rebuild)
{
  g_autoptr (GHashTable) called = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) functions = g_ptr_array_new ();
  const DsModel *model = rebuild->model;

  for (guint i = 0; i < model->n_graphs; i++)
    if (model->graphs[i]->function != NULL && is_called (rebuild, model->graphs[i]))
      g_hash_table_add (called, (gpointer) model->graphs[i]->function);
  for (gsize i = 0; i < rebuild->proto->n_functions; i++)
    if (g_hash_table_contains (called, rebuild->proto->functions[i]))
      g_ptr_array_add (functions, rebuild->proto->functions[i]);
  ds_build_fill (rebuild->arena, rebuild->proto, functions, functions);
}
