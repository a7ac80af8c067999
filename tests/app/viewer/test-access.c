/* The window without a pointer, and through a screen reader. */
#include "scenario.h"

static gboolean
has_text (GtkWidget *widget, gconstpointer unused)
{
  return GTK_IS_INSCRIPTION (widget) || (GTK_IS_LABEL (widget) && *gtk_label_get_text (GTK_LABEL (widget)));
}

static gboolean
has_name (GtkWidget *widget)
{
  /* Later versions read out the tooltip of a control that has no label, as libadwaita's own rely on. */
  if (gtk_check_version (4, 12, 0) == NULL && gtk_widget_get_tooltip_text (widget) != NULL)
    return TRUE;
  return gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL)
         || gtk_test_accessible_has_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static gboolean
is_nameless_control (GtkWidget *widget, gconstpointer unused)
{
  GtkWidget *parent = gtk_widget_get_parent (widget);
  gboolean is_control = GTK_IS_BUTTON (widget) || GTK_IS_EDITABLE (widget) || GTK_IS_SWITCH (widget)
                        || GTK_IS_LIST_BOX_ROW (widget) || DS_IS_CANVAS (widget);

  /* An entry speaks for its parts. */
  return is_control && !GTK_IS_EDITABLE (parent) && !has_name (widget);
}

static void
expect_names (void)
{
  GtkWidget *nameless = find_widget (get_top_window (), is_nameless_control, NULL);
  GtkWidget *text = find_widget (nameless, has_text, NULL);

  if (nameless != NULL)
    g_error ("A %s in a %s has no accessible name: %s", G_OBJECT_TYPE_NAME (nameless),
             G_OBJECT_TYPE_NAME (gtk_widget_get_parent (nameless)),
             GTK_IS_LABEL (text) ? gtk_label_get_text (GTK_LABEL (text)) : "");
}

TEST (every_control_has_a_name)
{
  g_autoptr (Scenario) s = open_sketch (NULL);
  static const char *const views[] = {
    "ctrl+t", "ctrl+f", "F8", "alt+1", "alt+3", "alt+4", "ctrl+e", "Escape"
  };

  expect_names ();
  click ("Try the Example");
  click_dim (s, "photo", 0);
  expect_names ();
  enter ("1");
  for (guint i = 0; i < G_N_ELEMENTS (views); i++)
    {
      press (views[i]);
      expect_names ();
    }
}

static void
tab_to (const char *pattern)
{
  GtkWidget *target = gtk_widget_get_ancestor (expect_shown (pattern), GTK_TYPE_BUTTON);

  for (int i = 0; i < 20 && gtk_window_get_focus (get_top_window ()) != target; i++)
    press ("Tab");
  g_assert_true (gtk_window_get_focus (get_top_window ()) == target);
}

TEST (a_dim_is_edited_with_keys_alone)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  press ("alt+1");
  tab_to ("Axis 2: H");
  press ("Return");
  enter ("4");
  expect_shape (s, "y", "[N, 12]");

  /* The row was made anew, and has the focus again. */
  g_assert_true (gtk_window_get_focus (get_top_window ()) == expect_shown ("Axis 2: 4"));
}

TEST (the_graph_has_the_keys_again_after_its_menu)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click ("Zoom and View Options");
  click ("Zoom Out");
  g_assert_cmpfloat (ds_canvas_get_zoom (get_canvas (s)), <, 1);
  press ("1");
  g_assert_cmpfloat (ds_canvas_get_zoom (get_canvas (s)), ==, 1);
}

TEST (the_menu_leads_to_the_shortcuts_the_style_and_the_version)
{
  g_autoptr (Scenario) s = open_sketch (NULL);

  press ("F10");
  click ("Keyboard Shortcuts");
  expect_shown ("Next Problem");
  press ("Escape");

  press ("F10");
  click ("Style");
  click ("Dark");
  g_assert_true (adw_style_manager_get_dark (adw_style_manager_get_default ()));

  press ("F10");
  click ("About Dimscope");
  g_assert_true (ADW_IS_ABOUT_WINDOW (get_top_window ()));
}
