/* The diff command. */
#include "shell.h"

#include <json-glib/json-glib.h>

TEST (exit_status_and_text)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "dimscope-cli infer m.onnx -o same.onnx >/dev/null && dimscope-cli diff m.onnx same.onnx");
  g_assert_cmpstr (shell->out, ==, "No change was found.\n");
  shell_write_model (shell, "other.onnx", "input x: float[N,3,H]; a = Tanh(x); y = Flatten(a);");
  run (shell, 1, "dimscope-cli diff - other.onnx <m.onnx");
  g_assert_cmpstr (shell->out, ==, "changed: Relu /a\n  Relu → Tanh\n1 change.\n");
  run_refused (shell, 2, "dimscope-cli diff m.onnx", "two models");
  run_refused (shell, 2, "dimscope-cli diff m.onnx absent.onnx", "absent.onnx");
}

TEST (json_and_text_from_the_model)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[N]; y = Relu(x);");

  shell_write_model (shell, "other.onnx", "input x: float[N]; \"a\033b\": a = Abs(x); y = Relu(a);");
  run (shell, 1, "dimscope-cli diff m.onnx other.onnx");
  expect_text (shell->out, "added: Abs a\\x1bb\n");
  run (shell, 1, "dimscope-cli diff m.onnx other.onnx --json");

  g_autoptr (JsonNode) root = json_from_string (shell->out, NULL);
  JsonArray *changes = json_object_get_array_member (json_node_get_object (root), "changes");
  JsonObject *change = json_array_get_object_element (changes, 0);

  g_assert_cmpuint (json_array_get_length (changes), ==, 1);
  g_assert_cmpstr (json_object_get_string_member (change, "kind"), ==, "added");
  g_assert_cmpstr (json_object_get_string_member (change, "node"), ==, "a\033b");
  g_assert_cmpstr (json_object_get_string_member (change, "tensor"), ==, "");
  g_assert_cmpstr (json_object_get_string_member (change, "message"), ==, "Abs a\033b: after x");
}
