/* Traces a fixed axis that must grow back to where its size comes from, and plans the change there. */
#include "rewrite/dynamic/routes.h"

/* One axis of one input of a node, and what it is to become. */
typedef struct
{
  const DsNode *node;
  guint input;
  int axis;
  DsFactors factors;
} Edge;

typedef struct
{
  DsTrial *trial;
  gint64 stride;
  gboolean has_counter;
  DsFactors factors; /* of the axis at hand */
  DsExpr size;       /* their product */
  gint64 old_size;
  GArray *edges;    /* all those met, to be followed in turn */
  GHashTable *seen; /* the axes of tensors that were followed */
  GArray *demands;
  GArray *axes; /* DsFreedAxis: of inputs */
} Trace;

static gboolean
has_live_factor (Trace *trace, DsFactors factors)
{
  return ds_trial_is_live (trace->trial, ds_factors_product (factors, 0, factors.count));
}

/* Whether the axis at hand is one row of places. Samples of size 1 each start such a row anew. */
static gboolean
is_one_row (Trace *trace)
{
  for (int i = 0; i < trace->factors.count; i++)
    if (ds_is (ds_trial_old (trace->trial, trace->factors.factors[i]), 1))
      return FALSE;
  return TRUE;
}

/* The steps back. Each returns FALSE at a dead end. */

static gboolean
follow (Trace *trace, const DsNode *node, guint input, int axis, DsFactors factors)
{
  Edge edge = { node, input, axis, ds_factors_tidy (trace->trial, factors) };

  if (has_live_factor (trace, factors))
    g_array_append_val (trace->edges, edge);
  return TRUE;
}

static gboolean
add_demand (Trace *trace, const DsNode *node, DsChangeKind kind, guint input, int place, DsParts parts)
{
  DsDemand demand = ds_demand_make (trace->trial, node, kind, input, place, parts);

  g_array_append_val (trace->demands, demand);
  return TRUE;
}

static gboolean
change_item (Trace *trace, const DsVisit *visit, guint input, int index, DsExpr item)
{
  return ds_is_int (ds_list_item (ds_visit_items (visit, input), index)) && !ds_is_unknown (item)
         && add_demand (trace, visit->node, DS_CHANGE_ITEM, input, index,
                        (DsParts){ 1, &(DsFactors){ 1, &item } });
}

static gboolean
trace_expand (Trace *trace, const DsVisit *visit, int axis, int rank)
{
  DsShape input = ds_visit_shape (visit, 0);
  int input_axis = axis + input.rank - rank;

  if (input_axis >= 0 && !ds_is (input.dims[input_axis], 1))
    return follow (trace, visit->node, 0, input_axis, trace->factors);
  return change_item (trace, visit, 1, axis + ds_visit_items (visit, 1).length - rank, trace->size);
}

static gboolean
trace_tile (Trace *trace, const DsVisit *visit, int axis)
{
  DsExpr size = ds_shape_dim (ds_visit_shape (visit, 0), axis);
  DsExpr copies = ds_list_item (ds_visit_items (visit, 1), axis);
  DsFactors shares[2];

  if (ds_is (size, 1))
    return change_item (trace, visit, 1, axis, trace->size);
  return ds_factors_share (trace->trial, trace->factors, DS_SHAPE (copies, size), shares)
         && follow (trace, visit->node, 0, axis, shares[1])
         && (!has_live_factor (trace, shares[0])
             || change_item (trace, visit, 1, axis, ds_factors_product (shares[0], 0, shares[0].count)));
}

static gboolean
trace_range (Trace *trace, const DsVisit *visit)
{
  DsExpr start = ds_list_item (ds_visit_items (visit, 0), 0);
  DsExpr step = ds_list_item (ds_visit_items (visit, 2), 0);

  trace->has_counter = TRUE;
  return ds_is_int (start) && ds_is_int (step) && step.constant > 0
         && change_item (trace, visit, 1, 0, ds_add (start, ds_mul (step, trace->size)));
}

/* A Slice from the start of a longer table takes more of it. */
static gboolean
trace_slice (Trace *trace, const DsVisit *visit, int axis)
{
  int index = ds_visit_find_item (visit, axis);
  DsExpr start = ds_list_item (ds_visit_items (visit, 1), index);

  return ds_is_int (start) && start.constant >= 0 && start.constant < trace->old_size
         && change_item (trace, visit, 2, index, ds_add (start, trace->size));
}

static gboolean
trace_reshape (Trace *trace, const DsVisit *visit, int axis, DsShape output)
{
  DsShape input = ds_visit_shape (visit, 0);
  DsFactors own = trace->factors, shares[DS_MAX_RANK];
  DsExpr *all = ds_arena_array (trace->trial->arena, DsExpr, own.count + 2);

  all[0] = ds_trial_old (trace->trial, ds_shape_product (output, 0, axis));
  for (int i = 0; i < own.count; i++)
    all[i + 1] = own.factors[i];
  all[own.count + 1] = ds_trial_old (trace->trial, ds_shape_product (output, axis + 1, output.rank));
  if (!ds_factors_share (trace->trial, (DsFactors){ own.count + 2, all }, input, shares))
    return FALSE;
  for (int from = 0; from < input.rank; from++)
    follow (trace, visit->node, 0, from, shares[from]);
  return TRUE;
}

/* Its inputs must match the runs that the live axis was joined from. */
static gboolean
trace_concat (Trace *trace, const DsVisit *visit, int axis)
{
  DsParts parts = ds_trial_recall_parts (trace->trial, trace->size);

  if (parts.count != (int) visit->node->n_inputs)
    return FALSE;
  for (int i = 0; i < parts.count; i++)
    {
      DsExpr old_size = ds_trial_old (trace->trial, ds_parts_sum (parts, i, i + 1));

      if (!ds_same (old_size, ds_shape_dim (ds_visit_shape (visit, i), axis)))
        return FALSE;
      follow (trace, visit->node, i, axis, parts.parts[i]);
    }
  return TRUE;
}

/* Constants of size 1 broadcast as they are. A node that works along the axis and keeps its size, as CumSum
 * and Trilu do, does the same on a longer one. */
static gboolean
trace_routes (Trace *trace, const DsVisit *visit, int to)
{
  gboolean is_followed = FALSE;

  for (guint input = 0; input < visit->node->n_inputs; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, input).rank; axis++)
      {
        DsRoute route = ds_route (visit, input, axis);
        gboolean is_constant = visit->node->inputs[input]->role == DS_ROLE_CONSTANT;

        if (route.to != to || !ds_is (ds_visit_shape (visit, input).dims[axis], trace->old_size)
            || (is_constant && (trace->old_size == 1 || route.kind == DS_ROUTE_BESIDE)))
          continue;
        if (ds_route_is_tie (route) || route.kind == DS_ROUTE_RESIZED
            || (route.kind == DS_ROUTE_COMBINED && is_one_row (trace)))
          is_followed = follow (trace, visit->node, input, axis, trace->factors);
      }
  return is_followed;
}

static gboolean
trace_producer (Trace *trace, const DsTensor *tensor, int axis)
{
  const DsNode *node = tensor->producer;
  const DsVisit *visit = &trace->trial->visits[node->id];
  DsShape output = ds_trial_value (trace->trial, tensor)->shape;

  if (visit->node == NULL || (tensor != node->outputs[0] && !ds_node_is (node, "Split")))
    return FALSE;

  gboolean is_resized = !ds_is (ds_shape_dim (ds_visit_shape (visit, 0), axis), trace->old_size);

  if (ds_node_is (node, "Expand"))
    return trace_expand (trace, visit, axis, output.rank);
  if (ds_node_is (node, "ConstantOfShape"))
    return change_item (trace, visit, 0, axis, trace->size);
  if (ds_node_is (node, "Tile"))
    return trace_tile (trace, visit, axis);
  if (ds_node_is (node, "AffineGrid") && axis > 0 && axis < output.rank - 1)
    return change_item (trace, visit, 1, axis + 1, trace->size);

  /* Where else a 1 comes from, it need not be this one. */
  if (trace->old_size == 1)
    return trace_routes (trace, visit, axis);
  if (ds_node_is (node, "Range"))
    return is_one_row (trace) && trace_range (trace, visit);
  if (ds_node_is (node, "Reshape"))
    return trace_reshape (trace, visit, axis, output);
  if (ds_node_is (node, "Resize") && is_resized)
    return is_one_row (trace) && change_item (trace, visit, 3, ds_visit_find_item (visit, axis), trace->size);
  if (ds_node_is (node, "Concat") && is_resized)
    return trace_concat (trace, visit, axis);
  if (ds_node_is (node, "Slice") && ds_route (visit, 0, axis).kind == DS_ROUTE_CUT)
    return is_resized ? is_one_row (trace) && trace_slice (trace, visit, axis)
                      : follow (trace, node, 0, axis, trace->factors);
  return trace_routes (trace, visit, axis);
}

static gboolean
trace_input (Trace *trace, const DsTensor *input, int axis)
{
  const DsFreed *freed = ds_trial_find_freed (trace->trial, trace->size);
  const DsTensorPremise *premise = g_hash_table_lookup (trace->trial->plan->premises->tensors, input);

  if (premise == NULL || premise->constant != NULL || axis >= premise->type->rank || freed == NULL
      || !ds_same (freed->symbol, trace->size))
    return FALSE;

  DsFreedAxis shared = { input, axis, freed->name, freed->size };

  g_array_append_val (trace->axes, shared);
  return TRUE;
}

static gboolean
counts (Trace *trace, const DsTensor *constant, DsSpan span)
{
  const DsModel *model = trace->trial->plan->model;

  /* Further back, a count may still be multiplied by the stride. */
  gboolean may_step_by_1 = trace->stride == 0 || trace->edges->len > 1;

  return ds_constant_counts (model, constant, span, trace->stride)
         || (may_step_by_1 && ds_constant_counts (model, constant, span, 1));
}

/* Plans to continue the constant if it follows a pattern along every live factor of `parts`. */
static gboolean
continue_constant (Trace *trace, Edge edge, DsParts parts)
{
  const DsTensor *constant = edge.node->inputs[edge.input];
  gboolean has_counter = FALSE;

  for (int i = 0; i < parts.count; i++)
    for (int k = 0; k < parts.parts[i].count; k++)
      {
        DsSpan span = ds_span_of_factor (trace->trial, edge.axis, parts, i, k);
        DsExpr factor = parts.parts[i].factors[k];

        if (!ds_trial_is_live (trace->trial, factor)
            || (span.size == 1 && ds_trial_is_samples (trace->trial, factor))
            || ds_constant_repeats (trace->trial->plan->model, constant, span))
          continue;
        if (!counts (trace, constant, span))
          return FALSE;
        has_counter = TRUE;
      }
  trace->has_counter |= has_counter;
  return parts.count > 0 && add_demand (trace, edge.node, DS_CHANGE_CONTINUE, edge.input, edge.axis, parts);
}

static gboolean
trace_constant (Trace *trace, Edge edge)
{
  const DsTensor *constant = edge.node->inputs[edge.input];
  int rank = ds_trial_value (trace->trial, constant)->shape.rank;
  DsParts whole = { 1, &(DsFactors){ 1, &trace->size } };

  if (is_one_row (trace) && continue_constant (trace, edge, whole))
    return TRUE;
  if (trace->factors.count == 1 && ds_constant_is_triangle (trace->trial->plan->model, constant, edge.axis))
    return add_demand (trace, edge.node, DS_CHANGE_TRIANGLE, edge.input, rank - 2, whole)
           && add_demand (trace, edge.node, DS_CHANGE_TRIANGLE, edge.input, rank - 1, whole);
  return continue_constant (trace, edge, (DsParts){ 1, &trace->factors })
         || continue_constant (trace, edge, ds_trial_recall_parts (trace->trial, trace->size));
}

static gboolean
trace_edge (Trace *trace, Edge edge)
{
  const DsTensor *tensor = edge.node->inputs[edge.input];
  const DsGraph *graph = tensor->graph;
  DsExpr old_size = ds_shape_dim (ds_trial_value (trace->trial, tensor)->shape, edge.axis);

  trace->factors = edge.factors;
  trace->size = ds_simplify (ds_factors_product (edge.factors, 0, edge.factors.count));
  trace->old_size = old_size.constant;
  if (!ds_is_int (old_size) || !ds_same (ds_trial_old (trace->trial, trace->size), old_size))
    return FALSE;
  if (tensor->role == DS_ROLE_CONSTANT)
    return trace_constant (trace, edge);
  if (!g_hash_table_add (trace->seen, GSIZE_TO_POINTER ((gsize) tensor->id * DS_MAX_RANK + edge.axis)))
    return TRUE;
  if (tensor->producer != NULL)
    return trace_producer (trace, tensor, edge.axis);
  if (tensor->role == DS_ROLE_INPUT && graph->owner == NULL)
    return trace_input (trace, tensor, edge.axis);

  /* The inputs of a call or of a Loop's body line up with those of its node. */
  gboolean is_aligned =
      graph->function != NULL || (graph->owner != NULL && ds_node_is (graph->owner, "Loop"));

  for (guint i = 0; is_aligned && i < MIN (graph->n_inputs, graph->owner->n_inputs); i++)
    if (graph->inputs[i] == tensor && graph->owner->inputs[i] != NULL)
      return follow (trace, graph->owner, i, edge.axis, edge.factors);
  return FALSE;
}

const DsTensor *
ds_trial_trace_back (DsTrial *trial, const DsNode *node, guint input, int axis, DsFactors factors,
                     gint64 stride)
{
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) demands = g_array_new (FALSE, FALSE, sizeof (DsDemand));
  g_autoptr (GArray) axes = g_array_new (FALSE, FALSE, sizeof (DsFreedAxis));
  Trace trace = { trial, .stride = stride, .edges = edges, .seen = seen, .demands = demands, .axes = axes };

  follow (&trace, node, input, axis, factors);
  for (guint i = 0; i < edges->len; i++)
    {
      Edge edge = g_array_index (edges, Edge, i);

      if (!trace_edge (&trace, edge))
        return edge.node->inputs[edge.input];
    }
  if (stride != 0 && !trace.has_counter)
    return node->inputs[input];
  for (guint i = 0; i < demands->len; i++)
    ds_trial_plan_demand (trial, g_array_index (demands, DsDemand, i));
  for (guint i = 0; i < axes->len; i++)
    ds_trial_plan_axis (trial, g_array_index (axes, DsFreedAxis, i));
  return NULL;
}
