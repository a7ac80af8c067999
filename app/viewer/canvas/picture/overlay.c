/* Fills an overlay's tables. */
#include "overlay-private.h"

DsOverlay *
ds_overlay_new (DsModel *model, const char *title)
{
  DsOverlay *overlay = g_atomic_rc_box_new0 (DsOverlay);
  guint n_nodes, n_tensors;

  ds_model_get_nodes (model, &n_nodes);
  ds_model_get_tensors (model, &n_tensors);
  overlay->model = ds_model_ref (model);
  overlay->title = g_strdup (title);
  overlay->nodes = g_new0 (DsOverlayEntry, n_nodes);
  overlay->tensors = g_new0 (DsOverlayEntry, n_tensors);
  overlay->notes = g_string_chunk_new (4096);
  return overlay;
}

DsOverlay *
ds_overlay_ref (DsOverlay *overlay)
{
  return g_atomic_rc_box_acquire (overlay);
}

static void
clear_overlay (gpointer data)
{
  DsOverlay *overlay = data;

  g_string_chunk_free (overlay->notes);
  g_free (overlay->tensors);
  g_free (overlay->nodes);
  g_free (overlay->title);
  ds_model_unref (overlay->model);
}

void
ds_overlay_unref (DsOverlay *overlay)
{
  g_atomic_rc_box_release_full (overlay, clear_overlay);
}

static void
mark_entry (DsOverlay *overlay, DsOverlayEntry *entry, DsChangeMark mark)
{
  overlay->n_changes[mark] += (entry->changes >> mark & 1) == 0;
  entry->changes |= 1 << mark;
}

void
ds_overlay_mark_node (DsOverlay *overlay, const DsNode *node, DsChangeMark mark)
{
  mark_entry (overlay, &overlay->nodes[ds_node_get_id (node)], mark);
}

void
ds_overlay_mark_tensor (DsOverlay *overlay, const DsTensor *tensor, DsChangeMark mark)
{
  mark_entry (overlay, &overlay->tensors[ds_tensor_get_id (tensor)], mark);
}

void
ds_overlay_note_node (DsOverlay *overlay, const DsNode *node, const char *text)
{
  overlay->nodes[ds_node_get_id (node)].note = g_string_chunk_insert (overlay->notes, text);
}

void
ds_overlay_set_shading (DsOverlay *overlay, DsTotal total, DsAmountFormat format)
{
  overlay->total = total;
  overlay->format = format;
}

void
ds_overlay_shade_node (DsOverlay *overlay, const DsNode *node, double amount)
{
  overlay->nodes[ds_node_get_id (node)].amount = amount;
}

void
ds_overlay_fade_node (DsOverlay *overlay, const DsNode *node)
{
  guint count;
  const DsTensor *const *outputs = ds_node_get_outputs (node, &count);

  overlay->fades = TRUE;
  overlay->nodes[ds_node_get_id (node)].is_faded = TRUE;
  for (guint i = 0; i < count; i++)
    if (outputs[i] != NULL)
      ds_overlay_fade_tensor (overlay, outputs[i]);
}

void
ds_overlay_fade_tensor (DsOverlay *overlay, const DsTensor *tensor)
{
  overlay->fades = TRUE;
  overlay->tensors[ds_tensor_get_id (tensor)].is_faded = TRUE;
}

void
ds_overlay_note_tensor (DsOverlay *overlay, const DsTensor *tensor, const char *text, gboolean alarming)
{
  DsOverlayEntry *entry = &overlay->tensors[ds_tensor_get_id (tensor)];

  entry->note = g_string_chunk_insert (overlay->notes, text);
  entry->is_alarming = alarming != FALSE;
  entry->is_faded = FALSE; /* or the note could not be read */
}
