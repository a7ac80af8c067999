/* Traces a fixed axis that must grow back to where its size comes from, and plans the change there. */
#include "edit/dynamic/routes.h"

/* One axis of one input of a node. The size that is traced may be only a factor of it. */
typedef struct
{
  const DsNode *node;
  guint input;
  int axis;
  gint64 outer; /* the product of the factors before that one */
} Edge;

typedef struct
{
  DsTrial *trial;
  DsExpr factor; /* that is traced */
  gint64 old_factor, stride;
  gboolean has_counter;
  DsExpr size; /* of the axis at hand, which holds that factor */
  gint64 old_size, outer;
  GArray *edges;    /* all those met, to be followed in turn */
  GHashTable *seen; /* the axes of tensors that were followed */
  GArray *demands;
  GArray *axes; /* DsFreedAxis: of inputs */
} Trace;

static DsDemand
make_demand (DsTrial *trial, const DsNode *node, DsChangeKind kind, guint input, int place, DsExpr size)
{
  const char *text = g_string_chunk_insert_const (trial->plan->strings, ds_print (trial->algebra, size));

  return (DsDemand){ node, kind, input, place, text };
}

static void
plan_demand (DsTrial *trial, DsDemand demand)
{
  GArray *demands = g_hash_table_lookup (trial->plan->demands, demand.node);

  if (demands == NULL)
    {
      demands = g_array_new (FALSE, FALSE, sizeof (DsDemand));
      g_hash_table_insert (trial->plan->demands, (gpointer) demand.node, demands);
    }
  for (guint i = 0; i < demands->len; i++)
    if (g_array_index (demands, DsDemand, i).input == demand.input
        && g_array_index (demands, DsDemand, i).place == demand.place)
      return;
  g_array_append_val (demands, demand);
  trial->is_outdated = TRUE;
}

void
ds_trial_demand (DsTrial *trial, const DsNode *node, DsChangeKind kind, guint input, int place, DsExpr size)
{
  plan_demand (trial, make_demand (trial, node, kind, input, place, size));
}

static void
plan_axis (DsTrial *trial, DsFreedAxis axis)
{
  GArray *axes = trial->plan->axes;

  for (guint i = 0; i < axes->len; i++)
    if (g_array_index (axes, DsFreedAxis, i).input == axis.input
        && g_array_index (axes, DsFreedAxis, i).axis == axis.axis)
      return;
  g_array_append_val (axes, axis);
  trial->is_outdated = TRUE;
}

static DsExpr
look_up_input_dim (const char *name, gpointer data, GError **error)
{
  DsTrial *trial = data;

  for (guint i = 0; i < ds_algebra_count_symbols (trial->algebra); i++)
    {
      DsExpr symbol = ds_algebra_get_symbol (trial->algebra, i);

      if (ds_symbol_kinds (symbol) == DS_SYMBOL_INPUT
          && g_str_equal (ds_print (trial->algebra, symbol), name))
        return symbol;
    }
  g_set_error_literal (error, DS_ERROR, DS_ERROR_REFUSED, name);
  return DS_UNKNOWN;
}

/* An axis that has grown since, such as that of a loop's state, is left alone. */
void
ds_trial_apply_demands (DsTrial *trial, DsVisit *visit)
{
  const GArray *demands = g_hash_table_lookup (trial->plan->demands, visit->node);

  for (guint i = 0; demands != NULL && i < demands->len; i++)
    {
      const DsDemand *demand = &g_array_index (demands, DsDemand, i);
      DsExpr size = look_up_input_dim (demand->size, trial, NULL);

      if (ds_is_unknown (size))
        size = ds_parse (demand->size, look_up_input_dim, trial, NULL);
      if (ds_is_unknown (size))
        ds_trial_fail_to_compute (trial, visit->node, demand->size);
      else if (demand->kind == DS_CHANGE_ITEM)
        ds_visit_set_item (trial, visit, demand->input, demand->place, size);
      else if (ds_is_int (ds_shape_dim (ds_visit_shape (visit, demand->input), demand->place)))
        ds_visit_stretch (trial, visit, demand->kind, demand->input, demand->place, size);
    }
}

/* The steps back. Each returns FALSE at a dead end. */

static gboolean
follow (Trace *trace, const DsNode *node, guint input, int axis)
{
  Edge edge = { node, input, axis, trace->outer };

  g_array_append_val (trace->edges, edge);
  return TRUE;
}

static gboolean
change_item (Trace *trace, const DsVisit *visit, guint input, int index, DsExpr item)
{
  if (!ds_is_int (ds_list_item (ds_visit_items (visit, input), index)) || ds_is_unknown (item))
    return FALSE;

  DsDemand demand = make_demand (trace->trial, visit->node, DS_CHANGE_ITEM, input, index, item);

  g_array_append_val (trace->demands, demand);
  return TRUE;
}

static gboolean
trace_expand (Trace *trace, const DsVisit *visit, int axis, int rank)
{
  DsShape input = ds_visit_shape (visit, 0);
  int input_axis = axis + input.rank - rank;

  if (input_axis >= 0 && !ds_is (input.dims[input_axis], 1))
    return follow (trace, visit->node, 0, input_axis);
  return change_item (trace, visit, 1, axis + ds_visit_items (visit, 1).length - rank, trace->size);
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

  DsExpr before = ds_mul (ds_shape_product (output, 0, axis), ds_int (trace->outer));

  for (int from = 0; from < input.rank; from++)
    {
      DsExpr outer = ds_exact_quotient (before, ds_shape_product (input, 0, from));

      if (ds_is_int (outer) && ds_is_int (input.dims[from])
          && ds_is_int (ds_exact_quotient (input.dims[from], ds_mul (outer, ds_int (trace->old_factor)))))
        {
          trace->outer = outer.constant;
          return follow (trace, visit->node, 0, from);
        }
    }
  return FALSE;
}

/* Constants of size 1 broadcast as they are. */
static gboolean
trace_routes (Trace *trace, const DsVisit *visit, int to, gboolean is_resized)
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
        if (ds_route_is_tie (route) || (route.kind == DS_ROUTE_RESIZED && !is_resized))
          is_followed = follow (trace, visit->node, input, axis);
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

  DsExpr input_size = ds_shape_dim (ds_visit_shape (visit, 0), axis);
  gboolean is_resized = !ds_is (input_size, trace->old_size);

  if (ds_node_is (node, "Expand"))
    return trace_expand (trace, visit, axis, output.rank);
  if (ds_node_is (node, "ConstantOfShape"))
    return change_item (trace, visit, 0, axis, trace->size);
  if (ds_node_is (node, "Tile") && (ds_is (input_size, 1) || (is_resized && trace->outer == 1)))
    return change_item (trace, visit, 1, axis, ds_exact_quotient (trace->size, input_size));

  /* Where else a 1 comes from, it need not be this one. */
  if (trace->old_size == 1)
    return trace_routes (trace, visit, axis, is_resized);
  if (ds_node_is (node, "Range"))
    return trace_range (trace, visit);
  if (ds_node_is (node, "Reshape"))
    return trace_reshape (trace, visit, axis, output);
  if (ds_node_is (node, "Resize") && is_resized)
    return change_item (trace, visit, 3, ds_visit_find_item (visit, axis), trace->size);
  if (ds_node_is (node, "Slice") && ds_route (visit, 0, axis).kind == DS_ROUTE_CUT)
    return is_resized ? trace_slice (trace, visit, axis) : follow (trace, node, 0, axis);
  return trace_routes (trace, visit, axis, is_resized);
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
change_constant (Trace *trace, Edge edge, DsChangeKind kind, int axis)
{
  DsDemand demand = make_demand (trace->trial, edge.node, kind, edge.input, axis, trace->size);

  g_array_append_val (trace->demands, demand);
  trace->has_counter |= kind == DS_CHANGE_COUNT;
  return TRUE;
}

static gboolean
trace_constant (Trace *trace, Edge edge)
{
  const DsModel *model = trace->trial->plan->model;
  const DsTensor *constant = edge.node->inputs[edge.input];
  int rank = ds_trial_value (trace->trial, constant)->shape.rank;

  /* Further back, a count may still be multiplied by the stride. */
  gboolean may_step_by_1 = trace->stride == 0 || trace->edges->len > 1;

  if (ds_constant_repeats (model, constant, edge.axis))
    return change_constant (trace, edge, DS_CHANGE_REPEAT, edge.axis);
  if (trace->old_size != trace->old_factor)
    return FALSE;
  if (ds_constant_is_triangle (model, constant, edge.axis))
    return change_constant (trace, edge, DS_CHANGE_TRIANGLE, rank - 2)
           && change_constant (trace, edge, DS_CHANGE_TRIANGLE, rank - 1);
  return (ds_constant_counts (model, constant, edge.axis, trace->stride)
          || (may_step_by_1 && ds_constant_counts (model, constant, edge.axis, 1)))
         && change_constant (trace, edge, DS_CHANGE_COUNT, edge.axis);
}

static gboolean
trace_edge (Trace *trace, Edge edge)
{
  const DsTensor *tensor = edge.node->inputs[edge.input];
  const DsGraph *graph = tensor->graph;

  DsExpr old_size = ds_shape_dim (ds_trial_value (trace->trial, tensor)->shape, edge.axis);

  trace->outer = edge.outer;
  trace->old_size = old_size.constant;
  trace->size = ds_mul (trace->factor, ds_exact_quotient (old_size, ds_int (trace->old_factor)));
  if (!ds_is_int (old_size) || ds_is_unknown (trace->size))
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
      return follow (trace, graph->owner, i, edge.axis);
  return FALSE;
}

/* The run of factors from the first live one to the last. A 1 could be a factor anywhere, so the whole axis
 * stands for it. */
static void
choose_factor (Trace *trace, DsFactors factors)
{
  DsShape all = { factors.count, (DsExpr *) factors.factors };
  int start = 0, end = factors.count;

  while (start < end - 1 && ds_is_int (factors.factors[start]))
    start++;
  while (start < end - 1 && ds_is_int (factors.factors[end - 1]))
    end--;
  if (ds_is (ds_trial_old (trace->trial, ds_shape_product (all, start, end)), 1))
    {
      start = 0;
      end = factors.count;
    }
  trace->factor = ds_simplify (ds_shape_product (all, start, end));
  trace->old_factor = ds_trial_old (trace->trial, trace->factor).constant;
  trace->outer = ds_shape_product (all, 0, start).constant;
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

  choose_factor (&trace, factors);
  follow (&trace, node, input, axis);
  for (guint i = 0; i < edges->len; i++)
    {
      Edge edge = g_array_index (edges, Edge, i);

      if (!trace_edge (&trace, edge))
        return edge.node->inputs[edge.input];
    }
  if (stride != 0 && !trace.has_counter)
    return node->inputs[input];
  for (guint i = 0; i < demands->len; i++)
    plan_demand (trial, g_array_index (demands, DsDemand, i));
  for (guint i = 0; i < axes->len; i++)
    plan_axis (trial, g_array_index (axes, DsFreedAxis, i));
  return NULL;
}
