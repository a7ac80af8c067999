/* Compares two models off the main thread, and marks the result in their merged graph. */
#include "compare/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

DsComparand
ds_comparand_copy (const DsComparand *comparand)
{
  return (DsComparand){ g_strdup (comparand->name),
                        comparand->analysis ? ds_analysis_ref (comparand->analysis) : NULL,
                        comparand->model ? ds_model_ref (comparand->model) : NULL,
                        g_strdup (comparand->path) };
}

void
ds_comparand_clear (DsComparand *comparand)
{
  g_clear_pointer (&comparand->name, g_free);
  g_clear_pointer (&comparand->analysis, ds_analysis_unref);
  g_clear_pointer (&comparand->model, ds_model_unref);
  g_clear_pointer (&comparand->path, g_free);
}

void
ds_comparison_free (DsComparison *comparison)
{
  ds_comparand_clear (&comparison->sides[0]);
  ds_comparand_clear (&comparison->sides[1]);
  g_clear_pointer (&comparison->diff, ds_diff_unref);
  g_clear_pointer (&comparison->merge, ds_merge_unref);
  g_free (comparison->node_entries);
  g_free (comparison);
}

static gboolean
analyze (DsComparand *side, GCancellable *cancellable, GError **error)
{
  if (side->analysis == NULL && side->model == NULL)
    side->model = ds_model_open (side->path, cancellable, error);
  if (side->analysis == NULL && side->model != NULL)
    side->analysis = ds_analysis_new (side->model, NULL, cancellable, error);
  return side->analysis != NULL;
}

static void
index_entries (DsComparison *self)
{
  guint n_entries, count;
  const DsDiffEntry *const *entries = ds_diff_get_entries (self->diff, &n_entries);

  ds_model_get_nodes (ds_analysis_get_model (ds_merge_get_analysis (self->merge)), &count);
  self->node_entries = g_new (int, count);
  for (guint i = 0; i < count; i++)
    self->node_entries[i] = -1;
  for (guint index = 0; index < n_entries; index++)
    for (DsSide side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
      {
        const DsNode *const *nodes = ds_diff_entry_get_nodes (entries[index], side, &count);

        for (guint i = 0; i < count; i++)
          self->node_entries[ds_node_get_id (ds_merge_find_node (self->merge, nodes[i], side))] = (int) index;
      }
}

static void
compare (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DsComparison *self = data;
  GError *error = NULL;

  if (analyze (&self->sides[0], cancellable, &error) && analyze (&self->sides[1], cancellable, &error))
    self->diff = ds_diff_new (self->sides[0].analysis, self->sides[1].analysis, cancellable, &error);
  if (self->diff != NULL)
    self->merge = ds_merge_new (self->diff, cancellable, &error);
  if (self->merge == NULL)
    {
      ds_comparison_free (self);
      g_task_return_error (task, error);
      return;
    }
  index_entries (self);
  g_task_return_pointer (task, self, (GDestroyNotify) ds_comparison_free);
}

void
ds_comparison_new_async (const DsComparand *sides, GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  DsComparison *self = g_new0 (DsComparison, 1);

  self->sides[0] = ds_comparand_copy (&sides[0]);
  self->sides[1] = ds_comparand_copy (&sides[1]);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, compare);
}

DsComparison *
ds_comparison_new_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

DsChangeMark
ds_diff_kind_get_mark (DsDiffKind kind)
{
  return kind == DS_DIFF_ADDED     ? DS_CHANGE_ADDED
         : kind == DS_DIFF_REMOVED ? DS_CHANGE_REMOVED
                                   : DS_CHANGE_CHANGED;
}

/* The tensors of an entry that has nodes are their constants, which have no box. */
static void
mark_ends (const DsComparison *self, DsOverlay *overlay, const DsDiffEntry *entry)
{
  DsDiffKind kind = ds_diff_entry_get_kind (entry);
  DsSide side = kind == DS_DIFF_REMOVED ? DS_SIDE_MODEL : DS_SIDE_OTHER;
  guint count, n_nodes;
  const DsTensor *const *tensors = ds_diff_entry_get_tensors (entry, side, &count);

  ds_diff_entry_get_nodes (entry, side, &n_nodes);
  for (guint i = 0; i < count && n_nodes == 0; i++)
    {
      const DsTensor *tensor = ds_merge_find_tensor (self->merge, tensors[i], side);

      if (tensor != NULL)
        ds_overlay_mark_tensor (overlay, tensor, ds_diff_kind_get_mark (kind));
    }
}

static char *
describe_error (const DsReading *reading)
{
  double error = ds_reading_get_figure (reading, DS_FIGURE_ABSOLUTE_ERROR);

  if (isfinite (error) && error > 0)
    return g_strdup_printf (_ ("error %.2g"), error);
  return g_strdup (ds_reading_get_difference (reading) != NULL ? _ ("differs") : _ ("equal"));
}

static void
note_errors (const DsComparison *self, DsOverlay *overlay, const DsVerdict *verdict)
{
  guint count;
  const DsTensor *const *tensors =
      ds_model_get_tensors (ds_analysis_get_model (self->sides[1].analysis), &count);

  for (guint i = 0; i < count; i++)
    {
      const DsReading *reading = ds_verdict_find_reading (verdict, tensors[i]);
      const DsTensor *tensor = reading ? ds_merge_find_tensor (self->merge, tensors[i], DS_SIDE_OTHER) : NULL;
      g_autofree char *note = tensor != NULL ? describe_error (reading) : NULL;

      if (note != NULL)
        ds_overlay_note_tensor (overlay, tensor, note, ds_reading_get_difference (reading) != NULL);
    }
}

const DsTensor *
ds_comparison_find_first_difference (const DsComparison *self, const DsVerdict *verdict)
{
  const DsReading *reading = ds_verdict_get_first_difference (verdict);

  if (reading == NULL)
    return NULL;

  DsSide side = ds_reading_get_other_tensor (reading) != NULL ? DS_SIDE_OTHER : DS_SIDE_MODEL;
  return ds_merge_find_tensor (
      self->merge, (side == DS_SIDE_OTHER ? ds_reading_get_other_tensor : ds_reading_get_tensor) (reading),
      side);
}

DsOverlay *
ds_comparison_make_overlay (const DsComparison *self, const DsVerdict *verdict)
{
  DsModel *model = ds_analysis_get_model (ds_merge_get_analysis (self->merge));
  DsOverlay *overlay = ds_overlay_new (model, _ ("Nodes"));
  guint n_entries, n_nodes;
  const DsDiffEntry *const *entries = ds_diff_get_entries (self->diff, &n_entries);
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);

  for (guint i = 0; i < n_nodes; i++)
    if (ds_merge_get_kind (self->merge, nodes[i]) != DS_DIFF_SAME)
      ds_overlay_mark_node (overlay, nodes[i],
                            ds_diff_kind_get_mark (ds_merge_get_kind (self->merge, nodes[i])));
  for (guint i = 0; i < n_entries; i++)
    mark_ends (self, overlay, entries[i]);
  if (verdict != NULL)
    note_errors (self, overlay, verdict);
  return overlay;
}

void
ds_comparison_locate (const DsComparison *self, const DsDiffEntry *entry, const DsNode **node,
                      const DsTensor **tensor)
{
  *node = NULL;
  *tensor = NULL;
  for (DsSide side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
    {
      guint n_nodes, n_tensors;
      const DsNode *const *nodes = ds_diff_entry_get_nodes (entry, side, &n_nodes);
      const DsTensor *const *tensors = ds_diff_entry_get_tensors (entry, side, &n_tensors);

      if (*node == NULL && n_nodes > 0)
        *node = ds_merge_find_node (self->merge, nodes[0], side);
      if (*tensor == NULL && n_tensors > 0)
        *tensor = ds_merge_find_tensor (self->merge, tensors[0], side);
    }
}
