/* Makes and changes messages in an arena. Names are copied; messages are shared.
 *
 * A loaded model's messages are immutable: to change one, change a ds_build_copy() of it. */
#pragma once

#include "model/graph.h"

/* An empty message: ds_build_message (arena, &onnx__graph_proto__descriptor). */
gpointer ds_build_message (DsArena *arena, const ProtobufCMessageDescriptor *descriptor);

/* A shallow copy of any message, which still shares its arrays with the original. */
gpointer ds_build_copy (DsArena *arena, gconstpointer message);

/* A new array of the `count` pointers in `items`, followed by `item`. */
gpointer ds_build_extend (DsArena *arena, gconstpointer items, gsize count, gconstpointer item);

/* Appends to a repeated field of messages or strings, leaving the old array as it was. */
#define ds_build_append(arena, message, field, item)                                                         \
  ((message)->field = ds_build_extend (arena, (message)->field, (message)->n_##field, item),                 \
   (message)->n_##field++)

/* Fills a repeated field of messages or strings from a GPtrArray. */
#define ds_build_fill(arena, message, field, array)                                                          \
  ((message)->field = ds_arena_copy (arena, (array)->pdata, (array)->len * sizeof (gpointer)),               \
   (message)->n_##field = (array)->len)

/* `numbers` has an item for each element. NULL unless ds_elem_is_plain(). `name` may be NULL. */
Onnx__TensorProto *ds_build_tensor (DsArena *arena, const char *name, DsElem elem, int rank,
                                    const gint64 *dims, const DsNumber *numbers);

/* A node of ai.onnx. */
Onnx__NodeProto *ds_build_node (DsArena *arena, const char *op, const char *name, guint n_inputs,
                                const char *const *inputs, guint n_outputs, const char *const *outputs);

/* Each replaces the node's attribute of that name, or adds it. */
void ds_build_set_attribute (DsArena *arena, Onnx__NodeProto *node, Onnx__AttributeProto *attribute);
void ds_build_set_int (DsArena *arena, Onnx__NodeProto *node, const char *name, gint64 value);
void ds_build_set_ints (DsArena *arena, Onnx__NodeProto *node, const char *name, guint count,
                        const gint64 *values);
void ds_build_set_string (DsArena *arena, Onnx__NodeProto *node, const char *name, const char *text);
void ds_build_set_graph (DsArena *arena, Onnx__NodeProto *node, const char *name, Onnx__GraphProto *graph);
void ds_build_set_tensor (DsArena *arena, Onnx__NodeProto *node, const char *name, Onnx__TensorProto *tensor);

/* `node` is a copy of a node that holds `old` in an attribute, where it gets `graph` instead. */
void ds_build_replace_graph (DsArena *arena, Onnx__NodeProto *node, const Onnx__GraphProto *old,
                             Onnx__GraphProto *graph);

/* NULL if `type` is NULL or of unknown kind. */
Onnx__TypeProto *ds_build_type (DsArena *arena, const DsStatedType *type);
Onnx__ValueInfoProto *ds_build_value_info (DsArena *arena, const char *name, const DsStatedType *type);

Onnx__StringStringEntryProto *ds_build_entry (DsArena *arena, const char *key, const char *value);
