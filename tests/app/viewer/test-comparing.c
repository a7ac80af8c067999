/* Compare With, and Compare With Original. */
#include "runtime.h"
#include "scenario.h"

#define OLD_MODEL "input x: float[N,4]; a = Exp(x); b = Relu(a); c = Add(b, 1.0); y = Neg(c);"
#define NEW_MODEL "input x: float[N,4]; a = Exp(x); c = Add(a, 2.0); d = Neg(c); \"<b>\": y = Abs(d);"

static void
compare_with (Scenario *s, const char *name)
{
  press ("F10");
  click ("Compare With…");
  choose_file (s->shell->folder, name);
}

static void
expect_at (const char *node)
{
  DsCanvas *canvas = find_type (get_top_window (), DS_TYPE_CANVAS);

  g_assert_cmpstr (ds_node_get_name (ds_canvas_get_selected_node (canvas)), ==, node);
}

TEST (the_list_leads_through_the_graph)
{
  g_autoptr (Scenario) s = open_sketch (OLD_MODEL);

  shell_write_model (s->shell, "new.onnx", NEW_MODEL);
  compare_with (s, "new.onnx");
  expect_shown ("m.onnx → new.onnx");
  expect_shown ("*Removed 1");
  expect_shown ("B: 1 → 2");
  expect_at ("/b");
  press ("F8");
  expect_at ("/c");
  click ("Abs <b>");
  expect_at ("<b>");
  click ("Next Change");
  expect_at ("/b");

  click ("Swap the Models");
  expect_shown ("new.onnx → m.onnx");
  expect_shown ("B: 2 → 1");
  press ("ctrl+w");
  g_assert_true (get_top_window () == GTK_WINDOW (s->window));
}

TEST (a_run_leads_to_the_first_difference)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s =
      open_sketch ("opset 18; input x: float[N,4]; a = Exp(x); b = Add(a, 1.0); y = Neg(b);");

  shell_write_model (s->shell, "new.onnx",
                     "opset 18; input x: float[N,4]; p = Exp(x); q = Add(p, 3.0); y = Neg(q);");
  compare_with (s, "new.onnx");
  click ("Run Both…");
  expect_shown ("ONNX Runtime 1.*");
  enter ("N=2");
  expect_shown ("Results");

  DsCanvas *canvas = find_type (get_top_window (), DS_TYPE_CANVAS);
  g_assert_cmpstr (ds_tensor_get_name (ds_canvas_get_selected_tensor (canvas)), ==, "q");
}

TEST (the_edits_against_the_original)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click_dim (s, "x", 0);
  enter ("2");
  press ("F10");
  click ("Compare With Original");
  expect_shown ("m.onnx → m.onnx, edited");
  expect_shown ("float[N, 3, H] → float[2, 3, H]*");
}

TEST (equal_models_and_bad_files)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  run (s->shell, 0, ": >empty.onnx");
  compare_with (s, "empty.onnx");
  expect_shown ("*is empty*");
  click ("Close");
  compare_with (s, "m.onnx");
  expect_shown ("No Changes");
  press ("F8");
}
