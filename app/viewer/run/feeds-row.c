/* Lists the files of real inputs, and asks for more. */
#include "run/feeds-row.h"

#include "dialogs/file-chooser.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define FEEDS_KEY "run-feeds"
#define ROW_KEY "feeds-row"

struct _DsFeedsRow
{
  AdwActionRow parent_instance;

  GtkWidget *forget_button;
};

G_DEFINE_FINAL_TYPE (DsFeedsRow, ds_feeds_row, ADW_TYPE_ACTION_ROW)

char **
ds_get_feeds (GtkWindow *window)
{
  return g_object_get_data (G_OBJECT (window), FEEDS_KEY);
}

void
ds_forget_feeds (GtkWindow *window)
{
  g_object_set_data (G_OBJECT (window), FEEDS_KEY, NULL);
}

static GtkWindow *
get_dialog (DsFeedsRow *self)
{
  return GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
show_feeds (DsFeedsRow *self)
{
  char **feeds = ds_get_feeds (gtk_window_get_transient_for (get_dialog (self)));
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; feeds != NULL && feeds[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (feeds[i]);

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
    }
  adw_action_row_set_subtitle (
      ADW_ACTION_ROW (self),
      feeds != NULL ? names->str
                    : _ ("Seeded, unless you add a .npz file, or a .npy file named after its input"));
  gtk_widget_set_visible (self->forget_button, feeds != NULL);
}

static void
on_feed_chosen (GtkWindow *dialog, const char *path, gboolean option, GVariant *context)
{
  GtkWindow *window = gtk_window_get_transient_for (dialog);
  g_autoptr (GStrvBuilder) feeds = g_strv_builder_new ();

  if (ds_get_feeds (window) != NULL)
    g_strv_builder_addv (feeds, (const char **) ds_get_feeds (window));
  g_strv_builder_add (feeds, path);
  g_object_set_data_full (G_OBJECT (window), FEEDS_KEY, g_strv_builder_end (feeds),
                          (GDestroyNotify) g_strfreev);
  show_feeds (g_object_get_data (G_OBJECT (dialog), ROW_KEY));
}

static void
add_feed (DsFeedsRow *self)
{
  DsFileQuestion question = { _ ("Add Inputs"), .kind = _ ("NumPy Arrays"), .suffixes = { "npy", "npz" } };

  g_object_set_data (G_OBJECT (get_dialog (self)), ROW_KEY, self);
  ds_choose_file (get_dialog (self), &question, on_feed_chosen, NULL);
}

static void
forget_feeds (DsFeedsRow *self)
{
  ds_forget_feeds (gtk_window_get_transient_for (get_dialog (self)));
  show_feeds (self);
}

static void
ds_feeds_row_class_init (DsFeedsRowClass *klass)
{
}

static void
ds_feeds_row_init (DsFeedsRow *self)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Add File…"), "use-underline", TRUE,
                                    "valign", GTK_ALIGN_CENTER, NULL);

  self->forget_button = ds_icon_button_new ("edit-clear-symbolic", _ ("Use Seeded Inputs"));
  gtk_widget_set_valign (self->forget_button, GTK_ALIGN_CENTER);
  g_object_set (self, "use-markup", FALSE, "title", _ ("Inputs"), NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), self->forget_button);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), button);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (add_feed), self);
  g_signal_connect_swapped (self->forget_button, "clicked", G_CALLBACK (forget_feeds), self);

  /* Before the dialog is measured, and after it has got its parent. */
  g_signal_connect (self, "realize", G_CALLBACK (show_feeds), NULL);
}
