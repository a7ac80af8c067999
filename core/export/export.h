/* The model that an export writes, before it is written. */
#pragma once

#include "infer/infer.h"

/* Gives the model to write in `proto`, which lives as long as `arena` and the returned analysis do. */
DsAnalysis *ds_export_prepare (const DsAnalysis *analysis, DsExportFlags flags, DsArena *arena,
                               const Onnx__ModelProto **proto, GCancellable *cancellable, GError **error);
