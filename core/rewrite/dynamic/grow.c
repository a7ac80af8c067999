/* Traces a fixed axis back to the constants and inputs that give it its size, and plans their change. */
#include "rewrite/dynamic/grow.h"

#include "rewrite/dynamic/extend.h"
#include "rewrite/dynamic/layout.h"

/* Each attempt has an algebra of its own, so planned sizes are text. These part the runs and their factors.
 */
#define END_OF_RUN "\x1e"
#define END_OF_FACTOR "\x1f"

/* A planned change to one item or one axis of a node's input. */
typedef struct
{
  const DsNode *node;
  int input, place;
  gboolean is_item;
  const char *runs;
  int n_live; /* factors in them */
} Growth;

/* One axis of one input of a node, and what it is to become. */
typedef struct
{
  const DsVisit *visit;
  int input, axis;
  DsFactors factors;
} Edge;

typedef struct
{
  DsAttempt *attempt;
  const DsLiveSizes *sizes;
  GArray *edges;    /* all those met, to be followed in turn */
  GHashTable *seen; /* the axes of tensors that were followed */
  GArray *growth;
  GArray *axes; /* DsFreedAxis: of other inputs */
  DsSteps steps;

  /* The axis at hand. */
  DsFactors factors;
  DsExpr size, old;
} Tracer;

static Growth
make_growth (const DsVisit *visit, int input, int place, gboolean is_item, DsRuns runs)
{
  g_autoptr (GString) text = g_string_new (NULL);
  int n_live = 0;

  for (int i = 0; i < runs.count; i++)
    for (int k = 0; k < MAX (runs.runs[i].length, 1); k++)
      {
        DsExpr factor = runs.runs[i].length > 0 ? runs.runs[i].items[k] : ds_int (1);

        g_string_append_printf (text, "%s%s",
                                k > 0   ? END_OF_FACTOR
                                : i > 0 ? END_OF_RUN
                                        : "",
                                ds_text (visit, factor));
        n_live += ds_is_live (factor);
      }
  return (Growth){
    visit->node, input, place, is_item, g_string_chunk_insert_const (visit->search->keys, text->str), n_live
  };
}

/* A later attempt may know more factors of an axis. */
static void
plan_growth (DsAttempt *attempt, Growth growth)
{
  GArray *planned = g_hash_table_lookup (attempt->search->growth, growth.node);
  guint i = 0;

  if (planned == NULL)
    {
      planned = g_array_new (FALSE, TRUE, sizeof (Growth));
      g_hash_table_insert (attempt->search->growth, (gpointer) growth.node, planned);
    }
  while (i < planned->len
         && (g_array_index (planned, Growth, i).input != growth.input
             || g_array_index (planned, Growth, i).place != growth.place))
    i++;

  Growth *old = &g_array_index (g_array_set_size (planned, MAX (planned->len, i + 1)), Growth, i);

  if (old->runs != NULL && old->n_live >= growth.n_live)
    return;
  *old = growth;
  attempt->is_outdated = TRUE;
}

/* One axis of an input at a time, since the sizes that are computed from its shape then change. */
static void
plan_axis (DsAttempt *attempt, DsFreedAxis axis)
{
  GArray *axes = attempt->search->axes;

  for (guint i = 0; i < axes->len; i++)
    if (g_array_index (axes, DsFreedAxis, i).input == axis.input
        && (i >= attempt->n_axes || g_array_index (axes, DsFreedAxis, i).axis == axis.axis))
      return;
  g_array_append_val (axes, axis);
  attempt->is_outdated = TRUE;
}

/* The steps back. Each returns FALSE at a dead end. */

static gboolean
follow (Tracer *tracer, const DsVisit *visit, int input, int axis, DsFactors factors)
{
  Edge edge = { visit, input, axis, ds_factors_tidy (tracer->sizes, factors) };
  DsExpr size = ds_factors_size (factors);

  if (ds_is_live (size) && !ds_same (size, ds_simplify (ds_shape_dim (ds_visit_shape (visit, input), axis))))
    g_array_append_val (tracer->edges, edge);
  return TRUE;
}

static gboolean
add_growth (Tracer *tracer, const DsVisit *visit, int input, int place, gboolean is_item, DsRuns runs)
{
  Growth growth = make_growth (visit, input, place, is_item, runs);

  g_array_append_val (tracer->growth, growth);
  return runs.count > 0 && ds_find_stated (visit, ds_input_topic (visit, input)) != DS_STATED_KEEP;
}

static gboolean
change_item (Tracer *tracer, const DsVisit *visit, int input, int index, DsExpr item)
{
  return ds_is_int (ds_list_item (ds_visit_items (visit, input), index)) && !ds_is_unknown (item)
         && add_growth (tracer, visit, input, index, TRUE, (DsRuns){ 1, &(DsFactors){ 1, &item } });
}

/* Whether the axis at hand is one row of places. Samples that were one each start such a row anew. */
static gboolean
is_one_row (const Tracer *tracer)
{
  for (int i = 0; i < tracer->factors.length; i++)
    if (ds_is (ds_old (tracer->factors.items[i]), 1))
      return FALSE;
  return TRUE;
}

static gboolean
trace_expand (Tracer *tracer, const DsVisit *visit, int axis, int rank)
{
  DsShape input = ds_visit_shape (visit, 0);
  int input_axis = axis + input.rank - rank;

  if (input_axis >= 0 && !ds_is (input.dims[input_axis], 1))
    return follow (tracer, visit, 0, input_axis, tracer->factors);
  return change_item (tracer, visit, 1, axis + ds_visit_items (visit, 1).length - rank, tracer->size);
}

static gboolean
trace_tile (Tracer *tracer, const DsVisit *visit, int axis)
{
  DsExpr size = ds_shape_dim (ds_visit_shape (visit, 0), axis),
         copies = ds_list_item (ds_visit_items (visit, 1), axis);
  DsFactors shares[2];

  if (ds_is (size, 1))
    return change_item (tracer, visit, 1, axis, tracer->size);
  return ds_factors_share (tracer->sizes, tracer->factors, DS_SHAPE (copies, size), shares)
         && follow (tracer, visit, 0, axis, shares[1])
         && (ds_same (ds_factors_size (shares[0]), copies)
             || change_item (tracer, visit, 1, axis, ds_factors_size (shares[0])));
}

static gboolean
trace_range (Tracer *tracer, const DsVisit *visit)
{
  DsExpr start = ds_list_item (ds_visit_items (visit, 0), 0);
  DsExpr step = ds_visit_tensor (visit, 2) != NULL ? ds_list_item (ds_visit_items (visit, 2), 0) : ds_int (1);

  tracer->steps.greatest = MAX (tracer->steps.greatest, (double) step.constant);
  return ds_is_int (start) && ds_is_int (step) && step.constant > 0
         && change_item (tracer, visit, 1, 0, ds_add (start, ds_mul (step, tracer->size)));
}

/* A Slice from the start of a longer table takes more of it. */
static gboolean
trace_slice (Tracer *tracer, const DsVisit *visit, int axis)
{
  int index = ds_operation_find_item (&visit->operation, axis);
  DsExpr start = ds_list_item (ds_visit_items (visit, 1), index);

  return ds_is_int (start) && start.constant >= 0 && start.constant < tracer->old.constant
         && change_item (tracer, visit, 2, index, ds_add (start, tracer->size));
}

static gboolean
trace_reshape (Tracer *tracer, const DsVisit *visit, const DsTensor *output, int axis)
{
  DsShape input = ds_visit_shape (visit, 0);
  DsFactors all = { 0 }, shares[DS_MAX_RANK];

  for (int i = 0; i < ds_attempt_value (tracer->attempt, output)->shape.rank; i++)
    all = ds_factors_join (tracer->sizes, all,
                           i == axis ? tracer->factors : ds_tensor_factors (tracer->attempt, output, i));
  if (!ds_factors_share (tracer->sizes, all, input, shares))
    return FALSE;
  for (int from = 0; from < input.rank; from++)
    follow (tracer, visit, 0, from, shares[from]);
  return TRUE;
}

/* Its inputs must match the runs that the live axis was joined from. */
static gboolean
trace_concat (Tracer *tracer, const DsVisit *visit, int axis)
{
  DsRuns runs = ds_recall_runs (tracer->size);

  for (int i = 0; i < runs.count; i++)
    {
      int input = ds_node_input_of (visit->node, i);

      if (!ds_same (ds_old (ds_runs_sum (runs, i, i + 1)),
                    ds_old (ds_shape_dim (ds_visit_shape (visit, input), axis))))
        return FALSE;
      follow (tracer, visit, input, axis, runs.runs[i]);
    }
  return runs.count > 0 && !ds_operation_has (&visit->operation, runs.count);
}

/* Constants of size 1 broadcast as they are. A node that works along the axis and keeps its size, as CumSum
 * and Trilu do, does the same on a longer one. */
static gboolean
trace_routes (Tracer *tracer, const DsVisit *visit, int to)
{
  gboolean is_followed = FALSE;

  for (guint input = 0; input < visit->node->n_inputs; input++)
    for (int axis = 0; axis < ds_visit_shape (visit, (int) input).rank; axis++)
      {
        DsRoute route = ds_visit_route (visit, input, axis);

        if (route.to != to || !ds_same (ds_old (visit->inputs[input]->shape.dims[axis]), tracer->old)
            || (ds_attempt_is_constant (tracer->attempt, visit->node->inputs[input])
                && ds_is (tracer->old, 1)))
          continue;
        if (ds_route_is_tie (route) || (route.kind != DS_ROUTE_PICKED && is_one_row (tracer)))
          is_followed = follow (tracer, visit, (int) input, axis, tracer->factors);
      }
  return is_followed;
}

static gboolean
trace_producer (Tracer *tracer, const DsTensor *tensor, int axis)
{
  const DsNode *node = tensor->producer;
  const DsVisit *visit = &tracer->attempt->visits[node->id];
  int rank = ds_attempt_value (tracer->attempt, tensor)->shape.rank;

  if (visit->node == NULL || rank != ds_visit_output_shape (visit, 0).rank)
    return FALSE;

  int first = ds_node_input_of (node, 0);
  gboolean is_resized = !ds_same (ds_old (ds_shape_dim (ds_visit_shape (visit, first), axis)), tracer->old);

  if (ds_node_acts_as (node, "Expand"))
    return trace_expand (tracer, visit, axis, rank);
  if (ds_node_acts_as (node, "ConstantOfShape"))
    return change_item (tracer, visit, 0, axis, tracer->size);
  if (ds_node_acts_as (node, "Tile"))
    return trace_tile (tracer, visit, axis);
  if (ds_node_acts_as (node, "AffineGrid") && axis > 0 && axis < rank - 1)
    return change_item (tracer, visit, 1, axis + 1, tracer->size);

  /* Where else a 1 comes from, it need not be this one. */
  if (ds_is (tracer->old, 1))
    return trace_routes (tracer, visit, axis);
  if (ds_node_acts_as (node, "Range"))
    return is_one_row (tracer) && trace_range (tracer, visit);
  if (ds_node_acts_as (node, "Reshape") || ds_node_acts_as (node, "Flatten"))
    return trace_reshape (tracer, visit, tensor, axis);
  if (ds_node_acts_as (node, "Resize") && is_resized)
    return is_one_row (tracer)
           && change_item (tracer, visit, ds_node_find_input (node, "sizes"),
                           ds_operation_find_item (&visit->operation, axis), tracer->size);
  if (ds_node_acts_as (node, "Concat") && is_resized)
    return trace_concat (tracer, visit, axis);
  if (ds_node_acts_as (node, "Slice") && is_resized)
    return is_one_row (tracer) && ds_visit_route (visit, 0, axis).kind == DS_ROUTE_CUT
           && trace_slice (tracer, visit, axis);
  return trace_routes (tracer, visit, axis);
}

/* An axis that must be a formula, such as the length of a cache and a query together, gets a name of its own.
 */
static gboolean
trace_input (Tracer *tracer, const DsTensor *input, int axis)
{
  const DsSearch *search = tracer->attempt->search;
  const DsFreed *freed = ds_find_freed (tracer->size);
  const DsTensorPremise *premise = g_hash_table_lookup (search->premises->tensors, input);
  g_autofree char *own_name = ds_input_dim_name (input, axis);

  if (premise == NULL || premise->type == NULL || premise->constant != NULL || axis >= premise->type->rank
      || !ds_is_int (ds_shape_dim (ds_attempt_value (tracer->attempt, input)->shape, axis)))
    return FALSE;

  gboolean is_formula = !ds_same (ds_simplify (freed->symbol), tracer->size);
  DsFreedAxis shared = { input,
                         axis,
                         is_formula ? ds_arena_strdup (search->arena, own_name) : freed->name,
                         tracer->old.constant,
                         is_formula || freed->is_formula,
                         ds_is_batch (tracer->size) };

  g_array_append_val (tracer->axes, shared);
  return TRUE;
}

/* For a constant, stored or computed. */
static gboolean
extend (Tracer *tracer, Edge edge)
{
  DsRuns runs = ds_find_extension (tracer->attempt, edge.visit->node->inputs[edge.input], edge.axis,
                                   edge.factors, &tracer->steps);

  return add_growth (tracer, edge.visit, edge.input, edge.axis, FALSE, runs);
}

static gboolean
trace_edge (Tracer *tracer, Edge edge)
{
  const DsTensor *tensor = edge.visit->node->inputs[edge.input];
  const DsGraph *graph = tensor->graph;
  DsTrace trace = ds_trace_of (edge.visit, tensor);

  tracer->factors = edge.factors;
  tracer->size = ds_factors_size (edge.factors);
  tracer->old = ds_old (ds_shape_dim (ds_attempt_value (tracer->attempt, tensor)->shape, edge.axis));
  if (!ds_is_int (tracer->old) || !ds_same (ds_old (tracer->size), tracer->old))
    return FALSE;
  if (ds_attempt_is_constant (tracer->attempt, tensor))
    return extend (tracer, edge);
  if (!g_hash_table_add (tracer->seen, GSIZE_TO_POINTER ((gsize) tensor->id * DS_MAX_RANK + edge.axis)))
    return TRUE;
  if (tensor->producer != NULL)
    return trace_producer (tracer, tensor, edge.axis)
           || (!trace.is_fed && !trace.is_tainted && !ds_is (tracer->old, 1) && extend (tracer, edge));
  if (graph->owner == NULL)
    return tensor->role == DS_ROLE_INPUT && trace_input (tracer, tensor, edge.axis);

  /* The inputs of a call or of a Loop's body line up with those of its node. */
  if (graph->function != NULL || ds_node_acts_as (graph->owner, "Loop"))
    for (guint i = 0; i < MIN (graph->n_inputs, graph->owner->n_inputs); i++)
      if (graph->inputs[i] == tensor && graph->owner->inputs[i] != NULL)
        return follow (tracer, &tracer->attempt->visits[graph->owner->id], (int) i, edge.axis, edge.factors);
  return FALSE;
}

const DsTensor *
ds_grow (const DsVisit *visit, int input, int axis, DsFactors factors, gint64 stride)
{
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) growth = g_array_new (FALSE, FALSE, sizeof (Growth));
  g_autoptr (GArray) axes = g_array_new (FALSE, FALSE, sizeof (DsFreedAxis));
  Tracer tracer = { visit->attempt, visit->sizes, edges, seen, growth, axes, { (double) stride } };

  follow (&tracer, visit, input, axis, factors);
  for (guint i = 0; i < edges->len; i++, visit->search->work++)
    {
      Edge edge = g_array_index (edges, Edge, i);

      if (!trace_edge (&tracer, edge))
        return edge.visit->node->inputs[edge.input];
    }

  /* Further back, a count may still be multiplied by the stride. */
  if (stride != 0 && tracer.steps.greatest != (double) stride
      && !(tracer.steps.greatest == 1 && edges->len > 1))
    return visit->node->inputs[input];
  for (guint i = 0; i < growth->len; i++)
    plan_growth (visit->attempt, g_array_index (growth, Growth, i));
  for (guint i = 0; i < axes->len; i++)
    plan_axis (visit->attempt, g_array_index (axes, DsFreedAxis, i));
  return NULL;
}

/* With one sample, a tensor that holds none serves for each. */
static gboolean
can_repeat (const DsLiveSizes *sizes, DsFactors factors)
{
  for (int i = 0; i < factors.length; i++)
    if (ds_is_live (factors.items[i]) && !ds_is (ds_old (factors.items[i]), 1))
      return FALSE;
  return TRUE;
}

void
ds_make_match (DsVisit *visit, int input, int axis, DsFactors factors, gint64 stride)
{
  DsFactors tidy = ds_factors_tidy (visit->sizes, factors);
  const DsTensor *obstacle = ds_grow (visit, input, axis, tidy, stride);

  if (obstacle != NULL && stride != 0)
    obstacle = ds_grow (visit, input, axis, tidy, 0);
  if (obstacle != NULL && can_repeat (visit->sizes, tidy))
    plan_growth (visit->attempt, make_growth (visit, input, axis, FALSE, (DsRuns){ 1, &tidy }));
  else if (obstacle != NULL || !visit->attempt->is_outdated)
    ds_fail (visit, DS_FAILURE_CLOSED, _ ("it needs a size of %s where “%s” is made for %s"),
             ds_text (visit, ds_factors_size (tidy)),
             (obstacle != NULL ? obstacle : visit->node->inputs[input])->name,
             ds_text (visit, ds_visit_shape (visit, input).dims[axis]));
  if (visit->attempt->is_outdated)
    ds_change_axis (visit, input, NULL, axis, tidy);
}

static DsExpr
look_up_input_dim (const char *name, gpointer data, GError **error)
{
  DsAlgebra *algebra = data;

  for (guint i = 0; i < ds_algebra_count_symbols (algebra); i++)
    {
      DsExpr symbol = ds_algebra_get_symbol (algebra, i);

      if (ds_symbol_kinds (symbol) == DS_SYMBOL_INPUT && g_str_equal (ds_print (algebra, symbol), name))
        return symbol;
    }
  g_set_error_literal (error, DS_ERROR, DS_ERROR_REFUSED, name);
  return DS_UNKNOWN;
}

static DsRuns
read_runs (const DsVisit *visit, const char *text)
{
  const DsLiveSizes *sizes = visit->sizes;
  g_auto (GStrv) texts = g_strsplit (text, END_OF_RUN, -1);
  DsFactors *runs = ds_arena_array (sizes->arena, DsFactors, g_strv_length (texts));

  for (guint i = 0; texts[i] != NULL; i++)
    {
      g_auto (GStrv) factors = g_strsplit (texts[i], END_OF_FACTOR, -1);

      for (guint k = 0; factors[k] != NULL; k++)
        {
          DsExpr factor = look_up_input_dim (factors[k], sizes->algebra, NULL);

          if (ds_is_unknown (factor))
            factor = ds_parse (factors[k], look_up_input_dim, sizes->algebra, NULL);
          if (ds_is_unknown (factor))
            ds_fail (visit, DS_FAILURE_UNABLE, _ ("it needs a size of %s, which cannot be computed there"),
                     factors[k]);
          runs[i] = ds_factors_join (sizes, runs[i], ds_factors_of (sizes, factor));
        }
    }
  return (DsRuns){ (int) g_strv_length (texts), runs };
}

/* What has grown since, such as a loop's state, is left alone. */
void
ds_apply_growth (DsVisit *visit)
{
  const GArray *planned = g_hash_table_lookup (visit->search->growth, visit->node);

  for (guint i = 0; planned != NULL && i < planned->len; i++)
    {
      const Growth *growth = &g_array_index (planned, Growth, i);
      DsRuns runs = read_runs (visit, growth->runs);

      if (visit->attempt->failure.kind != DS_FAILURE_NONE)
        return;
      if (growth->is_item && ds_is_int (ds_list_item (ds_visit_items (visit, growth->input), growth->place)))
        ds_decide_item (visit, growth->input, growth->place, ds_runs_sum (runs, 0, 1), DS_ODDS_PROVED);
      else if (!growth->is_item
               && ds_is_int (ds_shape_dim (ds_visit_shape (visit, growth->input), growth->place)))
        ds_extend_input (visit, growth->input, growth->place, runs);
    }
}
