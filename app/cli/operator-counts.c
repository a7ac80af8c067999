/* How many nodes of each operator a model has before and after it is simplified. */
#include "operator-counts.h"

#include "json-text.h"
#include "output.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *op;
  guint before, after;
} Row;

static int
compare_rows (gconstpointer one, gconstpointer other)
{
  const Row *a = one, *b = other;
  gint64 difference = ((gint64) b->before - b->after) - ((gint64) a->before - a->after);

  return difference != 0 ? (difference > 0 ? 1 : -1) : strcmp (a->op, b->op);
}

static void
add_rows (GArray *rows, GHashTable *seen, const DsModel *model, const DsModel *before, const DsModel *after)
{
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (model, &count);

  for (guint i = 0; i < count; i++)
    {
      Row row = { ds_node_get_op (nodes[i]) };

      if (!g_hash_table_add (seen, (gpointer) row.op) || g_str_equal (row.op, "Constant"))
        continue;
      row.before = ds_model_count_nodes (before, row.op);
      row.after = ds_model_count_nodes (after, row.op);
      if (row.before + row.after > 0)
        g_array_append_val (rows, row);
    }
}

/* Those that lost the most nodes come first. */
static GArray *
list_rows (const DsModel *before, const DsModel *after)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  add_rows (rows, seen, before, before, after);
  add_rows (rows, seen, after, before, after);
  g_array_sort (rows, compare_rows);
  return rows;
}

void
append_operator_counts (GString *out, const DsModel *before, const DsModel *after)
{
  g_autoptr (GArray) rows = list_rows (before, after);
  guint total = ds_model_count_nodes (before, NULL);

  g_string_append_c (out, '\n');
  append_line (out, ngettext ("Simplified from %u node to %u", "Simplified from %u nodes to %u", total),
               total, ds_model_count_nodes (after, NULL));
  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      if (row->before != row->after)
        append_line (out, "  %-20s %6u → %u", row->op, row->before, row->after);
    }
}

void
append_operator_counts_json (GString *out, const DsModel *before, const DsModel *after)
{
  g_autoptr (GArray) rows = list_rows (before, after);

  g_string_append_printf (out, ",\n \"simplified\": {\"before\": %u, \"after\": %u, \"operators\": [",
                          ds_model_count_nodes (before, NULL), ds_model_count_nodes (after, NULL));
  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      start_entry (out);
      append_string (out, "{\"op\": ", row->op);
      g_string_append_printf (out, ", \"before\": %u, \"after\": %u}", row->before, row->after);
    }
  g_string_append (out, "]}");
}
