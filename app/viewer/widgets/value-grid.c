/* A plane of an array as a grid. Its adjustments count cells, and its pairs are indexed by GtkOrientation. */
#include "widgets/value-grid.h"

#include "widgets/text.h"

#include <math.h>

#define PADDING 7
#define LEAST_CHARACTERS 3
#define MOST_CHARACTERS 32
#define X GTK_ORIENTATION_HORIZONTAL
#define Y GTK_ORIENTATION_VERTICAL

struct _DsValueGrid
{
  GtkWidget parent_instance;

  GtkAdjustment *adjustments[2];
  DsArray *array;
  DsPlane plane;
  double magnitude;
  gint64 cursor[2];

  DsTile *tile;
  gboolean is_reading;
  GError *error;

  PangoLayout *layout;
  int characters; /* in the longest value so far */
  int cell[2];    /* the size of one */
  int margin[2];  /* where the indices are */
};

G_DEFINE_FINAL_TYPE_WITH_CODE (DsValueGrid, ds_value_grid, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static gint64
get_first (DsValueGrid *self, GtkOrientation way)
{
  return MIN ((gint64) gtk_adjustment_get_value (self->adjustments[way]), self->plane.lengths[way] - 1);
}

static gint64
count_whole_cells (DsValueGrid *self, GtkOrientation way)
{
  return MAX ((gtk_widget_get_size (GTK_WIDGET (self), way) - self->margin[way]) / self->cell[way], 1);
}

static gint64
count_in_view (DsValueGrid *self, GtkOrientation way)
{
  return MIN (count_whole_cells (self, way) + 1, self->plane.lengths[way] - get_first (self, way));
}

/* Reading */

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  DsValueGrid *self = DS_VALUE_GRID (source);

  self->is_reading = FALSE;
  g_clear_pointer (&self->tile, ds_tile_free);
  self->tile = g_task_propagate_pointer (G_TASK (result), &self->error);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  for (guint i = 0; self->tile != NULL && i < self->tile->texts->len; i++)
    self->characters =
        (int) CLAMP (g_utf8_strlen (self->tile->texts->pdata[i], -1), self->characters, MOST_CHARACTERS);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "changed");
}

/* One read runs at a time, and the allocation after it asks for whatever has come into view meanwhile. */
static void
read_view (DsValueGrid *self)
{
  DsTile wanted = { self->plane };

  if (self->is_reading || self->error != NULL)
    return;
  for (GtkOrientation way = X; way <= Y; way++)
    {
      wanted.first[way] = get_first (self, way);
      wanted.count[way] = count_in_view (self, way);
    }
  if (ds_tile_find (self->tile, &self->plane, wanted.first[X], wanted.first[Y]) >= 0
      && ds_tile_find (self->tile, &self->plane, wanted.first[X] + wanted.count[X] - 1,
                       wanted.first[Y] + wanted.count[Y] - 1)
             >= 0)
    return;
  self->is_reading = TRUE;
  ds_tile_read_async (self, self->array, wanted, on_read);
}

static void
update (gpointer self)
{
  gtk_widget_queue_allocate (self);
  gtk_widget_queue_draw (self);
}

void
ds_value_grid_show (DsValueGrid *self, DsArray *array, DsPlane plane)
{
  g_autoptr (DsArray) before = self->array;

  self->array = ds_array_ref (array);
  self->plane = plane;
  for (GtkOrientation way = X; way <= Y; way++)
    self->cursor[way] = MIN (self->cursor[way], plane.lengths[way] - 1);
  g_clear_error (&self->error);
  update (self);
}

void
ds_value_grid_set_magnitude (DsValueGrid *self, double magnitude)
{
  self->magnitude = magnitude;
  update (self);
}

const char *
ds_value_grid_get_cursor (DsValueGrid *self, gint64 *index)
{
  int place = ds_tile_find (self->tile, &self->plane, self->cursor[X], self->cursor[Y]);

  *index = self->plane.origin + self->cursor[X] * self->plane.strides[X]
           + self->cursor[Y] * self->plane.strides[Y];
  return place >= 0 ? self->tile->texts->pdata[place] : NULL;
}

const GError *
ds_value_grid_get_error (DsValueGrid *self)
{
  return self->error;
}

/* Drawing */

static int
count_digits (gint64 number)
{
  return (int) log10 ((double) number) + 1;
}

static void
ds_value_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DsValueGrid *self = DS_VALUE_GRID (widget);
  int digit, line;

  if (self->array == NULL)
    return;
  g_clear_object (&self->layout);
  self->layout = gtk_widget_create_pango_layout (widget, "0");
  pango_layout_get_pixel_size (self->layout, &digit, &line);
  pango_layout_set_alignment (self->layout, PANGO_ALIGN_RIGHT);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);

  self->cell[X] =
      MAX (digit, 1) * MAX (self->characters, count_digits (self->plane.lengths[X])) + 2 * PADDING;
  self->margin[X] = digit * count_digits (self->plane.lengths[Y]) + 3 * PADDING;
  self->margin[Y] = self->cell[Y] = line + PADDING;
  for (GtkOrientation way = X; way <= Y; way++)
    {
      double page = (double) MIN (count_whole_cells (self, way), self->plane.lengths[way]);

      gtk_adjustment_configure (self->adjustments[way], gtk_adjustment_get_value (self->adjustments[way]), 0,
                                (double) self->plane.lengths[way], 1, page, page);
    }
  read_view (self);
}

static void
draw_text (DsValueGrid *self, GtkSnapshot *snapshot, const char *text, graphene_rect_t area,
           const GdkRGBA *color)
{
  g_autofree char *shown = ds_shorten (text);

  pango_layout_set_text (self->layout, shown, -1);
  pango_layout_set_width (self->layout, (int) (area.size.width - PADDING) * PANGO_SCALE);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (area.origin.x, area.origin.y + floorf (PADDING / 2.F)));
  gtk_snapshot_append_layout (snapshot, self->layout, color);
  gtk_snapshot_restore (snapshot);
}

/* Counted from the first in view; -1 is the margin. */
static graphene_rect_t
locate (DsValueGrid *self, gint64 column, gint64 row)
{
  return GRAPHENE_RECT_INIT (column < 0 ? 0 : self->margin[X] + column * self->cell[X],
                             self->margin[Y] + row * self->cell[Y],
                             column < 0 ? self->margin[X] : self->cell[X], self->cell[Y]);
}

static GdkRGBA
get_tint (DsValueGrid *self, double number)
{
  float alpha = self->magnitude > 0 ? 0.45F * (float) (fabs (number) / self->magnitude) : 0;

  if (!isfinite (number))
    return (GdkRGBA){ 0.88F, 0.11F, 0.14F, 0.55F };
  return number < 0 ? (GdkRGBA){ 1, 0.47F, 0, alpha } : (GdkRGBA){ 0.21F, 0.52F, 0.89F, alpha };
}

static void
draw_cell (DsValueGrid *self, GtkSnapshot *snapshot, gint64 column, gint64 row, const GdkRGBA *ink)
{
  gint64 at[2] = { get_first (self, X) + column, get_first (self, Y) + row };
  graphene_rect_t area = locate (self, column, row);

  /* The plane before stays until this one is read, so that stepping through slices does not flicker. */
  int place = self->tile ? ds_tile_find (self->tile, &self->tile->plane, at[X], at[Y]) : -1;
  if (place >= 0)
    {
      GdkRGBA tint = get_tint (self, self->tile->numbers[place]);

      gtk_snapshot_append_color (
          snapshot, &tint,
          &GRAPHENE_RECT_INIT (area.origin.x, area.origin.y, area.size.width - 1, area.size.height - 1));
      draw_text (self, snapshot, self->tile->texts->pdata[place], area, ink);
    }
  if (at[X] == self->cursor[X] && at[Y] == self->cursor[Y])
    gtk_snapshot_append_border (snapshot, &(GskRoundedRect){ area }, (float[]){ 1, 1, 1, 1 },
                                (GdkRGBA[]){ *ink, *ink, *ink, *ink });
}

static void
ds_value_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsValueGrid *self = DS_VALUE_GRID (widget);
  GdkRGBA ink, faint;

  if (self->layout == NULL)
    return;
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &ink);
  faint = (GdkRGBA){ ink.red, ink.green, ink.blue, ink.alpha * 0.55F };

  for (GtkOrientation way = X; way <= Y; way++)
    for (gint64 i = 0; i < count_in_view (self, way); i++)
      {
        g_autofree char *index = g_strdup_printf ("%" G_GINT64_FORMAT, get_first (self, way) + i);

        draw_text (self, snapshot, index, way == X ? locate (self, i, -1) : locate (self, -1, i), &faint);
      }
  for (gint64 row = 0; row < count_in_view (self, Y); row++)
    for (gint64 column = 0; column < count_in_view (self, X); column++)
      draw_cell (self, snapshot, column, row, &ink);
}

/* The cursor */

static void
put_cursor (DsValueGrid *self, GtkOrientation way, gint64 index)
{
  self->cursor[way] = CLAMP (index, 0, self->plane.lengths[way] - 1);
  gtk_adjustment_clamp_page (self->adjustments[way], (double) self->cursor[way],
                             (double) self->cursor[way] + 1);
  update (self);
  g_signal_emit_by_name (self, "changed");
}

static void
on_pressed (DsValueGrid *self, int presses, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  for (GtkOrientation way = X; self->layout != NULL && way <= Y; way++)
    put_cursor (self, way,
                get_first (self, way)
                    + MAX ((int) (way == X ? x : y) - self->margin[way], 0) / self->cell[way]);
}

static gboolean
on_key (DsValueGrid *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean with_control = (modifiers & GDK_CONTROL_MASK) != 0;
  gint64 index;
  const char *value = ds_value_grid_get_cursor (self, &index);

  if (self->layout == NULL)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    put_cursor (self, X, self->cursor[X] + (key == GDK_KEY_Left ? -1 : 1));
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    put_cursor (self, Y, self->cursor[Y] + (key == GDK_KEY_Up ? -1 : 1));
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    put_cursor (self, Y, self->cursor[Y] + (key == GDK_KEY_Page_Up ? -1 : 1) * count_whole_cells (self, Y));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    for (GtkOrientation way = X; way <= (with_control ? Y : X); way++)
      put_cursor (self, way, key == GDK_KEY_Home ? 0 : G_MAXINT64);
  else if (key == GDK_KEY_c && with_control && value != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), value);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
ds_value_grid_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, DS_VALUE_GRID (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
ds_value_grid_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GtkAdjustment *adjustment = id <= PROP_VADJUSTMENT ? g_value_get_object (value) : NULL;

  if (adjustment != NULL
      && g_set_object (&DS_VALUE_GRID (object)->adjustments[id - PROP_HADJUSTMENT], adjustment))
    g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (update), object, G_CONNECT_SWAPPED);
}

static void
ds_value_grid_finalize (GObject *object)
{
  DsValueGrid *self = DS_VALUE_GRID (object);

  g_clear_object (&self->adjustments[X]);
  g_clear_object (&self->adjustments[Y]);
  g_clear_object (&self->layout);
  g_clear_pointer (&self->array, ds_array_unref);
  g_clear_pointer (&self->tile, ds_tile_free);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (ds_value_grid_parent_class)->finalize (object);
}

static void
ds_value_grid_class_init (DsValueGridClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = ds_value_grid_get_property;
  object_class->set_property = ds_value_grid_set_property;
  object_class->finalize = ds_value_grid_finalize;
  widget_class->size_allocate = ds_value_grid_size_allocate;
  widget_class->snapshot = ds_value_grid_snapshot;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new ("changed", DS_TYPE_VALUE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void
ds_value_grid_init (DsValueGrid *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->characters = LEAST_CHARACTERS;
  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
