/* The differences between two models, for people and as JSON. */
#include "diff-report.h"

#include "json-text.h"
#include "output.h"

#include <glib/gi18n.h>

static const char *const kind_names[] = {
  [DS_DIFF_ADDED] = N_ ("added"),
  [DS_DIFF_REMOVED] = N_ ("removed"),
  [DS_DIFF_CHANGED] = N_ ("changed"),
};

/* Appends the names of an entry's nodes or tensors in one model, and returns the first, if any. */
static const char *
append_names (GString *out, const char *key, const DsDiffEntry *entry, DsSide side, gboolean of_nodes)
{
  guint n_nodes, n_tensors;
  const DsNode *const *nodes = ds_diff_entry_get_nodes (entry, side, &n_nodes);
  const DsTensor *const *tensors = ds_diff_entry_get_tensors (entry, side, &n_tensors);
  const char *first = NULL;

  g_string_append_printf (out, ", \"%s\": [", key);
  for (guint i = 0; i < (of_nodes ? n_nodes : n_tensors); i++)
    {
      const char *name = of_nodes ? ds_node_get_name (nodes[i]) : ds_tensor_get_name (tensors[i]);

      append_string (out, i > 0 ? ", " : "", name);
      first = i == 0 ? name : first;
    }
  g_string_append_c (out, ']');
  return first;
}

static void
append_change (GString *out, const DsDiffEntry *entry)
{
  g_autoptr (GString) lists = g_string_new (NULL);
  const char *node = append_names (lists, "nodes", entry, DS_SIDE_MODEL, TRUE);
  const char *other_node = append_names (lists, "other_nodes", entry, DS_SIDE_OTHER, TRUE);
  const char *tensor = append_names (lists, "tensors", entry, DS_SIDE_MODEL, FALSE);
  const char *other_tensor = append_names (lists, "other_tensors", entry, DS_SIDE_OTHER, FALSE);
  g_autofree char *details = g_strjoinv ("; ", (char **) ds_diff_entry_get_details (entry));
  g_autofree char *message =
      g_strjoin (": ", ds_diff_entry_get_subject (entry), *details != '\0' ? details : NULL, NULL);

  start_entry (out);
  append_string (out, "{\"kind\": ", kind_names[ds_diff_entry_get_kind (entry)]);
  append_string (out, ", \"node\": ", node != NULL ? node : other_node != NULL ? other_node : "");
  append_string (out, ", \"tensor\": ", tensor != NULL ? tensor : other_tensor != NULL ? other_tensor : "");
  append_string (out, ", \"message\": ", message);
  g_string_append_printf (out, ", \"repeats\": %u%s}", ds_diff_entry_get_repeats (entry), lists->str);
}

static void
append_sentence_list (GString *out, const char *key, const char *const *sentences)
{
  g_string_append_printf (out, ",\n \"%s\": [", key);
  for (; *sentences != NULL; sentences++)
    {
      start_entry (out);
      append_string (out, "", *sentences);
    }
  g_string_append_c (out, ']');
}

void
append_diff_json (GString *out, const DsDiff *diff)
{
  guint count;
  const DsDiffEntry *const *entries = ds_diff_get_entries (diff, &count);

  g_string_append (out, "{\"version\": 1,\n \"changes\": [");
  for (guint i = 0; i < count; i++)
    append_change (out, entries[i]);
  g_string_append_c (out, ']');
  append_sentence_list (out, "warnings", ds_diff_get_warnings (diff));
  append_sentence_list (out, "notes", ds_diff_get_notes (diff));
  g_string_append (out, "}\n");
}

void
append_diff_report (GString *out, const DsDiff *diff)
{
  guint count;
  const DsDiffEntry *const *entries = ds_diff_get_entries (diff, &count);

  for (guint i = 0; i < count; i++)
    {
      append_line (out, "%s: %s", _ (kind_names[ds_diff_entry_get_kind (entries[i])]),
                   ds_diff_entry_get_subject (entries[i]));
      for (const char *const *detail = ds_diff_entry_get_details (entries[i]); *detail != NULL; detail++)
        append_line (out, "  %s", *detail);
    }
  if (count == 0)
    append_line (out, "%s", _ ("No change was found."));
  else
    append_line (out, ngettext ("%u change.", "%u changes.", count), count);
}
