/* Builds a model of its own from a slice. */
#pragma once

#include "export/scrub.h"
#include "export/slice.h"

typedef struct
{
  const Onnx__ModelProto *proto;
  const Onnx__NodeProto *target; /* NULL if that was a call, which is inlined */
  DsScrubCounts counts;
} DsReproducer;

/* Its messages live in `arena`, and borrow from the slice's model. */
DsReproducer ds_reproducer_build (const DsSlice *slice, DsArena *arena, gboolean anonymize);
