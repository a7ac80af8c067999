/* Writing models. A write is atomic: when it fails, the file at the path stays as it was.
 *
 * While it lasts, a fatal signal that the program neither handles nor ignores, such as SIGINT, first removes
 * the unfinished files. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef enum
{
  DS_EXPORT_DEFAULT = 0,
  DS_EXPORT_FOLD = 1 << 0,     /* replace constant shape arithmetic by initializers, and drop unused nodes */
  DS_EXPORT_CLEAR = 1 << 1,    /* write no value_info */
  DS_EXPORT_SIMPLIFY = 1 << 2, /* fold, and make every other rewrite that keeps the results at all sizes */
} DsExportFlags;

typedef enum
{
  DS_EXTRACT_DEFAULT = 0,
  DS_EXTRACT_ANONYMIZE = 1 << 0, /* replace every name */
} DsExtractFlags;

/**
 * ds_analysis_simplify:
 *
 * Makes the smallest graph that gives the same results at every size that the edited model accepts. Exporting
 * the result writes what %DS_EXPORT_SIMPLIFY writes. Tensors and nodes that stay can be mapped to it.
 *
 * Returns: (transfer full): an analysis of the simplified model, or %NULL with @error set
 */
DS_PUBLIC DsAnalysis *ds_analysis_simplify (const DsAnalysis *analysis, GCancellable *cancellable,
                                            GError **error);

/**
 * ds_analysis_export:
 * @warnings: (out) (optional) (transfer full): a sentence for each thing to know, such as an absent data
 *   file
 *
 * Writes the edited model with its inferred shapes. @path may be the model's own file, or "-" for
 * standard output.
 *
 * Returns: %FALSE with @error set on failure
 */
DS_PUBLIC gboolean ds_analysis_export (const DsAnalysis *analysis, const char *path, DsExportFlags flags,
                                       char ***warnings, GCancellable *cancellable, GError **error);

/**
 * ds_analysis_export_external:
 * @location: (nullable): the one data file, relative to the folder of @path, or %NULL for a file per tensor
 * @threshold: tensors of at least this many bytes go to external data
 * @warnings: (out) (optional) (transfer full): as for ds_analysis_export()
 *
 * Like ds_analysis_export(), and moves the weights to external data.
 *
 * Returns: %FALSE with @error set on failure
 */
DS_PUBLIC gboolean ds_analysis_export_external (const DsAnalysis *analysis, const char *path,
                                                DsExportFlags flags, const char *location, gint64 threshold,
                                                char ***warnings, GCancellable *cancellable, GError **error);

/**
 * ds_analysis_export_to_bytes:
 *
 * Like ds_analysis_export(), into memory. Tensors in external data keep their references.
 *
 * Returns: (transfer full): the model, or %NULL with @error set, as when it would pass 2 GiB
 */
DS_PUBLIC GBytes *ds_analysis_export_to_bytes (const DsAnalysis *analysis, DsExportFlags flags,
                                               GCancellable *cancellable, GError **error);

/**
 * ds_analysis_list_export_changes:
 *
 * Returns: (transfer full): a sentence for each way in which the export would differ from the model's file
 */
DS_PUBLIC char **ds_analysis_list_export_changes (const DsAnalysis *analysis, DsExportFlags flags);

/**
 * ds_analysis_extract:
 *
 * Writes a small model, without weights, that shows the same problem at @node.
 *
 * Returns: (transfer full): a sentence for each thing that the file still holds, or %NULL with @error set
 */
DS_PUBLIC char **ds_analysis_extract (const DsAnalysis *analysis, const DsNode *node, const char *path,
                                      DsExtractFlags flags, GError **error);

G_END_DECLS
