/* A file or a block of memory that is read in pieces. */
#include "model/source.h"

#include "base/i18n.h"

#include <dimscope/types.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum
{
  SPOOL_CHUNK_SIZE = 64 * 1024,
  MOST_LINKS = 40, /* as in Linux */
};

struct DsSource
{
  char *name;
  char *path;
  GBytes *bytes; /* or else `fd` */
  int fd;
  gint64 size;
  struct stat opened;
  GMutex lock;
  DsSource *extension;  /* grows under the lock */
  struct stat expected; /* at `path`, which differs from `opened` once we have exported over it */
};

gboolean
ds_fail_to_read (const char *path, GError **error)
{
  int code = errno;
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot read %s: %s."), name,
               g_strerror (code));
  return FALSE;
}

gboolean
ds_fail_to_write (const char *path, GError **error)
{
  int code = errno;
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot write %s: %s."), name,
               g_strerror (code));
  return FALSE;
}

gboolean
ds_write_all (int fd, gconstpointer data, gsize length)
{
  for (gsize done = 0; done < length;)
    {
      gssize count = TEMP_FAILURE_RETRY (write (fd, (const char *) data + done, length - done));

      if (count < 0)
        return FALSE;
      done += count;
    }
  return TRUE;
}

static DsSource *
source_new (char *name)
{
  DsSource *source = g_new0 (DsSource, 1);

  source->name = name;
  source->fd = -1;
  g_mutex_init (&source->lock);
  return source;
}

void
ds_source_free (DsSource *source)
{
  if (source->fd >= 0)
    close (source->fd);
  g_clear_pointer (&source->extension, ds_source_free);
  g_clear_pointer (&source->bytes, g_bytes_unref);
  g_mutex_clear (&source->lock);
  g_free (source->name);
  g_free (source->path);
  g_free (source);
}

DsSource *
ds_source_new_from_bytes (GBytes *bytes)
{
  DsSource *source = source_new (g_strdup (_ ("The data")));

  source->bytes = g_bytes_ref (bytes);
  source->size = (gint64) g_bytes_get_size (bytes);
  return source;
}

/* Copies a stream to the source's file, but only its first chunk if `screen` turns that down. */
static gboolean
copy_stream (DsSource *source, int stream, DsSourceScreen screen, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *chunk = g_malloc (SPOOL_CHUNK_SIZE);

  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      gssize count = TEMP_FAILURE_RETRY (read (stream, chunk, SPOOL_CHUNK_SIZE));

      if (count < 0)
        return ds_fail_to_read (source->name, error);
      if (!ds_write_all (source->fd, chunk, count))
        return ds_fail_to_write (g_get_tmp_dir (), error);
      source->size += count;
      if (count == 0 || (source->size == count && !screen (chunk, count)))
        return TRUE;
      if (source->size > G_MAXINT32)
        {
          g_set_error (
              error, DS_ERROR, DS_ERROR_LIMIT,
              _ ("%s gives more than 2 GiB, which is the limit for a pipe. Save it to a file first."),
              source->name);
          return FALSE;
        }
    }
  return FALSE;
}

static gboolean
open_temporary (DsSource *source, GError **error)
{
  g_autofree char *path = NULL;

  source->fd = g_file_open_tmp ("dimscope-XXXXXX", &path, error);
  if (path != NULL)
    g_unlink (path);
  return source->fd >= 0;
}

static gboolean
spool (DsSource *source, DsSourceScreen screen, GCancellable *cancellable, GError **error)
{
  int stream = source->fd;
  gboolean ok = open_temporary (source, error) && copy_stream (source, stream, screen, cancellable, error);
  close (stream);
  return ok;
}

DsSource *
ds_source_open (const char *path, DsSourceScreen screen, GCancellable *cancellable, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  g_autoptr (DsSource) source =
      source_new (is_stdin ? g_strdup (_ ("Standard input")) : g_filename_display_name (path));

  source->fd = is_stdin ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : g_open (path, O_RDONLY | O_CLOEXEC | (screen == NULL ? O_NONBLOCK : 0), 0);
  if (source->fd < 0 || fstat (source->fd, &source->opened) != 0)
    {
      ds_fail_to_read (source->name, error);
      return NULL;
    }

  if (S_ISREG (source->opened.st_mode))
    {
      source->size = source->opened.st_size;
      source->path = is_stdin ? NULL : g_canonicalize_filename (path, NULL);
      source->expected = source->opened;
    }
  else if (screen == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, _ ("%s is not a regular file."),
                   source->name);
      return NULL;
    }
  else if (!spool (source, screen, cancellable, error))
    return NULL;
  return g_steal_pointer (&source);
}

const char *
ds_source_get_name (const DsSource *source)
{
  return source->name;
}

const char *
ds_source_get_path (const DsSource *source)
{
  return source->path;
}

gint64
ds_source_get_size (const DsSource *source)
{
  return source->size;
}

static gboolean
fail_changed (const DsSource *source, GError **error)
{
  g_set_error (error, DS_ERROR, DS_ERROR_CHANGED,
               _ ("%s has changed on disk since it was opened. Open it again."), source->name);
  return FALSE;
}

gint64
ds_source_extend (DsSource *source, gconstpointer head, gsize head_size, gconstpointer data, gsize size,
                  GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&source->lock);

  if (source->extension == NULL)
    source->extension = source_new (g_filename_display_name (g_get_tmp_dir ()));

  DsSource *extension = source->extension;
  gint64 start = extension->size;

  if (extension->fd < 0 && !open_temporary (extension, error))
    return -1;
  if (lseek (extension->fd, start, SEEK_SET) < 0 || !ds_write_all (extension->fd, head, head_size)
      || !ds_write_all (extension->fd, data, size))
    {
      ds_fail_to_write (g_get_tmp_dir (), error);
      return -1;
    }
  extension->size += (gint64) (head_size + size);
  return source->size + start;
}

static gboolean
read_extension (DsSource *source, gint64 offset, gpointer buffer, gsize length, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&source->lock);

  return source->extension != NULL ? ds_source_read (source->extension, offset, buffer, length, error)
                                   : fail_changed (source, error);
}

gboolean
ds_source_read (const DsSource *source, gint64 offset, gpointer buffer, gsize length, GError **error)
{
  if (offset >= source->size && length > 0)
    return read_extension ((DsSource *) source, offset - source->size, buffer, length, error);
  if (offset > source->size || length > (gsize) (source->size - offset))
    return fail_changed (source, error);
  if (source->bytes != NULL && length > 0)
    {
      memcpy (buffer, (const char *) g_bytes_get_data (source->bytes, NULL) + offset, length);
      return TRUE;
    }

  for (gsize done = 0; done < length;)
    {
      gssize count = TEMP_FAILURE_RETRY (pread (source->fd, (char *) buffer + done, length - done, offset));

      if (count <= 0)
        return count == 0 ? fail_changed (source, error) : ds_fail_to_read (source->name, error);
      done += count;
      offset += count;
    }
  return TRUE;
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static gboolean
is_same_version (const struct stat *a, const struct stat *b)
{
  return is_same_file (a, b) && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec
         && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

gboolean
ds_source_check (DsSource *source, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&source->lock);
  struct stat now;

  if (S_ISREG (source->opened.st_mode) && fstat (source->fd, &now) == 0
      && !is_same_version (&now, &source->opened))
    return fail_changed (source, error);

  /* A file that was only moved or deleted is still whole behind its descriptor. */
  if (source->path != NULL && stat (source->path, &now) == 0 && !is_same_version (&now, &source->expected))
    return fail_changed (source, error);
  return TRUE;
}

gboolean
ds_paths_are_same (const char *first, const char *second)
{
  struct stat a, b;

  return first != NULL && stat (first, &a) == 0 && stat (second, &b) == 0 && is_same_file (&a, &b);
}

static char *
follow (const char *path, int *n_links)
{
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  if (real != NULL || g_str_equal (folder, path) || strlen (path) >= PATH_MAX)
    return g_strdup (real != NULL ? real : path);

  g_autofree char *real_folder = follow (folder, n_links);
  g_autofree char *link = ++*n_links <= MOST_LINKS ? g_file_read_link (path, NULL) : NULL;
  if (link == NULL)
    {
      g_autofree char *name = g_path_get_basename (path);

      return g_build_filename (real_folder, name, NULL);
    }

  g_autofree char *next = g_build_filename (g_path_is_absolute (link) ? "" : real_folder, link, NULL);
  return follow (next, n_links);
}

char *
ds_path_follow (const char *path)
{
  return follow (path, &(int){ 0 });
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char **
ds_folder_list_models (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new ();

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_suffix (name, ".onnx"))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_paths);
  g_ptr_array_add (paths, NULL);
  return (char **) g_ptr_array_free (paths, FALSE);
}

void
ds_source_note_export (DsSource *source, const char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&source->lock);

  if (ds_paths_are_same (source->path, path))
    stat (path, &source->expected);
}
