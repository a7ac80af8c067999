/* Where the elements of a constant are. */
#pragma once

#include "model/graph.h"

/* Finds the place in the source file that holds exactly the raw form of a large constant, if one does. */
gboolean ds_tensor_proto_find_stashed (const Onnx__TensorProto *tensor, gint64 *offset);
