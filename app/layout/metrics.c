/* Estimates the width of text. What turns out wider is ellipsized when it is drawn. */
#include "metrics.h"

double
ds_font_get_size (DsFont font)
{
  return font == DS_FONT_TITLE ? 14 : 12;
}

static double
guess_ems (gunichar c)
{
  if (g_utf8_strchr ("⌈⌉⌊⌋", -1, c) != NULL)
    return 0.54;
  if (g_utf8_strchr ("·₀₁₂₃₄₅₆₇₈₉", -1, c) != NULL)
    return 0.42;
  return g_unichar_iswide (c) || !g_unichar_isalpha (c) ? 1.05 : 0.7;
}

double
ds_metrics_measure (const DsMetrics *metrics, DsFont font, const char *text)
{
  double width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (c < G_N_ELEMENTS (metrics->advances[font]))
        width += metrics->advances[font][c];
      else if (!g_unichar_iszerowidth (c))
        width += ds_font_get_size (font) * guess_ems (c);
    }
  return width;
}

char *
ds_text_shorten (const char *text, glong most)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  glong length = g_utf8_strlen (valid, -1);

  if (length <= most)
    return g_steal_pointer (&valid);

  g_autofree char *head = g_utf8_substring (valid, 0, most / 2);
  return g_strconcat (head, "…", g_utf8_offset_to_pointer (valid, length - (most - 1) / 2), NULL);
}
