/* The infer command: reports on the model, judges it, and writes it. */
#include "infer.h"

#include "commands.h"
#include "json.h"
#include "operator-counts.h"
#include "options.h"
#include "report.h"
#include "verify-report.h"

#include <glib/gi18n.h>

static gboolean
print_report (const InferOptions *options, const DsAnalysis *analysis, const DsAnalysis *simplified,
              const GPtrArray *unmet, const DsVerdict *verdict, GError **error)
{
  g_autoptr (GString) report = g_string_new (NULL);

  if (options->json)
    append_json (report, analysis, simplified, options->strict, unmet);
  else if (!options->quiet)
    {
      append_report (report, analysis);
      if (simplified != NULL)
        append_operator_counts (report, ds_analysis_get_model (analysis), ds_analysis_get_model (simplified));
    }
  if (verdict != NULL && options->json)
    insert_verify_json (report, verdict);
  else if (verdict != NULL)
    append_verify_report (report, verdict, NULL);
  return print_result (report, error);
}

static void
print_problems (const InferOptions *options, const DsAnalysis *analysis, const GPtrArray *unmet)
{
  g_autoptr (GString) messages = g_string_new (NULL);

  /* JSON holds them all, but a failure should still say why. */
  DsSeverity mildest = options->json && unmet->len == 0 ? DS_SEVERITY_ERROR : DS_SEVERITY_NOTE;

  append_worst_problems (messages, analysis, mildest, options->strict);
  if (unmet->len > 0)
    append_shortfall (messages, analysis, options->level, unmet);
  if (messages->len > 0 && !options->json && !options->quiet)
    g_string_prepend_c (messages, '\n');
  print_messages (messages);
}

static DsExportFlags
get_flags (const InferOptions *options)
{
  return (options->fold && !options->simplify ? DS_EXPORT_FOLD : 0) | (options->clear ? DS_EXPORT_CLEAR : 0);
}

static DsVerdict *
verify_result (const InferOptions *options, DsAnalysis *analysis, GError **error)
{
  g_autoptr (DsRunner) runner = run_options_make_runner (&options->run, analysis, NULL, error);
  DsExportFlags flags = get_flags (options) | (options->simplify ? DS_EXPORT_SIMPLIFY : 0);
  DsVerdict *verdict = runner != NULL ? ds_runner_check_export (runner, analysis, flags, NULL, error) : NULL;

  advise_on_run (*error);
  return verdict;
}

static gboolean
write_model (const InferOptions *options, const DsAnalysis *analysis, GError **error)
{
  DsExportFlags flags = get_flags (options);
  g_auto (GStrv) warnings = NULL;
  gboolean written =
      options->external
          ? ds_analysis_export_external (analysis, options->output, flags, options->external_location,
                                         options->external_threshold, &warnings, NULL, error)
          : ds_analysis_export (analysis, options->output, flags, &warnings, NULL, error);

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

/* Returns FALSE if --strict makes an error of it. */
static gboolean
check_clear (const InferOptions *options)
{
  g_autoptr (GString) message = g_string_new (NULL);

  if (!options->clear || !options->has_level)
    return TRUE;
  append_line (
      message, options->strict ? _ ("error: %s") : _ ("warning: %s"),
      _ ("--require judges the shapes that --clear leaves out, so the written model does not meet it. "
         "The TensorRT provider needs them in the file."));
  print_messages (message);
  return !options->strict;
}

static ExitStatus
judge_and_write (const InferOptions *options, DsAnalysis *analysis, GError **error)
{
  g_autoptr (GPtrArray) unmet =
      options->has_level ? ds_analysis_list_below (analysis, options->level) : g_ptr_array_new ();
  gboolean is_met = unmet->len == 0 && !has_errors (analysis, options->strict);
  g_autoptr (DsAnalysis) simplified = NULL;

  if (is_met && options->simplify && (simplified = ds_analysis_simplify (analysis, NULL, error)) == NULL)
    return EXIT_TROUBLE;

  g_autoptr (DsVerdict) verdict = is_met && options->verify ? verify_result (options, analysis, error) : NULL;

  /* The model is written last, since any failure must leave the output as it was. */
  if (!print_report (options, analysis, simplified, unmet, verdict, *error == NULL ? error : NULL))
    return EXIT_TROUBLE;
  print_problems (options, analysis, unmet);

  ExitStatus verified = verdict != NULL ? conclude_verdict (verdict, options->json) : EXIT_DONE;
  if (verified != EXIT_DONE && options->output != NULL)
    print_remark (_ ("Nothing is written, since the result is not verified."));
  if (*error != NULL || verified != EXIT_DONE)
    return verified;
  if (!is_met || !check_clear (options))
    return EXIT_NOT_MET;
  if (options->output != NULL)
    return write_model (options, simplified != NULL ? simplified : analysis, error) ? EXIT_DONE
                                                                                    : EXIT_TROUBLE;
  if ((options->fold || options->clear) && !options->verify)
    print_remark (_ ("--fold and --clear change the written model, and no -o was given."));
  return EXIT_DONE;
}

static DsAnalysis *
analyze (const Request *request, const InferOptions *options, GError **error)
{
  g_autoptr (DsModel) model = ds_model_open (request->model, NULL, error);
  DsAnalysis *analysis = model != NULL ? ds_analysis_new (model, request->edits, NULL, error) : NULL;

  if (analysis == NULL && options->json)
    print_json_refusal (request->edits, *error);
  if (analysis != NULL && options->review != NULL)
    options->review (model, analysis);
  return analysis;
}

ExitStatus
infer_model (const Request *request, InferOptions *options, GError **error)
{
  if (!claim_output (&options->output, error))
    return EXIT_TROUBLE;

  g_autoptr (DsAnalysis) analysis = analyze (request, options, error);
  return analysis != NULL ? judge_and_write (options, analysis, error) : EXIT_TROUBLE;
}

void
infer_options_clear (InferOptions *options)
{
  run_options_clear (&options->run);
  g_free (options->output);
  g_free (options->external_location);
}

static gboolean
on_require (const char *flag, const char *word, gpointer data, GError **error)
{
  static const char *const names[] = {
    [DS_LEVEL_RANKED] = "ranked",
    [DS_LEVEL_SYMBOLIC] = "symbolic",
    [DS_LEVEL_STATIC] = "static",
  };
  InferOptions *options = ((Request *) data)->options;

  for (DsLevel level = DS_LEVEL_RANKED; level <= DS_LEVEL_STATIC; level++)
    if (g_str_equal (word, names[level]))
      {
        options->level = MAX (options->level, level);
        options->has_level = TRUE;
        return TRUE;
      }
  return refuse_usage (error, _ ("--require takes ranked, symbolic or static, not “%s”."), word);
}

ExitStatus
run_infer (Request *request, char **arguments, GError **error)
{
  g_auto (InferOptions) options = { 0 };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, N_ ("Write the model with its shapes"),
      "OUT" },
    { "fold", 0, 0, G_OPTION_ARG_NONE, &options.fold,
      N_ ("Replace constant shape arithmetic by its values") },
    { "simplify", 0, 0, G_OPTION_ARG_NONE, &options.simplify,
      N_ ("Make every rewrite that keeps the results at all sizes") },
    { "verify", 0, 0, G_OPTION_ARG_NONE, &options.verify,
      N_ ("Run the result beside the original before it is written") },
    RUN_OPTION_ENTRIES (&options.run),
    { "clear", 0, 0, G_OPTION_ARG_NONE, &options.clear, N_ ("Write the model without value_info") },
    CALLBACK_OPTION ("require", on_require, N_ ("Fail unless all is ranked, symbolic or static"),
                     N_ ("LEVEL")),
    { "strict", 0, 0, G_OPTION_ARG_NONE, &options.strict, N_ ("Make every warning an error") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &options.json, N_ ("Report as JSON, with every tensor") },
    G_OPTION_ENTRY_NULL,
  };

  request->options = &options;
  gboolean parsed = request_parse (request, arguments, entries, NULL, error);
  request->options = NULL;
  if (parsed && !options.verify && run_options_are_given (&options.run))
    parsed = refuse_usage (error,
                           _ ("--at, --feed, --random-weights, --atol, --rtol and --timeout need --verify."));
  return parsed ? infer_model (request, &options, error) : EXIT_TROUBLE;
}
