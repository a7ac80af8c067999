/* Rows for the parts of an analysis. Each leads to its part in the graph. */
#include "panels/rows.h"

#include "canvas/canvas.h"
#include "widgets/section.h"
#include "widgets/shape-view.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define MIN_NOTABLE_BYTES 1000

/* The values of a small tensor, or the size of a weight. */
static char *
describe_contents (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_autofree char *contents = ds_analysis_format_contents (analysis, tensor);
  gint64 bytes = ds_analysis_get_byte_size (analysis, tensor);

  if (contents != NULL)
    return g_strconcat ("= ", contents, NULL);
  if (ds_tensor_get_role (tensor) == DS_ROLE_CONSTANT && bytes >= MIN_NOTABLE_BYTES)
    return g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS);
  return NULL;
}

static GtkWidget *
title_new (const char *operand, const char *name, const char *style)
{
  GtkWidget *title = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *prefix = ds_line_new (operand, "operand");
  GtkWidget *label = ds_line_new (name, style);

  gtk_widget_set_hexpand (label, TRUE);
  gtk_label_set_ellipsize (GTK_LABEL (prefix), PANGO_ELLIPSIZE_NONE);
  gtk_box_append (GTK_BOX (title), prefix);
  gtk_box_append (GTK_BOX (title), label);
  return title;
}

GtkWidget *
ds_tensor_row_new (const DsAnalysis *analysis, const DsTensor *tensor, const char *operand)
{
  g_autofree char *contents = NULL;
  GtkWidget *swatch = NULL;
  GtkWidget *row;

  if (tensor == NULL)
    return ds_row_new (NULL, NULL, title_new (operand, _ ("Omitted"), "dim-label"), NULL);

  if (ds_tensor_get_role (tensor) != DS_ROLE_CONSTANT)
    {
      DsStatus status = ds_analysis_get_status (analysis, tensor);

      swatch = ds_swatch_new (status);
      gtk_widget_set_tooltip_text (swatch, ds_status_get_label (status));
      ds_set_accessible_name (swatch, ds_status_get_label (status));
    }
  contents = describe_contents (analysis, tensor);
  row = ds_row_new (NULL, swatch, title_new (operand, ds_tensor_get_name (tensor), NULL),
                    ds_shape_view_new (analysis, tensor), ds_line_new (contents, "caption dim-label"), NULL);
  return ds_row_link (row, "win.show-tensor", g_variant_new_uint32 (ds_tensor_get_id (tensor)));
}

GtkWidget *
ds_node_row_new (const DsNode *node)
{
  GtkWidget *row = ds_row_new (NULL, NULL, ds_line_new (ds_node_get_op (node), NULL),
                               ds_line_new (ds_node_get_name (node), "caption dim-label"), NULL);

  return ds_row_link (row, "win.show-node", g_variant_new_uint32 (ds_node_get_id (node)));
}

static GtkWidget *
severity_icon_new (DsSeverity severity)
{
  static const struct
  {
    const char *icon, *style, *name;
  } looks[] = {
    [DS_SEVERITY_ERROR] = { "dialog-error-symbolic", "error", N_ ("Error") },
    [DS_SEVERITY_WARNING] = { "dialog-warning-symbolic", "warning", N_ ("Warning") },
    [DS_SEVERITY_NOTE] = { "dialog-information-symbolic", "dim-label", N_ ("Note") },
  };
  GtkWidget *icon = gtk_image_new_from_icon_name (looks[severity].icon);

  gtk_widget_add_css_class (icon, looks[severity].style);
  gtk_widget_set_valign (icon, GTK_ALIGN_START);
  gtk_widget_set_margin_top (icon, 2);
  ds_set_accessible_name (icon, _ (looks[severity].name));
  return icon;
}

/* Most advice only spells the fix as a flag. That on sizes and on missing files says more than a button can.
 */
static const char *
get_useful_advice (const DsProblem *problem)
{
  DsEditKind kind;
  gboolean complete;
  gboolean says_more = ds_problem_get_fix (problem, &kind, &complete) == NULL || kind == DS_EDIT_SET
                       || ds_problem_get_cause (problem) == DS_CAUSE_MISSING_DATA;

  return says_more ? ds_problem_get_advice (problem) : NULL;
}

/* Or NULL if the problem has no fix. */
static GtkWidget *
fix_button_new (const DsProblem *problem)
{
  DsEditKind kind;
  gboolean complete;
  const char *fix = ds_problem_get_fix (problem, &kind, &complete);
  g_autofree char *label = NULL;
  GtkWidget *button;

  if (fix == NULL)
    return NULL;

  label = complete ? ds_edit_kind_format_label (kind, fix)
                   : g_strdup (ds_edit_kind_get_text (kind, DS_EDIT_TEXT_INVITATION));
  button =
      g_object_new (GTK_TYPE_BUTTON, "child", ds_line_new (label, NULL), "halign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (button, "fix");
  ds_set_accessible_name (button, label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(us)", kind, fix);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), complete ? "win.edit" : "win.ask-edit");
  return button;
}

/* The message of a lost shape ends in the number of tensors that it affects. */
static gboolean
tells_reach (const DsProblem *problem)
{
  DsCause cause = ds_problem_get_cause (problem);

  return cause < DS_CAUSE_CONFLICT || cause == DS_CAUSE_VARYING;
}

GtkWidget *
ds_problem_row_new (const DsAnalysis *analysis, guint index)
{
  guint count;
  const DsProblem *problem = ds_analysis_get_problems (analysis, &count)[index];
  g_auto (GStrv) lines = g_strsplit (ds_problem_get_message (problem), "\n", -1);
  GtkWidget *details = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  g_autofree char *reach = NULL;
  GtkWidget *row;

  for (guint i = 1; i < g_strv_length (lines); i++)
    gtk_box_append (GTK_BOX (details), ds_paragraph_new (lines[i], "caption"));
  ds_problem_get_affected (problem, &count);
  if (count > 0 && !tells_reach (problem))
    reach = g_strdup_printf (ngettext ("Affects %u tensor", "Affects %u tensors", count), count);

  row = ds_row_new (severity_icon_new (ds_problem_get_severity (problem)), NULL,
                    ds_paragraph_new (lines[0], NULL), details,
                    ds_paragraph_new (get_useful_advice (problem), "caption"),
                    ds_line_new (reach, "caption dim-label"), fix_button_new (problem), NULL);
  return ds_row_link (row, "win.show-problem", g_variant_new_uint32 (index));
}

static GtkWidget *
condition_row_new (const DsAnalysis *analysis, const DsCondition *condition)
{
  const DsNode *node = ds_condition_get_node (condition);
  const char *expression = ds_condition_get_expression (condition);
  g_auto (GStrv) definitions = ds_list_definitions_in (analysis, expression);
  g_autoptr (GString) meanings = g_string_new (NULL);
  GtkWidget *row;

  for (char **pair = definitions; *pair != NULL; pair += 2)
    g_string_append_printf (meanings, "%s%s = %s", pair > definitions ? "\n" : "", pair[0], pair[1]);
  row = ds_row_new (
      NULL, NULL, ds_paragraph_new (expression, NULL), ds_paragraph_new (meanings->str, "caption"),
      ds_line_new (node ? ds_node_get_name (node) : _ ("Stated by an edit"), "caption dim-label"), NULL);
  return node ? ds_row_link (row, "win.show-requirement", g_variant_new_uint32 (ds_node_get_id (node))) : row;
}

GtkWidget *
ds_requirement_row_new (gpointer analysis, guint index)
{
  guint count;

  return condition_row_new (analysis, ds_analysis_get_requirements (analysis, &count)[index]);
}

GtkWidget *
ds_assumption_row_new (gpointer analysis, guint index)
{
  guint count;

  return condition_row_new (analysis, ds_analysis_get_assumptions (analysis, &count)[index]);
}
