/* Shows what the last run of a document saw. */
#include "run/readings.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>
#include <math.h>

struct _DsRunPanel
{
  DsPanel parent_instance;

  DsSection *outcome, *offers;
};

G_DEFINE_FINAL_TYPE (DsRunPanel, ds_run_panel, DS_TYPE_PANEL)

/* Words. */

/* The run that the readings are of, or NULL. */
static const DsRun *
find_run (const DsVerdict *verdict)
{
  guint count;
  const DsRun *const *runs = ds_verdict_get_runs (verdict, &count);

  for (guint i = 0; i < count; i++)
    if (ds_run_get_outcome (runs[i]) != DS_OUTCOME_UNPROVED)
      return runs[i];
  return NULL;
}

/* NULL if the model has one size only. */
static const char *
name_sizes (const DsRun *run)
{
  return run != NULL && ds_sizes_get_names (ds_run_get_sizes (run))[0] != NULL ? ds_run_get_title (run)
                                                                               : NULL;
}

/* Whole numbers are mostly ids and sizes, which must not be rounded. */
static void
append_number (GString *text, double number)
{
  g_string_append (text, number < 0 ? "−" : "");
  if (number == floor (number) && fabs (number) < 1e9)
    g_string_append_printf (text, "%.0f", fabs (number));
  else
    g_string_append_printf (text, "%.3g", fabs (number));
}

/* NULL if no element is finite. */
static char *
format_range (const DsReading *reading)
{
  double least = ds_reading_get_figure (reading, DS_FIGURE_MINIMUM),
         most = ds_reading_get_figure (reading, DS_FIGURE_MAXIMUM);

  if (isnan (least))
    return NULL;

  GString *text = g_string_new (NULL);
  append_number (text, least);
  if (most > least)
    append_number (g_string_append (text, " … "), most);
  return g_string_free (text, FALSE);
}

/* The graph. */

static void
append_part (GString *note, const char *part)
{
  if (part != NULL)
    g_string_append_printf (note, "%s%s", note->len > 0 ? " · " : "", part);
}

static void
note_tensor (DsOverlay *overlay, const DsVerdict *verdict, const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsReading *reading = ds_verdict_find_reading (verdict, tensor);

  if (reading == NULL)
    return;

  g_autoptr (GString) note = g_string_new (NULL);
  g_autofree char *range = format_range (reading);
  const DsReading *false_claim = ds_verdict_get_first_difference (verdict);
  gboolean is_false = false_claim != NULL && ds_reading_get_tensor (false_claim) == tensor;
  gboolean has_nans = ds_reading_get_figure (reading, DS_FIGURE_NANS) > 0;

  if (is_false || ds_analysis_get_status (analysis, tensor) >= DS_STATUS_DATA_DEPENDENT)
    append_part (note, ds_reading_get_shape (reading));
  append_part (note, has_nans ? "NaN" : NULL);
  append_part (note, ds_reading_get_figure (reading, DS_FIGURE_INFINITIES) > 0 ? "∞" : NULL);
  append_part (note, range);
  if (note->len > 0)
    ds_overlay_note_tensor (overlay, tensor, note->str,
                            is_false || has_nans || reading == ds_verdict_get_first_nonfinite (verdict));
}

DsOverlay *
ds_run_overlay_new (const DsVerdict *verdict, DsAnalysis *analysis)
{
  DsModel *model = ds_analysis_get_model (analysis);
  guint count;
  const DsTensor *const *tensors = ds_model_get_tensors (model, &count);

  if (find_run (verdict) == NULL)
    return NULL;

  const char *sizes = name_sizes (find_run (verdict));
  g_autofree char *title = sizes != NULL ? g_strdup_printf (_ ("Ranges and real sizes at %s"), sizes)
                                         : g_strdup (_ ("Ranges and real sizes"));
  DsOverlay *overlay = ds_overlay_new (model, title);

  for (guint i = 0; i < count; i++)
    note_tensor (overlay, verdict, analysis, tensors[i]);
  return overlay;
}

/* The panel. */

static GtkWidget *
icon_new (const char *name, const char *style)
{
  GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "icon-name", name, "valign", GTK_ALIGN_START, "margin-top",
                                  2, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_widget_add_css_class (icon, style);
  return icon;
}

static GtkWidget *
link_to_tensor (GtkWidget *row, const DsReading *reading)
{
  return ds_row_link (row, "win.show-tensor",
                      g_variant_new_uint32 (ds_tensor_get_id (ds_reading_get_tensor (reading))));
}

static GtkWidget *
verdict_row_new (const DsVerdict *verdict)
{
  g_auto (GStrv) lines = g_strsplit (ds_verdict_get_message (verdict), "\n", 2);
  g_autofree char *notes = g_strjoinv ("\n", (char **) ds_verdict_get_notes (verdict));
  const DsNode *node = ds_verdict_get_node (verdict);
  DsOutcome outcome = ds_verdict_get_outcome (verdict);
  GtkWidget *icon = outcome == DS_OUTCOME_PASSED   ? icon_new ("object-select-symbolic", "success")
                    : outcome == DS_OUTCOME_FAILED ? icon_new ("dialog-error-symbolic", "error")
                                                   : icon_new ("dialog-warning-symbolic", "warning");
  GtkWidget *row =
      ds_row_new (icon, NULL, ds_paragraph_new (lines[0], NULL), ds_paragraph_new (lines[1], "caption"),
                  ds_paragraph_new (notes, "caption dim-label"), NULL);

  return node != NULL ? ds_row_link (row, "win.show-node", g_variant_new_uint32 (ds_node_get_id (node)))
                      : row;
}

static GtkWidget *
make_run_row (gpointer verdict, guint index)
{
  if (index == 0)
    return verdict_row_new (verdict);

  const DsReading *reading = ds_verdict_get_first_nonfinite (verdict);
  const char *title = ds_reading_get_figure (reading, DS_FIGURE_NANS) > 0 ? _ ("The first NaN is here.")
                                                                          : _ ("The first infinity is here.");

  return link_to_tensor (
      ds_row_new (icon_new ("dialog-warning-symbolic", "warning"), NULL, ds_paragraph_new (title, NULL),
                  ds_line_new (ds_tensor_get_name (ds_reading_get_tensor (reading)), "caption dim-label"),
                  NULL),
      reading);
}

static GtkWidget *
make_offer_row (gpointer data, guint index)
{
  const DsReading *reading = ((DsListing *) data)->items->pdata[index];
  const char *declaration = ds_reading_get_declaration (reading);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Declare"), "valign", GTK_ALIGN_CENTER, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(us)", DS_EDIT_DECLARE, declaration);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.edit");
  return link_to_tensor (ds_row_new (NULL, button, ds_paragraph_new (declaration, NULL), NULL), reading);
}

static void
add_count (GStrvBuilder *facts, const char *name, double count)
{
  g_autofree char *text = g_strdup_printf ("%'.0f", count);

  if (count > 0)
    g_strv_builder_add_many (facts, name, text, NULL);
}

static char **
list_facts (const DsReading *reading)
{
  g_autoptr (GStrvBuilder) facts = g_strv_builder_new ();
  g_autofree char *range = format_range (reading);

  if (ds_reading_get_shape (reading) != NULL)
    g_strv_builder_add_many (facts, _ ("Shape"), ds_reading_get_shape (reading), NULL);
  if (range != NULL)
    g_strv_builder_add_many (facts, _ ("Range"), range, NULL);
  add_count (facts, _ ("NaNs"), ds_reading_get_figure (reading, DS_FIGURE_NANS));
  add_count (facts, _ ("Infinities"), ds_reading_get_figure (reading, DS_FIGURE_INFINITIES));
  return g_strv_builder_end (facts);
}

/* An offer lapses once its tensor is known. */
static void
fill_offers (DsSection *section, const DsVerdict *verdict, const DsAnalysis *analysis,
             const DsTensor *const *tensors, guint count)
{
  GPtrArray *readings = g_ptr_array_new ();

  for (guint i = 0; i < count && verdict != NULL; i++)
    {
      const DsReading *reading = ds_verdict_find_reading (verdict, tensors[i]);

      if (reading != NULL && ds_reading_get_declaration (reading) != NULL
          && ds_analysis_get_status (analysis, tensors[i]) == DS_STATUS_UNKNOWN)
        g_ptr_array_add (readings, (gpointer) reading);
    }
  ds_section_fill_listing (section, (DsListing){ analysis, readings }, make_offer_row);
}

static DsSection *
add_offers (GtkBox *box)
{
  DsSection *section = ds_box_add_section (box, _ ("Observed, Not Proved"));

  g_object_set (section, "description", _ ("Other inputs may give other shapes."), NULL);
  return section;
}

void
ds_add_run_details (GtkBox *box, const DsAnalysis *analysis, const DsTensor *tensor)
{
  DsVerdict *verdict =
      ds_document_get_run (ds_panel_get_document (gtk_widget_get_ancestor (GTK_WIDGET (box), DS_TYPE_PANEL)));
  const DsReading *reading = verdict != NULL ? ds_verdict_find_reading (verdict, tensor) : NULL;

  if (reading == NULL)
    return;

  DsSection *section = ds_box_add_section (box, _ ("Last Run"));
  g_object_set (section, "description", name_sizes (find_run (verdict)), NULL);
  ds_section_fill_pairs (section, list_facts (reading));
  fill_offers (add_offers (box), verdict, analysis, &tensor, 1);
}

static void
ds_run_panel_refresh (DsPanel *panel, DsAnalysis *analysis)
{
  DsRunPanel *self = DS_RUN_PANEL (panel);
  DsVerdict *verdict = ds_document_get_run (ds_panel_get_document (self));
  guint n_rows = verdict == NULL ? 0 : ds_verdict_get_first_nonfinite (verdict) == NULL ? 1 : 2, count;
  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (analysis), &count);

  ds_section_fill (self->outcome, n_rows, make_run_row, verdict, NULL);
  fill_offers (self->offers, verdict, analysis, tensors, count);
}

static void
ds_run_panel_class_init (DsRunPanelClass *klass)
{
  DS_PANEL_CLASS (klass)->refresh = ds_run_panel_refresh;
}

static void
ds_run_panel_init (DsRunPanel *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->outcome = ds_box_add_section (box, _ ("Last Run"));
  self->offers = add_offers (box);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
}
