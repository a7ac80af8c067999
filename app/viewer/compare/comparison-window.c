/* The comparison's window: its graph, and the list of changes that leads through it. */
#include "compare/comparison-window.h"

#include "canvas/canvas.h"
#include "dialogs/message.h"
#include "panels/breadcrumb.h"
#include "panels/panel.h"
#include "run/run-dialog.h"
#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* One can step through more changes than it is quick to make rows for at once. */
#define MAX_MARKED_ROW 200

struct _DsComparisonWindow
{
  AdwWindow parent_instance;

  GtkStack *pages;
  GtkPaned *paned;
  DsCanvas *canvas;
  GtkBox *breadcrumb;
  DsSection *results, *entries, *warnings, *notes;

  DsComparison *comparison;
  const DsTensor *first_difference; /* of the last run */
  GCancellable *work;               /* while there is any */
  int marked;                       /* the index of an entry, or -1 */
};

G_DEFINE_FINAL_TYPE (DsComparisonWindow, ds_comparison_window, ADW_TYPE_WINDOW)

gboolean
ds_comparison_window_is_drawn (DsComparisonWindow *self)
{
  return self->work == NULL && ds_canvas_is_ready (self->canvas);
}

/* The list */

static GtkWidget *
make_row (gpointer diff, guint index)
{
  static const char *const kinds[] = {
    [DS_DIFF_ADDED] = N_ ("Added"), [DS_DIFF_REMOVED] = N_ ("Removed"), [DS_DIFF_CHANGED] = N_ ("Changed")
  };
  guint count;
  const DsDiffEntry *entry = ds_diff_get_entries (diff, &count)[index];
  DsDiffKind kind = ds_diff_entry_get_kind (entry);
  guint repeats = ds_diff_entry_get_repeats (entry);
  g_autofree char *details = g_strjoinv ("\n", (char **) ds_diff_entry_get_details (entry));
  g_autofree char *times = repeats > 1 ? g_strdup_printf ("×%u", repeats) : NULL;
  GtkWidget *sign = g_object_new (GTK_TYPE_LABEL, "label", ds_change_get_sign (ds_diff_kind_get_mark (kind)),
                                  "tooltip-text", _ (kinds[kind]), "width-chars", 1, "yalign", 0.0,
                                  "css-classes", (const char *[]){ "heading", NULL }, NULL);
  GtkWidget *row = ds_row_new (sign, times ? ds_line_new (times, "dim-label numeric") : NULL,
                               ds_paragraph_new (ds_diff_entry_get_subject (entry), NULL),
                               ds_paragraph_new (details, "step dim-label"), NULL);

  ds_set_accessible_name (sign, _ (kinds[kind]));
  return ds_row_link (row, "win.show-change", g_variant_new_uint32 (index));
}

static GtkWidget *
mark (DsComparisonWindow *self, int index)
{
  GtkWidget *row = ds_section_get_row (self->entries, self->marked);

  if (row != NULL)
    gtk_widget_remove_css_class (row, "marked");
  self->marked = index;
  ds_section_show_rows (self->entries, MIN (index + 1, MAX_MARKED_ROW));
  row = ds_section_get_row (self->entries, index);
  if (row != NULL)
    gtk_widget_add_css_class (row, "marked");
  return row;
}

static void
follow_selection (DsComparisonWindow *self)
{
  const DsNode *node = ds_canvas_get_selected_node (self->canvas);

  if (node != NULL && self->comparison->node_entries[ds_node_get_id (node)] >= 0)
    mark (self, self->comparison->node_entries[ds_node_get_id (node)]);
}

static void
go_to_entry (DsComparisonWindow *self, int index)
{
  guint count;
  const DsDiffEntry *const *entries = ds_diff_get_entries (self->comparison->diff, &count);
  const DsNode *node;
  const DsTensor *tensor;

  if (count == 0)
    return;
  index = index < 0 ? (int) count - 1 : index % (int) count;
  ds_comparison_locate (self->comparison, entries[index], &node, &tensor);
  if (node != NULL)
    ds_canvas_reveal_node (self->canvas, node);
  else if (tensor != NULL)
    ds_canvas_reveal_tensor (self->canvas, tensor);

  GtkWidget *row = mark (self, index);
  if (row != NULL && gtk_widget_get_mapped (row))
    gtk_widget_grab_focus (row);
}

static void
show_change (GtkWidget *widget, const char *action, GVariant *target)
{
  go_to_entry (DS_COMPARISON_WINDOW (widget), (int) g_variant_get_uint32 (target));
}

static void
step_change (GtkWidget *widget, const char *action, GVariant *target)
{
  DsComparisonWindow *self = DS_COMPARISON_WINDOW (widget);

  go_to_entry (self, self->marked + g_variant_get_int32 (target));
}

/* The graph */

static void
show_path (DsComparisonWindow *self)
{
  ds_breadcrumb_fill (self->breadcrumb, ds_canvas_get_graph (self->canvas));
}

static void
leave_subgraph (GtkWidget *widget, const char *action, GVariant *levels)
{
  DsCanvas *canvas = DS_COMPARISON_WINDOW (widget)->canvas;
  const DsNode *owner =
      ds_breadcrumb_find_owner (ds_canvas_get_graph (canvas), g_variant_get_uint32 (levels));

  gtk_widget_grab_focus (GTK_WIDGET (canvas));
  if (owner != NULL)
    ds_canvas_reveal_node (canvas, owner);
}

/* Without its marks the merged graph would pass for a model, so the button that ends them closes the window.
 */
static void
on_overlay_changed (DsComparisonWindow *self)
{
  if (ds_canvas_get_overlay (self->canvas) == NULL && self->work == NULL)
    gtk_window_close (GTK_WINDOW (self));
}

/* Running */

static GtkWidget *
make_result_row (gpointer verdict, guint index)
{
  if (index > 0)
    return ds_row_new (NULL, NULL,
                       ds_paragraph_new (ds_verdict_get_notes (verdict)[index - 1], "step dim-label"), NULL);

  GtkWidget *row = ds_row_new (NULL, NULL, ds_paragraph_new (ds_verdict_get_message (verdict), NULL), NULL);
  return ds_verdict_get_first_difference (verdict) != NULL ? ds_row_link (row, "win.show-difference", NULL)
                                                           : row;
}

static void
show_difference (GtkWidget *widget, const char *action, GVariant *target)
{
  DsComparisonWindow *self = DS_COMPARISON_WINDOW (widget);

  if (self->first_difference != NULL)
    ds_canvas_reveal_tensor (self->canvas, self->first_difference);
}

static void
on_ran (GtkWindow *window, DsVerdict *verdict, GVariant *context)
{
  DsComparisonWindow *self = DS_COMPARISON_WINDOW (window);
  g_autoptr (DsOverlay) overlay = ds_comparison_make_overlay (self->comparison, verdict);

  ds_canvas_set_overlay (self->canvas, overlay, NULL);
  ds_section_fill (self->results, 1 + g_strv_length ((char **) ds_verdict_get_notes (verdict)),
                   make_result_row, ds_verdict_ref (verdict), (GDestroyNotify) ds_verdict_unref);
  self->first_difference = ds_comparison_find_first_difference (self->comparison, verdict);
  show_difference (GTK_WIDGET (self), NULL, NULL);
}

static void
run_both (GtkWidget *widget, const char *action, GVariant *target)
{
  const DsComparand *sides = DS_COMPARISON_WINDOW (widget)->comparison->sides;

  ds_run_dialog_present (GTK_WINDOW (widget), sides[0].analysis, sides[1].analysis, on_ran);
}

/* Comparing */

static void
update_actions (DsComparisonWindow *self)
{
  guint count = 0;

  if (self->work == NULL)
    ds_diff_get_entries (self->comparison->diff, &count);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.step-change", count > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.swap", self->work == NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.run-both", self->work == NULL);
}

static void
show_comparison (DsComparisonWindow *self, DsComparison *comparison)
{
  g_autoptr (DsOverlay) overlay = ds_comparison_make_overlay (comparison, NULL);
  guint count;

  ds_canvas_set_analysis (self->canvas, NULL);
  ds_diff_get_entries (comparison->diff, &count);
  ds_section_fill (self->entries, count, make_row, ds_diff_ref (comparison->diff),
                   (GDestroyNotify) ds_diff_unref);
  ds_section_fill_sentences (self->warnings, g_strdupv ((char **) ds_diff_get_warnings (comparison->diff)));
  ds_section_fill_sentences (self->notes, g_strdupv ((char **) ds_diff_get_notes (comparison->diff)));
  g_clear_pointer (&self->comparison, ds_comparison_free);
  self->comparison = comparison;
  self->marked = -1;
  self->first_difference = NULL;
  ds_section_fill_sentences (self->results, NULL);
  ds_canvas_set_analysis (self->canvas, ds_merge_get_analysis (comparison->merge));
  ds_canvas_set_overlay (self->canvas, overlay, NULL);
  g_clear_object (&self->work);

  gtk_stack_set_visible_child_name (self->pages, "result");
  update_actions (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  go_to_entry (self, 0);
}

static void
on_compared (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  DsComparison *comparison = ds_comparison_new_finish (result, &error);

  /* Closing the window cancels. */
  if (comparison != NULL)
    show_comparison (data, comparison);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      GtkWindow *parent = gtk_window_get_transient_for (data);

      gtk_window_destroy (data);
      ds_message_show (parent, _ ("Could Not Compare the Models"), error->message);
    }
}

static void
compare (DsComparisonWindow *self, const DsComparand *sides)
{
  g_autofree char *title = g_strdup_printf ("%s → %s", sides[0].name, sides[1].name);

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_stack_set_visible_child_name (self->pages, "working");
  self->work = g_cancellable_new ();
  update_actions (self);
  ds_comparison_new_async (sides, self->work, on_compared, self);
}

static void
swap (GtkWidget *widget, const char *action, GVariant *target)
{
  DsComparisonWindow *self = DS_COMPARISON_WINDOW (widget);

  compare (self, (DsComparand[]){ self->comparison->sides[1], self->comparison->sides[0] });
}

DsComparisonWindow *
ds_comparison_window_present (GtkWindow *parent, const DsComparand *sides)
{
  int width = gtk_widget_get_width (GTK_WIDGET (parent)),
      height = gtk_widget_get_height (GTK_WIDGET (parent));
  DsComparisonWindow *self = g_object_new (DS_TYPE_COMPARISON_WINDOW, "transient-for", parent,
                                           "default-width", width, "default-height", height, NULL);

  gtk_paned_set_position (self->paned, width * 7 / 10);
  compare (self, sides);
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

static void
ds_comparison_window_unrealize (GtkWidget *widget)
{
  DsComparisonWindow *self = DS_COMPARISON_WINDOW (widget);

  g_signal_handlers_disconnect_by_data (self->canvas, self);
  g_cancellable_cancel (self->work);
  GTK_WIDGET_CLASS (ds_comparison_window_parent_class)->unrealize (widget);
}

static void
ds_comparison_window_finalize (GObject *object)
{
  DsComparisonWindow *self = DS_COMPARISON_WINDOW (object);

  g_clear_pointer (&self->comparison, ds_comparison_free);
  g_clear_object (&self->work);
  G_OBJECT_CLASS (ds_comparison_window_parent_class)->finalize (object);
}

static void
ds_comparison_window_class_init (DsComparisonWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_comparison_window_finalize;
  widget_class->unrealize = ds_comparison_window_unrealize;

  gtk_widget_class_install_action (widget_class, "win.show-change", "u", show_change);
  gtk_widget_class_install_action (widget_class, "win.step-change", "i", step_change);
  gtk_widget_class_install_action (widget_class, "win.leave-subgraph", "u", leave_subgraph);
  gtk_widget_class_install_action (widget_class, "win.swap", NULL, swap);
  gtk_widget_class_install_action (widget_class, "win.run-both", NULL, run_both);
  gtk_widget_class_install_action (widget_class, "win.show-difference", NULL, show_difference);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close", NULL);

  g_type_ensure (DS_TYPE_CANVAS);
  g_type_ensure (DS_TYPE_OVERLAY_BAR);
  g_type_ensure (DS_TYPE_STEPPER);
  g_type_ensure (DS_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("compare/comparison-window"));
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, paned);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, canvas);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, breadcrumb);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, results);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, entries);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, warnings);
  gtk_widget_class_bind_template_child (widget_class, DsComparisonWindow, notes);
  gtk_widget_class_bind_template_callback (widget_class, follow_selection);
  gtk_widget_class_bind_template_callback (widget_class, show_path);
}

static void
ds_comparison_window_init (DsComparisonWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
  g_signal_connect_swapped (self->canvas, "overlay-changed", G_CALLBACK (on_overlay_changed), self);
}
