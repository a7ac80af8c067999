/* Compares the tensors inside two models, as many at a time as memory holds, and finds where they part. */
#include "compare/run/job.h"

#include "base/i18n.h"

enum
{
  MOST_CULPRITS = 8,

  /* An error that is still within the tolerance is the cause of one that is not, if it is this many times
   * smaller at most. */
  MOST_GROWTH = 16,
};

/* Marks the outputs of `culprit`, or of the node whose subgraph holds it, and all that follows them. */
static void
block (const DsModel *model, const DsNode *culprit, gboolean *is_blocked)
{
  const DsGraph *graph = model->graphs[0];

  while (culprit->graph->owner != NULL)
    culprit = culprit->graph->owner;
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];
      gboolean any = node == culprit;

      for (guint k = 0; k < ds_node_count_sources (node); k++)
        any |= ds_node_get_source (node, k) != NULL && is_blocked[ds_node_get_source (node, k)->id];
      for (guint k = 0; k < node->n_outputs && any; k++)
        if (node->outputs[k] != NULL)
          is_blocked[node->outputs[k]->id] = TRUE;
    }
}

/* Constants of different shapes were never meant for each other, and their consumers tell more. */
static gboolean
are_unlike_constants (const DsJob *job, const DsTensor *first, const DsTensor *other)
{
  return first->role == DS_ROLE_CONSTANT && other->role == DS_ROLE_CONSTANT
         && ds_analysis_get_byte_size (job->subjects[DS_SIDE_MODEL].analysis, first)
                != ds_analysis_get_byte_size (job->subjects[DS_SIDE_OTHER].analysis, other);
}

static void
offer (const DsJob *job, const DsRunPlan *plan, const DsTensor *other, const gboolean *is_blocked,
       GPtrArray *list)
{
  const DsTensor *first = other != NULL ? job->partners[other->id] : NULL;

  if (first != NULL && !is_blocked[other->id] && (first->producer != NULL || other->producer != NULL)
      && !are_unlike_constants (job, first, other)
      && ds_subject_can_probe (&job->subjects[DS_SIDE_MODEL], first)
      && ds_subject_can_probe (&job->subjects[DS_SIDE_OTHER], other)
      && (plan->n_samples == 1 || ds_job_can_stack (job, (const DsTensor *[]){ first, other })))
    g_ptr_array_add (list, (gpointer) other);
}

/* The other model's tensors that can be compared, in the order in which they are computed. */
static GPtrArray *
list_comparable (const DsJob *job, const DsRunPlan *plan, const gboolean *is_blocked)
{
  const DsGraph *graph = job->subjects[DS_SIDE_OTHER].model->graphs[0];
  GPtrArray *list = g_ptr_array_new ();

  for (guint i = 0; i < graph->n_tensors; i++)
    if (graph->tensors[i]->producer == NULL && graph->tensors[i]->role == DS_ROLE_CONSTANT)
      offer (job, plan, graph->tensors[i], is_blocked, list);
  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_outputs; k++)
      offer (job, plan, graph->nodes[i]->outputs[k], is_blocked, list);
  return list;
}

static gboolean
read_some (DsJob *job, const DsRunPlan *plan, gboolean optimize, const GPtrArray *others, GError **error)
{
  g_autoptr (GPtrArray) firsts = g_ptr_array_new ();
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (GHashTable) actual = ds_job_run (
      job, &(DsProbe){ DS_SIDE_OTHER, others, optimize, .is_pruned = TRUE }, plan, plan->inputs, 0, error);

  for (guint i = 0; i < others->len; i++)
    g_ptr_array_add (firsts, (gpointer) job->partners[ds_tensor_get_id (others->pdata[i])]);
  if (actual == NULL
      || !ds_job_run_samples (job, &(DsProbe){ DS_SIDE_MODEL, firsts, .is_pruned = TRUE }, plan, expected,
                              error))
    return FALSE;
  for (guint i = 0; i < others->len; i++)
    ds_verdict_keep (job->verdict,
                     ds_job_read_couple (job, (DsCouple){ { firsts->pdata[i], others->pdata[i] } }, expected,
                                         actual, optimize));
  return TRUE;
}

static gboolean
read_all (DsJob *job, const DsRunPlan *plan, gboolean optimize, const gboolean *is_blocked,
          const GPtrArray *ends, GError **error)
{
  g_autoptr (GPtrArray) all = list_comparable (job, plan, is_blocked);

  for (guint start = 0; start < all->len;)
    {
      g_autoptr (GPtrArray) some =
          ds_subject_take_fitting (&job->subjects[DS_SIDE_OTHER], all, &start, plan->sizes[DS_SIDE_OTHER]);

      ds_job_report (job, _ ("Comparing the tensors inside"));
      if (!read_some (job, plan, optimize, some, error))
        return FALSE;
      if (!(job->runner->flags & DS_RUNNER_EVERY_TENSOR) && ds_job_find_first_difference (job, ends) != NULL)
        break;
    }
  return TRUE;
}

gboolean
ds_job_read_tensors (DsJob *job, const DsRunPlan *plan, gboolean optimize, const DsNode *culprit,
                     const GPtrArray *ends, GError **error)
{
  const DsSubject *other = &job->subjects[DS_SIDE_OTHER];
  g_autofree gboolean *is_blocked = g_new0 (gboolean, other->model->n_tensors + 1);

  for (guint i = 0; i < MOST_CULPRITS && (i == 0 || culprit != NULL); i++)
    {
      g_autoptr (GError) failure = NULL;

      if (culprit != NULL)
        block (other->model, culprit, is_blocked);
      if (read_all (job, plan, optimize, is_blocked, ends, &failure))
        return TRUE;
      if (!ds_tolerate_refusal (failure, error))
        return FALSE;
      culprit = ds_subject_find_culprit (other, failure);
    }
  ds_verdict_note (job->verdict, _ ("ONNX Runtime could not give all the tensors inside the models."));
  return TRUE;
}

static const DsReading *
find_reading (const DsJob *job, const DsTensor *tensor)
{
  return tensor != NULL ? g_hash_table_lookup (job->verdict->readings, tensor) : NULL;
}

static const DsReading *
step_back (const DsJob *job, const DsReading *reading)
{
  const DsNode *node = reading->tensors[DS_SIDE_OTHER]->producer;

  for (guint k = 0; node != NULL && k < ds_node_count_sources (node); k++)
    {
      const DsReading *source = find_reading (job, ds_node_get_source (node, k));

      if (source != NULL && source->excess * MOST_GROWTH >= reading->excess)
        return source;
    }
  return NULL;
}

/* A tensor that agrees hides all before it: a difference there never reaches the outputs this way. */
const DsReading *
ds_job_find_first_difference (const DsJob *job, const GPtrArray *ends)
{
  const DsModel *model = job->subjects[DS_SIDE_OTHER].model;
  g_autofree gboolean *is_suspect = g_new0 (gboolean, model->n_tensors + 1);
  const DsReading *first = NULL;

  for (guint i = 0; i < ends->len; i++)
    is_suspect[ds_tensor_get_id (ends->pdata[i])] = TRUE;
  for (guint i = model->graphs[0]->n_nodes; i-- > 0;)
    {
      const DsNode *node = model->graphs[0]->nodes[i];
      gboolean leads_on = FALSE;

      for (guint k = node->n_outputs; k-- > 0;)
        if (node->outputs[k] != NULL && is_suspect[node->outputs[k]->id])
          {
            const DsReading *reading = find_reading (job, node->outputs[k]);

            leads_on |= reading == NULL || reading->difference != NULL;
            first = reading != NULL && reading->difference != NULL ? reading : first;
          }
      for (guint k = 0; k < ds_node_count_sources (node) && leads_on; k++)
        if (ds_node_get_source (node, k) != NULL)
          is_suspect[ds_node_get_source (node, k)->id] = TRUE;
    }

  /* What was folded into a constant comes before all nodes. */
  for (guint i = 0; i < model->n_tensors; i++)
    {
      const DsReading *reading = find_reading (job, model->tensors[i]);

      if (is_suspect[i] && model->tensors[i]->producer == NULL && reading != NULL
          && reading->difference != NULL)
        return reading;
    }
  while (first != NULL && step_back (job, first) != NULL)
    first = step_back (job, first);
  return first;
}
