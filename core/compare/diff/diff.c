/* Runs the steps of a diff, and compares what two files say of themselves. */
#include "compare/diff/entries.h"

#include "base/i18n.h"

G_DEFINE_BOXED_TYPE (DsDiff, ds_diff, ds_diff_ref, ds_diff_unref)

/* A domain that only one model uses shows in its nodes. */
static void
compare_opsets (DsDiff *diff)
{
  g_autoptr (GHashTable) told = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < diff->models[0]->n_nodes; i++)
    {
      const DsNode *node = diff->models[0]->nodes[i], *other = ds_pairing_get_node (diff->pairing, 0, node);

      if (other == NULL || other->opset == node->opset || !g_hash_table_add (told, (gpointer) node->domain))
        continue;

      DsDiffEntry *entry = ds_entry_new (DS_DIFF_CHANGED, DS_POSITION_FIRST, _ ("Opset"),
                                         *node->domain != '\0' ? node->domain : "ai.onnx");
      ds_entry_add (entry, NULL, g_strdup_printf ("%d → %d", node->opset, other->opset));
      g_ptr_array_add (diff->entries, entry);
    }
}

static void
note_names (DsDiff *diff)
{
  guint count = 0;

  for (guint i = 0; i < diff->models[0]->n_nodes; i++)
    {
      const DsNode *node = diff->models[0]->nodes[i], *other = ds_pairing_get_node (diff->pairing, 0, node);

      count += other != NULL && g_strcmp0 (node->proto->name, other->proto->name) != 0;
    }
  if (count > 0)
    g_ptr_array_add (diff->notes, g_strdup_printf (ds_ngettext ("%u node has another name.",
                                                                "%u nodes have other names.", count),
                                                   count));
}

static void
note_property (DsDiff *diff, const char *label, const char *before, const char *after)
{
  if (!g_str_equal (before, after))
    g_ptr_array_add (diff->notes, g_strdup_printf ("%s: %s → %s", label, before, after));
}

static char *
format_origin (const Onnx__ModelProto *proto)
{
  return g_strstrip (g_strdup_printf (
      "%s %s (IR %" G_GINT64_FORMAT ")", proto->producer_name != NULL ? proto->producer_name : "",
      proto->producer_version != NULL ? proto->producer_version : "", proto->ir_version));
}

static void
note_metadata (DsDiff *diff)
{
  g_autoptr (GHashTable) values = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *before = format_origin (diff->models[0]->proto);
  g_autofree char *after = format_origin (diff->models[1]->proto);
  guint count = 0;
  const char *first = NULL;

  note_property (diff, _ ("Producer"), before, after);

  /* What stays in the table is not in both alike. */
  for (DsSide side = 0; side < 2; side++)
    for (gsize i = 0; i < diff->models[side]->proto->n_metadata_props; i++)
      {
        const Onnx__StringStringEntryProto *entry = diff->models[side]->proto->metadata_props[i];

        if (entry->key == NULL || g_str_has_prefix (entry->key, "dimscope.define."))
          continue;
        if (side == DS_SIDE_OTHER && g_hash_table_contains (values, entry->key)
            && g_strcmp0 (g_hash_table_lookup (values, entry->key), entry->value) == 0)
          g_hash_table_remove (values, entry->key);
        else
          g_hash_table_insert (values, entry->key, entry->value);
      }

  g_autofree const char **keys = (const char **) g_hash_table_get_keys_as_array (values, &count);
  for (guint i = 0; i < count; i++)
    first = first == NULL || strcmp (keys[i], first) < 0 ? keys[i] : first;
  if (count > 0)
    g_ptr_array_add (
        diff->notes,
        g_strdup_printf (ds_ngettext ("The metadata differs under %u key: “%s”.",
                                      "The metadata differs under %u keys, such as “%s”.", count),
                         count, first));
}

static guint
count_unused (const DsModel *model)
{
  guint count = 0;

  for (guint i = 0; i < model->n_tensors; i++)
    count += ds_tensor_is_stored (model->tensors[i]) && model->tensors[i]->n_consumers == 0
             && !model->tensors[i]->is_output;
  return count;
}

static void
note_unused (DsDiff *diff)
{
  g_autofree char *before = g_strdup_printf ("%u", count_unused (diff->models[0]));
  g_autofree char *after = g_strdup_printf ("%u", count_unused (diff->models[1]));

  note_property (diff, _ ("Constants that no node reads"), before, after);
}

static void
compare (DsDiff *diff, GCancellable *cancellable)
{
  g_autofree DsDiffEntry **node_entries = g_new0 (DsDiffEntry *, diff->models[0]->n_nodes);
  g_autofree DsDiffEntry **input_entries = g_new0 (DsDiffEntry *, diff->models[0]->n_tensors);
  g_autoptr (GHashTable) constants = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  DsComparison comparison = { diff, cancellable, node_entries, input_entries, constants };

  compare_opsets (diff);
  ds_compare_ends (&comparison);
  ds_compare_regions (&comparison);
  ds_compare_nodes (&comparison);
  ds_compare_shapes (&comparison);
  ds_entries_finish (diff->entries);
  if (comparison.n_unread > 0)
    g_ptr_array_add (diff->warnings,
                     g_strdup_printf (ds_ngettext ("The values of %u constant were not compared. %s",
                                                   "The values of %u constants were not compared. %s",
                                                   comparison.n_unread),
                                      comparison.n_unread, comparison.unread_reason));
  g_free (comparison.unread_reason);
  note_names (diff);
  note_metadata (diff);
  note_unused (diff);
}

DsDiff *
ds_diff_new (DsAnalysis *analysis, DsAnalysis *other, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (analysis != NULL && other != NULL, NULL);

  g_autoptr (DsDiff) diff = g_atomic_rc_box_new0 (DsDiff);

  for (DsSide side = 0; side < 2; side++)
    {
      diff->analyses[side] = ds_analysis_ref (side == DS_SIDE_MODEL ? analysis : other);
      diff->models[side] = ds_analysis_get_model (diff->analyses[side]);
    }
  diff->entries = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_entry_free);
  diff->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  diff->notes = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  diff->pairing = ds_pairing_new (diff->models[0], diff->models[1]);
  compare (diff, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || !ds_source_check (diff->models[0]->source, error)
      || !ds_source_check (diff->models[1]->source, error))
    return NULL;
  return g_steal_pointer (&diff);
}

DsDiff *
ds_diff_ref (DsDiff *diff)
{
  g_return_val_if_fail (diff != NULL, NULL);

  return g_atomic_rc_box_acquire (diff);
}

static void
diff_clear (gpointer data)
{
  DsDiff *diff = data;

  g_ptr_array_unref (diff->entries);
  g_ptr_array_unref (diff->warnings);
  g_ptr_array_unref (diff->notes);
  ds_pairing_free (diff->pairing);
  ds_analysis_unref (diff->analyses[0]);
  ds_analysis_unref (diff->analyses[1]);
}

void
ds_diff_unref (DsDiff *diff)
{
  g_return_if_fail (diff != NULL);

  g_atomic_rc_box_release_full (diff, diff_clear);
}

const DsDiffEntry *const *
ds_diff_get_entries (const DsDiff *diff, guint *count)
{
  g_return_val_if_fail (diff != NULL && count != NULL, NULL);

  *count = diff->entries->len;
  return (const DsDiffEntry *const *) diff->entries->pdata;
}

const char *const *
ds_diff_get_warnings (const DsDiff *diff)
{
  g_return_val_if_fail (diff != NULL, NULL);

  return (const char *const *) diff->warnings->pdata;
}

const char *const *
ds_diff_get_notes (const DsDiff *diff)
{
  g_return_val_if_fail (diff != NULL, NULL);

  return (const char *const *) diff->notes->pdata;
}
