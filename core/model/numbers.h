/* The sizes of constants, and the bit patterns of their elements. */
#pragma once

#include "model/graph.h"

/* Each is -1 if a dim is negative or the result overflows. Strings count as no bytes. */
gint64 ds_tensor_proto_count (const Onnx__TensorProto *tensor);
gint64 ds_tensor_proto_byte_size (const Onnx__TensorProto *tensor);

/* Writes one element of a plain type in the raw form, rounding a real to the nearest that the type holds. */
void ds_number_store (DsNumber number, DsElem elem, guint8 *raw, gsize index);
DsNumber ds_number_from_bits (guint64 bits, DsElem elem);
