/* Search: an entry over a list of the nodes and tensors that match. Choosing one shows it in the graph. */
#include "panels/panels.h"

#include "panels/matches.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

struct _DsSearchPanel
{
  DsPanel parent_instance;

  DsMatches *matches;
  GtkSingleSelection *selection;
  GtkEditable *entry;
  GtkWidget *count;
  GtkWidget *results;
  GtkListView *list;

  gboolean wants_first; /* Enter came before the results */
};

G_DEFINE_FINAL_TYPE (DsSearchPanel, ds_search_panel, DS_TYPE_PANEL)

static guint
count_matches (DsSearchPanel *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->matches));
}

static gboolean
has_text (DsSearchPanel *self)
{
  return *gtk_editable_get_text (self->entry) != '\0';
}

static void
step (DsSearchPanel *self, gboolean forward)
{
  guint count = count_matches (self);
  guint position = gtk_single_selection_get_selected (self->selection);

  self->wants_first = ds_matches_is_searching (self->matches);
  if (self->wants_first || count == 0 || !has_text (self))
    return;

  if (position >= count)
    position = forward ? 0 : count - 1;
  else
    position = (position + (forward ? 1 : count - 1)) % count;
  gtk_single_selection_set_selected (self->selection, position);
  gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
}

static void
show_next (DsSearchPanel *self)
{
  step (self, TRUE);
}

static void
show_previous (DsSearchPanel *self)
{
  step (self, FALSE);
}

static gboolean
on_entry_key (DsSearchPanel *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Down)
    show_next (self);
  else if (key == GDK_KEY_Up || (key == GDK_KEY_Return && modifiers & GDK_SHIFT_MASK))
    show_previous (self);
  else if (key == GDK_KEY_Escape)
    gtk_widget_activate_action (GTK_WIDGET (self), "search.close", NULL);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_selected (DsSearchPanel *self)
{
  ds_matches_show (self->matches, gtk_single_selection_get_selected (self->selection), GTK_WIDGET (self));
}

static void
on_matches_updated (DsSearchPanel *self)
{
  guint count = count_matches (self);
  g_autofree char *text = g_strdup_printf (ngettext ("%u match", "%u matches", count), count);

  ds_label_set_text (self->count, has_text (self) ? text : _ ("By name, operator, type, symbol or status"));
  gtk_widget_set_visible (self->results, has_text (self) && count > 0);
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  if (count > 0)
    gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", 0);
  if (self->wants_first)
    show_next (self);
}

static void
ds_search_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsSearchPanel *self = DS_SEARCH_PANEL (panel);
  g_autofree char *text = g_strdup (gtk_editable_get_text (self->entry));

  self->wants_first = FALSE;
  ds_matches_search (self->matches, analysis,
                     &(DsQuery){ text, .include_nodes = TRUE, .order = DS_N_COLUMNS });
}

void
ds_search_panel_start (DsSearchPanel *self, const char *text)
{
  gtk_widget_show (GTK_WIDGET (self));
  if (text != NULL)
    gtk_editable_set_text (self->entry, text);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
close_search (GtkWidget *widget, const char *action, GVariant *target)
{
  gtk_widget_activate_action (widget, "win.focus-graph", NULL);
  gtk_widget_hide (widget);
}

static GtkWidget *
make_cell (int column)
{
  GtkWidget *cell = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *name = ds_paragraph_new (NULL, NULL);

  g_object_set (name, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  gtk_box_append (GTK_BOX (cell), name);
  gtk_box_append (GTK_BOX (cell), ds_line_new (NULL, "caption dim-label"));
  return cell;
}

static void
fill_cell (GtkWidget *cell, int column, const DsAnalysis *analysis, const DsMatch *match)
{
  const DsNode *node = match->node;
  g_autofree char *detail =
      node ? g_strdup (ds_node_get_op (node)) : ds_format_type (analysis, match->tensor);

  ds_label_set_text (gtk_widget_get_first_child (cell),
                     node ? ds_node_get_name (node) : ds_tensor_get_name (match->tensor));
  ds_label_set_text (gtk_widget_get_last_child (cell), detail);
}

static void
ds_search_panel_class_init (DsSearchPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_search_panel_refresh;
  gtk_widget_class_install_action (widget_class, "search.close", NULL, close_search);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "search.close", NULL);

  g_type_ensure (DS_TYPE_MATCHES);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/search-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsSearchPanel, matches);
  gtk_widget_class_bind_template_child (widget_class, DsSearchPanel, selection);
  gtk_widget_class_bind_template_child (widget_class, DsSearchPanel, entry);
  gtk_widget_class_bind_template_child (widget_class, DsSearchPanel, count);
  gtk_widget_class_bind_template_child (widget_class, DsSearchPanel, results);
  gtk_widget_class_bind_template_child (widget_class, DsSearchPanel, list);
  gtk_widget_class_bind_template_callback (widget_class, ds_panel_queue_refresh);
  gtk_widget_class_bind_template_callback (widget_class, show_next);
  gtk_widget_class_bind_template_callback (widget_class, show_previous);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_key);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_matches_updated);
}

static void
ds_search_panel_init (DsSearchPanel *self)
{
  static const DsCellType cell_type = { make_cell, fill_cell };
  g_autoptr (GtkListItemFactory) factory = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
  factory = ds_matches_new_factory (self->matches, &cell_type, 0);
  gtk_list_view_set_factory (self->list, factory);
}
