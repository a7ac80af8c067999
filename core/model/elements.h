/* Any range of a dense constant's elements, from whichever field or file holds them. Any thread may read. */
#pragma once

#include "model/graph.h"

typedef struct DsElements DsElements;

/* Reads nothing yet, but fails if the data is absent or cannot fit the dims. `name` is for messages. The
 * result must not outlive `model` or `tensor`. */
DsElements *ds_elements_open (const DsModel *model, const Onnx__TensorProto *tensor, const char *name,
                              GError **error);
void ds_elements_free (DsElements *elements);

/* Reads bytes of the raw form: little-endian, with types below 8 bits packed. Not for strings. */
gboolean ds_elements_read (DsElements *elements, gint64 offset, gsize size, guint8 *raw, GError **error);

/* Appends a GBytes for each string. */
gboolean ds_elements_read_strings (DsElements *elements, gint64 first, gsize count, GPtrArray *strings,
                                   GError **error);

/* Sets DS_ERROR_NOT_A_MODEL, and returns FALSE. */
gboolean ds_fail_damaged_constant (const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsElements, ds_elements_free)
