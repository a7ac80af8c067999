/* Loads a model: filters its file, unpacks the messages into an arena, and has them indexed. */
#include "base/i18n.h"
#include "base/limits.h"
#include "model/filter.h"
#include "model/index.h"
#include "model/sniff.h"

enum
{
  /* protobuf-c frees its large work tables again, so blocks of this size stay out of the arena at first. */
  LARGE_BLOCK = 16 * 1024,
  FIRST_IR_WITH_OPSETS = 3,
};

typedef struct
{
  DsArena *arena;
  GHashTable *large_blocks; /* -> their sizes */
  gsize large_size;
  gboolean is_full;
} Heap;

static void *
heap_alloc (void *data, size_t size)
{
  Heap *heap = data;

  heap->is_full |= ds_arena_get_size (heap->arena) + heap->large_size + size > (gsize) DS_MAX_MODEL_MIB << 20;
  if (heap->is_full)
    return NULL;
  if (size < LARGE_BLOCK)
    return ds_arena_alloc (heap->arena, size);

  gpointer block = g_malloc (size);
  g_hash_table_insert (heap->large_blocks, block, GSIZE_TO_POINTER (size));
  heap->large_size += size;
  return block;
}

static void
heap_free (void *data, void *block)
{
  Heap *heap = data;
  gpointer size;

  if (g_hash_table_steal_extended (heap->large_blocks, block, NULL, &size))
    {
      heap->large_size -= GPOINTER_TO_SIZE (size);
      g_free (block);
    }
}

static void
adopt_block (gpointer block, gpointer size, gpointer arena)
{
  ds_arena_adopt (arena, block, GPOINTER_TO_SIZE (size));
}

static const Onnx__ModelProto *
unpack (DsModel *model, GCancellable *cancellable, GError **error)
{
  const DsSource *source = model->source;
  DsArena *arena = model->arena;
  g_autoptr (GBytes) bytes = ds_filter_model (source, &model->node_span, cancellable, error);

  if (bytes == NULL)
    return NULL;

  g_autoptr (GHashTable) large_blocks = g_hash_table_new (NULL, NULL);
  Heap heap = { arena, large_blocks };
  ProtobufCAllocator allocator = { heap_alloc, heap_free, &heap };
  const Onnx__ModelProto *proto =
      onnx__model_proto__unpack (&allocator, g_bytes_get_size (bytes), g_bytes_get_data (bytes, NULL));
  const char *name = ds_source_get_name (source);

  g_hash_table_foreach (large_blocks, adopt_block, arena);
  if (heap.is_full)
    ds_fail_model_too_large (error);
  else if (proto == NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL,
                 _ ("%s is damaged, or is not an ONNX model: a field has the wrong type."), name);
  else if (proto->graph == NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL,
                 _ ("%s holds no graph: it is truncated, or is not an ONNX model."), name);
  else if (proto->ir_version >= FIRST_IR_WITH_OPSETS && proto->n_opset_import == 0)
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL,
                 _ ("%s imports no opset: it is truncated, or was saved without opset_import."), name);
  else
    return proto;
  return NULL;
}

/* Takes `source`. */
static DsModel *
load (DsSource *source, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsModel) model = ds_model_alloc (source);
  g_autoptr (GError) failure = NULL;

  model->proto = unpack (model, cancellable, &failure);
  if (model->proto != NULL)
    return ds_source_check (source, error) && ds_model_index (model, error) ? g_steal_pointer (&model) : NULL;

  /* What the file really is says more than where the reading stopped. */
  if (failure->domain != DS_ERROR || (ds_source_check (source, error) && ds_sniff_source (source, error)))
    g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

DsModel *
ds_model_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (path != NULL, NULL);

  if (!g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR))
    {
      ds_sniff_folder (path, error);
      return NULL;
    }

  DsSource *source = ds_source_open (path, ds_sniff_model, cancellable, error);
  return source != NULL ? load (source, cancellable, error) : NULL;
}

DsModel *
ds_model_new_from_bytes (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);
  return load (ds_source_new_from_bytes (bytes), NULL, error);
}
