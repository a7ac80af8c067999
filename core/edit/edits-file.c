/* The edits file: a line that gives the version, then a line for each edit. See docs/edits.md. */
#include "base/error.h"
#include "base/i18n.h"
#include "edit/syntax.h"

#include <string.h>

#define MAGIC "dimscope-edits"

enum
{
  VERSION = 1,
};

/* Windows editors write a byte order mark, and may write UTF-16. */
static char *
read_text (const char *path, GError **error)
{
  g_autofree char *bytes = NULL;
  gsize length;

  if (!g_file_get_contents (path, &bytes, &length, error))
    return NULL;
  if (g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff"))
    {
      char *converted = g_convert (bytes, (gssize) length, "UTF-8", "UTF-16", NULL, &length, NULL);

      g_free (bytes);
      bytes = converted;
    }
  if (bytes == NULL || !g_utf8_validate_len (bytes, length, NULL))
    {
      ds_bad_edit (error, _ ("This is not an edits file, or it is not saved as UTF-8."));
      return NULL;
    }
  return g_strdup (bytes + (g_str_has_prefix (bytes, "\xef\xbb\xbf") ? 3 : 0));
}

static gboolean
check_version (const char *word, const char *rest, GError **error)
{
  guint64 version;

  if (!g_str_equal (word, MAGIC) || !g_ascii_string_to_unsigned (rest, 10, 1, G_MAXUINT, &version, NULL))
    return ds_bad_edit (error, _ ("This is not an edits file: it must start with “%s”."), MAGIC " 1");
  if (version > VERSION)
    return ds_bad_edit (error, _ ("These edits are in version %u of the format. They need a newer Dimscope."),
                        (guint) version);
  return TRUE;
}

static gboolean
add_edit (DsEdits *edits, const char *word, const char *rest, GError **error)
{
  DsEditKind kind;

  return ds_edit_kind_from_flag (word, &kind, error) && ds_edits_add (edits, kind, rest, error);
}

/* On failure, `line_number` is the line at fault. */
static gboolean
add_lines (DsEdits *edits, const char *text, guint *line_number, GError **error)
{
  g_auto (GStrv) lines = g_regex_split_simple ("\r\n|\r|\n", text, 0, 0);
  gboolean has_version = FALSE;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      char *line = g_strstrip (lines[i]);
      g_autofree char *word = g_strndup (line, strcspn (line, " \t"));
      const char *rest = g_strchug (line + strlen (word));

      if (*word == '\0' || *word == '#')
        continue;
      *line_number = i + 1;
      if (!(has_version ? add_edit (edits, word, rest, error) : check_version (word, rest, error)))
        return FALSE;
      has_version = TRUE;
    }
  return has_version || check_version ("", "", error);
}

gboolean
ds_edits_load (DsEdits *edits, const char *path, GError **error)
{
  g_return_val_if_fail (edits != NULL && path != NULL, FALSE);

  g_autoptr (GError) failure = NULL;
  g_autofree char *text = read_text (path, &failure);
  g_autofree char *shown_path = g_filename_display_name (path);
  guint old_count = ds_edits_get_count (edits);
  guint line_number = 1;

  if (text != NULL && add_lines (edits, text, &line_number, &failure))
    return TRUE;
  while (ds_edits_get_count (edits) > old_count)
    ds_edits_remove (edits, ds_edits_get_count (edits) - 1);
  ds_error_blame_edit (failure, -1);
  if (text != NULL)
    g_prefix_error (&failure, "%s:%u: ", shown_path, line_number);
  else if (failure->domain == DS_ERROR)
    g_prefix_error (&failure, "%s: ", shown_path);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
ds_edits_save (const DsEdits *edits, const char *path, GError **error)
{
  g_return_val_if_fail (edits != NULL && path != NULL, FALSE);

  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, MAGIC " %d\n", VERSION);
  for (guint i = 0; i < ds_edits_get_count (edits); i++)
    {
      DsEditKind kind;
      const char *argument = ds_edits_get (edits, i, &kind);

      g_string_append_printf (text, "%s%s%s\n", ds_edit_kind_get_flag (kind), *argument != '\0' ? " " : "",
                              argument);
    }
  return g_file_set_contents (path, text->str, (gssize) text->len, error);
}
