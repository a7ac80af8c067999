/* Finds the rule of a node among all the tables. */
#include "ops/registry.h"

#include "infer/plan.h"
#include "ops/control/control.h"

const DsRuleTable *const *const ds_rule_table_lists[] = {
  ds_tensor_tables, ds_nn_tables, ds_control_tables, ds_ml_tables, ds_microsoft_tables, NULL,
};

static const DsRuleEntry call_entry = { NULL, 0, "|.*", ds_infer_call, DS_FAMILY_CONTROL };

/* The rows of one operator name, in any domain and version. */
typedef struct Row Row;
struct Row
{
  const char *domain;
  const DsRuleEntry *entry;
  const Row *next;
};

static gpointer
index_rows (gpointer unused)
{
  GHashTable *rows = g_hash_table_new (g_str_hash, g_str_equal);

  for (const DsRuleTable *const *const *list = ds_rule_table_lists; *list; list++)
    for (const DsRuleTable *const *table = *list; *table; table++)
      for (const DsRuleEntry *entry = (*table)->entries; entry->op; entry++)
        {
          Row row = { (*table)->domain, entry, g_hash_table_lookup (rows, entry->op) };

          g_hash_table_insert (rows, (gpointer) entry->op, g_memdup2 (&row, sizeof row));
        }
  return rows;
}

/* The latest row that the opset has or, if the opset is too old for all of them, the earliest. */
static gboolean
suits_better (const DsRuleEntry *entry, const DsRuleEntry *best, int opset)
{
  if (!best)
    return TRUE;
  return best->since > opset ? entry->since < best->since
                             : entry->since > best->since && entry->since <= opset;
}

const DsRuleEntry *
ds_find_rule (const DsNode *node)
{
  static GOnce rows = G_ONCE_INIT;
  const DsRuleEntry *best = NULL;

  if (node->n_subgraphs == 1 && node->subgraphs[0]->function)
    return &call_entry;
  for (const Row *row = g_hash_table_lookup (g_once (&rows, index_rows, NULL), node->op); row;
       row = row->next)
    if (g_str_equal (row->domain, node->domain)
        && suits_better (row->entry, best, node->opset ? node->opset : G_MAXINT))
      best = row->entry;
  return best;
}

int
ds_find_newest_opset (const char *domain)
{
  if (!*domain)
    return 26;
  return g_str_equal (domain, "ai.onnx.ml") ? 5 : 1;
}
