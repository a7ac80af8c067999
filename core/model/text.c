/* Escapes the bytes of a file's strings that are not valid UTF-8. */
#include "model/text.h"

#include <string.h>

#define MARK "\xef\xbf\xbd"
#define MARK_LENGTH (sizeof MARK - 1)
#define ESCAPE_LENGTH (MARK_LENGTH + 2)

/* Whether every byte is from 1 to 127. Most of a model is such names, so it takes eight at a time. */
static gboolean
is_ascii (const guint8 *bytes, gsize length)
{
  const guint64 ones = G_MAXUINT64 / 0xff;
  guint64 seen = 0;
  guint64 word;
  gsize i = 0;

  for (; i + sizeof word <= length; i += sizeof word)
    {
      memcpy (&word, bytes + i, sizeof word);
      seen |= word | (word - ones);
    }
  if (length >= sizeof word)
    {
      memcpy (&word, bytes + length - sizeof word, sizeof word);
      seen |= word | (word - ones);
      i = length;
    }
  for (; i < length; i++)
    seen |= bytes[i] | (guint8) (bytes[i] - 1);
  return (seen & ones * 0x80) == 0;
}

static gboolean
starts_escape (const char *text, gsize length)
{
  return length >= ESCAPE_LENGTH && memcmp (text, MARK, MARK_LENGTH) == 0
         && g_ascii_isxdigit (text[MARK_LENGTH]) && g_ascii_isxdigit (text[MARK_LENGTH + 1]);
}

/* The length of the first character, or 0 if its first byte needs escaping. */
static gsize
clean_character_length (const char *text, gsize length)
{
  gsize size = (guchar) g_utf8_skip[(guchar) text[0]];

  return size <= length && g_utf8_validate_len (text, size, NULL) && !starts_escape (text, length) ? size : 0;
}

gboolean
ds_text_is_clean (const guint8 *bytes, gsize length)
{
  if (is_ascii (bytes, length))
    return TRUE;
  for (gsize i = 0, size; i < length; i += size)
    {
      size = clean_character_length ((const char *) bytes + i, length - i);
      if (size == 0)
        return FALSE;
    }
  return TRUE;
}

GString *
ds_text_escape (const guint8 *bytes, gsize length)
{
  GString *text = g_string_sized_new (length);

  for (gsize i = 0; i < length;)
    {
      const char *rest = (const char *) bytes + i;
      gsize size = clean_character_length (rest, length - i);

      if (size > 0)
        g_string_append_len (text, rest, (gssize) size);
      else
        g_string_append_printf (text, MARK "%02X", bytes[i]);
      i += MAX (size, 1);
    }
  return text;
}

GString *
ds_text_unescape (const char *text, gsize length)
{
  if (memchr (text, MARK[0], length) == NULL)
    return NULL;

  GString *bytes = g_string_sized_new (length);
  for (gsize i = 0; i < length;)
    if (starts_escape (text + i, length - i))
      {
        const char *hex = text + i + MARK_LENGTH;

        g_string_append_c (bytes,
                           (char) (g_ascii_xdigit_value (hex[0]) * 16 + g_ascii_xdigit_value (hex[1])));
        i += ESCAPE_LENGTH;
      }
    else
      g_string_append_c (bytes, text[i++]);
  return bytes;
}
