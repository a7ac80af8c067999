/* The requirements and assumptions of an analysis, as people read them. */
#include "infer/state.h"

static void
add_condition (DsAnalysis *analysis, GPtrArray *list, GHashTable *seen, DsCondition condition)
{
  /* Past a conflict, sizes are lost that exist on no run. */
  if (analysis->n_conflicts && (ds_symbol_kinds (condition.condition) & DS_SYMBOL_LOST))
    return;
  if (!condition.text)
    condition.text = ds_print_condition (analysis->algebra, condition.condition);
  condition.is_routine = condition.node != NULL && ds_is_routine (condition.condition, DS_HUGE_SIZE);
  if (g_hash_table_add (seen, (gpointer) condition.text))
    g_ptr_array_add (list, ds_arena_copy (analysis->arena, &condition, sizeof condition));
}

static void
add_facts (DsAnalysis *analysis, GPtrArray *list, GHashTable *seen, DsFactKind kind)
{
  g_autoptr (GArray) facts = ds_facts_summarize (analysis->algebra, kind);

  for (guint i = 0; i < facts->len; i++)
    {
      const DsFact *fact = &g_array_index (facts, DsFact, i);

      add_condition (analysis, list, seen, (DsCondition){ fact->condition, NULL, fact->origin });
    }
}

/* What was assumed inside a subgraph, or taken from a statement, is not among the facts. It is listed even if
 * the requirements prove it, since they may rest on it. */
static gboolean
needs_listing (const DsAnalysis *analysis, const DsCondition *assumed)
{
  return !assumed->is_among_facts && (!assumed->node || ds_analysis_is_live (analysis, assumed->node->graph));
}

void
ds_finish_conditions (DsAnalysis *analysis)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  add_facts (analysis, analysis->requirements, seen, DS_FACT_REQUIRED);
  add_facts (analysis, analysis->assumptions, seen, DS_FACT_ASSUMED);
  for (guint i = 0; i < analysis->requirements->len; i++)
    g_hash_table_remove (seen, ((const DsCondition *) analysis->requirements->pdata[i])->text);
  for (guint i = 0; i < analysis->assumed->len; i++)
    {
      const DsCondition *assumed = &g_array_index (analysis->assumed, DsCondition, i);

      if (needs_listing (analysis, assumed))
        add_condition (analysis, analysis->assumptions, seen, *assumed);
    }
}

const DsCondition *const *
ds_analysis_get_requirements (const DsAnalysis *analysis, guint *count)
{
  g_return_val_if_fail (analysis != NULL && count != NULL, NULL);

  *count = analysis->requirements->len;
  return (const DsCondition *const *) analysis->requirements->pdata;
}

const DsCondition *const *
ds_analysis_get_assumptions (const DsAnalysis *analysis, guint *count)
{
  g_return_val_if_fail (analysis != NULL && count != NULL, NULL);

  *count = analysis->assumptions->len;
  return (const DsCondition *const *) analysis->assumptions->pdata;
}

const char *
ds_condition_get_expression (const DsCondition *condition)
{
  g_return_val_if_fail (condition != NULL, NULL);
  return condition->text;
}

const DsNode *
ds_condition_get_node (const DsCondition *condition)
{
  g_return_val_if_fail (condition != NULL, NULL);
  return condition->node;
}

gboolean
ds_condition_is_routine (const DsCondition *condition)
{
  g_return_val_if_fail (condition != NULL, FALSE);

  return condition->is_routine;
}
