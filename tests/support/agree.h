/* Compares formulas by trying them on many sizes. */
#pragma once

#include <dimscope/dimscope.h>

/* NULL if `ours` and `expected` agree on a seeded sample of the sizes that the requirements and assumptions
 * allow; or else why not, such as "for N=3 it is 2, not 1". */
char *find_disagreement (const DsAnalysis *analysis, const char *ours, const char *expected);
