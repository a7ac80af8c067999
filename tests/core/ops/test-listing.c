/* docs/operators.md lists exactly what the rule table holds. A failure prints the text that it lacks. */
#include "ops/registry.h"
#include "test.h"

#include <string.h>

static const char *const family_titles[] = {
  [DS_FAMILY_OTHER] = "Other",
  [DS_FAMILY_LAYER] = "Layers",
  [DS_FAMILY_ACTIVATION] = "Activations",
  [DS_FAMILY_NORMALIZATION] = "Normalisation",
  [DS_FAMILY_POOLING] = "Pooling, reduction, resampling",
  [DS_FAMILY_ARITHMETIC] = "Arithmetic",
  [DS_FAMILY_SHAPE] = "Shapes and indexing",
  [DS_FAMILY_QUANTIZATION] = "Quantisation",
  [DS_FAMILY_CONTROL] = "Control flow",
};

typedef struct
{
  const char *domain;
  const DsOperator *entry;
} Row;

/* "Other" comes last. */
static gsize
place_of (const Row *row)
{
  return row->entry->family == DS_FAMILY_OTHER ? G_N_ELEMENTS (family_titles) : row->entry->family;
}

static int
compare_rows (gconstpointer first, gconstpointer second)
{
  const Row *a = first, *b = second;

  if (!g_str_equal (a->domain, b->domain))
    return strcmp (a->domain, b->domain);
  if (place_of (a) != place_of (b))
    return place_of (a) < place_of (b) ? -1 : 1;
  return g_ascii_strcasecmp (a->entry->name, b->entry->name);
}

static GArray *
sorted_rows (void)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint i = 0; i < ds_list_operators ()->len; i++)
    {
      const DsListing *listing = ds_list_operators ()->pdata[i];

      g_array_append_vals (rows, &(Row){ listing->domain, &listing->row }, 1);
    }
  g_array_sort (rows, compare_rows);
  return rows;
}

static void
append_row (GString *text, const Row *row, const Row *previous)
{
  gboolean starts_domain = !previous || !g_str_equal (row->domain, previous->domain);

  if (!starts_domain && place_of (row) == place_of (previous))
    {
      if (!g_str_equal (row->entry->name, previous->entry->name))
        g_string_append_printf (text, ", %s", row->entry->name);
      return;
    }

  if (previous)
    g_string_append (text, " |\n");
  if (starts_domain)
    g_string_append_printf (text, "\n### %s\n\n| Family | Operators |\n| --- | --- |\n",
                            *row->domain ? row->domain : "ai.onnx");
  g_string_append_printf (text, "| %s | %s", family_titles[row->entry->family], row->entry->name);
}

TEST (the_manual_lists_every_rule)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "..", "docs", "operators.md", NULL);
  g_autofree char *manual = NULL;
  g_autoptr (GArray) rows = sorted_rows ();
  g_autoptr (GString) listing = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    append_row (listing, &g_array_index (rows, Row, i), i > 0 ? &g_array_index (rows, Row, i - 1) : NULL);
  g_string_append (listing, " |\n");

  g_assert_true (g_file_get_contents (path, &manual, NULL, NULL));
  if (!g_str_has_suffix (manual, listing->str))
    {
      g_printerr ("%s", listing->str);
      g_test_fail_printf ("docs/operators.md must end with the text above");
    }
}

TEST (no_operator_has_two_rules_for_one_opset)
{
  g_autoptr (GArray) rows = sorted_rows ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      if (!g_hash_table_add (seen,
                             g_strdup_printf ("%s::%s %d", row->domain, row->entry->name, row->entry->since)))
        g_test_fail_printf ("%s has two rules", row->entry->name);
    }
}
