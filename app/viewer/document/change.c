/* What differs between two analyses of one network. */
#include "document/change.h"

#include <glib/gi18n.h>

static gboolean
has_same_shape (const DsAnalysis *before, const DsTensor *earlier, const DsAnalysis *after,
                const DsTensor *later)
{
  int rank = ds_analysis_get_rank (after, later);

  if (ds_analysis_get_rank (before, earlier) != rank)
    return FALSE;
  for (int axis = 0; axis < rank; axis++)
    if (!g_str_equal (ds_analysis_get_dim (before, earlier, axis, NULL),
                      ds_analysis_get_dim (after, later, axis, NULL)))
      return FALSE;
  return TRUE;
}

static char *
describe_became (DsStatus status, guint count)
{
  switch (status)
    {
    case DS_STATUS_STATIC:
      return g_strdup_printf (ngettext ("%u tensor became static", "%u tensors became static", count), count);
    case DS_STATUS_SYMBOLIC:
      return g_strdup_printf (ngettext ("%u tensor became symbolic", "%u tensors became symbolic", count),
                              count);
    case DS_STATUS_DATA_DEPENDENT:
      return g_strdup_printf (
          ngettext ("%u tensor became data-dependent", "%u tensors became data-dependent", count), count);
    default:
      return g_strdup_printf (ngettext ("%u tensor became unknown", "%u tensors became unknown", count),
                              count);
    }
}

static guint
count_errors (const DsAnalysis *analysis)
{
  guint count, errors = 0;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  while (errors < count && ds_problem_get_severity (problems[errors]) == DS_SEVERITY_ERROR)
    errors++;
  return errors;
}

static guint
count_open_decisions (const DsAnalysis *analysis)
{
  guint count, n_open = 0;
  const DsDecision *const *decisions = ds_analysis_get_decisions (analysis, &count);

  for (guint i = 0; i < count; i++)
    n_open += ds_decision_get_state (decisions[i]) == DS_DECISION_OPEN;
  return n_open;
}

/* Names the change of status that most changed tensors had, or else their number. Errors matter more. */
static char *
summarize (const guint *became, guint changed, const DsAnalysis *after)
{
  DsStatus commonest = DS_STATUS_STATIC;
  g_autofree char *changes = NULL;
  guint n_errors = count_errors (after), n_conflicting = ds_analysis_count (after, DS_STATUS_CONFLICT);

  for (DsStatus status = DS_STATUS_SYMBOLIC; status < DS_STATUS_CONFLICT; status++)
    if (became[status] > became[commonest])
      commonest = status;

  if (2 * became[commonest] > changed)
    changes = describe_became (commonest, became[commonest]);
  else if (changed > 0)
    changes = g_strdup_printf (ngettext ("%u shape changed", "%u shapes changed", changed), changed);
  else
    changes = g_strdup (_ ("No shape changed"));

  if (n_errors == 0)
    return g_steal_pointer (&changes);

  g_autofree char *errors = g_strdup_printf (ngettext ("%u error", "%u errors", n_errors), n_errors);
  /* Translators: %s is a phrase such as "1 error". */
  return g_strdup_printf (
      ngettext ("%s, with %u tensor in conflict", "%s, with %u tensors in conflict", n_conflicting), errors,
      n_conflicting);
}

/* The first sentence on a rewrite that `before` lacks, or NULL. */
static const char *
find_new_rewrite (const DsAnalysis *before, const DsAnalysis *after)
{
  const char *const *old = ds_analysis_get_rewrites (before), *const *now = ds_analysis_get_rewrites (after);

  while (*old != NULL && *now != NULL && g_str_equal (*old, *now))
    old++, now++;
  return *now;
}

DsChange *
ds_change_new (const DsAnalysis *before, const DsAnalysis *after)
{
  DsChange *change = g_new0 (DsChange, 1);
  guint became[DS_STATUS_CONFLICT + 1] = { 0 };
  guint count;
  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (after), &count);

  change->tensors = g_ptr_array_new ();
  for (guint i = 0; i < count; i++)
    {
      const DsTensor *earlier = ds_model_map_tensor (ds_analysis_get_model (before), tensors[i]);
      DsStatus status = ds_analysis_get_status (after, tensors[i]);

      if (earlier == NULL || !ds_analysis_is_live (after, ds_tensor_get_graph (tensors[i])))
        continue;
      if (ds_analysis_get_status (before, earlier) != status)
        became[status]++;
      else if (has_same_shape (before, earlier, after, tensors[i]))
        continue;
      g_ptr_array_add (change->tensors, (gpointer) tensors[i]);
    }

  if (change->tensors->len == 0 && count_errors (after) == 0 && find_new_rewrite (before, after) != NULL)
    change->summary = g_strdup (find_new_rewrite (before, after));
  else
    change->summary = summarize (became, change->tensors->len, after);
  change->opens_decisions = count_open_decisions (after) > count_open_decisions (before);
  return change;
}

void
ds_change_free (DsChange *change)
{
  g_ptr_array_unref (change->tensors);
  g_free (change->summary);
  g_free (change);
}
