/* Follows the order of the factors in each axis, so that a Reshape knows where a freed axis lies even after
 * it was multiplied into another. */
#include "rewrite/dynamic/routes.h"

gboolean
ds_freed_is_samples (const DsFreed *freed)
{
  return freed->size == 1;
}

gboolean
ds_trial_is_samples (DsTrial *trial, DsExpr size)
{
  for (guint i = 0; i < trial->freed->len; i++)
    {
      const DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);

      if (!ds_freed_is_samples (freed) && ds_freed_is_in (freed, size))
        return FALSE;
    }
  return TRUE;
}

/* The tensor on the other side of a call's boundary, or NULL. */
static const DsTensor *
look_through_call (const DsTensor *tensor)
{
  const DsGraph *graph = tensor->graph;
  const DsNode *producer = tensor->producer;

  for (guint i = 0; graph->function != NULL && i < MIN (graph->n_inputs, graph->owner->n_inputs); i++)
    if (graph->inputs[i] == tensor)
      return graph->owner->inputs[i];
  if (producer == NULL || producer->n_subgraphs != 1 || producer->subgraphs[0]->function == NULL)
    return NULL;
  for (guint i = 0; i < MIN (producer->n_outputs, producer->subgraphs[0]->n_outputs); i++)
    if (producer->outputs[i] == tensor)
      return producer->subgraphs[0]->outputs[i];
  return NULL;
}

static DsFactors
make_factors (DsTrial *trial, const DsExpr *factors, guint count)
{
  return (DsFactors){ (int) count, ds_arena_copy (trial->arena, factors, count * sizeof (DsExpr)) };
}

/* Where a dim was not followed, as through a loop or a Slice, it has the factors it was last seen with. */
static DsFactors
recall_factors (DsTrial *trial, DsExpr size)
{
  for (guint i = 0; i < trial->sightings->len && !ds_is_int (size); i++)
    {
      const DsSighting *sighting = &g_array_index (trial->sightings, DsSighting, i);

      if (sighting->factors.count > 0 && ds_same (sighting->size, size))
        return sighting->factors;
    }
  return ds_factors_of (trial, size);
}

DsParts
ds_trial_recall_parts (DsTrial *trial, DsExpr size)
{
  for (guint i = 0; i < trial->sightings->len; i++)
    {
      const DsSighting *sighting = &g_array_index (trial->sightings, DsSighting, i);

      if (sighting->parts.count > 0 && ds_same (ds_simplify (sighting->size), size))
        return sighting->parts;
    }
  return (DsParts){ 0 };
}

DsFactors
ds_visit_factors (DsTrial *trial, const DsVisit *visit, guint input, int axis)
{
  DsExpr size = ds_simplify (ds_shape_dim (ds_visit_shape (visit, input), axis));
  const DsTensor *tensor = visit->node->inputs[input];

  for (const GSList *link = visit->patches; link != NULL; link = link->next)
    {
      const DsPatch *patch = link->data;

      if (patch->input != input)
        continue;
      if (patch->kind == DS_CHANGE_REGROUP)
        return patch->layout[axis];
      if (patch->axis == axis && patch->parts.count == 1 && patch->parts.parts[0].count > 1)
        return patch->parts.parts[0];
    }
  for (int depth = 0; tensor != NULL && depth < DS_MAX_NESTING; depth++, tensor = look_through_call (tensor))
    if (trial->layouts[tensor->id] != NULL && axis < ds_trial_value (trial, tensor)->shape.rank
        && trial->layouts[tensor->id][axis].count > 0)
      return trial->layouts[tensor->id][axis];
  return recall_factors (trial, size);
}

static int
find_live_factor (DsTrial *trial, DsFactors factors)
{
  int first = 0;

  while (first < factors.count && !ds_trial_is_live (trial, factors.factors[first]))
    first++;
  return first;
}

DsExpr
ds_factors_block (DsTrial *trial, DsFactors factors)
{
  return ds_factors_product (factors, find_live_factor (trial, factors), factors.count);
}

/* An axis that was cut or joined keeps its factors if it is a whole number of blocks. */
static void
append_blocks (DsTrial *trial, GArray *result, DsFactors factors, DsExpr size)
{
  int first = find_live_factor (trial, factors);
  DsExpr count = ds_exact_quotient (size, ds_factors_product (factors, first, factors.count));

  if (!ds_is_int (count) || first == factors.count)
    return;
  g_array_append_val (result, count);
  g_array_append_vals (result, factors.factors + first, factors.count - first);
}

static DsFactors
follow_routes (DsTrial *trial, const DsVisit *visit, int to, DsExpr size)
{
  g_autoptr (GArray) result = g_array_new (FALSE, FALSE, sizeof (DsExpr));

  for (guint input = 0; input < visit->node->n_inputs && result->len == 0; input++)
    {
      DsShape shape = ds_visit_shape (visit, input);

      for (int axis = 0; axis < shape.rank; axis++)
        {
          DsRoute route = ds_route (visit, input, axis);
          gboolean is_same = ds_same (ds_simplify (shape.dims[axis]), size);

          if (route.to != to)
            continue;

          DsFactors factors = ds_visit_factors (trial, visit, input, axis);

          if (route.kind == DS_ROUTE_MERGED || (is_same && result->len == 0))
            g_array_append_vals (result, factors.factors, factors.count);
          else if (route.kind == DS_ROUTE_CUT)
            append_blocks (trial, result, factors, size);
        }
    }
  return make_factors (trial, (const DsExpr *) result->data, result->len);
}

static DsParts
list_parts (DsTrial *trial, const DsVisit *visit, int axis)
{
  const DsNode *node = visit->node;

  if (!ds_node_is (node, "Concat") || node->n_inputs < 2 || ds_route (visit, 0, axis).kind != DS_ROUTE_CUT)
    return (DsParts){ 0 };

  DsFactors *parts = ds_arena_array (trial->arena, DsFactors, node->n_inputs);

  for (guint i = 0; i < node->n_inputs; i++)
    parts[i] = ds_factors_tidy (trial, ds_visit_factors (trial, visit, i, axis));
  return (DsParts){ (int) node->n_inputs, parts };
}

static void
lay_out_output (DsTrial *trial, const DsVisit *visit, guint index)
{
  const DsTensor *output = visit->node->outputs[index];
  const DsValue *value = ds_trial_value (trial, output);
  gboolean follows_routes =
      index == 0 || ds_node_is (visit->node, "Split") || ds_node_is (visit->node, "TopK");
  DsFactors *layout = NULL;

  for (int axis = 0; axis < value->shape.rank && value->kind == DS_KIND_TENSOR; axis++)
    {
      DsExpr size = ds_simplify (value->shape.dims[axis]);
      DsFactors factors = { 0 };

      if (follows_routes && ds_as_symbol (size) < 0 && ds_trial_is_live (trial, size))
        {
          factors =
              visit->reshaped != NULL ? visit->reshaped[axis] : follow_routes (trial, visit, axis, size);
          if (layout == NULL)
            layout = ds_arena_array (trial->arena, DsFactors, value->shape.rank);
          layout[axis] = factors;
        }
      ds_trial_sight (trial, output, axis, size, factors, list_parts (trial, visit, axis));
    }
  trial->layouts[output->id] = layout;
}

void
ds_trial_lay_out (DsTrial *trial, const DsVisit *visit)
{
  for (guint i = 0; i < visit->node->n_outputs; i++)
    if (visit->node->outputs[i] != NULL)
      lay_out_output (trial, visit, i);
}
