/* Gathers the nodes that have no partner into regions: those that are joined, or that end in the same place.
 * A Relu that became five nodes is then one entry. */
#include "compare/diff/entries.h"

#include "base/i18n.h"

enum
{
  MOST_OPERATORS = 6, /* that an entry lists */
};

/* Disjoint sets of the nodes of both models. A pair goes by its node in the first. */
typedef struct
{
  const DsDiff *diff;
  guint *parents;
  gboolean *follows_replacement; /* by node of the first model */
} Regions;

typedef struct
{
  GPtrArray *nodes[2];
  guint position;
  DsDiffEntry *entry;
} Region;

gboolean
ds_diff_is_unpaired (const DsDiff *diff, DsSide side, const DsNode *node)
{
  return node != NULL && !ds_node_is_constant (node)
         && ds_pairing_get_node (diff->pairing, side, node) == NULL
         && ds_pairing_get_graph (diff->pairing, side, node->graph) != NULL;
}

gboolean
ds_diff_is_in_region (const DsDiff *diff, DsSide side, const DsTensor *tensor)
{
  return tensor != NULL && ds_diff_is_unpaired (diff, side, tensor->producer);
}

static const DsNode *
find_first_partner (const DsDiff *diff, DsSide side, const DsNode *node)
{
  const DsNode *partner = ds_pairing_get_node (diff->pairing, side, node);

  return partner != NULL && side == DS_SIDE_MODEL ? node : partner;
}

static guint
find_set (Regions *regions, DsSide side, const DsNode *node)
{
  const DsNode *paired = find_first_partner (regions->diff, side, node);
  guint set = paired != NULL ? paired->id : node->id + side * regions->diff->models[0]->n_nodes;

  while (regions->parents[set] != set)
    set = regions->parents[set] = regions->parents[regions->parents[set]];
  return set;
}

static void
join (Regions *regions, DsSide side, const DsNode *node, DsSide other_side, const DsNode *other)
{
  guint a = find_set (regions, side, node), b = find_set (regions, other_side, other);

  regions->parents[MAX (a, b)] = MIN (a, b);
}

/* `reader` is the paired node that gets the two in one place, or NULL for the outputs of a graph. */
static void
join_ends (Regions *regions, const DsNode *reader, const DsTensor *tensor, const DsTensor *other)
{
  gboolean went = ds_diff_is_in_region (regions->diff, 0, tensor);
  gboolean came = ds_diff_is_in_region (regions->diff, 1, other);

  if (went && came)
    join (regions, 0, tensor->producer, 1, other->producer);
  if (reader == NULL || (!went && !came))
    return;
  join (regions, 0, reader, went ? 0 : 1, (went ? tensor : other)->producer);
  regions->follows_replacement[reader->id] |= went && came;
}

static void
join_at_partners (Regions *regions)
{
  const DsDiff *diff = regions->diff;
  const DsModel *model = diff->models[0];

  for (guint i = 0; i < model->n_nodes; i++)
    {
      const DsNode *node = model->nodes[i], *other = ds_pairing_get_node (diff->pairing, 0, node);

      for (guint j = 0; other != NULL && j < MAX (node->n_inputs, other->n_inputs); j++)
        join_ends (regions, node, ds_node_input_at (node, j), ds_node_input_at (other, j));
    }
  for (guint i = 0; i < model->n_tensors; i++)
    if (model->tensors[i]->is_output)
      join_ends (regions, NULL, model->tensors[i],
                 ds_pairing_get_tensor (diff->pairing, 0, model->tensors[i]));
}

/* A paired node between a replacement and more new nodes only happens to look like one of the old. */
static void
join_to_producers (Regions *regions, DsSide side, const DsNode *node)
{
  for (guint i = 0; i < node->n_inputs; i++)
    {
      const DsNode *producer = node->inputs[i] != NULL ? node->inputs[i]->producer : NULL;
      const DsNode *paired = producer != NULL ? find_first_partner (regions->diff, side, producer) : NULL;

      if (ds_diff_is_unpaired (regions->diff, side, producer)
          || (paired != NULL && regions->follows_replacement[paired->id]))
        join (regions, side, node, side, producer);
    }
}

/* Words. */

/* Such as "Div, Erf, Add, Mul ×2". */
static char *
list_operators (const GPtrArray *nodes)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) ops = g_ptr_array_new ();
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < nodes->len; i++)
    {
      gpointer op = (gpointer) ((const DsNode *) nodes->pdata[i])->op;

      if (g_hash_table_insert (counts, op,
                               GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, op)) + 1)))
        g_ptr_array_add (ops, op);
    }
  for (guint i = 0; i < MIN (ops->len, MOST_OPERATORS); i++)
    {
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, ops->pdata[i]));

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) ops->pdata[i]);
      if (count > 1)
        g_string_append_printf (list, " ×%u", count);
    }
  g_string_append (list, ops->len > MOST_OPERATORS ? ", …" : "");
  return g_string_free (list, FALSE);
}

static char *
describe_nodes (const GPtrArray *nodes)
{
  g_autofree char *list = list_operators (nodes);

  if (nodes->len == 1)
    return g_steal_pointer (&list);
  return g_strdup_printf (ds_ngettext ("%u node (%s)", "%u nodes (%s)", nodes->len), nodes->len, list);
}

static void
tell_place (DsDiffEntry *entry, const DsNode *node)
{
  for (guint i = 0; i < node->n_inputs; i++)
    {
      const DsTensor *input = node->inputs[i];

      if (input == NULL || ds_tensor_is_stored (input))
        continue;
      ds_entry_add (
          entry, input->producer != NULL ? input->producer->op : "",
          g_strdup_printf (_ ("after %s"), input->producer != NULL ? input->producer->name : input->name));
      return;
    }
}

static DsDiffEntry *
describe_region (const Region *region)
{
  const GPtrArray *went = region->nodes[0], *came = region->nodes[1];
  DsDiffKind kind = went->len == 0 ? DS_DIFF_ADDED : came->len == 0 ? DS_DIFF_REMOVED : DS_DIFF_CHANGED;
  const GPtrArray *own = went->len > 0 ? went : came;
  const DsNode *first = own->pdata[0];
  DsDiffEntry *entry = ds_entry_new (kind, region->position, first->op, first->name);
  g_autofree char *nodes = describe_nodes (own);
  g_autofree char *others = kind == DS_DIFF_CHANGED ? describe_nodes (came) : NULL;

  if (others != NULL)
    ds_entry_add (entry, NULL, g_strdup_printf ("%s → %s", nodes, others));
  else if (own->len > 1)
    ds_entry_add (entry, NULL, g_steal_pointer (&nodes));
  if (others == NULL)
    tell_place (entry, first);
  for (DsSide side = 0; side < 2; side++)
    g_ptr_array_extend (entry->nodes[side], region->nodes[side], NULL, NULL);
  return entry;
}

static void
region_clear (gpointer data)
{
  Region *region = data;

  g_ptr_array_unref (region->nodes[0]);
  g_ptr_array_unref (region->nodes[1]);
}

static void
add_entries (DsComparison *comparison, Regions *regions, guint n_sets)
{
  const DsDiff *diff = comparison->diff;
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Region));
  g_autofree guint *numbers = g_new0 (guint, n_sets); /* by set: its place in `found`, from 1 */

  g_array_set_clear_func (found, region_clear);
  for (DsSide side = 0; side < 2; side++)
    for (guint i = 0; i < diff->models[side]->n_nodes; i++)
      {
        const DsNode *node = diff->models[side]->nodes[i];
        guint set = find_set (regions, side, node);

        if (!ds_diff_is_unpaired (diff, side, node))
          continue;
        if (numbers[set] == 0)
          {
            Region region = { { g_ptr_array_new (), g_ptr_array_new () }, set + 1 };

            numbers[set] = g_array_append_val (found, region)->len;
          }
        g_ptr_array_add (g_array_index (found, Region, numbers[set] - 1).nodes[side], (gpointer) node);
      }
  for (guint i = 0; i < found->len; i++)
    {
      Region *region = &g_array_index (found, Region, i);

      region->entry = describe_region (region);
      g_ptr_array_add (diff->entries, region->entry);
    }
  for (guint i = 0; i < diff->models[0]->n_nodes; i++)
    {
      guint number = numbers[find_set (regions, 0, diff->models[0]->nodes[i])];

      if (number > 0)
        comparison->node_entries[i] = g_array_index (found, Region, number - 1).entry;
    }
}

void
ds_compare_regions (DsComparison *comparison)
{
  const DsDiff *diff = comparison->diff;
  guint n_sets = diff->models[0]->n_nodes + diff->models[1]->n_nodes;
  g_autofree guint *parents = g_new (guint, n_sets);
  g_autofree gboolean *follows_replacement = g_new0 (gboolean, diff->models[0]->n_nodes);
  Regions regions = { diff, parents, follows_replacement };

  for (guint i = 0; i < n_sets; i++)
    parents[i] = i;
  join_at_partners (&regions);
  for (DsSide side = 0; side < 2; side++)
    for (guint i = 0; i < diff->models[side]->n_nodes; i++)
      if (ds_diff_is_unpaired (diff, side, diff->models[side]->nodes[i]))
        join_to_producers (&regions, side, diff->models[side]->nodes[i]);
  add_entries (comparison, &regions, n_sets);
}
