/* Makes text safe for a terminal, and writes it. */
#include "output.h"

#include <dimscope/dimscope.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean
is_control_character (gunichar c)
{
  gboolean reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);

  return c < 0x20 || (c >= 0x7f && c < 0xa0) || reorders_text;
}

static void
append_printable (GString *out, const char *text, const char *line_break)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (c == '\n')
        g_string_append (out, line_break);
      else if (is_control_character (c))
        g_string_append_printf (out, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
}

char *
make_printable (const char *text)
{
  GString *out = g_string_new (NULL);

  append_printable (out, text, "\\n");
  return g_string_free (out, FALSE);
}

G_GNUC_PRINTF (3, 0)
static void
append_formatted (GString *out, const char *line_break, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);

  append_printable (out, text, line_break);
  g_string_append_c (out, '\n');
}

void
append_line (GString *out, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  append_formatted (out, "\\n", format, arguments);
  va_end (arguments);
}

void
append_paragraph (GString *out, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  append_formatted (out, "\n  ", format, arguments);
  va_end (arguments);
}

static gboolean is_stdout_taken;

/* /dev/stdout and its like are links, which a plain name of the same file is not. */
static gboolean
leads_to_stdout (const char *path)
{
  struct stat file, out;

  return g_file_test (path, G_FILE_TEST_IS_SYMLINK) && stat (path, &file) == 0
         && fstat (STDOUT_FILENO, &out) == 0 && file.st_dev == out.st_dev && file.st_ino == out.st_ino;
}

gboolean
claim_output (char **path, GError **error)
{
  if (g_strcmp0 (*path, "") == 0)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("The output must be the path of a file, or “-” for standard output."));
      return FALSE;
    }
  if (*path == NULL || (!g_str_equal (*path, "-") && !leads_to_stdout (*path)))
    return TRUE;
  if (isatty (STDOUT_FILENO))
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                           _ ("A model is not written to a terminal. Send it to a file or a pipe."));
      return FALSE;
    }
  is_stdout_taken = TRUE;
  g_free (*path);
  *path = g_strdup ("-");
  return TRUE;
}

gboolean
print_result (const GString *text, GError **error)
{
  if (is_stdout_taken)
    print_messages (text);
  if (is_stdout_taken || (fwrite (text->str, 1, text->len, stdout) == text->len && fflush (stdout) == 0))
    return TRUE;

  int code = errno;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot write to standard output: %s"),
               g_strerror (code));
  return FALSE;
}

void
print_messages (const GString *text)
{
  fputs (text->str, stderr);
}

void
print_warnings (char **warnings)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; warnings != NULL && *warnings != NULL; warnings++)
    append_line (text, _ ("warning: %s"), *warnings);
  print_messages (text);
}

ExitStatus
print_error (const GError *error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_refusal = g_error_matches (error, DS_ERROR, DS_ERROR_REFUSED);

  /* Only a refusal has details. In any other error, a line break is part of a name. */
  (is_refusal ? append_paragraph : append_line) (text, _ ("error: %s"), error->message);
  if (error->domain == G_OPTION_ERROR)
    append_line (text, "  %s", _ ("Run dimscope-cli --help for the usage."));
  print_messages (text);
  return is_refusal ? EXIT_NOT_MET : EXIT_TROUBLE;
}
