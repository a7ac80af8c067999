/* Each short window of the sequence votes for the distance to its previous occurrence. Only the few most
 * popular distances are tried as periods, which keeps the search linear. */
#include "period.h"

enum
{
  WINDOW = 6,
  SHORTEST_BLOCK = 4,
  FEWEST_COVERED = 16,
  CANDIDATES = 8,
};

static guint *
count_votes (const guint *symbols, guint count)
{
  g_autoptr (GHashTable) last_end = g_hash_table_new (NULL, NULL);
  guint *votes = g_new0 (guint, count);

  for (guint end = WINDOW; end <= count; end++)
    {
      guint hash = 0;

      for (guint i = end - WINDOW; i < end; i++)
        hash = hash * 1000003U + symbols[i];

      guint previous = GPOINTER_TO_UINT (g_hash_table_lookup (last_end, GUINT_TO_POINTER (hash)));
      if (previous != 0)
        votes[end - previous]++;
      g_hash_table_insert (last_end, GUINT_TO_POINTER (hash), GUINT_TO_POINTER (end));
    }
  return votes;
}

static void
try_length (const guint *symbols, guint count, guint length, DsPeriod *best)
{
  guint first = 0;

  for (guint i = 0; i + length < count; i++)
    {
      if (symbols[i] != symbols[i + length])
        {
          first = i + 1;
          continue;
        }

      guint blocks = (i + 1 - first) / length + 1;
      if (blocks >= 2 && blocks * length > best->blocks * best->length)
        *best = (DsPeriod){ first, length, blocks };
    }
}

gboolean
ds_period_find (const guint *symbols, guint count, DsPeriod *period)
{
  if (count < FEWEST_COVERED)
    return FALSE;

  g_autofree guint *votes = count_votes (symbols, count);

  *period = (DsPeriod){ 0 };
  for (int candidate = 0; candidate < CANDIDATES; candidate++)
    {
      guint length = SHORTEST_BLOCK;

      for (guint other = SHORTEST_BLOCK; other <= count / 2; other++)
        if (votes[other] > votes[length])
          length = other;
      if (votes[length] == 0)
        break;
      votes[length] = 0;
      try_length (symbols, count, length, period);
    }
  return period->blocks * period->length >= FEWEST_COVERED;
}
