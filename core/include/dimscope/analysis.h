/* The result of inference: what is known of every tensor.
 *
 * It takes the tensors, nodes and graphs of ds_analysis_get_model(), and those of the model as it was opened
 * or as other edits left it: see ds_model_map_tensor(). Of one that its own model lacks, it knows nothing. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

/* From best to worst. */
typedef enum
{
  DS_STATUS_STATIC,
  DS_STATUS_SYMBOLIC,
  DS_STATUS_DATA_DEPENDENT,
  DS_STATUS_UNKNOWN,
  DS_STATUS_CONFLICT,
} DsStatus;

typedef enum
{
  DS_LEVEL_RANKED,   /* a type, a rank, and a number or a name on each dim */
  DS_LEVEL_SYMBOLIC, /* every dim follows from the input dims */
  DS_LEVEL_STATIC,   /* every dim is a number */
} DsLevel;

#define DS_TYPE_ANALYSIS (ds_analysis_get_type ())
DS_PUBLIC GType ds_analysis_get_type (void);

/**
 * ds_analysis_new:
 * @edits: (nullable): edits to apply first
 *
 * Infers every shape. A model that cannot run still gets an analysis, with problems of severity error.
 *
 * Returns: (transfer full): the analysis, or %NULL with @error set if an edit does not fit the model
 *   or the shapes pass a limit
 */
DS_PUBLIC DsAnalysis *ds_analysis_new (DsModel *model, const DsEdits *edits, GCancellable *cancellable,
                                       GError **error);

/**
 * ds_analysis_ref:
 *
 * Returns: (transfer full): @analysis
 */
DS_PUBLIC DsAnalysis *ds_analysis_ref (DsAnalysis *analysis);

/**
 * ds_analysis_unref:
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_analysis_unref (DsAnalysis *analysis);

/**
 * ds_analysis_get_model:
 *
 * Returns: (transfer none): the model that was given or, if an edit rewrote nodes, the rewritten one
 */
DS_PUBLIC DsModel *ds_analysis_get_model (const DsAnalysis *analysis);

/**
 * ds_analysis_get_rewrites:
 *
 * Returns: (transfer none) (array zero-terminated=1): a sentence for each constant that an edit rewrote
 */
DS_PUBLIC const char *const *ds_analysis_get_rewrites (const DsAnalysis *analysis);

/**
 * ds_analysis_count:
 *
 * Returns: how many live tensors have @status, leaving out constants
 */
DS_PUBLIC guint ds_analysis_count (const DsAnalysis *analysis, DsStatus status);

/**
 * ds_analysis_is_live:
 *
 * Returns: %FALSE if @graph never runs, such as the other branch of a decided If
 */
DS_PUBLIC gboolean ds_analysis_is_live (const DsAnalysis *analysis, const DsGraph *graph);

/**
 * ds_analysis_get_status:
 *
 * Returns: how well the tensor's shape is known
 */
DS_PUBLIC DsStatus ds_analysis_get_status (const DsAnalysis *analysis, const DsTensor *tensor);

/**
 * ds_analysis_get_type_name:
 *
 * Returns: (transfer none) (nullable): such as "float" or "sequence(int64)", or %NULL if unknown
 */
DS_PUBLIC const char *ds_analysis_get_type_name (const DsAnalysis *analysis, const DsTensor *tensor);

/**
 * ds_analysis_get_rank:
 *
 * A sequence, an optional or a map has the rank and the dims that its elements share.
 *
 * Returns: the rank, or -1 if unknown
 */
DS_PUBLIC int ds_analysis_get_rank (const DsAnalysis *analysis, const DsTensor *tensor);

/**
 * ds_analysis_get_dim:
 * @size: (out) (optional): the dim if it is a number, or else -1
 *
 * Returns: (transfer none): the dim as a number, a name or a formula, or "?" if a sequence's elements
 *   differ in it. Equal dims have equal text.
 */
DS_PUBLIC const char *ds_analysis_get_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis,
                                           gint64 *size);

/**
 * ds_analysis_format_shape:
 *
 * Returns: (transfer full): such as "[batch, 768]", or "?" for an unknown rank
 */
DS_PUBLIC char *ds_analysis_format_shape (const DsAnalysis *analysis, const DsTensor *tensor);

/**
 * ds_analysis_format_contents:
 *
 * Returns: (transfer full) (nullable): the elements of a small tensor, such as "[batch, seq, 12, 64]", or
 *   %NULL if none is known
 */
DS_PUBLIC char *ds_analysis_format_contents (const DsAnalysis *analysis, const DsTensor *tensor);

/**
 * ds_analysis_get_byte_size:
 *
 * Returns: the size of a static tensor in bytes, or else -1
 */
DS_PUBLIC gint64 ds_analysis_get_byte_size (const DsAnalysis *analysis, const DsTensor *tensor);

/**
 * ds_analysis_is_shape_arithmetic:
 *
 * Returns: whether @node only computes a few known numbers from shapes and constants
 */
DS_PUBLIC gboolean ds_analysis_is_shape_arithmetic (const DsAnalysis *analysis, const DsNode *node);

/**
 * ds_analysis_list_below:
 *
 * Returns: (transfer container) (element-type DsTensor): the live tensors that do not reach @level
 */
DS_PUBLIC GPtrArray *ds_analysis_list_below (const DsAnalysis *analysis, DsLevel level);

/**
 * ds_analysis_list_definitions:
 *
 * Returns: (transfer full): the short names used in dims and what they stand for, in turn
 */
DS_PUBLIC char **ds_analysis_list_definitions (const DsAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsAnalysis, ds_analysis_unref)

/**
 * ds_analysis_can_bypass:
 *
 * Returns: whether a %DS_EDIT_BYPASS edit can remove @node: its first output has the type and the shape of
 *   its first input, and no other output is used
 */
DS_PUBLIC gboolean ds_analysis_can_bypass (const DsAnalysis *analysis, const DsNode *node);

G_END_DECLS
