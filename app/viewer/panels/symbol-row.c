/* A symbol with its origin and the sizes that it may have. An input dim has a number to step, which is an
 * example until it is pinned. */
#include "panels/symbol-row.h"

#include "document/range.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

/* A spin button holds a double. */
#define LARGEST_SIZE (G_GINT64_CONSTANT (1) << 53)

struct _DsSymbolRow
{
  GtkListBoxRow parent_instance;

  GtkWidget *title;
  GtkWidget *origin;
  GtkWidget *bounds;
  GtkSpinButton *value;
  GtkToggleButton *pin;

  DsDocument *document;
  char *name;
  gint64 size; /* that the spin button had last */
  gint64 least, most;
  DsSizeSpace *space; /* that they were last sought in */
  GCancellable *finding;
  gboolean is_typed;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (DsSymbolRow, ds_symbol_row, GTK_TYPE_LIST_BOX_ROW)

gboolean
ds_symbol_is_input (const DsSymbol *symbol)
{
  return ds_symbol_get_status (symbol) <= DS_STATUS_SYMBOLIC;
}

/* The sizes of the pinned symbols but this one. */
static DsSizes *
list_other_pins (DsSymbolRow *self)
{
  DsSizes *pins = ds_sizes_new ();
  guint count;
  const DsSymbol *const *symbols =
      ds_analysis_get_symbols (ds_document_get_analysis (self->document), &count);
  gint64 least, most;

  for (guint i = 0; i < count && ds_symbol_is_input (symbols[i]); i++)
    if (ds_symbol_get_status (symbols[i]) == DS_STATUS_STATIC)
      {
        ds_symbol_get_bounds (symbols[i], &least, &most);
        ds_sizes_set (pins, ds_symbol_get_name (symbols[i]), least);
      }
  ds_sizes_set (pins, self->name, -1);
  return pins;
}

/* Stepping */

static void
show_size (DsSymbolRow *self, gint64 size, gint64 least, gint64 most)
{
  self->updating = TRUE;
  self->size = size;
  g_object_set (gtk_spin_button_get_adjustment (self->value), "lower", (double) MIN (least, size), "upper",
                (double) MAX (MIN (most, LARGEST_SIZE), size), NULL);

  /* Setting the same value would wipe what the user is typing. */
  if ((gint64) gtk_spin_button_get_value (self->value) != size)
    gtk_spin_button_set_value (self->value, (double) size);
  self->updating = FALSE;
}

/* The buttons stop at the ends of the range, but any size can be typed, to see what goes wrong at it. */
static int
read_value (DsSymbolRow *self, double *value)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->value))));
  gint64 number;

  if (!g_ascii_string_to_signed (text, 10, 0, LARGEST_SIZE, &number, NULL))
    number = self->size;
  self->is_typed = number != self->size;
  if (self->is_typed)
    g_object_set (gtk_spin_button_get_adjustment (self->value), "lower", 0.0, "upper", (double) LARGEST_SIZE,
                  NULL);
  *value = (double) number;
  return TRUE;
}

/* The first accepted size at or beyond `size`, as seen from the last one. */
static gint64
land_step (DsSymbolRow *self, gint64 size)
{
  DsSizeSpace *space = ds_document_get_size_space (self->document);
  g_autoptr (DsSizes) pins = list_other_pins (self);
  int direction = size > self->size ? 1 : -1;
  gint64 next = space ? ds_size_space_find_next (space, pins, self->name, size - direction, direction) : size;

  return next >= 0 ? next : self->size;
}

static void
on_value_changed (DsSymbolRow *self)
{
  gint64 size = (gint64) gtk_spin_button_get_value (self->value);

  if (self->updating || size == self->size)
    return;
  if (!self->is_typed)
    size = land_step (self, size);
  self->is_typed = FALSE;
  show_size (self, size, 0, LARGEST_SIZE);
  if (gtk_toggle_button_get_active (self->pin))
    ds_document_step_symbol (self->document, self->name, size);
  else
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.show-numbers", NULL);
      ds_document_set_example (self->document, self->name, size);
    }
}

static void
on_pin_toggled (DsSymbolRow *self)
{
  g_autofree char *size = g_strdup_printf ("%" G_GINT64_FORMAT, self->size);

  if (!self->updating)
    ds_document_set_symbol (self->document, self->name,
                            gtk_toggle_button_get_active (self->pin) ? size : NULL, NULL, NULL);
}

/* The range */

static void
on_range_found (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (DsSizeRange) range = g_task_propagate_pointer (G_TASK (result), NULL);
  DsSymbolRow *self = data;

  /* It is cancelled when the row goes, or asks again. */
  if (range == NULL)
    return;
  ds_label_set_text (self->bounds, range->text);
  self->least = range->least;
  self->most = range->most;
  show_size (self, self->size, self->least, self->most);
}

/* Each analysis brings a new space, and a new example needs no new search. */
static void
update_range (DsSymbolRow *self)
{
  DsSizeSpace *space = ds_document_get_size_space (self->document);
  g_autoptr (DsSizes) pins = NULL;

  if (space == NULL || space == self->space)
    return;
  g_clear_pointer (&self->space, ds_size_space_unref);
  self->space = ds_size_space_ref (space);
  g_cancellable_cancel (self->finding);
  g_clear_object (&self->finding);
  self->finding = g_cancellable_new ();
  pins = list_other_pins (self);
  ds_range_find_async (space, self->name, pins, ds_document_get_example (self->document), self->finding,
                       on_range_found, self);
}

static void
update_stepper (DsSymbolRow *self, gboolean is_pinned, gint64 pinned_size)
{
  const DsSizes *example = ds_document_get_example (self->document);
  gint64 size = is_pinned ? pinned_size : example ? ds_sizes_get (example, self->name) : -1;
  g_autofree char *action = g_strdup_printf (is_pinned ? _ ("Unpin %s") : _ ("Pin %s"), self->name);

  update_range (self);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->pin), action);
  ds_set_accessible_name (self->pin, action);
  ds_set_accessible_name (self->value, self->name);

  /* While steps still wait for their turn, the controls are ahead of the analysis. */
  if (ds_document_get_activity (self->document) != NULL && gtk_widget_get_parent (GTK_WIDGET (self)) != NULL)
    return;
  self->updating = TRUE;
  gtk_toggle_button_set_active (self->pin, is_pinned);
  show_size (self, size >= 0 ? size : MAX (self->least, 1), self->least, self->most);
}

void
ds_symbol_row_update (DsSymbolRow *self, const DsSymbol *symbol)
{
  int axis;
  const DsTensor *tensor = ds_symbol_get_origin (symbol, &axis);
  g_autofree char *origin = g_strdup_printf (_ ("Axis %d of %s"), axis, ds_tensor_get_name (tensor));
  g_autofree char *title = ds_formula_typeset (ds_symbol_get_name (symbol));
  g_autofree char *ends = NULL;
  gint64 least, most;

  g_free (self->name);
  self->name = g_strdup (ds_symbol_get_name (symbol));
  ds_label_set_text (self->title, title);
  ds_label_set_text (self->origin, origin);
  ds_set_accessible_name (self, self->name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self), "(ui)", ds_tensor_get_id (tensor), axis);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self), "win.show-dim");
  gtk_widget_set_visible (GTK_WIDGET (self->value), ds_symbol_is_input (symbol));

  ds_symbol_get_bounds (symbol, &least, &most);
  if (ds_symbol_is_input (symbol))
    update_stepper (self, ds_symbol_get_status (symbol) == DS_STATUS_STATIC, least);
  else
    ds_label_set_text (self->bounds, ends = ds_describe_bounds (least, most));
}

GtkWidget *
ds_symbol_row_new (DsDocument *document)
{
  DsSymbolRow *self = g_object_new (DS_TYPE_SYMBOL_ROW, NULL);

  self->document = document;
  return GTK_WIDGET (self);
}

static void
ds_symbol_row_dispose (GObject *object)
{
  DsSymbolRow *self = DS_SYMBOL_ROW (object);

  g_cancellable_cancel (self->finding);
  g_clear_object (&self->finding);
  g_clear_pointer (&self->space, ds_size_space_unref);
  g_clear_pointer (&self->name, g_free);
  G_OBJECT_CLASS (ds_symbol_row_parent_class)->dispose (object);
}

static void
ds_symbol_row_class_init (DsSymbolRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_symbol_row_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/dimscope/Dimscope/panels/symbol-row.ui");
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, title);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, origin);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, bounds);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, value);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, pin);
  gtk_widget_class_bind_template_callback (widget_class, read_value);
  gtk_widget_class_bind_template_callback (widget_class, on_pin_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_value_changed);
}

/* Scrolling the page must not change whichever size passes under the pointer. */
static void
ignore_wheel (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
        gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_NONE);
    }
}

static void
ds_symbol_row_init (DsSymbolRow *self)
{
  self->most = LARGEST_SIZE;
  gtk_widget_init_template (GTK_WIDGET (self));
  ignore_wheel (GTK_WIDGET (self->value));
}
