/* Where the elements of a constant are. */
#pragma once

#include "model/graph.h"
#include "model/stash.h"

/* The field that holds the elements of a type when they are not raw. */
typedef struct
{
  DsPayloadField number;
  gint64 count; /* of the values that are in memory */
  gint64 expected;
  int least_size, most_size; /* of one value in the file */
  int width;                 /* of one value in the raw form */
} DsTypedField;

DsTypedField ds_tensor_proto_get_typed_field (const Onnx__TensorProto *tensor);

/* The bit pattern of a value that is in memory. Not for strings. */
guint64 ds_typed_field_get_bits (const Onnx__TensorProto *tensor, DsPayloadField field, gint64 index);

/* For inline data. Stashed varints are not counted, which would mean reading them: only their size is. */
gboolean ds_tensor_proto_has_right_length (const Onnx__TensorProto *tensor);

/* Finds the place in the source file that holds exactly the raw form of a large constant, if one does. */
gboolean ds_tensor_proto_find_stashed (const Onnx__TensorProto *tensor, gint64 *offset);

/* Gives a tensor that has no elements these, in their raw form, without keeping them in memory. */
gboolean ds_tensor_proto_stash (Onnx__TensorProto *tensor, DsArena *arena, DsSource *source,
                                const guint8 *raw, GError **error);
