/* Walks a graph again when a later node has settled a condition that left a rank open.
 *
 * Later facts simplify earlier dims by themselves. A rank that was lost needs its nodes to run again. */
#include "infer/state.h"

static gboolean
is_any_settled (const DsAnalysis *analysis, const DsScope *start, guint first)
{
  for (guint i = first; i < analysis->undecided->len; i++)
    {
      DsExpr condition = g_array_index (analysis->undecided, DsExpr, i);

      if (ds_scope_is_invariant (start, condition)
          && (ds_proves (condition) || ds_proves (ds_not (condition))))
        return TRUE;
    }
  return FALSE;
}

/* Forgets the walk, but for what it learned of the symbols that were there before it. */
static void
rewind_walk (DsAnalysis *analysis, const DsScope *start)
{
  guint n_kept = start->n_assumed;

  ds_facts_keep_older (analysis->algebra, start->facts, start->n_symbols);
  ds_names_undo (analysis, start->n_bound);
  for (guint i = start->n_assumed; i < analysis->assumed->len; i++)
    {
      DsCondition assumed = g_array_index (analysis->assumed, DsCondition, i);

      if (ds_scope_is_invariant (start, assumed.condition))
        g_array_index (analysis->assumed, DsCondition, n_kept++) = assumed;
    }
  g_array_set_size (analysis->assumed, n_kept);
}

void
ds_walk_with_hindsight (DsAnalysis *analysis, const DsGraph *graph)
{
  DsRule outside = { analysis };
  DsScope start = ds_scope_enter (&outside);
  guint first = analysis->undecided->len;
  g_autoptr (GPtrArray) waiting =
      graph->owner ? NULL : g_ptr_array_copy (analysis->waiting_assumptions, NULL, NULL);

  ds_walk (analysis, graph);

  /* An interceptor follows the walk, and expects each node of the main graph once. */
  if (analysis->premises->intercept || ds_scope_failed (&outside, &start) || ds_rule_is_over_budget (&outside)
      || !is_any_settled (analysis, &start, first))
    return;

  rewind_walk (analysis, &start);
  g_array_set_size (analysis->undecided, first);
  if (waiting)
    {
      g_ptr_array_set_size (analysis->waiting_assumptions, 0);
      g_ptr_array_extend (analysis->waiting_assumptions, waiting, NULL, NULL);
    }
  ds_walk (analysis, graph);
}
