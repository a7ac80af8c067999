/* What an empty window shows: ways to open a model, the example, and the recent files. */
#include "panels/welcome-page.h"

#include "panels/panel.h"
#include "settings.h"
#include "widgets/section.h"
#include "widgets/text.h"

struct _DsWelcomePage
{
  AdwBin parent_instance;

  DsSection *recent;
};

G_DEFINE_FINAL_TYPE (DsWelcomePage, ds_welcome_page, ADW_TYPE_BIN)

static GtkWidget *
make_recent_row (gpointer paths, guint index)
{
  const char *path = ((char **) paths)[index];
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *place = g_filename_display_name (folder);
  GtkWidget *row =
      ds_row_new (NULL, NULL, ds_line_new (name, NULL), ds_line_new (place, "caption dim-label"), NULL);

  return ds_row_link (row, "win.open-path", g_variant_new_bytestring (path));
}

static void
refresh_recent (DsWelcomePage *self)
{
  char **paths = ds_settings_list_recent ();

  ds_section_fill (self->recent, g_strv_length (paths), make_recent_row, paths, (GDestroyNotify) g_strfreev);
}

static void
ds_welcome_page_class_init (DsWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/welcome-page"));
  gtk_widget_class_bind_template_child (widget_class, DsWelcomePage, recent);
}

static void
ds_welcome_page_init (DsWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (ds_settings_get (), "changed::recent-files", G_CALLBACK (refresh_recent), self,
                           G_CONNECT_SWAPPED);
  refresh_recent (self);
}
