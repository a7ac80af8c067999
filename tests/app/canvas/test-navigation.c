/* Revealing, expanding, keys and places. */
#include "stage.h"

#define FORK "input x: float[N,4]; a = Abs(x); b = Neg(a); c = Exp(a); y = Add(b, c);"

static GdkRectangle
where (DsCanvas *canvas, const char *node)
{
  GdkRectangle area;

  g_assert_true (ds_canvas_locate_node (canvas, node_named (canvas, node), &area));
  return area;
}

static void
assert_same_place (GdkRectangle one, GdkRectangle other)
{
  g_assert_cmpint (ABS (one.x + one.width / 2 - other.x - other.width / 2), <=, 1);
  g_assert_cmpint (ABS (one.y - other.y), <=, 1);
}

TEST (an_edit_moves_nothing)
{
  DsCanvas *canvas = show (FORK);
  GdkRectangle before = where (canvas, "/c");

  edit (canvas, "--set N=a_much_longer_name_than_before");

  GdkRectangle after = where (canvas, "/c");
  g_assert_true (gdk_rectangle_equal (&before, &after));
}

TEST (a_rewritten_model_keeps_the_place_and_the_selection)
{
  DsCanvas *canvas = show ("input x: float[1,6]; r = Reshape(x, {1,2,3}); y = Relu(r);");

  ds_canvas_reveal_node (canvas, node_named (canvas, "/y"));
  ds_canvas_pan (canvas, 50, 70);

  GdkRectangle before = where (canvas, "/y");
  edit (canvas, "--dynamic x:0=batch");
  assert_same_place (before, where (canvas, "/y"));
  g_assert_true (ds_canvas_get_selected_node (canvas) == node_named (canvas, "/y"));
}

TEST (any_node_can_be_revealed_and_then_clicked)
{
  DsCanvas *canvas = show ("models/maskrcnn");
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (ds_analysis_get_model (canvas->analysis), &count);

  for (guint i = 0; i < count; i += 97)
    {
      GdkRectangle area;

      ds_canvas_reveal_node (canvas, nodes[i]);
      settle (canvas);
      g_assert_true (ds_canvas_get_graph (canvas) == ds_node_get_graph (nodes[i]));
      if (g_str_equal (ds_node_get_op (nodes[i]), "Constant"))
        continue;
      g_assert_true (ds_canvas_locate_node (canvas, nodes[i], &area));
      g_assert_true (ds_target_from_hit (canvas->picture->scene, hit_middle (canvas, area)).node == nodes[i]);
    }
}

TEST (each_dim_of_a_bundled_input_can_be_clicked_once_revealed)
{
  DsCanvas *canvas = show ("models/gpt2-past");
  const DsTensor *tensor = tensor_named (canvas, "past.7.key");
  GdkRectangle area;

  ds_canvas_reveal_tensor (canvas, tensor);
  settle (canvas);
  for (int axis = 0; axis < 4; axis++)
    {
      g_assert_true (ds_canvas_locate_dim (canvas, tensor, axis, &area));

      DsHit hit = hit_middle (canvas, area);
      g_assert_cmpint (hit.kind, ==, DS_HIT_DIM);
      g_assert_cmpint (hit.dim, ==, axis);
      g_assert_true (ds_target_from_hit (canvas->picture->scene, hit).tensor == tensor);
    }
  g_assert_true (ds_canvas_locate_tensor (canvas, tensor, &area));
  g_assert_cmpint (hit_middle (canvas, area).kind, ==, DS_HIT_EDGE);
}

TEST (collapsing_undoes_expanding)
{
  DsCanvas *canvas = show ("models/bert");
  const char *inner = "/m/encoder/layer.3/attention/self/Softmax";
  GdkRectangle before = where (canvas, inner);
  guint n_boxes = canvas->picture->scene->boxes->len;
  const char *title;

  ds_canvas_select_hit (canvas, hit_middle (canvas, before));
  press_key (canvas, GDK_KEY_Return);
  settle (canvas);

  /* The attention, the intermediate and the output of one layer, and a box for the other layers. */
  g_assert_cmpuint (canvas->picture->scene->boxes->len, ==, n_boxes + 3);
  press_key (canvas, GDK_KEY_BackSpace);
  settle (canvas);
  assert_same_place (before, where (canvas, inner));

  g_autoptr (GPtrArray) nodes = ds_canvas_list_selected_group (canvas, &title);
  g_assert_cmpstr (title, ==, "layer.0 to 11");
  g_assert_true (g_ptr_array_find (nodes, node_named (canvas, inner), NULL));
}

TEST (arrows_follow_edges)
{
  DsCanvas *canvas = show (FORK);
  gboolean b_is_left = where (canvas, "/b").x < where (canvas, "/c").x;

  ds_canvas_reveal_node (canvas, node_named (canvas, "/b"));
  press_key (canvas, b_is_left ? GDK_KEY_Right : GDK_KEY_Left);
  g_assert_true (ds_canvas_get_selected_node (canvas) == node_named (canvas, "/c"));
  press_key (canvas, GDK_KEY_Up);
  press_key (canvas, GDK_KEY_Up);
  g_assert_true (ds_canvas_get_selected_tensor (canvas) == tensor_named (canvas, "x"));
  press_key (canvas, GDK_KEY_Down);
  g_assert_true (ds_canvas_get_selected_node (canvas) == node_named (canvas, "/a"));
}

static void
keep_place (DsCanvas *canvas, DsPlace *from, DsPlace **kept)
{
  *kept = ds_place_ref (from);
}

TEST (a_stub_leads_to_the_other_end_and_the_place_leads_back)
{
  g_autoptr (GString) sketch = g_string_new ("input x: float[2]; t0 = Abs(x);");
  g_autoptr (DsPlace) place = NULL;
  GdkRectangle area;

  for (int i = 0; i < 100; i++)
    g_string_append_printf (sketch, "t%d = Relu(t%d);", i + 1, i);

  DsCanvas *canvas = show (g_string_append (sketch, "y = Add(t100, t0);")->str);
  const DsScene *scene = canvas->picture->scene;
  GdkRectangle before = where (canvas, "/t0");
  guint stub = 0;

  while (ds_scene_box (scene, stub)->kind != DS_BOX_STUB_TO)
    stub++;
  g_signal_connect (canvas, "jumped", G_CALLBACK (keep_place), &place);
  ds_canvas_activate (canvas, (DsHit){ DS_HIT_BOX, stub });
  g_assert_true (ds_canvas_locate_node (canvas, node_named (canvas, "/y"), &area));
  g_assert_false (ds_canvas_locate_node (canvas, node_named (canvas, "/t0"), &area));

  ds_canvas_restore_place (canvas, place);
  settle (canvas);
  assert_same_place (before, where (canvas, "/t0"));
}

static void
do_something (DsCanvas *canvas, GRand *random, DsPlace **place)
{
  static const guint keys[] = {
    GDK_KEY_Return, GDK_KEY_BackSpace, GDK_KEY_Up,   GDK_KEY_Down, GDK_KEY_Left,
    GDK_KEY_End,    GDK_KEY_minus,     GDK_KEY_plus, GDK_KEY_0,    GDK_KEY_Escape
  };
  const DsModel *model = ds_analysis_get_model (canvas->analysis);
  guint n_nodes, n_tensors;
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);
  const DsTensor *const *tensors = ds_model_get_tensors (model, &n_tensors);
  const DsNode *node = nodes[g_rand_int (random) % n_nodes];
  const DsTensor *tensor = tensors[g_rand_int (random) % n_tensors];
  int action = g_rand_int_range (random, 0, 20);

  if (action == 0)
    ds_canvas_reveal_node (canvas, node);
  else if (action == 1)
    ds_canvas_reveal_tensor (canvas, tensor);
  else if (action == 2)
    ds_canvas_set_focus (canvas, g_rand_int_range (random, 0, 4), node);
  else if (action == 3)
    ds_canvas_set_grouping (canvas, g_rand_int_range (random, 0, 3));
  else if (action == 4)
    g_object_set (canvas, "fold-shapes", g_rand_boolean (random), NULL);
  else if (action == 5)
    ds_canvas_show_graph (canvas, ds_node_get_graph (node));
  else if (action == 6)
    ds_canvas_set_highlight (canvas, &tensor, g_rand_boolean (random));
  else if (action == 7)
    {
      g_autoptr (DsPlace) there = *place;

      *place = ds_canvas_save_place (canvas);
      ds_canvas_restore_place (canvas, there);
    }
  else if (action == 8)
    ds_canvas_cancel_layout (canvas);
  else if (action == 9)
    {
      g_autoptr (DsModel) other =
          corpus_model (g_rand_boolean (random) ? "models/greedy-lstm" : "models/gpt2-past");
      g_autoptr (DsAnalysis) analysis = ds_analysis_new (other, NULL, NULL, NULL);

      ds_canvas_set_analysis (canvas, analysis);
    }
  else
    press_key (canvas, keys[action - 10]);
}

/* Requests overtake each other, as those of a hasty user do. */
TEST (any_sequence_of_requests_ends_on_the_graph_asked_for)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  DsCanvas *canvas = show ("models/greedy-lstm");
  g_autoptr (DsPlace) place = ds_canvas_save_place (canvas);

  for (int round = 0; round < 150; round++)
    {
      for (int i = 0; i < 4; i++)
        {
          do_something (canvas, random, &place);
          g_main_context_iteration (NULL, FALSE);
        }
      settle (canvas);
      g_assert_true (ds_canvas_is_current (canvas));
      g_assert_true (canvas->picture->analysis == canvas->analysis);
    }
}
