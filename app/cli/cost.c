/* The cost command: what a model weighs, computes and keeps in memory. */
#include "commands.h"
#include "cost-report.h"
#include "json.h"
#include "options.h"
#include "report.h"

#include <glib/gi18n.h>

/* The sizes are pins, so that they also decide branches and trips. */
static DsAnalysis *
analyze_at (Request *request, const char *sizes, GError **error)
{
  g_autoptr (GError) failure = NULL;
  guint pins = ds_edits_get_count (request->edits);
  g_autoptr (DsAnalysis) analysis = NULL;
  g_autoptr (DsSizes) numbers = NULL;
  int blamed = -1;

  if (*sizes == '\0')
    return request_analyze (request, request->model, error);
  if (ds_edits_add (request->edits, DS_EDIT_SET, sizes, &failure))
    analysis = request_analyze (request, request->model, &failure);
  if (analysis != NULL && (numbers = ds_sizes_parse (analysis, sizes, &failure)) != NULL)
    return g_steal_pointer (&analysis);

  const char *reason = ds_error_get_reason (failure, &blamed);

  if (analysis != NULL || blamed == (int) pins || ds_edits_get_count (request->edits) == pins)
    g_set_error (error, failure->domain, failure->code, "--at %s: %s", sizes, reason);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

/* A model that cannot run has no costs, so its JSON is that of the infer command. */
static ExitStatus
report_errors (const DsAnalysis *analysis, gboolean json, GError **error)
{
  g_autoptr (GPtrArray) unmet = g_ptr_array_new ();
  g_autoptr (GString) report = g_string_new (NULL);
  g_autoptr (GString) messages = g_string_new (NULL);

  if (json)
    append_json (report, analysis, NULL, FALSE, unmet);
  if (!print_result (report, error))
    return EXIT_TROUBLE;
  append_worst_problems (messages, analysis, DS_SEVERITY_ERROR, FALSE);
  print_messages (messages);
  return EXIT_NOT_MET;
}

ExitStatus
run_cost (Request *request, char **arguments, GError **error)
{
  g_auto (GStrv) at = NULL;
  gboolean json = FALSE;
  const GOptionEntry entries[] = {
    { "at", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &at, N_ ("Give numbers at these sizes, such as batch=2,seq=9"),
      N_ ("SIZES") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &json, N_ ("Report as JSON") },
    G_OPTION_ENTRY_NULL,
  };

  if (!request_parse (request, arguments, entries, NULL, error))
    return EXIT_TROUBLE;

  g_autofree char *sizes = at != NULL ? g_strjoinv (",", at) : g_strdup ("");
  g_autoptr (DsAnalysis) analysis = analyze_at (request, sizes, error);
  g_autoptr (GString) out = g_string_new (NULL);

  if (analysis == NULL && json)
    print_json_refusal (request->edits, *error);
  if (analysis == NULL)
    return EXIT_TROUBLE;
  if (has_errors (analysis, FALSE))
    return report_errors (analysis, json, error);

  g_autoptr (DsCosts) costs = ds_costs_new (analysis, NULL);

  if (json)
    append_cost_json (out, costs);
  else
    append_cost_report (out, analysis, costs);
  return print_result (out, error) ? EXIT_DONE : EXIT_TROUBLE;
}
