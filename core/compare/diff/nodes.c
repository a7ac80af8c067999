/* Compares each node with its partner: attributes, constants, and where its inputs come from. */
#include "compare/diff/entries.h"

#include "base/i18n.h"

#include <dimscope/operators.h>

static char *
name_input (const DsNode *node, guint index)
{
  char *name = ds_node_format_input_name (node, index);

  return name != NULL ? name : g_strdup_printf (_ ("input %u"), index);
}

/* Reports a pair of constants once, however many nodes read it. Returns the entry that has done so before. */
static DsDiffEntry *
compare_stored (DsComparison *comparison, DsDiffEntry *entry, const char *label, const DsTensor *tensor,
                const DsTensor *other)
{
  guint64 key = (guint64) other->id << 32 | tensor->id;
  gpointer earlier;

  if (g_hash_table_lookup_extended (comparison->constants, &key, NULL, &earlier))
    return earlier;
  g_hash_table_insert (comparison->constants, g_memdup2 (&key, sizeof key),
                       ds_compare_constants (comparison, entry, label, tensor, other) ? entry : NULL);
  return NULL;
}

static char *
describe_source (const DsTensor *tensor)
{
  if (tensor == NULL)
    return g_strdup (_ ("nothing"));
  return g_strdup_printf (ds_tensor_is_stored (tensor) ? _ ("the constant “%s”") : _ ("“%s”"), tensor->name);
}

/* Returns another node's entry if it tells of this constant already. */
static DsDiffEntry *
compare_source (DsComparison *comparison, DsDiffEntry *entry, const char *label, const DsTensor *tensor,
                const DsTensor *other)
{
  const DsDiff *diff = comparison->diff;

  if (ds_tensor_is_stored (tensor) && ds_tensor_is_stored (other))
    return compare_stored (comparison, entry, label, tensor, other);
  if (ds_diff_is_in_region (diff, 0, tensor) || ds_diff_is_in_region (diff, 1, other)
      || (tensor == NULL && other == NULL))
    return NULL;
  if (tensor != NULL && other != NULL && tensor->role == other->role
      && ds_pairing_get_tensor (diff->pairing, 0, tensor) == other)
    return NULL;

  g_autofree char *before = describe_source (tensor);
  g_autofree char *after = describe_source (other);
  ds_entry_add (entry, label, g_strdup_printf (_ ("%s: reads %s in place of %s"), label, after, before));
  return NULL;
}

static void
compare_counts (DsDiffEntry *entry, const char *label, guint count, guint other)
{
  if (count != other)
    ds_entry_add (entry, NULL, g_strdup_printf ("%s: %u → %u", label, count, other));
}

static void
compare_subgraph (DsComparison *comparison, DsDiffEntry *entry, const DsGraph *graph)
{
  const DsGraph *other = ds_pairing_get_graph (comparison->diff->pairing, 0, graph);
  const char *name = graph->attribute != NULL ? graph->attribute : graph->owner->op;

  if (other == NULL)
    return;

  g_autofree char *inputs = g_strdup_printf (_ ("inputs of %s"), name);
  g_autofree char *outputs = g_strdup_printf (_ ("outputs of %s"), name);
  compare_counts (entry, inputs, graph->n_inputs, other->n_inputs);
  compare_counts (entry, outputs, graph->n_outputs, other->n_outputs);
  for (guint i = 0; i < MIN (graph->n_outputs, other->n_outputs); i++)
    {
      g_autofree char *label = g_strdup_printf (_ ("output %u of %s"), i, name);

      compare_source (comparison, entry, label, graph->outputs[i], other->outputs[i]);
    }
}

static guint
count_outputs (const DsNode *node)
{
  guint count = 0;

  for (guint i = 0; i < node->n_outputs; i++)
    count += node->outputs[i] != NULL;
  return count;
}

static void
compare_node (DsComparison *comparison, const DsNode *node, const DsNode *other)
{
  g_autoptr (DsDiffEntry) own = ds_entry_new (DS_DIFF_CHANGED, node->id + 1, node->op, node->name);
  DsDiffEntry *entry = NULL;

  ds_compare_attributes (comparison, own, node, other);
  for (guint i = 0; i < MAX (node->n_inputs, other->n_inputs); i++)
    {
      g_autofree char *label = name_input (node, i);
      DsDiffEntry *earlier =
          compare_source (comparison, own, label, ds_node_input_at (node, i), ds_node_input_at (other, i));

      entry = entry != NULL ? entry : earlier;
    }
  compare_counts (own, _ ("outputs"), count_outputs (node), count_outputs (other));
  compare_counts (own, _ ("subgraphs"), node->n_subgraphs, other->n_subgraphs);
  for (guint i = 0; i < node->n_subgraphs; i++)
    compare_subgraph (comparison, own, node->subgraphs[i]);

  if (own->details->len > 0)
    {
      entry = g_steal_pointer (&own);
      g_ptr_array_add (comparison->diff->entries, entry);
    }
  if (entry == NULL)
    return;
  g_ptr_array_add (entry->nodes[0], (gpointer) node);
  g_ptr_array_add (entry->nodes[1], (gpointer) other);
  comparison->node_entries[node->id] = entry;
}

static void
count_other_readers (DsDiffEntry *entry)
{
  guint count = entry->nodes[0]->len - 1;

  if (count > 0)
    ds_entry_add (
        entry, "",
        g_strdup_printf (ds_ngettext ("%u more node reads it", "%u more nodes read it", count), count));
}

void
ds_compare_nodes (DsComparison *comparison)
{
  const DsDiff *diff = comparison->diff;
  guint first = diff->entries->len;

  for (guint i = 0; i < diff->models[0]->n_nodes && !g_cancellable_is_cancelled (comparison->cancellable);
       i++)
    {
      const DsNode *node = diff->models[0]->nodes[i], *other = ds_pairing_get_node (diff->pairing, 0, node);

      if (other != NULL)
        compare_node (comparison, node, other);
    }
  for (guint i = first; i < diff->entries->len; i++)
    count_other_readers (diff->entries->pdata[i]);
}
