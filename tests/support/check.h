/* One-line checks of the engine on a model in the language of sketch.h. A failed check prints the caller's
 * model and fails the test, and the test goes on. */
#pragma once

#include "sketch.h"
#include "test.h"

/* `edits` is NULL, or flags as a shell would split them: "--set seq=4 --freeze-defaults". */
DsAnalysis *analyze (const char *model, const char *edits);
DsEdits *parse_edits (const char *edits);

/* A file of tests/corpus, such as "models/bert". */
char *corpus_path (const char *name);
DsModel *corpus_model (const char *name);

/* The graph's outputs are `expected`, such as "float[3*N, H*W]; int64[2] = [N, 3]", and there is no error.
 * "float" is unranked and "?" untyped. A dim is a formula that agrees with ours wherever the requirements
 * and assumptions hold, or "?" for a dim that is data-dependent or unknown. Contents are compared only
 * where "=" gives them, and "= ?" says that none are known. */
void check (const char *model, const char *expected);
void check_edited (const char *model, const char *edits, const char *expected);

/* There is an error whose message holds `fragment`. */
void check_conflict (const char *model, const char *fragment);

/* The requirements, or the assumptions, joined with "; ", are exactly `expected`. */
void check_requires (const char *model, const char *expected);
void check_assumes (const char *model, const char *expected);
