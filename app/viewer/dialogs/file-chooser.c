/* Asks the user for a file, with the desktop's own chooser. */
#include "dialogs/file-chooser.h"

#include "dialogs/message.h"

#include <glib/gi18n.h>

#define SECONDS_TO_LINGER 10
#define CHOOSER_KEY "file-chooser"
#define OPTION "option"

typedef struct
{
  GtkWindow *parent;
  GtkFileChooserNative *chooser;
  DsFileAnswerFunc answer;
  GVariant *context;
  gboolean has_option;
} Pending;

static gboolean
destroy_chooser (gpointer chooser)
{
  gtk_native_dialog_destroy (chooser);
  g_object_unref (chooser);
  return G_SOURCE_REMOVE;
}

/* Later versions of GTK crash if a chooser dies while it is still looking up its folder, so it lingers. */
static void
pending_free (Pending *pending)
{
  g_signal_handlers_disconnect_by_data (pending->chooser, pending);
  gtk_native_dialog_hide (GTK_NATIVE_DIALOG (pending->chooser));
  g_timeout_add_seconds (SECONDS_TO_LINGER, destroy_chooser, pending->chooser);
  g_clear_pointer (&pending->context, g_variant_unref);
  g_free (pending);
}

static void
on_response (GtkFileChooser *chooser, int response, Pending *pending)
{
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;
  gboolean option =
      pending->has_option && g_strcmp0 (gtk_file_chooser_get_choice (chooser, OPTION), "true") == 0;
  const char *path = file ? ds_get_local_path (pending->parent, file) : NULL;

  g_object_steal_data (G_OBJECT (pending->parent), CHOOSER_KEY);
  if (path != NULL)
    pending->answer (pending->parent, path, option, pending->context);
  pending_free (pending);
}

const char *
ds_get_local_path (GtkWindow *parent, GFile *file)
{
  const char *path = g_file_peek_path (file);

  if (path == NULL)
    {
      g_autofree char *name = g_file_get_parse_name (file);

      ds_message_show (parent, _ ("The File Is Not on This Computer"), name);
    }
  return path;
}

static void
add_filters (GtkFileChooser *chooser, const DsFileQuestion *question)
{
  g_autoptr (GtkFileFilter) some = gtk_file_filter_new ();
  g_autoptr (GtkFileFilter) all = gtk_file_filter_new ();

  gtk_file_filter_set_name (some, question->kind);
  for (const char *const *suffix = question->suffixes; *suffix != NULL; suffix++)
    gtk_file_filter_add_suffix (some, *suffix);
  gtk_file_filter_set_name (all, _ ("All Files"));
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (chooser, some);
  gtk_file_chooser_add_filter (chooser, all);
}

void
ds_choose_file (GtkWindow *parent, const DsFileQuestion *question, DsFileAnswerFunc answer, GVariant *context)
{
  GtkFileChooserAction action = question->name ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN;
  GtkFileChooserNative *native = gtk_file_chooser_native_new (question->title, parent, action, NULL, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (native);
  Pending *pending = g_new (Pending, 1);

  *pending = (Pending){ parent, native, answer, context ? g_variant_ref_sink (context) : NULL,
                        question->option != NULL };
  if (question->kind != NULL)
    add_filters (chooser, question);
  if (question->beside != NULL)
    {
      g_autoptr (GFile) file = g_file_new_for_path (question->beside);
      g_autoptr (GFile) folder = g_file_get_parent (file);

      gtk_file_chooser_set_current_folder (chooser, folder, NULL);
    }
  if (question->name != NULL)
    gtk_file_chooser_set_current_name (chooser, question->name);
  if (question->option != NULL)
    gtk_file_chooser_add_choice (chooser, OPTION, question->option, NULL, NULL);

  /* GTK does not keep a native dialog alive, so its parent does. */
  g_object_set_data_full (G_OBJECT (parent), CHOOSER_KEY, pending, (GDestroyNotify) pending_free);
  g_signal_connect (native, "response", G_CALLBACK (on_response), pending);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (native), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (native));
}
