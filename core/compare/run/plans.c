/* Decides which runs to make. */
#include "compare/run/job.h"

#include "base/i18n.h"

enum
{
  BATCH_SAMPLES = 3,
};

static gboolean
are_same (const DsSizes *a, const DsSizes *b)
{
  for (const char *const *name = ds_sizes_get_names (a); *name != NULL; name++)
    if (ds_sizes_get (a, *name) != ds_sizes_get (b, *name))
      return FALSE;
  return TRUE;
}

/* Takes `plan`, which is dropped if it repeats another. */
static void
add_plan (DsJob *job, DsRunPlan *plan)
{
  for (guint i = 0; i < job->plans->len && !plan->is_asked; i++)
    {
      const DsRunPlan *old = job->plans->pdata[i];

      if (are_same (plan->sizes[DS_SIDE_MODEL], old->sizes[DS_SIDE_MODEL])
          && are_same (plan->sizes[DS_SIDE_OTHER], old->sizes[DS_SIDE_OTHER]))
        {
          ds_run_plan_free (plan);
          return;
        }
    }
  plan->seed = job->plans->len;
  g_ptr_array_add (job->plans, plan);
}

/* The opened axes as they were, or as they are fed. */
static DsSizes *
get_old_sizes (const DsJob *job, guint n_samples)
{
  DsSizes *sizes = ds_sizes_new ();

  for (guint i = 0; i < job->opened->len; i++)
    {
      const DsOpenedAxis *opened = &g_array_index (job->opened, DsOpenedAxis, i);

      if (opened->symbol != NULL)
        ds_sizes_set (sizes, opened->symbol, opened->size * (opened->is_batch ? n_samples : 1));
    }
  return sizes;
}

static void
add_fitted (DsJob *job, const DsSizes *first, const DsSizes *other, gboolean heeds_other, gboolean is_spare)
{
  DsRunPlan *plan = ds_run_plan_new (first, other);

  plan->is_spare = is_spare;
  if (ds_job_fit (job, plan, heeds_other))
    add_plan (job, plan);
  else
    ds_run_plan_free (plan);
}

/* The result alone runs at these, since the original cannot. */
static void
add_new_sizes (DsJob *job)
{
  g_autoptr (GPtrArray) suggestions = ds_subject_suggest_sizes (&job->subjects[DS_SIDE_OTHER]);

  for (guint i = 0; i < suggestions->len; i++)
    {
      g_autoptr (DsSizes) sizes =
          ds_size_space_choose_example (job->subjects[DS_SIDE_OTHER].space, suggestions->pdata[i]);
      DsRunPlan *plan = sizes != NULL ? ds_run_plan_new (NULL, sizes) : NULL;

      if (plan == NULL)
        continue;
      ds_job_count_samples (job, plan);
      if (plan->n_samples == 0)
        add_plan (job, plan);
      else
        ds_run_plan_free (plan);
    }
}

static void
add_opened (DsJob *job, const DsSizes *usual)
{
  g_autoptr (DsSizes) stacked = get_old_sizes (job, BATCH_SAMPLES);
  g_autoptr (DsSizes) fed = get_old_sizes (job, 1);
  gboolean has_other_axis = FALSE;

  add_fitted (job, usual, stacked, TRUE, FALSE);
  for (guint i = 0; i < job->opened->len; i++)
    {
      const DsOpenedAxis *opened = &g_array_index (job->opened, DsOpenedAxis, i);

      has_other_axis |= !opened->is_batch;
      if (opened->symbol != NULL && opened->input->given != NULL && opened->axis < opened->input->given->rank)
        ds_sizes_set (fed, opened->symbol, opened->input->given->dims[opened->axis]);
    }
  add_fitted (job, usual, fed, TRUE, FALSE);
  if (has_other_axis)
    add_new_sizes (job);
}

static gboolean
has_seeded_inputs (const DsJob *job)
{
  for (guint i = 0; i < job->inputs->len; i++)
    if (ds_job_input (job, i)->given == NULL)
      return TRUE;
  return FALSE;
}

static void
add_chosen (DsJob *job)
{
  const DsSubject *first = &job->subjects[DS_SIDE_MODEL];
  g_autoptr (GPtrArray) suggestions = ds_subject_suggest_sizes (first);
  g_autoptr (GPtrArray) spares = ds_subject_suggest_spare_sizes (first, suggestions->pdata[0]);
  g_autoptr (DsSizes) old = get_old_sizes (job, 1);

  for (guint i = 0; i < suggestions->len; i++)
    add_fitted (job, suggestions->pdata[i], old, TRUE, FALSE);
  for (guint i = 0; i < spares->len && job->plans->len == 0; i++)
    add_fitted (job, spares->pdata[i], old, TRUE, FALSE);

  /* If the other model needs what the first rules out, a run shows where it fails. */
  if (job->plans->len == 0 && job->edited == NULL)
    add_fitted (job, suggestions->pdata[0], old, FALSE, FALSE);
  if (job->opened->len > 0)
    add_opened (job, suggestions->pdata[0]);

  /* With one size only, a second run still has other inputs. */
  if (job->plans->len == 1 && has_seeded_inputs (job))
    {
      const DsRunPlan *only = job->plans->pdata[0];
      DsRunPlan *again = ds_run_plan_new (only->sizes[DS_SIDE_MODEL], only->sizes[DS_SIDE_OTHER]);

      again->n_samples = only->n_samples;
      again->is_repeat = TRUE;
      again->seed = 1;
      g_ptr_array_add (job->plans, again);
    }
  for (guint i = 0; i < spares->len && job->plans->len > 0; i++)
    add_fitted (job, spares->pdata[i], old, TRUE, TRUE);
}

/* Naming an axis does not free it: a node may still tie it to its old size. */
static gboolean
find_stuck_axis (DsJob *job, const DsOpenedAxis *opened)
{
  const DsSizeSpace *space = job->subjects[DS_SIDE_OTHER].space;
  g_autoptr (DsSizes) larger = ds_sizes_new ();
  const DsCondition *broken = NULL;

  if (opened->symbol == NULL || ds_size_space_find_next (space, NULL, opened->symbol, opened->size, 1) > 0
      || ds_size_space_find_next (space, NULL, opened->symbol, opened->size, -1) > 0)
    return FALSE;
  ds_sizes_set (larger, opened->symbol, opened->size * BATCH_SAMPLES);
  if (ds_size_space_check (space, larger, &broken, NULL, NULL) || broken == NULL
      || ds_condition_get_node (broken) == NULL)
    return FALSE;

  const DsNode *node = ds_condition_get_node (broken);
  const DsTensor *output = node->n_outputs > 0 && node->outputs[0] != NULL
                               ? node->outputs[0]
                               : opened->input->tensors[DS_SIDE_OTHER];
  DsReading *reading = ds_reading_new (job->verdict, job->partners[output->id], output);

  reading->difference = ds_arena_printf (job->verdict->arena, _ ("%s (%s) needs %s."), node->name, node->op,
                                         ds_condition_get_expression (broken));
  job->verdict->node = node;
  job->verdict->first_difference = reading;
  ds_verdict_settle (job->verdict, DS_OUTCOME_FAILED,
                     _ ("%s is not free: the result runs only at the old size, %lld."), opened->symbol,
                     (long long) opened->size);
  ds_verdict_add_detail (job->verdict, "%s", reading->difference);

  g_autofree char *edit =
      g_strdup_printf ("%s:%d=%s", opened->input->tensors[DS_SIDE_OTHER]->name, opened->axis, opened->symbol);
  g_autofree char *argument = ds_quote_argument (edit);
  ds_verdict_add_detail (job->verdict, _ ("--dynamic %s rewrites the constants that hold the old size."),
                         argument);
  return TRUE;
}

gboolean
ds_job_plan (DsJob *job, GError **error)
{
  for (guint i = 0; i < job->opened->len; i++)
    if (find_stuck_axis (job, &g_array_index (job->opened, DsOpenedAxis, i)))
      return TRUE;
  if (job->runner->feeds->len > 0 && !ds_job_check_feeds (job, error))
    return FALSE;
  for (guint i = 0; i < job->runner->sizes->len; i++)
    {
      DsRunPlan *plan = ds_job_fit_asked (job, job->runner->sizes->pdata[i], error);

      if (plan == NULL)
        return FALSE;
      add_plan (job, plan);
    }
  if (job->plans->len == 0)
    add_chosen (job);
  if (job->plans->len > 0)
    return TRUE;
  g_set_error_literal (error, DS_ERROR, DS_ERROR_RUN,
                       job->runner->feeds->len > 0 ? _ ("The inputs that were given do not fit each other.")
                       : job->subjects[DS_SIDE_OTHER].analysis != NULL
                           ? _ ("No sizes were found that both models accept.")
                           : _ ("No sizes were found that the model accepts."));
  return FALSE;
}
