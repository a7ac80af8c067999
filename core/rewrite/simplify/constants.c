/* The constants of a round: finding equal ones, reading them, and storing new ones. */
#include "rewrite/simplify/constants.h"

#include "model/elements.h"
#include "model/numbers.h"
#include "model/payload.h"

enum
{
  MOST_BYTES_IN_MEMORY = 64 << 20, /* past these, new constants wait in a temporary file */
  SMALL_BYTES = DS_MAX_ITEMS * sizeof (gint64),
  COMPARED_AT_ONCE = 256 << 10,
};

struct DsConstants
{
  DsModel *model;
  GHashTable *stored; /* a set of Stored */
  gint64 *bytes_in_memory;
};

typedef struct
{
  const DsModel *model;
  const DsGraph *graph;
  const Onnx__TensorProto *proto;
  const DsTensor *tensor;
  guint hash;
} Stored;

static gboolean
is_in_memory (const Onnx__TensorProto *proto, gint64 size)
{
  return (gint64) proto->raw_data.len == size && ds_tensor_proto_location (proto) == NULL;
}

static gboolean
read_range (const DsModel *model, const Onnx__TensorProto *proto, gint64 offset, gsize size, guint8 *raw)
{
  g_autoptr (DsElements) elements = ds_elements_open (model, proto, "", NULL);

  return elements != NULL && ds_elements_read (elements, offset, size, raw, NULL);
}

/* Of a large constant, only the end is read, so weights that all differ stay on disk. FALSE if it cannot be.
 */
static gboolean
set_hash (Stored *stored)
{
  const Onnx__TensorProto *proto = stored->proto;
  gint64 size = ds_tensor_proto_byte_size (proto);
  gsize length = CLAMP (size, 0, SMALL_BYTES);
  guint8 buffer[SMALL_BYTES];
  const guint8 *end = buffer;

  if (size < 0 || !ds_elem_is_plain (ds_elem_from_number (proto->data_type)))
    return FALSE;
  if (size > 0 && is_in_memory (proto, size))
    end = proto->raw_data.data + size - length;
  else if (!read_range (stored->model, proto, size - (gint64) length, length, buffer))
    return FALSE;

  guint64 hash = stored->graph->id + size;

  for (gsize i = 0; i < length; i += sizeof hash)
    hash = (hash ^ hash >> 29 ^ ds_bits_load (end + i, MIN (length - i, sizeof hash)))
           * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  stored->hash = (guint) (hash >> 32);
  return TRUE;
}

static guint
get_hash (gconstpointer stored)
{
  return ((const Stored *) stored)->hash;
}

static gboolean
have_same_elements (const DsModel *model, const Onnx__TensorProto *a, const Onnx__TensorProto *b)
{
  gint64 size = ds_tensor_proto_byte_size (a);

  if (size == 0 || (is_in_memory (a, size) && is_in_memory (b, size)))
    return size == 0 || memcmp (a->raw_data.data, b->raw_data.data, size) == 0;

  g_autoptr (DsElements) one = ds_elements_open (model, a, "", NULL);
  g_autoptr (DsElements) other = ds_elements_open (model, b, "", NULL);
  gint64 room = MIN (size, COMPARED_AT_ONCE);
  g_autofree guint8 *raw = g_malloc (2 * room);

  for (gint64 done = 0; done < size; done += room)
    {
      gsize length = MIN (size - done, room);

      if (one == NULL || other == NULL || !ds_elements_read (one, done, length, raw, NULL)
          || !ds_elements_read (other, done, length, raw + room, NULL)
          || memcmp (raw, raw + room, length) != 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
are_equal (gconstpointer one, gconstpointer other)
{
  const Stored *a = one, *b = other;

  if (a->graph != b->graph || a->proto->data_type != b->proto->data_type
      || a->proto->n_dims != b->proto->n_dims)
    return FALSE;
  for (gsize i = 0; i < a->proto->n_dims; i++)
    if (a->proto->dims[i] != b->proto->dims[i])
      return FALSE;
  return have_same_elements (a->model, a->proto, b->proto);
}

DsConstants *
ds_constants_new (DsModel *model, gint64 *bytes_in_memory)
{
  DsConstants *constants = g_new (DsConstants, 1);

  *constants = (DsConstants){ model, g_hash_table_new (get_hash, are_equal), bytes_in_memory };
  return constants;
}

void
ds_constants_free (DsConstants *constants)
{
  g_hash_table_unref (constants->stored);
  g_free (constants);
}

/* NULL if it is the first of its kind. Then `stored` is ready for remember(). */
static const DsTensor *
find_equal (DsRound *round, const DsGraph *graph, const Onnx__TensorProto *proto, Stored *stored)
{
  *stored = (Stored){ round->model, graph, proto };
  if (!set_hash (stored))
    {
      stored->proto = NULL;
      return NULL;
    }

  const Stored *equal = g_hash_table_lookup (round->constants->stored, stored);

  return equal != NULL ? equal->tensor : NULL;
}

static void
remember (DsRound *round, Stored stored, const DsTensor *tensor, const Onnx__TensorProto *proto)
{
  ds_round_notes (round, tensor)->constant = proto;
  if (stored.proto == NULL)
    return;
  stored.proto = proto;
  stored.tensor = tensor;
  g_hash_table_add (round->constants->stored, ds_arena_copy (round->arena, &stored, sizeof stored));
}

static gboolean
may_be_merged (DsRound *round, const DsTensor *tensor)
{
  return !tensor->is_output && !tensor->is_mentioned && !tensor->graph->in_function
         && !ds_round_notes (round, tensor)->is_overwritten;
}

/* TRUE if it gave way to an equal one. */
static gboolean
note_stored (DsRound *round, const DsTensor *tensor, const Onnx__TensorProto *proto)
{
  Stored stored = { 0 };
  const DsTensor *equal =
      may_be_merged (round, tensor) ? find_equal (round, tensor->graph, proto, &stored) : NULL;

  if (equal == NULL)
    remember (round, stored, tensor, proto);
  else
    ds_rebuild_replace (round->rebuild, tensor, equal);
  return equal != NULL;
}

void
ds_note_initializers (DsRound *round, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_tensors; i++)
    {
      const DsTensor *tensor = graph->tensors[i];

      if (tensor->role == DS_ROLE_CONSTANT && tensor->initializer != NULL && !tensor->is_trained)
        round->n_changes += note_stored (round, tensor, tensor->initializer);
    }
}

/* NULL for strings in a list, and for a sparse tensor. */
static const Onnx__TensorProto *
find_constant_value (DsRound *round, const DsNode *node)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, "value");
  g_auto (DsBlock) block = { 0 };

  if (attribute != NULL)
    return attribute->t;
  if (!ds_block_init_from_attribute (&block, node))
    return NULL;
  return ds_block_to_proto (&block, ds_rebuild_arena (round->rebuild), TRUE);
}

/* A call stays one for as long as nothing else in it changes. The subgraphs of old files need the node. */
void
ds_note_constant_node (DsRound *round, const DsNode *node)
{
  const DsTensor *tensor = node->n_outputs == 1 ? node->outputs[0] : NULL;
  const Onnx__TensorProto *proto = tensor != NULL ? find_constant_value (round, node) : NULL;

  if (proto == NULL)
    return;
  if (note_stored (round, tensor, proto))
    round->n_changes++;
  else if (may_be_merged (round, tensor) && ds_rebuild_takes_initializers (round->rebuild, node->graph))
    {
      ds_rebuild_make_constant (round->rebuild, tensor, proto);
      round->n_changes++;
    }
}

gboolean
ds_read_constant (DsRound *round, const DsTensor *tensor, DsBlock *block)
{
  const Onnx__TensorProto *proto = tensor != NULL ? ds_round_notes (round, tensor)->constant : NULL;

  if (proto == NULL || proto->n_dims > DS_MAX_RANK)
    return FALSE;

  /* Opening comes first, since it checks the dims against the data. */
  g_autoptr (DsElements) elements = ds_elements_open (round->model, proto, "", NULL);

  return elements != NULL
         && ds_block_init (block, ds_elem_from_number (proto->data_type), (int) proto->n_dims, proto->dims)
         && ds_elements_read (elements, 0, ds_block_get_size (block), block->raw, NULL);
}

gint64
ds_count_freed_bytes (DsRound *round, const DsNode *node, guint index)
{
  const DsTensor *written = index < node->n_inputs ? node->inputs[index] : NULL;
  const DsTensor *tensor = ds_round_resolve (round, written);

  if (tensor == NULL || tensor->n_consumers > 1 || tensor->is_output
      || (tensor != written && tensor->id < round->model->n_tensors))
    return 0;
  for (guint i = 0; i < index; i++)
    if (node->inputs[i] == written)
      return 0;

  const DsNotes *notes = ds_round_notes (round, tensor);

  return notes->constant != NULL ? MAX (ds_tensor_proto_byte_size (notes->constant), 0) : notes->freed_bytes;
}

static const Onnx__TensorProto *
keep_block (DsRound *round, const DsBlock *block)
{
  DsArena *arena = ds_rebuild_arena (round->rebuild);
  gint64 *in_memory = round->constants->bytes_in_memory;
  gint64 size = ds_block_get_size (block);
  gboolean fits = size <= SMALL_BYTES || *in_memory + size <= MOST_BYTES_IN_MEMORY;
  Onnx__TensorProto *proto = ds_block_to_proto (block, arena, fits);

  if (fits)
    *in_memory += size;
  else if (round->error == NULL)
    ds_tensor_proto_stash (proto, arena, round->model->source, block->raw, &round->error);
  return proto;
}

/* For looking up, before it is known whether the elements must be kept. */
static const Onnx__TensorProto *
wrap_block (DsRound *round, const DsBlock *block)
{
  Onnx__TensorProto *proto = ds_block_to_proto (block, round->arena, FALSE);

  proto->raw_data = (ProtobufCBinaryData){ ds_block_get_size (block), block->raw };
  return proto;
}

const DsTensor *
ds_add_block (DsRound *round, const DsNode *user, const DsBlock *block)
{
  Stored stored;
  const DsTensor *tensor = find_equal (round, user->graph, wrap_block (round, block), &stored);

  if (tensor != NULL)
    return tensor;

  const Onnx__TensorProto *proto = keep_block (round, block);

  tensor = ds_rebuild_add_constant (round->rebuild, user, proto);
  remember (round, stored, tensor, proto);
  return tensor;
}

const DsTensor *
ds_add_ints (DsRound *round, const DsNode *user, int rank, int count, const gint64 *values)
{
  g_auto (DsBlock) block = { 0 };

  ds_block_init (&block, DS_ELEM_INT64, rank, &(gint64){ count });
  for (int i = 0; i < count; i++)
    ds_block_set (&block, i, (DsNumber){ .integer = values[i] });
  return ds_add_block (round, user, &block);
}

void
ds_store_block (DsRound *round, const DsTensor *tensor, const DsBlock *block)
{
  Stored stored = { 0 };
  const DsTensor *equal = may_be_merged (round, tensor)
                              ? find_equal (round, tensor->graph, wrap_block (round, block), &stored)
                              : NULL;

  if (equal != NULL)
    {
      ds_rebuild_replace (round->rebuild, tensor, equal);
      return;
    }

  const Onnx__TensorProto *proto = keep_block (round, block);

  ds_rebuild_make_constant (round->rebuild, tensor, proto);
  remember (round, stored, tensor, proto);
}
