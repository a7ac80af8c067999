/* What an overlay comes to on boxes and edges. */
#include "stage.h"

#define SCOPED                                                                                               \
  "input x: float[N,4]; \"/g/a\": a = Relu(x); \"/g/b\": b = Neg(a); \"/g/c\": c = Abs(b);"                  \
  "\"/g/d\": d = Exp(c); \"/e\": e = Log(d);"

static DsCanvas *
show_collapsed (void)
{
  DsCanvas *canvas = show (SCOPED);

  ds_canvas_set_grouping (canvas, DS_GROUPING_COLLAPSED);
  settle (canvas);
  return canvas;
}

static guint
box_of (DsCanvas *canvas, const char *node)
{
  return ds_scene_find_node (canvas->picture->scene, node_named (canvas, node));
}

static void
expect_tag (DsCanvas *canvas, const char *node, const char *expected)
{
  g_autofree char *tag = ds_picture_describe_tally (canvas->picture, box_of (canvas, node));

  g_assert_cmpstr (tag, ==, expected);
}

static char *
format_amount (double amount)
{
  return g_strdup_printf ("%d MAC", (int) amount);
}

TEST (a_collapsed_box_sums_up_its_members)
{
  DsCanvas *canvas = show_collapsed ();
  g_autoptr (DsOverlay) overlay = ds_overlay_new (ds_analysis_get_model (canvas->analysis), "");

  ds_overlay_mark_node (overlay, node_named (canvas, "/g/a"), DS_CHANGE_ADDED);
  ds_overlay_mark_node (overlay, node_named (canvas, "/g/b"), DS_CHANGE_ADDED);
  ds_overlay_mark_node (overlay, node_named (canvas, "/g/d"), DS_CHANGE_CHANGED);
  ds_overlay_set_shading (overlay, DS_TOTAL_SUM, format_amount);
  ds_overlay_shade_node (overlay, node_named (canvas, "/g/a"), 3);
  ds_overlay_shade_node (overlay, node_named (canvas, "/g/c"), 4);
  ds_overlay_note_tensor (overlay, tensor_named (canvas, "b"), "NaN", TRUE);
  ds_canvas_set_overlay (canvas, overlay, NULL);
  expect_tag (canvas, "/g/a", "+2  ≠1  ! 1  7 MAC");
  expect_tag (canvas, "/e", NULL);

  ds_canvas_set_grouping (canvas, DS_GROUPING_EXPANDED);
  settle (canvas);
  expect_tag (canvas, "/g/a", "+  3 MAC");
  g_assert_cmpstr (
      ds_picture_find_note (canvas->picture,
                            ds_scene_box (canvas->picture->scene, box_of (canvas, "/g/b"))->outlets.first)
          ->note,
      ==, "NaN");
}

TEST (a_box_fades_only_with_all_its_members)
{
  DsCanvas *canvas = show_collapsed ();
  g_autoptr (DsOverlay) overlay = ds_overlay_new (ds_analysis_get_model (canvas->analysis), "");

  ds_overlay_fade_node (overlay, node_named (canvas, "/g/d"));
  ds_overlay_fade_node (overlay, node_named (canvas, "/e"));
  ds_canvas_set_overlay (canvas, overlay, NULL);
  g_assert_true (canvas->picture->boxes[box_of (canvas, "/g/d")].flags & DS_MARK_KEPT);
  g_assert_false (canvas->picture->boxes[box_of (canvas, "/e")].flags & DS_MARK_KEPT);
}

TEST (an_overlay_lasts_as_long_as_its_model)
{
  DsCanvas *canvas = show (SCOPED);
  g_autoptr (DsOverlay) overlay = ds_overlay_new (ds_analysis_get_model (canvas->analysis), "");

  ds_canvas_set_overlay (canvas, overlay, gtk_button_new ());
  edit (canvas, "--set N=2");
  g_assert_true (ds_canvas_get_overlay (canvas) == overlay);
  ds_canvas_set_analysis (canvas, NULL);
  g_assert_null (ds_canvas_get_overlay (canvas));
}
