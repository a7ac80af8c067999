/* The bar above the graph while it has an overlay: its title, its legend, its own controls, and a way out. */
#include "config.h"

#include "canvas-private.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

enum
{
  SAMPLE_HEIGHT = 16,
  PROP_CANVAS = 1,
};

struct _DsOverlayBar
{
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE (DsOverlayBar, ds_overlay_bar, GTK_TYPE_BOX)

static void
draw_frame (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer change)
{
  ds_trace_rounded (cr, (DsRect){ 2, 2, width - 4, height - 4 }, 3);
  ds_change_stroke (cr, ds_palette_get_current (), GPOINTER_TO_INT (change));
}

static void
draw_ramp (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
  for (int x = 0; x < width; x++)
    {
      ds_color_use (cr, ds_palette_shade (ds_palette_get_current (), (double) x / width));
      cairo_rectangle (cr, x, 2, 1, height - 4);
      cairo_fill (cr);
    }
}

static void
add_sample (GtkBox *legend, int width, GtkDrawingAreaDrawFunc draw, int data)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", SAMPLE_HEIGHT, "valign",
                    GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, GINT_TO_POINTER (data), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                           area, G_CONNECT_SWAPPED);
  gtk_box_append (legend, area);
}

static GtkWidget *
add_text (GtkBox *box, const char *text)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  gtk_box_append (box, label);
  return label;
}

static GtkWidget *
legend_new (const DsOverlay *overlay)
{
  static const char *const names[DS_N_CHANGES] = {
    [DS_CHANGE_ADDED] = N_ ("Added"),
    [DS_CHANGE_REMOVED] = N_ ("Removed"),
    [DS_CHANGE_CHANGED] = N_ ("Changed"),
  };
  GtkBox *legend = g_object_new (GTK_TYPE_BOX, "spacing", 6, "hexpand", TRUE, NULL);

  for (DsChangeMark change = 0; change < DS_N_CHANGES; change++)
    if (overlay->n_changes[change] > 0)
      {
        g_autofree char *text = g_strdup_printf ("%s %s %'u", ds_change_get_sign (change), _ (names[change]),
                                                 overlay->n_changes[change]);

        add_sample (legend, 24, draw_frame, change);
        gtk_widget_set_margin_end (add_text (legend, text), 6);
      }
  if (overlay->format != NULL)
    {
      add_text (legend, _ ("Less"));
      add_sample (legend, 72, draw_ramp, 0);
      add_text (legend, _ ("More"));
    }
  return GTK_WIDGET (legend);
}

static void
end_overlay (DsCanvas *canvas)
{
  gtk_widget_grab_focus (GTK_WIDGET (canvas));
  ds_canvas_set_overlay (canvas, NULL, NULL);
}

/* The controls stay where they are if they are the same, since the user may be working one. */
static void
refresh (GtkBox *self, DsCanvas *canvas)
{
  GtkWidget *close = gtk_widget_get_last_child (GTK_WIDGET (self)), *title;

  for (GtkWidget *child = gtk_widget_get_prev_sibling (close), *previous; child != NULL; child = previous)
    {
      previous = gtk_widget_get_prev_sibling (child);
      if (child != canvas->overlay_controls)
        gtk_box_remove (self, child);
    }
  gtk_widget_set_visible (GTK_WIDGET (self), canvas->overlay != NULL);
  if (canvas->overlay == NULL)
    return;

  if (canvas->overlay_controls != NULL && gtk_widget_get_parent (canvas->overlay_controls) == NULL)
    gtk_box_prepend (self, canvas->overlay_controls);
  gtk_box_prepend (self, legend_new (canvas->overlay));
  title = add_text (self, canvas->overlay->title);
  gtk_widget_add_css_class (title, "heading");
  gtk_box_reorder_child_after (self, title, NULL);
}

static void
ds_overlay_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GObject *canvas = g_value_get_object (value);

  g_signal_connect_object (canvas, "overlay-changed", G_CALLBACK (refresh), object, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_last_child (GTK_WIDGET (object)), "clicked",
                           G_CALLBACK (end_overlay), canvas, G_CONNECT_SWAPPED);
}

static void
ds_overlay_bar_class_init (DsOverlayBarClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = ds_overlay_bar_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_CANVAS,
      g_param_spec_object ("canvas", NULL, NULL, DS_TYPE_CANVAS, G_PARAM_WRITABLE));
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "overlaybar");
}

static void
ds_overlay_bar_init (DsOverlayBar *self)
{
  const char *name = _ ("Show the Plain Graph");
  GtkWidget *close = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                                   "tooltip-text", name, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (close), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_box_append (GTK_BOX (self), close);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
