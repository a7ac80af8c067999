/* Runs one model, and judges what is claimed of it. */
#include "compare/run/job.h"

#include "base/i18n.h"

/* A plain run comes first, to find the sizes and inputs that the model really takes. */
static gboolean
try_plan (DsJob *job, DsRunPlan *plan, const GPtrArray *outputs, gboolean *any_numbers, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if ((plan->inputs = ds_job_make_inputs (job, plan, plan->seed, FALSE, error)) == NULL)
    return FALSE;
  ds_job_report (job, _ ("Running the model"));

  g_autoptr (GHashTable) results = ds_job_run (job, &(DsProbe){ DS_SIDE_MODEL, outputs, .is_bare = TRUE },
                                               plan, plan->inputs, 0, &failure);
  if (results == NULL)
    return ds_job_bear_refusal (job, DS_SIDE_MODEL, plan, failure, error);
  plan->is_done = TRUE;
  for (guint i = 0; i < outputs->len; i++)
    *any_numbers |= !ds_sample_is_void (g_hash_table_lookup (results, outputs->pdata[i]));
  return TRUE;
}

static void
note_stale_declarations (DsJob *job)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (job->subjects[DS_SIDE_MODEL].analysis, &count);

  for (guint i = 0; i < count; i++)
    if (ds_problem_get_cause (problems[i]) == DS_CAUSE_STALE_DECLARATION)
      ds_verdict_note (
          job->verdict,
          _ ("The file declares other shapes than these for some tensors. An export replaces them."));
}

static gboolean
check (DsJob *job, GError **error)
{
  const DsGraph *graph = job->subjects[DS_SIDE_MODEL].model->graphs[0];
  g_autoptr (GPtrArray) outputs = g_ptr_array_new ();
  gboolean any_numbers = FALSE;
  guint n_tensors;

  for (guint i = 0; i < graph->n_outputs; i++)
    g_ptr_array_add (outputs, (gpointer) graph->outputs[i]);
  for (guint i = 0; i < job->plans->len; i++)
    if (!ds_job_skips (job, job->plans->pdata[i])
        && !try_plan (job, job->plans->pdata[i], outputs, &any_numbers, error))
      return FALSE;
  if (!ds_job_check_claims (job, DS_SIDE_MODEL, &n_tensors, error))
    return FALSE;
  if (job->verdict->message != NULL || ds_job_settle_refusals (job))
    return TRUE;

  note_stale_declarations (job);
  if (any_numbers)
    ds_verdict_settle (job->verdict, DS_OUTCOME_PASSED,
                       ds_ngettext ("The type and shape of %u tensor hold in every run.",
                                    "The types and shapes of %u tensors hold in every run.", n_tensors),
                       n_tensors);
  else
    ds_verdict_settle (job->verdict, DS_OUTCOME_UNPROVED,
                       _ ("The shapes hold, but the outputs are all NaN or infinite."));
  return TRUE;
}

DsVerdict *
ds_runner_check (const DsRunner *runner, DsAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (runner != NULL && analysis != NULL, NULL);

  g_autoptr (DsJob) job = ds_job_new (runner, analysis, NULL, cancellable);
  return ds_job_prepare (job, error) && check (job, error) ? ds_verdict_ref (job->verdict) : NULL;
}
