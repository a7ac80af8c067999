/* What an analysis tells of each tensor. */
#include "infer/state.h"

#include <dimscope/details.h>

DsModel *
ds_analysis_get_model (const DsAnalysis *analysis)
{
  g_return_val_if_fail (analysis != NULL, NULL);
  return analysis->model;
}

const DsPremises *
ds_analysis_get_premises (const DsAnalysis *analysis)
{
  return analysis->premises;
}

const char *const *
ds_analysis_get_rewrites (const DsAnalysis *analysis)
{
  g_return_val_if_fail (analysis != NULL, NULL);
  return analysis->rewrites;
}

DsAlgebra *
ds_analysis_lock (const DsAnalysis *analysis)
{
  g_rec_mutex_lock ((GRecMutex *) &analysis->lock);
  return analysis->algebra;
}

void
ds_analysis_unlock (const DsAnalysis *analysis)
{
  g_rec_mutex_unlock ((GRecMutex *) &analysis->lock);
}

guint
ds_analysis_count (const DsAnalysis *analysis, DsStatus status)
{
  g_return_val_if_fail (analysis != NULL, 0);
  return (guint) status < G_N_ELEMENTS (analysis->counts) ? analysis->counts[status] : 0;
}

gboolean
ds_analysis_is_live (const DsAnalysis *analysis, const DsGraph *graph)
{
  g_return_val_if_fail (analysis != NULL && graph != NULL, FALSE);

  graph = ds_model_map_graph (analysis->model, graph);
  if (!graph)
    return FALSE;
  for (; graph->owner; graph = graph->owner->graph)
    if (analysis->reaches[graph->id] < DS_REACH_MAYBE)
      return FALSE;
  return TRUE;
}

gboolean
ds_analysis_is_portable (const DsAnalysis *analysis)
{
  return !analysis->has_unportable;
}

gboolean
ds_analysis_is_invalid (const DsAnalysis *analysis, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_subgraphs; k++)
      if (ds_analysis_is_invalid (analysis, graph->nodes[i]->subgraphs[k]))
        return TRUE;
  return analysis->reaches[graph->id] == DS_REACH_INVALID;
}

gboolean
ds_analysis_is_doomed (const DsAnalysis *analysis, const DsGraph *graph)
{
  return analysis->doomed != NULL && analysis->doomed[graph->id];
}

gboolean
ds_analysis_can_finish (const DsAnalysis *analysis, const DsGraph *graph)
{
  for (const DsGraph *outer = graph; outer->owner; outer = outer->owner->graph)
    if (ds_analysis_is_doomed (analysis, outer))
      return FALSE;
  return ds_analysis_is_live (analysis, graph);
}

gboolean
ds_analysis_is_edited (const DsAnalysis *analysis)
{
  const DsPremises *premises = analysis->premises;

  return (premises->tensors != NULL && g_hash_table_size (premises->tensors) > 0)
         || (premises->symbols != NULL && g_hash_table_size (premises->symbols) > 0)
         || (premises->assumptions != NULL && premises->assumptions->len > 0)
         || (premises->rewrites != NULL && premises->rewrites->len > 0);
}

gboolean
ds_analysis_has_failed (const DsAnalysis *analysis, const DsNode *node)
{
  return analysis->failures[node->id] != NULL;
}

const DsValue *
ds_analysis_get_value (const DsAnalysis *analysis, const DsTensor *tensor)
{
  tensor = ds_model_map_tensor (analysis->model, tensor);

  const DsValue *value = tensor ? ds_slot (analysis, tensor)->value : NULL;

  return value ? value : &ds_value_unknown;
}

DsStatus
ds_analysis_get_status (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, DS_STATUS_UNKNOWN);

  tensor = ds_model_map_tensor (analysis->model, tensor);
  if (!tensor)
    return DS_STATUS_UNKNOWN;
  return ds_slot (analysis, tensor)->status;
}

const char *
ds_analysis_get_type_name (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  const DsValue *value = ds_analysis_get_value (analysis, tensor);
  const char *name;

  if (!value->container)
    return value->elem ? ds_elem_name (value->elem) : NULL;
  ds_analysis_lock (analysis);
  name = ds_describe_type ((DsAnalysis *) analysis, value);
  ds_analysis_unlock (analysis);
  return name;
}

static DsElementKind
get_element_kind (DsElem elem)
{
  switch (elem)
    {
    case DS_ELEM_UNKNOWN:
      return DS_ELEMENTS_UNKNOWN;
    case DS_ELEM_BOOL:
      return DS_ELEMENTS_BOOL;
    case DS_ELEM_STRING:
      return DS_ELEMENTS_STRING;
    case DS_ELEM_COMPLEX64:
    case DS_ELEM_COMPLEX128:
      return DS_ELEMENTS_COMPLEX;
    default:
      return ds_elem_is_float (elem) ? DS_ELEMENTS_FLOAT : DS_ELEMENTS_INTEGER;
    }
}

DsElementKind
ds_analysis_get_element_kind (const DsAnalysis *analysis, const DsTensor *tensor, guint *bits)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, DS_ELEMENTS_UNKNOWN);

  const DsValue *value = ds_analysis_get_value (analysis, tensor);
  DsElem elem = value->container ? DS_ELEM_UNKNOWN : value->elem;

  if (bits != NULL)
    *bits = ds_elem_bits (elem);
  return get_element_kind (elem);
}

int
ds_analysis_get_rank (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, -1);

  tensor = ds_model_map_tensor (analysis->model, tensor);
  if (!tensor)
    return -1;
  return ds_value_innermost (ds_slot (analysis, tensor)->value)->shape.rank;
}

const char *
ds_analysis_get_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis, gint64 *size)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  static const DsForm absent = { { 0, &ds_terms_unknown }, "?" };
  const DsForm *form = &absent;

  if (axis >= 0 && axis < ds_analysis_get_rank (analysis, tensor))
    form = ds_slot (analysis, ds_model_map_tensor (analysis->model, tensor))->forms[axis];
  if (size)
    *size = ds_is_int (form->size) ? form->size.constant : -1;
  return form->text;
}

char *
ds_analysis_format_shape (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  int rank = ds_analysis_get_rank (analysis, tensor);
  GString *text;

  if (rank < 0)
    return g_strdup ("?");
  text = g_string_new ("[");
  for (int axis = 0; axis < rank; axis++)
    {
      g_string_append (text, axis ? ", " : "");
      g_string_append (text, ds_analysis_get_dim (analysis, tensor, axis, NULL));
    }
  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

gint64
ds_analysis_get_byte_size (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, -1);

  const DsValue *value = ds_analysis_get_value (analysis, tensor);
  gint64 bits = ds_elem_bits (value->elem);

  if (value->shape.rank < 0 || bits == 0)
    return -1;
  for (int axis = 0; axis < value->shape.rank; axis++)
    {
      gint64 size;

      ds_analysis_get_dim (analysis, tensor, axis, &size);
      if (size < 0 || __builtin_mul_overflow (bits, size, &bits))
        return -1;
    }
  return bits / 8 + (bits % 8 != 0);
}

gboolean
ds_analysis_is_shape_arithmetic (const DsAnalysis *analysis, const DsNode *node)
{
  g_return_val_if_fail (analysis != NULL && node != NULL, FALSE);

  node = ds_model_map_node (analysis->model, node);
  if (!node)
    return FALSE;
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i] && !ds_value_has_all_items (ds_analysis_get_value (analysis, node->outputs[i])))
      return FALSE;
  return node->n_outputs && node->outputs[0] && !node->n_subgraphs;
}

static gboolean
reaches_level (const DsAnalysis *analysis, const DsTensor *tensor, DsLevel level)
{
  const DsSlot *slot = ds_slot (analysis, tensor);

  if (level == DS_LEVEL_RANKED)
    return slot->status < DS_STATUS_UNKNOWN || (slot->status == DS_STATUS_UNKNOWN && !slot->cause);
  return slot->status <= (level == DS_LEVEL_STATIC ? DS_STATUS_STATIC : DS_STATUS_SYMBOLIC);
}

GPtrArray *
ds_analysis_list_below (const DsAnalysis *analysis, DsLevel level)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  GPtrArray *tensors = g_ptr_array_new ();

  for (guint i = 0; i < analysis->model->n_tensors; i++)
    {
      const DsTensor *tensor = analysis->model->tensors[i];

      if (!reaches_level (analysis, tensor, level) && ds_analysis_is_live (analysis, tensor->graph))
        g_ptr_array_add (tensors, (gpointer) tensor);
    }
  return tensors;
}

char **
ds_analysis_list_definitions (const DsAnalysis *analysis)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  char **definitions = g_new0 (char *, analysis->n_definitions + 1);
  const GPtrArray *all = ds_algebra_get_definitions (ds_analysis_lock (analysis));

  for (guint i = 0; i < analysis->n_definitions; i++)
    definitions[i] = g_strdup (all->pdata[i]);
  ds_analysis_unlock (analysis);
  return definitions;
}

void
ds_analysis_set_status (DsAnalysis *analysis, const DsTensor *tensor, DsStatus status)
{
  analysis->counts[ds_slot (analysis, tensor)->status]--;
  analysis->counts[status]++;
  ds_slot (analysis, tensor)->status = status;
}

void
ds_analysis_drop_problems (DsAnalysis *analysis, gboolean (*is_at) (const DsNode *node, gpointer data),
                           gpointer data)
{
  guint n_kept = 0;

  for (guint i = 0; i < analysis->problems->len; i++)
    {
      DsProblem *problem = analysis->problems->pdata[i];

      if (problem->node != NULL && is_at (problem->node, data))
        g_clear_pointer (&problem->affected, g_ptr_array_unref);
      else
        analysis->problems->pdata[n_kept++] = problem;
    }
  g_ptr_array_set_size (analysis->problems, (int) n_kept);
}
