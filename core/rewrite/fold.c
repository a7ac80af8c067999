/* Decides what becomes a constant, and which If nodes give way to a branch. */
#include "rewrite/fold.h"

#include "rewrite/premises.h"
#include "rewrite/rebuild.h"
#include "rewrite/truncations.h"

typedef struct
{
  const DsAnalysis *analysis;
  DsRebuild *rebuild; /* made on the first change, since most exports have none */
  DsFoldCounts counts;
} Folder;

static DsRebuild *
ensure_rebuild (Folder *folder)
{
  if (folder->rebuild == NULL)
    folder->rebuild = ds_rebuild_new (ds_analysis_get_model (folder->analysis));
  return folder->rebuild;
}

static gboolean
to_number (DsExpr item, DsElem elem, DsNumber *number)
{
  item = ds_simplify (item);
  if (ds_elem_is_float (elem))
    return ds_to_double (item, &number->real);
  number->integer = item.constant;
  return ds_is_int (item);
}

/* NULL unless every element is a known number. */
static const Onnx__TensorProto *
build_constant (Folder *folder, const DsValue *value)
{
  int count = ds_shape_count_items (value->shape);
  DsNumber numbers[DS_MAX_ITEMS];
  gint64 dims[DS_MAX_RANK];

  if (value->kind != DS_KIND_TENSOR || value->items == NULL || count < 0)
    return NULL;
  for (int i = 0; i < count; i++)
    if (!to_number (value->items[i], value->elem, &numbers[i]))
      return NULL;
  for (int axis = 0; axis < value->shape.rank; axis++)
    dims[axis] = value->shape.dims[axis].constant;
  return ds_build_tensor (ds_rebuild_arena (ensure_rebuild (folder)), NULL, value->elem, value->shape.rank,
                          dims, numbers);
}

static void
fold_inputs (Folder *folder, const DsGraph *graph)
{
  const DsPremises *premises = ds_analysis_get_premises (folder->analysis);

  for (guint i = 0; premises != NULL && i < graph->n_inputs; i++)
    {
      const DsTensor *input = graph->inputs[i];
      const DsTensorPremise *premise = g_hash_table_lookup (premises->tensors, input);
      const Onnx__TensorProto *value = NULL;

      if (premise != NULL && premise->constant != NULL)
        value = build_constant (folder, premise->constant);
      else if (premises->freeze_defaults && input->role == DS_ROLE_DEFAULT)
        value = input->initializer;
      if (value != NULL)
        {
          ds_rebuild_make_constant (ensure_rebuild (folder), input, value);
          folder->counts.inputs++;
        }
    }
}

/* Whether an If is inside another, or holds one. */
static gboolean
is_nested (const DsNode *node)
{
  for (guint i = 0; i < node->n_subgraphs; i++)
    for (guint k = 0; k < node->subgraphs[i]->n_nodes; k++)
      if (ds_node_is (node->subgraphs[i]->nodes[k], "If"))
        return TRUE;
  return node->graph->owner != NULL && ds_node_is (node->graph->owner, "If");
}

/* Whether a branch would keep ONNX Runtime from loading the model. Its optimiser also breaks a nested If that
 * an edit has decided. */
static gboolean
does_harm (const DsAnalysis *analysis, const DsGraph *branch)
{
  if (ds_analysis_is_live (analysis, branch))
    return ds_analysis_is_edited (analysis) && ds_analysis_is_doomed (analysis, branch);
  return ds_analysis_is_invalid (analysis, branch)
         || (ds_analysis_is_edited (analysis) && is_nested (branch->owner));
}

/* Inlines the only branch of an If that runs, if the other should go. */
static void
fold_branches (Folder *folder, const DsNode *node, gboolean fold_all)
{
  const DsAnalysis *analysis = folder->analysis;

  for (guint i = 0; i < 2 && node->n_subgraphs == 2 && ds_node_is (node, "If"); i++)
    {
      const DsGraph *other = node->subgraphs[1 - i];

      if (ds_analysis_can_finish (analysis, node->subgraphs[i])
          && ((fold_all && !ds_analysis_is_live (analysis, other)) || does_harm (analysis, other)))
        {
          ds_rebuild_inline (ensure_rebuild (folder), node->subgraphs[i]);
          folder->counts.branches++;
        }
    }
}

static gboolean
fold_outputs (Folder *folder, const DsNode *node)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new ();

  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsTensor *output = node->outputs[i];
      const Onnx__TensorProto *value =
          output != NULL ? build_constant (folder, ds_analysis_get_value (folder->analysis, output)) : NULL;

      if (value == NULL)
        return FALSE;
      g_ptr_array_add (values, (gpointer) value);
    }
  for (guint i = 0; i < node->n_outputs; i++)
    ds_rebuild_make_constant (folder->rebuild, node->outputs[i], values->pdata[i]);
  folder->counts.constants += node->n_outputs;
  return TRUE;
}

/* Its tensor moves as it is, however large. That alone is no reason to inline a function. */
static void
fold_constant_node (Folder *folder, const DsNode *node)
{
  const Onnx__AttributeProto *value = ds_node_find_attribute (node, "value");

  if (node->graph->in_function || node->n_outputs != 1 || node->outputs[0] == NULL)
    return;
  if (value != NULL && value->t != NULL)
    ds_rebuild_make_constant (ensure_rebuild (folder), node->outputs[0], value->t);
  else
    fold_outputs (folder, node);
}

static void
fold_graph (Folder *folder, const DsGraph *graph, gboolean fold_all)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];

      if (fold_all && ds_node_is (node, "Constant"))
        fold_constant_node (folder, node);
      else if (fold_all && fold_outputs (folder, node))
        continue;
      fold_branches (folder, node, fold_all);
      for (guint k = 0; k < node->n_subgraphs; k++)
        if (ds_analysis_can_finish (folder->analysis, node->subgraphs[k]))
          fold_graph (folder, node->subgraphs[k], fold_all);
    }
}

static DsAnalysis *
analyze_folded (Folder *folder, gboolean fold_all, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsRebuild) rebuild = ensure_rebuild (folder);
  DsRemoved removed;
  g_autoptr (DsModel) model = ds_rebuild_finish (rebuild, fold_all, &removed, error);

  if (model == NULL)
    return NULL;
  folder->counts.nodes = removed.nodes;
  folder->counts.initializers = removed.initializers;
  return ds_infer (model, ds_premises_carry (ds_analysis_get_premises (folder->analysis), model), cancellable,
                   error);
}

DsAnalysis *
ds_fold (const DsAnalysis *analysis, gboolean fold_all, DsFoldCounts *counts, GCancellable *cancellable,
         GError **error)
{
  const DsGraph *graph = ds_analysis_get_model (analysis)->graphs[0];
  Folder folder = { analysis };

  ds_analysis_lock (analysis);
  fold_inputs (&folder, graph);
  fold_graph (&folder, graph, fold_all);
  ds_analysis_unlock (analysis);

  DsAnalysis *folded = fold_all || folder.rebuild != NULL
                           ? analyze_folded (&folder, fold_all, cancellable, error)
                           : ds_analysis_ref ((DsAnalysis *) analysis);

  if (counts != NULL)
    *counts = folder.counts;
  return ds_shield_truncations (folded, cancellable, error);
}
