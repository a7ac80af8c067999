/* Files that are written under temporary names, and take their places together or not at all.
 *
 * They are removed if the process is ended meanwhile by a signal that it does not handle, such as Ctrl+C. */
#pragma once

#include <glib.h>

typedef struct DsStaging DsStaging;

DsStaging *ds_staging_new (void);

/* Removes whatever was not committed. */
void ds_staging_free (DsStaging *staging);

/* Each sets errno on failure. */
gboolean ds_staging_make_folder (DsStaging *staging, const char *path);

/* Opens the file that is to become `target`, which must not be a link. Returns -1 on failure. */
int ds_staging_open (DsStaging *staging, const char *target, int mode);

/* Renames the files, in the order in which they were opened. */
gboolean ds_staging_commit (DsStaging *staging, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsStaging, ds_staging_free)
