/* The bar above the graph while a repeat shows one block: which one, the way to the others, and a strip that
 * marks those whose shapes or status differ. */
#include "config.h"

#include "canvas-private.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define WIDEST_CELL 18.0
#define MARKER_ROOM 7.0

enum
{
  PROP_CANVAS = 1,
};

struct _DsStepper
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *count;
  GtkWidget *previous;
  GtkWidget *next;
  GtkWidget *strip;
  GtkButton *differing;

  DsCanvas *canvas;

  /* What the strip shows. */
  DsAnalysis *analysis;
  const char *key; /* interned */
  DsBlockSummary *blocks;
  guint n_blocks, block;
};

G_DEFINE_FINAL_TYPE (DsStepper, ds_stepper, GTK_TYPE_BOX)

static double
measure_cell (DsStepper *self)
{
  return fmin (WIDEST_CELL, (gtk_widget_get_width (self->strip) - 2 * MARKER_ROOM) / MAX (self->n_blocks, 1));
}

static void
draw_strip (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  DsStepper *self = data;
  const DsPalette *palette = ds_palette_get_current ();
  double cell = measure_cell (self), top = MARKER_ROOM, tall = height - 2 * MARKER_ROOM;

  cairo_translate (cr, MARKER_ROOM, 0);
  for (guint i = 0; i < self->n_blocks; i++)
    {
      double left = floor (i * cell), wide = fmax (floor ((i + 1) * cell) - left - (cell >= 3), 1);

      ds_color_use (cr, ds_color_mix (palette->background, palette->statuses[self->blocks[i].status],
                                      self->blocks[i].differs ? 1 : 0.35));
      cairo_rectangle (cr, left, top, wide, tall);
      cairo_fill (cr);
      if (self->blocks[i].differs)
        {
          ds_color_use (cr, palette->text);
          cairo_arc (cr, left + wide / 2, top - 4, 2, 0, 2 * G_PI);
          cairo_fill (cr);
        }
    }
  ds_color_use (cr, palette->text);
  cairo_move_to (cr, (self->block + 0.5) * cell, top + tall + 1);
  cairo_rel_line_to (cr, 5, MARKER_ROOM - 1);
  cairo_rel_line_to (cr, -10, 0);
  cairo_fill (cr);
}

static void
go_to (DsStepper *self, guint block)
{
  const DsStepping *stepping = ds_canvas_get_stepping (self->canvas);

  if (stepping != NULL)
    ds_canvas_step_to (self->canvas, stepping, block);
}

static void
on_strip_clicked (DsStepper *self, int presses, double x)
{
  go_to (self, (guint) (fmax (x - MARKER_ROOM, 0) / measure_cell (self)));
}

static void
go_back (DsStepper *self)
{
  ds_canvas_step (self->canvas, -1);
}

static void
go_on (DsStepper *self)
{
  ds_canvas_step (self->canvas, 1);
}

static void
go_to_differing (DsStepper *self)
{
  for (guint i = 1; i < self->n_blocks; i++)
    if (self->blocks[(self->block + i) % self->n_blocks].differs)
      {
        go_to (self, (self->block + i) % self->n_blocks);
        return;
      }
}

static void
show_all (DsStepper *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  ds_canvas_show_all_blocks (self->canvas);
}

static void
collapse (DsStepper *self)
{
  const DsStepping *stepping = ds_canvas_get_stepping (self->canvas);

  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  if (stepping != NULL)
    ds_canvas_close_group (self->canvas, stepping->repeat);
}

static void
compare_blocks (DsStepper *self, const DsGroup *repeat)
{
  DsPicture *picture = self->canvas->picture;
  g_autofree char *count = g_strdup_printf ("×%u", repeat->blocks);
  g_autofree char *differing = NULL;
  guint n_differing = 0;

  self->analysis = ds_analysis_ref (picture->analysis);
  self->key = g_intern_string (repeat->key);
  self->n_blocks = repeat->blocks;
  g_free (self->blocks);
  self->blocks = ds_repeat_compare_blocks (repeat, picture->scene->outline, picture->analysis);
  for (guint i = 0; i < self->n_blocks; i++)
    n_differing += self->blocks[i].differs;

  /* Translators: how many of a model's repeated layers have other shapes than the rest. */
  differing =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u Differs", "%u Differ", n_differing), n_differing);
  gtk_label_set_text (self->count, count);
  gtk_button_set_label (self->differing, n_differing > 0 ? differing : _ ("Same Shapes"));
  gtk_widget_set_sensitive (GTK_WIDGET (self->differing), n_differing > 0);
}

static void
refresh (DsStepper *self)
{
  const DsStepping *stepping = ds_canvas_get_stepping (self->canvas);
  g_autoptr (DsAnalysis) compared = g_steal_pointer (&self->analysis);

  gtk_widget_set_visible (GTK_WIDGET (self), stepping != NULL);
  if (stepping == NULL)
    return;

  g_autofree char *title = ds_text_shorten (stepping->repeat->members[stepping->block]->title, 60);
  if (compared == self->canvas->picture->analysis && g_str_equal (self->key, stepping->repeat->key))
    self->analysis = g_steal_pointer (&compared);
  else
    compare_blocks (self, stepping->repeat);
  self->block = stepping->block;
  gtk_label_set_text (self->title, title);

  /* The buttons stay under the pointer as the number grows. */
  gtk_label_set_width_chars (
      self->title, (int) MIN (g_utf8_strlen (stepping->repeat->members[self->n_blocks - 1]->title, -1), 20));
  gtk_widget_set_sensitive (self->previous, self->block > 0);
  gtk_widget_set_sensitive (self->next, self->block + 1 < self->n_blocks);
  gtk_widget_queue_draw (self->strip);
}

static void
ds_stepper_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  DsStepper *self = DS_STEPPER (object);

  self->canvas = g_value_get_object (value);
  g_signal_connect_object (self->canvas, "view-changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
}

static void
ds_stepper_finalize (GObject *object)
{
  DsStepper *self = DS_STEPPER (object);

  g_clear_pointer (&self->analysis, ds_analysis_unref);
  g_free (self->blocks);
  G_OBJECT_CLASS (ds_stepper_parent_class)->finalize (object);
}

static void
ds_stepper_class_init (DsStepperClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = ds_stepper_set_property;
  object_class->finalize = ds_stepper_finalize;
  g_object_class_install_property (
      object_class, PROP_CANVAS,
      g_param_spec_object ("canvas", NULL, NULL, DS_TYPE_CANVAS, G_PARAM_WRITABLE));
  gtk_widget_class_set_template_from_resource (widget_class, "/org/dimscope/Dimscope/canvas/stepper.ui");
  gtk_widget_class_bind_template_child (widget_class, DsStepper, title);
  gtk_widget_class_bind_template_child (widget_class, DsStepper, count);
  gtk_widget_class_bind_template_child (widget_class, DsStepper, previous);
  gtk_widget_class_bind_template_child (widget_class, DsStepper, next);
  gtk_widget_class_bind_template_child (widget_class, DsStepper, strip);
  gtk_widget_class_bind_template_child (widget_class, DsStepper, differing);
  gtk_widget_class_bind_template_callback (widget_class, go_back);
  gtk_widget_class_bind_template_callback (widget_class, go_on);
  gtk_widget_class_bind_template_callback (widget_class, go_to_differing);
  gtk_widget_class_bind_template_callback (widget_class, on_strip_clicked);
  gtk_widget_class_bind_template_callback (widget_class, show_all);
  gtk_widget_class_bind_template_callback (widget_class, collapse);
}

static void
ds_stepper_init (DsStepper *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->strip), draw_strip, self, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                           self->strip, G_CONNECT_SWAPPED);
}
