/* dimscope-cli: reads the arguments, analyses the model, and runs one command on the analysis. */
#include "language.h"
#include "request.h"

#include <signal.h>

static ExitStatus
run (char **arguments, GError **error)
{
  g_auto (Request) request = { 0 };

  if (!request_parse (&request, arguments, error))
    return EXIT_TROUBLE;
  if (request.help != NULL)
    {
      g_autoptr (GString) help = g_string_new (request.help);

      return print_result (help, error) ? EXIT_DONE : EXIT_TROUBLE;
    }

  g_autoptr (DsModel) model = ds_model_open (request.model, NULL, error);
  if (model == NULL)
    return EXIT_TROUBLE;

  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, request.edits, NULL, error);
  if (analysis == NULL)
    return EXIT_TROUBLE;
  return request.command (&request, analysis, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  ds_language_init ();
  g_set_prgname ("dimscope-cli");

  /* A limit on file size then fails the write, which is reported and cleaned up. */
  signal (SIGXFSZ, SIG_IGN);

  ExitStatus status = run (argv + MIN (argc, 1), &error);
  return (int) (error != NULL ? print_error (error) : status);
}
