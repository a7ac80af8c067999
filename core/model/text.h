/* A file's strings may hold any bytes, but a loaded model's are valid UTF-8. Each byte that is not, or is
 * NUL, becomes U+FFFD and two hex digits. Different strings stay different, and export undoes it. */
#pragma once

#include <glib.h>

/* Whether the bytes are their own escaped form. */
gboolean ds_text_is_clean (const guint8 *bytes, gsize length);
GString *ds_text_escape (const guint8 *bytes, gsize length);

/* NULL if `text` stands for itself. */
GString *ds_text_unescape (const char *text, gsize length);
