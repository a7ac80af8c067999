/* Opens the comparison of the window's model, as edited, with another file or with itself as it was opened.
 */
#include "window/window-private.h"

#include "compare/comparison-window.h"

#include <glib/gi18n.h>

static char *
name_current (DsWindow *self)
{
  const char *name = ds_document_get_name (self->document);

  return ds_edits_get_count (ds_document_get_edits (self->document)) > 0
             ? g_strdup_printf (_ ("%s, edited"), name)
             : g_strdup (name);
}

static void
on_other_chosen (GtkWindow *window, const char *path, gboolean option, GVariant *context)
{
  DsWindow *self = DS_WINDOW (window);
  g_autofree char *name = name_current (self);
  g_autofree char *other_name = g_filename_display_basename (path);

  ds_comparison_window_present (window, (DsComparand[]){ { name, ds_document_get_analysis (self->document) },
                                                         { other_name, .path = (char *) path } });
}

static void
compare_with_file (GSimpleAction *action, GVariant *target, gpointer self)
{
  ds_window_choose_model (self, _ ("Compare With"), on_other_chosen);
}

static void
compare_with_original (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  g_autofree char *name = name_current (self);

  ds_comparison_window_present (GTK_WINDOW (self),
                                (DsComparand[]){ { (char *) ds_document_get_name (self->document),
                                                   .model = ds_document_get_model (self->document) },
                                                 { name, ds_document_get_analysis (self->document) } });
}

void
ds_window_set_up_comparing (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "compare", compare_with_file },
    { "compare-original", compare_with_original },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
