/* Appends the pieces of JSON. */
#include "json-text.h"

#include "output.h"

static gboolean
needs_no_escape (char c)
{
  return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

static const char *
append_special_character (GString *out, const char *at)
{
  gunichar c = g_utf8_get_char (at);

  if (c == '"' || c == '\\' || c == '\n')
    g_string_append_printf (out, "\\%c", c == '\n' ? 'n' : *at);
  else if (is_control_character (c))
    g_string_append_printf (out, "\\u%04x", c);
  else
    g_string_append_unichar (out, c);
  return g_utf8_next_char (at);
}

void
append_string (GString *out, const char *before, const char *text)
{
  g_string_append (out, before);
  if (text == NULL)
    {
      g_string_append (out, "null");
      return;
    }
  g_string_append_c (out, '"');
  while (*text != '\0')
    {
      const char *end = text;

      while (needs_no_escape (*end))
        end++;
      g_string_append_len (out, text, end - text);
      text = *end != '\0' ? append_special_character (out, end) : end;
    }
  g_string_append_c (out, '"');
}

void
start_entry (GString *out)
{
  g_string_append (out, strchr ("[{", out->str[out->len - 1]) != NULL ? "\n  " : ",\n  ");
}
