/* The options of a run, which verify and infer --verify share. */
#include "run-options.h"

#include "options.h"

#include <glib/gi18n.h>
#include <math.h>

void
run_options_clear (RunOptions *options)
{
  g_strfreev (options->sizes);
  g_strfreev (options->feeds);
  g_free (options->absolute);
  g_free (options->relative);
  g_free (options->timeout);
}

gboolean
run_options_are_given (const RunOptions *options)
{
  return options->sizes != NULL || options->feeds != NULL || options->random_weights
         || options->absolute != NULL || options->relative != NULL || options->timeout != NULL;
}

/* -1 if there is no `text`. */
static gboolean
parse_amount (const char *flag, const char *text, double *amount, GError **error)
{
  char *end = NULL;

  *amount = text != NULL ? g_ascii_strtod (text, &end) : -1;
  return text == NULL || (end > text && *end == '\0' && isfinite (*amount) && *amount >= 0)
         || refuse_usage (error, _ ("%s takes a number that is 0 or more, such as 0.5, not “%s”."), flag,
                          text);
}

static gboolean
add_sizes (DsRunner *runner, const char *text, const DsAnalysis *analysis, const DsAnalysis *other,
           GError **error)
{
  if (!check_name (text, error))
    return FALSE;

  g_autoptr (DsSizes) sizes = other != NULL ? ds_sizes_parse (other, text, NULL) : NULL;
  if (sizes == NULL && (sizes = ds_sizes_parse (analysis, text, error)) == NULL)
    {
      g_prefix_error (error, "--at %s: ", text);
      return FALSE;
    }
  ds_runner_add_sizes (runner, sizes);
  return TRUE;
}

/* Both a name and a path may hold an equals sign, so the one that leaves a file after it counts. */
static gboolean
add_feed (DsRunner *runner, const char *text, GError **error)
{
  const char *sign = g_file_test (text, G_FILE_TEST_EXISTS) ? NULL : strchr (text, '=');

  for (const char *later = sign; later != NULL && !g_file_test (sign + 1, G_FILE_TEST_EXISTS);
       later = strchr (later + 1, '='))
    if (g_file_test (later + 1, G_FILE_TEST_EXISTS))
      sign = later;

  g_autofree char *input = sign != NULL ? g_strndup (text, sign - text) : NULL;
  if (!check_name (input, error))
    return FALSE;
  ds_runner_add_feed (runner, input, sign != NULL ? sign + 1 : text);
  return TRUE;
}

DsRunner *
run_options_make_runner (const RunOptions *options, const DsAnalysis *analysis, const DsAnalysis *other,
                         GError **error)
{
  g_autoptr (DsRunner) runner =
      ds_runner_new (NULL, options->random_weights ? DS_RUNNER_RANDOM_WEIGHTS : DS_RUNNER_DEFAULT);
  double absolute, relative, timeout;

  if (!parse_amount ("--atol", options->absolute, &absolute, error)
      || !parse_amount ("--rtol", options->relative, &relative, error)
      || !parse_amount ("--timeout", options->timeout, &timeout, error))
    return NULL;
  ds_runner_set_tolerance (runner, absolute, relative);
  if (timeout >= 0)
    ds_runner_set_timeout (runner, (guint) MIN (ceil (timeout), G_MAXINT));
  for (char **text = options->sizes; text != NULL && *text != NULL; text++)
    if (!add_sizes (runner, *text, analysis, other, error))
      return NULL;
  for (char **text = options->feeds; text != NULL && *text != NULL; text++)
    if (!add_feed (runner, *text, error))
      return NULL;
  return g_steal_pointer (&runner);
}

void
advise_on_run (GError *error)
{
  if (!g_error_matches (error, DS_ERROR, DS_ERROR_NO_WEIGHTS))
    return;

  g_autofree char *message = error->message;
  error->message = g_strjoin (
      " ", message, _ ("Put it beside the model, or pass --random-weights to run with stand-ins."), NULL);
}

ExitStatus
conclude_verdict (const DsVerdict *verdict, gboolean is_json)
{
  g_autoptr (GString) messages = g_string_new (NULL);
  DsOutcome outcome = ds_verdict_get_outcome (verdict);

  /* JSON holds it all, but a failure should still say why. */
  if (is_json && outcome != DS_OUTCOME_PASSED)
    append_paragraph (messages, _ ("error: %s"), ds_verdict_get_message (verdict));
  for (const char *const *note = ds_verdict_get_notes (verdict); *note != NULL; note++)
    append_line (messages, _ ("note: %s"), *note);
  if (outcome == DS_OUTCOME_UNPROVED)
    append_line (messages, _ ("note: %s"), _ ("--feed gives the model real inputs, and --at other sizes."));
  print_messages (messages);
  return outcome == DS_OUTCOME_PASSED   ? EXIT_DONE
         : outcome == DS_OUTCOME_FAILED ? EXIT_NOT_MET
                                        : EXIT_TROUBLE;
}
