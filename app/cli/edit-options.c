/* The flags of the edits, which come from the library's table. */
#include "config.h"

#include "edit-options.h"
#include "options.h"

#include <glib/gi18n.h>

enum
{
  N_COLUMNS = 2,
  COLUMN_WIDTH = 34,
};

static gboolean
on_edit (const char *flag, const char *text, gpointer request, GError **error)
{
  DsEditKind kind;

  return ds_edit_kind_from_flag (flag, &kind, error) && add_edit (request, kind, text, error);
}

static gboolean
on_edits_file (const char *flag, const char *path, gpointer data, GError **error)
{
  const Request *request = data;

  return ds_edits_load (request->edits, path, error);
}

void
add_edit_options (GOptionContext *context)
{
  guint count = ds_edit_count_kinds ();
  g_autofree GOptionEntry *entries = g_new0 (GOptionEntry, count + 2);

  for (DsEditKind kind = 0; kind < count; kind++)
    {
      const char *example = ds_edit_kind_get_text (kind, DS_EDIT_TEXT_EXAMPLE);

      entries[kind] = (GOptionEntry){
        .long_name = ds_edit_kind_get_flag (kind),
        .flags = example != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
        .arg = G_OPTION_ARG_CALLBACK,
        .arg_data = on_edit,
        .description = ds_edit_kind_get_text (kind, DS_EDIT_TEXT_SUMMARY),
        .arg_description = example,
      };
    }
  entries[count] = (GOptionEntry){
    .long_name = "edits",
    .flags = G_OPTION_FLAG_FILENAME,
    .arg = G_OPTION_ARG_CALLBACK,
    .arg_data = on_edits_file,
    .description = N_ ("Replay edits saved from the window"),
    .arg_description = N_ ("FILE"),
  };
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

char *
format_edit_examples (void)
{
  GString *text = g_string_new (NULL);

  for (DsEditKind kind = 0; kind < ds_edit_count_kinds (); kind++)
    {
      g_autofree char *cell = g_strjoin (" ", ds_edit_kind_get_flag (kind),
                                         ds_edit_kind_get_text (kind, DS_EDIT_TEXT_EXAMPLE), NULL);
      gboolean ends_line = kind % N_COLUMNS == N_COLUMNS - 1;

      g_string_append_printf (text, "  --%-*s%s", ends_line ? 0 : COLUMN_WIDTH, cell, ends_line ? "\n" : "");
    }
  return g_string_free (g_string_append (text, "  --edits FILE"), FALSE);
}
