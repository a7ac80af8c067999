/* Expressions at concrete sizes, for the rest of the library. */
#pragma once

#include "infer/infer.h"

/* FALSE if `e` is unknown, holds a symbol that has no size, overflows or divides by zero. */
gboolean ds_sizes_evaluate (const DsSizes *sizes, const DsAnalysis *analysis, DsExpr e, gint64 *result);

/* A dim as it is shown, under all the facts. DS_UNKNOWN if there is no such axis. */
DsExpr ds_analysis_get_final_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis);

/* Fails, and suggests another, unless an input dim has that name. */
gboolean ds_check_input_dim_name (const DsAnalysis *analysis, const char *name, GError **error);
