/* Prepares a file for protobuf-c, which on its own would load every weight, overflow the stack on deep
 * nesting, cut strings at a NUL, and lose fields when it merges a message that comes in parts. */
#pragma once

#include "model/graph.h"

/* A ModelProto in which large fields are stashed (stash.h), strings are escaped (text.h), and no singular
 * message occurs twice. */
GBytes *ds_filter_model (const DsSource *source, DsNodeSpan *nodes, GCancellable *cancellable,
                         GError **error);

/* Joins the parts of each singular message, as protobuf defines. `bytes` must be well framed. */
GByteArray *ds_merge_model (const GByteArray *bytes);
