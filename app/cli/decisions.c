/* The decisions of --dynamic, in the report for people. */
#include "decisions.h"

#include "output.h"

#include <glib/gi18n.h>

enum
{
  MAX_ROWS = 20,
};

void
append_decisions (GString *out, const DsAnalysis *analysis)
{
  guint count, n_proved = 0, n_listed = 0;
  const DsDecision *const *decisions = ds_analysis_get_decisions (analysis, &count);

  if (count > 0)
    g_string_append_printf (out, "\n%s\n", _ ("Decisions"));
  for (guint i = 0; i < count; i++)
    {
      DsDecisionState state = ds_decision_get_state (decisions[i]);

      if (state == DS_DECISION_PROVED)
        n_proved++;
      else if (n_listed++ < MAX_ROWS)
        append_line (out, "  %s=%s  %s", ds_decision_get_id (decisions[i]),
                     ds_decision_choice_get_name (ds_decision_get_choice (decisions[i])),
                     state == DS_DECISION_OPEN ? _ ("(a guess)") : _ ("(as stated)"));
    }
  if (n_listed > MAX_ROWS)
    {
      g_string_append (out, "  ");
      append_line (out,
                   ngettext ("… and %u more; --json lists all.", "… and %u more; --json lists all.",
                             n_listed - MAX_ROWS),
                   n_listed - MAX_ROWS);
    }
  if (n_proved > 0)
    {
      g_string_append (out, "  ");
      append_line (out,
                   ngettext ("%u is proved; --json lists it.", "%u are proved; --json lists them.", n_proved),
                   n_proved);
    }
}
