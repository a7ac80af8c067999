/* Inputs or outputs that differ only by an index, such as past.0.key to past.79.value, which show as one. */
#pragma once

#include <dimscope/dimscope.h>

/* Parts `tensors` into GPtrArrays of DsTensor, in the order of their first members. Most have one member. */
GPtrArray *ds_list_series (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count);

/* The series of `tensor` among the inputs, or else the outputs, of its graph; or only itself. */
GPtrArray *ds_find_series (const DsAnalysis *analysis, const DsTensor *tensor);

/* Such as "past.0.key … past.79.value". */
char *ds_series_format_name (const GPtrArray *series);
