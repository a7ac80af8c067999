/* Export: fold, annotate, save. */
#include "export/annotate.h"
#include "export/save.h"
#include "model/external.h"
#include "rewrite/fold.h"

static gboolean
export_model (const DsAnalysis *analysis, const char *path, DsExportFlags flags,
              const DsRelocation *relocation, char ***warnings, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsAnalysis) folded = ds_fold (analysis, (flags & DS_EXPORT_FOLD) != 0, NULL, cancellable, error);

  if (folded == NULL)
    return FALSE;

  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  DsAnnotationCounts counts = { 0 };
  const Onnx__ModelProto *proto = ds_annotate (folded, arena, (flags & DS_EXPORT_CLEAR) != 0, &counts);

  if (!ds_save (ds_analysis_get_model (folded), proto, path, relocation, sentences, cancellable, error))
    return FALSE;
  if (warnings != NULL)
    *warnings = g_strv_builder_end (sentences);
  return TRUE;
}

gboolean
ds_analysis_export (const DsAnalysis *analysis, const char *path, DsExportFlags flags, char ***warnings,
                    GCancellable *cancellable, GError **error)
{
  return export_model (analysis, path, flags, NULL, warnings, cancellable, error);
}

gboolean
ds_analysis_export_external (const DsAnalysis *analysis, const char *path, DsExportFlags flags,
                             const char *location, gint64 threshold, char ***warnings,
                             GCancellable *cancellable, GError **error)
{
  return (location == NULL || ds_external_check (location, error))
         && export_model (analysis, path, flags, &(DsRelocation){ location, threshold, TRUE }, warnings,
                          cancellable, error);
}
