/* Adds the nodes that compute a trial's sizes when the model runs. */
#pragma once

#include "rewrite/dynamic/trial.h"

/* Visits must be taken in the order of their steps, since later ones reuse the sizes of earlier ones. */
typedef struct
{
  DsTrial *trial;
  DsRebuild *rebuild;
  GArray *emitted;      /* the sizes that have a tensor */
  const DsVisit *visit; /* new nodes go before its node */
} DsEmitter;

void ds_emitter_init (DsEmitter *emitter, DsTrial *trial);
void ds_emitter_clear (DsEmitter *emitter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsEmitter, ds_emitter_clear)

/* Each gives NULL, with the trial failed, if a size cannot be computed or an input is NULL. */

const DsTensor *ds_emit_node (DsEmitter *emitter, const char *op, guint n_inputs,
                              const DsTensor *const *inputs);
const DsTensor *ds_emit_unary (DsEmitter *emitter, const char *op, const DsTensor *input);
const DsTensor *ds_emit_binary (DsEmitter *emitter, const char *op, const DsTensor *a, const DsTensor *b);

/* A constant of `rank` 0 or 1. */
const DsTensor *ds_emit_numbers (DsEmitter *emitter, DsElem elem, int rank, DsList numbers);

/* One place of an axis, which stays. */
const DsTensor *ds_emit_place (DsEmitter *emitter, const DsTensor *tensor, int axis, gint64 place);

const DsTensor *ds_emit_concat (DsEmitter *emitter, int axis, guint n_inputs, const DsTensor *const *inputs);

/* From int64. */
const DsTensor *ds_emit_cast (DsEmitter *emitter, const DsTensor *tensor, DsElem elem);

/* A tensor of `rank` 0 or 1 that holds `sizes`. An item that is DS_UNKNOWN is taken from `old`. */
const DsTensor *ds_emit_sizes (DsEmitter *emitter, DsElem elem, int rank, DsList sizes, const DsTensor *old);

/* stretch.c: `old` as a patch of any kind but DS_CHANGE_ITEM leaves it. */
const DsTensor *ds_emit_stretched (DsEmitter *emitter, const DsPatch *patch, const DsTensor *old);
