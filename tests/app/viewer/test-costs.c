/* Costs in Details, on the graph, in the plot and in the table, and TensorRT's profile. */
#include "scenario.h"

#define DENSE_MODEL "input x: float[5,4]; const w: float[4,3]; \"=cmd\" = MatMul(x, w); y = Relu(\"=cmd\");"
#define BOUNDED_MODEL                                                                                        \
  "input x: float[seq,4]; const p: float[100,4]; const w: float[4,3]; "                                      \
  "a = Add(x, Slice(p, {0}, Shape<end=1>(x))); y = MatMul(a, w);"

/* A section remembers that it is open, also from one test to the next. */
static void
unfold (const char *title)
{
  GtkWidget *expander = gtk_widget_get_ancestor (expect_shown (title), GTK_TYPE_EXPANDER);

  if (!gtk_expander_get_expanded (GTK_EXPANDER (expander)))
    click (title);
}

static void
await (const char *pattern)
{
  WAIT_FOR (find_text (pattern) != NULL);
  settle ();
}

TEST (details_give_the_costs_of_the_model_and_of_a_node)
{
  g_autoptr (Scenario) s = open_sketch (DENSE_MODEL);

  await ("60 multiply-adds");
  unfold ("Cost");
  expect_shown ("48*bytes");
  expect_shown ("140*bytes");
  click ("At /=cmd, in the written node order*");
  expect_selected (s, "/=cmd");
  await ("60 multiply-adds");
  click_node (s, "/y", 1);
  await ("60*bytes");
  g_assert_null (find_text ("*multiply-adds"));
}

TEST (shading_is_switched_on_chosen_and_closed)
{
  g_autoptr (Scenario) s = open_sketch (DENSE_MODEL);

  await ("60 multiply-adds");
  unfold ("Cost");
  g_assert_null (ds_canvas_get_overlay (get_canvas (s)));
  click ("Shade the Graph by Cost");
  await ("Less");

  g_autoptr (DsOverlay) by_macs = ds_overlay_ref (ds_canvas_get_overlay (get_canvas (s)));

  click ("The largest output in each box");
  WAIT_FOR (ds_canvas_get_overlay (get_canvas (s)) != by_macs);
  g_assert_nonnull (ds_canvas_get_overlay (get_canvas (s)));
  click ("Show the Plain Graph");
  g_assert_null (ds_canvas_get_overlay (get_canvas (s)));
  click ("Shade the Graph by Cost");
  await ("Less");
}

TEST (the_plot_marks_refused_sizes_and_sets_the_example)
{
  g_autoptr (Scenario) s = open_sketch (BOUNDED_MODEL);

  click ("Sizes");
  unfold ("Cost by Size");
  await ("*sizes that the model refuses*");

  /* The axis runs to 125, so its right end is nearest to the last size that works. */
  GtkWidget *plot = expect_shown ("Click to take a size*");

  click_area (plot, &(GdkRectangle){ gtk_widget_get_width (plot) - 20, 10, 4, 4 }, 1);
  await ("1200 at seq = 100");
  click ("Cost by Size");
  click ("Details");
  await ("e.g. 1200 multiply-adds");
}

TEST (a_profile_is_checked_as_it_is_typed)
{
  g_autoptr (Scenario) s = open_sketch (BOUNDED_MODEL);

  click ("Sizes");
  unfold ("TensorRT Profile");
  await ("seq has no range.*");
  click ("MIN of seq");
  type ("1\t50\t101");
  await ("At MAX: /a *seq=100.");
  g_assert_true (gtk_widget_has_css_class (expect_shown ("MAX of seq"), "error"));
  g_assert_false (gtk_widget_is_sensitive (expect_shown ("Copy Flags")));
  press ("BackSpace");
  type ("0");
  await ("The model runs at all three.");
  WAIT_FOR (gtk_widget_is_sensitive (expect_shown ("Copy Flags")));
  click ("Copy Flags");
  expect_clipboard ("--minShapes=x:1x4 --optShapes=x:50x4 --maxShapes=x:100x4");
}

TEST (the_table_is_saved_with_its_costs_and_names_stay_text)
{
  g_autoptr (Scenario) s = open_sketch (DENSE_MODEL);
  g_autofree char *path = g_build_filename (s->shell->folder, "t.csv", NULL);
  g_autofree char *text = NULL;

  press ("ctrl+t");
  await ("4 tensors");
  click ("Save as CSV…");
  choose_file (s->shell->folder, "t.csv");
  WAIT_FOR (g_file_get_contents (path, &text, NULL, NULL));
  expect_text (text,
               "name,operator,type,shape,status,bytes,bytes_formula,macs,macs_formula,weight_bytes\r\n");
  expect_text (text, "\"'=cmd\",\"MatMul\",\"float\",\"[5, 3]\",\"Static\",60,\"60\",60,\"60\",48\r\n");
}
