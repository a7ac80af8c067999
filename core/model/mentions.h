/* Finds the tensors that a model names outside its nodes: in quantization_annotation and training_info. */
#pragma once

#include "model/graph.h"

/* Sets `is_mentioned` and `is_trained`. `tensors` holds those of `graph`, by name. */
void ds_mark_mentions (const Onnx__ModelProto *model, const Onnx__GraphProto *graph, GHashTable *tensors);
