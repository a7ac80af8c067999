/* The base of the widgets that show a document. */
#include "panels/panel.h"

typedef struct
{
  DsDocument *document;
  DsAnalysis *analysis;
  gboolean stale;
  guint idle;
} DsPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (DsPanel, ds_panel, ADW_TYPE_BIN)

enum
{
  PROP_DOCUMENT = 1
};

DsDocument *
ds_panel_get_document (gpointer self)
{
  return ((DsPanelPrivate *) ds_panel_get_instance_private (self))->document;
}

DsAnalysis *
ds_panel_get_analysis (gpointer self)
{
  return ((DsPanelPrivate *) ds_panel_get_instance_private (self))->analysis;
}

gboolean
ds_panel_is_stale (gpointer self)
{
  return ((DsPanelPrivate *) ds_panel_get_instance_private (self))->stale;
}

/* The way down from `root` to the widget that has the focus, as the index of each child. It is empty if the
 * focus is elsewhere. */
static GArray *
trace_focus (GtkWidget *root)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (guint));

  for (GtkWidget *child = gtk_widget_get_focus_child (root); child;
       child = gtk_widget_get_focus_child (child))
    {
      guint index = 0;

      for (GtkWidget *other = child; (other = gtk_widget_get_prev_sibling (other)) != NULL;)
        index++;
      g_array_append_val (path, index);
    }
  return path;
}

/* Gives the focus to what now stands at the end of `path`, or as near to it as possible. */
static gboolean
restore_focus (GtkWidget *widget, const guint *path, guint length)
{
  GtkWidget *child = length > 0 ? gtk_widget_get_first_child (widget) : NULL;

  if (!gtk_widget_get_visible (widget))
    return FALSE;
  for (guint i = 0; child != NULL && i < path[0] && gtk_widget_get_next_sibling (child) != NULL; i++)
    child = gtk_widget_get_next_sibling (child);
  if (child != NULL && restore_focus (child, path + 1, length - 1))
    return TRUE;
  if (!gtk_widget_get_focusable (widget) || !gtk_widget_is_sensitive (widget))
    return FALSE;

  /* A label that grabs the focus selects its text and, in GTK 4.8, takes it that some widget had the focus.
   */
  gtk_root_set_focus (gtk_widget_get_root (widget), widget);
  return TRUE;
}

static gboolean
holds_focus (GtkWidget *widget)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  return focus != NULL && gtk_widget_is_ancestor (focus, widget);
}

static void
refresh (gpointer self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private (self);
  DsAnalysis *analysis = ds_document_get_analysis (priv->document);
  g_autoptr (DsAnalysis) before = priv->analysis;
  g_autoptr (GArray) focus = trace_focus (self);

  priv->idle = 0;
  priv->stale = FALSE;
  priv->analysis = analysis ? ds_analysis_ref (analysis) : NULL;
  if (analysis != NULL)
    DS_PANEL_GET_CLASS (self)->refresh (self, analysis);

  /* Rows are made anew, which must not cost a user of the keyboard their place. */
  if (focus->len > 0 && gtk_widget_get_mapped (self) && !holds_focus (self))
    restore_focus (self, (const guint *) focus->data, focus->len);
}

void
ds_panel_queue_refresh (gpointer self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private (self);

  priv->stale = TRUE;
  if (priv->idle != 0 || !gtk_widget_get_mapped (self))
    return;

  /* Ahead of input, so that no click reaches a row of the earlier analysis. */
  priv->idle = g_idle_add_once (refresh, self);
  g_source_set_priority (g_main_context_find_source_by_id (NULL, priv->idle), G_PRIORITY_HIGH);
}

static void
follow_document (gpointer object, DsDocument *document)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private (object);

  g_set_object (&priv->document, document);
  g_signal_connect_object (priv->document, "changed", G_CALLBACK (ds_panel_queue_refresh), object,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (priv->document, "ran", G_CALLBACK (ds_panel_queue_refresh), object,
                           G_CONNECT_SWAPPED);
  /* A control that asked for a refused edit must go back to the value that holds. */
  g_signal_connect_object (priv->document, "failed", G_CALLBACK (ds_panel_queue_refresh), object,
                           G_CONNECT_SWAPPED);
  ds_panel_queue_refresh (object);
}

static void
ds_panel_map (GtkWidget *widget)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private (DS_PANEL (widget));

  if (priv->document == NULL)
    follow_document (widget, ds_panel_get_document (
                                 gtk_widget_get_ancestor (gtk_widget_get_parent (widget), DS_TYPE_PANEL)));
  GTK_WIDGET_CLASS (ds_panel_parent_class)->map (widget);
  if (priv->stale)
    ds_panel_queue_refresh (widget);
}

static void
ds_panel_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  follow_document (object, g_value_get_object (value));
}

static void
ds_panel_dispose (GObject *object)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private (DS_PANEL (object));

  g_clear_handle_id (&priv->idle, g_source_remove);
  G_OBJECT_CLASS (ds_panel_parent_class)->dispose (object);
  g_clear_pointer (&priv->analysis, ds_analysis_unref);
  g_clear_object (&priv->document);
}

static void
ds_panel_class_init (DsPanelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = ds_panel_set_property;
  object_class->dispose = ds_panel_dispose;
  GTK_WIDGET_CLASS (klass)->map = ds_panel_map;
  g_object_class_install_property (object_class, PROP_DOCUMENT,
                                   g_param_spec_object ("document", NULL, NULL, DS_TYPE_DOCUMENT,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
ds_panel_init (DsPanel *self)
{
}
