/* The verify command: runs a model to check its shapes, or two to compare them. */
#include "commands.h"
#include "json.h"
#include "run-options.h"
#include "verify-report.h"

#include <glib/gi18n.h>

static ExitStatus
verify (const RunOptions *options, DsAnalysis *analysis, DsAnalysis *other, gboolean json, GError **error)
{
  g_autoptr (DsRunner) runner = run_options_make_runner (options, analysis, other, error);

  if (runner == NULL)
    return EXIT_TROUBLE;

  g_autoptr (DsVerdict) verdict = other != NULL ? ds_runner_compare (runner, analysis, other, NULL, error)
                                                : ds_runner_check (runner, analysis, NULL, error);
  if (verdict == NULL)
    {
      advise_on_run (*error);
      return EXIT_TROUBLE;
    }

  g_autoptr (GString) report = g_string_new (NULL);
  (json ? append_verify_json
        : append_verify_report) (report, verdict, other == NULL ? ds_analysis_get_model (analysis) : NULL);
  return print_result (report, error) ? conclude_verdict (verdict, json) : EXIT_TROUBLE;
}

ExitStatus
run_verify (Request *request, char **arguments, GError **error)
{
  g_auto (RunOptions) options = { 0 };
  g_autofree char *other_path = NULL;
  gboolean json = FALSE;
  const GOptionEntry entries[] = {
    RUN_OPTION_ENTRIES (&options),
    { "json", 0, 0, G_OPTION_ARG_NONE, &json, N_ ("Report as JSON, with every run") },
    G_OPTION_ENTRY_NULL,
  };

  if (!request_parse (request, arguments, entries, &other_path, error))
    return EXIT_TROUBLE;

  g_autoptr (DsAnalysis) analysis = request_analyze (request, request->model, error);
  g_autoptr (DsAnalysis) other =
      analysis != NULL && other_path != NULL ? request_analyze (request, other_path, error) : NULL;

  ExitStatus status = *error == NULL ? verify (&options, analysis, other, json, error) : EXIT_TROUBLE;

  if (*error != NULL && json)
    print_json_refusal (request->edits, *error);
  return status;
}
