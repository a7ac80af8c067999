/* What a feature lays over the graph: marks, shading or fading on nodes, and notes on edges. A collapsed box
 * sums up its members, and a node the nodes of its subgraphs.
 *
 * Fill one in any thread, give it to ds_canvas_set_overlay(), and do not change it afterwards. Nodes and
 * tensors are those of its model. Text is plain, and is copied. */
#pragma once

#include <dimscope/dimscope.h>

typedef struct DsOverlay DsOverlay;

/* Drawn in ink and told apart by shape, so that none looks like a status. */
typedef enum
{
  DS_CHANGE_ADDED,
  DS_CHANGE_REMOVED,
  DS_CHANGE_CHANGED,
  DS_N_CHANGES,
} DsChangeMark;

const char *ds_change_get_sign (DsChangeMark change);

typedef enum
{
  DS_TOTAL_SUM,
  DS_TOTAL_LARGEST,
} DsTotal;

typedef char *(*DsAmountFormat) (double amount);

/* `title` heads its legend, in a bar above the graph that also has a button to end it. */
DsOverlay *ds_overlay_new (DsModel *model, const char *title);
DsOverlay *ds_overlay_ref (DsOverlay *overlay);
void ds_overlay_unref (DsOverlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsOverlay, ds_overlay_unref)

void ds_overlay_mark_node (DsOverlay *overlay, const DsNode *node, DsChangeMark mark);

/* For an input or an output of the graph, or a constant, which marks the nodes that show it. */
void ds_overlay_mark_tensor (DsOverlay *overlay, const DsTensor *tensor, DsChangeMark mark);

/* A few words on the node's box, such as "Relu removed". A collapsed box leaves them out. */
void ds_overlay_note_node (DsOverlay *overlay, const DsNode *node, const char *text);

/* Boxes are shaded by their share of the largest amount in the picture, and `format` writes theirs on them.
 */
void ds_overlay_set_shading (DsOverlay *overlay, DsTotal total, DsAmountFormat format);
void ds_overlay_shade_node (DsOverlay *overlay, const DsNode *node, double amount);

/* A node fades with its outputs. A box fades when all that it stands for does. */
void ds_overlay_fade_node (DsOverlay *overlay, const DsNode *node);
void ds_overlay_fade_tensor (DsOverlay *overlay, const DsTensor *tensor);

/* A short line under the edge's label. An alarming one is filled, and is flagged on a box that hides it. */
void ds_overlay_note_tensor (DsOverlay *overlay, const DsTensor *tensor, const char *text, gboolean alarming);
