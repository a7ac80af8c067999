/* The values of a constant, dense or sparse, whether an initializer or an attribute holds them. */
#pragma once

#include "model/elements.h"

#include <dimscope/array.h>

struct DsArray
{
  DsModel *model;
  DsElem elem;
  guint rank;
  const gint64 *dims;
  gint64 count;
  DsArena *arena; /* for a tensor that is made from an attribute */
  DsElements *elements;
  GArray *places; /* if sparse: gint64, the row-major index of each of `elements`, rising */
};

/* For a tensor in an attribute. `name` is for messages. */
DsArray *ds_array_open_proto (DsModel *model, const Onnx__TensorProto *tensor, const char *name,
                              GError **error);

/* Elements in the raw form, or NULL with `error` set. `first` starts a byte. Not for strings. */
guint8 *ds_array_read_raw (const DsArray *array, gint64 first, gsize count, GError **error);

/* A GBytes for each string, or NULL with `error` set. */
GPtrArray *ds_array_read_strings (const DsArray *array, gint64 first, gsize count, GError **error);
