/* Operators that keep the shape of their first input: functions of one element, activations and casts. */
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/scalar.h"
#include "ops/tensor/tables.h"

typedef DsExpr (*ElementFunction) (DsRule *rule, DsElem result, DsExpr e);

static void
map_elements (DsRule *rule, DsElem result, ElementFunction function)
{
  const DsValue *in = ds_rule_input (rule, 0);
  DsExpr uniform = in->extremes != NULL ? ds_find_uniform (in) : DS_UNKNOWN;

  if (!ds_is_unknown (uniform))
    {
      ds_output_uniform (rule, result, in->shape, function (rule, result, uniform));
      return;
    }

  DsExpr *items = ds_output_with_room (rule, 0, result, in->shape, in->items != NULL);
  int count = items != NULL && in->items != NULL ? ds_shape_count_items (in->shape) : 0;

  for (int i = 0; i < count; i++)
    if (!ds_is_unknown (in->items[i]))
      items[i] = function (rule, result, in->items[i]);
}

/* Defines infer_NAME, which maps each element `e` of type `elem` to FORMULA. */
#define DEFINE_ELEMENTWISE(name, formula)                                                                    \
  static DsExpr name##_element (DsRule *rule, DsElem elem, DsExpr e) { return formula; }                     \
  static void infer_##name (DsRule *rule)                                                                    \
  {                                                                                                          \
    map_elements (rule, ds_rule_input_type (rule, 0), name##_element);                                       \
  }

static DsExpr
is_below (DsRule *rule, DsElem elem, DsExpr a, DsExpr b)
{
  return ds_scalar_apply (rule, DS_OP_LESS, elem, a, b);
}

static DsExpr
complement (DsRule *rule, DsElem elem, DsExpr e)
{
  return ds_scalar_cast (rule, ds_sub (ds_int (-1), e), elem);
}

static DsExpr
negate_element (DsRule *rule, DsElem elem, DsExpr e)
{
  return ds_scalar_cast (rule, ds_neg (e), elem);
}

DEFINE_ELEMENTWISE (abs, ds_scalar_cast (rule, ds_abs (e), elem))
DEFINE_ELEMENTWISE (bitwise_not, complement (rule, elem, e))
DEFINE_ELEMENTWISE (ceil, ds_ceil (e))
DEFINE_ELEMENTWISE (floor, ds_floor (e))
DEFINE_ELEMENTWISE (not, ds_not (e))
DEFINE_ELEMENTWISE (reciprocal, ds_scalar_apply (rule, DS_OP_DIV, elem, ds_int (1), e))
DEFINE_ELEMENTWISE (relu, ds_max (e, ds_int (0)))
DEFINE_ELEMENTWISE (round, ds_round (e))
DEFINE_ELEMENTWISE (sign, ds_sub (is_below (rule, elem, ds_int (0), e), is_below (rule, elem, e, ds_int (0))))
DEFINE_ELEMENTWISE (sqrt, ds_scalar_sqrt (rule, elem, e))

static void
infer_neg (DsRule *rule)
{
  const DsValue *in = ds_rule_input (rule, 0);
  const DsExtremes *old = in->extremes;

  if (old != NULL && in->elem == DS_ELEM_INT64 && old->step != G_MININT64)
    ds_output_extremes (rule, in->elem, in->shape,
                        (DsExtremes){ ds_neg (old->most), ds_neg (old->least), -old->step });
  else
    map_elements (rule, in->elem, negate_element);
}

static DsExpr
cast_element (DsRule *rule, DsElem to, DsExpr e)
{
  DsExpr cast = ds_scalar_cast (rule, e, to);
  gboolean from_real = ds_elem_is_float (ds_rule_input_type (rule, 0));

  /* Only integers wrap around. */
  return from_real && ds_elem_is_integer (to) && ds_is_whole (e) && !ds_same (cast, e) ? DS_UNKNOWN : cast;
}

static gboolean
survives_cast (DsRule *rule, DsExpr e, DsElem to)
{
  /* Past 2^24 some whole numbers are exact in float32, but not those between them. */
  gboolean sparse =
      ds_elem_is_float (to) && ds_is_int (e) && (e.constant > 1 << 24 || e.constant < -(1 << 24));

  return !sparse && ds_is_whole (e) && ds_same (ds_scalar_cast (rule, e, to), e);
}

static void
cast_to (DsRule *rule, DsElem to)
{
  const DsValue *in = ds_rule_input (rule, 0);

  if (in->elem == to
      || (in->extremes != NULL && survives_cast (rule, in->extremes->least, to)
          && survives_cast (rule, in->extremes->most, to)))
    ds_output_reshaped (rule, &(DsValue){ in->kind, to, in->shape, in->items, in->extremes }, in->shape);
  else
    map_elements (rule, to, cast_element);
}

static DsElem
need_type (DsRule *rule, const char *name)
{
  return ds_rule_need_attribute (rule, name) ? ds_rule_type_attribute (rule, name, DS_ELEM_UNKNOWN)
                                             : DS_ELEM_UNKNOWN;
}

/* Before opset 6, `to` is the type's name. */
static void
infer_cast_by_name (DsRule *rule)
{
  g_autofree char *name = g_ascii_strdown (ds_rule_string (rule, "to", ""), -1);
  DsElem to = ds_elem_from_name (name);

  if (to == DS_ELEM_UNKNOWN)
    ds_rule_invalid (rule, _ ("the attribute 'to' must name an element type"));
  cast_to (rule, to);
}

static void
infer_cast (DsRule *rule)
{
  cast_to (rule, need_type (rule, "to"));
}

static void
infer_cast_like (DsRule *rule)
{
  cast_to (rule, ds_rule_input_type (rule, 1));
}

static void
infer_bit_cast (DsRule *rule)
{
  DsElem from = ds_rule_input_type (rule, 0);
  DsElem to = need_type (rule, "to");

  if (from != DS_ELEM_UNKNOWN && to != DS_ELEM_UNKNOWN && ds_elem_bits (from) != ds_elem_bits (to))
    ds_rule_invalid (rule, _ ("%s and %s differ in width"), ds_elem_name (from), ds_elem_name (to));

  if (ds_elem_is_integer (from) && ds_elem_is_integer (to))
    cast_to (rule, to);
  else
    ds_rule_output (rule, 0, to, ds_rule_input_shape (rule, 0));
}

static DsExpr
is_special_element (DsRule *rule, DsElem elem, DsExpr e)
{
  return ds_is_whole (e) ? ds_int (0) : DS_UNKNOWN;
}

/* IsNaN and IsInf. */
static void
infer_is_special (DsRule *rule)
{
  map_elements (rule, DS_ELEM_BOOL, is_special_element);
}

/* Limits `e` by the attribute `name`, or from opset 11 by input `index`. */
static DsExpr
clip_by (DsRule *rule, DsExpr e, const char *name, int index, DsExpr (*limit) (DsExpr, DsExpr))
{
  if (ds_rule_has_input (rule, index))
    return limit (e, ds_rule_input_scalar (rule, index, DS_UNKNOWN));
  return ds_rule_has_attribute (rule, name) ? limit (e, ds_real (ds_rule_float (rule, name, 0))) : e;
}

static DsExpr
clip_element (DsRule *rule, DsElem elem, DsExpr e)
{
  return clip_by (rule, clip_by (rule, e, "min", 1, ds_max), "max", 2, ds_min);
}

static void
infer_clip (DsRule *rule)
{
  const DsValue *in = ds_rule_input (rule, 0);

  if (in->extremes != NULL && ds_elem_is_integer (in->elem))
    ds_output_extremes (rule, in->elem, in->shape,
                        (DsExtremes){ clip_element (rule, in->elem, in->extremes->least),
                                      clip_element (rule, in->elem, in->extremes->most) });
  else
    map_elements (rule, in->elem, clip_element);
}

/* Softmax, LogSoftmax and Hardmax. */
static void
infer_softmax (DsRule *rule)
{
  DsShape shape = ds_rule_input_shape (rule, 0);

  if (!ds_shape_is_empty (shape))
    ds_rule_axis (rule, "axis", ds_rule_opset (rule) < 13 ? 1 : -1, shape.rank);
  ds_infer_like_input (rule);
}

static void
infer_dropout (DsRule *rule)
{
  DsElem mask = ds_rule_opset (rule) < 10 ? ds_rule_input_type (rule, 0) : DS_ELEM_BOOL;

  ds_infer_like_input (rule);
  ds_rule_output (rule, 1, mask, ds_rule_input_shape (rule, 0));
}

static void
infer_identity (DsRule *rule)
{
  ds_rule_output_value (rule, 0, ds_rule_input (rule, 0));
}

static const DsOperator rows[] = {
  { "Abs", 1, "T", NULL, infer_abs, DS_FAMILY_ARITHMETIC },
  { "Acos", 7, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Acosh", 9, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Asin", 7, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Asinh", 9, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Atan", 7, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Atanh", 9, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "BitwiseNot", 18, "T", NULL, infer_bitwise_not, DS_FAMILY_ARITHMETIC },
  { "Ceil", 1, "F", NULL, infer_ceil, DS_FAMILY_ARITHMETIC },
  { "Cos", 7, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Cosh", 9, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Erf", 9, "T", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Exp", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Floor", 1, "F", NULL, infer_floor, DS_FAMILY_ARITHMETIC },
  { "IsInf", 10, "F", NULL, infer_is_special, DS_FAMILY_ARITHMETIC },
  { "IsNaN", 9, "F", NULL, infer_is_special, DS_FAMILY_ARITHMETIC },
  { "Log", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Neg", 1, "T", NULL, infer_neg, DS_FAMILY_ARITHMETIC },
  { "Not", 1, "b", NULL, infer_not, DS_FAMILY_ARITHMETIC },
  { "Reciprocal", 1, "F", NULL, infer_reciprocal, DS_FAMILY_ARITHMETIC },
  { "Round", 11, "F", NULL, infer_round, DS_FAMILY_ARITHMETIC },
  { "Sign", 9, "T", NULL, infer_sign, DS_FAMILY_ARITHMETIC },
  { "Sin", 7, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Sinh", 9, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },
  { "Sqrt", 1, "F", NULL, infer_sqrt, DS_FAMILY_ARITHMETIC },
  { "Tan", 7, "F", NULL, ds_infer_like_input, DS_FAMILY_ARITHMETIC },

  { "Celu", 12, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Clip", 1, "F", NULL, infer_clip, DS_FAMILY_ACTIVATION },
  { "Clip", 11, "T|TT", NULL, infer_clip, DS_FAMILY_ACTIVATION },
  { "Elu", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Gelu", 20, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "HardSigmoid", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "HardSwish", 14, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Hardmax", 1, "F", NULL, infer_softmax, DS_FAMILY_ACTIVATION },
  { "LeakyRelu", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "LogSoftmax", 1, "F", NULL, infer_softmax, DS_FAMILY_ACTIVATION },
  { "Mish", 18, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Relu", 1, "T", NULL, infer_relu, DS_FAMILY_ACTIVATION },
  { "Selu", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Shrink", 9, "T", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Sigmoid", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Softmax", 1, "F", NULL, infer_softmax, DS_FAMILY_ACTIVATION },
  { "Softplus", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Softsign", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Swish", 24, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "Tanh", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },
  { "ThresholdedRelu", 1, "F", NULL, ds_infer_like_input, DS_FAMILY_ACTIVATION },

  { "BitCast", 26, "T", NULL, infer_bit_cast, DS_FAMILY_OTHER },
  { "Cast", 1, "T", NULL, infer_cast_by_name, DS_FAMILY_OTHER },
  { "Cast", 6, "T", NULL, infer_cast, DS_FAMILY_OTHER },
  { "CastLike", 15, "TU", NULL, infer_cast_like, DS_FAMILY_OTHER },
  { "Dropout", 1, "F", NULL, infer_dropout, DS_FAMILY_OTHER },
  { "Dropout", 12, "F|Gb", NULL, infer_dropout, DS_FAMILY_OTHER },
  { "Identity", 1, ".", NULL, infer_identity, DS_FAMILY_OTHER },

  { NULL },
};

const DsOperatorTable ds_unary_table = { "", rows };
