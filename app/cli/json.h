/* The report for scripts. */
#pragma once

#include <dimscope/dimscope.h>

/* `unmet` is the tensors that fail --require. `simplified` may be NULL. */
void append_json (GString *out, const DsAnalysis *analysis, const DsAnalysis *simplified, gboolean strict,
                  const GPtrArray *unmet);

/* If `error` is about an edit, prints a report that has it as its one problem. */
void print_json_refusal (const DsEdits *edits, const GError *error);

/* As JSON spells it. */
const char *name_status (DsStatus status);
