/* Makes sure that a node keeps samples apart: a model that runs but mixes them up is worse than none. */
#include "rewrite/dynamic/routes.h"

/* Where the samples lie in a node's first output. */
typedef struct
{
  int axis;
  DsExpr stride; /* how many places along the axis each sample takes */
} Position;

static DsExpr
get_stride (const DsFreed *freed, DsFactors factors)
{
  DsExpr stride = ds_int (1);

  for (int i = factors.count - 1; i >= 0 && !ds_freed_is_in (freed, factors.factors[i]); i--)
    stride = ds_mul (stride, factors.factors[i]);
  return stride;
}

static DsExpr
get_output_dim (DsTrial *trial, const DsVisit *visit, guint output, int axis)
{
  if (output >= visit->node->n_outputs || axis < 0)
    return DS_UNKNOWN;
  return ds_shape_dim (ds_trial_value (trial, visit->node->outputs[output])->shape, axis);
}

static gboolean
is_whole_blocks (DsExpr size, DsExpr block)
{
  return ds_is_int (ds_exact_quotient (size, block));
}

static gboolean
is_cut_between_blocks (DsTrial *trial, const DsVisit *visit, guint input, int axis)
{
  DsExpr block = ds_factors_block (trial, ds_visit_factors (trial, visit, input, axis));
  int item =
      ds_node_is (visit->node, "Slice") && visit->node->opset >= 10 ? ds_visit_find_item (visit, axis) : -1;

  for (guint i = 0; i < visit->node->n_outputs; i++)
    if (visit->node->outputs[i] != NULL && !is_whole_blocks (get_output_dim (trial, visit, i, axis), block))
      return FALSE;
  return item < 0 || is_whole_blocks (ds_list_item (ds_visit_items (visit, 1), item), block);
}

/* Whether the node shows an axis to be one of space or time, with no number that stems from its size. */
static gboolean
may_mix (DsTrial *trial, const DsVisit *visit, const DsFreed *freed)
{
  const DsNode *node = visit->node;

  if (!trial->plan->is_lenient)
    return FALSE;
  if (!ds_freed_is_samples (freed))
    return freed->size >= DS_SHORTEST_TELLING_AXIS && ds_node_is_among (node, "Concat Gather Slice");
  return !freed->is_leading
         && (g_str_has_prefix (node->op, "Reduce") || g_str_has_suffix (node->op, "Pool")
             || ds_node_is_among (node, "Conv ConvInteger ConvTranspose FusedConv QLinearConv Upsample")
             || (ds_node_is (node, "Resize") && ds_visit_items (visit, 3).length <= 0));
}

static gboolean
refuse_mixing (DsTrial *trial, const DsVisit *visit, DsFreed *freed, gboolean picks)
{
  const DsNode *node = visit->node;

  if (!may_mix (trial, visit, freed))
    return ds_trial_fail (trial, node,
                          picks ? _ ("it takes or adds fixed places along %s")
                                : _ ("it would combine different samples along %s"),
                          freed->name);

  /* One warning is enough, but each pass over a loop's body must give it anew. */
  if (freed->mixer == NULL)
    freed->mixer = node;
  if (freed->mixer == node)
    ds_trial_warn (trial, node,
                   ds_freed_is_samples (freed)
                       ? _ ("it works along %s, so that is no batch, and a 1 in any node may stand for it")
                       : _ ("it works along %s, which therefore cannot be a batch"),
                   freed->name);
  return FALSE;
}

static gboolean
check_route (DsTrial *trial, const DsVisit *visit, DsFreed *freed, guint input, int axis, DsRoute route)
{
  const DsNode *node = visit->node;
  DsExpr size = ds_visit_shape (visit, input).dims[axis];

  if (route.kind == DS_ROUTE_PICKED
      || (route.kind == DS_ROUTE_CUT && !is_cut_between_blocks (trial, visit, input, axis)))
    return refuse_mixing (trial, visit, freed, TRUE);
  if (!ds_freed_is_samples (freed))
    return TRUE;
  if (route.kind == DS_ROUTE_UNKNOWN && ds_node_has_rule (node))
    return ds_trial_fail (trial, node, _ ("it is not known to keep the samples along %s apart"), freed->name);
  if (route.kind == DS_ROUTE_COMBINED
      || (route.kind == DS_ROUTE_RESIZED
          && !ds_proves_equal (size, get_output_dim (trial, visit, 0, route.to))))
    return refuse_mixing (trial, visit, freed, FALSE);
  if (ds_route_is_tie (route) && ds_is (get_output_dim (trial, visit, 0, route.to), 1))
    return ds_trial_fail (trial, node, _ ("it would give only one sample along %s"), freed->name);
  return TRUE;
}

/* Past a tensor of unknown rank, nothing can be checked. */
static void
check_ranks (DsTrial *trial, const DsNode *node, const DsFreed *freed)
{
  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsValue *value = ds_trial_value (trial, node->outputs[i]);

      if (value->kind == DS_KIND_TENSOR && value->shape.rank < 0 && node->outputs[i]->n_consumers > 0)
        ds_trial_fail (trial, node, _ ("the rank of its output depends on %s"), freed->name);
    }
}

/* All the inputs that hold samples must bring them to one place. */
static void
guard_symbol (DsTrial *trial, const DsVisit *visit, DsFreed *freed)
{
  Position met = { -1 };

  for (guint input = 0; input < visit->node->n_inputs; input++)
    {
      DsShape shape = ds_visit_shape (visit, input);

      for (int axis = 0; axis < shape.rank; axis++)
        {
          if (!ds_freed_is_in (freed, shape.dims[axis]))
            continue;

          DsRoute route = ds_route (visit, input, axis);

          if (ds_freed_is_samples (freed) && route.kind != DS_ROUTE_IGNORED)
            check_ranks (trial, visit->node, freed);
          if (!check_route (trial, visit, freed, input, axis, route) || route.to < 0
              || !ds_freed_is_samples (freed))
            continue;

          Position position = { route.to, get_stride (freed, ds_visit_factors (trial, visit, input, axis)) };

          if (met.axis >= 0 && (met.axis != position.axis || !ds_proves_equal (met.stride, position.stride)))
            ds_trial_fail (trial, visit->node, _ ("its inputs have %s in different places"), freed->name);
          met = position;
        }
    }
}

static void
guard_branches (DsTrial *trial, const DsNode *node)
{
  const DsGraph *a = node->subgraphs[0], *b = node->subgraphs[1];

  for (guint i = 0; i < MIN (a->n_outputs, b->n_outputs); i++)
    {
      DsShape one = ds_trial_value (trial, a->outputs[i])->shape;
      DsShape other = ds_trial_value (trial, b->outputs[i])->shape;

      for (int axis = 0; axis < one.rank && one.rank == other.rank; axis++)
        if (ds_trial_is_live (trial, one.dims[axis]) != ds_trial_is_live (trial, other.dims[axis])
            && ds_same (ds_trial_old (trial, one.dims[axis]), ds_trial_old (trial, other.dims[axis]))
            && ds_visit_items (&trial->visits[node->id], 0).length < 0)
          ds_trial_fail (trial, node, _ ("one of its branches gives a fixed size on axis %d"), axis);
    }
}

/* What the file declares of an unknown operator's outputs has the old size in it. */
static void
guard_unknown_operator (DsTrial *trial, const DsNode *node)
{
  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsTensor *output = node->outputs[i];
      const DsTensorPremise *premise = g_hash_table_lookup (trial->plan->premises->tensors, output);

      if (output != NULL && trial->tainted[output->id] && (premise == NULL || premise->type == NULL))
        ds_trial_fail (trial, node, _ ("it has no shape rule, so state the new type of “%s” with --declare"),
                       output->name);
    }
}

void
ds_trial_guard (DsTrial *trial, const DsVisit *visit)
{
  const DsNode *node = visit->node;

  if (node->n_subgraphs == 0 && !ds_node_has_rule (node))
    guard_unknown_operator (trial, node);
  if (node->n_subgraphs == 2 && ds_node_is (node, "If"))
    guard_branches (trial, node);
  for (guint i = 0; i < trial->freed->len; i++)
    {
      DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);

      if (freed->is_leading || ds_freed_is_samples (freed))
        guard_symbol (trial, visit, freed);
    }
}
