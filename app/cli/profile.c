/* The profile command: prints the flags that give TensorRT the range of every input. */
#include "commands.h"
#include "options.h"

#include <glib/gi18n.h>

static gboolean
find_format (const char *name, DsProfileFormat *format, GError **error)
{
  static const char *const names[] = {
    [DS_PROFILE_TRTEXEC] = "trtexec",
    [DS_PROFILE_POLYGRAPHY] = "polygraphy",
    [DS_PROFILE_ORT] = "ort",
  };

  for (*format = 0; *format < G_N_ELEMENTS (names); (*format)++)
    if (name == NULL || g_ascii_strcasecmp (name, names[*format]) == 0)
      return TRUE;
  return refuse_usage (error, _ ("--format takes trtexec, polygraphy or ort, not “%s”."), name);
}

ExitStatus
run_profile (Request *request, char **arguments, GError **error)
{
  g_auto (GStrv) ranges = NULL;
  g_autofree char *tool = NULL;
  const GOptionEntry entries[] = {
    { "range", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &ranges,
      N_ ("The sizes of a dim, or the values of an input that decides shapes"), "NAME=MIN:OPT:MAX" },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &tool, N_ ("Write for trtexec, polygraphy or ort"),
      N_ ("TOOL") },
    G_OPTION_ENTRY_NULL,
  };
  DsProfileFormat format;

  if (!request_parse (request, arguments, entries, NULL, error) || !find_format (tool, &format, error))
    return EXIT_TROUBLE;
  for (char **range = ranges; range != NULL && *range != NULL; range++)
    if (!check_name (*range, error))
      return EXIT_TROUBLE;

  const char *const none[] = { NULL };
  g_autoptr (DsModel) model = ds_model_open (request->model, NULL, error);
  g_autoptr (DsProfile) profile =
      model != NULL ? ds_profile_new (model, request->edits,
                                      ranges != NULL ? (const char *const *) ranges : none, NULL, error)
                    : NULL;
  g_auto (GStrv) warnings = NULL;
  g_autofree char *flags = profile != NULL ? ds_profile_format (profile, format, &warnings, error) : NULL;
  g_autoptr (GString) out = g_string_new (NULL);

  if (flags == NULL)
    return EXIT_TROUBLE;
  print_warnings (warnings);
  append_line (out, "%s", flags);
  return print_result (out, error) ? EXIT_DONE : EXIT_TROUBLE;
}
