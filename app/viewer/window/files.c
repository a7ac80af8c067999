/* The window's dealings with files: opening, reloading, writing, and closing with unsaved edits. */
#include "window/window-private.h"

#include "dialogs/export-dialog.h"
#include "dialogs/file-chooser.h"
#include "dialogs/message.h"
#include "settings.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_NOTES 12

char *
ds_window_suggest_name (DsWindow *self, const char *ending)
{
  g_autofree char *stem = g_strdup (ds_document_get_name (self->document));
  char *dot = strrchr (stem, '.');

  if (dot != NULL && dot != stem)
    *dot = '\0';
  return g_strconcat (stem, ending, NULL);
}

/* `ending` is that of the name to suggest, or NULL to open a file. */
static void
choose (DsWindow *self, DsFileQuestion question, const char *ending, DsFileAnswerFunc answer,
        GVariant *context)
{
  g_autofree char *name = ending ? ds_window_suggest_name (self, ending) : NULL;

  question.name = name;
  question.beside = ds_document_has_file (self->document) ? ds_document_get_path (self->document) : NULL;
  ds_choose_file (GTK_WINDOW (self), &question, answer, context);
}

static DsFileQuestion
about_models (const char *title)
{
  return (DsFileQuestion){ title, .kind = _ ("ONNX Models"), .suffixes = { "onnx" } };
}

static DsFileQuestion
about_edits (const char *title)
{
  return (DsFileQuestion){ title, .kind = _ ("Dimscope Edits"), .suffixes = { "edits" } };
}

/* Opening */

void
ds_window_choose_model (DsWindow *self, const char *title, DsFileAnswerFunc answer)
{
  choose (self, about_models (title), NULL, answer, NULL);
}

/* A window with unsaved edits keeps them, and the model opens in another. */
static void
open_here (DsWindow *self, const char *path)
{
  if (ds_document_is_modified (self->document))
    ds_window_present_new (gtk_window_get_application (GTK_WINDOW (self)), path);
  else
    ds_document_open (self->document, path);
}

static void
on_model_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *context)
{
  open_here (DS_WINDOW (window), path);
}

static void
open_model (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_window_choose_model (self, _ ("Open a Model"), on_model_chosen);
}

static void
open_path (GSimpleAction *action, GVariant *path, gpointer self)
{
  open_here (self, g_variant_get_bytestring (path));
}

static void
open_example (GSimpleAction *action, GVariant *target, gpointer self)
{
  open_here (self, DS_PATH_EXAMPLE);
}

static gboolean
on_drop (DsWindow *self, const GValue *value)
{
  gboolean is_first = TRUE;

  for (GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    {
      const char *path = ds_get_local_path (GTK_WINDOW (self), file->data);

      if (path == NULL)
        return FALSE;
      if (g_str_has_suffix (path, ".edits") && ds_document_get_analysis (self->document) != NULL)
        ds_document_load_edits (self->document, path);
      else if (is_first)
        open_here (self, path);
      else
        ds_window_present_new (gtk_window_get_application (GTK_WINDOW (self)), path);
      is_first = FALSE;
    }
  return TRUE;
}

static void
on_document_changed (DsWindow *self, DsDocumentEvent event)
{
  if (event == DS_DOCUMENT_OPENED && ds_document_has_file (self->document))
    ds_settings_add_recent (ds_document_get_path (self->document));
}

/* Reloading */

static void
reload_without_edits (DsWindow *self)
{
  ds_document_reload (self->document, FALSE, NULL, NULL);
}

static void
on_reloaded (GObject *document, GAsyncResult *result, gpointer data)
{
  g_autoptr (DsWindow) self = data;
  g_autoptr (GError) error = NULL;
  gboolean blames_edits;
  AdwMessageDialog *dialog;

  if (ds_document_finish (DS_DOCUMENT (document), result, &error)
      || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  blames_edits = g_error_matches (error, DS_ERROR, DS_ERROR_BAD_EDIT)
                 || g_error_matches (error, DS_ERROR, DS_ERROR_REFUSED);
  dialog = ds_message_show (GTK_WINDOW (self),
                            blames_edits ? _ ("The Edits Do Not Fit the Changed Model")
                                         : _ ("Could Not Open the Model"),
                            error->message);
  if (!blames_edits)
    return;
  adw_message_dialog_add_response (dialog, "discard", _ ("Reload _Without Edits"));
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_swapped (dialog, "response::discard", G_CALLBACK (reload_without_edits), self);
}

static void
reload (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_document_reload (DS_WINDOW (self)->document, TRUE, on_reloaded, g_object_ref (self));
}

static void
on_outdated_response (GtkInfoBar *bar, int response)
{
  gtk_info_bar_set_revealed (bar, FALSE);
}

/* Writing */

static void
on_export_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *choices)
{
  guint flags;
  gboolean verifies;

  g_variant_get (choices, "(ub)", &flags, &verifies);
  if (verifies)
    ds_window_verify_and_export (DS_WINDOW (window), path, flags);
  else
    ds_document_export (DS_WINDOW (window)->document, path, flags, NULL);
}

static void
export_with (GSimpleAction *action, GVariant *choices, gpointer self)
{
  choose (self, about_models (_ ("Export Model")), "-edited.onnx", on_export_chosen, choices);
}

static void
export_model (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_export_dialog_present (self, ds_document_get_analysis (DS_WINDOW (self)->document));
}

static void
on_edits_target_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *then_close)
{
  DS_WINDOW (window)->close_when_saved = then_close != NULL;
  ds_document_save_edits (DS_WINDOW (window)->document, path);
}

static void
save_edits (GSimpleAction *action, GVariant *target, gpointer self)
{
  choose (self, about_edits (_ ("Save Edits")), ".edits", on_edits_target_chosen, NULL);
}

static void
on_edits_source_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *context)
{
  ds_document_load_edits (DS_WINDOW (window)->document, path);
}

static void
load_edits (GSimpleAction *action, GVariant *target, gpointer self)
{
  choose (self, about_edits (_ ("Load Edits")), NULL, on_edits_source_chosen, NULL);
}

static void
on_reproducer_chosen (GtkWindow *window, const char *path, gboolean anonymize, GVariant *node)
{
  ds_document_extract (DS_WINDOW (window)->document, g_variant_get_string (node, NULL), path,
                       anonymize ? DS_EXTRACT_ANONYMIZE : DS_EXTRACT_DEFAULT);
}

static void
save_reproducer (GSimpleAction *action, GVariant *target, gpointer self)
{
  DsFileQuestion question = about_models (_ ("Save Reproducer"));

  question.option = _ ("Replace every name");
  choose (self, question, "-reproducer.onnx", on_reproducer_chosen,
          g_variant_new_string (ds_node_get_name (ds_window_get_current_node (self))));
}

static void
on_picture_saved (GObject *canvas, GAsyncResult *result, gpointer data)
{
  g_autoptr (DsWindow) self = data;
  g_autoptr (GError) error = NULL;

  g_clear_object (&self->picture);
  ds_canvas_save_image_finish (DS_CANVAS (canvas), result, &error);
  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;

  ds_window_update_activity (self);
  ds_window_update_actions (self);
  if (error == NULL)
    ds_window_show_toast (self, _ ("Saved the picture"), FALSE);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ds_message_show (GTK_WINDOW (self), _ ("Could Not Save the Picture"), error->message);
}

static void
on_picture_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *extent)
{
  DsWindow *self = DS_WINDOW (window);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  gboolean whole = g_str_equal (g_variant_get_string (extent, NULL), "graph");

  self->picture = g_cancellable_new ();
  ds_canvas_save_image_async (self->canvas, file, whole ? DS_EXTENT_GRAPH : DS_EXTENT_VIEW, self->picture,
                              on_picture_saved, g_object_ref (self));
  ds_window_update_activity (self);
  ds_window_update_actions (self);
}

static void
save_picture (GSimpleAction *action, GVariant *extent, gpointer self)
{
  DsFileQuestion question = { _ ("Save Picture as SVG, PNG or PDF"), .kind = _ ("Pictures"),
                              .suffixes = { "svg", "png", "pdf" } };

  choose (self, question, ".svg", on_picture_chosen, extent);
}

static void
on_written (DsWindow *self, const char *heading, char **notes)
{
  g_autoptr (GString) body = g_string_new (NULL);
  guint count = notes ? g_strv_length (notes) : 0;
  gboolean closes = self->close_when_saved;

  self->close_when_saved = FALSE;
  for (guint i = 0; i < MIN (count, MAX_SHOWN_NOTES); i++)
    g_string_append_printf (body, "%s%s", i > 0 ? "\n" : "", notes[i]);
  if (count > MAX_SHOWN_NOTES)
    g_string_append (body, "\n…");

  if (count > 0)
    ds_message_show (GTK_WINDOW (self), heading, body->str);
  else if (closes && !ds_document_is_modified (self->document))
    gtk_window_destroy (GTK_WINDOW (self));
  else
    ds_window_show_toast (self, heading, FALSE);
}

/* Closing */

static void
on_close_response (DsWindow *self, const char *response)
{
  if (g_str_equal (response, "discard"))
    gtk_window_destroy (GTK_WINDOW (self));
  else if (g_str_equal (response, "save"))
    choose (self, about_edits (_ ("Save Edits")), ".edits", on_edits_target_chosen,
            g_variant_new_boolean (TRUE));
  else if (g_str_equal (response, "export"))
    export_model (NULL, NULL, self);
}

static gboolean
on_close_request (DsWindow *self)
{
  AdwMessageDialog *dialog;

  self->close_when_saved = ds_document_is_writing (self->document);
  if (self->close_when_saved)
    return GDK_EVENT_STOP;
  if (!ds_document_is_modified (self->document))
    return GDK_EVENT_PROPAGATE;

  dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), _ ("Keep the Edits?"), NULL));
  adw_message_dialog_format_body (dialog,
                                  _ ("The edits to “%s” are lost unless you save them or export the model."),
                                  ds_document_get_name (self->document));
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "discard", _ ("_Discard"), "save",
                                    _ ("_Save Edits…"), "export", _ ("_Export…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "export", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "export");
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (on_close_response), self);
  gtk_window_present (GTK_WINDOW (dialog));
  return GDK_EVENT_STOP;
}

void
ds_window_set_up_files (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_model },
    { "open-path", open_path, "ay" },
    { "open-example", open_example },
    { "reload", reload },
    { "export", export_model },
    { "export-with", export_with, "(ub)" },
    { "save-edits", save_edits },
    { "load-edits", load_edits },
    { "save-reproducer", save_reproducer },
    { "save-picture", save_picture, "s" },
  };
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (on_document_changed), self);
  g_signal_connect_swapped (self->document, "written", G_CALLBACK (on_written), self);
  g_object_bind_property (self->document, "outdated", self->outdated_bar, "revealed", G_BINDING_SYNC_CREATE);
  g_signal_connect (self->outdated_bar, "response", G_CALLBACK (on_outdated_response), NULL);
  g_signal_connect (self, "close-request", G_CALLBACK (on_close_request), NULL);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (self->content, GTK_EVENT_CONTROLLER (drop));
}
