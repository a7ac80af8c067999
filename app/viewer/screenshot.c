/* --screenshot: a picture of the real window, as soon as its first screenful is complete. */
#include "screenshot.h"

#include <glib/gi18n.h>

typedef struct
{
  DsWindow *window;
  GdkPaintable *picture;
  const char *path;
  int *status;
} Screenshot;

gboolean
ds_screenshot_save (DsWindow *window, GdkPaintable *picture, const char *path, GError **error)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (window));
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, scale * gdk_paintable_get_intrinsic_width (picture),
                                               scale * gdk_paintable_get_intrinsic_height (picture));
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  g_autoptr (GBytes) png = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);

  gdk_paintable_snapshot (picture, snapshot, bounds.size.width, bounds.size.height);
  node = gtk_snapshot_free_to_node (snapshot);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, &bounds);
  png = gdk_texture_save_to_png_bytes (texture);
  return g_file_replace_contents (file, g_bytes_get_data (png, NULL), g_bytes_get_size (png), NULL, FALSE,
                                  G_FILE_CREATE_NONE, NULL, NULL, error);
}

static void
finish (Screenshot *shot, const char *failure)
{
  if (failure != NULL)
    g_printerr (_ ("error: %s\n"), failure);
  else
    *shot->status = 0;

  g_signal_handlers_disconnect_by_data (shot->picture, shot);
  gtk_window_destroy (GTK_WINDOW (shot->window));
  g_object_unref (shot->picture);
  g_free (shot);
}

static void
save_and_finish (gpointer data)
{
  Screenshot *shot = data;
  g_autoptr (GError) error = NULL;

  finish (shot, ds_screenshot_save (shot->window, shot->picture, shot->path, &error) ? NULL : error->message);
}

static void
on_failed (DsDocument *document, const char *heading, const char *message, Screenshot *shot)
{
  finish (shot, message);
}

static void
on_drawn (GdkPaintable *picture, Screenshot *shot)
{
  if (gdk_paintable_get_intrinsic_width (picture) == 0 || !ds_window_is_drawn (shot->window))
    return;
  g_signal_handlers_disconnect_by_data (picture, shot);
  g_idle_add_once (save_and_finish, shot);
}

void
ds_screenshot_take (DsWindow *window, const char *path, int *status)
{
  Screenshot *shot = g_new (Screenshot, 1);

  *shot = (Screenshot){ window, gtk_widget_paintable_new (GTK_WIDGET (window)), path, status };
  g_object_set (gtk_widget_get_settings (GTK_WIDGET (window)), "gtk-enable-animations", FALSE, NULL);
  g_signal_connect (ds_window_get_document (window), "failed", G_CALLBACK (on_failed), shot);
  g_signal_connect (shot->picture, "invalidate-contents", G_CALLBACK (on_drawn), shot);
}
