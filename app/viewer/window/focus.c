/* Keeps the keys working after a menu closes. */
#include "window/window-private.h"

static gboolean
take_focus (gpointer widget)
{
  if (gtk_widget_get_mapped (widget))
    gtk_widget_grab_focus (widget);
  return G_SOURCE_REMOVE;
}

/* Later versions of GTK give the focus to a menu's button after the menu has closed. */
static void
focus_soon (GtkWidget *widget)
{
  g_idle_add_full (G_PRIORITY_HIGH, take_focus, g_object_ref (widget), g_object_unref);
}

static gboolean
rescue_focus (gpointer hidden)
{
  GtkRoot *root = gtk_widget_get_root (hidden);
  GtkWidget *shown = hidden;

  if (root == NULL || gtk_root_get_focus (root) != hidden)
    return G_SOURCE_REMOVE;
  while (shown != NULL && !gtk_widget_get_mapped (shown))
    shown = gtk_widget_get_parent (shown);
  if (shown != hidden && (shown == NULL || !gtk_widget_grab_focus (shown)))
    gtk_root_set_focus (root, NULL);
  return G_SOURCE_REMOVE;
}

static void
on_item_unmapped (GtkWidget *item)
{
  g_idle_add_full (G_PRIORITY_HIGH, rescue_focus, g_object_ref (item), g_object_unref);
}

/* Later versions of GTK leave the focus on the item of a submenu that has closed, where no key arrives. */
static void
watch_menu_item (GtkWindow *window)
{
  GtkWidget *item = gtk_window_get_focus (window);

  if (item == NULL || gtk_widget_get_ancestor (item, GTK_TYPE_POPOVER_MENU) == NULL)
    return;
  g_signal_handlers_disconnect_by_func (item, on_item_unmapped, NULL);
  g_signal_connect (item, "unmap", G_CALLBACK (on_item_unmapped), NULL);
  if (!gtk_widget_get_mapped (item))
    on_item_unmapped (item);
}

void
ds_window_set_up_focus (DsWindow *self)
{
  g_signal_connect_object (gtk_menu_button_get_popover (self->view_button), "closed", G_CALLBACK (focus_soon),
                           self->canvas, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::focus-widget", G_CALLBACK (watch_menu_item), NULL);
}
