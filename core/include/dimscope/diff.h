/* What differs between two models. It needs no runtime. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef struct DsDiff DsDiff;
typedef struct DsDiffEntry DsDiffEntry;
typedef struct DsMerge DsMerge;

typedef enum
{
  DS_SIDE_MODEL, /* the first of the two */
  DS_SIDE_OTHER,
} DsSide;

typedef enum
{
  DS_DIFF_SAME, /* never the kind of an entry */
  DS_DIFF_ADDED,
  DS_DIFF_REMOVED,
  DS_DIFF_CHANGED,
} DsDiffKind;

#define DS_TYPE_DIFF (ds_diff_get_type ())
DS_PUBLIC GType ds_diff_get_type (void);

#define DS_TYPE_MERGE (ds_merge_get_type ())
DS_PUBLIC GType ds_merge_get_type (void);

/**
 * ds_diff_new:
 * @analysis: of one model
 * @other: of another, or of the same with other edits
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Pairs the nodes of the two, whatever their names, and compares attributes, weights, inputs and outputs.
 * Weights are read in pieces. Those that cannot be read are left out, with a warning.
 *
 * Returns: (transfer full): the differences, or %NULL with @error set
 */
DS_PUBLIC DsDiff *ds_diff_new (DsAnalysis *analysis, DsAnalysis *other, GCancellable *cancellable,
                               GError **error);

/**
 * ds_diff_ref:
 * @diff: a diff
 *
 * Returns: (transfer full): @diff
 */
DS_PUBLIC DsDiff *ds_diff_ref (DsDiff *diff);

/**
 * ds_diff_unref:
 * @diff: (transfer full): a diff
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_diff_unref (DsDiff *diff);

/**
 * ds_diff_get_entries:
 * @diff: a diff
 * @count: (out): the number of entries
 *
 * An entry is one cause: neighbouring nodes that came or went share one, and so do the repeats of a change.
 *
 * Returns: (transfer none) (array length=count): the entries, from the inputs to the outputs
 */
DS_PUBLIC const DsDiffEntry *const *ds_diff_get_entries (const DsDiff *diff, guint *count);

/**
 * ds_diff_get_warnings:
 * @diff: a diff
 *
 * Returns: (transfer none) (array zero-terminated=1): sentences on what could not be compared
 */
DS_PUBLIC const char *const *ds_diff_get_warnings (const DsDiff *diff);

/**
 * ds_diff_get_notes:
 * @diff: a diff
 *
 * Returns: (transfer none) (array zero-terminated=1): sentences on what differs without changing any result,
 *   such as the names of nodes
 */
DS_PUBLIC const char *const *ds_diff_get_notes (const DsDiff *diff);

/**
 * ds_diff_entry_get_kind:
 * @entry: an entry
 *
 * Returns: its kind; nodes that took the place of others are changed
 */
DS_PUBLIC DsDiffKind ds_diff_entry_get_kind (const DsDiffEntry *entry);

/**
 * ds_diff_entry_get_subject:
 * @entry: an entry
 *
 * Returns: (transfer none): what it is about, such as "Conv /stem/conv" or "Input image"
 */
DS_PUBLIC const char *ds_diff_entry_get_subject (const DsDiffEntry *entry);

/**
 * ds_diff_entry_get_details:
 * @entry: an entry
 *
 * Returns: (transfer none) (array zero-terminated=1): phrases, such as "strides: [1, 1] → [2, 2]"
 */
DS_PUBLIC const char *const *ds_diff_entry_get_details (const DsDiffEntry *entry);

/**
 * ds_diff_entry_get_repeats:
 * @entry: an entry
 *
 * Returns: in how many places the change stands; the subject and the details tell of the first
 */
DS_PUBLIC guint ds_diff_entry_get_repeats (const DsDiffEntry *entry);

/**
 * ds_diff_entry_get_nodes:
 * @entry: an entry
 * @side: which model
 * @count: (out): the number of nodes
 *
 * Returns: (transfer none) (array length=count): the nodes of that model that came, went or changed
 */
DS_PUBLIC const DsNode *const *ds_diff_entry_get_nodes (const DsDiffEntry *entry, DsSide side, guint *count);

/**
 * ds_diff_entry_get_tensors:
 * @entry: an entry
 * @side: which model
 * @count: (out): the number of tensors
 *
 * Returns: (transfer none) (array length=count): the inputs, outputs or constants of that model that came,
 * went or changed
 */
DS_PUBLIC const DsTensor *const *ds_diff_entry_get_tensors (const DsDiffEntry *entry, DsSide side,
                                                            guint *count);

/**
 * ds_merge_new:
 * @diff: a diff
 * @cancellable: (nullable): to stop it
 * @error: a place for the error
 *
 * Makes one graph of two models, for drawing: the other model, with the nodes, inputs and outputs that only
 * the first has put back where they stood. Those have no attributes or constants, so it cannot run.
 *
 * Returns: (transfer full): the merged graph, or %NULL with @error set
 */
DS_PUBLIC DsMerge *ds_merge_new (DsDiff *diff, GCancellable *cancellable, GError **error);

/**
 * ds_merge_ref:
 * @merge: a merged graph
 *
 * Returns: (transfer full): @merge
 */
DS_PUBLIC DsMerge *ds_merge_ref (DsMerge *merge);

/**
 * ds_merge_unref:
 * @merge: (transfer full): a merged graph
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_merge_unref (DsMerge *merge);

/**
 * ds_merge_get_analysis:
 * @merge: a merged graph
 *
 * Returns: (transfer none): its model and shapes
 */
DS_PUBLIC DsAnalysis *ds_merge_get_analysis (const DsMerge *merge);

/**
 * ds_merge_find_node:
 * @merge: a merged graph
 * @node: a node of the model on @side
 * @side: which model
 *
 * Returns: (transfer none) (nullable): the node that shows it. For one that was removed from a function, that
 *   is the call.
 */
DS_PUBLIC const DsNode *ds_merge_find_node (const DsMerge *merge, const DsNode *node, DsSide side);

/**
 * ds_merge_find_tensor:
 * @merge: a merged graph
 * @tensor: a tensor of the model on @side
 * @side: which model
 *
 * Returns: (transfer none) (nullable): the tensor that shows it, unless it is a constant inside the graph
 */
DS_PUBLIC const DsTensor *ds_merge_find_tensor (const DsMerge *merge, const DsTensor *tensor, DsSide side);

/**
 * ds_merge_get_kind:
 * @merge: a merged graph
 * @node: one of its nodes
 *
 * Returns: what became of @node
 */
DS_PUBLIC DsDiffKind ds_merge_get_kind (const DsMerge *merge, const DsNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsDiff, ds_diff_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsMerge, ds_merge_unref)

G_END_DECLS
