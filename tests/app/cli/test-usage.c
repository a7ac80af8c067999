/* Help, bad usage, bad files, failed writes, and text that needs care. */
#include "config.h"

#include "shell.h"

TEST (help_and_version)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  run (shell, 0, "dimscope-cli --version");
  g_assert_cmpstr (shell->out, ==, "dimscope-cli " PACKAGE_VERSION "\n");
  run (shell, 0, "dimscope-cli --help");
  expect_text (shell->out, "Exit status");
  run (shell, 0, "dimscope-cli infer -h");
  expect_text (shell->out, "--require");
  expect_text (shell->out, "--freeze-defaults");
  run (shell, 0, "dimscope-cli extract --help");
  expect_text (shell->out, "--anonymize");
}

TEST (manuals_have_every_flag)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  run (shell, 0,
       "for form in infer extract --input=m --dim_param=N; do dimscope-cli $form --help; done |"
       "  grep -o -- '--[a-z_-]*' | sort -u >flags; test $(wc -l <flags) -gt 30");
  run (shell, 0,
       "for page in data/man/dimscope-cli.1 docs/cli.md; do while read -r flag; do"
       "  tr -d '\\\\' <\"$CORPUS/../../$page\" | grep -q -- $flag || echo $page lacks $flag;"
       "done <flags; done");
  g_assert_cmpstr (shell->out, ==, "");
}

TEST (bad_usage)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, "dimscope-cli", "--help");
  run_refused (shell, 2, "dimscope-cli m.onnx", "“m.onnx” is no command");
  run_refused (shell, 2, "dimscope-cli infer", "No model");
  run_refused (shell, 2, "dimscope-cli infer m.onnx other.onnx", "other.onnx");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --sett N=1", "--sett");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --set", "--set");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --require all", "ranked, symbolic or static");
  run_refused (shell, 2, "dimscope-cli infer m.onnx -o ''", "path of a file");
  run_refused (shell, 2, "dimscope-cli explain m.onnx --fold", "--fold");
  run_refused (shell, 2, "dimscope-cli extract m.onnx -o r.onnx", "--node");
}

TEST (bad_edits)
{
  g_autoptr (Shell) shell = shell_new ("input image: float[batch,3]; logits = Relu(image);");

  run_refused (shell, 2, "dimscope-cli infer m.onnx --set batch=-3", "-3");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --set bacth=1", "batch");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --shape imgae:1x3", "image");
  run_refused (shell, 2, "dimscope-cli infer m.onnx --set 'batch=\377'", "UTF-8");
  run_refused (shell, 2, "dimscope-cli explain m.onnx logit", "logits");
  run_refused (shell, 2, "dimscope-cli extract m.onnx --node /logit -o r.onnx", "/logits");
}

TEST (bad_files)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, "dimscope-cli infer absent.onnx", "absent.onnx");
  run_refused (shell, 2, "dimscope-cli infer .", "folder");
  run_refused (shell, 2, ": >e.onnx; dimscope-cli infer e.onnx", "empty");
  run_refused (shell, 2, "echo '<!DOCTYPE html>' >h.onnx; dimscope-cli infer h.onnx", "HTML");
  run_refused (shell, 2, "head -c 40 m.onnx >t.onnx; echo old >out; dimscope-cli infer t.onnx -o out",
               "t.onnx");
  run (shell, 0, "test $(cat out) = old");
}

TEST (reads_pipes)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "cat m.onnx | dimscope-cli infer - -o out.onnx");
  expect_declared (shell, "out.onnx", "a", "float[N,3,H]");
  run (shell, 0, "cat m.onnx | dimscope-cli infer /dev/stdin");
  expect_text (shell->out, "float[N, 3*H]");
}

TEST (operands_may_look_like_flags)
{
  g_autoptr (Shell) shell = shell_new ("\"-y\" = Relu(float[N]);");

  run (shell, 0, "mv m.onnx ./-m.onnx; dimscope-cli explain -- -m.onnx -y");
  expect_text (shell->out, "-y: float[N]");
}

TEST (failed_writes)
{
  g_autoptr (Shell) shell = shell_new ("const w: float[4096]; Relu(w)");

  run (shell, 2, "dimscope-cli infer m.onnx -o absent/out.onnx");
  expect_text (shell->err, "absent");
  run (shell, 2, "echo old >out.onnx; ulimit -f 4; dimscope-cli infer m.onnx -o out.onnx");
  run (shell, 0, "test $(cat out.onnx) = old && test $(ls -A | wc -l) = 2");
}

TEST (failed_stdout)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, "dimscope-cli infer m.onnx -o out.onnx >/dev/full", "standard output");
  run (shell, 0, "test ! -e out.onnx");
  run_refused (shell, 2, "dimscope-cli explain m.onnx >/dev/full", "standard output");
  run_refused (shell, 2, "dimscope-cli --help >/dev/full", "standard output");
}

TEST (other_scripts_in_the_c_locale)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  shell_write_model (shell, "模型 1.onnx", "input 图像: float[批,3]; 输出 = Relu(图像);");
  run (shell, 0, "LC_ALL=C dimscope-cli infer '模型 1.onnx' --set 批=größe -o 'вывод 2.onnx'");
  expect_text (shell->out, "图像  float[größe, 3]");
  expect_declared (shell, "вывод 2.onnx", "输出", "float[größe,3]");
  run (shell, 0, "LC_ALL=C dimscope-cli explain '模型 1.onnx' 输出");
  run_refused (shell, 2, "LC_ALL=C dimscope-cli infer 没有.onnx", "没有.onnx");
}

TEST (control_characters_are_spelt_out)
{
  g_autoptr (Shell) shell = shell_new ("input \"x\\033[2J\\r\": float[\"n\302\233\"];"
                                       "\"y\\nerror: forged\" = com.acme::\"Op\\007\"(\"x\\033[2J\\r\");");

  run (shell, 0,
       "dimscope-cli infer m.onnx 2>&1; dimscope-cli explain m.onnx 'y\nerror: forged';"
       "dimscope-cli explain m.onnx 'x\033[2J' 2>&1; true");
  expect_text (shell->out, "x\\x1b[2J\\x0d");
  expect_no_text (shell->out, "\nerror: forged");
  expect_no_text (shell->out, "\302\233");
  g_assert_null (strpbrk (shell->out, "\033\r\007"));
}
