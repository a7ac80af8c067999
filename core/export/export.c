/* Export: fold, annotate, save. */
#include "export/export.h"

#include "export/annotate.h"
#include "export/save.h"
#include "infer/decision.h"
#include "model/external.h"
#include "rewrite/fold.h"

DsAnalysis *
ds_export_prepare (const DsAnalysis *analysis, DsExportFlags flags, DsArena *arena,
                   const Onnx__ModelProto **proto, GCancellable *cancellable, GError **error)
{
  DsAnalysis *folded = (flags & DS_EXPORT_SIMPLIFY) != 0
                           ? ds_analysis_simplify (analysis, cancellable, error)
                           : ds_fold (analysis, (flags & DS_EXPORT_FOLD) != 0, NULL, cancellable, error);
  DsAnnotationCounts counts = { 0 };

  if (folded != NULL)
    *proto =
        ds_record_decisions (analysis, ds_analysis_get_model (folded),
                             ds_annotate (folded, arena, (flags & DS_EXPORT_CLEAR) != 0, &counts), arena);
  return folded;
}

static gboolean
export_model (const DsAnalysis *analysis, const char *path, DsExportFlags flags,
              const DsRelocation *relocation, char ***warnings, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  const Onnx__ModelProto *proto;
  g_autoptr (DsAnalysis) final = ds_export_prepare (analysis, flags, arena, &proto, cancellable, error);

  if (final == NULL
      || !ds_save (ds_analysis_get_model (final), proto, path, relocation, sentences, cancellable, error))
    return FALSE;
  if (warnings != NULL)
    *warnings = g_strv_builder_end (sentences);
  return TRUE;
}

gboolean
ds_analysis_export (const DsAnalysis *analysis, const char *path, DsExportFlags flags, char ***warnings,
                    GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (analysis != NULL && path != NULL, FALSE);
  return export_model (analysis, path, flags, NULL, warnings, cancellable, error);
}

GBytes *
ds_analysis_export_to_bytes (const DsAnalysis *analysis, DsExportFlags flags, GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (analysis != NULL, NULL);

  g_autoptr (DsArena) arena = ds_arena_new ();
  const Onnx__ModelProto *proto;
  g_autoptr (DsAnalysis) final = ds_export_prepare (analysis, flags, arena, &proto, cancellable, error);

  return final != NULL ? ds_save_to_bytes (ds_analysis_get_model (final), proto, cancellable, error) : NULL;
}

gboolean
ds_analysis_export_external (const DsAnalysis *analysis, const char *path, DsExportFlags flags,
                             const char *location, gint64 threshold, char ***warnings,
                             GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (analysis != NULL && path != NULL, FALSE);
  return (location == NULL || ds_external_check (location, error))
         && export_model (analysis, path, flags, &(DsRelocation){ location, threshold, TRUE }, warnings,
                          cancellable, error);
}
