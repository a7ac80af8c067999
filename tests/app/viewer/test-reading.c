/* Reading the graph: formulas and numbers, lit dims, repeated blocks, and the view that a model opens with.
 */
#include "canvas/canvas-private.h"
#include "scenario.h"

#define POOLED                                                                                               \
  "input x: float[1,3,height,width]; a = MaxPool<kernel_shape=[3,3], strides=[4,4]>(x); b = Relu(a);"        \
  "y = Conv(b, w); const w: float[3,3,1,1];"

static guint
outlet_of (Scenario *s, const char *tensor)
{
  return get_canvas (s)->picture->scene->outlet_of_tensor[ds_tensor_get_id (get_tensor (s, tensor))];
}

static const char *
label_of (Scenario *s, const char *tensor)
{
  return ds_picture_get_label (get_canvas (s)->picture, outlet_of (s, tensor))->text;
}

static void
expect_key (Scenario *s, const char *expected)
{
  g_autoptr (GPtrArray) key = ds_canvas_list_key (get_canvas (s));
  g_autofree char *text = NULL;

  g_ptr_array_add (key, NULL);
  text = g_strjoinv ("; ", (char **) key->pdata);
  g_assert_cmpstr (text, ==, expected);
}

static void
choose_in_view_menu (const char *item)
{
  click ("Zoom and View Options");
  click (item);
}

TEST (one_switch_shows_formulas_or_numbers_or_both)
{
  g_autoptr (Scenario) s = open_sketch (POOLED);
  DsDocument *document = ds_window_get_document (s->window);

  g_assert_cmpstr (label_of (s, "b"), ==, "[1, 3, h₁, w₁]");
  g_assert_null (ds_picture_get_numbers (get_canvas (s)->picture, outlet_of (s, "b")));
  expect_key (s, "h₁ = ⌊(height + 1)/4⌋; w₁ = ⌊(width + 1)/4⌋");

  click ("Sizes");
  click_widget (find_type (find_type (s->window, GTK_TYPE_SPIN_BUTTON), GTK_TYPE_TEXT));
  press ("ctrl+a");
  enter ("43");
  g_assert_true (
      g_str_has_prefix (ds_picture_get_numbers (get_canvas (s)->picture, outlet_of (s, "b")), "[1, 3, 11, "));
  ds_document_set_example (document, "width", 23);

  choose_in_view_menu ("Example Numbers");
  g_assert_cmpstr (label_of (s, "b"), ==, "[1, 3, 11, 6]");
  expect_key (s, "Example: height = 43, width = 23");

  press ("n");
  g_assert_cmpstr (label_of (s, "b"), ==, "[1, 3, h₁, w₁]");
  g_assert_cmpstr (ds_picture_get_numbers (get_canvas (s)->picture, outlet_of (s, "b")), ==, "[1, 3, 11, 6]");

  /* With no turn of the main loop between. */
  ds_document_set_example (document, "height", 47);
  g_assert_cmpstr (ds_picture_get_numbers (get_canvas (s)->picture, outlet_of (s, "b")), ==, "[1, 3, 12, 6]");
  expect_edits (s, "");
}

TEST (hovering_gives_formulas_and_numbers_and_copying_keeps_the_grammar)
{
  g_autoptr (Scenario) s = open_sketch (POOLED);
  GtkWidget *canvas = GTK_WIDGET (get_canvas (s));
  GdkRectangle area;

  ds_document_set_example (ds_window_get_document (s->window), "height", 43);
  ds_document_set_example (ds_window_get_document (s->window), "width", 23);
  g_assert_true (ds_canvas_locate_tensor (get_canvas (s), get_tensor (s, "b"), &area));
  point_at (canvas, &area);
  expect_shown ("*[1, 3, ⌊(height + 1)/4⌋, ⌊(width + 1)/4⌋]\n[1, 3, 11, 6] at the example sizes");

  click_area (canvas, &area, GDK_BUTTON_SECONDARY);
  click ("Copy Shape");

  g_autofree char *copied = read_clipboard ();
  g_assert_cmpstr (copied, ==, "[1, 3, (height + 1)//4, (width + 1)//4]");
}

static gboolean
is_dim_lit (Scenario *s, const char *tensor, int axis)
{
  return (get_canvas (s)->picture->outlets[outlet_of (s, tensor)].flags >> (DS_FIRST_AXIS_FLAG + axis) & 1)
         != 0;
}

TEST (a_click_lights_the_same_dim_and_no_other_32)
{
  g_autoptr (Scenario) s = open_sketch (
      "input x: float[32,32]; input z: float[32]; t = Transpose(x); u = Relu(z); output t; output u;");

  click_dim (s, "x", 1);
  g_assert_true (is_dim_lit (s, "t", 0));
  g_assert_false (is_dim_lit (s, "t", 1));
  g_assert_false (is_lit (s, "u"));
  press ("Escape Escape");
  g_assert_false (is_dim_lit (s, "t", 0));
}

static Scenario *
open_layers (void)
{
  g_autoptr (GString) sketch =
      g_string_new ("input t0: float[N,4]; const w: float[4,4]; const up: float[4,9];"
                    "const down: float[9,4];");

  for (int i = 0; i < 40; i++)
    g_string_append_printf (sketch,
                            "\"/l.%d/a\": a%d = MatMul(t%d, %s); \"/l.%d/b\": b%d = Relu(a%d);"
                            "\"/l.%d/c\": c%d = MatMul(b%d, %s); \"/l.%d/d\": t%d = Neg(c%d);",
                            i, i, i, i == 17 ? "up" : "w", i, i, i, i, i, i, i == 17 ? "down" : "w", i, i + 1,
                            i);
  return open_sketch (sketch->str);
}

static guint
count_boxes (Scenario *s)
{
  return get_canvas (s)->picture->scene->boxes->len;
}

TEST (a_repeat_opens_on_one_block_and_steps)
{
  g_autoptr (Scenario) s = open_layers ();
  GdkRectangle before, after;

  g_assert_true (ds_canvas_locate_node (get_canvas (s), get_node (s, "/l.0/a"), &before));
  click_area (GTK_WIDGET (get_canvas (s)),
              &(GdkRectangle){ before.x + before.width - 20, before.y, 12, before.height },
              GDK_BUTTON_PRIMARY);
  expect_shown ("×40");
  g_assert_cmpuint (count_boxes (s), ==, 7);

  click_node (s, "/l.0/b", GDK_BUTTON_PRIMARY);
  ds_canvas_locate_node (get_canvas (s), get_node (s, "/l.0/b"), &before);
  click ("Next Block");
  press ("bracketright bracketright bracketleft");
  expect_selected (s, "/l.2/b");
  g_assert_true (ds_canvas_locate_node (get_canvas (s), get_node (s, "/l.2/b"), &after));
  g_assert_cmpint (after.y, ==, before.y);
  g_assert_cmpuint (count_boxes (s), ==, 8);

  click ("1 Differs");
  expect_selected (s, "/l.17/b");
  g_assert_cmpstr (label_of (s, "b17"), ==, "[N, 9]");

  click ("Show All");
  g_assert_cmpuint (count_boxes (s), ==, 2 + 39 + 4);
  g_assert_null (find_text ("×40"));
}

TEST (expand_all_is_in_the_view_menu_and_on_a_key)
{
  g_autoptr (Scenario) s = open_layers ();

  choose_in_view_menu ("Expand All");
  g_assert_cmpuint (count_boxes (s), ==, 162);
  choose_in_view_menu ("Collapse All");
  g_assert_cmpuint (count_boxes (s), ==, 3);
  press ("asterisk");
  g_assert_cmpuint (count_boxes (s), ==, 162);
}

static void
expect_readable_opening (const char *model)
{
  g_autoptr (Scenario) s = open_corpus (model);
  DsCanvas *canvas = get_canvas (s);

  gtk_window_set_default_size (GTK_WINDOW (s->window), 1024, 600);
  WAIT_FOR (gtk_widget_get_width (GTK_WIDGET (s->window)) <= 1024);
  settle ();

  const DsScene *scene = canvas->picture->scene;
  DsRect region = ds_canvas_get_region (canvas), minimap = { gtk_widget_get_width (GTK_WIDGET (canvas)) };
  DsSpan ranks = ds_scene_find_ranks (scene, region.y, region.y + region.height);
  double zoom = ds_canvas_get_zoom (canvas);

  ds_canvas_get_minimap_area (canvas, &minimap);
  g_assert_cmpfloat (zoom * ds_font_get_size (DS_FONT_TEXT), >=, 9);
  for (guint r = ranks.first; r < ds_span_end (ranks); r++)
    {
      g_assert_cmpfloat ((ds_scene_rank (scene, r)->left - region.x) * zoom, >=,
                         ds_canvas_measure_rails (canvas));
      g_assert_cmpfloat ((ds_scene_rank (scene, r)->right - region.x) * zoom, <=, minimap.x);
    }
}

TEST (a_model_opens_readable_and_whole_in_a_small_window)
{
  expect_readable_opening ("models/t5");
  expect_readable_opening ("models/unet-diffusion");
  expect_readable_opening ("models/gpt2-past");
}
