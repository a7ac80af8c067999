/* Finds every message of one kind, wherever the schema lets it occur. */
#include "model/visit.h"

#include "model/build.h"

gconstpointer
ds_visit_messages (DsArena *arena, gconstpointer root, const ProtobufCMessageDescriptor *kind, DsVisit visit,
                   gpointer data)
{
  const ProtobufCMessageDescriptor *descriptor = ((const ProtobufCMessage *) root)->descriptor;
  gpointer copy = NULL;

  if (descriptor == kind)
    return visit (root, data);

  /* Declarations are half of an exported model's messages, and hold nothing but types. */
  if (descriptor == &onnx__value_info_proto__descriptor
      && (kind == &onnx__tensor_proto__descriptor || kind == &onnx__graph_proto__descriptor))
    return root;

  for (guint i = 0; i < descriptor->n_fields; i++)
    {
      const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
      gsize count = 0;
      const gconstpointer *children =
          field->type == PROTOBUF_C_TYPE_MESSAGE ? ds_message_get_values (root, field, &count) : NULL;
      gconstpointer *changed = NULL;

      for (gsize j = 0; j < count; j++)
        {
          gconstpointer child = ds_visit_messages (arena, children[j], kind, visit, data);

          if (child == children[j])
            continue;
          if (copy == NULL)
            copy = ds_build_copy (arena, root);
          if (changed == NULL && field->label == PROTOBUF_C_LABEL_REPEATED)
            changed = G_STRUCT_MEMBER (gpointer, copy, field->offset) =
                ds_arena_copy (arena, children, count * sizeof (gpointer));
          else if (changed == NULL)
            changed = G_STRUCT_MEMBER_P (copy, field->offset);
          changed[j] = child;
        }
    }
  return copy != NULL ? copy : root;
}
