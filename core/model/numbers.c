/* The sizes of constants, and the bit patterns of their elements. */
#include "model/numbers.h"

#include <float.h>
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

/* The floats of 8 bits and fewer differ in their bias, and in which patterns are no finite number. */
static double
tiny_from_bits (guint bits, DsElem elem)
{
  gboolean lacks_minus_zero = elem == DS_ELEM_FLOAT8E4M3FNUZ || elem == DS_ELEM_FLOAT8E5M2FNUZ;
  int fraction_bits = elem == DS_ELEM_FLOAT4E2M1 ? 1 : elem == DS_ELEM_FLOAT8E5M2FNUZ ? 2 : 3;
  guint sign_bit = 1U << (ds_elem_bits (elem) - 1);
  int exponent = (int) (bits & (sign_bit - 1)) >> fraction_bits;
  int bias = (int) (sign_bit >> fraction_bits) / 2 - !lacks_minus_zero;
  guint fraction = bits & ((1U << fraction_bits) - 1);

  if (elem == DS_ELEM_FLOAT8E8M0)
    return bits == G_MAXUINT8 ? NAN : ldexp (1, (int) bits - G_MAXINT8);
  if (elem == DS_ELEM_FLOAT8E5M2)
    return half_from_bits (bits << 8, FLOAT16_FRACTION_BITS);
  if (lacks_minus_zero ? bits == sign_bit : elem == DS_ELEM_FLOAT8E4M3FN && (bits | sign_bit) == G_MAXUINT8)
    return NAN;

  double magnitude =
      ldexp (fraction + (exponent > 0 ? 1U << fraction_bits : 0), MAX (exponent, 1) - bias - fraction_bits);
  return bits & sign_bit ? -magnitude : magnitude;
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
      if (ds_elem_is_float (elem))
        return (DsNumber){ .real = tiny_from_bits ((guint) bits, elem) };
      return (DsNumber){ .integer = (gint64) (ds_elem_is_signed (elem) ? (bits ^ top_bit) - top_bit : bits) };
    }
}

guint64
ds_bits_at (DsElem elem, const guint8 *raw, gsize index)
{
  gsize bits = ds_elem_bits (elem);

  if (bits >= 8)
    return ds_bits_load (raw + index * (bits / 8), bits / 8);
  return (raw[index * bits / 8] >> (index * bits % 8)) & ((1U << bits) - 1);
}

/* The type of the two parts of a complex number, or unknown. */
static DsElem
get_part_type (DsElem elem)
{
  return elem == DS_ELEM_COMPLEX64    ? DS_ELEM_FLOAT
         : elem == DS_ELEM_COMPLEX128 ? DS_ELEM_DOUBLE
                                      : DS_ELEM_UNKNOWN;
}

static double
decode (guint64 bits, DsElem elem)
{
  DsNumber number = ds_number_from_bits (bits, elem);

  return ds_elem_is_float (elem)  ? number.real
         : elem == DS_ELEM_UINT64 ? (double) bits
                                  : (double) number.integer;
}

/* The value of each bit pattern of a type of up to 16 bits. */
static const double *
get_table (DsElem elem)
{
  static double *tables[DS_N_ELEMS];

  if (g_once_init_enter (&tables[elem]))
    {
      guint count = 1U << ds_elem_bits (elem);
      double *table = g_new (double, count);

      for (guint bits = 0; bits < count; bits++)
        table[bits] = decode (bits, elem);
      g_once_init_leave (&tables[elem], table);
    }
  return tables[elem];
}

void
ds_numbers_decode (DsElem elem, const guint8 *raw, gsize first, gsize count, double *numbers)
{
  DsElem part = get_part_type (elem);
  int bits = ds_elem_bits (elem);
  const double *table = bits <= 16 ? get_table (elem) : NULL;

  for (gsize i = first; i < first + count; i++)
    if (elem == DS_ELEM_FLOAT)
      *numbers++ = (Float){ .bits = (guint32) ds_bits_load (raw + 4 * i, 4) }.real;
    else if (table != NULL)
      *numbers++ = table[bits == 16 ? ds_bits_load (raw + 2 * i, 2) : ds_bits_at (elem, raw, i)];
    else if (part != DS_ELEM_UNKNOWN)
      *numbers++ = hypot (decode (ds_bits_at (part, raw, 2 * i), part),
                          decode (ds_bits_at (part, raw, 2 * i + 1), part));
    else
      *numbers++ = decode (ds_bits_at (elem, raw, i), elem);
}

void
ds_real_append (GString *out, double real, DsElem elem)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE], format[sizeof "%.17g"];

  /* The few values of a tiny float are shown as the float32 that they equal. */
  if (ds_elem_bits (elem) < 16)
    elem = DS_ELEM_FLOAT;

  /* %g turns to an exponent when it has fewer digits than the whole part does. */
  int digits = fabs (real) >= 1 && fabs (real) < 1e6 ? (int) log10 (fabs (real)) + 1 : 1;
  for (; digits <= DBL_DECIMAL_DIG; digits++)
    {
      g_snprintf (format, sizeof format, "%%.%dg", digits);
      g_ascii_formatd (text, sizeof text, format, isnan (real) ? NAN : real);
      if (!isfinite (real)
          || to_bits ((DsNumber){ .real = g_ascii_strtod (text, NULL) }, elem)
                 == to_bits ((DsNumber){ .real = real }, elem))
        break;
    }
  g_string_append (out, text);
}

void
ds_number_append (GString *out, DsElem elem, const guint8 *raw, gsize index)
{
  DsElem part = get_part_type (elem);

  if (part != DS_ELEM_UNKNOWN)
    {
      double imaginary = decode (ds_bits_at (part, raw, 2 * index + 1), part);

      ds_number_append (out, part, raw, 2 * index);
      g_string_append (out, signbit (imaginary) && !isnan (imaginary) ? "" : "+");
      ds_real_append (out, imaginary, part);
      g_string_append_c (out, 'j');
      return;
    }

  guint64 bits = ds_bits_at (elem, raw, index);
  if (ds_elem_is_float (elem))
    ds_real_append (out, decode (bits, elem), elem);
  else if (elem == DS_ELEM_BOOL)
    g_string_append (out, bits != 0 ? "true" : "false");
  else if (ds_elem_is_signed (elem))
    g_string_append_printf (out, "%" G_GINT64_FORMAT, ds_number_from_bits (bits, elem).integer);
  else
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, bits);
}
