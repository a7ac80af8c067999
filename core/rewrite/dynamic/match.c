/* Finds the fixed axes that a node ties to live ones, such as a class token's 1 at the Concat with the batch.
 */
#include "rewrite/dynamic/grow.h"
#include "rewrite/dynamic/rules.h"

/* One axis of one input of a node. */
typedef struct
{
  int input, axis;
} End;

/* If the node adds offsets to the indices of a Gather from `rows` flattened rows, their length; or else 0. */
static gint64
find_row_length (const DsVisit *visit, DsExpr rows)
{
  const DsNode *node = visit->node;
  const DsTensor *sum = ds_node_acts_as (node, "Add") && node->n_outputs == 1 ? node->outputs[0] : NULL;

  for (guint i = 0; sum != NULL && i < sum->n_consumers; i++)
    {
      const DsNode *reader = sum->consumers[i];
      DsOperation gather = ds_operation (reader, NULL);

      if (!ds_node_acts_as (reader, "Gather") || reader->inputs[0] == sum)
        continue;

      int axis = (int) CLAMP (ds_operation_int (&gather, "axis"), -DS_MAX_RANK, DS_MAX_RANK);
      DsExpr length =
          ds_exact_quotient (ds_shape_dim (ds_value_of (visit, reader->inputs[0])->shape, axis), rows);

      if (ds_is_int (length))
        return MAX (length.constant, 0);
    }
  return 0;
}

static void
tie (DsVisit *visit, End fixed, DsRouteKind kind, End live)
{
  DsExpr fixed_size = ds_visit_shape (visit, fixed.input).dims[fixed.axis];
  DsExpr size = ds_visit_shape (visit, live.input).dims[live.axis], old = ds_old (size);
  const DsTensor *tensor = visit->node->inputs[fixed.input];
  DsShape shape = ds_visit_shape (visit, fixed.input);

  /* A table with a row for each place looks like a bias if there was only one place. */
  if (kind == DS_ROUTE_BROADCAST && ds_is (fixed_size, 1))
    {
      if (ds_is (old, 1) && ds_as_symbol (size) >= 0 && !ds_is_batch (size)
          && !ds_trace_of (visit, tensor).is_fed && !ds_is (ds_shape_product (shape, 0, shape.rank), 1))
        ds_decide (visit, ds_input_topic (visit, fixed.input), DS_ODDS_NO_FORM,
                   _ ("“%s” may be a table for just one place along %s"), tensor->name,
                   ds_text (visit, size));
    }
  else if (ds_same (old, fixed_size))
    ds_make_match (visit, fixed.input, fixed.axis, ds_visit_factors (visit, live.input, live.axis),
                   find_row_length (visit, size));
  else if (ds_is (old, 1))
    ds_fail (visit, DS_FAILURE_FIXED, _ ("it stretches %s to a fixed size of %lld"), ds_text (visit, size),
             (long long) fixed_size.constant);
}

/* Inputs that a node works along together must agree there too. */
static gboolean
is_tie (DsRoute route)
{
  return ds_route_is_tie (route) || (route.kind == DS_ROUTE_COMBINED && route.to >= 0);
}

void
ds_match_inputs (DsVisit *visit)
{
  int n_inputs = (int) visit->node->n_inputs;
  End live[DS_MAX_RANK];
  guint64 has_live = 0;

  for (int input = 0; input < n_inputs && n_inputs > 1; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        if (!ds_is_live (visit->inputs[input]->shape.dims[axis]))
          continue;

        DsRoute route = ds_visit_route (visit, input, axis);

        if (is_tie (route) && (has_live >> route.to & 1) == 0)
          {
            live[route.to] = (End){ input, axis };
            has_live |= G_GUINT64_CONSTANT (1) << route.to;
          }
      }
  for (int input = 0; input < n_inputs && has_live != 0; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        DsRoute route = ds_visit_route (visit, input, axis);

        if (ds_is_int (visit->inputs[input]->shape.dims[axis]) && is_tie (route)
            && (has_live >> route.to & 1) != 0)
          tie (visit, (End){ input, axis }, route.kind, live[route.to]);
      }
}

/* The input of a Loop or a Scan that holds the first value of what its body gives as output `index`; or -1.
 */
static int
find_initial_input (const DsVisit *owner, int index)
{
  if (ds_node_acts_as (owner->node, "Loop"))
    return index >= 1 ? index + 1 : -1;
  if (ds_node_acts_as (owner->node, "Scan") && ds_node_find_input (owner->node, "sequence_lens") < 0)
    return ds_operation_int (&owner->operation, "num_scan_inputs") < (gint64) owner->node->n_inputs - index
               ? index
               : -1;
  return -1;
}

static void
match_initial (DsVisit *owner, int input, const DsTensor *result)
{
  DsShape carried = ds_value_of (owner, result)->shape, initial = ds_visit_shape (owner, input);

  for (int axis = 0; axis < carried.rank && initial.rank == carried.rank; axis++)
    if (ds_is_live (carried.dims[axis]) && ds_is_int (initial.dims[axis])
        && ds_same (ds_old (carried.dims[axis]), initial.dims[axis]))
      {
        ds_make_match (owner, input, axis, ds_tensor_factors (owner->attempt, result, axis), 0);

        /* Loops within loops would take many passes over a state that is about to change. */
        if (owner->node->graph->owner != NULL)
          ds_fail (owner, DS_FAILURE_CLOSED, _ ("its state cannot grow"));
      }
}

void
ds_match_carried (DsVisit *visit)
{
  const DsGraph *body = visit->node->graph;

  for (guint i = 0; body->owner != NULL && i < body->n_outputs; i++)
    if (body->outputs[i] != NULL && body->outputs[i]->producer == visit->node)
      {
        DsVisit *owner = &visit->attempt->visits[body->owner->id];

        match_initial (owner, find_initial_input (owner, (int) i), body->outputs[i]);
      }
}
