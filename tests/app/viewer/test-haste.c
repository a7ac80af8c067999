/* A user who never waits: held keys, and seeded runs of random clicks and keys. A critical ends the test.
 * With "-m thorough" the runs are long, and follow --seed. */
#include "scenario.h"

#define ACTS_IN_A_BURST 6

/* Between commas. */
#define KEY_GROUPS                                                                                           \
  "Tab,shift+Tab,Tab Tab space,Return,space,Escape,Escape,Up,Down,Left,Right,Up Up Up,Home,End,Page_Down,"   \
  "BackSpace,plus,minus,0,1,7 Return,n Return,Menu,ctrl+z,ctrl+y,ctrl+c,ctrl+f a d d,ctrl+t,F5,F8,F9 F9,"    \
  "alt+Left,alt+Right,alt+1,alt+2,alt+3,alt+4,n,asterisk,bracketright,bracketleft"

/* Not scrolled away, and not covered. */
static gboolean
is_within_reach (GtkWidget *widget)
{
  GtkWidget *top = GTK_WIDGET (gtk_widget_get_native (widget)), *found;
  double x, y;

  gtk_widget_translate_coordinates (widget, top, gtk_widget_get_width (widget) / 2.0,
                                    gtk_widget_get_height (widget) / 2.0, &x, &y);
  found = gtk_widget_pick (top, x, y, GTK_PICK_DEFAULT);
  return found != NULL && (found == widget || gtk_widget_is_ancestor (found, widget));
}

static void
list_controls (GtkWidget *widget, GPtrArray *controls)
{
  if (!gtk_widget_get_mapped (widget) || GTK_IS_WINDOW_CONTROLS (widget))
    return;
  if (gtk_widget_get_focusable (widget) && is_within_reach (widget))
    g_ptr_array_add (controls, widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    list_controls (child, controls);
}

static guint
pick (GRand *random, guint count)
{
  return (guint) g_rand_int_range (random, 0, (gint32) MAX (count, 1));
}

static GdkRectangle
pick_control (GRand *random)
{
  g_autoptr (GPtrArray) controls = g_ptr_array_new ();
  GtkWidget *popover = find_type (get_top_window (), GTK_TYPE_POPOVER);
  GtkWidget *root = popover ? popover : GTK_WIDGET (get_top_window ());

  list_controls (root, controls);
  return locate_on_screen (controls->len ? controls->pdata[pick (random, controls->len)] : root, NULL);
}

/* Much of the graph is empty, so this aims at a node or a dim in view if it soon finds one. */
static GdkRectangle
pick_in_graph (Scenario *s, GRand *random)
{
  GtkWidget *canvas = GTK_WIDGET (get_canvas (s));
  guint count;
  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (get_analysis (s)), &count);
  gboolean wants_node = g_rand_boolean (random);
  GdkRectangle area;

  for (int tries = 0; tries < 200; tries++)
    {
      const DsTensor *tensor = tensors[pick (random, count)];
      const DsNode *node = ds_tensor_get_producer (tensor);

      if ((wants_node ? node && ds_canvas_locate_node (get_canvas (s), node, &area)
                      : ds_canvas_locate_dim (get_canvas (s), tensor, (int) pick (random, 3), &area))
          && gtk_widget_contains (canvas, area.x, area.y))
        return locate_on_screen (canvas, &area);
    }
  return locate_on_screen (canvas, NULL);
}

static void
add_act (Scenario *s, GRand *random, GString *commands)
{
  static const char *const clicks[] = { "click 1",
                                        "click 1",
                                        "click 1",
                                        "click 1",
                                        "click 3",
                                        "click --repeat 2 --delay 30 1",
                                        "click --repeat 5 --delay 40 1",
                                        "click --repeat 3 --delay 5 5",
                                        "sleep 0.1" };
  g_auto (GStrv) key_groups = g_strsplit (KEY_GROUPS, ",", -1);
  guint kind = pick (random, 5);

  if (kind < 2)
    g_string_append_printf (commands, "key %s ", key_groups[pick (random, g_strv_length (key_groups))]);
  else
    {
      gboolean is_in_graph = kind == 2 && get_canvas (s) != NULL;
      gboolean drags = is_in_graph && pick (random, 8) == 0;
      GdkRectangle area = is_in_graph ? pick_in_graph (s, random) : pick_control (random);
      int x = area.x + (int) pick (random, area.width), y = area.y + (int) pick (random, area.height);

      g_string_append_printf (commands, "mousemove -- %d %d %s ", x, y,
                              drags ? "mousedown 1 mousemove_relative 60 40 mouseup 1"
                                    : clicks[pick (random, G_N_ELEMENTS (clicks))]);
    }
  g_string_append_printf (commands, "sleep 0.0%u ", pick (random, 6));
}

static void
stay_hidden (GtkNativeDialog *dialog)
{
}

static void
run_at_random (const char *model, guint32 seed)
{
  g_autoptr (Scenario) s = open_corpus (model);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_test_thorough () ? (guint32) g_test_rand_int () : seed);
  GtkNativeDialogClass *chooser = g_type_class_ref (GTK_TYPE_FILE_CHOOSER_NATIVE), real_chooser = *chooser;

  /* Random keys in a file chooser could write anywhere. */
  chooser->show = chooser->hide = stay_hidden;

  /* Out of reach of a stray click. */
  gtk_window_set_deletable (GTK_WINDOW (s->window), FALSE);
  for (int burst = 0; burst < (g_test_thorough () ? 300 : 30); burst++)
    {
      g_autoptr (GString) commands = g_string_new (NULL);
      GtkWindow *top = get_top_window ();

      if (top != GTK_WINDOW (s->window) && g_rand_boolean (random))
        gtk_window_close (top);
      focus_top_window ();
      for (int i = 0; i < ACTS_IN_A_BURST; i++)
        add_act (s, random, commands);
      g_test_message ("%s", commands->str);
      hurry (commands->str);
    }
  settle ();
  g_assert_nonnull (get_analysis (s));
  scenario_free (g_steal_pointer (&s));
  *chooser = real_chooser;
  g_type_class_unref (chooser);
}

TEST (random_acts_on_a_transformer) { run_at_random ("models/bert", 1); }

TEST (random_acts_on_a_detector) { run_at_random ("models/maskrcnn", 2); }

TEST (random_acts_on_a_static_model) { run_at_random ("models/shufflenet-static", 3); }

TEST (a_held_step_loses_nothing)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  GtkWidget *stepper;

  click ("Sizes");
  click ("Pin N");
  stepper = find_type (s->window, GTK_TYPE_SPIN_BUTTON);
  point_at (gtk_widget_get_last_child (stepper), NULL);
  hurry ("mousedown 1");
  WAIT_FOR (gtk_spin_button_get_value (GTK_SPIN_BUTTON (stepper)) >= 20);
  hurry ("mouseup 1");
  settle ();

  g_autofree char *edit =
      g_strdup_printf ("--set N=%d", gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (stepper)));
  expect_edits (s, edit);
}

TEST (held_undo_and_redo_lose_nothing)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click_dim (s, "x", 0);
  enter ("2");
  hurry ("key --repeat 20 --delay 40 ctrl+z ctrl+y");
  settle ();
  expect_edits (s, "--set N=2");
}

TEST (a_window_closes_on_a_sorted_table)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  press ("ctrl+t");
  click ("Operator");
  gtk_window_close (GTK_WINDOW (s->window));
  WAIT_FOR (get_top_window () == NULL);
}
