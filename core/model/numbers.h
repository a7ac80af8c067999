/* The sizes of constants, and the bit patterns of their elements. */
#pragma once

#include "model/graph.h"

/* Each is -1 if a dim is negative or the result overflows. Strings count as no bytes. */
gint64 ds_tensor_proto_count (const Onnx__TensorProto *tensor);
gint64 ds_tensor_proto_byte_size (const Onnx__TensorProto *tensor);

/* For a plain type. A real is rounded to the nearest that the type holds. */
guint64 ds_number_to_bits (DsNumber number, DsElem elem);
DsNumber ds_number_from_bits (guint64 bits, DsElem elem);
