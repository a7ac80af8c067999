/* What a document can be asked to do. Each request is work for a thread, and a commit for the main loop. */
#include "document/document-private.h"

#include <glib/gi18n.h>

static gboolean
analyze (DsRequest *request, GCancellable *cancellable, GError **error)
{
  g_clear_pointer (&request->analysis, ds_analysis_unref);
  request->analysis = ds_analysis_new (request->model, request->edits, cancellable, error);
  return request->analysis != NULL;
}

static gboolean
reanalyze (DsRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsAnalysis) before = g_steal_pointer (&request->analysis);

  if (!analyze (request, cancellable, error))
    return FALSE;
  request->change = ds_change_new (before, request->analysis);
  return TRUE;
}

static void
publish (DsDocument *self, DsRequest *request, DsDocumentEvent event)
{
  /* Listeners may still look at the earlier analysis while they move to the new one. */
  g_autoptr (DsAnalysis) before = self->analysis;

  self->analysis = ds_analysis_ref (request->analysis);
  if (before == NULL || ds_analysis_get_model (before) != ds_analysis_get_model (self->analysis))
    ds_document_set_run (self, NULL);
  if (event == DS_DOCUMENT_OPENED)
    ds_document_forget_sizes (self);
  ds_document_forget_costs (self);
  ds_document_renew_sizes (self, request->example);
  g_signal_emit_by_name (self, "changed", event, request->change);
}

/* Reading */

static DsModel *
read_model (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = NULL;
  g_autoptr (GBytes) bytes = NULL;

  if (!g_str_equal (path, DS_PATH_EXAMPLE))
    return ds_model_open (path, cancellable, error);

  file = g_file_new_for_uri (path);
  bytes = g_file_load_bytes (file, cancellable, NULL, error);
  return bytes ? ds_model_new_from_bytes (bytes, error) : NULL;
}

static gboolean
reload (DsRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsSizeSpace) space = NULL;

  g_clear_pointer (&request->model, ds_model_unref);
  request->model = read_model (request->path, cancellable, error);
  request->is_regular_file = g_file_test (request->path, G_FILE_TEST_IS_REGULAR);
  if (request->model == NULL || !analyze (request, cancellable, error))
    return FALSE;
  space = ds_size_space_new (request->analysis);
  request->example = ds_size_space_choose_example (space, NULL);
  return TRUE;
}

static gboolean
open_afresh (DsRequest *request, GCancellable *cancellable, GError **error)
{
  ds_edits_free (request->edits);
  request->edits = ds_edits_new ();
  return reload (request, cancellable, error);
}

static void
commit_reload (DsDocument *self, DsRequest *request)
{
  gboolean is_again = g_strcmp0 (self->path, request->path) == 0;

  if (!is_again)
    g_clear_pointer (&self->export_path, g_free);
  g_clear_pointer (&self->model, ds_model_unref);
  self->model = ds_model_ref (request->model);
  ds_document_set_source (self, g_steal_pointer (&request->path), request->is_regular_file);
  publish (self, request, is_again ? DS_DOCUMENT_RELOADED : DS_DOCUMENT_OPENED);
}

static void
commit_open (DsDocument *self, DsRequest *request)
{
  ds_history_free (self->history);
  self->history = ds_history_new ();
  g_clear_pointer (&self->saved_arguments, g_free);
  commit_reload (self, request);
}

static const DsRequestType open_type = { N_ ("Opening the model…"), N_ ("Could Not Open the Model"), FALSE,
                                         open_afresh, commit_open };
static const DsRequestType reload_type = { N_ ("Opening the model…"), N_ ("Could Not Open the Model"), FALSE,
                                           reload, commit_reload };

void
ds_document_open (DsDocument *self, const char *path)
{
  ds_document_submit (self, (DsRequest){ &open_type, .path = g_strdup (path) }, NULL, NULL);
}

void
ds_document_reload (DsDocument *self, gboolean keep_edits, GAsyncReadyCallback callback, gpointer data)
{
  DsRequest request = { keep_edits ? &reload_type : &open_type, .path = g_strdup (self->path) };

  ds_document_submit (self, request, callback, data);
}

/* Editing */

/* An error names its edit, which is news only if that is not the one that was just made. */
static void
drop_edit_from_error (GError **error, int latest)
{
  int edit;
  g_autofree char *reason = g_strdup (ds_error_get_reason (*error, &edit));
  g_autoptr (GError) whole = NULL;

  if (edit >= 0 && edit < latest)
    return;
  whole = g_steal_pointer (error);
  g_set_error_literal (error, whole->domain, whole->code, reason);
}

static gboolean
try_edit (DsRequest *request, DsEditKind kind, const char *text, GCancellable *cancellable, GError **error)
{
  int index = (int) ds_edits_get_count (request->edits);

  if (ds_edits_add (request->edits, kind, text, error) && reanalyze (request, cancellable, error))
    return TRUE;
  drop_edit_from_error (error, index);
  return FALSE;
}

static gboolean
add_edit (DsRequest *request, GCancellable *cancellable, GError **error)
{
  return try_edit (request, request->kind, request->text, cancellable, error);
}

/* The index of the clause of one edit that pins `name`, or -1. */
static int
find_pin (const DsEdits *edits, guint index, const char *name)
{
  DsEditKind kind;
  guint count;
  const DsClause *const *clauses = ds_edits_get_clauses (edits, index, &count);

  ds_edits_get (edits, index, &kind);
  for (guint i = 0; kind == DS_EDIT_SET && i < count; i++)
    if (ds_clause_get_size (clauses[i]) >= 0 && g_str_equal (ds_clause_get_target (clauses[i]), name))
      return (int) i;
  return -1;
}

static void
remove_pins (DsEdits *edits, const char *name)
{
  for (guint i = 0; i < ds_edits_get_count (edits);)
    {
      int clause = find_pin (edits, i, name);

      if (clause >= 0)
        ds_edits_remove_clause (edits, i, clause);
      else
        i++;
    }
}

static gboolean
is_pinned (const DsAnalysis *analysis, const char *name)
{
  guint count;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (g_str_equal (ds_symbol_get_name (symbols[i]), name))
      return ds_symbol_get_status (symbols[i]) == DS_STATUS_STATIC;
  return FALSE;
}

static gboolean
set_symbol (DsRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsAnalysis) before = ds_analysis_ref (request->analysis);
  g_autofree char *text =
      g_strconcat (request->name, "=", request->text ? request->text : request->name, NULL);

  remove_pins (request->edits, request->name);
  if (request->text == NULL)
    {
      if (!reanalyze (request, cancellable, error))
        return FALSE;
      if (!is_pinned (request->analysis, request->name))
        return TRUE;

      /* A pin that came with a whole shape ends when the symbol is set to itself. */
      g_clear_pointer (&request->change, ds_change_free);
      ds_analysis_unref (request->analysis);
      request->analysis = g_steal_pointer (&before);
    }
  return try_edit (request, DS_EDIT_SET, text, cancellable, error);
}

static gboolean
resize (DsRequest *request, GCancellable *cancellable, GError **error)
{
  int index = (int) ds_edits_get_count (request->edits);

  if (ds_edits_add_resize (request->edits, request->analysis,
                           (const DsTensor *const *) request->inputs->pdata, request->inputs->len,
                           request->text, error)
      && reanalyze (request, cancellable, error))
    return TRUE;
  drop_edit_from_error (error, index);
  return FALSE;
}

static gboolean
operate (DsRequest *request, GCancellable *cancellable, GError **error)
{
  gboolean is_added = request->name != NULL
                          ? ds_edits_add_named (request->edits, request->kind, request->name, error)
                          : ds_edits_add_cut (request->edits, (const char **) request->from,
                                              (const char **) request->to, error);

  return is_added && reanalyze (request, cancellable, error);
}

static gboolean
remove_edit (DsRequest *request, GCancellable *cancellable, GError **error)
{
  if (request->index < ds_edits_get_count (request->edits))
    ds_edits_remove (request->edits, request->index);
  return reanalyze (request, cancellable, error);
}

static gboolean
load_edits (DsRequest *request, GCancellable *cancellable, GError **error)
{
  /* It waited for a model that could not be opened, which has been said. */
  if (request->model == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
      return FALSE;
    }
  return ds_edits_load (request->edits, request->path, error) && reanalyze (request, cancellable, error);
}

static void
commit_edit (DsDocument *self, DsRequest *request)
{
  g_autofree char *before = ds_edits_to_arguments (ds_document_get_edits (self));
  g_autofree char *after = ds_edits_to_arguments (request->edits);

  if (!g_str_equal (before, after))
    ds_history_push (self->history, request->edits, request->is_step ? request->name : NULL);
  publish (self, request, DS_DOCUMENT_EDITED);
}

static void
commit_travel (DsDocument *self, DsRequest *request)
{
  if (request->offset == 0)
    return;
  ds_history_move (self->history, request->offset);
  publish (self, request, DS_DOCUMENT_TRAVELLED);
}

#define INFERRING N_ ("Inferring shapes…")

static const DsRequestType add_type = { INFERRING, N_ ("Could Not Make the Edit"), FALSE, add_edit,
                                        commit_edit };
static const DsRequestType operate_type = { INFERRING, N_ ("Could Not Make the Edit"), FALSE, operate,
                                            commit_edit };
static const DsRequestType set_type = { INFERRING, N_ ("Could Not Make the Edit"), FALSE, set_symbol,
                                        commit_edit };
static const DsRequestType resize_type = { INFERRING, N_ ("Could Not Make the Edit"), FALSE, resize,
                                           commit_edit };
static const DsRequestType remove_type = { INFERRING, N_ ("Could Not Remove the Edit"), FALSE, remove_edit,
                                           commit_edit };
static const DsRequestType load_type = { INFERRING, N_ ("Could Not Load the Edits"), FALSE, load_edits,
                                         commit_edit };
static const DsRequestType travel_type = { INFERRING, N_ ("Could Not Restore the Edits"), FALSE, reanalyze,
                                           commit_travel };

void
ds_document_edit (DsDocument *self, DsEditKind kind, const char *text, GAsyncReadyCallback callback,
                  gpointer data)
{
  ds_document_submit (self, (DsRequest){ &add_type, .kind = kind, .text = g_strdup (text) }, callback, data);
}

void
ds_document_set_symbol (DsDocument *self, const char *name, const char *value, GAsyncReadyCallback callback,
                        gpointer data)
{
  DsRequest request = { &set_type, .name = g_strdup (name), .text = g_strdup (value) };

  ds_document_submit (self, request, callback, data);
}

void
ds_document_resize (DsDocument *self, GPtrArray *inputs, const char *shape, GAsyncReadyCallback callback,
                    gpointer data)
{
  DsRequest request = { &resize_type, .text = g_strdup (shape), .inputs = g_ptr_array_ref (inputs),
                        .owner = ds_model_ref (ds_analysis_get_model (self->analysis)) };

  ds_document_submit (self, request, callback, data);
}

void
ds_document_edit_named (DsDocument *self, DsEditKind kind, const char *name)
{
  ds_document_submit (self, (DsRequest){ &operate_type, .kind = kind, .name = g_strdup (name) }, NULL, NULL);
}

void
ds_document_cut (DsDocument *self, char **from, char **to)
{
  ds_document_submit (self, (DsRequest){ &operate_type, .from = g_strdupv (from), .to = g_strdupv (to) },
                      NULL, NULL);
}

void
ds_document_step_symbol (DsDocument *self, const char *name, gint64 value)
{
  DsRequest request = { &set_type, .name = g_strdup (name),
                        .text = g_strdup_printf ("%" G_GINT64_FORMAT, value), .is_step = TRUE };

  ds_document_submit (self, request, NULL, NULL);
}

void
ds_document_remove_edit (DsDocument *self, guint index)
{
  ds_document_submit (self, (DsRequest){ &remove_type, .index = index }, NULL, NULL);
}

void
ds_document_load_edits (DsDocument *self, const char *path)
{
  ds_document_submit (self, (DsRequest){ &load_type, .path = g_strdup (path) }, NULL, NULL);
}

void
ds_document_travel (DsDocument *self, int offset)
{
  ds_document_submit (self, (DsRequest){ &travel_type, .offset = offset }, NULL, NULL);
}

/* Writing */

static gboolean
save_edits (DsRequest *request, GCancellable *cancellable, GError **error)
{
  return ds_edits_save (request->edits, request->path, error);
}

static char *
query_file_id (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);

  return info ? g_strdup (g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE)) : NULL;
}

/* A verdict without reservations needs no more than the heading. */
static void
add_reservations (DsRequest *request)
{
  g_autoptr (GStrvBuilder) notes = g_strv_builder_new ();

  if (request->verdict == NULL || ds_verdict_get_notes (request->verdict)[0] == NULL)
    return;
  g_strv_builder_add (notes, ds_verdict_get_message (request->verdict));
  g_strv_builder_addv (notes, (const char **) ds_verdict_get_notes (request->verdict));
  g_strv_builder_addv (notes, (const char **) request->notes);
  g_strfreev (request->notes);
  request->notes = g_strv_builder_end (notes);
}

/* `name` is the path of the model's own file, if it has one. */
static gboolean
export_model (DsRequest *request, GCancellable *cancellable, GError **error)
{
  g_autofree char *source = NULL;
  g_autofree char *target = NULL;

  if (!ds_analysis_export (request->analysis, request->path, request->flags, &request->notes, cancellable,
                           error))
    return FALSE;

  add_reservations (request);
  source = request->name ? query_file_id (request->name) : NULL;
  target = query_file_id (request->path);
  request->replaced_source = source != NULL && g_strcmp0 (source, target) == 0;
  return TRUE;
}

static gboolean
extract_node (DsRequest *request, GCancellable *cancellable, GError **error)
{
  const DsNode *node = ds_model_find_node (ds_analysis_get_model (request->analysis), request->name, error);
  g_auto (GStrv) contents =
      node ? ds_analysis_extract (request->analysis, node, request->path, request->flags, error) : NULL;
  g_autoptr (GStrvBuilder) notes = g_strv_builder_new ();

  if (contents == NULL)
    return FALSE;
  g_strv_builder_add (notes, _ ("Before you share it, note that the file still holds:"));
  for (char **part = contents; *part != NULL; part++)
    {
      g_autofree char *item = g_strconcat ("• ", *part, NULL);

      g_strv_builder_add (notes, item);
    }
  request->notes = g_strv_builder_end (notes);
  return TRUE;
}

static void
commit_written (DsDocument *self, DsRequest *request)
{
  g_autofree char *name = g_filename_display_basename (request->path);
  /* Translators: %s is the name of a file. */
  g_autofree char *heading = request->verdict ? g_strdup_printf (_ ("Verified and saved “%s”"), name)
                                              : g_strdup_printf (_ ("Saved “%s”"), name);

  g_signal_emit_by_name (self, "written", heading, request->notes);
}

static void
commit_saved (DsDocument *self, DsRequest *request)
{
  g_free (self->saved_arguments);
  self->saved_arguments = ds_edits_to_arguments (request->edits);

  /* The edits are now part of the model's own file, so they no longer apply to it. */
  if (request->replaced_source)
    {
      ds_document_stop_watching (self);
      ds_document_reload (self, FALSE, NULL, NULL);
    }
  commit_written (self, request);
}

static void
commit_exported (DsDocument *self, DsRequest *request)
{
  g_free (self->export_path);
  self->export_path = g_strdup (request->path);
  self->export_flags = request->flags;
  self->export_was_verified = request->verdict != NULL;
  commit_saved (self, request);
}

static const DsRequestType save_type = { N_ ("Saving the edits…"), N_ ("Could Not Save the Edits"), TRUE,
                                         save_edits, commit_saved };
static const DsRequestType export_type = { N_ ("Exporting the model…"), N_ ("Could Not Export the Model"),
                                           TRUE, export_model, commit_exported };
static const DsRequestType extract_type = { N_ ("Saving the reproducer…"),
                                            N_ ("Could Not Save the Reproducer"), TRUE, extract_node,
                                            commit_written };

void
ds_document_save_edits (DsDocument *self, const char *path)
{
  ds_document_submit (self, (DsRequest){ &save_type, .path = g_strdup (path) }, NULL, NULL);
}

void
ds_document_export (DsDocument *self, const char *path, DsExportFlags flags, DsVerdict *verdict)
{
  DsRequest request = { &export_type, .path = g_strdup (path),
                        .name = self->has_file ? g_strdup (self->path) : NULL, .flags = flags,
                        .verdict = verdict ? ds_verdict_ref (verdict) : NULL };

  ds_document_submit (self, request, NULL, NULL);
}

void
ds_document_extract (DsDocument *self, const char *node_name, const char *path, DsExtractFlags flags)
{
  DsRequest request = { &extract_type, .path = g_strdup (path), .name = g_strdup (node_name),
                        .flags = flags };

  ds_document_submit (self, request, NULL, NULL);
}
