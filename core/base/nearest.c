/* Finds the name that a misspelt one most likely meant. */
#include "base/nearest.h"

#include <string.h>

enum
{
  LONGEST_COMPARED = 127,
  EDIT_COST = 2,
  CASE_COST = 1,
};

/* Long names are paths, which differ at their ends. */
static const char *
get_tail (const char *name)
{
  gsize length = strlen (name);

  return name + length - MIN (length, LONGEST_COMPARED);
}

static guint
replacement_cost (char a, char b)
{
  if (a == b)
    return 0;
  return g_ascii_tolower (a) == g_ascii_tolower (b) ? CASE_COST : EDIT_COST;
}

/* Levenshtein's distance, or `enough` as soon as it cannot be less. */
static guint
edit_distance (const char *a, const char *b, guint enough)
{
  guint row[LONGEST_COMPARED + 1];
  gsize length = strlen (b);

  for (guint j = 0; j <= length; j++)
    row[j] = j * EDIT_COST;
  for (; *a != '\0'; a++)
    {
      guint diagonal = row[0];
      guint least = row[0] += EDIT_COST;

      for (gsize j = 1; j <= length; j++)
        {
          guint replaced = diagonal + replacement_cost (*a, b[j - 1]);

          diagonal = row[j];
          row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + EDIT_COST);
          least = MIN (least, row[j]);
        }
      if (least >= enough)
        return enough;
    }
  return row[length];
}

void
ds_nearest_offer (DsNearest *nearest, const char *name)
{
  guint enough = nearest->best != NULL ? nearest->distance : G_MAXUINT;
  guint distance = edit_distance (get_tail (nearest->wanted), get_tail (name), enough);

  /* Part of a name, such as "seq" for "sequence_length", counts as a little over one slip. */
  if (strlen (nearest->wanted) >= 3 && strstr (name, nearest->wanted) != NULL)
    distance = MIN (distance, EDIT_COST + 1);
  if (distance < enough)
    {
      nearest->best = name;
      nearest->distance = distance;
    }
}
