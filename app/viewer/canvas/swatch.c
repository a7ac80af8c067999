/* A short line drawn as an edge of some status is. */
#include "canvas-private.h"

#include <adwaita.h>

enum
{
  WIDTH = 22,
  HEIGHT = 8,
  PROP_STATUS = 1,
};

struct _DsSwatch
{
  GtkWidget parent_instance;
  DsStatus status;
};

G_DEFINE_FINAL_TYPE (DsSwatch, ds_swatch, GTK_TYPE_WIDGET)

GtkWidget *
ds_swatch_new (DsStatus status)
{
  return g_object_new (DS_TYPE_SWATCH, "status", status, NULL);
}

void
ds_swatch_set_status (DsSwatch *self, DsStatus status)
{
  g_object_set (self, "status", status, NULL);
}

static void
ds_swatch_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsStatus status = DS_SWATCH (widget)->status;
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height));

  cairo_move_to (cr, 0, height / 2.0);
  cairo_rel_line_to (cr, width, 0);
  ds_color_use (cr, ds_palette_get_current ()->statuses[status]);
  ds_status_stroke (cr, status, 0, 1);
  cairo_destroy (cr);
}

static void
ds_swatch_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_int (value, DS_SWATCH (object)->status);
}

static void
ds_swatch_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  DS_SWATCH (object)->status = g_value_get_int (value);
  gtk_widget_queue_draw (GTK_WIDGET (object));
}

static void
ds_swatch_class_init (DsSwatchClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = ds_swatch_get_property;
  object_class->set_property = ds_swatch_set_property;
  GTK_WIDGET_CLASS (klass)->snapshot = ds_swatch_snapshot;
  g_object_class_install_property (
      object_class, PROP_STATUS,
      g_param_spec_int ("status", NULL, NULL, 0, DS_STATUS_CONFLICT, 0, G_PARAM_READWRITE));
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ds_swatch_init (DsSwatch *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, HEIGHT);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                           self, G_CONNECT_SWAPPED);
}
