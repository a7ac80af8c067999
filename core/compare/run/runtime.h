/* The user's ONNX Runtime, in a helper process that holds one model at a time. */
#pragma once

#include "compare/run/sample.h"

typedef struct DsRuntime DsRuntime;

/* The domain of the errors in which the runtime declines a model, its inputs or a file, in its own words. It
 * goes on working after one. Any other error ends it. */
#define DS_RUNTIME_REFUSAL (ds_runtime_refusal_quark ())
GQuark ds_runtime_refusal_quark (void);

static inline gboolean
ds_is_refusal (const GError *error)
{
  return error != NULL && error->domain == DS_RUNTIME_REFUSAL;
}

/* `python` may be NULL. Each later step may take `timeout` seconds, or for ever if that is 0. */
DsRuntime *ds_runtime_start (const char *python, guint timeout, GCancellable *cancellable, GError **error);
void ds_runtime_free (DsRuntime *runtime);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRuntime, ds_runtime_free)

const char *ds_runtime_get_version (const DsRuntime *runtime);

/* A private folder for plain files, which goes with the runtime. */
const char *ds_runtime_get_folder (const DsRuntime *runtime);

gboolean ds_runtime_load (DsRuntime *runtime, const char *path, const char *data_folder, gboolean optimize,
                          GError **error);

/* A table of name -> DsSample, which owns both. */
GHashTable *ds_samples_new (void);

/* Gives the outputs that `names` lists. */
GHashTable *ds_runtime_run (DsRuntime *runtime, GHashTable *feeds, const GPtrArray *names,
                            gboolean with_elements, GError **error);

/* The arrays of a .npz file, or that of a .npy file under the name "". */
GHashTable *ds_runtime_read (DsRuntime *runtime, const char *path, GError **error);
