/* The report of --json, read back by a JSON parser. */
#include "shell.h"

#include <json-glib/json-glib.h>

/* What the JSONPath `path` finds in the last output is `expected`, both as compact JSON arrays. */
static void
expect_json (const Shell *shell, const char *path, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) report = json_from_string (shell->out, &error);

  g_assert_no_error (error);
  g_autoptr (JsonNode) found = json_path_query (path, report, &error);
  g_assert_no_error (error);
  g_autofree char *text = json_to_string (found, FALSE);
  g_autofree char *wanted = g_strdelimit (g_strdup (expected), "'", '"');
  g_assert_cmpstr (text, ==, wanted);
}

TEST (tensors_and_summary)
{
  g_autoptr (Shell) shell = shell_new (LIMITED_MODEL "z = NonZero(y); u = com.acme::Mine(z);");

  run (shell, 0, "dimscope-cli infer m.onnx --json");
  g_assert_cmpstr (shell->err, ==, "");
  expect_json (shell, "$.version", "[1]");
  expect_json (shell, "$.summary", "[{'static':1,'symbolic':2,'data_dependent':1,'unknown':1,'conflict':0}]");
  expect_text (shell->out, "{\"name\": \"y\", \"graph\": \"\", \"type\": \"float\", \"shape\": [\"N\", 2], "
                           "\"status\": \"symbolic\", \"role\": \"computed\"}");
  expect_text (shell->out, "\"type\": null, \"shape\": null, \"status\": \"unknown\"");
  expect_json (shell, "$.requirements", "[[{'expression':'K == 4','node':'/y'}]]");
  expect_json (shell, "$.assumptions", "[[]]");
}

TEST (problems)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run (shell, 0, "dimscope-cli infer m.onnx --json");
  expect_json (shell, "$.problems[*].severity", "['warning']");
  expect_json (shell, "$.problems[*].cause", "['no_rule']");
  expect_json (shell, "$.problems[*].node", "['/a']");
  expect_json (shell, "$.problems[*].op", "['Mine']");
  expect_json (shell, "$.problems[*].affected", "[2]");
  expect_json (shell, "$.problems[*].fix.flag", "['--declare']");
}

TEST (failure_still_reports)
{
  g_autoptr (Shell) shell = shell_new (CUSTOM_MODEL);

  run (shell, 1, "dimscope-cli infer m.onnx --json --strict --require ranked");
  expect_json (shell, "$.problems[*].severity", "['error']");
  expect_json (shell, "$.unmet", "[['a','y']]");
  expect_text (shell->err, "error: /a");
}

TEST (definitions)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[\"batch size\",3]; y = Flatten<axis=0>(x);");

  run (shell, 0, "dimscope-cli infer m.onnx --json");
  expect_json (shell, "$.definitions.*", "['batch size']");
}

TEST (subgraphs_that_run)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[N]; y = If<then_branch=graph { live = Relu(x); },"
                                       "else_branch=graph { dead = Neg(x); }>(true);");

  run (shell, 0, "dimscope-cli infer m.onnx --json");
  expect_text (shell->out, "{\"name\": \"live\", \"graph\": \"/y/then_branch\"");
  expect_no_text (shell->out, "\"dead\"");
}

TEST (any_name_survives)
{
  g_autoptr (Shell) shell = shell_new ("input \"a\\\"\\\\\\n\\033[2J\302\233图😀\": float[];");
  g_autoptr (JsonNode) report = NULL;

  run (shell, 0, "LC_ALL=C dimscope-cli infer m.onnx --json");
  expect_no_text (shell->out, "\033");
  expect_no_text (shell->out, "\302\233");
  report = json_from_string (shell->out, NULL);

  JsonArray *tensors = json_object_get_array_member (json_node_get_object (report), "tensors");
  g_assert_cmpstr (json_object_get_string_member (json_array_get_object_element (tensors, 0), "name"), ==,
                   "a\"\\\n\033[2J\302\233图😀");
}

TEST (inputs_and_outputs)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[N]; input d: float[1] = {2.0}; const w: float[1];"
                                       "a = Add(x, d); b = Add(a, w); output b; output a;");

  run (shell, 0, "dimscope-cli infer m.onnx --json");
  expect_json (shell, "$.inputs", "[['x','d']]");
  expect_json (shell, "$.outputs", "[['b','a']]");
}

TEST (a_refused_edit)
{
  g_autoptr (Shell) shell = shell_new ("input x: float[2,4]; const w: float[4,2]; y = MatMul(x, w);");

  run (shell, 1, "dimscope-cli infer m.onnx --dynamic x:1=K --json");
  expect_json (shell, "$.problems[*].cause", "['refused']");
  expect_json (shell, "$.problems[*].severity", "['error']");
  expect_json (shell, "$.tensors", "[[]]");
  expect_text (shell->err, "error: ");

  run (shell, 2, "dimscope-cli infer m.onnx --freeze-defaults --set nope=1 --json");
  expect_json (shell, "$.problems[*].cause", "['bad_edit']");
  expect_json (shell, "$.refused", "[{'flag':'--set','argument':'nope=1'}]");
}
