/* The problems of an analysis, worst first, each with its fix. */
#include "panels/panels.h"

#include "panels/rows.h"
#include "widgets/section.h"

/* F8 can step through more problems than it is quick to make rows for at once. */
#define MAX_MARKED_ROW 200

struct _DsProblemsPanel
{
  DsPanel parent_instance;

  DsSection *problems;
  int marked;
};

G_DEFINE_FINAL_TYPE (DsProblemsPanel, ds_problems_panel, DS_TYPE_PANEL)

static GtkWidget *
make_row (gpointer analysis, guint index)
{
  return ds_problem_row_new (analysis, index);
}

void
ds_problems_panel_mark (DsProblemsPanel *self, int index)
{
  GtkWidget *row = ds_section_get_row (self->problems, self->marked);

  if (row != NULL)
    gtk_widget_remove_css_class (row, "marked");

  self->marked = index;
  ds_section_show_rows (self->problems, MIN (index + 1, MAX_MARKED_ROW));
  row = ds_section_get_row (self->problems, index);
  if (row == NULL)
    return;

  gtk_widget_add_css_class (row, "marked");
  if (gtk_widget_get_mapped (row))
    gtk_widget_grab_focus (row);
}

static void
ds_problems_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsProblemsPanel *self = DS_PROBLEMS_PANEL (panel);
  guint count;

  ds_analysis_get_problems (analysis, &count);
  ds_section_fill (self->problems, count, make_row, analysis, NULL);
  ds_problems_panel_mark (self, self->marked);
}

static void
ds_problems_panel_class_init (DsProblemsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_problems_panel_refresh;
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/problems-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsProblemsPanel, problems);
}

static void
ds_problems_panel_init (DsProblemsPanel *self)
{
  self->marked = -1;
  gtk_widget_init_template (GTK_WIDGET (self));
}
