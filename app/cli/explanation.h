/* The report of explain. */
#pragma once

#include <dimscope/dimscope.h>

/* How each dim of `tensor` arose or, if that is NULL, all the problems and conditions. */
void append_explanation (GString *out, const DsAnalysis *analysis, const DsTensor *tensor);

/* Whether the explanation of `tensor` shows `problem`. */
gboolean concerns (const DsProblem *problem, const DsTensor *tensor);
