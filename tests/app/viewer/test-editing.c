/* Editing by clicking: pinning, naming, making dynamic, stepping, undoing. */
#include "scenario.h"

#define STATIC_MODEL "input x: float[1,3,4]; a = Relu(x); y = Reshape(a, {1,12});"

TEST (a_pinned_dim_reaches_the_exported_file)
{
  g_autoptr (Scenario) s = open_corpus ("models/bert");

  click_dim (s, "input_ids", 1);
  enter ("128");
  expect_edits (s, "--set seq=128");
  click ("Export");
  expect_shown ("Symbolic");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
  expect_shown ("Saved “out.onnx”");
  expect_declared (s->shell, "out.onnx", "input_ids", "int64[batch,128]");
  expect_declared (s->shell, "out.onnx", "/m/embeddings/Add_output_0", "float[batch,128,32]");
}

TEST (nothing_moves_after_an_edit)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  GdkRectangle before, after;

  g_assert_true (ds_canvas_locate_node (get_canvas (s), get_node (s, "/y"), &before));
  click_dim (s, "x", 2);
  enter ("5");
  expect_shape (s, "y", "[N, 15]");
  expect_shown ("3 shapes changed");
  g_assert_true (ds_canvas_locate_node (get_canvas (s), get_node (s, "/y"), &after));
  g_assert_true (gdk_rectangle_equal (&before, &after));
}

/* The selection was lost only when the change took under a millisecond, so it is made many times. */
TEST (a_new_question_keeps_its_text_selected)
{
  g_autoptr (Scenario) s = open_sketch (STATIC_MODEL);

  click_dim (s, "x", 1);
  for (int i = 0; i < 30; i++)
    {
      gtk_widget_activate_action (GTK_WIDGET (s->window), "win.ask-edit", "(us)", DS_EDIT_SET,
                                  i % 2 ? "a=SIZE" : "b=SIZE");
      settle ();
      g_assert_true (gtk_editable_get_selection_bounds (
          find_type (find_type (s->window, GTK_TYPE_POPOVER), GTK_TYPE_ENTRY), NULL, NULL));
    }
}

TEST (a_name_renames_and_tab_completes_it)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[batch,3]; input z: float[rows,3]; y = Concat<axis=0>(x, z);");

  click_dim (s, "z", 0);
  type ("ba");
  press ("Tab Return");
  expect_shape (s, "y", "[2*batch, 3]");
}

TEST (a_data_dependent_dim_takes_a_name)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N]; found = NonZero(x); y = Transpose(found);");

  click_dim (s, "found", 1);
  enter ("count");
  expect_shape (s, "y", "[count, 1]");
}

TEST (a_fixed_dim_becomes_dynamic)
{
  g_autoptr (Scenario) s = open_sketch (STATIC_MODEL);

  click_dim (s, "x", 0);
  click ("Make It Dynamic*");
  expect_shape (s, "y", "[batch, 12]");
  click ("Edits");
  expect_shown ("Rewritten");
  export_as (s, "out.onnx");
  run (s->shell, 0, "dimscope-cli infer out.onnx --set batch=3 -o three.onnx");
  expect_declared (s->shell, "three.onnx", "y", "float[3,12]");
}

TEST (a_derived_dim_leads_to_its_source)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click_dim (s, "y", 1);
  click ("Comes from H");
  enter ("7");
  expect_shape (s, "y", "[N, 21]");
}

TEST (a_dim_in_the_inspector_is_edited_too)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click ("Axis 0: N");
  enter ("2");
  click ("Axis 2: H");
  enter ("2");
  expect_shown ("3 tensors became static");

  click ("Axis 0: 2");
  click ("Unpin");
  expect_edits (s, "--set H=2");
}

TEST (a_senseless_size_is_refused_with_the_reason)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click_dim (s, "x", 0);
  enter ("-3");
  expect_shown ("*-3*");
  g_assert_null (find_text ("--set*"));
  press ("Escape");
  expect_edits (s, "");
  expect_shape (s, "x", "[N, 3, H]");
}

TEST (undo_and_redo_walk_through_the_edits)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click_dim (s, "x", 0);
  enter ("2");
  click_dim (s, "x", 2);
  enter ("4");
  click ("Undo");
  expect_shape (s, "y", "[2, 3*H]");
  press ("ctrl+z ctrl+z ctrl+z");
  expect_shape (s, "y", "[N, 3*H]");
  press ("ctrl+shift+z");
  click ("Redo");
  expect_shape (s, "y", "[2, 12]");

  click ("Edits");
  click ("Remove Edit");
  expect_edits (s, "--set H=4");
}

TEST (the_copied_command_makes_the_same_model)
{
  g_autoptr (Scenario) s = open_sketch ("input \"it's\": float[\"a b\",3]; y = Relu(\"it's\");");
  g_autofree char *command = NULL;

  click_dim (s, "it's", 0);
  enter ("4");
  click ("Export");
  click_widget (find_type (get_top_window (), GTK_TYPE_SWITCH));
  click ("Export…");
  choose_file (s->shell->folder, "my out.onnx");
  expect_shown ("Saved “*”");
  click ("Edits");
  click ("Copy as Command");
  command = read_clipboard ();
  expect_text (command, " --fold ");
  run (s->shell, 0, "mv 'my out.onnx' first.onnx");
  run (s->shell, 0, command);
  run (s->shell, 0, "cmp first.onnx 'my out.onnx'");
}
