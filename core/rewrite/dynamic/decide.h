/* Every constant or attribute that may have come from an old size passes through here. */
#pragma once

#include "rewrite/dynamic/attempt.h"

/* What the graph says of following. */
typedef enum
{
  DS_ODDS_PROVED,   /* the node cannot run otherwise */
  DS_ODDS_SOMEHOW,  /* likewise, but how it follows is a guess */
  DS_ODDS_LIKELY,   /* both choices are open, and this is the default */
  DS_ODDS_UNLIKELY, /* both are open, and keeping is the default */
  DS_ODDS_NO_FORM,  /* it cannot follow, since nothing tells how */

  DS_ALTERS_SIZES = 1 << 3, /* added to those: later nodes may rule out a choice */
  DS_NO_FALLBACK = 1 << 4,  /* added to that: if they rule out the default, the other is still not taken */
  DS_ODDS_MASK = DS_ALTERS_SIZES - 1,
} DsOdds;

/* The sizes of one axis of the node's first input at which both choices give the same. */
typedef struct
{
  int axis;
  gint64 modulus, remainder;
} DsResidue;

/* A decision while it is being made. */
typedef struct
{
  DsDecision decision;
  const char *clause;
  const char *key; /* of its fork, if later nodes may rule out a choice */
  DsResidue *residues;
  int n_residues; /* or -1, if they are not known for every axis */
} DsDecisionRecord;

/* Fills in the search's stems. */
void ds_name_nodes (DsSearch *search);

/* Whether `id` could be that of a decision, given other choices. */
gboolean ds_is_possible_id (const DsSearch *search, const char *id);

/* The topic of the decisions about an input: its name in the specification. */
const char *ds_input_topic (const DsVisit *visit, int input);

/* Whether to follow. `format` is a translated clause that says what that means: "its 7 may stand for seq". A
 * node has one decision for each topic, which may span several axes. */
gboolean ds_decide (DsVisit *visit, const char *topic, DsOdds odds, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* Likewise for an input or an output of the model, which names the decision. `visit` may be that of no node.
 */
gboolean ds_decide_tensor (DsVisit *visit, const DsTensor *tensor, const char *topic, DsOdds odds,
                           const char *format, ...) G_GNUC_PRINTF (5, 6);

/* Whether it is taken for granted that the node keeps the batch in `size` whole: a batch of 1 always, and a
 * larger one where a later node works on the result. */
gboolean ds_takes_for_batch (const DsVisit *visit, DsExpr size);

/* Says of the decision just made when it does not matter. A modulus of 0 is never. */
void ds_decide_residue (DsVisit *visit, DsResidue residue);

/* What the edits, or the search, ask of a decision. */
DsStatedChoice ds_find_stated (const DsVisit *visit, const char *topic);
DsStatedChoice ds_find_stated_for_tensor (const DsSearch *search, const DsTensor *tensor, const char *topic);

/* After the node's last decision: fails the attempt if the search asks for a choice that is closed. */
void ds_check_tried_choice (const DsVisit *visit);
