/* Finds which dims and elements of a node's inputs a size comes from.
 *
 * The walk keeps no such record, to stay fast. A formula shows its sources by its symbols. A number does not,
 * so the node's rule is run again with one input changed, to see whether the number moves. */
#include "infer/state.h"

#define MAX_SOURCES 4
#define MAX_PROBES 48
#define MAX_LISTED_INPUTS 32

/* Past this a number is a sentinel, such as the end of a slice. */
#define MAX_PROBED_NUMBER (G_GINT64_CONSTANT (1) << 40)

static DsExpr
value_get (const DsValue *value, DsPosition position)
{
  if (!position.is_item)
    return ds_shape_dim (ds_value_innermost (value)->shape, position.index);
  return value->items && position.index < ds_shape_count_items (value->shape) ? value->items[position.index]
                                                                              : DS_UNKNOWN;
}

DsExpr
ds_position_get (const DsAnalysis *analysis, DsPosition position)
{
  return ds_simplify (value_get (ds_analysis_get_value (analysis, position.tensor), position));
}

void
ds_list_positions (const DsAnalysis *analysis, const DsTensor *tensor, GArray *positions)
{
  const DsValue *value = tensor ? ds_analysis_get_value (analysis, tensor) : &ds_value_unknown;
  int n_items = value->items ? MIN (ds_shape_count_items (value->shape), DS_MAX_RANK) : 0;

  for (int i = 0; i < n_items; i++)
    g_array_append_vals (positions, &(DsPosition){ tensor, i, TRUE }, 1);
  for (int axis = 0; axis < ds_value_innermost (value)->shape.rank; axis++)
    g_array_append_vals (positions, &(DsPosition){ tensor, axis, FALSE }, 1);
}

static void
list_all (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count, GArray *positions)
{
  for (guint i = 0; i < MIN (count, MAX_LISTED_INPUTS); i++)
    ds_list_positions (analysis, tensors[i], positions);
}

static void
list_candidates (const DsAnalysis *analysis, const DsTensor *tensor, GArray *candidates)
{
  const DsNode *node = tensor->producer ? tensor->producer : tensor->graph->owner;

  if (!node || tensor->role == DS_ROLE_CONSTANT)
    return;
  for (guint i = 0; tensor->producer && i < node->n_subgraphs; i++)
    if (ds_analysis_is_live (analysis, node->subgraphs[i]))
      list_all (analysis, node->subgraphs[i]->outputs, node->subgraphs[i]->n_outputs, candidates);
  list_all (analysis, node->inputs, node->n_inputs, candidates);
}

static const DsValue *
change_value (DsArena *arena, const DsValue *value, DsPosition position, DsExpr size)
{
  DsValue *changed = ds_arena_copy (arena, value, sizeof *value);
  DsExpr *cells;

  if (position.is_item)
    changed->items = cells =
        ds_arena_copy (arena, value->items, ds_shape_count_items (value->shape) * sizeof size);
  else
    {
      changed->shape.dims = cells = ds_arena_copy (arena, value->shape.dims, value->shape.rank * sizeof size);
      changed->items = NULL;
    }
  cells[position.index] = size;
  return changed;
}

/* What `target` would be if `source` were `size`. */
static DsExpr
probe (DsAnalysis *analysis, DsPosition target, DsPosition source, DsExpr size)
{
  const DsNode *node = target.tensor->producer;
  g_autofree const DsValue **inputs = g_new (const DsValue *, node->n_inputs);
  g_autofree DsOutput *outputs = g_new (DsOutput, node->n_outputs);
  DsRule rule = { analysis, node, analysis->plan->rules[node->id], inputs, outputs };
  DsScope scope = ds_scope_enter (&rule);
  DsExpr result = DS_UNKNOWN;

  for (guint i = 0; i < node->n_inputs; i++)
    {
      inputs[i] = node->inputs[i] ? ds_analysis_get_value (analysis, node->inputs[i]) : &ds_value_unknown;
      inputs[i] = ds_value_simplify (analysis->arena, inputs[i]);
      if (node->inputs[i] == source.tensor && !inputs[i]->container)
        inputs[i] = change_value (analysis->arena, inputs[i], source, size);
    }
  ds_run_rule (&rule);
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] == target.tensor)
      result = value_get (outputs[i].value, target);
  ds_scope_discard (&rule, &scope);
  return result;
}

static gboolean
can_probe (DsExpr size)
{
  return ds_is_int (size) && size.constant >= 0 && size.constant < MAX_PROBED_NUMBER;
}

/* Far enough to get past any stride, and still a multiple of what divided it. */
static DsExpr
moved (DsExpr size)
{
  return ds_int (size.constant ? size.constant * 3 : 1);
}

static gboolean
probe_sources (DsAnalysis *analysis, DsPosition target, GArray *candidates, GArray *sources)
{
  DsExpr size = ds_position_get (analysis, target);
  guint n_probes = 0;

  /* Equal numbers first, since most nodes pass a dim on. */
  for (int equal = 1; equal >= 0; equal--)
    for (guint i = 0; i < candidates->len && sources->len < MAX_SOURCES; i++)
      {
        DsPosition source = g_array_index (candidates, DsPosition, i);
        DsExpr old = ds_position_get (analysis, source);
        DsExpr result;

        if (ds_same (old, size) != equal || !can_probe (old) || (!equal && old.constant <= 1)
            || ++n_probes > MAX_PROBES)
          continue;
        result = probe (analysis, target, source, moved (old));
        if (equal && ds_same (result, moved (old)))
          {
            g_array_prepend_val (sources, source);
            return TRUE;
          }
        if (ds_is_int (result) && !ds_same (result, size))
          g_array_append_val (sources, source);
      }

  /* A limit that is reached, such as the length of what is sliced, is passed on too. */
  return sources->len == 1
         && ds_same (ds_position_get (analysis, g_array_index (sources, DsPosition, 0)), size);
}

static gboolean
find_equal (const DsAnalysis *analysis, DsPosition target, GArray *candidates, GArray *sources)
{
  DsExpr size = ds_position_get (analysis, target);

  for (int same_place = 1; same_place >= 0; same_place--)
    for (guint i = 0; i < candidates->len; i++)
      {
        DsPosition source = g_array_index (candidates, DsPosition, i);

        if ((!same_place || (source.index == target.index && source.is_item == target.is_item))
            && ds_same (ds_position_get (analysis, source), size))
          {
            g_array_append_val (sources, source);
            return TRUE;
          }
      }
  return FALSE;
}

static gboolean
share_symbol (DsExpr a, DsExpr b)
{
  guint n_a = 0, n_b = 0;
  const guint *in_a = ds_is_int (a) || ds_is_unknown (a) ? NULL : ds_symbols_in (a, &n_a);
  const guint *in_b = ds_is_int (b) || ds_is_unknown (b) ? NULL : ds_symbols_in (b, &n_b);

  for (guint i = 0; i < n_a; i++)
    for (guint k = 0; k < n_b; k++)
      if (in_a[i] == in_b[k])
        return TRUE;
  return FALSE;
}

static gboolean
has_size (const DsAnalysis *analysis, GArray *positions, DsExpr size)
{
  for (guint i = 0; i < positions->len; i++)
    if (ds_same (ds_position_get (analysis, g_array_index (positions, DsPosition, i)), size))
      return TRUE;
  return FALSE;
}

static void
find_related (const DsAnalysis *analysis, DsExpr size, GArray *candidates, GArray *sources)
{
  for (guint i = 0; i < candidates->len && sources->len < MAX_SOURCES; i++)
    {
      DsPosition source = g_array_index (candidates, DsPosition, i);
      DsExpr other = ds_position_get (analysis, source);

      if (share_symbol (size, other) && !has_size (analysis, sources, other))
        g_array_append_val (sources, source);
    }
}

gboolean
ds_find_sources (DsAnalysis *analysis, DsPosition position, GArray *sources)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (DsPosition));
  const DsNode *node = position.tensor->producer;
  DsExpr size = ds_position_get (analysis, position);

  g_array_set_size (sources, 0);
  list_candidates (analysis, position.tensor, candidates);
  if (ds_is_int (size) && node && !node->n_subgraphs
      && probe_sources (analysis, position, candidates, sources))
    return TRUE;
  if (!sources->len && find_equal (analysis, position, candidates, sources))
    return TRUE;
  find_related (analysis, size, candidates, sources);
  return FALSE;
}
