/* Completes the ranges to three points, and makes sure that the model runs at each. */
#include "measure/profile/profile.h"

#include "base/quote.h"
#include "edit/syntax.h"

typedef struct
{
  DsModel *model;
  const DsEdits *edits;
  GCancellable *cancellable;
  DsAnalysis *analysis;
  DsSizeSpace *space;
  GPtrArray *steering;
  DsRanges ranges;             /* as given */
  DsSizes *sizes[DS_N_POINTS]; /* with those that follow */
  DsAnalysis *pinned[DS_N_POINTS];
} Plan;

static const char *const point_names[] = { "MIN", "OPT", "MAX" };

G_DEFINE_BOXED_TYPE (DsProfile, ds_profile, ds_profile_ref, ds_profile_unref)

static void
plan_clear (Plan *plan)
{
  for (int point = 0; point < DS_N_POINTS; point++)
    {
      g_clear_pointer (&plan->sizes[point], ds_sizes_free);
      g_clear_pointer (&plan->pinned[point], ds_analysis_unref);
    }
  ds_ranges_clear (&plan->ranges);
  g_clear_pointer (&plan->steering, g_ptr_array_unref);
  g_clear_pointer (&plan->space, ds_size_space_unref);
  g_clear_pointer (&plan->analysis, ds_analysis_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, plan_clear)

static gboolean
check_runs (const DsAnalysis *analysis, GError **error)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (ds_problem_get_severity (problems[i]) == DS_SEVERITY_ERROR)
      {
        g_set_error_literal (error, DS_ERROR, DS_ERROR_REFUSED, ds_problem_get_message (problems[i]));
        return FALSE;
      }
  return TRUE;
}

/* TensorRT takes an input with a default for a weight. */
static gboolean
is_fed (const DsAnalysis *analysis, const DsTensor *input)
{
  GHashTable *premises = ds_analysis_get_premises (analysis)->tensors;
  const DsTensorPremise *premise = g_hash_table_lookup (premises, input);

  return input->role == DS_ROLE_INPUT && !(premise && premise->constant);
}

static const DsGraph *
get_graph (const DsAnalysis *analysis)
{
  return ds_model_get_graph (ds_analysis_get_model (analysis));
}

static gboolean
check_input (const DsAnalysis *analysis, const DsTensor *input, GError **error)
{
  const DsValue *value = ds_analysis_get_value (analysis, input);

  if (value->container)
    return ds_bad_edit (error, _ ("“%s” is not a tensor, and TensorRT takes no other inputs."), input->name);
  return value->shape.rank >= 0
         || ds_bad_edit (error, _ ("The rank of “%s” is unknown. Give it a shape with --shape."),
                         input->name);
}

static void
note_missing (GPtrArray *missing, const char *name)
{
  if (!g_ptr_array_find_with_equal_func (missing, name, g_str_equal, NULL))
    g_ptr_array_add (missing, (gpointer) name);
}

/* A dim that follows at some points and not at others has no size that fits there, which is a refusal. */
static gboolean
has_size (const Plan *plan, const char *name)
{
  for (int point = 0; point < DS_N_POINTS; point++)
    if (ds_sizes_get (plan->sizes[point], name) >= 0)
      return TRUE;
  return FALSE;
}

/* The name in a range, as it is typed in a shell. */
static char *
spell_for_shell (const char *name)
{
  g_autofree char *quoted = ds_quote_name (name);

  return ds_quote_argument (quoted);
}

static gboolean
check_dims_are_given (const Plan *plan, GError **error)
{
  const DsGraph *graph = get_graph (plan->analysis);
  g_autoptr (GPtrArray) missing = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *input = graph->inputs[i];

      if (!is_fed (plan->analysis, input))
        continue;
      if (!check_input (plan->analysis, input, error))
        return FALSE;
      for (int axis = 0; axis < ds_analysis_get_rank (plan->analysis, input); axis++)
        {
          g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (plan->analysis, input, axis);

          for (guint k = 0; k < symbols->len; k++)
            if (!has_size (plan, ds_symbol_get_name (symbols->pdata[k])))
              note_missing (missing, ds_symbol_get_name (symbols->pdata[k]));
        }
    }

  g_autofree char *names = g_strjoinv (", ", (char **) missing->pdata);
  g_autofree char *first = missing->len > 0 ? spell_for_shell (missing->pdata[0]) : NULL;

  return missing->len == 0
         || ds_bad_edit (error,
                         g_dngettext (GETTEXT_PACKAGE, "%s has no range. Give it one, such as %s=1:8:64.",
                                      "These have no range: %s. Give each one, such as %s=1:8:64.",
                                      missing->len),
                         names, first);
}

static gboolean
check_values_are_given (const Plan *plan, GError **error)
{
  for (guint i = 0; i < plan->steering->len; i++)
    {
      const char *name = ds_tensor_get_name (plan->steering->pdata[i]);
      g_autofree char *typed = spell_for_shell (name);

      if (!g_hash_table_contains (plan->ranges.values, name))
        return ds_bad_edit (error,
                            _ ("The contents of “%s” decide shapes, so TensorRT needs a range of its values: "
                               "%s=MIN:OPT:MAX, with an x between the values of each."),
                            name, typed);
    }
  return TRUE;
}

/* Only the sizes that change are named. */
static void
advise_nearest (const Plan *plan, int point, GError **error)
{
  const DsSizes *given = plan->ranges.sizes[point];
  g_autoptr (DsSizes) nearest = ds_size_space_find_nearest (plan->space, given, NULL);
  g_autoptr (DsSizes) changed = ds_sizes_new ();

  for (const char *const *name = ds_sizes_get_names (given); nearest && *name; name++)
    if (ds_sizes_get (nearest, *name) != ds_sizes_get (given, *name))
      ds_sizes_set (changed, *name, ds_sizes_get (nearest, *name));

  const char *const *names = ds_sizes_get_names (changed);
  g_autofree char *options = ds_sizes_to_string (changed);

  if (!*names)
    return;

  /* With one size to change, there may be a way on either side. */
  gint64 size = ds_sizes_get (given, names[0]);
  gint64 below = names[1] ? -1 : ds_size_space_find_next (plan->space, nearest, names[0], size, -1);
  gint64 above = names[1] ? -1 : ds_size_space_find_next (plan->space, nearest, names[0], size, 1);

  if (below > 0 && above > 0)
    {
      g_autofree char *name = ds_quote_name (names[0]);
      g_autofree char *lower = g_strdup_printf ("%s=%" G_GINT64_FORMAT, name, below);
      g_autofree char *upper = g_strdup_printf ("%s=%" G_GINT64_FORMAT, name, above);

      g_free (options);
      options = g_strdup_printf (_ ("%s or %s"), lower, upper);
    }

  g_autofree char *advice = g_strdup_printf (_ ("The nearest that works is %s."), options);
  char *message = g_strjoin ("\n", (*error)->message, advice, NULL);

  g_free ((*error)->message);
  (*error)->message = message;
}

/* What inference only takes for granted may fail, and the model still run. The pinned analysis tells. */
static gboolean
check_requirements (const Plan *plan, int point, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const DsCondition *broken;
  gboolean assumed;

  if (ds_size_space_check (plan->space, plan->sizes[point], &broken, &assumed, &failure)
      || (assumed && ds_condition_get_node (broken)))
    return TRUE;
  advise_nearest (plan, point, &failure);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
add_values (const Plan *plan, int point, DsEdits *edits, GError **error)
{
  for (guint i = 0; i < plan->steering->len; i++)
    {
      const DsTensor *input = plan->steering->pdata[i];
      gboolean is_list = ds_analysis_get_rank (plan->analysis, input) > 0;
      g_autofree char *name = ds_quote_name (input->name);
      g_autoptr (GString) text = g_string_new (NULL);

      g_string_printf (text, "%s=%s", name, is_list ? "[" : "");
      ds_profile_entry_write (g_hash_table_lookup (plan->ranges.values, input->name), point, ",", text);
      if (!ds_edits_add (edits, DS_EDIT_VALUE, g_string_append (text, is_list ? "]" : "")->str, error))
        return FALSE;
    }
  return TRUE;
}

/* Requirements cover what formulas can say. An inference on plain numbers covers the rest. */
static gboolean
infer_pinned (Plan *plan, int point, GError **error)
{
  g_autoptr (DsEdits) edits = plan->edits ? ds_edits_copy (plan->edits) : ds_edits_new ();
  g_autofree char *pins = ds_sizes_to_string (plan->sizes[point]);

  if ((*pins && !ds_edits_add (edits, DS_EDIT_SET, pins, error)) || !add_values (plan, point, edits, error))
    return FALSE;
  plan->pinned[point] = ds_analysis_new (plan->model, edits, plan->cancellable, error);
  return plan->pinned[point] && check_runs (plan->pinned[point], error);
}

static gboolean
check_points (Plan *plan, gboolean is_complete, GError **error)
{
  for (int point = 0; point < DS_N_POINTS; point++)
    if (is_complete ? !infer_pinned (plan, point, error) : !check_requirements (plan, point, error))
      {
        /* Translators: %s is MIN, OPT or MAX. A reason follows. */
        g_prefix_error (error, _ ("At %s: "), point_names[point]);
        return FALSE;
      }
  return TRUE;
}

static gboolean
read_dims (const Plan *plan, guint index, DsProfileEntry *entry, GError **error)
{
  for (int point = 0; point < DS_N_POINTS; point++)
    {
      const DsAnalysis *pinned = plan->pinned[point];
      const DsTensor *input = get_graph (pinned)->inputs[index];

      for (int axis = 0; axis < ds_analysis_get_rank (pinned, input); axis++)
        {
          gint64 size;
          const char *text = ds_analysis_get_dim (pinned, input, axis, &size);

          if (size < 0)
            {
              g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("At %s, no size of %s fits the others."),
                           point_names[point], text);
              return FALSE;
            }
          g_array_append_val (entry->points[point], size);
        }
    }
  if (ds_profile_entry_rises (entry))
    return TRUE;
  g_set_error (
      error, DS_ERROR, DS_ERROR_REFUSED,
      _ ("With these ranges a dim of “%s” falls from MIN to MAX, which TensorRT refuses. Give that dim a "
         "range, and let another one follow."),
      entry->name);
  return FALSE;
}

static gboolean
add_entries (const Plan *plan, DsProfile *profile, GError **error)
{
  const DsGraph *graph = get_graph (plan->analysis);

  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *input = graph->inputs[i];

      if (!is_fed (plan->analysis, input))
        continue;

      const DsProfileEntry *values = g_hash_table_lookup (plan->ranges.values, input->name);
      DsProfileEntry *entry = ds_profile_entry_new (input->name);

      g_ptr_array_add (profile->entries, entry);
      entry->steers = values != NULL;
      entry->is_open = entry->steers || ds_analysis_get_status (plan->analysis, input) != DS_STATUS_STATIC;
      for (int point = 0; values && point < DS_N_POINTS; point++)
        g_array_append_vals (entry->points[point], values->points[point]->data, values->points[point]->len);
      if (!values && !read_dims (plan, i, entry, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
make_plan (Plan *plan, const char *const *ranges, GError **error)
{
  plan->analysis = ds_analysis_new (plan->model, plan->edits, plan->cancellable, error);
  if (!plan->analysis || !check_runs (plan->analysis, error))
    return FALSE;
  plan->space = ds_size_space_new (plan->analysis);
  plan->steering = ds_analysis_list_steering_inputs (plan->analysis);
  if (!ds_ranges_parse (&plan->ranges, plan->analysis, plan->steering, ranges, error))
    return FALSE;
  for (int point = 0; point < DS_N_POINTS; point++)
    {
      plan->sizes[point] = ds_sizes_copy (plan->ranges.sizes[point]);
      ds_size_space_derive (plan->space, plan->sizes[point]);
    }
  return check_points (plan, FALSE, error) && check_dims_are_given (plan, error)
         && check_values_are_given (plan, error) && check_points (plan, TRUE, error);
}

DsProfile *
ds_profile_new (DsModel *model, const DsEdits *edits, const char *const *ranges, GCancellable *cancellable,
                GError **error)
{
  g_return_val_if_fail (model != NULL && ranges != NULL, NULL);

  g_auto (Plan) plan = { model, edits, cancellable };
  g_autoptr (DsProfile) profile = g_atomic_rc_box_new (DsProfile);

  *profile = (DsProfile){ g_ptr_array_new_with_free_func (ds_profile_entry_free),
                          g_ptr_array_new_with_free_func (g_free) };
  if (!make_plan (&plan, ranges, error) || !add_entries (&plan, profile, error))
    return NULL;
  ds_warn_of_inner_sizes (profile->warnings, plan.space, &plan.ranges, cancellable);
  ds_warn_of_tensors (profile->warnings, plan.pinned[DS_POINT_MAX]);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&profile);
}

DsProfile *
ds_profile_ref (DsProfile *profile)
{
  g_return_val_if_fail (profile != NULL, NULL);

  return g_atomic_rc_box_acquire (profile);
}

static void
clear_profile (gpointer data)
{
  DsProfile *profile = data;

  g_ptr_array_unref (profile->entries);
  g_ptr_array_unref (profile->warnings);
}

void
ds_profile_unref (DsProfile *profile)
{
  g_return_if_fail (profile != NULL);

  g_atomic_rc_box_release_full (profile, clear_profile);
}
