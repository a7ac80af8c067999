/* Checks each claimed type and shape against what the runtime gives. */
#include "compare/run/job.h"

#include "base/i18n.h"
#include "infer/state.h"

/* What one run gave. */
typedef struct
{
  DsRunPlan *plan;
  GHashTable *seen; /* DsTensor -> DsSample, without elements */
  GError *refusal;
} Sighting;

typedef struct
{
  DsJob *job;
  int side;
  const DsAnalysis *analysis;
  GPtrArray *tensors;
  GArray *sightings;
} Checker;

/* Sizes that depend on the data are taken from the run, at the first dim that is one alone. */
typedef struct
{
  const DsAnalysis *analysis;
  DsArena *arena;
  gint64 *values; /* by symbol number, or -1 */
} Judge;

static void
sighting_clear (gpointer data)
{
  g_hash_table_unref (((Sighting *) data)->seen);
  g_clear_error (&((Sighting *) data)->refusal);
}

static void
checker_clear (Checker *checker)
{
  g_ptr_array_unref (checker->tensors);
  g_array_unref (checker->sightings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Checker, checker_clear)

/* Judging. */

static gboolean
evaluate (const Judge *judge, DsExpr e, gint64 *result)
{
  guint count = 0;
  const guint *numbers = ds_is_unknown (e) || ds_is_int (e) ? NULL : ds_symbols_in (e, &count);

  for (guint i = 0; i < count; i++)
    if (judge->values[numbers[i]] < 0)
      return FALSE;
  return !ds_is_unknown (e) && ds_evaluate (e, judge->values, result);
}

static gboolean
holds (const Judge *judge, DsExpr claim, gint64 size, gboolean binds)
{
  int symbol = ds_is_unknown (claim) ? -1 : ds_as_symbol (claim);
  gint64 claimed, least, most;

  if (binds && symbol >= 0 && judge->values[symbol] < 0)
    judge->values[symbol] = size;
  if (binds || ds_is_unknown (claim))
    return TRUE;
  ds_bounds (claim, &least, &most);
  return size >= least && size <= most && (!evaluate (judge, claim, &claimed) || claimed == size);
}

static gboolean
matches (const Judge *judge, const DsTensor *tensor, const DsSample *sample, gboolean binds)
{
  const DsValue *value = ds_analysis_get_value (judge->analysis, tensor), *inner = ds_value_innermost (value);
  gboolean all = TRUE;

  if (sample->members != NULL)
    {
      if (value->kind == DS_KIND_SEQUENCE)
        all = holds (judge, ds_simplify (value->container->length), sample->members->len, binds);

      /* A map comes as the list of its values. */
      for (guint i = 0;
           i < sample->members->len && value->container != NULL && value->container->element == inner; i++)
        all &= matches (judge, tensor, sample->members->pdata[i], binds);
      return all && value->kind != DS_KIND_TENSOR;
    }
  if (sample->rank < 0)
    return TRUE;
  if (inner->shape.rank >= 0 && inner->shape.rank != sample->rank)
    return FALSE;
  for (int axis = 0; axis < inner->shape.rank; axis++)
    all &=
        holds (judge, ds_analysis_get_final_dim (judge->analysis, tensor, axis), sample->dims[axis], binds);
  return all
         && (inner->elem == DS_ELEM_UNKNOWN || sample->elem == DS_ELEM_UNKNOWN
             || ds_sample_carrier (inner->elem) == sample->elem);
}

static const char *
describe_mismatch (const Judge *judge, const DsTensor *tensor, const DsSample *sample)
{
  g_autofree char *shape = ds_sample_format_shape (sample);

  return ds_arena_printf (judge->arena, _ ("It is %s%s, and was claimed to be %s."),
                          sample->rank >= 0 ? ds_elem_name (sample->elem) : "", shape,
                          ds_describe_tensor ((DsAnalysis *) judge->analysis, tensor));
}

/* The claims rest on the assumptions, some of which only a run can test. */
static const DsCondition *
find_broken_assumption (const Judge *judge)
{
  for (guint i = 0; i < judge->analysis->assumptions->len; i++)
    {
      const DsCondition *assumption = judge->analysis->assumptions->pdata[i];
      gint64 truth;

      if (assumption->node != NULL && evaluate (judge, assumption->condition, &truth) && !truth)
        return assumption;
    }
  return NULL;
}

/* NULL if all holds. */
static DsReading *
find_false_claim (const Checker *checker, const Sighting *sighting, const DsCondition **broken)
{
  DsVerdict *verdict = checker->job->verdict;
  guint n_symbols = ds_algebra_count_symbols (ds_analysis_lock (checker->analysis));
  g_autofree gint64 *values = g_new (gint64, n_symbols + 1);
  Judge judge = { checker->analysis, verdict->arena, values };
  DsReading *reading = NULL;

  for (guint i = 0; i < n_symbols; i++)
    {
      const DsSymbol *symbol = ds_find_symbol (checker->analysis, i);

      values[i] = symbol != NULL && symbol->status == DS_STATUS_SYMBOLIC
                      ? ds_sizes_get (sighting->plan->sizes[checker->side], symbol->name)
                      : -1;
    }
  for (guint i = 0; i < 2 * checker->tensors->len && reading == NULL; i++)
    {
      const DsTensor *tensor = checker->tensors->pdata[i % checker->tensors->len];
      const DsSample *sample = g_hash_table_lookup (sighting->seen, tensor);
      gboolean binds = i < checker->tensors->len;

      if (matches (&judge, tensor, sample, binds) || binds)
        continue;
      reading = checker->side == DS_SIDE_MODEL
                    ? ds_reading_new (verdict, tensor, NULL)
                    : ds_reading_new (verdict, checker->job->partners[tensor->id], tensor);
      reading->difference = describe_mismatch (&judge, tensor, sample);
    }
  *broken = reading != NULL ? find_broken_assumption (&judge) : NULL;
  ds_analysis_unlock (checker->analysis);
  return reading;
}

static void
judge_sighting (Checker *checker, const Sighting *sighting)
{
  DsJob *job = checker->job;
  const DsCondition *broken;
  const DsReading *reading = find_false_claim (checker, sighting, &broken);

  /* An export has its runs already, and gets one more only for a failure. */
  if (reading == NULL && job->edited != NULL)
    return;

  DsRun *run = ds_job_add_run (job, sighting->plan, FALSE);
  if (broken != NULL)
    {
      run->message = ds_arena_printf (job->verdict->arena, _ ("The claims assume %s, which does not hold."),
                                      broken->text);
      sighting->plan->is_done = FALSE;
      return;
    }
  run->outcome = reading == NULL ? DS_OUTCOME_PASSED : DS_OUTCOME_FAILED;
  run->message = reading == NULL ? _ ("all shapes hold") : _ ("a claim is false");
  if (reading == NULL || job->verdict->message != NULL)
    return;

  const DsTensor *tensor = reading->tensors[checker->side];
  job->verdict->first_difference = reading;
  job->verdict->node = tensor->producer;
  ds_verdict_settle (job->verdict, DS_OUTCOME_FAILED, _ ("A claim is false at %s."), run->title);
  ds_verdict_add_detail (job->verdict, _ ("The first tensor that differs is %s, at %s (%s)."),
                         ds_quote_line (job->arena, tensor->name),
                         ds_quote_line (job->arena, tensor->producer->name), tensor->producer->op);
  ds_verdict_add_detail (job->verdict, "%s", reading->difference);
}

/* Running. */

static DsSample *
keep_shape (const DsSample *sample)
{
  DsSample *shape = sample->members != NULL ? ds_sample_new_sequence ()
                                            : ds_sample_new (sample->elem, sample->rank, sample->dims);

  for (guint i = 0; sample->members != NULL && i < sample->members->len; i++)
    g_ptr_array_add (shape->members, keep_shape (sample->members->pdata[i]));
  return shape;
}

static gboolean
look (Checker *checker, Sighting *sighting, const GPtrArray *tensors, gboolean measures, GError **error)
{
  DsJob *job = checker->job;
  DsProbe probe = { checker->side, tensors, .is_bare = TRUE, .is_pruned = TRUE, .shapes_only = !measures };
  g_autoptr (GHashTable) samples =
      ds_job_run (job, &probe, sighting->plan, sighting->plan->inputs, 0, &sighting->refusal);

  if (samples == NULL && !ds_is_refusal (sighting->refusal))
    {
      g_propagate_error (error, g_steal_pointer (&sighting->refusal));
      return FALSE;
    }
  for (guint i = 0;
       i < job->inputs->len && measures && samples != NULL && g_hash_table_size (sighting->seen) == 0; i++)
    if (sighting->plan->inputs->pdata[i] != NULL)
      ds_job_observe (job, ds_job_input (job, i)->tensors[DS_SIDE_MODEL], sighting->plan->inputs->pdata[i]);
  for (guint i = 0; i < tensors->len && samples != NULL; i++)
    {
      const DsSample *sample = g_hash_table_lookup (samples, tensors->pdata[i]);

      g_hash_table_insert (sighting->seen, tensors->pdata[i], keep_shape (sample));
      if (measures)
        ds_job_observe (job, tensors->pdata[i], sample);
    }
  return TRUE;
}

/* The plans share each load of the model, so the largest decides how many tensors are fetched at once. */
static gboolean
look_at_all (Checker *checker, GError **error)
{
  DsJob *job = checker->job;
  const DsSubject *subject = &job->subjects[checker->side];

  for (guint start = 0, end = 0; start < checker->tensors->len && checker->sightings->len > 0; start = end)
    {
      g_autoptr (GPtrArray) some = NULL;

      for (guint i = 0; i < checker->sightings->len; i++)
        {
          const DsSizes *sizes = g_array_index (checker->sightings, Sighting, i).plan->sizes[checker->side];
          g_autoptr (GPtrArray) fitting =
              ds_subject_take_fitting (subject, checker->tensors, &(guint){ start }, sizes);

          if (some == NULL || fitting->len < some->len)
            {
              g_clear_pointer (&some, g_ptr_array_unref);
              some = g_steal_pointer (&fitting);
            }
        }
      end = start + some->len;
      for (guint i = 0; i < checker->sightings->len; i++)
        {
          Sighting *sighting = &g_array_index (checker->sightings, Sighting, i);
          gboolean measures = i == 0 && job->edited == NULL && (job->runner->flags & DS_RUNNER_EVERY_TENSOR);

          ds_job_report (job, _ ("Checking the shapes"));
          if (sighting->refusal == NULL && !look (checker, sighting, some, measures, error))
            return FALSE;
        }
    }
  return TRUE;
}

static void
list_tensors (Checker *checker)
{
  const DsSubject *subject = &checker->job->subjects[checker->side];
  const DsGraph *graph = subject->model->graphs[0];
  guint n_inside = 0;

  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_outputs; k++)
      {
        const DsTensor *tensor = graph->nodes[i]->outputs[k];

        if (tensor != NULL && tensor->role == DS_ROLE_COMPUTED && ds_subject_can_probe (subject, tensor))
          g_ptr_array_add (checker->tensors, (gpointer) tensor);
      }
  for (guint i = 0; i < subject->model->n_tensors; i++)
    n_inside += subject->model->tensors[i]->role == DS_ROLE_COMPUTED
                && subject->model->tensors[i]->graph != graph
                && ds_analysis_is_live (subject->analysis, subject->model->tensors[i]->graph);
  if (n_inside > 0)
    ds_verdict_note (
        checker->job->verdict,
        ds_ngettext ("Not checked: the shape of %u tensor inside a branch, a loop or a function.",
                     "Not checked: the shapes of %u tensors inside branches, loops and functions.", n_inside),
        n_inside);
}

static void
record_observations (const Checker *checker)
{
  g_autoptr (GPtrArray) plans = g_ptr_array_new ();
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();

  for (guint i = 0; i < checker->sightings->len; i++)
    if (g_array_index (checker->sightings, Sighting, i).refusal == NULL)
      {
        g_ptr_array_add (plans, g_array_index (checker->sightings, Sighting, i).plan);
        g_ptr_array_add (tables, g_array_index (checker->sightings, Sighting, i).seen);
      }
  if (plans->len > 0)
    ds_job_record_shapes (checker->job, checker->tensors, plans, tables);
}

gboolean
ds_job_check_claims (DsJob *job, int side, guint *n_tensors, GError **error)
{
  g_auto (Checker) checker = { job, side, job->subjects[side].analysis, g_ptr_array_new (),
                               g_array_new (FALSE, FALSE, sizeof (Sighting)) };

  g_array_set_clear_func (checker.sightings, sighting_clear);
  list_tensors (&checker);
  for (guint i = 0; i < job->plans->len; i++)
    if (((const DsRunPlan *) job->plans->pdata[i])->is_done)
      g_array_append_vals (
          checker.sightings,
          &(Sighting){ job->plans->pdata[i], g_hash_table_new_full (NULL, NULL, NULL, ds_sample_unref) }, 1);
  if (!look_at_all (&checker, error))
    return FALSE;
  for (guint i = 0; i < checker.sightings->len; i++)
    {
      const Sighting *sighting = &g_array_index (checker.sightings, Sighting, i);

      sighting->plan->is_done = sighting->refusal == NULL;
      if (sighting->refusal == NULL)
        judge_sighting (&checker, sighting);
      else
        ds_job_bear_refusal (job, side, sighting->plan, sighting->refusal, NULL);
    }
  if (job->edited == NULL)
    record_observations (&checker);
  if (n_tensors != NULL)
    *n_tensors = checker.tensors->len;
  return TRUE;
}
