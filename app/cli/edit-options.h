/* The flags of the edits, which come from the library's table. */
#pragma once

#include <glib.h>

/* The context's callbacks must get a Request. */
void add_edit_options (GOptionContext *context);

/* Each flag with an example, in columns, for the program's help. */
char *format_edit_examples (void);
