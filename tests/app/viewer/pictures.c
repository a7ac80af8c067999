/* Sets up the pictures of the manual in the real window, and saves them. It runs in docs/; see
 * build-aux/pictures. The screen is scaled, so it uses no pointer. */
#include "scenario.h"
#include "screenshot.h"

static void
activate (Scenario *s, const char *action, const char *target)
{
  g_action_group_activate_action (G_ACTION_GROUP (s->window), action,
                                  target ? g_variant_new_string (target) : NULL);
  settle ();
}

static void
use_style (AdwColorScheme scheme)
{
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), scheme);
  settle ();
}

static void
save (Scenario *s, const char *name)
{
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (GTK_WIDGET (s->window));
  g_autoptr (GError) error = NULL;

  gtk_window_set_focus_visible (GTK_WINDOW (s->window), FALSE);
  gtk_widget_queue_draw (GTK_WIDGET (s->window));
  settle ();
  ds_screenshot_save (s->window, picture, name, &error);
  g_assert_no_error (error);
}

TEST (screenshot)
{
  g_autoptr (Scenario) s = open_corpus ("models/segformer");
  DsDocument *document = ds_window_get_document (s->window);

  use_style (ADW_COLOR_SCHEME_FORCE_LIGHT);
  ds_document_set_example (document, "batch", 3);
  ds_document_set_example (document, "height", 360);
  ds_document_set_example (document, "width", 640);
  activate (s, "shapes", "both");
  ds_canvas_reveal_node (get_canvas (s),
                         get_node (s, "/m/segformer/encoder/block.1.0/attention/self/MatMul"));
  settle ();
  activate (s, "show-page", "sizes");
  save (s, "screenshot.png");
}

TEST (window)
{
  g_autoptr (Scenario) s = open_corpus ("models/llama-80");

  use_style (ADW_COLOR_SCHEME_FORCE_DARK);
  ds_canvas_reveal_tensor (get_canvas (s), get_tensor (s, "/m/model/layers.12/Add_output_0"));
  settle ();
  save (s, "window.png");
}

TEST (problem)
{
  g_autoptr (Scenario) s = open_sketch (NULL);

  use_style (ADW_COLOR_SCHEME_FORCE_LIGHT);
  activate (s, "open-example", NULL);
  press ("F8");
  save (s, "problem.png");
}
