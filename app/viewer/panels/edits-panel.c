/* The list of edits, where each can be removed, and the constants that they rewrote. */
#include "panels/panels.h"

#include "panels/rows.h"
#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* One edit may name hundreds of inputs. */
#define MAX_LINES 3

struct _DsEditsPanel
{
  DsPanel parent_instance;

  DsSection *edits;
  DsSection *settled;
  DsSection *proved;
  DsSection *rewrites;
};

G_DEFINE_FINAL_TYPE (DsEditsPanel, ds_edits_panel, DS_TYPE_PANEL)

static GtkWidget *
make_edit_row (gpointer edits, guint index)
{
  DsEditKind kind;
  const char *text = ds_edits_get (edits, index, &kind);
  g_autofree char *description = ds_edit_kind_format_label (kind, text);
  GtkWidget *label = ds_paragraph_new (description, NULL);
  GtkWidget *remove = ds_icon_button_new ("edit-delete-symbolic", _ ("Remove Edit"));

  gtk_actionable_set_action_target (GTK_ACTIONABLE (remove), "u", index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (remove), "win.remove-edit");
  g_object_set (label, "lines", MAX_LINES, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  return ds_row_new (NULL, remove, label, NULL);
}

static void
ds_edits_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsEditsPanel *self = DS_EDITS_PANEL (panel);
  DsEdits *edits = ds_edits_copy (ds_document_get_edits (ds_panel_get_document (self)));
  char **rewrites = g_strdupv ((char **) ds_analysis_get_rewrites (analysis));
  g_autofree char *n_rewrites = g_strdup_printf ("%'u", rewrites ? g_strv_length (rewrites) : 0);

  ds_section_fill (self->edits, ds_edits_get_count (edits), make_edit_row, edits,
                   (GDestroyNotify) ds_edits_free);
  ds_section_fill_decisions (self->settled, analysis, DS_DECISION_SETTLED);
  ds_section_fill_decisions (self->proved, analysis, DS_DECISION_PROVED);
  ds_section_fill_sentences (self->rewrites, rewrites);
  g_object_set (self->rewrites, "summary", n_rewrites, NULL);
}

static void
ds_edits_panel_class_init (DsEditsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_edits_panel_refresh;
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/edits-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsEditsPanel, edits);
  gtk_widget_class_bind_template_child (widget_class, DsEditsPanel, settled);
  gtk_widget_class_bind_template_child (widget_class, DsEditsPanel, proved);
  gtk_widget_class_bind_template_child (widget_class, DsEditsPanel, rewrites);
}

static void
ds_edits_panel_init (DsEditsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
