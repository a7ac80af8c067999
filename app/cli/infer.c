/* The infer command: reports on the model, judges it, and writes it. */
#include "json.h"
#include "report.h"
#include "request.h"

#include <glib/gi18n.h>

static gboolean
print_report (const Request *request, const DsAnalysis *analysis, const GPtrArray *unmet, GError **error)
{
  g_autoptr (GString) report = g_string_new (NULL);

  if (request->json)
    append_json (report, analysis, request->strict, unmet);
  else if (!request->quiet)
    {
      append_summary (report, analysis);
      append_inputs_and_outputs (report, analysis);
      append_conditions (report, analysis);
      append_definitions (report, analysis);
      append_sentences (report, _ ("Rewritten"), ds_analysis_get_rewrites (analysis));
    }
  return print_result (report, error);
}

static void
print_problems (const Request *request, const DsAnalysis *analysis, const GPtrArray *unmet)
{
  g_autoptr (GString) messages = g_string_new (NULL);

  /* JSON holds them all, but a failure should still say why. */
  DsSeverity mildest = request->json && unmet->len == 0 ? DS_SEVERITY_ERROR : DS_SEVERITY_NOTE;

  append_worst_problems (messages, analysis, mildest, request->strict);
  if (unmet->len > 0)
    append_shortfall (messages, analysis, request->level, unmet);
  if (messages->len > 0 && !request->json && !request->quiet)
    g_string_prepend_c (messages, '\n');
  print_messages (messages);
}

static gboolean
write_model (const Request *request, const DsAnalysis *analysis, GError **error)
{
  DsExportFlags flags = (request->fold ? DS_EXPORT_FOLD : 0) | (request->clear ? DS_EXPORT_CLEAR : 0);
  g_auto (GStrv) warnings = NULL;
  gboolean written =
      request->external
          ? ds_analysis_export_external (analysis, request->output, flags, request->external_location,
                                         request->external_threshold, &warnings, NULL, error)
          : ds_analysis_export (analysis, request->output, flags, &warnings, NULL, error);

  print_warnings (warnings);
  return written;
}

static void
print_remark (const char *remark)
{
  g_autoptr (GString) message = g_string_new (NULL);

  append_line (message, _ ("note: %s"), remark);
  print_messages (message);
}

ExitStatus
run_infer (const Request *request, const DsAnalysis *analysis, GError **error)
{
  g_autoptr (GPtrArray) unmet =
      request->has_level ? ds_analysis_list_below (analysis, request->level) : g_ptr_array_new ();

  /* The model is written last, since any failure must leave the output as it was. */
  if (!print_report (request, analysis, unmet, error))
    return EXIT_TROUBLE;
  print_problems (request, analysis, unmet);
  if (unmet->len > 0 || has_errors (analysis, request->strict))
    return EXIT_NOT_MET;
  if (request->output != NULL)
    return write_model (request, analysis, error) ? EXIT_DONE : EXIT_TROUBLE;
  if (request->fold || request->clear)
    print_remark (_ ("--fold and --clear change the written model, and no -o was given."));
  return EXIT_DONE;
}
