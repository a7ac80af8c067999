/* Sizes that suit two models at once. They name their symbols as they like, so the inputs' axes tie them:
 * each model in turn moves to the nearest sizes that it accepts, and hands them over. */
#include "compare/run/job.h"

#include "base/i18n.h"

enum
{
  MOST_ROUNDS = 6,
  FARTHEST_SEARCH = 8192,
};

DsRunPlan *
ds_run_plan_new (const DsSizes *first, const DsSizes *other)
{
  DsRunPlan *plan = g_new0 (DsRunPlan, 1);

  plan->sizes[DS_SIDE_MODEL] = first != NULL ? ds_sizes_copy (first) : ds_sizes_new ();
  plan->sizes[DS_SIDE_OTHER] = other != NULL ? ds_sizes_copy (other) : ds_sizes_new ();
  plan->expected = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  return plan;
}

void
ds_run_plan_free (gpointer data)
{
  DsRunPlan *plan = data;

  ds_sizes_free (plan->sizes[DS_SIDE_MODEL]);
  ds_sizes_free (plan->sizes[DS_SIDE_OTHER]);
  g_clear_pointer (&plan->inputs, g_ptr_array_unref);
  g_ptr_array_unref (plan->expected);
  g_free (plan);
}

static const DsSymbol *
find_any_symbol (const DsSubject *subject, const DsTensor *tensor, int axis)
{
  if (tensor->producer != NULL)
    return NULL;

  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (subject->analysis, tensor, axis);
  return symbols->len == 1 ? symbols->pdata[0] : NULL;
}

const char *
ds_subject_find_symbol (const DsSubject *subject, const DsTensor *tensor, int axis)
{
  const DsSymbol *symbol = find_any_symbol (subject, tensor, axis);

  return symbol != NULL && ds_symbol_get_status (symbol) == DS_STATUS_SYMBOLIC ? ds_symbol_get_name (symbol)
                                                                               : NULL;
}

gint64
ds_subject_get_dim (const DsSubject *subject, const DsTensor *tensor, int axis, const DsSizes *sizes)
{
  const char *symbol = ds_subject_find_symbol (subject, tensor, axis);

  return symbol != NULL ? ds_sizes_get (sizes, symbol)
                        : ds_analysis_evaluate_dim (subject->analysis, tensor, axis, sizes);
}

/* Makes a dim come out as `size`. Where a model was cut it is a formula, which takes a search. */
static void
set_dim (const DsSubject *subject, const DsTensor *tensor, int axis, DsSizes *sizes, gint64 size)
{
  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (subject->analysis, tensor, axis);
  const DsSymbol *symbol = symbols->len > 0 ? symbols->pdata[symbols->len - 1] : NULL;

  if (size < 0 || symbol == NULL || ds_symbol_get_status (symbol) != DS_STATUS_SYMBOLIC
      || ds_subject_get_dim (subject, tensor, axis, sizes) == size)
    return;

  const char *name = ds_symbol_get_name (symbol);
  gint64 old = ds_sizes_get (sizes, name);

  ds_sizes_set (sizes, name, size);
  if (ds_subject_get_dim (subject, tensor, axis, sizes) == size)
    return;
  for (gint64 guess = 1; guess <= FARTHEST_SEARCH; guess++)
    {
      ds_sizes_set (sizes, name, guess);
      if (ds_subject_get_dim (subject, tensor, axis, sizes) == size
          && ds_size_space_check (subject->space, sizes, NULL, NULL, NULL))
        return;
    }
  ds_sizes_set (sizes, name, old);
}

static gboolean
is_opened (const DsJob *job, const DsInput *input, int axis)
{
  for (guint i = 0; i < job->opened->len; i++)
    if (g_array_index (job->opened, DsOpenedAxis, i).input == input
        && g_array_index (job->opened, DsOpenedAxis, i).axis == axis)
      return TRUE;
  return FALSE;
}

/* The size that an input's axis must have on `side`, by what is fed or else by the opposite model; or -1. */
static gint64
get_demand (const DsJob *job, const DsRunPlan *plan, const DsInput *input, int axis, int side)
{
  if (is_opened (job, input, axis))
    return -1;
  if (input->given != NULL && axis < input->given->rank)
    return input->given->dims[axis];
  if (input->given == NULL && ds_input_has_default (input))
    {
      const Onnx__TensorProto *initializer = input->tensors[side]->initializer;

      return initializer != NULL && (gsize) axis < initializer->n_dims ? initializer->dims[axis] : -1;
    }
  if (input->tensors[!side] == NULL)
    return -1;
  return ds_subject_get_dim (&job->subjects[!side], input->tensors[!side], axis, plan->sizes[!side]);
}

/* Tells whether the model on `side` meets all demands, after moving its sizes to them if it `may_move`. */
static gboolean
meet_demands (const DsJob *job, DsRunPlan *plan, int side, gboolean may_move)
{
  const DsSubject *subject = &job->subjects[side];
  gboolean meets_all = TRUE;

  for (guint i = 0; i < job->inputs->len; i++)
    {
      const DsInput *input = ds_job_input (job, i);
      const DsTensor *tensor = input->tensors[side];

      for (int axis = 0; tensor != NULL && axis < ds_analysis_get_rank (subject->analysis, tensor); axis++)
        {
          gint64 demand = get_demand (job, plan, input, axis, side);

          if (may_move)
            set_dim (subject, tensor, axis, plan->sizes[side], demand);

          gint64 size = ds_subject_get_dim (subject, tensor, axis, plan->sizes[side]);
          meets_all &= demand < 0 || size < 0 || size == demand;
        }
    }
  return meets_all;
}

static void
mend (const DsSubject *subject, DsSizes **sizes)
{
  DsSizes *example = subject->analysis != NULL ? ds_size_space_choose_example (subject->space, *sizes) : NULL;

  if (example == NULL)
    return;
  ds_sizes_free (*sizes);
  *sizes = example;
}

static gboolean
is_accepted (const DsJob *job, const DsRunPlan *plan, int side, GError **error)
{
  return job->subjects[side].analysis == NULL
         || ds_size_space_check (job->subjects[side].space, plan->sizes[side], NULL, NULL, error);
}

static gboolean
is_agreed (const DsJob *job, DsRunPlan *plan)
{
  return meet_demands (job, plan, DS_SIDE_MODEL, FALSE) && meet_demands (job, plan, DS_SIDE_OTHER, FALSE);
}

void
ds_job_count_samples (const DsJob *job, DsRunPlan *plan)
{
  gint64 count = -1;

  plan->n_samples = 0;
  for (guint i = 0; i < job->opened->len; i++)
    {
      const DsOpenedAxis *opened = &g_array_index (job->opened, DsOpenedAxis, i);
      gint64 size = ds_subject_get_dim (&job->subjects[DS_SIDE_OTHER], opened->input->tensors[DS_SIDE_OTHER],
                                        opened->axis, plan->sizes[DS_SIDE_OTHER]);

      if (!opened->is_batch || opened->size == 0)
        {
          if (size != opened->size)
            return;
        }
      else if (size % opened->size != 0 || (count >= 0 && size / opened->size != count))
        return;
      else
        count = size / opened->size;
    }
  plan->n_samples = count >= 0 ? (guint) MIN (count, G_MAXUINT) : 1;
}

gboolean
ds_job_fit (const DsJob *job, DsRunPlan *plan, gboolean heeds_other)
{
  for (guint round = 0; round < MOST_ROUNDS; round++)
    {
      meet_demands (job, plan, DS_SIDE_MODEL, TRUE);
      mend (&job->subjects[DS_SIDE_MODEL], &plan->sizes[DS_SIDE_MODEL]);
      meet_demands (job, plan, DS_SIDE_OTHER, TRUE);
      if (heeds_other)
        mend (&job->subjects[DS_SIDE_OTHER], &plan->sizes[DS_SIDE_OTHER]);
      if (is_agreed (job, plan) && is_accepted (job, plan, DS_SIDE_MODEL, NULL)
          && (!heeds_other || is_accepted (job, plan, DS_SIDE_OTHER, NULL)))
        {
          ds_job_count_samples (job, plan);
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
has_symbol (const DsSubject *subject, const char *name)
{
  guint count = 0;
  const DsSymbol *const *symbols =
      subject->analysis != NULL ? ds_analysis_get_symbols (subject->analysis, &count) : NULL;

  for (guint i = 0; i < count; i++)
    if (ds_symbol_get_status (symbols[i]) <= DS_STATUS_SYMBOLIC
        && g_str_equal (ds_symbol_get_name (symbols[i]), name))
      return TRUE;
  return FALSE;
}

/* Where both models have a name, it is that of the one that the user works on. */
static int
find_side (const DsJob *job, const char *name)
{
  int side = job->edited != NULL ? DS_SIDE_OTHER : DS_SIDE_MODEL;

  return has_symbol (&job->subjects[side], name)    ? side
         : has_symbol (&job->subjects[!side], name) ? !side
                                                    : -1;
}

gboolean
ds_job_check_feeds (const DsJob *job, GError **error)
{
  g_autoptr (DsRunPlan) plan = ds_run_plan_new (NULL, NULL);

  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    {
      meet_demands (job, plan, side, TRUE);
      if (!is_accepted (job, plan, side, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
keeps (const DsJob *job, const DsRunPlan *plan, const DsSizes *asked)
{
  for (const char *const *name = ds_sizes_get_names (asked); *name != NULL; name++)
    if (ds_sizes_get (plan->sizes[find_side (job, *name)], *name) != ds_sizes_get (asked, *name))
      return FALSE;
  return TRUE;
}

DsRunPlan *
ds_job_fit_asked (const DsJob *job, const DsSizes *asked, GError **error)
{
  g_autoptr (DsRunPlan) plan = ds_run_plan_new (NULL, NULL);

  for (const char *const *name = ds_sizes_get_names (asked); *name != NULL; name++)
    {
      int side = find_side (job, *name);

      if (side < 0)
        {
          g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("No input dim is called “%s”."), *name);
          return NULL;
        }
      ds_sizes_set (plan->sizes[side], *name, ds_sizes_get (asked, *name));
    }
  for (int side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    {
      if (!is_accepted (job, plan, side, error))
        return NULL;
      meet_demands (job, plan, side, TRUE);
      if (!is_accepted (job, plan, side, error))
        return NULL;
    }
  for (guint i = 0; i < job->opened->len; i++)
    {
      const DsOpenedAxis *opened = &g_array_index (job->opened, DsOpenedAxis, i);

      if (opened->symbol != NULL && ds_sizes_get (plan->sizes[DS_SIDE_OTHER], opened->symbol) < 0)
        ds_sizes_set (plan->sizes[DS_SIDE_OTHER], opened->symbol, opened->size);
    }
  plan->is_asked = TRUE;
  if (ds_job_fit (job, plan, TRUE) && keeps (job, plan, asked))
    return g_steal_pointer (&plan);

  g_autofree char *text = ds_sizes_to_string (asked);
  g_set_error (error, DS_ERROR, DS_ERROR_REFUSED,
               job->runner->feeds->len > 0 ? _ ("The sizes %s do not fit the inputs that were given.")
                                           : _ ("No sizes with %s suit every input."),
               text);
  return NULL;
}

DsSizes *
ds_job_merge_sizes (const DsJob *job, const DsRunPlan *plan)
{
  int side = job->edited != NULL ? DS_SIDE_OTHER : DS_SIDE_MODEL;
  DsSizes *sizes = ds_sizes_copy (plan->sizes[side]);

  for (guint i = 0; i < job->inputs->len && plan->n_samples > 0; i++)
    {
      const DsTensor *tensor = ds_job_input (job, i)->tensors[!side];
      const DsSubject *subject = &job->subjects[!side];

      if (tensor == NULL || (ds_job_input (job, i)->tensors[side] != NULL))
        continue;
      for (int axis = 0; axis < ds_analysis_get_rank (subject->analysis, tensor); axis++)
        {
          const char *name = ds_subject_find_symbol (subject, tensor, axis);

          if (name != NULL && ds_sizes_get (sizes, name) < 0)
            ds_sizes_set (sizes, name, ds_sizes_get (plan->sizes[!side], name));
        }
    }
  return sizes;
}
