/* The types to write for the tensors of an analysis. */
#pragma once

#include "infer/infer.h"

typedef struct DsTypeWriter DsTypeWriter;

/* Messages go to `arena`. */
DsTypeWriter *ds_type_writer_new (const DsAnalysis *analysis, DsArena *arena);
void ds_type_writer_free (DsTypeWriter *writer);

/* Each returns `old`, which may be NULL, if that already says the same or nothing better is known. */

/* What inference found. */
Onnx__TypeProto *ds_type_writer_inferred (DsTypeWriter *writer, const DsTensor *tensor, Onnx__TypeProto *old);

/* The inferred type and rank, without dims, where `old` does not go that far. */
Onnx__TypeProto *ds_type_writer_ranked (DsTypeWriter *writer, const DsTensor *tensor, Onnx__TypeProto *old);

/* What the file or the user states, with the edits applied but not what the nodes need of it. */
Onnx__TypeProto *ds_type_writer_stated (DsTypeWriter *writer, const DsTensor *tensor, Onnx__TypeProto *old);

/* `old` without its shape. */
Onnx__TypeProto *ds_type_writer_unshaped (DsTypeWriter *writer, Onnx__TypeProto *old);

/* Replaces the `dimscope.define.` metadata of `model` with what the types so far need. */
void ds_type_writer_define (DsTypeWriter *writer, Onnx__ModelProto *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsTypeWriter, ds_type_writer_free)
