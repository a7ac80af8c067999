/* The table of tensors as text for spreadsheets. */
#pragma once

#include "document/query.h"

/* A copy of `text` that no spreadsheet takes for a formula. */
char *ds_guard_cell (const char *text);

/* With a header, and exact numbers. `matches` is an array of DsMatch. It is safe to run on any thread. */
char *ds_format_csv (const DsAnalysis *analysis, const DsQuery *query, const GArray *matches);
