/* Lists the nodes of one operator, or the tensors of a series, in the search pane. */
#include "window/window-private.h"

#include "document/query.h"
#include "panels/operator-counts.h"

#include <glib/gi18n.h>

static void
show_list (DsWindow *self, const char *title, GArray *matches)
{
  g_action_group_activate_action (G_ACTION_GROUP (self), "search-for", g_variant_new_string (""));
  ds_search_panel_list (DS_SEARCH_PANEL (adw_bin_get_child (self->search_slot)), title, matches);
}

/* Among the nodes that Details counts: those of the selected box, of a subgraph, or of the whole model. */
static void
list_operator (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsNode *sample = ds_window_find_node (self, g_variant_get_uint32 (target));
  const DsGraph *graph = ds_canvas_get_graph (self->canvas);
  const char *place =
      ds_graph_get_owner (graph) ? ds_graph_get_name (graph) : ds_document_get_name (self->document);
  g_autoptr (GPtrArray) group = ds_canvas_list_selected_group (self->canvas, &place);
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (DsMatch));
  g_autofree char *title = NULL;
  guint count = group ? group->len : 0;
  const DsNode *const *nodes =
      group ? (const DsNode *const *) group->pdata
      : ds_graph_get_owner (graph)
          ? ds_graph_get_nodes (graph, &count)
          : ds_model_get_nodes (ds_analysis_get_model (ds_document_get_analysis (self->document)), &count);

  if (sample == NULL)
    return;
  for (guint i = 0; i < count; i++)
    if (ds_nodes_share_operator (nodes[i], sample))
      g_array_append_vals (matches, &(DsMatch){ .node = nodes[i] }, 1);
  /* Translators: an operator, then a model or a part of it. */
  title = g_strdup_printf (_ ("%s in %s"), ds_node_get_op (sample), place);
  show_list (self, title, matches);
}

static void
list_tensors (GSimpleAction *action, GVariant *target, gpointer self)
{
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (DsMatch));
  g_autoptr (GVariantIter) ids = NULL;
  const char *title;
  guint id;

  g_variant_get (target, "(&sau)", &title, &ids);
  while (g_variant_iter_next (ids, "u", &id))
    if (ds_window_find_tensor (self, id) != NULL)
      g_array_append_vals (matches, &(DsMatch){ .tensor = ds_window_find_tensor (self, id) }, 1);
  show_list (self, title, matches);
}

void
ds_window_set_up_listing (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "list-operator", list_operator, "u" },
    { "list-tensors", list_tensors, "(sau)" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
