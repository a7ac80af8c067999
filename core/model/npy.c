/* NumPy's .npy format. */
#include "model/npy.h"

enum
{
  PREFIX_SIZE = 10, /* the magic string, the version and the length of what follows */
  ALIGNMENT = 64,
};

const char *
ds_npy_type (DsElem elem)
{
  static const char *const types[DS_N_ELEMS] = {
    [DS_ELEM_BOOL] = "|b1",      [DS_ELEM_INT8] = "|i1",        [DS_ELEM_INT16] = "<i2",
    [DS_ELEM_INT32] = "<i4",     [DS_ELEM_INT64] = "<i8",       [DS_ELEM_UINT8] = "|u1",
    [DS_ELEM_UINT16] = "<u2",    [DS_ELEM_UINT32] = "<u4",      [DS_ELEM_UINT64] = "<u8",
    [DS_ELEM_FLOAT16] = "<f2",   [DS_ELEM_FLOAT] = "<f4",       [DS_ELEM_DOUBLE] = "<f8",
    [DS_ELEM_COMPLEX64] = "<c8", [DS_ELEM_COMPLEX128] = "<c16",
  };

  return types[elem];
}

GBytes *
ds_npy_header (const char *type, guint rank, const gint64 *dims)
{
  GString *header = g_string_new_len ("\x93NUMPY\1\0\0\0", PREFIX_SIZE);

  g_string_append_printf (header, "{'descr': '%s', 'fortran_order': False, 'shape': (", type);
  for (guint axis = 0; axis < rank; axis++)
    g_string_append_printf (header, "%" G_GINT64_FORMAT ", ", dims[axis]);
  g_string_append (header, ")}");
  while ((header->len + 1) % ALIGNMENT != 0)
    g_string_append_c (header, ' ');
  g_string_append_c (header, '\n');

  guint16 length = GUINT16_TO_LE (header->len - PREFIX_SIZE);
  memcpy (header->str + PREFIX_SIZE - sizeof length, &length, sizeof length);
  return g_string_free_to_bytes (header);
}
