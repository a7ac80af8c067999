/* The symbols of an analysis, and the short names of its long formulas. */
#include "panels/panels.h"

#include "panels/symbol-row.h"
#include "widgets/section.h"

struct _DsSymbolsPanel
{
  DsPanel parent_instance;

  DsSection *inputs;
  DsSection *inner;
  DsSection *definitions;
  GtkWidget *empty;

  const DsSymbol *const *symbols;
  guint n_inputs;
};

G_DEFINE_FINAL_TYPE (DsSymbolsPanel, ds_symbols_panel, DS_TYPE_PANEL)

static GtkWidget *
make_symbol_row (gpointer data, guint index)
{
  DsSymbolsPanel *self = data;
  GtkWidget *row = ds_symbol_row_new (ds_panel_get_document (self));

  ds_symbol_row_update (DS_SYMBOL_ROW (row), self->symbols[index]);
  return row;
}

static GtkWidget *
make_inner_row (gpointer data, guint index)
{
  return make_symbol_row (data, ((DsSymbolsPanel *) data)->n_inputs + index);
}

/* Rows are kept where possible, since the user may be holding down a button in one. */
static void
refresh_inputs (DsSymbolsPanel *self, guint count)
{
  GtkWidget *row;

  if (count != self->n_inputs)
    ds_section_fill (self->inputs, count, make_symbol_row, self, NULL);
  self->n_inputs = count;

  for (guint i = 0; (row = ds_section_get_row (self->inputs, i)) != NULL; i++)
    ds_symbol_row_update (DS_SYMBOL_ROW (row), self->symbols[i]);
}

static void
ds_symbols_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsSymbolsPanel *self = DS_SYMBOLS_PANEL (panel);
  guint count;
  guint n_inputs = 0;

  self->symbols = ds_analysis_get_symbols (analysis, &count);
  while (n_inputs < count && ds_symbol_is_input (self->symbols[n_inputs]))
    n_inputs++;
  refresh_inputs (self, n_inputs);
  ds_section_fill (self->inner, count - n_inputs, make_inner_row, self, NULL);
  gtk_widget_set_visible (self->empty, count == 0);
  ds_section_fill_pairs (self->definitions, ds_analysis_list_definitions (analysis));
}

static void
ds_symbols_panel_class_init (DsSymbolsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  DS_PANEL_CLASS (klass)->refresh = ds_symbols_panel_refresh;
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("panels/symbols-panel"));
  gtk_widget_class_bind_template_child (widget_class, DsSymbolsPanel, inputs);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolsPanel, inner);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolsPanel, definitions);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolsPanel, empty);
}

static void
ds_symbols_panel_init (DsSymbolsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
