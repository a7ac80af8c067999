/* Text from a model or a file name, on its way into a sentence or a shell command. */
#pragma once

#include "base/arena.h"

/* `text` with its line breaks spelt out, or `text` itself if it has none. It may be NULL. */
const char *ds_quote_line (DsArena *arena, const char *text);

/* As ds_quote_argument(), but in quotes even if it needs none. */
char *ds_quote_word (const char *text);

/* `name` as the left side of NAME=VALUE in a list: in quotes if it would not be read back without. */
char *ds_quote_name (const char *name);
