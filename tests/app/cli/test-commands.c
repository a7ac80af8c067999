/* infer, explain and extract: what they print, what they write and how they exit. */
#include "shell.h"

TEST (report)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli infer m.onnx");
  g_assert_cmpstr (shell->out, ==,
                   "3 tensors besides constants: 3 symbolic.\n\n"
                   "Inputs\n  x  float[N, 3, H]\n\n"
                   "Outputs\n  y  float[N, 3*H]\n");
  g_assert_cmpstr (shell->err, ==, "");
}

TEST (report_is_short_for_many_inputs)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  run (shell, 0,
       "dimscope-cli infer \"$CORPUS\"/models/llama-32.onnx >report && test $(wc -l <report) -lt 60");
  run (shell, 0, "grep -F 'past.0.key … past.31.value (×64)' report");
  run (shell, 1, "dimscope-cli infer \"$CORPUS\"/models/llama-32.onnx --require static");
  expect_text (shell->err, "more; --json lists all");
}

TEST (report_defines_the_short_names_it_uses)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[\"batch size\",3]; y = Flatten<axis=0>(x);");

  run (shell, 0, "dimscope-cli infer m.onnx");
  expect_text (shell->out, "Definitions\n");
  expect_text (shell->out, " = batch size\n");
}

TEST (writes_shapes)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli infer m.onnx -o out.onnx");
  expect_declared (shell, "out.onnx", "a", "float[N,3,H]");
  run (shell, 0, "dimscope-cli infer out.onnx --clear -o out.onnx");
  expect_declared (shell, "out.onnx", "a", "");
}

TEST (edits_apply_in_order)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli infer --set N=batch m.onnx --set=batch=2 --set H=5 --output out.onnx");
  expect_declared (shell, "out.onnx", "y", "float[2,15]");
}

TEST (every_edit_has_a_flag)
{
  g_autoptr (Shell) shell = shell_new (
      "input x: float[1,6]; input k: int64[2]; input d: int64[2] = {-1,2}; input u: float; input v: float[P,Q];"
      "a = Reshape(x, {1,2,3}); b = ConstantOfShape(k); c = Reshape(float[4], d); n = NonZero(u);"
      "m = com.acme::Mine(u); output a, b, c, n, m;");

  run (shell, 0,
       "dimscope-cli infer m.onnx --dynamic x:0=batch --value 'k=[5,7]' --freeze-defaults --shape u:2xW "
       "--name n:1=count --declare 'm=int32[W,9]' --assume 'P <= Q'");
  expect_text (shell->out, "a  float[batch, 2, 3]");
  expect_text (shell->out, "b  float[5, 7]");
  expect_text (shell->out, "c  float[2, 2]");
  expect_text (shell->out, "n  int64[2, count]");
  expect_text (shell->out, "m  int32[W, 9]");
  expect_text (shell->out, "as stated");
  expect_text (shell->out, "Rewritten\n");
}

TEST (replays_saved_edits)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);
  g_autoptr (DsEdits) edits = parse_edits ("--set N=4");
  g_autofree char *path = g_build_filename (shell->folder, "saved edits", NULL);

  g_assert_true (ds_edits_save (edits, path, NULL));
  run (shell, 0, "dimscope-cli infer m.onnx --edits 'saved edits' --set H=2");
  expect_text (shell->out, "float[4, 6]");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --edits absent", "absent");
}

TEST (folds)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[N,6]; y = Reshape(float[12], Shape(x));");

  run (shell, 0, "dimscope-cli infer m.onnx --set N=2 -o kept.onnx && grep -q Shape kept.onnx");
  run (shell, 0, "dimscope-cli infer m.onnx --set N=2 --fold -o folded.onnx && ! grep -q Shape folded.onnx");
  run (shell, 0, "dimscope-cli infer m.onnx --fold");
  expect_text (shell->err, "no -o");
}

TEST (conflict_exits_1_and_keeps_the_output)
{
  g_autoptr (Shell) shell = shell_new (LIMITED_MODEL);

  run (shell, 1, "echo old >out.onnx; dimscope-cli infer m.onnx --set K=5 -o out.onnx");
  expect_text (shell->err, "error: /y");
  run (shell, 0, "test $(cat out.onnx) = old");
}

TEST (requirement_of_bert)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  run (shell, 0, "dimscope-cli infer \"$CORPUS\"/models/bert.onnx");
  expect_text (shell->out, "seq <= 512");
  run (shell, 0, "dimscope-cli infer \"$CORPUS\"/models/bert.onnx --set seq=512");
  run (shell, 1, "dimscope-cli infer \"$CORPUS\"/models/bert.onnx --set seq=513");
}

TEST (refused_edit_exits_1)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[1,4]; const w: float[4,2]; y = MatMul(x, w);");

  run_refused (shell, 1, "dimscope-cli infer m.onnx --dynamic x:1=width", "/y");
}

TEST (a_guess_of_dynamic_is_a_warning)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[1,3,8]; y = Resize(x, , , {1,3,16});");

  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:2=W");
  expect_text (shell->err, "warning: /y (Resize): its 16 may stand for 2*W");
  expect_text (shell->out, "/y:sizes=follow");
  run (shell, 1, "dimscope-cli infer m.onnx --dynamic x:2=W --strict --json");
  expect_text (shell->out, "\"old_size\"");
  expect_text (shell->out,
               "{\"id\": \"/y:sizes\", \"node\": \"/y\", \"choice\": \"follow\", \"proved\": false");
  run (shell, 0, "dimscope-cli infer m.onnx --dynamic x:2=W --decide /y:sizes=keep --strict");
  expect_text (shell->out, "float[1, 3, 16]");
}

TEST (warning_exits_0_unless_strict)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run (shell, 0, "dimscope-cli infer m.onnx");
  expect_text (shell->err, "warning: /a");
  expect_text (shell->err, "--declare");
  expect_no_text (shell->out, "warning");
  run (shell, 1, "dimscope-cli infer m.onnx --strict -o out.onnx");
  expect_text (shell->err, "error: /a");
  run (shell, 0, "test ! -e out.onnx");
  run (shell, 0, "dimscope-cli infer m.onnx --strict --declare 'a=float[N,2]'");
}

TEST (require_names_the_tensors_that_fail)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run (shell, 1, "dimscope-cli infer m.onnx --require ranked");
  expect_text (shell->err, "2 tensors are not ranked");
  expect_text (shell->err, "\n  y  ");
  run (shell, 0, "dimscope-cli infer m.onnx --require symbolic --declare 'a=float[N,2]'");
  run (shell, 1, "dimscope-cli infer m.onnx --require static --require ranked --declare 'a=float[N,2]'");
  run (shell, 0, "dimscope-cli infer m.onnx --require static --declare 'a=float[1,2]' --set N=1");
}

TEST (require_tells_data_from_symbols)
{
  g_autoptr (Shell) shell = shell_new ("NonZero(float[N])");

  run (shell, 0, "dimscope-cli infer m.onnx --require ranked");
  run (shell, 1, "dimscope-cli infer m.onnx --require symbolic");
  expect_text (shell->err, "1 tensor is not symbolic");
}

TEST (infer_cuts_problems_short_and_explain_lists_all)
{
  g_autoptr (GString) sketch = g_string_new ("input x: float[N];");

  for (int i = 0; i < 25; i++)
    g_string_append_printf (sketch, "y%d = com.acme::Op%d(x); output y%d;", i, i, i);

  g_autoptr (Shell) shell = shell_new (sketch->str);
  run (shell, 0, "dimscope-cli infer m.onnx");
  expect_text (shell->err, "5 more problems");
  run (shell, 0, "test $(dimscope-cli explain m.onnx | grep -c ^warning) = 25");
}

TEST (explain_without_problems)
{
  g_autoptr (Shell) shell = shell_new (LIMITED_MODEL);

  run (shell, 0, "dimscope-cli explain m.onnx --set K=4");
  expect_text (shell->out, "No problems.");
  run (shell, 0, "dimscope-cli explain m.onnx");
  expect_text (shell->out, "K == 4  at /y");
  run (shell, 1, "dimscope-cli explain m.onnx --set K=3");
  expect_text (shell->out, "error: /y");
}

TEST (explain_traces_each_dim)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli explain m.onnx y");
  expect_text (shell->out, "y: float[N, 3*H]\n");
  expect_text (shell->out, "Axis 0 is N\n");
  expect_text (shell->out, "Axis 1 is 3*H\n");
  expect_text (shell->out, "/y");
  expect_no_text (shell->out, "/a");
}

TEST (explain_gives_the_cause_of_a_loss)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run (shell, 0, "dimscope-cli explain m.onnx y");
  expect_text (shell->out, "The rank is unknown");
  expect_text (shell->out, "--declare");
}

TEST (explain_says_why_it_exits_1)
{
  g_autoptr (Shell) shell = shell_new (LIMITED_MODEL);

  run (shell, 1, "dimscope-cli explain m.onnx --set K=3 x");
  expect_text (shell->out, "x: float[N, 3]");
  expect_text (shell->err, "error: /y");
}

TEST (extract_saves_a_fault)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  run (shell, 0,
       "dimscope-cli extract \"$CORPUS\"/models/bert.onnx --set seq=513 --node /m/Expand -o r.onnx");
  expect_text (shell->out, "What the file still holds\n  ");
  run (shell, 0, "test $(wc -c <r.onnx) -lt 20000");
  run (shell, 1, "dimscope-cli infer r.onnx");
}

TEST (extract_anonymizes)
{
  g_autoptr (Shell) shell =
      shell_new ("input secret: float[N,5]; const w: float[4,2]; y = MatMul(secret, w);");

  run (shell, 0, "dimscope-cli extract m.onnx --node /y -o r.onnx && grep -q secret r.onnx");
  run (shell, 0, "dimscope-cli extract m.onnx --node /y --anonymize -o r.onnx && ! grep -q secret r.onnx");
  run (shell, 1, "dimscope-cli infer r.onnx");
}
