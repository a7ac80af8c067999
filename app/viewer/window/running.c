/* Runs the window's model, and verifies an export before it is written. */
#include "window/window-private.h"

#include "dialogs/message.h"
#include "run/feeds-row.h"
#include "run/readings.h"
#include "run/run-dialog.h"

#include <glib/gi18n.h>

/* Run */

static void
show_tensor (DsWindow *self, const DsReading *reading)
{
  g_action_group_activate_action (G_ACTION_GROUP (self), "show-tensor",
                                  g_variant_new_uint32 (ds_tensor_get_id (ds_reading_get_tensor (reading))));
}

static void
show_node (DsWindow *self, const DsNode *node)
{
  g_action_group_activate_action (G_ACTION_GROUP (self), "show-node",
                                  g_variant_new_uint32 (ds_node_get_id (node)));
}

/* NULL if all is finite. */
static GtkWidget *
nonfinite_button_new (const DsReading *reading)
{
  if (reading == NULL)
    return NULL;

  const char *label = ds_reading_get_figure (reading, DS_FIGURE_NANS) > 0 ? _ ("Go to First NaN")
                                                                          : _ ("Go to First Infinity");
  return g_object_new (GTK_TYPE_BUTTON, "label", label, "action-target",
                       g_variant_new_uint32 (ds_tensor_get_id (ds_reading_get_tensor (reading))),
                       "action-name", "win.show-tensor", NULL);
}

static void
on_ran (GtkWindow *window, DsVerdict *verdict, GVariant *context)
{
  DsWindow *self = DS_WINDOW (window);
  DsAnalysis *analysis = ds_document_get_analysis (self->document);
  const DsReading *nonfinite = ds_verdict_get_first_nonfinite (verdict);

  /* An edit that was under way may have ended meanwhile. */
  if (analysis != self->running)
    return;

  g_autoptr (DsOverlay) overlay = ds_run_overlay_new (verdict, analysis);
  ds_document_set_run (self->document, verdict);
  ds_canvas_set_overlay (self->canvas, overlay, overlay != NULL ? nonfinite_button_new (nonfinite) : NULL);
  if (ds_verdict_get_node (verdict) != NULL)
    show_node (self, ds_verdict_get_node (verdict));
  else if (nonfinite != NULL)
    show_tensor (self, nonfinite);
  g_action_group_activate_action (G_ACTION_GROUP (self), "show-page", g_variant_new_string ("problems"));
}

static void
run (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  self->running = ds_document_get_analysis (self->document);
  ds_run_dialog_present (GTK_WINDOW (self), self->running, NULL, on_ran);
}

/* Export */

static void
write_export (DsWindow *self, DsVerdict *verdict, GVariant *context)
{
  const char *path;
  guint flags;

  g_variant_get (context, "(^&ayu)", &path, &flags);
  ds_document_export (self->document, path, flags, verdict);
}

/* The window has the edited model, which may lack a node of the original or of the result. */
static const DsNode *
find_node (DsWindow *self, const DsVerdict *verdict)
{
  const DsModel *model = ds_analysis_get_model (ds_document_get_analysis (self->document));
  const DsReading *reading = ds_verdict_get_first_difference (verdict);
  const DsTensor *first = reading != NULL ? ds_reading_get_tensor (reading) : NULL;
  const DsNode *nodes[] = { ds_verdict_get_node (verdict),
                            first != NULL ? ds_tensor_get_producer (first) : NULL };

  for (guint i = 0; i < G_N_ELEMENTS (nodes); i++)
    if (nodes[i] != NULL && ds_model_map_node (model, nodes[i]) != NULL)
      return ds_model_map_node (model, nodes[i]);
  return NULL;
}

static void
on_verdict_response (DsWindow *self, const char *response, GObject *dialog)
{
  const DsNode *node = find_node (self, g_object_get_data (dialog, "verdict"));

  if (g_str_equal (response, "anyway"))
    write_export (self, NULL, g_object_get_data (dialog, "export"));
  else if (g_str_equal (response, "node") && node != NULL)
    show_node (self, node);
}

static void
show_verdict (DsWindow *self, DsVerdict *verdict, GVariant *context)
{
  gboolean has_failed = ds_verdict_get_outcome (verdict) == DS_OUTCOME_FAILED;
  g_autoptr (GString) body = g_string_new (ds_verdict_get_message (verdict));

  for (const char *const *note = ds_verdict_get_notes (verdict); *note != NULL; note++)
    g_string_append_printf (body, "\n%s", *note);
  g_string_append_printf (body, "\n\n%s", _ ("Nothing was written."));

  AdwMessageDialog *dialog = ds_message_show (
      GTK_WINDOW (self),
      has_failed ? _ ("The Result Differs From the Original") : _ ("Could Not Verify the Export"), body->str);

  adw_message_dialog_add_response (dialog, "anyway",
                                   has_failed ? _ ("Export _Anyway") : _ ("Export _Unverified"));
  if (has_failed)
    adw_message_dialog_set_response_appearance (dialog, "anyway", ADW_RESPONSE_DESTRUCTIVE);
  if (find_node (self, verdict) != NULL)
    {
      adw_message_dialog_add_response (dialog, "node", _ ("_Show the Node"));
      adw_message_dialog_set_default_response (dialog, "node");
    }
  g_object_set_data_full (G_OBJECT (dialog), "verdict", ds_verdict_ref (verdict),
                          (GDestroyNotify) ds_verdict_unref);
  g_object_set_data_full (G_OBJECT (dialog), "export", g_variant_ref (context),
                          (GDestroyNotify) g_variant_unref);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_verdict_response), self, G_CONNECT_SWAPPED);
}

static void verify (DsWindow *self, GVariant *context);

static void
on_verified (GtkWindow *window, DsVerdict *verdict, GVariant *context)
{
  DsWindow *self = DS_WINDOW (window);

  /* What is written must be what was verified, also if an edit was still under way. */
  if (verdict != NULL && (self->running == NULL || ds_document_get_activity (self->document) != NULL))
    verify (self, context);
  else if (verdict == NULL || ds_verdict_get_outcome (verdict) == DS_OUTCOME_PASSED)
    write_export (self, verdict, context);
  else
    show_verdict (self, verdict, context);
}

static void
verify (DsWindow *self, GVariant *context)
{
  DsRunWork work = { ds_document_get_analysis (self->document), .is_export = TRUE,
                     .feeds = ds_get_feeds (GTK_WINDOW (self)) };

  g_variant_get_child (context, 1, "u", &work.export_flags);
  self->running = work.analysis;
  ds_run_with_progress (GTK_WINDOW (self), &work, on_verified, context);
}

void
ds_window_verify_and_export (DsWindow *self, const char *path, DsExportFlags flags)
{
  verify (self, g_variant_new ("(^ayu)", path, flags));
}

static void
on_document_changed (DsWindow *self, DsDocumentEvent event)
{
  self->running = NULL;
  if (event == DS_DOCUMENT_OPENED)
    ds_run_dialog_forget (GTK_WINDOW (self));
}

void
ds_window_set_up_running (DsWindow *self)
{
  static const GActionEntry actions[] = { { "run", run } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (on_document_changed), self);
}
