/* Simplifies a model. */
#include "rewrite/fold.h"

DsAnalysis *
ds_analysis_simplify (const DsAnalysis *analysis, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (analysis != NULL, NULL);
  return ds_fold (analysis, TRUE, NULL, cancellable, error);
}
