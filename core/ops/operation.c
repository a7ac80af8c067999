/* Answers questions about a node from its operator's row. */
#include "ops/ports.h"

#include "base/limits.h"

#include <string.h>

static gboolean
has_input (const DsNode *node, int input)
{
  return input >= 0 && (guint) input < node->n_inputs && node->inputs[input];
}

gint64
ds_operation_int (const DsOperation *operation, const char *name)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (operation->node, name);
  const char *fallback = attribute ? NULL : ds_find_default (operation->row, name);

  if (attribute)
    return attribute->i;
  return fallback ? g_ascii_strtoll (fallback, NULL, 10) : 0;
}

gboolean
ds_node_has_trait (const DsNode *node, DsTraits traits)
{
  DsOperation operation = ds_operation (node, NULL);

  if (!operation.row)
    return FALSE;

  guint found = operation.row->traits & traits;

  if ((traits & DS_TRAIT_CHANNELS_LAST) && ds_operation_int (&operation, "channels_last"))
    return TRUE;
  if ((found & DS_TRAIT_ALIGNS)
      && (ds_operation_int (&operation, "transBatchA") || ds_operation_int (&operation, "transBatchB")
          || (ds_operation_int (&operation, "broadcast") && ds_node_find_attribute (node, "axis"))))
    found &= ~DS_TRAIT_ALIGNS;
  if (found & DS_TRAIT_RANDOM)
    {
      int training_mode = ds_node_find_input (node, "training_mode");

      if (training_mode >= 0 && !has_input (node, training_mode))
        found &= ~DS_TRAIT_RANDOM;
    }
  return found != 0;
}

gboolean
ds_node_acts_as (const DsNode *node, const char *name)
{
  const DsOperator *row = ds_find_operator (node);

  if (row && row->plain)
    return g_str_equal (row->plain->name, name);
  return row && row->name && !*node->domain && g_str_equal (row->name, name);
}

int
ds_node_find_input (const DsNode *node, const char *name)
{
  return ds_ports_find (ds_ports_inputs (ds_find_operator (node)), name);
}

/* If the last operand of a twin is an input that repeats, so does the operand. */
static int
find_input (const DsOperator *row, int operand)
{
  if (!row || !row->operands || operand < 0)
    return operand;

  int last = 0;

  while (last < operand && row->operands[last + 1] >= 0)
    last++;
  if (last == operand)
    return row->operands[last];

  DsPorts ports = ds_ports_inputs (row);

  if (row->operands[last] < ports.count - ports.n_repeated)
    return -1;
  return row->operands[last] + (operand - last) * ports.n_repeated;
}

static int
find_operand (const DsOperator *row, int input)
{
  if (!row || !row->operands)
    return input;

  int count = 0;

  for (; row->operands[count] >= 0; count++)
    if (row->operands[count] == input)
      return count;

  int last = find_input (row, count - 1);
  int step = find_input (row, count) - last;

  return step > 0 && input > last && (input - last) % step == 0 ? count - 1 + (input - last) / step : -1;
}

int
ds_node_input_of (const DsNode *node, int operand)
{
  return find_input (ds_find_operator (node), operand);
}

int
ds_node_operand_of (const DsNode *node, guint input)
{
  return find_operand (ds_find_operator (node), (int) input);
}

static const DsValue *
get_operand (const DsOperation *operation, int operand)
{
  int input = find_input (operation->row, operand);

  return has_input (operation->node, input) ? operation->inputs[input] : &ds_value_unknown;
}

gboolean
ds_operation_has (const DsOperation *operation, int operand)
{
  return has_input (operation->node, find_input (operation->row, operand));
}

DsShape
ds_operation_shape (const DsOperation *operation, int operand)
{
  return get_operand (operation, operand)->shape;
}

DsList
ds_operation_items (const DsOperation *operation, int operand)
{
  const DsValue *value = get_operand (operation, operand);

  return (DsList){ value->items ? ds_shape_count_items (value->shape) : -1, value->items };
}

DsExpr
ds_operation_item (const DsOperation *operation, const char *name, int operand, int index)
{
  const Onnx__AttributeProto *list = ds_node_find_attribute (operation->node, name);

  if (!list)
    return ds_list_item (ds_operation_items (operation, operand), index);
  if (index >= 0 && (gsize) index < list->n_ints)
    return ds_int (list->ints[index]);
  return index >= 0 && (gsize) index < list->n_floats ? ds_real (list->floats[index]) : DS_UNKNOWN;
}

static guint64
axis_bit (gint64 axis, int rank)
{
  return axis >= -rank && axis < rank ? G_GUINT64_CONSTANT (1) << (axis < 0 ? axis + rank : axis) : 0;
}

gboolean
ds_operation_axes (const DsOperation *operation, int operand, int rank, guint64 *axes)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (operation->node, "axes");
  DsList list = ds_operation_items (operation, operand);

  *axes = 0;
  if (attribute)
    {
      for (gsize i = 0; i < attribute->n_ints; i++)
        *axes |= axis_bit (attribute->ints[i], rank);
      return attribute->n_ints > 0;
    }
  if (!ds_operation_has (operation, operand))
    return FALSE;
  if (!ds_list_is_ints (list))
    *axes = G_MAXUINT64;
  for (int i = 0; i < list.length; i++)
    *axes |= axis_bit (list.items[i].constant, rank);
  return list.length != 0;
}

int
ds_operation_find_item (const DsOperation *operation, int axis)
{
  const Onnx__AttributeProto *axes = ds_node_find_attribute (operation->node, "axes");
  const Onnx__AttributeProto *starts = ds_node_find_attribute (operation->node, "starts");
  int axes_input = ds_ports_find (ds_ports_inputs (operation->row), "axes");
  int starts_input = ds_ports_find (ds_ports_inputs (operation->row), "starts");
  int rank = ds_operation_shape (operation, 0).rank;

  if (axes ? axes->n_ints > 0 : has_input (operation->node, axes_input))
    {
      DsList list = ds_operation_items (operation, axes_input);

      for (int i = 0; i < (axes ? (int) axes->n_ints : list.length); i++)
        {
          DsExpr item = axes ? ds_int (axes->ints[i]) : list.items[i];

          if (ds_is (item, axis) || ds_is (item, axis - rank))
            return i;
        }
      return -1;
    }

  DsExpr count = starts ? ds_int ((gint64) starts->n_ints)
                        : ds_shape_dim (ds_operation_shape (operation, starts_input), 0);

  return !ds_is_int (count) || axis < count.constant ? axis : -1;
}

DsRoute
ds_operation_route (const DsOperation *operation, guint input, int axis)
{
  const DsRoute combined = { DS_ROUTE_COMBINED, -1 };
  int operand = find_operand (operation->row, (int) input);

  if (!operation->row || !operation->row->route)
    return (DsRoute){ DS_ROUTE_UNKNOWN, -1 };

  int rank = ds_operation_shape (operation, operand).rank;

  /* What a twin has beside its operands, such as a scale for each channel, has no rank here. */
  if (axis < 0 || axis >= rank)
    return combined;

  DsRoute route = operation->row->route ((DsStart){ operation, operand, axis, rank });

  return route.to >= DS_MAX_RANK || route.to < -1 || (route.to < 0 && ds_route_is_tie (route)) ? combined
                                                                                               : route;
}

static gint64
get_listed (const DsNode *node, const char *name, int index, gint64 fallback)
{
  const Onnx__AttributeProto *list = ds_node_find_attribute (node, name);

  return list && (gsize) index < list->n_ints ? list->ints[index] : fallback;
}

static DsPadding
get_padding (const DsNode *node)
{
  const Onnx__AttributeProto *mode = ds_node_find_attribute (node, "auto_pad");

  if (mode && mode->s.len >= 4 && memcmp (mode->s.data, "SAME", 4) == 0)
    return DS_PADDING_SAME;
  return mode && mode->s.len == 5 && memcmp (mode->s.data, "VALID", 5) == 0 ? DS_PADDING_VALID
                                                                            : DS_PADDING_EXPLICIT;
}

gboolean
ds_operation_slide (const DsOperation *operation, int axis, DsSlide *slide)
{
  const DsNode *node = operation->node;
  int n_axes = ds_operation_shape (operation, 0).rank - 2;
  int index = axis - (ds_node_has_trait (node, DS_TRAIT_CHANNELS_LAST) ? 1 : 2);

  if (!ds_node_has_trait (node, DS_TRAIT_SLIDES) || index < 0 || index >= n_axes)
    return FALSE;

  gint64 kernel = get_listed (node, "kernel_shape", index, 0);

  *slide = (DsSlide){
    .index = index,
    .n_axes = n_axes,
    .kernel = ds_int (kernel),
    .stride = get_listed (node, "strides", index, 1),
    .dilation = get_listed (node, "dilations", index, 1),
    .padding = get_padding (node),
  };
  if (kernel == 0)
    slide->kernel = ds_shape_dim (ds_operation_shape (operation, 1),
                                  index + (operation->row->traits & DS_TRAIT_FILTER_CHANNELS_LAST ? 1 : 2));
  if (slide->padding == DS_PADDING_EXPLICIT)
    {
      slide->head = get_listed (node, "pads", index, 0);
      slide->tail = get_listed (node, "pads", n_axes + index, 0);
    }
  return TRUE;
}
