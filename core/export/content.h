/* The bytes of a file to write, as a list of pieces, so that weights go from file to file unloaded. */
#pragma once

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

/* Replaces the file at `path` in one step, once all is written and the model's file is found unchanged.
 * A device or a pipe is simply written to. */
gboolean ds_content_write (const DsContent *content, const char *path, GCancellable *cancellable,
                           GError **error);

/* Tells whether `file` holds exactly these bytes. */
gboolean ds_content_compare (const DsContent *content, const DsSource *file, gboolean *is_equal,
                             GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsContent, ds_content_free)
