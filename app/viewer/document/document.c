/* The state of a document, and the queue that runs its requests off the main thread. */
#include "document/document-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (DsDocument, ds_document, G_TYPE_OBJECT)

enum
{
  PROP_ACTIVITY = 1,
  PROP_OUTDATED,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void start_next_request (DsDocument *self);

static void
request_clear (gpointer data)
{
  DsRequest *request = data;

  g_free (request->path);
  g_free (request->name);
  g_free (request->text);
  g_strfreev (request->from);
  g_strfreev (request->to);
  g_clear_pointer (&request->inputs, g_ptr_array_unref);
  g_clear_pointer (&request->verdict, ds_verdict_unref);
  g_clear_pointer (&request->owner, ds_model_unref);
  g_clear_pointer (&request->change, ds_change_free);
  g_clear_pointer (&request->example, ds_sizes_free);
  g_clear_pointer (&request->analysis, ds_analysis_unref);
  g_clear_pointer (&request->edits, ds_edits_free);
  g_clear_pointer (&request->model, ds_model_unref);
  g_strfreev (request->notes);
}

/* A request is counted, because a cancelled worker may outlive its place in the queue. */
static void
request_release (gpointer request)
{
  g_atomic_rc_box_release_full (request, request_clear);
}

static void
run_work (GTask *work, gpointer source, gpointer data, GCancellable *cancellable)
{
  DsRequest *request = data;
  GError *error = NULL;

  if (request->type->work (request, cancellable, &error))
    g_task_return_boolean (work, TRUE);
  else
    g_task_return_error (work, error);
}

static void
on_work_done (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  DsDocument *self = g_task_get_source_object (task);
  DsRequest *request = g_task_get_task_data (task);
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    request->type->commit (self, request);

  g_queue_pop_head (&self->requests);
  start_next_request (self);

  if (error == NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
start_next_request (DsDocument *self)
{
  GTask *task = g_queue_peek_head (&self->requests);

  if (task != NULL)
    {
      DsRequest *request = g_task_get_task_data (task);
      g_autoptr (GTask) work = g_task_new (NULL, g_task_get_cancellable (task), on_work_done, task);

      /* Undo pressed once too often finds no list, and reruns the current one. */
      if (!ds_document_can_travel (self, request->offset))
        request->offset = 0;
      request->edits = ds_edits_copy (ds_history_peek (self->history, request->offset));
      request->model = self->model ? ds_model_ref (self->model) : NULL;
      request->analysis = self->analysis ? ds_analysis_ref (self->analysis) : NULL;

      g_task_set_task_data (work, g_atomic_rc_box_acquire (request), request_release);
      if (request->type->writes)
        g_task_set_check_cancellable (work, FALSE);
      else
        g_task_set_return_on_cancel (work, TRUE);
      g_task_run_in_thread (work, run_work);
    }
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ACTIVITY]);
}

static void
report_failure (GObject *source, GAsyncResult *result, gpointer data)
{
  DsRequest *request = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  if (!ds_document_finish (DS_DOCUMENT (source), result, &error)
      && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_signal_emit_by_name (source, "failed", _ (request->type->failure), error->message);
}

/* A held arrow key steps faster than a large model reruns, so only the latest step waits. */
static gboolean
update_waiting_step (DsDocument *self, DsRequest *step)
{
  DsRequest *last;

  if (!step->is_step || self->requests.length < 2)
    return FALSE;

  last = g_task_get_task_data (g_queue_peek_tail (&self->requests));
  if (!last->is_step || !g_str_equal (last->name, step->name))
    return FALSE;

  g_free (last->text);
  last->text = g_steal_pointer (&step->text);
  request_clear (step);
  return TRUE;
}

void
ds_document_submit (DsDocument *self, DsRequest request, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  GTask *task;

  if (update_waiting_step (self, &request))
    return;

  task = g_task_new (self, cancellable, callback ? callback : report_failure, data);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, g_atomic_rc_box_dup (sizeof request, &request), request_release);
  g_queue_push_tail (&self->requests, task);
  if (self->requests.length == 1)
    start_next_request (self);
}

gboolean
ds_document_finish (DsDocument *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ds_document_cancel (DsDocument *self)
{
  while (self->requests.length > 1)
    {
      g_autoptr (GTask) task = g_queue_pop_tail (&self->requests);

      g_cancellable_cancel (g_task_get_cancellable (task));
      g_task_return_error_if_cancelled (task);
    }
  if (self->requests.length == 1)
    g_cancellable_cancel (g_task_get_cancellable (g_queue_peek_head (&self->requests)));
}

static void
set_outdated (DsDocument *self, gboolean outdated)
{
  self->outdated = outdated;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_OUTDATED]);
}

/* A text that changes whenever the file is written or replaced. NULL if it is gone. */
static char *
read_version (GFile *file)
{
  g_autoptr (GFileInfo) info = g_file_query_info (
      file, G_FILE_ATTRIBUTE_ETAG_VALUE "," G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  return info != NULL ? g_strconcat (g_file_info_get_etag (info), " ",
                                     g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE), NULL)
                      : NULL;
}

/* A new monitor may still hear of the change that led to the reload. */
static void
on_file_changed (DsDocument *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    return;

  g_autofree char *version = read_version (file);

  if (g_strcmp0 (version, self->version) != 0)
    set_outdated (self, TRUE);
}

void
ds_document_stop_watching (DsDocument *self)
{
  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->version, g_free);
}

void
ds_document_set_source (DsDocument *self, char *path, gboolean regular)
{
  g_free (self->path);
  g_free (self->name);
  self->path = path;
  self->name = g_str_equal (path, DS_PATH_STDIN) ? g_strdup (_ ("Standard Input"))
                                                 : g_filename_display_basename (path);
  self->has_file = regular;

  ds_document_stop_watching (self);
  if (regular)
    {
      g_autoptr (GFile) file = g_file_new_for_path (path);

      self->version = read_version (file);
      self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
    }
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self, G_CONNECT_SWAPPED);
  set_outdated (self, FALSE);
}

DsAnalysis *
ds_document_get_analysis (DsDocument *self)
{
  return self->analysis;
}

DsModel *
ds_document_get_model (DsDocument *self)
{
  return self->model;
}

const char *
ds_document_get_path (DsDocument *self)
{
  return self->path;
}

const char *
ds_document_get_name (DsDocument *self)
{
  return self->name;
}

const DsEdits *
ds_document_get_edits (DsDocument *self)
{
  return ds_history_peek (self->history, 0);
}

static const DsRequestType *
get_running (DsDocument *self)
{
  GTask *task = g_queue_peek_head (&self->requests);

  return task ? ((DsRequest *) g_task_get_task_data (task))->type : NULL;
}

const char *
ds_document_get_activity (DsDocument *self)
{
  return get_running (self) ? _ (get_running (self)->activity) : NULL;
}

DsVerdict *
ds_document_get_run (DsDocument *self)
{
  return self->run;
}

void
ds_document_set_run (DsDocument *self, DsVerdict *verdict)
{
  g_autoptr (DsVerdict) before = self->run;

  self->run = verdict != NULL ? ds_verdict_ref (verdict) : NULL;
  if (self->run != before)
    g_signal_emit_by_name (self, "ran");
}

const char *
ds_document_get_last_export (DsDocument *self, DsExportFlags *flags, gboolean *was_verified)
{
  *was_verified = self->export_path != NULL && self->export_was_verified;
  *flags = self->export_path ? self->export_flags : DS_EXPORT_DEFAULT;
  return self->export_path;
}

gboolean
ds_document_is_writing (DsDocument *self)
{
  return get_running (self) != NULL && get_running (self)->writes;
}

gboolean
ds_document_has_file (DsDocument *self)
{
  return self->has_file;
}

gboolean
ds_document_is_modified (DsDocument *self)
{
  const DsEdits *edits = ds_document_get_edits (self);
  g_autofree char *arguments = ds_edits_to_arguments (edits);

  return ds_edits_get_count (edits) > 0 && g_strcmp0 (arguments, self->saved_arguments) != 0;
}

gboolean
ds_document_can_travel (DsDocument *self, int offset)
{
  return ds_history_peek (self->history, offset) != NULL;
}

static void
ds_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DsDocument *self = DS_DOCUMENT (object);

  if (id == PROP_ACTIVITY)
    g_value_set_string (value, ds_document_get_activity (self));
  else
    g_value_set_boolean (value, self->outdated);
}

static void
ds_document_finalize (GObject *object)
{
  DsDocument *self = DS_DOCUMENT (object);

  ds_document_stop_watching (self);
  ds_document_forget_sizes (self);
  ds_document_forget_costs (self);
  g_clear_pointer (&self->analysis, ds_analysis_unref);
  g_clear_pointer (&self->model, ds_model_unref);
  ds_history_free (self->history);
  g_free (self->saved_arguments);
  g_clear_pointer (&self->run, ds_verdict_unref);
  g_free (self->export_path);
  g_free (self->path);
  g_free (self->name);
  G_OBJECT_CLASS (ds_document_parent_class)->finalize (object);
}

static void
ds_document_class_init (DsDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = ds_document_get_property;
  object_class->finalize = ds_document_finalize;

  properties[PROP_ACTIVITY] = g_param_spec_string ("activity", NULL, NULL, NULL, flags);
  properties[PROP_OUTDATED] = g_param_spec_boolean ("outdated", NULL, NULL, FALSE, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  g_signal_new ("changed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_UINT, G_TYPE_POINTER);
  g_signal_new ("sizes-changed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("ran", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("costs-changed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("failed", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_STRING, G_TYPE_STRING);
  g_signal_new ("written", DS_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_STRING, G_TYPE_STRV);
}

static void
ds_document_init (DsDocument *self)
{
  self->history = ds_history_new ();
}
