/* True shapes that would do harm if they were written as they are. */
#include "export/hazards.h"

#include "rewrite/premises.h"

#include <string.h>

/* The checker refuses an output without a shape, so such a file has no approval to lose. */
static gboolean
may_pass_checker (const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_outputs; i++)
    {
      const DsStatedType *type = graph->outputs[i]->declared;

      if (type == NULL || (type->kind == DS_KIND_TENSOR && type->rank < 0))
        return FALSE;
    }
  return TRUE;
}

DsAnalysis *
ds_infer_undisputed (const DsAnalysis *analysis)
{
  DsModel *model = ds_analysis_get_model (analysis);

  if (ds_analysis_is_portable (analysis) || !may_pass_checker (ds_model_get_root (model)->graphs[0]))
    return NULL;

  DsPremises *premises = ds_premises_carry (ds_analysis_get_premises (analysis), model);

  premises->portable_only = premises->ignore_declarations = TRUE;
  return ds_infer (model, premises, NULL, NULL);
}

gboolean
ds_rank_is_disputed (const DsAnalysis *undisputed, const DsTensor *tensor, int rank)
{
  return undisputed != NULL && ds_analysis_get_rank (undisputed, tensor) != rank
         && (tensor->declared == NULL || tensor->declared->rank != rank);
}

gboolean
ds_size_is_disputed (const DsAnalysis *undisputed, const DsTensor *tensor, int axis, gint64 size)
{
  const DsStatedType *declared = tensor->declared;
  gint64 agreed;

  if (undisputed == NULL || (declared != NULL && axis < declared->rank && declared->dims[axis].size == size))
    return FALSE;
  ds_analysis_get_dim (undisputed, tensor, axis, &agreed);
  return agreed != size;
}

/* The runtime puts a function's nodes in the place of each call. */
static const DsNode *
find_real_producer (const DsTensor *tensor)
{
  const DsNode *node = tensor->producer;

  if (node == NULL || !ds_node_is_call (node))
    return node;
  for (guint i = 0; i < MIN (node->n_outputs, node->subgraphs[0]->n_outputs); i++)
    if (node->outputs[i] == tensor && node->subgraphs[0]->outputs[i] != NULL)
      return find_real_producer (node->subgraphs[0]->outputs[i]);
  return NULL;
}

/* Its L2 Normalizer writes the squares to the output, and then takes the signs from the input. A graph's
 * output always has memory of its own. */
gboolean
ds_is_spoiled_in_place (const DsTensor *tensor)
{
  const DsNode *node = tensor->is_output ? NULL : find_real_producer (tensor);
  const Onnx__AttributeProto *norm =
      node != NULL && g_str_equal (node->op, "Normalizer") ? ds_node_find_attribute (node, "norm") : NULL;

  return norm != NULL && norm->s.len == 2 && memcmp (norm->s.data, "L2", 2) == 0;
}
