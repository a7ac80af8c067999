/* Where each axis of an operator's inputs goes, and what becomes of the elements along it. */
#pragma once

#include "rewrite/dynamic/trial.h"

DsRoute ds_route (const DsVisit *visit, guint input, int axis);

/* Whether the node matches its inputs' axes by their distance from the last. */
gboolean ds_node_aligns_inputs (const DsNode *node);
