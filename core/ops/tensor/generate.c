/* Operators that make a tensor from attributes, sizes or chance. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/scalar.h"
#include "ops/tensor/shared.h"
#include "ops/tensor/tables.h"

static void
output_list_attribute (DsRule *rule, const char *name, DsElem elem)
{
  DsShape shape = DS_SHAPE (ds_int (ds_rule_attribute_length (rule, name)));
  DsExpr *items = ds_output_with_room (rule, 0, elem, shape, elem != DS_ELEM_STRING);
  DsList list = items != NULL ? ds_rule_numbers (rule, name) : (DsList){ 0 };

  for (int i = 0; i < list.length; i++)
    items[i] = list.items[i];
}

static void
infer_constant (DsRule *rule)
{
  const DsValue *value = ds_rule_value_attribute (rule, "value");

  if (value != NULL)
    ds_rule_output_value (rule, 0, value);
  else if ((value = ds_rule_value_attribute (rule, "sparse_value")) != NULL)
    ds_output_reshaped (rule, value, value->shape);
  else if (ds_rule_has_attribute (rule, "value_int"))
    ds_output_uniform (rule, DS_ELEM_INT64, DS_SCALAR, ds_int (ds_rule_int (rule, "value_int", 0)));
  else if (ds_rule_has_attribute (rule, "value_float"))
    ds_output_uniform (rule, DS_ELEM_FLOAT, DS_SCALAR, ds_real (ds_rule_float (rule, "value_float", 0)));
  else if (ds_rule_has_attribute (rule, "value_string"))
    ds_rule_output (rule, 0, DS_ELEM_STRING, DS_SCALAR);
  else if (ds_rule_attribute_length (rule, "value_ints") >= 0)
    output_list_attribute (rule, "value_ints", DS_ELEM_INT64);
  else if (ds_rule_attribute_length (rule, "value_floats") >= 0)
    output_list_attribute (rule, "value_floats", DS_ELEM_FLOAT);
  else if (ds_rule_attribute_length (rule, "value_strings") >= 0)
    output_list_attribute (rule, "value_strings", DS_ELEM_STRING);
  else
    ds_rule_need_attribute (rule, "value");
}

static void
infer_constant_of_shape (DsRule *rule)
{
  const DsValue *value = ds_rule_value_attribute (rule, "value");
  DsShape shape = ds_need_sizes (rule, ds_rule_input_items (rule, 0));

  if (value == NULL)
    {
      ds_output_uniform (rule, DS_ELEM_FLOAT, shape, ds_int (0));
      return;
    }

  if (ds_shape_count_items (value->shape) != 1)
    ds_rule_invalid (rule, _ ("the attribute 'value' must have one element"));
  ds_output_uniform (rule, value->elem, shape, ds_find_uniform (value));
}

/* ONNX Runtime subtracts in the element type, and divides in double. */
static DsExpr
count_range (DsRule *rule, DsElem elem, DsExpr start, DsExpr limit, DsExpr delta)
{
  DsExpr span =
      ds_elem_is_float (elem) ? ds_scalar_apply (rule, DS_OP_SUB, elem, limit, start) : ds_sub (limit, start);
  DsExpr count = ds_is_whole (span) && ds_is_whole (delta) ? ds_ceildiv (span, delta)
                                                           : ds_ceil (ds_real_div (span, delta, DS_FLOAT64));

  return ds_max (count, ds_int (0));
}

/* Whether adding up the steps is exact, as it is for whole numbers that the type holds. */
static gboolean
is_exact_progression (DsElem elem, DsExpr start, DsExpr limit, DsExpr delta)
{
  gint64 exact = 1 << 24;

  if (!ds_is_int (delta) || !ds_is_whole (start) || !ds_is_whole (limit))
    return FALSE;
  return ds_elem_is_integer (elem)
         || (start.constant >= -exact && start.constant <= exact && limit.constant >= -exact
             && limit.constant <= exact);
}

void
ds_infer_range (DsRule *rule)
{
  DsElem elem = ds_rule_input_type (rule, 0);
  DsExpr start = ds_need_one_element (rule, 0, DS_UNKNOWN);
  DsExpr limit = ds_need_one_element (rule, 1, DS_UNKNOWN);
  DsExpr delta = ds_need_one_element (rule, 2, ds_int (1));

  if (ds_is (delta, 0))
    ds_rule_conflict (rule, _ ("the step cannot be 0"));
  else if (ds_is_whole (delta))
    ds_rule_require (rule, ds_ne (delta, ds_int (0)), N_ ("the step cannot be 0"));

  DsExpr count = count_range (rule, elem, start, limit, delta);

  if (is_exact_progression (elem, start, limit, delta))
    {
      /* The last element matters only if there is one, so the count needs no floor of 0. */
      DsExpr steps = ds_ceildiv (ds_sub (limit, start), delta);

      ds_output_extremes (rule, elem, DS_SHAPE (count), ds_progression_new (start, steps, delta.constant));
      return;
    }

  DsExpr *items = ds_output_with_room (rule, 0, elem, DS_SHAPE (count), TRUE);

  for (int i = 0; items != NULL && i < count.constant; i++)
    items[i] = i == 0 ? start : ds_scalar_apply (rule, DS_OP_ADD, elem, items[i - 1], delta);
}

/* The `dtype` attribute, or else the type of the input. */
static DsElem
chosen_type (DsRule *rule)
{
  DsElem chosen = ds_rule_type_attribute (rule, "dtype", DS_ELEM_UNKNOWN);

  return chosen != DS_ELEM_UNKNOWN ? chosen : ds_rule_input_type (rule, 0);
}

static void
infer_eye_like (DsRule *rule)
{
  DsShape shape = ds_rule_input_ranked (rule, 0, 2);
  DsExpr *items = ds_output_with_room (rule, 0, chosen_type (rule), shape, TRUE);
  gint64 diagonal = ds_rule_int (rule, "k", 0);

  for (int i = 0; items != NULL && i < ds_shape_count_items (shape); i++)
    items[i] = ds_int (i % ds_static_dim (shape, 1) - i / ds_static_dim (shape, 1) == diagonal);
}

static void
fill_one_hot (DsRule *rule, DsShape shape, int axis, DsExpr *items)
{
  const DsExpr *indices = ds_rule_input (rule, 0)->items;
  DsList off_and_on = ds_rule_input_items (rule, 2);
  int depth = ds_static_dim (shape, axis);
  int inner = ds_static_stride (shape, axis);

  for (int i = 0; i < ds_shape_count_items (shape); i++)
    {
      DsExpr index = indices[i / (inner * depth) * inner + i % inner];

      if (ds_is_int (index))
        items[i] = ds_list_item (off_and_on, ds_static_position (index, depth) == i / inner % depth);
    }
}

static void
infer_one_hot (DsRule *rule)
{
  DsShape indices = ds_rule_input_shape (rule, 0);
  DsExpr depth = ds_trunc (ds_need_one_element (rule, 1, DS_UNKNOWN));
  DsShape out = ds_rule_new_shape (rule, indices.rank < 0 ? -1 : indices.rank + 1);
  int axis = ds_rule_axis (rule, "axis", -1, out.rank);

  ds_rule_equal (rule, ds_shape_dim (ds_rule_input_ranked (rule, 2, 1), 0), ds_int (2),
                 N_ ("the number of values and the two for off and on"));
  if (!ds_rule_require (rule, ds_le (ds_int (1), depth), N_ ("the depth must be positive")))
    depth = DS_UNKNOWN;
  for (int i = 0; i < out.rank && axis >= 0; i++)
    out.dims[i] = i == axis ? depth : indices.dims[i - (i > axis)];

  gboolean known = ds_has_items (ds_rule_input (rule, 0)) && ds_has_items (ds_rule_input (rule, 2));
  DsExpr *items = ds_output_with_room (rule, 0, ds_rule_input_type (rule, 2), out, known);

  if (items != NULL)
    fill_one_hot (rule, out, axis, items);
}

static void
infer_random (DsRule *rule)
{
  ds_rule_need_attribute (rule, "shape");
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "dtype", DS_ELEM_FLOAT),
                  ds_need_sizes (rule, ds_rule_numbers (rule, "shape")));
}

static void
infer_random_like (DsRule *rule)
{
  ds_rule_output (rule, 0, chosen_type (rule), ds_rule_input_shape (rule, 0));
}

static void
infer_multinomial (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsExpr batch = in.rank == 1 ? ds_int (1) : ds_shape_dim (in, 0);
  DsExpr samples = ds_need_size (rule, ds_int (ds_rule_int (rule, "sample_size", 1)));

  if (ds_need_min_rank (rule, in, 1) && in.rank != 2)
    ds_rule_portability (rule, N_ ("the input is no matrix, and the specification asks for one"));
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "dtype", DS_ELEM_INT32), DS_SHAPE (batch, samples));
}

static DsRoute
route_one_hot (DsStart start)
{
  int added = ds_axis_from_zero (ds_start_int (start, "axis"), start.rank + 1);

  return start.operand > 0 ? DS_COMBINED : ds_kept (start.axis + (start.axis >= added));
}

static const DsOperator rows[] = {
  { "Bernoulli", 15, "F", "input -> output", infer_random_like, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE | DS_TRAIT_RANDOM,
    N_ ("Draws 0 or 1 at each place, with the chance that stands there.") },
  { "Constant", 1, "", "-> output", infer_constant, DS_FAMILY_OTHER,
    .summary = N_ ("Gives the tensor that its attribute holds."), .unrouted = DS_NO_INPUTS },
  { "ConstantOfShape", 9, "l", "input -> output", infer_constant_of_shape, DS_FAMILY_SHAPE, ds_route_combined,
    0, N_ ("Fills a tensor of the given shape with one value.") },
  { "EyeLike", 9, "T", "input -> output", infer_eye_like, DS_FAMILY_SHAPE, ds_route_matrices,
    DS_TRAIT_READS_SHAPE, N_ ("Makes a matrix of the input's shape, with ones on one diagonal."), "k=0" },
  { "Multinomial", 7, "F", "input -> output", infer_multinomial, DS_FAMILY_OTHER, ds_route_samples,
    DS_TRAIT_RANDOM, N_ ("Draws classes for each row of log-probabilities."), "dtype=6 sample_size=1" },
  { "OneHot", 9, "TUV", "indices depth values -> output", infer_one_hot, DS_FAMILY_SHAPE, route_one_hot,
    DS_TRAIT_REAL_SIZES, N_ ("Turns each index into a vector that is on at that index and off elsewhere."),
    "axis=-1" },
  { "RandomNormal", 1, "", "-> output", infer_random, DS_FAMILY_OTHER, .traits = DS_TRAIT_RANDOM,
    .summary = N_ ("Draws a tensor from a normal distribution."), .defaults = "dtype=1 mean=0 scale=1",
    .unrouted = DS_NO_INPUTS },
  { "RandomNormalLike", 1, "T", "input -> output", infer_random_like, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_RANDOM | DS_TRAIT_READS_SHAPE,
    N_ ("Draws a tensor of the input's shape from a normal distribution."), "mean=0 scale=1" },
  { "RandomUniform", 1, "", "-> output", infer_random, DS_FAMILY_OTHER, .traits = DS_TRAIT_RANDOM,
    .summary = N_ ("Draws a tensor evenly from an interval."), .defaults = "dtype=1 high=1 low=0",
    .unrouted = DS_NO_INPUTS },
  { "RandomUniformLike", 1, "T", "input -> output", infer_random_like, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_RANDOM | DS_TRAIT_READS_SHAPE,
    N_ ("Draws a tensor of the input's shape evenly from an interval."), "high=1 low=0" },
  { "Range", 11, "TTT", "start limit delta -> output", ds_infer_range, DS_FAMILY_SHAPE, ds_route_combined,
    DS_TRAIT_REAL_SIZES, N_ ("Counts from a start up to a limit, in equal steps.") },
  { NULL },
};

const DsOperatorTable ds_generate_table = { "", rows };
