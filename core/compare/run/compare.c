/* Runs two models on the same inputs, and judges their outputs. */
#include "compare/run/claims.h"

#include "base/i18n.h"
#include "export/export.h"

enum
{
  OTHER_SEEDS = 1001, /* odd, so that signs and switches change too */
};

typedef struct
{
  DsJob *job;
  GPtrArray *fetched[2];
  gboolean *is_telling;  /* by output: it was seen to follow the inputs */
  gboolean *has_numbers; /* by output: it was not all NaN */
  guint n_runs;
} Comparison;

#define get_output(job, index) (g_array_index ((job)->outputs, DsCouple, index))

/* Then it depends on the inputs through their shapes, and other contents need not change it. */
static gboolean
is_made_of_sizes (const DsSubject *subject, const DsTensor *output)
{
  const DsValue *value = ds_analysis_get_value (subject->analysis, output);
  gboolean follows_sizes = ds_analysis_get_status (subject->analysis, output) != DS_STATUS_STATIC;

  for (int axis = 0; axis < value->shape.rank; axis++)
    if (ds_is (value->shape.dims[axis], 0))
      return TRUE;
  for (int k = 0; value->items != NULL && k < ds_shape_count_items (value->shape); k++)
    follows_sizes |= !ds_is_unknown (value->items[k]) && ds_symbol_kinds (value->items[k]) != 0;
  return follows_sizes && !subject->follows_data[output->id];
}

static void
comparison_init (Comparison *comparison, DsJob *job)
{
  gboolean has_inputs = FALSE;

  *comparison = (Comparison){ job, { g_ptr_array_new (), g_ptr_array_new () } };
  comparison->is_telling = ds_arena_array (job->arena, gboolean, job->outputs->len + 1);
  comparison->has_numbers = ds_arena_array (job->arena, gboolean, job->outputs->len + 1);
  for (guint i = 0; i < job->inputs->len; i++)
    {
      const DsInput *input = ds_job_input (job, i);

      has_inputs |= !input->is_constant && !ds_input_has_default (input);
      if (ds_input_is_cut (input))
        g_ptr_array_add (comparison->fetched[DS_SIDE_MODEL], (gpointer) input->tensors[DS_SIDE_MODEL]);
    }
  for (guint i = 0; i < job->outputs->len; i++)
    {
      comparison->is_telling[i] =
          !has_inputs
          || is_made_of_sizes (&job->subjects[DS_SIDE_MODEL], get_output (job, i).tensors[DS_SIDE_MODEL]);
      for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
        if (get_output (job, i).tensors[side] != NULL)
          g_ptr_array_add (comparison->fetched[side], (gpointer) get_output (job, i).tensors[side]);
    }
}

static void
comparison_clear (Comparison *comparison)
{
  g_ptr_array_unref (comparison->fetched[DS_SIDE_MODEL]);
  g_ptr_array_unref (comparison->fetched[DS_SIDE_OTHER]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparison, comparison_clear)

/* The first model. */

/* Where the other model was cut, it is fed what the first computes there. */
static void
hand_over_cuts (DsJob *job, DsRunPlan *plan)
{
  for (guint i = 0; i < job->inputs->len; i++)
    {
      const DsInput *input = ds_job_input (job, i);
      g_autoptr (GPtrArray) parts = g_ptr_array_new ();

      if (!ds_input_is_cut (input))
        continue;
      for (guint k = 0; k < plan->expected->len; k++)
        g_ptr_array_add (parts,
                         g_hash_table_lookup (plan->expected->pdata[k], input->tensors[DS_SIDE_MODEL]));

      DsSample *single = parts->pdata[0], *joined = NULL;
      for (int axis = 0; axis < single->rank && parts->len > 1 && joined == NULL; axis++)
        if (single->dims[axis]
            != ds_subject_get_dim (&job->subjects[DS_SIDE_OTHER], input->tensors[DS_SIDE_OTHER], axis,
                                   plan->sizes[DS_SIDE_OTHER]))
          joined = ds_sample_join ((DsSample **) parts->pdata, parts->len, axis, single->dims[axis]);
      ds_sample_unref (plan->inputs->pdata[i]);
      plan->inputs->pdata[i] = joined != NULL ? joined : ds_sample_ref (single);
    }
}

/* Equal outputs mean something only if other inputs would have given different ones. */
static gboolean
try_other_inputs (Comparison *comparison, const DsRunPlan *plan, const DsProbe *probe, GError **error)
{
  DsJob *job = comparison->job;
  gboolean all_tell = TRUE;

  for (guint i = 0; i < job->outputs->len; i++)
    {
      comparison->has_numbers[i] |= !ds_sample_is_void (
          g_hash_table_lookup (plan->expected->pdata[0], get_output (job, i).tensors[DS_SIDE_MODEL]));
      all_tell &= comparison->is_telling[i];
    }
  if (all_tell)
    return TRUE;

  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) inputs = ds_job_make_inputs (job, plan, plan->seed + OTHER_SEEDS, TRUE, &failure);
  g_autoptr (GHashTable) results = inputs != NULL ? ds_job_run (job, probe, plan, inputs, 0, &failure) : NULL;

  if (!ds_tolerate_refusal (failure, error))
    return FALSE;
  for (guint i = 0; i < job->outputs->len; i++)
    {
      const DsTensor *output = get_output (job, i).tensors[DS_SIDE_MODEL];
      DsSample *before = g_hash_table_lookup (plan->expected->pdata[0], output);
      DsReading reading = { { output } };

      /* To run on some inputs and not on others is to depend on them too. */
      if (results != NULL)
        ds_job_measure_error (job, &reading, &before, 1, g_hash_table_lookup (results, output), FALSE);
      comparison->is_telling[i] |=
          (results == NULL || reading.difference != NULL) && !ds_sample_is_void (before);
    }
  return TRUE;
}

static gboolean
run_first (Comparison *comparison, DsRunPlan *plan, GError **error)
{
  DsJob *job = comparison->job;
  DsProbe probe = { DS_SIDE_MODEL, comparison->fetched[DS_SIDE_MODEL] };
  g_autofree char *title = ds_job_name_run (job, plan, FALSE);
  g_autoptr (GError) failure = NULL;

  if ((plan->inputs = ds_job_make_inputs (job, plan, plan->seed, FALSE, error)) == NULL)
    return FALSE;
  ds_job_report (job,
                 job->edited != NULL ? _ ("Running the original at %s") : _ ("Running the first model at %s"),
                 title);
  plan->is_done = ds_job_run_samples (job, &probe, plan, plan->expected, &failure);
  if (!plan->is_done)
    return ds_job_bear_refusal (job, DS_SIDE_MODEL, plan, failure, error);
  if (plan->n_samples == 0)
    return TRUE;
  hand_over_cuts (job, plan);
  return try_other_inputs (comparison, plan, &probe, error);
}

/* The other model. */

static gboolean
explain_outputs (DsJob *job, const DsRunPlan *plan, const DsRun *run, GError **error)
{
  g_autoptr (GPtrArray) ends = g_ptr_array_new ();
  const DsReading *output = NULL;

  for (guint i = run->outputs->len; i-- > 0;)
    {
      const DsReading *reading = run->outputs->pdata[i];

      output = reading->difference != NULL ? reading : output;
      if (reading->difference != NULL && reading->tensors[DS_SIDE_OTHER] != NULL)
        g_ptr_array_add (ends, (gpointer) reading->tensors[DS_SIDE_OTHER]);
    }
  if (!ds_job_read_tensors (job, plan, run->is_optimized, NULL, ends, error))
    return FALSE;

  const DsReading *first = ds_job_find_first_difference (job, ends);
  for (guint i = 0; i < run->outputs->len; i++)
    ds_verdict_keep (job->verdict, run->outputs->pdata[i]);
  ds_verdict_settle (job->verdict, DS_OUTCOME_FAILED,
                     plan->n_samples > 1
                         ? _ ("At %s, the batch does not give the outputs of its single samples.")
                         : _ ("The outputs differ at %s."),
                     run->title);
  ds_verdict_blame (job->verdict, first != NULL ? first : output);
  return TRUE;
}

/* A node that cannot run is often not at fault itself, but gets a shape that is. */
static gboolean
explain_refusal (DsJob *job, const DsRunPlan *plan, const DsRun *run, const GError *refusal, GError **error)
{
  const DsNode *culprit = ds_subject_find_culprit (&job->subjects[DS_SIDE_OTHER], refusal);
  g_autoptr (GPtrArray) ends = g_ptr_array_new ();
  const DsReading *first = NULL;

  ds_verdict_settle (job->verdict, DS_OUTCOME_FAILED,
                     job->edited != NULL ? _ ("The result does not run at %s.")
                                         : _ ("The other model does not run at %s."),
                     run->title);
  for (guint k = 0; culprit != NULL && k < ds_node_count_sources (culprit); k++)
    if (ds_node_get_source (culprit, k) != NULL)
      g_ptr_array_add (ends, (gpointer) ds_node_get_source (culprit, k));
  if (culprit != NULL && plan->n_samples > 0 && !ds_job_read_tensors (job, plan, FALSE, culprit, ends, error))
    return FALSE;
  first = ds_job_find_first_difference (job, ends);
  if (first == NULL && culprit != NULL && culprit->n_outputs > 0 && culprit->outputs[0] != NULL)
    {
      DsReading *reading =
          ds_reading_new (job->verdict, job->partners[culprit->outputs[0]->id], culprit->outputs[0]);

      reading->difference = run->message;
      first = reading;
    }
  if (first != NULL)
    ds_verdict_blame (job->verdict, first);
  if (first == NULL || first->difference != run->message)
    ds_verdict_add_detail (job->verdict, "%s", run->message);
  return TRUE;
}

/* Whether the user has settled a decision about the output, which is how its samples are ordered. */
static gboolean
is_order_settled (const DsJob *job, const DsTensor *output)
{
  guint count;
  const DsDecision *const *decisions = ds_analysis_get_decisions (job->edited, &count);
  g_autofree char *id = g_strconcat (output->name, ":order", NULL);

  for (guint i = 0; i < count; i++)
    if (ds_decision_get_state (decisions[i]) == DS_DECISION_SETTLED
        && g_str_equal (ds_decision_get_id (decisions[i]), id))
      return TRUE;
  return FALSE;
}

static void
judge_outputs (DsJob *job, const DsRunPlan *plan, DsRun *run, const GPtrArray *expected, GHashTable *actual)
{
  run->outcome = DS_OUTCOME_PASSED;
  g_ptr_array_set_size (run->outputs, 0);
  for (guint i = 0; i < job->outputs->len && plan->n_samples > 0; i++)
    {
      DsCouple output = get_output (job, i);

      if (plan->n_samples > 1 && !ds_job_can_stack (job, output.tensors))
        {
          ds_verdict_note (
              job->verdict,
              _ ("Not checked: the values of %s in a batch, which cannot be split into samples."),
              output.tensors[DS_SIDE_OTHER]->name);
          continue;
        }

      DsReading *reading = ds_job_read_couple (job, output, expected, actual, run->is_optimized);
      g_ptr_array_add (run->outputs, reading);
      if (reading->is_interleaved && !is_order_settled (job, output.tensors[DS_SIDE_OTHER]))
        reading->difference = _ ("Its samples are interleaved, and do not come one after another.");
      if (reading->difference != NULL)
        run->outcome = DS_OUTCOME_FAILED;
    }
  run->message = run->outcome == DS_OUTCOME_FAILED ? _ ("different")
                 : plan->n_samples == 0            ? _ ("runs; the original has no such size")
                 : plan->n_samples == 1
                     ? _ ("equal")
                     : ds_arena_printf (job->verdict->arena, _ ("equal to %u single runs"), plan->n_samples);
}

/* The runtime's own rewrites may round otherwise, as they do in quantized models. They do so in the original
 * too. */
static gboolean
judge_like_with_like (Comparison *comparison, const DsRunPlan *plan, DsRun *run, GHashTable *actual,
                      GError **error)
{
  DsJob *job = comparison->job;
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (GError) failure = NULL;

  job->subjects[DS_SIDE_MODEL].is_bare = FALSE;
  gboolean ran = ds_job_run_samples (
      job, &(DsProbe){ DS_SIDE_MODEL, comparison->fetched[DS_SIDE_MODEL], TRUE }, plan, expected, &failure);
  job->subjects[DS_SIDE_MODEL].is_bare = TRUE;

  if (ran && actual != NULL)
    judge_outputs (job, plan, run, expected, actual);
  if (ds_is_refusal (failure) && actual == NULL)
    {
      run->outcome = DS_OUTCOME_UNPROVED;
      ds_verdict_note (job->verdict,
                       _ ("Not checked: optimized runs, in which ONNX Runtime declines the original too."));
    }
  return ds_tolerate_refusal (failure, error);
}

static gboolean
run_other (Comparison *comparison, const DsRunPlan *plan, gboolean optimize, GError **error)
{
  DsJob *job = comparison->job;
  DsRun *run = ds_job_add_run (job, plan, optimize);
  g_autoptr (GError) failure = NULL;

  ds_job_report (job,
                 job->edited != NULL ? _ ("Running the result at %s") : _ ("Running the other model at %s"),
                 run->title);

  g_autoptr (GHashTable) actual =
      ds_job_run (job, &(DsProbe){ DS_SIDE_OTHER, comparison->fetched[DS_SIDE_OTHER], optimize }, plan,
                  plan->inputs, 0, &failure);
  if (!ds_tolerate_refusal (failure, error))
    return FALSE;
  if (actual != NULL)
    judge_outputs (job, plan, run, plan->expected, actual);
  else
    ds_run_set_refused (job->verdict, run, DS_OUTCOME_FAILED, failure);
  if (run->outcome == DS_OUTCOME_FAILED && optimize
      && !judge_like_with_like (comparison, plan, run, actual, error))
    return FALSE;
  comparison->n_runs += run->outcome == DS_OUTCOME_PASSED;
  if (run->outcome != DS_OUTCOME_FAILED || job->verdict->message != NULL)
    return TRUE;
  return actual != NULL ? explain_outputs (job, plan, run, error)
                        : explain_refusal (job, plan, run, failure, error);
}

/* The verdict. */

static void
settle_equal (const Comparison *comparison)
{
  DsJob *job = comparison->job;
  g_autoptr (GPtrArray) void_outputs = g_ptr_array_new ();
  g_autoptr (GPtrArray) deaf_outputs = g_ptr_array_new ();
  gboolean any_compared = FALSE;

  for (guint i = 0; i < job->plans->len; i++)
    any_compared |= ((const DsRunPlan *) job->plans->pdata[i])->expected->len > 0;
  for (guint i = 0; i < job->outputs->len && any_compared; i++)
    if (!comparison->has_numbers[i] || !comparison->is_telling[i])
      g_ptr_array_add (comparison->has_numbers[i] ? deaf_outputs : void_outputs,
                       (gpointer) get_output (job, i).tensors[DS_SIDE_MODEL]);
  if (void_outputs->len > 0)
    ds_verdict_note (job->verdict, _ ("Outputs that are all NaN or infinite prove nothing: %s."),
                     ds_verdict_list_names (job->verdict, void_outputs));
  if (deaf_outputs->len > 0)
    ds_verdict_note (job->verdict, _ ("Outputs that do not depend on the inputs prove nothing: %s."),
                     ds_verdict_list_names (job->verdict, deaf_outputs));

  if (void_outputs->len == job->outputs->len)
    ds_verdict_settle (job->verdict, DS_OUTCOME_UNPROVED,
                       _ ("Nothing is proved: the outputs are all NaN or infinite."));
  else if (void_outputs->len + deaf_outputs->len == job->outputs->len)
    ds_verdict_settle (job->verdict, DS_OUTCOME_UNPROVED,
                       _ ("Nothing is proved: the outputs do not depend on the inputs."));
  else if (!any_compared)
    {
      ds_verdict_settle (job->verdict, DS_OUTCOME_PASSED, _ ("The result runs, with the claimed shapes."));
      ds_verdict_note (job->verdict,
                       _ ("Not checked: the values, since the original does not take the result’s sizes."));
    }
  else
    ds_verdict_settle (job->verdict, DS_OUTCOME_PASSED,
                       job->edited != NULL
                           ? ds_ngettext ("The result agrees with the original in %u run.",
                                          "The result agrees with the original in %u runs.",
                                          comparison->n_runs)
                           : ds_ngettext ("The outputs are equal in %u run.",
                                          "The outputs are equal in %u runs.", comparison->n_runs),
                       comparison->n_runs);
}

static gboolean
run_all_other (Comparison *comparison, gboolean optimize, GError **error)
{
  const GPtrArray *plans = comparison->job->plans;

  for (guint i = 0; i < plans->len; i++)
    if (((const DsRunPlan *) plans->pdata[i])->is_done
        && !run_other (comparison, plans->pdata[i], optimize, error))
      return FALSE;
  return TRUE;
}

/* The export writes them down, and the runtime may lay out its buffers by them. */
static gboolean
check_claims (DsJob *job, GError **error)
{
  g_autoptr (DsChecker) checker = ds_checker_new (job, DS_SIDE_OTHER);
  gboolean holds = TRUE;

  for (guint i = 0; i < job->plans->len && holds; i++)
    {
      const DsRunPlan *plan = job->plans->pdata[i];
      g_autoptr (GError) failure = NULL;
      g_autoptr (GHashTable) seen =
          plan->is_done && !plan->is_repeat ? ds_checker_run (checker, plan, &holds, &failure) : NULL;

      if (!ds_job_forgo (job, _ ("Not checked: the shapes inside, in some runs."), failure, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_every_tensor (DsJob *job, GError **error)
{
  for (guint i = 0; i < job->plans->len; i++)
    if (((const DsRunPlan *) job->plans->pdata[i])->expected->len > 0)
      return ds_job_read_tensors (job, job->plans->pdata[i], FALSE, NULL, NULL, error);
  return TRUE;
}

static gboolean
compare (DsJob *job, GError **error)
{
  g_auto (Comparison) comparison;

  comparison_init (&comparison, job);
  if (comparison.fetched[DS_SIDE_OTHER]->len == 0)
    {
      ds_verdict_settle (job->verdict, DS_OUTCOME_UNPROVED,
                         _ ("Nothing is proved: there are no outputs to compare."));
      return TRUE;
    }
  for (guint i = 0; i < job->plans->len; i++)
    if (!ds_job_skips (job, job->plans->pdata[i]) && !run_first (&comparison, job->plans->pdata[i], error))
      return FALSE;
  if (!run_all_other (&comparison, FALSE, error))
    return FALSE;
  if (job->edited != NULL && job->verdict->message == NULL && !run_all_other (&comparison, TRUE, error))
    return FALSE;
  if (job->edited != NULL && job->verdict->message == NULL && !check_claims (job, error))
    return FALSE;
  if (job->verdict->message != NULL || ds_job_settle_refusals (job))
    return TRUE;
  settle_equal (&comparison);
  return !(job->runner->flags & DS_RUNNER_EVERY_TENSOR) || read_every_tensor (job, error);
}

static DsVerdict *
finish (DsJob *job, GError **error)
{
  if (!ds_job_prepare (job, error) || (job->verdict->message == NULL && !compare (job, error)))
    return NULL;
  return ds_verdict_ref (job->verdict);
}

static gboolean
is_edited (const DsAnalysis *analysis)
{
  const DsPremises *premises = ds_analysis_get_premises (analysis);

  return ds_analysis_get_model (analysis)->parent != NULL || g_hash_table_size (premises->tensors) > 0
         || g_hash_table_size (premises->symbols) > 0;
}

DsVerdict *
ds_runner_compare (const DsRunner *runner, DsAnalysis *analysis, DsAnalysis *other, GCancellable *cancellable,
                   GError **error)
{
  g_return_val_if_fail (runner != NULL && analysis != NULL && other != NULL, NULL);

  g_autoptr (DsJob) job = ds_job_new (runner, analysis, other, cancellable);

  /* Edits are not in a model's messages, whose declared shapes may thus be those from before. */
  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    job->subjects[side].is_bare = is_edited (job->subjects[side].analysis);
  if (!is_edited (analysis) && is_edited (other)
      && ds_model_get_root (ds_analysis_get_model (other)) == ds_analysis_get_model (analysis))
    {
      job->edited = other;
      job->subjects[DS_SIDE_MODEL].is_bare = TRUE;
    }
  return finish (job, error);
}

static void
note_open_decisions (DsJob *job)
{
  guint count;
  const DsDecision *const *decisions = ds_analysis_get_decisions (job->edited, &count);

  for (guint i = 0; i < count; i++)
    if (ds_decision_get_state (decisions[i]) == DS_DECISION_OPEN)
      ds_verdict_note (job->verdict, _ ("Not checked: the open decision %s."),
                       ds_decision_get_id (decisions[i]));
}

DsVerdict *
ds_runner_check_export (const DsRunner *runner, DsAnalysis *analysis, DsExportFlags flags,
                        GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (runner != NULL && analysis != NULL, NULL);

  g_autoptr (DsArena) arena = ds_arena_new ();
  const Onnx__ModelProto *proto;
  g_autoptr (DsAnalysis) result = ds_export_prepare (analysis, flags, arena, &proto, cancellable, error);
  g_autoptr (DsAnalysis) original =
      result != NULL
          ? ds_analysis_new (ds_model_get_root (ds_analysis_get_model (analysis)), NULL, cancellable, error)
          : NULL;

  if (original == NULL)
    return NULL;

  /* What the original declares may be stale, and the very thing that the export mends. */
  g_autoptr (DsJob) job = ds_job_new (runner, original, result, cancellable);
  job->edited = analysis;
  job->subjects[DS_SIDE_MODEL].is_bare = TRUE;
  job->subjects[DS_SIDE_OTHER].proto = proto;
  note_open_decisions (job);
  return finish (job, error);
}
