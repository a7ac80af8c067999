/* TensorRT's optimisation profiles: the least, the usual and the greatest shape of every input. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

/* A profile whose three points the model is known to accept. It never changes. */
typedef struct DsProfile DsProfile;

typedef enum
{
  DS_PROFILE_TRTEXEC,    /* --minShapes=a:1x3,b:scalar ... */
  DS_PROFILE_POLYGRAPHY, /* --trt-min-shapes a:[1,3] b:[] ... */
  DS_PROFILE_ORT,        /* trt_profile_min_shapes=a:1x3 ..., the options of ONNX Runtime's provider */
} DsProfileFormat;

#define DS_TYPE_PROFILE (ds_profile_get_type ())

DS_PUBLIC GType ds_profile_get_type (void);

/**
 * ds_analysis_list_steering_inputs:
 * @analysis: an analysis
 *
 * TensorRT calls them shape tensors. A profile gives their values, in place of their dims.
 *
 * Returns: (transfer container) (element-type DsTensor): the integer inputs whose contents decide shapes
 */
DS_PUBLIC GPtrArray *ds_analysis_list_steering_inputs (const DsAnalysis *analysis);

/**
 * ds_profile_new:
 * @model: a model
 * @edits: (nullable): its edits; the profile is for the model that they give
 * @ranges: (array zero-terminated=1): such as "seq=1:128:512" or "batch=4" for an input dim, and
 *   "size=64x64:256x256:512x512" for a steering input. A dim that follows from the others needs none.
 * @cancellable: (nullable): ends the work early
 * @error: a %DS_ERROR_BAD_EDIT if a range is malformed or missing, or a %DS_ERROR_REFUSED, which names the
 * node and the nearest sizes that work, if the model cannot run at one of the three points
 *
 * Returns: (transfer full): the profile, or %NULL
 */
DS_PUBLIC DsProfile *ds_profile_new (DsModel *model, const DsEdits *edits, const char *const *ranges,
                                     GCancellable *cancellable, GError **error);

/**
 * ds_profile_ref:
 * @profile: a profile
 *
 * Returns: (transfer full): @profile
 */
DS_PUBLIC DsProfile *ds_profile_ref (DsProfile *profile);

/**
 * ds_profile_unref:
 * @profile: (transfer full): a profile
 *
 * Drops a reference.
 */
DS_PUBLIC void ds_profile_unref (DsProfile *profile);

/**
 * ds_profile_format:
 * @profile: a profile
 * @format: the tool that is to read it
 * @warnings: (out) (optional) (transfer full) (array zero-terminated=1): sentences on what may still fail,
 * and on what was left out
 * @error: a %DS_ERROR_BAD_EDIT if that tool cannot be told of an input, with the way out
 *
 * Returns: (transfer full): one line of arguments, quoted for a POSIX shell, or %NULL
 */
DS_PUBLIC char *ds_profile_format (const DsProfile *profile, DsProfileFormat format, char ***warnings,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsProfile, ds_profile_unref)

G_END_DECLS
