/* The inspector: a heading and the details of whatever the canvas has selected. */
#include "panels/panels.h"

#include "panels/details.h"
#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

struct _DsInspector
{
  DsPanel parent_instance;

  GtkScrolledWindow *scroller;
  GtkWidget *page;
  GtkBox *heading;
  GtkMenuButton *menu_button;
  GtkBox *sections;

  DsCanvas *canvas;
};

G_DEFINE_FINAL_TYPE (DsInspector, ds_inspector, DS_TYPE_PANEL)

static void
set_heading (DsInspector *self, const char *title, const char *subtitle)
{
  GtkWidget *labels[] = { ds_paragraph_new (title, "title-4"), ds_paragraph_new (subtitle, "dim-label") };

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      gtk_label_set_selectable (GTK_LABEL (labels[i]), TRUE);
      gtk_box_append (self->heading, labels[i]);
    }
}

static void
set_heading_with_count (DsInspector *self, const char *title, guint nodes)
{
  g_autofree char *subtitle = g_strdup_printf (ngettext ("%u node", "%u nodes", nodes), nodes);

  set_heading (self, title, subtitle);
}

static void
show_node (DsInspector *self, const DsAnalysis *analysis, const DsNode *node)
{
  set_heading (self, ds_node_get_op (node), ds_node_get_name (node));
  gtk_box_append (self->heading, ds_paragraph_new (ds_node_get_domain (node), "caption dim-label"));
  ds_add_node_details (self->sections, analysis, node);
}

static void
show_tensor (DsInspector *self, const DsAnalysis *analysis, const DsTensor *tensor)
{
  static const char *const roles[] = {
    [DS_ROLE_COMPUTED] = N_ ("Tensor"),
    [DS_ROLE_INPUT] = N_ ("Input"),
    [DS_ROLE_DEFAULT] = N_ ("Input with a default"),
    [DS_ROLE_CONSTANT] = N_ ("Constant"),
    [DS_ROLE_UNDEFINED] = N_ ("Used, but defined nowhere"),
  };
  g_autoptr (GPtrArray) bundle = ds_canvas_list_selected_bundle (self->canvas);

  set_heading (self, ds_tensor_get_name (tensor), _ (roles[ds_tensor_get_role (tensor)]));
  ds_add_tensor_details (self->sections, analysis, tensor, bundle);
}

static void
show_graph (DsInspector *self, const DsAnalysis *analysis, const DsGraph *graph)
{
  guint count;

  ds_graph_get_nodes (graph, &count);
  if (ds_graph_get_owner (graph) == NULL)
    {
      set_heading (self, ds_document_get_name (ds_panel_get_document (self)), _ ("Model"));
      ds_add_model_details (self->sections, analysis);
    }
  else
    {
      set_heading_with_count (self, ds_graph_get_name (graph), count);
      ds_add_graph_details (self->sections, analysis, graph);
    }
}

static void
ds_inspector_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsInspector *self = DS_INSPECTOR (panel);
  const DsNode *node = ds_canvas_get_selected_node (self->canvas);
  const DsTensor *tensor = ds_canvas_get_selected_tensor (self->canvas);
  const char *title = NULL;
  g_autoptr (GPtrArray) group = ds_canvas_list_selected_group (self->canvas, &title);

  ds_box_clear (self->heading);
  ds_box_clear (self->sections);
  gtk_widget_set_visible (GTK_WIDGET (self->menu_button), node || tensor || group);

  if (node != NULL)
    show_node (self, analysis, node);
  else if (tensor != NULL)
    show_tensor (self, analysis, tensor);
  else if (group != NULL)
    {
      set_heading_with_count (self, title, group->len);
      ds_add_group_details (self->sections, analysis, group);
    }
  else
    show_graph (self, analysis, ds_canvas_get_graph (self->canvas));
}

static void
on_subject_changed (DsInspector *self)
{
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  ds_panel_queue_refresh (self);
}

void
ds_inspector_follow (DsInspector *self, DsCanvas *canvas, GMenuModel *node_menu)
{
  self->canvas = canvas;
  g_signal_connect_object (canvas, "selection-changed", G_CALLBACK (on_subject_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (canvas, "graph-changed", G_CALLBACK (on_subject_changed), self, G_CONNECT_SWAPPED);
  gtk_menu_button_set_menu_model (self->menu_button, node_menu);
}

static void
copy_details (GtkWidget *widget, const char *action, GVariant *target)
{
  ds_copy_widget_text (DS_INSPECTOR (widget)->page);
}

static void
ds_inspector_class_init (DsInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_inspector_refresh;
  gtk_widget_class_install_action (widget_class, "inspector.copy", NULL, copy_details);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/inspector"));
  gtk_widget_class_bind_template_child (widget_class, DsInspector, scroller);
  gtk_widget_class_bind_template_child (widget_class, DsInspector, page);
  gtk_widget_class_bind_template_child (widget_class, DsInspector, heading);
  gtk_widget_class_bind_template_child (widget_class, DsInspector, menu_button);
  gtk_widget_class_bind_template_child (widget_class, DsInspector, sections);
}

static void
ds_inspector_init (DsInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
