/* Message dialogs. Their text is plain, so it may quote a model. */
#pragma once

#include <adwaita.h>

/* Shows a dialog with a Close button, to which the caller may add others. */
AdwMessageDialog *ds_message_show (GtkWindow *parent, const char *heading, const char *body);
