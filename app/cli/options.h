/* What the forms of the command line share.
 *
 * Every text option is declared as a file name: GLib would otherwise convert it from the locale's character
 * set, and so refuse all but ASCII in the C locale that containers have. */
#pragma once

#include "request.h"

/* A context whose callbacks get `data`. */
GOptionContext *options_new (const char *usage, const char *summary, const GOptionEntry *entries,
                             gpointer data);

/* Returns the arguments that are not options, or NULL with `error` set. With --help, sets request->help. */
char **options_parse (GOptionContext *context, Request *request, char **arguments, GError **error);

/* Sets a usage error, and returns FALSE. */
gboolean refuse_usage (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

gboolean add_edit (Request *request, DsEditKind kind, const char *text, GError **error);

/* The flags of ONNX Runtime's scripts. */
gboolean is_inference_script_form (char **arguments);
gboolean is_fixing_script_form (char **arguments);
gboolean parse_inference_script_form (Request *request, char **arguments, GError **error);
gboolean parse_fixing_script_form (Request *request, char **arguments, GError **error);
