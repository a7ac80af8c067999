/* Words the entries of a diff, and joins those that repeat from layer to layer. */
#include "compare/diff/entries.h"

#include "base/i18n.h"

enum
{
  /* Two changes that look alike are still easier to read apart. */
  FEWEST_REPEATS = 3,
};

/* As "Conv#12" and "Conv_12" do, which say their operator themselves. */
static gboolean
starts_with_word (const char *name, const char *word)
{
  return g_str_has_prefix (name, word) && !g_ascii_isalpha (name[strlen (word)]);
}

DsDiffEntry *
ds_entry_new (DsDiffKind kind, guint position, const char *what, const char *name)
{
  DsDiffEntry *entry = g_new0 (DsDiffEntry, 1);

  entry->kind = kind;
  entry->position = position;
  entry->repeats = 1;
  entry->subject =
      name != NULL && starts_with_word (name, what) ? g_strdup (name) : g_strjoin (" ", what, name, NULL);
  entry->details = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (DsSide side = 0; side < 2; side++)
    {
      entry->nodes[side] = g_ptr_array_new ();
      entry->tensors[side] = g_ptr_array_new ();
    }

  /* The names of layers differ in their numbers alone. */
  entry->gist = g_string_new (NULL);
  g_string_printf (entry->gist, "%d %s ", kind, what);
  for (const char *at = name; at != NULL && *at != '\0'; at++)
    if (!g_ascii_isdigit (*at) && *at != '_')
      g_string_append_c (entry->gist, *at);
  return entry;
}

void
ds_entry_free (DsDiffEntry *entry)
{
  if (entry == NULL)
    return;
  for (DsSide side = 0; side < 2; side++)
    {
      g_ptr_array_unref (entry->nodes[side]);
      g_ptr_array_unref (entry->tensors[side]);
    }
  g_string_free (entry->gist, TRUE);
  g_ptr_array_unref (entry->details);
  g_free (entry->subject);
  g_free (entry);
}

void
ds_entry_add (DsDiffEntry *entry, const char *gist, char *phrase)
{
  g_string_append_printf (entry->gist, "\n%s", gist != NULL ? gist : phrase);
  g_ptr_array_add (entry->details, phrase);
}

gboolean
ds_entry_add_change (DsDiffEntry *entry, const char *label, const char *before, const char *after)
{
  if (g_str_equal (before, after))
    return FALSE;
  ds_entry_add (entry, NULL, g_strdup_printf ("%s: %s → %s", label, before, after));
  return TRUE;
}

static int
compare_positions (gconstpointer first, gconstpointer second)
{
  const DsDiffEntry *a = *(const DsDiffEntry *const *) first, *b = *(const DsDiffEntry *const *) second;

  return (a->position > b->position) - (a->position < b->position);
}

static void
absorb (DsDiffEntry *entry, DsDiffEntry *repeat)
{
  for (DsSide side = 0; side < 2; side++)
    {
      g_ptr_array_extend (entry->nodes[side], repeat->nodes[side], NULL, NULL);
      g_ptr_array_extend (entry->tensors[side], repeat->tensors[side], NULL, NULL);
    }
  entry->n_reshaped += repeat->n_reshaped;
  entry->final = repeat->subject;
  entry->repeats++;
}

static void
add_last_phrases (DsDiffEntry *entry)
{
  guint more = entry->repeats - 1;

  if (more > 0)
    ds_entry_add (entry, "",
                  g_strdup_printf (ds_ngettext ("likewise in %u more place, up to %s",
                                                "likewise in %u more places, up to %s", more),
                                   more, entry->final));
  if (entry->n_reshaped > 0)
    ds_entry_add (
        entry, "",
        g_strdup_printf (ds_ngettext ("%u later tensor changes its type or shape",
                                      "%u later tensors change their type or shape", entry->n_reshaped),
                         entry->n_reshaped));
  entry->final = NULL;
}

void
ds_entries_finish (GPtrArray *entries)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeats = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_entry_free);
  gsize count;

  g_ptr_array_sort (entries, compare_positions);

  g_autofree DsDiffEntry **all = (DsDiffEntry **) g_ptr_array_steal (entries, &count);
  for (gsize i = 0; i < count; i++)
    g_hash_table_insert (
        counts, all[i]->gist->str,
        GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, all[i]->gist->str)) + 1));
  for (gsize i = 0; i < count; i++)
    {
      char *gist = all[i]->gist->str;
      DsDiffEntry *first = g_hash_table_lookup (firsts, gist);

      if (first != NULL)
        absorb (first, all[i]);
      else if (GPOINTER_TO_UINT (g_hash_table_lookup (counts, gist)) >= FEWEST_REPEATS)
        g_hash_table_insert (firsts, gist, all[i]);
      g_ptr_array_add (first != NULL ? repeats : entries, all[i]);
    }
  for (guint i = 0; i < entries->len; i++)
    add_last_phrases (entries->pdata[i]);
}

DsDiffKind
ds_diff_entry_get_kind (const DsDiffEntry *entry)
{
  g_return_val_if_fail (entry != NULL, DS_DIFF_SAME);

  return entry->kind;
}

const char *
ds_diff_entry_get_subject (const DsDiffEntry *entry)
{
  g_return_val_if_fail (entry != NULL, NULL);

  return entry->subject;
}

const char *const *
ds_diff_entry_get_details (const DsDiffEntry *entry)
{
  g_return_val_if_fail (entry != NULL, NULL);

  return (const char *const *) entry->details->pdata;
}

guint
ds_diff_entry_get_repeats (const DsDiffEntry *entry)
{
  g_return_val_if_fail (entry != NULL, 0);

  return entry->repeats;
}

const DsNode *const *
ds_diff_entry_get_nodes (const DsDiffEntry *entry, DsSide side, guint *count)
{
  g_return_val_if_fail (entry != NULL && side <= DS_SIDE_OTHER && count != NULL, NULL);

  *count = entry->nodes[side]->len;
  return (const DsNode *const *) entry->nodes[side]->pdata;
}

const DsTensor *const *
ds_diff_entry_get_tensors (const DsDiffEntry *entry, DsSide side, guint *count)
{
  g_return_val_if_fail (entry != NULL && side <= DS_SIDE_OTHER && count != NULL, NULL);

  *count = entry->tensors[side]->len;
  return (const DsTensor *const *) entry->tensors[side]->pdata;
}
