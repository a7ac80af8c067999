/* Makes and changes messages in an arena. */
#include "model/build.h"

#include "model/numbers.h"

#include <string.h>

gpointer
ds_build_message (DsArena *arena, const ProtobufCMessageDescriptor *descriptor)
{
  ProtobufCMessage *message = ds_arena_alloc (arena, descriptor->sizeof_message);

  /* Every default in the schema is zero. */
  message->descriptor = descriptor;
  return message;
}

gpointer
ds_build_copy (DsArena *arena, gconstpointer message)
{
  return ds_arena_copy (arena, message, ((const ProtobufCMessage *) message)->descriptor->sizeof_message);
}

gpointer
ds_build_extend (DsArena *arena, gconstpointer items, gsize count, gconstpointer item)
{
  gconstpointer *longer = ds_arena_array (arena, gconstpointer, count + 1);

  if (count > 0)
    memcpy (longer, items, count * sizeof (gpointer));
  longer[count] = item;
  return longer;
}

Onnx__TensorProto *
ds_build_tensor (DsArena *arena, const char *name, DsElem elem, int rank, const gint64 *dims,
                 const DsNumber *numbers)
{
  if (!ds_elem_is_plain (elem))
    return NULL;

  Onnx__TensorProto *tensor = ds_build_message (arena, &onnx__tensor_proto__descriptor);
  tensor->name = name != NULL ? ds_arena_strdup (arena, name) : NULL;
  tensor->has_data_type = TRUE;
  tensor->data_type = (gint32) elem;
  tensor->n_dims = rank;
  tensor->dims = ds_arena_copy (arena, dims, rank * sizeof (gint64));

  gsize width = ds_elem_bits (elem) / 8;
  gsize count = ds_tensor_proto_count (tensor);
  tensor->has_raw_data = TRUE;
  tensor->raw_data = (ProtobufCBinaryData){ count * width, ds_arena_alloc (arena, count * width) };
  for (gsize i = 0; i < count; i++)
    ds_number_store (numbers[i], elem, tensor->raw_data.data, i);
  return tensor;
}

static char **
copy_names (DsArena *arena, guint count, const char *const *names)
{
  char **copies = ds_arena_array (arena, char *, count);

  for (guint i = 0; i < count; i++)
    copies[i] = ds_arena_strdup (arena, names[i]);
  return copies;
}

Onnx__NodeProto *
ds_build_node (DsArena *arena, const char *op, const char *name, guint n_inputs, const char *const *inputs,
               guint n_outputs, const char *const *outputs)
{
  Onnx__NodeProto *node = ds_build_message (arena, &onnx__node_proto__descriptor);

  node->op_type = ds_arena_strdup (arena, op);
  node->name = name != NULL ? ds_arena_strdup (arena, name) : NULL;
  node->n_input = n_inputs;
  node->input = copy_names (arena, n_inputs, inputs);
  node->n_output = n_outputs;
  node->output = copy_names (arena, n_outputs, outputs);
  return node;
}

static void
replace_attribute (DsArena *arena, Onnx__NodeProto *node, gsize index, Onnx__AttributeProto *attribute)
{
  node->attribute = ds_arena_copy (arena, node->attribute, node->n_attribute * sizeof (gpointer));
  node->attribute[index] = attribute;
}

void
ds_build_set_attribute (DsArena *arena, Onnx__NodeProto *node, Onnx__AttributeProto *attribute)
{
  for (gsize i = 0; i < node->n_attribute; i++)
    if (g_strcmp0 (node->attribute[i]->name, attribute->name) == 0)
      {
        replace_attribute (arena, node, i, attribute);
        return;
      }
  ds_build_append (arena, node, attribute, attribute);
}

static Onnx__AttributeProto *
set_new_attribute (DsArena *arena, Onnx__NodeProto *node, const char *name,
                   Onnx__AttributeProto__AttributeType type)
{
  Onnx__AttributeProto *attribute = ds_build_message (arena, &onnx__attribute_proto__descriptor);

  attribute->name = ds_arena_strdup (arena, name);
  attribute->has_type = TRUE;
  attribute->type = type;
  ds_build_set_attribute (arena, node, attribute);
  return attribute;
}

void
ds_build_set_int (DsArena *arena, Onnx__NodeProto *node, const char *name, gint64 value)
{
  Onnx__AttributeProto *attribute =
      set_new_attribute (arena, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT);

  attribute->has_i = TRUE;
  attribute->i = value;
}

void
ds_build_set_ints (DsArena *arena, Onnx__NodeProto *node, const char *name, guint count, const gint64 *values)
{
  Onnx__AttributeProto *attribute =
      set_new_attribute (arena, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INTS);

  attribute->n_ints = count;
  attribute->ints = ds_arena_copy (arena, values, count * sizeof (gint64));
}

void
ds_build_set_string (DsArena *arena, Onnx__NodeProto *node, const char *name, const char *text)
{
  Onnx__AttributeProto *attribute =
      set_new_attribute (arena, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING);

  attribute->has_s = TRUE;
  attribute->s = (ProtobufCBinaryData){ strlen (text), (guint8 *) ds_arena_strdup (arena, text) };
}

void
ds_build_set_graph (DsArena *arena, Onnx__NodeProto *node, const char *name, Onnx__GraphProto *graph)
{
  set_new_attribute (arena, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__GRAPH)->g = graph;
}

void
ds_build_set_tensor (DsArena *arena, Onnx__NodeProto *node, const char *name, Onnx__TensorProto *tensor)
{
  set_new_attribute (arena, node, name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__TENSOR)->t = tensor;
}

void
ds_build_replace_graph (DsArena *arena, Onnx__NodeProto *node, const Onnx__GraphProto *old,
                        Onnx__GraphProto *graph)
{
  for (gsize i = 0; i < node->n_attribute; i++)
    {
      const Onnx__AttributeProto *holder = node->attribute[i];
      gsize place = 0;

      while (place < holder->n_graphs && holder->graphs[place] != old)
        place++;
      if (holder->g != old && place == holder->n_graphs)
        continue;

      Onnx__AttributeProto *copy = ds_build_copy (arena, holder);
      if (holder->g == old)
        copy->g = graph;
      else
        {
          copy->graphs = ds_arena_copy (arena, holder->graphs, holder->n_graphs * sizeof (gpointer));
          copy->graphs[place] = graph;
        }
      replace_attribute (arena, node, i, copy);
      return;
    }
}

static Onnx__TensorShapeProto *
build_shape (DsArena *arena, const DsStatedType *type)
{
  if (type->rank < 0)
    return NULL;

  Onnx__TensorShapeProto *shape = ds_build_message (arena, &onnx__tensor_shape_proto__descriptor);
  shape->n_dim = type->rank;
  shape->dim = ds_arena_array (arena, Onnx__TensorShapeProto__Dimension *, type->rank);
  for (int axis = 0; axis < type->rank; axis++)
    {
      Onnx__TensorShapeProto__Dimension *dim =
          ds_build_message (arena, &onnx__tensor_shape_proto__dimension__descriptor);

      if (type->dims[axis].size >= 0)
        {
          dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
          dim->dim_value = type->dims[axis].size;
        }
      else if (type->dims[axis].name != NULL)
        {
          dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
          dim->dim_param = ds_arena_strdup (arena, type->dims[axis].name);
        }
      shape->dim[axis] = dim;
    }
  return shape;
}

Onnx__TypeProto *
ds_build_type (DsArena *arena, const DsStatedType *type)
{
  if (type == NULL || type->kind == DS_KIND_UNKNOWN)
    return NULL;

  Onnx__TypeProto *proto = ds_build_message (arena, &onnx__type_proto__descriptor);
  switch (type->kind)
    {
    case DS_KIND_SPARSE:
      proto->value_case = ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE;
      proto->sparse_tensor_type = ds_build_message (arena, &onnx__type_proto__sparse_tensor__descriptor);
      proto->sparse_tensor_type->has_elem_type = type->elem != DS_ELEM_UNKNOWN;
      proto->sparse_tensor_type->elem_type = (gint32) type->elem;
      proto->sparse_tensor_type->shape = build_shape (arena, type);
      break;
    case DS_KIND_SEQUENCE:
      proto->value_case = ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
      proto->sequence_type = ds_build_message (arena, &onnx__type_proto__sequence__descriptor);
      proto->sequence_type->elem_type = ds_build_type (arena, type->element);
      break;
    case DS_KIND_OPTIONAL:
      proto->value_case = ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE;
      proto->optional_type = ds_build_message (arena, &onnx__type_proto__optional__descriptor);
      proto->optional_type->elem_type = ds_build_type (arena, type->element);
      break;
    case DS_KIND_MAP:
      proto->value_case = ONNX__TYPE_PROTO__VALUE_MAP_TYPE;
      proto->map_type = ds_build_message (arena, &onnx__type_proto__map__descriptor);
      proto->map_type->has_key_type = type->elem != DS_ELEM_UNKNOWN;
      proto->map_type->key_type = (gint32) type->elem;
      proto->map_type->value_type = ds_build_type (arena, type->element);
      break;
    default:
      proto->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
      proto->tensor_type = ds_build_message (arena, &onnx__type_proto__tensor__descriptor);
      proto->tensor_type->has_elem_type = type->elem != DS_ELEM_UNKNOWN;
      proto->tensor_type->elem_type = (gint32) type->elem;
      proto->tensor_type->shape = build_shape (arena, type);
      break;
    }
  return proto;
}

Onnx__ValueInfoProto *
ds_build_value_info (DsArena *arena, const char *name, const DsStatedType *type)
{
  Onnx__ValueInfoProto *info = ds_build_message (arena, &onnx__value_info_proto__descriptor);

  info->name = ds_arena_strdup (arena, name);
  info->type = ds_build_type (arena, type);
  return info;
}

Onnx__StringStringEntryProto *
ds_build_entry (DsArena *arena, const char *key, const char *value)
{
  Onnx__StringStringEntryProto *entry =
      ds_build_message (arena, &onnx__string_string_entry_proto__descriptor);

  entry->key = ds_arena_strdup (arena, key);
  entry->value = ds_arena_strdup (arena, value);
  return entry;
}
