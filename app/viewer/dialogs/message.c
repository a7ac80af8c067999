/* Message dialogs. */
#include "dialogs/message.h"

#include "widgets/text.h"

#include <glib/gi18n.h>

AdwMessageDialog *
ds_message_show (GtkWindow *parent, const char *heading, const char *body)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, heading, NULL));
  GtkWidget *label = ds_paragraph_new (body, NULL);

  /* The dialog's own body cannot be copied. */
  g_object_set (label, "selectable", TRUE, "can-focus", FALSE, "max-width-chars", 50, "xalign", 0.5,
                "justify", strchr (body, '\n') ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_CENTER, NULL);
  adw_message_dialog_set_extra_child (dialog, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (dialog), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, body, -1);
  adw_message_dialog_add_response (dialog, "close", _ ("_Close"));
  adw_message_dialog_set_default_response (dialog, "close");
  gtk_window_present (GTK_WINDOW (dialog));
  return dialog;
}
