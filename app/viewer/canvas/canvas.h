/* The picture of an analysis: a widget that owns the view state (graph, zoom, what is collapsed, selection).
 *
 * Nodes, tensors and graphs passed in or out belong to ds_analysis_get_model() of the analysis last given.
 * Rectangles are in the widget's coordinates.
 *
 * Signals:
 *   selection-changed ()                 by the user or by a call
 *   dim-activated (const DsTensor *, int axis, GdkRectangle *)
 *                                        a dim was clicked; its tensor is selected first. The axis is -1
 *                                        for the "?" of an unknown rank.
 *   context-menu (GdkRectangle *)        what is under the pointer, or nothing, is selected first
 *   graph-changed ()                     ds_canvas_get_graph() differs
 *   jumped (DsPlace *from)               the user left a place through a stub or by entering a subgraph;
 *                                        calls of this header never emit it
 *   view-changed ()                      the picture or the camera has changed
 *   overlay-changed ()                   ds_canvas_get_overlay() differs
 *   ready ()                             the screenful asked for is laid out and will be in the next frame;
 *                                        emitted after every change of analysis, graph or structure
 *
 * Properties, all notified:
 *   zoom (double, read only)             1 is the natural size
 *   progress (double, read only)         of the layout, 1 when there is nothing left to do
 *   focused (boolean, read only)         only a part of the graph is shown
 *   fold-shapes (boolean, TRUE)          shape arithmetic is folded into the values that it gives
 *   show-minimap (boolean, TRUE)
 *   shapes (string, "formulas")          or "numbers" or "both", at the example sizes
 *
 * Keys, while it has the focus: arrows follow edges (or pan, with nothing selected or with Shift), Page Up,
 * Page Down, Home and End scroll, + - 0 and 1 zoom in, out, to fit and to natural size, Enter expands or
 * enters the selection, Backspace collapses around it or leaves the subgraph, Escape clears the selection,
 * * expands all, [ and ] step through a repeat, N switches between formulas and numbers,
 * Menu and Shift+F10 ask for the context menu. The wheel scrolls, and zooms with Ctrl. */
#pragma once

#include "overlay.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_CANVAS (ds_canvas_get_type ())
G_DECLARE_FINAL_TYPE (DsCanvas, ds_canvas, DS, CANVAS, GtkWidget)

GtkWidget *ds_canvas_new (void);

/* With the same model as before, nothing moves. With another (rewritten by an edit, or reloaded), the graph,
 * the place and the selection are carried over by name. NULL empties the canvas and forgets them. */
void ds_canvas_set_analysis (DsCanvas *self, DsAnalysis *analysis);

/* Whether "ready" has been emitted since the last change. */
gboolean ds_canvas_is_ready (DsCanvas *self);

/* Stops waiting for graphviz: what is not laid out yet gets the simpler layout. */
void ds_canvas_cancel_layout (DsCanvas *self);

/* Graphs. The breadcrumb follows from ds_graph_get_owner() and ds_node_get_graph(). */

const DsGraph *ds_canvas_get_graph (DsCanvas *self);
void ds_canvas_show_graph (DsCanvas *self, const DsGraph *graph);

/* The selection is a node, a tensor, a collapsed box, or nothing. */

const DsNode *ds_canvas_get_selected_node (DsCanvas *self);
const DsTensor *ds_canvas_get_selected_tensor (DsCanvas *self);

/* The nodes inside the selected collapsed box (transfer container) and its title, or NULL. */
GPtrArray *ds_canvas_list_selected_group (DsCanvas *self, const char **title);

/* The other tensors that are drawn as one edge or one box with the selected tensor (transfer container). */
GPtrArray *ds_canvas_list_selected_bundle (DsCanvas *self);

void ds_canvas_unselect (DsCanvas *self);

/* Each selects, then enters, expands or unfolds whatever hides the target, and scrolls to it. */
void ds_canvas_reveal_node (DsCanvas *self, const DsNode *node);
void ds_canvas_reveal_tensor (DsCanvas *self, const DsTensor *tensor);

/* Lights these tensors and the boxes that hold them, and fades the rest. A count of 0 ends it, and so do
 * another model and selecting nothing. */
void ds_canvas_set_highlight (DsCanvas *self, const DsTensor *const *tensors, guint count);

/* Also frames one dim of each of these tensors, which must be lit, until the next highlight. */
void ds_canvas_light_dims (DsCanvas *self, const DsTensor *const *tensors, const int *axes, guint count);

/* The sizes at which shapes are given as numbers, or NULL. */
void ds_canvas_set_example (DsCanvas *self, const DsSizes *example);

/* Likewise, and if they are other sizes, shows numbers where there were only formulas. */
void ds_canvas_step_example (DsCanvas *self, const DsSizes *example);

/* Makes these tensors stand out as just changed, until the next call or another model. */
void ds_canvas_set_changed (DsCanvas *self, const DsTensor *const *tensors, guint count);

/* Shows `overlay`, which must be of the analysis's model, in place of any other. NULL ends it, and so do
 * another model and the button in its bar. `controls`, unless NULL, is a widget for that bar. */
void ds_canvas_set_overlay (DsCanvas *self, DsOverlay *overlay, GtkWidget *controls);
DsOverlay *ds_canvas_get_overlay (DsCanvas *self);

/* The legend of the overlay on its "canvas" property, shown while there is one. */
#define DS_TYPE_OVERLAY_BAR (ds_overlay_bar_get_type ())
G_DECLARE_FINAL_TYPE (DsOverlayBar, ds_overlay_bar, DS, OVERLAY_BAR, GtkBox)

/* Zoom */

void ds_canvas_zoom_in (DsCanvas *self);
void ds_canvas_zoom_out (DsCanvas *self);
void ds_canvas_zoom_to_fit (DsCanvas *self);
void ds_canvas_set_zoom (DsCanvas *self, double zoom);
double ds_canvas_get_zoom (DsCanvas *self);

/* Structure */

typedef enum
{
  DS_GROUPING_AUTOMATIC, /* as a model opens: as much as can be taken in at a glance */
  DS_GROUPING_COLLAPSED,
  DS_GROUPING_EXPANDED,
} DsGrouping;

void ds_canvas_set_grouping (DsCanvas *self, DsGrouping grouping);

/* Expanding opens the selected collapsed box, enters the selected node's first subgraph, or unfolds the shape
 * arithmetic that feeds it. Collapsing folds that again, or closes the scope around the selection. */
gboolean ds_canvas_can_expand (DsCanvas *self);
void ds_canvas_expand (DsCanvas *self);
gboolean ds_canvas_can_collapse (DsCanvas *self);
void ds_canvas_collapse (DsCanvas *self);

/* The bar that steps through the open repeat of its "canvas" property, shown while there is one. */
#define DS_TYPE_STEPPER (ds_stepper_get_type ())
G_DECLARE_FINAL_TYPE (DsStepper, ds_stepper, DS, STEPPER, GtkBox)

typedef enum
{
  DS_FOCUS_NONE,
  DS_FOCUS_NEIGHBOURS,
  DS_FOCUS_ANCESTORS,
  DS_FOCUS_DESCENDANTS,
} DsFocus;

/* Shows only that part of the graph around `node`, which is NULL for DS_FOCUS_NONE. */
void ds_canvas_set_focus (DsCanvas *self, DsFocus focus, const DsNode *node);

/* A place is the whole view state. It holds names, so it stays valid across edits and reloads. */

typedef struct DsPlace DsPlace;

#define DS_TYPE_PLACE (ds_place_get_type ())
GType ds_place_get_type (void);
DsPlace *ds_place_ref (DsPlace *place);
void ds_place_unref (DsPlace *place);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsPlace, ds_place_unref)

DsPlace *ds_canvas_save_place (DsCanvas *self);
void ds_canvas_restore_place (DsCanvas *self, DsPlace *place);

/* Pictures. The format follows from the file's extension: .svg, .png or .pdf. */

typedef enum
{
  DS_EXTENT_VIEW,
  DS_EXTENT_GRAPH,
} DsExtent;

void ds_canvas_save_image_async (DsCanvas *self, GFile *file, DsExtent extent, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer data);
gboolean ds_canvas_save_image_finish (DsCanvas *self, GAsyncResult *result, GError **error);

/* Where things are, for popovers and tests. Each is FALSE if the thing is not drawn inside the widget now.
 * A click in the middle of the rectangle hits it. A node that is collapsed gives the box that holds it. */

gboolean ds_canvas_locate_node (DsCanvas *self, const DsNode *node, GdkRectangle *area);
gboolean ds_canvas_locate_tensor (DsCanvas *self, const DsTensor *tensor, GdkRectangle *area);
gboolean ds_canvas_locate_dim (DsCanvas *self, const DsTensor *tensor, int axis, GdkRectangle *area);

/* A short line in the colour and style of a status, for legends and tables. Its property is "status" (int).
 */

#define DS_TYPE_SWATCH (ds_swatch_get_type ())
G_DECLARE_FINAL_TYPE (DsSwatch, ds_swatch, DS, SWATCH, GtkWidget)

GtkWidget *ds_swatch_new (DsStatus status);
void ds_swatch_set_status (DsSwatch *self, DsStatus status);

G_END_DECLS
