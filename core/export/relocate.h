/* Moves constants to external data. */
#pragma once

#include "export/content.h"

typedef struct
{
  const char *location; /* NULL for a file each */
  gint64 threshold;
  gboolean is_requested; /* then initializers move, external ones too; otherwise any inline constant does */
  GHashTable *emptied;   /* if not NULL, just the constants in the data files with these locations move */
} DsRelocation;

/* Returns a copy of `proto` that refers to new data files, which it adds to `planned` as location ->
 * DsContent. External constants whose data is absent stay as they are. */
const Onnx__ModelProto *ds_relocate (DsArena *arena, const DsModel *model, const Onnx__ModelProto *proto,
                                     DsRelocation relocation, GHashTable *planned);
