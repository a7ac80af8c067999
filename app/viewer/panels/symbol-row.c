/* A symbol with its origin and bounds and, for an input dim, a value to step. */
#include "panels/symbol-row.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

/* The spin button's value while its symbol is not pinned, which shows as no text. */
#define FREE (-1)

struct _DsSymbolRow
{
  GtkListBoxRow parent_instance;

  GtkWidget *title;
  GtkWidget *origin;
  GtkWidget *bounds;
  GtkSpinButton *value;

  DsDocument *document;
  char *name;
  gint64 first_step; /* the smallest useful size */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (DsSymbolRow, ds_symbol_row, GTK_TYPE_LIST_BOX_ROW)

gboolean
ds_symbol_is_input (const DsSymbol *symbol)
{
  return ds_symbol_get_status (symbol) <= DS_STATUS_SYMBOLIC;
}

static int
read_value (DsSymbolRow *self, double *value)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->value))));
  guint64 number;

  if (*text == '\0')
    *value = FREE;
  else if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &number, NULL))
    *value = (double) number;
  else
    return GTK_INPUT_ERROR;
  return TRUE;
}

static gboolean
write_value (DsSymbolRow *self)
{
  if (gtk_spin_button_get_value (self->value) != FREE)
    return FALSE;
  gtk_editable_set_text (GTK_EDITABLE (self->value), "");
  return TRUE;
}

static void
on_value_changed (DsSymbolRow *self)
{
  gint64 value = (gint64) gtk_spin_button_get_value (self->value);

  if (self->updating)
    return;
  if (value == FREE)
    ds_document_set_symbol (self->document, self->name, NULL, NULL, NULL);
  else
    ds_document_step_symbol (self->document, self->name, value);
}

/* The first step away from a free symbol lands on a size that can work, and not on 0. */
static void
update_step (DsSymbolRow *self)
{
  double step = gtk_spin_button_get_value (self->value) == FREE ? (double) self->first_step - FREE : 1;

  gtk_spin_button_set_increments (self->value, step, MAX (step, 16));
}

static char *
describe_bounds (const DsSymbol *symbol)
{
  gint64 least, most;

  ds_symbol_get_bounds (symbol, &least, &most);
  if (ds_symbol_get_status (symbol) == DS_STATUS_STATIC)
    return g_strdup (_ ("Pinned"));
  if (most < G_MAXINT64)
    return g_strdup_printf (_ ("From %lld to %lld"), (long long) least, (long long) most);
  return least > 0 ? g_strdup_printf (_ ("At least %lld"), (long long) least) : g_strdup (_ ("Any size"));
}

void
ds_symbol_row_update (DsSymbolRow *self, const DsSymbol *symbol)
{
  int axis;
  const DsTensor *tensor = ds_symbol_get_origin (symbol, &axis);
  g_autofree char *origin = g_strdup_printf (_ ("Axis %d of %s"), axis, ds_tensor_get_name (tensor));
  g_autofree char *bounds = describe_bounds (symbol);
  gboolean pinned = ds_symbol_get_status (symbol) == DS_STATUS_STATIC;
  gint64 least, most;

  g_free (self->name);
  self->name = g_strdup (ds_symbol_get_name (symbol));
  ds_label_set_text (self->title, self->name);
  ds_label_set_text (self->origin, origin);
  ds_label_set_text (self->bounds, bounds);
  ds_set_accessible_name (self, self->name);
  ds_set_accessible_name (self->value, self->name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self), "(ui)", ds_tensor_get_id (tensor), axis);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self), "win.show-dim");
  gtk_widget_set_visible (GTK_WIDGET (self->value), ds_symbol_is_input (symbol));

  ds_symbol_get_bounds (symbol, &least, &most);
  if (!pinned)
    self->first_step = MAX (least, 1);

  /* While steps still wait for their turn, the spin button is ahead of the analysis. */
  self->updating = TRUE;
  if (ds_document_get_activity (self->document) == NULL || !gtk_widget_get_parent (GTK_WIDGET (self)))
    gtk_spin_button_set_value (self->value, pinned ? (double) least : FREE);
  self->updating = FALSE;
  update_step (self);
}

GtkWidget *
ds_symbol_row_new (DsDocument *document)
{
  DsSymbolRow *self = g_object_new (DS_TYPE_SYMBOL_ROW, NULL);

  self->document = document;
  return GTK_WIDGET (self);
}

static void
ds_symbol_row_finalize (GObject *object)
{
  g_free (DS_SYMBOL_ROW (object)->name);
  G_OBJECT_CLASS (ds_symbol_row_parent_class)->finalize (object);
}

static void
ds_symbol_row_class_init (DsSymbolRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_symbol_row_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/dimscope/Dimscope/panels/symbol-row.ui");
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, title);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, origin);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, bounds);
  gtk_widget_class_bind_template_child (widget_class, DsSymbolRow, value);
  gtk_widget_class_bind_template_callback (widget_class, read_value);
  gtk_widget_class_bind_template_callback (widget_class, write_value);
  gtk_widget_class_bind_template_callback (widget_class, on_value_changed);
  gtk_widget_class_bind_template_callback (widget_class, update_step);
}

static void
ds_symbol_row_init (DsSymbolRow *self)
{
  GtkEditable *text;

  self->first_step = 1;
  gtk_widget_init_template (GTK_WIDGET (self));
  text = gtk_editable_get_delegate (GTK_EDITABLE (self->value));
  gtk_text_set_placeholder_text (GTK_TEXT (text), C_ ("size of a symbol", "Any"));
}
