/* Lists of sentences for the user. */
#pragma once

#include "base/i18n.h"

G_GNUC_PRINTF (2, 3)
static inline void
ds_sentences_add (GStrvBuilder *sentences, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_strv_builder_add (sentences, sentence);
}
