/* The way from the main graph to the subgraph that a canvas shows, as buttons that lead back. */
#include "panels/breadcrumb.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* Such as "Loop: body". */
static char *
name_graph (const DsGraph *graph)
{
  const DsNode *owner = ds_graph_get_owner (graph);
  const char *path = ds_graph_get_name (graph);
  const char *slash = strrchr (path, '/');

  if (owner == NULL)
    return g_strdup (_ ("Main Graph"));
  return g_strconcat (ds_node_get_op (owner), ": ", slash ? slash + 1 : path, NULL);
}

static GtkWidget *
crumb_new (const DsGraph *graph, guint levels_up)
{
  g_autofree char *name = name_graph (graph);
  GtkWidget *label = ds_line_new (name, levels_up == 0 ? "heading current-crumb" : NULL);
  GtkWidget *button;

  if (levels_up == 0)
    return label;
  button = g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "action-target",
                         g_variant_new_uint32 (levels_up), "action-name", "win.leave-subgraph", NULL);
  ds_set_accessible_name (button, name);
  return button;
}

void
ds_breadcrumb_fill (GtkBox *box, const DsGraph *graph)
{
  guint levels_up = 0;

  ds_box_clear (box);
  gtk_widget_set_visible (GTK_WIDGET (box), graph != NULL && ds_graph_get_owner (graph) != NULL);
  while (graph != NULL)
    {
      const DsNode *owner = ds_graph_get_owner (graph);

      gtk_box_prepend (box, crumb_new (graph, levels_up++));
      if (owner != NULL)
        gtk_box_prepend (box, ds_line_new ("›", "dim-label"));
      graph = owner ? ds_node_get_graph (owner) : NULL;
    }
}

const DsNode *
ds_breadcrumb_find_owner (const DsGraph *graph, guint levels)
{
  const DsNode *owner = ds_graph_get_owner (graph);

  for (guint level = 1; owner != NULL && level < levels; level++)
    owner = ds_graph_get_owner (ds_node_get_graph (owner));
  return owner;
}
