/* What users stored with 0.1.0, and what they wrote against it, keeps working.
 *
 * That version wrote the files in released/, but for the model. Never make them again with a later one. */
#include "../app/cli/shell.h"

#include <json-glib/json-glib.h>

static Shell *
shell_with_released_files (void)
{
  Shell *shell = shell_new (NULL);

  run (shell, 0, "cp \"$CORPUS\"/../promises/released/* .");
  return shell;
}

static JsonNode *
read_json (Shell *shell, int status, const char *command)
{
  g_autoptr (GError) error = NULL;

  run (shell, status, command);

  JsonNode *node = json_from_string (shell->out, &error);
  g_assert_no_error (error);
  return node;
}

static gboolean holds (JsonNode *now, JsonNode *then, const char *key);

static gboolean
object_holds (JsonObject *now, JsonObject *then)
{
  g_autoptr (GList) keys = json_object_get_members (then);

  /* The argument of a fix that is not complete is a pattern for people. */
  gboolean is_pattern = !json_object_get_boolean_member_with_default (then, "complete", TRUE);

  for (const GList *key = keys; key != NULL; key = key->next)
    if (!json_object_has_member (now, key->data)
        || !holds (json_object_get_member (now, key->data), json_object_get_member (then, key->data),
                   is_pattern && g_str_equal (key->data, "argument") ? "message" : key->data))
      return FALSE;
  return TRUE;
}

/* A list may gain items, and keeps the order of the old ones. */
static gboolean
array_holds (JsonArray *now, JsonArray *then, const char *key)
{
  guint n_found = 0;

  for (guint i = 0; i < json_array_get_length (now) && n_found < json_array_get_length (then); i++)
    n_found += holds (json_array_get_element (now, i), json_array_get_element (then, n_found), key);
  return n_found == json_array_get_length (then)
         && (!g_str_equal (key, "shape") || n_found == json_array_get_length (now));
}

/* Whether `now` says all that `then` did. Sentences are for people, and may be reworded. */
static gboolean
holds (JsonNode *now, JsonNode *then, const char *key)
{
  if (json_node_get_value_type (now) != json_node_get_value_type (then))
    return FALSE;
  if (JSON_NODE_HOLDS_OBJECT (then))
    return object_holds (json_node_get_object (now), json_node_get_object (then));
  if (JSON_NODE_HOLDS_ARRAY (then))
    return array_holds (json_node_get_array (now), json_node_get_array (then), key);
  return g_str_equal (key, "message") || json_node_equal (now, then);
}

static void
expect_report (Shell *shell, int status, const char *command, const char *recorded)
{
  g_autofree char *cat = g_strconcat ("cat ", recorded, NULL);
  g_autoptr (JsonNode) then = read_json (shell, 0, cat);
  g_autoptr (JsonNode) now = read_json (shell, status, command);

  if (!holds (now, then, ""))
    {
      g_printerr ("%sThat lacks something of %s.\n", shell->out, recorded);
      g_test_fail ();
    }
}

TEST (json_keeps_its_fields)
{
  g_autoptr (Shell) shell = shell_with_released_files ();

  expect_report (shell, 1, "dimscope-cli infer model.onnx --json --require ranked", "plain.json");
}

/* The constants that --dynamic leaves behind are no promise, so the program prints inputs and outputs. */
TEST (a_program_runs_and_replays_an_edits_file)
{
  g_autoptr (Shell) shell = shell_with_released_files ();

  run (shell, 0, RELEASED_PROGRAM " model.onnx every-kind.edits out.onnx | diff program.txt - >&2");
  run (shell, 0, "dimscope-cli infer out.onnx --require ranked");
  run (shell, 1, RELEASED_PROGRAM " program.txt every-kind.edits out.onnx");
  g_assert_cmpstr (shell->out, ==, "error 0\n");
}

TEST (an_exported_model_opens_whole)
{
  g_autoptr (Shell) shell = shell_with_released_files ();

  expect_report (shell, 0, "dimscope-cli infer exported.onnx --json -o again.onnx", "exported.json");
  expect_no_text (shell->out, "stale_declaration");
  expect_declared (shell, "again.onnx", "pairs", "float[1,2*dim__0]");
  run (shell, 0, "grep -q dimscope.define.dim__0 again.onnx");
}

TEST (flags_and_exit_codes)
{
  static const struct
  {
    int status;
    const char *arguments;
  } lines[] = {
    { 0, "infer model.onnx --edits every-kind.edits --fold --require ranked --output o.onnx" },
    { 0, "infer - --clear -o o.onnx <model.onnx" },
    { 1, "infer model.onnx --strict" },
    { 1, "infer model.onnx --set width=5" },
    { 1, "infer exported.onnx --require symbolic" },
    { 1, "infer exported.onnx --require static" },
    { 2, "infer model.onnx --set nope=5" },
    { 2, "infer absent.onnx" },
    { 0, "explain model.onnx pairs" },
    { 0, "extract model.onnx --set width=5 --node /product --anonymize -o o.onnx" },
    { 1, "--input model.onnx --output o.onnx --auto_merge --guess_output_rank --int_max 9 --verbose 1" },
    { 0, "--input exported.onnx --output o.onnx --save_as_external_data --all_tensors_to_one_file "
         "--external_data_location w.bin --external_data_size_threshold 0" },
    { 0, "--dim_param rows --dim_value 1 model.onnx o.onnx" },
    { 0, "--input_name ids --input_shape 1,9 model.onnx o.onnx" },
    { 0, "--version" },
  };
  g_autoptr (Shell) shell = shell_with_released_files ();

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *command = g_strconcat ("dimscope-cli ", lines[i].arguments, NULL);

      run (shell, lines[i].status, command);
    }
}

/* A stored value that no longer fits its key would give way to the default. */
TEST (settings_load)
{
  static const char *const stored[][2] = {
    { "style", "'dark'" },
    { "window-size", "(900, 700)" },
    { "window-maximized", "true" },
    { "recent-files", "[b'/models/a.onnx', b'/models/b.onnx']" },
  };
  g_autoptr (Shell) shell = shell_with_released_files ();

  run (shell, 0,
       "mkdir -p glib-2.0/settings && cp settings.keyfile glib-2.0/settings/keyfile && "
       "glib-compile-schemas --targetdir . \"$CORPUS\"/../../data");
  for (gsize i = 0; i < G_N_ELEMENTS (stored); i++)
    {
      g_autofree char *command = g_strconcat ("GSETTINGS_BACKEND=keyfile XDG_CONFIG_HOME=$PWD gsettings "
                                              "--schemadir . get org.dimscope.Dimscope ",
                                              stored[i][0], NULL);

      run (shell, 0, command);
      g_assert_cmpstr (g_strchomp (shell->out), ==, stored[i][1]);
    }
}
