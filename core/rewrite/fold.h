/* Turns an analysis into the model that an export writes. */
#pragma once

#include "infer/infer.h"

typedef struct
{
  guint constants;    /* computed tensors that became initializers */
  guint branches;     /* If nodes that gave way to one of their branches */
  guint nodes;        /* removed, those above included */
  guint initializers; /* removed */
  guint inputs;       /* that became constants */
} DsFoldCounts;

/* An analysis, under the same premises, of a model whose nodes, initializers and inputs are those to write:
 * inputs with a value and frozen defaults are initializers, and an If with a dead, invalid branch is replaced
 * by its other branch. With `fold_all`, so is every decided If, constant shape arithmetic becomes
 * initializers, and all that is unused goes. If nothing changes, it is `analysis` itself, with a new
 * reference. `counts` may be NULL. */
DsAnalysis *ds_fold (const DsAnalysis *analysis, gboolean fold_all, DsFoldCounts *counts,
                     GCancellable *cancellable, GError **error);
