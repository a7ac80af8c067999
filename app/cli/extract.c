/* The extract command: writes a reproducer, and says what it holds. */
#include "commands.h"
#include "options.h"
#include "report.h"

#include <glib/gi18n.h>

static ExitStatus
extract (const DsAnalysis *analysis, const char *name, const char *output, DsExtractFlags flags,
         GError **error)
{
  const DsNode *node = ds_model_find_node (ds_analysis_get_model (analysis), name, error);

  if (node == NULL)
    return EXIT_TROUBLE;

  g_auto (GStrv) contents = ds_analysis_extract (analysis, node, output, flags, error);
  if (contents == NULL)
    return EXIT_TROUBLE;

  g_autoptr (GString) result = g_string_new (NULL);
  if (!g_str_equal (output, "-"))
    append_line (result, _ ("Wrote %s."), output);
  append_sentences (result, _ ("What the file still holds"), (const char *const *) contents);
  return print_result (result, error) ? EXIT_DONE : EXIT_TROUBLE;
}

ExitStatus
run_extract (Request *request, char **arguments, GError **error)
{
  g_autofree char *node = NULL;
  g_autofree char *output = NULL;
  gboolean anonymize = FALSE;
  const GOptionEntry entries[] = {
    { "node", 0, 0, G_OPTION_ARG_FILENAME, &node, N_ ("The node that has the problem"), "NAME" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Where to write the reproducer"), "OUT" },
    { "anonymize", 0, 0, G_OPTION_ARG_NONE, &anonymize, N_ ("Replace every name") },
    G_OPTION_ENTRY_NULL,
  };

  if (!request_parse (request, arguments, entries, NULL, error) || !claim_output (&output, error)
      || !check_name (node, error))
    return EXIT_TROUBLE;
  if (node == NULL || output == NULL)
    {
      refuse_usage (error, _ ("extract needs both --node NAME and -o OUT."));
      return EXIT_TROUBLE;
    }

  g_autoptr (DsAnalysis) analysis = request_analyze (request, request->model, error);
  if (analysis == NULL)
    return EXIT_TROUBLE;
  return extract (analysis, node, output, anonymize ? DS_EXTRACT_ANONYMIZE : DS_EXTRACT_DEFAULT, error);
}
