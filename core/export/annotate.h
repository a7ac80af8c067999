/* Writes what an analysis knows into a copy of its model's messages. */
#pragma once

#include "infer/infer.h"

/* How the copy differs from the model. */
typedef struct
{
  GPtrArray *inputs;             /* filled with each input of the model whose type changed, unless NULL */
  guint added, changed, removed; /* types of other tensors */
  guint sorted;                  /* graphs whose nodes were out of order */
} DsAnnotationCounts;

/* The copy lives in `arena`. With `clear` it has no value_info. */
const Onnx__ModelProto *ds_annotate (const DsAnalysis *analysis, DsArena *arena, gboolean clear,
                                     DsAnnotationCounts *counts);
