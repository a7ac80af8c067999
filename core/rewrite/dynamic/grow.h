/* Makes a fixed axis grow where its size comes from. That node was visited already, so the change is made in
 * the next attempt. */
#pragma once

#include "rewrite/dynamic/attempt.h"

/* Plans that `axis` of the input gets `factors`. If that cannot be, it plans nothing, and gives the tensor
 * whose size is fixed. Unless `stride` is 0, the input must count along the axis in such steps. */
const DsTensor *ds_grow (const DsVisit *visit, int input, int axis, DsFactors factors, gint64 stride);

/* For an axis that must get `factors`: plans that it grows, if need be in steps of `stride`, or else that it
 * is repeated for each sample; or fails the attempt. This attempt goes on as if it had grown. */
void ds_make_match (DsVisit *visit, int input, int axis, DsFactors factors, gint64 stride);

/* Makes the changes that earlier attempts planned for the node. */
void ds_apply_growth (DsVisit *visit);
