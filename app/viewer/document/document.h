/* The model in a window: its file, its edits with their history, and the current analysis.
 *
 * Requests run on a worker thread, one at a time and in order. One that fails or is cancelled leaves the
 * document as it was.
 *
 * Signals:
 *   changed (event, DsChange *)       there is a new analysis; the change is NULL when a file was read
 *   failed (heading, message)         a request that had no callback failed
 *   written (heading, char **notes)   a file was written
 *   ran ()                            ds_document_get_run() differs
 *   sizes-changed ()                  the example or the size space is new, and the analysis is not
 *   costs-changed ()                  the costs that were asked for are ready
 * Properties:
 *   activity                          what the worker is doing, in words, or NULL
 *   outdated                          the file changed on disk after it was read
 */
#pragma once

#include "document/change.h"

#define DS_TYPE_DOCUMENT (ds_document_get_type ())
G_DECLARE_FINAL_TYPE (DsDocument, ds_document, DS, DOCUMENT, GObject)

typedef enum
{
  DS_DOCUMENT_OPENED,
  DS_DOCUMENT_RELOADED, /* from the same path */
  DS_DOCUMENT_EDITED,
  DS_DOCUMENT_TRAVELLED, /* by undo or redo */
} DsDocumentEvent;

/* Two paths that name no file. */
#define DS_PATH_STDIN "-"
#define DS_PATH_EXAMPLE "resource:///org/dimscope/Dimscope/example.onnx"

/* The first three are NULL until a model is open. The name is for people. */
DsAnalysis *ds_document_get_analysis (DsDocument *self);
const char *ds_document_get_path (DsDocument *self);
const char *ds_document_get_name (DsDocument *self);
const DsEdits *ds_document_get_edits (DsDocument *self);
const char *ds_document_get_activity (DsDocument *self);

/* An accepted size for each input dim, pinned ones too, or NULL if none was found. */
const DsSizes *ds_document_get_example (DsDocument *self);

/* The other dims give way if they must. A size that cannot be becomes the nearest that can. */
void ds_document_set_example (DsDocument *self, const char *name, gint64 size);

/* What the model would accept without its pins. A thread makes it, so at first it is NULL, and just after an
 * edit it is the one from before. */
DsSizeSpace *ds_document_get_size_space (DsDocument *self);

/* Those of the current analysis. The first call after a change gives NULL, and has a thread count them. */
DsCosts *ds_document_get_costs (DsDocument *self);
gboolean ds_document_is_counting (DsDocument *self);

/* As it was opened, before any edit rewrote it. */
DsModel *ds_document_get_model (DsDocument *self);

/* Whether the model came from a regular file, which can be read again. */
gboolean ds_document_has_file (DsDocument *self);

/* The path of the last export of this model, or NULL. */
const char *ds_document_get_last_export (DsDocument *self, DsExportFlags *flags, gboolean *was_verified);

/* What the last run saw, or NULL. It lasts until another model takes the place of the one that ran. */
DsVerdict *ds_document_get_run (DsDocument *self);
void ds_document_set_run (DsDocument *self, DsVerdict *verdict);

/* Whether a file is being written. */
gboolean ds_document_is_writing (DsDocument *self);

/* Whether there are edits that were neither exported nor saved. */
gboolean ds_document_is_modified (DsDocument *self);

void ds_document_open (DsDocument *self, const char *path);
void ds_document_reload (DsDocument *self, gboolean keep_edits, GAsyncReadyCallback callback, gpointer data);

/* A NULL `callback` leaves failures to the "failed" signal. */
void ds_document_edit (DsDocument *self, DsEditKind kind, const char *text, GAsyncReadyCallback callback,
                       gpointer data);

/* Pins or renames a symbol, in place of an earlier pin. A NULL `value` only removes that pin. */
void ds_document_set_symbol (DsDocument *self, const char *name, const char *value,
                             GAsyncReadyCallback callback, gpointer data);

/* Gives inputs of the current analysis a shape, as ds_edits_add_resize() does. */
void ds_document_resize (DsDocument *self, GPtrArray *inputs, const char *shape, GAsyncReadyCallback callback,
                         gpointer data);

/* As ds_edits_add_named() and ds_edits_add_cut(). Each is one step to undo. */
void ds_document_edit_named (DsDocument *self, DsEditKind kind, const char *name);
void ds_document_cut (DsDocument *self, char **from, char **to);

/* Pins a symbol. A run of steps of one symbol is undone at once. */
void ds_document_step_symbol (DsDocument *self, const char *name, gint64 value);

gboolean ds_document_finish (DsDocument *self, GAsyncResult *result, GError **error);

void ds_document_remove_edit (DsDocument *self, guint index);
void ds_document_load_edits (DsDocument *self, const char *path);
void ds_document_save_edits (DsDocument *self, const char *path);

/* An `offset` of -1 undoes, and 1 redoes. */
gboolean ds_document_can_travel (DsDocument *self, int offset);
void ds_document_travel (DsDocument *self, int offset);

/* `verdict` is NULL unless the export was verified. */
void ds_document_export (DsDocument *self, const char *path, DsExportFlags flags, DsVerdict *verdict);
void ds_document_extract (DsDocument *self, const char *node_name, const char *path, DsExtractFlags flags);

/* Cancels the running request and those that wait. */
void ds_document_cancel (DsDocument *self);
