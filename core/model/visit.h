/* Finds every message of one kind, wherever the schema lets it occur. */
#pragma once

#include "model/graph.h"

#define DS_PREFETCH_DISTANCE 6

/* Returns `message` to keep it, or another to take its place. */
typedef gconstpointer (*DsVisit) (gconstpointer message, gpointer data);

/* Calls `visit` on the messages of `kind` below `root`, in the file's order, and does not look inside them.
 * Returns `root` or, if any was replaced, a copy in `arena` that shares all else with it. */
gconstpointer ds_visit_messages (DsArena *arena, gconstpointer root, const ProtobufCMessageDescriptor *kind,
                                 DsVisit visit, gpointer data);

/* For a walk over a long list of loaded messages, which would otherwise mostly wait for memory. It fetches
 * the one at `index`, if there is one, and its contents, which lie between it and the next. */
static inline void
ds_messages_prefetch (gconstpointer messages, gsize count, gsize index)
{
  enum
  {
    CACHE_LINE = 64,
    MOST_BYTES = 16 * CACHE_LINE,
  };
  const char *const *starts = messages;

  if (index >= count || index + 1 == count)
    return;

  gsize size = MIN (GPOINTER_TO_SIZE (starts[index + 1]) - GPOINTER_TO_SIZE (starts[index]), MOST_BYTES);
  for (gsize offset = 0; offset < size; offset += CACHE_LINE)
    __builtin_prefetch (starts[index] + offset);
}

/* The values of one field of any message, as an array: none if it is not set. */
static inline gconstpointer
ds_message_get_values (gconstpointer message, const ProtobufCFieldDescriptor *field, gsize *count)
{
  gconstpointer member = G_STRUCT_MEMBER_P (message, field->offset);

  if (field->label == PROTOBUF_C_LABEL_REPEATED)
    {
      *count = G_STRUCT_MEMBER (gsize, message, field->quantifier_offset);
      return *(const gconstpointer *) member;
    }
  if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
    *count = G_STRUCT_MEMBER (guint32, message, field->quantifier_offset) == field->id;
  else if (field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_STRING)
    *count = *(const gconstpointer *) member != NULL;
  else
    *count = G_STRUCT_MEMBER (protobuf_c_boolean, message, field->quantifier_offset) != 0;
  return member;
}
