/* A model's lifetime, and finding things in it by name. */
#include "base/i18n.h"
#include "base/limits.h"
#include "base/nearest.h"
#include "model/index.h"

static DsModel *
model_new (DsArena *arena, DsSource *source)
{
  DsModel *model = g_new0 (DsModel, 1);

  g_atomic_ref_count_init (&model->refs);
  g_mutex_init (&model->cache_lock);
  model->arena = arena;
  model->source = source;
  return model;
}

DsModel *
ds_model_alloc (DsSource *source)
{
  return model_new (ds_arena_new (), source);
}

DsModel *
ds_model_derive (DsModel *parent, const Onnx__ModelProto *proto, DsArena *arena, GError **error)
{
  g_autoptr (DsModel) model = model_new (arena, parent->source);

  model->parent = ds_model_ref (parent);
  model->proto = proto;
  return ds_model_index (model, error) ? g_steal_pointer (&model) : NULL;
}

DsModel *
ds_model_get_root (const DsModel *model)
{
  while (model->parent != NULL)
    model = model->parent;
  return (DsModel *) model;
}

const DsNodeSpan *
ds_model_find_node_span (const DsModel *model, const Onnx__ModelProto *proto)
{
  const Onnx__GraphProto *stored = model->proto->graph, *graph = proto->graph;

  return model->node_span.end > model->node_span.start && graph->n_node == stored->n_node
                 && memcmp (graph->node, stored->node, graph->n_node * sizeof (gpointer)) == 0
             ? &model->node_span
             : NULL;
}

G_DEFINE_BOXED_TYPE (DsModel, ds_model, ds_model_ref, ds_model_unref)

DsModel *
ds_model_ref (DsModel *model)
{
  g_return_val_if_fail (model != NULL, NULL);

  g_atomic_ref_count_inc (&model->refs);
  return model;
}

void
ds_model_unref (DsModel *model)
{
  g_return_if_fail (model != NULL);

  while (model != NULL && g_atomic_ref_count_dec (&model->refs))
    {
      DsModel *parent = model->parent;

      if (model->plan.data != NULL && model->plan.destroy != NULL)
        model->plan.destroy (model->plan.data);
      g_mutex_clear (&model->cache_lock);
      ds_arena_free (model->arena);
      if (parent == NULL)
        ds_source_free (model->source);
      g_free (model);
      model = parent;
    }
}

gboolean
ds_fail_model_too_large (GError **error)
{
  g_set_error (error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("The model needs more than %d MiB of memory apart from its weights, which is the limit."),
               DS_MAX_MODEL_MIB);
  return FALSE;
}

gboolean
ds_model_check_size (const DsModel *model, GError **error)
{
  return ds_arena_get_size (model->arena) <= (gsize) DS_MAX_MODEL_MIB << 20
         || ds_fail_model_too_large (error);
}

guint
ds_name_hash (gconstpointer key)
{
  const char *name = key;
  guint64 hash = 0;
  guint64 word;
  gsize length = strlen (name);

  if (length < sizeof word)
    return g_str_hash (name);
  for (gsize i = 0; i < length; i += sizeof word)
    {
      memcpy (&word, name + MIN (i, length - sizeof word), sizeof word);
      hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
      hash ^= hash >> 32;
    }
  return (guint) hash;
}

guint
ds_model_count_nodes (const DsModel *model, const char *op)
{
  g_return_val_if_fail (model != NULL, 0);

  guint count = 0;

  for (guint i = 0; i < model->n_nodes; i++)
    {
      const DsNode *node = model->nodes[i];

      if (!ds_node_is_call (node))
        count += op != NULL ? g_str_equal (node->op, op) : !g_str_equal (node->op, "Constant");
    }
  return count;
}

const DsNode *
ds_model_find_node (const DsModel *model, const char *name, GError **error)
{
  g_return_val_if_fail (model != NULL && name != NULL, NULL);

  DsNearest nearest = { name };

  for (guint i = 0; i < model->n_nodes; i++)
    if (g_str_equal (model->nodes[i]->name, name))
      return model->nodes[i];

  for (guint i = 0; i < model->n_nodes && error != NULL; i++)
    ds_nearest_offer (&nearest, model->nodes[i]->name);
  if (nearest.best != NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("The model has no node '%s'. The nearest is '%s'."),
                 name, nearest.best);
  else
    g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("The model has no node '%s'."), name);
  return NULL;
}

const DsTensor *
ds_model_find_tensor (const DsModel *model, const char *name, GError **error)
{
  g_return_val_if_fail (model != NULL && name != NULL, NULL);

  DsNearest nearest = { name };

  for (guint i = 0; i < model->n_tensors; i++)
    if (g_str_equal (model->tensors[i]->name, name))
      return model->tensors[i];

  for (guint i = 0; i < model->n_tensors && error != NULL; i++)
    ds_nearest_offer (&nearest, model->tensors[i]->name);
  if (nearest.best != NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("The model has no tensor '%s'. The nearest is '%s'."),
                 name, nearest.best);
  else
    g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("The model has no tensor '%s'."), name);
  return NULL;
}

const Onnx__AttributeProto *
ds_node_find_attribute (const DsNode *node, const char *name)
{
  for (guint i = 0; i < node->n_attributes; i++)
    if (g_str_equal (node->attributes[i]->name, name))
      return node->attributes[i];
  return NULL;
}

const DsGraph *
ds_node_find_subgraph (const DsNode *node, const char *attribute)
{
  for (guint i = 0; i < node->n_subgraphs; i++)
    if (g_strcmp0 (node->subgraphs[i]->attribute, attribute) == 0)
      return node->subgraphs[i];
  return NULL;
}

const char *
ds_entries_find (Onnx__StringStringEntryProto *const *entries, gsize count, const char *key)
{
  for (gsize i = 0; i < count; i++)
    if (g_strcmp0 (entries[i]->key, key) == 0)
      return entries[i]->value;
  return NULL;
}

const char *
ds_model_find_metadata (const DsModel *model, const char *key)
{
  return ds_entries_find (model->proto->metadata_props, model->proto->n_metadata_props, key);
}
