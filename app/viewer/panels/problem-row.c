/* A problem as a card: one sentence and the fix, with the rest behind an expander. */
#include "panels/rows.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define HEADLINE_LINES 3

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
  gtk_widget_set_hexpand (button, TRUE);
  ds_set_accessible_name (button, label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(us)", kind, fix);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), complete ? "win.edit" : "win.ask-edit");
  return button;
}

/* The end of a node's name says the most. */
static GtkWidget *
whereabouts_new (const DsProblem *problem)
{
  const DsNode *node = ds_problem_get_node (problem);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *name = ds_line_new (node ? ds_node_get_name (node) : NULL, "caption dim-label");
  g_autofree char *reach = NULL;
  GtkWidget *reach_label;
  guint count;

  ds_problem_get_affected (problem, &count);
  reach = count > 0 ? g_strdup_printf (ngettext ("%u tensor", "%u tensors", count), count) : NULL;
  reach_label = ds_line_new (reach, "caption dim-label");
  gtk_label_set_ellipsize (GTK_LABEL (reach_label), PANGO_ELLIPSIZE_NONE);
  g_object_set (name, "ellipsize", PANGO_ELLIPSIZE_START, "hexpand", TRUE, NULL);
  gtk_widget_set_hexpand (box, TRUE);
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), reach_label);
  return box;
}

/* Without the line of code, which the node's details have. */
static char *
describe_source (const DsProblem *problem)
{
  char *source = ds_problem_get_node (problem) ? ds_node_format_source (ds_problem_get_node (problem)) : NULL;

  if (source != NULL)
    source[strcspn (source, "\n")] = '\0';
  return source;
}

static GtkWidget *
explanation_new (const DsProblem *problem)
{
  g_auto (GStrv) lines = g_strsplit (ds_problem_get_message (problem), "\n", -1);
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                                 "margin-top", 4, "visible", FALSE, NULL);

  for (char **line = lines; *line != NULL; line++)
    gtk_box_append (GTK_BOX (box), ds_paragraph_new (*line, "caption"));
  gtk_box_append (GTK_BOX (box), ds_paragraph_new (get_useful_advice (problem), "caption"));
  return box;
}

static void
turn_arrow (GtkToggleButton *toggle)
{
  gtk_button_set_icon_name (GTK_BUTTON (toggle),
                            gtk_toggle_button_get_active (toggle) ? "pan-up-symbolic" : "pan-down-symbolic");
}

static GtkWidget *
toggle_new (GtkWidget *explanation)
{
  GtkWidget *toggle =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "has-frame", FALSE, "tooltip-text", _ ("Explanation"), "hexpand",
                    TRUE, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_END, NULL);

  gtk_widget_add_css_class (toggle, "small");
  ds_name_controls_by_tooltips (toggle);
  turn_arrow (GTK_TOGGLE_BUTTON (toggle));
  g_signal_connect (toggle, "toggled", G_CALLBACK (turn_arrow), NULL);
  g_object_bind_property (toggle, "active", explanation, "visible", G_BINDING_DEFAULT);
  return toggle;
}

static GtkWidget *
card_new (const DsProblem *problem, const char *summary, GtkWidget *whereabouts, GtkWidget *icon)
{
  g_autofree char *source = describe_source (problem);
  GtkWidget *headline = ds_paragraph_new (summary, NULL);
  GtkWidget *explanation = explanation_new (problem);
  GtkWidget *fix = fix_button_new (problem);
  GtkWidget *last_line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  g_object_set (headline, "lines", HEADLINE_LINES, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_box_append (GTK_BOX (last_line), fix ? fix : whereabouts);
  gtk_box_append (GTK_BOX (last_line), toggle_new (explanation));
  return ds_row_new (icon, NULL, headline, ds_line_new (source, "caption"),
                     fix ? whereabouts : ds_line_new (NULL, NULL), last_line, explanation, NULL);
}

GtkWidget *
ds_problem_row_new (const DsAnalysis *analysis, guint index)
{
  guint count;
  const DsProblem *problem = ds_analysis_get_problems (analysis, &count)[index];
  const DsDecision *decision = ds_problem_get_decision (problem);
  g_autofree char *summary = ds_problem_format_summary (problem);
  GtkWidget *place = whereabouts_new (problem);
  GtkWidget *icon = severity_icon_new (ds_problem_get_severity (problem));
  GtkWidget *row = decision != NULL ? ds_decision_row_new (decision, summary, place, icon)
                                    : card_new (problem, summary, place, icon);

  return ds_row_link (row, "win.show-problem", g_variant_new_uint32 (index));
}
