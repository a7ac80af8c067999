/* Chooses the part of a model that goes into a reproducer, by walking back from a node. */
#include "export/slice.h"

#include "infer/operator.h"

typedef struct
{
  const DsTensor *tensor;
  gboolean wants_value;
} Need;

const DsGraph *
ds_slice_get_callee (const DsNode *node)
{
  return ds_node_is_call (node) ? node->subgraphs[0] : NULL;
}

/* The tensor in `to` at the place that `tensor` has in `from`. */
static const DsTensor *
find_counterpart (const DsTensor *tensor, const DsTensor **from, guint n_from, const DsTensor **to,
                  guint n_to)
{
  for (guint i = 0; i < MIN (n_from, n_to); i++)
    if (from[i] == tensor)
      return to[i];
  return NULL;
}

const DsTensor *
ds_slice_see_through (const DsTensor *tensor)
{
  /* Calls that only hand a tensor on may form a cycle. */
  for (guint step = 0; tensor != NULL && step < 4 * DS_MAX_NESTING; step++)
    {
      const DsGraph *graph = tensor->graph;
      const DsNode *producer = tensor->producer;
      const DsGraph *callee = producer != NULL ? ds_slice_get_callee (producer) : NULL;

      if (callee != NULL)
        tensor = find_counterpart (tensor, producer->outputs, producer->n_outputs, callee->outputs,
                                   callee->n_outputs);
      else if (graph->function != NULL && tensor->role == DS_ROLE_INPUT)
        tensor = find_counterpart (tensor, graph->inputs, graph->n_inputs, graph->owner->inputs,
                                   graph->owner->n_inputs);
      else
        return tensor;
    }
  return NULL;
}

const DsTensorPremise *
ds_slice_get_premise (const DsSlice *slice, const DsTensor *tensor)
{
  GHashTable *premises = ds_analysis_get_premises (slice->analysis)->tensors;

  return premises != NULL ? g_hash_table_lookup (premises, tensor) : NULL;
}

static gboolean
is_top_level (const DsGraph *graph)
{
  while (graph->function != NULL)
    graph = graph->owner->graph;
  return graph->owner == NULL;
}

/* Whether the contents of this input of `user` may decide a shape. Other constants count as weights. */
static gboolean
may_steer (const DsSlice *slice, const DsNode *user, const DsTensor *input)
{
  const DsValue *value = ds_analysis_get_value (slice->analysis, input);
  DsFamily family = ds_node_get_family (user);
  int count = ds_shape_count_items (value->shape);

  if (value->container != NULL)
    return value->container->members != NULL;
  if (count < 0 || ds_node_has_trait (user, DS_TRAIT_READS_SHAPE))
    return FALSE;
  if (ds_node_has_trait (user, DS_TRAIT_REAL_SIZES))
    return value->shape.rank <= 1;
  if (value->elem == DS_ELEM_INT32 && count > 1
      && (family == DS_FAMILY_LAYER || family == DS_FAMILY_QUANTIZATION))
    return FALSE; /* a quantised bias */
  if (value->elem != DS_ELEM_INT64 && value->elem != DS_ELEM_INT32 && value->elem != DS_ELEM_BOOL)
    return FALSE;
  return slice->reach >= DS_REACH_INTEGERS || (value->shape.rank <= 1 && count <= 2 * DS_MAX_RANK);
}

static gboolean
has_plain_dims (const DsAnalysis *analysis, const DsTensor *tensor)
{
  for (int axis = 0; axis < ds_analysis_get_rank (analysis, tensor); axis++)
    if (strpbrk (ds_analysis_get_dim (analysis, tensor, axis, NULL), "+-*/%( ") != NULL)
      return FALSE;
  return TRUE;
}

static gboolean
can_cut (const DsSlice *slice, const DsTensor *tensor)
{
  return slice->reach <= DS_REACH_PLAIN && is_top_level (tensor->graph)
         && ds_analysis_get_value (slice->analysis, tensor)->kind == DS_KIND_TENSOR
         && ds_analysis_get_status (slice->analysis, tensor) <= DS_STATUS_SYMBOLIC
         && (slice->reach == DS_REACH_RANKED || has_plain_dims (slice->analysis, tensor));
}

static DsFate
decide_fate (const DsSlice *slice, Need need)
{
  const DsTensor *tensor = need.tensor;
  const DsValue *value = ds_analysis_get_value (slice->analysis, tensor);
  gboolean is_live = ds_analysis_is_live (slice->analysis, tensor->graph);
  gboolean has_value = need.wants_value && (value->items != NULL || value->container != NULL);

  if (tensor->role == DS_ROLE_CONSTANT)
    {
      /* One without a type is broken, or lies in a dead branch. It stays, with its contents if they steer. */
      if (need.wants_value || !is_live || value->elem == DS_ELEM_UNKNOWN || value->shape.rank < 0)
        return need.wants_value ? DS_FATE_VALUE : DS_FATE_KEPT;
      return tensor->producer == slice->target ? DS_FATE_KEPT : DS_FATE_INPUT;
    }
  if (tensor->producer == NULL && tensor->graph->owner == NULL && tensor->role != DS_ROLE_UNDEFINED)
    return has_value && value->items != NULL ? DS_FATE_VALUE : DS_FATE_INPUT;
  if (has_value)
    return DS_FATE_VALUE;
  return tensor->producer != NULL && can_cut (slice, tensor) ? DS_FATE_INPUT : DS_FATE_KEPT;
}

static void
add_need (GArray *needs, const DsTensor *tensor, gboolean wants_value)
{
  Need need = { ds_slice_see_through (tensor), wants_value };

  if (need.tensor != NULL)
    g_array_append_val (needs, need);
}

static void
keep_node (DsSlice *slice, GArray *needs, const DsNode *node, gboolean wants_value)
{
  gboolean reads_values = !ds_node_has_trait (node, DS_TRAIT_READS_SHAPE);
  guint8 level = wants_value ? DS_FATE_VALUE : DS_FATE_KEPT;

  if (slice->is_kept[node->id] >= level)
    return;
  slice->is_kept[node->id] = level;

  if (ds_slice_get_callee (node) != NULL)
    {
      for (guint i = 0; i < node->subgraphs[0]->n_nodes; i++)
        if (node->subgraphs[0]->nodes[i]->n_inputs > 0)
          keep_node (slice, needs, node->subgraphs[0]->nodes[i], FALSE);
      return;
    }

  for (guint i = 0; i < node->n_inputs; i++)
    if (node->inputs[i] != NULL)
      add_need (needs, node->inputs[i],
                (wants_value && reads_values) || may_steer (slice, node, node->inputs[i]));
  for (guint i = 0; i < node->n_subgraphs; i++)
    for (guint j = 0; j < node->subgraphs[i]->n_outputs; j++)
      add_need (needs, node->subgraphs[i]->outputs[j],
                may_steer (slice, node, node->subgraphs[i]->outputs[j]));
}

static void
keep_target (DsSlice *slice, GArray *needs)
{
  for (const DsNode *node = slice->target; node != NULL; node = node->graph->owner)
    if (node == slice->target || ds_slice_get_callee (node) == NULL)
      {
        keep_node (slice, needs, node, FALSE);
        slice->last = node;
      }

  for (guint i = 0; i < slice->model->n_flaws; i++)
    {
      const DsFlaw *flaw = &slice->model->flaws[i];

      if (flaw->kind == DS_FLAW_TWO_PRODUCERS && flaw->node == slice->target)
        add_need (needs, flaw->tensor, FALSE);
    }
}

static void
keep_earlier_nodes (DsSlice *slice, GArray *needs)
{
  for (const DsNode *node = slice->target; node != NULL; node = node->graph->owner)
    for (const DsNode **earlier = node->graph->nodes; *earlier != node; earlier++)
      if ((*earlier)->n_inputs > 0)
        keep_node (slice, needs, *earlier, FALSE);
}

/* A node that is kept for one output defines all of them, so none of those may also be an input. */
static void
restore_outputs (DsSlice *slice)
{
  for (guint i = 0; i < slice->model->n_tensors; i++)
    {
      const DsNode *producer = slice->model->tensors[i]->producer;

      if (producer != NULL && slice->is_kept[producer->id] && ds_slice_get_callee (producer) == NULL)
        slice->fates[i] = MAX (slice->fates[i], DS_FATE_KEPT);
    }
}

DsSlice *
ds_slice_new (const DsAnalysis *analysis, const DsNode *target, DsReach reach)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (Need));
  DsSlice *slice = g_new (DsSlice, 1);

  *slice = (DsSlice){
    analysis,
    model,
    target,
    target,
    reach,
    g_new0 (guint8, model->n_tensors),
    g_new0 (guint8, model->n_nodes),
  };
  keep_target (slice, needs);
  if (reach == DS_REACH_EARLIER)
    keep_earlier_nodes (slice, needs);

  for (guint i = 0; i < needs->len; i++)
    {
      Need need = g_array_index (needs, Need, i);
      DsFate fate = decide_fate (slice, need);

      slice->fates[need.tensor->id] = MAX (slice->fates[need.tensor->id], fate);
      if (fate != DS_FATE_INPUT && need.tensor->producer != NULL)
        keep_node (slice, needs, need.tensor->producer, fate == DS_FATE_VALUE);
    }
  restore_outputs (slice);
  return slice;
}

void
ds_slice_free (DsSlice *slice)
{
  g_free (slice->fates);
  g_free (slice->is_kept);
  g_free (slice);
}
