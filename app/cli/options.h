/* What the forms of the command line share.
 *
 * Every text option is declared as a file name: GLib would otherwise convert it from the locale's character
 * set, and so refuse all but ASCII in the C locale that containers have. */
#pragma once

#include "request.h"

/* An option whose function gets the Request. */
#define CALLBACK_OPTION(name, function, help, argument)                                                      \
  {                                                                                                          \
    name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, function, help, argument                         \
  }

/* A context whose callbacks get `data`. */
GOptionContext *options_new (const char *usage, const char *summary, const GOptionEntry *entries,
                             gpointer data);

/* Returns the arguments that are not options, or NULL: with `error` set, or else the request's help. */
char **options_parse (GOptionContext *context, Request *request, char **arguments, GError **error);

/* Sets a usage error, and returns FALSE. */
gboolean refuse_usage (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

gboolean add_edit (Request *request, DsEditKind kind, const char *text, GError **error);

/* Refuses what cannot be a name in a model. It accepts NULL. */
gboolean check_name (const char *name, GError **error);
