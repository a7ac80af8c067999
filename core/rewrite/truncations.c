/* Finds the Casts that a rewrite has left with no reader but Casts to bool. */
#include "rewrite/truncations.h"

#include "rewrite/premises.h"
#include "rewrite/rebuild.h"

static gboolean
casts_to_bool (const DsNode *node)
{
  const Onnx__AttributeProto *to = ds_node_is (node, "Cast") ? ds_node_find_attribute (node, "to") : NULL;

  return to != NULL && to->i == DS_ELEM_BOOL;
}

/* The runtime first folds the nodes that only read a static shape. */
static gboolean
is_skipped (const DsNode *cast, gboolean is_static)
{
  const DsTensor *output = cast->outputs[0];
  gboolean is_tested = FALSE;

  for (guint i = 0; i < output->n_consumers; i++)
    if (casts_to_bool (output->consumers[i]))
      is_tested = TRUE;
    else if (!is_static || !ds_node_has_trait (output->consumers[i], DS_TRAIT_READS_SHAPE))
      return FALSE;
  return is_tested && !output->is_output;
}

static gboolean
is_cast (const DsNode *node)
{
  return node != NULL && node->n_inputs == 1 && node->inputs[0] != NULL && node->n_outputs == 1
         && node->outputs[0] != NULL && ds_node_is (node, "Cast");
}

static gboolean
truncates (const DsAnalysis *analysis, const DsNode *cast)
{
  DsElem from = ds_analysis_get_value (analysis, cast->inputs[0])->elem;
  DsElem to = ds_analysis_get_value (analysis, cast->outputs[0])->elem;

  return ds_elem_is_integer (to) && ds_elem_is_plain (to)
         && (ds_elem_is_float (from) || ds_elem_bits (from) > ds_elem_bits (to));
}

static gboolean
is_endangered (const DsAnalysis *analysis, const DsNode *node)
{
  if (!is_cast (node) || !truncates (analysis, node))
    return FALSE;

  gboolean is_pinned = ds_analysis_is_edited (analysis)
                       && ds_analysis_get_status (analysis, node->outputs[0]) == DS_STATUS_STATIC;
  const DsNode *old = is_skipped (node, is_pinned)
                          ? ds_model_map_node (ds_model_get_root (ds_analysis_get_model (analysis)), node)
                          : NULL;

  return is_cast (old) && !is_skipped (old, FALSE);
}

static void
shield (DsRebuild *rebuild, const DsTensor *tensor)
{
  for (guint i = 0; i < tensor->n_consumers; i++)
    if (casts_to_bool (tensor->consumers[i]))
      ds_rebuild_set_input (rebuild, tensor->consumers[i], 0,
                            ds_rebuild_add_node (rebuild, tensor->consumers[i], "Abs", 1, &tensor));
}

DsAnalysis *
ds_shield_truncations (DsAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  if (analysis == NULL)
    return NULL;

  g_autoptr (DsAnalysis) taken = analysis;
  DsModel *model = ds_analysis_get_model (taken);
  g_autoptr (DsRebuild) rebuild = NULL;

  for (guint i = 0; i < model->n_nodes; i++)
    if (is_endangered (taken, model->nodes[i]))
      {
        rebuild = rebuild != NULL ? rebuild : ds_rebuild_new (model);
        shield (rebuild, model->nodes[i]->outputs[0]);
      }
  if (rebuild == NULL)
    return g_steal_pointer (&taken);

  g_autoptr (DsModel) shielded = ds_rebuild_finish (rebuild, FALSE, NULL, error);

  return shielded != NULL ? ds_infer (
             shielded, ds_premises_carry (ds_analysis_get_premises (taken), shielded), cancellable, error)
                          : NULL;
}
