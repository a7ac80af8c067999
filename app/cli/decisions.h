/* The decisions of --dynamic, in the report for people. */
#pragma once

#include <dimscope/dimscope.h>

/* Lists the open and the settled ones, and counts the proved. */
void append_decisions (GString *out, const DsAnalysis *analysis);
