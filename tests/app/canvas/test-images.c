/* Saving the picture. */
#include "folder.h"
#include "stage.h"

#define ODD_NAMES "input \"<b>&批\": float[\"a<b\",4]; y = Relu(\"<b>&批\");"

static void
keep_result (GObject *canvas, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

static GError *
save (DsCanvas *canvas, const char *path, DsExtent extent)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (absolute);
  g_autoptr (GAsyncResult) result = NULL;
  GError *error = NULL;

  ds_canvas_save_image_async (canvas, file, extent, NULL, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  ds_canvas_save_image_finish (canvas, result, &error);
  return error;
}

TEST (the_extension_chooses_the_format)
{
  g_autoptr (Folder) folder = folder_enter ();
  DsCanvas *canvas = show (ODD_NAMES);
  g_autoptr (GMarkupParseContext) xml = g_markup_parse_context_new (&(GMarkupParser){ 0 }, 0, NULL, NULL);
  g_autofree char *svg = NULL;
  g_autofree char *pdf = NULL;

  g_assert_null (save (canvas, "a.svg", DS_EXTENT_GRAPH));
  g_assert_true (g_file_get_contents ("a.svg", &svg, NULL, NULL));
  g_assert_true (g_markup_parse_context_parse (xml, svg, -1, NULL)
                 && g_markup_parse_context_end_parse (xml, NULL));
  g_assert_nonnull (strstr (svg, "<path"));
  g_assert_null (strstr (svg, "<image"));

  g_assert_null (save (canvas, "a.PDF", DS_EXTENT_GRAPH));
  g_assert_true (g_file_get_contents ("a.PDF", &pdf, NULL, NULL));
  g_assert_true (g_str_has_prefix (pdf, "%PDF"));

  g_assert_null (save (canvas, "a.png", DS_EXTENT_VIEW));

  g_autoptr (GdkTexture) png = gdk_texture_new_from_filename ("a.png", NULL);
  g_assert_cmpint (gdk_texture_get_width (png), ==, 2 * gtk_widget_get_width (GTK_WIDGET (canvas)));
}

TEST (a_refusal_says_why_and_leaves_the_file_alone)
{
  g_autoptr (Folder) folder = folder_enter ();
  DsCanvas *canvas = show ("models/llama-32");

  write_text ("a.png", "old");
  write_text ("old", "old");
  ds_canvas_set_grouping (canvas, DS_GROUPING_EXPANDED);
  settle (canvas);

  g_autoptr (GError) too_large = save (canvas, "a.png", DS_EXTENT_GRAPH);
  g_autoptr (GError) no_format = save (canvas, "a.jpg", DS_EXTENT_VIEW);
  g_autoptr (GError) no_folder = save (canvas, "absent/a.svg", DS_EXTENT_VIEW);
  g_assert_nonnull (strstr (too_large->message, "SVG or PDF"));
  g_assert_nonnull (strstr (no_format->message, ".svg, .png or .pdf"));
  g_assert_error (no_folder, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_assert_true (files_are_equal ("a.png", "old"));
  expect_entries (".", "a.png old");
}
