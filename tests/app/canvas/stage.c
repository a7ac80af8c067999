/* One window serves all the tests. */
#include "stage.h"

#include <adwaita.h>

static GtkWindow *window;
static DsModel *shown;

void
settle (DsCanvas *canvas)
{
  while (!ds_canvas_is_ready (canvas) || canvas->progress < 1 || canvas->aiming)
    g_main_context_iteration (NULL, TRUE);
}

void
edit (DsCanvas *canvas, const char *text)
{
  g_autoptr (DsEdits) edits = text != NULL ? parse_edits (text) : NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (shown, edits, NULL, &error);

  g_assert_no_error (error);
  ds_canvas_set_analysis (canvas, analysis);
  settle (canvas);
}

DsCanvas *
show (const char *model)
{
  GtkWidget *canvas = ds_canvas_new ();

  g_clear_pointer (&shown, ds_model_unref);
  shown = strchr (model, '(') != NULL ? sketch_model (model) : corpus_model (model);
  gtk_window_set_child (window, canvas);
  gtk_widget_grab_focus (canvas);
  edit (DS_CANVAS (canvas), NULL);
  return DS_CANVAS (canvas);
}

const DsNode *
node_named (DsCanvas *canvas, const char *name)
{
  g_autoptr (GError) error = NULL;
  const DsNode *node = ds_model_find_node (ds_analysis_get_model (canvas->analysis), name, &error);

  g_assert_no_error (error);
  return node;
}

const DsTensor *
tensor_named (DsCanvas *canvas, const char *name)
{
  g_autoptr (GError) error = NULL;
  const DsTensor *tensor = ds_model_find_tensor (ds_analysis_get_model (canvas->analysis), name, &error);

  g_assert_no_error (error);
  return tensor;
}

DsHit
hit_middle (DsCanvas *canvas, GdkRectangle area)
{
  DsRect region = ds_canvas_get_region (canvas);
  double zoom = ds_canvas_get_zoom (canvas);

  return ds_picture_hit (canvas->picture, region.x + (area.x + area.width / 2.0) / zoom,
                         region.y + (area.y + area.height / 2.0) / zoom, zoom);
}

void
press_key (DsCanvas *canvas, guint key)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (canvas));
  gboolean handled;

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_KEY (controller))
        g_signal_emit_by_name (controller, "key-pressed", key, 0, 0, &handled);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  adw_init ();
  window = GTK_WINDOW (gtk_window_new ());
  gtk_window_set_default_size (window, 900, 700);
  gtk_window_present (window);
  add_registered_tests ();
  return g_test_run ();
}
