/* Examples, pins and new sizes for fixed axes, and the room that the sidebar takes. */
#include "scenario.h"

#include "settings.h"
#include "widgets/resizer.h"

#define WHEEL_UP 4

/* It needs N % 8 == 0 and N <= 32. */
#define STEPPED_MODEL                                                                                        \
  "input x: float[N]; const table: float[32]; y = Reshape(x, {-1,8});"                                       \
  "z = Reshape(Slice(table, {0}, Shape(x)), Shape(x)); output y; output z;"

static void
focus_stepper (Scenario *s)
{
  click_widget (find_type (find_type (s->window, GTK_TYPE_SPIN_BUTTON), GTK_TYPE_TEXT));
  press ("ctrl+a");
}

static gint64
get_example (Scenario *s, const char *name)
{
  return ds_sizes_get (ds_document_get_example (ds_window_get_document (s->window)), name);
}

TEST (steps_land_on_sizes_that_work)
{
  g_autoptr (Scenario) s = open_sketch (STEPPED_MODEL);
  g_autofree char *shapes = NULL;

  click ("Sizes");
  expect_shown ("* to 32, a multiple of 8");
  focus_stepper (s);
  enter ("9");
  g_assert_cmpint (get_example (s, "N"), ==, 8);
  press ("Up");
  g_assert_cmpint (get_example (s, "N"), ==, 16);
  expect_edits (s, "");
  g_object_get (get_canvas (s), "shapes", &shapes, NULL);
  g_assert_cmpstr (shapes, ==, "both");

  click ("Pin N");
  expect_edits (s, "--set N=16");
  focus_stepper (s);
  press ("Up Up Up Up");
  expect_edits (s, "--set N=32");
  expect_shown ("* to 32, a multiple of 8");
  press ("Down");
  expect_shape (s, "y", "[3, 8]");

  click_area (find_type (s->window, GTK_TYPE_SPIN_BUTTON), NULL, WHEEL_UP);
  expect_edits (s, "--set N=24");

  /* The steps are undone at once. */
  click ("Undo");
  expect_edits (s, "--set N=16");
  click ("Unpin N");
  expect_edits (s, "");
}

TEST (a_typed_pin_may_fail_and_a_step_leads_out)
{
  g_autoptr (Scenario) s = open_sketch (STEPPED_MODEL);

  click ("Sizes");
  click ("Pin N");
  focus_stepper (s);
  enter ("43");
  expect_shown ("* error*, with * in conflict");
  press ("Down");
  expect_edits (s, "--set N=32");
}

TEST (a_pin_is_found_in_any_edit)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  DsDocument *document = ds_window_get_document (s->window);

  ds_document_edit (document, DS_EDIT_SET, "N=1,H=128", NULL, NULL);
  click ("Axis 2: 128");
  click ("Unpin");
  expect_edits (s, "--set N=1");

  ds_document_edit (document, DS_EDIT_SHAPE, "x:1x3x5", NULL, NULL);
  click ("Axis 2: 5");
  click ("Unpin");
  expect_shape (s, "x", "[1, 3, H]");
}

TEST (a_new_size_frees_and_pins_a_fixed_axis)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[1,3,4]; a = Relu(x); y = Reshape(a, {1,12});");

  click_dim (s, "x", 0);
  enter ("8");
  expect_edits (s, "--dynamic x:0=batch --set batch=8");
  expect_shape (s, "y", "[8, 12]");
  press ("ctrl+z");
  expect_edits (s, "");

  click_dim (s, "x", 1);
  click ("Set the Shape…");
  enter ("n, 3, 5");
  expect_shape (s, "y", "[n, 15]");
}

TEST (a_new_size_shows_the_decisions_that_it_opens)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[2,7]; y = Div(ReduceSum(x, {1}), 7.0);");

  click_dim (s, "x", 1);
  enter ("9");
  expect_shape (s, "x", "[2, 9]");
  click ("Keep");
  expect_shown ("No Problems");
}

TEST (a_size_that_the_weights_fix_is_refused_with_the_reason)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[1,4]; const w: float[4,2] = {1,2,3,4,5,6,7,8}; y = MatMul(x, w);");

  click_dim (s, "x", 1);
  enter ("5");
  expect_shown ("*/y*");
  press ("Escape");
  expect_edits (s, "");
}

TEST (conditions_that_say_nothing_are_one_line)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[1,1,H,W]; const w: float[1,1,1,3]; y = Conv(x, w);");

  click ("Sizes");
  expect_shown ("W ≥ 3");
  g_assert_null (find_text ("H ≥ 1"));
  click ("1 condition against empty or huge sizes");
  expect_shown ("H ≥ 1");
}

TEST (the_sidebar_is_resized_and_remembered)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);
  g_autofree char *path = g_strdup (ds_document_get_path (ds_window_get_document (s->window)));
  GtkWidget *sidebar = find_type (s->window, DS_TYPE_RESIZER);
  int width = gtk_widget_get_width (sidebar);

  click ("Operators");
  point_at (sidebar, &(GdkRectangle){ 2, 200, 2, 2 });
  hurry ("mousedown 1 mousemove_relative -- -100 0");
  WAIT_FOR (gtk_widget_get_width (sidebar) == width + 100);
  hurry ("mouseup 1");
  settle ();

  gtk_window_destroy (GTK_WINDOW (s->window));
  g_settings_set (ds_settings_get (), "window-size", "(ii)", 1024, 600);
  s->window = ds_window_present_new (GTK_APPLICATION (g_application_get_default ()), path);
  settle ();
  g_assert_cmpint (gtk_widget_get_width (find_type (s->window, DS_TYPE_RESIZER)), ==, width + 100);
  g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (s->window)), <=, 1024);
  g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (s->window)), <=, 600);
  expect_shown ("Flatten");
}
