/* Which dims are one and the same. A formula is known by its form. A number is not, since most 32s in a model
 * have nothing to do with each other: it is followed along the routes of the operators. */
#include "infer/operator.h"
#include "infer/state.h"
#include "measure/sizes.h"

typedef struct
{
  const DsAnalysis *analysis;
  const DsTensor *start;
  DsExpr size;
  guint *firsts;  /* by tensor: the place of its first axis */
  guint *leaders; /* by place: a tree of those that are tied */
} Finder;

static guint
find_leader (const Finder *finder, const DsTensor *tensor, int axis)
{
  guint place = finder->firsts[tensor->id] + axis;

  while (finder->leaders[place] != place)
    place = finder->leaders[place] = finder->leaders[finder->leaders[place]];
  return place;
}

static gboolean
has_size (const Finder *finder, const DsTensor *tensor, int axis)
{
  return tensor && ds_same (ds_analysis_get_final_dim (finder->analysis, tensor, axis), finder->size);
}

/* Exporters store equal weights once, which does not make their users' dims the same. */
static gboolean
is_shared_weight (const DsTensor *tensor)
{
  if (tensor->producer && tensor->producer->n_inputs == 1 && tensor->producer->inputs[0]
      && ds_node_has_trait (tensor->producer, DS_TRAIT_COPIES))
    return tensor->producer->inputs[0]->role == DS_ROLE_CONSTANT;
  return tensor->role == DS_ROLE_CONSTANT && tensor->n_consumers > 1;
}

static void
tie (const Finder *finder, const DsTensor *one, int one_axis, const DsTensor *other, int other_axis)
{
  if (has_size (finder, one, one_axis) && has_size (finder, other, other_axis))
    finder->leaders[find_leader (finder, one, one_axis)] = find_leader (finder, other, other_axis);
}

static DsExpr
count_before (const Finder *finder, const DsTensor *tensor, int axis)
{
  DsExpr product = ds_int (1);

  for (int i = 0; i < axis; i++)
    product = ds_mul (product, ds_analysis_get_final_dim (finder->analysis, tensor, i));
  return product;
}

/* A reshape keeps an axis that has as many elements before it as it had. */
static void
tie_reshaped (const Finder *finder, const DsTensor *input, int axis, const DsTensor *output)
{
  for (int to = 0; output && to < ds_analysis_get_rank (finder->analysis, output); to++)
    if (has_size (finder, output, to)
        && ds_same (count_before (finder, input, axis), count_before (finder, output, to)))
      {
        tie (finder, input, axis, output, to);
        return;
      }
}

static void
tie_operands (const Finder *finder, const DsNode *node)
{
  g_autofree const DsValue **values = g_new (const DsValue *, node->n_inputs + 1);
  DsOperation operation = ds_operation (node, values);
  DsPosition summed = { 0 };

  for (guint i = 0; i < node->n_inputs; i++)
    values[i] =
        node->inputs[i] ? ds_analysis_get_value (finder->analysis, node->inputs[i]) : &ds_value_unknown;
  for (guint i = 0; i < node->n_inputs; i++)
    for (int axis = 0; axis < values[i]->shape.rank; axis++)
      {
        const DsTensor *input = node->inputs[i];
        DsRoute route;

        if (!has_size (finder, input, axis) || (input != finder->start && is_shared_weight (input)))
          continue;
        route = ds_operation_route (&operation, i, axis);
        for (guint k = 0; k < node->n_outputs && route.to >= 0; k++)
          tie (finder, input, axis, node->outputs[k], route.to);
        if (i == 0 && ds_node_has_trait (node, DS_TRAIT_REGROUPS))
          tie_reshaped (finder, input, axis, node->outputs[0]);

        /* The two sides of a product are summed over one dim. */
        if (route.kind == DS_ROUTE_COMBINED && route.to < 0 && summed.tensor && summed.tensor != input)
          tie (finder, input, axis, summed.tensor, summed.index);
        else if (route.kind == DS_ROUTE_COMBINED && route.to < 0)
          summed = (DsPosition){ input, axis };
      }
}

/* Lists of equal length, as an If's outputs and a branch's, match one by one. */
static void
tie_lists (const Finder *finder, const DsTensor *const *ones, guint n_ones, const DsTensor *const *others,
           guint n_others)
{
  for (guint i = 0; i < n_ones && n_ones == n_others; i++)
    for (int axis = 0; ones[i] && axis < ds_analysis_get_rank (finder->analysis, ones[i]); axis++)
      tie (finder, ones[i], axis, others[i], axis);
}

static void
tie_node (const Finder *finder, const DsNode *node)
{
  if (node->n_subgraphs == 0 && node->n_outputs > 0)
    tie_operands (finder, node);
  for (guint i = 0; i < node->n_subgraphs; i++)
    {
      const DsGraph *graph = node->subgraphs[i];

      tie_lists (finder, node->inputs, node->n_inputs, graph->inputs, graph->n_inputs);
      tie_lists (finder, node->outputs, node->n_outputs, graph->outputs, graph->n_outputs);
    }
}

/* Inputs that share a pinned symbol still share the dim. */
static void
tie_pins (const Finder *finder)
{
  const DsGraph *graph = finder->analysis->model->graphs[0];

  for (guint i = 0; i < graph->n_inputs; i++)
    {
      DsSymbol **symbols = g_hash_table_lookup (finder->analysis->input_symbols, graph->inputs[i]);

      for (int axis = 0; symbols && axis < ds_analysis_get_rank (finder->analysis, graph->inputs[i]); axis++)
        if (symbols[axis])
          tie (finder, graph->inputs[i], axis, symbols[axis]->tensor, symbols[axis]->axis);
    }
}

static void
tie_all (Finder *finder)
{
  const DsModel *model = finder->analysis->model;
  guint n_places = 0;

  finder->firsts = g_new (guint, model->n_tensors);
  for (guint i = 0; i < model->n_tensors; i++)
    {
      finder->firsts[i] = n_places;
      n_places += MAX (ds_analysis_get_rank (finder->analysis, model->tensors[i]), 0);
    }
  finder->leaders = g_new (guint, n_places + 1);
  for (guint i = 0; i <= n_places; i++)
    finder->leaders[i] = i;

  ds_analysis_lock (finder->analysis);
  tie_pins (finder);
  for (guint i = 0; i < model->n_nodes; i++)
    if (ds_analysis_is_live (finder->analysis, model->nodes[i]->graph))
      tie_node (finder, model->nodes[i]);
  ds_analysis_unlock (finder->analysis);
}

GPtrArray *
ds_analysis_list_same_dims (const DsAnalysis *analysis, const DsTensor *tensor, int axis, GArray **axes)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL && axes != NULL, NULL);

  const DsModel *model = analysis->model;
  Finder finder = { analysis, ds_model_map_tensor (model, tensor),
                    ds_analysis_get_final_dim (analysis, tensor, axis) };
  GPtrArray *tensors = g_ptr_array_new ();

  *axes = g_array_new (FALSE, FALSE, sizeof (int));
  if (ds_is_int (finder.size))
    tie_all (&finder);
  for (guint i = 0; i < model->n_tensors; i++)
    for (int k = ds_analysis_get_rank (analysis, model->tensors[i]); k-- > 0;)
      if (has_size (&finder, model->tensors[i], k)
          && (!finder.leaders
              || find_leader (&finder, model->tensors[i], k) == find_leader (&finder, finder.start, axis)))
        {
          g_ptr_array_add (tensors, (gpointer) model->tensors[i]);
          g_array_append_val (*axes, k);
        }
  g_free (finder.leaders);
  g_free (finder.firsts);
  return tensors;
}
