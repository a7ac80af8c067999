/* Operators on sequences and optionals. */
#include "ops/routes.h"
#include "ops/tensor/concat.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/tables.h"

static const DsValue *
new_tensor (DsRule *rule, DsElem elem, DsShape shape)
{
  DsValue value = { DS_KIND_TENSOR, elem, shape };

  return ds_arena_copy (ds_rule_arena (rule), &value, sizeof value);
}

static void
output_container (DsRule *rule, DsKind kind, DsContainer container)
{
  DsArena *arena = ds_rule_arena (rule);
  DsValue value = { .kind = kind,
                    .shape = DS_UNRANKED,
                    .container = ds_arena_copy (arena, &container, sizeof container) };

  ds_rule_output_value (rule, 0, ds_arena_copy (arena, &value, sizeof value));
}

/* `count` is at least 1. */
static void
output_members (DsRule *rule, const DsValue *const *members, int count)
{
  const DsValue *element = members[0];

  for (int i = 1; i < count; i++)
    element = ds_value_join (ds_rule_arena (rule), element, members[i]);
  output_container (rule, DS_KIND_SEQUENCE,
                    (DsContainer){ element, ds_int (count), count <= DS_MAX_ITEMS ? members : NULL });
}

/* The first input. Its element is never NULL. */
static DsContainer
need_sequence (DsRule *rule)
{
  const DsValue *value = ds_rule_input (rule, 0);
  DsContainer sequence =
      value->kind == DS_KIND_SEQUENCE ? *value->container : (DsContainer){ NULL, DS_UNKNOWN };

  if (value->kind != DS_KIND_SEQUENCE && value->kind != DS_KIND_UNKNOWN)
    ds_rule_invalid (rule, _ ("its first input must be a sequence"));
  if (sequence.element == NULL)
    sequence.element = new_tensor (rule, DS_ELEM_UNKNOWN, DS_UNRANKED);
  return sequence;
}

/* Counts `position` from the front. It must lie before `end`. */
static DsExpr
need_position (DsRule *rule, DsExpr position, DsExpr length, DsExpr end)
{
  if (!ds_rule_require (rule, ds_and (ds_le (ds_neg (length), position), ds_lt (position, end)),
                        N_ ("the position must lie within the sequence")))
    return DS_UNKNOWN;
  if (ds_proves_at_least (position, 0))
    return position;
  return ds_select (ds_lt (position, ds_int (0)), ds_add (position, length), position);
}

static void
infer_sequence_empty (DsRule *rule)
{
  DsElem elem = ds_rule_type_attribute (rule, "dtype", DS_ELEM_FLOAT);

  output_container (rule, DS_KIND_SEQUENCE,
                    (DsContainer){ new_tensor (rule, elem, DS_UNRANKED), ds_int (0) });
}

static void
infer_sequence_construct (DsRule *rule)
{
  int count = ds_rule_n_inputs (rule);
  const DsValue **members = ds_arena_array (ds_rule_arena (rule), const DsValue *, count);

  for (int i = 0; i < count; i++)
    members[i] = ds_rule_input (rule, i);
  if (count > 0)
    output_members (rule, members, count);
}

/* If `last` differs from the other elements only in being shorter on one axis. Otherwise NULL. */
static const DsPieces *
find_pieces (DsRule *rule, DsContainer others, DsShape last, DsShape shared)
{
  DsPieces pieces = { ds_rule_copy_shape (rule, shared), -1 };

  for (int i = 0; i < shared.rank; i++)
    if (ds_is_unknown (shared.dims[i]))
      {
        if (pieces.axis >= 0)
          return NULL;
        pieces.axis = i;
        pieces.chunk = ds_shape_dim (others.element->shape, i);
      }
  if (pieces.axis < 0 || !ds_proves (ds_le (last.dims[pieces.axis], pieces.chunk)))
    return NULL;
  pieces.whole.dims[pieces.axis] = ds_add (ds_mul (others.length, pieces.chunk), last.dims[pieces.axis]);
  return ds_arena_copy (ds_rule_arena (rule), &pieces, sizeof pieces);
}

static void
infer_sequence_insert (DsRule *rule)
{
  DsArena *arena = ds_rule_arena (rule);
  DsContainer old = need_sequence (rule);
  const DsValue *tensor = ds_rule_input (rule, 1);
  DsContainer grown = { tensor, ds_add (old.length, ds_int (1)) };
  DsExpr position =
      need_position (rule, ds_rule_input_scalar (rule, 2, old.length), old.length, grown.length);

  if (tensor->elem != old.element->elem && tensor->elem != DS_ELEM_UNKNOWN
      && old.element->elem != DS_ELEM_UNKNOWN)
    ds_rule_invalid (rule, _ ("the sequence holds %s, and the tensor is %s"),
                     ds_elem_name (old.element->elem), ds_elem_name (tensor->elem));

  if (!ds_is (old.length, 0))
    grown.element = ds_value_join (arena, old.element, tensor);
  if ((old.members != NULL || ds_is (old.length, 0)) && ds_is_int (position)
      && old.length.constant < DS_MAX_ITEMS)
    {
      const DsValue **members = ds_arena_array (arena, const DsValue *, grown.length.constant);

      members[position.constant] = tensor;
      for (int i = 0; old.members != NULL && i < old.length.constant; i++)
        members[i + (i >= position.constant)] = old.members[i];
      grown.members = members;
    }
  else if (ds_same (position, old.length))
    grown.pieces = find_pieces (rule, old, tensor->shape, grown.element->shape);
  output_container (rule, DS_KIND_SEQUENCE, grown);
}

static void
infer_sequence_erase (DsRule *rule)
{
  DsContainer old = need_sequence (rule);
  DsExpr position = need_position (rule, ds_rule_input_scalar (rule, 1, ds_int (-1)), old.length, old.length);

  if (old.members == NULL || !ds_is_int (position) || old.length.constant < 2)
    {
      DsExpr length = ds_need_size (rule, ds_sub (old.length, ds_int (1)));

      output_container (rule, DS_KIND_SEQUENCE, (DsContainer){ old.element, length });
      return;
    }

  int count = (int) old.length.constant - 1;
  const DsValue **members = ds_arena_array (ds_rule_arena (rule), const DsValue *, count);

  for (int i = 0; i < count; i++)
    members[i] = old.members[i + (i >= position.constant)];
  output_members (rule, members, count);
}

static DsShape
piece_shape (DsRule *rule, const DsPieces *pieces, DsExpr position, DsExpr length)
{
  DsShape shape = ds_rule_copy_shape (rule, pieces->whole);
  DsExpr rest = ds_sub (shape.dims[pieces->axis], ds_mul (position, pieces->chunk));

  shape.dims[pieces->axis] =
      ds_proves_equal (ds_add (position, ds_int (1)), length) ? rest : ds_min (rest, pieces->chunk);
  return shape;
}

static void
infer_sequence_at (DsRule *rule)
{
  DsContainer sequence = need_sequence (rule);
  DsExpr position =
      need_position (rule, ds_rule_input_scalar (rule, 1, DS_UNKNOWN), sequence.length, sequence.length);

  if (sequence.members != NULL && ds_is_int (position))
    ds_rule_output_value (rule, 0, sequence.members[position.constant]);
  else if (sequence.pieces != NULL && !ds_is_unknown (position))
    ds_rule_output (rule, 0, sequence.element->elem,
                    piece_shape (rule, sequence.pieces, position, sequence.length));
  else
    ds_rule_output_value (rule, 0, sequence.element);
}

static void
infer_sequence_length (DsRule *rule)
{
  ds_output_uniform (rule, DS_ELEM_INT64, DS_SCALAR, need_sequence (rule).length);
}

/* The same elements, with a dim of 1 added at `axis`. */
static const DsValue *
insert_axis (DsRule *rule, const DsValue *value, gint64 wanted_axis)
{
  DsValue *copy = ds_arena_copy (ds_rule_arena (rule), value, sizeof *value);
  DsShape out = ds_rule_new_shape (rule, value->shape.rank < 0 ? -1 : value->shape.rank + 1);
  int axis = ds_rule_check_axis (rule, wanted_axis, out.rank);

  if (axis < 0)
    return new_tensor (rule, value->elem, DS_UNRANKED);

  for (int i = 0; i < out.rank; i++)
    out.dims[i] = i == axis ? ds_int (1) : value->shape.dims[i - (i > axis)];
  copy->shape = out;
  return copy;
}

static const DsValue *
remove_axis (DsRule *rule, const DsValue *value, int axis)
{
  DsValue *copy = ds_arena_copy (ds_rule_arena (rule), value, sizeof *value);

  copy->shape = ds_rule_concat_shapes (rule, ds_shape_slice (value->shape, 0, axis),
                                       ds_shape_slice (value->shape, axis + 1, value->shape.rank));
  return copy;
}

static void
infer_concat_from_sequence (DsRule *rule)
{
  DsContainer sequence = need_sequence (rule);
  gboolean stacks = ds_rule_int (rule, "new_axis", 0) != 0;
  gint64 wanted_axis = ds_rule_int (rule, "axis", 0);

  if (!ds_rule_need_attribute (rule, "axis")
      || !ds_rule_require (rule, ds_le (ds_int (1), sequence.length), N_ ("the sequence cannot be empty")))
    return;

  if (sequence.members != NULL)
    {
      int count = (int) sequence.length.constant;
      const DsValue **parts = ds_arena_array (ds_rule_arena (rule), const DsValue *, count);

      for (int i = 0; i < count; i++)
        parts[i] = stacks ? insert_axis (rule, sequence.members[i], wanted_axis) : sequence.members[i];
      ds_output_concatenation (rule, parts, count, wanted_axis);
      return;
    }

  const DsValue *part = stacks ? insert_axis (rule, sequence.element, wanted_axis) : sequence.element;
  DsShape out = ds_rule_copy_shape (rule, part->shape);
  int axis = ds_rule_check_axis (rule, wanted_axis, out.rank);

  if (sequence.pieces != NULL && !stacks && axis == sequence.pieces->axis)
    out = sequence.pieces->whole;
  else if (axis >= 0)
    out.dims[axis] = ds_mul (out.dims[axis], sequence.length);
  ds_rule_output (rule, 0, part->elem, out);
}

/* Pieces of `chunk` along `axis`, of which the last may be smaller. */
static void
split_into_chunks (DsRule *rule, const DsValue *whole, int axis, DsExpr chunk)
{
  DsArena *arena = ds_rule_arena (rule);
  gboolean squeezes = !ds_rule_int (rule, "keepdims", 1);
  DsExpr dim = whole->shape.dims[axis];
  DsExpr length = ds_ceildiv (dim, chunk);
  DsShape shape = ds_rule_copy_shape (rule, whole->shape);

  if (squeezes && ds_rule_has_input (rule, 1))
    ds_rule_portability (rule, N_ ("'keepdims' applies although a split is given"));

  if (ds_has_items (whole) && ds_is_int (length))
    {
      DsExpr *sizes = ds_arena_array (arena, DsExpr, length.constant);
      DsList list = { (int) length.constant, sizes };

      for (int i = 0; i < list.length; i++)
        sizes[i] = ds_min (chunk, ds_sub (dim, ds_mul (chunk, ds_int (i))));

      const DsValue **members = ds_cut_pieces (rule, whole, axis, list);

      for (int i = 0; i < list.length && squeezes; i++)
        members[i] = ds_is (sizes[i], 1) ? remove_axis (rule, members[i], axis)
                                         : new_tensor (rule, whole->elem, DS_UNRANKED);
      output_members (rule, members, list.length);
      return;
    }

  DsPieces pieces = { whole->shape, axis, chunk };

  shape.dims[axis] = ds_proves_equal (ds_mul (length, chunk), dim) ? chunk
                     : ds_is (length, 1)                           ? dim
                                                                   : DS_UNKNOWN;

  const DsValue *element = new_tensor (rule, whole->elem, shape);

  output_container (
      rule, DS_KIND_SEQUENCE,
      squeezes ? (DsContainer){ remove_axis (rule, element, axis), length }
               : (DsContainer){ element, length, NULL, ds_arena_copy (arena, &pieces, sizeof pieces) });
}

static void
infer_split_to_sequence (DsRule *rule)
{
  const DsValue *whole = ds_rule_input (rule, 0);
  int axis = ds_rule_axis (rule, "axis", 0, ds_rule_input_shape (rule, 0).rank);
  DsShape split = ds_rule_has_input (rule, 1) ? ds_rule_input_shape (rule, 1) : DS_SCALAR;
  DsList sizes = split.rank > 0 ? ds_rule_input_items (rule, 1) : (DsList){ -1 };

  if (sizes.length > 0)
    output_members (rule, ds_cut_pieces (rule, whole, axis, sizes), sizes.length);
  else if (axis >= 0 && split.rank == 0)
    {
      DsExpr chunk = ds_rule_input_scalar (rule, 1, ds_int (1));

      if (ds_rule_require (rule, ds_le (ds_int (1), chunk), N_ ("the size of a piece must be positive")))
        split_into_chunks (rule, whole, axis, chunk);
    }
  else
    {
      gboolean keeps_rank = axis >= 0 && (split.rank > 0 || ds_rule_int (rule, "keepdims", 1));
      DsShape shape = keeps_rank ? ds_rule_copy_shape (rule, whole->shape) : DS_UNRANKED;
      DsExpr count = ds_shape_dim (split, 0);

      /* ONNX Runtime takes an empty list of sizes as none. */
      ds_shape_set (shape, axis, DS_UNKNOWN);
      output_container (rule, DS_KIND_SEQUENCE,
                        (DsContainer){ new_tensor (rule, whole->elem, shape),
                                       ds_proves_at_least (count, 1) ? count : DS_UNKNOWN });
    }
}

static void
infer_optional (DsRule *rule)
{
  if (ds_rule_has_input (rule, 0))
    output_container (rule, DS_KIND_OPTIONAL, (DsContainer){ ds_rule_input (rule, 0), ds_int (1) });
  else if (ds_rule_need_attribute (rule, "type"))
    output_container (rule, DS_KIND_OPTIONAL,
                      (DsContainer){ ds_rule_value_attribute (rule, "type"), ds_int (0) });
}

static void
infer_optional_has_element (DsRule *rule)
{
  const DsValue *value = ds_rule_input (rule, 0);
  DsExpr present = value->kind == DS_KIND_UNKNOWN ? DS_UNKNOWN : ds_int (1);

  if (value->kind == DS_KIND_OPTIONAL)
    present = ds_ne (value->container->length, ds_int (0));
  ds_output_uniform (rule, DS_ELEM_BOOL, DS_SCALAR, ds_rule_has_input (rule, 0) ? present : ds_int (0));
}

static void
infer_optional_get_element (DsRule *rule)
{
  const DsValue *value = ds_rule_input (rule, 0);

  if (value->kind != DS_KIND_OPTIONAL)
    ds_rule_output_value (rule, 0, value);
  else if (ds_rule_require (rule, ds_ne (value->container->length, ds_int (0)),
                            N_ ("the optional cannot be empty"))
           && value->container->element != NULL)
    ds_rule_output_value (rule, 0, value->container->element);
}

static DsRoute
route_split_to_sequence (DsStart start)
{
  return start.operand > 0 || start.axis == ds_start_axis (start) ? DS_PICKED : DS_IGNORED;
}

static const DsOperator rows[] = {
  { "ConcatFromSequence", 11, ".", "input_sequence -> concat_result", infer_concat_from_sequence,
    DS_FAMILY_SHAPE, ds_route_ignored, 0, N_ ("Joins or stacks the tensors of a sequence."), "new_axis=0" },
  { "Optional", 15, "|.", "input -> output", infer_optional, DS_FAMILY_OTHER, ds_route_ignored, 0,
    N_ ("Wraps a value as an optional, or makes an empty one.") },
  { "OptionalGetElement", 15, ".", "input -> output", infer_optional_get_element, DS_FAMILY_OTHER,
    ds_route_first, 0, N_ ("Unwraps an optional.") },
  { "OptionalHasElement", 15, "|.", "input -> output", infer_optional_has_element, DS_FAMILY_OTHER,
    ds_route_ignored, 0, N_ ("Tells whether an optional holds a value.") },
  { "SequenceAt", 11, ".i", "input_sequence position -> tensor", infer_sequence_at, DS_FAMILY_SHAPE,
    ds_route_ignored, 0, N_ ("Takes one tensor from a sequence.") },
  { "SequenceConstruct", 11, "T*", "inputs* -> output_sequence", infer_sequence_construct, DS_FAMILY_SHAPE,
    ds_route_ignored, 0, N_ ("Makes a sequence of its inputs.") },
  { "SequenceEmpty", 11, "", "-> output", infer_sequence_empty, DS_FAMILY_SHAPE,
    .summary = N_ ("Makes a sequence with no tensors."), .unrouted = DS_NO_INPUTS },
  { "SequenceErase", 11, ".|i", "input_sequence position -> output_sequence", infer_sequence_erase,
    DS_FAMILY_SHAPE, ds_route_ignored, 0, N_ ("Removes one tensor from a sequence.") },
  { "SequenceInsert", 11, ".T|i", "input_sequence tensor position -> output_sequence", infer_sequence_insert,
    DS_FAMILY_SHAPE, ds_route_ignored, 0, N_ ("Adds a tensor to a sequence.") },
  { "SequenceLength", 11, ".", "input_sequence -> length", infer_sequence_length, DS_FAMILY_SHAPE,
    ds_route_ignored, 0, N_ ("Counts the tensors of a sequence.") },
  { "SplitToSequence", 11, "T|i", "input split -> output_sequence", infer_split_to_sequence, DS_FAMILY_SHAPE,
    route_split_to_sequence, 0, N_ ("Cuts a tensor along one axis into a sequence of pieces."),
    "axis=0 keepdims=1" },
  { NULL },
};

const DsOperatorTable ds_sequence_table = { "", rows };
