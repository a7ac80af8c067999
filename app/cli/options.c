/* Runs GLib's option parser for every form of the command line. */
#include "config.h"

#include "options.h"

#include <glib/gi18n.h>

GOptionContext *
options_new (const char *usage, const char *summary, const GOptionEntry *entries, gpointer data)
{
  GOptionContext *context = g_option_context_new (usage);
  GOptionGroup *group = g_option_group_new ("main", "", "", data, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, entries);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, summary);

  /* GLib's own --help would neither notice a failed write nor keep to UTF-8. */
  g_option_context_set_help_enabled (context, FALSE);
  return context;
}

/* Polygraphy lists shapes as separate arguments, each such as a:[1,3]. */
static void
add_arguments (GStrvBuilder *builder, char **arguments)
{
  gboolean lists_shapes = FALSE;

  for (char **word = arguments; *word != NULL; word++)
    {
      gboolean is_shape = **word != '-' && g_pattern_match_simple ("*:[*]", *word);

      if (lists_shapes && is_shape)
        g_strv_builder_add (builder, "--shape");
      g_strv_builder_add (builder, *word);
      lists_shapes = is_shape && (lists_shapes || (word > arguments && g_str_equal (word[-1], "--shape")));
    }
}

char **
options_parse (GOptionContext *context, Request *request, char **arguments, GError **error)
{
  gboolean help = FALSE;
  char **operands = NULL;
  const GOptionEntry entries[] = {
    { "help", 'h', 0, G_OPTION_ARG_NONE, &help, N_ ("Show this help") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add (builder, g_get_prgname ());
  add_arguments (builder, arguments);
  g_auto (GStrv) words = g_strv_builder_end (builder);

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &words, error))
    return NULL;
  if (help)
    {
      request->help = g_option_context_get_help (context, TRUE, NULL);
      g_strfreev (operands);
      return NULL;
    }
  return operands != NULL ? operands : g_new0 (char *, 1);
}

gboolean
refuse_usage (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
add_edit (Request *request, DsEditKind kind, const char *text, GError **error)
{
  if (text != NULL && !g_utf8_validate (text, -1, NULL))
    return refuse_usage (error, _ ("The argument of --%s is not UTF-8 text."), ds_edit_kind_get_flag (kind));
  return ds_edits_add (request->edits, kind, text, error);
}

gboolean
check_name (const char *name, GError **error)
{
  return name == NULL || g_utf8_validate (name, -1, NULL)
         || refuse_usage (error, _ ("The name is not UTF-8 text."));
}
