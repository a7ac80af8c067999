/* Finds the inputs whose contents decide shapes. */
#include "infer/state.h"

#include <dimscope/profile.h>

/* What a shape tensor of TensorRT can hold. */
#define MAX_SHAPE_TENSOR_ITEMS 64

static gboolean
holds_indices (const DsValue *value)
{
  return value->elem == DS_ELEM_INT64 || value->elem == DS_ELEM_INT32;
}

/* Inference takes every input above rank 1 for data, but a few integers can steer whatever their rank. */
static gboolean
may_steer (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsSlot *slot = ds_slot (analysis, tensor);
  const DsNode *node = tensor->producer;
  int count = ds_shape_count_items (ds_analysis_get_value (analysis, tensor)->shape);

  if (slot->obstacle != DS_OBSTACLE_DATA)
    return slot->obstacle == DS_OBSTACLE_SMALL_INPUT;
  return count >= 0 && count <= MAX_SHAPE_TENSOR_ITEMS
         && (node ? !node->n_subgraphs && !ds_node_has_trait (node, DS_TRAIT_RANDOM)
                  : holds_indices (slot->value));
}

static void
follow (const DsAnalysis *analysis, const DsTensor *tensor, GHashTable *found, GPtrArray *pending)
{
  if (tensor && ds_slot (analysis, tensor)->obstacle >= DS_OBSTACLE_SMALL_INPUT
      && g_hash_table_add (found, (gpointer) tensor))
    g_ptr_array_add (pending, (gpointer) tensor);
}

/* Marks all that `sizes` is computed from, unless some of it is data. */
static void
mark_unless_data (const DsAnalysis *analysis, const DsTensor *sizes, guint8 *is_steering)
{
  g_autoptr (GHashTable) found = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  follow (analysis, sizes, found, pending);
  for (guint i = 0; i < pending->len; i++)
    {
      const DsTensor *tensor = pending->pdata[i];

      if (!may_steer (analysis, tensor))
        return;
      /* The source leads out of a function. */
      follow (analysis, ds_slot (analysis, tensor)->source, found, pending);
      for (guint k = 0; tensor->producer && k < tensor->producer->n_inputs; k++)
        follow (analysis, tensor->producer->inputs[k], found, pending);
    }
  for (guint i = 0; i < pending->len; i++)
    is_steering[((const DsTensor *) pending->pdata[i])->id] = TRUE;
}

/* A rule tells of the first input that it could not read. The lists of sizes after it count too. */
static void
mark_from (const DsAnalysis *analysis, const DsNode *node, const DsTensor *first, guint8 *is_steering)
{
  gboolean is_reached = FALSE;

  for (guint i = 0; i < node->n_inputs; i++)
    {
      is_reached |= node->inputs[i] == first;
      if (is_reached)
        mark_unless_data (analysis, node->inputs[i], is_steering);
    }
}

static gboolean
is_about_trips (const DsProblem *problem)
{
  const DsNode *node = problem->node;

  return ds_problem_is_data (problem) && node && node->n_inputs > 0
         && ds_node_has_trait (node, DS_TRAIT_LOOPS);
}

static void
visit_inputs (const DsAnalysis *analysis, const DsNode *node, guint8 *is_seen, GPtrArray *pending)
{
  for (guint i = 0; node && i < node->n_inputs; i++)
    {
      const DsTensor *input = node->inputs[i];

      if (input && !is_seen[input->id] && ds_slot (analysis, input)->obstacle == DS_OBSTACLE_SMALL_INPUT)
        {
          is_seen[input->id] = TRUE;
          g_ptr_array_add (pending, (gpointer) input);
        }
    }
}

static gboolean
reads_from (const DsAnalysis *analysis, const DsTensor *input, const DsTensor *source)
{
  return input && ds_slot (analysis, input)->obstacle == DS_OBSTACLE_SMALL_INPUT
         && ds_slot (analysis, input)->source == source;
}

/* A problem names only the first input that a list of sizes was computed from. The others lie behind it. */
static void
mark_sources (const DsAnalysis *analysis, const DsProblem *problem, guint8 *is_seen, guint8 *is_steering)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  for (guint i = 0; problem->affected && i < problem->affected->len; i++)
    {
      const DsNode *node = ((const DsTensor *) problem->affected->pdata[i])->producer;

      for (guint k = 0; node && k < node->n_inputs; k++)
        if (reads_from (analysis, node->inputs[k], problem->tensor))
          {
            visit_inputs (analysis, node, is_seen, pending);
            if (node == problem->node)
              mark_from (analysis, node, node->inputs[k], is_steering);
          }
    }
  for (guint i = 0; i < pending->len; i++)
    visit_inputs (analysis, ((const DsTensor *) pending->pdata[i])->producer, is_seen, pending);
  is_seen[problem->tensor->id] = TRUE;
}

GPtrArray *
ds_analysis_list_steering_inputs (const DsAnalysis *analysis)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  const DsGraph *top = analysis->model->graphs[0];
  g_autofree guint8 *is_seen = g_new0 (guint8, analysis->model->n_tensors + 1);
  g_autofree guint8 *is_steering = g_new0 (guint8, analysis->model->n_tensors + 1);
  GPtrArray *inputs = g_ptr_array_new ();

  for (guint i = 0; i < analysis->problems->len; i++)
    {
      const DsProblem *problem = analysis->problems->pdata[i];

      if (problem->reason == DS_REASON_INPUT_CONTENTS)
        mark_sources (analysis, problem, is_seen, is_steering);
      if (is_about_trips (problem))
        mark_unless_data (analysis, problem->node->inputs[0], is_steering);
      else if (problem->unread)
        mark_from (analysis, problem->node, problem->unread, is_steering);
    }
  for (guint i = 0; i < top->n_inputs; i++)
    {
      const DsValue *value = ds_analysis_get_value (analysis, top->inputs[i]);

      if ((is_seen[top->inputs[i]->id] || is_steering[top->inputs[i]->id]) && holds_indices (value)
          && ds_shape_count_items (value->shape) > 0)
        g_ptr_array_add (inputs, (gpointer) top->inputs[i]);
    }
  return inputs;
}
