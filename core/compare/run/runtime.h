/* The user's ONNX Runtime, in a helper process that holds one model at a time. */
#pragma once

#include "compare/run/sample.h"

typedef struct DsRuntime DsRuntime;

/* The domain of the errors in which the runtime declines a model, its inputs or a file. It goes on working
 * after one. Any other error ends it. */
#define DS_RUNTIME_REFUSAL (ds_runtime_refusal_quark ())
GQuark ds_runtime_refusal_quark (void);

static inline gboolean
ds_is_refusal (const GError *error)
{
  return error != NULL && error->domain == DS_RUNTIME_REFUSAL;
}

/* Passes `failure` on, and gives FALSE, unless it is NULL or a refusal. */
static inline gboolean
ds_tolerate_refusal (const GError *failure, GError **error)
{
  if (failure == NULL || ds_is_refusal (failure))
    return TRUE;
  g_propagate_error (error, g_error_copy (failure));
  return FALSE;
}

/* `python` may be NULL. Each later step may take `timeout` seconds, or for ever if that is 0. */
DsRuntime *ds_runtime_start (const char *python, guint timeout, GCancellable *cancellable, GError **error);
void ds_runtime_free (DsRuntime *runtime);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsRuntime, ds_runtime_free)

/* Starts a new helper in the same folder, if the last one crashed. A hang or a lack of memory is no crash. */
gboolean ds_runtime_revive (DsRuntime *runtime);

const char *ds_runtime_get_version (const DsRuntime *runtime);

/* A private folder for plain files, which goes with the runtime. */
const char *ds_runtime_get_folder (const DsRuntime *runtime);

/* A model that `is_probe` is not run as users run it: each Shape node goes as soon as it can, so that its
 * input is freed, and no buffers are reused, which takes long to plan. */
gboolean ds_runtime_load (DsRuntime *runtime, const char *path, const char *data_folder, gboolean optimize,
                          gboolean is_probe, GError **error);

/* A table of name -> DsSample, which owns both. */
GHashTable *ds_samples_new (void);

/* Gives the outputs that `names` lists. */
GHashTable *ds_runtime_run (DsRuntime *runtime, GHashTable *feeds, const GPtrArray *names, GError **error);

/* The type of each output, as one string such as "tensor(float)". */
GHashTable *ds_runtime_list_types (DsRuntime *runtime, GError **error);

/* The arrays of a .npz file, or that of a .npy file under the name "". */
GHashTable *ds_runtime_read (DsRuntime *runtime, const char *path, GError **error);
