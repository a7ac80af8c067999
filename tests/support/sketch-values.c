/* Turns the types and literals of a sketch into ONNX messages. */
#include "sketch-values.h"

#include "model/elem.h"
#include "onnx-fields.h"

#include <math.h>

gboolean
scan_number (Scanner *scanner, Number *number)
{
  static const struct
  {
    const char *word;
    Number number;
  } words[] = {
    { "true", { FALSE, 1, 1 } },
    { "false", { FALSE, 0, 0 } },
    { "INT64_MAX", { FALSE, G_MAXINT64, 0x1p63 } },
    { "INT64_MIN", { FALSE, G_MININT64, -0x1p63 } },
    { "inf", { TRUE, 0, INFINITY } },
    { "nan", { TRUE, 0, NAN } },
  };
  char *integer_end, *real_end;

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (scan (scanner, words[i].word))
      {
        *number = words[i].number;
        return TRUE;
      }

  char first = scan_peek (scanner);
  if (!g_ascii_isdigit (first) && first != '-')
    return FALSE;
  number->integer = g_ascii_strtoll (scanner->at, &integer_end, 10);
  number->real = g_ascii_strtod (scanner->at, &real_end);
  number->is_real = real_end != integer_end;
  if (real_end == scanner->at)
    return FALSE;
  scanner->at = real_end;
  return TRUE;
}

gint64
expect_integer (Scanner *scanner)
{
  Number number;

  if (!scan_number (scanner, &number) || number.is_real)
    scan_fail (scanner, "an integer");
  return number.integer;
}

void
add_string_pair (Message *message, guint number, const char *key, const char *value)
{
  Message *pair = message_open (message, number);

  message_add_text (pair, PAIR_KEY, key);
  message_add_text (pair, PAIR_VALUE, value);
}

/* Types. */

static DsElem
scan_elem (Scanner *scanner)
{
  const char *name = scan_peek (scanner) != '"' ? scan_name (scanner) : NULL;

  return name != NULL ? ds_elem_from_name (name) : DS_ELEM_UNKNOWN;
}

static DsElem
expect_elem (Scanner *scanner)
{
  Scanner start = *scanner;
  DsElem elem = scan_elem (scanner);

  if (elem == DS_ELEM_UNKNOWN)
    scan_fail (&start, "an element type");
  return elem;
}

gboolean
sees_type (Scanner scanner)
{
  if (scan (&scanner, "sequence") || scan (&scanner, "optional") || scan (&scanner, "map")
      || scan (&scanner, "sparse"))
    return scan (&scanner, "(");
  return scan (&scanner, "?") || scan_elem (&scanner) != DS_ELEM_UNKNOWN;
}

static void
parse_dim (Scanner *scanner, Message *dim)
{
  gboolean quoted = scan_peek (scanner) == '"';
  const char *text = quoted ? expect_name (scanner) : scan_until (scanner, ",]");
  Scanner inside = { text, scanner->names };
  Number number;

  if (!quoted && scan_number (&inside, &number) && scan_peek (&inside) == '\0')
    message_add_int (dim, DIM_VALUE, number.integer);
  else if (quoted || !g_str_equal (text, "?"))
    message_add_text (dim, DIM_PARAM, text);
}

static void
parse_tensor_type (Scanner *scanner, Message *type)
{
  if (!scan (scanner, "?"))
    message_add_int (type, TENSOR_TYPE_ELEM, expect_elem (scanner));
  if (!scan (scanner, "["))
    return;

  Message *shape = message_open (type, TENSOR_TYPE_SHAPE);
  while (scan_more (scanner, "]"))
    parse_dim (scanner, message_open (shape, SHAPE_DIM));
}

static void
parse_element_type (Scanner *scanner, Message *container, guint number)
{
  Message *element = parse_type (scanner);

  if (element != NULL)
    message_adopt (container, number, element);
  expect (scanner, ")");
}

Message *
parse_type (Scanner *scanner)
{
  if (!scan_sees (*scanner, "?[") && scan (scanner, "?"))
    return NULL;

  Message *type = message_new ();
  if (scan (scanner, "sequence("))
    parse_element_type (scanner, message_open (type, TYPE_SEQUENCE), CONTAINER_ELEMENT);
  else if (scan (scanner, "optional("))
    parse_element_type (scanner, message_open (type, TYPE_OPTIONAL), CONTAINER_ELEMENT);
  else if (scan (scanner, "map("))
    {
      Message *map = message_open (type, TYPE_MAP);

      message_add_int (map, MAP_KEY, expect_elem (scanner));
      expect (scanner, ",");
      parse_element_type (scanner, map, MAP_VALUE);
    }
  else if (scan (scanner, "sparse("))
    {
      parse_tensor_type (scanner, message_open (type, TYPE_SPARSE));
      expect (scanner, ")");
    }
  else
    parse_tensor_type (scanner, message_open (type, TYPE_TENSOR));
  return type;
}

/* Tensors. */

/* Cuts the mantissa short, and is right for zero and for normal numbers. */
static guint64
float16_bits (guint32 single)
{
  int exponent = (int) (single >> 23 & 0xff) - 127 + 15;
  guint32 sign = single >> 16 & 0x8000;

  if (exponent <= 0 || exponent >= 31)
    return sign | (exponent <= 0 ? 0 : 0x7c00);
  return sign | (guint32) exponent << 10 | (single >> 13 & 0x3ff);
}

static guint64
element_bits (DsElem elem, Number number)
{
  float narrow = (float) number.real;
  guint32 single;
  guint64 wide;

  memcpy (&single, &narrow, sizeof single);
  memcpy (&wide, &number.real, sizeof wide);
  switch (elem)
    {
    case DS_ELEM_FLOAT:
      return single;
    case DS_ELEM_DOUBLE:
      return wide;
    case DS_ELEM_BFLOAT16:
      return single >> 16;
    case DS_ELEM_FLOAT16:
      return float16_bits (single);
    default:
      return (guint64) number.integer;
    }
}

static void
append_element (GString *payload, DsElem elem, gint64 index, Number number)
{
  guint64 bits = element_bits (elem, number);
  int width = MIN (ds_elem_bits (elem), 64);

  for (gint64 i = 0, position = index * width; i < width; i++, position++)
    {
      if (position % 8 == 0)
        g_string_append_c (payload, 0);
      ((guchar *) payload->str)[position / 8] |= (bits >> i & 1) << position % 8;
    }
}

/* Reads "{...}" or one bare number, and returns how many elements there were. */
static gint64
parse_elements (Scanner *scanner, Message *tensor, DsElem elem)
{
  g_autoptr (GString) payload = g_string_new (NULL);
  gboolean braced = scan (scanner, "{");
  gint64 count = 0;
  Number number;

  for (; braced ? scan_more (scanner, "}") : count == 0; count++)
    if (elem == DS_ELEM_STRING)
      message_add_text (tensor, TENSOR_STRING_DATA, expect_name (scanner));
    else if (scan_number (scanner, &number))
      append_element (payload, elem, count, number);
    else
      scan_fail (scanner, "a number");
  if (elem != DS_ELEM_STRING)
    message_add_bytes (tensor, TENSOR_RAW_DATA, payload->str, payload->len);
  return count;
}

/* Returns the number of elements, which wraps around for absurd dims. */
static guint64
parse_static_dims (Scanner *scanner, Message *tensor, guint number)
{
  guint64 count = 1;

  expect (scanner, "[");
  while (scan_more (scanner, "]"))
    {
      gint64 dim = expect_integer (scanner);

      message_add_int (tensor, number, dim);
      count *= (guint64) dim;
    }
  return count;
}

static Message *
tensor_new (DsElem elem, const char *name)
{
  Message *tensor = message_new ();

  message_add_int (tensor, TENSOR_DATA_TYPE, elem);
  if (name != NULL)
    message_add_text (tensor, TENSOR_NAME, name);
  return tensor;
}

static Message *
parse_vector (Scanner *scanner, DsElem elem, const char *name)
{
  Message *tensor = tensor_new (elem, name);

  message_add_int (tensor, TENSOR_DIMS, parse_elements (scanner, tensor, elem));
  return tensor;
}

gboolean
sees_literal (Scanner scanner)
{
  Number number;

  if (scan (&scanner, "{") || scan_number (&scanner, &number))
    return TRUE;
  if (scan_elem (&scanner) == DS_ELEM_UNKNOWN || !scan (&scanner, "["))
    return FALSE;
  scan_until (&scanner, "]");
  return scan (&scanner, "]") && (scan (&scanner, "{") || scan (&scanner, "external"));
}

/* The type of a literal that states none. */
static DsElem
guess_elem (Scanner scanner)
{
  gboolean braced = scan (&scanner, "{");
  Number number;

  if (scan_peek (&scanner) == '"')
    return DS_ELEM_STRING;
  if (scan_sees (scanner, "true") || scan_sees (scanner, "false"))
    return DS_ELEM_BOOL;
  do
    if (scan_number (&scanner, &number) && number.is_real)
      return DS_ELEM_FLOAT;
  while (braced && scan (&scanner, ","));
  return DS_ELEM_INT64;
}

static void
parse_location (Scanner *scanner, Message *tensor, gint64 offset, gint64 size)
{
  const char *location = scan_peek (scanner) == '"' ? expect_name (scanner) : "model.data";
  g_autofree char *offset_text = g_strdup_printf ("%" G_GINT64_FORMAT, offset);
  g_autofree char *size_text = g_strdup_printf ("%" G_GINT64_FORMAT, size);

  add_string_pair (tensor, TENSOR_EXTERNAL_DATA, "location", location);
  add_string_pair (tensor, TENSOR_EXTERNAL_DATA, "offset", offset_text);
  add_string_pair (tensor, TENSOR_EXTERNAL_DATA, "length", size_text);
  message_add_int (tensor, TENSOR_DATA_LOCATION, TRUE);
}

Message *
parse_literal (Scanner *scanner, const char *name)
{
  if (scan_peek (scanner) == '{')
    return parse_vector (scanner, guess_elem (*scanner), name);

  gboolean typed = sees_type (*scanner);
  DsElem elem = typed ? expect_elem (scanner) : guess_elem (*scanner);
  Message *tensor = tensor_new (elem, name);

  guint64 count = typed ? parse_static_dims (scanner, tensor, TENSOR_DIMS) : 1;
  if (typed && scan (scanner, "external"))
    parse_location (scanner, tensor, 0, (gint64) (count * (guint64) ds_elem_bits (elem) + 7) / 8);
  else
    parse_elements (scanner, tensor, elem);
  return tensor;
}

Message *
parse_constant (Scanner *scanner, const char *name, gint64 *external_size)
{
  DsElem elem = expect_elem (scanner);
  Message *tensor = tensor_new (elem, name);
  guint64 count = parse_static_dims (scanner, tensor, TENSOR_DIMS);
  gsize size = (count * (guint64) ds_elem_bits (elem) + 7) / 8;

  if (!scan (scanner, "="))
    {
      g_autofree guchar *zeros = g_malloc0 (size);

      if (elem != DS_ELEM_STRING)
        message_add_bytes (tensor, TENSOR_RAW_DATA, zeros, size);
      for (guint64 i = 0; elem == DS_ELEM_STRING && i < count; i++)
        message_add_text (tensor, TENSOR_STRING_DATA, "");
    }
  else if (scan (scanner, "external"))
    {
      parse_location (scanner, tensor, *external_size, (gint64) size);
      *external_size += (gint64) size;
    }
  else
    parse_elements (scanner, tensor, elem);
  return tensor;
}

Message *
parse_sparse_constant (Scanner *scanner, const char *name)
{
  Message *sparse = message_new ();

  expect (scanner, "sparse(");
  DsElem elem = expect_elem (scanner);
  parse_static_dims (scanner, sparse, SPARSE_DIMS);
  expect (scanner, ")");
  expect (scanner, "=");
  message_adopt (sparse, SPARSE_VALUES, parse_vector (scanner, elem, name));
  expect (scanner, "at");
  message_adopt (sparse, SPARSE_INDICES, parse_vector (scanner, DS_ELEM_INT64, NULL));
  return sparse;
}
