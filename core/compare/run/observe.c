/* What runs of one model tell beyond its claims: ranges, real sizes, and types for unknown tensors. */
#include "compare/run/job.h"

#include "base/i18n.h"

typedef struct
{
  DsJob *job;
  const DsAnalysis *analysis;
  const GPtrArray *plans, *tables;
} Observer;

static DsReading *
ensure_reading (DsVerdict *verdict, const DsTensor *tensor)
{
  DsReading *reading = g_hash_table_lookup (verdict->readings, tensor);

  if (reading == NULL)
    ds_verdict_keep (verdict, reading = ds_reading_new (verdict, tensor, NULL));
  return reading;
}

static gboolean
has_infinite_source (DsVerdict *verdict, const DsNode *node)
{
  for (guint k = 0; k < ds_node_count_sources (node); k++)
    {
      const DsReading *source = g_hash_table_lookup (verdict->readings, ds_node_get_source (node, k));

      if (source != NULL && source->figures[DS_FIGURE_INFINITIES] > 0)
        return TRUE;
    }
  return FALSE;
}

/* Tensors come in the order in which they are computed. An infinity counts where arithmetic on the data makes
 * it, and not where a mask is built or passed on. */
static void
measure (DsJob *job, const DsTensor *tensor, const DsSample *sample)
{
  DsReading *reading = ensure_reading (job->verdict, tensor);
  DsSpread spread = ds_sample_measure (sample);

  reading->figures[DS_FIGURE_MINIMUM] = spread.minimum;
  reading->figures[DS_FIGURE_MAXIMUM] = spread.maximum;
  reading->figures[DS_FIGURE_NANS] = (double) spread.n_nans;
  reading->figures[DS_FIGURE_INFINITIES] = (double) spread.n_infinities;
  if (job->verdict->first_nonfinite != NULL)
    return;

  const DsNode *node = tensor->producer;
  if (spread.n_nans > 0
      || (spread.n_infinities > 0 && job->subjects[DS_SIDE_MODEL].follows_data[tensor->id]
          && (node == NULL
              || (ds_node_get_input_named (node, "condition") == NULL
                  && !has_infinite_source (job->verdict, node)))))
    job->verdict->first_nonfinite = reading;
}

static const DsSample *
get_seen (const Observer *observer, guint run, const DsTensor *tensor)
{
  static const DsSample unseen = { DS_ELEM_UNKNOWN, -1 };
  const DsSample *sample = g_hash_table_lookup (observer->tables->pdata[run], tensor);

  return sample != NULL ? sample : &unseen;
}

/* -1 if the run did not show it. */
static gint64
get_seen_dim (const Observer *observer, guint run, const DsTensor *tensor, int axis)
{
  const DsSample *sample = get_seen (observer, run, tensor);

  return sample->dims != NULL ? sample->dims[axis] : -1;
}

static gboolean
follows (const Observer *observer, const DsTensor *tensor, int axis, const DsTensor *model, int model_axis)
{
  for (guint i = 0; i < observer->plans->len; i++)
    {
      const DsRunPlan *plan = observer->plans->pdata[i];

      if (ds_analysis_evaluate_dim (observer->analysis, model, model_axis, plan->sizes[DS_SIDE_MODEL])
          != get_seen_dim (observer, i, tensor, axis))
        return FALSE;
    }
  return TRUE;
}

static const char *
find_like_dim (const Observer *observer, const DsTensor *tensor, int axis, const DsTensor *const *models,
               guint count)
{
  for (guint i = 0; i < count; i++)
    for (int k = 0; models[i] != NULL && k < ds_analysis_get_rank (observer->analysis, models[i]); k++)
      if (follows (observer, tensor, axis, models[i], k))
        return ds_analysis_get_dim (observer->analysis, models[i], k, NULL);
  return NULL;
}

/* A dim of the node's inputs or the model's that it always equalled, or the number that it always was. */
static void
append_dim (GString *text, const Observer *observer, const DsTensor *tensor, int axis)
{
  const DsGraph *graph = tensor->graph;
  const char *like =
      find_like_dim (observer, tensor, axis, tensor->producer->inputs, tensor->producer->n_inputs);
  gint64 size = get_seen_dim (observer, 0, tensor, axis);
  gboolean varies = FALSE;

  for (guint i = 1; i < observer->plans->len; i++)
    varies |= get_seen_dim (observer, i, tensor, axis) != size;
  if (like == NULL)
    like = find_like_dim (observer, tensor, axis, graph->inputs, graph->n_inputs);
  if (like == NULL && !varies)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, size);
  else
    g_string_append (text, like != NULL ? like : "?");
}

static gboolean
is_where_shape_is_lost (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsNode *node = tensor->producer;

  for (guint k = 0; k < node->n_inputs && ds_node_has_rule (node); k++)
    if (node->inputs[k] != NULL && ds_analysis_get_status (analysis, node->inputs[k]) == DS_STATUS_UNKNOWN)
      return FALSE;
  return ds_analysis_get_status (analysis, tensor) == DS_STATUS_UNKNOWN;
}

static const char *
declare (const Observer *observer, const DsTensor *tensor)
{
  const DsSample *first = get_seen (observer, 0, tensor);
  DsElem elem = ds_analysis_get_value (observer->analysis, tensor)->elem;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < observer->plans->len; i++)
    if (first->elem == DS_ELEM_UNKNOWN || get_seen (observer, i, tensor)->rank != first->rank)
      return NULL;
  g_string_printf (text, strpbrk (tensor->name, "=,[(") != NULL ? "'%s'=%s[" : "%s=%s[", tensor->name,
                   ds_elem_name (elem != DS_ELEM_UNKNOWN ? elem : first->elem));
  for (int axis = 0; axis < first->rank; axis++)
    append_dim (g_string_append (text, axis > 0 ? "," : ""), observer, tensor, axis);
  return ds_arena_strdup (observer->job->verdict->arena, g_string_append_c (text, ']')->str);
}

static gboolean
measure_all (DsJob *job, const GPtrArray *tensors, const DsRunPlan *plan, GError **error)
{
  for (guint i = 0; i < job->inputs->len; i++)
    if (plan->inputs->pdata[i] != NULL)
      measure (job, ds_job_input (job, i)->tensors[DS_SIDE_MODEL], plan->inputs->pdata[i]);
  for (guint start = 0; start < tensors->len;)
    {
      g_autoptr (GPtrArray) some = ds_subject_take_fitting (&job->subjects[DS_SIDE_MODEL], tensors, &start,
                                                            plan->sizes[DS_SIDE_MODEL]);
      g_autoptr (GError) failure = NULL;

      ds_job_report (job, _ ("Measuring the tensors"));

      g_autoptr (GHashTable) samples =
          ds_job_run (job, &(DsProbe){ DS_SIDE_MODEL, some, .is_bare = TRUE, .is_pruned = TRUE }, plan,
                      plan->inputs, 0, &failure);
      if (samples == NULL)
        return ds_job_forgo (job, _ ("Some tensors have no range."), failure, error);
      for (guint i = 0; i < some->len; i++)
        measure (job, some->pdata[i], g_hash_table_lookup (samples, some->pdata[i]));
    }
  return TRUE;
}

gboolean
ds_job_observe (DsJob *job, const GPtrArray *plans, const GPtrArray *sightings, GError **error)
{
  Observer observer = { job, job->subjects[DS_SIDE_MODEL].analysis, plans, sightings };
  g_autoptr (GPtrArray) tensors = ds_subject_list_computed (&job->subjects[DS_SIDE_MODEL]);

  for (guint i = 0; i < tensors->len; i++)
    {
      DsReading *reading = ensure_reading (job->verdict, tensors->pdata[i]);
      g_autofree char *shape = ds_sample_format_shape (get_seen (&observer, 0, tensors->pdata[i]));

      reading->shape = ds_arena_strdup (job->verdict->arena, shape);
      if (is_where_shape_is_lost (observer.analysis, tensors->pdata[i]))
        reading->declaration = declare (&observer, tensors->pdata[i]);
    }
  return !(job->runner->flags & DS_RUNNER_EVERY_TENSOR) || measure_all (job, tensors, plans->pdata[0], error);
}
