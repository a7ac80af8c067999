/* Going to things in the graph and lighting what they concern, with a history to go back and forward in. */
#include "window/window-private.h"

#include "panels/breadcrumb.h"

#include <glib/gi18n.h>

#define MAX_PLACES 100
#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

/* History */

static void
remember (DsWindow *self, DsPlace *place)
{
  if (self->back->len == MAX_PLACES)
    g_ptr_array_remove_index (self->back, 0);
  g_ptr_array_add (self->back, ds_place_ref (place));
  g_ptr_array_set_size (self->forward, 0);
  ds_window_update_actions (self);
}

static void
depart (DsWindow *self)
{
  g_autoptr (DsPlace) here = ds_canvas_save_place (self->canvas);

  remember (self, here);
  ds_canvas_set_highlight (self->canvas, NULL, 0);
}

static void
travel (DsWindow *self, GPtrArray *from, GPtrArray *to)
{
  g_autoptr (DsPlace) there = g_ptr_array_steal_index (from, from->len - 1);

  g_ptr_array_add (to, ds_canvas_save_place (self->canvas));
  ds_canvas_restore_place (self->canvas, there);
  ds_window_update_actions (self);
}

static void
go_back (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  travel (self, self->back, self->forward);
}

static void
go_forward (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  travel (self, self->forward, self->back);
}

static void
on_button_pressed (GtkGestureSingle *click, int presses, double x, double y, gpointer self)
{
  guint button = gtk_gesture_single_get_current_button (click);

  if (button == BUTTON_BACK || button == BUTTON_FORWARD)
    g_action_group_activate_action (self, button == BUTTON_BACK ? "back" : "forward", NULL);
}

/* Nodes, tensors and dims */

static void
show_node (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsNode *node = ds_window_find_node (self, g_variant_get_uint32 (target));

  if (node == NULL)
    return;
  depart (self);
  ds_canvas_reveal_node (self->canvas, node);
}

static void
show_tensor (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsTensor *tensor = ds_window_find_tensor (self, g_variant_get_uint32 (target));

  if (tensor == NULL)
    return;
  depart (self);
  ds_canvas_reveal_tensor (self->canvas, tensor);
}

/* Goes to `node`, or else to `tensor`, for a panel that must stay in view. Both may be NULL. */
static void
steer (DsWindow *self, const DsNode *node, const DsTensor *tensor)
{
  depart (self);
  self->steering = TRUE;
  if (node != NULL)
    ds_canvas_reveal_node (self->canvas, node);
  else if (tensor != NULL)
    ds_canvas_reveal_tensor (self->canvas, tensor);
  self->steering = FALSE;
}

static void
add_tensors (GPtrArray *lit, const DsTensor *const *tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL)
      g_ptr_array_add (lit, (gpointer) tensors[i]);
}

static void
add_trace (GPtrArray *lit, const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_autoptr (GPtrArray) steps = ds_analysis_trace (analysis, tensor, axis);

  g_ptr_array_add (lit, (gpointer) tensor);
  for (guint i = 0; i < steps->len; i++)
    {
      guint count;
      const DsTensor *const *path = ds_step_get_path (steps->pdata[i], &count);

      add_tensors (lit, path, count);
    }
}

static gboolean
depends_on (const DsAnalysis *analysis, const DsTensor *tensor, const DsSymbol *symbol)
{
  for (int axis = 0; axis < ds_analysis_get_rank (analysis, tensor); axis++)
    if (ds_analysis_get_dim_kind (analysis, tensor, axis) == DS_DIM_FORMULA)
      {
        g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);

        if (g_ptr_array_find (symbols, symbol, NULL))
          return TRUE;
      }
  return FALSE;
}

static void
add_dependents (GPtrArray *lit, const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);
  guint count;
  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (analysis), &count);

  for (guint i = 0; i < count && symbols->len == 1; i++)
    if (depends_on (analysis, tensors[i], symbols->pdata[0]))
      g_ptr_array_add (lit, (gpointer) tensors[i]);
}

void
ds_window_light_dim (DsWindow *self, const DsTensor *tensor, int axis)
{
  const DsAnalysis *analysis = ds_document_get_analysis (self->document);
  g_autoptr (GArray) axes = NULL;
  g_autoptr (GPtrArray) same = ds_analysis_list_same_dims (analysis, tensor, axis, &axes);
  g_autoptr (GPtrArray) lit = g_ptr_array_copy (same, NULL, NULL);

  add_trace (lit, analysis, tensor, axis);
  if (ds_analysis_get_dim_kind (analysis, tensor, axis) == DS_DIM_SYMBOL)
    add_dependents (lit, analysis, tensor, axis);
  ds_canvas_set_highlight (self->canvas, (const DsTensor **) lit->pdata, lit->len);
  ds_canvas_light_dims (self->canvas, (const DsTensor **) same->pdata, (const int *) axes->data, same->len);
}

static void
show_dim (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  int axis;
  const DsTensor *tensor = ds_window_find_dim (self, target, &axis);

  if (tensor == NULL)
    return;
  steer (self, NULL, tensor);
  ds_window_light_dim (self, tensor, axis);
}

/* Lights the ways by which the symbolic dims reach the node that constrains them. */
static void
show_requirement (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsAnalysis *analysis = ds_document_get_analysis (self->document);
  const DsNode *node = ds_window_find_node (self, g_variant_get_uint32 (target));
  g_autoptr (GPtrArray) lit = g_ptr_array_new ();
  guint count = 0;
  const DsTensor *const *inputs = node ? ds_node_get_inputs (node, &count) : NULL;

  for (guint i = 0; i < count; i++)
    for (int axis = 0; inputs[i] != NULL && axis < ds_analysis_get_rank (analysis, inputs[i]); axis++)
      {
        gint64 size;

        ds_analysis_get_dim (analysis, inputs[i], axis, &size);
        if (size < 0)
          add_trace (lit, analysis, inputs[i], axis);
      }
  steer (self, node, NULL);
  ds_canvas_set_highlight (self->canvas, (const DsTensor **) lit->pdata, lit->len);
}

/* Problems */

/* The node's inputs are lit with what it affects, since the fix is found by reading their shapes. */
static void
go_to_problem (DsWindow *self, const DsProblem *problem, int index)
{
  const DsNode *node = ds_problem_get_node (problem);
  g_autoptr (GPtrArray) lit = g_ptr_array_new ();
  guint count;
  const DsTensor *const *tensors = ds_problem_get_affected (problem, &count);

  add_tensors (lit, tensors, count);
  if (node != NULL)
    {
      tensors = ds_node_get_inputs (node, &count);
      add_tensors (lit, tensors, count);
    }
  steer (self, node, ds_problem_get_tensor (problem));
  ds_canvas_set_highlight (self->canvas, (const DsTensor **) lit->pdata, lit->len);

  self->problem = index;
  ds_problems_panel_mark (self->problems, index);
}

static void
show_problem (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  guint index = g_variant_get_uint32 (target);
  guint count;
  const DsProblem *const *problems =
      ds_analysis_get_problems (ds_document_get_analysis (self->document), &count);

  if (index < count)
    go_to_problem (self, problems[index], (int) index);
}

static void
step_problem (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  guint count;
  const DsProblem *const *problems =
      ds_analysis_get_problems (ds_document_get_analysis (self->document), &count);
  int index = self->problem + g_variant_get_int32 (target);

  g_action_group_activate_action (G_ACTION_GROUP (self), "show-page", g_variant_new_string ("problems"));
  if (count == 0)
    return;
  index = index < 0 ? (int) count - 1 : index % (int) count;
  go_to_problem (self, problems[index], index);
}

/* Subgraphs and focus */

static void
enter_subgraph (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsNode *node = ds_canvas_get_selected_node (self->canvas);
  guint count = 0;
  const DsGraph *const *graphs = node ? ds_node_get_subgraphs (node, &count) : NULL;

  if (g_variant_get_uint32 (target) >= count)
    return;
  depart (self);
  ds_canvas_show_graph (self->canvas, graphs[g_variant_get_uint32 (target)]);
}

static void
leave_subgraph (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const DsNode *owner =
      ds_breadcrumb_find_owner (ds_canvas_get_graph (self->canvas), g_variant_get_uint32 (target));

  if (owner == NULL)
    return;
  depart (self);
  ds_canvas_reveal_node (self->canvas, owner);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
focus_on (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  const char *part = g_variant_get_string (target, NULL);
  DsFocus focus = DS_FOCUS_NEIGHBOURS;

  if (g_str_equal (part, "ancestors"))
    focus = DS_FOCUS_ANCESTORS;
  else if (g_str_equal (part, "descendants"))
    focus = DS_FOCUS_DESCENDANTS;
  depart (self);
  ds_canvas_set_focus (self->canvas, focus, ds_window_get_current_node (self));
}

static void
unfocus (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  depart (self);
  ds_canvas_set_focus (self->canvas, DS_FOCUS_NONE, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
update_path_bar (DsWindow *self)
{
  gtk_widget_set_visible (self->path_bar, gtk_widget_get_visible (GTK_WIDGET (self->breadcrumb))
                                              || gtk_widget_get_visible (self->focus_button));
  ds_window_update_actions (self);
}

static void
on_graph_changed (DsWindow *self)
{
  ds_breadcrumb_fill (self->breadcrumb, ds_canvas_get_graph (self->canvas));
  update_path_bar (self);
}

static void
put_out_lights (DsWindow *self)
{
  ds_canvas_set_highlight (self->canvas, NULL, 0);
  ds_problems_panel_mark (self->problems, -1);
}

static void
on_document_changed (DsWindow *self, DsDocumentEvent event)
{
  self->problem = -1;
  put_out_lights (self);
  if (event == DS_DOCUMENT_OPENED)
    {
      g_ptr_array_set_size (self->back, 0);
      g_ptr_array_set_size (self->forward, 0);
    }
  on_graph_changed (self);
}

void
ds_window_set_up_navigation (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "back", go_back },
    { "forward", go_forward },
    { "show-node", show_node, "u" },
    { "show-tensor", show_tensor, "u" },
    { "show-dim", show_dim, "(ui)" },
    { "show-requirement", show_requirement, "u" },
    { "show-problem", show_problem, "u" },
    { "step-problem", step_problem, "i" },
    { "enter-subgraph", enter_subgraph, "u" },
    { "leave-subgraph", leave_subgraph, "u" },
    { "focus", focus_on, "s" },
    { "unfocus", unfocus },
  };
  GtkGesture *click = gtk_gesture_click_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (on_document_changed), self);
  g_signal_connect_swapped (self->canvas, "jumped", G_CALLBACK (remember), self);
  g_signal_connect_swapped (self->canvas, "graph-changed", G_CALLBACK (on_graph_changed), self);
  g_signal_connect_swapped (self->canvas, "selection-changed", G_CALLBACK (put_out_lights), self);
  g_object_bind_property (self->canvas, "focused", self->focus_button, "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped (self->canvas, "notify::focused", G_CALLBACK (update_path_bar), self);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (on_button_pressed), self);
  gtk_widget_add_controller (self->content, GTK_EVENT_CONTROLLER (click));
}
