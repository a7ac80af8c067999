/* The sizes of constants, and the bit patterns of their elements. */
#include "model/numbers.h"

#include <math.h>

typedef union
{
  float real;
  guint32 bits;
} Float;

typedef union
{
  double real;
  guint64 bits;
} Double;

/* A 16-bit float has a sign, then an exponent, then a fraction. */
enum
{
  SIGN_BIT = 0x8000,
  FLOAT16_FRACTION_BITS = 10,
  BFLOAT16_FRACTION_BITS = 7,
};

gint64
ds_tensor_proto_count (const Onnx__TensorProto *tensor)
{
  gint64 count = 1;
  gboolean overflows = FALSE;
  gboolean is_empty = FALSE;

  for (gsize i = 0; i < tensor->n_dims; i++)
    {
      if (tensor->dims[i] < 0)
        return -1;
      is_empty |= tensor->dims[i] == 0;
      overflows |= __builtin_mul_overflow (count, tensor->dims[i], &count);
    }
  return overflows && !is_empty ? -1 : count;
}

gint64
ds_tensor_proto_byte_size (const Onnx__TensorProto *tensor)
{
  gint64 count = ds_tensor_proto_count (tensor);
  gint64 bits;

  if (count < 0
      || __builtin_mul_overflow (count, ds_elem_bits (ds_elem_from_number (tensor->data_type)), &bits))
    return -1;
  return bits / 8 + (bits % 8 != 0);
}

static double
half_from_bits (guint bits, int fraction_bits)
{
  int top_exponent = (SIGN_BIT - 1) >> fraction_bits;
  int exponent = (int) (bits & (SIGN_BIT - 1)) >> fraction_bits;
  guint fraction = bits & ((1U << fraction_bits) - 1);
  double magnitude = fraction == 0 ? INFINITY : NAN;

  if (exponent < top_exponent)
    magnitude = ldexp (fraction + (exponent > 0 ? 1U << fraction_bits : 0),
                       MAX (exponent, 1) - top_exponent / 2 - fraction_bits);
  return bits & SIGN_BIT ? -magnitude : magnitude;
}

static guint
half_to_bits (double real, int fraction_bits)
{
  int top_exponent = (SIGN_BIT - 1) >> fraction_bits;
  guint infinity = (guint) top_exponent << fraction_bits;
  guint sign = signbit (real) ? SIGN_BIT : 0;

  if (isnan (real))
    return SIGN_BIT - 1;
  if (isinf (real) || real == 0)
    return sign | (real == 0 ? 0 : infinity);

  /* The leading 1 of the digits carries into the exponent, also when rounding adds one. */
  int exponent = MAX (ilogb (real) + top_exponent / 2, 1);
  guint digits = (guint) nearbyint (ldexp (fabs (real), top_exponent / 2 + fraction_bits - exponent));
  return sign | MIN (((guint) (exponent - 1) << fraction_bits) + digits, infinity);
}

static guint64
to_bits (DsNumber number, DsElem elem)
{
  switch (elem)
    {
    case DS_ELEM_FLOAT:
      return (Float){ .real = (float) number.real }.bits;
    case DS_ELEM_DOUBLE:
      return (Double){ .real = number.real }.bits;
    case DS_ELEM_FLOAT16:
      return half_to_bits (number.real, FLOAT16_FRACTION_BITS);
    case DS_ELEM_BFLOAT16:
      return half_to_bits (number.real, BFLOAT16_FRACTION_BITS);
    case DS_ELEM_BOOL:
      return number.integer != 0;
    default:
      return (guint64) number.integer;
    }
}

void
ds_number_store (DsNumber number, DsElem elem, guint8 *raw, gsize index)
{
  guint64 bits = GUINT64_TO_LE (to_bits (number, elem));
  gsize width = ds_elem_bits (elem) / 8;

  memcpy (raw + index * width, &bits, width);
}

DsNumber
ds_number_from_bits (guint64 bits, DsElem elem)
{
  guint64 top_bit = G_GUINT64_CONSTANT (1) << (ds_elem_bits (elem) - 1);

  bits &= top_bit | (top_bit - 1);
  switch (elem)
    {
    case DS_ELEM_FLOAT:
      return (DsNumber){ .real = (Float){ .bits = (guint32) bits }.real };
    case DS_ELEM_DOUBLE:
      return (DsNumber){ .real = (Double){ .bits = bits }.real };
    case DS_ELEM_FLOAT16:
      return (DsNumber){ .real = half_from_bits ((guint) bits, FLOAT16_FRACTION_BITS) };
    case DS_ELEM_BFLOAT16:
      return (DsNumber){ .real = half_from_bits ((guint) bits, BFLOAT16_FRACTION_BITS) };
    case DS_ELEM_BOOL:
      return (DsNumber){ .integer = bits != 0 };
    default:
      return (DsNumber){ .integer = (gint64) (ds_elem_is_signed (elem) ? (bits ^ top_bit) - top_bit : bits) };
    }
}
