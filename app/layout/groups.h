/* Finds name scopes and repeated blocks in a sequence of nodes. */
#pragma once

#include "outline.h"

/* Returns nested groups, parents first, whose `first` and `end` count in `nodes`. */
GPtrArray *ds_groups_find (const DsNode *const *nodes, guint count, const char *graph_name);

/* Such as "layers.0 to 79". */
char *ds_groups_name_range (const DsGroup *first, const DsGroup *last);
