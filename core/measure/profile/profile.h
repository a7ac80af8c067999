/* The inside of DsProfile. */
#pragma once

#include "measure/sizes.h"

#include <dimscope/profile.h>

enum
{
  DS_POINT_MIN,
  DS_POINT_OPT,
  DS_POINT_MAX,
  DS_N_POINTS,
};

/* The dims of one input or, if it steers, its values. */
typedef struct
{
  char *name;
  gboolean steers;
  gboolean is_open;            /* TensorRT must be told of it */
  GArray *points[DS_N_POINTS]; /* gint64 */
} DsProfileEntry;

struct DsProfile
{
  GPtrArray *entries;
  GPtrArray *warnings;
};

/* What the user asks for. */
typedef struct
{
  DsSizes *sizes[DS_N_POINTS];
  GHashTable *values; /* the name of a steering input -> DsProfileEntry */
} DsRanges;

/* ranges.c */

DsProfileEntry *ds_profile_entry_new (const char *name);
void ds_profile_entry_free (gpointer data);

/* Whether no number falls from one point to the next. */
gboolean ds_profile_entry_rises (const DsProfileEntry *entry);
void ds_profile_entry_write (const DsProfileEntry *entry, int point, const char *separator, GString *out);

/* Clear `ranges` even if it fails. */
gboolean ds_ranges_parse (DsRanges *ranges, const DsAnalysis *analysis, const GPtrArray *steering,
                          const char *const *texts, GError **error);
void ds_ranges_clear (DsRanges *ranges);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DsRanges, ds_ranges_clear)

/* risks.c: each adds warnings. */

void ds_warn_of_inner_sizes (GPtrArray *warnings, const DsSizeSpace *space, const DsRanges *ranges,
                             GCancellable *cancellable);

/* `largest` has the sizes of the last point. */
void ds_warn_of_tensors (GPtrArray *warnings, const DsAnalysis *largest);
