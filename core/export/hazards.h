/* True shapes that would do harm if they were written as they are. */
#pragma once

#include "infer/infer.h"

/* onnx.checker infers shapes by the specification, and refuses a number or a rank that differs from its own.
 * This is the analysis without all that may differ, or NULL if there is nothing to fear. */
DsAnalysis *ds_infer_undisputed (const DsAnalysis *analysis);

/* `undisputed` may be NULL. What the file already declares is never in dispute. */
gboolean ds_rank_is_disputed (const DsAnalysis *undisputed, const DsTensor *tensor, int rank);
gboolean ds_size_is_disputed (const DsAnalysis *undisputed, const DsTensor *tensor, int axis, gint64 size);

/* Whether ONNX Runtime miscomputes the tensor if it can tell that an input's memory would fit it. */
gboolean ds_is_spoiled_in_place (const DsTensor *tensor);
