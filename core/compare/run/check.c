/* Runs one model, and judges what is claimed of it. */
#include "compare/run/claims.h"

#include "base/i18n.h"

typedef struct
{
  DsJob *job;
  DsChecker *checker;
  GPtrArray *plans;     /* that ran */
  GPtrArray *sightings; /* what ds_checker_run() gave for each */
  gboolean any_numbers; /* some output was not all NaN */
} Check;

static gboolean
try_plan (Check *check, DsRunPlan *plan, GError **error)
{
  DsJob *job = check->job;
  const DsGraph *graph = job->subjects[DS_SIDE_MODEL].model->graphs[0];
  g_autoptr (GError) failure = NULL;
  gboolean holds;

  if ((plan->inputs = ds_job_make_inputs (job, plan, plan->seed, FALSE, error)) == NULL)
    return FALSE;

  GHashTable *seen = ds_checker_run (check->checker, plan, &holds, &failure);
  if (seen == NULL)
    return ds_job_bear_refusal (job, DS_SIDE_MODEL, plan, failure, error);

  DsRun *run = ds_job_add_run (job, plan, FALSE);
  run->outcome = holds ? DS_OUTCOME_PASSED : DS_OUTCOME_FAILED;
  run->message = holds ? _ ("all shapes hold") : _ ("a claim is false");
  plan->is_done = TRUE;
  g_ptr_array_add (check->plans, plan);
  g_ptr_array_add (check->sightings, seen);
  check->any_numbers |= graph->n_outputs == 0;
  for (guint i = 0; i < graph->n_outputs; i++)
    check->any_numbers |= !ds_sample_is_void (g_hash_table_lookup (seen, graph->outputs[i]));
  return TRUE;
}

static void
settle_true (const Check *check)
{
  DsVerdict *verdict = check->job->verdict;
  guint n_tensors = ds_checker_conclude (check->checker), count;
  const DsProblem *const *problems =
      ds_analysis_get_problems (check->job->subjects[DS_SIDE_MODEL].analysis, &count);

  for (guint i = 0; i < count; i++)
    if (ds_problem_get_cause (problems[i]) == DS_CAUSE_STALE_DECLARATION)
      ds_verdict_note (
          verdict,
          _ ("The file declares other shapes than these for some tensors. An export replaces them."));
  if (check->any_numbers)
    ds_verdict_settle (verdict, DS_OUTCOME_PASSED,
                       ds_ngettext ("The type and shape of %u tensor hold in every run.",
                                    "The types and shapes of %u tensors hold in every run.", n_tensors),
                       n_tensors);
  else
    ds_verdict_settle (verdict, DS_OUTCOME_UNPROVED,
                       _ ("The shapes hold, but the outputs are all NaN or infinite."));
}

DsVerdict *
ds_runner_check (const DsRunner *runner, DsAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (runner != NULL && analysis != NULL, NULL);

  g_autoptr (DsJob) job = ds_job_new (runner, analysis, NULL, cancellable);
  g_autoptr (DsChecker) checker = ds_checker_new (job, DS_SIDE_MODEL);
  g_autoptr (GPtrArray) plans = g_ptr_array_new ();
  g_autoptr (GPtrArray) sightings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  Check check = { job, checker, plans, sightings };

  if (!ds_job_prepare (job, error))
    return NULL;
  for (guint i = 0; i < job->plans->len; i++)
    if (!ds_job_skips (job, job->plans->pdata[i]) && !try_plan (&check, job->plans->pdata[i], error))
      return NULL;
  if (plans->len > 0 && !ds_job_observe (job, plans, sightings, error))
    return NULL;
  if (job->verdict->message == NULL && !ds_job_settle_refusals (job))
    settle_true (&check);
  return ds_verdict_ref (job->verdict);
}
