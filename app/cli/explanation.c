/* Writes how one tensor's shape arose, or all the problems. */
#include "explanation.h"

#include "output.h"
#include "report.h"

#include <glib/gi18n.h>

enum
{
  MAX_INDENT = 16,
};

static void
append_all_problems (GString *out, const DsAnalysis *analysis)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  if (count == 0)
    append_line (out, "%s", _ ("No problems."));
  for (guint i = 0; i < count; i++)
    append_problem (out, problems[i], FALSE);
  append_conditions (out, analysis, TRUE);
}

static void
append_trace (GString *out, const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_autoptr (GPtrArray) steps = ds_analysis_trace (analysis, tensor, axis);

  g_string_append_c (out, '\n');
  if (axis < 0)
    append_line (out, "%s", _ ("The rank is unknown"));
  else
    append_line (out, _ ("Axis %d is %s"), axis, ds_analysis_get_dim (analysis, tensor, axis, NULL));
  for (guint i = 0; i < steps->len; i++)
    {
      int depth = (int) MIN (ds_step_get_depth (steps->pdata[i]), MAX_INDENT);

      append_line (out, "  %*s%s", 2 * depth, "", ds_step_get_text (steps->pdata[i]));
    }
}

gboolean
concerns (const DsProblem *problem, const DsTensor *tensor)
{
  guint count;
  const DsTensor *const *affected = ds_problem_get_affected (problem, &count);

  for (guint i = 0; i < count; i++)
    if (affected[i] == tensor)
      return TRUE;
  return ds_problem_get_tensor (problem) == tensor;
}

/* Absent weights are no failure here: the shape is explained all the same. */
static void
append_statistics (GString *out, const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DsArray) array = ds_array_open (ds_analysis_get_model (analysis), tensor, &error);
  g_autoptr (DsStatistics) statistics = array != NULL ? ds_array_measure (array, NULL, &error) : NULL;
  g_auto (GStrv) pairs = statistics != NULL ? ds_statistics_list (statistics) : NULL;

  if (pairs == NULL)
    append_sentences (out, _ ("Values"), (const char *[]){ error->message, NULL });
  else if (ds_array_get_count (array) > 1)
    append_pairs (out, _ ("Values"), (const char *const *) pairs);
}

static void
append_tensor (GString *out, const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autofree char *type = describe_type (analysis, tensor);
  g_autofree char *contents = ds_analysis_format_contents (analysis, tensor);
  int rank = ds_analysis_get_rank (analysis, tensor);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  append_line (out, "%s: %s%s%s", ds_tensor_get_name (tensor), type, contents != NULL ? " = " : "",
               contents != NULL ? contents : "");
  if (!ds_analysis_is_live (analysis, ds_tensor_get_graph (tensor)))
    {
      append_line (out, _ ("It is in %s, which never runs."),
                   ds_graph_get_name (ds_tensor_get_graph (tensor)));
      return;
    }
  for (int axis = rank < 0 ? -1 : 0; axis < MAX (rank, 0); axis++)
    append_trace (out, analysis, tensor, axis);
  if (ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT || ds_tensor_get_role (tensor) == DS_ROLE_DEFAULT)
    append_statistics (out, analysis, tensor);
  for (guint i = 0; i < count; i++)
    if (concerns (problems[i], tensor))
      {
        g_string_append_c (out, '\n');
        append_problem (out, problems[i], FALSE);
      }
}

void
append_explanation (GString *out, const DsAnalysis *analysis, const DsTensor *tensor)
{
  if (tensor != NULL)
    append_tensor (out, analysis, tensor);
  else
    append_all_problems (out, analysis);
  append_definitions (out, analysis);
}
