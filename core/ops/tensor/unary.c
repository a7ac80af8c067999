/* Operators that keep the shape of their first input: functions of one element, activations and casts. */
#include "ops/routes.h"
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

static DsRoute
route_cast_like (DsStart start)
{
  return start.operand == 0 ? ds_kept (start.axis) : DS_IGNORED;
}

static const DsOperator rows[] = {
  { "Abs", 1, "T", "X -> Y", infer_abs, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Gives the absolute value of each element.") },
  { "Acos", 7, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the inverse cosine of each element.") },
  { "Acosh", 9, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the inverse hyperbolic cosine of each element.") },
  { "Asin", 7, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the inverse sine of each element.") },
  { "Asinh", 9, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the inverse hyperbolic sine of each element.") },
  { "Atan", 7, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the inverse tangent of each element.") },
  { "Atanh", 9, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the inverse hyperbolic tangent of each element.") },
  { "BitwiseNot", 18, "T", "X -> Y", infer_bitwise_not, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Flips every bit.") },
  { "Ceil", 1, "F", "X -> Y", infer_ceil, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Rounds each element up.") },
  { "Cos", 7, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the cosine of each element.") },
  { "Cosh", 9, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the hyperbolic cosine of each element.") },
  { "Erf", 9, "T", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the error function of each element.") },
  { "Exp", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Raises e to the power of each element.") },
  { "Floor", 1, "F", "X -> Y", infer_floor, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Rounds each element down.") },
  { "IsInf", 10, "F", "X -> Y", infer_is_special, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Is true where an element is infinite."), "detect_negative=1 detect_positive=1" },
  { "IsNaN", 9, "F", "X -> Y", infer_is_special, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Is true where an element is not a number.") },
  { "Log", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_FIRST_POSITIVE, N_ ("Gives the natural logarithm of each element.") },
  { "Neg", 1, "T", "X -> Y", infer_neg, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Changes the sign of each element.") },
  { "Not", 1, "b", "X -> Y", infer_not, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Swaps true and false.") },
  { "Reciprocal", 1, "F", "X -> Y", infer_reciprocal, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_FIRST_POSITIVE, N_ ("Divides 1 by each element.") },
  { "Round", 11, "F", "X -> Y", infer_round, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Rounds each element to the nearest integer, and halves to the even one.") },
  { "Sign", 9, "T", "input -> output", infer_sign, DS_FAMILY_ARITHMETIC, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Gives -1, 0 or 1, by the sign of each element.") },
  { "Sin", 7, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the sine of each element.") },
  { "Sinh", 9, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the hyperbolic sine of each element.") },
  { "Sqrt", 1, "F", "X -> Y", infer_sqrt, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_FIRST_POSITIVE, N_ ("Gives the square root of each element.") },
  { "Tan", 7, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ARITHMETIC, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the tangent of each element.") },

  { "Celu", 12, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE,
    N_ ("Keeps positive elements, and bends negative ones towards -alpha with no kink at 0."), "alpha=1" },
  { "Clip", 1, "F", "input -> output", infer_clip, DS_FAMILY_ACTIVATION, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Holds each element between two bounds.") },
  { "Clip", 6, .defaults = "max=3.402823e+38 min=-3.402823e+38" },
  { "Clip", 11, "T|TT", "input min max -> output", .defaults = "" },
  { "Elu", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Keeps positive elements, and bends negative ones towards -alpha."), "alpha=1" },
  { "Gelu", 20, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE,
    N_ ("Weights each element by the normal distribution's share below it: a smooth Relu."),
    "approximate=none" },
  { "HardSigmoid", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives alpha·x + beta, held between 0 and 1."), "alpha=0.2 beta=0.5" },
  { "HardSwish", 14, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Multiplies each element by its hard sigmoid.") },
  { "Hardmax", 1, "F", "input -> output", infer_softmax, DS_FAMILY_ACTIVATION, ds_route_softmax, 0,
    N_ ("Gives 1 at the largest element along an axis, and 0 elsewhere."), "axis=1" },
  { "Hardmax", 13, .defaults = "axis=-1" },
  { "LeakyRelu", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Multiplies negative elements by alpha."), "alpha=0.01" },
  { "LogSoftmax", 1, "F", "input -> output", infer_softmax, DS_FAMILY_ACTIVATION, ds_route_softmax, 0,
    N_ ("Turns scores along an axis into logarithms of probabilities."), "axis=1" },
  { "LogSoftmax", 13, .defaults = "axis=-1" },
  { "Mish", 18, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives x·tanh(softplus(x)): a smooth Relu.") },
  { "Relu", 1, "T", "X -> Y", infer_relu, DS_FAMILY_ACTIVATION, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Replaces negative elements by 0.") },
  { "Selu", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first, DS_TRAIT_ELEMENTWISE,
    N_ ("Applies Elu, and multiplies by gamma.") },
  { "Selu", 6, .defaults = "alpha=1.673263 gamma=1.050701" },
  { "Shrink", 9, "T", "input -> output", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Clears elements near 0, and moves the others towards it by a bias."),
    "bias=0 lambd=0.5" },
  { "Sigmoid", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Squeezes each element between 0 and 1.") },
  { "Softmax", 1, "F", "input -> output", infer_softmax, DS_FAMILY_ACTIVATION, ds_route_softmax,
    DS_TRAIT_SOFTMAX, N_ ("Turns scores along an axis into probabilities that add up to 1."), "axis=1" },
  { "Softmax", 13, .defaults = "axis=-1" },
  { "Softplus", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives log(1 + exp(x)): a smooth Relu.") },
  { "Softsign", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives x/(1 + abs(x)), which lies between -1 and 1.") },
  { "Swish", 24, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives x·sigmoid(alpha·x): a smooth Relu."), "alpha=1" },
  { "Tanh", 1, "F", "input -> output", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Gives the hyperbolic tangent of each element, which lies between -1 and 1.") },
  { "ThresholdedRelu", 1, "F", "X -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Keeps elements above alpha, and replaces the others by 0."), "alpha=1" },

  { "BitCast", 26, "T", "input -> output", infer_bit_cast, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Reads the same bits as another element type.") },
  { "Cast", 1, "T", "input -> output", infer_cast_by_name, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_CONVERTS, N_ ("Converts each element to another type.") },
  { "Cast", 6, .infer = infer_cast },
  { "Cast", 19, .defaults = "saturate=1" },
  { "Cast", 24, .defaults = "round_mode=up saturate=1" },
  { "CastLike", 15, "TU", "input target_type -> output", infer_cast_like, DS_FAMILY_OTHER, route_cast_like,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_CONVERTS, N_ ("Converts each element to the type of another tensor.") },
  { "CastLike", 19, .defaults = "saturate=1" },
  { "CastLike", 24, .defaults = "round_mode=up saturate=1" },
  { "Dropout", 1, "F", "data -> output mask", infer_dropout, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Clears random elements in training, and otherwise passes its input on."),
    "ratio=0.5" },
  { "Dropout", 12, "F|Gb", "data ratio training_mode -> output mask", .defaults = "",
    .traits = DS_TRAIT_RANDOM | DS_TRAIT_INTEGER_SEED },
  { "Identity", 1, ".", "input -> output", infer_identity, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_COPIES, N_ ("Passes its input on.") },

  { NULL },
};

const DsOperatorTable ds_unary_table = { "", rows };
