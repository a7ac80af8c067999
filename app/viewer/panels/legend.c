/* The legend: each status that occurs, with its line and its count. A click lists its tensors. */
#include "panels/panels.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

#define N_STATUSES (DS_STATUS_CONFLICT + 1)

struct _DsLegend
{
  DsPanel parent_instance;

  GtkWidget *buttons[N_STATUSES];
  GtkWidget *counts[N_STATUSES];
};

G_DEFINE_FINAL_TYPE (DsLegend, ds_legend, DS_TYPE_PANEL)

static const char *const meanings[N_STATUSES] = {
  [DS_STATUS_STATIC] = N_ ("Every dim is a number"),
  [DS_STATUS_SYMBOLIC] = N_ ("Every dim is a formula of the input dims"),
  [DS_STATUS_DATA_DEPENDENT] = N_ ("A dim depends on the contents of a tensor"),
  [DS_STATUS_UNKNOWN] = N_ ("The type, the rank or a dim was lost"),
  [DS_STATUS_CONFLICT] = N_ ("The node that produces it cannot run on its inputs"),
};

static void
ds_legend_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsLegend *self = DS_LEGEND (panel);

  for (DsStatus status = 0; status < N_STATUSES; status++)
    {
      guint count = ds_analysis_count (analysis, status);

      /* Errors are counted elsewhere by their causes, so this count says what it is of. */
      g_autofree char *number = g_strdup_printf (
          status == DS_STATUS_CONFLICT ? ngettext ("%'u tensor", "%'u tensors", count) : "%'u", count);
      g_autofree char *name = g_strdup_printf ("%s %s", ds_status_get_label (status), number);

      ds_label_set_text (self->counts[status], number);
      ds_set_accessible_name (self->buttons[status], name);
      gtk_widget_set_visible (self->buttons[status], count > 0);
    }
}

static GtkWidget *
button_new (DsStatus status, GtkWidget *count)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *label = ds_line_new (ds_status_get_label (status), NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, "visible", FALSE,
                                    "tooltip-text", _ (meanings[status]), NULL);

  gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_END);
  gtk_box_append (box, ds_swatch_new (status));
  gtk_box_append (box, label);
  gtk_box_append (box, count);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", ds_status_get_label (status));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.search-for");
  return button;
}

static void
ds_legend_class_init (DsLegendClass *klass)
{
  DS_PANEL_CLASS (klass)->refresh = ds_legend_refresh;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "legend");
}

static void
ds_legend_init (DsLegend *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  for (DsStatus status = 0; status < N_STATUSES; status++)
    {
      self->counts[status] = gtk_label_new (NULL);
      gtk_widget_add_css_class (self->counts[status], "count");
      self->buttons[status] = button_new (status, self->counts[status]);
      gtk_box_append (GTK_BOX (box), self->buttons[status]);
    }

  /* A status that appears must not make a narrow window grow. */
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                                   GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, NULL));
}
