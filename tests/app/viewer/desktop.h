/* A user at the screen: finds controls by what they say, and works them with real X events from xdotool.
 * Each action returns once the program has settled. */
#pragma once

#include <gtk/gtk.h>

/* Runs the main loop until `condition` holds. The deadline only turns a hang into a failure. */
#define WAIT_FOR(condition)                                                                                  \
  for (gint64 since = g_get_monotonic_time (); !(condition);)                                                \
  keep_waiting (since, #condition)

void keep_waiting (gint64 since, const char *what);

/* Waits until every window has handled its input, finished its work and drawn the result. */
void settle (void);

/* The window or dialog that was opened last. */
GtkWindow *get_top_window (void);

/* The first widget under `root` that is on screen and passes `test`, or NULL. */
typedef gboolean (*WidgetTest) (GtkWidget *widget, gconstpointer data);
GtkWidget *find_widget (gpointer root, WidgetTest test, gconstpointer data);
gpointer find_type (gpointer root, GType type);

/* Looks in the top window, or its open popover, for a text or a tooltip that matches a glob `pattern`. */
GtkWidget *find_text (const char *pattern);
GtkWidget *expect_shown (const char *pattern);

void click (const char *pattern);
void click_widget (GtkWidget *widget);

/* A NULL `area` is all of the widget. */
void click_area (GtkWidget *widget, const GdkRectangle *area, int button);
void point_at (GtkWidget *widget, const GdkRectangle *area);
GdkRectangle locate_on_screen (GtkWidget *widget, const GdkRectangle *area);

/* Runs xdotool's `commands` and, unlike the other actions, does not wait for the program to catch up. */
void hurry (const char *commands);
void focus_top_window (void);

/* `keys` are xdotool's, between spaces: "ctrl+a Return". */
void press (const char *keys);
void type (const char *text);
void enter (const char *text);

/* Answers the file chooser that is about to open. */
void choose_file (const char *folder, const char *name);

/* Drags a file from a window of its own onto the top window. */
void drop_file (const char *folder, const char *name);

char *read_clipboard (void);
void expect_clipboard (const char *pattern);
