/* Changes a visited node, both in the rewritten model and as the attempt's inference sees it. */
#pragma once

#include "rewrite/dynamic/decide.h"
#include "rewrite/dynamic/emit.h"

/* Adds to the list of what was rewritten. `format` is a translated clause about the node. */
void ds_say_change (DsVisit *visit, const char *format, ...) G_GNUC_PRINTF (2, 3);
const char *ds_list_text (const DsVisit *visit, DsList list);

/* The input as the rewritten model has it so far. */
const DsTensor *ds_get_input (const DsVisit *visit, int input);

/* `tensor` may be NULL after a failure. `factors`, by axis, may be NULL too. */
void ds_change_input (DsVisit *visit, int input, const DsTensor *tensor, DsShape shape,
                      const DsFactors *factors);

/* The same for one axis. Without a tensor, only the inference goes on as if the axis had grown. */
void ds_change_axis (DsVisit *visit, int input, const DsTensor *tensor, int axis, DsFactors factors);

/* Changes one item of a small input, which ds_write_lists() then writes. */
void ds_change_item (DsVisit *visit, int input, int index, DsExpr item);

/* Decides whether the item stands for `size`, and if so changes it. */
gboolean ds_decide_item (DsVisit *visit, int input, int index, DsExpr size, DsOdds odds);
void ds_write_lists (DsVisit *visit);

/* For a change that the rule cannot see, as of an attribute. The rule then runs on the old sizes of the first
 * input, and each live dim of each output must be given here. */
void ds_change_output_dim (DsVisit *visit, guint output, int rank, int axis, DsExpr size);

/* Likewise, for a node that keeps its first input's axes: gives all their live dims to every output. */
void ds_pass_live_dims (DsVisit *visit);

/* `tensor` may be NULL after a failure. */
void ds_replace_output (DsVisit *visit, guint output, const DsTensor *tensor);
