/* The successive lists of edits, for undo and redo. */
#include "document/history.h"

struct DsHistory
{
  GPtrArray *states; /* of DsEdits */
  int current;
  char *group; /* of the push that made the current state */
};

DsHistory *
ds_history_new (void)
{
  DsHistory *history = g_new0 (DsHistory, 1);

  history->states = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_edits_free);
  g_ptr_array_add (history->states, ds_edits_new ());
  return history;
}

void
ds_history_free (DsHistory *history)
{
  g_ptr_array_unref (history->states);
  g_free (history->group);
  g_free (history);
}

const DsEdits *
ds_history_peek (const DsHistory *history, int offset)
{
  int index = history->current + offset;

  return index >= 0 && index < (int) history->states->len ? history->states->pdata[index] : NULL;
}

void
ds_history_move (DsHistory *history, int offset)
{
  history->current += offset;
  g_clear_pointer (&history->group, g_free);
}

void
ds_history_push (DsHistory *history, const DsEdits *edits, const char *group)
{
  if (group == NULL || g_strcmp0 (group, history->group) != 0)
    history->current++;

  g_ptr_array_set_size (history->states, history->current);
  g_ptr_array_add (history->states, ds_edits_copy (edits));
  g_free (history->group);
  history->group = g_strdup (group);
}
