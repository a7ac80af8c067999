/* Types as a file states them, read from their messages. */
#include "model/graph.h"

#include <string.h>

/* Converters print these for a dim with no name, so two dims that have the same one need not be equal. One
 * without a letter is no better: in a formula, "1" would read as a size. */
static gboolean
is_placeholder (const char *text)
{
  static const char *const words[] = { "none", "null", "nan", "unk", "unknown", "undefined", "<unknown>" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_ascii_strcasecmp (text, words[i]) == 0)
      return TRUE;
  return text[strspn (text, G_CSET_DIGITS "?*+-/%(). ")] == '\0';
}

static DsStatedDim
read_dim (const Onnx__TensorShapeProto__Dimension *dim)
{
  if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
    return (DsStatedDim){ MAX (dim->dim_value, -1), NULL };
  if (dim->value_case != ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
    return (DsStatedDim){ -1, NULL };
  return is_placeholder (dim->dim_param) ? (DsStatedDim){ -1, NULL, dim->dim_param }
                                         : (DsStatedDim){ -1, dim->dim_param };
}

static DsStatedType *
new_type (DsArena *arena, DsKind kind, gint32 elem, const Onnx__TensorShapeProto *shape)
{
  DsStatedType *type = ds_arena_array (arena, DsStatedType, 1);

  *type = (DsStatedType){ kind, ds_elem_from_number (elem), -1 };
  if (shape != NULL)
    {
      DsStatedDim *dims = ds_arena_array (arena, DsStatedDim, shape->n_dim);

      for (gsize i = 0; i < shape->n_dim; i++)
        dims[i] = read_dim (shape->dim[i]);
      type->rank = (int) shape->n_dim;
      type->dims = dims;
    }
  return type;
}

static DsStatedType *
new_container (DsArena *arena, DsKind kind, gint32 key, const Onnx__TypeProto *element)
{
  DsStatedType *type = new_type (arena, kind, key, NULL);

  type->element = ds_stated_type_new (arena, element);
  return type;
}

const DsStatedType *
ds_stated_type_new (DsArena *arena, const Onnx__TypeProto *proto)
{
  switch (proto != NULL ? proto->value_case : ONNX__TYPE_PROTO__VALUE__NOT_SET)
    {
    case ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE:
      if (proto->tensor_type->elem_type == 0 && proto->tensor_type->shape == NULL)
        return NULL;
      return new_type (arena, DS_KIND_TENSOR, proto->tensor_type->elem_type, proto->tensor_type->shape);
    case ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE:
      return new_type (arena, DS_KIND_SPARSE, proto->sparse_tensor_type->elem_type,
                       proto->sparse_tensor_type->shape);
    case ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE:
      return new_container (arena, DS_KIND_SEQUENCE, 0, proto->sequence_type->elem_type);
    case ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE:
      return new_container (arena, DS_KIND_OPTIONAL, 0, proto->optional_type->elem_type);
    case ONNX__TYPE_PROTO__VALUE_MAP_TYPE:
      return new_container (arena, DS_KIND_MAP, proto->map_type->key_type, proto->map_type->value_type);
    default:
      return NULL;
    }
}
