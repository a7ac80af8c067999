/* Holds a pane at the end of a window, with a grip on its inner side. */
#include "widgets/resizer.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

#define GRIP_WIDTH 6
#define KEY_STEP 20

struct _DsResizer
{
  GtkWidget parent_instance;

  GtkWidget *child;
  GtkWidget *grip;
  int width;
};

G_DEFINE_FINAL_TYPE (DsResizer, ds_resizer, GTK_TYPE_WIDGET)

enum
{
  PROP_CHILD = 1,
  PROP_WIDTH
};

static gboolean
is_mirrored (GtkWidget *widget)
{
  return gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
}

static void
move_grip (GtkWidget *self, int rightward)
{
  int width = gtk_widget_get_width (self) + (is_mirrored (self) ? rightward : -rightward);

  g_object_set (self, "width", CLAMP (width, 0, G_MAXINT16), NULL);
}

/* The grip follows the pointer, so the offset is what it still lags by. */
static void
on_dragged (GtkWidget *self, double x)
{
  move_grip (self, (int) x);
}

static gboolean
on_key (GtkWidget *self, guint key)
{
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return GDK_EVENT_PROPAGATE;
  move_grip (self, key == GDK_KEY_Left ? -KEY_STEP : KEY_STEP);
  return GDK_EVENT_STOP;
}

static void
ds_resizer_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline)
{
  DsResizer *self = DS_RESIZER (widget);

  gtk_widget_measure (self->child, orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = MAX (*minimum, self->width);
}

static void
ds_resizer_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DsResizer *self = DS_RESIZER (widget);

  gtk_widget_allocate (self->child, width, height, baseline, NULL);
  gtk_widget_measure (self->grip, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
  gtk_widget_size_allocate (
      self->grip, &(GtkAllocation){ is_mirrored (widget) ? width - GRIP_WIDTH : 0, 0, GRIP_WIDTH, height },
      -1);
}

static void
ds_resizer_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_int (value, DS_RESIZER (object)->width);
}

static void
ds_resizer_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsResizer *self = DS_RESIZER (object);

  if (id == PROP_CHILD)
    {
      self->child = g_value_get_object (value);
      gtk_widget_insert_before (self->child, GTK_WIDGET (self), self->grip);
    }
  else
    self->width = g_value_get_int (value);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
ds_resizer_dispose (GObject *object)
{
  g_clear_pointer (&DS_RESIZER (object)->child, gtk_widget_unparent);
  g_clear_pointer (&DS_RESIZER (object)->grip, gtk_widget_unparent);
  G_OBJECT_CLASS (ds_resizer_parent_class)->dispose (object);
}

static void
ds_resizer_class_init (DsResizerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = ds_resizer_get_property;
  object_class->set_property = ds_resizer_set_property;
  object_class->dispose = ds_resizer_dispose;
  widget_class->measure = ds_resizer_measure;
  widget_class->size_allocate = ds_resizer_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "resizer");
  g_object_class_install_property (
      object_class, PROP_CHILD,
      g_param_spec_object ("child", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_WIDTH,
      g_param_spec_int ("width", NULL, NULL, 0, G_MAXINT16, 0, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
ds_resizer_init (DsResizer *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->grip =
      g_object_new (GTK_TYPE_SEPARATOR, "orientation", GTK_ORIENTATION_VERTICAL, "focusable", TRUE, NULL);
  gtk_widget_set_cursor_from_name (self->grip, "col-resize");
  ds_set_accessible_name (self->grip, _ ("Width of the Sidebar"));
  gtk_widget_set_parent (self->grip, GTK_WIDGET (self));

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  gtk_widget_add_controller (self->grip, GTK_EVENT_CONTROLLER (drag));
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (self->grip, keys);
}
