/* What checking one model and comparing two have in common. */
#include "compare/run/job.h"

#include "base/i18n.h"

/* A Loop's body may lead back to its own inputs, so all in a subgraph is taken to follow. */
static gboolean *
trace_data (DsArena *arena, const DsModel *model)
{
  gboolean *follows = ds_arena_array (arena, gboolean, model->n_tensors + 1);
  const DsGraph *graph = model->graphs[0];

  for (guint i = 0; i < model->n_tensors; i++)
    follows[i] = model->tensors[i]->graph != graph || model->tensors[i]->role == DS_ROLE_INPUT;
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];
      gboolean any = FALSE;

      for (guint k = 0; k < ds_node_count_sources (node); k++)
        any |= ds_node_get_source (node, k) != NULL && follows[ds_node_get_source (node, k)->id];
      for (guint k = 0; k < node->n_outputs && any && !ds_node_has_trait (node, DS_TRAIT_READS_SHAPE); k++)
        if (node->outputs[k] != NULL)
          follows[node->outputs[k]->id] = TRUE;
    }
  return follows;
}

static void
subject_init (DsSubject *subject, DsAnalysis *analysis, DsArena *arena)
{
  DsModel *model = ds_analysis_get_model (analysis);

  *subject = (DsSubject){ ds_analysis_ref (analysis), model, model->proto, ds_size_space_new (analysis) };
  subject->stand_ins = g_hash_table_new (NULL, NULL);
  subject->by_name = g_hash_table_new (ds_name_hash, g_str_equal);
  subject->follows_data = trace_data (arena, model);

  /* Where names recur, the main graph's come last, and win. */
  for (guint i = model->n_graphs; i-- > 0;)
    for (guint k = 0; k < model->graphs[i]->n_tensors; k++)
      g_hash_table_insert (subject->by_name, (gpointer) model->graphs[i]->tensors[k]->name,
                           (gpointer) model->graphs[i]->tensors[k]);
  for (guint i = 0; i < model->n_nodes; i++)
    subject->is_random |= ds_node_has_trait (model->nodes[i], DS_TRAIT_RANDOM);
}

static void
subject_clear (DsSubject *subject)
{
  g_clear_pointer (&subject->by_name, g_hash_table_unref);
  g_clear_pointer (&subject->stand_ins, g_hash_table_unref);
  g_clear_pointer (&subject->space, ds_size_space_unref);
  g_clear_pointer (&subject->analysis, ds_analysis_unref);
}

static void
input_clear (gpointer input)
{
  ds_sample_unref (((DsInput *) input)->given);
}

DsJob *
ds_job_new (const DsRunner *runner, DsAnalysis *first, DsAnalysis *other, GCancellable *cancellable)
{
  DsJob *job = g_new0 (DsJob, 1);

  *job = (DsJob){ runner, cancellable, ds_arena_new () };
  subject_init (&job->subjects[DS_SIDE_MODEL], first, job->arena);
  if (other != NULL)
    subject_init (&job->subjects[DS_SIDE_OTHER], other, job->arena);
  job->verdict = ds_verdict_new (job->subjects[DS_SIDE_MODEL].model, job->subjects[DS_SIDE_OTHER].model);
  job->inputs = g_array_new (FALSE, FALSE, sizeof (DsInput));
  g_array_set_clear_func (job->inputs, input_clear);
  job->outputs = g_array_new (FALSE, FALSE, sizeof (DsCouple));
  job->opened = g_array_new (FALSE, FALSE, sizeof (DsOpenedAxis));
  job->plans = g_ptr_array_new_with_free_func (ds_run_plan_free);
  return job;
}

void
ds_job_free (DsJob *job)
{
  g_clear_pointer (&job->runtime, ds_runtime_free);
  g_free (job->loaded);
  g_ptr_array_unref (job->plans);
  g_array_unref (job->opened);
  g_array_unref (job->outputs);
  g_array_unref (job->inputs);
  ds_verdict_unref (job->verdict);
  subject_clear (&job->subjects[DS_SIDE_OTHER]);
  subject_clear (&job->subjects[DS_SIDE_MODEL]);
  ds_arena_free (job->arena);
  g_free (job);
}

/* How many steps there are depends on what they find, so the fraction only ever nears 1. */
void
ds_job_report (DsJob *job, const char *format, ...)
{
  guint n_passes = job->edited != NULL ? 4 : job->subjects[DS_SIDE_OTHER].analysis != NULL ? 2 : 1;
  guint n_expected = 1;
  va_list arguments;

  for (guint i = 0; i < job->plans->len; i++)
    n_expected += ((const DsRunPlan *) job->plans->pdata[i])->is_spare ? 0 : n_passes;
  va_start (arguments, format);
  job->activity = ds_arena_vprintf (job->arena, format, arguments);
  va_end (arguments);
  if (job->runner->progress != NULL)
    job->runner->progress (job->activity, (double) job->n_steps / (MAX (n_expected, job->n_steps) + 1),
                           job->runner->progress_data);
  job->n_steps++;
}

/* The other model may be broken: that is a difference, which a run then finds the place of. */
static gboolean
check_runnable (const DsAnalysis *analysis, GError **error)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  if (count == 0 || ds_problem_get_severity (problems[0]) != DS_SEVERITY_ERROR)
    return TRUE;
  g_set_error_literal (error, DS_ERROR, DS_ERROR_REFUSED, ds_problem_get_message (problems[0]));
  return FALSE;
}

gboolean
ds_job_prepare (DsJob *job, GError **error)
{
  if (!check_runnable (job->edited != NULL ? job->edited : job->subjects[DS_SIDE_MODEL].analysis, error)
      || !ds_job_couple (job, error))
    return FALSE;
  ds_job_report (job, _ ("Starting ONNX Runtime"));
  job->runtime = ds_runtime_start (job->runner->python, job->runner->timeout, job->cancellable, error);
  return job->runtime != NULL && ds_job_read_feeds (job, error) && ds_job_plan (job, error)
         && (job->verdict->message != NULL || ds_job_provide_weights (job, error));
}

gboolean
ds_job_skips (const DsJob *job, const DsRunPlan *plan)
{
  for (guint i = 0; plan->is_spare && !plan->is_done && i < job->plans->len; i++)
    if (((const DsRunPlan *) job->plans->pdata[i])->is_done)
      return TRUE;
  return FALSE;
}

char *
ds_job_name_run (const DsJob *job, const DsRunPlan *plan, gboolean is_optimized)
{
  const char *kinds[2][2] = { { NULL, _ ("optimized") },
                              { _ ("other inputs"), _ ("other inputs, optimized") } };
  const char *kind = kinds[plan->is_repeat][is_optimized];
  g_autoptr (DsSizes) sizes = ds_job_merge_sizes (job, plan);
  g_autofree char *text = ds_sizes_to_string (sizes);
  const char *title = *text != '\0' ? ds_quote_line (job->arena, text) : _ ("the fixed sizes");

  return kind != NULL ? g_strdup_printf ("%s (%s)", title, kind) : g_strdup (title);
}

DsRun *
ds_job_add_run (DsJob *job, const DsRunPlan *plan, gboolean is_optimized)
{
  g_autofree char *title = ds_job_name_run (job, plan, is_optimized);
  DsRun *run = ds_verdict_add_run (job->verdict, ds_job_merge_sizes (job, plan), title);

  run->is_optimized = is_optimized;
  return run;
}

gboolean
ds_job_forgo (DsJob *job, const char *sentence, const GError *failure, GError **error)
{
  if (ds_is_refusal (failure))
    ds_verdict_note (job->verdict, "%s %s", sentence, failure->message);
  return ds_tolerate_refusal (failure, error);
}

/* Some kernels crash on sizes such as 0. If those were our choice, the runs that went well still count. */
static gboolean
survives_crash (DsJob *job, const DsRunPlan *plan)
{
  if (plan->is_asked || plan == job->plans->pdata[0] || !ds_runtime_revive (job->runtime))
    return FALSE;
  g_clear_pointer (&job->loaded, g_free);
  return TRUE;
}

gboolean
ds_job_bear_refusal (DsJob *job, int side, const DsRunPlan *plan, const GError *failure, GError **error)
{
  if (!survives_crash (job, plan) && !ds_tolerate_refusal (failure, error))
    return FALSE;
  ds_run_set_refused (job->verdict, ds_job_add_run (job, plan, FALSE), DS_OUTCOME_UNPROVED, failure);
  if (job->verdict->node == NULL)
    job->verdict->node = ds_subject_find_culprit (&job->subjects[side], failure);
  return TRUE;
}

gboolean
ds_job_settle_refusals (DsJob *job)
{
  DsVerdict *verdict = job->verdict;
  gboolean any_done = FALSE, any_owed = FALSE;
  const DsRun *refused = NULL;
  guint n_refused = 0;

  for (guint i = 0; i < job->plans->len; i++)
    {
      const DsRunPlan *plan = job->plans->pdata[i];

      any_done |= plan->is_done && (plan->n_samples > 0 || i == 0);
      any_owed |= plan->is_asked && !plan->is_done;
    }
  for (guint i = verdict->runs->len; i-- > 0;)
    if (ds_run_get_outcome (verdict->runs->pdata[i]) == DS_OUTCOME_UNPROVED
        && !ds_run_is_optimized (verdict->runs->pdata[i]))
      {
        refused = verdict->runs->pdata[i];
        n_refused++;
      }
  if (refused == NULL)
    return FALSE;
  if (any_done && !any_owed)
    {
      ds_verdict_note (
          verdict,
          ds_ngettext ("%u run is left out, since the model does not run on its sizes or inputs.",
                       "%u runs are left out, since the model does not run on their sizes or inputs.",
                       n_refused),
          n_refused);
      verdict->node = NULL;
      return FALSE;
    }
  ds_verdict_settle (verdict, DS_OUTCOME_UNPROVED,
                     job->edited != NULL ? _ ("Nothing is proved: the original does not run at %s.")
                     : job->subjects[DS_SIDE_OTHER].analysis != NULL
                         ? _ ("Nothing is proved: the first model does not run at %s.")
                         : _ ("Nothing is proved: the model does not run at %s."),
                     refused->title);
  ds_verdict_add_detail (verdict, "%s", refused->message);
  return TRUE;
}
