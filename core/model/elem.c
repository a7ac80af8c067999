/* Element types, numbered as in the file format. */
#include "model/elem.h"

typedef enum
{
  CLASS_OTHER,
  CLASS_UNSIGNED,
  CLASS_SIGNED,
  CLASS_FLOAT,
} Class;

static const struct
{
  const char *name;
  int bits;
  Class class;
} elems[DS_N_ELEMS] = {
  [DS_ELEM_UNKNOWN] = { "?", 0, CLASS_OTHER },
  [DS_ELEM_FLOAT] = { "float", 32, CLASS_FLOAT },
  [DS_ELEM_UINT8] = { "uint8", 8, CLASS_UNSIGNED },
  [DS_ELEM_INT8] = { "int8", 8, CLASS_SIGNED },
  [DS_ELEM_UINT16] = { "uint16", 16, CLASS_UNSIGNED },
  [DS_ELEM_INT16] = { "int16", 16, CLASS_SIGNED },
  [DS_ELEM_INT32] = { "int32", 32, CLASS_SIGNED },
  [DS_ELEM_INT64] = { "int64", 64, CLASS_SIGNED },
  [DS_ELEM_STRING] = { "string", 0, CLASS_OTHER },
  [DS_ELEM_BOOL] = { "bool", 8, CLASS_OTHER },
  [DS_ELEM_FLOAT16] = { "float16", 16, CLASS_FLOAT },
  [DS_ELEM_DOUBLE] = { "double", 64, CLASS_FLOAT },
  [DS_ELEM_UINT32] = { "uint32", 32, CLASS_UNSIGNED },
  [DS_ELEM_UINT64] = { "uint64", 64, CLASS_UNSIGNED },
  [DS_ELEM_COMPLEX64] = { "complex64", 64, CLASS_OTHER },
  [DS_ELEM_COMPLEX128] = { "complex128", 128, CLASS_OTHER },
  [DS_ELEM_BFLOAT16] = { "bfloat16", 16, CLASS_FLOAT },
  [DS_ELEM_FLOAT8E4M3FN] = { "float8e4m3fn", 8, CLASS_FLOAT },
  [DS_ELEM_FLOAT8E4M3FNUZ] = { "float8e4m3fnuz", 8, CLASS_FLOAT },
  [DS_ELEM_FLOAT8E5M2] = { "float8e5m2", 8, CLASS_FLOAT },
  [DS_ELEM_FLOAT8E5M2FNUZ] = { "float8e5m2fnuz", 8, CLASS_FLOAT },
  [DS_ELEM_UINT4] = { "uint4", 4, CLASS_UNSIGNED },
  [DS_ELEM_INT4] = { "int4", 4, CLASS_SIGNED },
  [DS_ELEM_FLOAT4E2M1] = { "float4e2m1", 4, CLASS_FLOAT },
  [DS_ELEM_FLOAT8E8M0] = { "float8e8m0", 8, CLASS_FLOAT },
  [DS_ELEM_UINT2] = { "uint2", 2, CLASS_UNSIGNED },
  [DS_ELEM_INT2] = { "int2", 2, CLASS_SIGNED },
};

DsElem
ds_elem_from_number (gint64 number)
{
  return number > 0 && number < DS_N_ELEMS ? (DsElem) number : DS_ELEM_UNKNOWN;
}

DsElem
ds_elem_from_name (const char *name)
{
  for (DsElem elem = DS_ELEM_FLOAT; elem < DS_N_ELEMS; elem++)
    if (g_ascii_strcasecmp (name, elems[elem].name) == 0)
      return elem;
  return DS_ELEM_UNKNOWN;
}

const char *
ds_elem_name (DsElem elem)
{
  return elems[elem].name;
}

int
ds_elem_bits (DsElem elem)
{
  return elems[elem].bits;
}

gboolean
ds_elem_is_integer (DsElem elem)
{
  return elems[elem].class == CLASS_UNSIGNED || elems[elem].class == CLASS_SIGNED;
}

gboolean
ds_elem_is_signed (DsElem elem)
{
  return elems[elem].class == CLASS_SIGNED;
}

gboolean
ds_elem_is_float (DsElem elem)
{
  return elems[elem].class == CLASS_FLOAT;
}

gboolean
ds_elem_is_plain (DsElem elem)
{
  return elem == DS_ELEM_BOOL || (ds_elem_is_integer (elem) && elems[elem].bits >= 8)
         || (ds_elem_is_float (elem) && elems[elem].bits >= 16);
}
