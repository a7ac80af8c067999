/* What the queue of a document (document.c) shares with its requests (requests.c). */
#pragma once

#include "document/change.h"
#include "document/document.h"
#include "document/history.h"

struct _DsDocument
{
  GObject parent_instance;

  char *path;
  char *name;
  DsModel *model;
  DsAnalysis *analysis;
  DsHistory *history;
  char *saved_arguments; /* the edits as last exported or saved */
  char *export_path;     /* of the last export, if any */
  DsExportFlags export_flags;
  gboolean export_was_verified;
  DsVerdict *run;

  DsSizes *example;
  DsSizeSpace *size_space;
  GCancellable *making_space;
  DsCosts *costs;
  GCancellable *counting; /* stays once they are counted */

  gboolean has_file;
  GFileMonitor *monitor;
  char *version; /* of the file, as it was loaded */
  gboolean outdated;

  GQueue requests; /* of GTask; the first one is running */
};

typedef struct DsRequest DsRequest;

typedef struct
{
  const char *activity; /* untranslated */
  const char *failure;  /* untranslated */
  gboolean writes;      /* so cancelling waits for the worker, which alone knows if the file was replaced */

  /* Runs on the worker, and sees only the request. */
  gboolean (*work) (DsRequest *request, GCancellable *cancellable, GError **error);
  /* Runs on the main thread, if the work succeeded. */
  void (*commit) (DsDocument *document, DsRequest *request);
} DsRequestType;

struct DsRequest
{
  const DsRequestType *type;

  /* Arguments; each type uses a few. */
  char *path;
  char *name;
  char *text;
  char **from, **to; /* of a cut */
  DsEditKind kind;
  int offset;
  guint index;
  guint flags;
  gboolean is_step;
  DsVerdict *verdict;
  GPtrArray *inputs; /* of DsTensor */
  DsModel *owner;    /* of the inputs */

  /* The document's state when the request starts, which the work may replace. */
  DsModel *model;
  DsEdits *edits;
  DsAnalysis *analysis;

  DsChange *change;
  DsSizes *example; /* after reading */
  char **notes;
  gboolean is_regular_file; /* after reading */
  gboolean replaced_source; /* after exporting */
};

/* Queues a copy of `request`, which takes over its strings. */
void ds_document_submit (DsDocument *self, DsRequest request, GAsyncReadyCallback callback, gpointer data);

/* Takes over the path of the file that was just read, and watches it if it is `regular`. */
void ds_document_set_source (DsDocument *self, char *path, gboolean regular);
void ds_document_stop_watching (DsDocument *self);

/* examples.c. An example stays as near as it can to the last one, or else to `first_example`. */
void ds_document_renew_sizes (DsDocument *self, const DsSizes *first_example);
void ds_document_forget_sizes (DsDocument *self);

/* costs.c */
void ds_document_forget_costs (DsDocument *self);
