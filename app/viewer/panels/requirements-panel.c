/* What the inputs must satisfy for the model to run, and what the formulas take for granted. */
#include "panels/panels.h"

#include "panels/rows.h"
#include "widgets/section.h"

struct _DsRequirementsPanel
{
  DsPanel parent_instance;

  DsSection *requirements;
  DsSection *assumptions;
  GtkWidget *assume_button;
};

G_DEFINE_FINAL_TYPE (DsRequirementsPanel, ds_requirements_panel, DS_TYPE_PANEL)

static void
ds_requirements_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsRequirementsPanel *self = DS_REQUIREMENTS_PANEL (panel);
  guint count;

  ds_analysis_get_requirements (analysis, &count);
  ds_section_fill (self->requirements, count, ds_requirement_row_new, analysis, NULL);
  ds_analysis_get_assumptions (analysis, &count);
  ds_section_fill (self->assumptions, count, ds_assumption_row_new, analysis, NULL);
  ds_analysis_get_symbols (analysis, &count);
  gtk_widget_set_visible (self->assume_button, count > 0);
}

static void
ds_requirements_panel_class_init (DsRequirementsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_requirements_panel_refresh;
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/requirements-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsRequirementsPanel, requirements);
  gtk_widget_class_bind_template_child (widget_class, DsRequirementsPanel, assumptions);
  gtk_widget_class_bind_template_child (widget_class, DsRequirementsPanel, assume_button);
}

static void
ds_requirements_panel_init (DsRequirementsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
