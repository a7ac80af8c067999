/* Keeps a rewritten model clear of a fault of ONNX Runtime: it skips a Cast that only Casts to bool read,
 * also one that truncates, so that 0.5 becomes true. */
#pragma once

#include "infer/infer.h"

/* Puts an Abs after each such Cast that had other readers in the model as it was opened. Takes `analysis`,
 * which may be NULL, and gives it back if there is none. */
DsAnalysis *ds_shield_truncations (DsAnalysis *analysis, GCancellable *cancellable, GError **error);
