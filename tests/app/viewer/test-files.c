/* Opening, reloading, saving and closing. */
#include "scenario.h"

static void
open_by_chooser (Scenario *s, const char *name)
{
  press ("ctrl+o");
  choose_file (s->shell->folder, name);
}

static void
pin_batch (Scenario *s)
{
  click_dim (s, "x", 0);
  enter ("2");
}

TEST (a_chosen_model_opens_and_is_remembered)
{
  g_autoptr (Scenario) s = open_sketch (NULL);

  shell_write_model (s->shell, "a model.onnx", PLAIN_MODEL);
  open_by_chooser (s, "a model.onnx");
  expect_shape (s, "y", "[N, 3*H]");

  press ("ctrl+n");
  s->window = DS_WINDOW (get_top_window ());
  g_assert_null (get_analysis (s));
  click ("a model.onnx");
  expect_shape (s, "y", "[N, 3*H]");
}

TEST (a_dropped_model_opens)
{
  g_autoptr (Scenario) s = open_sketch (NULL);

  shell_write_model (s->shell, "dropped.onnx", PLAIN_MODEL);
  drop_file (s->shell->folder, "dropped.onnx");
  WAIT_FOR (get_analysis (s) != NULL);
  expect_shape (s, "y", "[N, 3*H]");
}

TEST (opening_a_stalled_pipe_can_be_cancelled)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  g_autofree char *pipe = g_build_filename (s->shell->folder, "pipe", NULL);

  run (s->shell, 0, "mkfifo pipe");
  ds_document_open (ds_window_get_document (s->window), pipe);
  expect_shown ("Opening the model…");
  /* Not by click(), which waits for the work to end. */
  gtk_widget_activate (expect_shown ("Cancel"));
  WAIT_FOR (find_text ("Cancel") == NULL);
  pin_batch (s);
  expect_shape (s, "y", "[2, 3*H]");
}

TEST (a_bad_file_is_named_and_the_open_model_stays)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  run (s->shell, 0, ": >empty.onnx; head -c 3000 \"$CORPUS/models/bert.onnx\" >cut.onnx");
  open_by_chooser (s, "empty.onnx");
  expect_shown ("*is empty*");
  click ("Close");
  open_by_chooser (s, "cut.onnx");
  expect_shown ("*truncated*");
  click ("Close");
  expect_shape (s, "y", "[N, 3*H]");
}

TEST (reloading_keeps_the_edits)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  pin_batch (s);
  shell_write_model (s->shell, "m.onnx", "input x: float[N,5]; y = Transpose(x);");
  click ("Reload");
  expect_shape (s, "y", "[5, 2]");
  g_assert_null (find_text ("Reload"));

  shell_write_model (s->shell, "m.onnx", "input x: float[M,5]; y = Transpose(x);");
  click ("Reload");
  click ("Reload Without Edits");
  expect_shape (s, "y", "[5, M]");
}

TEST (a_file_truncated_while_open_is_not_exported)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N,900]; const w: float[900,900]; y = MatMul(x, w);");

  run (s->shell, 0, ": >m.onnx");
  expect_shown ("Reload");
  settle ();
  pin_batch (s);
  expect_shape (s, "y", "[2, 900]");
  press ("ctrl+e");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
  expect_shown ("*changed*");
  run (s->shell, 0, "test ! -e out.onnx");
}

TEST (the_export_may_fold_and_clear)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[2,3]; a = Relu(x); size = Shape(a); y = Reshape(a, size);");

  click ("Export");
  expect_shown ("Static");
  click ("Fold Shape Arithmetic");
  click ("Clear Inferred Shapes");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
  expect_shown ("Saved “out.onnx”");
  run (s->shell, 0, "dimscope-cli infer m.onnx --fold --clear -o same.onnx && cmp out.onnx same.onnx");
}

TEST (the_export_offers_to_simplify_with_its_counts)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N,3]; y = Relu(Reshape(x, Shape(x)));");

  click ("Export");
  expect_shown ("From 3 nodes to 1, *");
  click ("Simplify");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
  expect_shown ("Saved “out.onnx”*");
  run (s->shell, 0, "dimscope-cli infer m.onnx --simplify -o same.onnx && cmp out.onnx same.onnx");
}

TEST (the_export_may_replace_the_model)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  pin_batch (s);
  press ("ctrl+e");
  press ("Return");
  choose_file (s->shell->folder, "m.onnx");
  click ("Replace");
  expect_shown ("Saved “m.onnx”");
  settle ();
  expect_edits (s, "");
  expect_shape (s, "y", "[2, 3*H]");
  g_assert_null (find_text ("Reload"));
}

TEST (closing_asks_about_edits_which_can_be_replayed)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  pin_batch (s);
  press ("ctrl+w");
  click ("Cancel");
  expect_edits (s, "--set N=2");

  press ("ctrl+w");
  click ("Save Edits…");
  choose_file (s->shell->folder, "m.edits");
  WAIT_FOR (get_top_window () == NULL);
  run (s->shell, 0, "dimscope-cli infer m.onnx --edits m.edits -o out.onnx");
  expect_declared (s->shell, "out.onnx", "x", "float[2,3,H]");

  g_autoptr (Scenario) later = open_sketch (PLAIN_MODEL);
  click ("Main Menu");
  click ("Load Edits…");
  choose_file (s->shell->folder, "m.edits");
  expect_edits (later, "--set N=2");
}

static void
save_picture_as (Scenario *s, const char *name)
{
  click ("Main Menu");
  click ("Save Picture");
  click ("Whole Graph…");
  choose_file (s->shell->folder, name);
  expect_shown ("Saved the picture");
}

TEST (a_picture_has_the_format_of_its_name)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  save_picture_as (s, "graph.pdf");
  run (s->shell, 0, "head -c 4 graph.pdf | grep PDF");
}

TEST (a_picture_holds_a_label_that_an_edit_made_long)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  g_autofree char *path = g_build_filename (s->shell->folder, "graph.png", NULL);
  g_autoptr (GdkTexture) picture = NULL;
  GdkRectangle name;

  click_dim (s, "x", 0);
  enter ("the_number_of_photos_in_a_batch");
  g_assert_true (ds_canvas_locate_dim (get_canvas (s), get_tensor (s, "x"), 0, &name));
  save_picture_as (s, "graph.png");

  /* A PNG has twice the size of the scene, and a margin of 48 pixels. */
  picture = gdk_texture_new_from_filename (path, NULL);
  g_assert_cmpint (gdk_texture_get_width (picture), >, 2 * name.width + 2 * 48);
}

TEST (the_size_of_the_window_is_remembered)
{
  g_autoptr (Scenario) s = open_sketch (NULL);
  int width, height;

  gtk_window_set_default_size (GTK_WINDOW (s->window), 900, 700);
  settle ();
  press ("ctrl+w");
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "new-window", NULL);
  gtk_window_get_default_size (get_top_window (), &width, &height);
  g_assert_cmpint (width, ==, 900);
  g_assert_cmpint (height, ==, 700);
}
