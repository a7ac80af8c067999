/* A file or a block of memory that is read in pieces, for as long as a model needs it.
 *
 * Files are read and never mapped, so one that shrinks meanwhile gives an error instead of a signal. */
#pragma once

#include <gio/gio.h>

typedef struct DsSource DsSource;

/* Whether the first bytes of a stream make the rest worth reading. */
typedef gboolean (*DsSourceScreen) (const guint8 *head, gsize length);

/* `path` may be "-" for standard input. A pipe is copied to a temporary file, unless `screen` is NULL, in
 * which case only a regular file is accepted. */
DsSource *ds_source_open (const char *path, DsSourceScreen screen, GCancellable *cancellable, GError **error);
DsSource *ds_source_new_from_bytes (GBytes *bytes);
void ds_source_free (DsSource *source);

/* For messages. */
const char *ds_source_get_name (const DsSource *source);

/* Absolute; NULL for a pipe or memory. */
const char *ds_source_get_path (const DsSource *source);
gint64 ds_source_get_size (const DsSource *source);

gboolean ds_source_read (const DsSource *source, gint64 offset, gpointer buffer, gsize length,
                         GError **error);

/* Lets reads go on past the end, into a temporary file, and adds `head` and `data` to that. Gives the offset
 * at which they can be read, or -1. Any thread may call it. */
gint64 ds_source_extend (DsSource *source, gconstpointer head, gsize head_size, gconstpointer data,
                         gsize size, GError **error);

/* Fails with DS_ERROR_CHANGED if someone else has written to the file, or replaced it. */
gboolean ds_source_check (DsSource *source, GError **error);

/* We have just renamed a new file to `path`. If that was the source's, its old contents stay readable. */
void ds_source_note_export (DsSource *source, const char *path);

/* Whether both exist, and are one file. `first` may be NULL. */
gboolean ds_paths_are_same (const char *first, const char *second);

/* The absolute path that `path` leads to. Links are followed, dangling ones too, as far as it exists. */
char *ds_path_follow (const char *path);

/* The paths of the folder's .onnx entries, sorted. */
char **ds_folder_list_models (const char *folder);

/* Describes errno in `error`. Each returns FALSE. */
gboolean ds_fail_to_read (const char *path, GError **error);
gboolean ds_fail_to_write (const char *path, GError **error);

/* Writes all of `data`. On failure, errno tells why. */
gboolean ds_write_all (int fd, gconstpointer data, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsSource, ds_source_free)
