/* The bytes of a file to write, as a list of pieces, so that weights go from file to file unloaded. */
#pragma once

#include "export/staging.h"
#include "model/graph.h"

/* Makes a block of a piece. Blocks come in order, and each but the last has the same size, a power of two. */
typedef gboolean (*DsPieceMaker) (gconstpointer data, gint64 offset, gsize size, guint8 *block,
                                  GError **error);

typedef struct
{
  gconstpointer data;   /* in memory; or else */
  const char *location; /* in that external data file; or else in the model's own file */
  gint64 offset, size;
  DsPieceMaker make; /* if set, it makes the bytes from `data` */
} DsPiece;

typedef struct
{
  const DsModel *model;
  GArray *pieces;
  gint64 size;
} DsContent;

DsContent *ds_content_new (const DsModel *model);
void ds_content_free (DsContent *content);
void ds_content_append (DsContent *content, DsPiece piece);

/* Whether `path` is written as it stands, and not replaced: a device, a pipe, or "-" for standard output. */
gboolean ds_path_is_stream (const char *path);

/* Writes the file that is to replace `path`, and fails if the model's file has changed meanwhile. */
gboolean ds_content_stage (const DsContent *content, DsStaging *staging, const char *path,
                           GCancellable *cancellable, GError **error);

/* Stages one file, and commits it with all that `staging` holds. */
gboolean ds_content_commit (const DsContent *content, DsStaging *staging, const char *path,
                            GCancellable *cancellable, GError **error);

/* Stages and commits one file. */
gboolean ds_content_write (const DsContent *content, const char *path, GCancellable *cancellable,
                           GError **error);

GBytes *ds_content_gather (const DsContent *content, GCancellable *cancellable, GError **error);

/* Tells whether `file` holds exactly these bytes. */
gboolean ds_content_compare (const DsContent *content, const DsSource *file, gboolean *is_equal,
                             GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsContent, ds_content_free)
