/* JSON is appended as text, one record a line, since a tree of nodes for 20,000 tensors takes longer to build
 * than their shapes take to infer. */
#pragma once

#include <glib.h>

/* Appends `before` as it is, and then `text` as a string, or null. */
void append_string (GString *out, const char *before, const char *text);

/* Starts the line of an item or a member, with a comma unless it is the first. */
void start_entry (GString *out);
