/* Turns messages back into a file's bytes, undoing what the pre-filter did. */
#pragma once

#include "export/content.h"

/* `proto` may share messages with `model`, and the result points into `arena`. */
DsContent *ds_encode_model (DsArena *arena, const DsModel *model, const Onnx__ModelProto *proto);
