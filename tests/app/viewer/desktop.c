/* Finds controls by what they say, and works them through xdotool. */
#include "desktop.h"

#include "compare/comparison-window.h"
#include "panels/matches.h"
#include "panels/panel.h"
#include "window/window.h"

#include <gdk/x11/gdkx.h>

#define DEADLINE (60 * G_TIME_SPAN_SECOND)
#define FRAME_GAP (50 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_SLIDE (600 * G_TIME_SPAN_MILLISECOND)

/* Moves the pointer off the windows, or a tooltip might appear and take the next click. */
#define PARK "mousemove 1399 999"

static void
print_texts (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget) && gtk_widget_get_mapped (widget))
    g_printerr ("  %s\n", gtk_label_get_text (GTK_LABEL (widget)));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    print_texts (child);
}

void
keep_waiting (gint64 since, const char *what)
{
  if (g_get_monotonic_time () - since > DEADLINE)
    {
      print_texts (GTK_WIDGET (get_top_window ()));
      g_error ("The window shows the above, after waiting in vain for %s", what);
    }
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (2000);
}

GtkWindow *
get_top_window (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i-- > 0;)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);

      if (gtk_widget_get_visible (GTK_WIDGET (window)))
        return window;
    }
  return NULL;
}

/* Lists are searched and sorted on a thread. A table's rows are a list, too. */
static gboolean
is_searching (GtkWidget *widget, gconstpointer unused)
{
  gpointer selection = GTK_IS_LIST_VIEW (widget) ? gtk_list_view_get_model (GTK_LIST_VIEW (widget)) : NULL;
  gpointer rows = GTK_IS_SINGLE_SELECTION (selection) ? gtk_single_selection_get_model (selection) : NULL;

  if (DS_IS_PANEL (widget) && ds_panel_get_document (widget) != NULL
      && ds_document_is_counting (ds_panel_get_document (widget)))
    return TRUE;
  return DS_IS_MATCHES (rows)
         && (ds_matches_is_searching (rows) || g_list_model_get_n_items (rows) < ds_matches_get_count (rows));
}

static gboolean
is_at_rest (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (gtk_widget_get_visible (window->data)
        && (!gtk_widget_get_mapped (window->data) || find_widget (window->data, is_searching, NULL) != NULL
            || (DS_IS_WINDOW (window->data) && !ds_window_is_drawn (window->data))
            || (DS_IS_COMPARISON_WINDOW (window->data) && !ds_comparison_window_is_drawn (window->data))))
      return FALSE;
  return TRUE;
}

static void
wait_for_frame (void)
{
  GtkWindow *window = get_top_window ();
  g_autoptr (GdkFrameClock) clock = NULL;

  if (window == NULL)
    return;
  clock = g_object_ref (gtk_widget_get_frame_clock (GTK_WIDGET (window)));
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
  WAIT_FOR (get_top_window () != window || gdk_frame_clock_get_frame_counter (clock) > frame);
}

/* Animations are over when frames stop coming. A spinner or a caret never stops, and no slide lasts as long
 * as this waits for them. */
static void
wait_for_animations (void)
{
  GtkWindow *window = get_top_window ();
  g_autoptr (GdkFrameClock) clock = NULL;
  gint64 start = g_get_monotonic_time (), frame;
  gboolean is_animated;

  g_object_get (gtk_settings_get_default (), "gtk-enable-animations", &is_animated, NULL);
  if (window == NULL || !is_animated)
    return;
  clock = g_object_ref (gtk_widget_get_frame_clock (GTK_WIDGET (window)));
  do
    {
      frame = gdk_frame_clock_get_frame_counter (clock);
      WAIT_FOR (g_get_monotonic_time () - since > FRAME_GAP && !g_main_context_pending (NULL));
    }
  while (gdk_frame_clock_get_frame_counter (clock) > frame
         && g_get_monotonic_time () - start < LONGEST_SLIDE);
}

/* Twice, since a popover takes a round trip to the X server to find its place. */
void
settle (void)
{
  for (int round = 0; round < 2; round++)
    {
      gdk_display_sync (gdk_display_get_default ());
      WAIT_FOR (!g_main_context_pending (NULL) && is_at_rest ());
      wait_for_frame ();
      if (round == 0)
        wait_for_animations ();
    }
}

/* Finding */

GtkWidget *
find_widget (gpointer root, WidgetTest test, gconstpointer data)
{
  GtkWidget *found = NULL;

  if (root == NULL || !gtk_widget_get_mapped (root))
    return NULL;
  if (test (root, data))
    return root;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child && !found;
       child = gtk_widget_get_next_sibling (child))
    found = find_widget (child, test, data);
  return found;
}

static gboolean
has_type (GtkWidget *widget, gconstpointer type)
{
  return G_TYPE_CHECK_INSTANCE_TYPE (widget, *(const GType *) type);
}

gpointer
find_type (gpointer root, GType type)
{
  return find_widget (root, has_type, &type);
}

static gboolean
says (GtkWidget *widget, gconstpointer pattern)
{
  const char *text = gtk_widget_get_tooltip_text (widget);

  if (GTK_IS_LABEL (widget))
    text = gtk_label_get_text (GTK_LABEL (widget));
  else if (GTK_IS_INSCRIPTION (widget))
    text = gtk_inscription_get_text (GTK_INSCRIPTION (widget));
  return text != NULL && g_pattern_match_simple (pattern, text);
}

GtkWidget *
find_text (const char *pattern)
{
  GtkWidget *popover = find_type (get_top_window (), GTK_TYPE_POPOVER);

  return find_widget (popover ? popover : GTK_WIDGET (get_top_window ()), says, pattern);
}

GtkWidget *
expect_shown (const char *pattern)
{
  for (gint64 since = g_get_monotonic_time (); find_text (pattern) == NULL;)
    keep_waiting (since, pattern);
  return find_text (pattern);
}

/* Acting */

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static void
run_xdotool (const char *const *argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GSubprocess) process = g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_NONE, &error);

  g_assert_no_error (error);
  g_subprocess_wait_check_async (process, NULL, keep_result, &result);
  WAIT_FOR (result != NULL);
  g_subprocess_wait_check_finish (process, result, &error);
  g_assert_no_error (error);
}

void
hurry (const char *commands)
{
  g_autofree char *line = g_strconcat ("xdotool ", commands, NULL);
  g_auto (GStrv) argv = g_strsplit (g_strchomp (line), " ", -1);

  run_xdotool ((const char *const *) argv);
}

G_GNUC_PRINTF (1, 2)
static void
xdotool (const char *format, ...)
{
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  hurry (line);
  settle ();
}

static Window
get_xid (gpointer widget)
{
  return gdk_x11_surface_get_xid (gtk_native_get_surface (gtk_widget_get_native (widget)));
}

/* A window that is not on screen yet cannot take it, and is asked again. */
static gboolean
offer_focus (void)
{
  GtkWindow *window = get_top_window ();
  GdkDisplay *display = gdk_display_get_default ();

  if (gtk_window_is_active (window) || find_type (window, GTK_TYPE_POPOVER) != NULL)
    return TRUE;
  gdk_x11_display_error_trap_push (display);
  XRaiseWindow (gdk_x11_display_get_xdisplay (display), get_xid (window));
  XSetInputFocus (gdk_x11_display_get_xdisplay (display), get_xid (window), RevertToParent, CurrentTime);
  gdk_display_sync (display);
  gdk_x11_display_error_trap_pop_ignored (display);
  return FALSE;
}

/* There is no window manager to do this. The top window may close meanwhile, as a dialog of progress does. */
void
focus_top_window (void)
{
  if (offer_focus ())
    return;
  WAIT_FOR (offer_focus ());
  settle ();
}

/* Two clicks near each other must not make a double click. A widget counts them even with others between. */
static void
pause_between_clicks (double x, double y)
{
  static struct
  {
    double x, y;
    gint64 time;
  } recent[8];
  static guint n_clicks;

  for (gsize i = 0; i < G_N_ELEMENTS (recent); i++)
    if (ABS (x - recent[i].x) + ABS (y - recent[i].y) < 80)
      WAIT_FOR (g_get_monotonic_time () - recent[i].time > G_TIME_SPAN_SECOND / 2);

  guint place = n_clicks++ % G_N_ELEMENTS (recent);

  recent[place].x = x;
  recent[place].y = y;
  recent[place].time = g_get_monotonic_time ();
}

GdkRectangle
locate_on_screen (GtkWidget *widget, const GdkRectangle *area)
{
  GtkNative *native = gtk_widget_get_native (widget);
  Display *display = gdk_x11_display_get_xdisplay (gtk_widget_get_display (widget));
  GdkRectangle whole = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };
  GdkRectangle result = area ? *area : whole;
  double x, y, left, top;
  Window child;

  gtk_native_get_surface_transform (native, &left, &top);
  gtk_widget_translate_coordinates (widget, GTK_WIDGET (native), result.x, result.y, &x, &y);
  XTranslateCoordinates (display, get_xid (widget), DefaultRootWindow (display), (int) (left + x),
                         (int) (top + y), &result.x, &result.y, &child);
  return result;
}

void
point_at (GtkWidget *widget, const GdkRectangle *area)
{
  GdkRectangle place = locate_on_screen (widget, area);

  xdotool ("mousemove %d %d", place.x + place.width / 2, place.y + place.height / 2);
}

void
click_area (GtkWidget *widget, const GdkRectangle *area, int button)
{
  GdkRectangle place;
  int x, y;

  focus_top_window ();
  place = locate_on_screen (widget, area);
  x = place.x + place.width / 2;
  y = place.y + place.height / 2;
  pause_between_clicks (x, y);
  xdotool ("mousemove %d %d click %d " PARK, x, y, button);
}

void
click_widget (GtkWidget *widget)
{
  g_assert_nonnull (widget);
  click_area (widget, NULL, GDK_BUTTON_PRIMARY);
}

void
click (const char *pattern)
{
  expect_shown (pattern);
  settle ();
  focus_top_window ();
  click_widget (expect_shown (pattern));
}

void
press (const char *keys)
{
  focus_top_window ();
  xdotool ("key %s", keys);
}

void
type (const char *text)
{
  focus_top_window ();
  run_xdotool ((const char *[]){ "xdotool", "type", "--", text, NULL });
  settle ();
}

void
enter (const char *text)
{
  type (text);
  press ("Return");
}

static gboolean
is_choosing (void)
{
  return GTK_IS_FILE_CHOOSER (get_top_window ());
}

void
choose_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  WAIT_FOR (is_choosing ());
  settle ();
  press ("ctrl+l");

  /* Typed keys would race the entry's completion, which in later versions of GTK leaves its guesses behind.
   */
  gtk_editable_set_text (GTK_EDITABLE (gtk_window_get_focus (get_top_window ())), path);
  settle ();
  WAIT_FOR (gtk_widget_is_sensitive (gtk_window_get_default_widget (get_top_window ())));
  press ("Return");
  WAIT_FOR (!is_choosing () || find_text ("Replace") != NULL);
  settle ();
}

void
drop_file (const char *folder, const char *name)
{
  Window target = get_xid (get_top_window ());
  GtkWidget *window =
      g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 99, "default-height", 99, NULL);
  GtkDragSource *source = gtk_drag_source_new ();
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
  g_autoptr (GdkContentProvider) files =
      gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, &(GSList){ file });

  gtk_drag_source_set_content (source, files);
  gtk_widget_add_controller (window, GTK_EVENT_CONTROLLER (source));
  gtk_window_present (GTK_WINDOW (window));
  settle ();
  xdotool ("mousemove --window %lu 20 20 mousedown 1 sleep 0.3", get_xid (window));
  xdotool ("mousemove_relative 40 40");
  WAIT_FOR (gtk_drag_source_get_drag (source) != NULL);
  xdotool ("mousemove --window %lu 400 300", target);
  xdotool ("mousemove_relative 9 9");
  xdotool ("mouseup 1 " PARK);
  WAIT_FOR (gtk_drag_source_get_drag (source) == NULL);
  gtk_window_destroy (GTK_WINDOW (window));
}

char *
read_clipboard (void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard (gdk_display_get_default ());
  g_autoptr (GAsyncResult) result = NULL;

  gdk_clipboard_read_text_async (clipboard, NULL, keep_result, &result);
  WAIT_FOR (result != NULL);
  return gdk_clipboard_read_text_finish (clipboard, result, NULL);
}

void
expect_clipboard (const char *pattern)
{
  g_autofree char *text = read_clipboard ();

  g_assert_nonnull (text);
  if (!g_pattern_match_simple (pattern, text))
    g_error ("The clipboard holds “%s”, which is not “%s”", text, pattern);
}
