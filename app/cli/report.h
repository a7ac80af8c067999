/* The parts of a report for people. Each appends printable text, and nothing if it has nothing to say. */
#pragma once

#include <dimscope/dimscope.h>

/* With `strict`, a warning is an error. */
DsSeverity judge_problem (const DsProblem *problem, gboolean strict);
gboolean has_errors (const DsAnalysis *analysis, gboolean strict);

/* The message, and then the way out. */
char *describe_problem (const DsProblem *problem);

/* Such as "float[batch, 768]". */
char *describe_type (const DsAnalysis *analysis, const DsTensor *tensor);

void append_summary (GString *out, const DsAnalysis *analysis);
void append_inputs_and_outputs (GString *out, const DsAnalysis *analysis);

/* Unless `whole`, the routine ones are only counted. */
void append_conditions (GString *out, const DsAnalysis *analysis, gboolean whole);
void append_pairs (GString *out, const char *title, const char *const *pairs);
void append_sentences (GString *out, const char *title, const char *const *sentences);

/* The definitions of the short names that `out` holds. */
void append_definitions (GString *out, const DsAnalysis *analysis);

/* All of the above that infer prints. */
void append_report (GString *out, const DsAnalysis *analysis);

void append_problem (GString *out, const DsProblem *problem, gboolean strict);

/* The first few problems that are at least as bad as `mildest`. */
void append_worst_problems (GString *out, const DsAnalysis *analysis, DsSeverity mildest, gboolean strict);

/* The error for `tensors`, which do not reach `level`. */
void append_shortfall (GString *out, const DsAnalysis *analysis, DsLevel level, const GPtrArray *tensors);
