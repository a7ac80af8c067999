/* The cost and profile commands. */
#include "shell.h"

TEST (cost_as_formulas_and_as_numbers)
{
  g_autoptr (Shell) shell = shell_new (LIMITED_MODEL);

  run (shell, 0, "dimscope-cli cost m.onnx");
  expect_text (shell->out, "Multiply-adds   8*N\n");
  expect_text (shell->out, "runtime’s own figure differs");
  run (shell, 0, "dimscope-cli cost m.onnx --at N=1000 --json");
  expect_text (shell->out,
               "\"parameters\": 8,\n \"weight_bytes\": 32,\n \"macs\": 8000,\n \"peak_bytes\": 24000,");
  expect_text (shell->out, "{\"op\": \"MatMul\", \"count\": 1, \"macs\": 8000,");
  expect_text (shell->out, "\"peak_node\": \"/y\"");
  run_refused (shell, 1, "dimscope-cli cost m.onnx --at K=5", "/y");
  run_refused (shell, 2, "dimscope-cli cost m.onnx --at M=5", "--at M=5: ");
  run_refused (shell, 2, "dimscope-cli cost m.onnx --at N=many", "--at N=many: ");
}

TEST (a_refusal_is_json_too)
{
  g_autoptr (Shell) shell = shell_new (LIMITED_MODEL);

  run (shell, 2, "dimscope-cli cost m.onnx --set M=5 --json");
  expect_text (shell->out, "\"refused\": {\"flag\": \"--set\", \"argument\": \"M=5\"}");
  run (shell, 2, "dimscope-cli cost m.onnx --at N=many --json");
  expect_text (shell->out, "\"cause\": \"bad_edit\"");
  run (shell, 1, "dimscope-cli cost m.onnx --at K=5 --json");
  expect_text (shell->out, "\"severity\": \"error\"");
  expect_text (shell->err, "/y");
  run (shell, 2, "dimscope-cli verify m.onnx --at M=5 --json");
  expect_text (shell->out, "\"cause\": \"bad_edit\"");
}

TEST (cost_says_what_it_does_not_know)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run (shell, 0, "dimscope-cli cost m.onnx --json");
  expect_text (shell->out, "\"at_least\": [\"macs\", \"peak_bytes\"]");
  run (shell, 0, "dimscope-cli cost m.onnx");
  expect_text (shell->out, "  /a (Mine)\n");
  shell_write_model (shell, "big.onnx", "MatMul(float[4000000,4000000], float[4000000,4000000])");
  run (shell, 0, "dimscope-cli cost big.onnx --json");
  expect_text (shell->out, "\"macs\": null");
  expect_text (shell->out, "\"too_large\": [\"macs\"]");
  run (shell, 0, "dimscope-cli cost big.onnx");
  expect_text (shell->out, "too large for int64");
}

TEST (profile_prints_only_the_flags)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[1,3,H,16]; y = SpaceToDepth<blocksize=8>(x);");

  run (shell, 0, "dimscope-cli profile m.onnx --range H=8:16:32");
  g_assert_cmpstr (shell->out, ==,
                   "--minShapes=x:1x3x8x16 --optShapes=x:1x3x16x16 --maxShapes=x:1x3x32x16\n");
  expect_text (shell->err, "H % 8 == 0");
  run_refused (shell, 1, "dimscope-cli profile m.onnx --range H=8:16:33", "H=32 or H=40");
  run_refused (shell, 2, "dimscope-cli profile m.onnx", "H has no range");
  run_refused (shell, 2, "dimscope-cli profile m.onnx --range H=8 --format json", "polygraphy");
}

TEST (shape_takes_the_arguments_of_polygraphy)
{
  g_autoptr (Shell) shell = shell_new ("input a: float[N,3]; input b: float[M]; output a; output b;");

  run (shell, 0, "dimscope-cli infer --shape 'a:[1,3]' 'b:[2]' m.onnx --require static");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --shape 'c*:2'", "no input “c*”");
}
