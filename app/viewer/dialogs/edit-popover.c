/* The popover that asks for an edit: an entry, the offers of a prompt, and the reason for a refusal. */
#include "dialogs/edit-popover.h"

#include "panels/panel.h"
#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

struct _DsEditPopover
{
  GtkPopover parent_instance;

  GtkWidget *title;
  GtkWidget *entry;
  GtkWidget *message;
  GtkBox *offer_box;

  DsDocument *document;
  DsPrompt prompt; /* without an analysis once that is replaced */
  GArray *offers;
  gboolean completing; /* the offers are completions */
  gboolean waiting;    /* for the outcome of an answer */
};

G_DEFINE_FINAL_TYPE (DsEditPopover, ds_edit_popover, GTK_TYPE_POPOVER)

static void
show_message (DsEditPopover *self, const char *text, gboolean is_error)
{
  const char *classes[] = { "caption", is_error ? "error" : "dim-label", NULL };

  ds_label_set_text (self->message, text);
  gtk_widget_set_css_classes (self->message, classes);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text ? text : "", -1);
  if (is_error)
    gtk_widget_add_css_class (self->entry, "error");
  else
    gtk_widget_remove_css_class (self->entry, "error");
}

static void
on_answered (GObject *document, GAsyncResult *result, gpointer data)
{
  g_autoptr (DsEditPopover) self = data;
  g_autoptr (GError) error = NULL;

  self->waiting = FALSE;
  if (ds_document_finish (DS_DOCUMENT (document), result, &error)
      || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    show_message (self, error->message, TRUE);
  else
    g_signal_emit_by_name (document, "failed", _ ("Could Not Make the Edit"), error->message);
}

static void
submit (DsEditPopover *self, const char *text)
{
  g_autofree char *answer = g_strstrip (g_strdup (text));
  g_autofree char *initial = NULL;
  g_autoptr (GError) error = NULL;

  if (self->waiting || self->prompt.analysis == NULL)
    return;

  initial = ds_prompt_dup_text (&self->prompt);
  if (self->prompt.mode != DS_PROMPT_TENSOR && g_str_equal (answer, initial))
    {
      gtk_popover_popdown (GTK_POPOVER (self));
      return;
    }

  self->waiting = ds_prompt_answer (&self->prompt, self->document, answer, on_answered, self, &error);
  if (self->waiting)
    g_object_ref (self);
  else
    show_message (self, error->message, TRUE);
}

static void
submit_entry (DsEditPopover *self)
{
  submit (self, gtk_editable_get_text (GTK_EDITABLE (self->entry)));
}

static void
take_offer (GtkWidget *widget, const char *action, GVariant *target)
{
  DsEditPopover *self = DS_EDIT_POPOVER (widget);
  const DsOffer *offer = &g_array_index (self->offers, DsOffer, g_variant_get_uint32 (target));

  if (offer->answer != NULL)
    submit (self, offer->answer);
  else if (self->prompt.analysis != NULL)
    ds_edit_popover_ask (self, offer->next, NULL);
}

static GtkWidget *
offer_button_new (const DsOffer *offer, guint index)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = ds_line_new (offer->label, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", box, "action-target", g_variant_new_uint32 (index),
                    "action-name", "popover.take-offer", "focus-on-click", FALSE, NULL);

  gtk_widget_set_hexpand (label, TRUE);
  gtk_box_append (GTK_BOX (box), label);
  if (offer->answer == NULL)
    gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("go-next-symbolic"));
  ds_set_accessible_name (button, offer->label);
  return button;
}

static void
show_offers (DsEditPopover *self)
{
  g_clear_pointer (&self->offers, g_array_unref);
  self->offers =
      ds_prompt_list_completions (&self->prompt, gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  self->completing = self->offers->len > 0;
  if (!self->completing)
    {
      g_array_unref (self->offers);
      self->offers = ds_prompt_list_offers (&self->prompt);
    }

  ds_box_clear (self->offer_box);
  for (guint i = 0; i < self->offers->len; i++)
    gtk_box_append (self->offer_box, offer_button_new (&g_array_index (self->offers, DsOffer, i), i));
  gtk_widget_set_visible (GTK_WIDGET (self->offer_box), self->offers->len > 0);
}

static void
on_typed (DsEditPopover *self)
{
  if (self->prompt.analysis == NULL)
    return;

  g_autofree char *hint = ds_prompt_dup_hint (&self->prompt);
  show_message (self, hint, FALSE);
  show_offers (self);
}

static gboolean
complete_on_tab (DsEditPopover *self, guint key)
{
  GtkEditable *entry = GTK_EDITABLE (self->entry);
  g_autofree char *name = NULL;

  if (key != GDK_KEY_Tab || !self->completing)
    return GDK_EVENT_PROPAGATE;

  name = g_strdup (g_array_index (self->offers, DsOffer, 0).answer);
  if (g_str_equal (name, gtk_editable_get_text (entry)))
    return GDK_EVENT_PROPAGATE;
  gtk_editable_set_text (entry, name);
  gtk_editable_set_position (entry, -1);
  return GDK_EVENT_STOP;
}

/* In a pattern such as "y=TYPE[...]", the part to fill in follows the sign. In "float[n, 4]" or "x:[...]", it
 * is between the last brackets. */
static void
select_part_to_replace (GtkEditable *entry)
{
  const char *text = gtk_editable_get_text (entry);
  const char *bracket = g_str_has_suffix (text, "]") ? strrchr (text, '[') : NULL;
  const char *sign = strrchr (text, '=');

  if (bracket == NULL || sign != NULL)
    gtk_editable_select_region (entry, sign ? (int) g_utf8_pointer_to_offset (text, sign) + 1 : 0, -1);
  else
    gtk_editable_select_region (entry, (int) g_utf8_pointer_to_offset (text, bracket) + 1,
                                (int) g_utf8_strlen (text, -1) - 1);
}

void
ds_edit_popover_ask (DsEditPopover *self, DsPrompt prompt, const char *text)
{
  g_autofree char *title = ds_prompt_dup_title (&prompt);
  g_autofree char *initial = ds_prompt_dup_text (&prompt);

  self->prompt.analysis = NULL;
  ds_editable_replace_text (GTK_EDITABLE (self->entry), text ? text : initial);
  self->prompt = prompt;
  ds_label_set_text (self->title, title);
  ds_set_accessible_name (self->entry, title);
  on_typed (self);

  gtk_popover_popup (GTK_POPOVER (self));
  gtk_widget_grab_focus (self->entry);
  select_part_to_replace (GTK_EDITABLE (self->entry));
}

static void
on_document_changed (DsEditPopover *self)
{
  self->prompt.analysis = NULL;
  gtk_popover_popdown (GTK_POPOVER (self));
}

GtkWidget *
ds_edit_popover_new (DsDocument *document)
{
  DsEditPopover *self = g_object_new (DS_TYPE_EDIT_POPOVER, NULL);

  self->document = document;
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
ds_edit_popover_finalize (GObject *object)
{
  g_clear_pointer (&DS_EDIT_POPOVER (object)->offers, g_array_unref);
  G_OBJECT_CLASS (ds_edit_popover_parent_class)->finalize (object);
}

static void
ds_edit_popover_class_init (DsEditPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ds_edit_popover_finalize;
  gtk_widget_class_install_action (widget_class, "popover.take-offer", "u", take_offer);
  gtk_widget_class_set_template_from_resource (widget_class, DS_UI ("dialogs/edit-popover"));
  gtk_widget_class_bind_template_child (widget_class, DsEditPopover, title);
  gtk_widget_class_bind_template_child (widget_class, DsEditPopover, entry);
  gtk_widget_class_bind_template_child (widget_class, DsEditPopover, message);
  gtk_widget_class_bind_template_child (widget_class, DsEditPopover, offer_box);
  gtk_widget_class_bind_template_callback (widget_class, submit_entry);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, complete_on_tab);
}

static void
ds_edit_popover_init (DsEditPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ds_name_controls_by_tooltips (GTK_WIDGET (self));
}
