/* The report for scripts. */
#pragma once

#include <dimscope/dimscope.h>

/* `unmet` is the tensors that fail --require. `simplified` may be NULL. */
void append_json (GString *out, const DsAnalysis *analysis, const DsAnalysis *simplified, gboolean strict,
                  const GPtrArray *unmet);
