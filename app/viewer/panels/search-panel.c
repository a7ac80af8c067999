/* Search: an entry over a list of the nodes and tensors that match. Choosing one shows it in the graph. */
#include "panels/panels.h"

#include "panels/matches.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* In characters, of what comes before and after the word that tells a name from its neighbours. */
#define MAX_CONTEXT 90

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

  /* What is shown in place of a search, if anything. */
  char *list_title;
  GArray *listed;
  DsAnalysis *listed_in;
};

G_DEFINE_FINAL_TYPE (DsSearchPanel, ds_search_panel, DS_TYPE_PANEL)

static gboolean
has_query (DsSearchPanel *self)
{
  return self->listed != NULL || *gtk_editable_get_text (self->entry) != '\0';
}

static void
step (DsSearchPanel *self, gboolean forward)
{
  guint count = g_list_model_get_n_items (G_LIST_MODEL (self->matches));
  guint position = gtk_single_selection_get_selected (self->selection);

  self->wants_first = ds_matches_is_searching (self->matches);
  if (self->wants_first || count == 0 || !has_query (self))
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
  guint count = ds_matches_get_count (self->matches);
  g_autofree char *text = g_strdup_printf (ngettext ("%u match", "%u matches", count), count);
  g_autofree char *caption = self->listed ? g_strdup_printf ("%s · %u", self->list_title, count) : NULL;

  ds_label_set_text (self->count, caption            ? caption
                                  : has_query (self) ? text
                                                     : _ ("By name, operator, type, symbol or status"));
  gtk_widget_set_visible (self->results, has_query (self) && count > 0);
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
  if (self->listed != NULL)
    ds_matches_set (self->matches, analysis, self->listed);
  else
    ds_matches_search (self->matches, analysis,
                       &(DsQuery){ text, .include_nodes = TRUE, .order = DS_N_COLUMNS });
}

static void
forget_list (DsSearchPanel *self)
{
  g_clear_pointer (&self->list_title, g_free);
  g_clear_pointer (&self->listed, g_array_unref);
  g_clear_pointer (&self->listed_in, ds_analysis_unref);
}

static void
on_typed (DsSearchPanel *self)
{
  forget_list (self);
  ds_panel_queue_refresh (self);
}

void
ds_search_panel_list (DsSearchPanel *self, const char *title, GArray *matches)
{
  on_typed (self);
  self->list_title = g_strdup (title);
  self->listed = g_array_ref (matches);
  self->listed_in = ds_analysis_ref (ds_document_get_analysis (ds_panel_get_document (self)));
}

void
ds_search_panel_start (DsSearchPanel *self, const char *text)
{
  gtk_widget_show (GTK_WIDGET (self));
  if (text != NULL)
    ds_editable_replace_text (self->entry, text);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
close_search (GtkWidget *widget, const char *action, GVariant *target)
{
  gtk_widget_activate_action (widget, "win.focus-graph", NULL);
  gtk_widget_hide (widget);
  on_typed (DS_SEARCH_PANEL (widget));
}

static GtkWidget *
make_cell (int column)
{
  GtkWidget *cell = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_box_append (GTK_BOX (cell), ds_paragraph_new (NULL, NULL));
  gtk_box_append (GTK_BOX (cell), ds_line_new (NULL, "caption dim-label"));
  return cell;
}

static const char *
get_name (const DsMatch *match)
{
  return match == NULL ? ""
         : match->node ? ds_node_get_name (match->node)
                       : ds_tensor_get_name (match->tensor);
}

static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || (guchar) c >= 0x80;
}

/* Shows `name` with the first word in which it differs from `other` in bold, and cuts it elsewhere if it
 * must. */
static void
show_name (GtkWidget *label, const char *name, const char *other)
{
  const char *start = name, *end;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  while (*start != '\0' && *start == other[start - name])
    start++;
  for (end = start; is_in_word (*end);)
    end++;
  while (start > name && is_in_word (start[-1]))
    start--;

  if (g_utf8_strlen (name, start - name) > MAX_CONTEXT)
    {
      name = g_utf8_offset_to_pointer (start, -MAX_CONTEXT / 2);
      g_string_append (text, "…");
    }
  bold->start_index = text->len + (start - name);
  bold->end_index = g_string_append_len (text, name, end - name)->len;
  if (g_utf8_strlen (end, -1) > MAX_CONTEXT)
    {
      end = g_utf8_offset_to_pointer (end + strlen (end), -MAX_CONTEXT / 2);
      g_string_append (text, "…");
    }
  ds_label_set_text (label, g_string_append (text, end)->str);

  /* A name that shares nothing stands out by itself. */
  bold->end_index = start > name ? bold->end_index : 0;
  pango_attr_list_insert (attributes, bold);
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
}

static void
fill_cell (GtkWidget *cell, int column, DsMatches *matches, guint position)
{
  const DsMatch *match = ds_matches_get (matches, position);
  g_autofree char *detail = match->node ? g_strdup (ds_node_get_op (match->node))
                                        : ds_format_type (ds_matches_get_analysis (matches), match->tensor);

  show_name (gtk_widget_get_first_child (cell), get_name (match),
             get_name (ds_matches_get (matches, position > 0 ? position - 1 : 1)));
  ds_label_set_text (gtk_widget_get_last_child (cell), detail);
}

static void
ds_search_panel_finalize (GObject *object)
{
  forget_list (DS_SEARCH_PANEL (object));
  G_OBJECT_CLASS (ds_search_panel_parent_class)->finalize (object);
}

static void
ds_search_panel_class_init (DsSearchPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_search_panel_finalize;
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
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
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
