/* Works out the factors of a node's outputs from those of its inputs, along the routes on its row. */
#include "rewrite/dynamic/layout.h"

/* The tensor on the other side of a call's boundary, or NULL. */
static const DsTensor *
look_through_call (const DsTensor *tensor)
{
  const DsGraph *graph = tensor->graph;
  const DsNode *producer = tensor->producer;

  for (guint i = 0; graph->function != NULL && i < MIN (graph->n_inputs, graph->owner->n_inputs); i++)
    if (graph->inputs[i] == tensor)
      return graph->owner->inputs[i];
  if (producer == NULL || !ds_node_is_call (producer))
    return NULL;
  for (guint i = 0; i < MIN (producer->n_outputs, producer->subgraphs[0]->n_outputs); i++)
    if (producer->outputs[i] == tensor)
      return producer->subgraphs[0]->outputs[i];
  return NULL;
}

/* Where a dim was not followed, as through a loop, it has the factors that it was last seen with. */
static DsFactors
find_factors (const DsAttempt *attempt, const DsTensor *tensor, int axis, DsExpr size)
{
  for (int depth = 0; tensor != NULL && depth < DS_MAX_NESTING; depth++, tensor = look_through_call (tensor))
    {
      const DsFactors *factors = attempt->traces[tensor->id].factors;

      if (factors != NULL && axis < ds_attempt_value (attempt, tensor)->shape.rank
          && factors[axis].length > 0)
        return factors[axis];
    }

  const DsKnownSize *known = ds_find_known (size);

  return known != NULL && known->factors.length > 0 ? known->factors : ds_factors_of (&attempt->sizes, size);
}

DsFactors
ds_tensor_factors (const DsAttempt *attempt, const DsTensor *tensor, int axis)
{
  return find_factors (attempt, tensor, axis,
                       ds_simplify (ds_shape_dim (ds_attempt_value (attempt, tensor)->shape, axis)));
}

DsFactors
ds_visit_factors (const DsVisit *visit, int input, int axis)
{
  const DsFactors *changed = visit->input_factors[input];

  if (changed != NULL && changed[axis].length > 0)
    return changed[axis];
  return find_factors (visit->attempt, visit->node->inputs[input], axis,
                       ds_simplify (ds_shape_dim (ds_visit_shape (visit, input), axis)));
}

static DsFactors
follow_routes (const DsVisit *visit, int to, DsExpr size)
{
  const DsLiveSizes *sizes = visit->sizes;
  DsFactors result = { 0 };

  for (guint input = 0; input < visit->node->n_inputs && result.length == 0; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, (int) input).rank; axis++)
      {
        DsRoute route = ds_visit_route (visit, input, axis);

        if (route.to != to)
          continue;

        DsFactors factors = ds_visit_factors (visit, (int) input, axis), block = ds_factors_block (factors);

        if (route.kind == DS_ROUTE_MERGED
            || (result.length == 0 && ds_same (ds_factors_size (factors), size)))
          result = ds_factors_join (sizes, result, factors);
        else if (route.kind == DS_ROUTE_CUT && block.length > 0
                 && ds_is_int (ds_exact_quotient (size, ds_factors_size (block))))
          result = ds_factors_join (
              sizes, ds_factors_of (sizes, ds_exact_quotient (size, ds_factors_size (block))), block);
      }
  return result;
}

/* The runs that the node joins into `axis`, if it is a Concat along that. */
static DsRuns
list_runs (const DsVisit *visit, int axis)
{
  if (!ds_node_acts_as (visit->node, "Concat"))
    return (DsRuns){ 0 };

  DsFactors *runs = ds_arena_array (visit->arena, DsFactors, visit->node->n_inputs);
  int count = 0;

  for (guint i = 0; i < visit->node->n_inputs; i++)
    if (ds_visit_route (visit, i, axis).kind == DS_ROUTE_CUT)
      runs[count++] = ds_factors_tidy (visit->sizes, ds_visit_factors (visit, (int) i, axis));
  return (DsRuns){ count > 1 ? count : 0, runs };
}

/* Runs of different blocks have no factors in common. */
static gboolean
has_mixed_blocks (const DsLiveSizes *sizes, DsRuns runs)
{
  for (int i = 1; i < runs.count; i++)
    if (!ds_same (ds_factors_size (ds_factors_block (runs.runs[i])),
                  ds_factors_size (ds_factors_block (runs.runs[0]))))
      return TRUE;
  return FALSE;
}

void
ds_note_tensor (DsAttempt *attempt, const DsTensor *tensor, guint order)
{
  DsShape shape = ds_attempt_value (attempt, tensor)->shape;
  const DsFactors *factors = attempt->traces[tensor->id].factors;
  DsExpr area = ds_int (1);

  for (int axis = 0; axis < shape.rank; axis++)
    {
      DsExpr size = ds_simplify (shape.dims[axis]);
      DsKnownSize *known = ds_note_size (&attempt->sizes, size);

      if (known == NULL)
        continue;
      if (known->tensor == NULL && tensor->graph->owner == NULL)
        {
          known->tensor = tensor;
          known->axis = axis;
          known->order = order;
        }
      if (factors != NULL && factors[axis].length > 0)
        known->factors = factors[axis];
      if (ds_is_int (known->old) && !ds_is_batch (size))
        area = ds_mul (area, size);
    }
  ds_note_size (&attempt->sizes, area);
}

static void
lay_out_output (const DsVisit *visit, const DsTensor *output, gboolean follows_routes)
{
  DsShape shape = ds_value_of (visit, output)->shape;
  DsFactors *factors = NULL;

  for (int axis = 0; axis < shape.rank && follows_routes; axis++)
    {
      DsExpr size = ds_simplify (shape.dims[axis]);

      if (ds_as_symbol (size) >= 0 || !ds_is_live (size))
        continue;

      DsRuns runs = list_runs (visit, axis);
      DsKnownSize *known = runs.count > 0 ? ds_note_size (visit->sizes, size) : NULL;

      if (factors == NULL)
        factors = ds_arena_array (visit->arena, DsFactors, shape.rank);
      if (visit->output_factors != NULL)
        factors[axis] = visit->output_factors[axis];
      else
        factors[axis] = has_mixed_blocks (visit->sizes, runs) ? ds_factors_of (visit->sizes, size)
                                                              : follow_routes (visit, axis, size);
      if (known != NULL)
        known->runs = runs;
    }
  visit->attempt->traces[output->id].factors = factors;
  ds_note_tensor (visit->attempt, output, visit->order);
}

/* Routes lead to the first output, and hold for the others that have its rank. */
void
ds_lay_out (const DsVisit *visit)
{
  for (guint i = 0; i < visit->node->n_outputs; i++)
    if (visit->node->outputs[i] != NULL)
      lay_out_output (visit, visit->node->outputs[i],
                      ds_visit_output_shape (visit, i).rank == ds_visit_output_shape (visit, 0).rank);
}
