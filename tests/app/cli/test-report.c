/* What the report for people folds away, and where it is found whole. */
#include "shell.h"

TEST (routine_conditions_are_counted)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[1,1,H,W]; const w: float[1,1,1,3]; y = Conv(x, w);");

  run (shell, 0, "dimscope-cli infer m.onnx --assume 'W <= 100000000'");
  expect_text (shell->out, "W >= 3");
  expect_text (shell->out, "W <= 100000000");
  expect_text (shell->out, "1 condition only rules out");
  expect_no_text (shell->out, "H >= 1");
  run (shell, 0, "dimscope-cli explain m.onnx");
  expect_text (shell->out, "H >= 1");
  run (shell, 0, "dimscope-cli infer m.onnx --json");
  expect_text (shell->out, "H >= 1");
}

TEST (many_notes_are_one_line)
{
  g_autoptr (Shell) shell = shell_new (
      "input x: float[N]; y = Concat<axis=1>(NonZero(x), NonZero(Neg(x)), NonZero(Abs(x)), NonZero(Relu(x)));");

  run (shell, 0, "dimscope-cli infer m.onnx");
  expect_text (shell->err, "at 4 places");
  expect_no_text (shell->err, "NonZero");
  run (shell, 0, "test $(dimscope-cli explain m.onnx | grep -c ^note:) = 4");
}

TEST (only_inputs_of_one_shape_share_a_row)
{
  g_autoptr (Shell) shell = shell_new (
      "input h: float[N]; input \"h.1\": float[N]; input \"h.2\": float[M]; input \"h.3\": float[N];"
      "input \"h.10\": float[N]; input a1: float[N]; input a2: float[N]; Relu(h)");

  run (shell, 0, "dimscope-cli infer m.onnx");
  expect_text (shell->out, "  h … h.10 (×4)  float[N]\n  h.2            float[M]\n  a1 ");
}

TEST (explain_measures_a_constant)
{
  g_autoptr (Shell) shell =
      shell_new ("const w: int8[4] = {-3,0,0,7}; const far: float[9] = external; y = Relu(w);");

  run (shell, 0, "dimscope-cli explain m.onnx w");
  expect_text (shell->out, "Mean                1\n");
  expect_text (shell->out, "2 (50%)");
  run (shell, 0, "dimscope-cli explain m.onnx far");
  expect_text (shell->out, "which is absent");
  run_refused (shell, 2, "dimscope-cli explain m.onnx far --save-values w.npy", "which is absent");
  run_refused (shell, 2, "dimscope-cli explain m.onnx y --save-values w.npy", "stores no values");
  run_refused (shell, 2, "dimscope-cli explain m.onnx --save-values w.npy", "needs the name");
}
