/* Finds every message of one kind, wherever the schema lets it occur. */
#pragma once

#include "model/graph.h"

/* Returns `message` to keep it, or another to take its place. */
typedef gconstpointer (*DsVisit) (gconstpointer message, gpointer data);

/* Calls `visit` on the messages of `kind` below `root`, in the file's order, and does not look inside them.
 * Returns `root` or, if any was replaced, a copy in `arena` that shares all else with it. */
gconstpointer ds_visit_messages (DsArena *arena, gconstpointer root, const ProtobufCMessageDescriptor *kind,
                                 DsVisit visit, gpointer data);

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
