/* Orders a graph's nodes, groups them, and chooses the groups that are open at first.
 *
 * Shape arithmetic and work on weights alone "float": each such node moves down to the first node that needs
 * it, and belongs to that node's groups. Only the other, "solid" nodes decide where groups begin and end. */
#include "outline.h"

#include "groups.h"

enum
{
  SMALL_GRAPH = 150, /* solid nodes, up to which everything is open */
  GLANCE = 20,       /* boxes that can be taken in at once */
  GLANCE_AT_MOST = 60,
};

typedef struct
{
  const DsNode *node;
  guint anchor; /* the index of the solid node that it goes with: its own, if it is solid */
  guint index;
  gboolean foldable;
  gboolean from_weights;
} Entry;

void
ds_node_collect_operands (const DsNode *node, GPtrArray *operands)
{
  guint n_inputs, n_captures;
  const DsTensor *const *inputs = ds_node_get_inputs (node, &n_inputs);
  const DsTensor *const *captures = ds_node_get_captures (node, &n_captures);

  g_ptr_array_set_size (operands, 0);
  for (guint i = 0; i < n_inputs; i++)
    if (inputs[i] != NULL)
      g_ptr_array_add (operands, (gpointer) inputs[i]);
  for (guint i = 0; i < n_captures; i++)
    g_ptr_array_add (operands, (gpointer) captures[i]);
}

gboolean
ds_tensor_is_stored (const DsTensor *tensor)
{
  DsRole role = ds_tensor_get_role (tensor);

  return role == DS_ROLE_CONSTANT || role == DS_ROLE_DEFAULT;
}

guint
ds_outline_find (const DsOutline *outline, const DsNode *node)
{
  return node != NULL ? outline->positions[ds_node_get_id (node)] : DS_NONE;
}

const DsGroup *
ds_outline_find_group (const DsOutline *outline, const char *key)
{
  for (guint i = 0; i < outline->groups->len; i++)
    {
      const DsGroup *group = outline->groups->pdata[i];

      if (g_str_equal (group->key, key))
        return group;
    }
  return NULL;
}

/* A Constant node is listed only if nothing else would show it. */
static gboolean
is_used_constant (const DsNode *node)
{
  guint count, n_consumers;
  const DsTensor *const *outputs = ds_node_get_outputs (node, &count);

  if (count != 1 || outputs[0] == NULL || !ds_tensor_is_stored (outputs[0]))
    return FALSE;
  ds_tensor_get_consumers (outputs[0], &n_consumers);
  return n_consumers > 0;
}

/* Leaves in `positions` each node's index among the entries. */
static GArray *
list_entries (DsOutline *outline, const DsAnalysis *analysis)
{
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  guint count;
  const DsNode *const *nodes = ds_graph_get_nodes (outline->graph, &count);

  for (guint i = 0; i < count; i++)
    {
      if (is_used_constant (nodes[i]))
        continue;

      Entry entry = { nodes[i], DS_NONE, entries->len };
      guint n_subgraphs;

      ds_node_get_subgraphs (nodes[i], &n_subgraphs);
      entry.foldable = n_subgraphs == 0 && ds_analysis_is_shape_arithmetic (analysis, nodes[i]);
      entry.from_weights = TRUE;
      ds_node_collect_operands (nodes[i], operands);
      for (guint k = 0; k < operands->len; k++)
        {
          guint producer = ds_outline_find (outline, ds_tensor_get_producer (operands->pdata[k]));

          entry.from_weights &= producer != DS_NONE ? g_array_index (entries, Entry, producer).from_weights
                                                    : ds_tensor_is_stored (operands->pdata[k]);
        }

      /* Exporters share equal weights through Identity nodes. */
      entry.foldable |= entry.from_weights && ds_node_copies_input (nodes[i]);
      outline->positions[ds_node_get_id (nodes[i])] = entries->len;
      g_array_append_val (entries, entry);
    }
  return entries;
}

static void
keep_outputs_unfolded (const DsOutline *outline, GArray *entries)
{
  guint count;
  const DsTensor *const *outputs = ds_graph_get_outputs (outline->graph, &count);

  for (guint i = 0; i < count; i++)
    {
      guint producer = ds_outline_find (outline, ds_tensor_get_producer (outputs[i]));

      if (producer != DS_NONE)
        g_array_index (entries, Entry, producer).foldable = FALSE;
    }
}

/* Goes backwards, so that each node has heard from all of its consumers when its turn comes. */
static void
anchor_entries (const DsOutline *outline, GArray *entries)
{
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();

  for (guint i = entries->len; i-- > 0;)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->anchor == DS_NONE || !(entry->foldable || entry->from_weights))
        {
          entry->anchor = i;
          entry->foldable = FALSE;
        }
      ds_node_collect_operands (entry->node, operands);
      for (guint k = 0; k < operands->len; k++)
        {
          guint producer = ds_outline_find (outline, ds_tensor_get_producer (operands->pdata[k]));

          if (producer < i)
            {
              Entry *source = &g_array_index (entries, Entry, producer);

              source->anchor = MIN (source->anchor, entry->anchor);
            }
        }
    }
}

static int
compare_anchors (gconstpointer a, gconstpointer b)
{
  const Entry *one = a;
  const Entry *other = b;

  return (one->anchor > other->anchor) - (one->anchor < other->anchor);
}

static int
compare_larger_first (gconstpointer a, gconstpointer b)
{
  const DsGroup *one = *(const DsGroup *const *) a;
  const DsGroup *other = *(const DsGroup *const *) b;

  return (one->size < other->size) - (one->size > other->size);
}

/* How many boxes the picture may have with the group open. `named` of its nodes are in scopes of their own.
 */
static guint
box_limit (const DsOutline *outline, const DsGroup *group, guint named)
{
  if (group->kind != DS_GROUP_SCOPE)
    return 0;

  /* One box that holds most of the model tells nothing. */
  if (group->size > outline->size / 3 * 2)
    return GLANCE_AT_MOST;
  return group->size > outline->size / 8 && named > group->size / 2 ? GLANCE : 0;
}

/* Opens the largest groups first, for as long as the picture stays small. */
static void
choose_open_groups (DsOutline *outline)
{
  g_autoptr (GPtrArray) by_size = g_ptr_array_new ();
  g_autofree guint *boxes_inside = g_new0 (guint, outline->groups->len);
  g_autofree guint *named = g_new0 (guint, outline->groups->len);
  guint boxes = outline->size;

  for (guint i = 0; i < outline->groups->len; i++)
    {
      DsGroup *group = outline->groups->pdata[i];

      boxes_inside[i] = group->size;
      *(group->parent != NULL ? &boxes_inside[group->parent->index] : &boxes) -= group->size - 1;
      if (group->parent != NULL && group->kind != DS_GROUP_RUN)
        named[group->parent->index] += group->size;
      g_ptr_array_add (by_size, group);
    }

  g_ptr_array_sort (by_size, compare_larger_first);
  for (guint i = 0; i < by_size->len; i++)
    {
      DsGroup *group = by_size->pdata[i];
      guint more = boxes_inside[group->index] - 1;

      if (group->parent != NULL && !group->parent->open_at_first)
        continue;
      group->open_at_first = outline->size <= SMALL_GRAPH || more == 0
                             || boxes + more <= box_limit (outline, group, named[group->index]);
      if (group->open_at_first)
        boxes += more;
    }
}

static void
group_entries (DsOutline *outline, GArray *entries)
{
  g_autofree const DsNode **solid = g_new (const DsNode *, entries->len + 1);
  g_autofree guint *starts = g_new0 (guint, entries->len + 1);

  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->anchor == entry->index)
        {
          solid[outline->size++] = entry->node;
          starts[outline->size] = i + 1;
        }
    }

  outline->groups = ds_groups_find (solid, outline->size, ds_graph_get_name (outline->graph));
  for (guint i = 0; i < outline->groups->len; i++)
    {
      DsGroup *group = outline->groups->pdata[i];

      group->first = starts[group->first];
      group->end = starts[group->end];
      for (guint position = group->first; position < group->end; position++)
        outline->innermost[position] = group;
    }
}

DsOutline *
ds_outline_new (const DsAnalysis *analysis, const DsGraph *graph)
{
  DsOutline *outline = g_atomic_rc_box_new0 (DsOutline);
  guint n_ids;

  outline->model = ds_model_ref (ds_analysis_get_model (analysis));
  outline->graph = graph;
  ds_model_get_nodes (outline->model, &n_ids);
  outline->positions = g_new (guint, n_ids);
  for (guint id = 0; id < n_ids; id++)
    outline->positions[id] = DS_NONE;

  g_autoptr (GArray) entries = list_entries (outline, analysis);
  keep_outputs_unfolded (outline, entries);
  anchor_entries (outline, entries);
  g_array_sort (entries, compare_anchors);

  outline->n_nodes = entries->len;
  outline->nodes = g_new (const DsNode *, entries->len);
  outline->foldable = g_new (gboolean, entries->len);
  outline->innermost = g_new0 (const DsGroup *, entries->len);
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      outline->nodes[i] = entry->node;
      outline->foldable[i] = entry->foldable;
      outline->positions[ds_node_get_id (entry->node)] = i;
    }
  group_entries (outline, entries);
  choose_open_groups (outline);
  return outline;
}

DsOutline *
ds_outline_ref (DsOutline *outline)
{
  return g_atomic_rc_box_acquire (outline);
}

static void
clear_outline (gpointer data)
{
  DsOutline *outline = data;

  g_ptr_array_unref (outline->groups);
  g_free (outline->nodes);
  g_free (outline->foldable);
  g_free (outline->innermost);
  g_free (outline->positions);
  ds_model_unref (outline->model);
}

void
ds_outline_unref (DsOutline *outline)
{
  g_atomic_rc_box_release_full (outline, clear_outline);
}
