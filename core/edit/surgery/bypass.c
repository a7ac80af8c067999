/* --bypass: removes a node that keeps the type and the shape, and joins its input to its readers. */
#include "edit/surgery/surgery.h"

static gboolean
is_read (const DsTensor *tensor)
{
  return tensor != NULL && (tensor->n_consumers > 0 || tensor->is_output);
}

static char *
describe_type (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);

  return g_strconcat (type != NULL ? type : "?", shape, NULL);
}

static gboolean
is_typed (const DsAnalysis *analysis, const DsTensor *tensor)
{
  return ds_analysis_get_type_name (analysis, tensor) != NULL && ds_analysis_get_rank (analysis, tensor) >= 0;
}

static gboolean
have_equal_dims (const DsAnalysis *analysis, const DsTensor *a, const DsTensor *b)
{
  DsShape first = ds_value_innermost (ds_analysis_get_value (analysis, a))->shape;
  DsShape second = ds_value_innermost (ds_analysis_get_value (analysis, b))->shape;
  gboolean are_equal = first.rank == second.rank;

  ds_analysis_lock (analysis);
  for (int axis = 0; are_equal && axis < first.rank; axis++)
    are_equal = ds_proves_equal (first.dims[axis], second.dims[axis]);
  ds_analysis_unlock (analysis);
  return are_equal;
}

static gboolean
check_node (const DsAnalysis *analysis, const DsNode *node, GError **error)
{
  const DsTensor *input = node->n_inputs > 0 ? node->inputs[0] : NULL;
  const DsTensor *output = node->n_outputs > 0 ? node->outputs[0] : NULL;

  if (input == NULL || output == NULL)
    return ds_bad_edit (error, _ ("%s cannot be bypassed: it lacks a first input or a first output."),
                        node->name);
  for (guint i = 1; i < node->n_outputs; i++)
    if (is_read (node->outputs[i]))
      return ds_bad_edit (error, _ ("%s cannot be bypassed: its output %s is used too."), node->name,
                          node->outputs[i]->name);
  if (!is_typed (analysis, input) || !is_typed (analysis, output))
    return ds_bad_edit (
        error, _ ("%s cannot be bypassed while the type of %s is unknown. State it first with --declare."),
        node->name, is_typed (analysis, input) ? output->name : input->name);
  if (g_str_equal (ds_analysis_get_type_name (analysis, input), ds_analysis_get_type_name (analysis, output))
      && have_equal_dims (analysis, input, output))
    return TRUE;

  g_autofree char *before = describe_type (analysis, input), *after = describe_type (analysis, output);

  return ds_bad_edit (error, _ ("%s cannot be bypassed: it turns %s into %s."), node->name, before, after);
}

gboolean
ds_analysis_can_bypass (const DsAnalysis *analysis, const DsNode *node)
{
  g_return_val_if_fail (analysis != NULL && node != NULL, FALSE);

  node = ds_model_map_node (ds_analysis_get_model (analysis), node);
  return node != NULL && check_node (analysis, node, NULL);
}

static gboolean
bypass (DsDraft *draft, DsRewrite *rewrite, GError **error)
{
  g_autoptr (DsRebuild) rebuild = ds_rebuild_new (draft->model);
  const DsAnalysis *analysis = ds_draft_infer (draft, error);

  for (guint i = 0; analysis != NULL && i < draft->orders->len; i++)
    {
      const DsNode *node =
          ds_model_find_node (draft->model, ds_draft_get_order (draft, i)->clause.target, error);

      if (node == NULL || !check_node (analysis, node, error))
        return FALSE;
      ds_rebuild_replace (rebuild, node->outputs[0], node->inputs[0]);
      g_ptr_array_add (rewrite->sentences,
                       g_strdup_printf (_ ("%s (%s) is bypassed."), node->name, node->op));
    }
  rewrite->model = analysis != NULL ? ds_rebuild_finish (rebuild, FALSE, NULL, error) : NULL;
  return rewrite->model != NULL;
}

const DsPass ds_bypass_pass = { .run = bypass, .sees_pins = TRUE };
