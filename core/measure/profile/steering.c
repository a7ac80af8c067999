/* Finds the inputs whose contents decide shapes. */
#include "infer/state.h"

#include <dimscope/profile.h>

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
mark_sources (const DsAnalysis *analysis, const DsProblem *problem, guint8 *is_seen)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  for (guint i = 0; problem->affected && i < problem->affected->len; i++)
    {
      const DsNode *node = ((const DsTensor *) problem->affected->pdata[i])->producer;

      for (guint k = 0; node && k < node->n_inputs; k++)
        if (reads_from (analysis, node->inputs[k], problem->tensor))
          visit_inputs (analysis, node, is_seen, pending);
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
  GPtrArray *inputs = g_ptr_array_new ();

  for (guint i = 0; i < analysis->problems->len; i++)
    {
      const DsProblem *problem = analysis->problems->pdata[i];

      if (problem->reason == DS_REASON_INPUT_CONTENTS)
        mark_sources (analysis, problem, is_seen);
    }
  for (guint i = 0; i < top->n_inputs; i++)
    {
      const DsValue *value = ds_analysis_get_value (analysis, top->inputs[i]);

      if (is_seen[top->inputs[i]->id] && (value->elem == DS_ELEM_INT64 || value->elem == DS_ELEM_INT32)
          && value->shape.rank <= 1 && ds_shape_count_items (value->shape) > 0)
        g_ptr_array_add (inputs, (gpointer) top->inputs[i]);
    }
  return inputs;
}
