/* The sizes that a model takes: its symbols, what they must satisfy, and the short names of long formulas. */
#include "panels/panels.h"

#include "cost/cost.h"
#include "panels/conditions.h"
#include "panels/symbol-row.h"

#include <glib/gi18n.h>

struct _DsSizesPanel
{
  DsPanel parent_instance;

  DsSection *inputs;
  DsSection *requirements;
  DsSection *assumptions;
  DsSection *routine;
  GtkWidget *assume_button;
  DsSection *inner;
  DsSection *definitions;
  GtkWidget *empty;

  const DsSymbol *const *symbols;
  guint n_inputs;
  gulong sizes_handler;
};

G_DEFINE_FINAL_TYPE (DsSizesPanel, ds_sizes_panel, DS_TYPE_PANEL)

static GtkWidget *
make_symbol_row (gpointer data, guint index)
{
  DsSizesPanel *self = data;
  GtkWidget *row = ds_symbol_row_new (ds_panel_get_document (self));

  ds_symbol_row_update (DS_SYMBOL_ROW (row), self->symbols[index]);
  return row;
}

static GtkWidget *
make_inner_row (gpointer data, guint index)
{
  return make_symbol_row (data, ((DsSizesPanel *) data)->n_inputs + index);
}

/* Rows are kept where possible, since the user may be holding down a button in one. */
static void
refresh_inputs (DsSizesPanel *self, guint count)
{
  GtkWidget *row;

  if (count != self->n_inputs)
    ds_section_fill (self->inputs, count, make_symbol_row, self, NULL);
  self->n_inputs = count;

  for (guint i = 0; (row = ds_section_get_row (self->inputs, i)) != NULL; i++)
    ds_symbol_row_update (DS_SYMBOL_ROW (row), self->symbols[i]);
}

static void
on_sizes_changed (DsSizesPanel *self)
{
  if (ds_panel_is_stale (self) || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    ds_panel_queue_refresh (self);
  else
    refresh_inputs (self, self->n_inputs);
}

static void
refresh_conditions (DsSizesPanel *self, const DsAnalysis *analysis)
{
  guint count = ds_section_fill_conditions (self->routine, analysis, DS_LIST_ROUTINE);
  g_autofree char *title = g_strdup_printf (ngettext ("%u condition against empty or huge sizes",
                                                      "%u conditions against empty or huge sizes", count),
                                            count);

  g_object_set (self->routine, "title", title, NULL);
  ds_section_fill_conditions (self->requirements, analysis, DS_LIST_REQUIREMENTS);
  ds_section_fill_conditions (self->assumptions, analysis, DS_LIST_ASSUMPTIONS);
}

static void
ds_sizes_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsSizesPanel *self = DS_SIZES_PANEL (panel);
  guint count;
  guint n_inputs = 0;

  if (self->sizes_handler == 0)
    self->sizes_handler = g_signal_connect_object (ds_panel_get_document (self), "sizes-changed",
                                                   G_CALLBACK (on_sizes_changed), self, G_CONNECT_SWAPPED);
  self->symbols = ds_analysis_get_symbols (analysis, &count);
  while (n_inputs < count && ds_symbol_is_input (self->symbols[n_inputs]))
    n_inputs++;
  refresh_inputs (self, n_inputs);
  ds_section_fill (self->inner, count - n_inputs, make_inner_row, self, NULL);
  gtk_widget_set_visible (self->empty, count == 0);
  gtk_widget_set_visible (self->assume_button, count > 0);
  refresh_conditions (self, analysis);
  ds_section_fill_definitions (self->definitions, ds_analysis_list_definitions (analysis));
}

static void
ds_sizes_panel_class_init (DsSizesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_sizes_panel_refresh;
  g_type_ensure (DS_TYPE_COST_PLOT);
  g_type_ensure (DS_TYPE_PROFILE_PANEL);
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/sizes-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, inputs);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, requirements);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, assumptions);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, routine);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, assume_button);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, inner);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, definitions);
  gtk_widget_class_bind_template_child (widget_class, DsSizesPanel, empty);
}

static void
ds_sizes_panel_init (DsSizesPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
