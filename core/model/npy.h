/* NumPy's .npy format. */
#pragma once

#include "model/elem.h"

/* NumPy's name for a type, such as "<f4". NULL for strings, and for the types that NumPy lacks. */
const char *ds_npy_type (DsElem elem);

/* What goes before the elements, in row-major order, of an array of NumPy's `type`. */
GBytes *ds_npy_header (const char *type, guint rank, const gint64 *dims);
