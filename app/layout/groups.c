/* Groups come from the slashes in node names and, where names tell nothing, from operators that repeat. A
 * scope that the order interrupts becomes several groups. */
#include "config.h"

#include "groups.h"

#include "period.h"

#include <glib/gi18n-lib.h>

enum
{
  SMALLEST_SCOPE = 4,
  SMALLEST_RUN = 4,
  MOST_BETWEEN_BLOCKS = 4, /* loose nodes, such as those that an optimiser fused and renamed */
  DEEPEST = 24,
};

typedef struct
{
  const char *text; /* such as "encoder/layer.0/", not terminated */
  gsize length;
} Scope;

typedef struct
{
  const DsNode *const *nodes;
  Scope *scopes;
  guint *ops; /* a hash of each node's operator */
  GPtrArray *groups;
} Finder;

static void
free_group (gpointer data)
{
  DsGroup *group = data;

  g_free (group->members);
  g_free (group->title);
  g_free (group->key);
  g_free (group);
}

static DsGroup *
add_group (Finder *finder, DsGroupKind kind, guint first, guint end, char *title)
{
  DsGroup *group = g_new0 (DsGroup, 1);

  *group = (DsGroup){ .kind = kind, .first = first, .end = end, .size = end - first };
  group->title = title;
  g_ptr_array_add (finder->groups, group);
  return group;
}

static Scope
scope_of_name (const char *name)
{
  const char *text = name + strspn (name, "/");
  const char *last_slash = strrchr (text, '/');

  return (Scope){ text, last_slash != NULL ? (gsize) (last_slash + 1 - text) : 0 };
}

static Scope
common_scope (Scope a, Scope b)
{
  Scope common = { a.text, 0 };

  for (gsize i = 0; i < MIN (a.length, b.length) && a.text[i] == b.text[i]; i++)
    if (a.text[i] == '/')
      common.length = i + 1;
  return common;
}

/* Exporters leave some nodes out of any scope. Those join the scope that surrounds them. */
static Scope *
read_scopes (const DsNode *const *nodes, guint count)
{
  Scope *scopes = g_new0 (Scope, count);
  guint previous = DS_NONE;

  for (guint i = 0; i < count; i++)
    {
      const char *name = ds_node_get_name (nodes[i]);

      scopes[i] = scope_of_name (name);
      if (strchr (name, '/') == NULL)
        continue;
      if (previous != DS_NONE)
        for (guint between = previous + 1; between < i; between++)
          scopes[between] = common_scope (scopes[previous], scopes[i]);
      previous = i;
    }
  return scopes;
}

/* The length of a title without the number that ends it. */
static gsize
stem_length (const char *title)
{
  gsize length = strlen (title);

  while (length > 0 && g_ascii_isdigit (title[length - 1]))
    length--;
  return length;
}

/* Only the heavy operators count, since the first block often computes something for the others. */
static guint
fingerprint (const Finder *finder, const DsGroup *group)
{
  guint hash = 0;

  for (guint i = group->first; i < group->end; i++)
    if (ds_node_get_family (finder->nodes[i]) == DS_FAMILY_LAYER)
      hash = hash * 31 + finder->ops[i];
  return hash;
}

static gboolean
continues (const Finder *finder, const DsGroup *block, const DsGroup *next)
{
  gsize stem = stem_length (block->title);

  return next->first - block->end <= MOST_BETWEEN_BLOCKS && stem == stem_length (next->title)
         && strncmp (block->title, next->title, stem) == 0 && block->title[stem] != '\0'
         && next->title[stem] != '\0' && strcmp (block->title, next->title) != 0
         && fingerprint (finder, block) == fingerprint (finder, next);
}

char *
ds_groups_name_range (const DsGroup *first, const DsGroup *last)
{
  if (first == last)
    return g_strdup (first->title);
  /* Translators: a range of blocks, such as "layers.0 to 79". */
  return g_strdup_printf (_ ("%s to %s"), first->title, last->title + stem_length (last->title));
}

static DsGroup *
add_repeat (Finder *finder, gpointer *blocks, guint count)
{
  const DsGroup **members = g_memdup2 (blocks, count * sizeof *blocks);
  DsGroup *repeat = add_group (finder, DS_GROUP_REPEAT, members[0]->first, members[count - 1]->end,
                               ds_groups_name_range (members[0], members[count - 1]));

  repeat->blocks = count;
  repeat->members = members;
  return repeat;
}

static char *
name_ends (const Finder *finder, guint first, guint end)
{
  return g_strdup_printf ("%s … %s", ds_node_get_op (finder->nodes[first]),
                          ds_node_get_op (finder->nodes[end - 1]));
}

static void
add_run (Finder *finder, guint first, guint end)
{
  if (end - first >= SMALLEST_RUN)
    add_group (finder, DS_GROUP_RUN, first, end, name_ends (finder, first, end));
}

static void
add_periodic_blocks (Finder *finder, guint first, const DsPeriod *period)
{
  const DsGroup *block = NULL;

  for (guint i = 0; i < period->blocks; i++)
    {
      guint start = first + i * period->length;

      block = add_group (finder, DS_GROUP_SCOPE, start, start + period->length,
                         g_strdup_printf (_ ("block %u"), i));
    }
  if (block == NULL)
    return;

  /* A block with no heavy operator is no layer of the network, and is better known by its ends. */
  DsGroup *repeat =
      add_repeat (finder, finder->groups->pdata + finder->groups->len - period->blocks, period->blocks);
  if (fingerprint (finder, block) == 0)
    {
      g_free (repeat->title);
      repeat->title = name_ends (finder, block->first, block->end);
    }
}

/* Groups nodes that are in no scope of their own. Those that are all of their parent need no run. */
static void
group_loose_nodes (Finder *finder, guint first, guint end, gboolean alone, guint depth)
{
  DsPeriod period;

  if (depth < DEEPEST && ds_period_find (finder->ops + first, end - first, &period))
    {
      guint start = first + period.first;

      group_loose_nodes (finder, first, start, FALSE, depth + 1);
      add_periodic_blocks (finder, start, &period);
      group_loose_nodes (finder, start + period.blocks * period.length, end, FALSE, depth + 1);
    }
  else if (!alone)
    add_run (finder, first, end);
}

/* Adds the repeats among `scopes`, which lie in order between `first` and `end`, and groups what is left. */
static void
group_siblings (Finder *finder, GPtrArray *scopes, guint first, guint end, guint depth)
{
  for (guint i = 0; i < scopes->len;)
    {
      const DsGroup *block = scopes->pdata[i];
      guint last = i;

      while (last + 1 < scopes->len && continues (finder, scopes->pdata[last], scopes->pdata[last + 1]))
        last++;
      group_loose_nodes (finder, first, block->first, FALSE, depth);
      first = last > i ? add_repeat (finder, scopes->pdata + i, last + 1 - i)->end : block->end;
      i = last + 1;
    }
  group_loose_nodes (finder, first, end, scopes->len == 0, depth);
}

/* The length of the name that follows `offset` in a scope, with its slash, or 0 if the scope ends there. */
static gsize
next_name_length (Scope scope, gsize offset)
{
  return offset < scope.length ? strcspn (scope.text + offset, "/") + 1 : 0;
}

/* The scopes of the nodes from `first` to `end` agree up to `offset`. */
static void
group_scopes (Finder *finder, guint first, guint end, gsize offset, guint depth)
{
  g_autoptr (GPtrArray) children = g_ptr_array_new ();
  guint stop;

  for (guint start = first; start < end && depth < DEEPEST; start = stop)
    {
      const char *name = finder->scopes[start].text + offset;
      gsize length = next_name_length (finder->scopes[start], offset);

      stop = start + 1;
      while (length > 0 && stop < end && next_name_length (finder->scopes[stop], offset) == length
             && memcmp (finder->scopes[stop].text + offset, name, length) == 0)
        stop++;
      if (stop - start < SMALLEST_SCOPE)
        continue;

      /* A scope that is all of its parent adds nothing. */
      if (stop - start == end - first)
        {
          group_scopes (finder, first, end, offset + length, depth + 1);
          return;
        }
      g_ptr_array_add (children,
                       add_group (finder, DS_GROUP_SCOPE, start, stop, g_strndup (name, length - 1)));
      group_scopes (finder, start, stop, offset + length, depth + 1);
    }
  group_siblings (finder, children, first, end, depth);
}

static int
compare_outer_first (gconstpointer a, gconstpointer b)
{
  const DsGroup *one = *(const DsGroup *const *) a;
  const DsGroup *other = *(const DsGroup *const *) b;

  if (one->first != other->first)
    return one->first < other->first ? -1 : 1;
  return (one->end < other->end) - (one->end > other->end);
}

/* Gives each group its parent, and a key made of the titles above it. */
static void
link_groups (GPtrArray *groups, const char *graph_name)
{
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const DsGroup *parent = NULL;

  /* The sort is stable, so a scope stays above a repeat that fills it. */
  g_ptr_array_sort (groups, compare_outer_first);
  for (guint i = 0; i < groups->len; i++)
    {
      DsGroup *group = groups->pdata[i];

      while (parent != NULL && parent->end <= group->first)
        parent = parent->parent;

      char *path = g_strdup_printf ("%s/%.200s", parent != NULL ? parent->key : graph_name, group->title);
      guint earlier = GPOINTER_TO_UINT (g_hash_table_lookup (uses, path));

      group->index = i;
      group->parent = parent;
      group->key = g_strdup_printf ("%s#%u", path, earlier);
      g_hash_table_insert (uses, path, GUINT_TO_POINTER (earlier + 1));
      parent = group;
    }
}

GPtrArray *
ds_groups_find (const DsNode *const *nodes, guint count, const char *graph_name)
{
  g_autofree Scope *scopes = read_scopes (nodes, count);
  g_autofree guint *ops = g_new (guint, count + 1);
  Finder finder = { nodes, scopes, ops, g_ptr_array_new_with_free_func (free_group) };

  for (guint i = 0; i < count; i++)
    ops[i] = g_str_hash (ds_node_get_op (nodes[i]));
  group_scopes (&finder, 0, count, 0, 0);
  link_groups (finder.groups, graph_name);
  return finder.groups;
}
