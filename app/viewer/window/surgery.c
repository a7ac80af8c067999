/* Cutting, adding outputs and bypassing, from the selection's menu. A cut is first shown, by fading what
 * would go. Meanwhile more starts and ends can join it. */
#include "window/window-private.h"

#include <glib/gi18n.h>

typedef struct
{
  GPtrArray *from, *to; /* names; each ends with NULL */
  DsOverlay *overlay;   /* while it is shown */
  GCancellable *work;   /* while a thread makes the next one */
} Cut;

typedef struct
{
  DsModel *model; /* as the file has it */
  DsEdits *edits; /* with the cut */
  DsAnalysis *shown;
  char **from, **to;
} Preview;

static Cut *
get_cut (DsWindow *self)
{
  return g_object_get_data (G_OBJECT (self), "cut");
}

static void
stop_work (Cut *cut)
{
  g_cancellable_cancel (cut->work);
  g_clear_object (&cut->work);
}

static void
forget (Cut *cut)
{
  stop_work (cut);
  g_clear_pointer (&cut->overlay, ds_overlay_unref);
  g_ptr_array_remove_range (cut->from, 0, cut->from->len - 1);
  g_ptr_array_remove_range (cut->to, 0, cut->to->len - 1);
}

static void
end (DsWindow *self)
{
  Cut *cut = get_cut (self);
  gboolean is_shown = cut->overlay != NULL;

  forget (cut);
  if (is_shown)
    ds_canvas_set_overlay (self->canvas, NULL, NULL);
}

static void
cut_free (gpointer data)
{
  Cut *cut = data;

  forget (cut);
  g_ptr_array_unref (cut->from);
  g_ptr_array_unref (cut->to);
  g_free (cut);
}

/* The preview. */

static void
preview_free (gpointer data)
{
  Preview *preview = data;

  ds_model_unref (preview->model);
  ds_edits_free (preview->edits);
  ds_analysis_unref (preview->shown);
  g_strfreev (preview->from);
  g_strfreev (preview->to);
  g_free (preview);
}

static void
note_ends (DsOverlay *overlay, const DsModel *model, char **names, const char *text)
{
  for (; *names != NULL; names++)
    {
      const DsTensor *tensor = ds_model_find_tensor (model, *names, NULL);

      if (tensor != NULL)
        ds_overlay_note_tensor (overlay, tensor, text, FALSE);
    }
}

static void
note_leftovers (DsOverlay *overlay, const DsModel *model, const DsAnalysis *after)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (after, &count);

  for (guint i = 0; i < count; i++)
    if (ds_problem_get_cause (problems[i]) == DS_CAUSE_LEFTOVER)
      {
        const DsTensor *input = ds_model_map_tensor (model, ds_problem_get_tensor (problems[i]));
        const char *way = ds_problem_get_fix (problems[i], NULL, NULL);
        const DsTensor *crossing = way != NULL ? ds_model_find_tensor (model, way, NULL) : NULL;

        if (input != NULL)
          ds_overlay_note_tensor (overlay, input, _ ("still needed"), FALSE);
        if (crossing != NULL)
          ds_overlay_note_tensor (overlay, crossing, _ ("crosses the cut"), TRUE);
      }
}

static DsOverlay *
draw_cut (const Preview *preview, const DsAnalysis *after)
{
  DsModel *model = ds_analysis_get_model (preview->shown), *kept = ds_analysis_get_model (after);
  guint n_nodes, n_tensors, n_gone = 0;
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);
  const DsTensor *const *tensors = ds_model_get_tensors (model, &n_tensors);

  for (guint i = 0; i < n_nodes; i++)
    n_gone += ds_model_map_node (kept, nodes[i]) == NULL;

  g_autofree char *title =
      g_strdup_printf (ngettext ("The cut removes %u node", "The cut removes %u nodes", n_gone), n_gone);
  DsOverlay *overlay = ds_overlay_new (model, title);

  for (guint i = 0; i < n_nodes; i++)
    if (ds_model_map_node (kept, nodes[i]) == NULL)
      ds_overlay_fade_node (overlay, nodes[i]);
  for (guint i = 0; i < n_tensors; i++)
    if (ds_model_map_tensor (kept, tensors[i]) == NULL)
      ds_overlay_fade_tensor (overlay, tensors[i]);
  note_leftovers (overlay, model, after);
  note_ends (overlay, model, preview->from, _ ("new input"));
  note_ends (overlay, model, preview->to, _ ("new output"));
  return overlay;
}

static void
make_preview (GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  Preview *preview = data;
  GError *error = NULL;
  g_autoptr (DsAnalysis) after = NULL;

  if (ds_edits_add_cut (preview->edits, (const char **) preview->from, (const char **) preview->to, &error))
    after = ds_analysis_new (preview->model, preview->edits, cancellable, &error);
  if (after != NULL)
    g_task_return_pointer (task, draw_cut (preview, after), (GDestroyNotify) ds_overlay_unref);
  else
    g_task_return_error (task, error);
}

static GtkWidget *
cut_button_new (void)
{
  GtkWidget *button = gtk_button_new_with_label (_ ("Cut"));

  gtk_widget_add_css_class (button, "suggested-action");
  gtk_widget_set_tooltip_text (
      button, _ ("Remove what is faded. To start or end at more tensors, choose them first."));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.apply-cut");
  return button;
}

/* A window that is gone has cancelled the work. */
static void
show_preview (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DsOverlay) overlay = g_task_propagate_pointer (G_TASK (result), &error);
  DsWindow *self = data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (overlay == NULL)
    {
      end (self);
      g_signal_emit_by_name (self->document, "failed", _ ("Could Not Cut the Model"),
                             ds_error_get_reason (error, NULL));
      return;
    }

  Cut *cut = get_cut (self);

  g_clear_object (&cut->work);
  g_clear_pointer (&cut->overlay, ds_overlay_unref);
  cut->overlay = ds_overlay_ref (overlay);
  ds_canvas_set_overlay (self->canvas, overlay, cut_button_new ());
}

static void
start_preview (DsWindow *self)
{
  Cut *cut = get_cut (self);
  Preview preview = { ds_model_ref (ds_document_get_model (self->document)),
                      ds_edits_copy (ds_document_get_edits (self->document)),
                      ds_analysis_ref (ds_document_get_analysis (self->document)),
                      g_strdupv ((char **) cut->from->pdata), g_strdupv ((char **) cut->to->pdata) };

  stop_work (cut);
  cut->work = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (NULL, cut->work, show_preview, self);

  g_task_set_task_data (task, g_memdup2 (&preview, sizeof preview), preview_free);
  g_task_run_in_thread (task, make_preview);
}

/* Actions. */

static gboolean
suits (const DsTensor *tensor, DsEditKind kind)
{
  guint count;
  const DsGraph *graph = ds_tensor_get_graph (tensor);
  const DsTensor *const *outputs = ds_graph_get_outputs (graph, &count);

  for (guint i = 0; i < count && kind != DS_EDIT_TO; i++)
    if (outputs[i] == tensor)
      return FALSE;
  return ds_graph_get_owner (graph) == NULL && ds_tensor_get_role (tensor) != DS_ROLE_INPUT;
}

/* The selected tensor. Of a node, its outputs or, for a start, the inputs that are computed. */
static GPtrArray *
list_subjects (DsWindow *self, DsEditKind kind)
{
  const DsTensor *selected = ds_canvas_get_selected_tensor (self->canvas);
  const DsNode *node = ds_canvas_get_selected_node (self->canvas);
  const DsTensor *const *tensors = &selected;
  GPtrArray *subjects = g_ptr_array_new ();
  guint count = 1;

  if (node != NULL)
    tensors = kind == DS_EDIT_FROM ? ds_node_get_inputs (node, &count) : ds_node_get_outputs (node, &count);
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL && suits (tensors[i], kind)
        && (node == NULL || ds_tensor_get_role (tensors[i]) == DS_ROLE_COMPUTED))
      g_ptr_array_add (subjects, (gpointer) ds_tensor_get_name (tensors[i]));
  return subjects;
}

gboolean
ds_window_can_operate (DsWindow *self, DsEditKind kind)
{
  const DsAnalysis *analysis = ds_document_get_analysis (self->document);
  const DsNode *node = ds_canvas_get_selected_node (self->canvas);
  g_autoptr (GPtrArray) subjects = list_subjects (self, kind);

  if (kind == DS_EDIT_BYPASS)
    return analysis != NULL && node != NULL && ds_analysis_can_bypass (analysis, node);
  return subjects->len > 0;
}

static void
extend_cut (DsWindow *self, DsEditKind kind, GPtrArray *names)
{
  g_autoptr (GPtrArray) subjects = list_subjects (self, kind);

  for (guint i = 0; i < subjects->len; i++)
    if (!g_strv_contains ((const char **) names->pdata, subjects->pdata[i]))
      g_ptr_array_insert (names, (int) names->len - 1, g_strdup (subjects->pdata[i]));
  start_preview (self);
}

static void
cut_from (GSimpleAction *action, GVariant *target, gpointer self)
{
  extend_cut (self, DS_EDIT_FROM, get_cut (self)->from);
}

static void
cut_to (GSimpleAction *action, GVariant *target, gpointer self)
{
  extend_cut (self, DS_EDIT_TO, get_cut (self)->to);
}

static void
apply_cut (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  Cut *cut = get_cut (self);

  if (cut->overlay != NULL)
    ds_document_cut (self->document, (char **) cut->from->pdata, (char **) cut->to->pdata);
  end (self);
}

static void
add_output (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;
  g_autoptr (GPtrArray) subjects = list_subjects (self, DS_EDIT_ADD_OUTPUT);

  for (guint i = 0; i < subjects->len; i++)
    ds_document_edit_named (self->document, DS_EDIT_ADD_OUTPUT, subjects->pdata[i]);
}

static void
bypass (GSimpleAction *action, GVariant *target, gpointer data)
{
  DsWindow *self = data;

  ds_document_edit_named (self->document, DS_EDIT_BYPASS,
                          ds_node_get_name (ds_canvas_get_selected_node (self->canvas)));
}

static void
on_overlay_changed (DsWindow *self)
{
  Cut *cut = get_cut (self);

  if (cut->overlay != NULL && ds_canvas_get_overlay (self->canvas) != cut->overlay)
    forget (cut);
}

static GPtrArray *
names_new (void)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (names, NULL);
  return names;
}

void
ds_window_set_up_surgery (DsWindow *self)
{
  static const GActionEntry actions[] = {
    { "cut-from", cut_from },     { "cut-to", cut_to }, { "apply-cut", apply_cut },
    { "add-output", add_output }, { "bypass", bypass },
  };
  Cut cut = { names_new (), names_new () };

  g_object_set_data_full (G_OBJECT (self), "cut", g_memdup2 (&cut, sizeof cut), cut_free);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (end), self);
  g_signal_connect_swapped (self->canvas, "overlay-changed", G_CALLBACK (on_overlay_changed), self);
  g_signal_connect_swapped (self, "unrealize", G_CALLBACK (forget), get_cut (self));
}
