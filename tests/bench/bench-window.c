/* Measures the longest turn of the whole window's main loop while its panels open. It needs a display. */
#include "application.h"
#include "check.h"
#include "measure.h"
#include "window/window-private.h"

#include <math.h>

/* Threads have reported by the time that the loop has had nothing to do for this long. */
#define QUIET_SECONDS 1.0

/* The first turn began at `start`. */
static void
report_turns (DsWindow *window, const char *what, double start)
{
  double longest = processor_time () - start;

  for (gint64 last_work = g_get_monotonic_time ();
       !ds_window_is_drawn (window) || seconds_since (last_work) < QUIET_SECONDS;)
    {
      double turn = processor_time ();

      if (g_main_context_iteration (NULL, FALSE))
        last_work = g_get_monotonic_time ();
      else
        g_usleep (200);
      longest = fmax (longest, processor_time () - turn);
    }
  g_print ("  %-26s %4.0f ms\n", what, longest);
}

static void
report_action (DsWindow *window, const char *what, const char *action, GVariant *target)
{
  double start = processor_time ();

  g_action_group_activate_action (G_ACTION_GROUP (window), action, target);
  report_turns (window, what, start);
}

static void
report_graph (DsWindow *window)
{
  const DsTensor *output;
  double start = processor_time ();
  guint count;

  output = ds_graph_get_outputs (ds_canvas_get_graph (window->canvas), &count)[0];
  ds_window_light_dim (window, output,
                       ds_analysis_get_rank (ds_document_get_analysis (window->document), output) - 1);
  report_turns (window, "lighting a number", start);
  report_action (window, "showing example numbers", "shapes", g_variant_new_string ("both"));

  start = processor_time ();
  ds_document_set_example (window->document,
                           ds_sizes_get_names (ds_document_get_example (window->document))[0], 300);
  report_turns (window, "stepping an example", start);
  report_action (window, "expanding all", "group", g_variant_new_string ("expanded"));
}

static void
report_model (GtkApplication *application, const char *name)
{
  g_autofree char *path = corpus_path (name);
  double start = processor_time ();
  DsWindow *window = ds_window_present_new (application, path);

  g_print ("%s, the longest turn of the main loop (target: 50 ms)\n", name);
  g_print ("  (making the window, before it has the model: %.0f ms)\n", processor_time () - start);
  report_turns (window, "opening the model", processor_time ());
  report_action (window, "opening the table", "table", NULL);
  report_action (window, "closing it", "table", NULL);
  report_action (window, "searching", "search-for", g_variant_new_string ("matmul"));
  report_action (window, "selecting a node", "show-node", g_variant_new_uint32 (1000));
  report_action (window, "showing the problems", "show-page", g_variant_new_string ("problems"));
  report_action (window, "showing the sizes", "show-page", g_variant_new_string ("sizes"));
  report_graph (window);
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (void)
{
  g_autoptr (DsApplication) application = ds_application_new ();
  static const char *const models[] = { "models/llama-80", "models/maskrcnn" };

  g_application_register (G_APPLICATION (application), NULL, NULL);
  g_object_set (gtk_settings_get_default (), "gtk-cursor-blink", FALSE, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    report_model (GTK_APPLICATION (application), models[i]);
  return 0;
}
