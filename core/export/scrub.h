/* Makes the names, constants and attributes of a reproducer afresh, so that nothing slips into it. */
#pragma once

#include "model/graph.h"

typedef struct DsScrubber DsScrubber;

/* What has gone through a scrubber. */
typedef struct
{
  guint constants, numbers; /* kept, and their elements */
  guint blanked;            /* constants and attributes whose contents were left out */
} DsScrubCounts;

DsScrubber *ds_scrubber_new (const DsModel *model, DsArena *arena, gboolean anonymize);
void ds_scrubber_free (DsScrubber *scrubber);
DsScrubCounts ds_scrubber_get_counts (const DsScrubber *scrubber);

/* When anonymising, `kind` and a number, which is the same for the same name. Otherwise `name`. */
char *ds_scrub_name (DsScrubber *scrubber, const char *kind, const char *name);

/* Unique in the whole model, since tensors move out of functions and subgraphs. "" for NULL. */
char *ds_scrub_tensor_name (DsScrubber *scrubber, const DsTensor *tensor);

/* With the names of its dims scrubbed. NULL for NULL. */
Onnx__TypeProto *ds_scrub_type (DsScrubber *scrubber, const Onnx__TypeProto *type);

/* Without `keep`, or if it is large, the result refers to a data file that does not exist. */
Onnx__TensorProto *ds_scrub_constant (DsScrubber *scrubber, const Onnx__TensorProto *constant, gboolean keep);
Onnx__SparseTensorProto *ds_scrub_sparse (DsScrubber *scrubber, const Onnx__SparseTensorProto *sparse);

/* A constant from numbers. */
Onnx__TensorProto *ds_scrub_numbers (DsScrubber *scrubber, DsElem elem, int rank, const gint64 *dims,
                                     const DsNumber *numbers);

/* The node's operator and attributes, in which graphs are still the model's. With `keep_value`, a Constant
 * keeps its contents. */
Onnx__NodeProto *ds_scrub_node (DsScrubber *scrubber, const DsNode *node, gboolean keep_value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsScrubber, ds_scrubber_free)
