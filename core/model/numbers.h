/* The sizes of constants, and the bit patterns of their elements. */
#pragma once

#include "model/graph.h"

/* Each is -1 if a dim is negative or the result overflows. Strings count as no bytes. */
gint64 ds_tensor_proto_count (const Onnx__TensorProto *tensor);
gint64 ds_tensor_proto_byte_size (const Onnx__TensorProto *tensor);

/* Writes one element of a plain type in the raw form, rounding a real to the nearest that the type holds. */
void ds_number_store (DsNumber number, DsElem elem, guint8 *raw, gsize index);
DsNumber ds_number_from_bits (guint64 bits, DsElem elem);

/* Up to 8 little-endian bytes. */
static inline guint64
ds_bits_load (const guint8 *raw, gsize width)
{
  guint64 bits = 0;

  memcpy (&bits, raw, width);
  return GUINT64_FROM_LE (bits);
}

/* The bit pattern of one element of the raw form, of a type of up to 64 bits. */
guint64 ds_bits_at (DsElem elem, const guint8 *raw, gsize index);

/* Decodes elements of the raw form, of any type but string. A complex number gives its magnitude. */
void ds_numbers_decode (DsElem elem, const guint8 *raw, gsize first, gsize count, double *numbers);

/* Appends a real with the fewest digits that give the same `elem` again. */
void ds_real_append (GString *out, double real, DsElem elem);

/* Appends one element of the raw form, exactly. */
void ds_number_append (GString *out, DsElem elem, const guint8 *raw, gsize index);
