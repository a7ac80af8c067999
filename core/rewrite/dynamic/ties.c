/* Finds fixed axes that a node ties to live ones, such as a class token's 1 at the Concat with the batch, and
 * makes them grow too. */
#include "rewrite/dynamic/routes.h"

/* One axis of one input of a node. */
typedef struct
{
  guint input;
  int axis;
} End;

/* With one sample, a tensor that holds none serves for each. */
static gboolean
can_repeat (DsTrial *trial, DsFactors factors)
{
  for (int i = 0; i < factors.count; i++)
    if (ds_trial_is_live (trial, factors.factors[i])
        && !(ds_as_symbol (factors.factors[i]) >= 0 && ds_trial_is_samples (trial, factors.factors[i])))
      return FALSE;
  return TRUE;
}

/* If the node adds offsets to the indices of a Gather from `rows` flattened rows, their length; or else 0. */
static gint64
find_row_length (DsTrial *trial, const DsNode *node, DsExpr rows)
{
  const DsTensor *sum = ds_node_is (node, "Add") && node->n_outputs == 1 ? node->outputs[0] : NULL;

  for (guint i = 0; sum != NULL && i < sum->n_consumers; i++)
    {
      const DsNode *gather = sum->consumers[i];
      DsExpr length = ds_exact_quotient (ds_trial_gathered_size (trial, gather), rows);

      if (gather->inputs[0] != sum && ds_is_int (length))
        return MAX (length.constant, 0);
    }
  return 0;
}

static void
make_grow (DsTrial *trial, const DsVisit *visit, End fixed, DsExpr size, DsFactors factors,
           gboolean is_optional)
{
  const DsNode *node = visit->node;
  gint64 fixed_size = ds_visit_shape (visit, fixed.input).dims[fixed.axis].constant;
  const DsTensor *obstacle = ds_trial_trace_back (trial, node, fixed.input, fixed.axis, factors, 0);
  gint64 row_length = find_row_length (trial, node, size);
  DsFactors tidy = ds_factors_tidy (trial, factors);

  if (obstacle != NULL && row_length > 0)
    obstacle = ds_trial_trace_back (trial, node, fixed.input, fixed.axis, factors, row_length);
  if (obstacle == NULL || is_optional)
    return;
  if (can_repeat (trial, tidy))
    ds_trial_plan_demand (trial, ds_demand_make (trial, node, DS_CHANGE_CONTINUE, fixed.input, fixed.axis,
                                                 (DsParts){ 1, &tidy }));
  else if (obstacle->role == DS_ROLE_INPUT && obstacle->graph->owner == NULL)
    ds_trial_fail (trial, node,
                   _ ("it needs a size of %s where the input “%s” has %lld, so free that axis too"),
                   ds_print (trial->algebra, size), obstacle->name, (long long) fixed_size);
  else
    ds_trial_fail (trial, node, _ ("it needs a size of %s where “%s” is made for %lld"),
                   ds_print (trial->algebra, size), obstacle->name, (long long) fixed_size);
}

static void
tie (DsTrial *trial, DsVisit *visit, End fixed, DsRouteKind kind, End live)
{
  DsExpr fixed_size = ds_visit_shape (visit, fixed.input).dims[fixed.axis];
  DsExpr size = ds_simplify (ds_visit_shape (visit, live.input).dims[live.axis]);
  DsExpr old_size = ds_trial_old (trial, size);

  if (kind == DS_ROUTE_BROADCAST && ds_is (fixed_size, 1))
    return;
  if (!ds_same (old_size, fixed_size))
    {
      if (kind != DS_ROUTE_BESIDE && ds_is (old_size, 1))
        ds_trial_fail (trial, visit->node, _ ("it stretches %s to a fixed size of %lld"),
                       ds_print (trial->algebra, size), (long long) fixed_size.constant);
      return;
    }
  make_grow (trial, visit, fixed, size, ds_visit_factors (trial, visit, live.input, live.axis),
             kind == DS_ROUTE_BESIDE);

  /* The trial goes on as if it had grown, to find the plan's other needs in the same walk. */
  if (trial->is_outdated && (kind != DS_ROUTE_BESIDE || trial->tainted[visit->node->inputs[fixed.input]->id]))
    ds_visit_stretch (trial, visit, DS_CHANGE_CONTINUE, fixed.input, fixed.axis, size);
}

void
ds_trial_tie (DsTrial *trial, DsVisit *visit, guint input, int axis, guint live_input, int live_axis)
{
  tie (trial, visit, (End){ input, axis }, DS_ROUTE_KEPT, (End){ live_input, live_axis });
}

void
ds_trial_tie_inputs (DsTrial *trial, DsVisit *visit)
{
  End live[DS_MAX_RANK];
  guint64 has_live = 0;

  for (guint input = 0; input < visit->node->n_inputs && visit->node->n_inputs > 1; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        if (!ds_trial_is_live (trial, ds_visit_shape (visit, input).dims[axis]))
          continue;

        DsRoute route = ds_route (visit, input, axis);

        if (ds_route_is_tie (route) && (has_live >> route.to & 1) == 0)
          {
            live[route.to] = (End){ input, axis };
            has_live |= G_GUINT64_CONSTANT (1) << route.to;
          }
      }
  for (guint input = 0; input < visit->node->n_inputs && has_live != 0; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        DsRoute route = ds_route (visit, input, axis);

        if (ds_is_int (ds_visit_shape (visit, input).dims[axis]) && ds_route_is_tie (route)
            && (has_live >> route.to & 1) != 0)
          tie (trial, visit, (End){ input, axis }, route.kind, live[route.to]);
      }
}

/* The input of a Loop or a Scan that holds the first value of what its body gives as output `index`; or -1.
 */
static int
find_initial_input (const DsNode *owner, guint index)
{
  if (ds_node_is (owner, "Loop"))
    return index >= 1 && index + 1 < owner->n_inputs ? (int) index + 1 : -1;
  if (ds_node_is (owner, "Scan") && owner->opset >= 9)
    return ds_node_int (owner, "num_scan_inputs", 0) < (gint64) owner->n_inputs - index ? (int) index : -1;
  return -1;
}

void
ds_trial_tie_carried (DsTrial *trial, const DsTensor *output)
{
  if (output == NULL || !output->is_output || output->graph->owner == NULL)
    return;

  const DsGraph *body = output->graph;
  const DsVisit *owner = &trial->visits[body->owner->id];
  DsShape carried = ds_trial_value (trial, output)->shape;

  for (guint i = 0; i < body->n_outputs && owner->node != NULL; i++)
    {
      int input = body->outputs[i] == output ? find_initial_input (body->owner, i) : -1;
      DsShape initial = input >= 0 ? ds_visit_shape (owner, input) : DS_UNRANKED;

      for (int axis = 0; axis < carried.rank && initial.rank == carried.rank; axis++)
        if (ds_trial_is_live (trial, carried.dims[axis]) && ds_is_int (initial.dims[axis])
            && ds_same (ds_trial_old (trial, carried.dims[axis]), initial.dims[axis]))
          make_grow (trial, owner, (End){ input, axis }, carried.dims[axis],
                     (DsFactors){ 1, &carried.dims[axis] }, FALSE);
    }
}
