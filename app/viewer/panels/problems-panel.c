/* The problems of an analysis, worst first, each with its fix. */
#include "panels/panels.h"

#include "panels/rows.h"
#include "run/readings.h"
#include "widgets/section.h"

#include <glib/gi18n.h>

/* F8 can step through more problems than it is quick to make rows for at once. */
#define MAX_MARKED_ROW 200
#define MAX_UNFOLDED_NOTES 3

/* Errors and warnings, then notes. */
#define N_LISTS 2

struct _DsProblemsPanel
{
  DsPanel parent_instance;

  DsSection *problems;
  DsSection *notes;
  AdwStatusPage *empty;

  GPtrArray *indices[N_LISTS]; /* of the problems in each section, which owns them */
  GtkWidget *marked_row;       /* weak */
  int marked;
};

G_DEFINE_FINAL_TYPE (DsProblemsPanel, ds_problems_panel, DS_TYPE_PANEL)

static GtkWidget *
make_row (gpointer data, guint index)
{
  const DsListing *listing = data;

  return ds_problem_row_new (listing->analysis, GPOINTER_TO_UINT (listing->items->pdata[index]));
}

static GtkWidget *
reveal_row (DsProblemsPanel *self, int problem)
{
  DsSection *sections[N_LISTS] = { self->problems, self->notes };
  guint row;

  for (int i = 0; i < N_LISTS; i++)
    if (self->indices[i] != NULL && g_ptr_array_find (self->indices[i], GINT_TO_POINTER (problem), &row))
      {
        ds_section_open (sections[i]);
        ds_section_show_rows (sections[i], MIN (row + 1, MAX_MARKED_ROW));
        return ds_section_get_row (sections[i], row);
      }
  return NULL;
}

void
ds_problems_panel_mark (DsProblemsPanel *self, int index)
{
  if (self->marked_row != NULL)
    gtk_widget_remove_css_class (self->marked_row, "marked");

  self->marked = index;
  g_set_weak_pointer (&self->marked_row, ds_panel_is_stale (self) ? NULL : reveal_row (self, index));
  if (self->marked_row == NULL)
    return;

  gtk_widget_add_css_class (self->marked_row, "marked");
  if (gtk_widget_get_mapped (self->marked_row))
    gtk_widget_grab_focus (self->marked_row);
}

static void
ds_problems_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsProblemsPanel *self = DS_PROBLEMS_PANEL (panel);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);
  GPtrArray *serious = self->indices[0] = g_ptr_array_new (), *notes = self->indices[1] = g_ptr_array_new ();
  gboolean has_run = ds_document_get_run (ds_panel_get_document (self)) != NULL;
  g_autofree char *n_notes = NULL;

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (ds_problem_get_severity (problems[i]) == DS_SEVERITY_NOTE ? notes : serious,
                     GUINT_TO_POINTER (i));
  g_object_set (self->problems, "title", has_run ? _ ("Problems") : NULL, NULL);
  ds_section_fill_listing (self->problems, (DsListing){ analysis, serious }, make_row);
  ds_section_fill_listing (self->notes, (DsListing){ analysis, notes }, make_row);

  n_notes = g_strdup_printf ("%'u", notes->len);
  g_object_set (self->notes, "summary", n_notes, NULL);
  if (notes->len > 0 && notes->len <= MAX_UNFOLDED_NOTES)
    ds_section_open (self->notes);
  g_object_set (self->empty, "visible",
                !has_run && serious->len == 0 && (count == 0 || count > MAX_UNFOLDED_NOTES), "title",
                count == 0 ? _ ("No Problems") : _ ("No Errors or Warnings"), NULL);
  ds_problems_panel_mark (self, self->marked);
}

static void
ds_problems_panel_dispose (GObject *object)
{
  g_clear_weak_pointer (&DS_PROBLEMS_PANEL (object)->marked_row);
  G_OBJECT_CLASS (ds_problems_panel_parent_class)->dispose (object);
}

static void
ds_problems_panel_class_init (DsProblemsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_problems_panel_dispose;
  DS_PANEL_CLASS (klass)->refresh = ds_problems_panel_refresh;
  g_type_ensure (DS_TYPE_RUN_PANEL);
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/problems-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsProblemsPanel, problems);
  gtk_widget_class_bind_template_child (widget_class, DsProblemsPanel, notes);
  gtk_widget_class_bind_template_child (widget_class, DsProblemsPanel, empty);
}

static void
ds_problems_panel_init (DsProblemsPanel *self)
{
  self->marked = -1;
  gtk_widget_init_template (GTK_WIDGET (self));
}
