/* The requirements and assumptions of an analysis, as people read them. */
#include "infer/state.h"

/* `required` may be NULL. What it holds needs no assuming, unless that requirement may rest on the
 * assumption. */
static void
add_condition (DsAnalysis *analysis, GPtrArray *list, GHashTable *seen, GHashTable *required,
               DsCondition condition)
{
  /* Past a conflict, sizes are lost that exist on no run. */
  if (analysis->n_conflicts && (ds_symbol_kinds (condition.condition) & DS_SYMBOL_LOST))
    return;
  if (!condition.text)
    condition.text = ds_print_condition (analysis->algebra, condition.condition);
  if (required != NULL && !condition.backs_requirement && g_hash_table_contains (required, condition.text))
    return;
  condition.is_routine = condition.node != NULL && ds_is_routine (condition.condition, DS_HUGE_SIZE);
  if (g_hash_table_add (seen, (gpointer) condition.text))
    g_ptr_array_add (list, ds_arena_copy (analysis->arena, &condition, sizeof condition));
}

static void
add_facts (DsAnalysis *analysis, GPtrArray *list, GHashTable *seen, GHashTable *required, DsFactKind kind)
{
  g_autoptr (GArray) facts = ds_facts_summarize (analysis->algebra, kind);

  for (guint i = 0; i < facts->len; i++)
    {
      const DsFact *fact = &g_array_index (facts, DsFact, i);

      add_condition (analysis, list, seen, required, (DsCondition){ fact->condition, NULL, fact->origin });
    }
}

/* What was assumed inside a subgraph, or taken from a statement, is not among the facts. */
static gboolean
needs_listing (const DsAnalysis *analysis, const DsCondition *assumed)
{
  if (assumed->is_among_facts || (assumed->node && !ds_analysis_is_live (analysis, assumed->node->graph)))
    return FALSE;
  return assumed->text || assumed->backs_requirement || !ds_proves (assumed->condition);
}

void
ds_finish_conditions (DsAnalysis *analysis)
{
  g_autoptr (GHashTable) required = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  add_facts (analysis, analysis->requirements, required, NULL, DS_FACT_REQUIRED);
  add_facts (analysis, analysis->assumptions, taken, required, DS_FACT_ASSUMED);
  for (guint i = 0; i < analysis->assumed->len; i++)
    {
      const DsCondition *assumed = &g_array_index (analysis->assumed, DsCondition, i);

      if (needs_listing (analysis, assumed))
        add_condition (analysis, analysis->assumptions, taken, required, *assumed);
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
