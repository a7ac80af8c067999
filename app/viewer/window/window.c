/* The window's template, its pages, the state of its actions, and the display of progress. */
#include "window/window-private.h"

#include "dialogs/message.h"
#include "dialogs/prompt.h"
#include "panels/welcome-page.h"
#include "settings.h"
#include "widgets/resizer.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* Work that ends sooner than this shows no progress, which would only flicker. */
#define ACTIVITY_DELAY_MS 400

G_DEFINE_FINAL_TYPE (DsWindow, ds_window, ADW_TYPE_APPLICATION_WINDOW)

DsDocument *
ds_window_get_document (DsWindow *self)
{
  return self->document;
}

gboolean
ds_window_is_drawn (DsWindow *self)
{
  return ds_document_get_activity (self->document) == NULL
         && (ds_document_get_analysis (self->document) == NULL || ds_canvas_is_ready (self->canvas));
}

const DsNode *
ds_window_find_node (DsWindow *self, guint id)
{
  guint count;
  const DsNode *const *nodes =
      ds_model_get_nodes (ds_analysis_get_model (ds_document_get_analysis (self->document)), &count);

  return id < count ? nodes[id] : NULL;
}

const DsTensor *
ds_window_find_tensor (DsWindow *self, guint id)
{
  guint count;
  const DsTensor *const *tensors =
      ds_model_get_tensors (ds_analysis_get_model (ds_document_get_analysis (self->document)), &count);

  return id < count ? tensors[id] : NULL;
}

const DsTensor *
ds_window_find_dim (DsWindow *self, GVariant *target, int *axis)
{
  guint id;

  g_variant_get (target, "(ui)", &id, axis);
  return ds_window_find_tensor (self, id);
}

const DsNode *
ds_window_get_current_node (DsWindow *self)
{
  const DsTensor *tensor = ds_canvas_get_selected_tensor (self->canvas);

  return tensor ? ds_tensor_get_producer (tensor) : ds_canvas_get_selected_node (self->canvas);
}

static void
return_focus (DsWindow *self)
{
  gboolean is_there = self->before_popover != NULL && gtk_widget_get_mapped (self->before_popover);

  gtk_widget_grab_focus (is_there ? self->before_popover : GTK_WIDGET (self->canvas));
}

void
ds_window_aim_popover (DsWindow *self, GtkWidget *popover, GtkWidget *widget, const GdkRectangle *area)
{
  graphene_rect_t bounds;
  GdkRectangle target;

  if (!gtk_widget_compute_bounds (widget, self->content, &bounds))
    bounds = GRAPHENE_RECT_INIT_ZERO;
  target = area ? *area : (GdkRectangle){ 0, 0, (int) bounds.size.width, (int) bounds.size.height };
  target.x += (int) bounds.origin.x;
  target.y += (int) bounds.origin.y;

  /* Panels rebuild their rows, so a popover belongs to the window and not to what it points at. */
  if (gtk_widget_get_parent (popover) == NULL)
    {
      gtk_widget_set_parent (popover, self->content);
      g_signal_connect_swapped (popover, "closed", G_CALLBACK (return_focus), self);
    }
  g_set_weak_pointer (&self->before_popover, widget);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &target);
}

void
ds_window_show_toast (DsWindow *self, const char *text, gboolean offer_undo)
{
  ds_toast_show (self->toast, text, offer_undo);
}

static void
enable (DsWindow *self, const char *action, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), action)),
                               enabled);
}

void
ds_window_update_actions (DsWindow *self)
{
  static const char *const need_model[] = { "export", "load-edits", "copy-command", "search",    "sidebar",
                                            "table",  "zoom",       "step-problem", "show-page", "shade" };
  const DsAnalysis *analysis = ds_document_get_analysis (self->document);
  const DsTensor *tensor = ds_canvas_get_selected_tensor (self->canvas);

  for (guint i = 0; i < G_N_ELEMENTS (need_model); i++)
    enable (self, need_model[i], analysis != NULL);

  enable (self, "save-picture", analysis != NULL && self->picture == NULL);
  enable (self, "reload", ds_document_has_file (self->document));
  enable (self, "save-edits", ds_edits_get_count (ds_document_get_edits (self->document)) > 0);
  enable (self, "run", analysis != NULL);
  enable (self, "compare", analysis != NULL);
  enable (self, "compare-original", ds_edits_get_count (ds_document_get_edits (self->document)) > 0);
  enable (self, "undo", ds_document_can_travel (self->document, -1));
  enable (self, "redo", ds_document_can_travel (self->document, 1));
  enable (self, "back", self->back->len > 0);
  enable (self, "forward", self->forward->len > 0);
  gtk_widget_set_visible (self->history_buttons, self->back->len + self->forward->len > 0);

  enable (self, "expand", ds_canvas_can_expand (self->canvas));
  enable (self, "collapse", ds_canvas_can_collapse (self->canvas));
  enable (self, "focus", ds_window_get_current_node (self) != NULL);
  enable (self, "save-reproducer", ds_window_get_current_node (self) != NULL);
  enable (self, "copy-name", tensor != NULL || ds_canvas_get_selected_node (self->canvas) != NULL);
  enable (self, "copy-shape", tensor != NULL);
  enable (self, "set-shape", tensor && ds_prompt_suits_tensor (analysis, tensor, DS_EDIT_SHAPE));
  enable (self, "set-value", tensor && ds_prompt_suits_tensor (analysis, tensor, DS_EDIT_VALUE));
  enable (self, "declare", tensor && ds_prompt_suits_tensor (analysis, tensor, DS_EDIT_DECLARE));
  enable (self, "rename", tensor != NULL);
  enable (self, "cut-from", ds_window_can_operate (self, DS_EDIT_FROM));
  enable (self, "cut-to", ds_window_can_operate (self, DS_EDIT_TO));
  enable (self, "add-output", ds_window_can_operate (self, DS_EDIT_ADD_OUTPUT));
  enable (self, "bypass", ds_window_can_operate (self, DS_EDIT_BYPASS));
}

/* Progress */

static char *
describe_activity (DsWindow *self)
{
  double progress;

  if (ds_document_get_activity (self->document) != NULL)
    return g_strdup (ds_document_get_activity (self->document));
  if (self->picture != NULL)
    return g_strdup (_ ("Saving the picture…"));

  g_object_get (self->canvas, "progress", &progress, NULL);
  return progress < 1 ? g_strdup_printf (_ ("Laying out the graph… %d%%"), (int) (100 * progress)) : NULL;
}

static void
reveal_activity (gpointer data)
{
  DsWindow *self = data;

  self->activity_timer = 0;
  gtk_widget_show (self->activity);
}

void
ds_window_update_activity (DsWindow *self)
{
  g_autofree char *activity = describe_activity (self);

  if (activity == NULL)
    {
      g_clear_handle_id (&self->activity_timer, g_source_remove);
      gtk_widget_hide (self->activity);
      return;
    }
  gtk_label_set_text (self->activity_label, activity);
  if (self->activity_timer == 0 && !gtk_widget_get_visible (self->activity))
    self->activity_timer = g_timeout_add_once (ACTIVITY_DELAY_MS, reveal_activity, self);
}

static void
cancel_activity (GtkWidget *widget, const char *action, GVariant *target)
{
  DsWindow *self = DS_WINDOW (widget);

  self->close_when_saved = FALSE;
  if (ds_document_get_activity (self->document) != NULL)
    ds_document_cancel (self->document);
  else if (self->picture != NULL)
    g_cancellable_cancel (self->picture);
  else
    ds_canvas_cancel_layout (self->canvas);
}

/* Pages */

static void
show_welcome_if_idle (DsWindow *self)
{
  if (ds_document_get_analysis (self->document) == NULL && ds_document_get_activity (self->document) == NULL
      && adw_bin_get_child (self->welcome_slot) == NULL)
    adw_bin_set_child (self->welcome_slot, g_object_new (DS_TYPE_WELCOME_PAGE, NULL));
}

static void
update_title (DsWindow *self)
{
  const char *name = ds_document_get_name (self->document);
  g_autofree char *title = g_strconcat (ds_document_is_modified (self->document) ? "• " : "", name, NULL);

  gtk_window_set_title (GTK_WINDOW (self), title);
  if (ds_document_has_file (self->document))
    {
      g_autofree char *path = g_canonicalize_filename (ds_document_get_path (self->document), NULL);
      g_autofree char *shown = g_filename_display_name (path);

      gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), shown);
    }
  else
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), NULL);
}

/* Notes need no attention, so only errors and warnings count. */
static void
update_problem_badge (DsWindow *self, const DsAnalysis *analysis)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  while (count > 0 && ds_problem_get_severity (problems[count - 1]) == DS_SEVERITY_NOTE)
    count--;
  adw_view_stack_page_set_badge_number (self->problems_page, count);
  adw_view_stack_page_set_needs_attention (self->problems_page, count > 0);
}

static void
on_document_changed (DsWindow *self, DsDocumentEvent event, const DsChange *change)
{
  DsAnalysis *analysis = ds_document_get_analysis (self->document);

  self->steering = TRUE;
  if (event == DS_DOCUMENT_OPENED)
    ds_canvas_set_analysis (self->canvas, NULL);
  ds_canvas_set_analysis (self->canvas, analysis);
  self->steering = FALSE;

  update_title (self);
  update_problem_badge (self, analysis);
  ds_window_update_actions (self);

  if (event == DS_DOCUMENT_OPENED)
    {
      gtk_stack_set_visible_child_name (self->pages, "model");
      adw_bin_set_child (self->welcome_slot, NULL);
      adw_view_stack_set_visible_child_name (self->sidebar, "details");
      gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
    }
}

static void
on_document_failed (DsWindow *self, const char *heading, const char *message)
{
  self->close_when_saved = FALSE;
  ds_message_show (GTK_WINDOW (self), heading, message);
}

static gboolean
is_model_page (DsWindow *self, const char *page)
{
  return g_strcmp0 (page, "model") == 0;
}

static void
show_shortcuts (GtkWidget *widget, const char *action, GVariant *target)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (DS_UI ("dialogs/shortcuts"));
  GtkWindow *shortcuts = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  gtk_window_set_transient_for (shortcuts, GTK_WINDOW (widget));
  gtk_window_present (shortcuts);
}

DsWindow *
ds_window_present_new (GtkApplication *application, const char *path)
{
  DsWindow *self = g_object_new (DS_TYPE_WINDOW, "application", application, NULL);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();
  int width, height;

  /* First, so that the model loads while GTK prepares the window. */
  if (path != NULL)
    ds_document_open (self->document, path);
  show_welcome_if_idle (self);

  /* A dialog of one window must not block the others. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  g_settings_get (ds_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), MAX (width, 1), MAX (height, 1));
  g_object_set (self->resizer, "width", g_settings_get_int (ds_settings_get (), "sidebar-width"), NULL);
  if (g_settings_get_boolean (ds_settings_get (), "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

/* A window is unrealized when it is destroyed, though work in progress may hold on to it for longer. */
static void
ds_window_unrealize (GtkWidget *widget)
{
  DsWindow *self = DS_WINDOW (widget);
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set (ds_settings_get (), "window-size", "(ii)", width, height);
  g_object_get (self->resizer, "width", &width, NULL);
  g_settings_set_int (ds_settings_get (), "sidebar-width", width);
  g_settings_set_boolean (ds_settings_get (), "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (self)));

  g_signal_handlers_disconnect_by_data (self->document, self);
  g_signal_handlers_disconnect_by_data (self->canvas, self);
  ds_document_cancel (self->document);
  g_cancellable_cancel (self->picture);
  g_clear_handle_id (&self->activity_timer, g_source_remove);
  GTK_WIDGET_CLASS (ds_window_parent_class)->unrealize (widget);
}

static void
ds_window_finalize (GObject *object)
{
  DsWindow *self = DS_WINDOW (object);

  g_clear_weak_pointer (&self->before_popover);
  g_object_unref (self->selection_menu);
  g_object_unref (self->view_menu);
  g_ptr_array_unref (self->back);
  g_ptr_array_unref (self->forward);
  G_OBJECT_CLASS (ds_window_parent_class)->finalize (object);
}

static void
bind_template (GtkWidgetClass *klass)
{
  GType types[] = { DS_TYPE_DOCUMENT,       DS_TYPE_CANVAS,      DS_TYPE_LEGEND,      DS_TYPE_INSPECTOR,
                    DS_TYPE_PROBLEMS_PANEL, DS_TYPE_RESIZER,     DS_TYPE_SIZES_PANEL, DS_TYPE_EDITS_PANEL,
                    DS_TYPE_TOAST,          DS_TYPE_OVERLAY_BAR, DS_TYPE_STEPPER };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    g_type_ensure (types[i]);

  gtk_widget_class_set_template_from_resource (klass, DS_UI ("window/window"));
  gtk_widget_class_bind_template_child (klass, DsWindow, document);
  gtk_widget_class_bind_template_child (klass, DsWindow, content);
  gtk_widget_class_bind_template_child (klass, DsWindow, title);
  gtk_widget_class_bind_template_child (klass, DsWindow, menu_button);
  gtk_widget_class_bind_template_child (klass, DsWindow, outdated_bar);
  gtk_widget_class_bind_template_child (klass, DsWindow, pages);
  gtk_widget_class_bind_template_child (klass, DsWindow, welcome_slot);
  gtk_widget_class_bind_template_child (klass, DsWindow, flap);
  gtk_widget_class_bind_template_child (klass, DsWindow, toast);
  gtk_widget_class_bind_template_child (klass, DsWindow, canvas);
  gtk_widget_class_bind_template_child (klass, DsWindow, path_bar);
  gtk_widget_class_bind_template_child (klass, DsWindow, breadcrumb);
  gtk_widget_class_bind_template_child (klass, DsWindow, focus_button);
  gtk_widget_class_bind_template_child (klass, DsWindow, search_slot);
  gtk_widget_class_bind_template_child (klass, DsWindow, table_slot);
  gtk_widget_class_bind_template_child (klass, DsWindow, history_buttons);
  gtk_widget_class_bind_template_child (klass, DsWindow, view_button);
  gtk_widget_class_bind_template_child (klass, DsWindow, zoom_label);
  gtk_widget_class_bind_template_child (klass, DsWindow, activity);
  gtk_widget_class_bind_template_child (klass, DsWindow, activity_label);
  gtk_widget_class_bind_template_child (klass, DsWindow, resizer);
  gtk_widget_class_bind_template_child (klass, DsWindow, sidebar);
  gtk_widget_class_bind_template_child (klass, DsWindow, problems_page);
  gtk_widget_class_bind_template_child (klass, DsWindow, inspector);
  gtk_widget_class_bind_template_child (klass, DsWindow, problems);
  gtk_widget_class_bind_template_callback (klass, is_model_page);
}

static void
ds_window_class_init (DsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_window_finalize;
  widget_class->unrealize = ds_window_unrealize;
  bind_template (widget_class);
  gtk_widget_class_install_action (widget_class, "win.cancel", NULL, cancel_activity);
  gtk_widget_class_install_action (widget_class, "win.show-shortcuts", NULL, show_shortcuts);

  /* Bindings, unlike accelerators, leave these keys to an entry that has the focus. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "win.redo",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_y, GDK_CONTROL_MASK, "win.redo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy-name", NULL);
}

static void
load_menus (DsWindow *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (DS_UI ("window/menus"));

  self->selection_menu = g_object_ref (G_MENU_MODEL (gtk_builder_get_object (builder, "selection_menu")));
  self->view_menu = g_object_ref (G_MENU_MODEL (gtk_builder_get_object (builder, "view_menu")));
  gtk_menu_button_set_menu_model (self->menu_button,
                                  G_MENU_MODEL (gtk_builder_get_object (builder, "primary_menu")));
  gtk_menu_button_set_menu_model (self->view_button, self->view_menu);
}

static void
ds_window_init (DsWindow *self)
{
  self->back = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_place_unref);
  self->forward = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_place_unref);
  self->problem = -1;

  gtk_widget_init_template (GTK_WIDGET (self));
  load_menus (self);
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
  ds_inspector_follow (self->inspector, self->canvas, self->selection_menu);

  /* GTK 4.8 leaves the focus inside a menu that closes on a submenu, and then no key works. */
  g_signal_connect_object (gtk_menu_button_get_popover (self->menu_button), "closed",
                           G_CALLBACK (gtk_widget_grab_focus), self->menu_button, G_CONNECT_SWAPPED);

  /* Connected before the other parts, whose handlers expect the canvas to show the new analysis. */
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (on_document_changed), self);
  g_signal_connect_swapped (self->document, "failed", G_CALLBACK (on_document_failed), self);
  g_signal_connect_swapped (self->document, "written", G_CALLBACK (update_title), self);
  g_signal_connect_swapped (self->document, "notify::activity", G_CALLBACK (show_welcome_if_idle), self);
  g_signal_connect_swapped (self->document, "notify::activity", G_CALLBACK (ds_window_update_activity), self);
  g_signal_connect_swapped (self->canvas, "notify::progress", G_CALLBACK (ds_window_update_activity), self);
  g_signal_connect_swapped (self->canvas, "selection-changed", G_CALLBACK (ds_window_update_actions), self);
  g_signal_connect_swapped (self->canvas, "ready", G_CALLBACK (ds_window_update_actions), self);

  ds_window_set_up_files (self);
  ds_window_set_up_comparing (self);
  ds_window_set_up_running (self);
  ds_window_set_up_editing (self);
  ds_window_set_up_surgery (self);
  ds_window_set_up_navigation (self);
  ds_window_set_up_listing (self);
  ds_window_set_up_view (self);
  ds_window_set_up_shading (self);
  ds_window_update_actions (self);
}
