/* The report for scripts. */
#pragma once

#include <dimscope/dimscope.h>

/* `unmet` is the tensors that fail --require. */
void append_json (GString *out, const DsAnalysis *analysis, gboolean strict, const GPtrArray *unmet);
