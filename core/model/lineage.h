/* The map between a derived model and its parent, while the derived one is being made. */
#pragma once

#include "model/graph.h"

typedef enum
{
  DS_PART_GRAPH,
  DS_PART_NODE,
  DS_PART_TENSOR,
  DS_N_PARTS,
} DsPart;

/* Gives the model an empty map. */
void ds_lineage_start (DsModel *model);

/* Several old parts may lead to one new part, which leads back to the first. */
void ds_lineage_link (DsModel *model, DsPart part, guint old_id, guint id);

/* A name that was made up, such as "Conv#12", stays with its node, and goes to no other. */
void ds_lineage_keep_names (DsModel *model);
