/* A pass: what an edit that rewrites the graph does. It leads from the draft's model to a new one.
 *
 * Edits in a row that have the same pass run it once, together. */
#pragma once

#include "edit/syntax.h"

typedef struct DsDraft DsDraft;
typedef struct DsPass DsPass;

/* One clause that a pass is to carry out. */
typedef struct
{
  DsEditKind kind;
  DsClause clause;
} DsOrder;

/* The result of a pass. Immutable once made, and counted by reference. */
typedef struct
{
  const DsPass *pass;
  DsModel *model;       /* built with rewrite/rebuild.h, or the draft's own if nothing changed */
  GPtrArray *sentences; /* what was rewritten */
  gpointer details;     /* the pass's own */
} DsRewrite;

struct DsPass
{
  /* Fills in `rewrite`, from the draft and its orders. The result is cached, and used again whatever the pins
   * and assumptions then are, unless `sees_pins`. */
  gboolean (*run) (DsDraft *draft, DsRewrite *rewrite, GError **error);
  gboolean sees_pins;

  /* It also heeds the statements after it, up to the next pass. Otherwise those speak of its result. */
  gboolean waits_for_statements;

  /* These may be NULL. The first states in the draft what the result implies; unless `is_final`, the pass may
   * yet get more orders. The second adds findings to the last analysis, or refuses it. */
  void (*update) (DsDraft *draft, const DsRewrite *rewrite, gboolean is_final);
  gboolean (*report) (const DsRewrite *rewrite, DsAnalysis *analysis, GError **error);
  GDestroyNotify free_details;
};
