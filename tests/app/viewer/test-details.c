/* What Details says of constants, nodes, operators and indexed inputs. */
#include "scenario.h"

#include "onnx-fields.h"
#include "widgets/value-grid.h"
#include "wire.h"

#define CACHE_MODEL                                                                                             \
  "input \"past.0.key\": float[1,2]; input \"past.0.value\": float[1,2]; input \"past.1.key\": float[1,2];"     \
  "input \"past.1.value\": float[1,2]; input other: float[1,2]; output y; output z; z = Relu(other);"           \
  "a = Relu(\"past.0.key\"); b = Relu(\"past.0.value\"); c = Relu(\"past.1.key\"); d = Relu(\"past.1.value\");" \
  "y = SequenceConstruct(a, b, c, d);"

TEST (a_constant_shows_its_statistics_and_its_values)
{
  g_autoptr (Scenario) s = open_sketch (
      "const w: float[2,2,3] = {0,1,2,3,4,5,6,7,8,9,10,-0.5}; input x: float[3]; y = Add(x, w);");

  click_node (s, "/y", GDK_BUTTON_PRIMARY);
  click ("w");
  expect_shown ("-0.5");
  expect_shown ("1 (8.33%)");
  expect_shown ("Histogram*");

  click ("Show Values");
  expect_shown ("[0, 0, 0] = 0");
  press ("Down Right");
  expect_shown ("[0, 1, 1] = 4");
  click_widget (find_type (find_type (get_top_window (), GTK_TYPE_SPIN_BUTTON), GTK_TYPE_TEXT));
  press ("Up");
  expect_shown ("[1, 1, 1] = 10");
  click_widget (find_type (get_top_window (), DS_TYPE_VALUE_GRID));
  expect_shown ("[1, 1, 2] = -0.5");
  press ("ctrl+c");
  expect_clipboard ("-0.5");

  /* The first axis takes the columns, and the last is held at its first index. */
  click_widget (find_type (get_top_window (), GTK_TYPE_DROP_DOWN));
  click ("Columns");
  expect_shown ("[1, 1, 0] = 9");

  click ("Save as .npy…");
  choose_file (s->shell->folder, "w.npy");
  expect_shown ("Saved “w.npy”");
  run (s->shell, 0, "dimscope-cli explain m.onnx w --save-values again.npy && cmp w.npy again.npy");
}

TEST (a_huge_constant_is_read_only_where_it_is_seen)
{
  g_autoptr (Scenario) s =
      open_sketch ("const w: sparse(float[1000000,1000000]) = {7} at {999999999999}; y = Identity(w);");

  press ("ctrl+f");
  enter ("w");
  click ("Show Values");
  press ("ctrl+End");
  expect_shown ("[999999, 999999] = 7");
}

TEST (absent_values_say_so)
{
  g_autoptr (Scenario) s = open_sketch ("const w: float[30,30] = external; y = Relu(w);");

  press ("ctrl+f");
  enter ("w");
  expect_shown ("*model.data, which is absent*");
  g_assert_null (find_text ("Show Values"));
}

TEST (a_node_has_named_ports_defaults_and_a_specification)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[N,4]; const w: float[4,2]; y = Gemm<alpha=2.0>(x, w);");

  click_node (s, "/y", GDK_BUTTON_PRIMARY);
  expect_shown (ds_node_get_summary (get_node (s, "/y")));
  expect_text (gtk_link_button_get_uri (find_type (s->window, GTK_TYPE_LINK_BUTTON)), "Gemm");
  click ("Copy Details");
  expect_clipboard ("*B\tw\t*Y\ty\t*alpha\t2\n*transA\t0 (default)*");
}

TEST (the_source_line_shows_on_a_node_and_on_its_problem)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  g_autofree char *path = g_build_filename (s->shell->folder, "traced.onnx", NULL);
  Message *more = message_new (), *node = message_open (message_open (more, MODEL_GRAPH), GRAPH_NODE);

  message_add_text (node, NODE_INPUT, "y");
  message_add_text (node, NODE_OUTPUT, "z");
  message_add_text (node, NODE_OP, "Mine");
  message_add_text (node, NODE_DOC, "File \"/src/net.py\", line 12, in forward\n    z = mine(y) < 3");
  write_bytes (path, join_bytes (sketch_bytes (PLAIN_MODEL), message_finish (more)));
  ds_document_open (ds_window_get_document (s->window), path);
  settle ();

  press ("F8");
  expect_shown ("net.py:12 in forward");
  click ("Details");
  expect_shown ("z = mine(y) < 3");
  click ("Metadata");
  expect_shown ("File \"/src/net.py\"*");
  run (s->shell, 0, "dimscope-cli explain traced.onnx | grep 'comes from net.py:12'");
}

TEST (an_operator_count_lists_its_nodes)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N]; a = Relu(x); b = LeakyRelu(a); y = Relu(b);");

  expect_shown ("3 nodes");
  click ("Operators");
  click ("Relu");
  expect_shown ("Relu in m.onnx · 2");
  press ("Return Return");
  expect_selected (s, "/y");
  type ("leaky");
  expect_shown ("1 match");
}

TEST (a_collapsed_box_counts_its_own_operators)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[N]; \"/block/Relu\": a = Relu(x); \"/block/Neg\": b = Neg(a);"
                   "\"/block/Relu_1\": c = Relu(b); \"/block/Abs\": d = Abs(c); \"/Relu\": y = Relu(d);");

  ds_canvas_set_grouping (get_canvas (s), DS_GROUPING_COLLAPSED);
  settle ();
  click_node (s, "/block/Neg", GDK_BUTTON_PRIMARY);
  click ("Operators");
  click ("Relu");
  expect_shown ("Relu in block · 2");
}

TEST (indexed_inputs_are_one_row_and_take_one_edit)
{
  g_autoptr (Scenario) s = open_sketch (CACHE_MODEL);

  expect_shown ("×4");
  click ("Axis 1: 2");
  expect_shown ("*all 4 inputs*");
  enter ("past");
  expect_shape (s, "d", "[1, past]");
  expect_shape (s, "z", "[1, 2]");
  press ("ctrl+z");

  click ("Axis 1: 2");
  click ("Change Only past.0.key");
  enter ("past");
  expect_edits (s, "--dynamic past.0.key:1=past");
  press ("ctrl+z");

  click ("past.0.key … past.1.value");
  click ("past.1.key");
  expect_selected (s, "past.1.key");
}

TEST (search_rows_show_the_part_that_differs)
{
  g_autofree char *scope = g_strnfill (150, 'a');
  g_autofree char *sketch =
      g_strdup_printf ("input x: float[N]; \"/%s/layer.1/%s\": a = Relu(x); \"/%s/layer.2/%s\": y = Relu(a);",
                       scope, scope, scope, scope);
  g_autoptr (Scenario) s = open_sketch (sketch);

  press ("ctrl+f");
  type ("relu");
  expect_shown ("…*layer.1…*");
  g_assert_false (
      pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (expect_shown ("…*layer.2…*")))));
}
