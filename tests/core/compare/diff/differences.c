/* The diff of two sketches, as text. */
#include "differences.h"

DsDiff *
diff_sketches (const char *model, const char *other)
{
  g_autoptr (DsAnalysis) first = analyze (model, NULL);
  g_autoptr (DsAnalysis) second = analyze (other, NULL);
  g_autoptr (GError) error = NULL;
  DsDiff *diff = ds_diff_new (first, second, NULL, &error);

  g_assert_no_error (error);
  return diff;
}

char *
format_diff (const DsDiff *diff)
{
  static const char signs[] = { [DS_DIFF_ADDED] = '+', [DS_DIFF_REMOVED] = '-', [DS_DIFF_CHANGED] = '~' };
  GString *out = g_string_new (NULL);
  guint count;
  const DsDiffEntry *const *entries = ds_diff_get_entries (diff, &count);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *details = g_strjoinv ("; ", (char **) ds_diff_entry_get_details (entries[i]));

      g_string_append_printf (out, "%s%c%s: %s", i > 0 ? "\n" : "",
                              signs[ds_diff_entry_get_kind (entries[i])],
                              ds_diff_entry_get_subject (entries[i]), details);
    }
  return g_string_free (out, FALSE);
}

void
expect_diff (const char *model, const char *other, const char *expected)
{
  g_autoptr (DsDiff) diff = diff_sketches (model, other);
  g_autofree char *text = format_diff (diff);

  g_assert_cmpstr (text, ==, expected);
}
