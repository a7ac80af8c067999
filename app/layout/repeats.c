/* The blocks before and after the shown one stay in the picture as a box each, so that every edge is true. */
#include "repeats.h"

#include "groups.h"

static void
free_stepping (gpointer data)
{
  DsStepping *stepping = data;

  g_free (stepping->before.title);
  g_free (stepping->before.key);
  g_free (stepping->after.title);
  g_free (stepping->after.key);
  g_free (stepping);
}

/* Loose nodes between two blocks go with the first. */
static guint
find_start (const DsGroup *repeat, guint block)
{
  return block < repeat->blocks ? repeat->members[block]->first : repeat->end;
}

static DsGroup
join_blocks (const DsGroup *repeat, guint first, guint end, const char *side)
{
  DsGroup rest = { DS_GROUP_REST, DS_NONE, repeat, find_start (repeat, first), find_start (repeat, end) };

  rest.blocks = end - first;
  rest.members = repeat->members + first;
  rest.key = g_strconcat (repeat->key, side, NULL);
  if (rest.blocks > 0)
    rest.title = ds_groups_name_range (repeat->members[first], repeat->members[end - 1]);
  return rest;
}

static gboolean
is_in_sight (const DsView *view, const DsGroup *group)
{
  for (; group != NULL; group = group->parent)
    {
      guint block = group->parent != NULL ? ds_view_get_block (view, group->parent) : DS_NONE;

      if (!ds_view_is_open (view, group) || (block != DS_NONE && group->parent->members[block] != group))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
ds_view_list_steppings (const DsView *view, const DsOutline *outline)
{
  GPtrArray *steppings = g_ptr_array_new_with_free_func (free_stepping);

  for (guint i = 0; i < outline->groups->len; i++)
    {
      const DsGroup *repeat = outline->groups->pdata[i];
      guint block = ds_view_get_block (view, repeat);

      if (block != DS_NONE && is_in_sight (view, repeat))
        {
          DsStepping stepping = { repeat, block, join_blocks (repeat, 0, block, "<"),
                                  join_blocks (repeat, block + 1, repeat->blocks, ">") };

          g_ptr_array_add (steppings, g_memdup2 (&stepping, sizeof stepping));
        }
    }
  return steppings;
}

static guint
hash_shape (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  int rank = ds_analysis_get_rank (analysis, tensor);
  guint hash = type != NULL ? g_str_hash (type) : 0;

  /* Each block has its own names for the sizes that only a run can tell. */
  if (ds_analysis_get_status (analysis, tensor) > DS_STATUS_SYMBOLIC)
    return hash * 31 + (guint) rank;
  for (int axis = 0; axis < rank; axis++)
    hash = hash * 1000003 + g_str_hash (ds_analysis_get_dim (analysis, tensor, axis, NULL));
  return hash;
}

/* A hash of which shapes occur in the block, however often. */
static guint
summarize_block (const DsGroup *block, const DsOutline *outline, const DsAnalysis *analysis, DsStatus *worst)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  guint sum = 0;

  for (guint position = block->first; position < block->end; position++)
    {
      guint count;
      const DsTensor *const *outputs = ds_node_get_outputs (outline->nodes[position], &count);

      for (guint i = 0; i < count; i++)
        if (outputs[i] != NULL)
          {
            DsStatus status = ds_analysis_get_status (analysis, outputs[i]);
            guint hash = outline->foldable[position] ? 0 : hash_shape (analysis, outputs[i]);

            *worst = MAX (*worst, status);
            if (g_hash_table_add (seen, GUINT_TO_POINTER (hash)))
              sum += hash * (hash >> 13 | 1);
          }
    }
  return sum * 7 + *worst;
}

DsBlockSummary *
ds_repeat_compare_blocks (const DsGroup *repeat, const DsOutline *outline, const DsAnalysis *analysis)
{
  DsBlockSummary *summaries = g_new0 (DsBlockSummary, repeat->blocks);
  g_autofree guint *hashes = g_new (guint, repeat->blocks);
  g_autoptr (GHashTable) counts = g_hash_table_new (NULL, NULL);
  guint usual = 0, most = 0;

  for (guint i = 0; i < repeat->blocks; i++)
    {
      hashes[i] = summarize_block (repeat->members[i], outline, analysis, &summaries[i].status);

      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, GUINT_TO_POINTER (hashes[i]))) + 1;
      g_hash_table_insert (counts, GUINT_TO_POINTER (hashes[i]), GUINT_TO_POINTER (count));
      if (count >= most)
        {
          most = count;
          usual = hashes[i];
        }
    }
  for (guint i = 0; i < repeat->blocks; i++)
    summaries[i].differs = hashes[i] != usual;
  return summaries;
}
