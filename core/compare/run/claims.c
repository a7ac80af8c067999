/* Checks each claimed type and shape against what the runtime gives. */
#include "compare/run/claims.h"

#include "base/i18n.h"
#include "compare/run/shape-log.h"
#include "infer/state.h"

struct DsChecker
{
  DsJob *job;
  int side;
  const DsSubject *subject;
  GPtrArray *computed; /* the main graph's tensors, in order */
  GHashTable
      *elems; /* DsTensor -> DsElem, for those of them that are plain tensors; NULL until it is asked */
  GHashTable *logged;
  GPtrArray *fetched;
  GHashTable *checked;
};

/* For one run. Sizes that depend on the data are taken from it, at the first dim that is one alone. */
typedef struct
{
  DsChecker *checker;
  const DsAnalysis *analysis;
  gint64 *values; /* by symbol number, or -1 */
  GHashTable *seen;
  DsReading *false_claim;
} Judge;

typedef enum
{
  BIND,
  CHECK,
} Pass;

DsChecker *
ds_checker_new (DsJob *job, int side)
{
  DsChecker *checker = g_new (DsChecker, 1);

  *checker = (DsChecker){ job, side, &job->subjects[side], ds_subject_list_computed (&job->subjects[side]) };
  checker->logged = g_hash_table_new (NULL, NULL);
  checker->fetched = g_ptr_array_new ();
  checker->checked = g_hash_table_new (NULL, NULL);
  return checker;
}

void
ds_checker_free (DsChecker *checker)
{
  g_ptr_array_unref (checker->computed);
  g_clear_pointer (&checker->elems, g_hash_table_unref);
  g_hash_table_unref (checker->logged);
  g_ptr_array_unref (checker->fetched);
  g_hash_table_unref (checker->checked);
  g_free (checker);
}

static gboolean
is_inner (const DsSubject *subject, const DsTensor *tensor)
{
  return tensor->graph->owner != NULL && tensor->role == DS_ROLE_COMPUTED
         && ds_analysis_is_live (subject->analysis, tensor->graph);
}

/* Types are the same in every run. Sequences have no shape to log, and are fetched whole. */
static gboolean
ask_types (DsChecker *checker, GError **error)
{
  const DsModel *model = checker->subject->model;

  checker->elems = ds_job_ask_types (checker->job, checker->side, checker->computed, error);
  if (checker->elems == NULL)
    return FALSE;
  for (guint i = 0; i < model->graphs[0]->n_outputs; i++)
    g_ptr_array_add (checker->fetched, (gpointer) model->graphs[0]->outputs[i]);
  for (guint i = 0; i < checker->computed->len; i++)
    if (g_hash_table_contains (checker->elems, checker->computed->pdata[i]))
      g_hash_table_add (checker->logged, checker->computed->pdata[i]);
    else
      g_ptr_array_add (checker->fetched, checker->computed->pdata[i]);
  for (guint i = 0; i < model->n_tensors; i++)
    if (is_inner (checker->subject, model->tensors[i])
        && ds_analysis_get_value (checker->subject->analysis, model->tensors[i])->kind == DS_KIND_TENSOR)
      g_hash_table_add (checker->logged, (gpointer) model->tensors[i]);
  return TRUE;
}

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
holds (const Judge *judge, DsExpr claim, gint64 size, Pass pass)
{
  int symbol = ds_is_unknown (claim) ? -1 : ds_as_symbol (claim);
  gint64 claimed, least, most;

  if (pass == BIND && symbol >= 0 && judge->values[symbol] < 0)
    judge->values[symbol] = size;
  if (pass == BIND || ds_is_unknown (claim))
    return TRUE;
  if (symbol < 0 || ds_symbol_kinds (claim) == DS_SYMBOL_INPUT)
    return !evaluate (judge, claim, &claimed) || claimed == size;
  ds_bounds (claim, &least, &most);
  return size >= least && size <= most && (judge->values[symbol] < 0 || judge->values[symbol] == size);
}

static gboolean
matches (const Judge *judge, const DsTensor *tensor, const DsSample *sample, Pass pass)
{
  const DsValue *value = ds_analysis_get_value (judge->analysis, tensor), *inner = ds_value_innermost (value);
  gboolean all = TRUE;

  if (sample->members != NULL)
    {
      if (value->kind == DS_KIND_SEQUENCE)
        all = holds (judge, ds_simplify (value->container->length), sample->members->len, pass);

      /* A map comes as the list of its values. */
      for (guint i = 0;
           i < sample->members->len && value->container != NULL && value->container->element == inner; i++)
        all &= matches (judge, tensor, sample->members->pdata[i], pass);
      return all && value->kind != DS_KIND_TENSOR;
    }
  if (sample->rank < 0)
    return TRUE;
  if (inner->shape.rank >= 0 && inner->shape.rank != sample->rank)
    return FALSE;
  for (int axis = 0; axis < inner->shape.rank; axis++)
    all &= holds (judge, ds_analysis_get_final_dim (judge->analysis, tensor, axis), sample->dims[axis], pass);
  return all
         && (inner->elem == DS_ELEM_UNKNOWN || sample->elem == DS_ELEM_UNKNOWN
             || inner->elem == sample->elem);
}

static void
check_tensor (Judge *judge, const DsTensor *tensor, const DsSample *sample)
{
  DsChecker *checker = judge->checker;
  DsVerdict *verdict = checker->job->verdict;

  g_hash_table_add (checker->checked, (gpointer) tensor);
  if (judge->false_claim != NULL || matches (judge, tensor, sample, CHECK))
    return;

  g_autofree char *shape = ds_sample_format_shape (sample);
  judge->false_claim = checker->side == DS_SIDE_MODEL
                           ? ds_reading_new (verdict, tensor, NULL)
                           : ds_reading_new (verdict, checker->job->partners[tensor->id], tensor);
  judge->false_claim->difference =
      ds_arena_printf (verdict->arena, _ ("It is %s%s, and was claimed to be %s."),
                       sample->elem != DS_ELEM_UNKNOWN ? ds_elem_name (sample->elem) : "", shape,
                       ds_describe_tensor ((DsAnalysis *) judge->analysis, tensor));
}

/* A subgraph's entries come before those of its node, and so are checked while the sizes that may differ from
 * trip to trip are still unbound. */
static void
check_entry (const DsTensor *tensor, int rank, const gint64 *dims, gpointer data)
{
  Judge *judge = data;
  DsElem elem = GPOINTER_TO_UINT (g_hash_table_lookup (judge->checker->elems, tensor));
  g_autoptr (DsSample) sample = ds_sample_new (elem, rank, dims);

  if (tensor->graph->owner == NULL)
    {
      matches (judge, tensor, sample, BIND);
      g_hash_table_insert (judge->seen, (gpointer) tensor, ds_sample_ref (sample));
    }
  check_tensor (judge, tensor, sample);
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

/* Gives the assumption that excuses a false claim, or NULL. */
static const DsCondition *
judge_run (Judge *judge, const DsSizes *sizes, GHashTable *results)
{
  const DsChecker *checker = judge->checker;
  guint n_symbols = ds_algebra_count_symbols (ds_analysis_lock (judge->analysis));
  g_autofree gint64 *values = g_new (gint64, n_symbols + 1);

  judge->values = values;
  for (guint i = 0; i < n_symbols; i++)
    {
      const DsSymbol *symbol = ds_find_symbol (judge->analysis, i);

      values[i] =
          symbol != NULL && symbol->status == DS_STATUS_SYMBOLIC ? ds_sizes_get (sizes, symbol->name) : -1;
    }
  ds_shape_log_read (checker->subject->model, g_hash_table_lookup (results, NULL), check_entry, judge);
  for (guint i = 0; i < checker->fetched->len; i++)
    {
      const DsTensor *tensor = checker->fetched->pdata[i];
      DsSample *sample = g_hash_table_lookup (results, tensor);

      g_hash_table_insert (judge->seen, (gpointer) tensor, ds_sample_ref (sample));
      if (tensor->role != DS_ROLE_COMPUTED || g_hash_table_contains (checker->logged, tensor))
        continue;
      matches (judge, tensor, sample, BIND);
      check_tensor (judge, tensor, sample);
    }

  const DsCondition *broken = judge->false_claim != NULL ? find_broken_assumption (judge) : NULL;
  judge->values = NULL;
  ds_analysis_unlock (judge->analysis);
  return broken;
}

GHashTable *
ds_checker_run (DsChecker *checker, const DsRunPlan *plan, gboolean *all_hold, GError **error)
{
  DsJob *job = checker->job;
  g_autofree char *title = ds_job_name_run (job, plan, FALSE);

  ds_job_report (job, _ ("Checking the shapes at %s"), title);
  if (checker->elems == NULL && !ask_types (checker, error))
    return NULL;

  DsProbe probe = { checker->side, checker->fetched, .is_bare = TRUE, .logged = checker->logged };
  g_autoptr (GHashTable) results = ds_job_run (job, &probe, plan, plan->inputs, 0, error);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (NULL, NULL, NULL, ds_sample_unref);
  Judge judge = { checker, checker->subject->analysis, .seen = seen };

  if (results == NULL)
    return NULL;

  const DsCondition *broken = judge_run (&judge, plan->sizes[checker->side], results);
  if (broken != NULL)
    {
      g_set_error (error, DS_RUNTIME_REFUSAL, 0, _ ("The claims assume %s, which does not hold."),
                   broken->text);
      return NULL;
    }
  *all_hold = judge.false_claim == NULL;
  if (judge.false_claim != NULL && job->verdict->message == NULL)
    {
      ds_verdict_settle (job->verdict, DS_OUTCOME_FAILED, _ ("A claim is false at %s."), title);
      ds_verdict_blame (job->verdict, judge.false_claim);
    }
  return g_steal_pointer (&seen);
}

guint
ds_checker_conclude (DsChecker *checker)
{
  const DsModel *model = checker->subject->model;
  guint n_unreached = 0, n_untaken = 0;

  for (guint i = 0; i < model->n_tensors; i++)
    if (is_inner (checker->subject, model->tensors[i]) && !ds_shape_log_reaches (model->tensors[i]->graph))
      n_unreached++;
    else if (g_hash_table_contains (checker->logged, model->tensors[i]))
      n_untaken += !g_hash_table_contains (checker->checked, model->tensors[i]);

  /* An export is about its outputs, which cover these. */
  if (n_unreached > 0 && checker->job->edited == NULL)
    ds_verdict_note (checker->job->verdict,
                     ds_ngettext ("Not checked: %u tensor inside a Scan or a SequenceMap.",
                                  "Not checked: %u tensors inside a Scan or a SequenceMap.", n_unreached),
                     n_unreached);
  if (n_untaken > 0 && checker->job->edited == NULL)
    ds_verdict_note (checker->job->verdict,
                     ds_ngettext ("Not checked: %u tensor in a branch that no run took.",
                                  "Not checked: %u tensors in branches that no run took.", n_untaken),
                     n_untaken);
  return g_hash_table_size (checker->checked);
}
