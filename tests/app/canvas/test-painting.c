/* What the picture says about statuses and problems. */
#include "stage.h"

#include <math.h>

static DsMark
mark_of (DsCanvas *canvas, const char *node)
{
  return canvas->picture->boxes[ds_scene_find_node (canvas->picture->scene, node_named (canvas, node))];
}

static guint
count_pixels (DsCanvas *canvas, DsStatus status)
{
  int width = gtk_widget_get_width (GTK_WIDGET (canvas));
  int height = gtk_widget_get_height (GTK_WIDGET (canvas));
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  cairo_t *cr = cairo_create (surface);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  guint count = 0;

  GTK_WIDGET_GET_CLASS (canvas)->snapshot (GTK_WIDGET (canvas), snapshot);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);

  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (surface);
  for (int i = 0; i < width * height; i++)
    count += (pixels[i] & 0xffffff) == ds_palette_get_current ()->statuses[status];
  cairo_surface_destroy (surface);
  return count;
}

TEST (an_edit_recolours_the_edges)
{
  DsCanvas *canvas = show ("input x: float[N,4]; y = Relu(x);");

  g_assert_cmpuint (count_pixels (canvas, DS_STATUS_SYMBOLIC), >, 0);
  g_assert_cmpuint (count_pixels (canvas, DS_STATUS_STATIC), ==, 0);
  edit (canvas, "--set N=2");
  g_assert_cmpuint (count_pixels (canvas, DS_STATUS_SYMBOLIC), ==, 0);
  g_assert_cmpuint (count_pixels (canvas, DS_STATUS_STATIC), >, 0);
}

TEST (a_conflict_shows_at_every_zoom)
{
  DsCanvas *canvas = show ("models/bert");

  ds_canvas_set_grouping (canvas, DS_GROUPING_EXPANDED);
  settle (canvas);
  g_assert_cmpuint (count_pixels (canvas, DS_STATUS_CONFLICT), ==, 0);
  edit (canvas, "--set seq=600");
  g_object_set (canvas, "show-minimap", FALSE, NULL);
  ds_canvas_reveal_node (canvas, node_named (canvas, "/m/Expand"));
  for (int step = 0; step < 20; step++)
    {
      g_assert_cmpuint (count_pixels (canvas, DS_STATUS_CONFLICT), >, 0);
      ds_canvas_zoom_out (canvas);
    }
}

TEST (a_problem_inside_a_subgraph_marks_its_owner)
{
  DsCanvas *canvas =
      show ("input c: bool[]; input x: float[2];"
            "y = If<then_branch=graph { m = com.acme::Mine(x); t = Relu(x); output t; },"
            "       else_branch=graph { e = Neg(x); output e; }>(c); z = Relu(x); output y; output z;");

  g_assert_cmpint (mark_of (canvas, "/y").status, ==, DS_STATUS_UNKNOWN);
  g_assert_cmpint (mark_of (canvas, "/y").flags, ==, DS_MARK_WARNING);
  g_assert_cmpint (mark_of (canvas, "/z").flags, ==, 0);
}

TEST (a_problem_inside_folded_arithmetic_marks_the_box_that_holds_it)
{
  DsCanvas *canvas = show ("input x: float[N,6]; s = Shape(x); n = Gather(s, {0}); declare n: int64[7];"
                           "y = Reshape(x, Concat<axis=0>(n, {2,3}));");

  g_assert_false (ds_target_is_shown ((DsTarget){ node_named (canvas, "/n") }, canvas->picture->scene));
  g_assert_cmpint (mark_of (canvas, "/y").flags, ==, DS_MARK_WARNING);
}

TEST (a_node_with_ten_thousand_inputs_is_painted)
{
  g_autoptr (GString) sketch = g_string_new ("input x: float[N]; y = Concat<axis=0>(x");

  for (int i = 0; i < 10000; i++)
    g_string_append (sketch, ", Relu(x)");
  g_assert_cmpuint (count_pixels (show (g_string_append (sketch, ");")->str), DS_STATUS_SYMBOLIC), >, 0);
}

static double
luminance (DsColor color)
{
  static const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double sum = 0;

  for (int i = 0; i < 3; i++)
    {
      double channel = (color >> 8 * i & 0xff) / 255.0;

      sum += weights[i] * (channel <= 0.04045 ? channel / 12.92 : pow ((channel + 0.055) / 1.055, 2.4));
    }
  return sum;
}

static double
contrast (DsColor one, DsColor other)
{
  double ratio = (luminance (one) + 0.05) / (luminance (other) + 0.05);

  return fmax (ratio, 1 / ratio);
}

/* WCAG 2 asks for 3 to 1 of lines, and 4.5 to 1 of text. */
TEST (colours_have_enough_contrast)
{
  for (int style = 0; style < 4; style++)
    {
      const DsPalette *palette = ds_palette_get (style & 1, style & 2);

      for (DsStatus status = 0; status < DS_N_STATUSES; status++)
        g_assert_cmpfloat (contrast (palette->statuses[status], palette->background), >=, 3);
      for (DsFamily family = 0; family < DS_N_FAMILIES; family++)
        g_assert_cmpfloat (contrast (palette->text, ds_palette_tint_family (palette, family)), >=, 4.5);
      g_assert_cmpfloat (contrast (palette->dim_text, palette->card), >=, 4.5);
    }
}
