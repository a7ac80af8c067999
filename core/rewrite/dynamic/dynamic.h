/* Makes fixed input axes dynamic, by rewriting the constants that baked their sizes in. */
#pragma once

#include "infer/infer.h"

typedef struct
{
  const DsTensor *input;
  int axis;
  const char *name;
  gint64 size; /* that was baked in */

  /* If `padder` is set, its padding may have been computed, and is known to be right only for sizes that
   * differ from the old one by a multiple of `period`. */
  const DsNode *padder;
  gint64 period;
} DsFreedAxis;

/* A node that the rewrite cannot vouch for. */
typedef struct
{
  const DsNode *node; /* of the model as it was */
  const char *message;
} DsDynamicWarning;

/* Immutable, and counted by reference. */
typedef struct
{
  DsModel *model;       /* rewritten, with the old sizes on its inputs; NULL if there are no axes */
  GArray *axes;         /* DsFreedAxis: those asked for, then those that must go with them */
  GPtrArray *sentences; /* what was rewritten */
  GArray *warnings;     /* DsDynamicWarning */
  GStringChunk *names;
} DsDynamic;

void ds_dynamic_unref (DsDynamic *dynamic);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsDynamic, ds_dynamic_unref)

/* `premises` pin nothing, and state the type of every input. Fails with DS_ERROR_REFUSED if a size cannot be
 * freed. */
DsDynamic *ds_dynamic_new (DsModel *model, const DsPremises *premises, const GArray *axes,
                           GCancellable *cancellable, GError **error);

/* Fails with DS_ERROR_REFUSED unless the pins and assumptions of `analysis`, which is one of the rewritten
 * model, keep each axis to its period. */
gboolean ds_dynamic_check_periods (const DsDynamic *dynamic, const DsAnalysis *analysis, GError **error);

/* Adds the warnings to the problems of a new analysis of the rewritten model. */
void ds_dynamic_report_warnings (const DsDynamic *dynamic, DsAnalysis *analysis);
