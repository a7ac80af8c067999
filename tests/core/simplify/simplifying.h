/* One-line checks of --simplify. Models and edits are as for analyze(). */
#pragma once

#include "check.h"
#include "expect.h"
#include "folder.h"

DsAnalysis *simplify (const char *model, const char *edits);

/* The operators that are left in all graphs, but for Constant, are `expected`, such as "Shape Reshape". The
 * result can still run, its outputs keep their names and ranks, and a second run leaves the same nodes. */
void check_left (const char *model, const char *expected);
void check_left_edited (const char *model, const char *edits, const char *expected);

/* Input `index` of the last node is then a constant with these elements, such as "0 -1 4". */
void check_argument (const char *model, guint index, const char *expected);

/* The first output is then a constant with these elements. */
void check_folded (const char *model, const char *expected);
