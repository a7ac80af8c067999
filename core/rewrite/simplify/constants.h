/* The constants of a round: finding equal ones, reading them, and storing new ones. */
#pragma once

#include "rewrite/simplify/block.h"
#include "rewrite/simplify/round.h"

enum
{
  DS_MAX_GROWTH = 1 << 20, /* in bytes: what one new constant may add to the file */
};

DsConstants *ds_constants_new (DsModel *model, gint64 *bytes_in_memory);
void ds_constants_free (DsConstants *constants);

/* These merge each constant with an equal one of its graph. A Constant node becomes an initializer. */
void ds_note_initializers (DsRound *round, const DsGraph *graph);
void ds_note_constant_node (DsRound *round, const DsNode *node);

/* FALSE if `tensor` is no stored constant of a plain type, is too large, or if its data is absent. */
gboolean ds_read_constant (DsRound *round, const DsTensor *tensor, DsBlock *block);

/* The bytes that leave the file if `node` no longer reads its input. */
gint64 ds_count_freed_bytes (DsRound *round, const DsNode *node, guint index);

/* Each gives the equal constant that the user's graph has, if it has one. */
const DsTensor *ds_add_block (DsRound *round, const DsNode *user, const DsBlock *block);
const DsTensor *ds_add_ints (DsRound *round, const DsNode *user, int rank, int count, const gint64 *values);

/* Makes a computed tensor a constant. */
void ds_store_block (DsRound *round, const DsTensor *tensor, const DsBlock *block);
