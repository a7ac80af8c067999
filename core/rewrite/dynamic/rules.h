/* What is decided at a node, by the kind of constant. No rule calls another: walk.c calls each. */
#pragma once

#include "rewrite/dynamic/change.h"
#include "rewrite/dynamic/layout.h"

/* Before the node's own rule runs. */

/* reshape.c */
void ds_free_reshape (DsVisit *visit);
void ds_free_squeeze (DsVisit *visit);

/* windows.c: pools, SAME padding and the output_shape of a ConvTranspose. */
void ds_free_window (DsVisit *visit);

/* padding.c */
void ds_free_pad (DsLiveAxis live);

/* ranges.c: places and lengths along a live axis. */
void ds_free_slice (DsVisit *visit);
void ds_free_split (DsLiveAxis live);
void ds_free_resize (DsLiveAxis live);
void ds_free_expand (DsLiveAxis live);

/* indices.c */
void ds_free_gather (DsLiveAxis live);
void ds_free_elements (DsLiveAxis live);
void ds_free_coordinates (DsVisit *visit);

/* match.c: fixed axes that must match live ones. The second is for after the rule, and the loop around it. */
void ds_match_inputs (DsVisit *visit);
void ds_match_carried (DsVisit *visit);

/* numbers.c: operands and attributes that equal an old size. The second is for after the rule. */
void ds_free_numbers (DsVisit *visit);
DsExpr ds_find_counted (const DsVisit *visit);

/* For an operator that has no rewrite of its own. */
void ds_free_places (DsVisit *visit);

/* samples.c: moves samples to the axis where the node needs them and, after the rule, sees that it keeps them
 * apart. */
void ds_regroup_samples (DsVisit *visit);
void ds_check_samples (DsVisit *visit);

/* ends.c: the model's inputs before the first attempt, and its inputs and outputs after each walk. */
void ds_free_stated_inputs (DsSearch *search);
void ds_check_ends (DsAttempt *attempt);
