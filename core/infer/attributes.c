/* The rule context: attributes and axes. */
#include "infer/state.h"
#include "model/numbers.h"

#define ATTRIBUTE_TYPE(name) ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##name

/* Files of IR 1 state no type, so the field that is set tells it. */
static int
attribute_type (const Onnx__AttributeProto *attribute)
{
  if (attribute->type != ATTRIBUTE_TYPE (UNDEFINED))
    return (int) attribute->type;
  if (attribute->has_i)
    return ATTRIBUTE_TYPE (INT);
  if (attribute->has_f)
    return ATTRIBUTE_TYPE (FLOAT);
  if (attribute->has_s)
    return ATTRIBUTE_TYPE (STRING);
  if (attribute->t)
    return ATTRIBUTE_TYPE (TENSOR);
  if (attribute->n_floats)
    return ATTRIBUTE_TYPE (FLOATS);
  return attribute->n_strings ? ATTRIBUTE_TYPE (STRINGS) : ATTRIBUTE_TYPE (INTS);
}

/* `expected` names the types for people. */
static const Onnx__AttributeProto *
find_typed (DsRule *rule, const char *name, int type, int other_type, const char *expected)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (rule->node, name);

  if (!attribute || attribute_type (attribute) == type || attribute_type (attribute) == other_type)
    return attribute;
  /* Translators: the second is a type such as "an integer". */
  ds_rule_invalid (rule, _ ("its attribute %s must be %s"), name, _ (expected));
  return NULL;
}

static const char *
copy_text (DsRule *rule, ProtobufCBinaryData text)
{
  g_autofree char *valid = g_utf8_make_valid (text.len ? (const char *) text.data : "", (gssize) text.len);

  return ds_arena_strdup (rule->analysis->arena, valid);
}

gboolean
ds_rule_has_attribute (DsRule *rule, const char *name)
{
  return ds_node_find_attribute (rule->node, name) != NULL;
}

gboolean
ds_rule_need_attribute (DsRule *rule, const char *name)
{
  if (ds_rule_has_attribute (rule, name))
    return TRUE;
  ds_rule_invalid (rule, _ ("it lacks the attribute %s"), name);
  return FALSE;
}

gint64
ds_rule_int (DsRule *rule, const char *name, gint64 fallback)
{
  const Onnx__AttributeProto *attribute =
      find_typed (rule, name, ATTRIBUTE_TYPE (INT), -1, N_ ("an integer"));

  return attribute ? attribute->i : fallback;
}

double
ds_rule_float (DsRule *rule, const char *name, double fallback)
{
  const Onnx__AttributeProto *attribute = find_typed (rule, name, ATTRIBUTE_TYPE (FLOAT), -1, N_ ("a float"));

  return attribute ? attribute->f : fallback;
}

const char *
ds_rule_string (DsRule *rule, const char *name, const char *fallback)
{
  const Onnx__AttributeProto *attribute =
      find_typed (rule, name, ATTRIBUTE_TYPE (STRING), -1, N_ ("a string"));

  return attribute ? copy_text (rule, attribute->s) : fallback;
}

DsElem
ds_rule_type_attribute (DsRule *rule, const char *name, DsElem fallback)
{
  gint64 number = ds_rule_int (rule, name, 0);
  DsElem elem = ds_elem_from_number (number);

  if (number == 0)
    return fallback;
  if (!elem)
    ds_rule_invalid (rule, _ ("its attribute %s is %s, which is no element type"), name,
                     ds_rule_print (rule, ds_int (number)));
  return elem;
}

DsList
ds_rule_numbers (DsRule *rule, const char *name)
{
  const Onnx__AttributeProto *attribute =
      find_typed (rule, name, ATTRIBUTE_TYPE (INTS), ATTRIBUTE_TYPE (FLOATS), N_ ("a list of numbers"));
  gboolean are_ints;
  DsExpr *items;
  int length;

  if (!attribute)
    return (DsList){ -1, NULL };
  are_ints = attribute_type (attribute) == ATTRIBUTE_TYPE (INTS);
  length = (int) (are_ints ? attribute->n_ints : attribute->n_floats);
  items = ds_arena_array (rule->analysis->arena, DsExpr, MAX (length, 1));
  for (int i = 0; i < length; i++)
    items[i] = are_ints ? ds_int (attribute->ints[i]) : ds_real (attribute->floats[i]);
  return (DsList){ length, items };
}

gint64
ds_rule_attribute_length (DsRule *rule, const char *name)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (rule->node, name);

  if (!attribute)
    return -1;
  switch (attribute_type (attribute))
    {
    case ATTRIBUTE_TYPE (TENSOR):
      return attribute->t ? ds_tensor_proto_count (attribute->t) : 0;
    case ATTRIBUTE_TYPE (INTS):
      return (gint64) attribute->n_ints;
    case ATTRIBUTE_TYPE (FLOATS):
      return (gint64) attribute->n_floats;
    case ATTRIBUTE_TYPE (STRINGS):
      return (gint64) attribute->n_strings;
    default:
      return 0;
    }
}

const char *
ds_rule_string_at (DsRule *rule, const char *name, int index)
{
  const Onnx__AttributeProto *attribute =
      find_typed (rule, name, ATTRIBUTE_TYPE (STRINGS), -1, N_ ("a list of strings"));

  if (!attribute || index < 0 || (gsize) index >= attribute->n_strings)
    return NULL;
  return copy_text (rule, attribute->strings[index]);
}

const DsValue *
ds_rule_value_attribute (DsRule *rule, const char *name)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (rule->node, name);
  DsArena *arena = rule->analysis->arena;
  g_auto (DsDataFiles) files = { rule->analysis->model };

  if (!attribute)
    return NULL;
  if (attribute->t)
    return ds_constant_read (arena, &files, attribute->t).value;
  if (attribute->sparse_tensor)
    return ds_constant_read_sparse (arena, attribute->sparse_tensor).value;
  if (attribute->tp)
    return ds_value_from_stated (arena, ds_stated_type_new (arena, attribute->tp));
  ds_rule_invalid (rule, _ ("its attribute %s must be %s"), name, _ ("a tensor or a type"));
  return NULL;
}

gboolean
ds_rule_list (DsRule *rule, const char *name, int index, DsList *list)
{
  if (ds_rule_has_input (rule, index))
    {
      *list = ds_rule_input_items (rule, index);
      return TRUE;
    }

  DsList stated = name ? ds_rule_numbers (rule, name) : (DsList){ -1, NULL };

  if (stated.length >= 0)
    *list = stated;
  return stated.length >= 0;
}

int
ds_rule_check_axis (DsRule *rule, gint64 axis, int rank)
{
  if (rank < 0)
    return -1;
  if (axis >= -rank && axis < rank)
    return (int) (axis < 0 ? axis + rank : axis);
  ds_rule_conflict (rule, _ ("axis %s is outside rank %d"), ds_rule_print (rule, ds_int (axis)), rank);
  return -1;
}

int
ds_rule_axis (DsRule *rule, const char *name, gint64 fallback, int rank)
{
  return ds_rule_check_axis (rule, ds_rule_int (rule, name, fallback), rank);
}
