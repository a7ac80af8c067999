/* Makes a model write down its own shapes, in one list of numbers. The runtime need not keep the tensors for
 * that, and the list also reaches into branches, loops and functions. */
#pragma once

#include "compare/run/sample.h"

#define DS_SHAPE_LOG "dimscope.log"

/* Whether the shapes in `graph` can be logged: not those of a Scan or a SequenceMap. */
gboolean ds_shape_log_reaches (const DsGraph *graph);

/* Adds the nodes that compute DS_SHAPE_LOG for the set `tensors`. The graphs of `proto`, and their nodes,
 * must be copies that may be changed. */
void ds_shape_log_add (DsArena *arena, const DsModel *model, Onnx__ModelProto *proto, GHashTable *tensors);

/* Called for each entry, and so once for each trip of a loop. */
typedef void (*DsShapeVisit) (const DsTensor *tensor, int rank, const gint64 *dims, gpointer data);

void ds_shape_log_read (const DsModel *model, const DsSample *log, DsShapeVisit visit, gpointer data);
