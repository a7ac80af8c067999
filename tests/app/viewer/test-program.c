/* The program's command line. */
#include "scenario.h"

static void
expect_picture (Shell *shell, const char *name)
{
  g_autofree char *path = g_build_filename (shell->folder, name, NULL);
  g_autoptr (GdkTexture) picture = gdk_texture_new_from_filename (path, NULL);
  int width = picture ? gdk_texture_get_width (picture) : 0;
  int height = picture ? gdk_texture_get_height (picture) : 0;
  g_autofree guint8 *pixels = g_malloc_n ((gsize) width * height, 4);
  guint coloured = 0;

  g_assert_cmpint (width, >, 1000);
  gdk_texture_download (picture, pixels, (gsize) width * 4);

  /* Away from the bars and the sidebar, only the graph has colours. */
  for (int y = height / 8; y < height * 7 / 8; y++)
    for (int x = 0; x < width * 2 / 3; x++)
      {
        const guint8 *pixel = pixels + 4 * ((gsize) y * width + x);

        coloured += ABS (pixel[0] - pixel[2]) > 60 || ABS (pixel[1] - pixel[2]) > 60;
      }
  g_assert_cmpuint (coloured, >, 200);
}

TEST (a_screenshot_shows_the_coloured_graph_with_either_renderer)
{
  g_autoptr (Shell) shell = shell_new (NULL);

  run (shell, 0, "dimscope --screenshot cairo.png \"$CORPUS/models/llama-32.onnx\"");
  g_assert_cmpstr (shell->err, ==, "");
  expect_picture (shell, "cairo.png");
  run (shell, 0, "cat \"$CORPUS/models/llama-32.onnx\" | GSK_RENDERER=gl dimscope --screenshot gl.png -");
  expect_picture (shell, "gl.png");
}

TEST (a_failed_screenshot_says_why)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, ": >empty.onnx; dimscope --screenshot s.png empty.onnx", "empty");
  run_refused (shell, 2, "dimscope --screenshot absent/s.png m.onnx", "absent");
  run_refused (shell, 2, "dimscope --screenshot s.png m.onnx m.onnx", "one model");
  run (shell, 0, "test ! -e s.png");
}

TEST (edits_are_replayed_on_the_model)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run (shell, 0, "printf 'dimscope-edits 1\\nset N=2\\n' >good; printf 'dimscope-edits 1\\nset M=2\\n' >bad");
  run (shell, 0, "dimscope --edits /dev/fd/3 --screenshot s.png - <m.onnx 3<good");
  run_refused (shell, 2, "dimscope --edits bad --screenshot s.png m.onnx", "--set M=2");
  run_refused (shell, 2, "dimscope --edits good --screenshot s.png absent.onnx", "absent.onnx");
  run_refused (shell, 2, "dimscope --edits good", "needs a model");
}

TEST (without_a_display_it_points_to_the_command_line)
{
  g_autoptr (Shell) shell = shell_new (PLAIN_MODEL);

  run_refused (shell, 2, "env -u DISPLAY dimscope m.onnx", "dimscope-cli");
  run (shell, 0, "env -u DISPLAY dimscope --help");
  expect_text (shell->out, "--screenshot");
}

TEST (the_example_is_what_its_source_says)
{
  g_autofree char *source = NULL;
  g_autoptr (GFile) file = g_file_new_for_uri (DS_PATH_EXAMPLE);
  g_autoptr (GBytes) bundled = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (GBytes) made = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "../data/example/example.sketch", NULL), &source, NULL, NULL));
  made = sketch_bytes (source);
  g_assert_true (g_bytes_equal (bundled, made));
}
