/* Removes nodes that are proved to change nothing. */
#include "rewrite/simplify/round.h"

enum
{
  FIRST_OPSET_WITHOUT_IS_TEST = 7,
};

static gboolean
pass_on (DsRound *round, const DsNode *node, guint index)
{
  return ds_round_replace (round, node->outputs[0], ds_round_input (round, node, index));
}

static gboolean
keeps_shape_of (DsRound *round, const DsNode *node, guint index)
{
  return ds_shapes_are_equal (ds_round_shape (round, node->inputs[index]),
                              ds_round_shape (round, node->outputs[0]));
}

static gboolean
drop (DsRound *round, const DsNode *node)
{
  return pass_on (round, node, 0);
}

static gboolean
drop_if_same_shape (DsRound *round, const DsNode *node)
{
  return keeps_shape_of (round, node, 0) && drop (round, node);
}

static gboolean
drop_if_alone (DsRound *round, const DsNode *node)
{
  return node->n_inputs == 1 && drop (round, node);
}

static gboolean
drop_split (DsRound *round, const DsNode *node)
{
  return node->n_outputs == 1 && drop_if_same_shape (round, node);
}

static gboolean
drop_slice (DsRound *round, const DsNode *node)
{
  DsList steps = ds_round_list (round, node, "steps", 4);

  for (int i = 0; i < steps.length; i++)
    if (!ds_proves (ds_lt (ds_int (0), steps.items[i])))
      return FALSE;
  return steps.length >= 0 && drop_if_same_shape (round, node);
}

static gboolean
drop_pad (DsRound *round, const DsNode *node)
{
  DsList pads = ds_round_list (round, node, node->opset == 1 ? "paddings" : "pads", 1);

  for (int i = 0; i < pads.length; i++)
    if (!ds_dims_are_equal (pads.items[i], ds_int (0)))
      return FALSE;
  return pads.length > 0 && drop (round, node);
}

/* A Gather that takes each place in turn. */
static gboolean
drop_gather (DsRound *round, const DsNode *node)
{
  const DsValue *indices = ds_round_value (round, node->inputs[1]);

  if (indices->shape.rank != 1 || indices->items == NULL)
    return FALSE;
  for (int i = ds_shape_count_items (indices->shape); i-- > 0;)
    if (!ds_is (indices->items[i], i))
      return FALSE;
  return drop_if_same_shape (round, node);
}

/* Whether each element of the input is `number`. */
static gboolean
is_all (DsRound *round, const DsNode *node, guint index, gint64 number)
{
  const DsValue *value = ds_round_value (round, node->inputs[index]);

  if (value->items == NULL)
    return value->extremes != NULL && ds_is (value->extremes->least, number)
           && ds_is (value->extremes->most, number);
  for (int i = ds_shape_count_items (value->shape); i-- > 0;)
    if (!ds_is (value->items[i], number))
      return FALSE;
  return TRUE;
}

static gboolean
drop_dropout (DsRound *round, const DsNode *node)
{
  if ((node->n_outputs > 1 && ds_tensor_is_read (node->outputs[1]))
      || (node->opset < FIRST_OPSET_WITHOUT_IS_TEST && ds_attribute_int (node, "is_test", 0) == 0))
    return FALSE;
  return (node->n_inputs < 3 || node->inputs[2] == NULL || is_all (round, node, 2, FALSE))
         && drop (round, node);
}

/* A bias or a scale for each channel stays even if it is neutral: runtimes look for it when they fuse a
 * layer. */
static gboolean
drop_operand (DsRound *round, const DsNode *node, guint index, gint64 neutral)
{
  const DsValue *value = ds_round_value (round, node->inputs[index]);
  gboolean is_weight =
      ds_elem_is_float (value->elem) && value->shape.rank == 1 && !ds_is (value->shape.dims[0], 1);

  return !is_weight && is_all (round, node, index, neutral)
         && (value->shape.rank == 0 || keeps_shape_of (round, node, 1 - index))
         && pass_on (round, node, 1 - index);
}

static gboolean
drop_zero (DsRound *round, const DsNode *node)
{
  return drop_operand (round, node, 1, 0);
}

static gboolean
drop_one (DsRound *round, const DsNode *node)
{
  return drop_operand (round, node, 1, 1);
}

static gboolean
drop_either_zero (DsRound *round, const DsNode *node)
{
  return drop_zero (round, node) || drop_operand (round, node, 0, 0);
}

static gboolean
drop_either_one (DsRound *round, const DsNode *node)
{
  return drop_one (round, node) || drop_operand (round, node, 0, 1);
}

static gboolean
drop_where (DsRound *round, const DsNode *node)
{
  guint taken = is_all (round, node, 0, TRUE) ? 1 : is_all (round, node, 0, FALSE) ? 2 : 0;

  return taken > 0 && keeps_shape_of (round, node, taken) && pass_on (round, node, taken);
}

/* An operator that undoes itself. */
static gboolean
drop_pair (DsRound *round, const DsNode *node)
{
  const DsNode *inner = ds_round_producer (round, ds_round_input (round, node, 0), node->op);

  return inner != NULL && ds_round_replace (round, node->outputs[0], ds_round_input (round, inner, 0));
}

/* An operator that changes nothing the second time. */
static gboolean
drop_second (DsRound *round, const DsNode *node)
{
  return ds_round_producer (round, ds_round_input (round, node, 0), node->op) != NULL && drop (round, node);
}

/* Casts. */

static gboolean
drop_cast (DsRound *round, const DsNode *node)
{
  DsElem elem = ds_round_value (round, node->inputs[0])->elem;

  return elem != DS_ELEM_UNKNOWN && elem == ds_round_value (round, node->outputs[0])->elem
         && drop (round, node);
}

/* Whether `to` holds every value of `from`, and is of the same kind, so that a further cast rounds or wraps
 * around as it would from `from`. */
static gboolean
is_widening (DsElem from, DsElem to)
{
  if (!ds_elem_is_plain (from) || !ds_elem_is_plain (to) || to == DS_ELEM_BOOL)
    return FALSE;
  if (from == DS_ELEM_BOOL)
    return TRUE;
  return ds_elem_is_float (from) == ds_elem_is_float (to) && ds_elem_bits (from) < ds_elem_bits (to)
         && (ds_elem_is_signed (to) || !ds_elem_is_signed (from));
}

/* ONNX Runtime skips any Cast just before one to bool, also one that truncates, so no such pair is made. */
static gboolean
would_follow_cast (DsRound *round, const DsNode *node, const DsNode *inner)
{
  const DsNode *earlier = ds_round_input (round, inner, 0)->producer;

  return ds_round_value (round, node->outputs[0])->elem == DS_ELEM_BOOL && earlier != NULL
         && ds_node_is (earlier, "Cast");
}

static gboolean
merge_casts (DsRound *round, const DsNode *node)
{
  const DsNode *inner = ds_round_producer (round, ds_round_input (round, node, 0), "Cast");

  if (inner == NULL || would_follow_cast (round, node, inner)
      || !ds_elem_is_plain (ds_round_value (round, node->outputs[0])->elem)
      || !is_widening (ds_round_value (round, inner->inputs[0])->elem,
                       ds_round_value (round, inner->outputs[0])->elem))
    return FALSE;
  ds_rebuild_set_input (round->rebuild, node, 0, ds_round_input (round, inner, 0));
  return TRUE;
}

/* The second input then no longer has to be computed first. */
static gboolean
settle_cast_like (DsRound *round, const DsNode *node)
{
  DsElem elem = ds_round_value (round, node->outputs[0])->elem;
  const DsTensor *data = ds_round_input (round, node, 0);

  if (elem == DS_ELEM_UNKNOWN)
    return FALSE;
  ds_rebuild_set_op (round->rebuild, node, "Cast");
  ds_rebuild_set_inputs (round->rebuild, node, 1, &data);
  ds_build_set_int (ds_rebuild_arena (round->rebuild), ds_rebuild_edit_node (round->rebuild, node), "to",
                    elem);
  return TRUE;
}

const DsSimplificationRow ds_idle_rewrites[] = {
  { "Add", drop_either_zero },
  { "And", drop_either_one },
  { "Cast", drop_cast },
  { "Cast", merge_casts },
  { "CastLike", drop_cast },
  { "CastLike", settle_cast_like },
  { "Concat", drop_if_alone },
  { "Div", drop_one },
  { "Dropout", drop_dropout },
  { "Expand", drop_if_same_shape },
  { "Gather", drop_gather },
  { "Identity", drop },
  { "Max", drop_if_alone },
  { "Mean", drop_if_alone },
  { "Min", drop_if_alone },
  { "Mul", drop_either_one },
  { "Neg", drop_pair },
  { "Not", drop_pair },
  { "Or", drop_either_zero },
  { "Pad", drop_pad },
  { "Pow", drop_one },
  { "Relu", drop_second },
  { "Slice", drop_slice },
  { "Split", drop_split },
  { "Sub", drop_zero },
  { "Sum", drop_if_alone },
  { "Tile", drop_if_same_shape },
  { "Where", drop_where },
  { NULL },
};
