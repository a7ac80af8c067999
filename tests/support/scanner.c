/* Reads the words of a sketch or a formula. */
#include "scanner.h"

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '.' || (guchar) c >= 0x80;
}

char
scan_peek (Scanner *scanner)
{
  while (g_ascii_isspace (*scanner->at) || *scanner->at == '#')
    scanner->at = *scanner->at == '#' ? strchrnul (scanner->at, '\n') : scanner->at + 1;
  return *scanner->at;
}

gboolean
scan (Scanner *scanner, const char *token)
{
  if (scan_peek (scanner) != token[0])
    return FALSE;

  gsize length = strlen (token);
  if (strncmp (scanner->at, token, length) != 0)
    return FALSE;
  if (is_word_character (token[length - 1]) && is_word_character (scanner->at[length]))
    return FALSE;
  scanner->at += length;
  return TRUE;
}

gboolean
scan_sees (Scanner scanner, const char *token)
{
  return scan (&scanner, token);
}

static const char *
find_closing_quote (const Scanner *scanner, const char *opening)
{
  const char *end = opening + 1;

  for (; *end != '"'; end += end[0] == '\\' && end[1] != '\0' ? 2 : 1)
    if (*end == '\0')
      scan_fail (scanner, "a closing quote");
  return end;
}

static const char *
scan_quoted (Scanner *scanner)
{
  const char *end = find_closing_quote (scanner, scanner->at);
  g_autofree char *escaped = g_strndup (scanner->at + 1, end - scanner->at - 1);
  g_autofree char *text = g_strcompress (escaped);

  scanner->at = end + 1;
  return g_string_chunk_insert (scanner->names, text);
}

const char *
scan_name (Scanner *scanner)
{
  char first = scan_peek (scanner);
  const char *start = scanner->at;

  if (first == '"')
    return scan_quoted (scanner);
  if (!is_word_character (first) || g_ascii_isdigit (first) || first == '.')
    return NULL;
  while (is_word_character (*scanner->at))
    scanner->at++;
  return g_string_chunk_insert_len (scanner->names, start, scanner->at - start);
}

const char *
scan_until (Scanner *scanner, const char *stops)
{
  int depth = 0;

  scan_peek (scanner);
  const char *start = scanner->at;
  for (; *scanner->at != '\0' && (depth > 0 || strchr (stops, *scanner->at) == NULL); scanner->at++)
    if (*scanner->at == '"')
      scanner->at = find_closing_quote (scanner, scanner->at);
    else
      depth += (strchr ("([", *scanner->at) != NULL) - (strchr (")]", *scanner->at) != NULL);
  return g_strchomp (g_string_chunk_insert_len (scanner->names, start, scanner->at - start));
}

void
scan_fail (const Scanner *scanner, const char *expected)
{
  g_printerr ("Malformed text: expected %s at \"%.60s\"\n", expected, scanner->at);
  exit (EXIT_FAILURE);
}

void
expect (Scanner *scanner, const char *token)
{
  if (!scan (scanner, token))
    scan_fail (scanner, token);
}

const char *
expect_name (Scanner *scanner)
{
  const char *name = scan_name (scanner);

  if (name == NULL)
    scan_fail (scanner, "a name");
  return name;
}

gboolean
scan_more (Scanner *scanner, const char *closing)
{
  if (scan_peek (scanner) == '\0')
    scan_fail (scanner, closing);
  scan (scanner, ",");
  return !scan (scanner, closing);
}
