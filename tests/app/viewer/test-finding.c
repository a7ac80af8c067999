/* Search, the table, collapsing, subgraphs, and going back. */
#include "scenario.h"

#define BRANCHING_MODEL                                                                                      \
  "input x: float[N,3]; input c: bool[];"                                                                    \
  "y = If<then_branch=graph { t = Relu(x); output t; }, else_branch=graph { e = Neg(x); output e; }>(c);"

static void
search_for (const char *text)
{
  press ("ctrl+f");
  enter (text);
}

static gboolean
is_own_box (Scenario *s, const char *name)
{
  click_node (s, name, GDK_BUTTON_PRIMARY);
  return ds_canvas_get_selected_node (get_canvas (s)) == get_node (s, name);
}

TEST (search_reaches_into_a_large_model)
{
  g_autoptr (Scenario) s = open_corpus ("models/llama-32");
  const char *name = "/m/model/layers.17/mlp/down_proj/MatMul";

  search_for ("layers.17/mlp down_proj matmul");
  WAIT_FOR (ds_canvas_get_selected_node (get_canvas (s)) != NULL);
  expect_selected (s, name);
  press ("Escape");
  g_assert_true (is_own_box (s, name));
}

TEST (search_finds_operators_symbols_and_statuses)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[rows,3]; a = Relu(x); b = com.acme::Mine(a); y = Relu(b);");

  search_for ("relu");
  expect_shown ("2 matches");
  expect_selected (s, "/a");
  press ("Return");
  expect_selected (s, "/y");

  search_for ("no such thing");
  expect_shown ("0 matches");
  search_for ("rows");
  expect_shown ("2 matches");
  expect_selected (s, "x");

  press ("Escape");
  click ("The type, the rank or a dim was lost");
  expect_shown ("2 matches");
  click ("b");
  expect_selected (s, "b");
}

TEST (a_scope_collapses_and_expands)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[N]; \"/block/Relu\": a = Relu(x); \"/block/Neg\": b = Neg(a);"
                   "\"/block/Exp\": c = Exp(b); \"/block/Log\": d = Log(c); y = Abs(d);");

  click_node (s, "/block/Neg", GDK_BUTTON_SECONDARY);
  click ("Collapse");
  g_assert_false (is_own_box (s, "/block/Relu"));
  expect_shown ("4 nodes");
  click ("Copy Details");
  expect_clipboard ("*Inputs\nx\t*\nOutputs\nd\t*\nOperators\n4 nodes*");
  click_node (s, "/block/Relu", GDK_BUTTON_PRIMARY);
  press ("Return");
  g_assert_true (is_own_box (s, "/block/Relu"));
}

TEST (a_subgraph_is_entered_and_left)
{
  g_autoptr (Scenario) s = open_sketch (BRANCHING_MODEL);

  click_node (s, "/y", GDK_BUTTON_PRIMARY);
  click ("/y/else_branch");
  g_assert_true (ds_canvas_get_graph (get_canvas (s)) == ds_node_get_graph (get_node (s, "/e")));
  g_assert_true (is_own_box (s, "/e"));

  click ("Main Graph");
  expect_selected (s, "/y");
  press ("alt+Left");
  expect_selected (s, "/e");
  click ("Forward");
  expect_selected (s, "/y");
}

TEST (the_focus_hides_the_rest)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  GdkRectangle area;

  click_node (s, "/a", GDK_BUTTON_SECONDARY);
  click ("Show Only Ancestors");
  g_assert_false (ds_canvas_locate_node (get_canvas (s), get_node (s, "/y"), &area));
  click ("Show Whole Graph");
  g_assert_true (is_own_box (s, "/y"));
}

TEST (the_table_sorts_filters_and_copies)
{
  g_autoptr (Scenario) s =
      open_sketch ("input mid: float[2,3]; big = Concat<axis=0>(mid, mid); small = ReduceSum(big);");

  press ("F9 ctrl+t");
  expect_shown ("3 tensors");
  click ("Size");
  click ("Copy Table");
  expect_clipboard (
      "small\tReduceSum\tfloat\t[1, 1]\tStatic\t4*bytes\t\t\nmid\t*\t24*bytes\t\t\nbig\t*\t48*bytes\t\t\n");
  click ("Size");
  click ("Copy Table");
  expect_clipboard ("big\t*\nmid\t*\nsmall\t*");

  click_widget (find_type (s->window, GTK_TYPE_SEARCH_ENTRY));
  type ("concat");
  expect_shown ("1 tensor");
  click ("big");
  expect_selected (s, "big");
}

TEST (the_table_leaves_the_selection_in_sight)
{
  g_autoptr (Scenario) s = open_corpus ("models/googlenet");

  click_node (s, "/conv2/Relu", GDK_BUTTON_PRIMARY);
  press ("ctrl+t");
  g_assert_true (ds_canvas_locate_node (get_canvas (s), get_node (s, "/conv2/Relu"), &(GdkRectangle){ 0 }));
}

TEST (the_inputs_of_a_node_are_named_and_weights_come_last_in_the_table)
{
  g_autoptr (Scenario) s = open_corpus ("models/googlenet");

  click_node (s, "/conv1/conv/Conv", GDK_BUTTON_PRIMARY);
  click ("Copy Details");
  expect_clipboard ("*Inputs\nX\timage\t*\nW\t*\nB\t*");
  press ("ctrl+t");
  expect_shown ("* tensors");
  click ("Copy Table");
  expect_clipboard ("image\t*\n/conv1/conv/Conv_output_0\t*\tConstant\t*");
}

TEST (an_edge_of_several_tensors_leads_to_each)
{
  g_autoptr (Scenario) s = open_corpus ("models/gpt2-past");
  GdkRectangle area;

  g_assert_true (ds_canvas_locate_tensor (get_canvas (s), get_tensor (s, "past.0.key"), &area));
  click_area (GTK_WIDGET (get_canvas (s)), &area, GDK_BUTTON_PRIMARY);
  expect_shown ("Also on This Edge");
  click ("past.1.value");
  expect_selected (s, "past.1.value");
  g_assert_null (find_text ("Also on This Edge"));
}

TEST (names_are_shown_and_copied_as_text)
{
  g_autoptr (Scenario) s = open_sketch (
      "input \"<b>图 & 'x'\": float[\"<i>\",3]; \"a_<u>&\": y = com.acme::Mine(\"<b>图 & 'x'\");");

  click ("<b>图 & 'x'");
  press ("ctrl+c");
  expect_clipboard ("*<b>图 & 'x'*");
  click ("Axis 0: <i>");
  expect_shown ("<i>");
  enter ("2");
  press ("F8");
  expect_shown ("a_<u>&");
  click ("Edits");
  expect_shown ("Set <i>=2");
}

TEST (a_very_long_name_is_shortened_but_copied_whole)
{
  g_autofree char *name = g_strnfill (20000, 'n');
  g_autofree char *sketch = g_strdup_printf ("input x: float[2]; \"%s\": y = com.acme::Mine(x);", name);
  g_autoptr (Scenario) s = open_sketch (sketch);
  g_autofree char *copied = NULL;

  press ("F8");
  click ("Explanation");
  expect_shown ("nnn*…*nnn has no shape rule*");
  click ("Details");
  click ("Copy Details");
  copied = read_clipboard ();
  expect_text (copied, name);
}

TEST (a_new_search_keeps_its_text_selected)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  for (int i = 0; i < 30; i++)
    {
      gtk_widget_activate_action (GTK_WIDGET (s->window), "win.search-for", "s", i % 2 ? "x" : "y");
      settle ();
      g_assert_true (gtk_editable_get_selection_bounds (
          GTK_EDITABLE (gtk_window_get_focus (GTK_WINDOW (s->window))), NULL, NULL));
    }
}
