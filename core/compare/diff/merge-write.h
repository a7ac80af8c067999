/* Writes the messages of a merged graph. A node of the first model that is put back is a "ghost". */
#pragma once

#include "compare/diff/entries.h"

typedef struct
{
  Onnx__ModelProto *proto;
  GHashTable
      *sources[2]; /* the message of a node or of a main graph's input -> what it stands for, by side */
} DsMergedProto;

/* Nothing in `arena` points into the first model. */
DsMergedProto ds_write_merged (const DsDiff *diff, DsArena *arena);
void ds_merged_proto_clear (DsMergedProto *merged);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsMergedProto, ds_merged_proto_clear)
