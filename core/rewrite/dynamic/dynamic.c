/* Runs trials until one frees the axes, or no reading of the old sizes is left. */
#include "infer/problem.h"
#include "rewrite/dynamic/trial.h"
#include "rewrite/premises.h"

enum
{
  MOST_TRIALS = 300,
};

static void
clear_dynamic (gpointer data)
{
  DsDynamic *dynamic = data;

  g_clear_pointer (&dynamic->model, ds_model_unref);
  g_array_unref (dynamic->axes);
  g_ptr_array_unref (dynamic->sentences);
  g_array_unref (dynamic->warnings);
  g_string_chunk_free (dynamic->names);
}

void
ds_dynamic_unref (DsDynamic *dynamic)
{
  g_atomic_rc_box_release_full (dynamic, clear_dynamic);
}

static guint
get_answer (const DsDynamicPlan *plan, const DsQuestion *question)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (plan->answers, question->text));
}

/* Takes the next reading of the last question before the failure that has one, and drops all that followed
 * from the old reading. */
static gboolean
backtrack (DsDynamicPlan *plan, const DsTrial *trial, guint n_axes)
{
  for (guint i = trial->questions->len; i-- > 0;)
    {
      const DsQuestion *question = &g_array_index (trial->questions, DsQuestion, i);
      guint next = get_answer (plan, question) + 1;

      if (question->step > trial->failed_step || next >= question->n_options)
        {
          g_hash_table_remove (plan->answers, question->text);
          continue;
        }
      g_hash_table_insert (plan->answers, (gpointer) question->text, GUINT_TO_POINTER (next));
      g_hash_table_remove_all (plan->demands);
      g_array_set_size (plan->axes, n_axes);
      return TRUE;
    }
  return FALSE;
}

static void
refuse (const DsDynamicPlan *plan, guint n_axes, const char *reason, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < n_axes; i++)
    {
      const char *name = g_array_index (plan->axes, DsFreedAxis, i).name;

      if (!g_ptr_array_find (names, name, NULL))
        g_ptr_array_add (names, (gpointer) name);
    }
  g_ptr_array_add (names, NULL);

  g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);

  /* Translators: the names of axes, and a sentence that gives the reason. */
  g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("Cannot make %s dynamic. %s"), list, reason);
}

static void
record_periods (DsDynamicPlan *plan, const DsTrial *trial)
{
  for (guint i = 0; i < plan->axes->len; i++)
    for (guint k = 0; k < trial->freed->len; k++)
      {
        DsFreedAxis *axis = &g_array_index (plan->axes, DsFreedAxis, i);
        const DsFreed *freed = &g_array_index (trial->freed, DsFreed, k);

        if (g_str_equal (axis->name, freed->name))
          {
            axis->padder = freed->padder;
            axis->period = freed->period;
          }
      }
}

static void
record_warnings (DsDynamic *dynamic, const DsTrial *trial)
{
  for (guint i = 0; i < trial->plan->model->n_nodes; i++)
    {
      const DsVisit *visit = &trial->visits[i];

      if (visit->warning == NULL)
        continue;

      DsDynamicWarning warning = { visit->node, g_string_chunk_insert (dynamic->names, visit->warning) };

      g_array_append_val (dynamic->warnings, warning);
    }
}

/* Starts again from the first readings, unless the search is lenient already. */
static gboolean
relent (DsDynamicPlan *plan, guint n_axes)
{
  if (plan->is_lenient)
    return FALSE;
  plan->is_lenient = TRUE;
  g_hash_table_remove_all (plan->answers);
  g_hash_table_remove_all (plan->demands);
  g_array_set_size (plan->axes, n_axes);
  return TRUE;
}

/* Of several failures, the one that came furthest says most. */
static DsModel *
search (DsDynamicPlan *plan, DsDynamic *dynamic, GError **error)
{
  g_autofree char *reason = NULL;
  guint n_axes = plan->axes->len, furthest = 0;

  for (int i = 0; i < MOST_TRIALS; i++)
    {
      g_autoptr (DsTrial) trial = ds_trial_run (plan, error);

      if (trial == NULL)
        return NULL;
      if (trial->is_outdated)
        continue;
      g_ptr_array_set_size (dynamic->sentences, 0);

      DsModel *model = trial->failure == NULL ? ds_trial_rewrite (trial, dynamic->sentences, error) : NULL;

      if (trial->failure == NULL)
        {
          record_periods (plan, trial);
          record_warnings (dynamic, trial);
          return model;
        }
      if (reason == NULL || trial->failed_step > furthest)
        {
          g_free (reason);
          reason = g_strdup (trial->failure);
          furthest = trial->failed_step;
        }

      gboolean has_time = plan->is_lenient || i < MOST_TRIALS / 2;

      if (!(has_time && backtrack (plan, trial, n_axes)) && !relent (plan, n_axes))
        break;
    }
  refuse (plan, n_axes, reason != NULL ? reason : _ ("Too many sizes depend on each other."), error);
  return NULL;
}

static gboolean
has_freed_axis (const DsDynamicPlan *plan, const DsTensor *input)
{
  for (guint i = 0; i < plan->axes->len; i++)
    if (g_array_index (plan->axes, DsFreedAxis, i).input == input)
      return TRUE;
  return FALSE;
}

/* Says which other inputs went along and, since a size of 1 broadcasts, which did not have to. */
static void
describe_inputs (const DsDynamicPlan *plan, guint n_asked, GPtrArray *sentences)
{
  const DsGraph *graph = plan->model->graphs[0];
  const DsFreedAxis *first = &g_array_index (plan->axes, DsFreedAxis, 0);
  int count = 0;

  for (guint i = n_asked; i < plan->axes->len; i++)
    {
      const DsFreedAxis *axis = &g_array_index (plan->axes, DsFreedAxis, i);

      g_ptr_array_insert (sentences, count++,
                          g_strdup_printf (_ ("Axis %d of the input “%s” must match, and becomes %s too."),
                                           axis->axis, axis->input->name, axis->name));
    }
  for (guint i = 0; i < graph->n_inputs && first->axis == 0 && first->size == 1; i++)
    {
      const DsTensor *input = graph->inputs[i];

      if (input->role == DS_ROLE_INPUT && input->declared != NULL && input->declared->rank > 1
          && input->declared->dims[0].size == 1 && !has_freed_axis (plan, input))
        g_ptr_array_insert (
            sentences, count++,
            g_strdup_printf (_ ("The input “%s” was not freed, so all samples share it."), input->name));
    }
}

gboolean
ds_dynamic_check_periods (const DsDynamic *dynamic, const DsAnalysis *analysis, GError **error)
{
  for (guint i = 0; i < dynamic->axes->len; i++)
    {
      const DsFreedAxis *axis = &g_array_index (dynamic->axes, DsFreedAxis, i);

      if (axis->padder == NULL)
        continue;

      const DsTensor *input = ds_model_map_tensor (ds_analysis_get_model (analysis), axis->input);
      DsExpr size = ds_simplify (ds_shape_dim (ds_analysis_get_value (analysis, input)->shape, axis->axis));
      gint64 remainder = axis->size % axis->period;

      if (ds_proves_equal (ds_mod (size, ds_int (axis->period)), ds_int (remainder)))
        continue;
      g_set_error (
          error, DS_ERROR, DS_ERROR_REFUSED,
          _ ("Cannot make %s dynamic. %s (%s) stands in the way: its padding may have been computed from that size. "
             "To keep to the sizes that it is sure to fit, add --assume '%s %% %lld == %lld'."),
          axis->name, axis->padder->name, axis->padder->op, axis->name, (long long) axis->period,
          (long long) remainder);
      return FALSE;
    }
  return TRUE;
}

void
ds_dynamic_report_warnings (const DsDynamic *dynamic, DsAnalysis *analysis)
{
  for (guint i = 0; i < dynamic->warnings->len; i++)
    {
      const DsDynamicWarning *warning = &g_array_index (dynamic->warnings, DsDynamicWarning, i);
      const DsTensor *output = warning->node->n_outputs > 0 ? warning->node->outputs[0] : NULL;

      output = output != NULL ? ds_model_map_tensor (ds_analysis_get_model (analysis), output) : NULL;

      DsProblem *problem =
          ds_problem_say (analysis, DS_REASON_OLD_SIZE, DS_SEVERITY_WARNING,
                          output != NULL ? output->producer : NULL, output, "%s", warning->message);

      problem->advice = _ ("Compare the result with the original model at a second size.");
    }
  if (dynamic->warnings->len > 0)
    ds_finish_problems (analysis);
}

DsDynamic *
ds_dynamic_new (DsModel *model, const DsPremises *premises, const GArray *axes, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (DsDynamic) dynamic = g_atomic_rc_box_new0 (DsDynamic);
  g_autoptr (GHashTable) demands = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GHashTable) answers = g_hash_table_new (NULL, NULL);

  dynamic->axes = g_array_copy ((GArray *) axes);
  dynamic->sentences = g_ptr_array_new_with_free_func (g_free);
  dynamic->warnings = g_array_new (FALSE, FALSE, sizeof (DsDynamicWarning));
  dynamic->names = g_string_chunk_new (256);
  for (guint i = 0; i < axes->len; i++)
    {
      DsFreedAxis *axis = &g_array_index (dynamic->axes, DsFreedAxis, i);

      axis->name = g_string_chunk_insert_const (dynamic->names, axis->name);
    }

  DsDynamicPlan plan = {
    model, premises, cancellable, dynamic->names, arena, dynamic->axes, demands, answers
  };

  if (axes->len == 0)
    return g_steal_pointer (&dynamic);
  dynamic->model = search (&plan, dynamic, error);
  if (dynamic->model == NULL)
    return NULL;
  describe_inputs (&plan, axes->len, dynamic->sentences);
  return g_steal_pointer (&dynamic);
}
