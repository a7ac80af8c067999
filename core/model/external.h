/* External data: the files beside a model that hold its weights. */
#pragma once

#include "model/graph.h"

/* Where in its data file a tensor is. The length is -1 if not stated. FALSE if either is malformed. */
gboolean ds_tensor_proto_get_range (const Onnx__TensorProto *tensor, gint64 *offset, gint64 *length);

/* Fails with DS_ERROR_EXPORT if the text of `location` leads out of the model's folder. */
gboolean ds_external_check (const char *location, GError **error);

/* The absolute path of `location` beside the model at `model_path`. The file need not exist. */
char *ds_external_path (const char *model_path, const char *location);

/* Likewise, but fails with DS_ERROR_EXPORT if it leads out of that folder, by its text or through a link. */
char *ds_external_resolve (const char *model_path, const char *location, GError **error);

/* Fails with G_IO_ERROR_NOT_FOUND if the file is absent, as it is for a model that has no path. */
DsSource *ds_external_open (const DsModel *model, const char *location, GError **error);
