/* Decides which groups are open, and which nodes are shown, folded or left out. */
#include "view.h"

enum
{
  NEIGHBOUR_STEPS = 3,
};

DsView *
ds_view_new (void)
{
  DsView *view = g_new0 (DsView, 1);

  view->fold_shapes = TRUE;
  view->groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  view->steps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  view->unfolded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return view;
}

static void
copy_choice (gpointer key, gpointer value, gpointer table)
{
  g_hash_table_insert (table, g_strdup (key), value);
}

static void
copy_name (gpointer key, gpointer value, gpointer set)
{
  g_hash_table_add (set, g_strdup (key));
}

DsView *
ds_view_copy (const DsView *view)
{
  DsView *copy = ds_view_new ();

  copy->fold_shapes = view->fold_shapes;
  copy->depth = view->depth;
  copy->unbundled = view->unbundled;
  copy->part = view->part;
  g_hash_table_foreach (view->groups, copy_choice, copy->groups);
  g_hash_table_foreach (view->steps, copy_choice, copy->steps);
  g_hash_table_foreach (view->unfolded, copy_name, copy->unfolded);
  return copy;
}

void
ds_view_free (DsView *view)
{
  g_hash_table_unref (view->groups);
  g_hash_table_unref (view->steps);
  g_hash_table_unref (view->unfolded);
  g_free (view);
}

void
ds_view_set_depth (DsView *view, DsViewDepth depth)
{
  view->depth = depth;
  view->unbundled = FALSE;
  g_hash_table_remove_all (view->groups);
  g_hash_table_remove_all (view->steps);
}

gboolean
ds_view_follows_parent (const DsView *view, const DsGroup *group)
{
  const DsGroup *parent = group->parent;

  /* Who opens a group wants to see its own nodes, and more than one box. */
  return parent != NULL && (group->kind == DS_GROUP_RUN || group->size == parent->size)
         && (view->depth == DS_VIEW_ALL_OPEN || g_hash_table_lookup (view->groups, parent->key) != NULL);
}

gboolean
ds_view_is_open (const DsView *view, const DsGroup *group)
{
  gpointer chosen;

  if (view->part == DS_VIEW_NEIGHBOURS)
    return TRUE;
  if (g_hash_table_lookup_extended (view->groups, group->key, NULL, &chosen))
    return chosen != NULL;
  if (view->depth == DS_VIEW_ALL_OPEN || ds_view_follows_parent (view, group))
    return TRUE;
  return view->depth == DS_VIEW_AT_A_GLANCE && group->open_at_first;
}

void
ds_view_set_open (DsView *view, const DsGroup *group, gboolean open)
{
  g_hash_table_insert (view->groups, g_strdup (group->key), GINT_TO_POINTER (open));
}

guint
ds_view_get_block (const DsView *view, const DsGroup *repeat)
{
  gpointer block;

  if (repeat->kind != DS_GROUP_REPEAT || view->part == DS_VIEW_NEIGHBOURS
      || !g_hash_table_lookup_extended (view->steps, repeat->key, NULL, &block))
    return DS_NONE;
  return MIN (GPOINTER_TO_UINT (block), repeat->blocks - 1);
}

/* The keys of the groups inside a block start with its own. */
static void
move_choices (GHashTable *choices, const DsGroup *from, const DsGroup *to)
{
  g_autoptr (GHashTable) moved = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init (&iter, choices);
  while (g_hash_table_iter_next (&iter, &key, &value))
    if (g_str_has_prefix (key, from->key))
      {
        g_hash_table_insert (moved, g_strconcat (to->key, (char *) key + strlen (from->key), NULL), value);
        g_hash_table_iter_remove (&iter);
      }
  g_hash_table_foreach (moved, copy_choice, choices);
}

void
ds_view_show_block (DsView *view, const DsGroup *repeat, guint block)
{
  guint old = ds_view_get_block (view, repeat);

  ds_view_set_open (view, repeat, TRUE);
  g_hash_table_remove (view->steps, repeat->key);
  if (block == DS_NONE)
    return;
  if (old != DS_NONE)
    {
      move_choices (view->groups, repeat->members[old], repeat->members[block]);
      move_choices (view->steps, repeat->members[old], repeat->members[block]);
    }
  ds_view_set_open (view, repeat->members[block], TRUE);
  g_hash_table_insert (view->steps, g_strdup (repeat->key), GUINT_TO_POINTER (block));
}

/* From the outside in, since a step moves what is open inside. */
static void
open_around (DsView *view, const DsGroup *group, guint position)
{
  guint block = 0;

  if (group == NULL)
    return;
  open_around (view, group->parent, position);
  while (block + 1 < group->blocks && group->members[block + 1]->first <= position)
    block++;
  if (group->kind == DS_GROUP_REPEAT
      && (!ds_view_is_open (view, group) || ds_view_get_block (view, group) != DS_NONE))
    ds_view_show_block (view, group, block);
  else if (!ds_view_is_open (view, group))
    ds_view_set_open (view, group, TRUE);
}

/* The position of the first later node that uses an output of the node at `position`, and that output. */
static guint
find_first_use (const DsOutline *outline, guint position, const DsTensor **used)
{
  guint n_outputs, first = DS_NONE;
  const DsTensor *const *outputs = ds_node_get_outputs (outline->nodes[position], &n_outputs);

  for (guint i = 0; i < n_outputs; i++)
    {
      guint count = 0;
      const DsNode *const *consumers = outputs[i] ? ds_tensor_get_consumers (outputs[i], &count) : NULL;

      for (guint k = 0; k < count; k++)
        {
          guint consumer = ds_outline_find (outline, consumers[k]);

          if (consumer > position && consumer < first)
            {
              first = consumer;
              *used = outputs[i];
            }
        }
    }
  return first;
}

void
ds_view_uncover (DsView *view, const DsOutline *outline, const DsNode *node)
{
  guint position = ds_outline_find (outline, node);
  const DsTensor *value = NULL;

  if (position == DS_NONE)
    return;
  open_around (view, outline->innermost[position], position);

  /* Unfolds the whole value that the node helps to compute, so that its edges lead somewhere. */
  while (view->fold_shapes && position != DS_NONE && outline->foldable[position])
    position = find_first_use (outline, position, &value);
  if (value != NULL)
    g_hash_table_add (view->unfolded, g_strdup (ds_tensor_get_name (value)));
}

static gboolean
gives_unfolded_value (const DsView *view, const DsNode *node)
{
  guint count;
  const DsTensor *const *outputs = ds_node_get_outputs (node, &count);

  for (guint i = 0; i < count; i++)
    if (outputs[i] != NULL && g_hash_table_contains (view->unfolded, ds_tensor_get_name (outputs[i])))
      return TRUE;
  return FALSE;
}

static void
fold_shapes (const DsView *view, const DsOutline *outline, DsNodeState *states)
{
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();

  for (guint i = 0; i < outline->n_nodes; i++)
    if (outline->foldable[i] && !gives_unfolded_value (view, outline->nodes[i]))
      states[i] = DS_NODE_FOLDED;

  for (guint i = outline->n_nodes; i-- > 0;)
    {
      if (!outline->foldable[i] || states[i] == DS_NODE_FOLDED)
        continue;
      ds_node_collect_operands (outline->nodes[i], operands);
      for (guint k = 0; k < operands->len; k++)
        {
          guint producer = ds_outline_find (outline, ds_tensor_get_producer (operands->pdata[k]));

          if (producer != DS_NONE)
            states[producer] = DS_NODE_SHOWN;
        }
    }
}

/* How many steps lead from each node down to the centre, or DS_NONE. Paths through folded nodes are not
 * drawn, so a neighbourhood does not follow them. */
static guint *
measure_steps (const DsOutline *outline, const DsNodeState *barriers, guint centre, gboolean upwards)
{
  g_autoptr (GPtrArray) operands = g_ptr_array_new ();
  guint *steps = g_new (guint, outline->n_nodes);

  for (guint i = 0; i < outline->n_nodes; i++)
    steps[i] = i == centre ? 0 : DS_NONE;
  for (guint turn = 0; turn < outline->n_nodes; turn++)
    {
      guint consumer = upwards ? outline->n_nodes - 1 - turn : turn;

      ds_node_collect_operands (outline->nodes[consumer], operands);
      for (guint k = 0; k < operands->len; k++)
        {
          guint producer = ds_outline_find (outline, ds_tensor_get_producer (operands->pdata[k]));
          guint near = upwards ? consumer : producer;
          guint far = upwards ? producer : consumer;

          if (producer == DS_NONE || steps[near] == DS_NONE)
            continue;
          if (barriers == NULL || barriers[far] == DS_NODE_SHOWN)
            steps[far] = MIN (steps[far], steps[near] + 1);
        }
    }
  return steps;
}

static void
leave_out_the_rest (const DsView *view, const DsOutline *outline, guint centre, DsNodeState *states)
{
  const DsNodeState *barriers = view->part == DS_VIEW_NEIGHBOURS ? states : NULL;
  guint reach = view->part == DS_VIEW_NEIGHBOURS ? NEIGHBOUR_STEPS : DS_NONE - 1;
  g_autofree guint *above = measure_steps (outline, barriers, centre, TRUE);
  g_autofree guint *below = measure_steps (outline, barriers, centre, FALSE);

  for (guint i = 0; i < outline->n_nodes; i++)
    {
      gboolean wanted = (view->part != DS_VIEW_DESCENDANTS && above[i] <= reach)
                        || (view->part != DS_VIEW_ANCESTORS && below[i] <= reach);

      if (!wanted && states[i] == DS_NODE_SHOWN)
        states[i] = DS_NODE_LEFT_OUT;
    }
}

DsNodeState *
ds_view_list_states (const DsView *view, const DsOutline *outline, const DsNode *centre)
{
  DsNodeState *states = g_new0 (DsNodeState, outline->n_nodes);
  guint position = ds_outline_find (outline, centre);

  if (view->fold_shapes)
    fold_shapes (view, outline, states);
  if (view->part != DS_VIEW_WHOLE && position != DS_NONE)
    leave_out_the_rest (view, outline, position, states);
  return states;
}
