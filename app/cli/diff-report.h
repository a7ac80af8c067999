/* The differences between two models, for people and as JSON. */
#pragma once

#include <dimscope/dimscope.h>

void append_diff_report (GString *out, const DsDiff *diff);
void append_diff_json (GString *out, const DsDiff *diff);
