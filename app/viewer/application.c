/* The application: its command line, its style, and the actions that belong to no one window. */
#include "application.h"

#include "config.h"
#include "screenshot.h"
#include "settings.h"
#include "viewer-resources.h"
#include "window/window.h"

#include <glib/gi18n.h>

#define EXIT_FAILED 2

struct _DsApplication
{
  AdwApplication parent_instance;

  char **paths;
  char *edits;
  char *screenshot;
  int status;
};

G_DEFINE_FINAL_TYPE (DsApplication, ds_application, ADW_TYPE_APPLICATION)

static const GOptionEntry options[] = {
  { "edits", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Replay saved edits on each MODEL"), N_ ("FILE") },
  { "screenshot", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Save a picture of the window on MODEL, and quit"),
    N_ ("FILE.png") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version, and quit"), NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[MODEL…]") },
  { NULL },
};

static void
new_window (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_window_present_new (self, NULL);
}

static void
show_about (GSimpleAction *action, GVariant *target, gpointer self)
{
  adw_show_about_window (
      gtk_application_get_active_window (self), "application-name", "Dimscope", "application-icon", APP_ID,
      "version", PACKAGE_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
      _ ("See the shape of every tensor in an ONNX model, edit its dims, and export a model that runs."),
      NULL);
}

/* Each window may still ask about its edits. */
static void
close_windows (GSimpleAction *action, GVariant *target, gpointer self)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (self));

  for (GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
apply_style (void)
{
  g_autofree char *style = g_settings_get_string (ds_settings_get (), "style");
  AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;

  if (g_str_equal (style, "light"))
    scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
  else if (g_str_equal (style, "dark"))
    scheme = ADW_COLOR_SCHEME_FORCE_DARK;
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), scheme);
}

static void
set_accelerators (GtkApplication *self)
{
  static const char *const accelerators[][5] = {
    { "app.new-window", "<Control>n" },
    { "app.quit", "<Control>q" },
    { "window.close", "<Control>w" },
    { "win.open", "<Control>o" },
    { "win.reload", "<Control>r", "F5" },
    { "win.export", "<Control>e" },
    { "win.run", "<Control><Shift>r" },
    { "win.save-edits", "<Control>s" },
    { "win.search", "<Control>f" },
    { "win.back", "<Alt>Left", "Back" },
    { "win.forward", "<Alt>Right", "Forward" },
    { "win.step-problem(1)", "F8" },
    { "win.step-problem(-1)", "<Shift>F8" },
    { "win.sidebar", "F9" },
    { "win.table", "<Control>t" },
    { "win.show-page::details", "<Alt>1" },
    { "win.show-page::problems", "<Alt>2" },
    { "win.show-page::sizes", "<Alt>3" },
    { "win.show-page::edits", "<Alt>4" },
    { "win.zoom::in", "<Control>plus", "<Control>equal", "<Control>KP_Add" },
    { "win.zoom::out", "<Control>minus", "<Control>KP_Subtract" },
    { "win.zoom::fit", "<Control>0" },
    { "win.zoom::natural", "<Control>1" },
    { "win.show-shortcuts", "<Control>question" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (self, accelerators[i][0], &accelerators[i][1]);
}

static void
ds_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window },
    { "about", show_about },
    { "quit", close_windows },
  };
  g_autoptr (GAction) style = g_settings_create_action (ds_settings_get (), "style");

  G_APPLICATION_CLASS (ds_application_parent_class)->startup (application);

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions), application);
  g_action_map_add_action (G_ACTION_MAP (application), style);
  set_accelerators (GTK_APPLICATION (application));
  gtk_window_set_default_icon_name (APP_ID);

  g_signal_connect (ds_settings_get (), "changed::style", G_CALLBACK (apply_style), NULL);
  apply_style ();
}

static DsWindow *
present (DsApplication *self, const char *path)
{
  DsWindow *window = ds_window_present_new (GTK_APPLICATION (self), path);

  if (self->edits != NULL)
    ds_document_load_edits (ds_window_get_document (window), self->edits);
  return window;
}

static void
ds_application_activate (GApplication *application)
{
  DsApplication *self = DS_APPLICATION (application);

  if (self->screenshot != NULL)
    {
      /* Never applied, so that a script's screenshots leave the user's settings alone. */
      g_settings_delay (ds_settings_get ());
      self->status = EXIT_FAILED;
      ds_screenshot_take (present (self, self->paths ? self->paths[0] : NULL), self->screenshot,
                          &self->status);
    }
  else if (self->paths == NULL)
    present (self, NULL);
  else
    for (char **path = self->paths; *path != NULL; path++)
      present (self, *path);
}

static int
refuse (const char *reason)
{
  g_printerr ("%s\n", reason);
  return EXIT_FAILED;
}

static int
ds_application_handle_local_options (GApplication *application, GVariantDict *given)
{
  DsApplication *self = DS_APPLICATION (application);

  if (g_variant_dict_contains (given, "version"))
    {
      g_print ("dimscope %s\n", PACKAGE_VERSION);
      return 0;
    }

  g_variant_dict_lookup (given, G_OPTION_REMAINING, "^aay", &self->paths);
  g_variant_dict_lookup (given, "screenshot", "^ay", &self->screenshot);
  g_variant_dict_lookup (given, "edits", "^ay", &self->edits);
  if (self->edits != NULL && self->paths == NULL)
    return refuse (_ ("--edits needs a model."));
  if (self->screenshot != NULL && self->paths != NULL && g_strv_length (self->paths) > 1)
    return refuse (_ ("--screenshot takes one model."));
  if (!gtk_init_check ())
    return refuse (
        _ ("There is no display to open a window on. Without one, use “dimscope-cli infer MODEL”."));
  return -1;
}

int
ds_application_get_status (DsApplication *self)
{
  return self->status;
}

DsApplication *
ds_application_new (void)
{
  /* Not unique, because standard input and pipes can be read only by the process that was given them. */
  return g_object_new (DS_TYPE_APPLICATION, "application-id", APP_ID, "flags", G_APPLICATION_NON_UNIQUE,
                       NULL);
}

static void
ds_application_finalize (GObject *object)
{
  g_strfreev (DS_APPLICATION (object)->paths);
  g_free (DS_APPLICATION (object)->edits);
  g_free (DS_APPLICATION (object)->screenshot);
  G_OBJECT_CLASS (ds_application_parent_class)->finalize (object);
}

static void
ds_application_class_init (DsApplicationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ds_application_finalize;
  G_APPLICATION_CLASS (klass)->handle_local_options = ds_application_handle_local_options;
  G_APPLICATION_CLASS (klass)->startup = ds_application_startup;
  G_APPLICATION_CLASS (klass)->activate = ds_application_activate;
  ds_viewer_register_resource ();
}

static void
ds_application_init (DsApplication *self)
{
  g_set_application_name ("Dimscope");
  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_summary (
      G_APPLICATION (self),
      _ ("Shows the shape of every tensor in an ONNX model. A MODEL of - is standard input."));
}
