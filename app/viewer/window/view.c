/* What the window shows: zoom, grouping, the sidebar, the table, search, and the context menu. */
#include "window/window-private.h"

#include "settings.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

static void
zoom (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsCanvas *canvas = DS_WINDOW (data)->canvas;
  const char *how = g_variant_get_string (target, NULL);

  if (g_str_equal (how, "in"))
    ds_canvas_zoom_in (canvas);
  else if (g_str_equal (how, "out"))
    ds_canvas_zoom_out (canvas);
  else if (g_str_equal (how, "fit"))
    ds_canvas_zoom_to_fit (canvas);
  else
    ds_canvas_set_zoom (canvas, 1);
}

static void
show_zoom (DsWindow *self)
{
  double percent = 100 * ds_canvas_get_zoom (self->canvas);
  g_autofree char *text = g_strdup_printf ("%.*f%%", percent < 1 ? 1 : 0, percent);

  gtk_label_set_text (self->zoom_label, text);
}

static void
group (GSimpleAction *action, GVariant *target, gpointer self)
{
  const char *how = g_variant_get_string (target, NULL);
  DsGrouping grouping = DS_GROUPING_AUTOMATIC;

  if (g_str_equal (how, "collapsed"))
    grouping = DS_GROUPING_COLLAPSED;
  else if (g_str_equal (how, "expanded"))
    grouping = DS_GROUPING_EXPANDED;
  ds_canvas_set_grouping (DS_WINDOW (self)->canvas, grouping);
}

static void
expand (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_canvas_expand (DS_WINDOW (self)->canvas);
}

static void
collapse (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_canvas_collapse (DS_WINDOW (self)->canvas);
}

static void
focus_graph (GSimpleAction *action, GVariant *target, gpointer self)
{
  gtk_widget_grab_focus (GTK_WIDGET (DS_WINDOW (self)->canvas));
}

static void
copy_name (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsTensor *tensor = ds_canvas_get_selected_tensor (self->canvas);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          tensor ? ds_tensor_get_name (tensor)
                                 : ds_node_get_name (ds_window_get_current_node (self)));
}

static void
copy_shape (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  g_autofree char *shape = ds_analysis_format_shape (ds_document_get_analysis (self->document),
                                                     ds_canvas_get_selected_tensor (self->canvas));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), shape);
}

/* Panels that a first screenful does not need are made when they are first shown. */
static gpointer
ensure_panel (DsWindow *self, AdwBin *slot, GType type)
{
  if (adw_bin_get_child (slot) == NULL)
    adw_bin_set_child (slot, g_object_new (type, "document", self->document, NULL));
  return adw_bin_get_child (slot);
}

static void
search (GSimpleAction *action, GVariant *text, gpointer data)
{
  DsWindow *self = data;

  /* In a narrow window the sidebar would cover it. */
  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);
  ds_search_panel_start (ensure_panel (self, self->search_slot, DS_TYPE_SEARCH_PANEL),
                         text ? g_variant_get_string (text, NULL) : NULL);
}

static void
set_table_shown (GSimpleAction *action, GVariant *state, gpointer data)
{
  DsWindow *self = data;
  GtkWidget *table = ensure_panel (self, self->table_slot, DS_TYPE_TENSOR_TABLE);
  gboolean shown = g_variant_get_boolean (state);

  g_simple_action_set_state (action, state);
  if (!shown)
    gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  gtk_widget_set_visible (GTK_WIDGET (self->table_slot), shown);
  if (shown)
    gtk_widget_grab_focus (table);
}

static void
toggle_sidebar (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  adw_flap_set_reveal_flap (self->flap, !adw_flap_get_reveal_flap (self->flap));
}

static void
show_page (GSimpleAction *action, GVariant *name, gpointer data)
{
  DsWindow *self = data;

  adw_view_stack_set_visible_child_name (self->sidebar, g_variant_get_string (name, NULL));
  adw_flap_set_reveal_flap (self->flap, TRUE);
}

static gboolean
has_selection (DsWindow *self)
{
  const char *title;
  g_autoptr (GPtrArray) nodes = ds_canvas_list_selected_group (self->canvas, &title);

  return nodes || ds_canvas_get_selected_node (self->canvas) || ds_canvas_get_selected_tensor (self->canvas);
}

/* To select something in the graph is to ask what it is. A panel that selects it keeps its place. */
static void
on_selection_changed (DsWindow *self)
{
  if (!self->steering && has_selection (self))
    adw_view_stack_set_visible_child_name (self->sidebar, "details");
}

/* GTK 4.8 leaves a menu's icon buttons without words. */
static void
name_icon_buttons (GtkWidget *widget)
{
  g_autofree char *text = NULL;
  gboolean is_iconic = FALSE;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (widget), "iconic") != NULL)
    g_object_get (widget, "iconic", &is_iconic, "text", &text, NULL);
  if (is_iconic)
    gtk_widget_set_tooltip_text (widget, text);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    name_icon_buttons (child);
}

static void
on_context_menu (DsWindow *self, const GdkRectangle *area)
{
  GMenuModel *model = has_selection (self) ? self->selection_menu : self->view_menu;

  if (self->context_menu == NULL)
    self->context_menu =
        g_object_new (GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
  ds_window_aim_popover (self, self->context_menu, GTK_WIDGET (self->canvas), area);
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->context_menu), model);
  name_icon_buttons (self->context_menu);
  gtk_popover_popup (GTK_POPOVER (self->context_menu));
}

static void
add_property_action (DsWindow *self, const char *name, const char *property, gboolean is_inverted)
{
  g_autoptr (GAction) action = g_object_new (G_TYPE_PROPERTY_ACTION, "name", name, "object", self->canvas,
                                             "property-name", property, "invert-boolean", is_inverted, NULL);

  g_action_map_add_action (G_ACTION_MAP (self), action);
}

/* To step an example is to ask for its numbers. */
static void
show_numbers (GSimpleAction *action, GVariant *target, gpointer self)
{
  g_autofree char *shapes = NULL;

  g_object_get (DS_WINDOW (self)->canvas, "shapes", &shapes, NULL);
  if (g_str_equal (shapes, "formulas"))
    g_object_set (DS_WINDOW (self)->canvas, "shapes", "both", NULL);
}

static void
step_example (DsWindow *self)
{
  ds_canvas_step_example (self->canvas, ds_document_get_example (self->document));
}

static void
show_example (DsWindow *self)
{
  ds_canvas_set_example (self->canvas, ds_document_get_example (self->document));
}

void
ds_window_set_up_view (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "zoom", zoom, "s" },
    { "group", group, "s" },
    { "expand", expand },
    { "collapse", collapse },
    { "focus-graph", focus_graph },
    { "copy-name", copy_name },
    { "copy-shape", copy_shape },
    { "search", search },
    { "search-for", search, "s" },
    { "table", NULL, NULL, "false", set_table_shown },
    { "sidebar", toggle_sidebar },
    { "show-page", show_page, "s" },
    { "show-numbers", show_numbers },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  name_icon_buttons (GTK_WIDGET (self->view_button));
  add_property_action (self, "show-shape-nodes", "fold-shapes", TRUE);
  add_property_action (self, "show-minimap", "show-minimap", FALSE);
  add_property_action (self, "shapes", "shapes", FALSE);
  g_settings_bind (ds_settings_get (), "shapes", self->canvas, "shapes",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (show_example), self);
  g_signal_connect_swapped (self->document, "sizes-changed", G_CALLBACK (step_example), self);
  ds_window_set_up_focus (self);
  g_signal_connect_swapped (self->canvas, "notify::zoom", G_CALLBACK (show_zoom), self);
  g_signal_connect_swapped (self->canvas, "context-menu", G_CALLBACK (on_context_menu), self);
  g_signal_connect_swapped (self->canvas, "selection-changed", G_CALLBACK (on_selection_changed), self);
}
