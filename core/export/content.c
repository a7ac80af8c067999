/* Streams a list of pieces to a file, atomically. */
#include "export/content.h"

#include "base/i18n.h"
#include "model/external.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum
{
  BLOCK_SIZE = 256 * 1024,
};

/* Takes the next block. It may return FALSE without an error, to stop. */
typedef gboolean (*Sink) (const guint8 *block, gsize size, gpointer data, GError **error);

typedef struct
{
  int fd;
  const char *path;
} Output;

typedef struct
{
  const DsSource *file;
  gint64 offset;
  guint8 *block;
} Comparison;

DsContent *
ds_content_new (const DsModel *model)
{
  DsContent *content = g_new0 (DsContent, 1);

  content->model = model;
  content->pieces = g_array_new (FALSE, FALSE, sizeof (DsPiece));
  return content;
}

void
ds_content_free (DsContent *content)
{
  g_array_unref (content->pieces);
  g_free (content);
}

void
ds_content_append (DsContent *content, DsPiece piece)
{
  g_array_append_val (content->pieces, piece);
  content->size += piece.size;
}

static gboolean
stream (const DsContent *content, Sink sink, gpointer data, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *buffer = g_malloc (BLOCK_SIZE);
  g_auto (DsDataFiles) files = { content->model };

  for (guint i = 0; i < content->pieces->len; i++)
    {
      const DsPiece *piece = &g_array_index (content->pieces, DsPiece, i);
      const DsSource *source = piece->location != NULL ? ds_data_files_get (&files, piece->location, error)
                                                       : content->model->source;

      if (source == NULL)
        return FALSE;
      for (gint64 done = 0; done < piece->size; done += BLOCK_SIZE)
        {
          gsize size = MIN (piece->size - done, BLOCK_SIZE);
          gboolean is_ready = piece->data != NULL && piece->make == NULL;

          if (g_cancellable_set_error_if_cancelled (cancellable, error)
              || (piece->make != NULL && !piece->make (piece->data, done, size, buffer, error))
              || (piece->data == NULL && !ds_source_read (source, piece->offset + done, buffer, size, error))
              || !sink (is_ready ? (const guint8 *) piece->data + done : buffer, size, data, error))
            return FALSE;
        }
    }
  return ds_source_check (content->model->source, error);
}

static gboolean
write_block (const guint8 *block, gsize size, gpointer data, GError **error)
{
  const Output *output = data;

  return ds_write_all (output->fd, block, size) || ds_fail_to_write (output->path, error);
}

/* Closes the file, whatever happens. */
static gboolean
fill (const DsContent *content, Output output, gboolean sync, GCancellable *cancellable, GError **error)
{
  if (output.fd < 0)
    return ds_fail_to_write (output.path, error);

  gboolean ok = stream (content, write_block, &output, cancellable, error)
                && (!sync || fsync (output.fd) == 0 || ds_fail_to_write (output.path, error));
  return close (output.fd) == 0 || !ok ? ok : ds_fail_to_write (output.path, error);
}

gboolean
ds_path_is_stream (const char *path)
{
  struct stat status;

  return g_str_equal (path, "-") || (stat (path, &status) == 0 && !S_ISREG (status.st_mode));
}

/* GLib's atomic writes either need the whole contents in memory, or fall back on writing in place. */
gboolean
ds_content_stage (const DsContent *content, DsStaging *staging, const char *path, GCancellable *cancellable,
                  GError **error)
{
  if (g_str_equal (path, "-"))
    return fill (content, (Output){ fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), _ ("standard output") }, FALSE,
                 cancellable, error);
  if (ds_path_is_stream (path))
    return fill (content, (Output){ g_open (path, O_WRONLY | O_CLOEXEC, 0), path }, FALSE, cancellable,
                 error);

  /* A link stays a link, and its target gets the new contents. */
  g_autofree char *target = ds_path_follow (path);
  struct stat old;
  gboolean exists = stat (path, &old) == 0;

  if (exists ? g_access (target, W_OK) != 0
             : errno != ENOENT || *path == '\0' || g_str_has_suffix (path, "/"))
    return ds_fail_to_write (path, error);

  int fd = ds_staging_open (staging, target, exists ? 0600 : 0666);
  if (fd >= 0 && exists)
    fchmod (fd, old.st_mode & 0777);

  /* After a power cut any other output can be made again, so only the model's own file waits for the disk. */
  gboolean sync = exists && ds_paths_are_same (ds_source_get_path (content->model->source), target);
  return fill (content, (Output){ fd, path }, sync, cancellable, error);
}

gboolean
ds_content_commit (const DsContent *content, DsStaging *staging, const char *path, GCancellable *cancellable,
                   GError **error)
{
  if (!ds_content_stage (content, staging, path, cancellable, error) || !ds_staging_commit (staging, error))
    return FALSE;
  ds_source_note_export (content->model->source, path);
  return TRUE;
}

gboolean
ds_content_write (const DsContent *content, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsStaging) staging = ds_staging_new ();

  return ds_content_commit (content, staging, path, cancellable, error);
}

static gboolean
append_block (const guint8 *block, gsize size, gpointer data, GError **error)
{
  guint8 **end = data;

  *end = mempcpy (*end, block, size);
  return TRUE;
}

GBytes *
ds_content_gather (const DsContent *content, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *bytes = g_malloc (content->size);
  guint8 *end = bytes;

  if (!stream (content, append_block, &end, cancellable, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&bytes), content->size);
}

static gboolean
compare_block (const guint8 *block, gsize size, gpointer data, GError **error)
{
  Comparison *comparison = data;

  comparison->offset += (gint64) size;
  return ds_source_read (comparison->file, comparison->offset - (gint64) size, comparison->block, size, error)
         && memcmp (block, comparison->block, size) == 0;
}

gboolean
ds_content_compare (const DsContent *content, const DsSource *file, gboolean *is_equal,
                    GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *block = g_malloc (BLOCK_SIZE);
  Comparison comparison = { file, 0, block };
  GError *failure = NULL;

  *is_equal = ds_source_get_size (file) == content->size
              && stream (content, compare_block, &comparison, cancellable, &failure);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}
