/* A decision of --dynamic as a row: what is in doubt, and a button for each choice. */
#include "panels/rows.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

#define MESSAGE_LINES 4

static GtkWidget *
choice_button_new (const DsDecision *decision, DsDecisionChoice choice)
{
  gboolean follows = choice == DS_DECISION_FOLLOW, is_allowed = ds_decision_allows (decision, choice);
  gboolean is_made =
      ds_decision_get_state (decision) == DS_DECISION_SETTLED && ds_decision_get_choice (decision) == choice;
  g_autofree char *edit =
      g_strjoin ("=", ds_decision_get_id (decision), ds_decision_choice_get_name (choice), NULL);
  GtkWidget *button =
      gtk_button_new_with_label (follows ? C_ ("decision", "Follow") : C_ ("decision", "Keep"));

  gtk_widget_add_css_class (button, "fix");
  if (is_made)
    gtk_widget_add_css_class (button, "suggested-action");
  gtk_widget_set_tooltip_text (button, !is_allowed ? _ ("This choice cannot be made here")
                                       : follows   ? _ ("Compute it from the freed axis")
                                                   : _ ("Leave it as it is"));
  gtk_widget_set_sensitive (button, is_allowed);
  if (is_allowed && !is_made)
    {
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(us)", DS_EDIT_DECIDE, edit);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.edit");
    }
  return button;
}

static GtkWidget *
choices_new (const DsDecision *decision)
{
  gboolean follows = ds_decision_get_choice (decision) == DS_DECISION_FOLLOW;
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8),
            *buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *state = ds_line_new (ds_decision_get_state (decision) == DS_DECISION_SETTLED
                                      ? (follows ? _ ("Follows") : _ ("Kept"))
                                  : follows ? _ ("Follows for now")
                                            : _ ("Kept for now"),
                                  "caption dim-label");

  gtk_widget_add_css_class (buttons, "linked");
  gtk_box_append (GTK_BOX (buttons), choice_button_new (decision, DS_DECISION_FOLLOW));
  gtk_box_append (GTK_BOX (buttons), choice_button_new (decision, DS_DECISION_KEEP));
  gtk_widget_set_margin_top (state, 4);
  gtk_box_append (GTK_BOX (line), buttons);
  gtk_box_append (GTK_BOX (line), state);
  return line;
}

GtkWidget *
ds_decision_row_new (const DsDecision *decision, const char *summary, GtkWidget *place, GtkWidget *icon)
{
  GtkWidget *message = ds_paragraph_new (summary, NULL);

  g_object_set (message, "lines", MESSAGE_LINES, "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-text", summary,
                NULL);
  return ds_row_new (icon, NULL, message, place,
                     ds_decision_get_state (decision) != DS_DECISION_PROVED ? choices_new (decision) : NULL,
                     NULL);
}

static GtkWidget *
make_row (gpointer data, guint index)
{
  const DsDecision *decision = ((const DsListing *) data)->items->pdata[index];
  const DsNode *node = ds_decision_get_node (decision);
  GtkWidget *row =
      ds_decision_row_new (decision, ds_decision_get_message (decision), ds_line_new (NULL, NULL), NULL);

  return node != NULL ? ds_row_link (row, "win.show-node", g_variant_new_uint32 (ds_node_get_id (node)))
                      : row;
}

void
ds_section_fill_decisions (DsSection *section, DsAnalysis *analysis, DsDecisionState state)
{
  guint count;
  const DsDecision *const *decisions = ds_analysis_get_decisions (analysis, &count);
  GPtrArray *listed = g_ptr_array_new ();

  for (guint i = 0; i < count; i++)
    if (ds_decision_get_state (decisions[i]) == state)
      g_ptr_array_add (listed, (gpointer) decisions[i]);

  g_autofree char *summary = g_strdup_printf ("%'u", listed->len);

  g_object_set (section, "summary", summary, NULL);
  ds_section_fill_listing (section, (DsListing){ analysis, listed }, make_row);
}
