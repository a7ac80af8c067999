/* Element types, numbered as in the file format. */
#pragma once

#include <glib.h>

typedef enum
{
  DS_ELEM_UNKNOWN,
  DS_ELEM_FLOAT,
  DS_ELEM_UINT8,
  DS_ELEM_INT8,
  DS_ELEM_UINT16,
  DS_ELEM_INT16,
  DS_ELEM_INT32,
  DS_ELEM_INT64,
  DS_ELEM_STRING,
  DS_ELEM_BOOL,
  DS_ELEM_FLOAT16,
  DS_ELEM_DOUBLE,
  DS_ELEM_UINT32,
  DS_ELEM_UINT64,
  DS_ELEM_COMPLEX64,
  DS_ELEM_COMPLEX128,
  DS_ELEM_BFLOAT16,
  DS_ELEM_FLOAT8E4M3FN,
  DS_ELEM_FLOAT8E4M3FNUZ,
  DS_ELEM_FLOAT8E5M2,
  DS_ELEM_FLOAT8E5M2FNUZ,
  DS_ELEM_UINT4,
  DS_ELEM_INT4,
  DS_ELEM_FLOAT4E2M1,
  DS_ELEM_FLOAT8E8M0,
  DS_ELEM_UINT2,
  DS_ELEM_INT2,
  DS_N_ELEMS,
} DsElem;

/* DS_ELEM_UNKNOWN for a number or a name that is no type. */
DsElem ds_elem_from_number (gint64 number);
DsElem ds_elem_from_name (const char *name);

/* In lower case, as the specification writes it; "?" if unknown. */
const char *ds_elem_name (DsElem elem);

/* 0 for strings. */
int ds_elem_bits (DsElem elem);
gboolean ds_elem_is_integer (DsElem elem);
gboolean ds_elem_is_signed (DsElem elem); /* only integers are */
gboolean ds_elem_is_float (DsElem elem);

/* Whether single elements can be read and written: bool, integers of 8 bits or more, floats of 16 or more. */
gboolean ds_elem_is_plain (DsElem elem);
