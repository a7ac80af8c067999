/* The window's part in editing: the popover, undo and redo, and the line that tells what an edit did. */
#include "window/window-private.h"

#include "dialogs/edit-popover.h"
#include "run/feeds-row.h"

#include <glib/gi18n.h>

static void
ask (DsWindow *self, DsPrompt prompt, const char *text, GtkWidget *widget, const GdkRectangle *area)
{
  if (self->edit_popover == NULL)
    self->edit_popover = ds_edit_popover_new (self->document);
  ds_window_aim_popover (self, self->edit_popover, widget, area);
  ds_edit_popover_ask (DS_EDIT_POPOVER (self->edit_popover), prompt, text);
}

/* The control that activated an action has the focus. */
static void
ask_at_focus (DsWindow *self, DsPrompt prompt, const char *text)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  ask (self, prompt, text, focus ? focus : GTK_WIDGET (self->title), NULL);
}

static void
on_dim_activated (DsWindow *self, const DsTensor *tensor, int axis, const GdkRectangle *area)
{
  ds_window_light_dim (self, tensor, axis);
  ask (self, ds_prompt_for_dim (ds_document_get_analysis (self->document), tensor, axis), NULL,
       GTK_WIDGET (self->canvas), area);
}

static void
edit_dim (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  int axis;
  const DsTensor *tensor = ds_window_find_dim (self, target, &axis);

  if (tensor == NULL)
    return;
  ds_window_light_dim (self, tensor, axis);
  ask_at_focus (self, ds_prompt_for_dim (ds_document_get_analysis (self->document), tensor, axis), NULL);
}

static void
ask_about_selection (DsWindow *self, DsEditKind kind)
{
  const DsTensor *tensor = ds_canvas_get_selected_tensor (self->canvas);
  GtkWidget *canvas = GTK_WIDGET (self->canvas);
  GdkRectangle area;

  if (!ds_canvas_locate_tensor (self->canvas, tensor, &area))
    area = (GdkRectangle){ gtk_widget_get_width (canvas) / 2, gtk_widget_get_height (canvas) / 3, 1, 1 };
  ask (self, ds_prompt_for_tensor (ds_document_get_analysis (self->document), tensor, kind), NULL, canvas,
       &area);
}

static void
set_shape (GSimpleAction *action, GVariant *target, gpointer self)
{
  ask_about_selection (self, DS_EDIT_SHAPE);
}

static void
set_value (GSimpleAction *action, GVariant *target, gpointer self)
{
  ask_about_selection (self, DS_EDIT_VALUE);
}

static void
declare (GSimpleAction *action, GVariant *target, gpointer self)
{
  ask_about_selection (self, DS_EDIT_DECLARE);
}

static void
rename_tensor (GSimpleAction *action, GVariant *target, gpointer self)
{
  ask_about_selection (self, DS_EDIT_RENAME);
}

static void
ask_edit (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const char *pattern;
  guint kind;

  g_variant_get (target, "(u&s)", &kind, &pattern);
  ask_at_focus (self, (DsPrompt){ DS_PROMPT_EDIT, ds_document_get_analysis (self->document), .kind = kind },
                pattern);
}

static void
assume (GSimpleAction *action, GVariant *target, gpointer self)
{
  g_action_group_activate_action (self, "ask-edit", g_variant_new ("(us)", DS_EDIT_ASSUME, ""));
}

static void
make_edit (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const char *text;
  guint kind;

  g_variant_get (target, "(u&s)", &kind, &text);
  ds_document_edit (self->document, kind, text, NULL, NULL);
}

static void
remove_edit (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  /* The index is that of the list on screen, which a pending edit is about to change. */
  if (ds_document_get_activity (self->document) == NULL)
    ds_document_remove_edit (self->document, g_variant_get_uint32 (target));
}

static void
undo (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_document_travel (DS_WINDOW (self)->document, -1);
}

static void
redo (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_document_travel (DS_WINDOW (self)->document, 1);
}

static void
append_argument (GString *command, const char *argument)
{
  g_autofree char *quoted = ds_quote_argument (argument);

  g_string_append_printf (command, " %s", quoted);
}

/* With the options and the output of the last export. */
static void
copy_command (GSimpleAction *action, GVariant *target, gpointer data)
{
  static const struct
  {
    DsExportFlags flag;
    const char *option;
  } options[] = { { DS_EXPORT_FOLD, "--fold" },
                  { DS_EXPORT_SIMPLIFY, "--simplify" },
                  { DS_EXPORT_CLEAR, "--clear" } };
  DsWindow *self = data;
  g_autofree char *path = ds_document_has_file (self->document)
                              ? g_canonicalize_filename (ds_document_get_path (self->document), NULL)
                              : NULL;
  g_autofree char *edits = ds_edits_to_arguments (ds_document_get_edits (self->document));
  g_autofree char *suggested = ds_window_suggest_name (self, "-edited.onnx");
  g_autoptr (GString) command = g_string_new ("dimscope-cli infer");
  DsExportFlags flags;
  gboolean was_verified;
  const char *output = ds_document_get_last_export (self->document, &flags, &was_verified);

  append_argument (command, path ? path : "model.onnx");
  g_string_append_printf (command, "%s%s", *edits ? " " : "", edits);
  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    if (flags & options[i].flag)
      append_argument (command, options[i].option);
  if (was_verified)
    append_argument (command, "--verify");
  for (char **feed = ds_get_feeds (GTK_WINDOW (self)); was_verified && feed != NULL && *feed != NULL; feed++)
    {
      append_argument (command, "--feed");
      append_argument (command, *feed);
    }
  append_argument (command, "-o");
  append_argument (command, output ? output : suggested);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), command->str);
  ds_window_show_toast (self, _ ("Copied the command"), FALSE);
}

static void
on_document_changed (DsWindow *self, DsDocumentEvent event, const DsChange *change)
{
  if (change == NULL)
    {
      ds_canvas_set_changed (self->canvas, NULL, 0);
      ds_toast_hide (self->toast);
      return;
    }
  ds_canvas_set_changed (self->canvas, (const DsTensor **) change->tensors->pdata, change->tensors->len);
  ds_window_show_toast (self, change->summary, event == DS_DOCUMENT_EDITED);
  if (event == DS_DOCUMENT_EDITED && change->opens_decisions)
    g_action_group_activate_action (G_ACTION_GROUP (self), "show-page", g_variant_new_string ("problems"));
}

/* The marks of the last edit stay until its toast is gone and the user turns to something else. */
static void
on_selection_changed (DsWindow *self)
{
  if (!ds_toast_is_shown (self->toast))
    ds_canvas_set_changed (self->canvas, NULL, 0);
}

void
ds_window_set_up_editing (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "edit-dim", edit_dim, "(ui)" },
    { "set-shape", set_shape },
    { "set-value", set_value },
    { "declare", declare },
    { "rename", rename_tensor },
    { "ask-edit", ask_edit, "(us)" },
    { "assume", assume },
    { "edit", make_edit, "(us)" },
    { "remove-edit", remove_edit, "u" },
    { "undo", undo },
    { "redo", redo },
    { "copy-command", copy_command },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (on_document_changed), self);
  g_signal_connect_swapped (self->canvas, "selection-changed", G_CALLBACK (on_selection_changed), self);
  g_signal_connect_swapped (self->canvas, "dim-activated", G_CALLBACK (on_dim_activated), self);
}
