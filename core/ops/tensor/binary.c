/* Operators that broadcast their inputs together and combine them element by element. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/scalar.h"
#include "ops/tensor/tables.h"

#include <string.h>

/* The elements of `value` once it is broadcast to `shape`, which has room for items. */
static void
spread (const DsValue *value, DsShape shape, DsExpr *items)
{
  DsIndexMap map;

  if (ds_has_items (value) && ds_index_map_init_broadcast (&map, value->shape, shape))
    {
      ds_index_map_read (&map, value->items, DS_UNKNOWN, items);
      return;
    }

  DsExpr uniform = ds_find_uniform (value);

  for (int i = ds_shape_count_items (shape) - 1; i >= 0; i--)
    items[i] = uniform;
}

/* Whether broadcasting pairs every element of one with every element of the other. */
static gboolean
are_independent (DsShape a, DsShape b)
{
  for (int i = 1; i <= MIN (a.rank, b.rank); i++)
    if (!ds_is (a.dims[a.rank - i], 1) && !ds_is (b.dims[b.rank - i], 1))
      return FALSE;
  return a.rank >= 0 && b.rank >= 0;
}

static gint64
scale_step (gint64 step, DsExpr factor)
{
  DsExpr scaled = ds_mul (ds_int (step), factor);

  return ds_is_int (scaled) ? scaled.constant : 0;
}

/* The extremes over all pairs of integers, before any wrap-around. The step holds if `b` is one element. */
static DsExtremes
combine_extremes (DsScalarOp operation, DsExtremes a, DsExtremes b)
{
  DsExpr factor = ds_same (b.least, b.most) ? b.least : DS_UNKNOWN;

  switch (operation)
    {
    case DS_OP_ADD:
      return (DsExtremes){ ds_add (a.least, b.least), ds_add (a.most, b.most), a.step };
    case DS_OP_SUB:
      return (DsExtremes){ ds_sub (a.least, b.most), ds_sub (a.most, b.least), a.step };
    case DS_OP_MIN:
      return (DsExtremes){ ds_min (a.least, b.least), ds_min (a.most, b.most) };
    case DS_OP_MAX:
      return (DsExtremes){ ds_max (a.least, b.least), ds_max (a.most, b.most) };
    case DS_OP_MUL:
      if (ds_proves_at_least (factor, 0))
        return (DsExtremes){ ds_mul (a.least, factor), ds_mul (a.most, factor), scale_step (a.step, factor) };
      if (ds_proves_at_least (ds_neg (factor), 0))
        return (DsExtremes){ ds_mul (a.most, factor), ds_mul (a.least, factor), scale_step (a.step, factor) };
      break;
    case DS_OP_DIV:
      if (ds_proves_at_least (factor, 1))
        return (DsExtremes){ ds_truncdiv (a.least, factor), ds_truncdiv (a.most, factor) };
      break;
    default:
      break;
    }
  return (DsExtremes){ DS_UNKNOWN, DS_UNKNOWN };
}

/* For a result with too many elements to follow one by one. */
static DsExtremes
find_result_extremes (DsRule *rule, DsScalarOp operation, const DsValue *a, const DsValue *b)
{
  DsExtremes none = { DS_UNKNOWN, DS_UNKNOWN }, x, y;

  if (!ds_find_extremes (a, &x) || !ds_find_extremes (b, &y))
    return none;

  gboolean a_is_uniform = ds_same (x.least, x.most), b_is_uniform = ds_same (y.least, y.most);

  if (a_is_uniform && b_is_uniform)
    {
      DsExpr element = ds_scalar_apply (rule, operation, a->elem, x.least, y.least);

      return (DsExtremes){ element, element };
    }
  if (a_is_uniform && (operation == DS_OP_ADD || operation == DS_OP_MUL))
    return find_result_extremes (rule, operation, b, a);
  if (!ds_elem_is_integer (a->elem)
      || !(a_is_uniform || b_is_uniform || are_independent (a->shape, b->shape)))
    return none;

  DsExtremes result = combine_extremes (operation, x, y);

  if (ds_shape_count_items (b->shape) != 1)
    result.step = 0;
  return ds_same (ds_scalar_cast (rule, result.least, a->elem), result.least)
                 && ds_same (ds_scalar_cast (rule, result.most, a->elem), result.most)
             ? result
             : none;
}

static void
output_combined (DsRule *rule, DsScalarOp operation, const DsValue *a, const DsValue *b, DsShape shape)
{
  DsElem elem = a->elem != DS_ELEM_UNKNOWN || operation == DS_OP_POW ? a->elem : b->elem;
  DsElem result = operation >= DS_OP_EQUAL ? DS_ELEM_BOOL : elem;
  gboolean one_decides = operation == DS_OP_AND || operation == DS_OP_OR;
  gboolean known =
      one_decides ? ds_has_contents (a) || ds_has_contents (b) : ds_has_contents (a) && ds_has_contents (b);

  if (known && (a->extremes != NULL || b->extremes != NULL || ds_shape_count_items (shape) < 0))
    {
      ds_output_extremes (rule, result, shape, find_result_extremes (rule, operation, a, b));
      return;
    }

  DsExpr *items = ds_output_with_room (rule, 0, result, shape, known);
  DsExpr others[DS_MAX_ITEMS];

  if (items == NULL)
    return;

  spread (a, shape, items);
  spread (b, shape, others);
  for (int i = ds_shape_count_items (shape) - 1; i >= 0; i--)
    items[i] = ds_scalar_apply (rule, operation, elem, items[i], others[i]);
}

/* Before opset 7, only the second input grows, only if `broadcast` is set, and it lines up at `axis`. */
static void
combine_legacy (DsRule *rule, DsScalarOp operation)
{
  const DsValue *a = ds_rule_input (rule, 0);
  DsValue b = *ds_rule_input (rule, 1);
  DsShape shape = ds_rule_input_shape (rule, 0);

  if (!ds_rule_int (rule, "broadcast", 0))
    {
      output_combined (rule, operation, a, &b, ds_need_same_shape (rule, shape, b.shape));
      return;
    }

  int axis = ds_rule_has_attribute (rule, "axis") ? ds_rule_axis (rule, "axis", 0, shape.rank) : -1;

  if (axis >= 0 && b.shape.rank >= 0 && axis + b.shape.rank < shape.rank)
    {
      DsShape padded = ds_rule_new_shape (rule, shape.rank - axis);

      for (int i = 0; i < padded.rank; i++)
        padded.dims[i] = i < b.shape.rank ? b.shape.dims[i] : ds_int (1);
      b.shape = padded;
    }
  ds_rule_broadcast_to (rule, b.shape, shape);
  output_combined (rule, operation, a, &b, shape);
}

static DsShape
broadcast_inputs (DsRule *rule)
{
  DsShape shape = ds_rule_input_shape (rule, 0);

  for (int i = 1; i < ds_rule_n_inputs (rule); i++)
    shape = ds_rule_broadcast (rule, shape, ds_rule_input_shape (rule, i));
  return shape;
}

static void
combine (DsRule *rule, DsScalarOp operation)
{
  if (ds_rule_opset (rule) < 7)
    combine_legacy (rule, operation);
  else
    output_combined (rule, operation, ds_rule_input (rule, 0), ds_rule_input (rule, 1),
                     broadcast_inputs (rule));
}

/* Before opset 8, the operators with any number of inputs do not broadcast. */
static DsShape
variadic_shape (DsRule *rule)
{
  if (ds_rule_opset (rule) >= 8)
    return broadcast_inputs (rule);

  DsShape shape = ds_rule_input_shape (rule, 0);

  for (int i = 1; i < ds_rule_n_inputs (rule); i++)
    shape = ds_need_same_shape (rule, shape, ds_rule_input_shape (rule, i));
  return shape;
}

/* Gives the result's items, if it has any. */
static DsExpr *
fold_inputs (DsRule *rule, DsScalarOp operation, DsShape shape)
{
  DsElem elem = DS_ELEM_UNKNOWN;
  gboolean known = TRUE;

  for (int i = 0; i < ds_rule_n_inputs (rule); i++)
    {
      elem = elem != DS_ELEM_UNKNOWN ? elem : ds_rule_input_type (rule, i);
      known = known && ds_has_contents (ds_rule_input (rule, i));
    }

  DsExpr *items = ds_output_with_room (rule, 0, elem, shape, known);
  DsExpr others[DS_MAX_ITEMS];

  if (items == NULL)
    return NULL;

  spread (ds_rule_input (rule, 0), shape, items);
  for (int k = 1; k < ds_rule_n_inputs (rule); k++)
    {
      spread (ds_rule_input (rule, k), shape, others);
      for (int i = ds_shape_count_items (shape) - 1; i >= 0; i--)
        items[i] = ds_scalar_apply (rule, operation, elem, items[i], others[i]);
    }
  return items;
}

static void
combine_all (DsRule *rule, DsScalarOp operation)
{
  DsShape shape = variadic_shape (rule);

  if (ds_rule_n_inputs (rule) == 2)
    output_combined (rule, operation, ds_rule_input (rule, 0), ds_rule_input (rule, 1), shape);
  else
    fold_inputs (rule, operation, shape);
}

#define DEFINE_COMBINATION(name, how, operation)                                                             \
  static void infer_##name (DsRule *rule) { how (rule, operation); }

DEFINE_COMBINATION (add, combine, DS_OP_ADD)
DEFINE_COMBINATION (and, combine, DS_OP_AND)
DEFINE_COMBINATION (bitwise_and, combine, DS_OP_BIT_AND)
DEFINE_COMBINATION (bitwise_or, combine, DS_OP_BIT_OR)
DEFINE_COMBINATION (bitwise_xor, combine, DS_OP_BIT_XOR)
DEFINE_COMBINATION (div, combine, DS_OP_DIV)
DEFINE_COMBINATION (equal, combine, DS_OP_EQUAL)
DEFINE_COMBINATION (greater, combine, DS_OP_GREATER)
DEFINE_COMBINATION (greater_or_equal, combine, DS_OP_GREATER_OR_EQUAL)
DEFINE_COMBINATION (less, combine, DS_OP_LESS)
DEFINE_COMBINATION (less_or_equal, combine, DS_OP_LESS_OR_EQUAL)
DEFINE_COMBINATION (max, combine_all, DS_OP_MAX)
DEFINE_COMBINATION (min, combine_all, DS_OP_MIN)
DEFINE_COMBINATION (mul, combine, DS_OP_MUL)
DEFINE_COMBINATION (or, combine, DS_OP_OR)
DEFINE_COMBINATION (pow, combine, DS_OP_POW)
DEFINE_COMBINATION (sub, combine, DS_OP_SUB)
DEFINE_COMBINATION (sum, combine_all, DS_OP_ADD)
DEFINE_COMBINATION (xor, combine, DS_OP_XOR)

static void
infer_mod (DsRule *rule)
{
  combine (rule, ds_rule_int (rule, "fmod", 0) ? DS_OP_FMOD : DS_OP_MOD);
}

static void
infer_bit_shift (DsRule *rule)
{
  const char *direction = ds_rule_string (rule, "direction", "");
  gboolean left = strcmp (direction, "LEFT") == 0;

  if (!left && strcmp (direction, "RIGHT") != 0)
    ds_rule_invalid (rule, _ ("the attribute 'direction' must be LEFT or RIGHT"));
  combine (rule, left ? DS_OP_SHIFT_LEFT : DS_OP_SHIFT_RIGHT);
}

static void
infer_mean (DsRule *rule)
{
  DsShape shape = variadic_shape (rule);
  DsElem elem = ds_rule_input_type (rule, 0);
  DsExpr *items = fold_inputs (rule, DS_OP_ADD, shape);

  if (items == NULL)
    return;

  /* ONNX Runtime multiplies by the reciprocal. */
  DsExpr weight = ds_scalar_apply (rule, DS_OP_DIV, elem, ds_int (1), ds_int (ds_rule_n_inputs (rule)));

  for (int i = ds_shape_count_items (shape) - 1; i >= 0; i--)
    items[i] = ds_scalar_apply (rule, DS_OP_MUL, elem, items[i], weight);
}

static void
infer_prelu (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsShape out = broadcast_inputs (rule);
  gboolean grows = in.rank >= 0 && out.rank > in.rank;

  for (int i = 0; i < in.rank && in.rank == out.rank; i++)
    grows = grows || (ds_is (in.dims[i], 1) && ds_is_int (out.dims[i]) && !ds_is (out.dims[i], 1));
  if (grows)
    ds_rule_portability (rule, N_ ("the slope makes the input grow"));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static DsExpr
choose (DsExpr condition, DsExpr then, DsExpr otherwise)
{
  if (ds_is_int (condition))
    return condition.constant ? then : otherwise;
  return ds_same (then, otherwise) ? then : ds_select (condition, then, otherwise);
}

static void
infer_where (DsRule *rule)
{
  const DsValue *condition = ds_rule_input (rule, 0);
  const DsValue *then = ds_rule_input (rule, 1);
  const DsValue *otherwise = ds_rule_input (rule, 2);
  DsElem elem = then->elem != DS_ELEM_UNKNOWN ? then->elem : otherwise->elem;
  DsShape shape = broadcast_inputs (rule);
  gboolean known = ds_has_contents (condition) && (ds_has_contents (then) || ds_has_contents (otherwise));

  if (known && ds_shape_count_items (shape) < 0)
    {
      ds_output_uniform (
          rule, elem, shape,
          choose (ds_find_uniform (condition), ds_find_uniform (then), ds_find_uniform (otherwise)));
      return;
    }

  DsExpr *items = ds_output_with_room (rule, 0, elem, shape, known);
  DsExpr conditions[DS_MAX_ITEMS], others[DS_MAX_ITEMS];

  if (items == NULL)
    return;

  spread (condition, shape, conditions);
  spread (then, shape, items);
  spread (otherwise, shape, others);
  for (int i = ds_shape_count_items (shape) - 1; i >= 0; i--)
    items[i] = choose (conditions[i], items[i], others[i]);
}

static const DsOperator rows[] = {
  { "Add", 1, "TT", "A B -> C", infer_add, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_ADDS, N_ ("Adds two tensors, element by element.") },
  { "And", 1, "bb", "A B -> C", infer_and, DS_FAMILY_ARITHMETIC, ds_route_broadcast, DS_TRAITS_BROADCAST,
    N_ ("Is true where both inputs are true.") },
  { "BitShift", 11, "TT", "X Y -> Z", infer_bit_shift, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Shifts the bits of each integer to the left or to the right.") },
  { "BitwiseAnd", 18, "TT", "A B -> C", infer_bitwise_and, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Keeps the bits that are set in both inputs.") },
  { "BitwiseOr", 18, "TT", "A B -> C", infer_bitwise_or, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Keeps the bits that are set in either input.") },
  { "BitwiseXor", 18, "TT", "A B -> C", infer_bitwise_xor, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Keeps the bits that are set in just one input.") },
  { "Div", 1, "TT", "A B -> C", infer_div, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_DIVIDES | DS_TRAIT_SCALES,
    N_ ("Divides, element by element. Integers round towards zero.") },
  { "Equal", 1, "TT", "A B -> C", infer_equal, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_EQUATES, N_ ("Is true where A equals B.") },
  { "Greater", 1, "TT", "A B -> C", infer_greater, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_ORDERS, N_ ("Is true where A is above B.") },
  { "GreaterOrEqual", 12, "TT", "A B -> C", infer_greater_or_equal, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_ORDERS, N_ ("Is true where A is at least B.") },
  { "Less", 1, "TT", "A B -> C", infer_less, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_ORDERS, N_ ("Is true where A is below B.") },
  { "LessOrEqual", 12, "TT", "A B -> C", infer_less_or_equal, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_ORDERS, N_ ("Is true where A is at most B.") },
  { "Max", 1, "T*", "data_0* -> max", infer_max, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Takes the largest of its inputs at each place.") },
  { "Mean", 1, "F*", "data_0* -> mean", infer_mean, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Averages its inputs at each place.") },
  { "Min", 1, "T*", "data_0* -> min", infer_min, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Takes the smallest of its inputs at each place.") },
  { "Mod", 10, "TT", "A B -> C", infer_mod, DS_FAMILY_ARITHMETIC, ds_route_broadcast, DS_TRAITS_BROADCAST,
    N_ ("Gives the remainder of each division."), "fmod=0" },
  { "Mul", 1, "TT", "A B -> C", infer_mul, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_SCALES, N_ ("Multiplies two tensors, element by element.") },
  { "Or", 1, "bb", "A B -> C", infer_or, DS_FAMILY_ARITHMETIC, ds_route_broadcast, DS_TRAITS_BROADCAST,
    N_ ("Is true where either input is true.") },
  { "PRelu", 1, "TT", "X slope -> Y", ds_infer_like_input, DS_FAMILY_ACTIVATION, ds_route_first, 0,
    N_ ("Multiplies negative elements by a learned slope.") },
  { "PRelu", 7, .infer = infer_prelu, .route = ds_route_broadcast, .traits = DS_TRAITS_BROADCAST },
  { "Pow", 1, "FF", "X Y -> Z", infer_pow, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST | DS_TRAIT_FIRST_POSITIVE, N_ ("Raises each element of X to the power in Y.") },
  { "Pow", 12, "TU" },
  { "Sub", 1, "TT", "A B -> C", infer_sub, DS_FAMILY_ARITHMETIC, ds_route_broadcast, DS_TRAITS_BROADCAST,
    N_ ("Subtracts B from A, element by element.") },
  { "Sum", 1, "F*", "data_0* -> sum", infer_sum, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Adds up its inputs at each place.") },
  { "Where", 9, "bTT", "condition X Y -> output", infer_where, DS_FAMILY_ARITHMETIC, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Takes X where the condition is true, and Y elsewhere.") },
  { "Xor", 1, "bb", "A B -> C", infer_xor, DS_FAMILY_ARITHMETIC, ds_route_broadcast, DS_TRAITS_BROADCAST,
    N_ ("Is true where just one input is true.") },
  { NULL },
};

const DsOperatorTable ds_binary_table = { "", rows };
