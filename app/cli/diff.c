/* The diff command: lists what differs between two models. */
#include "commands.h"
#include "diff-report.h"
#include "options.h"

#include <glib/gi18n.h>

static void
print_remarks (const DsDiff *diff, gboolean with_notes)
{
  g_autoptr (GString) notes = g_string_new (NULL);

  print_warnings ((char **) ds_diff_get_warnings (diff));
  for (const char *const *note = ds_diff_get_notes (diff); with_notes && *note != NULL; note++)
    append_line (notes, _ ("note: %s"), *note);
  print_messages (notes);
}

ExitStatus
run_diff (Request *request, char **arguments, GError **error)
{
  gboolean json = FALSE;
  g_autofree char *other_path = NULL;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &json, N_ ("Report as JSON") },
    G_OPTION_ENTRY_NULL,
  };

  if (!request_parse (request, arguments, entries, &other_path, error))
    return EXIT_TROUBLE;
  if (other_path == NULL)
    {
      refuse_usage (error, _ ("diff needs two models."));
      return EXIT_TROUBLE;
    }

  g_autoptr (DsAnalysis) analysis = request_analyze (request, request->model, error);
  g_autoptr (DsAnalysis) other = analysis != NULL ? request_analyze (request, other_path, error) : NULL;
  g_autoptr (DsDiff) diff = other != NULL ? ds_diff_new (analysis, other, NULL, error) : NULL;
  g_autoptr (GString) result = g_string_new (NULL);
  guint count;

  if (diff == NULL)
    return EXIT_TROUBLE;
  (json ? append_diff_json : append_diff_report) (result, diff);
  if (!print_result (result, error))
    return EXIT_TROUBLE;
  print_remarks (diff, !json);
  ds_diff_get_entries (diff, &count);
  return count > 0 ? EXIT_NOT_MET : EXIT_DONE;
}
