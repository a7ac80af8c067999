/* The extract command: writes a reproducer, and says what it holds. */
#include "report.h"
#include "request.h"

#include <glib/gi18n.h>

ExitStatus
run_extract (const Request *request, const DsAnalysis *analysis, GError **error)
{
  const DsNode *node = ds_model_find_node (ds_analysis_get_model (analysis), request->node, error);

  if (node == NULL)
    return EXIT_TROUBLE;

  DsExtractFlags flags = request->anonymize ? DS_EXTRACT_ANONYMIZE : DS_EXTRACT_DEFAULT;
  g_auto (GStrv) contents = ds_analysis_extract (analysis, node, request->output, flags, error);
  if (contents == NULL)
    return EXIT_TROUBLE;

  g_autoptr (GString) result = g_string_new (NULL);
  append_line (result, _ ("Wrote %s."), request->output);
  append_sentences (result, _ ("What the file still holds"), (const char *const *) contents);
  return print_result (result, error) ? EXIT_DONE : EXIT_TROUBLE;
}
