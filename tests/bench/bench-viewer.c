/* bench-viewer DIMSCOPE: measures the window's start, its frames, and its main loop. It needs a display. */
#include "canvas/canvas-private.h"
#include "check.h"
#include "measure.h"

#include <adwaita.h>
#include <glib/gstdio.h>
#include <math.h>

enum
{
  WIDTH = 1400,
  HEIGHT = 900,
  STARTS = 11,
  FRAMES = 100,
};

static Cost
measure_start (const char *program, const char *model, const char *picture)
{
  g_autofree char *path = corpus_path (model);

  return measure_program (ARGV (program, "--screenshot", picture, path), STARTS);
}

static void
report_starts (const char *program)
{
  static const char *const models[] = { "cases/broadcast-two-symbols", "models/dino-swin",
                                        "models/llama-80" };
  g_autofree char *folder = g_dir_make_tmp ("dimscope-XXXXXX", NULL);
  g_autofree char *picture = g_build_filename (folder, "window.png", NULL);
  double tiny = 0;

  g_print ("From start to a saved screenshot (target: 3 times the first, under 300 MB)\n");
  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    {
      Cost cost = measure_start (program, models[i], picture);

      tiny = i == 0 ? cost.seconds : tiny;
      g_print ("  %-28s %5.2f s  %4.2f times  %4.0f MB\n", models[i], cost.seconds, cost.seconds / tiny,
               cost.megabytes);
    }
  g_remove (picture);
  g_rmdir (folder);
}

static void
report_layout (DsCanvas *canvas, const char *what, gint64 start)
{
  double first_screenful = 0;
  double longest_turn = 0;

  while (canvas->progress < 1 || !ds_canvas_is_ready (canvas))
    {
      double turn = processor_time ();

      if (!g_main_context_iteration (NULL, FALSE))
        g_usleep (200);
      longest_turn = fmax (longest_turn, processor_time () - turn);
      if (first_screenful == 0 && ds_canvas_is_ready (canvas))
        first_screenful = seconds_since (start);
    }
  g_print (
      "  %-20s %6u boxes  first screenful %4.0f ms  all %5.0f ms  longest turn of the main loop %3.0f ms\n",
      what, canvas->picture->scene->boxes->len, first_screenful * 1000, seconds_since (start) * 1000,
      longest_turn);
}

/* From the widget's state to pixels. */
static double
measure_frame (DsCanvas *canvas, cairo_surface_t *surface)
{
  double start = processor_time ();
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  cairo_t *cr = cairo_create (surface);

  GTK_WIDGET_GET_CLASS (canvas)->snapshot (GTK_WIDGET (canvas), snapshot);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  return processor_time () - start;
}

/* Pans down from the middle of the graph while the zoom changes by `step` in each frame. */
static void
report_frames (DsCanvas *canvas, const char *what, double zoom, double step)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  double frames[FRAMES];

  ds_canvas_move_camera (canvas,
                         (DsCamera){ 0, (canvas->picture->scene->bounds.height - HEIGHT / zoom) / 2, zoom });
  for (int i = 0; i < FRAMES; i++)
    {
      ds_canvas_pan (canvas, 0, step == 1 ? 40 : 0);
      ds_canvas_zoom_around (canvas, canvas->camera.zoom * step, WIDTH / 2.0, HEIGHT / 2.0);
      frames[i] = measure_frame (canvas, surface);
    }

  double middle = median (frames, FRAMES);
  g_print ("    %s %5.1f%%  median %4.1f ms  95th percentile %4.1f ms\n", what, zoom * 100, middle,
           frames[FRAMES * 95 / 100]);
  cairo_surface_destroy (surface);
}

static void
report_model (DsCanvas *canvas, const char *name)
{
  static const double zooms[] = { 2, 1, 0.6, DS_ZOOM_FOR_TEXT, DS_ZOOM_FOR_TITLES, 0.1, 0.03 };
  g_autoptr (DsModel) model = corpus_model (name);
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  gint64 start;

  g_print ("%s, in a canvas of %d x %d (target: 16 ms a frame)\n", name, WIDTH, HEIGHT);
  ds_canvas_set_analysis (canvas, NULL);
  g_object_set (canvas, "fold-shapes", TRUE, NULL);

  start = g_get_monotonic_time ();
  ds_canvas_set_analysis (canvas, analysis);
  report_layout (canvas, "as it opens", start);

  start = g_get_monotonic_time ();
  ds_canvas_set_grouping (canvas, DS_GROUPING_EXPANDED);
  g_object_set (canvas, "fold-shapes", FALSE, NULL);
  report_layout (canvas, "with every node", start);

  start = g_get_monotonic_time ();
  ds_canvas_set_analysis (canvas, analysis);
  g_print ("  recolouring after an edit: %.1f ms\n", seconds_since (start) * 1000);

  for (gsize i = 0; i < G_N_ELEMENTS (zooms); i++)
    report_frames (canvas, "panning at  ", zooms[i], 1);
  ds_canvas_zoom_to_fit (canvas);
  report_frames (canvas, "panning at  ", canvas->camera.zoom, 1);
  report_frames (canvas, "zooming from", 2, 0.97);
}

int
main (int argc, char **argv)
{
  g_print ("Build type: %s\n", BUILD_TYPE);
  if (argc > 1)
    report_starts (argv[1]);
  adw_init ();

  GtkWindow *window = GTK_WINDOW (gtk_window_new ());
  GtkWidget *canvas = ds_canvas_new ();
  gtk_widget_set_size_request (canvas, WIDTH, HEIGHT);
  gtk_window_set_child (window, canvas);
  gtk_window_present (window);
  while (gtk_widget_get_width (canvas) == 0)
    g_main_context_iteration (NULL, TRUE);

  report_model (DS_CANVAS (canvas), "models/llama-80");
  report_model (DS_CANVAS (canvas), "models/dino-swin");
  gtk_window_destroy (window);
  return 0;
}
