/* Starts the application, opens a window for each test, and looks at what it holds. */
#include "scenario.h"

#include "application.h"
#include "canvas/canvas-private.h"
#include "settings.h"

#include <locale.h>

static Scenario *
open_path (Shell *shell, const char *path)
{
  Scenario *s = g_new (Scenario, 1);

  /* Most sketches have weights of 0, on which a run proves nothing. */
  g_settings_set_boolean (ds_settings_get (), "verify-exports", FALSE);
  s->shell = shell;
  s->window = ds_window_present_new (GTK_APPLICATION (g_application_get_default ()), path);
  settle ();
  return s;
}

Scenario *
open_sketch (const char *sketch)
{
  Shell *shell = shell_new (sketch);
  g_autofree char *path = sketch ? g_build_filename (shell->folder, "m.onnx", NULL) : NULL;

  return open_path (shell, path);
}

Scenario *
open_corpus (const char *name)
{
  g_autofree char *path = corpus_path (name);

  return open_path (shell_new (NULL), path);
}

void
scenario_free (Scenario *s)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  while (get_top_window () != NULL)
    gtk_window_destroy (get_top_window ());
  settle ();

  g_object_get (ds_settings_get (), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key != NULL; key++)
    g_settings_reset (ds_settings_get (), *key);
  shell_free (s->shell);
  g_free (s);
}

DsCanvas *
get_canvas (Scenario *s)
{
  return find_type (s->window, DS_TYPE_CANVAS);
}

DsAnalysis *
get_analysis (Scenario *s)
{
  return ds_document_get_analysis (ds_window_get_document (s->window));
}

const DsNode *
get_node (Scenario *s, const char *name)
{
  g_autoptr (GError) error = NULL;
  const DsNode *node = ds_model_find_node (ds_analysis_get_model (get_analysis (s)), name, &error);

  g_assert_no_error (error);
  return node;
}

const DsTensor *
get_tensor (Scenario *s, const char *name)
{
  g_autoptr (GError) error = NULL;
  const DsTensor *tensor = ds_model_find_tensor (ds_analysis_get_model (get_analysis (s)), name, &error);

  g_assert_no_error (error);
  return tensor;
}

void
click_node (Scenario *s, const char *name, int button)
{
  GdkRectangle area;

  WAIT_FOR (ds_canvas_locate_node (get_canvas (s), get_node (s, name), &area));
  click_area (GTK_WIDGET (get_canvas (s)), &area, button);
}

void
click_dim (Scenario *s, const char *tensor, int axis)
{
  GdkRectangle area;

  WAIT_FOR (ds_canvas_locate_dim (get_canvas (s), get_tensor (s, tensor), axis, &area));
  click_area (GTK_WIDGET (get_canvas (s)), &area, GDK_BUTTON_PRIMARY);
  expect_shown ("Apply");
}

void
export_as (Scenario *s, const char *name)
{
  click ("Export");
  click ("Export…");
  choose_file (s->shell->folder, name);
  expect_shown ("Saved “*”");
}

void
expect_shape (Scenario *s, const char *tensor, const char *shape)
{
  g_autofree char *shown = ds_analysis_format_shape (get_analysis (s), get_tensor (s, tensor));

  g_assert_cmpstr (shown, ==, shape);
}

void
expect_edits (Scenario *s, const char *flags)
{
  g_autoptr (DsEdits) edits = parse_edits (*flags ? flags : NULL);
  g_autofree char *expected = ds_edits_to_arguments (edits);
  g_autofree char *actual =
      ds_edits_to_arguments (ds_document_get_edits (ds_window_get_document (s->window)));

  g_assert_cmpstr (actual, ==, expected);
}

gboolean
is_lit (Scenario *s, const char *tensor)
{
  return (get_canvas (s)->flags[ds_tensor_get_id (get_tensor (s, tensor))] & DS_MARK_LIT) != 0;
}

void
expect_selected (Scenario *s, const char *name)
{
  const DsNode *node = ds_canvas_get_selected_node (get_canvas (s));
  const DsTensor *tensor = ds_canvas_get_selected_tensor (get_canvas (s));

  g_assert_cmpstr (node ? ds_node_get_name (node) : tensor ? ds_tensor_get_name (tensor) : NULL, ==, name);
}

/* A click on a link must reach no browser. */
static void
swallow_links (void)
{
  g_autoptr (GAppInfo) nothing =
      g_app_info_create_from_commandline ("true", "nothing", G_APP_INFO_CREATE_SUPPORTS_URIS, NULL);

  g_assert_true (g_app_info_set_as_default_for_type (nothing, "x-scheme-handler/https", NULL));
  g_assert_true (g_app_info_set_as_default_for_type (nothing, "x-scheme-handler/http", NULL));
}

/* With the argument "animated", animations are on, as they are for most users. */
int
main (int argc, char **argv)
{
  g_autoptr (Shell) home = NULL;
  g_autoptr (DsApplication) application = NULL;
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);
  add_registered_tests ();

  home = shell_new (NULL);
  g_setenv ("XDG_CONFIG_HOME", home->folder, TRUE);
  g_setenv ("XDG_DATA_HOME", home->folder, TRUE);
  g_assert_cmpstr (g_get_user_config_dir (), ==, home->folder);
  swallow_links ();

  application = ds_application_new ();
  g_application_register (G_APPLICATION (application), NULL, &error);
  g_assert_no_error (error);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", g_strcmp0 (argv[1], "animated") == 0,
                "gtk-recent-files-enabled", FALSE, NULL);
  return g_test_run ();
}
