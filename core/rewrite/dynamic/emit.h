/* Adds nodes before a visited one. Each function gives NULL, with the attempt failed, if the model's opset
 * lacks an operator, a size cannot be computed there, or an argument is NULL. What stays unused is not
 * written. */
#pragma once

#include "rewrite/dynamic/attempt.h"

typedef const DsTensor *DsTensorRef;

#define DS_EMIT(visit, op, ...)                                                                              \
  ds_emit (visit, op, sizeof ((DsTensorRef[]){ __VA_ARGS__ }) / sizeof (DsTensorRef),                        \
           (DsTensorRef[]){ __VA_ARGS__ })

const DsTensor *ds_emit (DsVisit *visit, const char *op, guint n_inputs, const DsTensor *const *inputs);

/* Sets an attribute of the new node that gives `output`, and returns that. */
const DsTensor *ds_emit_with (DsVisit *visit, const DsTensor *output, const char *name, gint64 value);

/* From int64. */
const DsTensor *ds_emit_cast (DsVisit *visit, const DsTensor *tensor, DsElem elem);

/* A list that holds `sizes`. An item that is DS_UNKNOWN is taken from the list `old`, which may be NULL. */
const DsTensor *ds_emit_list (DsVisit *visit, DsElem elem, DsList sizes, const DsTensor *old);
const DsTensor *ds_emit_scalar (DsVisit *visit, DsElem elem, DsExpr size);

/* A list of int64. */
const DsTensor *ds_emit_shape (DsVisit *visit, DsShape shape);
const DsTensor *ds_emit_reshape (DsVisit *visit, const DsTensor *tensor, DsShape shape);
const DsTensor *ds_emit_transpose (DsVisit *visit, const DsTensor *tensor, int rank, const gint64 *order);
const DsTensor *ds_emit_slice (DsVisit *visit, const DsTensor *tensor, int axis, DsExpr start, DsExpr end);

/* One place of an axis, which stays. */
const DsTensor *ds_emit_place (DsVisit *visit, const DsTensor *tensor, int axis, gint64 place);

/* A shape that is `size` on `axis`, and 1 on the others. */
DsShape ds_shape_along (const DsVisit *visit, int rank, int axis, DsExpr size);

/* 0, 1, 2 and so on, in such a shape. */
const DsTensor *ds_emit_places (DsVisit *visit, DsElem elem, int rank, int axis, DsExpr size);

/* The opset of ai.onnx. */
int ds_visit_opset (const DsVisit *visit);
