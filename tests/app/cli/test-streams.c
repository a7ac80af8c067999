/* What goes to stdout and to a terminal. */
#include "shell.h"

TEST (the_model_goes_to_stdout_and_the_report_to_stderr)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli infer m.onnx -o file.onnx");
  run (shell, 0, "dimscope-cli infer m.onnx -o - | cmp - file.onnx");
  expect_text (shell->err, "float[N, 3*H]");
  run (shell, 0, "dimscope-cli infer m.onnx --json -o /dev/stdout | cmp - file.onnx");
  expect_text (shell->err, "\"tensors\"");
  run (shell, 0, "dimscope-cli infer m.onnx -o /dev/stdout >sent.onnx && cmp sent.onnx file.onnx");
  run (shell, 0, "dimscope-cli extract m.onnx --node /y -o - | dimscope-cli infer - && test ! -e ./-");
  run_refused (shell, 1, "dimscope-cli infer m.onnx --require static -o -", "not static");
  run_refused (shell, 2, "dimscope-cli infer m.onnx -o - >/dev/full", "Cannot write standard output");
}

TEST (stdout_is_not_the_model_s_data)
{
  g_autoptr (Shell) shell = shell_new ("const w: uint8[3] = external; y = Abs(w);");

  run (shell, 0, "printf abc >model.data; dimscope-cli infer m.onnx -o - >out.onnx");
  expect_text (shell->err, "external data does not go with it");
  run_refused (shell, 2, "dimscope-cli infer m.onnx -o - >>model.data", "Choose another name");
}

TEST (require_with_clear_is_a_warning)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 1, "dimscope-cli infer m.onnx --require ranked --clear --strict -o out.onnx");
  run (shell, 0, "test ! -e out.onnx && dimscope-cli infer m.onnx --require ranked --clear -o out.onnx");
  expect_text (shell->err, "warning: --require judges the shapes that --clear leaves out");
}

TEST (a_line_break_in_a_name_is_spelt_out)
{
  g_autoptr (Shell) shell =
      shell_new ("input x: float[\"N\\nM\",3]; \"one\\ntwo\": \"a\\nb\" = com.acme::Mine(x);"
                 "\"three\\nfour\": y = Add(x, float[4]);");

  run (shell, 1, "dimscope-cli infer m.onnx");
  expect_text (shell->err, "one\\ntwo");
  expect_text (shell->err, "three\\nfour");
  expect_no_text (shell->err, "a\n");
  run_refused (shell, 2, "dimscope-cli explain m.onnx ab", "a\\nb");
}

TEST (a_quoted_argument_survives_a_shell)
{
  static const char *const words[] = { "", "plain", "it's $a \\n", "\033[2J'\\%s\n\t7",
                                       "\xff\xc2\x9b图\xe2\x80\x8b" };
  g_autoptr (Shell) shell = shell_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    {
      g_autofree char *quoted = ds_quote_argument (words[i]);
      g_autofree char *command = g_strconcat ("printf '<%s>' ", quoted, NULL);
      g_autofree char *expected = g_strconcat ("<", words[i], ">", NULL);

      g_assert_true (g_regex_match_simple ("^\\PC*\\z", quoted, 0, 0));
      run (shell, 0, command);
      g_assert_cmpstr (shell->out, ==, expected);
    }
}
