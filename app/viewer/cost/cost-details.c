/* The costs of the model, of a box or of a node, in Details. */
#include "cost/cost.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define LONGEST_FORMULA 160
#define MOST_PEAK_TENSORS 3

struct _DsCostDetails
{
  DsPanel parent_instance;

  DsSection *section;
  DsAnalysis *analysis; /* of the nodes */
  GPtrArray *nodes;     /* NULL for the model */
};

G_DEFINE_FINAL_TYPE (DsCostDetails, ds_cost_details, DS_TYPE_PANEL)

/* What a row will say. It leads to its node or its tensor, if it has one. */
typedef struct
{
  char *label, *value, *formula, *note;
  const DsNode *node;
  const DsTensor *tensor;
  gboolean is_part; /* of the row above */
} Line;

typedef struct
{
  DsCosts *costs;
  const DsSizes *sizes;
  GArray *lines;
  gboolean has_formulas;
} Sheet;

static void
clear_line (gpointer data)
{
  Line *line = data;

  g_free (line->label);
  g_free (line->value);
  g_free (line->formula);
  g_free (line->note);
}

/* Takes over `amount`. NULL if there is nothing to say. */
static Line *
add_line (Sheet *sheet, const char *label, DsAmount *amount, gboolean is_part)
{
  g_autoptr (DsAmount) owned = amount;
  g_autofree char *formula = ds_amount_is_number (amount) || is_part ? NULL : ds_amount_format (amount);

  if (ds_amount_is_zero (amount))
    return NULL;

  Line line = { g_strdup (label), ds_amount_describe (amount, sheet->sizes), .is_part = is_part };

  if (formula != NULL && strlen (formula) <= LONGEST_FORMULA)
    line.formula = g_steal_pointer (&formula);
  sheet->has_formulas |= !ds_amount_is_number (amount);
  g_array_append_val (sheet->lines, line);
  return &g_array_index (sheet->lines, Line, sheet->lines->len - 1);
}

static void
add_operators (Sheet *sheet)
{
  guint count;
  const DsNode *const *uncounted = ds_costs_get_uncounted (sheet->costs, &count);
  guint first = sheet->lines->len;

  for (const char *const *op = ds_costs_get_operators (sheet->costs); *op != NULL; op++)
    add_line (sheet, *op, ds_costs_sum_operator (sheet->costs, DS_MEASURE_MACS, *op, NULL), TRUE);
  if (sheet->lines->len == first + 1)
    g_array_set_size (sheet->lines, first);
  if (count == 0)
    return;

  Line line = { g_strdup_printf (ngettext ("%u node not counted", "%u nodes not counted", count), count),
                .note = g_strdup (ds_node_get_name (uncounted[0])), .node = uncounted[0], .is_part = TRUE };

  g_array_append_val (sheet->lines, line);
}

static void
add_peak (Sheet *sheet)
{
  const DsNode *node;
  g_autoptr (GPtrArray) tensors = ds_costs_list_peak_tensors (sheet->costs, sheet->sizes, &node);
  Line *line = add_line (sheet, _ ("Peak memory"), ds_costs_find_peak (sheet->costs), FALSE);

  if (line == NULL || node == NULL)
    return;
  line->node = node;
  /* Translators: %s is a node. */
  line->note = g_strdup_printf (_ ("At %s, in the written node order. A runtime’s own figure differs."),
                                ds_node_get_name (node));
  for (guint i = 0; i < MIN (tensors->len, MOST_PEAK_TENSORS); i++)
    {
      const DsTensor *tensor = tensors->pdata[i];

      line = add_line (sheet, ds_tensor_get_name (tensor), ds_costs_weigh_tensors (sheet->costs, &tensor, 1),
                       TRUE);
      if (line != NULL)
        line->tensor = tensor;
    }
}

static DsAmount *
sum (DsCostDetails *self, DsCosts *costs, DsMeasure measure)
{
  return self->nodes == NULL ? ds_costs_sum (costs, measure)
                             : ds_costs_sum_nodes (costs, measure, (const DsNode *const *) self->nodes->pdata,
                                                   self->nodes->len);
}

/* What is seen while the section is folded. */
static char *
summarize (const Sheet *sheet, const DsAmount *macs)
{
  gboolean is_whole;
  gint64 value = ds_amount_evaluate (macs, sheet->sizes, &is_whole);
  g_autofree char *text = ds_measure_describe (DS_MEASURE_MACS, value);

  if (value <= 0)
    return NULL;
  /* Translators: in these three, %s is a count such as "4.09 G". The last is for example sizes. */
  return g_strdup_printf (!is_whole                    ? _ ("≥ %s multiply-adds")
                          : ds_amount_is_number (macs) ? _ ("%s multiply-adds")
                                                       : _ ("e.g. %s multiply-adds"),
                          text);
}

static GtkWidget *
make_row (gpointer lines, guint index)
{
  const Line *line = &g_array_index ((GArray *) lines, Line, index);
  GtkBox *head = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10));
  GtkWidget *label = ds_line_new (line->label, line->is_part ? "caption dim-label" : NULL);
  GtkWidget *value = ds_line_new (line->value, line->is_part ? "caption dim-label numeric" : "numeric");

  g_object_set (label, "hexpand", TRUE, "margin-start", line->is_part ? 12 : 0, NULL);
  g_object_set (value, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
  gtk_box_append (head, label);
  gtk_box_append (head, value);

  GtkWidget *formula =
      line->formula ? ds_formula_label_new (line->formula, "caption dim-label") : ds_line_new (NULL, NULL);
  GtkWidget *note = ds_paragraph_new (line->note, "caption dim-label");
  GtkWidget *row = ds_row_new (NULL, NULL, GTK_WIDGET (head), formula, note, NULL);

  gtk_widget_set_margin_start (note, gtk_widget_get_margin_start (label));
  if (line->node != NULL)
    ds_row_link (row, "win.show-node", g_variant_new_uint32 (ds_node_get_id (line->node)));
  if (line->tensor != NULL)
    ds_row_link (row, "win.show-tensor", g_variant_new_uint32 (ds_tensor_get_id (line->tensor)));
  return row;
}

static void
ds_cost_details_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsCostDetails *self = DS_COST_DETAILS (panel);
  DsDocument *document = ds_panel_get_document (self);
  Sheet sheet = { ds_document_get_costs (document), ds_document_get_example (document) };

  ds_panel_follow_costs (self);
  if (sheet.costs == NULL || analysis != self->analysis)
    return;
  sheet.lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_array_set_clear_func (sheet.lines, clear_line);

  DsAmount *macs = sum (self, sheet.costs, DS_MEASURE_MACS);
  g_autofree char *summary = summarize (&sheet, macs);

  add_line (&sheet, _ ("Multiply-adds"), macs, FALSE);
  if (self->nodes == NULL)
    add_operators (&sheet);
  add_line (&sheet, _ ("Parameters"), sum (self, sheet.costs, DS_MEASURE_PARAMETERS), FALSE);
  add_line (&sheet, _ ("Weights"), sum (self, sheet.costs, DS_MEASURE_WEIGHT_BYTES), FALSE);
  if (self->nodes == NULL)
    add_peak (&sheet);
  else
    add_line (&sheet, self->nodes->len > 1 ? _ ("All tensors computed") : _ ("Outputs"),
              sum (self, sheet.costs, DS_MEASURE_OUTPUT_BYTES), FALSE);

  g_autofree char *example = sheet.has_formulas ? ds_describe_example (document, NULL) : NULL;
  /* Translators: %s is sizes, such as "batch = 2, seq = 9". */
  g_autofree char *description = example != NULL ? g_strdup_printf (_ ("With %s."), example) : NULL;

  g_object_set (self->section, "summary", summary, "description", description, NULL);
  ds_section_fill (self->section, sheet.lines->len, make_row, sheet.lines, (GDestroyNotify) g_array_unref);
}

static void
ds_cost_details_finalize (GObject *object)
{
  DsCostDetails *self = DS_COST_DETAILS (object);

  g_clear_pointer (&self->nodes, g_ptr_array_unref);
  g_clear_pointer (&self->analysis, ds_analysis_unref);
  G_OBJECT_CLASS (ds_cost_details_parent_class)->finalize (object);
}

static void
ds_cost_details_class_init (DsCostDetailsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ds_cost_details_finalize;
  DS_PANEL_CLASS (klass)->refresh = ds_cost_details_refresh;
}

static void
ds_cost_details_init (DsCostDetails *self)
{
  self->section = ds_section_new (_ ("Cost"));
  g_object_set (self->section, "fold", "cost", NULL);
  ds_section_append (self->section,
                     g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Shade the Graph by Cost"),
                                   "action-name", "win.shade", NULL));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->section));
}

void
ds_add_cost_details (GtkBox *box, const DsAnalysis *analysis, const DsNode *const *nodes, guint count)
{
  DsCostDetails *self = g_object_new (DS_TYPE_COST_DETAILS, NULL);

  self->analysis = ds_analysis_ref ((DsAnalysis *) analysis);
  self->nodes = nodes != NULL ? g_ptr_array_sized_new (count) : NULL;
  for (guint i = 0; nodes != NULL && i < count; i++)
    g_ptr_array_add (self->nodes, (gpointer) nodes[i]);
  gtk_box_append (box, GTK_WIDGET (self));
}
