/* Rewrites what TensorRT and NPUs refuse: If, Loop, NonZero and sequences, where the shapes settle them. */
#include "rewrite/simplify/constants.h"

enum
{
  MOST_UNROLLED_TRIPS = 8,
  MOST_UNROLLED_NODES = 1000,
  FIRST_CARRIED = 2, /* among the inputs of a Loop, and of its body */
  FIRST_OPSET_WITH_RANGE = 11,
};

static gboolean
take_branch (DsRound *round, const DsNode *node)
{
  for (guint i = 0; i < 2 && node->n_subgraphs == 2; i++)
    if (ds_analysis_is_live (round->analysis, node->subgraphs[i])
        && !ds_analysis_is_live (round->analysis, node->subgraphs[1 - i]))
      {
        ds_rebuild_inline (round->rebuild, node->subgraphs[i]);
        return TRUE;
      }
  return FALSE;
}

static const DsTensor *
add_scalar (DsRound *round, const DsNode *user, DsElem elem, int rank, gint64 number)
{
  g_auto (DsBlock) block = { 0 };

  ds_block_init (&block, elem, rank, &(gint64){ 1 });
  ds_block_set (&block, 0, (DsNumber){ .integer = number });
  return ds_add_block (round, user, &block);
}

static const DsTensor *
add_axis (DsRound *round, const DsNode *user, const DsTensor *tensor, gint64 axis)
{
  const DsTensor *result = ds_rebuild_add_node (round->rebuild, user, "Unsqueeze", 1, &tensor);

  ds_rebuild_set_list (round->rebuild, result->producer, "axes", 1, 1, &axis);
  return result;
}

static void
join (DsRound *round, const DsNode *user, const DsTensor *old, const GPtrArray *parts, gint64 axis)
{
  const DsTensor *whole = ds_rebuild_add_node (round->rebuild, user, "Concat", parts->len,
                                               (const DsTensor *const *) parts->pdata);

  ds_build_set_int (ds_rebuild_arena (round->rebuild), ds_rebuild_edit_node (round->rebuild, whole->producer),
                    "axis", axis);
  ds_round_replace (round, old, whole);
}

/* Loops. */

static guint
count_nodes (const DsGraph *graph)
{
  guint count = graph->n_nodes;

  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_subgraphs; k++)
      count += count_nodes (graph->nodes[i]->subgraphs[k]);
  return count;
}

/* The number of the trip, or the condition, in the rank that the body takes it. */
static const DsTensor *
add_argument (DsRound *round, const DsNode *loop, guint index, gint64 number)
{
  return add_scalar (round, loop, index == 0 ? DS_ELEM_INT64 : DS_ELEM_BOOL,
                     ds_round_shape (round, ds_node_find_subgraph (loop, "body")->inputs[index]).rank == 1,
                     number);
}

/* ONNX Runtime stacks the rows of a scan output whatever their shapes, if they are as large. Concat does not.
 */
static gboolean
scans_alike (DsRound *round, const DsNode *loop, const DsGraph *body)
{
  for (guint i = body->n_inputs - FIRST_CARRIED; i < loop->n_outputs && 1 + i < body->n_outputs; i++)
    if (loop->outputs[i] != NULL
        && ds_analysis_get_status (round->analysis, body->outputs[1 + i]) > DS_STATUS_SYMBOLIC)
      return FALSE;
  return TRUE;
}

/* Each trip becomes an If that is always taken, for the next round to inline. Copies of a random node would
 * all start from its seed. */
static gboolean
unroll_loop (DsRound *round, const DsNode *node)
{
  const DsGraph *body = ds_node_find_subgraph (node, "body");
  DsExpr trips = ds_simplify (ds_analysis_get_runs (round->analysis, ds_node_find_subgraph (node, "body")));

  if (!ds_is_int (trips) || !ds_node_is_deterministic (node) || trips.constant < 1
      || trips.constant > MOST_UNROLLED_TRIPS || trips.constant * count_nodes (body) > MOST_UNROLLED_NODES
      || body->n_inputs != MAX (node->n_inputs, FIRST_CARRIED) || !scans_alike (round, node, body))
    return FALSE;

  guint n_carried = body->n_inputs - FIRST_CARRIED;
  g_autofree const DsTensor **arguments = g_new (const DsTensor *, body->n_inputs);
  const DsNode *passes[MOST_UNROLLED_TRIPS];

  for (guint i = FIRST_CARRIED; i < body->n_inputs; i++)
    if ((arguments[i] = ds_round_input (round, node, i)) == NULL)
      return FALSE;
  for (gint64 trip = 0; trip < trips.constant; trip++)
    {
      arguments[0] = add_argument (round, node, 0, trip);
      arguments[1] = add_argument (round, node, 1, TRUE);
      passes[trip] = ds_rebuild_add_pass (round->rebuild, body,
                                          add_scalar (round, node, DS_ELEM_BOOL, 0, TRUE), arguments);
      for (guint i = 0; i < n_carried; i++)
        arguments[FIRST_CARRIED + i] = passes[trip]->outputs[1 + i];
    }
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] != NULL && i < n_carried)
      ds_round_replace (round, node->outputs[i], arguments[FIRST_CARRIED + i]);
    else if (node->outputs[i] != NULL)
      {
        g_autoptr (GPtrArray) rows = g_ptr_array_new ();

        for (gint64 trip = 0; trip < trips.constant; trip++)
          g_ptr_array_add (rows, (gpointer) add_axis (round, node, passes[trip]->outputs[1 + i], 0));
        join (round, node, node->outputs[i], rows, 0);
      }
  return TRUE;
}

/* A limit below 0 makes no trip, as 0 does. So a tensor that the loop reads may serve as it is. */
static const DsTensor *
find_limit (DsRound *round, const DsNode *loop, DsExpr trips)
{
  const DsTensor *limit = ds_compute_size (round, loop, trips);

  for (guint i = 0; limit == NULL && i < loop->n_captures + loop->n_inputs; i++)
    {
      const DsValue *value = ds_round_value (
          round, i < loop->n_captures ? loop->captures[i] : loop->inputs[i - loop->n_captures]);
      DsExpr bound =
          value->items != NULL && ds_shape_count_items (value->shape) == 1 ? value->items[0] : DS_UNKNOWN;

      if (ds_is_unknown (bound) || ds_is_int (bound) || !ds_is_whole (bound))
        continue;

      /* The count may start at another number than 0, and may include the bound. */
      gint64 least, most;

      ds_bounds (ds_sub (trips, bound), &least, &most);
      if (least == G_MININT64
          || !ds_dims_are_equal (trips, ds_max (ds_add (bound, ds_int (least)), ds_int (0))))
        continue;
      limit = ds_compute_size (round, loop, bound);
      if (limit != NULL && least != 0)
        limit = ds_rebuild_add_node (round->rebuild, loop, "Add",
                                     DS_TENSORS (limit, add_scalar (round, loop, DS_ELEM_INT64, 0, least)));
    }
  return limit;
}

static gboolean
is_output_once (const DsGraph *body, const DsTensor *tensor)
{
  for (guint i = 1; i < body->n_outputs; i++)
    if (body->outputs[i] == tensor)
      return FALSE;
  return TRUE;
}

/* A loop whose condition only counts gets that count as its limit, and a condition that stays true. */
static gboolean
count_loop (DsRound *round, const DsNode *node)
{
  const DsGraph *body = ds_node_find_subgraph (node, "body");
  const DsTensor *condition = body->outputs[0];
  const DsValue *value = ds_round_value (round, condition);

  if (condition == NULL || condition->producer == NULL || condition->graph != body
      || condition->n_consumers > 0 || condition->is_mentioned || !is_output_once (body, condition)
      || value->shape.rank < 0 || value->shape.rank > 1
      || (value->items != NULL && ds_proves (value->items[0])))
    return FALSE;

  const DsTensor *limit =
      find_limit (round, node,
                  ds_simplify (ds_analysis_get_runs (round->analysis, ds_node_find_subgraph (node, "body"))));

  if (limit == NULL)
    return FALSE;
  ds_rebuild_set_input (round->rebuild, node, 0, limit);
  ds_rebuild_set_input (round->rebuild, node, 1, add_argument (round, node, 1, TRUE));
  ds_rebuild_replace (round->rebuild, condition,
                      add_scalar (round, condition->producer, DS_ELEM_BOOL, value->shape.rank, TRUE));
  return TRUE;
}

/* Old exporters write arange(n) as the NonZero of n ones. */
static gboolean
count_non_zero (DsRound *round, const DsNode *node)
{
  const DsValue *value = ds_round_value (round, node->inputs[0]);
  gboolean is_all_true = value->items != NULL || value->extremes != NULL;

  if (value->shape.rank != 1)
    return FALSE;
  for (int i = 0; value->items != NULL && i < ds_shape_count_items (value->shape); i++)
    is_all_true &= ds_proves (ds_ne (value->items[i], ds_int (0)));
  if (value->items == NULL && value->extremes != NULL)
    is_all_true = ds_proves (
        ds_or (ds_lt (ds_int (0), value->extremes->least), ds_lt (value->extremes->most, ds_int (0))));

  const DsTensor *length = is_all_true && node->opset >= FIRST_OPSET_WITH_RANGE
                               ? ds_compute_size (round, node, value->shape.dims[0])
                               : NULL;

  if (length == NULL)
    return FALSE;

  const DsTensor *range =
      ds_rebuild_add_node (round->rebuild, node, "Range",
                           DS_TENSORS (add_scalar (round, node, DS_ELEM_INT64, 0, 0), length,
                                       add_scalar (round, node, DS_ELEM_INT64, 0, 1)));

  return ds_round_replace (round, node->outputs[0], add_axis (round, node, range, 0));
}

/* Sequences, as unrolling leaves them. */

/* The tensors in a sequence that is put together one by one, or NULL. */
static GPtrArray *
list_members (DsRound *round, const DsTensor *sequence)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  const DsNode *node;

  while ((node = ds_round_producer (round, sequence, "SequenceInsert")) != NULL
         && ds_round_input (round, node, 2) == NULL && members->len < DS_MAX_ITEMS)
    {
      g_ptr_array_insert (members, 0, (gpointer) ds_round_input (round, node, 1));
      sequence = ds_round_input (round, node, 0);
    }
  node = ds_round_producer (round, sequence, "SequenceConstruct");
  for (guint i = 0; node != NULL && i < node->n_inputs; i++)
    g_ptr_array_insert (members, (int) i, (gpointer) ds_round_input (round, node, i));
  return node != NULL || ds_round_producer (round, sequence, "SequenceEmpty") != NULL
             ? g_steal_pointer (&members)
             : NULL;
}

static gboolean
take_member (DsRound *round, const DsNode *node)
{
  g_autoptr (GPtrArray) members = list_members (round, ds_round_input (round, node, 0));
  DsList position = ds_round_list (round, node, "position", 1);
  int index = members != NULL && position.length == 1 && ds_list_is_ints (position)
                  ? ds_axis_normalize (position.items[0].constant, (int) members->len)
                  : -1;

  return index >= 0 && ds_round_replace (round, node->outputs[0], members->pdata[index]);
}

static gboolean
join_members (DsRound *round, const DsNode *node)
{
  g_autoptr (GPtrArray) members = list_members (round, ds_round_input (round, node, 0));
  gint64 axis = ds_attribute_int (node, "axis", 0);

  if (members == NULL || members->len == 0)
    return FALSE;
  for (guint i = 0; i < members->len && ds_attribute_int (node, "new_axis", 0) != 0; i++)
    members->pdata[i] = (gpointer) add_axis (round, node, members->pdata[i], axis);
  join (round, node, node->outputs[0], members, axis);
  return TRUE;
}

const DsSimplificationRow ds_control_rewrites[] = {
  { "ConcatFromSequence", join_members },
  { "If", take_branch },
  { "Loop", unroll_loop },
  { "Loop", count_loop },
  { "NonZero", count_non_zero },
  { "SequenceAt", take_member },
  { NULL },
};
