/* Chooses the part of a model that goes into a reproducer. Function calls are seen through, as if inlined. */
#pragma once

#include "infer/infer.h"

/* How far back from the node a slice goes. Each is larger than the one before. */
typedef enum
{
  DS_REACH_RANKED,   /* to tensors whose shape is known; a formula becomes a mere name there */
  DS_REACH_PLAIN,    /* to tensors whose dims are numbers or symbols */
  DS_REACH_INPUTS,   /* to the model's inputs */
  DS_REACH_INTEGERS, /* also keeps small integer constants that seem to steer no shape */
  DS_REACH_EARLIER,  /* also every node that runs earlier, for what it requires of the symbols */
  DS_N_REACHES,
} DsReach;

typedef enum
{
  DS_FATE_DROPPED,
  DS_FATE_INPUT, /* becomes an input of the reproducer */
  DS_FATE_KEPT,  /* comes from where it did */
  DS_FATE_VALUE, /* likewise, and its contents matter */
} DsFate;

typedef struct
{
  const DsAnalysis *analysis;
  const DsModel *model;
  const DsNode *target;
  const DsNode *last; /* the target, or the outermost If, Loop or Scan around it */
  DsReach reach;
  guint8 *fates;   /* by tensor id */
  guint8 *is_kept; /* by node id */
} DsSlice;

DsSlice *ds_slice_new (const DsAnalysis *analysis, const DsNode *target, DsReach reach);
void ds_slice_free (DsSlice *slice);

/* The body of the function that `node` calls, or NULL. */
const DsGraph *ds_slice_get_callee (const DsNode *node);

/* The tensor that an input of a function, or an output of a call, stands for. NULL for an omitted one. */
const DsTensor *ds_slice_see_through (const DsTensor *tensor);

/* What the user made of a tensor, or NULL. */
const DsTensorPremise *ds_slice_get_premise (const DsSlice *slice, const DsTensor *tensor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsSlice, ds_slice_free)
