/* The diff of two sketches, as text. */
#pragma once

#include "check.h"
#include "expect.h"

DsDiff *diff_sketches (const char *model, const char *other);

/* A line for each entry: "+", "-" or "~", the subject, and the details after ": " and "; ". */
char *format_diff (const DsDiff *diff);

void expect_diff (const char *model, const char *other, const char *expected);
