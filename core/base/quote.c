/* Text from a model or a file name, on its way into a sentence or a shell command. */
#include "base/quote.h"

#include <dimscope/edits.h>

const char *
ds_quote_line (DsArena *arena, const char *text)
{
  if (text == NULL || strchr (text, '\n') == NULL)
    return text;

  g_autoptr (GString) line = g_string_new (text);
  g_string_replace (line, "\n", "\\n", 0);
  return ds_arena_strdup (arena, line->str);
}

/* The length of the first character, or 0 if it is not UTF-8, or a terminal would obey or hide it. */
static gsize
measure_visible (const char *text)
{
  gunichar c = g_utf8_get_char_validated (text, -1);

  return g_unichar_validate (c) && g_unichar_isprint (c) ? (gsize) (g_utf8_next_char (text) - text) : 0;
}

char *
ds_quote_word (const char *text)
{
  g_autoptr (GString) spelt = g_string_new (NULL);
  gboolean is_visible = TRUE;

  for (const char *at = text; *at != '\0';)
    {
      gsize length = measure_visible (at);

      if (length == 0 || *at == '\\' || *at == '\'')
        g_string_append_printf (spelt, "\\0%03o", (guchar) *at);
      else
        g_string_append_len (spelt, at, (gssize) length);
      is_visible &= length > 0;
      at += MAX (length, 1);
    }
  if (is_visible)
    return g_shell_quote (text);

  /* Not every shell knows $'...', so that serves only for the last line breaks, which $(...) drops. */
  GString *word = g_string_new (NULL);
  g_string_printf (word, "\"$(printf %%b '%s')\"", spelt->str);
  for (const char *end = text + strlen (text); end > text && end[-1] == '\n'; end--)
    g_string_append (word, "$'\\n'");
  return g_string_free (word, FALSE);
}

char *
ds_quote_argument (const char *text)
{
  static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,:/=";

  g_return_val_if_fail (text != NULL, NULL);
  return *text != '\0' && text[strspn (text, harmless)] == '\0' ? g_strdup (text) : ds_quote_word (text);
}

static gboolean
leaves_bracket_open (const char *text)
{
  int depth = 0;

  for (; *text != '\0'; text++)
    depth += (*text == '[' || *text == '(') - (*text == ']' || *text == ')');
  return depth > 0;
}

char *
ds_quote_name (const char *name)
{
  g_autofree char *stripped = g_strstrip (g_strdup (name));
  const char *quote = strchr (name, '\'') != NULL ? "\"" : "'";

  if (g_str_equal (stripped, name) && strpbrk (name, ",'\"") == NULL && !leaves_bracket_open (name))
    return g_steal_pointer (&stripped);
  return g_strconcat (quote, name, quote, NULL);
}
