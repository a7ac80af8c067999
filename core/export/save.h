/* Writes a model's messages to a file, and its external data beside it. */
#pragma once

#include "export/relocate.h"

/* `proto` may share messages with `model`. `relocation` may be NULL. The model and its data files take their
 * places together, or not at all. Sentences for the user go to `warnings`. */
gboolean ds_save (const DsModel *model, const Onnx__ModelProto *proto, const char *path,
                  const DsRelocation *relocation, GStrvBuilder *warnings, GCancellable *cancellable,
                  GError **error);

/* Tensors in external data keep their references. */
GBytes *ds_save_to_bytes (const DsModel *model, const Onnx__ModelProto *proto, GCancellable *cancellable,
                          GError **error);

/* For a file without weights: fails if `path` is the model's own file or its external data. */
gboolean ds_save_check_apart (const DsModel *model, const char *path, GError **error);
