/* What the fuzzers run. Each function ends the program when the library breaks a promise. */
#pragma once

#include <dimscope/dimscope.h>

/* Any bytes as a model: it is described, and written back without loss. */
void fuzz_reader (GBytes *bytes);

/* Any bytes as a model, which is exercised as it is and with edits made up for it. */
void fuzz_engine (GBytes *bytes);

/* Any bytes as each kind of edit, as a formula and as an edits file. */
void fuzz_text (GBytes *bytes);

/* Infers, reads all that the analysis has to say, exports, and extracts at a node that `random` picks.
 * Returns the analysis, or NULL if an edit is refused. */
DsAnalysis *exercise (DsModel *model, const DsEdits *edits, GRand *random);

/* Reads details and constants, chooses example sizes, and works out costs and a profile. */
void inspect (DsAnalysis *analysis, GRand *random);

/* Diffs and merges the two. */
guint count_differences (DsAnalysis *analysis, DsAnalysis *other);

/* A few edits that name things in the analysis. */
DsEdits *make_up_edits (const DsAnalysis *analysis, GRand *random);

/* A model like `bytes`, with some of `donor` if that is not NULL. NULL if either is no model. */
GBytes *mutate_model (GBytes *bytes, GBytes *donor, guint32 seed);

/* A size or an index of the kind at which code goes wrong. */
gint64 pick_number (GRand *random);

/* A file that does not exist, in a folder that is removed at exit. */
const char *scratch_path (const char *name);

/* Text for people must be valid UTF-8, and an error must have some. */
void assert_text (const char *text);
void assert_taken_text (char *text);
void assert_texts (GStrv texts);    /* takes them */
void assert_error (GError **error); /* clears it */

static inline guint
pick (GRand *random, gsize count)
{
  return (guint) g_rand_int_range (random, 0, (gint32) count);
}

#define PICK(random, array) ((array)[pick (random, G_N_ELEMENTS (array))])
