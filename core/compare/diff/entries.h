/* The entries of a diff, while they are being found. */
#pragma once

#include "compare/diff/match.h"

#include <dimscope/analysis.h>

struct DsDiffEntry
{
  DsDiffKind kind;
  char *subject;
  GPtrArray *details; /* ends with NULL */
  GPtrArray *nodes[2];
  GPtrArray *tensors[2];
  guint repeats;

  guint position;    /* in the list, which is sorted by it */
  guint n_reshaped;  /* later tensors whose type or shape changes because of it */
  GString *gist;     /* what its repeats have in common */
  const char *final; /* the subject of its last repeat */
};

struct DsDiff
{
  DsAnalysis *analyses[2];
  DsModel *models[2];
  DsPairing *pairing;
  GPtrArray *entries;
  GPtrArray *warnings, *notes; /* each ends with NULL */
};

/* The state of ds_diff_new(). */
typedef struct
{
  DsDiff *diff;
  GCancellable *cancellable;
  DsDiffEntry **node_entries;  /* by node of the first model: what changed there, or just before */
  DsDiffEntry **input_entries; /* by tensor of the first model */
  GHashTable *constants;       /* the pairs that were compared, each with its entry if they differ */
  guint n_unread;
  char *unread_reason; /* of the first */
} DsComparison;

/* The positions of what comes before and after the nodes, whose own are their ids plus one. */
#define DS_POSITION_FIRST 0
#define DS_POSITION_LAST G_MAXUINT

/* An entry without details. `what` is an operator or a word such as "Input". `name` may be NULL. */
DsDiffEntry *ds_entry_new (DsDiffKind kind, guint position, const char *what, const char *name);
void ds_entry_free (DsDiffEntry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsDiffEntry, ds_entry_free)

/* Takes `phrase`. Repeats may differ in it as long as they agree in `gist`, which NULL makes the phrase. */
void ds_entry_add (DsDiffEntry *entry, const char *gist, char *phrase);

/* Adds "label: before → after" if they differ. */
gboolean ds_entry_add_change (DsDiffEntry *entry, const char *label, const char *before, const char *after);

/* Sorts the entries, joins those that repeat, and gives each its last phrases. */
void ds_entries_finish (GPtrArray *entries);

/* Such as "float[N, 3]". */
char *ds_diff_format_type (const DsDiff *diff, DsSide side, const DsTensor *tensor);

/* Whether two tensors have one type and shape, leaving aside the names of sizes that no formula gives. */
gboolean ds_diff_have_same_type (const DsDiff *diff, const DsTensor *tensor, const DsTensor *other);

/* The steps, each in the file of its name. */
void ds_compare_ends (DsComparison *comparison);
void ds_compare_regions (DsComparison *comparison);
void ds_compare_nodes (DsComparison *comparison);
void ds_compare_shapes (DsComparison *comparison);

/* Whether `node`, which may be NULL, came or went by itself, and not with its whole graph. */
gboolean ds_diff_is_unpaired (const DsDiff *diff, DsSide side, const DsNode *node);

/* Whether such a node computes `tensor`, which may be NULL. */
gboolean ds_diff_is_in_region (const DsDiff *diff, DsSide side, const DsTensor *tensor);

/* Both add to `entry` what differs. */
void ds_compare_attributes (DsComparison *comparison, DsDiffEntry *entry, const DsNode *node,
                            const DsNode *other);
gboolean ds_compare_constants (DsComparison *comparison, DsDiffEntry *entry, const char *label,
                               const DsTensor *tensor, const DsTensor *other);

/* For the tensors in attributes. What cannot be read counts as equal, and is warned of. */
gboolean ds_tensor_protos_are_equal (DsComparison *comparison, const Onnx__TensorProto *tensor,
                                     const Onnx__TensorProto *other, const char *name);

/* Takes `error`. */
void ds_comparison_note_unread (DsComparison *comparison, GError *error);
