/* How the picture writes dims: typeset, and with a short name for each long formula that recurs. The same
 * analysis always gets the same names. It caches, and so stays in one thread. */
#pragma once

#include <dimscope/dimscope.h>

typedef struct DsNotation DsNotation;

DsNotation *ds_notation_new (const DsAnalysis *analysis);
DsNotation *ds_notation_ref (DsNotation *notation);
void ds_notation_unref (DsNotation *notation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsNotation, ds_notation_unref)

/* `dim` is as the library gives it. The notation owns the result. */
const char *ds_notation_write (DsNotation *notation, const char *dim);

/* Adds to `key` what it takes to read that, such as "h₁ = ⌈height/32⌉ + 1", unless it is there. */
void ds_notation_explain (DsNotation *notation, const char *dim, GPtrArray *key);

/* Such as "INT64_MAX" for the number by which a slice runs to the end. Other text comes back as it is. */
const char *ds_name_limit (const char *number);

/* All that decides the text of a shape or a value. */
typedef struct
{
  const DsAnalysis *analysis;
  DsNotation *notation;
  const DsSizes *sizes; /* at which formulas become numbers, or NULL */
} DsWording;
