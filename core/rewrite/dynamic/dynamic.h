/* Makes fixed input axes dynamic, by deciding for each constant that meets one whether it follows it.
 *
 * docs/dynamic.md has the principle and the layers of this folder. */
#pragma once

#include "infer/decision.h"

typedef struct
{
  const DsTensor *input;
  int axis;
  const char *name;
  gint64 size;         /* that the model was made for */
  gboolean is_formula; /* it must equal a formula of other axes, and has a name only since inputs need one */
  gboolean is_leading; /* it is the first axis or is named as a batch, or is a formula of such */
} DsFreedAxis;

typedef struct
{
  DsArena *arena;
  DsModel *model;       /* rewritten, with the old sizes on its inputs */
  GArray *axes;         /* DsFreedAxis: those asked for, then those that must go with them */
  GPtrArray *sentences; /* what was rewritten */
  GArray *decisions;    /* private */
  GPtrArray *moot;      /* the IDs that edits name, and that did not come up */
} DsDynamic;

/* `premises` pin nothing, and state the type of every input. Fails with DS_ERROR_REFUSED if no choice frees
 * the axes. */
DsDynamic *ds_dynamic_new (DsModel *model, const DsPremises *premises, const GArray *axes,
                           GCancellable *cancellable, GError **error);
void ds_dynamic_free (DsDynamic *dynamic);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsDynamic, ds_dynamic_free)

/* Adds the decisions to a new analysis of the rewritten model. */
void ds_dynamic_report (const DsDynamic *dynamic, DsAnalysis *analysis);
