/* The explain command: how one tensor's shape arose, or all the problems. */
#include "commands.h"
#include "explanation.h"
#include "options.h"
#include "report.h"

#include <glib/gi18n.h>

static gboolean
save_values (const DsAnalysis *analysis, const DsTensor *tensor, const char *path, GError **error)
{
  g_autoptr (DsArray) array = ds_array_open (ds_analysis_get_model (analysis), tensor, error);

  return array != NULL && ds_array_save (array, path, NULL, error);
}

/* Errors that the result leaves out still explain the exit status. */
static void
print_other_errors (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autoptr (GString) messages = g_string_new (NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (ds_problem_get_severity (problems[i]) == DS_SEVERITY_ERROR && !concerns (problems[i], tensor))
      append_problem (messages, problems[i], FALSE);
  print_messages (messages);
}

static ExitStatus
explain (const DsAnalysis *analysis, const char *name, const char *values_path, GError **error)
{
  g_autoptr (GString) result = g_string_new (NULL);
  const DsTensor *tensor = NULL;

  if (name != NULL && (tensor = ds_model_find_tensor (ds_analysis_get_model (analysis), name, error)) == NULL)
    return EXIT_TROUBLE;
  if (values_path != NULL && !save_values (analysis, tensor, values_path, error))
    return EXIT_TROUBLE;
  append_explanation (result, analysis, tensor);
  if (!print_result (result, error))
    return EXIT_TROUBLE;
  if (tensor != NULL)
    print_other_errors (analysis, tensor);
  return has_errors (analysis, FALSE) ? EXIT_NOT_MET : EXIT_DONE;
}

ExitStatus
run_explain (Request *request, char **arguments, GError **error)
{
  g_autofree char *values_path = NULL;
  const GOptionEntry entries[] = {
    { "save-values", 0, 0, G_OPTION_ARG_FILENAME, &values_path, N_ ("Write a constant's values for NumPy"),
      N_ ("FILE.npy") },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree char *name = NULL;

  if (!request_parse (request, arguments, entries, &name, error) || !check_name (name, error))
    return EXIT_TROUBLE;
  if (values_path != NULL && name == NULL)
    {
      refuse_usage (error, _ ("--save-values needs the name of a constant, after the model."));
      return EXIT_TROUBLE;
    }

  g_autoptr (DsAnalysis) analysis = request_analyze (request, request->model, error);
  return analysis != NULL ? explain (analysis, name, values_path, error) : EXIT_TROUBLE;
}
