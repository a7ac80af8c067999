/* One line over the graph that tells what just happened. Quick edits change its text where it stands.
 *
 * It is no AdwToast: libadwaita 1.2 uses freed memory when one is dismissed while it still slides in. */
#include "widgets/toast.h"

#include "widgets/text.h"

#define SHOWN_SECONDS 5

struct _DsToast
{
  AdwBin parent_instance;

  GtkRevealer *revealer;
  GtkWidget *label;
  GtkWidget *undo;
  guint timer;
};

G_DEFINE_FINAL_TYPE (DsToast, ds_toast, ADW_TYPE_BIN)

gboolean
ds_toast_is_shown (DsToast *self)
{
  return gtk_revealer_get_reveal_child (self->revealer);
}

void
ds_toast_hide (DsToast *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  gtk_revealer_set_reveal_child (self->revealer, FALSE);
  gtk_widget_set_can_target (GTK_WIDGET (self), FALSE);
}

/* It stays under the pointer, which may be on its way to Undo. */
static gboolean
expire (gpointer self)
{
  if (!(gtk_widget_get_state_flags (self) & GTK_STATE_FLAG_PRELIGHT))
    ds_toast_hide (self);
  return G_SOURCE_CONTINUE;
}

void
ds_toast_show (DsToast *self, const char *text, gboolean offer_undo)
{
  ds_label_set_text (self->label, text);
  gtk_widget_set_visible (self->undo, offer_undo);
  gtk_revealer_set_reveal_child (self->revealer, TRUE);
  gtk_widget_set_can_target (GTK_WIDGET (self), TRUE);
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add_seconds (SHOWN_SECONDS, expire, self);
}

static void
ds_toast_dispose (GObject *object)
{
  g_clear_handle_id (&DS_TOAST (object)->timer, g_source_remove);
  G_OBJECT_CLASS (ds_toast_parent_class)->dispose (object);
}

static void
ds_toast_class_init (DsToastClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ds_toast_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/dimscope/Dimscope/widgets/toast.ui");
  gtk_widget_class_bind_template_child (widget_class, DsToast, revealer);
  gtk_widget_class_bind_template_child (widget_class, DsToast, label);
  gtk_widget_class_bind_template_child (widget_class, DsToast, undo);
  gtk_widget_class_bind_template_callback (widget_class, ds_toast_hide);
}

static void
ds_toast_init (DsToast *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
}
