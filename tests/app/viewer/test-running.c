/* Running the model, and verifying an export, in the real runtime. */
#include "runtime.h"
#include "scenario.h"
#include "settings.h"

#define LAYER "opset 18; input x: float[N,2]; const w: float[2,2] = {1,2,3,4}; a = MatMul(x, w); y = Relu(a);"

static Scenario *
open_verifying (const char *sketch)
{
  Scenario *s = open_sketch (sketch);

  g_settings_reset (ds_settings_get (), "verify-exports");
  return s;
}

static void
start_export (Scenario *s)
{
  press ("ctrl+e");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
}

static void
start_run (const char *sizes)
{
  press ("ctrl+shift+r");
  expect_shown ("ONNX Runtime 1.*");
  enter (sizes);
}

TEST (an_export_is_verified_before_it_is_written)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s = open_verifying (LAYER);

  start_export (s);
  expect_shown ("Verified and saved “out.onnx”");
  run (s->shell, 0, "test -s out.onnx");
  gtk_widget_activate_action (GTK_WIDGET (s->window), "win.copy-command", NULL);
  expect_clipboard ("* --verify -o *");
}

/* Seeded inputs make no valid target for the Reshape. */
TEST (an_export_is_verified_on_the_files_of_the_runs)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s =
      open_verifying ("opset 18; input x: float[7,11]; input to: int64[2]; y = Reshape(x, to);");

  run (s->shell, 0, "\"$DIMSCOPE_PYTHON\" -c 'import numpy; numpy.save(\"to.npy\", [11, 7])'");
  start_export (s);
  expect_shown ("Could Not Verify the Export");
  press ("Escape");

  press ("ctrl+shift+r");
  click ("Add File…");
  choose_file (s->shell->folder, "to.npy");
  expect_shown ("to.npy");
  click ("Cancel");

  press ("ctrl+e");
  expect_shown ("to.npy");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
  expect_shown ("Verified and saved “out.onnx”");
  gtk_widget_activate_action (GTK_WIDGET (s->window), "win.copy-command", NULL);
  expect_clipboard ("* --verify --feed */to.npy -o *");
}

TEST (a_failure_leads_to_its_node_and_writes_nothing)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s =
      open_verifying ("opset 18; input x: float[1,4]; a = Relu(x); y = Softmax<axis=0>(a); z = Add(y, a);");

  ds_document_edit (ds_window_get_document (s->window), DS_EDIT_SHAPE, "x:batch,4", NULL, NULL);
  settle ();
  start_export (s);
  expect_shown ("The Result Differs From the Original");
  click ("Show the Node");
  expect_selected (s, "/y");
  run (s->shell, 0, "test ! -e out.onnx");

  start_export (s);
  click ("Export Anyway");
  expect_shown ("Saved “out.onnx”");
}

TEST (absent_weights_may_get_stand_ins)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s =
      open_verifying ("opset 18; input x: float[N,8]; const w: float[8,8] = external; y = MatMul(x, w);");

  start_export (s);
  click ("Use Random Weights");
  expect_shown ("Verified and saved “out.onnx”");
  expect_shown ("*1 absent weight got a random stand-in*");
}

TEST (a_chosen_python_is_remembered)
{
  const char *python = need_runtime ();

  if (python == NULL)
    return;

  g_autoptr (Scenario) s = open_verifying (LAYER);

  run (s->shell, 0, "printf '#!/bin/sh\\nexec \"$DIMSCOPE_PYTHON\" \"$@\"\\n' >mine && chmod +x mine");
  g_settings_set_value (ds_settings_get (), "python", g_variant_new_bytestring ("/absent/python"));
  press ("ctrl+e");
  expect_shown ("No ONNX Runtime");
  g_assert_false (gtk_widget_is_sensitive (expect_shown ("Verify")));
  click ("Choose Python…");
  choose_file (s->shell->folder, "mine");
  expect_shown ("ONNX Runtime 1.*");
  click ("Export…");
  choose_file (s->shell->folder, "out.onnx");
  expect_shown ("Verified and saved “out.onnx”");

  press ("ctrl+shift+r");
  expect_shown ("*/mine");
}

TEST (a_run_shows_real_sizes_and_goes_to_the_first_nan)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s =
      open_sketch ("opset 18; input x: float[N,3]; e = Exp(x); found = NonZero(e);"
                   "n = Neg(e); root = Sqrt(n); y = Relu(root); output found; output y;");

  start_run ("M=2");
  expect_shown ("No input dim is called “M”*");
  press ("ctrl+a");
  enter ("N=4");
  expect_shown ("Ranges and real sizes at N=4");
  expect_shown ("The first NaN is here.");
  expect_selected (s, "root");

  gtk_widget_activate_action (GTK_WIDGET (s->window), "win.show-tensor", "u",
                              ds_tensor_get_id (get_tensor (s, "found")));
  press ("alt+1");
  expect_shown ("[2, 12]");
  expect_shown ("0 … 3");
  click ("Go to First NaN");
  expect_selected (s, "root");
}

TEST (an_observed_shape_can_be_declared)
{
  if (need_runtime () == NULL)
    return;

  /* The axes come from the data, so inference loses the rank. */
  g_autoptr (Scenario) s = open_sketch (
      "opset 18; input x: float[N,1,4]; axes = Reshape(NonZero(Cast<to=9>(Mul(ReduceMax<keepdims=0>(Exp(x)), {0.0,1.0}))), {-1});"
      "y = Squeeze(x, axes);");

  start_run ("");
  expect_shown ("Observed, Not Proved");
  click ("Declare");
  expect_edits (s, "--declare y=float[N,4]");
  g_assert_null (find_text ("Observed, Not Proved"));
}

TEST (a_run_that_hangs_can_be_cancelled)
{
  if (need_runtime () == NULL)
    return;

  g_autoptr (Scenario) s = open_sketch (ENDLESS_MODEL);

  start_run ("");
  expect_shown ("Checking the shapes at *");
  click ("Cancel");
  g_assert_true (get_top_window () == GTK_WINDOW (s->window));
  g_assert_null (ds_document_get_run (ds_window_get_document (s->window)));
}
