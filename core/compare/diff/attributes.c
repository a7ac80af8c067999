/* Compares the attributes of two nodes by value. One that is left out equals its default. */
#include "compare/diff/entries.h"

#include "base/i18n.h"
#include "model/stash.h"
#include "model/visit.h"
#include "ops/ports.h"

enum
{
  PIECE = 1 << 16, /* bytes */
};

static gboolean messages_are_equal (DsComparison *comparison, gconstpointer message, gconstpointer other,
                                    const char *name);

static gboolean
stashes_are_equal (DsComparison *comparison, DsStash stash, DsStash other)
{
  DsModel *const *models = comparison->diff->models;
  g_autofree guint8 *bytes = g_malloc (2 * (gsize) PIECE);
  gint64 size = stash.end - stash.start;
  gboolean is_equal = size == other.end - other.start;
  GError *error = NULL;

  for (gint64 done = 0; is_equal && done < size; done += PIECE)
    {
      gsize piece = MIN (size - done, PIECE);

      if (!ds_source_read (models[0]->source, stash.start + done, bytes, piece, &error)
          || !ds_source_read (models[1]->source, other.start + done, bytes + PIECE, piece, &error))
        {
          ds_comparison_note_unread (comparison, error);
          break;
        }
      is_equal = memcmp (bytes, bytes + PIECE, piece) == 0;
    }
  return is_equal;
}

/* Those that stayed in the file, such as a compiled engine, and those of a newer format. */
static gboolean
unknown_fields_are_equal (DsComparison *comparison, const ProtobufCMessage *message,
                          const ProtobufCMessage *other)
{
  gboolean is_equal = message->n_unknown_fields == other->n_unknown_fields;

  for (guint i = 0; is_equal && i < message->n_unknown_fields; i++)
    {
      const ProtobufCMessageUnknownField *a = &message->unknown_fields[i], *b = &other->unknown_fields[i];
      DsStash stash, other_stash;

      if (ds_stash_read (a, &stash) && ds_stash_read (b, &other_stash))
        is_equal = stashes_are_equal (comparison, stash, other_stash);
      else
        is_equal = a->tag == b->tag && a->len == b->len && memcmp (a->data, b->data, a->len) == 0;
    }
  return is_equal;
}

static gboolean
values_are_equal (DsComparison *comparison, ProtobufCType type, gconstpointer values, gconstpointer others,
                  gsize index, const char *name)
{
  const ProtobufCBinaryData *bytes = values, *other_bytes = others;

  switch (type)
    {
    case PROTOBUF_C_TYPE_MESSAGE:
      return messages_are_equal (comparison, ((const gconstpointer *) values)[index],
                                 ((const gconstpointer *) others)[index], name);
    case PROTOBUF_C_TYPE_STRING:
      return g_strcmp0 (((char *const *) values)[index], ((char *const *) others)[index]) == 0;
    case PROTOBUF_C_TYPE_BYTES:
      return bytes[index].len == other_bytes[index].len
             && (bytes[index].len == 0
                 || memcmp (bytes[index].data, other_bytes[index].data, bytes[index].len) == 0);
    case PROTOBUF_C_TYPE_INT64:
      return ((const gint64 *) values)[index] == ((const gint64 *) others)[index];
    default: /* outside tensors, the schema's other numbers have 32 bits */
      return memcmp ((const guint32 *) values + index, (const guint32 *) others + index, sizeof (guint32))
             == 0;
    }
}

static gboolean
messages_are_equal (DsComparison *comparison, gconstpointer message, gconstpointer other, const char *name)
{
  const ProtobufCMessageDescriptor *kind = ((const ProtobufCMessage *) message)->descriptor;
  gboolean is_attribute = kind == &onnx__attribute_proto__descriptor;

  /* The nodes of graphs are paired like any others. */
  if (message == other || kind == &onnx__graph_proto__descriptor)
    return TRUE;
  if (kind == &onnx__tensor_proto__descriptor)
    return ds_tensor_protos_are_equal (comparison, message, other, name);
  for (const ProtobufCFieldDescriptor *field = kind->fields; field < kind->fields + kind->n_fields; field++)
    {
      gsize count, n_others;
      gconstpointer values = ds_message_get_values (message, field, &count);
      gconstpointer others = ds_message_get_values (other, field, &n_others);

      /* Old files do not state an attribute's type, and some writers leave out a zero. */
      if (is_attribute && (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_ENUM))
        continue;
      if (is_attribute && field->label != PROTOBUF_C_LABEL_REPEATED && field->type != PROTOBUF_C_TYPE_MESSAGE)
        count = n_others = 1;
      if (count != n_others)
        return FALSE;
      for (gsize i = 0; i < count; i++)
        if (!values_are_equal (comparison, field->type, values, others, i, name))
          return FALSE;
    }
  return unknown_fields_are_equal (comparison, message, other);
}

/* The attribute as Details shows it, or else its default, or else NULL. */
static char *
format_attribute (const DsNode *node, const char *name)
{
  g_auto (GStrv) pairs = ds_node_list_attributes (node);
  const char *fallback = ds_find_default (ds_find_operator (node), name);

  for (char **pair = pairs; *pair != NULL; pair += 2)
    if (g_str_equal (pair[0], name))
      return g_strdup (pair[1]);
  return fallback != NULL ? g_strndup (fallback, strcspn (fallback, " ")) : NULL;
}

static gboolean
is_default (const Onnx__AttributeProto *attribute, const char *text, const char *fallback)
{
  if (attribute == NULL || fallback == NULL)
    return FALSE;
  if (attribute->has_f)
    return (float) g_ascii_strtod (fallback, NULL) == attribute->f;
  return g_str_equal (text, fallback);
}

static void
compare_attribute (DsComparison *comparison, DsDiffEntry *entry, const DsNode *node, const DsNode *other,
                   const char *name)
{
  const Onnx__AttributeProto *a = ds_node_find_attribute (node, name),
                             *b = ds_node_find_attribute (other, name);

  if (a != NULL && b != NULL && messages_are_equal (comparison, a, b, name))
    return;

  g_autofree char *before = format_attribute (node, name);
  g_autofree char *after = format_attribute (other, name);

  if ((b == NULL && is_default (a, before, after)) || (a == NULL && is_default (b, after, before)))
    return;
  if (!ds_entry_add_change (entry, name, before != NULL ? before : _ ("not set"),
                            after != NULL ? after : _ ("not set")))
    ds_entry_add (entry, NULL, g_strdup_printf (_ ("%s: other contents"), name));
}

void
ds_compare_attributes (DsComparison *comparison, DsDiffEntry *entry, const DsNode *node, const DsNode *other)
{
  for (guint i = 0; i < node->n_attributes; i++)
    compare_attribute (comparison, entry, node, other, node->attributes[i]->name);
  for (guint i = 0; i < other->n_attributes; i++)
    if (ds_node_find_attribute (node, other->attributes[i]->name) == NULL)
      compare_attribute (comparison, entry, node, other, other->attributes[i]->name);
}
