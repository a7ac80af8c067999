/* Moves constants to external data. */
#include "export/relocate.h"

#include "model/build.h"
#include "model/external.h"
#include "model/numbers.h"
#include "model/payload.h"
#include "model/stash.h"
#include "model/weights.h"

enum
{
  ALIGNMENT = 64,
  LONGEST_FILE_NAME = 200,
};

typedef struct
{
  DsArena *arena;
  const DsModel *model;
  DsRelocation relocation;
  GHashTable *planned;
  GHashTable *initializers;
  DsDataFiles *files;
} Mover;

static gint64
get_data_size (Mover *mover, const char *location)
{
  const DsSource *file = ds_data_files_get (mover->files, location, NULL);

  return file != NULL ? ds_source_get_size (file) : -1;
}

/* FALSE unless the elements lie somewhere in their raw form. */
static gboolean
find_elements (Mover *mover, const Onnx__TensorProto *tensor, DsPiece *piece)
{
  gint64 length;

  *piece =
      (DsPiece){ .location = ds_tensor_proto_location (tensor), .size = ds_tensor_proto_byte_size (tensor) };
  if (piece->size <= 0)
    return FALSE;
  if (mover->relocation.emptied != NULL
      && (piece->location == NULL || !g_hash_table_contains (mover->relocation.emptied, piece->location)))
    return FALSE;
  if (piece->location != NULL)
    return (mover->relocation.is_requested || mover->relocation.emptied != NULL)
           && ds_tensor_proto_get_range (tensor, &piece->offset, &length)
           && piece->offset + piece->size <= get_data_size (mover, piece->location);
  if (piece->size < mover->relocation.threshold)
    return FALSE;
  if ((gint64) tensor->raw_data.len == piece->size)
    piece->data = tensor->raw_data.data;
  return piece->data != NULL || ds_tensor_proto_find_stashed (tensor, &piece->offset);
}

/* The tensor's name, made safe and unique as a file's. */
static const char *
name_file (Mover *mover, const char *tensor_name)
{
  g_autofree char *name = g_strndup (tensor_name != NULL ? tensor_name : "", LONGEST_FILE_NAME);

  g_strcanon (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-", '_');

  const char *file = ds_arena_printf (mover->arena, "%s%s", g_ascii_isalnum (name[0]) ? "" : "tensor", name);
  while (g_hash_table_contains (mover->planned, file))
    file = ds_arena_printf (mover->arena, "%s_%u", file, g_hash_table_size (mover->planned));
  return file;
}

/* Returns the offset at which the piece lands. */
static gint64
append_aligned (Mover *mover, const char *location, DsPiece piece)
{
  static const guint8 zeros[ALIGNMENT];
  DsContent *content = g_hash_table_lookup (mover->planned, location);

  if (content == NULL)
    {
      content = ds_content_new (mover->model);
      g_hash_table_insert (mover->planned, (gpointer) location, content);
    }
  ds_content_append (content,
                     (DsPiece){ zeros, .size = (ALIGNMENT - content->size % ALIGNMENT) % ALIGNMENT });
  ds_content_append (content, piece);
  return content->size - piece.size;
}

static void
drop_stashed_elements (DsArena *arena, ProtobufCMessage *tensor)
{
  const ProtobufCMessageUnknownField *fields = tensor->unknown_fields;
  guint count = tensor->n_unknown_fields;
  DsStash stash;

  tensor->unknown_fields = ds_arena_array (arena, ProtobufCMessageUnknownField, count);
  tensor->n_unknown_fields = 0;
  for (guint i = 0; i < count; i++)
    if (!ds_stash_read (&fields[i], &stash) || stash.number > DS_PAYLOAD_UINT64S)
      tensor->unknown_fields[tensor->n_unknown_fields++] = fields[i];
}

static void
add_number (DsArena *arena, Onnx__TensorProto *tensor, const char *key, gint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);

  ds_build_append (arena, tensor, external_data, ds_build_entry (arena, key, text));
}

static const Onnx__TensorProto *
move_tensor (const Onnx__TensorProto *tensor, gpointer data)
{
  Mover *mover = data;
  DsArena *arena = mover->arena;
  DsPiece piece;

  if ((mover->relocation.is_requested && !g_hash_table_contains (mover->initializers, tensor))
      || !find_elements (mover, tensor, &piece))
    return tensor;

  const char *location = mover->relocation.location;
  if (location == NULL)
    location = name_file (mover, tensor->name);

  Onnx__TensorProto *moved = ds_build_copy (arena, tensor);
  drop_stashed_elements (arena, &moved->base);
  moved->has_raw_data = FALSE;
  moved->has_data_location = TRUE;
  moved->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
  moved->n_external_data = 0;
  ds_build_append (arena, moved, external_data, ds_build_entry (arena, "location", location));
  add_number (arena, moved, "offset", append_aligned (mover, location, piece));
  add_number (arena, moved, "length", piece.size);
  return moved;
}

const Onnx__ModelProto *
ds_relocate (DsArena *arena, const DsModel *model, const Onnx__ModelProto *proto, DsRelocation relocation,
             GHashTable *planned)
{
  g_autoptr (GHashTable) initializers = g_hash_table_new (NULL, NULL);
  g_auto (DsDataFiles) files = { model };
  Mover mover = { arena, model, relocation, planned, initializers, &files };

  for (guint i = 0; i < model->n_tensors; i++)
    if (model->tensors[i]->initializer != NULL)
      g_hash_table_add (initializers, (gpointer) model->tensors[i]->initializer);
  return ds_visit_weights (arena, proto, move_tensor, &mover);
}
