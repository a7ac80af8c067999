/* Two models, what differs between them, and the one graph that shows both. Made on a worker thread. */
#pragma once

#include "canvas/overlay.h"

/* One of the two: an analysis that is there already, or else a model to analyse without edits, or else a
 * file. */
typedef struct
{
  char *name; /* for people */
  DsAnalysis *analysis;
  DsModel *model;
  char *path;
} DsComparand;

DsComparand ds_comparand_copy (const DsComparand *comparand);
void ds_comparand_clear (DsComparand *comparand);

typedef struct
{
  DsComparand sides[2];
  DsDiff *diff;
  DsMerge *merge;
  int *node_entries; /* by node of the merged graph: the index of its entry, or -1 */
} DsComparison;

void ds_comparison_free (DsComparison *comparison);

void ds_comparison_new_async (const DsComparand *sides, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer data);
DsComparison *ds_comparison_new_finish (GAsyncResult *result, GError **error);

/* The marks of all entries and, unless `verdict` is NULL, the error at each tensor. */
DsOverlay *ds_comparison_make_overlay (const DsComparison *self, const DsVerdict *verdict);

/* The tensor of the merged graph where a run found the first difference, or NULL. */
const DsTensor *ds_comparison_find_first_difference (const DsComparison *self, const DsVerdict *verdict);

/* Where the merged graph first shows an entry: at a node, or else at a tensor. Both may come out NULL. */
void ds_comparison_locate (const DsComparison *self, const DsDiffEntry *entry, const DsNode **node,
                           const DsTensor **tensor);

DsChangeMark ds_diff_kind_get_mark (DsDiffKind kind);
